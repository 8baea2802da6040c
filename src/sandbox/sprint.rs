//! Runs a program's shortest tests under settings that are good only for starting soon.
//!
//! One short run is made both ways. If the two agree, later runs sprint, and are charged what that
//! saved. A sprint counts only if it ends well and about as soon, so every run that fails or comes
//! near a limit is a plain one.

use super::Finished;
use super::command::{Command, Limits};
use super::outcome::{End, Outcome};
use crate::error::Result;
use crate::sync::lock;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const LONGEST: Duration = Duration::from_millis(400);
/// Within this, a runtime has not yet collected garbage, so its choice of collector has no effect.
const LARGEST: u64 = 64 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// Sprints of one program that may be wasted.
const CHANCES: u32 = 3;

#[derive(Debug, Clone)]
pub struct Sprint {
    /// In place of the command's own.
    pub argv: Vec<String>,
    pub shortcut: PathBuf,
    pub record: Arc<SprintRecord>,
}

/// What one program's runs have shown.
#[derive(Debug, Default)]
pub struct SprintRecord(Mutex<State>);

#[derive(Debug, Default)]
enum State {
    #[default]
    Untried,
    /// It is being compared, or has not done well.
    Barred,
    Proven(Terms),
}

#[derive(Debug, Clone, Copy)]
struct Terms {
    cutoff: Duration,
    spared_cpu: Duration,
    spared_memory: u64,
    chances: u32,
}

impl Sprint {
    /// `run` makes one run of a command.
    pub(super) fn run<'a>(
        &self,
        command: &Command,
        run: &dyn Fn(&Command) -> Result<Finished<'a>>,
    ) -> Result<Finished<'a>> {
        if let Some(terms) = self.record.terms() {
            let mut quick = run(&self.in_place_of(command, terms.cutoff))?;
            quick.outcome.cpu += terms.spared_cpu;
            quick.outcome.memory += terms.spared_memory;
            if quick.outcome.end == End::Cancelled || is_short(&quick.outcome, &command.limits) {
                return Ok(quick);
            }
            self.record.note_waste();
        }
        let plain = run(command)?;
        if is_short(&plain.outcome, &command.limits) && self.record.claim_comparison() {
            let quick = run(&self.in_place_of(command, LONGEST))?;
            if is_short(&quick.outcome, &command.limits) && have_same_output(&plain, &quick) {
                self.record.prove(&plain.outcome, &quick.outcome);
            }
        }
        Ok(plain)
    }

    fn in_place_of(&self, command: &Command, cutoff: Duration) -> Command {
        let Limits { cpu, wall, .. } = command.limits;
        Command {
            argv: self.argv.clone(),
            shortcut: Some(self.shortcut.clone()),
            limits: Limits { cpu: cpu.min(cutoff), wall: wall.min(LONGEST_WAIT), ..command.limits },
            ..command.clone()
        }
    }
}

impl SprintRecord {
    fn terms(&self) -> Option<Terms> {
        match *lock(&self.0) {
            State::Proven(terms) if terms.chances > 0 => Some(terms),
            _ => None,
        }
    }

    fn claim_comparison(&self) -> bool {
        let mut state = lock(&self.0);
        let is_untried = matches!(*state, State::Untried);
        if is_untried {
            *state = State::Barred;
        }
        is_untried
    }

    fn prove(&self, plain: &Outcome, quick: &Outcome) {
        *lock(&self.0) = State::Proven(Terms {
            cutoff: quick.cpu * 2,
            spared_cpu: plain.cpu.saturating_sub(quick.cpu),
            spared_memory: plain.memory.saturating_sub(quick.memory),
            chances: CHANCES,
        });
    }

    fn note_waste(&self) {
        if let State::Proven(terms) = &mut *lock(&self.0) {
            terms.chances = terms.chances.saturating_sub(1);
        }
    }
}

fn is_short(outcome: &Outcome, limits: &Limits) -> bool {
    outcome.succeeded()
        && outcome.cpu <= LONGEST.min(limits.cpu / 3)
        && outcome.memory <= LARGEST.min(limits.memory / 2)
}

fn have_same_output(one: &Finished, other: &Finished) -> bool {
    let digest = |run: &Finished| run.stdout.content.digest().ok();
    digest(one).is_some_and(|own| digest(other) == Some(own))
}
