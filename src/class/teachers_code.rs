//! Takes the teacher's own code out of a compiler's or a runtime's message. A driver may hold the secret
//! tests.

use crate::files::Content;
use crate::problem::Problem;
use crate::program::file_of;
use regex_lite::{Captures, Regex};
use std::collections::HashSet;

const MAX_BYTES: u64 = 1 << 20;
/// A shorter line, such as `return 0;`, tells nothing and may be the student's too.
const SHORTEST_TELLING_LINE: usize = 12;

/// The names and texts of the files that a problem lays over a submission.
pub fn teachers_sources(problem: &Problem) -> Vec<(String, String)> {
    let files = problem.spec.includes.values().flatten().filter(|(name, _)| !name.starts_with("vendor/"));
    let texts = files.filter_map(|(name, path)| {
        Some((file_of(name).to_owned(), Content::File(path.clone()).read(MAX_BYTES).ok()?))
    });
    texts
        .filter(|(_, bytes)| !bytes.contains(&0))
        .map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes).into()))
        .collect()
}

/// A diagnostic about a teacher's file keeps its wording. It loses the line and column numbers, the quoted
/// source lines, and any literal that occurs in the teacher's code.
pub fn without_teachers_code(message: &str, sources: &[(String, String)]) -> String {
    if sources.is_empty() {
        return message.into();
    }
    let pattern = |text: &str| Regex::new(text).expect("it is valid");
    let names = Vec::from_iter(sources.iter().map(|(name, _)| regex_lite::escape(name))).join("|");
    let their_place = pattern(&format!(r#"(^|[\s/("])({names})(?::\d+|", line \d+|:\(\.[^)]*\))(?::\d+)?"#));
    let (any_place, literal) = (pattern(r#"\.\w+(:\d+|", line \d+)"#), pattern(r#""[^"]*"|\b\d[\w.]*"#));
    let (excerpt, underline) = (pattern(r"^\s*\d*\s*[|+~-]( |$)"), pattern(r"^[\s^~]*$"));
    let lines =
        sources.iter().flat_map(|(_, text)| text.lines().map(str::trim)).filter(|line| !line.is_empty());
    let lines: HashSet<&str> = lines.collect();
    let quotes_a_line =
        |line: &str| lines.iter().any(|own| own.len() >= SHORTEST_TELLING_LINE && line.contains(own));
    let is_theirs = |literal: &str| sources.iter().any(|(_, text)| text.contains(literal));
    let (mut kept, mut is_in_their_file) = (Vec::new(), false);
    for (at, line) in message.lines().enumerate() {
        if any_place.is_match(line) || their_place.is_match(line) {
            is_in_their_file = their_place.is_match(line);
        }
        // rustc gives the file and line on the line after the diagnostic's text.
        let is_about_them = is_in_their_file
            || message
                .lines()
                .nth(at + 1)
                .is_some_and(|next| next.contains("--> ") && their_place.is_match(next));
        let is_quotation = excerpt.is_match(line) || underline.is_match(line) || lines.contains(line.trim());
        if quotes_a_line(line) || is_in_their_file && is_quotation {
            continue;
        }
        let line = their_place.replace_all(line, |found: &Captures| {
            format!("{}{}{}", &found[1], &found[2], if found[0].contains("\", ") { "\"" } else { "" })
        });
        let mask = |found: &Captures| {
            if is_about_them && is_theirs(&found[0]) { "…".into() } else { found[0].to_owned() }
        };
        kept.push(literal.replace_all(&line, mask).into_owned());
    }
    kept.join("\n")
}

#[test]
fn a_message_keeps_its_words_and_the_students_own_lines() {
    let sources = [("main.cpp".to_owned(), "int main() {\n  check(half(8888) == 4444);\n}".to_owned())];
    let message = "main.cpp:2:9: error: 'half' was not declared; it is given 8888\n    2 |   check(half(8888) == 4444);\n      |         ^~~~\n\
        m.cpp:1:5: note: declared here\n    1 | int halve(int n);\n      |     ^~~~~";
    assert_eq!(
        without_teachers_code(message, &sources),
        "main.cpp: error: 'half' was not declared; it is given …\nm.cpp:1:5: note: declared here\n    1 | int halve(int n);\n      |     ^~~~~"
    );
}
