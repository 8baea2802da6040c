//! Runs a problem's `[[checks]]` on one submission. Each kind of rule has its own file here. The submission's
//! author may see every message, so no message quotes a test.

mod command;
mod sanitize;
mod usage;

use super::Judge;
use super::judgement::{CheckOutcome, Judgement, Score};
use super::options::JudgeOptions;
use super::prepared::PreparedProblem;
use crate::cache::Key;
use crate::check::Verdict;
use crate::error::Result;
use crate::files::Digest;
use crate::problem::{Check, CheckRule};
use crate::program::Source;
use crate::text::messages::{Message, message};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
enum Finding {
    Passed,
    Failed(Message),
    /// The teacher must decide. The message says why, and is `None` for a check that is always manual.
    ForTeacher(Option<Message>),
}

struct CheckRun<'a> {
    judge: &'a Judge,
    prepared: &'a PreparedProblem,
    source: &'a Source,
    judgement: &'a Judgement,
    options: JudgeOptions,
}

pub fn run(
    judge: &Judge,
    prepared: &PreparedProblem,
    source: &Source,
    judgement: &Judgement,
    options: JudgeOptions,
) -> Result<Vec<CheckOutcome>> {
    let run = CheckRun { judge, prepared, source, judgement, options };
    let outcome = |check: &Check| {
        let finding = run.finding(&check.rule);
        let (score, message) =
            match finding.map_err(|error| error.within(format!("the check `{}`", check.name)))? {
                Finding::Passed => (Some(Score(check.points)), None),
                Finding::Failed(why) => (Some(Score(0.0)), Some(why)),
                Finding::ForTeacher(why) => (None, why),
            };
        Ok(CheckOutcome {
            name: check.name.clone(),
            score,
            max_score: Score(check.points),
            manual: score.is_none(),
            message,
            comment: None,
        })
    };
    prepared.problem.spec.checks.iter().map(outcome).collect()
}

impl CheckRun<'_> {
    fn finding(&self, rule: &CheckRule) -> Result<Finding> {
        let kept = |find: &dyn Fn() -> Result<Finding>| {
            let source = Digest::of(&(self.judge.source_digest(self.source), &self.source.renamed));
            let key = Key::CheckFinding { source, problem: self.prepared.digest()?, rule: Digest::of(rule) };
            match self.judge.cache.record(key).filter(|_| self.options.reuses_results) {
                Some(known) => Ok(known),
                None => find().inspect(|finding| self.judge.cache.put_record(key, finding)),
            }
        };
        match rule {
            CheckRule::Manual => Ok(Finding::ForTeacher(None)),
            _ if self.judgement.verdict == Verdict::CompileError => {
                Ok(Finding::Failed(message!("check-not-compiled")))
            }

            // We cannot tell when a linter's settings or plug-ins change, so its result is never cached.
            CheckRule::Run(line) => self.command(line),
            CheckRule::Usage { forbid, require } => kept(&|| self.usage(forbid, require)),
            CheckRule::Sanitize => kept(&|| self.sanitize()),
        }
    }
}
