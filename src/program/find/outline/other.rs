//! Outlines a source in a language that has no grammar here, by matching patterns outside its comments.

use super::{Definition, Import, Lookup, Outline};
use crate::program::language::Language;
use regex_lite::{Captures, Regex};

const STRING: &str = r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
const DEFINITION: &str =
    r"(?i)\b(?:func|fun|class|object|type|interface|struct|enum|record|module|unit) +(\w+)";
const LOAD: &str = r#"(?m)\b(?:require_relative|require|load|source|dofile|import)\b[ (]*["']?([\w./-]+)"#;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns of outlines are valid")
}

pub fn outline(language: &Language, text: &str) -> Outline {
    let extension = language.source_extensions().next().unwrap_or_default();
    let (comment, start) = match extension {
        "hs" => (r"--.*|(?s:\{-.*?-\})", r"(?m)^main\b"),
        "pas" => (r"//.*|(?s:\{.*?\})|(?s:\(\*.*?\*\))", r"(?i)\bend\s*\."),
        _ if language.is_compiled() => (r"//.*|(?s:/\*.*?\*/)", r"\b[Mm]ain\s*\("),
        _ => ("#.*", ""),
    };
    // Strings are matched too, so that a comment's mark in one is passed over.
    let keep_strings = |found: &Captures| found.get(1).map_or(" ", |string| string.as_str()).to_owned();
    let with_strings = pattern(&format!("({STRING})|{comment}")).replace_all(text, keep_strings);
    let code = pattern(STRING).replace_all(&with_strings, " ");
    let is_pascal_unit = pattern(r"(?i)\A\s*unit\b").is_match(&code);
    let starts = pattern(start).is_match(&code) && !is_pascal_unit;
    let words: std::collections::BTreeSet<String> = code
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .map(String::from)
        .collect();
    let import = |found: Captures| Import::new(Lookup::Beside, [format!("{}.{extension}", &found[1])]);
    let definition = |found: Captures| Definition { name: found[1].into(), signature: String::new() };
    let is_compiled = language.is_compiled();
    Outline {
        starts,
        stands_alone: starts && is_compiled,
        imports: pattern(LOAD).captures_iter(&with_strings).map(import).collect(),
        defines: pattern(DEFINITION).captures_iter(&code).filter(|_| is_compiled).map(definition).collect(),
        uses: words.clone(),
        words,
        ..Outline::default()
    }
}
