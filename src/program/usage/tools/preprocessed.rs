//! Picks the author's own lines out of a C preprocessor's output.

use crate::program::usage::Subject;
use std::collections::{BTreeMap, HashSet};

/// A file without its comments and the lines that `#if` leaves out, and with its macros replaced.
#[derive(Debug, Default)]
pub struct Expanded {
    pub file: String,
    pub text: String,
    /// The author's line for each row of `text`, or `None` for a row that a library's macro expanded to.
    pub lines: Vec<Option<usize>>,
    pub compiled_lines: HashSet<usize>,
}

/// `outputs` has one text for each file that was handed to the compiler.
pub fn read<'a>(subject: &Subject, outputs: impl Iterator<Item = &'a str>) -> Vec<Expanded> {
    let blank = |file: &str| (file.to_owned(), Expanded { file: file.into(), ..Expanded::default() });
    let mut files = BTreeMap::from_iter(subject.files.keys().copied().map(blank));
    for output in outputs {
        let (mut place, mut is_library_macro) = (None, false);
        for row in output.lines() {
            let marker = Marker::of(row);
            if let Some(marker) = &marker {
                (place, is_library_macro) =
                    (subject.place(&marker.path, marker.line), marker.flags.contains('3'));
            }
            let Some((file, line)) =
                place.as_mut().and_then(|place| Some((files.get_mut(&place.file)?, &mut place.line)))
            else {
                continue;
            };
            match marker {
                Some(marker) => {
                    file.compiled_lines.extend(marker.flags.contains('2').then(|| line.saturating_sub(1)))
                }
                None if row.trim().is_empty() => *line += 1,
                None => {
                    file.text.extend([row, "\n"]);
                    file.lines.push(Some(*line).filter(|_| !is_library_macro));
                    file.compiled_lines.insert(*line);
                    *line += 1;
                }
            }
        }
    }
    for (name, file) in &mut files {
        file.compiled_lines.extend(includes_outside_conditions(&subject.files[&**name]));
    }
    files.into_values().collect()
}

/// A line marker, such as `# 12 "main.c" 2`. Flag 2 marks the return from an `#include`, and flag 3 marks
/// text from a system header.
struct Marker<'a> {
    line: usize,
    path: String,
    flags: &'a str,
}

impl Marker<'_> {
    fn of(row: &str) -> Option<Marker<'_>> {
        let (line, rest) = row.strip_prefix("# ")?.split_once(" \"")?;
        let (path, flags) = rest.rsplit_once('"')?;
        Some(Marker { line: line.parse().ok()?, path: super::assembly::unescaped(path), flags })
    }
}

/// The lines with an `#include` outside every `#if`. They are looked for in the source, because including a
/// header a second time leaves no trace in the preprocessor's output.
fn includes_outside_conditions(text: &str) -> Vec<usize> {
    let (mut depth, mut lines) = (0_usize, Vec::new());
    for (row, line) in text.lines().zip(1..) {
        match row.trim_start().strip_prefix('#').map(str::trim_start) {
            Some(directive) if directive.starts_with("if") => depth += 1,
            Some(directive) if directive.starts_with("endif") => depth = depth.saturating_sub(1),
            Some(directive) if directive.starts_with("include") && depth == 0 => lines.push(line),
            _ => {}
        }
    }
    lines
}
