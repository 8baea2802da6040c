//! All that a student may see. Whatever is meant for students is made from a `Feedback` alone.
//!
//! A `Feedback` holds no more of a secret test than the teacher's `Disclosure` allows. A test's name may
//! describe the test, and a program can leak the test's input through its output, its stderr, its exit status
//! or the name of an exception.

use super::assignment::Disclosure;
use super::results::{Crash, HandedInFile, Mark, ProblemEntry, Status, Student};
use super::sum::{self, SumLine};
use super::teachers_code::without_teachers_code;
use crate::check::Verdict;
use crate::files::Content;
use crate::hunt::Counterexample;
use crate::judge::{CheckOutcome, Judgement, Score, TestResult, hint};
use crate::program::CrashReason;
use crate::program::frameworks::Visibility;
use crate::text::messages::{Message, message};
use crate::text::tail;

/// Longer test data is not put on a page whole.
const MAX_WHOLE_BYTES: u64 = 64 << 10;
/// Only this many of a program's failures come with their whole data.
const MAX_WHOLE_TESTS: usize = 50;

pub struct Feedback {
    pub title: String,
    pub name: String,
    pub status: Status,
    pub is_excused: bool,
    pub score: Option<Score>,
    /// The mark so far, which is shown in place of the score while only manual marks are missing.
    pub so_far: Option<Score>,
    /// Why the mark waits for a decision of the teacher.
    pub doubt: Option<Message>,
    pub sum: Vec<SumLine>,
    pub comment: Option<String>,
    pub files: Vec<HandedInFile>,
    pub problems: Vec<ProblemFeedback>,
}

pub struct ProblemFeedback {
    pub name: String,
    pub score: Option<Score>,
    /// The problem's share of the whole mark, from 0 to 1.
    pub share: f64,
    pub sum: Vec<SumLine>,
    /// The feedback on the student's program, or `None` if no program was judged.
    pub result: Option<ProgramFeedback>,
}

pub struct ProgramFeedback {
    pub verdict: Verdict,
    /// Whether the program was only compiled, because the problem has no test to run.
    pub is_only_built: bool,
    pub testing: Testing,
    pub has_secret_tests: bool,
    pub time_limit_ms: u64,
    pub memory_limit_kb: u64,
    pub checks: Vec<CheckOutcome>,
    pub compiler_message: Option<Message>,
    pub obstacle: Option<Obstacle>,
    pub hint: Option<Message>,
    /// What a course's own grader says of the hand-in as a whole.
    pub graders_output: Option<String>,
    pub crash: Option<Crash>,
    pub tests: Vec<TestFeedback>,
    /// An input on which the program fails. It is never derived from a secret test.
    pub counterexample: Option<Counterexample>,
    pub hunt_found_nothing: bool,
}

/// How the program was tested.
#[derive(Clone, Copy)]
pub enum Testing {
    /// The program was run, or its function was called, on each test's input.
    Inputs,
    UnitTests,
    /// A course's own grader has run.
    Grader,
}

/// Why unit tests never called a program that builds.
pub enum Obstacle {
    TestsDoNotCompile,
    /// No file of tests could start. The message has the likely causes, and quotes no test.
    TestsDoNotLoad(Message),
}

pub struct TestFeedback {
    pub name: Message,
    pub verdict: Verdict,
    /// The test is a unit test that does not compile with the program.
    pub did_not_compile: bool,
    pub points: Option<Score>,
    /// The details of the failure, if the test failed and the student may see it.
    pub failure: Option<ShownFailure>,
}

pub struct ShownFailure {
    pub result: TestResult,
    /// The input and the expected output are never cut short: each is either whole or `None`.
    pub input: Option<String>,
    pub expected: Option<String>,
}

/// A run on an input that the student chose. It has no answer to be compared with.
pub struct OwnRun {
    pub result: TestResult,
    pub hint: Option<Message>,
}

impl Feedback {
    pub fn of(title: &str, problems: &[ProblemEntry], student: &Student, disclosure: Disclosure) -> Feedback {
        let all: f64 = problems.iter().map(|entry| entry.weight.0).sum();
        let marks = || problems.iter().zip(&student.marks);
        let problem = |(entry, mark): (&ProblemEntry, &Mark)| ProblemFeedback {
            name: mark.problem.clone(),
            score: mark.score.or(mark.so_far),
            share: entry.weight.0 / all,
            sum: sum::of_problem(entry, mark, student.result(&mark.problem)),
            result: student
                .result(&mark.problem)
                .map(|judgement| ProgramFeedback::of(judgement, entry, mark, disclosure)),
        };
        Feedback {
            title: title.into(),
            name: student.label(),
            status: student.status,
            is_excused: student.excused,
            score: student.score,
            so_far: student.so_far,
            doubt: (student.status == Status::Unclear).then(|| {
                student.marks.iter().find_map(|mark| mark.doubt.clone()).unwrap_or(message!("page-unclear"))
            }),
            sum: sum::of_student(problems, student),
            comment: student.comment.clone(),
            files: student.files.clone(),
            problems: marks().map(problem).collect(),
        }
    }
}

