//! Cuts a program into the pieces that are compared.

use super::reading::statements::{Role, Statements, Token};
use std::collections::HashMap;

/// The length of a phrase. A phrase lies within one statement, so it survives when statements are moved.
const PHRASE_TOKENS: usize = 5;
/// The length of a run, which may cross from one statement into the next.
const RUN_TOKENS: usize = 10;
/// The length of a passage, which is about three lines.
const PASSAGE_TOKENS: usize = 24;
/// How many tokens on each side of a variable's use go into a `Kind::Flow` piece.
const CONTEXT_TOKENS: usize = 2;
/// A longer literal counts as if it had this length, so that no one text outweighs the code.
const LITERAL_CHARACTERS: usize = 40;
const COMMENT_WORDS: usize = 3;
pub const KEY_BITS: u32 = 42;
const KIND_BITS: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Phrase,
    Run,
    /// Two consecutive uses of one variable, however far apart, each with the tokens around it.
    Flow,
    /// A number or a text gives one such piece for each of its characters.
    Literal,
    /// A long run of the tokens as they were written, less the program's own names.
    Passage,
    Name,
    Comment,
    WrongOutput,
}

impl Kind {
    pub const ALL: [Kind; 8] = [
        Kind::Phrase,
        Kind::Run,
        Kind::Flow,
        Kind::Literal,
        Kind::Passage,
        Kind::Name,
        Kind::Comment,
        Kind::WrongOutput,
    ];

    pub fn of(key: u64) -> Kind {
        Kind::ALL[(key % (1 << KIND_BITS)) as usize]
    }

    fn counts_each_time(self) -> bool {
        !matches!(self, Kind::Name | Kind::Comment | Kind::WrongOutput)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Piece {
    /// The piece's hash, with its kind in the lowest bits. A second copy of the same code in one program gets
    /// a different key.
    pub key: u64,
    pub is_unused: bool,
    /// The index of the slot where the piece starts, or of its comment or wrong output.
    pub at: u32,
}

/// One place in a row of a program's tokens. It holds a token, or the gap between two statements.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub token: Option<Token<'a>>,
    hash: u64,
    /// How far back the same variable was last used.
    since_last_use: usize,
    is_unused: bool,
}

const GAP: Slot = Slot { token: None, hash: 1 << 20, since_last_use: 0, is_unused: false };

/// A program's tokens in the two rows from which pieces are cut.
pub struct Rows<'a> {
    pub statements: Vec<Slot<'a>>,
    pub as_written: Vec<Slot<'a>>,
}

fn mixed(a: u64, b: u64) -> u64 {
    let product = (a.rotate_left(23) ^ b).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}

fn hash_of_text(text: &str) -> u64 {
    text.bytes().fold(1, |sum, byte| mixed(sum, byte.into()))
}

/// Hashes a window of tokens. The hash depends on which variables in it are the same, but not on their names.
fn hash_of(window: &[Slot]) -> u64 {
    let within =
        |at: usize, slot: &Slot| if slot.since_last_use <= at { slot.since_last_use as u64 } else { 0 };
    window.iter().enumerate().fold(1, |sum, (at, slot)| mixed(sum, slot.hash.wrapping_add(within(at, slot))))
}

/// The slots for some tokens, each of which comes with whether it is unused. `None` is a gap.
fn row<'a>(tokens: impl Iterator<Item = (Option<Token<'a>>, bool)>) -> Vec<Slot<'a>> {
    let mut last_uses = HashMap::new();
    let slot = |(at, (token, is_unused)): (usize, (Option<Token<'a>>, bool))| {
        let (hash, last_use) = match token {
            None => (GAP.hash, None),
            Some(Token { role: Role::Variable, text, .. }) => (2 << 20, last_uses.insert(text, at)),
            Some(Token { role: Role::Defined, .. }) => (3 << 20, None),
            Some(Token { text, .. }) => (hash_of_text(text), None),
        };
        Slot { token, hash, since_last_use: last_use.map_or(0, |last| at - last), is_unused }
    };
    tokens.enumerate().map(slot).collect()
}

impl<'a> Rows<'a> {
    pub fn of(program: &Statements<'a>) -> Rows<'a> {
        // Unused code goes last, so that inserting it between used statements does not break up their runs.
        let (unused, used): (Vec<_>, Vec<_>) = program.list.iter().partition(|statement| statement.is_unused);
        let with_gaps = used.into_iter().chain(unused).flat_map(|statement| {
            statement.tokens.iter().copied().map(Some).chain([None]).map(|token| (token, statement.is_unused))
        });
        Rows {
            statements: row(std::iter::once((None, false)).chain(with_gaps)),
            as_written: row(program.as_written.iter().map(|&token| (Some(token), false))),
        }
    }
}

impl Piece {
    pub fn kind(&self) -> Kind {
        Kind::of(self.key)
    }

