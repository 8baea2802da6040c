//! `grade hunt`: one user's program, against a problem or against a solution of their own.

use super::explain::{Explanation, explain};
use super::guess;
use super::hunter::{HuntOptions, Hunter, Purpose};
use super::search::HuntResult;
use crate::check::{OtherAnswers, Protocol, Verdict};
use crate::engine::{Job, Overrides, Stage};
use crate::error::{Error, Result};
use crate::input::{DeclarationText, DeclaredFunction};
use crate::problem::{CheckerSpec, Example, Expectation, JudgingSpec, Problem, Remedy, Validator, folder};
use crate::text::messages::{Message, message};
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
    pub validator: Option<PathBuf>,
    pub checker: Option<(PathBuf, Protocol)>,
    pub overrides: Overrides,
    pub budget: Duration,
    pub seed: u64,
    pub explains: bool,
}

impl HuntRequest<'_> {
    /// A hunt with no problem yet, and the same inputs each time.
    pub fn new(path: &Path, budget: Duration) -> Self {
        let (language, problem, against, declaration, generator, validator, checker, overrides) =
            Default::default();
        HuntRequest {
            path: path.into(),
            language,
            problem,
            against,
            declaration,
            generator,
            validator,
            checker,
            overrides,
            budget,
            seed: 1,
            explains: false,
        }
    }
}

pub struct HuntOutcome {
    pub problem: Problem,
    pub result: HuntResult,
    pub explanation: Option<Explanation>,
    /// The reasons to doubt the result, such as that the problem has no checker.
    pub caveats: Vec<Message>,
}

pub fn run(job: &Job, request: &HuntRequest) -> Result<HuntOutcome> {
    let (judge, problem) = (&*job.judge, problem_for(job, request)?);
    let sources = job.load_submissions(&problem, std::slice::from_ref(&request.path), request.language)?;
    let generator = request.generator.as_deref().map(|path| job.load_helper(path)).transpose()?;
    job.begin(Stage::Preparing);
    let prepared = job.prepare_while_building(&problem, &request.overrides, &sources)?;
    let mut options = HuntOptions {
        seed: request.seed,
        ..HuntOptions::new(&prepared, request.budget, Purpose::OwnProgram)
    };
    if generator.is_some() || request.declaration.is_some() {
        options.generators = Vec::from_iter(generator);
    }
    let hunter = Hunter::new(judge, &prepared, options)?;
    job.begin(Stage::Hunting);
    let result = hunter.hunt(&sources[0], &|inputs| job.advance(inputs))?;
    let explained = result
        .counterexample
        .as_ref()
        .filter(|_| request.explains)
        .map(|found| explain(judge, &prepared, &sources[0], &found.case(&hunter.settings), &found.test));
    let explanation = explained.transpose()?;
    if let Some(fault) = &result.fault {
        job.warn(message!("hunt-passed-over", cause = &fault.message));
    }
    if let Some(dispute) = &result.dispute {
        job.warn(dispute.clone());
    }
    let is_wrong_answer =
        result.counterexample.as_ref().is_some_and(|found| found.verdict == Verdict::WrongAnswer);
    let doubt = result.counterexample.as_ref().and_then(|found| found.doubt.clone());
    let of_checker = (is_wrong_answer && may_lack_checker(&problem)).then(|| message!("hunt-no-checker"));
    let is_blind =
        hunter.settings.comparison.other_answers == OtherAnswers::Any && problem.spec.checkers.is_empty();
    let of_blindness =
        (is_blind && result.counterexample.is_none()).then(|| message!("hunt-answers-unchecked"));
    let caveats =
        doubt.into_iter().chain(result.remarks.clone()).chain(of_checker).chain(of_blindness).collect();
    Ok(HuntOutcome { problem, result, explanation, caveats })
}

/// A setter's package would have a checker if it needed one. Loose tests and imported samples would not.
fn may_lack_checker(problem: &Problem) -> bool {
    !problem.authoring.policies.has_any_checker_it_needs
        && problem.spec.checkers.is_empty()
        && !problem.spec.kind.is_interactive()
}

fn problem_for(job: &Job, request: &HuntRequest) -> Result<Problem> {
    let mut problem = match request.problem {
        Some(name) => job.open(name)?,
        None if request.declaration.is_none() && request.generator.is_none() => {
            return Err(Error::input(message!("hunt-no-format")).help(message!("hunt-give-format")));
        }
        None => Problem {
            spec: JudgingSpec { name: folder::stem(&request.path), ..JudgingSpec::default() },
            ..Problem::default()
        },
    };
    if let Some(path) = request.declaration {
        let examples = || {
            let inputs = job.inputs(&problem).into_iter().flatten().collect::<Vec<_>>();
            problem
                .spec
                .kind
                .signature()
                .into_iter()
                .flat_map(|signature| guess::arguments_in(signature, &inputs))
                .collect()
        };
        let function = problem
            .spec
            .kind
            .signature()
            .map(|signature| DeclaredFunction { signature, examples: &examples });
        problem.authoring.input = Some(DeclarationText::read(path, function, &job.user_files)?.into());
    }
    if let Some(path) = &request.validator {
        problem.authoring.policies.has_contributed_inputs = false;
        problem
            .authoring
            .validators
            .push(Validator { source: job.load_helper(path)?, valid_statuses: &[0, 42] });
    }
    if let Some((path, protocol)) = &request.checker {
        problem.authoring.obstacle.take_if(|obstacle| obstacle.remedy == Remedy::Checker);
        problem.spec.checkers =
            vec![CheckerSpec { source: job.load_helper(path)?, protocol: *protocol, args: Vec::new() }];
    }
    if let Some(path) = &request.against {
        let (source, expected) = (job.load_helper(path)?, Expectation::verdict(&[Verdict::Accepted]));
        let name = source.path.display().to_string();
        for example in &mut problem.authoring.examples {
            example.is_reference = false;
        }
        problem.authoring.policies.has_contributed_references = false;
        problem.authoring.obstacle.take_if(|obstacle| obstacle.remedy == Remedy::Reference);
        problem
            .authoring
            .examples
            .insert(0, Example { name, source, is_reference: true, expected, fallbacks: &[] });
    } else if problem
        .authoring
        .obstacle
        .as_ref()
        .map_or(problem.metadata.site.is_some() && !problem.has_reference(), |obstacle| {
            obstacle.remedy == Remedy::Reference
        })
    {
        return Err(Error::input(message!("no-reference-solution", problem = &problem.spec.name))
            .help(message!("hunt-give-against")));
    }
    Ok(problem)
}
