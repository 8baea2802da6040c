//! A problem's statement, limits and samples, and the list of problems.

use super::{bold, coloured, dim, evidence, table};
use crate::check::Excerpt;
use crate::error::{Context, Result};
use crate::files::Content;
use crate::judge::Score;
use crate::problem::sites::Site;
use crate::problem::{Format, Problem, Remedy, Test};
use crate::report::words::PARTIAL_COLOUR;
use crate::signature::Signature;
use crate::text::display::{indent, inline, pad, safe};
use crate::text::messages::{Locale, Message, in_json, message, say};
use crate::text::units::{show_size, show_time};
use serde::Serialize;
use std::io;
use std::path::Path;
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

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
    pub site: Option<Site>,
    /// How far a program can be judged on the problem.
    pub judged: Judged,
    /// Why the problem cannot be judged in full.
    #[serde(flatten, with = "in_json::cause", skip_serializing_if = "Option::is_none")]
    pub cause: Option<Message>,
    /// The same in a few words, for a list.
    #[serde(skip)]
    pub remark: Option<Message>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Judged {
    Fully,
    Samples,
    Not,
}

#[derive(Serialize)]
pub struct ShownSample {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    pub input: Excerpt,
    pub expected: Option<Excerpt>,
    /// What the test asks of the output and of the exit status, beside `expected`.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "in_english")]
    pub rules: Vec<Message>,
    /// For a function problem, the sample as a call and its result, such as `f(1, [2]) → 3`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unit_test: bool,
}

impl ShownSample {
    /// `excerpt` chooses how much of an input or an answer is shown.
    pub fn of(
        problem: &Problem,
        test: &Test,
        excerpt: impl Fn(&Content) -> io::Result<Excerpt>,
    ) -> Result<ShownSample> {
        let (input, answer) =
            (test.origin.written_input().unwrap_or(Content::empty()), test.origin.written_answer());
        let read = |content: &Content, path: &Path| excerpt(content).or_unreadable(path);
        let whole = |content: &Content| content.read(u64::MAX).ok();
        let call = problem.spec.kind.signature().and_then(|signature| {
            let result = Signature::show_result(&whole(answer.as_ref()?)?);
            Some(format!("{} → {result}", signature.call(&whole(&input)?))).filter(|call| !call.contains('…'))
        });
        let is_unit_test = problem.spec.kind.unit_tests().is_some();
        let answer = answer.filter(|_| !is_unit_test && problem.spec.kind.interactor().is_none());
        let status = test.exit_status.map(|status| message!("status-rule", status = status.to_string()));
        Ok(ShownSample {
            name: test.name.clone(),
            title: test.title.clone(),
            command: test.shown_command(),
            input: read(&input, &test.origin.input)?,
            expected: answer.map(|answer| read(&answer, &test.origin.answer)).transpose()?,
            rules: test.text_rules.in_words().into_iter().chain(status).collect(),
            call,
            is_unit_test,
        })
    }
}

fn in_english<S: serde::Serializer>(messages: &[Message], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(messages.iter().map(Message::to_string))
}

#[derive(Serialize)]
pub struct StarterCode {
    pub language: String,
    pub file: String,
    pub code: String,
}

