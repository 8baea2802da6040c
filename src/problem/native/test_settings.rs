//! The `[tests]` table: settings for tests in files, and tests that live wholly in `problem.toml`.

use super::checker::comparison;
use super::manifest::{Manifest, TestSettings};
use super::{ManifestFile, SAMPLE};
use crate::check::TextRules;
use crate::error::Result;
use crate::problem::{AnswerRecipe, InputRecipe, Problem, Test, TestOrigin};
use crate::text::suggest;
use std::collections::BTreeMap;
use toml::Spanned;

impl TestSettings {
    fn states_output(&self) -> bool {
        self.output.is_some() || self.contains.is_some() || self.excludes.is_some() || self.matches.is_some()
    }

    /// Whether these settings say enough to be a test. With less, a key that names no test is a misspelling.
    fn make_a_test(&self) -> bool {
        self.run.is_some()
            || self.input.is_some()
            || self.states_output()
            || self.args.is_some() && self.exit.is_some()
    }
}

/// Adds a test for each key that makes one, and that is neither another test nor a folder of tests.
pub fn add_inline_tests(
    tests: &mut BTreeMap<String, Test>,
    manifest: &Manifest,
    manifest_file: &ManifestFile,
) -> Result<()> {
    // In reverse order, the tests of a folder come before the folder's own key.
    for (key, settings) in manifest.tests.iter().flatten().rev() {
        let (name, folder) = (key.get_ref(), format!("{}/", key.get_ref().trim_end_matches('/')));
        if !settings.make_a_test() || tests.keys().any(|other| format!("{other}/").starts_with(&folder)) {
            continue;
        } else if name.split('/').any(|part| part.is_empty() || part.starts_with('.')) {
            return Err(manifest_file.blame(key, "expected a test's name, such as \"secret/no-key\""));
        }
        let path = |part: &str| format!("{}#{name}.{part}", manifest_file.path.display()).into();
        let origin = TestOrigin {
            input: path("input"),
            answer: path("output"),
            recipe: Some(InputRecipe::Given(Vec::new().into())),
            is_inline: true,
            ..TestOrigin::default()
        };
        let test = Test {
            name: name.clone(),
            is_sample: name.split('/').next().is_some_and(|folder| folder.trim_end_matches('s') == SAMPLE),
            origin,
            ..Test::default()
        };
        tests.insert(name.clone(), test);
    }
    Ok(())
}

/// Applies the `[tests]` table. Its keys come in sorted order, so a test's own settings
/// win over its folder's.
pub fn apply(
    tests: &mut [Test],
    problem: &Problem,
    manifest: &Manifest,
    manifest_file: &ManifestFile,
) -> Result<()> {
    // With no reference, unit tests are listed by running hand-ins. A hand-in that cannot be loaded reports
    // no tests, so the settings may name tests that are not in the list.
    let may_lack_tests = problem.spec.kind.unit_tests().is_some() && !problem.has_reference();
    let names: Vec<String> = tests.iter().map(|test| test.name.clone()).collect();
    for (key, settings) in manifest.tests.iter().flatten() {
        let prefix = format!("{}/", key.get_ref().trim_end_matches('/'));
        let mut matching =
            tests.iter_mut().filter(|test| format!("{}/", test.name).starts_with(&prefix)).peekable();
        let is_in_unloaded_file =
            may_lack_tests && names.iter().any(|name| prefix.starts_with(&format!("{name}/")));
        if matching.peek().is_none() && !is_in_unloaded_file {
            let help = suggest(key.get_ref(), names.iter().map(|name| &**name));
            return Err(manifest_file.blame(key, format!("there is no test or folder `{key}`")).help(help));
        }
        if let Some(program) = settings.checker.as_ref().and_then(|table| table.get_ref().program.as_ref()) {
            return Err(manifest_file
                .blame(program, "a test cannot have a checker program of its own")
                .help("use `checker_args`"));
        }
        if let Some(table) =
            settings.checker.as_ref().filter(|table| table.get_ref().ignore_prompts.is_some())
        {
            return Err(manifest_file
                .blame(table, "`ignore_prompts` holds for a whole problem")
                .help("move it to [checker]"));
        }
        let own_comparison =
            settings.checker.as_ref().map(|table| comparison(table, manifest_file)).transpose()?;
        ensure_command_is_sound(key, settings, problem, manifest_file)?;
        for test in matching {
            apply_command(test, key, settings, manifest_file)?;
            if let Some(own) = &own_comparison {
                test.comparison.clone_from(own);
            }
            test.points = settings.weight.map_or(test.points, |weight| weight.0);
            if let Some(args) = &settings.args {
                test.args.clone_from(args);
            }
            if let Some(args) = &settings.checker_args {
                test.checker_args.clone_from(args);
            }
            test.origin
                .validator_args
                .extend(settings.validator_args.clone().map(|args| (String::new(), args)));
        }
    }
    for test in tests {
        let own = manifest.tests.as_ref().and_then(|table| table.get(&*test.name));
        test.needs_no_answer = needs_no_answer(test, own, problem);
    }
    Ok(())
}

