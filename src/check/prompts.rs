//! Tells the text that asks for input from the answers.
//!
//! It works on an output in pieces: what was printed before each read, and last what came after them all.

use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::LazyLock;

const MAX_KNOWN: usize = 200;
const MAX_PROMPT_BYTES: usize = 300;
const MAX_SHAPES: usize = 20_000;

static ASKING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?im)^[ \t]*(?:(?:please|enter|input|type|give|insert|provide|choose)\b|[^\n:>?]*입력)[^\n:>?]*(?:[:>?]+|세요\.?$)";
    Regex::new(pattern).expect("it is valid")
});

/// What a problem's own answers say about prompts.
#[derive(Debug, Clone, Default, Hash, Serialize, Deserialize)]
pub struct Prompts {
    /// The teacher's own, which the answers may hold. `#` stands for a number.
    pub known: BTreeSet<String>,
    /// The shapes of the answers' lines.
    shapes: BTreeSet<String>,
}

impl Prompts {
    /// Takes on the prompts of a right solution: what it prints before its first read, and a last
    /// line before a later read if that asks for something.
    pub fn learn_from_run(&mut self, pieces: &[String]) {
        let Some((_, before_reads)) = pieces.split_last() else { return };
        for (at, piece) in before_reads.iter().enumerate() {
            let asks = |line: &&str| {
                let ends_openly = !piece.ends_with('\n') || line.trim_end().ends_with([':', '>', '?']);
                ends_openly
                    && !line.trim_end().ends_with(|it: char| it.is_ascii_digit())
                    && line.contains(|it: char| it.is_alphabetic() || it == '>')
                    || ASKING.is_match(line)
            };
            match at {
                0 => piece.lines().for_each(|line| self.add(line)),
                _ => piece.lines().last().filter(asks).into_iter().for_each(|line| self.add(line)),
            }
        }
    }

    /// With no solution to watch, only the wording tells.
    pub fn learn_from_wording(&mut self, answer: &str) {
        for line in answer.lines() {
            let mut rest = line;
            while let Some(found) = ASKING.find(rest) {
                self.add(found.as_str());
                rest = &rest[found.end()..];
            }
        }
    }

    fn add(&mut self, prompt: &str) {
        let is_text = prompt.contains(|it: char| !it.is_ascii_digit() && !it.is_whitespace());
        if is_text && prompt.len() <= MAX_PROMPT_BYTES && self.known.len() < MAX_KNOWN {
            self.known.insert(with_numbers_masked(prompt.trim()));
        }
    }

    /// Call once the prompts are known.
    pub fn learn_shapes(&mut self, answer: &str) {
        let shapes =
            Vec::from_iter(self.without_known(answer).lines().map(shape).filter(|it| !it.is_empty()));
        self.shapes.extend(shapes.into_iter().take(MAX_SHAPES.saturating_sub(self.shapes.len())));
    }

    /// Takes the teacher's prompts off the starts of lines, and leaves out the lines that are then blank.
    pub fn without_known(&self, text: &str) -> String {
        let mut longest_first = Vec::from_iter(&self.known);
        longest_first.sort_by_key(|prompt| std::cmp::Reverse(prompt.len()));
        let as_pattern =
            |prompt: &&String| Vec::from_iter(prompt.split('#').map(regex_lite::escape)).join(r"(?:\d+|#)");
        let any = Vec::from_iter(longest_first.iter().map(as_pattern)).join("|");
        let leading = Regex::new(&format!(r"^(?:[ \t]*(?:{any})[ \t]*)+")).ok().filter(|_| !any.is_empty());
        let lines = text.split_inclusive('\n').map(|line| {
            &line[leading.as_ref().and_then(|it| it.find(line)).map_or(0, |found| found.end())..]
        });
        lines.filter(|line| !line.trim().is_empty()).collect()
    }

    /// What a run printed, less its prompts. Before a read, a line stays if it has the shape of an answer.
    /// With `is_wording_free`, so does one that is not the last before its read.
    pub fn answers_in(&self, pieces: &[String], is_wording_free: bool) -> String {
        let Some((last, before_reads)) = pieces.split_last() else { return String::new() };
        let opening = BTreeSet::from_iter(before_reads.iter().take(1).flat_map(|it| it.lines()).map(shape));
        let mut kept = String::new();
        for piece in before_reads {
            let piece = self.without_known(piece);
            let lines = Vec::from_iter(piece.split_inclusive('\n'));
            for (at, line) in lines.iter().enumerate() {
                let shape = shape(line);
                let is_inner = at + 1 < lines.len() && !opening.contains(&shape) && !ASKING.is_match(line);
                if self.shapes.contains(&shape) || is_wording_free && is_inner {
                    kept += line;
                }
            }
        }
        self.without_known(&(kept + last))
    }
}

fn with_numbers_masked(text: &str) -> String {
    let mut masked: Vec<char> = text.chars().map(|it| if it.is_ascii_digit() { '#' } else { it }).collect();
    masked.dedup_by(|next, previous| *next == '#' && *previous == '#');
    masked.into_iter().collect()
}

/// A line's words, with one `#` for each run of numbers. A line with no words is its own shape.
fn shape(line: &str) -> String {
    let masked = with_numbers_masked(&line.to_lowercase());
    let mut shape: Vec<char> = masked.chars().filter(|it| it.is_alphabetic() || *it == '#').collect();
    shape.dedup_by(|next, previous| *next == '#' && *previous == '#');
    let asks = line.trim_end().ends_with([':', '>', '?']).then_some('?');
    if shape.is_empty() { line.trim().into() } else { shape.into_iter().chain(asks).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(output: &str) -> Vec<String> {
        output.split('|').map(Into::into).collect()
    }

    #[test]
    fn the_teachers_prompts_leave_the_answers() {
        let (mut watched, mut guessed) = (Prompts::default(), Prompts::default());
        watched.learn_from_run(&pieces("Enter number 1: |twice is 4\nEnter number 2: |twice is 6\n"));
        let answer = "Enter number 1: twice is 10\nEnter number 12: twice is 0\n";
        guessed.learn_from_wording(answer);
        for prompts in [watched, guessed] {
            assert_eq!(prompts.without_known(answer), "twice is 10\ntwice is 0\n");
        }
    }

    #[test]
    fn answers_between_reads_stay() {
        let mut prompts = Prompts::default();
        ["yes\nno\n", "1 4 9\n"].iter().for_each(|answer| prompts.learn_shapes(answer));
        for (output, answers) in [
            ("Welcome!\nGive 3 numbers\n|yes\nNext: |no\n", "yes\nno\n"),
            ("1: |1 |4 |9\n", "1 4 9\n"),
            ("yes\n|no\n|", "yes\nno\n"),
            ("Number: |\nyes\nBye\n", "yes\nBye\n"),
        ] {
            assert_eq!(prompts.answers_in(&pieces(output), false), answers);
        }
        assert_eq!(prompts.answers_in(&pieces("1. Add\n> |Sum 5\n1. Add\n> |"), true), "Sum 5\n");
    }
}
