//! Tells prompts, which ask for input, apart from answers. `known.rs` learns a problem's own prompts, and
//! `readings.rs` finds a program's prompts from what it printed before each read.

mod known;
mod readings;

pub use known::Prompts;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// Matches a request for input at the start of a line, such as "Enter a number: ", with its trailing space.
static ASKING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?im)^[ \t]*(?:(?:please|enter|input|type|give|insert|provide|choose)\b|[^\n:>?]*입력)[^\n:>?]*(?:[:>?]+ ?|세요\.?$)";
    Regex::new(pattern).expect("it is valid")
});

/// What a program printed when its input was typed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TypedOutput {
    /// The text that the program printed before each read.
    pub before_reads: Vec<String>,
    /// The text that the program printed after its last read.
    pub rest: String,
    /// The program may buffer its output, so a prompt printed before a read may have come out only after it.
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

/// A line of a text with any prompt removed. `kept` is `None` where the prompt was the whole line.
struct Line<'a> {
    kept: Option<&'a str>,
    had_prompt: bool,
}

impl Line<'_> {
    const PROMPT: Line<'static> = Line { kept: None, had_prompt: true };
}

/// Joins the lines in two versions. The first keeps every blank line. The second drops the blank lines beside
/// a prompt, since they may be a part of the prompt.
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
