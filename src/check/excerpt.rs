//! A few short lines out of a text of any size.

use crate::files::Content;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

const LINES_BEFORE: usize = 2;
const LINES_AROUND: usize = 6;
const LINE_BYTES: u64 = 96;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Excerpt {
    /// The line number of the first of `lines`, counted from 1.
    pub first_line: u64,
    pub lines: Vec<String>,
    /// The place to point at, as an index into `lines` and a byte offset in that line. It may lie just past
    /// the last line, or just past the end of a line.
    pub mark: Option<(usize, usize)>,
    pub continues: bool,
}

impl Excerpt {
    pub fn start(content: &Content, lines: usize) -> io::Result<Excerpt> {
        Self::read(content, (1, 0), lines, None)
    }

    /// The lines around an offset or, with no offset, the first lines.
    pub fn around(content: &Content, offset: Option<u64>) -> io::Result<Excerpt> {
        let Some(offset) = offset else { return Self::start(content, LINES_AROUND) };
        let mut before = BufReader::new(content.open()?.take(offset + 1));
        let (mut starts, mut latest) = (VecDeque::new(), (1, 0));
        while latest.1 <= offset {
            starts.push_back(latest);
            starts.drain(..starts.len().saturating_sub(LINES_BEFORE + 1));
            match before.skip_until(b'\n')? {
                0 => break,
                length => latest = (latest.0 + 1, latest.1 + length as u64),
            }
        }
        Self::read(content, starts[0], LINES_AROUND, Some(offset))
    }

    /// Every line in the first `max_bytes`, with no long line shortened. The mark is put at `offset`.
    pub fn whole(content: &Content, offset: Option<u64>, max_bytes: usize) -> io::Result<Excerpt> {
        let bytes = content.read(max_bytes as u64)?;
        let text = String::from_utf8_lossy(&bytes);
        let mark = offset.and_then(|offset| bytes.get(..offset as usize)).map(|before| {
            let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            let column = String::from_utf8_lossy(line).trim_end_matches('\u{fffd}').len();
            (before.iter().filter(|&&byte| byte == b'\n').count(), column)
        });
        let lines = text.split_terminator('\n').map(Into::into).collect();
        Ok(Excerpt { first_line: 1, lines, mark, continues: content.size() > bytes.len() as u64 })
    }

    pub fn is_cut(&self) -> bool {
        self.continues || self.first_line > 1 || self.lines.iter().any(|line| line.contains('…'))
    }

    fn read(content: &Content, first: (u64, u64), count: usize, mark: Option<u64>) -> io::Result<Excerpt> {
        let mut excerpt = Excerpt { first_line: first.0, ..Excerpt::default() };
        let (mut reader, mut start, size) = (BufReader::new(content.open()?), first.1, content.size());
        while start < size && excerpt.lines.len() < count {
            reader.seek(SeekFrom::Start(start))?;
            let next = start + reader.skip_until(b'\n')?.max(1) as u64;
            let mut text = |from: u64, to: u64| {
                let mut bytes = Vec::new();
                reader.seek(SeekFrom::Start(from))?;
                reader.by_ref().take(to - from).read_to_end(&mut bytes)?;
                io::Result::Ok(String::from_utf8_lossy(&bytes).into_owned())
            };
            let ends_open = text(next - 1, next)? != "\n";
            let end = if ends_open { next } else { next - 1 };
            let mut marked = mark.filter(|mark| (start..=end).contains(mark));
            let mut from = start.max(marked.unwrap_or(0).saturating_sub(LINE_BYTES / 2));
            let mut to = end.min(from + LINE_BYTES);
            if end - start <= LINE_BYTES {
                from = start;
            }
            // The mark may fall inside a multi-byte character, so it is moved back to that character's start.
            for _ in 0..3 {
                marked = match marked {
                    Some(at) if at > from && text(from, at)?.ends_with('\u{fffd}') => Some(at - 1),
                    whole => whole,
                };
            }
            // The excerpt's ends may fall inside a character too, so they are moved inwards.
            for _ in 0..3 {
                from += u64::from(
                    from > start && Some(from) != marked && text(from, to)?.starts_with('\u{fffd}'),
                );
                to -= u64::from(to < end && Some(to) != marked && text(from, to)?.ends_with('\u{fffd}'));
            }
            let mut line = if from > start { "…".to_owned() } else { String::new() };
            line += &text(from, marked.unwrap_or(from))?;
            excerpt.mark = excerpt.mark.or(marked.map(|_| (excerpt.lines.len(), line.len())));
            line += &text(marked.unwrap_or(from), to)?;
            excerpt.lines.push(if to < end { line + "…" } else { line });
            start = next;
        }
        excerpt.mark = excerpt.mark.or(mark.map(|_| (excerpt.lines.len(), 0)));
        excerpt.continues = start < size;
        Ok(excerpt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_between_characters() {
        let content = Content::from("뱀".repeat(900).into_bytes());
        for offset in 1200..1204 {
            let line = Excerpt::around(&content, Some(offset)).unwrap().lines.concat();
            assert!(line.starts_with("…뱀") && line.ends_with("뱀…"), "{offset}: {line}");
        }
    }

    fn marked(text: &str, offset: usize) -> (u64, String) {
        let mut excerpt = Excerpt::around(&text.as_bytes().to_vec().into(), Some(offset as u64)).unwrap();
        let (line, column) = excerpt.mark.unwrap();
        excerpt.lines.resize(excerpt.lines.len().max(line + 1), String::new());
        excerpt.lines[line].insert(column, '^');
        (excerpt.first_line, excerpt.lines.join("/"))
    }

    #[test]
    fn the_mark_is_found_wherever_it_lies() {
        assert_eq!(marked("", 0), (1, "^".into()));
        assert_eq!(marked("ab", 2), (1, "ab^".into()));
        assert_eq!(marked("ab\n", 2), (1, "ab^".into()));
        assert_eq!(marked("ab\n", 3), (1, "ab/^".into()));
        assert_eq!(marked("a\nb\nc\nd\ne\n", 6), (2, "b/c/^d/e".into()));
        assert_eq!(marked("가나", 5), (1, "가^나".into()));
        let (_, long) = marked(&format!("{0}x{0}", "a".repeat(100_000)), 100_000);
        assert!(long.contains("a^xa") && long.len() < 120, "{long}");
    }
}
