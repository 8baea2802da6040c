//! The checkers of the Contest Management System, as at the IOI.

use super::{ANSWER, Credit, Dialect, INPUT, OUTPUT, Ruling, Testimony, number};

pub struct Cms;

impl Dialect for Cms {
    fn arguments(&self) -> &'static [&'static str] {
        &[INPUT, ANSWER, OUTPUT]
    }

    fn ruling(&self, testimony: &Testimony) -> Result<Ruling, String> {
        if !testimony.outcome.succeeded() {
            return Err(testimony.outcome.end.to_string());
        }
        let share = number(testimony.stdout).filter(|share| (0.0..=1.0).contains(share));
        let message = match testimony.outcome.stderr.lines().next().unwrap_or_default().trim() {
            "translate:success" => "the output is correct",
            "translate:wrong" => "the output is not correct",
            "translate:partial" => "the output is partly correct",
            own => own,
        };
        Ok(Ruling::partial(Credit::Share(share.ok_or("printed no score from 0 to 1")?), message))
    }
}
