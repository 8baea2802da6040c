//! Baekjoon-style special judges.

use super::{ANSWER, Dialect, INPUT, OUTPUT, Ruling, Testimony};
use crate::check::Verdict;
use crate::sandbox::End;

pub struct Baekjoon;

impl Dialect for Baekjoon {
    /// The last is a submission number, which we do not have.
    fn arguments(&self) -> &'static [&'static str] {
        &[INPUT, ANSWER, OUTPUT, "0"]
    }

    fn ruling(&self, testimony: &Testimony) -> Result<Ruling, String> {
        let said = &testimony.outcome.stderr;
        match testimony.outcome.end {
            End::Exited(0) => Ok(Ruling::new(Verdict::Accepted, said)),
            // Its variant of testlib reports the jury's own mistakes so.
            End::Exited(3) if said.starts_with("FAIL") => {
                Err("found a fault in the test or in itself".into())
            }
            End::Exited(_) | End::Signalled(libc::SIGABRT) => Ok(Ruling::new(Verdict::WrongAnswer, said)),
            end => Err(end.to_string()),
        }
    }
}
