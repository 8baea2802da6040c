//! Reads settings files, with mistakes shown where they are.

use crate::error::{Context, Error, Result};
use serde::de::DeserializeOwned;
use std::io::Read;
use std::path::Path;

const MAX_BYTES: u64 = 16 << 20;

pub fn read(path: &Path) -> Result<String> {
    Ok(super::encoding::decode(&read_bytes(path)?).into_owned())
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).or_unreadable(path)?;
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).or_unreadable(path)?;
    if bytes.len() as u64 > MAX_BYTES {
        let message = format!("{} is over the limit of 16 MB for settings and sheets", path.display());
        return Err(Error::input(message).help("check that it is the right file"));
    }
    Ok(bytes)
}

/// Parses a TOML file of ours, whose `format` key may be at most `newest_format`.
pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str, newest_format: u32) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: Option<toml::Spanned<u32>>,
    }
    // Looked at first, since a newer file's keys would be taken for mistakes.
    let Versioned { format } = parse_unversioned(path, text)?;
    if let Some(format) = format.filter(|format| !(1..=newest_format).contains(format.get_ref())) {
        let message = format!("this grade reads format {newest_format}, not {}", format.get_ref());
        return Err(Error::input(message).help("upgrade grade").at(path, text, format.span()));
    }
    parse_unversioned(path, text)
}

pub fn parse_unversioned<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    toml::from_str(text)
        .map_err(|error| explain(error.message()).at(path, text, error.span().unwrap_or(0..0)))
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
