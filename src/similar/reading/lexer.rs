//! Reads statements from a language that has no grammar here. A line break, a `;` or a brace ends a
//! statement.

use super::statements::{Role, Statements};
use regex_lite::Regex;
use std::sync::LazyLock;

/// Keywords of many languages. Any other word is taken for a variable that may have been renamed, unless it
/// follows a dot.
const KEYWORDS: &str = "and begin break case catch class continue def default defer div do downto each else elsif end false for foreach \
    fun func function go if in is let loop map match mod new nil not null of or otherwise procedure range repeat return switch then throw \
    to true try unless until val var when where while yield";

fn pattern(comments: &str) -> Regex {
    let others =
        r#"("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\w.]*)|([A-Za-z_][\w]*)|[-+*/<>=!&|:]=|&&|\|\||\S|\n"#;
    Regex::new(&format!("({comments})|{others}")).expect("it is valid")
}

static SLASHES: LazyLock<Regex> = LazyLock::new(|| pattern(r"//.*|/\*(?s:.*?)(?:\*/|\z)"));
static HASHES: LazyLock<Regex> = LazyLock::new(|| pattern("#.*"));
static DASHES: LazyLock<Regex> = LazyLock::new(|| pattern(r"--.*|\{-(?s:.*?)(?:-\}|\z)"));
static BRACES: LazyLock<Regex> = LazyLock::new(|| pattern(r"//.*|\{[^}]*\}?|\(\*(?s:.*?)(?:\*\)|\z)"));

pub fn read<'a>(extension: &str, text: &'a str, out: &mut Statements<'a>) {
    let tokens = match extension {
        "rb" | "sh" | "pl" | "r" | "jl" => &HASHES,
        "hs" | "lua" | "sql" => &DASHES,
        "pas" => &BRACES,
        _ => &SLASHES,
    };
    let (mut line, mut last) = (0, "");
    for found in tokens.captures_iter(text) {
        let Some(token) = found.get(0).map(|found| found.as_str()) else { continue };
        let [is_comment, is_literal, is_word] = [1, 2, 3].map(|group| found.get(group).is_some());
        let is_keyword = || KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(token));
        let role = if is_literal {
            Role::Literal
        } else if is_word && last != "." && !is_keyword() {
            out.variables.insert(token);
            Role::Name
        } else {
            Role::Fixed
        };
        if is_comment {
            out.comment(token, line);
        } else if ["\n", ";", "{", "}"].contains(&token) {
            out.end_statement();
        } else {
            out.push(token, role, line);
        }
        if !is_comment && token != "\n" {
            out.push_as_written(token, role, line);
        }
        line += token.matches('\n').count() as u32;
        last = token;
    }
}
