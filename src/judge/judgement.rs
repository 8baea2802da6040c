//! The result of judging one submission. Its fields are those of the JSON document.

use super::fold;
use super::limits::LanguageLimits;
use super::options::EvidenceOptions;
use super::test_run::{Evidence, ROUNDING, TestRun};
use crate::check::Verdict;
use crate::error::Error;
use crate::problem::JudgingSpec;
use crate::program::frameworks::{UnitTest, Visibility};
use crate::program::{CrashReason, Source};
use crate::sandbox::Tier;
use crate::text::messages::{Message, in_json, message};
use crate::text::units::show_points;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::Path;

/// The version of every JSON document that we print.
pub const SCHEMA: u32 = 1;
/// Evidence is kept for this many failed samples, and for the same number of failed secret tests.
const FAILURES_WITH_EVIDENCE: usize = 3;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Judgement {
    pub schema: u32,
    pub problem: String,
    pub submission: String,
    pub language: String,
    pub sandbox: Tier,
    /// The cluster worker that made this judgement. `toolchain` is the version of its compiler or runtime.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toolchain: Option<String>,
    pub verdict: Verdict,
    pub reason: Option<CrashReason>,
    /// The compiler's words, or the cause of a judge error.
    #[serde(flatten, with = "in_json::message")]
    pub message: Option<Message>,
    /// A likely cause of the failure, where the evidence is clear.
    #[serde(flatten, with = "in_json::hint")]
    pub hint: Option<Message>,
    /// A warning, set if the verdict does not rest on all of the problem's own tests.
    #[serde(flatten, with = "in_json::caveat", skip_serializing_if = "Option::is_none")]
    pub caveat: Option<Message>,
    /// What the person in charge should know, such as that a Makefile failed. Never for a student's page.
    #[serde(flatten, with = "in_json::notes", skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Message>,
    /// Why the score may be too low. When a class is graded, such a mark is left for the teacher to settle.
    #[serde(flatten, with = "in_json::doubt", skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Message>,
    /// While a problem's unit tests are being learned: what the run of each file showed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reported: Vec<ReportedFile>,
    /// Set if a course's own grader has run. `tests` are then those that it reported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grader: Option<GraderRun>,
    pub percent: u32,
    /// The score, or `None` after a judge error.
    pub score: Option<Score>,
    /// The highest possible score, or `None` if the score has no upper bound.
    pub max_score: Option<Score>,
    /// Whether the score counts the points earned. Otherwise it is all or nothing: 100 or 0.
    pub scored: bool,
    pub passed: usize,
    pub total: usize,
    pub time_ms: u64,
    pub memory_kb: u64,
    /// The time limit, including the language's bonus.
    pub time_limit_ms: u64,
    pub memory_limit_kb: u64,
    pub groups: Vec<GroupResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<CheckOutcome>,
    /// If the problem has checks: what the tests alone earn, out of 100. In `score`, this is scaled down to
    /// the points that the checks leave for the tests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tests_score: Option<Score>,
    pub tests: Vec<TestResult>,
}

/// What a judgement keeps of a grader's run, beside its tests.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct GraderRun {
    /// What the grader says of the hand-in as a whole, and who may see that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visibility: Option<Visibility>,
    /// How many times the file of results was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writes: Option<usize>,
    /// The hand-in's own build files, data and settings, where the teacher has others or none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub own_files: Vec<String>,
    /// What the hand-in earns with the teacher's in their place, if that is less.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_without_them: Option<Score>,
    /// The hand-in's files that the teacher's have replaced, if it would earn more with its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaced_at_a_cost: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    /// The verdict of the group's first failing test. With no such test, `AC` if the group passed, or else
    /// `SKIP`.
    pub verdict: Verdict,
    pub score: Score,
    pub max_score: Option<Score>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub verdict: Verdict,
    pub time_ms: u64,
    pub memory_kb: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sample: bool,
    /// Who may see the result, where a unit test states that itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visibility: Option<Visibility>,
    /// The run had to be stopped, so the program needs more time than `time_ms`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stopped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    /// What a grader says that the test is worth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_score: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<CrashReason>,
    #[serde(flatten, with = "in_json::message", skip_serializing_if = "Option::is_none")]
    pub message: Option<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

