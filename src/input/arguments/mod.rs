//! A function's arguments as a declared input. Their JSON is read and written through a format that
//! follows from the signature.

mod guess;
mod layout;
mod shape;
mod trees;

pub use guess::guess_rules;
pub use shape::ShapedArguments;

use super::{Declaration, DeclarationError};
use crate::signature::Signature;
use layout::{Layout, Subject, presence_name};
use serde_json::Value;

impl Declaration {
    /// Declares a function's arguments. A kind or a bound that the rules leave out is
    /// guessed from the examples.
    pub fn of_function(
        signature: &Signature,
        rules: &[&str],
        examples: &dyn Fn() -> Vec<Vec<Value>>,
    ) -> Result<Declaration, DeclarationError> {
        let is_grid = |name: &str| rules.iter().any(|rule| rule.contains(&format!("{name}.columns")));
        let arguments = ShapedArguments::new(signature, is_grid);
        let layout = Layout::of(&arguments.shape, &[]);
        let mut translated = Vec::from_iter(rules.iter().map(|rule| layout.translate(rule)));
        // Says whether a rule states the kind of the value `name`, and whether it states that value's bounds.
        let topic = |rule: &str, name: &str| {
            let is_named = rule
                .split(|character: char| !character.is_alphanumeric() && character != '_')
                .any(|word| word == name);
            let function = rule.split('(').next().unwrap_or_default().trim();
            match function {
                _ if !is_named => [false, false],
                "oneof" => [true, true],
                "string" | "text" | "decimal" => [true, false],
                "sorted" | "distinct" | "distinct_lines" => [false, false],
                _ => [false, true],
            }
        };
        let missing = |layout: &Layout, stated: &[String]| {
            let of_subject = |subject: &Subject| {
                let is_stated = |side: usize| stated.iter().any(|rule| topic(rule, &subject.name)[side]);
                let guessed =
                    subject.guessed_rules(&|_| false).into_iter().map(|rule| layout.translate(&rule));
                Vec::from_iter(guessed.filter(|rule| !is_stated(usize::from(!topic(rule, &subject.name)[0]))))
            };
            Vec::from_iter(layout.subjects.iter().flat_map(of_subject))
        };
        if !missing(&layout, &translated).is_empty() {
            translated.extend(missing(
                &Layout::of(&arguments.shape, &shaped(&arguments, &examples())),
                &translated,
            ));
        }
        translated.extend(layout.fixed_rules.iter().cloned());
        let methods = Vec::from_iter(signature.methods.iter().map(|method| presence_name(&method.name, 0)));
        translated.extend(signature.is_class().then(|| format!("{} == 1", methods.join(" + "))));
        let mut declaration =
            Declaration::new(&layout.format, &Vec::from_iter(translated.iter().map(String::as_str)))
                .map_err(|(rule, message)| {
                    (rule.filter(|&at| at < rules.len()), layout.as_written(&message))
                })?;
        for rule in &mut declaration.rules {
            rule.text = layout.as_written(&rule.text);
        }
        for variable in &mut declaration.variables {
            variable.name = layout.as_written(&variable.name);
        }
        Ok(Declaration { arguments: Some(arguments), ..declaration })
    }
}

