//! What a grader has said of one hand-in, and the judgement that follows from it.

use crate::check::Verdict;
use crate::judge::judgement::{GraderRun, GroupResult, Judgement, Score, TestResult};
use crate::judge::test_run::{Evidence, TestRun};
use crate::program::frameworks::Visibility;
use crate::sandbox::Outcome;
use crate::text::messages::{Message, message};
use crate::text::{clip, tail};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

const MAX_NAME_BYTES: usize = 200;
const MAX_TEXT_BYTES: usize = 8 << 10;

#[derive(Default, Serialize, Deserialize)]
pub struct GraderReport {
    pub tests: Vec<TestResult>,
    /// The score and the full mark, where the grader states them apart from those of its tests.
    pub score: Option<f64>,
    pub max_score: Option<f64>,
    pub run: GraderRun,
    /// Why there is no result.
    pub failure: Option<Message>,
    pub doubt: Option<Message>,
    pub notes: Vec<Message>,
    pub time_ms: u64,
    pub memory_kb: u64,
}

/// A grader's text, without the codes that colour it in a terminal.
pub fn readable(text: &str) -> String {
    clip(anstream::adapter::strip_str(text).to_string().trim_end(), MAX_TEXT_BYTES)
}

/// A test that students may see, with the points that it has earned of those that it is worth.
pub fn test(name: &str, run: TestRun, score: Option<f64>, max_score: Option<f64>) -> TestResult {
    let name = Vec::from_iter(name.split_whitespace()).join(" ");
    let without_input = || Box::new(Evidence { is_unit_test: true, ..Evidence::default() });
    let evidence = run.evidence.clone().or_else(|| run.verdict.is_failure().then(without_input));
    TestResult {
        visibility: Some(Visibility::Visible),
        score: score.map(Score),
        max_score: max_score.map(Score),
        ..TestResult::of(&clip(&name, MAX_NAME_BYTES), TestRun { evidence, ..run })
    }
}

pub fn saying(has_passed: bool, words: &str) -> TestRun {
    let verdict = if has_passed { Verdict::Accepted } else { Verdict::WrongAnswer };
    let words = Some(readable(words)).filter(|words| !words.is_empty());
    TestRun { message: words.map(Message::from), ..TestRun::new(verdict, "") }
}

impl GraderReport {
    /// Adds the time and the memory of one more run.
    pub fn with_usage(self, outcome: &Outcome) -> GraderReport {
        let time_ms = self.time_ms + outcome.cpu.as_millis() as u64;
        GraderReport { time_ms, memory_kb: self.memory_kb.max(outcome.memory >> 10), ..self }
    }

    /// The report of a grader that gave no result. `said` is what it printed, for the teacher.
    pub fn without_result(cause: Message, said: &str) -> GraderReport {
        let said = Some(readable(tail(said, 12, 1500))).filter(|said| !said.is_empty());
        let failure = Message::join([cause].into_iter().chain(said.map(Message::from)), "\n");
        GraderReport { failure: Some(failure), ..GraderReport::default() }
    }

    pub fn score(&self) -> f64 {
        self.score.unwrap_or_else(|| {
            self.tests.iter().filter_map(|test| test.score).map(|score| score.0).sum::<f64>() + 0.0
        })
    }

    pub fn full_mark(&self) -> Option<f64> {
        let of_tests = self.tests.iter().filter_map(|test| test.max_score).map(|most| most.0).sum();
        Some(self.max_score.unwrap_or(of_tests)).filter(|most| *most > 0.0)
    }

    /// `out_of` is the full mark that the teacher has stated.
    pub fn into_judgement(mut self, blank: Judgement, out_of: Option<f64>) -> Judgement {
        let blank = Judgement { grader: Some(self.run.clone()), scored: true, max_score: None, ..blank };
        if let Some(failure) = self.failure {
            return Judgement { message: Some(failure), ..blank };
        }
        let mut counts = HashMap::new();
        for test in &mut self.tests {
            let count = *counts.entry(test.name.clone()).and_modify(|count| *count += 1).or_insert(1);
            if count > 1 {
                test.name += &format!(" #{count}");
            }
        }
        let (score, full_mark) = (self.score(), out_of.or(self.full_mark()));
        let first_failure = self.tests.iter().position(|test| test.verdict.is_failure());
        let judgement = Judgement {
            score: Some(Score(score)),
            percent: (first_failure.unwrap_or(self.tests.len()) * 100 / self.tests.len().max(1)) as u32,
            reason: first_failure.and_then(|at| self.tests[at].reason.clone()),
            passed: self.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count(),
            total: self.tests.len(),
            time_ms: self.time_ms,
            memory_kb: self.memory_kb,
            tests: self.tests,
            notes: self.notes,
            doubt: self.doubt,
            ..blank
        };
        judgement.out_of(full_mark)
    }
}

impl TestResult {
    /// The test's message, and all that was kept of what it printed.
    pub fn all_said(&self) -> String {
        let of_evidence =
            self.evidence.iter().flat_map(|evidence| [evidence.printed.clone(), evidence.stderr.clone()]);
        Vec::from_iter(self.message.iter().map(Message::to_string).chain(of_evidence)).join("\n")
    }
}

impl Judgement {
    /// The grader's own score and full mark. `score` and `max_score` also count any checks.
    pub fn graders_points(&self) -> Option<(Score, Option<Score>)> {
        self.grader.as_ref().and(self.groups.first()).map(|group| (group.score, group.max_score))
    }

    /// Whether nothing suggests that the grader's result is forged or incomplete.
    pub fn is_trusted(&self) -> bool {
        self.doubt.as_ref().is_none_or(|doubt| *doubt == message!("doubt-no-full-mark"))
    }

    pub fn distrust(&mut self, doubt: Message) {
        if self.is_trusted() {
            self.doubt = Some(doubt);
        }
    }

    /// A grader's judgement with this full mark, and the verdict that follows.
    pub fn out_of(mut self, full_mark: Option<f64>) -> Judgement {
        let Some(score) = self.graders_points().map(|(score, _)| score).or(self.score) else { return self };
        (self.score, self.max_score, self.tests_score) = (Some(score), full_mark.map(Score), None);
        self.verdict = match (self.first_failure(), full_mark) {
            (Some(test), _) => test.verdict,
            (None, Some(most)) if score.reaches(most) => Verdict::Accepted,
            (None, None) if score.0 > 0.0 => Verdict::Skipped,
            (None, _) => Verdict::WrongAnswer,
        };
        self.groups = vec![GroupResult {
            name: "tests".into(),
            verdict: self.verdict,
            score,
            max_score: self.max_score,
        }];
        if self.is_trusted() {
            self.doubt = (full_mark.is_none() && score.0 > 0.0).then(|| message!("doubt-no-full-mark"));
        }
        match std::mem::take(&mut self.checks) {
            checks if checks.is_empty() => self,
            checks => self.with_checks(checks),
        }
    }
}
