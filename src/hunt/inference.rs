//! `grade infer`: proposes a problem's input declaration.

use super::guess;
use crate::engine::{Job, Stage, Validators};
use crate::error::{Error, Result};
use crate::text::messages::message;

/// The fields are those of the JSON document.
#[derive(serde::Serialize)]
pub struct Inference {
    pub problem: String,
    pub format: String,
    pub rules: Vec<String>,
    /// The number of inputs that the declaration was inferred from.
    pub inputs: usize,
    /// Whether the problem's validators have corrected the declaration.
    pub corrected: bool,
    /// The `[input]` table for `problem.toml`.
    pub toml: String,
}

pub fn infer(job: &Job, problem: &str) -> Result<Inference> {
    let (judge, mut problem) = (&*job.judge, job.open(problem)?);
    problem.spec.ensure_takes_inputs()?;
    problem.authoring.input = None;
    job.begin(Stage::Preparing);
    let (inputs, validators) = rayon::join(|| job.inputs(&problem), || Validators::build(judge, &problem));
    let required = problem
        .spec
        .tests
        .iter()
        .zip(inputs)
        .filter(|(test, input)| input.is_ok() || !test.origin.is_optional);
    let inputs = Error::gather(required.map(|(_, input)| input).collect())?;
    if let Some(signature) = problem.spec.kind.signature() {
        let guessed = guess::GuessedRules::of(signature, &inputs, None);
        let (problem, format, toml) = (problem.spec.name.clone(), String::new(), guessed.to_toml());
        return Ok(Inference {
            problem,
            format,
            rules: guessed.0,
            inputs: inputs.len(),
            corrected: false,
            toml,
        });
    }
    let first = guess::from_inputs(judge, &inputs)?.ok_or_else(|| {
        Error::input(message!("inferred-nothing", problem = &problem.spec.name))
            .help(message!("inferred-write-it"))
    })?;
    for error in validators.broken.iter().chain(&validators.skipped) {
        job.warn(error.message.clone());
    }
    let can_correct = validators.can_validate() && validators.broken.is_empty();
    let corrected = can_correct.then(|| guess::corrected(judge, &problem, &validators, &first));
    if matches!(corrected, Some(None)) {
        job.warn(message!("inferred-rejected"));
    }
    let corrected = corrected.flatten();
    let guess = corrected.as_ref().unwrap_or(&first);
    Ok(Inference {
        problem: problem.spec.name.clone(),
        format: guess.format.clone(),
        rules: guess.rules(),
        inputs: inputs.len(),
        corrected: corrected.is_some(),
        toml: guess.to_toml(),
    })
}
