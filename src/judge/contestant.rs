//! Runs one built program on one test, through every pass, and says what it earned.

use super::referee::{Feedback, Hearing};
use super::task::Referee;
use super::{Case, Evidence, Judge, Task, Trial};
use crate::check::{Excerpt, OUTPUT, Protocol, Ruling, Verdict};
use crate::error::{Context, Error, Result};
use crate::language::Program;
use crate::sandbox::{Command, End, Limit, Limits, Outcome, Output, Role, Turn};
use crate::store::Content;
use crate::text::{tail, units::MB};
use serde::{Deserialize, Serialize};
use std::time::Duration;

const SCRATCH: u64 = 16 * MB;
const INPUT_LINES: usize = 12;
const STDERR_LINES: usize = 12;

/// The limits for one language on one problem.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Allowance {
    pub time: Duration,
    /// The CPU time at which a run is stopped.
    pub cutoff: Duration,
    /// Someone wants to know by how much a slow run misses the limit.
    pub is_measured: bool,
    pub memory: u64,
}

impl Allowance {
    /// For a program that sleeps or waits for input.
    pub fn wall(&self) -> Duration {
        self.cutoff.max(self.time * 2) + self.time.min(Duration::from_secs(1)).max(Duration::from_millis(300))
    }
}

#[derive(Clone)]
pub struct Contestant<'a> {
    pub judge: &'a Judge,
    pub task: &'a Task,
    pub program: Program,
    pub allowance: Allowance,
}

/// One run of the program, and the ruling on it.
struct Pass {
    trial: Trial,
    /// Present if the jury asked for another pass.
    next: Option<Feedback>,
    output: Option<Output>,
}

impl<'a> Contestant<'a> {
    pub fn new(judge: &'a Judge, task: &'a Task, program: Program, allowance: Allowance) -> Self {
        Contestant { judge, task, program, allowance }
    }

    /// The same, stopped as soon as it has used `time`.
    pub fn held_to(&self, time: Duration) -> Self {
        Contestant { allowance: Allowance { time, cutoff: time, ..self.allowance }, ..self.clone() }
    }

    /// Gives nothing if the turn was cancelled.
    pub fn attempt(&self, case: &Case, turn: Turn) -> Result<Option<Trial>> {
        self.attempt_keeping_output(case, turn).map(|(trial, _)| trial)
    }

    /// The output is that of the last pass.
    pub fn attempt_keeping_output(&self, case: &Case, turn: Turn) -> Result<(Option<Trial>, Option<Output>)> {
        let (mut carried, mut most) = (None::<Feedback>, (Duration::ZERO, Duration::ZERO, 0));
        for _ in 0..self.task.problem.limits.passes {
            let hearing = Hearing::new(self.judge, self.task, case, carried.as_ref());
            let pass = match &self.task.interactor {
                Some(interactor) => self.converse(&hearing, interactor, turn)?,
                None => self.run_batch(&hearing, turn)?,
            };
            let Some(Pass { mut trial, next, output }) = pass else { return Ok((None, None)) };
            most = (most.0.max(trial.cpu), most.1.max(trial.wall), most.2.max(trial.memory));
            (trial.cpu, trial.wall, trial.memory) = most;
            if next.is_none() {
                return case.ensure_unchanged().map(|()| (Some(trial), output));
            }
            carried = next;
        }
        let passes = self.task.problem.limits.passes;
        Err(Error::judge(format!("the checker asked for another pass after {passes}, which is the limit")))
    }

    /// How the first pass ends, with all of its stderr.
    pub fn observe(&self, case: &Case) -> Result<Outcome> {
        let hearing = Hearing::new(self.judge, self.task, case, None);
        let command = self.command(&hearing, self.task.output_limit(case))?;
        match &self.task.interactor {
            None => Ok(self.collect(&command, Turn::default())?.0),
            Some(interactor) => Ok(hearing.converse(interactor, &command, Turn::default())?.0.program),
        }
    }

