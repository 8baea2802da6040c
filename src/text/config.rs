//! Reads settings files, with mistakes shown where they are.

use crate::error::{Context, Error, Result};
use serde::de::DeserializeOwned;
use std::io::Read;
use std::path::Path;

const MAX_BYTES: u64 = 16 << 20;

pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).or_unreadable(path)?;
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).or_unreadable(path)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::input(format!(
            "{} is over the limit of 16 MB for a settings file",
            path.display()
        )));
    }
    let not_text = |_| Error::input(format!("{} is not UTF-8 text", path.display())).help("save it as UTF-8");
    Ok(String::from_utf8(bytes).map_err(not_text)?.trim_start_matches('\u{feff}').to_owned())
}

/// Parses a TOML file of ours, whose `format` key may be at most `newest_format`.
pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str, newest_format: u32) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: Option<toml::Spanned<u32>>,
    }
    let explain =
        |error: toml::de::Error| explain(error.message()).at(path, text, error.span().unwrap_or(0..0));
    // Looked at first, since a newer file's keys would be taken for mistakes.
    let Versioned { format } = toml::from_str(text).map_err(explain)?;
    if let Some(format) = format.filter(|format| !(1..=newest_format).contains(format.get_ref())) {
        let message = format!("this grade reads format {newest_format}, not {}", format.get_ref());
        return Err(Error::input(message).help("upgrade grade").at(path, text, format.span()));
    }
    toml::from_str(text).map_err(explain)
}

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into a suggestion.
fn explain(message: &str) -> Error {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let kinds = [("unknown field", "key"), ("unknown variant", "value")];
    match (kinds.iter().find(|(start, _)| message.starts_with(start)), quoted.next()) {
        (Some((_, kind)), Some(typed)) => {
            Error::input(format!("unknown {kind} `{typed}`")).help(super::suggest(typed, quoted))
        }
        _ => Error::input(message),
    }
}
