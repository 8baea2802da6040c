//! Hints from what a compiler said.

use crate::program::Source;
use crate::text::messages::{Message, message};
use regex_lite::Regex;

pub fn of_compile_error(source: &Source, said: &str) -> Option<Message> {
    let is_void_main = ["main' must return", "main’ must return"].iter().any(|words| said.contains(words));
    pasted_character(source, said)
        .or_else(|| of_windows(said))
        .or(is_void_main.then(|| message!("hint-void-main")))
}

/// A hint for code that builds only on Windows, and so may well have built on its author's machine.
pub fn of_windows(said: &str) -> Option<Message> {
    // These patterns take long on a long message, so each is tried only if a part of it is there.
    let find = |part: &str, pattern: &str| {
        Some(said.contains(part).then(|| Regex::new(pattern).ok())??.captures(said)?[1].to_owned())
    };
    let header = || {
        find(" No such", r"(?i)\b(conio\.h|windows\.h): No such")
            .or_else(|| find(" file not", r"(?i)\b(conio\.h|windows\.h)' file not"))
    };
    let secure_function = || {
        find(
            "_s",
            r"(?:undefined reference to|error:[^\n]*?) [‘'`](\w*(?:scanf|printf|gets|strcpy|strcat|fopen))_s['’]",
        )
    };
    header()
        .map(|header| message!("hint-windows-header", header = header))
        .or_else(|| secure_function().map(|function| message!("hint-visual-studio", function = function)))
}

fn name_of_pasted(character: char) -> Option<Message> {
    match character {
        '\u{a0}' => Some(message!("no-break-space")),
        '\u{3000}' => Some(message!("wide-space")),
        '\u{200b}' => Some(message!("zero-width-space")),
        '“' | '”' | '‘' | '’' => Some(message!("curly-quote")),
        _ => None,
    }
}

/// A hint for a character that comes from pasting, such as a curly quote, on a line that the compiler blames.
fn pasted_character(source: &Source, said: &str) -> Option<Message> {
    source.named_files().find_map(|(file, bytes)| {
        String::from_utf8_lossy(bytes).lines().zip(1usize..).find_map(|(line, number)| {
            let (character, name) =
                line.chars().find_map(|character| Some((character, name_of_pasted(character)?)))?;
            let places = [":", "\", line "].map(|between| format!("{file}{between}{number}"));
            let is_blamed = places
                .iter()
                .any(|place| [':', '\n'].iter().any(|end| said.contains(&format!("{place}{end}"))));
            let code = format!("{:04X}", u32::from(character));
            is_blamed
                .then(|| message!("hint-pasted", line = number, file = file, character = name, code = code))
        })
    })
}
