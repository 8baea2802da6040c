//! A counterexample, an explanation, and the holes that mutants prove.

use super::{bold, dim, evidence, headline, in_colour_of};
use crate::check::Verdict;
use crate::hunt::{Counterexample, Explanation, HuntResult};
use crate::mutate::Mutation;
use crate::report::words::Locale;
use crate::text::display::{indent, inline, safe};
use crate::text::{clip, count};

const SHOWN_LINES: usize = 40;

fn block(text: &str) -> String {
    let mut lines: Vec<String> =
        text.lines().take(SHOWN_LINES).map(|line| inline(&clip(line, 200))).collect();
    lines.extend((text.lines().count() > SHOWN_LINES).then(|| dim("…")));
    if text.is_empty() { format!("    {}\n", dim("(nothing)")) } else { indent(&lines.join("\n"), 4) }
}

pub fn counterexample(found: &Counterexample) -> String {
    let mut text = found.test.message.as_ref().map_or(String::new(), |message| indent(&safe(message), 2));
    text += &evidence::section("Input", &block(&found.input));
    let evidence = found.test.evidence.as_deref();
    match evidence.and_then(|evidence| evidence.transcript.as_ref()) {
        Some(transcript) => text += &evidence::exchange(transcript),
        None => {
            text += &(evidence::section("Expected", &block(&found.expected))
                + &evidence::section("Got", &block(&found.got)))
        }
    }
    text.extend(
        evidence
            .filter(|it| !it.stderr.is_empty())
            .map(|it| evidence::section("End of stderr", &indent(&safe(&it.stderr), 4))),
    );
    text
}

pub fn findings(findings: &HuntResult, locale: Locale, seed: u64) -> String {
    let effort =
        format!("{} in {:.1} s, seed {seed}", count(findings.tried, "input"), findings.elapsed.as_secs_f64());
    let Some(found) = &findings.counterexample else {
        return format!(
            "{} among {effort}.\nThat is no proof: a longer --budget tries more.\n",
            bold("No counterexample")
        );
    };
    let mut facts = vec![format!("found after {effort}")];
    facts.extend(findings.origin.iter().map(|(test, bytes)| {
        format!("from test {} ({bytes} bytes, now {})", inline(test), found.input.len())
    }));
    facts.extend(
        findings.is_unshrunk.then(|| "not shrunk, since nothing can tell which inputs are valid".into()),
    );
    facts.extend(findings.is_cut_short.then(|| "a longer --budget may find a smaller one".into()));
    let verdict = headline(&locale.verdict(found.verdict, found.test.reason.as_deref()));
    format!("{verdict}\n{}\n\n{}", dim(facts.join(" · ")), counterexample(found))
}

pub fn explanation(explanation: &Explanation) -> String {
    let Some(cause) = &explanation.cause else {
        return format!(
            "\n{} with all checks on, it makes no bad index, overflow or division on this input\n",
            bold("Why:")
        );
    };
    let place = explanation
        .file
        .as_ref()
        .zip(explanation.line)
        .map_or(String::new(), |(file, line)| format!(" at {}:{line}", inline(file)));
    let details =
        [explanation.code.as_deref().map(inline), explanation.message.as_deref().map(|it| dim(inline(it)))];
    format!(
        "\n{} {}{place}\n{}",
        bold("Why:"),
        inline(cause),
        indent(&Vec::from_iter(details.into_iter().flatten()).join("\n"), 4)
    )
}

pub fn mutation(mutation: &Mutation) -> String {
    let mut text = String::new();
    for survivor in &mutation.survivors {
        let place = format!("{}:{}: {}", inline(&survivor.solution), survivor.line, inline(&survivor.change));
        text += &match &survivor.counterexample {
            Some(found) => format!(
                "{} {place}\n{}",
                in_colour_of(Verdict::WrongAnswer, "hole:"),
                evidence::section("Input", &block(&found.input))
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
