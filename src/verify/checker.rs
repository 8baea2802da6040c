//! Tries a checker program on the answers, and on outputs that cannot be right.

use super::findings::{Finding, ProblemReport};
use crate::cache::Key;
use crate::check::Verdict;
use crate::error::{Context, Result};
use crate::files::Content;
use crate::judge::{Judge, PreparedProblem, TestCase};
use rayon::prelude::*;

const TESTS_WITH_JUNK: usize = 5;
const JUNK: [(&str, &[u8]); 2] = [("an empty output", b""), ("garbage", b"%$ -qz 7x !?\n\xff\xfe#\n")];

pub fn check(judge: &Judge, prepared: &PreparedProblem, report: &mut ProblemReport) {
    let problem = &prepared.problem;
    let Some(checker) = problem.spec.checkers.first().filter(|_| problem.spec.kind.interactor().is_none())
    else {
        return;
    };
    let finding = |message: String| Finding::new(message).about(problem, &checker.source.path);
    if problem.authoring.policies.answers_are_outputs {
        let rulings: Vec<_> =
            prepared.cases.par_iter().map(|case| result(judge, prepared, case, case.answer())).collect();
        for (case, result) in prepared.cases.iter().zip(rulings) {
            match result {
                Ok(Some((verdict, words))) if verdict != Verdict::Accepted && case.answer().size() > 0 => {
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
    let answered: Vec<&TestCase> = prepared.cases.iter().filter(|case| case.answer().size() > 1).collect();
    for (name, junk) in JUNK {
        let tried = match answered.is_empty() {
            true => prepared.cases.iter().take(TESTS_WITH_JUNK).collect(),
            false => answered[..answered.len().min(TESTS_WITH_JUNK)].to_vec(),
        };
        let fault =
            tried.into_iter().find_map(|case| match result(judge, prepared, case, &junk.to_vec().into()) {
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

fn result(
    judge: &Judge,
    prepared: &PreparedProblem,
    case: &TestCase,
    output: &Content,
) -> Result<Option<(Verdict, String)>> {
    let key = Key::CheckResult {
        checking: prepared.jury.digest_with(&prepared.problem.spec),
        test: case.digest()?,
        output: output.digest().or_judge("read an output")?,
    };
    if let Some(known) = judge.cache.record(key) {
        return Ok(known);
    }
    let result = judge.check(prepared, case, output)?.map(|result| match result.earns_nothing() {
        true => (Verdict::WrongAnswer, result.message),
        false => (result.verdict, result.message),
    });
    judge.cache.put_record(key, &result);
    Ok(result)
}
