//! The line at which each crashing program goes wrong.

use super::results::{ClassResults, Crash};
use crate::cache::Key;
use crate::check::Verdict;
use crate::error::Result;
use crate::hunt::explain;
use crate::judge::{Judge, Judgement, PreparedProblem};
use crate::program::{CrashReason, Source};
use rayon::prelude::*;

/// Finds the line at which each program crashes. Errors are ignored, since no mark depends on the line.
pub fn add_all(judge: &Judge, problems: &[PreparedProblem], results: &mut ClassResults) {
    results.students.par_iter_mut().for_each(|student| {
        for (mark, prepared) in student.marks.iter_mut().zip(problems) {
            let judgement = student.results.iter().find(|judgement| judgement.problem == mark.problem);
            mark.crash = mark
                .source
                .as_ref()
                .zip(judgement)
                .and_then(|(source, judgement)| find(judge, prepared, source, judgement).ok()?);
        }
    });
}

pub fn find(
    judge: &Judge,
    prepared: &PreparedProblem,
    source: &Source,
    judgement: &Judgement,
) -> Result<Option<Crash>> {
    // A program that chose to exit with a failing status did not crash, so there is no line to find.
    let has_crashed = |at: &usize| {
        judgement.tests[*at].verdict == Verdict::RuntimeError
            && judgement.tests[*at].reason != Some(CrashReason::ExitStatus)
    };
    let Some(at) = (0..judgement.tests.len().min(prepared.cases.len())).find(has_crashed) else {
        return Ok(None);
    };
    let key = Key::Crash {
        source: crate::files::Digest::of(&(judge.source_digest(source), &source.renamed)),
        problem: prepared.digest()?,
    };
    if let Some(known) = judge.cache.record(key) {
        return Ok(known);
    }
    let found = explain(judge, prepared, source, &prepared.cases[at], &judgement.tests[at])?;
    let crash = found.file.zip(found.line).zip(found.defect).map(|((file, line), defect)| Crash {
        test: judgement.tests[at].name.clone(),
        file,
        line,
        code: found.code.unwrap_or_default(),
        cause: defect.message(),
        cause_for_secret_test: defect.message_for_secret_test(),
    });
    judge.cache.put_record(key, &crash);
    Ok(crash)
}
