//! Runs a test file through a driver of ours, which reports each test's start and end as they happen.
//!
//! The driver's standard input is a socket (see `sandbox/supervisor/stepped.rs`). From it, the driver first
//! reads a token, the ids of the tests to leave out and an empty line. It then writes each `Event` to that
//! socket as one line, with the token before the JSON, and waits for an empty line in reply:
//!
//! ```text
//! {"start": {"id": "a", "name": "a"}}
//! {"end": {"ending": {"failed": "1 is not 2"}}}
//! {"finish": {"unfound": []}}
//! ```
//!
//! The token is there so that what a program prints or writes to a descriptor earns nothing. A test that
//! hangs or ends the process is left out of the next launch, so a test's id must be the same in every launch.

use super::file_job::FileJob;
use super::report::{Ending, FileRun, Report, UnitTest};
use super::token::random_token;
use crate::error::{Error, Result};
use crate::sandbox::{Command, NextStep, ResourceLimits, RunOptions, Step, Workbench};
use crate::text::units::MB;
use serde::Deserialize;
use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

pub const MAX_TESTS_IN_FILE: usize = 5000;
/// The memory that a framework and its tests may hold once loaded, on top of the program's own limit.
const FRAMEWORK_MEMORY: u64 = 256 * MB;
/// A test that ends within this fraction of the time limit counts as quick.
const QUICK_SHARE: f64 = 0.25;

/// What a driver reports in one line, as JSON after the token.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Start(UnitTest),
    End { ending: Ending, parts: Option<usize>, share: Option<f64> },
    NotLoaded(Ending),
    Tampering(String),
    Finish(Box<FileRun>),
}

/// Gives the command for one launch, which leaves out the tests with these ids.
pub type Launcher<'a> = &'a dyn Fn(&BTreeSet<String>) -> Command;

pub fn run(job: &FileJob, bench: &mut Workbench, launcher: Launcher) -> Result<FileRun> {
    let mut progress = Progress::new(job.limits.each.cpu, job.setup.isolate);
    loop {
        let (left_out, token) = (progress.to_leave_out(), random_token());
        let mut command = launcher(&left_out);
        let opening = [&token].into_iter().chain(&left_out).map(|line| format!("{line}\n"));
        command.stdin = (String::from_iter(opening) + "\n").into_bytes().into();
        command.stack = Some(command.limits.memory);
        command.limits.memory += FRAMEWORK_MEMORY;
        let loading =
            ResourceLimits { memory: command.limits.memory, ..job.starting_limits(job.limits.each.cpu) };
        command.limits.cpu = loading.cpu + job.limits.cutoff * MAX_TESTS_IN_FILE as u32;

        let (options, mut framework_memory) =
            (RunOptions { alone: progress.is_alone, ..RunOptions::default() }, None);
        let mut on_line = |line: &str, step: &dyn Fn() -> Step| {
            let Some(event) = line.split_once(&token).and_then(|(_, json)| serde_json::from_str(json).ok())
            else {
                return NextStep::Same;
            };
            let mut step = step();
            let held = *framework_memory.get_or_insert(step.outcome.memory.min(FRAMEWORK_MEMORY));
            step.outcome.memory = step.outcome.memory.saturating_sub(held);
            if !progress.note(event, step) {
                return NextStep::Stop;
            }
            let each = job.limits.each;
            let cpu = if progress.may_only_be_slow() { job.limits.cutoff } else { each.cpu };
            NextStep::New(ResourceLimits { cpu, memory: each.memory + held, ..each })
        };
        let (last_step, stderr) = bench.run_in_steps(&command, loading, &mut on_line, options)?;
        progress.run.stderr += &stderr;
        if progress.run.tests.len() > MAX_TESTS_IN_FILE {
            return Err(Error::input(format!(
                "{} has more than the limit of {MAX_TESTS_IN_FILE} tests",
                job.file
            )));
        }
        if !progress.launch_ended(last_step)
            || job.limits.max_timeouts.is_some_and(|most| progress.timeouts >= most)
        {
            return Ok(progress.run);
        }
    }
}

