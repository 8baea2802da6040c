//! Names the reason for a crash, from how the program ended and what its runtime said.

use super::{CrashReason, Language, Uncaught};
use crate::sandbox::{End, Limit, Outcome};
use regex_lite::Regex;

impl Language {
    /// Whether a failed run was its runtime giving up for lack of memory.
    pub fn ran_out_of_memory(&self, outcome: &Outcome) -> bool {
        let pattern = self.out_of_memory.as_deref().and_then(|pattern| Regex::new(pattern).ok());
        self.out_of_memory_status.is_some_and(|status| outcome.end == End::Exited(status))
            || pattern.is_some_and(|pattern| pattern.is_match(&outcome.stderr))
    }

    /// Whether a run died of an uncaught exception or a panic.
    pub fn died_uncaught(&self, outcome: &Outcome) -> bool {
        let Some(Uncaught { pattern, statuses }) = &self.uncaught else { return false };
        let is_deliberate = matches!(outcome.end, End::Exited(status) if !statuses.contains(&status));
        !is_deliberate
            && !outcome.stderr.is_empty()
            && Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&outcome.stderr))
    }

    pub fn crash_reason(&self, outcome: &Outcome) -> CrashReason {
        let from_stderr = self.reasons.iter().find_map(|(pattern, template)| {
            // The last match is taken, since the program's own debug output comes before
            // its runtime's message.
            let found = Regex::new(pattern).ok()?.captures_iter(&outcome.stderr).last()?;
            let mut reason = String::new();
            found.expand(template, &mut reason);
            Some(CrashReason::named(&crate::text::clip(&reason, 60)))
        });
        let by_ending = match outcome.end {
            End::Exceeded(Limit::Tasks) => return CrashReason::TooManyProcesses,
            End::Signalled(libc::SIGSEGV) => CrashReason::Segfault,
            End::Signalled(libc::SIGFPE) => CrashReason::DivisionByZero,
            End::Signalled(libc::SIGBUS) => CrashReason::BusError,
            End::Signalled(libc::SIGILL | libc::SIGTRAP) => CrashReason::IllegalInstruction,
            End::Signalled(libc::SIGSYS) => CrashReason::ForbiddenSystemCall,
            End::Signalled(signal) => {
                CrashReason::named(signal_hook::low_level::signal_name(signal).unwrap_or("Signal"))
            }
            End::Exited(status) if let Some(word) = self.exit_reasons.get(&status.to_string()) => {
                CrashReason::named(word)
            }
            End::Exited(_) | End::Exceeded(_) | End::Cancelled => CrashReason::ExitStatus,
        };
        from_stderr.unwrap_or(by_ending)
    }
}

pub fn check_patterns(language: &Language) -> Result<(), String> {
    let uncaught = language.uncaught.iter().map(|uncaught| &uncaught.pattern);
    let reasons = language.reasons.iter().map(|(pattern, _)| pattern);
    let mut patterns = reasons.chain(&language.out_of_memory).chain(uncaught);
    patterns.try_for_each(|pattern| {
        Regex::new(pattern).map(drop).map_err(|error| format!("bad pattern `{pattern}`: {error}"))
    })
}
