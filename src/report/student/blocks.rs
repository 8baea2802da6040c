//! The content of a student's page, in order.

use super::advice::Summary;
use super::block::Block;
use super::failure;
use crate::check::Verdict;
use crate::class::feedback::{Feedback, ProblemFeedback, TestFeedback};
use crate::class::results::HandedInFile;
use crate::class::sum::SumLine;
use crate::text::display::safe;
use crate::text::messages::{Locale, say};

pub fn of(feedback: &Feedback, locale: Locale) -> Vec<Block> {
    let mut blocks = opening(feedback, locale);
    let problems =
        feedback.problems.iter().filter(|problem| problem.result.is_some() || !feedback.is_excused);
    blocks.extend(problems.flat_map(|on_problem| problem(on_problem, locale)));
    blocks.extend(files(&feedback.files, locale));
    blocks
}

pub fn opening(feedback: &Feedback, locale: Locale) -> Vec<Block> {
    let mut blocks = vec![Block::Title(safe(&feedback.title))];
    blocks.extend((!feedback.name.is_empty()).then(|| Block::Paragraph(safe(&feedback.name))));
    let results = || feedback.problems.iter().filter_map(|problem| problem.result.as_ref());
    if feedback.is_excused {
        blocks.push(Block::Mark(say!(locale, "page-excused")));
    } else if !results().any(|result| result.is_only_built) {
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

pub fn files(files: &[HandedInFile], locale: Locale) -> [Block; 2] {
    let fates = files.iter().map(|file| safe(&format!("{} {}", file.path, locale.say(&file.fate))));
    let list = if files.is_empty() {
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
    let Summary { happened, next } = Summary::of(result, result.verdict, locale);
    blocks.push(Block::Paragraph(match result.verdict {
        Verdict::Skipped => happened,
        // "Wrong Answer" would say that the program gave an answer.
        _ if result.obstacle.is_some() => happened,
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
                .then(|| Block::Paragraph(Summary::of(result, limit, locale).happened)),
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
    let mut advice =
        Vec::from_iter(advice.chain(result.hunt_found_nothing.then(|| say!(locale, "page-hunt-nothing"))));
    advice.dedup();
    if !advice.is_empty() {
        blocks.extend([Block::Heading(say!(locale, "page-next")), Block::List(advice)]);
    }
    if let Some(found) = &result.counterexample {
        blocks.push(Block::Heading(say!(locale, "page-counterexample")));
        blocks.extend(failure::of_counterexample(found, failure::MAX_WHOLE_BYTES, locale));
    }
    for (test, shown) in result.tests.iter().filter_map(|test| Some((test, test.failure.as_ref()?))) {
        blocks.push(Block::Heading(test_line(test, locale)));
        blocks.extend(failure::of_test(shown, locale));
    }
    if !result.tests.is_empty() {
        let tests =
            result.tests.iter().map(|test| (test_line(test, locale), test.verdict == Verdict::Accepted));
        blocks.extend([Block::Heading(say!(locale, "page-tests")), Block::Tests(tests.collect())]);
    }
    blocks
}

fn test_line(test: &TestFeedback, locale: Locale) -> String {
    let verdict = match test.did_not_compile {
        true => say!(locale, "page-test-not-compiled"),
        false => if locale == Locale::Ko { locale } else { Locale::En }.verdict(test.verdict, None).text,
    };
    let points = test
        .points
        .filter(|score| score.0 > 0.0)
        .map(|score| format!(" ({})", say!(locale, "page-test-points", points = score.to_string())));
    safe(&format!("{}: {verdict}{}", locale.say(&test.name), points.unwrap_or_default()))
}
