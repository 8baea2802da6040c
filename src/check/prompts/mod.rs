//! Tells the text that asks for input from the answers. `known.rs` learns a problem's own prompts, and `readings.rs`
//! finds a program's from what it printed before each read.

mod known;
mod readings;

pub use known::Prompts;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// A request at the start of a line, with the space that follows it.
static ASKING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?im)^[ \t]*(?:(?:please|enter|input|type|give|insert|provide|choose)\b|[^\n:>?]*입력)[^\n:>?]*(?:[:>?]+ ?|세요\.?$)";
    Regex::new(pattern).expect("it is valid")
});

/// What a program printed when its input was typed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TypedOutput {
    /// What came before each read.
    pub before_reads: Vec<String>,
    /// What came after them all.
    pub rest: String,
    /// It may have printed a prompt before a read that came out only after it.
    pub may_be_late: bool,
}

/// Whether the last line before a read asks for something. `line` has its line break, if it was given one.
fn asks(line: &str) -> bool {
    let ends_openly = !line.ends_with('\n') || line.trim_end().ends_with([':', '>', '?']);
    let is_worded = line.contains(|letter: char| letter.is_alphabetic() || ":>?".contains(letter));
    ends_openly && is_worded && !line.trim_end().ends_with(|last: char| last.is_ascii_digit())
        || ASKING.is_match(line)
}

fn with_numbers_masked(text: &str) -> String {
    let mut masked: Vec<char> =
        text.chars().map(|letter| if letter.is_ascii_digit() { '#' } else { letter }).collect();
    masked.dedup_by(|next, previous| *next == '#' && *previous == '#');
    masked.into_iter().collect()
}

/// A line's words, with one `#` for each run of numbers. A line with no words is its own shape.
fn shape(line: &str) -> String {
    let masked = with_numbers_masked(&line.to_lowercase());
    let mut shape: Vec<char> =
        masked.chars().filter(|letter| letter.is_alphabetic() || *letter == '#').collect();
    shape.dedup_by(|next, previous| *next == '#' && *previous == '#');
    let asks = line.trim_end().ends_with([':', '>', '?']).then_some('?');
    if shape.is_empty() { line.trim().into() } else { shape.into_iter().chain(asks).collect() }
}

/// A line of a text, less any prompt. There is none where the prompt was the whole line.
struct Line<'a> {
    kept: Option<&'a str>,
    had_prompt: bool,
}

impl Line<'_> {
    const PROMPT: Line<'static> = Line { kept: None, had_prompt: true };
}

/// The text with every blank line, and then without those beside a prompt, which may be a part of it.
fn joined(lines: &[Line]) -> [String; 2] {
    let is_blank = |line: &Line| line.kept.is_some_and(|text| text.trim().is_empty() && text.ends_with('\n'));
    let runs = Vec::from_iter(lines.chunk_by(|one, next| is_blank(one) == is_blank(next)));
    let is_by_prompt = |at: usize| {
        let before = at.checked_sub(1).and_then(|earlier| runs[earlier].last());
        before.is_some_and(|line| line.kept.is_none())
            || runs.get(at + 1).is_some_and(|next| next[0].had_prompt)
    };
    let firm =
        (0..runs.len()).filter(|&at| !is_blank(&runs[at][0]) || !is_by_prompt(at)).flat_map(|at| runs[at]);
    [lines.iter().filter_map(|line| line.kept).collect(), firm.filter_map(|line| line.kept).collect()]
}

#[cfg(test)]
impl TypedOutput {
    /// `|` stands for a read.
    fn of(output: &str) -> TypedOutput {
        let mut before_reads = Vec::from_iter(output.split('|').map(String::from));
        TypedOutput { rest: before_reads.pop().unwrap(), before_reads, may_be_late: false }
    }
}