impl ProgramFeedback {
    fn of(
        judgement: &Judgement,
        entry: &ProblemEntry,
        mark: &Mark,
        disclosure: Disclosure,
    ) -> ProgramFeedback {
        let level_of = |visibility: Option<Visibility>, is_sample: bool| match visibility {
            Some(Visibility::AfterDueDate) if !entry.is_past_deadline => Disclosure::Nothing,
            Some(Visibility::Hidden) => Disclosure::Nothing,
            None if !is_sample => disclosure,
            _ => Disclosure::Everything,
        };
        let level = |test: &TestResult| level_of(test.visibility, test.sample);
        let public = |message: &str| without_teachers_code(message, &entry.teachers_sources);
        let (mut tests, mut secret_number, mut shown_whole) = (Vec::new(), 0, 0);
        for (at, test) in judgement.tests.iter().enumerate() {
            secret_number += usize::from(!test.sample);
            if level(test) == Disclosure::Nothing
                || test.verdict == Verdict::Skipped
                || judgement.score.is_none()
            {
                continue;
            }
            // A grader may have advice on a test that it passes.
            let has_details =
                test.verdict.is_failure() || judgement.grader.is_some() && test.message.is_some();
            let is_shown = level(test) == Disclosure::Everything && has_details;
            shown_whole += usize::from(is_shown);
            // A unit test's input is its whole file, which may hold secret tests too.
            let case = entry
                .cases
                .get(at)
                // The server's problem may have other tests by now than the program was judged on.
                .filter(|case| case.test.name == test.name && case.test.is_sample == test.sample)
                .filter(|case| shown_whole <= MAX_WHOLE_TESTS && case.test.unit_test().is_none());
            let mut result = test.clone();
            if let Some(evidence) = result.evidence.as_mut().filter(|_| judgement.grader.is_none()) {
                evidence.stderr = public(&evidence.stderr);
            }
            tests.push(TestFeedback {
                name: if let Some(title) = &test.title {
                    title.as_str().into()
                } else if level(test) >= Disclosure::Names {
                    test.name.as_str().into()
                } else {
                    message!("page-secret-test", number = secret_number)
                },
                verdict: test.verdict,
                did_not_compile: test.reason == Some(CrashReason::TestsDoNotCompile),
                points: test.score.filter(|_| !test.sample),
                failure: is_shown.then(|| ShownFailure {
                    result,
                    input: case.and_then(|case| whole(case.input())),
                    expected: case.and_then(|case| whole(case.answer())),
                }),
            });
        }
        // A hint is about the first failure, and may quote it.
        let is_hint_public =
            judgement.first_failure().is_none_or(|test| level(test) == Disclosure::Everything);
        let crash = mark.crash.clone().and_then(|crash| {
            match level(judgement.tests.iter().find(|test| test.name == crash.test)?) {
                Disclosure::Nothing => None,
                Disclosure::Everything => Some(crash),
                _ => Some(Crash { test: String::new(), cause: crash.cause_for_secret_test.clone(), ..crash }),
            }
        });
        let is_verdict_public = judgement
            .first_failure()
            .is_none_or(|test| level(test) > Disclosure::Nothing || judgement.score.is_none());
        let is_shown_as_a_test = |found: &Counterexample| {
            tests
                .iter()
                .filter_map(|test| test.failure.as_ref()?.input.as_ref())
                .any(|input| *input == found.input)
        };
        ProgramFeedback {
            // If the first failure is on a test that is wholly hidden, `Skipped` stands in for its verdict.
            verdict: if is_verdict_public { judgement.verdict } else { Verdict::Skipped },
            is_only_built: judgement.is_only_built(),
            testing: Testing::of(judgement),
            has_secret_tests: judgement.grader.is_some() || judgement.tests.iter().any(|test| !test.sample),
            time_limit_ms: judgement.time_limit_ms,
            memory_limit_kb: judgement.memory_limit_kb,
            checks: judgement.checks.clone(),
            compiler_message: judgement
                .message
                .clone()
                .filter(|_| judgement.verdict == Verdict::CompileError)
                .map(|rejection| rejection.map_text(&public)),
            obstacle: Obstacle::of(judgement).filter(|_| is_verdict_public),
            hint: judgement.hint.clone().filter(|_| is_hint_public),
            graders_output: judgement
                .grader
                .as_ref()
                .filter(|run| level_of(run.visibility, false) == Disclosure::Everything)
                .and_then(|run| run.output.clone()),
            crash,
            counterexample: mark.counterexample.clone().filter(|found| !is_shown_as_a_test(found)),
            tests,
            hunt_found_nothing: mark.hunt_found_nothing,
        }
    }
}

impl OwnRun {
    /// Gives `None` if the program was not run.
    pub(super) fn of(judgement: &Judgement, teachers_sources: &[(String, String)]) -> Option<OwnRun> {
        let mut result = judgement.tests.first()?.clone();
        let evidence = result.evidence.as_mut()?;
        evidence.stderr =
            without_teachers_code(tail(&evidence.stderr, 200, MAX_WHOLE_BYTES as usize), teachers_sources);
        Some(OwnRun { result, hint: judgement.hint.clone() })
    }
}

impl Testing {
    fn of(judgement: &Judgement) -> Testing {
        let mut evidence = judgement.tests.iter().filter_map(|test| test.evidence.as_ref());
        match judgement.grader {
            Some(_) => Testing::Grader,
            None if evidence.any(|kept| kept.is_unit_test) => Testing::UnitTests,
            None => Testing::Inputs,
        }
    }
}

impl Obstacle {
    fn of(judgement: &Judgement) -> Option<Obstacle> {
        match judgement.verdict {
            _ if judgement.reason == Some(CrashReason::TestsDoNotCompile) => {
                Some(Obstacle::TestsDoNotCompile)
            }
            Verdict::WrongAnswer | Verdict::RuntimeError => judgement
                .notes
                .iter()
                .find(|note| hint::is_of_unloaded_tests(note))
                .cloned()
                .map(Obstacle::TestsDoNotLoad),
            _ => None,
        }
    }
}

fn whole(content: &Content) -> Option<String> {
    (content.size() <= MAX_WHOLE_BYTES).then_some(())?;
    Some(String::from_utf8_lossy(&content.read(MAX_WHOLE_BYTES).ok()?).into())
}
