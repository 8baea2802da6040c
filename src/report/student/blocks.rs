//! The content of a student's page, as blocks that can be rendered as HTML or as plain text.

use crate::check::Verdict;
use crate::class::feedback::{Feedback, ProblemFeedback, ProgramFeedback, ShownFailure, TestFeedback};
use crate::class::sum::SumLine;
use crate::report::terminal::{evidence, hunt, plain};
use crate::text::display::safe;
use crate::text::messages::{Locale, say};
use crate::text::units::{show_size, show_time};
use serde::Serialize;
use std::time::Duration;

#[derive(Serialize)]
#[serde(tag = "kind", content = "content")]
pub enum Block {
    Title(String),
    Mark(String),
    Section(String),
    Heading(String),
    Paragraph(String),
    Quotation(String),
    Code(String),
    /// A label, and text that is meant to be copied.
    Data([String; 2]),
    Sum(Vec<[String; 2]>),
    List(Vec<String>),
    /// A line of text for each test, and whether that test passed.
    Tests(Vec<(String, bool)>),
}

pub fn of(feedback: &Feedback, locale: Locale) -> Vec<Block> {
    let mut blocks = opening(feedback, locale);
    blocks.extend(feedback.problems.iter().flat_map(|on_problem| problem(on_problem, locale)));
    blocks.extend(files(feedback, locale));
    blocks
}

pub fn opening(feedback: &Feedback, locale: Locale) -> Vec<Block> {
    let mut blocks = vec![Block::Title(safe(&feedback.title))];
    blocks.extend((!feedback.name.is_empty()).then(|| Block::Paragraph(safe(&feedback.name))));
    let results = || feedback.problems.iter().filter_map(|problem| problem.result.as_ref());
    if !results().any(|result| result.is_only_built) {
        blocks.push(Block::Mark(match (feedback.score, feedback.so_far) {
            (Some(score), _) => format!("{score} / 100"),
            (None, Some(score)) => say!(locale, "page-so-far", score = score.to_string()),
            (None, None) => say!(locale, "page-not-marked"),
        }));
        blocks.extend(sum(&feedback.sum, locale));
    }
    blocks.extend(feedback.doubt.iter().map(|doubt| Block::Paragraph(locale.say(doubt))));
    blocks.extend(
        feedback.comment.iter().flat_map(|comment| {
            [Block::Heading(say!(locale, "page-comment")), Block::Quotation(safe(comment))]
        }),
    );
    blocks
}

pub fn files(feedback: &Feedback, locale: Locale) -> [Block; 2] {
    let fates = feedback.files.iter().map(|file| safe(&format!("{} {}", file.path, locale.say(&file.fate))));
    let list = if feedback.files.is_empty() {
        Block::Paragraph(say!(locale, "page-no-files"))
    } else {
        Block::List(fates.collect())
    };
    [Block::Section(say!(locale, "page-files")), list]
}

pub fn sum(lines: &[SumLine], locale: Locale) -> Vec<Block> {
    let rows = Vec::from_iter(lines.iter().map(|line| [safe(&locale.say(&line.label)), line.value.clone()]));
    if rows.is_empty() {
        Vec::new()
    } else {
        vec![Block::Heading(say!(locale, "page-sum")), Block::Sum(rows)]
    }
}

pub fn problem(problem: &ProblemFeedback, locale: Locale) -> Vec<Block> {
    let mut blocks = vec![Block::Section(safe(&problem.name))];
    let Some(result) = &problem.result else {
        blocks.push(Block::Paragraph(say!(locale, "page-no-program", problem = &problem.name)));
        return blocks.into_iter().chain(sum(&problem.sum, locale)).collect();
    };
    let (happened, next) = in_words(result, result.verdict, locale);
    blocks.push(Block::Paragraph(match result.verdict {
        Verdict::Skipped => happened,
        verdict => format!("{} · {happened}", locale.verdict(verdict, None).in_a_line()),
    }));
    if !result.has_secret_tests && !result.is_only_built && result.verdict != Verdict::CompileError {
        blocks.push(Block::Paragraph(say!(locale, "page-only-samples")));
    }
    // The verdict is that of the first failure, so a limit that another test exceeded is mentioned too.
    for limit in
        [Verdict::TimeLimit, Verdict::MemoryLimit].into_iter().filter(|&limit| limit != result.verdict)
    {
        blocks.extend(
            result
                .tests
                .iter()
                .any(|test| test.verdict == limit)
                .then(|| Block::Paragraph(in_words(result, limit, locale).0)),
        );
    }
    blocks.extend(result.compiler_message.iter().map(|said| Block::Code(safe(&locale.say(said)))));
    if let Some(output) = &result.graders_output {
        blocks.extend([Block::Heading(say!(locale, "grader-says")), Block::Code(safe(output))]);
    }
    if let Some(crash) = &result.crash {
        let cause = crash.cause.clone();
        blocks.push(Block::Paragraph(safe(&say!(
            locale,
            "page-crash-line",
            file = &crash.file,
            line = crash.line.to_string(),
            cause = cause
        ))));
        blocks.push(Block::Code(safe(&crash.code)));
    }
    if !result.is_only_built {
        blocks.extend(sum(&problem.sum, locale));
    }
    for check in &result.checks {
        let remarks =
            Vec::from_iter(check.remarks().iter().map(|why| Block::Quotation(safe(&locale.say(why)))));
        blocks.extend((!remarks.is_empty()).then(|| Block::Heading(safe(&check.name))));
        blocks.extend(remarks);
    }
    let advice = result.hint.iter().map(|hint| safe(&locale.say(hint))).chain(next);
    let advice =
        Vec::from_iter(advice.chain(result.hunt_found_nothing.then(|| say!(locale, "page-hunt-nothing"))));
    if !advice.is_empty() {
        blocks.extend([Block::Heading(say!(locale, "page-next")), Block::List(advice)]);
    }
    if let Some(found) = &result.counterexample {
        blocks.push(Block::Heading(say!(locale, "page-counterexample")));
        let shown = ShownFailure {
            result: found.test.clone(),
            input: Some(found.input.clone()),
            expected: Some(found.expected.clone()),
        };
        let is_short = found.input.len() + found.expected.len() < 1 << 16 && found.guessed_format.is_none();
        blocks.extend(if is_short {
            failure(&shown, locale)
        } else {
            vec![Block::Code(plain(&hunt::counterexample(found, locale)))]
        });
    }
    for (test, shown) in result.tests.iter().filter_map(|test| Some((test, test.failure.as_ref()?))) {
        blocks.push(Block::Heading(test_line(test, locale)));
        blocks.extend(failure(shown, locale));
    }
    if !result.tests.is_empty() {
        let tests =
            result.tests.iter().map(|test| (test_line(test, locale), test.verdict == Verdict::Accepted));
        blocks.extend([Block::Heading(say!(locale, "page-tests")), Block::Tests(tests.collect())]);
    }
    blocks
}

