//! Baekjoon-style special judges.

use super::{ANSWER, CheckResult, CheckerOutput, Convention, INPUT, OUTPUT};
use crate::check::verdict::Verdict;
use crate::sandbox::End;

pub struct Baekjoon;

impl Convention for Baekjoon {
    /// The last argument is a submission number. We have none, so it is always 0.
    fn arguments(&self) -> &'static [&'static str] {
        &[INPUT, ANSWER, OUTPUT, "0"]
    }

    fn result(&self, output: &CheckerOutput) -> Result<CheckResult, String> {
        let said = &output.outcome.stderr;
        match output.outcome.end {
            End::Exited(0) => Ok(CheckResult::new(Verdict::Accepted, said)),
            // This is how Baekjoon's variant of testlib reports a mistake of the jury's own.
            End::Exited(3) if said.starts_with("FAIL") => {
                Err("found a fault in the test or in itself".into())
            }
            End::Exited(_) | End::Signalled(libc::SIGABRT) => {
                Ok(CheckResult::new(Verdict::WrongAnswer, said))
            }
            end => Err(end.to_string()),
        }
    }
}
