//! Makes a signature and tests of a statement's examples. The values show most types. The solution shows the
//! function's name, and what values cannot show, such as that a list is a tree.

use super::examples::{Example, Shown};
use super::wording::InPlace;
use crate::program::driver::{Dialect, Offered, Written, offered};
use crate::signature::{Custom, Signature, Type, show};
use crate::text::messages::{Message, message};
use crate::text::{clip, listing, squashed, words};
use serde_json::Value;
use std::collections::BTreeSet;

pub struct FunctionExamples {
    pub signature: Signature,
    /// The input and the answer of each example.
    pub tests: Vec<(String, String)>,
}

/// A solution's language and text.
pub type Solution<'a> = Option<(Dialect, &'a str)>;

/// What is known of the function before the solution is read.
pub struct Expected<'a> {
    pub custom: Custom,
    /// The problem's name on LeetCode, which the function's often resembles.
    pub problem: &'a str,
    pub in_place: InPlace,
}

impl Expected<'_> {
    fn fixed_name(&self) -> Option<&'static str> {
        (self.custom == Custom::Programmers).then_some("solution")
    }
}

/// The error says why the examples are no calls of the solution. There is at least one example.
pub fn infer(
    examples: &[Example],
    expected: &Expected,
    solution: Solution,
) -> Result<FunctionExamples, Message> {
    let mut inferred = match class_name(&examples[0]) {
        Some(name) => of_class(name, examples, solution)?,
        None => of_function(examples, expected, solution)?,
    };
    let Signature { custom, methods, .. } = &mut inferred.signature;
    for own in methods.iter_mut().map(|method| &mut method.custom).chain([custom]) {
        *own = expected.custom;
    }
    Ok(inferred)
}

/// The class that an example makes, if the example is a list of calls.
fn class_name(example: &Example) -> Option<&str> {
    let [names, arguments] = &example.arguments[..] else { return None };
    let lengths = [names, arguments, &example.result].map(|shown| shown.value.as_array().map(Vec::len));
    let is_list_of_calls =
        lengths.iter().all(|length| *length == lengths[0]) && example.result.value.get(0)?.is_null();
    names.value[0].as_str().filter(|name| is_list_of_calls && is_identifier(name))
}

fn of_function(
    examples: &[Example],
    expected: &Expected,
    solution: Solution,
) -> Result<FunctionExamples, Message> {
    let names = &examples[0].names;
    if examples.iter().any(|example| example.names.len() != names.len()) {
        return Err(message!("examples-unlike"));
    }
    let columns = Vec::from_iter(
        (0..names.len())
            .map(|at| Vec::from_iter(examples.iter().map(|example| example.arguments[at].clone()))),
    );
    // A solution that cannot be parsed is left for its compiler to refuse.
    let functions = solution.and_then(|(dialect, text)| offered(dialect, text, None));
    let function =
        functions.as_deref().map(|all| choose(all, names, &columns, expected)).transpose()?.flatten();
    let (names, columns) = in_order_of(function, names, columns);
    let results = Vec::from_iter(examples.iter().map(|example| example.result.clone()));
    let text = solution.map_or("", |(_, text)| text);

    let name = function.map_or_else(
        || expected.fixed_name().map_or(identifier(&expected.problem.replace('-', "_"), "solve"), Into::into),
        |function| function.name.clone(),
    );
    let (mut signature, columns) = with_parameters(&name, function, &names, &columns, text)?;
    let first = signature.parameters.first().map(|(_, kind)| kind.clone());
    let is_in_place = |kind: &Type| {
        let Some(function) = function.filter(|_| kind.is_mutable()) else { return false };
        let could_be_result =
            matches!(kind, Type::List { .. }) && results.iter().all(|shown| kind.admit(&shown.value).is_ok());
        match expected.in_place {
            _ if !function.returns.is_untyped() => function.returns.is_nothing(),
            InPlace::Unmentioned => false,
            InPlace::Demanded if could_be_result => true,
            _ => !function.gives_value,
        }
    };
    let (kind, results) = match first.clone().filter(is_in_place) {
        Some(kind) => admitted(kind, results.into_iter().map(|shown| shown.value).collect(), &name)
            .map(|(_, values)| (Type::None, values))?,
        None => {
            typed(&results, function.map(|function| &function.returns), first.filter(Type::is_node), &name)?
        }
    };
    signature.returns = kind;
    let test = |(at, result): (usize, &Value)| {
        (show(&columns.iter().map(|column| column[at].clone()).collect()), show(result))
    };
    Ok(FunctionExamples { tests: results.iter().enumerate().map(test).collect(), signature })
}

