//! Makes a stranger's text safe to show, and its invisible characters visible.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Nothing in the result can move the cursor, change colours or reorder the line.
pub fn safe(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\n' | '\t' => shown.push(character),
            _ if is_typographic_space(character) => shown.push(character),
            _ => push_visibly(&mut shown, character),
        }
    }
    shown
}

/// As `safe`, for a name that must stay on one line.
pub fn inline(text: &str) -> String {
    let shown = |character: char| match is_typographic_space(character) {
        true => character.to_string(),
        false => visible(character.encode_utf8(&mut [0; 4]), false),
    };
    text.chars().map(shown).collect()
}

/// Such spaces are harmless in a name, and BaekjoonHub writes one in every folder's.
fn is_typographic_space(character: char) -> bool {
    ('\u{2000}'..='\u{200a}').contains(&character)
}

/// One line of output. Spaces show as dots if `marks_spaces`.
pub fn visible(line: &str, marks_spaces: bool) -> String {
    let mut shown = String::with_capacity(line.len());
    for character in line.chars() {
        match character {
            ' ' if marks_spaces => shown.push('·'),
            '\t' => shown.push('→'),
            _ => push_visibly(&mut shown, character),
        }
    }
    shown
}

fn push_visibly(shown: &mut String, character: char) {
    let is_formatting = matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{feff}');
    match character {
        ' ' => shown.push(' '),
        '\0'..='\x1f' => shown.extend(char::from_u32(0x2400 + u32::from(character))),
        _ if is_formatting || character.is_whitespace() || character.width().is_none() => {
            shown.push_str(&format!("<U+{:04X}>", u32::from(character)));
        }
        _ => shown.push(character),
    }
}

/// Pads with spaces to a width in terminal columns. A Hangul syllable takes two columns.
pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(text.width())))
}

pub fn indent(text: &str, spaces: usize) -> String {
    text.lines().map(|line| format!("{:spaces$}{line}", "").trim_end().to_owned() + "\n").collect()
}
