//! A problem's checks on one submission. Each message is fit for its author: none quotes a test.

use super::Judge;
use super::checked_run::{Checked, SourceLine};
use super::judgement::{CheckOutcome, Judgement, Score};
use super::options::JudgeOptions;
use super::prepared::PreparedProblem;
use crate::cache::Key;
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::problem::{Check, CheckRule};
use crate::program::usage::Usage;
use crate::program::{Builder, Source};
use crate::sandbox::{End, RunOptions};
use crate::text::clip;
use crate::text::messages::{Message, message};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Sanitizers slow a program down, so it gets this many time limits.
const SANITIZER_TIME_FACTOR: u32 = 5;
const MAX_FAULTS: usize = 10;
const MAX_MESSAGE_BYTES: usize = 4000;

#[derive(Serialize, Deserialize)]
enum Finding {
    Passed,
    Failed(Message),
    /// Only a person can tell, for this reason if the check is no manual one.
    ForTeacher(Option<String>),
}

struct CheckRun<'a> {
    judge: &'a Judge,
    prepared: &'a PreparedProblem,
    source: &'a Source,
    judgement: &'a Judgement,
}

pub fn run(
    judge: &Judge,
    prepared: &PreparedProblem,
    source: &Source,
    judgement: &Judgement,
    options: JudgeOptions,
) -> Result<Vec<CheckOutcome>> {
    let run = CheckRun { judge, prepared, source, judgement };
    let outcome = |check: &Check| {
        let finding = run.finding(&check.rule, options.reuses_results);
        let (score, message) = match finding.map_err(|it| it.within(format!("the check `{}`", check.name)))? {
            Finding::Passed => (Some(Score(check.points)), None),
            Finding::Failed(why) => (Some(Score(0.0)), Some(why)),
            Finding::ForTeacher(why) => (None, why.map(Message::from)),
        };
        Ok(CheckOutcome {
            name: check.name.clone(),
            score,
            max_score: Score(check.points),
            manual: score.is_none(),
            message: message.as_ref().map(Message::to_string),
            message_code: message.filter(|_| score.is_some()),
        })
    };
    prepared.problem.checks.iter().map(outcome).collect()
}

impl CheckRun<'_> {
    fn finding(&self, rule: &CheckRule, reuses_results: bool) -> Result<Finding> {
        match rule {
            CheckRule::Manual => Ok(Finding::ForTeacher(None)),
            _ if self.judgement.verdict == Verdict::CompileError => {
                Ok(Finding::Failed(message!("check-not-compiled")))
            }
            CheckRule::Usage { forbid, require } => Ok(self.usage(forbid, require)),
            // A linter's settings and plug-ins are out of our sight, so its result is never kept.
            CheckRule::Run(line) => self.command(line),
            CheckRule::Sanitize => {
                let includes = self.prepared.problem.includes.values().flatten();
                let includes =
                    Vec::from_iter(includes.map(|(name, path)| (name, Digest::of_file(path).ok())));
                let source =
                    Digest::of(&(self.judge.source_digest(self.source), &self.source.renamed, includes));
                let key = Key::SanitizerFinding { source, problem: self.prepared.digest()? };
                match self.judge.cache.record(key).filter(|_| reuses_results) {
                    Some(known) => Ok(known),
                    None => self.sanitize().inspect(|finding| self.judge.cache.put_record(key, finding)),
                }
            }
        }
    }

    fn usage(&self, forbid: &[String], require: &[String]) -> Finding {
        let replaced = self.prepared.problem.includes_for(&self.source.language);
        let own =
            self.source.named_files().filter(|(name, _)| !replaced.iter().any(|(other, _)| other == name));
        let Some(usage) = Usage::of(&self.source.language, own) else {
            return Finding::ForTeacher(Some(format!(
                "This cannot be checked automatically in {}.",
                self.source.language.name
            )));
        };
        let used = forbid.iter().filter_map(|item| {
            Some(message!("check-forbidden", item = item, place = usage.forbidden_use(item)?))
        });
        let missing = require
            .iter()
            .filter(|item| !usage.has(item))
            .map(|item| message!("check-required", item = item));
        let faults = used
            .chain(missing)
            .take(MAX_FAULTS)
            .reduce(|first, second| message!("check-both", first = first, second = second));
        faults.map_or(Finding::Passed, Finding::Failed)
    }

    fn command(&self, line: &str) -> Result<Finding> {
        let (problem, builder) = (&self.prepared.problem, &self.judge.builder);
        let mut command = builder.shell_command(line, self.source, problem.limits.jury())?;
        let added = problem.includes_for(&self.source.language).iter();
        command
            .files
            .extend(added.map(|(name, path)| (name.clone(), crate::files::Content::File(path.clone()))));
        let run = self.judge.sandbox.run(&command, RunOptions::default())?;
        Builder::ensure_started(line, &run.outcome)?;
        let said = run.stdout.start() + &run.outcome.stderr;
        Ok(match run.outcome.end {
            End::Exited(0) => Finding::Passed,
            End::Exited(_) if !said.trim().is_empty() => {
                Finding::Failed(clip(said.trim_end(), MAX_MESSAGE_BYTES).into())
            }
            end @ End::Exited(_) => Finding::Failed(format!("The command {end}.").into()),
            end => Finding::ForTeacher(Some(format!("The command {end}."))),
        })
    }

    fn sanitize(&self) -> Result<Finding> {
        let CheckRun { judge, prepared, source, judgement } = *self;
        // The other languages check at every run what a sanitizer would.
        if source.language.compile_checked.is_none() {
            return Ok(Finding::Passed);
        }
        let time = prepared.limits_for(&source.language).time * SANITIZER_TIME_FACTOR;
        // A function's result is handed to the driver, which never frees it.
        let runner =
            match judge.checked_runner(prepared, source, time, prepared.problem.function.is_none())? {
                Ok(runner) => runner,
                Err(said) if said.contains("asan") || said.contains("ubsan") => {
                    return Err(Error::judge(format!(
                        "the compiler has no sanitizers: {}",
                        clip(&said, 300)
                    ))
                    .help("install libasan and libubsan"));
                }
                Err(_) => {
                    return Ok(Finding::ForTeacher(Some(
                        "The program could not be built with sanitizers.".into(),
                    )));
                }
            };
        let ending = prepared.cases.par_iter().zip(&judgement.tests).filter(|(_, test)| !test.stopped);
        let fault = ending.find_map_first(|(case, _)| match runner.run_checked(source, case) {
            Ok(Checked::Fault { cause, place, .. }) => Some(Ok((cause, place))),
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        });
        let Some((cause, place)) = fault.transpose()? else { return Ok(Finding::Passed) };
        let located = |SourceLine { file, line }| {
            let (name, text) = source.files.iter().nth(file)?;
            (line <= text.split(|&byte| byte == b'\n').count())
                .then(|| format!("{}:{line}", source.real_name(name)))
        };
        // The name of a crash is the program's to choose, so it could spell out a secret input.
        let cause = if cause.values.is_empty() { cause } else { message!("page-crashes") };
        let cause = match place.and_then(located) {
            Some(place) => message!("why-at", place = place, cause = cause),
            None => cause,
        };
        Ok(Finding::Failed(message!("check-sanitizer", fault = cause)))
    }
}