    /// What the program makes of an input, with no verdict on it, and the CPU time that took. The
    /// inner error completes "it …".
    pub fn answer(&self, case: &Case, turn: Turn) -> Result<Result<(Output, Duration), String>> {
        let (hearing, limit) =
            (Hearing::new(self.judge, self.task, case, None), self.task.problem.limits.jury().output);
        let command = self.command(&hearing, limit)?;
        let (outcome, output) = match &self.task.interactor {
            None => self.collect(&command, turn)?,
            Some(interactor) => {
                let (talk, ruling) = hearing.converse(interactor, &command, turn)?;
                match ruling {
                    Some(ruling) if ruling.verdict != Verdict::Accepted && talk.program.succeeded() => {
                        return Ok(Err(format!("was rejected by the interactor: {}", ruling.message)));
                    }
                    _ => {}
                }
                let written =
                    talk.interactor_workdir.read(OUTPUT, limit).or_judge("read the interactor's output")?;
                (talk.program.clone(), Some(written.unwrap_or_default()))
            }
        };
        Ok(match output {
            _ if !outcome.succeeded() => {
                Err(format!("{}\n{}", outcome.end, self.stderr_of(&outcome)).trim_end().into())
            }
            None => Err(self.missing_output()),
            Some(output) => Ok((output, outcome.cpu)),
        })
    }

    fn command(&self, hearing: &Hearing, output: u64) -> Result<Command> {
        let (problem, allowance) = (&self.task.problem, &self.allowance);
        let scratch = SCRATCH + if problem.output_file.is_some() { output } else { 0 };
        let limits = Limits {
            cpu: allowance.cutoff,
            wall: allowance.wall(),
            memory: allowance.memory,
            output,
            scratch,
        };
        let mut command = self.program.command(Role::Submission, &hearing.case.test.args, limits)?;
        command.files.extend(hearing.case.files());
        match &problem.input_file {
            _ if self.task.interactor.is_some() => {}
            Some(name) => command.files.push((name.clone(), hearing.input.clone())),
            None => command.stdin = hearing.input.clone(),
        }
        Ok(command)
    }

    /// The output is missing if the program did not write the file that the problem names.
    fn collect(&self, command: &Command, turn: Turn) -> Result<(Outcome, Option<Output>)> {
        let finished = self.judge.sandbox.run(command, turn)?;
        let Some(name) = &self.task.problem.output_file else {
            return Ok((finished.outcome, Some(finished.stdout)));
        };
        let (limit, mut outcome) = (command.limits.output, finished.outcome.clone());
        let output = finished.workdir.read(name, limit + 1).or_judge("keep the program's output")?;
        if output.as_ref().is_some_and(|output| output.content.size() > limit)
            && outcome.end != End::Cancelled
        {
            outcome.end = End::Exceeded(Limit::Output);
        }
        Ok((outcome, output))
    }

    fn missing_output(&self) -> String {
        format!("did not write the file {}", self.task.problem.output_file.as_deref().unwrap_or_default())
    }

    fn run_batch(&self, hearing: &Hearing, turn: Turn) -> Result<Option<Pass>> {
        let (outcome, output) =
            self.collect(&self.command(hearing, self.task.output_limit(hearing.case))?, turn)?;
        if outcome.end == End::Cancelled {
            return Ok(None);
        }
        let (mut parting, mut next) = (None, None);
        let trial = match (self.failure(&outcome), &output) {
            (Some(failure), _) => failure,
            (None, None) => {
                Trial::new(Verdict::WrongAnswer, &format!("The program {}.", self.missing_output()))
            }
            (None, Some(output)) => {
                let finding = hearing.check(&output.content)?;
                (parting, next) = (finding.parting, finding.next);
                Trial::ruled(&finding.ruling)
            }
        };
        let mut trial = self.with_usage(trial, &outcome, &hearing.input)?;
        if let Some(evidence) = &mut trial.evidence {
            let around = |content: &Content, side: usize| {
                Excerpt::around(content, parting.map(|at: [u64; 2]| at[side])).or_judge("read the output")
            };
            evidence.expected = Some(around(&hearing.case.answer, 0)?);
            evidence.got = output.as_ref().map(|output| around(&output.content, 1)).transpose()?;
        }
        Ok(Some(Pass { trial, next, output }))
    }

