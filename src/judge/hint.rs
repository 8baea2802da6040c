//! One line on a well-known mistake, where the evidence for it is clear.

use super::judgement::{Judgement, TestResult};
use super::prepared::PreparedProblem;
use crate::check::{Excerpt, Verdict};
use crate::problem::Problem;
use crate::program::{Language, Source};
use regex_lite::Regex;

const PASTED: [(char, &str); 7] = [
    ('\u{a0}', "a no-break space"),
    ('\u{3000}', "a wide space"),
    ('\u{200b}', "a zero-width space"),
    ('“', "a curly quote"),
    ('”', "a curly quote"),
    ('‘', "a curly quote"),
    ('’', "a curly quote"),
];

const OPENS_FILE: &str = r#"(?i)(?:open|stream|File|Reader|read_to_string|readFileSync)[ \w]*\( *["']([^"'\n]+\.(?:txt|in|dat))["']"#;
const MISSING_MODULE: &str =
    r"(?m)^(?:ModuleNotFoundError: No module named|Error: Cannot find module) '([\w./@-]{1,60})'";
const RECURSION_LIMIT: &str =
    "it hits Python's recursion limit; raise that with sys.setrecursionlimit, or see that the recursion ends";
const TOO_DEEP: &str = "the recursion goes too deep; see that it ends";

pub fn of(judgement: &Judgement, problem: &Problem, source: &Source) -> Option<String> {
    match judgement.verdict {
        Verdict::CompileError => pasted_character(source, judgement.message.as_deref()?),
        Verdict::Accepted | Verdict::JudgeError => None,
        _ => {
            let test = judgement.first_failure()?;
            let local_file = local_file(test, source)
                .filter(|_| problem.input_file.is_none() && problem.interactor.is_none());
            local_file.or_else(|| recursion(test)).or_else(|| wrong_form(test))
        }
    }
}

pub fn newer_standard(language: &Language) -> String {
    let id = &language.id;
    format!(
        "it compiles as {}: add --language {id} or, for a class, languages = [\"{id}\"] in assignment.toml",
        language.name
    )
}

/// A likely cause that is the judging machine's, and that its owner can mend.
pub fn of_machine(judgement: &Judgement, prepared: &PreparedProblem) -> Option<String> {
    let test = judgement.first_failure()?;
    if test.verdict == Verdict::TimeLimit
        && judgement.language == "python3"
        && prepared.problem.is_timed_with_pypy
    {
        return Some("the time limit comes from solutions that ran under PyPy; try --language pypy3".into());
    }
    let missing = Regex::new(MISSING_MODULE).ok()?.captures(&test.evidence.as_ref()?.stderr)?;
    Some(format!("it imports `{}`, which is not among its files and is not installed here", &missing[1]))
}

/// Only on a line that the compiler complains of.
fn pasted_character(source: &Source, message: &str) -> Option<String> {
    source.named_files().find_map(|(name, bytes)| {
        String::from_utf8_lossy(bytes).lines().zip(1..).find_map(|(line, number)| {
            let (character, words) = PASTED.iter().find(|(character, _)| line.contains(*character))?;
            let places = [":", "\", line "].map(|between| format!("{name}{between}{number}"));
            let is_blamed =
                places.iter().any(|it| [':', '\n'].iter().any(|end| message.contains(&format!("{it}{end}"))));
            let found = format!("line {number} of {name} has {words} (U+{:04X})", u32::from(*character));
            is_blamed.then(|| found + ", as text pasted from a web page does; type it again")
        })
    })
}

fn local_file(test: &TestResult, source: &Source) -> Option<String> {
    let evidence = test.evidence.as_ref().filter(|it| !it.read_input && !it.input.lines.is_empty())?;
    let opens = Regex::new(OPENS_FILE).ok()?;
    let texts: Vec<_> = source.files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    // Opening /dev/stdin reads the input without moving our descriptor.
    let is_sure = |file: &String| {
        evidence.stderr.contains(file) || !texts.iter().any(|text| text.contains("dev/stdin"))
    };
    let file = texts.iter().find_map(|text| Some(opens.captures(text)?[1].to_owned())).filter(is_sure)?;
    Some(format!("the program opens {file} and never reads standard input, which is where the test is"))
}

fn recursion(test: &TestResult) -> Option<String> {
    match test.reason.as_deref()? {
        "RecursionError" => Some(RECURSION_LIMIT.into()),
        "StackOverflow" | "StackSizeExceeded" | "SystemStackError" => Some(TOO_DEEP.into()),
        _ => None,
    }
}

fn wrong_form(test: &TestResult) -> Option<String> {
    let evidence = test.evidence.as_ref().filter(|_| test.verdict == Verdict::WrongAnswer)?;
    let whole = |excerpt: &Option<Excerpt>| {
        let excerpt =
            excerpt.as_ref().filter(|it| it.mark.is_some() && it.first_line == 1 && !it.continues)?;
        Some(excerpt.lines.join("\n")).filter(|text| !text.contains('…'))
    };
    let (expected, actual) = (whole(&evidence.expected)?, whole(&evidence.got)?);
    let [wanted, got] = [&expected, &actual].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let all_pairs = |fits: fn(&str, &str) -> bool| {
        wanted.len() == got.len() && wanted.iter().zip(&got).all(|(a, b)| a == b || fits(a, b))
    };
    let is_close = |a: &str, b: &str| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(x), Ok(y)) => {
            (a.contains('.') || b.contains(['.', 'e'])) && (x - y).abs() <= 0.005 * x.abs().max(1.0)
        }
        _ => false,
    };
    let mut words =
        actual.split(|it: char| it.is_whitespace() || ":=>".contains(it)).filter(|word| !word.is_empty());
    let has_stray_words =
        words.clone().any(|word| word.chars().any(char::is_alphabetic) && !wanted.contains(&word));
    if all_pairs(|a, b| a.to_lowercase() == b.to_lowercase()) {
        Some("the output differs only in upper and lower case".into())
    } else if all_pairs(is_close) {
        Some("the output differs only in the precision or form of its numbers".into())
    } else if has_stray_words
        && !wanted.is_empty()
        && wanted.iter().all(|token| words.any(|word| word == *token))
    {
        Some("the answer is there, but so are prompts or debug lines; print only the answer, and the rest to stderr".into())
    } else {
        None
    }
}
