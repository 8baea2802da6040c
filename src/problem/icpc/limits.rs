//! A package's limits, and where its time limit comes from.

use crate::error::{Error, Result};
use crate::files::config;
use crate::problem::yaml::Yaml;
use crate::problem::{Format, Margins, Problem, ProblemLimits};
use crate::text::units::{MB, megabytes_to_size, parse_time, seconds_to_time, show_time};
use std::path::Path;
use std::time::Duration;

pub fn add(problem: &mut Problem, yaml: &Yaml, folder: &Path, is_multi_pass: bool) -> Result<()> {
    let size = |key| yaml.get(key).limit(megabytes_to_size);
    let within = |low: f64, high: f64| {
        move |number| {
            (low..=high).contains(&number).then_some(number).ok_or(format!("expected {low} to {high}"))
        }
    };
    let passes = yaml.get("validation_passes").limit(within(1.0, 1000.0))?.unwrap_or(2.0);
    problem.spec.limits = ProblemLimits {
        time: stated_time(yaml, folder, &mut problem.authoring.notes)?,
        memory: size("memory")?.unwrap_or(2048 * MB),
        output: size("output")?.or(Some(8 * MB)),
        code: yaml.get("code").limit(|kilobytes| megabytes_to_size(kilobytes / 1024.0))?,
        has_bonuses: false,
        heavy_runtime_memory: 0,
        passes: if is_multi_pass { passes as u32 } else { 1 },
        jury_time: yaml.get("validation_time").limit(seconds_to_time)?.unwrap_or(Duration::from_secs(60)),
        jury_memory: size("validation_memory")?.unwrap_or(2048 * MB),
    };
    let factor = |key: Yaml, usual: f64| Ok::<_, Error>(key.limit(within(1.0, 1000.0))?.unwrap_or(usual));
    let multipliers = yaml.get("time_multipliers");
    problem.authoring.margins = match problem.metadata.format {
        Format::IcpcLegacy => Margins {
            accepted: factor(yaml.get("time_multiplier"), 5.0)?,
            too_slow: factor(yaml.get("time_safety_margin"), 2.0)?,
            resolution: 1.0,
        },
        _ => Margins {
            accepted: factor(multipliers.get("ac_to_time_limit"), 2.0)?,
            too_slow: factor(multipliers.get("time_limit_to_tle"), 1.5)?,
            resolution: yaml.get("time_resolution").limit(within(0.001, 3600.0))?.unwrap_or(1.0),
        },
    };
    Ok(())
}

/// The time limit that the package states. As in DOMjudge, `problem.yaml` takes precedence, then
/// `domjudge-problem.ini`, then `.timelimit`.
fn stated_time(yaml: &Yaml, folder: &Path, notes: &mut Vec<String>) -> Result<Option<Duration>> {
    let from_file = |name: &str, pick: fn(&str) -> Option<&str>| {
        let path = folder.join(name);
        let text = if path.is_file() { config::peek(&path)? } else { String::new() };
        let blame = |cause| Error::input(format!("{}: {cause}", path.display()));
        pick(&text).map(|value| parse_time(value).map_err(blame)).transpose()
    };
    let in_ini = from_file("domjudge-problem.ini", |text| {
        let mut pairs = text.lines().filter_map(|line| line.split_once('='));
        pairs
            .find(|(key, _)| key.trim() == "timelimit")
            .map(|(_, value)| value.trim().trim_matches(['"', '\'']))
    })?;
    let in_file = from_file(".timelimit", |text| Some(text.trim()).filter(|text| !text.is_empty()))?;
    let time = yaml.get("time_limit").limit(seconds_to_time)?.or(in_ini).or(in_file);
    if let Some((used, ignored)) = time.zip(in_file).filter(|(used, other)| used != other) {
        notes.push(format!(".timelimit says {}, but the limit is {}", show_time(ignored), show_time(used)));
    }
    Ok(time)
}