fn test_line(test: &TestFeedback, locale: Locale) -> String {
    let verdict = if locale == Locale::Ko { locale } else { Locale::En }.verdict(test.verdict, None).text;
    let points = test
        .points
        .filter(|score| score.0 > 0.0)
        .map(|score| format!(" ({})", say!(locale, "page-test-points", points = score.to_string())));
    safe(&format!("{}: {verdict}{}", locale.say(&test.name), points.unwrap_or_default()))
}

/// A sentence for the student on what happened, and advice on what to try next, if there is any.
fn in_words(result: &ProgramFeedback, verdict: Verdict, locale: Locale) -> (String, Option<String>) {
    let has_example =
        result.counterexample.is_some() || result.tests.iter().any(|test| test.failure.is_some());
    let mut evidence =
        result.tests.iter().filter_map(|test| test.failure.as_ref()?.result.evidence.as_deref());
    let shows_unit_test = evidence.any(|kept| kept.is_unit_test);
    let (time, memory) =
        (show_time(Duration::from_millis(result.time_limit_ms)), show_size(result.memory_limit_kb << 10));
    let (happened, next) = match verdict {
        _ if result.is_only_built => return (say!(locale, "page-only-built"), None),
        Verdict::Accepted => return (say!(locale, "page-accepted"), None),
        Verdict::JudgeError if result.has_grader => return (say!(locale, "page-no-graders-result"), None),
        Verdict::JudgeError => return (say!(locale, "page-judge-error"), None),
        Verdict::Skipped => (say!(locale, "page-some-failed"), say!(locale, "next-wrong")),
        Verdict::WrongAnswer if result.tests_do_not_compile => {
            (say!(locale, "page-tests-not-compiled"), say!(locale, "next-tests-not-compiled"))
        }
        Verdict::WrongAnswer | Verdict::RuntimeError if shows_unit_test && !result.tests_do_not_compile => {
            let happened = if verdict == Verdict::WrongAnswer {
                say!(locale, "page-wrong")
            } else {
                say!(locale, "page-crashed")
            };
            (happened, say!(locale, "next-unit-test"))
        }
        Verdict::WrongAnswer if has_example => (say!(locale, "page-wrong"), say!(locale, "next-shown")),
        Verdict::WrongAnswer => (say!(locale, "page-wrong"), say!(locale, "next-wrong")),
        Verdict::PresentationError => (say!(locale, "page-spacing"), say!(locale, "next-spacing")),
        Verdict::TimeLimit => (say!(locale, "page-slow", limit = time), say!(locale, "next-slow")),
        Verdict::MemoryLimit => (say!(locale, "page-memory", limit = memory), say!(locale, "next-memory")),
        Verdict::OutputLimit => (say!(locale, "page-output"), say!(locale, "next-output")),
        Verdict::RuntimeError => (say!(locale, "page-crashed"), say!(locale, "next-crashed")),
        Verdict::CompileError => (say!(locale, "page-not-compiled"), say!(locale, "next-not-compiled")),
    };
    (happened, Some(next))
}

/// The input and the answer whole, where they are short enough, and then what the program did.
fn failure(shown: &ShownFailure, locale: Locale) -> Vec<Block> {
    let kept = shown.result.evidence.as_deref();
    let is_plain = kept.is_some_and(|evidence| {
        evidence.call.is_none() && !evidence.is_unit_test && evidence.transcript.is_none()
    });
    let (Some(kept), Some(input), Some(expected), true) = (kept, &shown.input, &shown.expected, is_plain)
    else {
        return vec![Block::Code(plain(&evidence::render(&shown.result, locale)))];
    };
    let command = kept.command.iter().map(|command| Block::Data([say!(locale, "command"), safe(command)]));
    let mut blocks = Vec::from_iter(command);
    if kept.command.is_none() || !input.is_empty() {
        blocks.push(Block::Data([say!(locale, "input"), safe(input)]));
    }
    if kept.expected.is_some() || !expected.is_empty() {
        blocks.push(Block::Data([say!(locale, "expected"), safe(expected)]));
    }
    let rest = plain(&evidence::of_run(
        &shown.result,
        locale,
        kept.expected.as_ref().is_some_and(|excerpt| excerpt.is_cut()),
    ));
    if !rest.is_empty() {
        let is_long = kept.got.as_ref().is_some_and(|excerpt| excerpt.is_cut());
        blocks.push(Block::Data([
            if is_long { say!(locale, "page-where-differs") } else { say!(locale, "page-your-output") },
            rest,
        ]));
    }
    blocks
}
