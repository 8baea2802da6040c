//! A value as a statement writes it: JSON, or nearly, as with single quotes or `True`.

use regex_lite::Regex;
use serde_json::Value;
use std::sync::LazyLock;

static ARROWS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\A\s*-?\d+(?: *-> *(?:-?\d+|NULL|null))+").expect("it is valid"));
const MAX_DEPTH: usize = 20;
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// The value that the text starts with, and the text after it.
pub fn start_of(text: &str) -> Option<(Value, &str)> {
    linked_list(text).or_else(|| value(text, 0))
}

/// Older statements write a linked list as `1->2->NULL`.
fn linked_list(text: &str) -> Option<(Value, &str)> {
    let found = ARROWS.find(text)?;
    let items = found.as_str().split("->").filter_map(|item| item.trim().parse::<i64>().ok());
    Some((items.collect(), &text[found.end()..]))
}

fn value(text: &str, depth: usize) -> Option<(Value, &str)> {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('[').filter(|_| depth < MAX_DEPTH) {
        let mut items = Vec::new();
        while !rest.trim_start().starts_with(']') {
            let (item, after) = value(rest, depth + 1)?;
            items.push(item);
            let after = after.trim_start();
            rest = after.strip_prefix(',').or(after.starts_with(']').then_some(after))?;
        }
        return Some((items.into(), &rest.trim_start()[1..]));
    } else if let Some((rest, close)) =
        QUOTES.iter().find_map(|(open, close)| Some((text.strip_prefix(*open)?, *close)))
    {
        return string(rest, close);
    }
    let (word, rest) = text.split_at(
        text.find(|character: char| !character.is_alphanumeric() && !"+-.".contains(character))
            .unwrap_or(text.len()),
    );
    let word = if word == "None" { "null".into() } else { word.to_lowercase() };
    // A row of digits too long for an integer, such as a number's bits, would be rounded to a float.
    let is_exact = |value: &Value| !value.is_f64() || word.contains(['.', 'e']);
    Some((serde_json::from_str(&word).ok().filter(is_exact)?, rest))
}

fn string(text: &str, close: char) -> Option<(Value, &str)> {
    let mut is_escaped = false;
    let end = text.find(|character| {
        let is_end = character == close && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_end
    })?;
    let inside = Some(&text[..end]).filter(|inside| !inside.contains('\n'))?;
    let unescaped = serde_json::from_str(&format!("\"{inside}\"")).unwrap_or_else(|_| inside.into());
    Some((unescaped, &text[end + close.len_utf8()..]))
}

#[test]
fn near_json_is_read_and_prose_is_not() {
    for (text, json, rest) in [
        ("[1, [-2.5,], []], k = 2", "[1,[-2.5],[]]", ", k = 2"),
        ("['a', “b”, \"\\\"\"]", r#"["a","b","\""]"#, ""),
        ("[True, None]", "[true,null]", ""),
    ] {
        assert_eq!(start_of(text).map(|(value, rest)| (value.to_string(), rest)), Some((json.into(), rest)));
    }
    for text in ["[1, 2, ...]", "[1 2]", "0001011", &"1".repeat(32), "fn(x)", "\"open", &"[".repeat(9999)] {
        assert_eq!(start_of(text), None, "{text}");
    }
}
