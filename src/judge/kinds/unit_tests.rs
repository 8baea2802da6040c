//! Runs each of a problem's files of unit tests once, and makes a `TestRun` of what its framework reports of
//! each test.

use super::{KindOfProblem, TestTask};
use crate::cache::Key;
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::files::{Content, Digest};
use crate::judge::case::TestCase;
use crate::judge::judgement::{Judgement, ReportedFile};
use crate::judge::options::{FinishedTest, JudgeOptions, OnTest};
use crate::judge::runner::{Passes, TestRunner};
use crate::judge::test_run::TestRun;
use crate::judge::{Judge, hint, schedule};
use crate::problem::JudgingSpec;
use crate::program::frameworks::{
    Ending, FileJob, FileRun, Report, TestLimits, UnitTest, UnitTestSetup, signs_of_tampering,
};
use crate::program::{BuildResult, CourseBuild, CrashReason, Source, file_of};
use crate::text::messages::message;
use crate::text::units::MB;
use crate::text::{clip, listing};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};

const MAX_OUTPUT: u64 = 16 * MB;
const SCRATCH: u64 = 64 * MB;

#[derive(Default)]
struct UnitTestRuns {
    /// One run for each test case.
    pub test_runs: Vec<TestRun>,
    /// One report for each file of tests.
    pub reported: Vec<ReportedFile>,
    pub tampering: BTreeSet<String>,
}

/// A framework runs a whole file, so no test is run pass by pass.
impl Passes for UnitTestSetup {}

impl KindOfProblem for UnitTestSetup {
    /// Only the submission is built here, so a compile error is the submission's own fault. Each test file is
    /// built with it later.
    fn build(
        &self,
        judge: &Judge,
        _: &JudgingSpec,
        source: Source,
        course: &CourseBuild,
    ) -> Result<BuildResult> {
        match self.library(source, &judge.catalog)? {
            Ok(library) => judge.builder.build(&library.built_as_in(course)),
            Err(message) => Ok(BuildResult::Rejected(message)),
        }
    }

    fn run_tests(&self, task: TestTask, judgement: &mut Judgement) -> Result<Vec<Option<TestRun>>> {
        let (spec, source) = (task.runner.spec, task.source);
        let runs = task.runner.run_unit_tests(task.cases, task.options, task.on_test)?;
        let test_runs =
            schedule::only_needed(spec, runs.test_runs.into_iter().map(Some).collect(), task.options);
        let verdicts = || test_runs.iter().flatten().map(|run| run.verdict).filter(|_| !source.is_trusted);
        let notes = &mut judgement.notes;
        if verdicts().any(|verdict| verdict == Verdict::Accepted) {
            let signs = Vec::from_iter(signs_of_tampering(source).into_iter().chain(runs.tampering));
            if !signs.is_empty() {
                notes.push(message!("note-tampering", signs = listing(signs)));
            }
        }
        if !task.cases.is_empty() && !runs.reported.iter().any(|file| file.is_loaded) && !source.is_trusted {
            notes.push(hint::of_unloaded_tests(source));
        }
        if verdicts().any(Verdict::is_failure) {
            let teachers: HashMap<_, _> =
                by_file(task.cases).into_iter().flat_map(|file| file[0].files()).collect();
            let is_replaced = |(name, bytes): &(&str, &[u8])| {
                teachers
                    .get(*name)
                    .is_some_and(|theirs| theirs.read(u64::MAX).is_ok_and(|theirs| theirs != *bytes))
            };
            notes.extend(
                source
                    .named_files()
                    .filter(is_replaced)
                    .map(|(name, _)| message!("note-replaced", file = name)),
            );
        }
        let unheeded = source.files.keys().filter(|name| file_of(name) == "conftest.py");
        notes.extend(unheeded.map(|name| message!("note-settings-left-out", file = name)));
        if !spec.tests_are_listed {
            judgement.reported = runs.reported;
        }
        Ok(test_runs)
    }
}

/// Splits the cases by test file. The tests of one file are always next to each other.
pub fn by_file(cases: &[TestCase]) -> Vec<&[TestCase]> {
    let file_of =
        |case: &TestCase| case.test.unit_test().map(|unit| (unit.file.clone(), case.test.is_sample));
    cases.chunk_by(|one, next| file_of(one) == file_of(next)).collect()
}