/// What one program's run shows of a file's tests, for a problem that has no reference to list them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ReportedFile {
    pub is_loaded: bool,
    /// The file's tests that were not skipped.
    pub tests: Vec<UnitTest>,
    /// The missing libraries that make the file fail.
    pub lacking: Vec<String>,
}

/// The result of one of the problem's checks.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CheckOutcome {
    pub name: String,
    /// The points earned, or `None` until the teacher has given points for a manual check.
    pub score: Option<Score>,
    pub max_score: Score,
    /// The teacher gives the points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub manual: bool,
    /// Why the check has its points, or was left to the teacher, in words that the submission's author may see.
    #[serde(flatten, with = "in_json::message")]
    pub message: Option<Message>,
    /// What the teacher wrote for the student, with points or without.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

impl CheckOutcome {
    /// Stored results may have a marked check's comment only as its message.
    pub fn teachers_comment(&self) -> Option<String> {
        let as_message = self.message.as_ref().filter(|_| self.manual && self.score.is_some());
        self.comment.clone().or(as_message.map(Message::to_string))
    }

    /// The message and the teacher's comment, or one of them if they are the same.
    pub fn remarks(&self) -> Vec<Message> {
        let mut remarks =
            Vec::from_iter(self.message.clone().into_iter().chain(self.comment.iter().map(Message::from)));
        remarks.dedup();
        remarks
    }
}

/// A number of points. A whole number is written with no decimal point.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Deserialize)]
pub struct Score(pub f64);

impl Score {
    pub fn reaches(self, other: f64) -> bool {
        self.0 >= other - ROUNDING
    }

    pub fn signed(self) -> String {
        format!("{}{self}", if self.0 < 0.0 { "" } else { "+" })
    }
}

impl Serialize for Score {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.0 * 1e9).round() / 1e9 {
            whole if whole.fract() == 0.0 && whole.abs() < 1e15 => serializer.serialize_i64(whole as i64),
            rounded => serializer.serialize_f64(rounded),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&show_points(self.0))
    }
}

impl TestResult {
    pub fn of(name: &str, test_run: TestRun) -> TestResult {
        TestResult {
            name: name.into(),
            title: None,
            verdict: test_run.verdict,
            time_ms: test_run.cpu.as_millis() as u64,
            memory_kb: test_run.memory >> 10,
            sample: false,
            visibility: None,
            stopped: test_run.was_stopped,
            score: None,
            max_score: None,
            reason: test_run.reason,
            message: test_run.message,

            evidence: test_run.evidence,
        }
    }
}

impl Judgement {
    /// A judgement from before anything has run: every test is skipped, and the verdict is `JE`.
    pub fn blank(spec: &JudgingSpec, source: &Source, sandbox: Tier) -> Judgement {
        let skipped = |test: &crate::problem::Test| TestResult {
            title: test.title.clone(),
            sample: test.is_sample,
            visibility: test.unit_test().and_then(|unit| unit.visibility),
            ..TestResult::of(&test.name, TestRun::new(Verdict::Skipped, ""))
        };
        Judgement {
            caveat: spec.caveat.clone(),
            max_score: spec.max_score().map(Score),
            scored: spec.is_scored,
            total: spec.tests.len(),
            time_limit_ms: spec.limits.time.unwrap_or_default().as_millis() as u64,
            memory_limit_kb: spec.limits.memory >> 10,
            tests: spec.tests.iter().map(skipped).collect(),
            ..Judgement::of_nothing(&spec.name, &source.path, &source.language.id, sandbox)
        }
    }

    /// As `blank`, where there are no tests to name.
    pub fn of_nothing(problem: &str, submission: &Path, language: &str, sandbox: Tier) -> Judgement {
        Judgement {
            schema: SCHEMA,
            problem: problem.into(),
            submission: submission.display().to_string(),
            language: language.into(),
            sandbox,
            worker: None,
            toolchain: None,
            verdict: Verdict::JudgeError,
            reason: None,
            message: None,
            hint: None,
            caveat: None,
            notes: Vec::new(),
            doubt: None,
            reported: Vec::new(),
            grader: None,
            percent: 0,
            score: None,
            max_score: None,
            scored: false,
            passed: 0,
            total: 0,
            time_ms: 0,
            memory_kb: 0,
            time_limit_ms: 0,
            memory_limit_kb: 0,
            groups: Vec::new(),
            checks: Vec::new(),
            tests_score: None,
            tests: Vec::new(),
        }
    }