impl ProblemSummary {
    pub fn of(problem: &Problem, language: &str) -> ProblemSummary {
        let mut usable = problem.clone();
        usable.keep_to_stored_answers();
        let obstacle = problem.authoring.obstacle.as_ref();
        let judged = match &usable.authoring.obstacle {
            Some(_) => Judged::Not,
            None if obstacle.is_some() => Judged::Samples,
            None => Judged::Fully,
        };
        let lack = obstacle.and_then(|obstacle| match obstacle.remedy {
            Remedy::Reference => Some(message!("list-no-reference")),
            Remedy::Checker => Some(message!("list-no-checker")),
            Remedy::None | Remedy::Samples => None,
        });
        let extent = obstacle.map(|_| {
            if judged == Judged::Not { message!("list-not-judged") } else { message!("list-samples-only") }
        });
        ProblemSummary {
            site: problem.metadata.site.clone(),
            judged,
            cause: obstacle.map(|obstacle| obstacle.error.message.clone()),
            remark: extent.map(|extent| Message::join(lack.into_iter().chain([extent]), ": ")),
            problem: problem.spec.name.clone(),
            title: problem.title(language).into(),
            aliases: problem.metadata.aliases.clone(),
            source: problem.metadata.source.clone(),
            format: problem.metadata.format,
            kind: match problem {
                _ if problem.spec.kind.signature().is_some() => "function",
                _ if problem.spec.kind.unit_tests().is_some() => "unit-tests",
                _ if problem.spec.kind.grader().is_some() => "grader",
                _ if problem.spec.kind.interactor().is_some() => "interactive",
                _ if problem.spec.limits.passes > 1 => "multi-pass",
                _ if problem.spec.is_scored => "scored",
                _ if !problem.spec.checkers.is_empty() => "checker",
                _ => "batch",
            },
            built_in: problem.metadata.is_built_in,
            time_limit_ms: problem.spec.limits.time.map(|time| time.as_millis() as u64),
            memory_limit_kb: problem.spec.limits.memory >> 10,
            total: if judged == Judged::Not { 0 } else { usable.spec.tests.len() },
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

/// A table that fits `columns`, as far as the names allow. A title that does not fit goes on a line of its own.
pub fn list(problems: &[ProblemSummary], locale: Locale, columns: usize) -> String {
    let cells = |summary: &ProblemSummary| {
        [&summary.problem, summary.kind, &summary.total.to_string(), &summary.limits(locale)]
            .map(inline)
            .to_vec()
    };
    let header = [
        say!(locale, "list-problem"),
        say!(locale, "list-kind"),
        say!(locale, "list-tests"),
        say!(locale, "list-limits"),
    ];
    let rows = Vec::from_iter(std::iter::once(header.to_vec()).chain(problems.iter().map(cells)));
    let lines = table(&rows, 0);
    let start = lines.lines().map(UnicodeWidthStr::width).max().unwrap_or(0) + 2;
    let mut lines = lines.lines();
    let mut text = bold(pad(lines.next().unwrap_or_default(), start) + &say!(locale, "list-title")) + "\n";
    for (line, summary) in lines.zip(problems) {
        let title = inline(&summary.title);
        text += &match start + title.width() <= columns {
            true => format!("{}{title}\n", pad(line, start)),
            false => format!("{line}\n  {}\n", within(&title, columns.saturating_sub(2))),
        };
        let aliases = (!summary.aliases.is_empty())
            .then(|| message!("list-aliases", names = summary.aliases.join(", ")));
        let details = aliases
            .iter()
            .chain(&summary.remark)
            .map(|detail| within(&inline(&locale.say(detail)), columns.saturating_sub(2)));
        text.extend(details.map(|detail| format!("  {}\n", dim(detail))));
    }
    text
}

/// The start of a text, ending in `…` if it is wider than `columns`.
fn within(text: &str, columns: usize) -> String {
    let ends = text.char_indices().map(|(at, _)| at);
    let end = ends.take_while(|&at| text[..at].width() < columns).last().unwrap_or(0);
    if text.width() <= columns { text.into() } else { format!("{}…", &text[..end]) }
}

pub fn show(
    summary: &ProblemSummary,
    statement: Option<&str>,
    samples: &[ShownSample],
    starters: &[StarterCode],
    locale: Locale,
) -> String {
    let mut facts = vec![
        locale.say(&Message::join(
            summary.site.iter().map(Site::name).chain([summary.problem.as_str().into()]),
            " ",
        )),
        summary.limits(locale),
        say!(locale, "list-test-count", count = summary.total),
    ];
    facts.extend(summary.source.clone());
    let mut text = format!("{}\n{}\n", bold(inline(&summary.title)), dim(inline(&facts.join(" · "))));
    let obstacle =
        summary.cause.as_ref().filter(|_| summary.judged == Judged::Not).or(summary.remark.as_ref());
    text.extend(obstacle.map(|obstacle| coloured(inline(&locale.say(obstacle)), PARTIAL_COLOUR) + "\n"));
    if let Some(statement) = statement {
        let heading = statement.lines().next().filter(|line| line.starts_with("# ")).unwrap_or_default();
        text += &format!("\n{}\n", safe(statement[heading.len()..].trim()));
    }
    for sample in samples {
        let title = sample.title.iter().map(|title| format!(" · {}", inline(title)));
        let name = bold(inline(&sample.name)) + &String::from_iter(title);
        if let Some(call) = &sample.call {
            text += &format!("\n{name}\n  {}\n", inline(call));
            continue;
        } else if sample.is_unit_test {
            text += &format!("\n{name}\n{}", evidence::listing(&sample.input, locale));
            continue;
        }
        text += &format!("\n{name}\n");
        text.extend(
            sample
                .command
                .iter()
                .map(|line| evidence::section(&say!(locale, "command"), &indent(&safe(line), 4))),
        );
        text += &evidence::section(&say!(locale, "input"), &evidence::listing(&sample.input, locale));
        text.extend(
            sample
                .expected
                .iter()
                .map(|answer| evidence::section(&say!(locale, "output"), &evidence::listing(answer, locale))),
        );
        text.extend(sample.rules.iter().map(|rule| format!("  {}\n", inline(&locale.say(rule)))));
    }
    for StarterCode { file, code, .. } in starters {
        text +=
            &format!("\n{}\n{}", bold(format!("{}: {file}", say!(locale, "starter-code"))), indent(code, 2));
    }
    text
}
