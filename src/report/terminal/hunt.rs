//! A counterexample, the explanation of a failure, and the holes in the tests that surviving mutants reveal.

use super::{bold, coloured, dim, evidence, headline, in_colour_of};
use crate::check::Verdict;
use crate::hunt::{Counterexample, Explanation, HuntOutcome, HuntResult};
use crate::mutate::Mutation;
use crate::report::words::PARTIAL_COLOUR;
use crate::submit::HuntSummary;
use crate::text::display::{indent, inline, visible};
use crate::text::messages::{Locale, Message, message, say};
use crate::text::{clip, count};

const SHOWN_LINES: usize = 40;
const SHOWN_LINE_BYTES: usize = 200;

fn is_cut(text: &str) -> bool {
    text.lines().count() > SHOWN_LINES || text.lines().any(|line| line.len() > SHOWN_LINE_BYTES)
}

fn block(text: &str, locale: Locale) -> String {
    let mut lines: Vec<String> = text
        .lines()
        .take(SHOWN_LINES)
        .map(|line| visible(&clip(line, SHOWN_LINE_BYTES), line.ends_with(' ')))
        .collect();
    lines.extend((text.lines().count() > SHOWN_LINES).then(|| dim("…")));
    if text.is_empty() {
        format!("    {}\n", dim(say!(locale, "nothing")))
    } else {
        indent(&lines.join("\n"), 4)
    }
}

pub fn counterexample(found: &Counterexample, locale: Locale) -> String {
    let section = |title: String, text: &str| evidence::section(&title, &block(text, locale));
    let kept = found.test.evidence.as_deref();
    let guess = found.guessed_format.iter().map(|format| {
        note(&message!("hunt-guessed"), locale) + &dim(block(format, locale).trim_end()) + "\n"
    });
    if kept.is_some_and(|evidence| evidence.whole_call().is_some()) {
        return evidence::render(&found.test, locale) + &String::from_iter(guess);
    }
    let mut text = evidence::message_of(&found.test, locale) + &section(say!(locale, "input"), &found.input);
    text += &match kept.and_then(|kept| kept.transcript.as_ref()) {
        Some(transcript) => evidence::exchange(transcript, locale),
        None => match kept.filter(|_| [&found.expected, &found.got].iter().any(|text| is_cut(text))) {
            Some(kept) if kept.got.as_ref().is_some_and(|got| got.mark.is_some()) => {
                evidence::comparison(&found.test, kept, locale, true)
            }
            _ => {
                section(say!(locale, "expected"), &found.expected) + &section(say!(locale, "got"), &found.got)
            }
        },
    };
    text.extend(kept.map(|kept| evidence::side_output(kept, locale)).into_iter().chain(guess));
    text
}

pub fn note(message: &Message, locale: Locale) -> String {
    format!("\n{} {}\n", bold(say!(locale, "label-judgement-note")), inline(&locale.say(message)))
}

pub fn outcome(
    HuntOutcome { problem, result: own, explanation: why, caveats }: &HuntOutcome,
    locale: Locale,
    seed: u64,
) -> String {
    let label = problem.label().map(|label| inline(&locale.say(&label.message(&problem.spec.name))));
    let mut text = result(own, label, locale, seed);
    text.extend(caveats.iter().map(|message| note(message, locale)));
    text.extend(why.iter().map(|why| explanation(why, locale)));
    text
}

/// The result of a hunt that followed an acceptance.
pub fn summary(HuntSummary { tried, counterexample: found, notes }: &HuntSummary, locale: Locale) -> String {
    let Some(found) = found else { return say!(locale, "hunt-none-among", count = *tried) + "\n" };
    let notes = String::from_iter(notes.iter().map(|message| note(message, locale)));
    format!(
        "{} {}\n{}{notes}",
        bold(say!(locale, "label-hunt")),
        headline_of(found, locale),
        counterexample(found, locale)
    )
}

/// The verdict, unless the program may be right.
pub fn headline_of(found: &Counterexample, locale: Locale) -> String {
    match found.doubt {
        Some(_) => {
            coloured(say!(locale, "hunt-possible", verdict = found.verdict.to_string()), PARTIAL_COLOUR)
        }
        None => headline(&locale.verdict(found.verdict, found.test.reason.as_ref())),
    }
}

