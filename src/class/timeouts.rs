//! What a class's timeouts cost, and what stopping programs early saves.

use super::results::Student;
use crate::check::Verdict;
use crate::judge::Judgement;
use crate::text::count;
use std::num::NonZeroUsize;

const SUGGESTED_TIMEOUTS: usize = 3;
/// A smaller saving is not worth a teacher's thought.
const LEAST_SAVING_MS: u64 = 1000;

pub fn note(students: &[Student], max_timeouts: Option<NonZeroUsize>) -> Option<String> {
    let judgements = || students.iter().flat_map(|student| &student.results);
    let after = |most: usize| {
        judgements().filter_map(move |judgement: &Judgement| {
            let last = judgement
                .tests
                .iter()
                .enumerate()
                .filter(|(_, test)| test.verdict == Verdict::TimeLimit)
                .nth(most - 1)?
                .0;
            Some(&judgement.tests[last + 1..]).filter(|rest| !rest.is_empty())
        })
    };
    if let Some(most) = max_timeouts {
        let (stopped, unrun) = (after(most.get()).count(), after(most.get()).flatten().count());
        return Some(format!(
            "a program is stopped after {}: that left {} of {} unrun, which earn nothing",
            count(most.get(), "timeout"),
            count(unrun, "test"),
            count(stopped, "program")
        ));
    }
    let saved_ms: u64 = after(SUGGESTED_TIMEOUTS).flatten().map(|test| test.time_ms).sum();
    let lowered = after(SUGGESTED_TIMEOUTS)
        .filter(|rest| rest.iter().any(|test| test.verdict == Verdict::Accepted))
        .count();
    (saved_ms >= LEAST_SAVING_MS).then(|| {
        format!(
            "--max-timeouts {SUGGESTED_TIMEOUTS} would have saved {} s of CPU time, and lowered {}",
            saved_ms / 1000,
            count(lowered, "mark")
        )
    })
}