    /// The slots that a run or a passage covers.
    pub fn span(&self) -> std::ops::Range<usize> {
        let length = if self.kind() == Kind::Passage { PASSAGE_TOKENS } else { RUN_TOKENS };
        self.at as usize..self.at as usize + length
    }
}

#[derive(Default)]
struct Cutter {
    pieces: Vec<Piece>,
}

/// All the pieces of a program.
pub fn of(program: &Statements, rows: &Rows, wrong_outputs: &[(String, String)]) -> Vec<Piece> {
    let mut cutter = Cutter::default();
    for (at, run) in rows.statements.windows(RUN_TOKENS).enumerate() {
        cutter.add(Kind::Run, hash_of(run), at, run[RUN_TOKENS - 1].is_unused);
    }
    for (at, passage) in rows.as_written.windows(PASSAGE_TOKENS).enumerate() {
        cutter.add(Kind::Passage, hash_of(passage), at, false);
    }
    cutter.cut_statements(&rows.statements);
    for (at, comment) in program.comments.iter().enumerate() {
        let text = comment.text.to_lowercase();
        let words =
            text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        let words = Vec::from_iter(words.map(hash_of_text));
        for phrase in words.windows(words.len().clamp(1, COMMENT_WORDS)) {
            cutter.add(Kind::Comment, phrase.iter().copied().fold(1, mixed), at, false);
        }
    }
    for (at, (test, output)) in wrong_outputs.iter().enumerate() {
        cutter.add(Kind::WrongOutput, mixed(hash_of_text(test), hash_of_text(output)), at, false);
    }
    cutter.with_copies_apart()
}

fn key_of(kind: Kind, hash: u64) -> u64 {
    hash >> (64 - KEY_BITS + KIND_BITS) << KIND_BITS | kind as u64
}

impl Cutter {
    fn add(&mut self, kind: Kind, hash: u64, at: usize, is_unused: bool) {
        self.pieces.push(Piece { key: key_of(kind, mixed(hash, kind as u64)), is_unused, at: at as u32 });
    }

    fn cut_statements(&mut self, slots: &[Slot]) {
        let gaps = Vec::from_iter((0..slots.len()).filter(|&at| slots[at].token.is_none()));
        let mut contexts = vec![0; slots.len()];
        for (&start, &end) in gaps.iter().zip(&gaps[1..]) {
            let (statement, is_unused) = (&slots[start..=end], slots[end].is_unused);
            for (at, phrase) in statement.windows(PHRASE_TOKENS.min(statement.len())).enumerate() {
                self.add(Kind::Phrase, hash_of(phrase), start + at, is_unused);
            }
            for (at, token) in (start..end).filter_map(|at| Some((at, slots[at].token?))) {
                if token.role == Role::Literal {
                    for _ in token.text.chars().take(LITERAL_CHARACTERS) {
                        self.add(Kind::Literal, slots[at].hash, at, is_unused);
                    }
                }
                if matches!(token.role, Role::Variable | Role::Defined) {
                    self.add(Kind::Name, hash_of_text(token.text), at, is_unused);
                }
                if token.role == Role::Variable {
                    let around = at.saturating_sub(CONTEXT_TOKENS).max(start)..=end.min(at + CONTEXT_TOKENS);
                    contexts[at] = hash_of(&slots[around]);
                    if slots[at].since_last_use > 0 {
                        let last_context = contexts[at - slots[at].since_last_use];
                        self.add(Kind::Flow, mixed(last_context, contexts[at]), at, is_unused);
                    }
                }
            }
        }
    }

    /// Gives each copy of a piece of code a key of its own, so that two copies match only two copies.
    fn with_copies_apart(mut self) -> Vec<Piece> {
        self.pieces.sort_unstable_by_key(|piece| (piece.key, piece.is_unused, piece.at));
        self.pieces.dedup_by(|copy, first| copy.key == first.key && !first.kind().counts_each_time());
        for copies in self.pieces.chunk_by_mut(|a, b| a.key == b.key) {
            for (number, copy) in (0..).zip(copies).skip(1) {
                copy.key = key_of(copy.kind(), mixed(copy.key, number));
            }
        }
        self.pieces
    }
}
