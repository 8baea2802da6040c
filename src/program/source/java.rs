//! Reads the name that a Java file must have.

use regex_lite::Regex;

/// The public top-level type, which javac wants the file to be named after.
pub fn public_type(source: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(source);
    // Comments and literals come first, so that what they hold is passed over.
    let tokens = r#"//.*|(?s:/\*.*?\*/)|(?s:""".*?""")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w$\u{80}-\u{10ffff}]+|[{};]"#;
    let (mut depth, mut is_public, mut name_is_next) = (0, false, false);
    for token in Regex::new(tokens).ok()?.find_iter(&text).map(|token| token.as_str()) {
        match token {
            _ if token.starts_with(['/', '"', '\'']) => {}
            "{" => depth += 1,
            "}" => depth -= 1,
            _ if depth != 0 => {}
            ";" => is_public = false,
            name if name_is_next => return Some(name.to_owned()).filter(|name| name.len() < 200),
            "public" => is_public = true,
            "class" | "interface" | "enum" | "record" => name_is_next = is_public,
            _ => {}
        }
    }
    None
}
