//! Splits a stream of any length into tokens and the gaps between them, in constant memory.

use std::io::{self, BufRead, BufReader, Read};

/// A token longer than this many bytes is kept as a hash of its start, followed by its end.
const LONGEST_KEPT: usize = 4096;
const BUFFER: usize = 32 << 10;

/// A run of whitespace.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Gap {
    pub newlines: u64,
    /// A hash of what follows the last newline.
    indent: u64,
    /// A hash of every byte.
    bytes: u64,
}

impl Gap {
    fn push(&mut self, byte: u8) {
        let mix = |hash: u64| hash.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23) ^ u64::from(byte);
        self.bytes = mix(self.bytes);
        self.indent = if byte == b'\n' { 0 } else { mix(self.indent) };
        self.newlines += u64::from(byte == b'\n');
    }

    /// Whether two gaps are equal, apart from whitespace at the ends of lines.
    pub fn looks_like(self, other: Gap) -> bool {
        (self.newlines, self.indent) == (other.newlines, other.indent)
    }

    /// Whether the gap is one space, or one line break.
    pub fn is_single(self) -> bool {
        [(0, u64::from(b' ')), (1, 0)].contains(&(self.newlines, self.indent))
    }
}

pub struct Scanner<R> {
    reader: BufReader<R>,
    ignore_case: bool,
    pub offset: u64,
    /// The last token read. Empty at the end of the stream.
    pub token: Vec<u8>,
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl<R: Read> Scanner<R> {
    pub fn new(reader: R, ignore_case: bool) -> Self {
        Self { reader: BufReader::with_capacity(BUFFER, reader), ignore_case, offset: 0, token: Vec::new() }
    }

    pub fn read_gap(&mut self) -> io::Result<Gap> {
        let mut gap = Gap::default();
        loop {
            let buffer = self.reader.fill_buf()?;
            let length = buffer.iter().take_while(|&&byte| is_space(byte)).count();
            for &byte in &buffer[..length] {
                gap.push(byte);
            }
            let is_over = length < buffer.len() || length == 0;
            self.advance(length);
            if is_over {
                return Ok(gap);
            }
        }
    }

    pub fn read_token(&mut self) -> io::Result<()> {
        self.token.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            let start = self.token.len();
            let window = &buffer[..buffer.len().min(LONGEST_KEPT - start)];
            let length = window.iter().take_while(|&&byte| !is_space(byte)).count();
            self.token.extend_from_slice(&window[..length]);
            if self.ignore_case {
                self.token[start..].make_ascii_lowercase();
            }
            let is_over = length < window.len() || length == 0;
            self.advance(length);
            if is_over {
                return Ok(());
            }
            if self.token.len() == LONGEST_KEPT {
                // No real token has a space, so the leading space keeps a hashed token from matching a real
                // one.
                self.token = [b" ", &blake3::hash(&self.token).as_bytes()[..]].concat();
            }
        }
    }

    fn advance(&mut self, length: usize) {
        self.reader.consume(length);
        self.offset += length as u64;
    }
}

/// How many bytes two streams share from where they stand, and whether that is all of both.
pub fn common_prefix(one: impl Read, other: impl Read) -> io::Result<(u64, bool)> {
    let (mut one, mut other) =
        (BufReader::with_capacity(BUFFER, one), BufReader::with_capacity(BUFFER, other));
    let mut shared = 0;
    loop {
        let (left, right) = (one.fill_buf()?, other.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            let equal = left.iter().zip(right).take_while(|(a, b)| a == b).count();
            return Ok((shared + equal as u64, left.is_empty() && right.is_empty()));
        }
        shared += length as u64;
        one.consume(length);
        other.consume(length);
    }
}
