//! Judges a class's programs, once each problem has been prepared and has shown itself sound.

use super::assignment::Assignment;
use super::submissions::{Class, Judgements};
use crate::check::Verdict;
use crate::class::flag::Flag;
use crate::engine::{Job, Overrides, Stage, fault_of_grader};
use crate::error::Result;
use crate::judge::{
    EvidenceOptions, JudgeOptions, Judgement, PreparedProblem, StopRule, Submission, TestResult,
};
use crate::problem::Problem;
use crate::text::some_of;
use std::collections::HashSet;

pub struct JudgedClass {
    /// One prepared problem for each exercise.
    pub prepared: Vec<PreparedProblem>,
    pub judgements: Judgements,
    /// For each problem whose reference fails, why none of its marks is final.
    pub flags: Vec<Flag>,
    pub notes: Vec<String>,
}

pub fn options_for(assignment: &Assignment) -> JudgeOptions {
    JudgeOptions {
        reuses_results: true,
        evidence: EvidenceOptions { of_all_failures: true, ..EvidenceOptions::default() },
        max_timeouts: assignment.max_timeouts,
        ..JudgeOptions::new(StopRule::Never)
    }
}

/// The prepared problem, and either why no mark for it can be final, or any note on how that was checked.
pub fn prepare_soundly(
    job: &Job,
    problem: &Problem,
    overrides: &Overrides,
    checks_reference: bool,
) -> Result<(PreparedProblem, Result<Option<String>>)> {
    let ready = job.prepare(problem, overrides)?;
    let ready = job.without_disputed_tests(&ready)?.unwrap_or(ready);
    let soundness = if checks_reference {
        job.check_reference(&ready)?
    } else {
        fault_of_grader(&ready).map_or(Ok(None), Err)
    };
    Ok((ready, soundness))
}

pub fn prepare_and_judge(
    job: &Job,
    class: &Class,
    problems: &[Problem],
    overrides: &Overrides,
    checks_references: bool,
) -> Result<JudgedClass> {
    job.begin(Stage::Preparing);
    let batch = Vec::from_iter(class.programs().map(|(at, source)| (&problems[at].spec, source)));
    let options = options_for(class.assignment);
    std::thread::scope(|scope| {
        // The first build starts on a thread outside rayon's pool, so that judging need not wait for it. If
        // the thread cannot be started, judging makes that build itself.
        if !job.is_remote() && rayon::current_num_threads() > 1 {
            let _ = std::thread::Builder::new().spawn_scoped(scope, || job.judge.build_ahead(&batch));
        }
        let (mut prepared, mut faults, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for (at, problem) in problems.iter().enumerate() {
            let sources =
                Vec::from_iter(class.programs().filter(|(own, _)| *own == at).map(|(_, source)| source));
            let problem = job.with_tests_reported_by(problem, &sources, overrides, options)?;
            let (ready, soundness) = prepare_soundly(job, &problem, overrides, checks_references)?;
            faults.push(soundness.map(|note| notes.extend(note)).err());
            prepared.push(ready);
        }
        let (sound, unsound): (Vec<_>, Vec<_>) =
            class.program_ids().into_iter().partition(|id| faults[id.problem].is_none());
        let submissions = Vec::from_iter(sound.iter().map(|&id| Submission {
            prepared: &prepared[id.problem],
            source: class.source(id).clone(),
            options,
        }));
        job.begin(Stage::JudgingClass {
            tests: submissions.iter().map(|submission| submission.prepared.cases.len()).sum(),
        });
        let judged = job.judge_all(&submissions)?;
        let unjudged = unsound.into_iter().filter_map(|id| {
            let blank = Judgement::blank(&prepared[id.problem].problem.spec, class.source(id), job.tier());
            Some((id, blank.not_judged(faults[id.problem].as_ref()?)))
        });
        let judgements = sound.into_iter().zip(judged).chain(unjudged).collect();
        let flags = faults.iter().flatten().map(|fault| Flag::JudgeError(fault.to_message())).collect();
        Ok(JudgedClass { prepared, judgements, flags, notes })
    })
}

/// Flags the tests that no program passes, if the problem has no reference solution. Without a reference,
/// nothing shows that those tests can be passed at all.
pub fn failed_by_everyone(judgements: &Judgements, at: usize, problem: &Problem) -> Option<Flag> {
    let has_run =
        |judgement: &&Judgement| ![Verdict::CompileError, Verdict::JudgeError].contains(&judgement.verdict);
    let own = judgements.iter().filter(|(id, _)| id.problem == at).map(|(_, judgement)| judgement);
    let ran = Vec::from_iter(own.filter(has_run));
    // The tests go by their names, since a course's own grader may report other tests for each hand-in.
    let tests = || ran.iter().flat_map(|judgement| &judgement.tests);
    let mut settled = HashSet::<&String>::from_iter(
        tests().filter(|test| test.verdict == Verdict::Accepted).map(|test| &test.name),
    );
    let is_own = |test: &&TestResult| problem.spec.kind.grader().is_none() || test.max_score.is_some();
    let failures = tests().filter(|test| test.verdict.is_failure()).filter(is_own);
    let names = some_of(Vec::from_iter(failures.map(|test| &test.name).filter(|name| settled.insert(name))));
    (!problem.has_reference() && !names.is_empty())
        .then(|| Flag::FailedByEveryone { problem: problem.spec.name.clone(), tests: names })
}
