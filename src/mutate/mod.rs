//! Looks for holes in a problem's tests: wrong programs, one small change from a right one, that pass.

mod changes;

use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::hunt::{Counterexample, Hunt};
use crate::judge::{Engine, Job, Judge, Plan, Stop, Task};
use crate::language::Source;
use serde::Serialize;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

pub struct Settings {
    /// For the hunt on each mutant that passes.
    pub budget: Duration,
    pub seed: u64,
    /// The most mutants of one solution.
    pub limit: usize,
    /// Parts of the names of the solutions to change. Empty takes all.
    pub solutions: Vec<String>,
}

/// The fields are those of the JSON document.
#[derive(Default, Serialize)]
pub struct Mutation {
    pub problem: String,
    /// Those that compile.
    pub mutants: usize,
    pub killed: usize,
    /// Survivors with a counterexample.
    pub holes: usize,
    pub survivors: Vec<Survivor>,
    /// Solutions that were not changed, and why.
    pub skipped: Vec<String>,
    /// Whether new inputs could be made to tell a hole from an equivalent program.
    pub hunted: bool,
}

#[derive(Serialize)]
pub struct Survivor {
    pub solution: String,
    pub line: usize,
    pub change: String,
    /// An input that breaks it, which proves a hole in the tests.
    pub counterexample: Option<Counterexample>,
    pub tried: usize,
}

/// `progress` is told what is being done.
pub fn run(
    judge: &Judge,
    task: &Task,
    settings: &Settings,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Mutation> {
    let problem = &task.problem;
    let mut mutation =
        Mutation { problem: problem.name.clone(), hunted: problem.input.is_some(), ..Mutation::default() };
    let is_wanted = |name: &str| {
        settings.solutions.is_empty() || settings.solutions.iter().any(|part| name.contains(part))
    };
    let job = |source: &Source| Job {
        task,
        source: source.clone(),
        plan: Plan { reuses_results: true, ..Plan::new(Stop::AtFailure) },
    };
    let mut has_solution = false;
    for example in
        problem.examples.iter().filter(|example| example.expected.is_accepted() && is_wanted(&example.name))
    {
        progress(&format!("Changing {}", example.name));
        let usable = judge
            .load(&example.source)
            .and_then(|it| judge.builder.ensure_installed(&it.language).map(|()| it));
        let (source, mutants) = match usable.map(|source| (changes::mutants(&source, settings.limit), source))
        {
            Ok((Some(mutants), source)) => (source, mutants),
            Ok((None, source)) => {
                mutation
                    .skipped
                    .push(format!("{}: {} programs are not changed", example.name, source.language.name));
                continue;
            }
            Err(cause) => {
                mutation.skipped.push(format!("{}: {cause}", example.name));
                continue;
            }
        };
        has_solution = true;
        let jobs: Vec<Job> =
            std::iter::once(&source).chain(mutants.iter().map(|mutant| &mutant.source)).map(job).collect();
        let (done, tests) = (AtomicUsize::new(0), (jobs.len() * task.cases.len()).max(1));
        let judgements = judge.judge_all(&jobs, &|more| {
            let percent = (done.fetch_add(more, Relaxed) + more) * 100 / tests;
            progress(&format!("Judging {} mutants of {}: {percent}%", mutants.len(), example.name));
        })?;
        let mut to_hunt = judgements[1..].iter().filter(|it| it.verdict == Verdict::Accepted).count();
        if let Some(fault) = judgements.iter().find(|judgement| judgement.verdict == Verdict::JudgeError) {
            return Err(Error::judge(fault.message.clone().unwrap_or_default()).within(&example.name));
        } else if judgements[0].verdict != Verdict::Accepted {
            return Err(Error::input(format!("{} itself gets {}", example.name, judgements[0].verdict))
                .help("run `grade verify`"));
        }
        for (mutant, judgement) in
            mutants.iter().zip(&judgements[1..]).filter(|(_, it)| it.verdict != Verdict::CompileError)
        {
            mutation.mutants += 1;
            if judgement.verdict != Verdict::Accepted {
                mutation.killed += 1;
                continue;
            }
            to_hunt -= 1;
            progress(&format!("Hunting on {}:{}, with {to_hunt} more to come", example.name, mutant.line));
            let hunt = Hunt {
                seed: settings.seed,
                avoids_tests: true,
                is_hasty: true,
                ..Hunt::new(judge, task, settings.budget)
            };
            let findings = mutation.hunted.then(|| hunt.run(&mutant.source, &|_| {})).transpose()?;
            let (tried, counterexample) = findings.map_or((0, None), |it| (it.tried, it.counterexample));
            mutation.holes += usize::from(counterexample.is_some());
            mutation.survivors.push(Survivor {
                solution: example.name.clone(),
                line: mutant.line,
                change: mutant.change.clone(),
                counterexample,
                tried,
            });
        }
    }
    if !has_solution {
        return Err(Error::input(format!(
            "{} has no accepted solution in Rust, C, C++ or Python to change",
            problem.name
        )));
    }
    Ok(mutation)
}
