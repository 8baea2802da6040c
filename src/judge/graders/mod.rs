//! Runs a course's own grader on a hand-in, in the sandbox, and reads what it reports. One file a system.

mod check50;
mod classroom;
mod doubts;
mod gradescope;
mod report;
mod workshop;

pub use report::GraderReport;

use super::Judge;
use super::options::JudgeOptions;
use crate::cache::Key;
use crate::error::{Error, Result};
use crate::files::{Content, Digest};
use crate::problem::JudgingSpec;
use crate::problem::graders::{GRADER_FILES, Grader, GraderSystem};
use crate::program::{Program, shell_line};
use crate::sandbox::{Command, RunOptions, Tier};
use std::time::Duration;
use workshop::Workshop;

const MAX_SCRIPT_BYTES: u64 = 64 << 10;

trait RunsHandIns {
    /// What the system needs that `tier` does not give, in words that complete "it needs …".
    fn lack_in(&self, tier: Tier) -> Option<&'static str>;

    /// Shell lines that report, through the stand-ins of `support/`, whatever else the machine lacks.
    fn checks_of_machine(&self) -> Vec<String> {
        Vec::new()
    }

    /// An error is a fault of the machine or of the grader's set-up, which any hand-in would meet. A grader that
    /// gives no result for this hand-in says so in its report.
    fn run(&self, job: &GraderJob, options: RunOptions) -> Result<GraderReport>;
}

/// One hand-in, and the grader to run on it.
struct GraderJob<'a> {
    judge: &'a Judge,
    spec: &'a JudgingSpec,
    program: &'a Program,
    workshop: Workshop<'a>,
    /// A digest of the grader, its limits and the tools that it can see.
    digest: Digest,
    time: Duration,
    max_timeouts: Option<usize>,
}

fn system_of(grader: &Grader) -> &dyn RunsHandIns {
    match &grader.system {
        GraderSystem::Classroom(classroom) => classroom,
        GraderSystem::Gradescope(gradescope) => gradescope,
        GraderSystem::Check50(checks) => checks,
    }
}

pub fn run(
    judge: &Judge,
    spec: &JudgingSpec,
    grader: &Grader,
    program: &Program,
    options: JudgeOptions,
) -> Result<GraderReport> {
    let system = system_of(grader);
    if let Some(need) = system.lack_in(judge.sandbox.tier) {
        return Err(Error::judge(format!(
            "the grader of {} needs {need}, which only the full sandbox gives",
            spec.name
        ))
        .help(Tier::Full.how_to_get()));
    }
    let workshop = Workshop::new(judge, spec, grader, program)?;
    // The stated full mark changes no run.
    let mut unmarked = spec.clone();
    unmarked.kind = crate::problem::Kind::Grader(Grader { out_of: None, ..grader.clone() });
    let digest = Digest::of(&(unmarked.digest()?, workshop.tools, judge.sandbox.tier));
    let (time, max_timeouts) = (spec.limits.time.unwrap_or_default(), options.max_timeouts.map(usize::from));
    let job = GraderJob { judge, spec, program, workshop, digest, time, max_timeouts };

    let key = Key::GraderRun { program: program.key, grader: digest, max_timeouts };
    if let Some(known) = judge.cache.record(key).filter(|_| options.reuses_results) {
        return Ok(known);
    }
    job.workshop.ensure_machine_has(grader, &system.checks_of_machine(), digest)?;
    let mut report = system.run(&job, RunOptions::default())?;
    // A grader's own time limits go by the clock, which a busy machine stretches.
    if doubts::may_be_slowed(&report) {
        report = system.run(&job, RunOptions { alone: true, ..RunOptions::default() })?;
    }
    report.doubt = report.doubt.take().or_else(|| doubts::of(&job, &report));
    if report.failure.is_none() && report.doubt.is_none() {
        judge.cache.put_record(key, &report);
    }
    Ok(report)
}

impl GraderJob<'_> {
    fn graders_files(&self) -> impl Iterator<Item = (&str, Content)> {
        let files = self.spec.includes.get(GRADER_FILES).into_iter().flatten();
        files.map(|(name, path)| (name.as_str(), Content::File(path.clone())))
    }

    /// Fails if a run missed a command that `script`, or one of the grader's other files, names.
    fn ensure_commands_were_found(&self, script: &str, command: &Command, said: &str) -> Result<()> {
        if !["not found", "No such file", "ENOENT"].iter().any(|words| said.contains(words)) {
            return Ok(());
        }
        let starts = self.graders_files().filter_map(|(_, content)| content.read(MAX_SCRIPT_BYTES).ok());
        let texts = starts
            .filter(|bytes| !bytes.contains(&0))
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        shell_line::ensure_commands_were_found(
            &Vec::from_iter(texts.chain([script.into()])).join("\n"),
            command,
            said,
        )
    }

    fn hand_in(&self) -> impl Iterator<Item = (&str, Content)> {
        self.program.source().files.iter().map(|(name, bytes)| (name.as_str(), Content::Bytes(bytes.clone())))
    }
}

/// The files under their names in `folder`, which is made even if there are none.
fn staged_in<'n>(folder: &str, files: impl Iterator<Item = (&'n str, Content)>) -> Vec<(String, Content)> {
    let files = files.map(|(name, content)| (format!("{folder}/{name}"), content));
    files.chain([(format!("{folder}/"), Content::empty())]).collect()
}