    fn converse(&self, hearing: &Hearing, interactor: &Referee, turn: Turn) -> Result<Option<Pass>> {
        let command = self.command(hearing, self.task.output_limit(hearing.case))?;
        let (talk, ruling) = hearing.converse(interactor, &command, turn)?;
        let mut ruling = match ruling {
            Some(ruling) => ruling,
            None if (turn.cancelled)() || talk.program.succeeded() => return Ok(None),
            // It was called off because the program had failed.
            None => Ruling::new(Verdict::Accepted, ""),
        };
        let mut next = hearing.next_pass(interactor, &ruling, &talk.interactor_workdir)?;
        // A rejected program often hangs or crashes afterwards, which must not hide the rejection.
        let trial = if ruling.verdict != Verdict::Accepted && talk.interactor_first {
            Trial::ruled(&ruling)
        } else if talk.program.end == End::Cancelled && (turn.cancelled)() {
            return Ok(None);
        } else if let Some(failure) = self.failure(&talk.program) {
            next = None;
            failure
        } else {
            let needs_checker = interactor.protocol == Protocol::Testlib && !self.task.checkers.is_empty();
            if needs_checker && ruling.verdict == Verdict::Accepted {
                let written = talk
                    .interactor_workdir
                    .read(OUTPUT, u64::MAX)
                    .or_judge("read the interactor's output")?;
                let finding = hearing.check(&written.unwrap_or_default().content)?;
                (ruling, next) = (ruling.and(finding.ruling), finding.next);
            }
            Trial::ruled(&ruling)
        };
        let mut trial = self.with_usage(trial, &talk.program, &hearing.input)?;
        trial.evidence.iter_mut().for_each(|evidence| evidence.transcript = Some(talk.transcript.clone()));
        Ok(Some(Pass { trial, next, output: None }))
    }

    /// The verdict that a run earns by how it ended, whatever it printed.
    fn failure(&self, outcome: &Outcome) -> Option<Trial> {
        let language = self.program.language();
        let ending = format!("The program {}.", outcome.end);
        Some(match outcome.end {
            End::Exceeded(Limit::Wall) => Trial { ran_away: true, ..Trial::new(Verdict::TimeLimit, &ending) },
            End::Exceeded(Limit::Cpu) => Trial { ran_away: true, ..Trial::new(Verdict::TimeLimit, "") },
            _ if outcome.cpu > self.allowance.time => Trial::new(Verdict::TimeLimit, ""),
            End::Exited(0) => return None,
            End::Exceeded(Limit::Memory) => Trial::new(Verdict::MemoryLimit, ""),
            End::Exceeded(Limit::Output | Limit::Scratch) => Trial::new(Verdict::OutputLimit, &ending),
            _ if language.ran_out_of_memory(outcome) => {
                Trial::new(Verdict::MemoryLimit, "The program asked for more memory than it may have.")
            }
            _ => Trial {
                reason: Some(language.crash_reason(outcome)),
                ..Trial::new(Verdict::RuntimeError, &ending)
            },
        })
    }

    fn with_usage(&self, trial: Trial, outcome: &Outcome, input: &Content) -> Result<Trial> {
        let mut trial = Trial { cpu: outcome.cpu, wall: outcome.wall, memory: outcome.memory, ..trial };
        if trial.verdict != Verdict::Accepted || trial.credit.is_some() {
            let input = Excerpt::start(input, INPUT_LINES).or_judge("read the input")?;
            trial.evidence = Some(Box::new(Evidence {
                input,
                stderr: self.stderr_of(outcome),
                read_input: outcome.read_input,
                ..Evidence::default()
            }));
        }
        Ok(trial)
    }

    fn stderr_of(&self, outcome: &Outcome) -> String {
        self.program.with_real_names(tail(&outcome.stderr, STDERR_LINES, 1500))
    }
}
