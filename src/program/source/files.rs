//! Reads a program's files, and puts their names and text into the form that compilers expect.

use super::{java, notebook};
use crate::error::{Context, Error, Result};
use crate::files::UserFiles;
use crate::program::language::{EntryKind, Language, extension};
use crate::text::encoding::{Decoder, Reading, decode_as};
use crate::text::messages::message;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub const MAX_FILES: usize = 5_000;
const MAX_BYTES: u64 = 256 << 20;
pub const MAX_TEXT_BYTES: u64 = 16 << 20;

/// A file's bytes as the compiler gets them, and the code page that it was read in if it was not Unicode.
pub type SourceText = (Arc<[u8]>, Option<Reading>);

/// Compilers know `main.cpp`, but not `MAIN.CPP` or `main.cpp.txt`, and javac wants a file named
/// after its public class.
pub fn usual_name(language: &Language, name: &str, text: &[u8]) -> String {
    if !language.is_source(name) && !language.is_companion(name) {
        return name.into();
    } else if let Some(public_type) =
        (language.entry == EntryKind::JavaClass).then(|| java::public_type(text)).flatten()
    {
        return Path::new(name).with_file_name(public_type + ".java").display().to_string();
    }
    let found = extension(name).unwrap_or_default();
    let exact = language.source_extensions().find(|known| *known == found);
    let known = exact.or(language.source_extensions().find(|known| known.eq_ignore_ascii_case(found)));
    let stem = name.rsplit_once(&format!(".{found}")).map_or(name, |(stem, _)| stem);
    format!("{stem}.{}", known.unwrap_or(found))
}

/// Converts a file to UTF-8 with LF line ends and no BOM, which every compiler reads. A binary file stays as
/// it is, and so does a script that names its own encoding.
fn as_plain_text(path: &Path, name: &str, bytes: Arc<[u8]>, decoder: &Decoder) -> SourceText {
    // A file from a zip is unpacked under a number, so its path would mean nothing in a message.
    let label = if path.file_name() == Path::new(name).file_name() {
        path.display().to_string()
    } else {
        name.into()
    };
    let reading = decoder.reading_of(&bytes, label);
    let text = decode_as(reading, &bytes);
    let names_encoding =
        |line: &str| line.starts_with('#') && (line.contains("coding:") || line.contains("coding="));
    let is_labelled =
        text.lines().take(2).any(|line| names_encoding(line) && !line.to_lowercase().contains("utf"));
    if text.contains('\0') || is_labelled && !bytes.contains(&0) {
        return (bytes, None);
    }
    let line_break = if text.contains('\n') { "\r\n" } else { "\r" };
    (text.replace(line_break, "\n").into_bytes().into(), reading)
}

/// Whether these first bytes begin a script, or a program for this system and processor.
pub fn is_executable(start: &[u8]) -> bool {
    let machine = match std::env::consts::ARCH {
        "x86_64" => Some([62, 0]),
        "aarch64" => Some([183, 0]),
        _ => None,
    };
    let is_native = if cfg!(target_os = "macos") {
        start.starts_with(&[0xcf, 0xfa, 0xed, 0xfe]) || start.starts_with(&[0xca, 0xfe, 0xba, 0xbe])
    } else {
        start.starts_with(b"\x7fELF") && machine.is_none_or(|machine| start.get(18..20) == Some(&machine))
    };
    is_native || start.starts_with(b"#!")
}

pub fn as_source(path: &Path, name: &str, bytes: Arc<[u8]>, user_files: &UserFiles) -> Result<SourceText> {
    if is_executable(&bytes) && !bytes.starts_with(b"#!") {
        return Ok((bytes, None));
    } else if let Some(script) = (name.ends_with(".py") || name.ends_with(notebook::EXTENSION))
        .then(|| notebook::script_of(&bytes))
        .flatten()
    {
        return Ok((script.into_bytes().into(), None));
    } else if name.ends_with(notebook::EXTENSION) {
        return Err(
            Error::input(message!("flag-notebook", file = path)).help(message!("save-notebook-again"))
        );
    } else if bytes.len() as u64 > MAX_TEXT_BYTES {
        let message = message!("too-large-source", path = path);
        return Err(Error::input(message).help(message!("check-right-file")));
    }
    Ok(as_plain_text(path, name, bytes, &user_files.decoder))
}

pub fn read(path: &Path) -> Result<Arc<[u8]>> {
    if !path.metadata().or_unreadable(path)?.is_file() {
        return Err(
            Error::input(message!("not-regular-file", path = path)).help(message!("save-the-program"))
        );
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .or_unreadable(path)?;
    if bytes.len() as u64 > MAX_BYTES { Err(too_large(path)) } else { Ok(bytes.into()) }
}

pub fn ensure_within_limits(path: &Path, files: &BTreeMap<String, Arc<[u8]>>) -> Result<()> {
    let size: u64 = files.values().map(|bytes| bytes.len() as u64).sum();
    if size > MAX_BYTES || files.len() > MAX_FILES { Err(too_large(path)) } else { Ok(()) }
}

fn too_large(path: &Path) -> Error {
    Error::input(message!("too-large-program", path = path, files = MAX_FILES))
        .help(message!("leave-out-data"))
}
