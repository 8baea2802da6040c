//! Judges a problem's example solutions.

use super::generator::under_pypy;
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::judge::{Executor, Judge, JudgeOptions, Judgement, PreparedProblem, StopRule, Submission};
use crate::problem::Example;
use crate::program::{CrashReason, SourceSpec};

/// An example's judgement, or why it cannot run here.
pub type ExampleRun = Result<Judgement>;

/// The example under PyPy, with Python 3 as its fallback. Gives `None` if the format's own tools would not run
/// the example under PyPy, or if PyPy is not installed.
pub fn with_pypy_first(judge: &Judge, example: &Example) -> Option<Example> {
    example.fallbacks.contains(&"pypy3").then_some(())?;
    Some(Example {
        source: under_pypy(judge, &example.source)?,
        fallbacks: if example.fallbacks.contains(&"python2") {
            &["python3", "python2"]
        } else {
            &["python3"]
        },
        ..example.clone()
    })
}

pub fn judge_examples(
    judge: &Judge,
    executor: &dyn Executor,
    prepared: &PreparedProblem,
    examples: &[&Example],
) -> Result<Vec<ExampleRun>> {
    judge_examples_until(judge, executor, prepared, examples, &|_| StopRule::AtStoppedRun)
}

/// As `judge_examples`, with `stop` choosing which failures end each example's tests.
pub fn judge_examples_until(
    judge: &Judge,
    executor: &dyn Executor,
    prepared: &PreparedProblem,
    examples: &[&Example],
    stop: &dyn Fn(&Example) -> StopRule,
) -> Result<Vec<ExampleRun>> {
    let as_filed = examples.iter().map(|example| (*example, example.source.clone()));
    let mut runs = judge_as(judge, executor, prepared, as_filed.collect(), stop)?;
    for fallback in ["python3", "python2", "pypy3"] {
        let deserves_retry = |at: &usize| {
            let is_missed =
                |run: &Judgement| !fits(examples[*at], run) && ["python3", "pypy3"].contains(&&*run.language);
            let could_help = |run: &Judgement| match fallback {
                // A solution that is meant to be too slow must not be made so by a slower Python.
                "python3" => run.verdict != Verdict::Accepted,
                "pypy3" => run.verdict == Verdict::TimeLimit,
                _ => true,
            };
            let needs_retry = |run: &Judgement| is_missed(run) && could_help(run);
            // PyPy may be broken, or missing on a worker, and then there is no judgement.
            examples[*at].fallbacks.contains(&fallback)
                && runs[*at].as_ref().map_or(fallback == "python3", needs_retry)
        };
        let places: Vec<usize> = (0..examples.len()).filter(deserves_retry).collect();
        let retry = |&at: &usize| {
            (examples[at], SourceSpec { language: Some(fallback.into()), ..examples[at].source.clone() })
        };
        for (&at, second) in
            places.iter().zip(judge_as(judge, executor, prepared, places.iter().map(retry).collect(), stop)?)
        {
            let was_unreadable = runs[at].as_ref().is_ok_and(is_unreadable);
            match second {
                Ok(second) if counts_instead(examples[at], &runs[at], &second) => runs[at] = Ok(second),
                Err(missing) if was_unreadable && fallback == "python2" => {
                    runs[at] = Err(missing.within("it looks like Python 2"))
                }
                _ => {}
            }
        }
    }
    Ok(runs)
}

fn is_unreadable(judgement: &Judgement) -> bool {
    judgement.verdict == Verdict::CompileError || judgement.reason == Some(CrashReason::NameError)
}

/// Whether an example's judgement under a fallback language replaces its first run.
fn counts_instead(example: &Example, first: &ExampleRun, second: &Judgement) -> bool {
    let Ok(first) = first else { return true };
    // A crash under PyPy alone, such as for a missing module, says nothing of the tests.
    let crashes_only_under_pypy = second.language == "python3"
        && first.verdict == Verdict::RuntimeError
        && second.verdict != Verdict::RuntimeError;
    fits(example, second) || is_unreadable(first) && !is_unreadable(second) || crashes_only_under_pypy
}

fn fits(example: &Example, judgement: &Judgement) -> bool {
    let wanted = example.expected.overall();
    if wanted.is_empty() { judgement.passed > 0 } else { wanted.contains(&judgement.verdict) }
}

fn judge_as(
    judge: &Judge,
    executor: &dyn Executor,
    prepared: &PreparedProblem,
    all: Vec<(&Example, SourceSpec)>,
    stop: &dyn Fn(&Example) -> StopRule,
) -> Result<Vec<ExampleRun>> {
    let (mut submissions, mut loaded) = (Vec::new(), Vec::new());
    for (example, spec) in all {
        let measures_to =
            example.expected.is_too_slow().then_some(prepared.problem.authoring.margins.too_slow);
        let options = JudgeOptions { reuses_results: true, measures_to, ..JudgeOptions::new(stop(example)) };
        loaded.push(
            judge
                .load(&spec)
                .map(|source| submissions.push(Submission { prepared, source, options }))
                .map_err(|error| match error.message.id.as_str() {
                    // The usual advice, to add --language, does not apply to a problem's own solutions.
                    "unknown-language" => {
                        Error::input("it is not in a known language").help("languages.toml adds languages")
                    }
                    _ => error,
                }),
        );
    }
    let mut judged = executor.judge_all(&submissions, &|_, _| {})?.into_iter().zip(&submissions);
    let run = |loaded: Result<()>| {
        loaded?;
        let (judgement, submission) = judged.next().ok_or(Error::judge("a judgement went missing"))?;
        if judgement.verdict == Verdict::JudgeError {
            executor.ensure_able(&submission.source.language)?;
        }
        Ok(judgement)
    };
    Ok(loaded.into_iter().map(run).collect())
}