/// What the launches so far have shown. This type starts no process and reads no clock.
#[derive(Default)]
struct Progress {
    limit: Duration,
    isolates: bool,
    run: FileRun,
    reported: HashSet<String>,
    /// The tests that hung or ended the process.
    fatal: BTreeSet<String>,
    timeouts: usize,
    /// This launch has the machine to itself. Other runs slow a program down, so a test counts as too slow
    /// only if it is still too slow alone.
    is_alone: bool,
    /// A test had to be stopped even with the machine to itself.
    hangs: bool,
    /// The process has died between two tests, so running the earlier ones again would get no further.
    dies_between_tests: bool,
    launch: Launch,
}

#[derive(Default)]
struct Launch {
    running: Option<UnitTest>,
    has_new_result: bool,
    has_finished: bool,
    was_stopped_by_us: bool,
    wants_to_be_alone: bool,
}

impl Progress {
    fn new(limit: Duration, isolates: bool) -> Progress {
        Progress { limit, isolates, ..Progress::default() }
    }

    /// The tests that the next launch skips. A later test may depend on what earlier tests did, so those run
    /// again, unless together they take longer than one test's time limit.
    fn to_leave_out(&self) -> BTreeSet<String> {
        let survivors = self.run.tests.iter().filter(|(test, _)| !self.fatal.contains(&test.id));
        let replay: Duration = survivors.map(|(_, report)| report.outcome.cpu.max(report.outcome.wall)).sum();
        match self.isolates || self.dies_between_tests || replay > self.limit {
            true => self.reported.iter().cloned().collect(),
            false => self.fatal.clone(),
        }
    }

    /// After one hang, later timeouts are not confirmed by a run alone. If some finished test was not quick,
    /// the program may be merely slow, so its tests get a margin over the limit.
    fn may_only_be_slow(&self) -> bool {
        let mut ended = self.run.tests.iter().filter(|(_, report)| !report.was_stopped_for_time());
        self.hangs
            && !self.is_alone
            && ended.any(|(_, report)| report.outcome.cpu > self.limit.mul_f64(QUICK_SHARE))
    }

    /// Returns whether the launch goes on.
    fn note(&mut self, event: Event, step: Step) -> bool {
        match event {
            Event::Start(test) => self.launch.running = Some(test),
            Event::End { ending, parts, share } => {
                let Some(test) = self.launch.running.take() else { return true };
                let is_skip = ending == Ending::Skipped;
                self.record(
                    UnitTest { parts: parts.unwrap_or(1), ..test },
                    Report { share, ..Report::of(ending, step) },
                );
                self.launch.was_stopped_by_us = self.launch.wants_to_be_alone
                    || self.isolates && !is_skip
                    || self.run.tests.len() > MAX_TESTS_IN_FILE;
            }
            Event::NotLoaded(ending) => drop(self.run.not_loaded.get_or_insert(Report::of(ending, step))),
            Event::Tampering(sign) => drop(self.run.tampering.insert(sign)),
            Event::Finish(findings) => {
                (self.run.unfound, self.run.libraries) = (findings.unfound, findings.libraries);
                (self.launch.has_finished, self.launch.was_stopped_by_us) = (true, true);
            }
        }
        !self.launch.was_stopped_by_us
    }

    /// A test's first result stands, unless it is a timeout that is yet to be confirmed.
    fn record(&mut self, test: UnitTest, report: Report) {
        if self.reported.contains(&test.id) {
            self.fatal.extend((report.ending == Ending::Died).then_some(test.id));
            return;
        } else if self.needs_confirming(&report) {
            self.launch.wants_to_be_alone = true;
            return;
        }
        self.hangs |= report.was_stopped_for_time();
        self.timeouts += usize::from(report.was_stopped_for_time() || report.outcome.cpu > self.limit);
        self.fatal.extend((report.ending == Ending::Died).then(|| test.id.clone()));
        self.reported.insert(test.id.clone());
        self.launch.has_new_result = true;
        self.run.tests.push((test, report));
    }

