//! A problem's statement, limits and samples, and the list of problems.

use super::{bold, dim, evidence, table};
use crate::check::Excerpt;
use crate::judge::Score;
use crate::problem::{Format, Problem};
use crate::text::display::{indent, inline, safe};
use crate::text::messages::{Locale, say};
use crate::text::units::{show_size, show_time};
use serde::Serialize;
use std::time::Duration;

/// What `list` and `show` say of a problem, in JSON too.
#[derive(Serialize)]
pub struct ProblemSummary {
    pub problem: String,
    pub title: String,
    pub aliases: Vec<String>,
    pub source: Option<String>,
    pub format: Format,
    pub kind: &'static str,
    pub built_in: bool,
    /// The time limit, or `None` if the limit is to be inferred.
    pub time_limit_ms: Option<u64>,
    pub memory_limit_kb: u64,
    pub total: usize,
    pub max_score: Option<Score>,
    pub statement_languages: Vec<String>,
}

#[derive(Serialize)]
pub struct ShownSample {
    pub name: String,
    pub input: Excerpt,
    pub expected: Option<Excerpt>,
    /// For a function problem, the sample as a call and its result, such as `f(1, [2]) → 3`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unit_test: bool,
}

#[derive(Serialize)]
pub struct StarterCode {
    pub language: String,
    pub file: String,
    pub code: String,
}

impl ProblemSummary {
    pub fn of(problem: &Problem, language: &str) -> ProblemSummary {
        ProblemSummary {
            problem: problem.spec.name.clone(),
            title: problem.title(language).into(),
            aliases: problem.metadata.aliases.clone(),
            source: problem.metadata.source.clone(),
            format: problem.metadata.format,
            kind: match problem {
                _ if problem.spec.kind.signature().is_some() => "function",
                _ if problem.spec.kind.unit_tests().is_some() => "unit-tests",
                _ if problem.spec.kind.interactor().is_some() => "interactive",
                _ if problem.spec.limits.passes > 1 => "multi-pass",
                _ if problem.spec.is_scored => "scored",
                _ if !problem.spec.checkers.is_empty() => "checker",
                _ => "batch",
            },
            built_in: problem.metadata.is_built_in,
            time_limit_ms: problem.spec.limits.time.map(|time| time.as_millis() as u64),
            memory_limit_kb: problem.spec.limits.memory >> 10,
            total: problem.spec.tests.len(),
            max_score: problem.spec.max_score().map(Score),
            statement_languages: problem.metadata.statements.keys().cloned().collect(),
        }
    }

    fn limits(&self, locale: Locale) -> String {
        let time = self
            .time_limit_ms
            .map_or(say!(locale, "list-inferred-time"), |time| show_time(Duration::from_millis(time)));
        format!("{time}, {}", show_size(self.memory_limit_kb << 10))
    }
}

pub fn list(problems: &[ProblemSummary], locale: Locale) -> String {
    let row = |summary: &ProblemSummary| {
        let cells = [
            &summary.problem,
            &summary.aliases.join(", "),
            summary.kind,
            &summary.total.to_string(),
            &summary.limits(locale),
            &summary.title,
        ];
        cells.map(inline).to_vec()
    };
    let header = [
        say!(locale, "list-problem"),
        say!(locale, "list-aliases"),
        say!(locale, "list-kind"),
        say!(locale, "list-tests"),
        say!(locale, "list-limits"),
        say!(locale, "list-title"),
    ]
    .map(bold)
    .to_vec();
    table(&std::iter::once(header).chain(problems.iter().map(row)).collect::<Vec<_>>(), 0)
}

pub fn show(
    summary: &ProblemSummary,
    statement: Option<&str>,
    samples: &[ShownSample],
    starters: &[StarterCode],
    locale: Locale,
) -> String {
    let mut facts = vec![
        summary.problem.clone(),
        summary.limits(locale),
        say!(locale, "list-test-count", count = summary.total),
    ];
    facts.extend(summary.source.clone());
    let mut text = format!("{}\n{}\n", bold(inline(&summary.title)), dim(inline(&facts.join(" · "))));
    if let Some(statement) = statement {
        let heading = statement.lines().next().filter(|line| line.starts_with("# ")).unwrap_or_default();
        text += &format!("\n{}\n", safe(statement[heading.len()..].trim()));
    }
    for sample in samples {
        let name = bold(inline(&sample.name));
        if let Some(call) = &sample.call {
            text += &format!("\n{name}\n  {}\n", inline(call));
            continue;
        } else if sample.is_unit_test {
            text += &format!("\n{name}\n{}", evidence::listing(&sample.input, locale));
            continue;
        }
        text += &format!(
            "\n{name}\n{}",
            evidence::section(&say!(locale, "input"), &evidence::listing(&sample.input, locale))
        );
        text.extend(
            sample
                .expected
                .iter()
                .map(|answer| evidence::section(&say!(locale, "output"), &evidence::listing(answer, locale))),
        );
    }
    for StarterCode { file, code, .. } in starters {
        text +=
            &format!("\n{}\n{}", bold(format!("{}: {file}", say!(locale, "starter-code"))), indent(code, 2));
    }
    text
}
