//! All that a student may see. Whatever is meant for students is made from a `Feedback` alone.
//!
//! Of a secret test it holds the verdict and nothing else. Its name may describe it, and a program
//! can put its input into its output, its stderr, its exit status or the name of an exception.

use super::results::{HandedInFile, Mark, Student};
use crate::check::Verdict;
use crate::hunt::Counterexample;
use crate::judge::{CheckOutcome, GroupResult, Judgement, Score, TestResult};

pub struct Feedback {
    pub title: String,
    pub name: String,
    pub score: Option<Score>,
    pub is_overridden: bool,
    pub adjustment: Option<Score>,
    pub comment: Option<String>,
    pub files: Vec<HandedInFile>,
    pub problems: Vec<ProblemFeedback>,
}

pub struct ProblemFeedback {
    pub name: String,
    pub score: Option<Score>,
    /// In place of the score, while a manual mark is missing.
    pub so_far: Option<Score>,
    pub is_overridden: bool,
    pub adjustment: Option<Score>,
    pub late_penalty: Option<Score>,
    pub handed_in: Option<String>,
    /// There is none if no program was judged.
    pub result: Option<ProgramFeedback>,
}

pub struct ProgramFeedback {
    pub verdict: Verdict,
    pub passed: usize,
    pub total: usize,
    pub groups: Vec<GroupResult>,
    pub checks: Vec<CheckOutcome>,
    pub compiler_message: Option<String>,
    pub hint: Option<String>,
    pub tests: Vec<TestFeedback>,
    /// It comes from no secret test.
    pub counterexample: Option<Counterexample>,
    pub hunt_found_nothing: bool,
}

pub enum TestFeedback {
    Sample(TestResult),
    Secret(Verdict),
}

impl Feedback {
    pub fn of(title: &str, student: &Student) -> Feedback {
        let problem = |mark: &Mark| ProblemFeedback {
            name: mark.problem.clone(),
            score: mark.score,
            so_far: mark.so_far,
            is_overridden: mark.overridden,
            adjustment: mark.adjustment,
            late_penalty: mark.late_penalty,
            handed_in: mark.handed_in.clone(),
            result: student.result(&mark.problem).map(|judgement| ProgramFeedback::of(judgement, mark)),
        };
        Feedback {
            title: title.into(),
            name: student.label(),
            score: student.score,
            is_overridden: student.overridden,
            adjustment: student.adjustment,
            comment: student.comment.clone(),
            files: student.files.clone(),
            problems: student.marks.iter().map(problem).collect(),
        }
    }
}

impl ProgramFeedback {
    fn of(judgement: &Judgement, mark: &Mark) -> ProgramFeedback {
        let test = |test: &TestResult| match test.sample {
            true => TestFeedback::Sample(test.clone()),
            false => TestFeedback::Secret(test.verdict),
        };
        // A hint is about the first failure, and may quote it.
        let is_hint_public = judgement.first_failure().is_none_or(|test| test.sample);
        ProgramFeedback {
            verdict: judgement.verdict,
            passed: judgement.passed,
            total: judgement.total,
            groups: judgement.groups.clone(),
            checks: judgement.checks.clone(),
            compiler_message: judgement
                .message
                .clone()
                .filter(|_| judgement.verdict == Verdict::CompileError),
            hint: judgement.hint.clone().filter(|_| is_hint_public),
            tests: judgement.tests.iter().filter(|it| it.verdict != Verdict::Skipped).map(test).collect(),
            counterexample: mark.counterexample.clone(),
            hunt_found_nothing: mark.hunt_found_nothing,
        }
    }
}
