//! The `sanitize` check: no test may show a memory error, undefined behaviour or a leak.

use super::{CheckRun, Finding};
use crate::error::{Error, Result};
use crate::judge::Checked;
use crate::text::clip;
use crate::text::messages::message;
use rayon::prelude::*;

/// Sanitizers slow a program down, so its time limit is multiplied by this factor.
const SANITIZER_TIME_FACTOR: u32 = 5;

impl CheckRun<'_> {
    pub(super) fn sanitize(&self) -> Result<Finding> {
        let CheckRun { judge, prepared, source, judgement, .. } = *self;
        // A language with no sanitizer build makes the same checks in every ordinary run.
        if source.language.compile_checked.is_none() {
            return Ok(Finding::Passed);
        }
        let time = prepared.limits_for(&source.language).time * SANITIZER_TIME_FACTOR;
        // Leaks are not looked for in a function, since the driver never frees the result that it is handed.
        let runner = match judge.checked_runner(
            prepared,
            source,
            time,
            prepared.problem.spec.kind.signature().is_none(),
        )? {
            Ok(runner) => runner,
            Err(ref rejection)
                if let Some(said) = rejection.as_verbatim()
                    && (said.contains("asan") || said.contains("ubsan")) =>
            {
                return Err(Error::judge(format!("the compiler has no sanitizers: {}", clip(said, 300)))
                    .help("install libasan and libubsan"));
            }
            Err(_) => {
                return Ok(Finding::ForTeacher(Some(message!("check-no-sanitizers"))));
            }
        };
        let ending = prepared.cases.par_iter().zip(&judgement.tests).filter(|(_, test)| !test.stopped);
        let fault = ending.find_map_first(|(case, _)| match runner.run_checked(source, case) {
            Ok(Checked::Fault { cause, place, .. }) => Some(Ok((cause, place))),
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        });
        let Some((cause, place)) = fault.transpose()? else { return Ok(Finding::Passed) };
        let cause = cause.message_for_secret_test();
        let cause = match place.map(|line| line.shown_in(source)) {
            Some(place) => message!("why-at", place = place, cause = cause),
            None => cause,
        };
        Ok(Finding::Failed(message!("check-sanitizer", fault = cause)))
    }
}
