//! testlib, as on Codeforces and Polygon.

use super::{ANSWER, CheckResult, CheckerOutput, Convention, Credit, INPUT, OUTPUT, number};
use crate::check::verdict::Verdict;
use crate::sandbox::{End, Outcome};

const POINTS: i32 = 7;
const PARTIAL: &str = "partially correct (";

pub struct Testlib;

/// What follows `start` on the last line that begins with it. Debug text may come before.
fn after<'a>(stderr: &'a str, start: &str) -> Option<&'a str> {
    stderr.lines().rev().find_map(|line| line.strip_prefix(start))
}

pub fn gives_credit(outcome: &Outcome) -> bool {
    outcome.end == End::Exited(POINTS) || after(&outcome.stderr, PARTIAL).is_some()
}

impl Convention for Testlib {
    fn arguments(&self) -> &'static [&'static str] {
        &[INPUT, OUTPUT, ANSWER]
    }

    fn result(&self, output: &CheckerOutput) -> Result<CheckResult, String> {
        let (end, said) = (output.outcome.end, &output.outcome.stderr);
        let End::Exited(status) = end else { return Err(end.to_string()) };
        // The exit status for partial credit can equal that of another verdict, so only the message tells
        // them apart.
        let percent = after(said, PARTIAL).and_then(|rest| rest.split(')').next()?.parse::<u8>().ok());
        if let Some(percent) = percent.filter(|&percent| [0, 50].contains(&(status - i32::from(percent)))) {
            return match percent {
                0..=100 => Ok(CheckResult::partial(Credit::Share(f64::from(percent) / 100.0), said)),
                _ => Err(format!("gave {percent} per cent")),
            };
        }
        match status {
            0 => Ok(CheckResult::new(Verdict::Accepted, said)),
            1 => Ok(CheckResult::new(Verdict::WrongAnswer, said)),
            2 | 4 | 8 => Ok(CheckResult::new(Verdict::PresentationError, said)),
            3 => Err("found a fault in the test or in itself".into()),
            POINTS => {
                let stated = after(said, "points ").unwrap_or_default();
                let info = stated.strip_prefix("points_info=");
                match number(info.unwrap_or(stated)).filter(|points| *points >= 0.0) {
                    Some(points) => Ok(CheckResult::partial(Credit::Points(points), said)),
                    None if info.is_some() => Ok(CheckResult::partial(Credit::Unstated, said)),
                    None => Err("gave points but no number".into()),
                }
            }
            _ => Err(end.to_string()),
        }
    }
}
