//! Judges many solutions, each on its own problem, and only those that have changed.

mod find;

pub use find::{Solution, have_own_problems, own_solutions, solutions_among};

use super::{SubmissionResult, SubmitRequest};
use crate::cache::Key;
use crate::check::Verdict;
use crate::engine::{Event, Job, Stage};
use crate::error::{Error, Fault, Result};
use crate::files::Digest;
use crate::judge::Judgement;
use crate::problem::sites::link::Link;
use crate::problem::{Problem, folder};
use crate::sync::lock;
use crate::text::messages::{Message, message};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, mpsc};

/// One solution, after it has been read and before anything has run.
enum Plan<'a> {
    Known(Box<SubmissionResult>),
    /// `digest` covers all that the result depends on.
    Judge {
        request: Box<SubmitRequest<'a>>,
        digest: Digest,
        blank: Box<SubmissionResult>,
    },
}

/// `settings` applies to every solution, but for its paths and its problem. `on_result` is told of the results in
/// the solutions' order, each as soon as it and those before it are known.
pub fn judge(
    job: &Job,
    solutions: &[Solution],
    settings: &SubmitRequest,
    on_result: &dyn Fn(&SubmissionResult) -> Result<()>,
) -> Result<Vec<SubmissionResult>> {
    job.begin(Stage::Preparing);
    let plans = job.twin(None)?.run(|quiet| Ok(plan_all(quiet, solutions, settings)))?;
    job.begin(Stage::JudgingSolutions { count: plans.len() });
    let (count, next) = (plans.len(), AtomicUsize::new(0));
    let plans = Vec::from_iter(plans.into_iter().map(|plan| Mutex::new(Some(plan))));
    let (sender, finished) = mpsc::channel();
    // Each solution has a job of its own, so that its warnings are its own and its builds are freed after it.
    std::thread::scope(|scope| {
        for sender in vec![sender; job.engine.slots.min(count)] {
            let (plans, next) = (&plans, &next);
            scope.spawn(move || {
                let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .map_while(|at| Some((at, lock(plans.get(at)?).take()?)));
                taken
                    .map(|(at, plan)| (at, carry_out(job, plan)))
                    .try_for_each(|result| sender.send(result).map_err(drop))
            });
        }
        let (mut results, mut waiting) = (Vec::new(), BTreeMap::new());
        for (at, result) in finished {
            job.ensure_not_cancelled()?;
            waiting.insert(at, result);
            job.advance(1);
            while let Some(result) = waiting.remove(&results.len()) {
                on_result(&result)?;
                results.push(result);
            }
        }
        Ok(results)
    })
}

fn plan_all<'a>(job: &Job, solutions: &'a [Solution], settings: &SubmitRequest<'a>) -> Vec<Plan<'a>> {
    let planned = Vec::from_par_iter(solutions.par_iter().map(|solution| plan(job, solution, settings)));
    let real =
        Vec::from_iter(solutions.iter().map(|solution| solution.path.canonicalize().unwrap_or_default()));
    let parts_of = HashMap::<_, _>::from_iter(real.iter().zip(planned.iter().map(|(_, parts)| parts)));
    // Of two files that use each other, either may be the solution.
    let is_mutual = |part: &PathBuf, whole| parts_of.get(part).is_some_and(|own| own.contains(whole));
    let pairs = parts_of.iter().flat_map(|(whole, parts)| parts.iter().map(move |part| (part, *whole)));
    let parts = HashSet::<PathBuf>::from_iter(
        pairs.filter(|(part, whole)| part == whole || !is_mutual(part, whole)).map(|(part, _)| part.clone()),
    );
    planned
        .into_iter()
        .zip(&real)
        .filter(|(_, path)| !parts.contains(*path))
        .map(|((plan, _), _)| plan)
        .collect()
}

