//! A problem's own prompts, which its answers may hold.

use super::{ASKING, Line, TypedOutput, asks, joined, shape, with_numbers_masked};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const MAX_KNOWN: usize = 200;
const MAX_PROMPT_BYTES: usize = 300;
const MAX_SHAPES: usize = 20_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Kind {
    /// The text may be a prompt, but could as well be a part of the answer.
    Doubtful,
    /// The prompt comes only before the first read, so the same text later on is part of the answer.
    Opening,
    Repeated,
}

/// What a problem's own answers say about prompts.
#[derive(Debug, Clone, Default, Hash, Serialize, Deserialize)]
pub struct Prompts {
    /// The problem's prompts, each with its spaces, and with its line break if it is a whole line. `#` stands
    /// for a number.
    known: BTreeMap<String, Kind>,
    /// The `shape` of each line of the answers, by which a line of output is recognised as an answer.
    pub(super) shapes: BTreeSet<String>,
}

impl Prompts {
    /// Learns the prompts from `runs` of a right solution, and from the answers' wording where the runs fall
    /// short. What the solution prints after its last read is not a prompt, however it is worded.
    pub fn learn(runs: &[TypedOutput], answers: &[String]) -> Prompts {
        let mut prompts = Prompts::default();
        for run in runs {
            prompts.learn_from_run(run);
        }
        let is_seen_exactly = !runs.is_empty() && runs.iter().all(|run| !run.may_be_late);
        if prompts.known.is_empty() || !is_seen_exactly {
            prompts.learn_from_wording(answers, if is_seen_exactly { runs } else { &[] });
        }
        if prompts.known.is_empty() && !is_seen_exactly {
            prompts.add(shared_opening(answers), Kind::Doubtful);
        }
        for answer in answers {
            let shapes = Vec::from_iter(
                prompts.taken_out_of(answer)[0].lines().map(shape).filter(|shape| !shape.is_empty()),
            );
            prompts.shapes.extend(shapes.into_iter().take(MAX_SHAPES.saturating_sub(prompts.shapes.len())));
        }
        prompts
    }

    /// Everything printed before the first read is a prompt. Before a later read, the prompts are a last line
    /// that asks for input, and any lines that repeat the opening menu.
    fn learn_from_run(&mut self, run: &TypedOutput) {
        let Some((opening, later)) = run.before_reads.split_first() else { return };
        for line in opening.split_inclusive('\n') {
            self.add(line, Kind::Opening);
        }
        for piece in later {
            let pairs = piece.split_inclusive('\n').rev().zip(opening.split_inclusive('\n').rev());
            let menu =
                pairs.take_while(|(line, first)| with_numbers_masked(line) == with_numbers_masked(first));
            let request = piece.split_inclusive('\n').next_back().filter(|line| asks(line));
            for line in menu.map(|(line, _)| line).chain(request) {
                self.add(line, Kind::Repeated);
            }
        }
    }

    /// Guesses the prompts from the answers' wording. A line that starts with "Enter" surely asks for
    /// something, while "Input is even:" or "Type:" may be answers.
    fn learn_from_wording(&mut self, answers: &[String], runs: &[TypedOutput]) {
        let plain_request = Regex::new(r"(?i)^\s*(please|enter)\b|세요").expect("it is valid");
        let statement = Regex::new(r"(?i)^\s*\w+ (is|was|has|are|were)\b").expect("it is valid");
        let mut found_in = BTreeMap::<String, BTreeSet<usize>>::new();
        for (at, mut rest) in
            answers.iter().enumerate().flat_map(|(at, answer)| answer.lines().map(move |line| (at, line)))
        {
            while let Some(request) = ASKING.find(rest) {
                let printed = |run: &TypedOutput| {
                    run.before_reads.iter().chain([&run.rest]).any(|piece| piece.contains(request.as_str()))
                };
                if !runs.iter().any(printed) {
                    found_in.entry(with_numbers_masked(request.as_str())).or_default().insert(at);
                }
                rest = &rest[request.end()..];
            }
        }
        for (request, places) in found_in {
            let is_sure = plain_request.is_match(&request)
                || places.len() == answers.len() && !statement.is_match(&request);
            self.add(&request, if is_sure { Kind::Repeated } else { Kind::Doubtful });
        }
    }

    fn add(&mut self, prompt: &str, kind: Kind) {
        let is_text = prompt.contains(|letter: char| !letter.is_ascii_digit() && !letter.is_whitespace());
        if is_text && prompt.len() <= MAX_PROMPT_BYTES && self.known.len() < MAX_KNOWN {
            let known = self.known.entry(with_numbers_masked(prompt)).or_insert(kind);
            *known = kind.max(*known);
        }
    }

