//! Finds the line where a program spends its time, by sampling a run.

use super::SourceLine;
use crate::error::Result;
use crate::judge::{Judge, LanguageLimits, PreparedProblem, TestCase};
use crate::program::{BuildResult, Purpose, Source};
use crate::text::units::MB;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// Each sampler in `program/build/support/` starts a sample's line with this.
const MARK: &str = "grade-sample ";
/// The time limit for a profiled run. A sampler ends the run well before this.
const MAX_TIME: Duration = Duration::from_secs(8);
const LEAST_SAMPLES: usize = 20;
/// The most sampled line stands out if it and the lines within `NEAR_LINES` of it have `CLEAR_SHARE` of the
/// samples, as the body of one hot loop does.
const NEAR_LINES: usize = 4;
const CLEAR_SHARE: f64 = 0.6;

pub struct HottestLine {
    pub place: SourceLine,
    pub share: f64,
}

/// The line where the program spends most time, or `None` if the language has no sampler
/// or no line stands out.
pub fn hottest_line(
    judge: &Judge,
    prepared: &PreparedProblem,
    source: &Source,
    case: &TestCase,
) -> Result<Option<HottestLine>> {
    let traced = source.built_for(Purpose::Profiling);
    let BuildResult::Ready(program) = judge.build(&prepared.problem.spec, &traced)? else { return Ok(None) };
    let Some(profiled) = judge.builder.as_profiled(&program) else { return Ok(None) };
    let usual = prepared.limits_for(&source.language);
    let limits =
        LanguageLimits { time: MAX_TIME, cutoff: MAX_TIME, memory: usual.memory + 256 * MB, ..usual };
    let stderr = judge.runner_for(prepared, profiled, limits).observe(case)?.stderr;

    let samples = Vec::from_iter(stderr.lines().filter_map(|line| line.strip_prefix(MARK)));
    // Drop the first third of the samples. The run is cut short, so reading the input would weigh too much.
    let samples = &samples[samples.len() / 3..];
    let addresses =
        samples.iter().filter(|sample| sample.starts_with("0x")).flat_map(|sample| sample.split(' '));
    let addresses = Vec::from_iter(BTreeSet::from_iter(addresses));
    let lines = (!addresses.is_empty())
        .then(|| judge.builder.lines_at(&program, &addresses))
        .flatten()
        .unwrap_or_default();
    let innermost = |sample: &&str| {
        let traced = sample.split(' ').filter_map(|address| lines.get(address)).flatten().map(String::as_str);
        traced.chain([*sample]).find_map(|place| own_line(source, place))
    };
    Ok(standing_out(&Vec::from_iter(samples.iter().map(innermost))))
}

/// The line of the program's own source that `place`, written as `path:line`, refers to. Java gives a file's
/// name without its folders.
fn own_line(source: &Source, place: &str) -> Option<SourceLine> {
    let (path, line) = place
        .rsplit_once(':')
        .filter(|(path, _)| !path.contains("/include/c++/") && !path.contains("/library/"))?;
    let is_sampled_file = |name: &String| {
        format!("/{path}").ends_with(&format!("/{name}")) || name.ends_with(&format!("/{path}"))
    };
    Some(SourceLine {
        file: source.files.keys().position(is_sampled_file)?,
        line: line.parse().ok().filter(|line| *line > 0)?,
    })
}

fn standing_out(samples: &[Option<SourceLine>]) -> Option<HottestLine> {
    let mut counts = BTreeMap::<SourceLine, usize>::new();
    for place in samples.iter().flatten() {
        *counts.entry(*place).or_default() += 1;
    }
    let (&place, &count) = counts.iter().max_by_key(|(_, count)| **count)?;
    let near = counts
        .iter()
        .filter(|(other, _)| other.file == place.file && other.line.abs_diff(place.line) <= NEAR_LINES);
    let share = |count: usize| count as f64 / samples.len() as f64;
    let is_clear = samples.len() >= LEAST_SAMPLES && share(near.map(|(_, count)| count).sum()) >= CLEAR_SHARE;
    is_clear.then(|| HottestLine { place, share: share(count) })
}

#[test]
fn a_line_stands_out_only_with_most_of_enough_samples_near_it() {
    let hottest = |lines: &[usize], times: usize| {
        let samples =
            Vec::from_iter(lines.repeat(times).into_iter().map(|line| Some(SourceLine { file: 0, line })));
        standing_out(&samples).map(|hottest| (hottest.place.line, hottest.share))
    };
    assert_eq!(hottest(&[4, 4, 5, 30], 10), Some((4, 0.5)));
    assert_eq!(hottest(&[4, 4, 20, 30], 10), None);
    assert_eq!(hottest(&[4], 5), None);
}