/// The function that the site calls, or `None` if the site fixes its name and the solution lacks it.
fn choose<'a>(
    all: &'a [Offered],
    names: &[String],
    columns: &[Vec<Shown>],
    expected: &Expected,
) -> Result<Option<&'a Offered>, Message> {
    let depths = depths_of(columns);
    let has_name = |function: &&Offered| expected.fixed_name().is_none_or(|name| function.name == name);
    let is_name_fixed = expected.fixed_name().is_some();
    let likelihood = |function: &'a Offered| {
        let has_names = function
            .parameters_for(&depths)?
            .iter()
            .zip(names)
            .all(|(own, name)| squashed(own.name()) == squashed(name));
        let shared_words =
            words(&function.name).into_iter().filter(|word| expected.problem.contains(word.as_str())).count();
        // A second try beside the first is usually called the same, with more at the end.
        let brevity = std::cmp::Reverse(function.name.len());
        Some(((function.is_outermost, has_names, function.is_from_template, shared_words, brevity), function))
    };
    let likeliest =
        all.iter().filter(has_name).filter_map(likelihood).max_by_key(|(likelihood, _)| *likelihood);
    match likeliest.map(|(_, function)| function) {
        Some(function)
            if function.is_outermost || is_name_fixed || !all.iter().any(|other| other.is_outermost) =>
        {
            Ok(Some(function))
        }
        None if is_name_fixed && !all.iter().any(|function| has_name(&function)) => Ok(None),
        _ => Err(message!("examples-no-function", names = listing(names))),
    }
}

/// Orders the columns as the function's parameters, where both have the same names.
fn in_order_of(
    function: Option<&Offered>,
    names: &[String],
    columns: Vec<Vec<Shown>>,
) -> (Vec<String>, Vec<Vec<Shown>>) {
    let place = |own: &&Written| names.iter().position(|name| name == own.name());
    let by_name = function.and_then(|function| function.parameters_for(&depths_of(&columns)));
    let order = by_name.and_then(|own| own.iter().map(place).collect::<Option<Vec<_>>>());
    match order.filter(|order| BTreeSet::from_iter(order).len() == names.len()) {
        Some(order) => order.into_iter().map(|at| (names[at].clone(), columns[at].clone())).unzip(),
        None => (names.to_vec(), columns),
    }
}

fn of_class(name: &str, examples: &[Example], solution: Solution) -> Result<FunctionExamples, Message> {
    let items = |shown: &Shown| shown.value.as_array().cloned().unwrap_or_default();
    let mut calls = Vec::new();
    for example in examples.iter().filter(|example| class_name(example) == Some(name)) {
        let results = items(&example.arguments[1]).into_iter().zip(items(&example.result));
        calls.extend(items(&example.arguments[0]).into_iter().zip(results));
    }
    let members = solution.and_then(|(dialect, text)| offered(dialect, text, Some(name))).unwrap_or_default();
    let member = |called: &str| {
        let own = Vec::from_iter(calls.iter().filter(|(other, _)| other == called).map(|(_, call)| call));
        let count =
            own.iter().map(|(arguments, _)| arguments.as_array().map_or(0, Vec::len)).max().unwrap_or(0);
        let shown = |value: &Value| Shown { value: value.clone(), bare: None };
        let columns = Vec::from_iter(
            (0..count).map(|at| Vec::from_iter(own.iter().map(|(arguments, _)| shown(&arguments[at])))),
        );
        let is_it = |member: &&Offered| {
            let is_constructor = ["__init__", "constructor", "new", "Create"].contains(&member.name.as_str());
            (squashed(&member.name) == squashed(called) || called == name && is_constructor)
                && member.parameters_for(&depths_of(&columns)).is_some()
        };
        let function = members.iter().rfind(is_it);
        let (mut signature, _) = with_parameters(
            called,
            function,
            &vec![String::new(); count],
            &columns,
            solution.map_or("", |(_, text)| text),
        )?;
        let results = Vec::from_iter(own.iter().map(|(_, result)| shown(result)));
        if results.iter().any(|result| !result.value.is_null()) {
            signature.returns = typed(&results, function.map(|function| &function.returns), None, called)?.0;
        }
        is_identifier(called).then_some(signature).ok_or(message!("examples-unlike"))
    };
    let methods = BTreeSet::from_iter(
        calls.iter().filter_map(|(called, _)| called.as_str()).filter(|called| *called != name),
    );
    let signature = Signature::class(
        name,
        member(name)?.parameters,
        methods.into_iter().map(member).collect::<Result<_, _>>()?,
    );
    let test = |example: &Example| {
        let input = show(&example.arguments.iter().map(|shown| shown.value.clone()).collect());
        signature.driver_input(input.as_bytes()).map(|_| (input, show(&example.result.value)))
    };
    Ok(FunctionExamples { tests: examples.iter().map(test).collect::<Result<_, _>>()?, signature })
}