fn result(result: &HuntResult, label: Option<String>, locale: Locale, seed: u64) -> String {
    let seconds = format!("{:.1}", result.elapsed.as_secs_f64());
    let effort = message!("hunt-effort", count = result.tried, seconds = seconds, seed = seed.to_string());
    let Some(found) = &result.counterexample else {
        let mut text = format!("{}\n", bold(say!(locale, "hunt-nothing", effort = effort)));
        text.extend(label.map(|label| dim(label) + "\n"));
        let Some(guess) = &result.fruitless_guess else {
            return text
                + &locale.say(result.exhausted.as_ref().unwrap_or(&message!("hunt-no-proof")))
                + "\n";
        };
        if result.passed_over > result.tried {
            text += &(say!(locale, "hunt-mostly-passed-over", count = result.passed_over) + "\n");
        }
        text.extend(result.exhausted.iter().map(|advice| locale.say(advice) + "\n"));
        return format!(
            "{text}{}\n{}\n",
            say!(locale, "hunt-guess-may-be-why"),
            dim(block(guess, locale).trim_end())
        );
    };
    let mut facts = Vec::from_iter(label.into_iter().chain([say!(locale, "hunt-found", effort = effort)]));
    if let Some((test, bytes)) = &result.origin {
        facts.push(say!(
            locale,
            "hunt-from-test",
            test = inline(test),
            before = *bytes as usize,
            after = found.input.len()
        ));
    }
    facts.extend(result.is_unshrunk.then(|| say!(locale, "hunt-unshrunk")));
    facts.extend(result.is_cut_short.then(|| say!(locale, "hunt-cut-short")));
    let verdict = headline_of(found, locale);
    format!("{verdict}\n{}\n\n{}", dim(facts.join(" · ")), counterexample(found, locale))
}

pub fn explanation(explanation: &Explanation, locale: Locale) -> String {
    let place = explanation.file.as_ref().zip(explanation.line).map(|(file, line)| format!("{file}:{line}"));
    let cause = match (explanation.cause.clone(), place) {
        (None, _) => explanation.caveat.clone().unwrap_or_default(),
        (Some(cause), _) if explanation.is_about_time => cause,
        (Some(cause), None) => cause,
        (Some(cause), Some(place)) => message!("why-at", cause = cause, place = place),
    };
    let details = [
        explanation.code.as_deref().map(inline),
        explanation.message.as_ref().map(|said| dim(inline(&locale.say(said)))),
    ];
    let details = indent(&Vec::from_iter(details.into_iter().flatten()).join("\n"), 4);
    format!("\n{} {}\n{details}", bold(say!(locale, "label-why")), inline(&locale.say(&cause)))
}

pub fn mutation(mutation: &Mutation) -> String {
    let mut text = String::new();
    for survivor in &mutation.survivors {
        let place = format!("{}:{}: {}", inline(&survivor.solution), survivor.line, inline(&survivor.change));
        text += &match &survivor.counterexample {
            Some(found) => format!(
                "{} {place}\n{}",
                in_colour_of(Verdict::WrongAnswer, "hole:"),
                match found.test.evidence.as_ref().and_then(|evidence| evidence.call.as_ref()) {
                    Some(call) => evidence::section("Call", &block(call, Locale::En)),
                    None => evidence::section("Input", &block(&found.input, Locale::En)),
                }
            ),
            None if mutation.hunted => dim(format!("looks equivalent: {place}")) + "\n",
            None => format!("passes: {place}\n"),
        };
    }
    text.extend(mutation.skipped.iter().map(|why| dim(format!("skipped: {}", inline(why))) + "\n"));
    let rest = mutation.survivors.len() - mutation.holes;
    let rest = if mutation.hunted {
        format!("{rest} look equivalent")
    } else {
        format!("{rest} pass, and with no [input] declaration none can be hunted")
    };
    let (mutants, holes) = (count(mutation.mutants, "mutant"), count(mutation.holes, "hole"));
    text + &format!(
        "{}: {mutants}, {} killed, {holes} proved, {rest}\n",
        bold(inline(&mutation.problem)),
        mutation.killed
    )
}