fn ensure_command_is_sound(
    key: &Spanned<String>,
    settings: &TestSettings,
    problem: &Problem,
    manifest_file: &ManifestFile,
) -> Result<()> {
    let (kind, blame) = (&problem.spec.kind, |fault: &str| manifest_file.blame(key, fault));
    let has_rules = settings.contains.is_some() || settings.excludes.is_some() || settings.matches.is_some();
    let is_of_command = has_rules || settings.run.is_some() || settings.exit.is_some();
    if is_of_command && !kind.is_batch() || !kind.has_inputs() && settings.make_a_test() {
        return Err(blame("this kind of problem has no tests of commands").help(
            "`run`, `exit`, `contains`, `excludes` and `matches` are for whole programs with no interactor",
        ));
    }
    for texts in [&settings.contains, &settings.excludes, &settings.matches].into_iter().flatten() {
        if texts.to_vec().iter().any(String::is_empty) {
            return Err(
                blame("an empty text is found in every output").help("for no output, write output = \"\"")
            );
        }
    }
    for text in settings.matches.iter().flat_map(|texts| texts.to_vec()) {
        TextRules::pattern(&text).map_err(|cause| {
            blame(&format!("`{text}` is no regular expression: {cause}"))
                .help("put it in single quotes, which keep each backslash")
        })?;
    }
    Ok(())
}

fn apply_command(
    test: &mut Test,
    key: &Spanned<String>,
    settings: &TestSettings,
    manifest_file: &ManifestFile,
) -> Result<()> {
    let stated_twice = |part: &str| {
        manifest_file
            .blame(key, format!("{} has its {part} elsewhere too", test.name))
            .help("keep one of the two")
    };
    if let Some(input) = &settings.input {
        if !test.origin.is_inline {
            return Err(stated_twice("input"));
        }
        test.origin.recipe = Some(InputRecipe::Given(input.clone().into_bytes().into()));
    }
    if let Some(output) = &settings.output {
        if !test.origin.is_inline {
            return Err(stated_twice("data").help("a test in files has its answer in a file, such as 1.out"));
        }
        test.origin.answer_recipe = Some(AnswerRecipe::Given(output.clone().into_bytes().into()));
    }
    test.title = settings.title.clone().or(test.title.take());
    test.run = settings.run.clone().or(test.run.take());
    test.exit_status = settings.exit.map(i32::from).or(test.exit_status);
    let TextRules { contains, excludes, matches } = &mut test.text_rules;
    for (rules, stated) in
        [(contains, &settings.contains), (excludes, &settings.excludes), (matches, &settings.matches)]
    {
        rules.extend(stated.iter().flat_map(|texts| texts.to_vec()));
    }
    Ok(())
}

/// A test with no answer takes the reference's, unless its `own` settings say in another way what is right. A
/// folder's rule only adds to the answers of its tests.
fn needs_no_answer(test: &Test, own: Option<&TestSettings>, problem: &Problem) -> bool {
    let origin = &test.origin;
    let has_input = !matches!(&origin.recipe, Some(InputRecipe::Given(input)) if input.size() == 0);
    let has_rule = test.exit_status.is_some() || !test.text_rules.is_empty();
    let says_enough = own.is_some_and(|own| {
        own.contains.is_some()
            || own.matches.is_some()
            || origin.is_inline && (own.exit.is_some() || own.excludes.is_some())
    });
    let is_bare_command = test.run.is_some() && !has_input;
    let has_answer = origin.answer.exists() || origin.answer_recipe.is_some();
    !has_answer && (says_enough || has_rule && !problem.has_reference() || is_bare_command)
}
