//! For each failing student, an input that breaks their program and gives no secret test away.

use super::results::{ClassResults, Mark, Student};
use crate::cache::Key;
use crate::error::{Error, Result};
use crate::hunt::Hunt;
use crate::judge::PreparedProblem;
use crate::session::{Session, Stage};
use std::time::Duration;

/// A hunt that cannot be made is only a warning, since the marks stand without it.
pub fn add_all(
    session: &Session,
    problems: &[PreparedProblem],
    results: &mut ClassResults,
    budget: Duration,
) {
    for (at, prepared) in problems.iter().enumerate() {
        let marks = failing_marks(results, at);
        session.begin(Stage::HuntingForClass { programs: marks.len() });
        if let Err(error) = add(session, prepared, marks, budget) {
            session.warn(format!("hunting on {} stopped: {error}", prepared.problem.name));
        }
    }
}

/// The marks on the problem with this number whose programs failed a test.
fn failing_marks(results: &mut ClassResults, problem: usize) -> Vec<&mut Mark> {
    let has_failed = |student: &&mut Student| {
        let result = student.marks.get(problem).and_then(|mark| student.result(&mark.problem));
        result.is_some_and(|it| it.first_failure().is_some() && it.score.is_some())
    };
    results.students.iter_mut().filter(has_failed).map(|student| &mut student.marks[problem]).collect()
}

fn add(session: &Session, prepared: &PreparedProblem, marks: Vec<&mut Mark>, budget: Duration) -> Result<()> {
    let judge = &*session.judge;
    if prepared.problem.input.is_none() && !marks.is_empty() {
        return Err(Error::input(
            "it has no [input] declaration, and a shrunk test would give a secret one away",
        ));
    }
    let (hunt, problem) = (
        Hunt { avoids_tests: true, is_for_students: true, ..Hunt::new(judge, prepared, budget) },
        prepared.digest()?,
    );
    for mark in marks {
        let Some(source) = &mark.source else { continue };
        let key = Key::Counterexample { source: judge.source_digest(source), problem, budget };
        mark.counterexample = match judge.cache.record(key) {
            Some(known) => known,
            None => {
                let found = hunt.run(source, &|_| {})?.counterexample;
                judge.cache.put_record(key, &found);
                found
            }
        };
        session.advance(1);
    }
    Ok(())
}
