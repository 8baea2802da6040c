//! For each failing student, an input that breaks their program and gives no secret test away.

use super::results::{ClassResults, Mark, Student};
use crate::cache::Key;
use crate::class::flag::Flag;
use crate::engine::{Job, Stage};
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::hunt::{Counterexample, HuntOptions, Hunter, Purpose};
use crate::judge::PreparedProblem;
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Serialize, Deserialize)]
struct Outcome {
    counterexample: Option<Counterexample>,
    /// The program was run on new inputs, and not only on the samples.
    has_searched: bool,
}

/// Hunts for a counterexample to each failing program. A hunt that cannot be run gives a flag and no error,
/// since the marks do not depend on it.
pub fn add_all(job: &Job, problems: &[PreparedProblem], results: &mut ClassResults, budget: Duration) {
    for (at, prepared) in problems.iter().enumerate() {
        let (name, mut students) = (&prepared.problem.spec.name, failing_students(results, at));
        job.begin(Stage::HuntingForClass { programs: students.len() });
        let outcome =
            add(job, prepared, students.iter_mut().map(|student| &mut student.marks[at]).collect(), budget);
        for student in students.into_iter().filter(|student| student.marks[at].hunt_found_nothing) {
            student.flags.push(Flag::NoCounterexample { problem: name.clone() });
        }
        if let Err(error) = outcome {
            let flag = Flag::HuntStopped { problem: name.clone(), cause: error.to_message() };
            job.warn(flag.message());
            results.flags.push(flag);
        }
    }
}

/// The students whose program failed a test of the problem with this index.
fn failing_students(results: &mut ClassResults, problem: usize) -> Vec<&mut Student> {
    let has_failed = |student: &&mut Student| {
        let result = student.marks.get(problem).and_then(|mark| student.result(&mark.problem));
        result.is_some_and(|judgement| judgement.first_failure().is_some() && judgement.score.is_some())
    };
    results.students.iter_mut().filter(has_failed).collect()
}

pub fn add(job: &Job, prepared: &PreparedProblem, marks: Vec<&mut Mark>, budget: Duration) -> Result<()> {
    if marks.is_empty() {
        return Ok(());
    }
    let (judge, problem) =
        (&*job.judge, Digest::of(&(prepared.digest()?, prepared.problem.authoring.digest_for_new_inputs())));
    let hunter = Hunter::new(judge, prepared, HuntOptions::new(prepared, budget, Purpose::Student))?;
    let mut has_lacked_inputs = false;
    for mark in marks {
        let Some(source) = &mark.source else { continue };
        let key = Key::Counterexample { source: judge.source_digest(source), problem, budget };
        let outcome = match judge.cache.record(key) {
            Some(known) => known,
            None => {
                let result = hunter.hunt(source, &|_| {})?;
                let has_searched = result.has_tried_new_input;
                let outcome = Outcome { counterexample: result.counterexample, has_searched };
                judge.cache.put_record(key, &outcome);
                outcome
            }
        };
        mark.hunt_found_nothing = outcome.has_searched && outcome.counterexample.is_none();
        has_lacked_inputs |= !outcome.has_searched && outcome.counterexample.is_none();
        mark.counterexample = outcome.counterexample;
        job.advance(1);
    }
    if has_lacked_inputs || !hunter.can_draw() {
        let cause = "only its samples were tried, since no format could be guessed that allows more and gives no \
                     secret test away";
        return Err(Error::input(cause).help("add an [input] declaration; `grade infer` proposes one"));
    }
    Ok(())
}
