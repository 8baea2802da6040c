//! Judges one of a problem's example solutions.

use crate::check::Verdict;
use crate::error::Error;
use crate::judge::{Judge, Judgement, Plan, Task};
use crate::language::SourceSpec;
use crate::problem::Example;

/// Why an example cannot run on this machine.
pub struct Unrun(pub Error);

pub fn judge_example(judge: &Judge, task: &Task, example: &Example, plan: Plan) -> Result<Judgement, Unrun> {
    let run = |spec: &SourceSpec| {
        let source = judge.load(spec).map_err(|error| {
            let message = error.message.replace(&spec.path.display().to_string(), "it");
            Unrun(Error::input(message).help("a language can be added in languages.toml"))
        })?;
        let judgement = judge.judge(task, &source, plan);
        if judgement.verdict == Verdict::JudgeError {
            judge.builder.ensure_working(&source.language).map_err(Unrun)?;
        }
        Ok(judgement)
    };
    let wanted = example.expected.overall();
    let fits = |judgement: &Judgement| match wanted.is_empty() {
        true => judgement.passed > 0,
        false => wanted.contains(&judgement.verdict),
    };
    let first = run(&example.source)?;
    let Some(fallback) = example.fallback_language.filter(|_| !fits(&first) && first.language != "python2")
    else {
        return Ok(first);
    };
    let is_unreadable =
        first.verdict == Verdict::CompileError || first.reason.as_deref() == Some("NameError");
    match run(&SourceSpec { language: Some(fallback.into()), ..example.source.clone() }) {
        Ok(second) if fits(&second) || is_unreadable && second.verdict != Verdict::CompileError => Ok(second),
        Err(Unrun(missing)) if is_unreadable => Err(Unrun(missing.within("it looks like Python 2"))),
        _ => Ok(first),
    }
}
