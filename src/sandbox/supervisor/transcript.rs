//! What a program and an interactor said to each other.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The last lines of an exchange.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Transcript {
    pub earlier_lines: u64,
    pub lines: VecDeque<TranscriptLine>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TranscriptLine {
    pub by_program: bool,
    pub text: String,
    #[serde(skip)]
    is_open: bool,
}

impl Transcript {
    const MAX_LINES: usize = 20;
    const MAX_LINE_BYTES: usize = 200;

    pub(super) fn add(&mut self, by_program: bool, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let continues = |last: &mut TranscriptLine| last.is_open && last.by_program == by_program;
            let fresh = || TranscriptLine { by_program, text: String::new(), is_open: true };
            let mut line = self.lines.pop_back_if(continues).unwrap_or_else(fresh);
            let words = piece.strip_suffix(b"\n").unwrap_or(piece);
            let room = Self::MAX_LINE_BYTES.saturating_sub(line.text.len());
            line.text.push_str(&String::from_utf8_lossy(&words[..words.len().min(room)]));
            line.is_open = words.len() == piece.len();
            self.lines.push_back(line);
            if self.lines.len() > Self::MAX_LINES {
                self.lines.pop_front();
                self.earlier_lines += 1;
            }
        }
    }
}
