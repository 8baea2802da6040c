//! For each failing student, an input that breaks their program and gives no secret test away.

use super::results::{ClassResults, Mark, Student};
use crate::error::{Error, Result};
use crate::hunt::Hunt;
use crate::judge::{Judge, Task};
use crate::store::{Digest, Shelf};
use std::time::Duration;

/// The marks on the problem with this number whose programs failed a test.
pub fn wanted(results: &mut ClassResults, problem: usize) -> Vec<&mut Mark> {
    let has_failed = |student: &&mut Student| {
        let result = student.marks.get(problem).and_then(|mark| student.result(&mark.problem));
        result.is_some_and(|it| it.first_failure().is_some() && it.score.is_some())
    };
    results.students.iter_mut().filter(has_failed).map(|student| &mut student.marks[problem]).collect()
}

/// `done` is called after each mark.
pub fn add(
    judge: &Judge,
    task: &Task,
    marks: Vec<&mut Mark>,
    budget: Duration,
    done: &dyn Fn(),
) -> Result<()> {
    if task.problem.input.is_none() && !marks.is_empty() {
        return Err(Error::input(
            "it has no [input] declaration, and a shrunk test would give a secret one away",
        ));
    }
    let (hunt, problem) = (
        Hunt { avoids_tests: true, is_for_students: true, ..Hunt::new(judge, task, budget) },
        task.digest()?,
    );
    for mark in marks {
        let Some(source) = &mark.source else { continue };
        let key = Digest::of(&("hunt", judge.source_digest(source), budget, problem));
        mark.counterexample = match judge.store.record(Shelf::Results, key) {
            Some(known) => known,
            None => {
                let found = hunt.run(source, &|_| {})?.counterexample;
                judge.store.put_record(Shelf::Results, key, &found);
                found
            }
        };
        done();
    }
    Ok(())
}