    pub(super) fn with_limits(self, limits: &LanguageLimits) -> Judgement {
        Judgement {
            time_limit_ms: limits.time.as_millis() as u64,
            memory_limit_kb: limits.memory >> 10,
            ..self
        }
    }

    /// Adds the tests that come after a failure, and that were therefore never run.
    pub fn add_skipped(&mut self, skipped: Vec<TestResult>) {
        self.tests.extend(skipped);
        self.total = self.tests.len();
        let first_failure = self.tests.iter().position(|test| test.verdict.is_failure());
        self.percent = self.percent_of(first_failure.unwrap_or(0));
    }

    fn percent_of(&self, tests: usize) -> u32 {
        (tests * 100 / self.total.max(1)) as u32
    }

    pub fn not_compiled(self, message: Message) -> Judgement {
        Judgement { verdict: Verdict::CompileError, message: Some(message), score: Some(Score(0.0)), ..self }
    }

    pub fn not_judged(self, error: &Error) -> Judgement {
        Judgement { verdict: Verdict::JudgeError, message: Some(error.to_message()), score: None, ..self }
    }

    pub(super) fn with_runs(
        mut self,
        spec: &JudgingSpec,
        test_runs: Vec<Option<TestRun>>,
        evidence: EvidenceOptions,
    ) -> Judgement {
        let (whole, groups) = fold::statuses(spec, &test_runs);
        for group in spec.root.leaves().into_iter().filter(|group| spec.is_scored && !group.is_uncounted) {
            let mut verdicts = group
                .tests()
                .into_iter()
                .filter_map(|at| test_runs[at].as_ref())
                .map(|test_run| test_run.verdict);
            self.groups.extend(groups.get(&*group.name).map(|status| GroupResult {
                name: group.name.clone(),
                verdict: verdicts.find(|verdict| verdict.is_failure()).unwrap_or(match status.passed {
                    Some(true) => Verdict::Accepted,
                    _ => Verdict::Skipped,
                }),
                score: Score(status.points),
                max_score: group.max_score(&spec.tests).map(Score),
            }));
        }
        let (mut failures, has_secret) = ([0; 2], spec.tests.iter().any(|test| !test.is_sample));
        for ((result, test), test_run) in self.tests.iter_mut().zip(&spec.tests).zip(test_runs) {
            let Some(test_run) = test_run else { continue };
            let score = spec.is_scored.then(|| Score(test_run.points(test)));
            let is_in_doubt = test_run.doubt.is_some();
            if !test.is_sample || !has_secret || test.points > 0.0 && spec.is_scored {
                self.doubt = self.doubt.take().or(test_run.doubt.clone());
            }
            *result = TestResult {
                title: test.title.clone(),
                sample: test.is_sample,
                visibility: result.visibility,
                score,
                ..TestResult::of(&test.name, test_run)
            };
            let seen = &mut failures[usize::from(test.is_sample)];
            *seen += usize::from(result.verdict.is_failure());
            let is_kept = match result.verdict {
                _ if evidence.of_passes || is_in_doubt => true,
                Verdict::Accepted => false,
                Verdict::Skipped => true,
                _ => evidence.of_all_failures || *seen <= FAILURES_WITH_EVIDENCE,
            };
            result.evidence.take_if(|_| !is_kept);
        }

        self.passed = self.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count();
        self.time_ms = self.tests.iter().map(|test| test.time_ms).max().unwrap_or(0);
        self.memory_kb = self.tests.iter().map(|test| test.memory_kb).max().unwrap_or(0);
        let first_failure = self.tests.iter().position(|test| test.verdict.is_failure());
        self.percent = self.percent_of(first_failure.unwrap_or(self.total));
        if let Some(fault) = self.tests.iter().find(|test| test.verdict == Verdict::JudgeError) {
            self.message =
                fault.message.as_ref().map(|cause| message!("on-test", name = &fault.name, cause = cause));
            self.groups.clear();
            return self;
        }
        let unsure = self
            .tests
            .iter()
            .filter(|test| test.verdict == Verdict::Skipped && test.message.is_some())
            .count();
        if unsure > 0 {
            self.add_caveat(message!("caveat-unsure", count = unsure));
        }
        // If no test passed and none failed, nothing was judged.
        let without_failure = if self.passed > 0 { Verdict::Accepted } else { Verdict::Skipped };
        self.verdict = first_failure.map_or(without_failure, |at| self.tests[at].verdict);
        self.reason = first_failure.and_then(|at| self.tests[at].reason.clone());
        let all_or_nothing = if self.verdict == Verdict::Accepted { 100.0 } else { 0.0 };
        self.score = Some(Score(if spec.is_scored { whole.points } else { all_or_nothing }));
        self
    }

