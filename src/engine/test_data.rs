//! Reads test files as a program should see them, however an editor saved them.

use crate::cache::Cache;
use crate::error::{Context, Result};
use crate::files::Content;
use crate::judge::TestCase;
use crate::problem::{FinalNewline, Format, Problem, Test};
use crate::text::encoding::{self, CodePage};
use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const SMALL: u64 = 64 << 10;
const MAX_CONVERTED: u64 = 16 << 20;
/// Small files are held in memory, up to this much for a problem.
const HELD: u64 = 8 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum DataKind {
    Input,
    Answer,
}

pub struct Loader<'a> {
    cache: &'a Cache,
    ends_last_line: bool,
    held: AtomicU64,
}

impl<'a> Loader<'a> {
    pub fn new(cache: &'a Cache, problem: &Problem) -> Self {
        Loader {
            cache,
            ends_last_line: problem.final_newline != FinalNewline::AsWritten,
            held: AtomicU64::new(0),
        }
    }

    /// Text comes out as UTF-8 with no BOM and with LF line ends. Binary data is left alone.
    pub fn load(&self, path: &Path, kind: DataKind) -> Result<Content> {
        let ends_last_line = self.ends_last_line && kind == DataKind::Input;
        let (file, size, is_untidy) = inspect(path, ends_last_line).or_unreadable(path)?;
        if size <= SMALL && self.held.fetch_add(size, Relaxed) < HELD {
            let mut reader: Box<dyn Read> =
                if is_untidy { Box::new(Tidy::new(file, ends_last_line)) } else { Box::new(file) };
            let mut bytes = Vec::with_capacity(size as usize + 1);
            reader.read_to_end(&mut bytes).or_unreadable(path)?;
            return Ok(bytes.into());
        }
        let tidied = || Ok(Tidy::new(File::open(path)?, ends_last_line));
        Ok(Content::File(if is_untidy { self.cache.put_file(tidied)?.1 } else { path.into() }))
    }

    /// Whether `load` has given this input a last line break that its file lacks.
    pub fn has_added_newline(&self, path: &Path, loaded: &Content) -> Result<bool> {
        if !ends_open(path).or_unreadable(path)? {
            return Ok(false);
        }
        let as_written =
            Loader { ends_last_line: false, held: AtomicU64::new(0), ..*self }.load(path, DataKind::Input)?;
        Ok(as_written.size() < loaded.size())
    }

    /// Sources are compiled as UTF-8, so an answer in a code page is turned into that, and its input
    /// with it. Beside an answer in ASCII an input stays as it is, since its bytes may be what is counted.
    pub fn in_utf8(&self, case: TestCase, code_page: Option<CodePage>) -> Result<TestCase> {
        let Some(page) = code_page else { return Ok(case) };
        let answer = legacy_text(case.answer());
        let input = legacy_text(case.input()).filter(|_| answer.is_some() || encoding::is_overruled());
        let convert = |bytes: Option<Vec<u8>>, content: &Content, path: &Path| -> Result<Content> {
            let Some(text) = bytes.map(|bytes| page.decode(&bytes)) else { return Ok(content.clone()) };
            page.note_use(path.display());
            match content {
                Content::Bytes(_) => Ok(text.into_bytes().into()),
                Content::File(_) => Ok(Content::File(self.cache.put_file(|| Ok(text.as_bytes()))?.1)),
            }
        };
        let test = Test { code_page: answer.as_ref().map(|_| page.name().into()), ..case.test.clone() };
        let (input, answer) =
            (convert(input, case.input(), &test.input)?, convert(answer, case.answer(), &test.answer)?);
        Ok(TestCase::new(test, input, answer))
    }
}

/// One guess for all of a problem's answers, since one answer may have only a word or two. A
/// package's tests are bytes, whatever they look like.
pub fn code_page_of_answers(problem: &Problem) -> Option<CodePage> {
    matches!(problem.format, Format::Grade | Format::Folder).then_some(())?;
    let answers =
        problem.tests.par_iter().filter_map(|test| legacy_text(&Content::File(test.answer.clone())));
    let sample = answers
        .map(|bytes| bytes[..bytes.len().min(SMALL as usize)].to_vec())
        .collect::<Vec<_>>()
        .join(&b'\n');
    (!sample.is_empty() || encoding::is_overruled()).then(|| encoding::code_page_of(&sample))
}

/// The bytes, if they are text that is not UTF-8.
fn legacy_text(content: &Content) -> Option<Vec<u8>> {
    // Only the start is looked at first, since most tests are ASCII and some are huge.
    let start = content.read(SMALL).ok().filter(|_| content.size() <= MAX_CONVERTED)?;
    let is_binary = |byte: &u8| *byte < b' ' && !b"\t\n\r\x0b\x0c\x1a\x1b".contains(byte);
    let is_cut_short =
        |error: std::str::Utf8Error| error.error_len().is_none() && start.len() as u64 == SMALL;
    str::from_utf8(&start).is_err_and(|error| !is_cut_short(error)).then_some(())?;
    content
        .read(MAX_CONVERTED)
        .ok()
        .filter(|bytes| !bytes.iter().any(is_binary) && encoding_rs::Encoding::for_bom(bytes).is_none())
}

fn ends_open(path: &Path) -> io::Result<bool> {
    let (mut file, mut last) = (File::open(path)?, [b'\n']);
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last))?;
    }
    Ok(last != [b'\n'])
}

/// The open file, its size, and whether its start or end shows that it needs tidying.
fn inspect(path: &Path, ends_last_line: bool) -> io::Result<(File, u64, bool)> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let (mut file, size, mut seen) = (File::open(path)?, metadata.len(), Vec::new());
    file.by_ref().take(SMALL).read_to_end(&mut seen)?;
    if size > SMALL {
        file.seek(SeekFrom::Start(size.saturating_sub(2).max(SMALL)))?;
        file.read_to_end(&mut seen)?;
    }
    file.rewind()?;
    let has_bom = encoding_rs::Encoding::for_bom(&seen).is_some();
    let ends_open = ends_last_line && seen.last().is_some_and(|&last| last != b'\n');
    let has_crlf = seen.contains(&b'\r') && seen.windows(2).any(|pair| pair == b"\r\n");
    Ok((file, size, has_bom || !seen.contains(&0) && (ends_open || has_crlf)))
}

struct Tidy {
    text: BufReader<Box<dyn Read>>,
    ends_last_line: bool,
    last: u8,
}

impl Tidy {
    fn new(file: File, ends_last_line: bool) -> Tidy {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        Tidy { text: BufReader::new(Box::new(decoded)), ends_last_line, last: b'\n' }
    }
}

impl Read for Tidy {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        for (filled, slot) in buffer.iter_mut().enumerate() {
            let mut next = self.text.by_ref().bytes().next().transpose()?;
            if next == Some(b'\r') && self.text.fill_buf()?.first() == Some(&b'\n') {
                self.text.consume(1);
                next = Some(b'\n');
            }
            match next.or((self.ends_last_line && self.last != b'\n').then_some(b'\n')) {
                Some(byte) => (*slot, self.last) = (byte, byte),
                None => return Ok(filled),
            }
        }
        Ok(buffer.len())
    }
}
