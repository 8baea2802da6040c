//! A problem as the browser extension Competitive Companion sends it, or as the editor extension cph keeps
//! it in a `.prob` file.

use serde::Deserialize;
use std::path::Path;

pub const MAX_BYTES: usize = 16 << 20;
pub const MAX_TESTS: usize = 1000;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SentProblem {
    pub name: String,
    pub url: Option<String>,
    pub interactive: Option<bool>,
    /// In MB.
    pub memory_limit: Option<f64>,
    /// In ms.
    pub time_limit: Option<f64>,
    pub tests: Vec<SentTest>,
    #[serde(default)]
    pub input: SentStream,
    #[serde(default)]
    pub output: SentStream,
}

#[derive(Debug, Deserialize)]
pub struct SentTest {
    pub input: String,
    #[serde(default)]
    pub output: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SentStream {
    /// Set if a file stands in for the standard stream.
    pub file_name: Option<String>,
}

/// Parses JSON that holds one problem or a list of problems. The error says what is wrong with the text.
pub fn parse(text: &str) -> Result<Vec<SentProblem>, String> {
    let problems = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::from_str(text).map(|one: SentProblem| vec![one]),
    };
    let problems =
        problems.map_err(|cause| format!("it is not Competitive Companion's or cph's JSON: {cause}"))?;
    for problem in &problems {
        let is_path = |name: &&String| {
            Path::new(name).file_name() != Some(name.as_ref()) || name.contains(['\\', '\0'])
        };
        if let Some(name) = problem.input.file_name.iter().chain(&problem.output.file_name).find(is_path) {
            return Err(format!("`{name}` is not the name of a file"));
        } else if problem.tests.len() > MAX_TESTS {
            return Err(format!("it has more than the limit of {MAX_TESTS} tests"));
        }
    }
    Ok(problems)
}
