//! Tries a checker program on the answers, and on outputs that cannot be right.

use super::findings::{Finding, ProblemReport};
use crate::check::Verdict;
use crate::error::Result;
use crate::judge::{Case, Judge, Task};
use crate::problem::Format;
use crate::store::Content;
use crate::store::{Digest, Shelf};
use rayon::prelude::*;

const TESTS_WITH_JUNK: usize = 5;
const JUNK: [(&str, &[u8]); 2] = [("an empty output", b""), ("garbage", b"%$ -qz 7x !?\n\xff\xfe#\n")];

pub fn check(judge: &Judge, task: &Task, report: &mut ProblemReport) {
    let problem = &task.problem;
    let Some(checker) = problem.checkers.first().filter(|_| problem.interactor.is_none()) else { return };
    let finding = |message: String| Finding::new(message).about(problem, &checker.source.path);
    // In a package, the answer file is only a hint for the checker.
    if problem.format == Format::Grade {
        let rulings: Vec<_> =
            task.cases.par_iter().map(|case| ruling(judge, task, case, &case.answer)).collect();
        for (case, ruling) in task.cases.iter().zip(rulings) {
            match ruling {
                Ok(Some((verdict, words))) if verdict != Verdict::Accepted && case.answer.size() > 0 => {
                    let message = format!(
                        "test {}: the checker rejects the test's own answer: {words}",
                        case.test.name
                    );
                    report.warnings.push(finding(message));
                }
                Ok(_) => {}
                Err(error) => report.add_fault(&error.within(format!("test {}", case.test.name))),
            }
        }
    }
    let answered: Vec<&Case> = task.cases.iter().filter(|case| case.answer.size() > 1).collect();
    for (name, junk) in JUNK {
        let tried = match answered.is_empty() {
            true => task.cases.iter().take(TESTS_WITH_JUNK).collect(),
            false => answered[..answered.len().min(TESTS_WITH_JUNK)].to_vec(),
        };
        let fault =
            tried.into_iter().find_map(|case| match ruling(judge, task, case, &junk.to_vec().into()) {
                Ok(Some((Verdict::Accepted, _))) => {
                    Some(format!("the checker accepts {name} on test {}", case.test.name))
                }
                Ok(_) => None,
                Err(error) => {
                    Some(format!("{name} on test {} would be a judge error: {error}", case.test.name))
                }
            });
        report.warnings.extend(fault.map(finding));
    }
}

fn ruling(judge: &Judge, task: &Task, case: &Case, output: &Content) -> Result<Option<(Verdict, String)>> {
    let key = Digest::of(&("ruling", task.fingerprint(), case.digest()?, output.digest().ok()));
    if let Some(known) = judge.store.record(Shelf::Results, key) {
        return Ok(known);
    }
    let ruling = judge.check(task, case, output)?.map(|ruling| match ruling.earns_nothing() {
        true => (Verdict::WrongAnswer, ruling.message),
        false => (ruling.verdict, ruling.message),
    });
    judge.store.put_record(Shelf::Results, key, &ruling);
    Ok(ruling)
}
