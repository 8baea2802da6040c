//! Finds an input that breaks a program, and makes it as small as it can.

mod answers;
mod explain;
mod guess;
mod hunter;
mod inference;
mod inputs;
mod oracle;
mod quick_runner;
mod remarks;
mod request;
mod screener;
mod search;
mod speed;
mod stopwatch;
mod text_edits;

pub use explain::{Explanation, explain};
pub use hunter::{HuntOptions, Hunter, Purpose};
pub use inference::infer;
pub use request::{HuntOutcome, HuntRequest, run};
pub use search::HuntResult;
pub use speed::{Speed, check_speed};

use crate::check::Verdict;
use crate::error::{Context, Result};
use crate::files::Content;
use crate::judge::{TestCase, TestResult};
use crate::problem::Test;
use crate::text::messages::{Message, in_json};
use serde::{Deserialize, Serialize};

/// A callback that is told how many more inputs have been tried.
type OnInputs<'a> = &'a (dyn Fn(usize) + Sync);

/// The fields are those of the JSON document.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    /// The program's output, or only the start of it if it is long.
    pub got: String,
    pub verdict: Verdict,
    /// The result of the run that confirmed the counterexample.
    pub test: TestResult,
    /// The declaration that the input was drawn or shrunk with, if that is a guess which no
    /// validator has checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guessed_format: Option<String>,
    /// Set if no test or generator of the problem led to the input, and the statement may not allow it. The
    /// program may then be right.
    #[serde(flatten, with = "in_json::doubt", skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Message>,
}

impl Counterexample {
    fn case(&self, settings: &Test) -> TestCase {
        let [input, answer] =
            [&self.input, &self.expected].map(|text| Content::from(text.as_bytes().to_vec()));
        TestCase::new(settings.clone(), input, answer)
    }

    fn new(case: &TestCase, input: &str, got: String, result: TestResult) -> Result<Counterexample> {
        Ok(Counterexample {
            input: input.into(),
            expected: text_of(case.answer(), u64::MAX)?,
            got,
            verdict: result.verdict,
            test: TestResult { name: "counterexample".into(), ..result },
            guessed_format: None,
            doubt: None,
        })
    }
}

fn text_of(content: &Content, max_bytes: u64) -> Result<String> {
    Ok(String::from_utf8_lossy(&content.read(max_bytes).or_judge("read a test")?).into_owned())
}

/// The key by which inputs are compared when shrinking: first the number of values, where a large value
/// counts as several, and then the sum of their magnitudes.
fn size_of_input(input: &str) -> (u64, u128) {
    let of = |token: &str| match token.parse::<f64>() {
        Ok(number) if number.is_finite() && token.len() < 40 => {
            let size = token.replace(['-', '.'], "").parse::<u128>().unwrap_or(u128::MAX >> 40);
            (
                1 + u64::from((128 - size.leading_zeros()).saturating_sub(8)),
                size.saturating_mul(2) + u128::from(number < 0.0),
            )
        }
        _ => (token.len() as u64, token.bytes().map(u128::from).sum()),
    };
    // A function's arguments are JSON, in which a list counts as a value too.
    let is_json = input.starts_with('[') && serde_json::from_str::<serde::de::IgnoredAny>(input).is_ok();
    let spaced = is_json.then(|| input.replace('[', " 0 ").replace([']', ','], " "));
    spaced
        .as_deref()
        .unwrap_or(input)
        .split_whitespace()
        .map(of)
        .fold((0, 0), |sum, own| (sum.0 + own.0, sum.1.saturating_add(own.1)))
}
