//! The command that runs one unit test, and what its end means.

use super::token::random_token;
use super::{Framework, TestFiles, UnitTest, UnitTestSetup, cargo, command, junit, python};
use crate::error::Result;
use crate::program::{BuildResult, Builder, Source};
use crate::sandbox::{Command, FinishedRun, ResourceLimits, Role};

#[derive(Debug, PartialEq)]
pub enum UnitEnding {
    Passed,
    /// An assertion failed, in these words.
    Failed(String),
    Crashed {
        reason: String,
        said: String,
    },
}

pub struct UnitRun<'a> {
    pub command: Command,
    setup: &'a UnitTestSetup,
    library: &'a Source,
    test: &'a UnitTest,
    token: String,
}

impl<'a> UnitRun<'a> {
    /// The inner error is the compiler's words on the test's file.
    pub fn new(
        builder: &Builder,
        setup: &'a UnitTestSetup,
        library: &'a Source,
        test: &'a UnitTest,
        files: &TestFiles,
        limits: ResourceLimits,
    ) -> Result<Result<Self, String>> {
        let token = random_token();
        let source = match setup.framework {
            Framework::Junit => &junit::with_tests(library, test, files)?,
            Framework::Cargo => &cargo::with_tests(library, test, files)?,
            _ => library,
        };
        let program = match builder.build(source)? {
            BuildResult::Ready(program) => program,
            BuildResult::Rejected(said) => return Ok(Err(cargo::with_real_name(&said, test))),
        };
        let mut command = match setup.framework {
            Framework::Pytest | Framework::Unittest => {
                python::command(&program, setup, library, test, limits)?
            }
            Framework::Junit => program.command(Role::Submission, &test.selector, limits)?,
            Framework::Cargo => cargo::command(&program, test, &token, limits)?,
            Framework::Command => command::for_test(builder, setup, library, test, &token, limits)?,
        };
        if matches!(setup.framework, Framework::Pytest | Framework::Unittest | Framework::Junit) {
            command.stdin = token.clone().into_bytes().into();
        }
        command.files.extend(files.0.clone());
        Ok(Ok(UnitRun { command, setup, library, test, token }))
    }

    /// How the test ended, if it did, and what was printed on the way.
    pub fn ending(&self, finished: &FinishedRun, stdout: &str) -> Result<(Option<UnitEnding>, String)> {
        let (printed, report) = match stdout.split_once(&format!("\u{1e}{} ", self.token)) {
            Some((printed, report)) => (printed, Some(report)),
            None => (stdout, None),
        };
        Ok(match self.setup.framework {
            Framework::Command => {
                (command::ending(self.setup, finished, self.test, &self.token)?, stdout.into())
            }
            Framework::Cargo => {
                let ending = |report| cargo::ending(report, &finished.outcome, self.library, self.test);
                (report.map(ending), cargo::without_harness_text(printed).into())
            }
            _ => (report.and_then(UnitEnding::of_report), printed.into()),
        })
    }
}

impl UnitEnding {
    /// A report is `passed`, `failed WORDS` or `crashed REASON WORDS`, and ends with a separator.
    pub(super) fn of_report(report: &str) -> Option<UnitEnding> {
        let (report, _) = report.split_once('\u{1e}')?;
        match report.split_once(' ').unwrap_or((report, "")) {
            ("passed", _) => Some(UnitEnding::Passed),
            ("failed", said) => Some(UnitEnding::Failed(said.into())),
            ("crashed", rest) => {
                let (reason, said) = rest.split_once(' ')?;
                Some(UnitEnding::Crashed { reason: crate::text::clip(reason, 60), said: said.into() })
            }
            _ => None,
        }
    }
}
