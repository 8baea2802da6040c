//! The output validators of ICPC and Kattis packages.

use super::{ANSWER, CheckResult, CheckerOutput, Convention, Credit, FEEDBACK, INPUT, number};
use crate::check::verdict::Verdict;
use crate::sandbox::End;

pub const ACCEPT: i32 = 42;
const REJECT: i32 = 43;

pub struct Icpc;

impl Convention for Icpc {
    fn arguments(&self) -> &'static [&'static str] {
        &[INPUT, ANSWER, FEEDBACK]
    }

    fn result(&self, output: &CheckerOutput) -> Result<CheckResult, String> {
        let read = |name: &str| match output.workdir.read(&format!("{FEEDBACK}{name}"), 1 << 16) {
            Ok(file) => Ok(file.map(|file| file.start())),
            Err(cause) => Err(format!("left a {name} that cannot be read: {cause}")),
        };
        // Some validators print their reason in place of writing it to a file.
        let printed = [output.stdout, &output.outcome.stderr].map(|text| Some(text.to_owned()));
        let mut messages =
            [read("judgemessage.txt")?, read("teammessage.txt")?].into_iter().chain(printed).flatten();
        let message = messages.find(|text| !text.trim().is_empty()).unwrap_or_default();
        match output.outcome.end {
            End::Exited(ACCEPT) => {}
            // Any score file is ignored. Real validators write a score of 0 when they reject, though the
            // format forbids it.
            End::Exited(REJECT) => return Ok(CheckResult::new(Verdict::WrongAnswer, &message)),
            end => return Err(format!("{end}, not with {ACCEPT} or {REJECT}")),
        }
        let credit = match (read("score.txt")?, read("score_multiplier.txt")?) {
            (None, None) => None,
            (Some(text), None) => Some(Credit::Points(number(&text).ok_or("wrote no number to score.txt")?)),
            (None, Some(text)) => {
                let share = number(&text).filter(|share| (0.0..=1.0).contains(share));
                Some(Credit::Share(share.ok_or("wrote no number from 0 to 1 to score_multiplier.txt")?))
            }
            (Some(_), Some(_)) => return Err("wrote both score.txt and score_multiplier.txt".into()),
        };
        Ok(CheckResult { credit, ..CheckResult::new(Verdict::Accepted, &message) })
    }
}
