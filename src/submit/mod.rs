//! Judges a user's own submissions against one problem, or only runs one.

pub mod run;

use crate::check::Verdict;
use crate::error::{Fault, Result};
use crate::files::config;
use crate::hunt::{Explanation, explain};
use crate::judge::{HiddenProblem, Job, JudgeOptions, Judgement, PreparedProblem};
use crate::program::Source;
use crate::session::{Overrides, Session, Stage, case_for};
use crate::text::encoding;
use crate::text::messages::message;
use crate::text::units::show_time;
use std::path::{Path, PathBuf};

pub struct SubmitRequest<'a> {
    pub problem: &'a str,
    pub paths: Vec<PathBuf>,
    pub language: Option<&'a str>,
    pub overrides: Overrides,
    pub options: JudgeOptions,
    /// A file with one input, in place of the problem's tests. `-` is standard input.
    pub own_input: Option<&'a Path>,
    /// Run the first failing test again with checks, to name the line.
    pub explains: bool,
}

pub struct Submitted {
    /// One for each path.
    pub results: Vec<SubmissionResult>,
    pub problem: HiddenProblem,
}

/// The fields are those of the JSON document.
#[derive(serde::Serialize)]
pub struct SubmissionResult {
    #[serde(flatten)]
    pub judgement: Judgement,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

pub fn judge(session: &Session, request: &SubmitRequest) -> Result<Submitted> {
    let problem = session.open(request.problem)?;
    let sources = session.load_submissions(&problem, &request.paths, request.language)?;
    if problem.tests.iter().all(|test| test.is_sample) && !request.overrides.samples {
        problem.notes.iter().for_each(|note| session.warn(note));
    }
    problem.warnings.iter().for_each(|warning| session.warn(warning));
    let results = match prepare(session, &problem, &sources, request) {
        Ok(prepared) => judge_prepared(session, &prepared, &sources, request)?,
        Err(error) if error.fault == Fault::Judge => {
            let blank = |source| Judgement::blank(&problem, source, session.judge.sandbox.tier);
            let unjudged =
                |source| SubmissionResult { judgement: blank(source).not_judged(&error), explanation: None };
            sources.iter().map(unjudged).collect()
        }
        Err(error) => return Err(error),
    };
    session.judge.sandbox.ensure_not_cancelled()?;

    Ok(Submitted { results, problem })
}

/// The files and folders that a judgement depends on.
pub fn dependencies(session: &Session, request: &SubmitRequest) -> Result<Vec<PathBuf>> {
    let problem = session.open(request.problem)?;
    let folder = (!problem.is_unpacked).then(|| problem.folder.clone());
    Ok(request.paths.iter().cloned().chain(folder).collect())
}

fn prepare(
    session: &Session,
    problem: &HiddenProblem,
    sources: &[Source],
    request: &SubmitRequest,
) -> Result<PreparedProblem> {
    let own_input = request.own_input.map(read_input).transpose()?;
    session.begin(Stage::Preparing);
    let problem = &session.with_tests_reported_by(
        problem,
        &Vec::from_iter(sources),
        &request.overrides,
        request.options,
    )?;
    let mut prepared = session.prepare_while_building(problem, &request.overrides, sources)?;
    if let Some((name, text)) = own_input {
        let (case, warning) = case_for(&session.judge, &prepared, &text, &name)?;
        warning.into_iter().for_each(|warning| session.note(warning));
        prepared = prepared.with_only(case);
    }
    if prepared.time_is_inferred {
        let limit = show_time(prepared.time_limit());
        session.note(message!("inferred-limit", time = limit));
    }
    Ok(prepared)
}

fn judge_prepared(
    session: &Session,
    prepared: &PreparedProblem,
    sources: &[Source],
    request: &SubmitRequest,
) -> Result<Vec<SubmissionResult>> {
    // A problem with no reference has just had its unit tests run, to learn what they are.
    let has_just_run = prepared.problem.unit_tests.is_some() && !prepared.problem.has_reference();
    let options =
        JudgeOptions { reuses_results: request.options.reuses_results || has_just_run, ..request.options };
    let jobs = Vec::from_iter(sources.iter().map(|source| Job { prepared, source: source.clone(), options }));
    session.begin(Stage::Judging { tests: jobs.len() * prepared.cases.len() });
    let judgements = session.executor().judge_all(&jobs, &|tests| session.advance(tests))?;
    let with_explanation = |(judgement, source): (Judgement, &Source)| {
        let failed = judgement.tests.iter().position(|test| test.verdict.is_failure());
        let failed = failed.filter(|_| request.explains && judgement.verdict != Verdict::JudgeError);
        let explanation = failed.map(|at| {
            explain(&session.judge, prepared, source, &prepared.cases[at], judgement.tests[at].verdict)
        });
        Ok(SubmissionResult { judgement, explanation: explanation.transpose()? })
    };
    judgements.into_iter().zip(sources).map(with_explanation).collect()
}

/// Its name, and its text without the stray spaces that pasting adds.
pub fn read_input(path: &Path) -> Result<(String, String)> {
    let (name, file) = if path == Path::new("-") {
        ("stdin".into(), Path::new("/dev/stdin"))
    } else {
        (path.display().to_string(), path)
    };
    let text = encoding::decode(&config::read_bytes(file)?, &name).replace('\u{a0}', " ");
    Ok((name, text.lines().map(|line| format!("{}\n", line.trim_end())).collect()))
}