fn shaped(arguments: &ShapedArguments, examples: &[Vec<Value>]) -> Vec<Value> {
    let shaped = |example: &Vec<Value>| arguments.shaped(&serde_json::to_vec(example).ok()?).ok();
    examples.iter().filter_map(shaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Random, Style};
    use crate::signature::Type;
    use serde_json::json;

    fn signature(parameters: &[(&str, &str)]) -> Signature {
        let parameters = parameters.iter().map(|(name, kind)| (name.to_string(), Type::parse(kind).unwrap()));
        Signature::function("f", parameters.collect(), Type::Int)
    }

    #[test]
    fn rules_speak_of_the_parameters() {
        let signature =
            signature(&[("grid", "list[list[int]]"), ("people", "list[tuple[str, int]]"), ("k", "int")]);
        let rules = [
            "1 <= len(grid), len(grid[]) <= 3",
            "0 <= grid <= 9",
            "0 <= k <= len(grid)",
            "len(people) <= 2",
            "oneof(people.0, 'M', 'F')",
        ];
        let declaration = Declaration::of_function(&signature, &rules, &Vec::new).unwrap();
        assert_eq!(declaration.validate(br#"[[[1, 2], [3]], [["M", 5]], 2]"#), Ok(()));
        let fault = declaration.validate(b"[[[1, 2, 3, 4]], [], 0]").unwrap_err();
        assert_eq!(
            fault.to_string(),
            "`1 <= len(grid), len(grid[]) <= 3` does not hold, with len(grid[]) = 4"
        );
        assert!(declaration.validate(b"[[[1]], [], 2]").unwrap_err().to_string().contains("k <= len(grid)"));
    }

    #[test]
    fn what_is_drawn_from_a_signature_alone_fits_it() {
        let signature = signature(&[("a", "list[str]"), ("b", "float"), ("c", "list[bool]"), ("d", "str")]);
        let declaration = Declaration::of_function(&signature, &[], &Vec::new).unwrap();
        for seed in 0..50 {
            let input = declaration.generate(Style::Wide(5), &mut Random::new(seed, 0)).unwrap();
            assert_eq!(declaration.validate(input.as_bytes()), Ok(()), "{input}");
        }
    }

    fn drawn(signature: &Signature, rules: &[&str]) -> Vec<Value> {
        let declaration = Declaration::of_function(signature, rules, &Vec::new).unwrap();
        let draw = |seed| declaration.generate(Style::Wide(5), &mut Random::new(seed, 0)).unwrap();
        (0..50).map(|seed| signature.arguments(draw(seed).as_bytes()).unwrap().into()).collect()
    }

    #[test]
    fn nodes_characters_and_nulls_are_drawn() {
        let signature = signature(&[
            ("root", "TreeNode"),
            ("lists", "list[ListNode]"),
            ("text", "char"),
            ("times", "optional[int]"),
        ]);
        let all = drawn(&signature, &["sorted(root)", "distinct(root)", "3 <= len(root) <= 9"]);
        assert!(all.iter().any(|own| own[3].is_null()) && all.iter().any(|own| own[3].is_i64()));
        for root in all.iter().map(|own| &own[0]) {
            assert!(root[1].is_null() || root[1].as_i64() < root[0].as_i64(), "{root}");
            assert!(root[2].is_null() || root[2].as_i64() > root[0].as_i64(), "{root}");
        }
    }

    #[test]
    fn every_method_of_a_class_is_called() {
        let push = Signature { name: "push".into(), ..signature(&[("value", "int")]) };
        let methods = vec![push, Signature::function("pop", Vec::new(), Type::Int)];
        let all = drawn(
            &Signature::class("Stack", Vec::new(), methods),
            &["len(calls) <= 4", "7 <= push.value <= 7"],
        );
        assert!(all.iter().all(|own| own[0].as_array().unwrap().len() <= 5));
        assert!(all.contains(&json!([["Stack", "push", "pop"], [[], [7], []]])), "{all:?}");
    }

    #[test]
    fn grids_and_equal_lengths_are_guessed_and_chance_is_not() {
        let signature = signature(&[("grid", "list[list[int]]"), ("n", "int"), ("ids", "list[int]")]);
        let examples =
            [json!([[[1, 2], [3, 1]], 4, [90, 1, 55, 7]]), json!([[[1], [1], [2]], 5, [3, 80, 2, 41, 9]])];
        let rules = guess_rules(&signature, &examples.map(|own| own.as_array().unwrap().clone()), &|_| true);
        assert!(rules.contains(&"len(ids) == n".into()) && !rules.concat().contains("distinct"), "{rules:?}");
        for own in drawn(&signature, &Vec::from_iter(rules.iter().map(String::as_str))) {
            assert_eq!(own[0][0].as_array().unwrap().len(), own[0][1].as_array().unwrap().len());
        }
    }
}
