//! Cuts a program into the short pieces that are compared.

use super::statements::{Role, Statements, Token};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The length of a phrase. A phrase lies within one statement, so it survives when statements are moved.
const PHRASE_TOKENS: usize = 5;
/// The length of a run, which may cross from one statement into the next.
const RUN_TOKENS: usize = 10;
/// How many tokens on each side of a variable's use go into a `Kind::Flow` piece.
const CONTEXT_TOKENS: usize = 2;
const COMMENT_WORDS: usize = 3;
pub const KEY_BITS: u32 = 42;
const KIND_BITS: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Phrase,
    Run,
    /// Two consecutive uses of one variable, however far apart, each with the tokens around it.
    Flow,
    Literal,
    Name,
    Comment,
    WrongOutput,
}

impl Kind {
    pub const ALL: [Kind; 7] =
        [Kind::Phrase, Kind::Run, Kind::Flow, Kind::Literal, Kind::Name, Kind::Comment, Kind::WrongOutput];

    pub fn of(key: u64) -> Kind {
        Kind::ALL[(key % (1 << KIND_BITS)) as usize]
    }

    pub fn is_code(self) -> bool {
        matches!(self, Kind::Phrase | Kind::Run | Kind::Flow | Kind::Literal)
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

/// One place in the row of all a program's tokens. It holds a token, or the gap between two statements.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub token: Option<Token<'a>>,
    pub file: usize,
    hash: u64,
    /// How far back the same variable was last used.
    since_last_use: usize,
    is_unused: bool,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn mixed(a: u64, b: u64) -> u64 {
    let product = (a.rotate_left(23) ^ b).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}

/// Hashes a window of tokens. The hash depends on which variables in it are the same, but not on their names.
fn hash_of(window: &[Slot]) -> u64 {
    let within =
        |at: usize, slot: &Slot| if slot.since_last_use <= at { slot.since_last_use as u64 } else { 0 };
    window.iter().enumerate().fold(1, |sum, (at, slot)| mixed(sum, slot.hash.wrapping_add(within(at, slot))))
}

pub fn slots<'a>(program: &Statements<'a>) -> Vec<Slot<'a>> {
    let gap = Slot { token: None, file: 0, hash: 1 << 20, since_last_use: 0, is_unused: false };
    let (mut slots, mut last_uses) = (vec![gap], HashMap::new());
    // Unused code goes last, so that inserting it between used statements does not break up their runs.
    for statement in [false, true]
        .into_iter()
        .flat_map(|is_unused| program.list.iter().filter(move |statement| statement.is_unused == is_unused))
    {
        let gap = Slot { file: statement.file, is_unused: statement.is_unused, ..gap };
        for &token in &statement.tokens {
            let (hash, last_use) = match token.role {
                Role::Variable => (2 << 20, last_uses.insert(token.text, slots.len())),
                Role::Defined => (3 << 20, None),
                _ => (hash(token.text), None),
            };
            slots.push(Slot {
                token: Some(token),
                hash,
                since_last_use: last_use.map_or(0, |at| slots.len() - at),
                ..gap
            });
        }
        slots.push(gap);
    }
    slots
}

impl Piece {
    /// The slots that a run covers.
    pub fn span(&self) -> std::ops::Range<usize> {
        self.at as usize..self.at as usize + RUN_TOKENS
    }
}

/// All the pieces of a program, sorted by key.
pub fn of(program: &Statements, wrong_outputs: &[(String, String)]) -> Vec<Piece> {
    let (slots, mut found) = (slots(program), Vec::new());
    let mut add = |kind: Kind, hash: u64, at: usize, is_unused: bool| {
        found.push((mixed(hash, kind as u64), is_unused, at as u32, kind))
    };
    for (at, run) in slots.windows(RUN_TOKENS).enumerate() {
        add(Kind::Run, hash_of(run), at, run[RUN_TOKENS - 1].is_unused);
    }
    let gaps = Vec::from_iter((0..slots.len()).filter(|&at| slots[at].token.is_none()));
    let mut contexts = vec![0; slots.len()];
    for (start, end) in gaps.iter().zip(&gaps[1..]).map(|(&start, &end)| (start, end)) {
        let (statement, is_unused) = (&slots[start..=end], slots[end].is_unused);
        for (at, phrase) in statement.windows(PHRASE_TOKENS.min(statement.len())).enumerate() {
            add(Kind::Phrase, hash_of(phrase), start + at, is_unused);
        }
        for (at, token) in (start..end).filter_map(|at| Some((at, slots[at].token?))) {
            match token.role {
                Role::Literal => add(Kind::Literal, slots[at].hash, at, is_unused),
                Role::Variable | Role::Defined => add(Kind::Name, hash(token.text), at, is_unused),
                _ => {}
            }
            if token.role == Role::Variable {
                contexts[at] = hash_of(
                    &slots[at.saturating_sub(CONTEXT_TOKENS).max(start)..=end.min(at + CONTEXT_TOKENS)],
                );
                if slots[at].since_last_use > 0 {
                    add(
                        Kind::Flow,
                        mixed(contexts[at - slots[at].since_last_use], contexts[at]),
                        at,
                        is_unused,
                    );
                }
            }
        }
    }
    for (at, comment) in program.comments.iter().enumerate() {
        let text = comment.text.to_lowercase();
        let words = Vec::from_iter(
            text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()),
        );
        words
            .windows(COMMENT_WORDS.min(words.len()).max(1))
            .for_each(|words| add(Kind::Comment, hash(words), at, false));
    }
    for (at, output) in wrong_outputs.iter().enumerate() {
        add(Kind::WrongOutput, hash(output), at, false);
    }

    found.sort_unstable_by_key(|&(hash, is_unused, at, _)| (hash, is_unused, at));
    let copies = found
        .chunk_by(|a, b| a.0 == b.0)
        .flat_map(|same| (0..).zip(same).take(if same[0].3.is_code() { usize::MAX } else { 1 }));
    let piece = |(copy, &(hash, is_unused, at, kind)): (u64, &(u64, bool, u32, Kind))| Piece {
        key: mixed(hash, copy) >> (64 - KEY_BITS + KIND_BITS) << KIND_BITS | kind as u64,
        is_unused,
        at,
    };
    let mut pieces = Vec::from_iter(copies.map(piece));
    pieces.sort_unstable_by_key(|piece| piece.key);
    pieces
}