    fn needs_confirming(&self, report: &Report) -> bool {
        let is_too_slow =
            if report.was_stopped_for_time() { !self.hangs } else { report.outcome.cpu > self.limit };
        is_too_slow && !self.is_alone
    }

    /// Returns whether another launch is needed.
    fn launch_ended(&mut self, last_step: Step) -> bool {
        let (death, fatal_before) = (Report::of(Ending::Died, last_step), self.fatal.len());
        let mut is_stuck = false;
        match self.launch.running.take() {
            _ if self.launch.was_stopped_by_us => {}
            Some(test) => {
                self.record(test, death);
                is_stuck = self.fatal.len() == fatal_before && !self.launch.wants_to_be_alone;
            }
            None if self.launch.has_new_result => self.dies_between_tests = true,
            None if death.was_stopped_for_time() && self.needs_confirming(&death) => {
                self.launch.wants_to_be_alone = true
            }
            None if !self.dies_between_tests && !self.reported.is_empty() => self.dies_between_tests = true,
            None => {
                self.run.not_loaded.get_or_insert(death);
                is_stuck = true;
            }
        }
        let launch = std::mem::take(&mut self.launch);
        self.is_alone = launch.wants_to_be_alone;
        // If a driver kept running a test that it was told to leave out, the launches would never end.
        is_stuck |= launch.was_stopped_by_us && !launch.has_new_result && !launch.wants_to_be_alone;
        !launch.has_finished && !is_stuck
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::{End, Limit};

    /// Each letter is a test: `.` passes, `h` hangs, `x` ends the process, and `s` hangs unless it runs
    /// alone. Gives each launch's tests, with `!` for a launch alone, and then the results.
    fn launches(tests: &str, isolates: bool) -> (Vec<String>, String) {
        let step = |end| {
            let mut outcome = Report::without_run(Ending::Died).outcome;
            outcome.end = end;
            Step { outcome, printed: String::new() }
        };
        let (mut progress, mut launches) = (Progress::new(Duration::from_secs(1), isolates), Vec::new());
        loop {
            let (left_out, mut ran) =
                (progress.to_leave_out(), String::from(if progress.is_alone { "!" } else { "" }));
            let mut pending =
                tests.chars().zip(0..).filter(|(_, number)| !left_out.contains(&number.to_string()));
            let end = pending.find_map(|(letter, number): (char, u8)| {
                ran += &number.to_string();
                progress.note(
                    Event::Start(UnitTest { id: number.to_string(), ..UnitTest::default() }),
                    step(End::Exited(0)),
                );
                let passed = Event::End { ending: Ending::Passed, parts: None, share: None };
                match letter {
                    'x' => Some(End::Exited(0)),
                    'h' => Some(End::Exceeded(Limit::Cpu)),
                    's' if !progress.is_alone => Some(End::Exceeded(Limit::Cpu)),
                    _ => (!progress.note(passed, step(End::Exited(0)))).then_some(End::Cancelled),
                }
            });
            if end.is_none() {
                progress.note(Event::Finish(Box::default()), step(End::Exited(0)));
            }
            launches.push(ran);
            if !progress.launch_ended(step(end.unwrap_or(End::Cancelled))) {
                let letters =
                    progress.run.tests.iter().map(|(_, report)| if report.is_pass() { '.' } else { 'F' });
                return (launches, letters.collect());
            }
        }
    }

    #[test]
    fn a_test_that_ends_a_launch_costs_only_itself() {
        for (tests, isolates, wanted, results) in [
            ("...", false, "012", "..."),
            (".x.", false, "01 02", ".F."),
            (".h.h.", false, "01 !01 023 024", ".F.F."),
            (".s.", false, "01 !012", "..."),
            (".x.", true, "0 1 2 ", ".F."),
            (".s.", true, "0 1 !1 2 ", "..."),
        ] {
            let (launches, found) = launches(tests, isolates);
            assert_eq!((&*launches.join(" "), &*found), (wanted, results), "{tests}");
        }
    }
}
