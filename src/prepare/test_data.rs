//! Reads test files as a program should see them, however an editor saved them.

use crate::error::{Context, Result};
use crate::problem::{Format, Problem};
use crate::store::Content;
use crate::store::Store;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SMALL: u64 = 64 << 10;
/// Small files are held in memory, up to this much for a problem.
const HELD: u64 = 8 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum DataKind {
    Input,
    Answer,
}

pub struct Loader<'a> {
    store: &'a Store,
    /// A package's inputs may leave out the last line break on purpose.
    ends_last_line: bool,
    held: AtomicU64,
}

impl<'a> Loader<'a> {
    pub fn new(store: &'a Store, problem: &Problem) -> Self {
        let ends_last_line = matches!(problem.format, Format::Grade | Format::Folder);
        Loader { store, ends_last_line, held: AtomicU64::new(0) }
    }

    /// Text comes out as UTF-8 with no BOM and with LF line ends. Binary data is left alone.
    pub fn load(&self, path: &Path, kind: DataKind) -> Result<Content> {
        let ends_last_line = self.ends_last_line && kind == DataKind::Input;
        let (file, size, is_untidy) = inspect(path, ends_last_line).or_unreadable(path)?;
        let mut reader: Box<dyn Read> =
            if is_untidy { Box::new(Tidy::new(file, ends_last_line)) } else { Box::new(file) };
        if size <= SMALL && self.held.fetch_add(size, Relaxed) < HELD {
            let mut bytes = Vec::with_capacity(size as usize + 1);
            reader.read_to_end(&mut bytes).or_unreadable(path)?;
            return Ok(bytes.into());
        }
        Ok(Content::File(if is_untidy { self.store.put_file(reader)?.1 } else { path.into() }))
    }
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