impl TestRunner<'_> {
    fn run_unit_tests(
        &self,
        cases: &[TestCase],
        options: JudgeOptions,
        on_test: OnTest,
    ) -> Result<UnitTestRuns> {
        let files = by_file(cases);
        let starts = files.iter().scan(0, |next, file| Some(std::mem::replace(next, *next + file.len())));
        let judge_file = |(cases, start): (&&[TestCase], usize)| {
            let run = self.run_test_file(cases, options)?;
            let by_id =
                HashMap::from_iter(run.tests.iter().map(|(test, report)| (&*test.id, (test, report))));
            let wanted = cases.iter().filter_map(|case| case.test.unit_test());
            let test_runs =
                wanted.map(|test| self.test_run(test, &run, &by_id)).collect::<Result<Vec<_>>>()?;
            for (test, test_run) in (start..).zip(&test_runs) {
                on_test(FinishedTest { test, verdict: test_run.verdict });
            }
            Ok((run, test_runs))
        };
        let mut all = UnitTestRuns::default();
        let judged = files.par_iter().zip(Vec::from_iter(starts)).with_max_len(1).map(judge_file);
        for (run, test_runs) in judged.collect::<Result<Vec<_>>>()? {
            all.test_runs.extend(test_runs);
            let ran = run.tests.iter().filter(|(_, report)| report.ending != Ending::Skipped);
            all.reported.push(ReportedFile {
                is_loaded: run.not_loaded.is_none(),
                tests: ran.map(|(test, _)| test.clone()).collect(),
                lacking: run.lacking().cloned().collect(),
            });
            all.tampering.extend(run.tampering);
        }
        if all.test_runs.iter().any(|run| run.verdict == Verdict::Accepted) {
            for (case, run) in cases.iter().zip(&mut all.test_runs).filter(|_| self.spec.tests_are_listed) {
                // A test with no id stands for a file whose tests could not be listed. The number of its
                // tests is unknown, and so is the share of the points that the other files are worth.
                let unlisted = case.test.unit_test().filter(|unit| unit.id.is_empty());
                run.doubt = unlisted
                    .map(|unit| message!("doubt-unlisted-file", file = &unit.file))
                    .or(run.doubt.take());
            }
        }
        Ok(all)
    }

    /// `cases` are the tests of one file.
    pub fn run_test_file(&self, cases: &[TestCase], options: JudgeOptions) -> Result<FileRun> {
        let (judge, first) =
            (self.judge, cases.first().and_then(|case| Some((case, case.test.unit_test()?))));
        let (source, setup) = (self.program.source(), self.spec.kind.unit_tests());
        let (Some(setup), Some((case, unit))) = (setup, first) else {
            return Err(Error::judge("a unit test has no program to test"));
        };
        let framework = setup.framework();
        let known = cases.iter().filter_map(|case| case.test.unit_test()).filter(|test| !test.id.is_empty());
        let expected = Vec::from_iter(known.filter(|_| framework.uses_expected_tests()));
        let each = self
            .stopped_at(self.limits.time)
            .limits
            .resources(self.spec.limits.output.unwrap_or(MAX_OUTPUT), SCRATCH);
        let limits = TestLimits {
            each,
            cutoff: self.limits.cutoff,
            max_timeouts: options.max_timeouts.map(usize::from),
        };
        let job = FileJob {
            builder: &judge.builder,
            sandbox: &judge.sandbox,
            cache: &judge.cache,
            catalog: &judge.catalog,
            setup,
            source,
            program: &self.program,
            file: &unit.file,
            teachers_files: case.files().collect(),
            expected: &expected,
            limits,
        };
        let expected_ids = Vec::from_iter(expected.iter().map(|test| &test.id));
        let run = Digest::of(&(
            setup,
            &unit.file,
            case.digest_of_files()?,
            expected_ids,
            limits,
            framework.tools(&job)?,
        ));
        let key = Key::TestFileRun { program: self.program.key, run };
        let is_plain = self.program.is_plain();
        if let Some(known) = judge.cache.record(key).filter(|_| options.reuses_results && is_plain) {
            return Ok(known);
        }
        let mut run = framework.run(&job)?;
        for (test, _) in &mut run.tests {
            test.file.clone_from(&unit.file);
        }
        case.ensure_unchanged()?;
        // A runtime that cannot start looks the same as a program that crashes as it is loaded.
        if run.not_loaded.as_ref().is_some_and(|report| report.ending == Ending::Died) {
            judge.builder.ensure_working_for(&self.program)?;
        }
        if is_plain {
            judge.cache.put_record(key, &run);
        }
        Ok(run)
    }

    fn test_run(
        &self,
        wanted: &UnitTest,
        run: &FileRun,
        by_id: &HashMap<&str, (&UnitTest, &Report)>,
    ) -> Result<TestRun> {
        let first_failure =
            || run.tests.iter().find(|(_, report)| !report.is_pass() && report.ending != Ending::Skipped);
        let own = match wanted.id.is_empty() {
            true if run.not_loaded.is_some() => None,
            true => first_failure().or(run.tests.first()).map(|(test, report)| (test, report)),
            false => by_id.get(&*wanted.id).copied(),
        };
        let test_run = match (own, &run.not_loaded) {
            (Some((test, report)), _) if report.is_pass() && test.parts < wanted.parts => {
                self.as_test_run(&Report { ending: Ending::Skipped, ..report.clone() }, wanted)?
            }
            (Some((_, report)), _) | (None, Some(report)) => self.as_test_run(report, wanted)?,
            (None, None) => TestRun::saying(Verdict::WrongAnswer, message!("test-not-reported")),
        };
        let is_reference = self.program.source().is_trusted;
        Ok(match wanted.reference_fails.as_ref().filter(|_| test_run.verdict.is_failure() && !is_reference) {
            Some(cause) => {
                TestRun::faulted(&Error::judge(format!("the reference solution fails it too: {cause}")))
            }
            None => test_run,
        })
    }

    fn as_test_run(&self, report: &Report, test: &UnitTest) -> Result<TestRun> {
        let said = |words: &str| self.program.with_real_names(words);
        let failure = TestRun::of_failure(&report.outcome, self.program.language(), self.limits.time);
        let share = report.share.filter(|share| share.is_finite() && failure.is_none());
        let test_run = match (failure, &report.ending) {
            (Some(failure), _) => failure,
            (None, Ending::Passed) if report.is_pass() => TestRun::new(Verdict::Accepted, ""),
            (None, Ending::Passed) => {
                let percent = crate::text::units::show_points(100.0 * share.unwrap_or_default());
                TestRun::saying(Verdict::WrongAnswer, message!("test-partly-passed", percent = percent))
            }
            (None, Ending::Failed(words)) => TestRun::new(Verdict::WrongAnswer, &said(words)),
            (None, Ending::Crashed { reason, said: words }) => {
                TestRun { reason: Some(reason.clone()), ..TestRun::new(Verdict::RuntimeError, &said(words)) }
            }
            (None, Ending::Skipped) => TestRun::saying(Verdict::WrongAnswer, message!("test-skipped")),
            (None, Ending::DoesNotCompile(words)) => {
                let message =
                    message!("test-file-not-compiled", file = &test.file, said = clip(&said(words), 800));
                TestRun {
                    reason: Some(CrashReason::TestsDoNotCompile),
                    ..TestRun::saying(Verdict::WrongAnswer, message)
                }
            }
            (None, Ending::Died) => TestRun {
                reason: Some(CrashReason::EarlyExit),
                ..TestRun::ended(Verdict::RuntimeError, message!("ending-early"))
            },
            (None, Ending::Unknown) => {
                let doubt = message!("doubt-test-not-run-alone");
                TestRun { doubt: Some(doubt.clone()), ..TestRun::saying(Verdict::WrongAnswer, doubt) }
            }
        };
        let mut test_run =
            self.with_usage(TestRun { own_share: share, ..test_run }, &report.outcome, &Content::empty())?;
        if let Some(evidence) = &mut test_run.evidence {
            (evidence.printed, evidence.is_unit_test) = (self.last_lines(&report.printed), true);
        }
        Ok(test_run)
    }
}
