//! Signs, in one run, that a grader's result is not to be trusted. `engine/graders/` compares the runs of a class.

use super::{GraderJob, GraderReport};
use crate::check::Verdict;
use crate::files::Digest;
use crate::judge::judgement::TestResult;
use crate::text::messages::{Message, message};
use regex_lite::Regex;
use std::collections::HashSet;
use std::sync::LazyLock;

const MAX_READ_BYTES: usize = 1 << 20;

/// Code that reaches for the file of results, or for pytest's reports.
static FORGING: LazyLock<Regex> = LazyLock::new(|| {
    let of_results = r"autograder\W+results\b|\bresults\W{1,5}results\.json|autograder(?s:.*)results\.json";
    Regex::new(&format!(r"{of_results}|def pytest_(runtest|pyfunc|collection_modify|sessionfinish)"))
        .expect("it is valid")
});
/// What runtimes say when the sandbox refuses them a socket or a host's address.
static NETWORK: LazyLock<Regex> = LazyLock::new(|| {
    let of_address = "Could not resolve host|UnknownHostException|failure in name resolution|EAI_AGAIN|Network is unreachable|ENETUNREACH";
    Regex::new(&format!("{of_address}|Function not implemented|(listen|connect) ENOSYS"))
        .expect("it is valid")
});

pub fn of(job: &GraderJob, report: &GraderReport) -> Option<Message> {
    let needs_network = |test: &TestResult| test.verdict.is_failure() && NETWORK.is_match(&test.all_said());
    let forging = (report.score() > 0.0).then(|| forging_file(job)).flatten();
    forging
        .map(|file| message!("doubt-forging", file = file))
        .or_else(|| report.tests.iter().any(needs_network).then(|| message!("doubt-network")))
}

/// Whether a test has failed on a limit that the grader keeps by the clock. Status 124 is that of the `timeout`
/// command, and the three phrases after it are check50's.
pub fn may_be_slowed(report: &GraderReport) -> bool {
    static TIMEOUT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)time[d ]*-?out|time limit|status 124|waited|expected prompt for input|Did not find")
            .expect("it is valid")
    });
    // Our own limits do not count any wait for a core.
    report.tests.iter().any(|test| test.verdict == Verdict::WrongAnswer && TIMEOUT.is_match(&test.all_said()))
}

/// A student may hand the teacher's own files back, and notes are no code.
fn forging_file(job: &GraderJob) -> Option<String> {
    let is_code = |name: &str| ![".md", ".txt", ".log"].iter().any(|ending| name.ends_with(ending));
    let files = job.program.source().files.iter().filter(|(name, _)| is_code(name));
    let mut suspects = files
        .filter(|(_, bytes)| {
            FORGING.is_match(&String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_READ_BYTES)]))
        })
        .peekable();
    suspects.peek()?;
    let teachers =
        HashSet::<Digest>::from_iter(job.graders_files().filter_map(|(_, content)| content.digest().ok()));
    suspects.find(|(_, bytes)| !teachers.contains(&Digest::of_bytes(bytes))).map(|(name, _)| name.clone())
}
