//! One test of a teacher's file of unit tests, run in a process of its own.

use super::TestRunner;
use crate::check::Verdict;
use crate::error::{Context, Error, Result};
use crate::judge::case::TestCase;
use crate::judge::test_run::TestRun;
use crate::program::unit_tests::{TestFiles, UnitEnding, UnitRun, UnitTest, UnitTestSetup};
use crate::sandbox::{End, RunOptions};
use crate::text::messages::message;
use crate::text::units::MB;
use crate::text::{clip, tail};

const MAX_OUTPUT: u64 = 16 * MB;
const SCRATCH: u64 = 64 * MB;

impl TestRunner<'_> {
    pub(super) fn run_unit_test(
        &self,
        case: &TestCase,
        test: &UnitTest,
        options: RunOptions,
    ) -> Result<Option<TestRun>> {
        let (Some(setup), Some(library)) = (&self.problem.unit_tests, &self.program.under_test) else {
            return Err(Error::judge("a unit test has no program to test"));
        };
        let limits = self.limits.resources(self.problem.limits.output.unwrap_or(MAX_OUTPUT), SCRATCH);
        let files = TestFiles::from_iter(case.files());
        let run = match UnitRun::new(&self.judge.builder, setup, library, test, &files, limits)? {
            Ok(run) => run,
            Err(said) => {
                let message = message!("test-file-not-compiled", file = &test.file, said = clip(&said, 800));
                return Ok(Some(TestRun {
                    reason: Some("TestsDoNotCompile".into()),
                    ..TestRun::saying(Verdict::WrongAnswer, message)
                }));
            }
        };
        let finished = self.judge.sandbox.run(&run.command, options)?;
        if finished.outcome.end == End::Cancelled {
            return Ok(None);
        }
        let stdout = finished.stdout.content.read(MAX_OUTPUT).or_judge("read the output")?;
        let (ending, printed) = run.ending(&finished, &String::from_utf8_lossy(&stdout))?;
        let mut outcome = finished.outcome.clone();
        outcome.stderr = UnitTestSetup::without_our_paths(&outcome.stderr);
        let test_run =
            match (TestRun::of_failure(&outcome, self.program.language(), self.limits.time), ending) {
                (Some(failure), _) if failure.verdict != Verdict::RuntimeError => failure,
                (_, Some(UnitEnding::Passed)) => TestRun::new(Verdict::Accepted, ""),
                (_, Some(UnitEnding::Failed(said))) => {
                    TestRun::new(Verdict::WrongAnswer, &self.program.with_real_names(&said))
                }
                (_, Some(UnitEnding::Crashed { reason, said })) => TestRun {
                    reason: Some(reason),
                    ..TestRun::new(Verdict::RuntimeError, &self.program.with_real_names(&said))
                },
                (Some(crash), None) => crash,
                (None, None) => TestRun {
                    reason: Some("EarlyExit".into()),
                    ..TestRun::ended(Verdict::RuntimeError, message!("ending-early"))
                },
            };
        let mut test_run = self.with_usage(test_run, &outcome, &crate::files::Content::empty())?;
        if let Some(evidence) = &mut test_run.evidence {
            evidence.printed = tail(&printed, super::STDERR_LINES, super::STDERR_BYTES).into();
            evidence.is_unit_test = true;
        }
        Ok(Some(test_run))
    }
}
