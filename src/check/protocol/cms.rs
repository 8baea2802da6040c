//! The checkers of the Contest Management System, as at the IOI.

use super::{ANSWER, CheckResult, CheckerOutput, Convention, Credit, INPUT, OUTPUT, number};

pub struct Cms;

impl Convention for Cms {
    fn arguments(&self) -> &'static [&'static str] {
        &[INPUT, ANSWER, OUTPUT]
    }

    fn result(&self, output: &CheckerOutput) -> Result<CheckResult, String> {
        if !output.outcome.succeeded() {
            return Err(output.outcome.end.to_string());
        }
        let share = number(output.stdout).filter(|share| (0.0..=1.0).contains(share));
        let message = match output.outcome.stderr.lines().next().unwrap_or_default().trim() {
            "translate:success" => "the output is correct",
            "translate:wrong" => "the output is not correct",
            "translate:partial" => "the output is partly correct",
            own => own,
        };
        Ok(CheckResult::partial(Credit::Share(share.ok_or("printed no score from 0 to 1")?), message))
    }
}