/// A signature with no result yet, and each parameter's values.
fn with_parameters(
    name: &str,
    function: Option<&Offered>,
    names: &[String],
    columns: &[Vec<Shown>],
    text: &str,
) -> Result<(Signature, Vec<Vec<Value>>), Message> {
    let written =
        function.and_then(|function| function.parameters_for(&depths_of(columns))).unwrap_or_default();
    let (mut parameters, mut values) = (Vec::<(String, Type)>::new(), Vec::new());
    for (at, column) in columns.iter().enumerate() {
        let own = written.get(at).copied();
        let stated = identifier(&names[at], &identifier(own.map_or("", Written::name), "value"));
        let is_taken = parameters.iter().any(|(other, _)| *other == stated);
        let name = if is_taken { format!("{stated}{at}") } else { stated };
        let (kind, column) = typed(column, own, node_by_use(&name, text), &name)?;
        parameters.push((name, kind));
        values.push(column);
    }
    Ok((Signature::function(name, parameters, Type::None), values))
}

/// What an untyped parameter is, going by LeetCode's usual names and by the fields that the solution uses.
fn node_by_use(name: &str, text: &str) -> Option<Type> {
    match name.trim_end_matches(|character: char| character.is_ascii_digit()) {
        "root" | "subRoot" | "p" | "q" if text.contains(".left") => Some(Type::TreeNode),
        "head" | "l" | "list" | "lists" if text.contains(".next") => Some(Type::ListNode),
        _ => None,
    }
}

/// The type of one parameter or result, and its values. `if_untyped` is the kind of node that it is likely to be.
fn typed(
    column: &[Shown],
    written: Option<&Written>,
    if_untyped: Option<Type>,
    name: &str,
) -> Result<(Type, Vec<Value>), Message> {
    if let Some(class) = written.and_then(|written| written.unknown_class.as_ref()) {
        return Err(message!("examples-unknown-type", name = name, class = class));
    }
    let depth = deepest_in(column);
    let suggested = written.and_then(|written| written.suggestion(depth));
    let is_text = suggested == Some(Type::Str) || column.iter().any(|shown| shown.value.is_string());
    let value =
        |shown: &Shown| shown.bare.as_deref().filter(|_| is_text).map_or(shown.value.clone(), Into::into);
    let values = Vec::from_iter(column.iter().map(value));
    let is_untyped = written.is_none_or(Written::is_untyped);
    let suggested = suggested.or(if_untyped.filter(|_| is_untyped && depth > 0));
    let written_depth = written.map_or(0, Written::depth);
    let kind = match suggested {
        Some(node) if node.is_node() => within_lists(node, written_depth.max(depth.saturating_sub(1))),
        suggested => of_values(Vec::from_iter(&values), suggested.as_ref(), written_depth),
    };
    match written.is_none_or(|written| written.may_be(&kind)) {
        true => admitted(kind, values, name),
        false => Err(message!("examples-other-type", name = name, value = clip(&show(&values[0]), 60))),
    }
}

fn admitted(kind: Type, values: Vec<Value>, name: &str) -> Result<(Type, Vec<Value>), Message> {
    match values.iter().find(|value| kind.admit(value).is_err()) {
        Some(value) => Err(message!("examples-other-type", name = name, value = clip(&show(value), 60))),
        None => Ok((kind, values)),
    }
}

/// `suggested` and `least_depth` settle what the values leave open, as empty lists do.
fn of_values(mut values: Vec<&Value>, suggested: Option<&Type>, least_depth: usize) -> Type {
    let has_null = values.iter().any(|value| value.is_null());
    values.retain(|value| !value.is_null());
    let kind = match (values.first(), suggested) {
        (None, _) => within_lists(suggested.cloned().unwrap_or(Type::Int), least_depth),
        (Some(Value::Array(_)), _) => {
            let items = values.iter().filter_map(|value| value.as_array()).flatten();
            Type::list_of(of_values(items.collect(), suggested, least_depth.saturating_sub(1)))
        }
        (Some(Value::String(_)), Some(Type::Char)) => Type::Char,
        (Some(Value::String(_)), _) => Type::Str,
        (Some(Value::Bool(_)), _) => Type::Bool,
        _ if values.iter().any(|value| !value.is_i64()) => Type::Float,
        (_, Some(kind @ (Type::Float | Type::Long))) => kind.clone(),
        _ => Type::Int,
    };
    if has_null { kind.or_null() } else { kind }
}

fn within_lists(item: Type, depth: usize) -> Type {
    (0..depth).fold(item, |kind, _| Type::list_of(kind))
}

fn depth_of(value: &Value) -> usize {
    value.as_array().map_or(0, |items| 1 + items.iter().map(depth_of).max().unwrap_or(0))
}

fn deepest_in(column: &[Shown]) -> usize {
    column.iter().map(|shown| depth_of(&shown.value)).max().unwrap_or(0)
}

fn depths_of(columns: &[Vec<Shown>]) -> Vec<usize> {
    columns.iter().map(|column| deepest_in(column)).collect()
}

/// A README's words go into a driver's code only if they are plain names.
fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

fn identifier(name: &str, otherwise: &str) -> String {
    if is_identifier(name) { name } else { otherwise }.into()
}
