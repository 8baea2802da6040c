//! `grade hunt`: one user's program, against a problem or against a solution of their own.

use super::explain::{Explanation, explain};
use super::search::{Hunt, HuntResult};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::input::DeclarationText;
use crate::judge::HiddenProblem;
use crate::problem::{Example, Expectation, Problem, folder};
use crate::session::{Overrides, Session, Stage, case_for};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub struct HuntRequest<'a> {
    pub path: PathBuf,
    pub language: Option<&'a str>,
    pub problem: Option<&'a str>,
    /// A right solution, in place of the problem's reference.
    pub against: Option<PathBuf>,
    /// A file that declares the input.
    pub declaration: Option<&'a Path>,
    pub generator: Option<PathBuf>,
    pub overrides: Overrides,
    pub budget: Duration,
    pub seed: u64,
    pub explains: bool,
}

pub struct HuntOutcome {
    pub problem: HiddenProblem,
    pub result: HuntResult,
    pub explanation: Option<Explanation>,
}

pub fn run(session: &Session, request: &HuntRequest) -> Result<HuntOutcome> {
    let (judge, problem) = (&*session.judge, problem_for(session, request)?);
    let sources =
        session.load_submissions(&problem, std::slice::from_ref(&request.path), request.language)?;
    let generator = request.generator.as_deref().map(|path| session.load_helper(path)).transpose()?;
    session.begin(Stage::Preparing);
    let prepared = session.prepare_while_building(&problem, &request.overrides, &sources)?;
    let mut hunt = Hunt { seed: request.seed, ..Hunt::new(judge, &prepared, request.budget) };
    if generator.is_some() || request.declaration.is_some() {
        hunt.generators = Vec::from_iter(generator);
    }
    session.begin(Stage::Hunting);
    let result = hunt.run(&sources[0], &|inputs| session.advance(inputs))?;
    let explained = result.counterexample.as_ref().filter(|_| request.explains).map(|found| {
        let (case, _) = case_for(judge, &prepared, &found.input, "it")?;
        explain(judge, &prepared, &sources[0], &case)
    });
    let explanation = explained.transpose()?;
    if let Some(fault) = &result.fault {
        session.warn(format!("some inputs were passed over: {}", fault.message));
    }
    Ok(HuntOutcome { problem, result, explanation })
}

fn problem_for(session: &Session, request: &HuntRequest) -> Result<HiddenProblem> {
    let mut problem = match request.problem {
        Some(name) => session.open(name)?,
        None if request.declaration.is_none() && request.generator.is_none() => {
            return Err(Error::input("nothing says what an input looks like")
                .help("add --input FILE or --generator PROGRAM"));
        }
        None => session.hide(Problem { name: folder::stem(&request.path), ..Problem::default() }),
    };
    if let Some(path) = request.declaration {
        problem.input = Some(DeclarationText::read(path)?.into());
    }
    if let Some(path) = &request.against {
        let (source, expected) = (session.load_helper(path)?, Expectation::verdict(&[Verdict::Accepted]));
        let name = source.path.display().to_string();
        problem.examples.iter_mut().for_each(|example| example.is_reference = false);
        problem.examples.insert(0, Example { name, source, is_reference: true, expected, fallbacks: &[] });
    }
    Ok(problem)
}
