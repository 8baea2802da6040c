//! The ways to read a program's output as prompts and answers.

use super::{ASKING, Line, Prompts, TypedOutput, asks, joined, shape};
use crate::check::Comparison;
use std::collections::BTreeSet;

/// The most partial matches of the answer that `could_leave` keeps track of at once.
const MAX_MATCHES: usize = 64;

/// A line that was printed before a read.
struct Printed<'a> {
    text: &'a str,
    /// How many reads came before this line.
    reads: usize,
    /// Whether this is the last line before the next read.
    is_last: bool,
}

impl TypedOutput {
    fn lines_before_reads(&self) -> impl Iterator<Item = Printed<'_>> {
        self.before_reads.iter().enumerate().flat_map(|(reads, piece)| {
            let count = piece.split_inclusive('\n').count();
            piece.split_inclusive('\n').zip(1..).map(move |(text, number)| Printed {
                text,
                reads,
                is_last: number == count,
            })
        })
    }
}

impl Prompts {
    /// The program's output without its prompts, once for each sound way of telling prompts from answers, the
    /// likeliest first. `is_wording_free` is set if an answer need not be worded like the teacher's.
    pub fn readings(&self, output: &TypedOutput, is_wording_free: bool) -> Vec<String> {
        let opening = BTreeSet::from_iter(
            output.before_reads.iter().take(1).flat_map(|piece| piece.lines()).map(shape),
        );
        let is_own_text = |line: &Printed| !opening.contains(&shape(line.text));
        let last_printed = output.before_reads.iter().rposition(|piece| !piece.trim().is_empty());
        let has_answers_shape = |line: &Printed| self.shapes.contains(&shape(line.text));
        let rules: [&dyn Fn(&Printed) -> bool; 4] = [
            &|line| {
                has_answers_shape(line)
                    || is_wording_free && !line.is_last && is_own_text(line) && !ASKING.is_match(line.text)
            },
            // An answer that is not worded like the teacher's may stand right before the next read.
            &|line| {
                is_own_text(line) && !(line.is_last && asks(line.text))
                    || line.reads > 0 && has_answers_shape(line)
            },
            // A program may print all its answers at once, and then wait for a key.
            &|line| line.reads > 0 && Some(line.reads) == last_printed && !(line.is_last && asks(line.text)),
            &|line| line.reads > 0 && Some(line.reads) == last_printed,
        ];
        let usable = if is_wording_free && output.rest.trim().is_empty() { &rules[..] } else { &rules[..2] };
        let mut readings: Vec<String> = Vec::new();
        for is_answer in usable {
            let before = output.lines_before_reads().map(|line| {
                match line.text.trim().is_empty() && line.reads > 0 || is_answer(&line) {
                    true => Line { kept: Some(line.text), had_prompt: false },
                    false => Line::PROMPT,
                }
            });
            let rest =
                output.rest.split_inclusive('\n').map(|text| Line { kept: Some(text), had_prompt: false });
            for text in joined(&Vec::from_iter(before.chain(rest))).into_iter().rev() {
                for reading in self.taken_out_of(&text).into_iter().chain([text]) {
                    readings.extend(Some(reading).filter(|reading| !readings.contains(reading)));
                }
            }
        }
        readings
    }

    /// Whether `answer` is left if some of the words that could be prompts are taken out of the output.
    pub fn could_leave(&self, answer: &str, output: &TypedOutput, comparison: &Comparison) -> bool {
        let before = output.lines_before_reads().map(|line| {
            let is_answer = line.text.ends_with('\n') && self.shapes.contains(&shape(line.text));
            (line.text, !is_answer)
        });
        let rest = output.rest.split_inclusive('\n').flat_map(|line| {
            let question_end =
                line.rfind([':', '>', '?']).filter(|_| output.may_be_late).map_or(0, |at| at + 1);
            [(&line[..question_end], true), (&line[question_end..], false)]
        });
        let focus = comparison.focus.as_ref().map(|focus| focus.for_answer(answer));
        let tokens = |text: &str| match focus {
            Some(focus) => Vec::from_iter(focus.pieces(text).into_iter().map(|(_, piece)| piece)),
            None => text.split_whitespace().map(String::from).collect(),
        };
        let wanted = tokens(answer);
        let mut matched = BTreeSet::from([0]);
        for (text, may_be_prompt) in before.chain(rest) {
            for token in tokens(text) {
                let is_next = |count: &usize| {
                    wanted.get(*count).is_some_and(|next| comparison.pieces_match(next, &token))
                };
                let advanced = matched.iter().copied().filter(is_next).map(|count| count + 1);
                let passed_over = matched.iter().copied().filter(|_| may_be_prompt);
                matched = advanced.chain(passed_over).collect();
                if matched.len() > MAX_MATCHES {
                    matched.pop_first();
                }
            }
        }
        matched.contains(&wanted.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prompts() -> Prompts {
        Prompts::learn(&[], &["yes\nno\n".into(), "1 4 9\n".into()])
    }

    #[test]
    fn answers_between_reads_stay() {
        for (output, is_wording_free, answers) in [
            ("Welcome!\nGive 3 numbers\n|yes\nNext: |no\n", false, "yes\nno\n"),
            ("1: |1 |4 |9\n", false, "1 4 9\n"),
            ("yes\n|no\n|", false, "yes\nno\n"),
            ("Number: |\nyes\nBye\n", false, "yes\nBye\n"),
            ("Rows: |  1\n\n4\n", false, "  1\n\n4\n"),
            ("1. Add\n> |Sum 5\n1. Add\n> |", true, "Sum 5\n"),
            ("Number (1-9): |Twice that is 6\n|", true, "Twice that is 6\n"),
            ("Number (1-9): |It has 6 legs|", true, "It has 6 legs"),
        ] {
            let readings = prompts().readings(&TypedOutput::of(output), is_wording_free);
            assert!(readings.iter().any(|reading| reading == answers), "{readings:?}");
        }
        assert_eq!(prompts().readings(&TypedOutput::of("Rows: |1\n\n4\n"), false), ["1\n\n4\n"]);
    }

    #[test]
    fn only_text_that_could_ask_is_in_doubt() {
        for (output, may_be_late, is_in_doubt) in [
            ("|1 Next: |4\n", false, true),
            ("|1\n|2\n|4\n", false, false),
            ("|1\nNumber: 4\n", false, false),
            ("|1\nNumber: 4\n", true, true),
            ("|1\nNumber: 5\n", true, false),
        ] {
            let typed = TypedOutput { may_be_late, ..TypedOutput::of(output) };
            assert_eq!(
                prompts().could_leave("1\n4\n", &typed, &Comparison::default()),
                is_in_doubt,
                "{output}"
            );
        }
    }
}
