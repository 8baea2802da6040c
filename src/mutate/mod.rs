//! Looks for holes in a problem's tests: wrong programs, one small change from a right one, that pass.

mod changes;

use crate::check::Verdict;
use crate::engine::{Job, Overrides, Stage};
use crate::error::{Error, Result};
use crate::hunt::{Counterexample, HuntOptions, Hunter, Purpose};
use crate::judge::{JudgeOptions, PreparedProblem, StopRule, Submission};
use crate::problem::{Example, Problem};
use crate::program::Source;
use changes::Mutant;
use serde::Serialize;
use std::time::Duration;

pub struct MutateRequest {
    pub overrides: Overrides,
    /// The time allowed for the hunt on each mutant that passes the tests.
    pub budget: Duration,
    pub seed: u64,
    /// The most mutants of one solution.
    pub limit: usize,
    /// Only solutions whose names contain one of these strings are mutated. An empty list selects all.
    pub solutions: Vec<String>,
}

/// The fields are those of the JSON document.
#[derive(Default, Serialize)]
pub struct Mutation {
    pub problem: String,
    /// The number of mutants that compile.
    pub mutants: usize,
    pub killed: usize,
    /// The number of surviving mutants for which a counterexample was found.
    pub holes: usize,
    pub survivors: Vec<Survivor>,
    /// Solutions that were not changed, and why.
    pub skipped: Vec<String>,
    /// Whether new inputs could be generated, to tell a hole in the tests from a mutant
    /// that is still correct.
    pub hunted: bool,
}

#[derive(Serialize)]
pub struct Survivor {
    pub solution: String,
    pub line: usize,
    pub change: String,
    /// An input that breaks the mutant, which proves a hole in the tests.
    pub counterexample: Option<Counterexample>,
    pub tried: usize,
}

pub fn run(job: &Job, problem: &Problem, request: &MutateRequest) -> Result<Mutation> {
    job.begin(Stage::Preparing);
    let (judge, mut prepared) = (&job.judge, job.prepare(problem, &request.overrides)?);
    prepared.problem.spec.checks.clear();
    let mut mutation =
        Mutation { problem: problem.spec.name.clone(), hunted: can_hunt(problem), ..Mutation::default() };
    let is_wanted =
        |name: &str| request.solutions.is_empty() || request.solutions.iter().any(|part| name.contains(part));
    let examples = prepared
        .problem
        .authoring
        .examples
        .iter()
        .filter(|example| example.expected.is_accepted() && is_wanted(&example.name));
    let mut has_solution = false;
    for Example { name, source, .. } in examples {
        job.begin(Stage::Mutating { solution: name });
        let usable = judge
            .load(source)
            .and_then(|source| judge.builder.ensure_installed(&source.language).map(|()| source));
        match usable.map(|source| (changes::mutants(&source, request.limit), source)) {
            Ok((Some(mutants), source)) => {
                has_solution = true;
                let verdicts = judge_mutants(job, &prepared, name, &source, &mutants)?;
                mutation.mutants +=
                    verdicts.iter().filter(|verdict| **verdict != Verdict::CompileError).count();
                let passing =
                    mutants.iter().zip(verdicts).filter(|(_, verdict)| *verdict == Verdict::Accepted);
                let passing = Vec::from_iter(passing.map(|(mutant, _)| mutant));
                mutation.survivors.extend(hunt_on(job, &prepared, name, &passing, request)?);
            }
            Ok((None, source)) => {
                mutation.skipped.push(format!("{name}: {} programs are not changed", source.language.name))
            }
            Err(cause) => mutation.skipped.push(format!("{name}: {cause}")),
        }
    }
    if !has_solution {
        return Err(Error::input(format!(
            "{} has no accepted solution in Rust, C, C++ or Python to change",
            problem.spec.name
        )));
    }
    mutation.killed = mutation.mutants - mutation.survivors.len();
    mutation.holes = mutation.survivors.iter().filter(|survivor| survivor.counterexample.is_some()).count();
    Ok(mutation)
}

/// Each mutant's verdict. The original is judged too, and must be accepted.
fn judge_mutants(
    job: &Job,
    prepared: &PreparedProblem,
    solution: &str,
    original: &Source,
    mutants: &[Mutant],
) -> Result<Vec<Verdict>> {
    let options = JudgeOptions { reuses_results: true, ..JudgeOptions::new(StopRule::AtFailure) };
    let sources = std::iter::once(original).chain(mutants.iter().map(|mutant| &mutant.source));
    let submissions =
        Vec::from_iter(sources.map(|source| Submission { prepared, source: source.clone(), options }));
    job.begin(Stage::JudgingMutants {
        solution,
        mutants: mutants.len(),
        tests: submissions.len() * prepared.cases.len(),
    });
    let judgements = job.judge_all(&submissions)?;
    if let Some(fault) = judgements.iter().find(|judgement| judgement.verdict == Verdict::JudgeError) {
        return Err(Error::judge(fault.message.clone().unwrap_or_default()).within(solution));
    } else if judgements[0].verdict != Verdict::Accepted {
        return Err(Error::input(format!("{solution} itself gets {}", judgements[0].verdict))
            .help("run `grade verify`"));
    }
    Ok(judgements[1..].iter().map(|judgement| judgement.verdict).collect())
}

/// Only a valid input proves a hole, so a hunt needs an input declaration, or a function's signature and
/// tests to guess one from.
fn can_hunt(problem: &Problem) -> bool {
    problem.authoring.input.is_some() || problem.spec.kind.signature().is_some()
}

fn hunt_on(
    job: &Job,
    prepared: &PreparedProblem,
    solution: &str,
    mutants: &[&Mutant],
    request: &MutateRequest,
) -> Result<Vec<Survivor>> {
    let options =
        HuntOptions { seed: request.seed, ..HuntOptions::new(prepared, request.budget, Purpose::Mutant) };
    let hunter =
        can_hunt(&prepared.problem).then(|| Hunter::new(&job.judge, prepared, options)).transpose()?;
    let survivor = |(at, mutant): (usize, &&Mutant)| {
        job.begin(Stage::HuntingOnMutant { solution, line: mutant.line, remaining: mutants.len() - at - 1 });
        let result = hunter.as_ref().map(|hunter| hunter.hunt(&mutant.source, &|_| {})).transpose()?;
        Ok(Survivor {
            solution: solution.into(),
            line: mutant.line,
            change: mutant.change.clone(),
            tried: result.as_ref().map_or(0, |result| result.tried),
            counterexample: result.and_then(|result| result.counterexample),
        })
    };
    mutants.iter().enumerate().map(survivor).collect()
}
