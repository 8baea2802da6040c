//! Small changes to a program, of the kind that people make by mistake.

use crate::program::{Grammar, Source};
use crate::text::clip;
use std::ops::Range;
use tree_sitter::Node;

/// An operator, and what it is mistaken for.
const OPERATORS: [(&str, &[&str]); 21] = [
    ("<", &["<="]),
    ("<=", &["<"]),
    (">", &[">="]),
    (">=", &[">"]),
    ("==", &["!="]),
    ("!=", &["=="]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["*"]),
    ("//", &["*"]),
    ("%", &["*"]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("and", &["or"]),
    ("or", &["and"]),
    ("+=", &["-="]),
    ("-=", &["+="]),
    ("..", &["..="]),
    ("..=", &[".."]),
    ("<<", &[">>"]),
];
const WITH_OPERATORS: &str = "binary_expression binary_operator comparison_operator boolean_operator \
    compound_assignment_expr assignment_expression augmented_assignment range_expression";

pub struct Mutant {
    pub source: Source,
    pub line: usize,
    pub change: String,
}

/// The mutants of a source, or `None` unless it is Rust, C, C++ or Python. If there are more than `limit`, an
/// evenly spaced selection is returned.
pub fn mutants(source: &Source, limit: usize) -> Option<Vec<Mutant>> {
    let grammar = Grammar::of(&source.language)?;
    let truth = match grammar {
        Grammar::Rust => ["true", "false"],
        Grammar::C => ["1", "0"],
        Grammar::Python => ["True", "False"],
        Grammar::Java | Grammar::JavaScript => return None,
    };
    let mut all = Vec::new();
    for (name, bytes) in source.files.iter().filter(|(name, _)| source.language.is_source(name)) {
        let (text, tree) = (str::from_utf8(bytes).ok()?, grammar.parse(str::from_utf8(bytes).ok()?)?);
        let (mut pending, mut changes) = (vec![tree.root_node()], Vec::new());
        while let Some(node) = pending.pop() {
            changes.extend(changes_of(node, text, truth));
            pending.extend(node.children(&mut node.walk()));
        }
        changes.sort_by_key(|(span, _)| span.start);
        all.extend(changes.into_iter().map(|(span, new)| (name, text, span, new)));
    }
    let chosen = (0..all.len().min(limit)).map(|at| &all[at * all.len() / all.len().min(limit)]);
    let mutant = |(name, text, span, new): &(&String, &str, Range<usize>, String)| {
        let (mut source, start) = (source.clone(), text[..span.start].rfind('\n').map_or(0, |at| at + 1));
        let changed = [&text[..span.start], new, &text[span.end..]].concat();
        let line = |text: &str| clip(text[start..].lines().next().unwrap_or_default().trim(), 120);
        let change = format!("`{}` became `{}`", line(text), line(&changed));
        source.files.insert(name.to_string(), changed.into_bytes().into());
        Mutant { source, line: text[..span.start].matches('\n').count() + 1, change }
    };
    Some(chosen.map(mutant).collect())
}

fn changes_of(node: Node, text: &str, [always, never]: [&str; 2]) -> Vec<(Range<usize>, String)> {
    let (own, span) = (&text[node.byte_range()], node.byte_range());
    let mut changes: Vec<(Range<usize>, String)> = Vec::new();
    if !node.is_named()
        && node
            .parent()
            .is_some_and(|parent| WITH_OPERATORS.split_whitespace().any(|kind| kind == parent.kind()))
    {
        let others =
            OPERATORS.iter().filter(|(operator, _)| *operator == own).flat_map(|(_, others)| *others);
        changes.extend(others.map(|other| (span.clone(), other.to_string())));
    } else if let Ok(number) = own.replace(['_', '\''], "").parse::<u64>().map(i128::from)
        && node.child_count() == 0
        && ["integer", "integer_literal", "number_literal"].contains(&node.kind())
    {
        changes.extend(
            [number + 1, number - 1]
                .into_iter()
                .filter(|&other| other >= 0)
                .map(|other| (span.clone(), other.to_string())),
        );
    } else if let Some(other) = [("min", "max"), ("max", "min")]
        .iter()
        .find(|pair| pair.0 == own && node.kind().ends_with("identifier"))
    {
        changes.push((span.clone(), other.1.into()));
    }
    if ["if_statement", "if_expression", "elif_clause"].contains(&node.kind())
        && let Some(condition) = node.child_by_field_name("condition")
    {
        let bracket = usize::from(condition.kind() == "condition_clause");
        changes.extend(
            [always, never].map(|value| {
                (condition.start_byte() + bracket..condition.end_byte() - bracket, value.into())
            }),
        );
    }
    // One half of a condition is dropped.
    if let (Some(left), Some(operator), Some(right)) = (node.child(0), node.child(1), node.child(2))
        && ["&&", "||", "and", "or"].contains(&operator.kind())
    {
        changes.extend([left, right].map(|kept| (span.clone(), text[kept.byte_range()].into())));
    }
    changes
}
