//! Many solutions: a row for each, and the totals.

use super::judgement::speed_line;
use super::{bold, dim, hunt, in_colour_of};
use crate::check::Verdict;
use crate::submit::SubmissionResult;
use crate::text::clip;
use crate::text::display::{indent, inline, pad};
use crate::text::messages::{Locale, Message, message, say};
use std::collections::BTreeMap;

const VERDICT_COLUMNS: usize = 17;
const REASON_BYTES: usize = 400;

pub fn row(result: &SubmissionResult, locale: Locale) -> String {
    let judgement = &result.judgement;
    let words = match locale {
        Locale::En => judgement.verdict.to_string(),
        _ => pad(&format!("{:<4} {}", judgement.verdict, locale.headline(judgement).text), VERDICT_COLUMNS),
    };
    let caveat = judgement
        .caveat
        .as_ref()
        .filter(|_| judgement.passed > 0)
        .map(|caveat| format!("({})", locale.say(caveat)));
    let about = Vec::from_iter([locale.say(&result.problem())].into_iter().chain(caveat)).join(" ");
    let line = format!(
        "{}  {}  {}",
        in_colour_of(judgement.verdict, pad(&words, 4)),
        inline(&judgement.submission),
        dim(inline(&about))
    );
    let mut details = Vec::from_iter(reason(result).map(|reason| inline(&first_line(&locale.say(&reason)))));
    details.extend(judgement.notes.iter().map(|note| dim(inline(&first_line(&locale.say(note))))));
    details.extend(result.speed.iter().filter(|speed| speed.too_slow).map(|speed| speed_line(speed, locale)));
    details.extend(result.explanation.iter().map(|why| hunt::explanation(why, locale).trim().into()));
    details.extend(
        result
            .hunt
            .iter()
            .filter(|own| own.counterexample.is_some())
            .map(|own| hunt::summary(own, locale).replace("\n\n", "\n")),
    );
    format!("{line}\n{}", indent(&details.join("\n"), 6))
}

/// Why the solution is not accepted, in a line.
pub fn reason(result: &SubmissionResult) -> Option<Message> {
    let judgement = &result.judgement;
    let is_telling = |line: &&str| line.contains("error") || line.contains("Error");
    if let Some(said) = judgement
        .message
        .as_ref()
        .and_then(Message::as_verbatim)
        .filter(|_| judgement.verdict == Verdict::CompileError)
    {
        return Some(said.lines().find(is_telling).unwrap_or(said).into());
    }
    let is_open =
        |test: &&crate::judge::TestResult| judgement.verdict == Verdict::Skipped && test.message.is_some();
    let of_test = judgement.first_failure().or(judgement.tests.iter().find(is_open)).map(|test| {
        let cause = test.message.clone().unwrap_or(test.verdict.to_string().into());
        message!("on-test", name = &test.name, cause = cause)
    });
    judgement.message.clone().or(of_test).or_else(|| judgement.first_failed_check()?.message.clone())
}

fn first_line(text: &str) -> String {
    clip(text.lines().next().unwrap_or_default(), REASON_BYTES)
}

pub fn totals(results: &[SubmissionResult], locale: Locale) -> String {
    let mut counts = BTreeMap::<Verdict, usize>::new();
    for result in results.iter().filter(|result| !result.is_unjudged()) {
        *counts.entry(result.judgement.verdict).or_default() += 1;
    }
    let count = |fits: &dyn Fn(&SubmissionResult) -> bool| {
        Some(results.iter().filter(|result| fits(result)).count()).filter(|count| *count > 0)
    };
    let of_verdict =
        |(verdict, count): (&Verdict, &usize)| in_colour_of(*verdict, format!("{count} {verdict}"));
    let verdicts = counts.iter().map(of_verdict).chain(
        count(&SubmissionResult::is_unjudged).map(|count| say!(locale, "totals-unjudged", count = count)),
    );
    let found = |is_sure: bool| {
        count(&|result| result.counterexample().is_some_and(|found| found.doubt.is_none() == is_sure))
    };
    let others = [
        count(&|result| result.speed.as_ref().is_some_and(|speed| speed.too_slow))
            .map(|count| say!(locale, "totals-slow", count = count)),
        count(&|result| result.hunt.is_some()).map(|count| {
            say!(
                locale,
                "totals-hunted",
                count = count,
                sure = found(true).unwrap_or(0),
                possible = found(false).unwrap_or(0)
            )
        }),
        count(&|result| result.unchanged).map(|count| say!(locale, "totals-unchanged", count = count)),
    ];
    let others = String::from_iter(others.into_iter().flatten().map(|line| line + "\n"));
    format!(
        "\n{} {}\n{others}",
        bold(say!(locale, "totals", count = results.len())),
        Vec::from_iter(verdicts).join(", ")
    )
}