    pub fn add_caveat(&mut self, caveat: Message) {
        self.caveat = Some(Message::join(self.caveat.take().into_iter().chain([caveat]), "; "));
    }

    /// The number of secret tests that passed, and the number of secret tests. If there are only samples, the
    /// samples are counted.
    pub fn counted_tests(&self) -> (usize, usize) {
        let has_secret = self.tests.iter().any(|test| !test.sample);
        let counted = || self.tests.iter().filter(|test| !test.sample || !has_secret);
        (counted().filter(|test| test.verdict == Verdict::Accepted).count(), counted().count())
    }

    /// `message` in English, or an empty text.
    pub fn english_message(&self) -> String {
        self.message.as_ref().map(Message::to_string).unwrap_or_default()
    }

    /// Whether the program compiled, for a problem that has no tests and asks only for that.
    pub fn is_only_built(&self) -> bool {
        self.total == 0 && self.verdict == Verdict::Skipped && self.grader.is_none()
    }

    /// The share of the tests' points that was earned, from 0 to 1, or `None` after a judge error. If the
    /// problem has no points, every secret test has the same weight.
    pub fn share_of_tests(&self) -> Option<f64> {
        let (score, (passed, counted)) = (self.score?, self.counted_tests());
        Some(match (self.tests_score, self.max_score.filter(|max| self.scored && max.0 > 0.0)) {
            (Some(percent), _) => percent.0 / 100.0,
            (_, Some(max)) => (score.0 / max.0).clamp(0.0, 1.0),
            // With no full mark, the mark is open unless the score is 0.
            _ if self.grader.is_some() => (score.0 / 100.0).clamp(0.0, 1.0),
            _ => passed as f64 / counted.max(1) as f64,
        })
    }

    /// The points that the tests are worth: 100, less the points of the checks.
    pub fn points_of_tests(&self) -> f64 {
        100.0 - self.checks.iter().map(|check| check.max_score.0).sum::<f64>()
    }

    /// Adds the checks' results. The highest score becomes 100, less the points that the teacher has yet to
    /// give.
    pub fn with_checks(mut self, checks: Vec<CheckOutcome>) -> Judgement {
        let Some(share) = self.share_of_tests() else { return self };
        (self.checks, self.tests_score, self.scored) = (checks, Some(Score(share * 100.0)), true);
        let given = || self.checks.iter().filter_map(|check| Some((check.score?.0, check.max_score.0)));
        self.score =
            Some(Score(share * self.points_of_tests() + given().map(|(score, _)| score).sum::<f64>()));
        self.max_score = Some(Score(self.points_of_tests() + given().map(|(_, most)| most).sum::<f64>()));
        self
    }

    pub fn first_failed_check(&self) -> Option<&CheckOutcome> {
        self.checks.iter().find(|check| !check.manual && check.message.is_some())
    }

    pub fn first_failure(&self) -> Option<&TestResult> {
        self.tests.iter().find(|test| test.verdict.is_failure())
    }

    /// Whether the submission earned all the points. If the score has no upper bound, any score counts as
    /// full.
    pub fn has_full_score(&self) -> bool {
        self.score.is_some_and(|score| self.max_score.is_none_or(|max| score.reaches(max.0)))
    }
}