    /// The prompts that are not in doubt, for showing to the user.
    pub fn listed(&self) -> impl Iterator<Item = &str> {
        self.known.iter().filter(|(_, kind)| **kind != Kind::Doubtful).map(|(prompt, _)| prompt.trim())
    }

    /// The text without the teacher's prompts, in two versions. The first keeps every blank line, and the
    /// second drops the blank lines beside a prompt.
    pub fn taken_out_of(&self, text: &str) -> [String; 2] {
        joined(&self.lines_of(text, Kind::Opening))
    }

    /// As `taken_out_of`, but the doubtful prompts are removed too.
    pub fn with_doubtful_taken_out_of(&self, text: &str) -> [String; 2] {
        joined(&self.lines_of(text, Kind::Doubtful))
    }

    /// Takes the prompts that are at least as sure as `least` off the starts of lines.
    fn lines_of<'t>(&self, text: &'t str, least: Kind) -> Vec<Line<'t>> {
        let mut wanted = Vec::from_iter(self.known.iter().filter(|(_, kind)| **kind >= least));
        wanted.sort_by_key(|(prompt, _)| std::cmp::Reverse(prompt.len()));
        let mut patterns =
            Vec::from_iter(wanted.iter().filter_map(|(prompt, kind)| Some((pattern_of(prompt)?, **kind))));
        let mut line_of = |whole: &'t str| {
            let mut rest = whole;
            while let Some((at, found)) =
                patterns.iter().enumerate().find_map(|(at, (pattern, _))| Some((at, pattern.find(rest)?)))
            {
                rest = &rest[found.end()..];
                if patterns[at].1 == Kind::Opening {
                    patterns.remove(at);
                }
            }
            let had_prompt = rest.len() < whole.len();
            Line { kept: Some(rest).filter(|_| !had_prompt || !rest.trim().is_empty()), had_prompt }
        };
        text.split_inclusive('\n').map(&mut line_of).collect()
    }
}

/// A pattern that matches the prompt at the start of a line. It matches no more spaces than the prompt has,
/// since the answer after it may start with spaces.
fn pattern_of(prompt: &str) -> Option<Regex> {
    let words = Vec::from_iter(prompt.trim().split('#').map(regex_lite::escape)).join(r"(?:\d+|#)");
    let [before, after] =
        [prompt.trim_start(), prompt.trim_end()].map(|trimmed| prompt.len() - trimmed.len());
    let end = if prompt.ends_with('\n') { r"\s*$".into() } else { format!(r"[ \t]{{0,{after}}}") };
    Regex::new(&format!(r"^[ \t]{{0,{before}}}{words}{end}")).ok()
}

/// The longest text that every answer starts with and that ends like a prompt, in `:`, `>` or `?`.
fn shared_opening(answers: &[String]) -> &str {
    let first = answers.first().and_then(|answer| answer.lines().next()).unwrap_or_default();
    let ends = first
        .match_indices([':', '>', '?'])
        .map(|(at, _)| at + 1 + usize::from(first[at + 1..].starts_with(' ')));
    let openings = ends.take_while(|end| *end <= MAX_PROMPT_BYTES).map(|end| &first[..end]);
    openings
        .take_while(|opening| answers.iter().all(|answer| answer.starts_with(opening)))
        .last()
        .unwrap_or_default()
}

#[test]
fn the_teachers_prompts_leave_the_answers_and_nothing_else_does() {
    for (run, answers, wanted) in [
        (
            "Enter number 1: |twice is 4\nEnter number 2: |6\n",
            "Enter number 1: a\nEnter number 12: b\n",
            "a\nb\n",
        ),
        ("", "Enter number 1: a\nEnter number 12: b\n", "a\nb\n"),
        ("Rows: |*\n", "Rows:   *\n\n **\n", "  *\n\n **\n"),
        ("---\nRows\n|---\n", "---\nRows\nRows are 2\n---\n", "Rows are 2\n---\n"),
        ("Hello\n1. Add\n> |5\n1. Add\n> |", "Hello\n1. Add\n> 7\n1. Add\n> ", "7\n"),
        ("", "Input is even: 2\n&Input is odd: 3\n", "Input is even: 2\n"),
        ("|Enter at gate: 2\n", "Enter at gate: 3\n", "Enter at gate: 3\n"),
    ] {
        let runs = Vec::from_iter((!run.is_empty()).then(|| TypedOutput::of(run)));
        let answers = Vec::from_iter(answers.split('&').map(String::from));
        assert_eq!(Prompts::learn(&runs, &answers).taken_out_of(&answers[0])[0], wanted, "{run}");
    }
}
