//! Reads test files as a program should see them, however an editor saved them.

use crate::cache::Cache;
use crate::error::{Context, Result};
use crate::files::Content;
use crate::judge::TestCase;
use crate::problem::{FinalNewline, Problem, Test};
use crate::text::encoding::{Decoder, is_unicode};
use encoding_rs_io::DecodeReaderBytesBuilder;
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
            ends_last_line: problem.authoring.final_newline != FinalNewline::AsWritten,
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

    /// Converts an answer in a code page to UTF-8, and its input with it, since sources are compiled as
    /// UTF-8. If the answer needs no converting, the input is converted only if the user states its encoding,
    /// since the task may be to count the input's bytes. With a stated encoding, text that is UTF-8 only by chance
    /// is converted too. Each converted file is named to the user.
    pub fn in_utf8(&self, case: TestCase, decoder: &Decoder) -> Result<TestCase> {
        let answer =
            text_outside_ascii(case.answer()).filter(|bytes| decoder.is_stated() || !is_unicode(bytes));
        let input =
            (answer.is_some() || decoder.is_stated()).then(|| text_outside_ascii(case.input())).flatten();
        if answer.is_none() && input.is_none() {
            return Ok(case);
        }
        let not_unicode = [&answer, &input].into_iter().flatten().filter(|bytes| !is_unicode(bytes));
        let reading = decoder.choose_for_contents(&Vec::from_iter(not_unicode.flatten().copied()));
        let convert = |bytes: Option<Vec<u8>>, content: &Content, file: &Path| -> Result<Content> {
            let Some(text) = bytes.as_ref().and_then(|bytes| reading.code_page.decode_data(bytes)) else {
                return Ok(content.clone());
            };
            decoder.log(reading, file.display());
            match content {
                Content::Bytes(_) => Ok(text.as_bytes().to_vec().into()),
                Content::File(_) => Ok(Content::File(self.cache.put_file(|| Ok(text.as_bytes()))?.1)),
            }
        };
        let test = Test { reading: answer.as_ref().map(|_| reading), ..case.test.clone() };
        let input = convert(input, case.input(), &case.test.origin.input)?;
        let answer = convert(answer, case.answer(), &case.test.origin.answer)?;
        Ok(TestCase::new(test, input, answer))
    }
}

/// The bytes of a text that is not all ASCII, or else `None`. Binary data, such as a picture, is told from
/// text by its control bytes.
fn text_outside_ascii(content: &Content) -> Option<Vec<u8>> {
    // Most tests are ASCII and some are huge, so the start is looked at first.
    (content.size() <= MAX_CONVERTED && !content.read(SMALL).ok()?.is_ascii()).then_some(())?;
    let is_control = |byte: &u8| *byte < b' ' && !b"\t\n\r\x0b\x0c\x1a\x1b".contains(byte);
    content.read(MAX_CONVERTED).ok().filter(|bytes| !bytes.iter().any(is_control))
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
