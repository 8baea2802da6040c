//! A program's sources, coloured, with the lines that its messages name.

use crate::files::Learned;
use crate::program::Source;
use crate::report::html::highlight::{self, CLASSES, Span};
use crate::text::clip;
use crate::text::display::safe;
use crate::text::encoding::Decoder;
use serde_json::{Value, json};
use std::collections::BTreeSet;

const SOURCE_BYTES: usize = 64 << 10;
const SOURCE_FILES: usize = 20;

pub fn of(source: &Source, messages: &[&str], learned: &Learned) -> Vec<Value> {
    let listing = |(at, (name, bytes)): (usize, (&str, &[u8]))| {
        let whole = Decoder::default().decode(bytes, name);
        let room = if at < SOURCE_FILES { SOURCE_BYTES } else { 0 };
        let text = safe(clip(&whole, room).trim_end());
        let language = Some(&*source.language).filter(|_| is_in_own_language(source, name));
        json!({
            "name": safe(name),
            "isCut": whole.len() > room,
            "spans": Vec::from_iter(highlight::spans(&text, language, learned).iter().flat_map(as_numbers)),
            "text": text,
            "marked": BTreeSet::from_iter(messages.iter().flat_map(|message| lines_named(name, message))),
        })
    };
    source.named_files().enumerate().map(listing).collect()
}

/// A program's other files may be data, or a Makefile. Its only file may have any name.
fn is_in_own_language(source: &Source, name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let mut own = source.language.source_extensions().chain(["h", "hh", "hpp"]);
    source.named_files().count() == 1 || own.any(|known| known.eq_ignore_ascii_case(extension))
}

/// A span's length as JavaScript counts it, and the number of its class, from 1. Numbers keep the page small.
fn as_numbers(span: &Span) -> [usize; 2] {
    let class = CLASSES.iter().position(|class| Some(*class) == span.class);
    [span.text.encode_utf16().count(), class.map_or(0, |at| at + 1)]
}

/// The lines of a file that a message names, as in `a.c:7` or `"a.py", line 7`.
fn lines_named<'a>(file: &'a str, message: &'a str) -> impl Iterator<Item = usize> + 'a {
    message.match_indices(file).filter_map(move |(at, _)| {
        let rest = &message[at + file.len()..];
        let digits = rest.strip_prefix(':').or(rest.strip_prefix("\", line "))?;
        let is_whole_name =
            !message[..at].ends_with(|character: char| character.is_alphanumeric() || character == '_');
        digits
            .split(|character: char| !character.is_ascii_digit())
            .next()?
            .parse()
            .ok()
            .filter(|_| is_whole_name)
    })
}

#[test]
fn a_messages_lines_are_found() {
    let message = "a.c: In function:\na.c:7:3: error\ndata.c:9: error\n  File \"a.c\", line 12";
    assert_eq!(Vec::from_iter(lines_named("a.c", message)), [7, 12]);
}