/// Also gives the files that belong to the solution or to its problem, and so are no solutions themselves.
fn plan<'a>(job: &Job, solution: &'a Solution, settings: &SubmitRequest<'a>) -> (Plan<'a>, Vec<PathBuf>) {
    let path = &solution.path;
    let known = |problem: Option<&Problem>, error: &Error| {
        Plan::Known(unjudged(blank(job, path, problem), error).into())
    };
    let Some(name) = &solution.problem else {
        return (known(None, &Error::input(message!("no-link"))), Vec::new());
    };
    let request = SubmitRequest { problem: name, paths: vec![path.clone()], ..settings.clone() };
    let problem = match super::open(job, &request) {
        Ok(problem) => problem,
        Err(error) => return (known(None, &error), Vec::new()),
    };
    let mut parts = Vec::from_iter(
        problem.programs().filter(|_| !solution.is_linked()).filter_map(|spec| spec.path.canonicalize().ok()),
    );
    let source = match job
        .load_submissions(&problem, &request.paths, request.language)
        .map(|mut sources| sources.remove(0))
    {
        Ok(source) => source,
        Err(error) => return (known(Some(&problem), &error), parts),
    };
    if let Some(obstacle) = &problem.authoring.obstacle {
        return (known(Some(&problem), &obstacle.error), parts);
    }
    let own = path.canonicalize().ok();
    let link = Link::of(path);
    let is_for_another_problem = |file: &Path| {
        Link::of(file).is_some_and(|other| !link.as_ref().is_some_and(|own| own.is_same(&other)))
    };
    parts.extend(
        source
            .files_on_disk()
            .filter(|file| !is_for_another_problem(file))
            .filter_map(|file| file.canonicalize().ok())
            .filter(|file| Some(file) != own.as_ref()),
    );
    let pypy = job
        .judge
        .catalog
        .by_id("pypy3")
        .ok()
        .and_then(|pypy| job.judge.builder.fingerprint(&pypy, &Default::default()).ok());
    let digest = Digest::of(&(
        job.judge.source_digest(&source),
        pypy,
        problem.digest().ok(),
        format!("{request:?}"),
        job.tier().name(),
    ));
    let earlier = job.judge.cache.record(Key::Solution { digest }).filter(|_| !request.explains);
    let plan = match earlier {
        Some(earlier) => Plan::Known(SubmissionResult { unchanged: true, ..earlier }.into()),
        None => {
            Plan::Judge { request: request.into(), digest, blank: blank(job, path, Some(&problem)).into() }
        }
    };
    (plan, parts)
}

fn carry_out(job: &Job, plan: Plan) -> SubmissionResult {
    let (request, digest, blank) = match plan {
        Plan::Known(result) => return *result,
        Plan::Judge { request, digest, blank } => (request, digest, blank),
    };
    let warnings = Arc::new(Mutex::new(Vec::<Message>::new()));
    let heard = warnings.clone();
    let listener = Arc::new(move |event: Event| {
        if let Event::Warning(warning) = event {
            lock(&heard).push(warning);
        }
    });
    let mut result = match job.twin(Some(listener)).and_then(|own| own.run(|own| super::judge(own, &request)))
    {
        Ok(mut submitted) => submitted.results.remove(0),
        Err(error) => return unjudged(*blank, &error),
    };
    for warning in lock(&warnings).drain(..) {
        if !result.judgement.notes.contains(&warning) {
            result.judgement.notes.push(warning);
        }
    }
    // A judge error may be mended without a change to any file.
    if result.judgement.verdict != Verdict::JudgeError {
        job.judge.cache.put_record(Key::Solution { digest }, &result);
    }
    result
}

fn blank(job: &Job, path: &Path, problem: Option<&Problem>) -> SubmissionResult {
    let language =
        job.judge.catalog.by_file_name(&folder::file_name(path)).map(|language| language.id.clone());
    let name = problem.map_or("", |problem| &problem.spec.name);
    SubmissionResult::new(
        Judgement::of_nothing(name, path, &language.unwrap_or_default(), job.tier()),
        problem,
    )
}

fn unjudged(mut result: SubmissionResult, error: &Error) -> SubmissionResult {
    result.judgement = result.judgement.not_judged(error);
    if error.fault == Fault::Input {
        result.judgement.verdict = Verdict::Skipped;
    }
    result
}
