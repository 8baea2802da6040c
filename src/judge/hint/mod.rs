//! One-line hints that name a well-known mistake, where the evidence for it is clear.

mod compile_error;
mod crash;
mod encoding;
mod toolchain;
mod wrong_answer;

pub use encoding::doubt_of_encoding;
pub use toolchain::{lacks_boost, needs_newer_csharp, of_version};
pub use wrong_answer::overflow;

pub use compile_error::{of_compile_error, of_windows};

use super::judgement::{Judgement, TestResult};
use crate::check::Verdict;
use crate::problem::JudgingSpec;
use crate::program::Source;
use crate::text::messages::{Message, message};
use regex_lite::Regex;

const OPENS_FILE: &str = r#"(?i)(?:open|stream|File|Reader|read_to_string|readFileSync)[ \w]*\( *["']([^"'\n]+\.(?:txt|in|dat))["']"#;

const MISSING_MODULE: &str =
    r"(?m)^(?:ModuleNotFoundError: No module named|Error: Cannot find module) '([\w./@-]{1,60})'";

pub fn of(judgement: &Judgement, spec: &JudgingSpec, source: &Source) -> Option<Message> {
    match judgement.verdict {
        Verdict::CompileError => of_compile_error(source, &judgement.english_message()),
        Verdict::Accepted | Verdict::JudgeError => None,
        _ => {
            let test = judgement.first_failure()?;
            let reads_stdin = spec.kind.is_batch() && spec.kind.input_file().is_none();
            let local_file = local_file(test, source).filter(|_| reads_stdin);
            local_file.or_else(|| crash::hint(test, source)).or_else(|| wrong_answer::hint(test, source))
        }
    }
}

/// A hint for a failure whose likely cause is the judging machine, such as a module that is not installed.
pub fn of_machine(judgement: &Judgement, spec: &JudgingSpec) -> Option<Message> {
    let test = judgement.first_failure()?;
    if test.verdict == Verdict::TimeLimit && judgement.language == "python3" && spec.is_timed_with_pypy {
        return Some(message!("hint-pypy"));
    }
    let said = format!("{}\n{}", test.message.clone().unwrap_or_default(), test.evidence.as_ref()?.stderr);
    let missing = Regex::new(MISSING_MODULE).ok()?.captures(&said)?;
    Some(message!("hint-missing-module", name = &missing[1]))
}

/// Whether a hint is about a habit that fails every test though the output may be right. The teacher is told
/// of such a hint too.
pub fn may_hide_right_answer(hint: &Message) -> bool {
    [message!("hint-void-main"), message!("hint-final-input")].contains(hint)
}

/// The hint for a program that builds, but with which no file of unit tests loads. It quotes no test.
pub fn of_unloaded_tests(source: &Source) -> Message {
    let package = Regex::new(r"(?m)^\s*package\s+([\w.]{1,100})\s*;").expect("it is valid");
    let declared = source
        .named_files()
        .find_map(|(_, bytes)| Some(package.captures(&String::from_utf8_lossy(bytes))?[1].to_owned()));
    declared.map_or(message!("hint-tests-not-loaded"), |name| {
        message!("hint-tests-not-loaded-package", name = name)
    })
}

pub fn is_of_unloaded_tests(note: &Message) -> bool {
    let hints = [message!("hint-tests-not-loaded"), message!("hint-tests-not-loaded-package", name = "")];
    hints.iter().any(|hint| hint.id == note.id)
}

fn local_file(test: &TestResult, source: &Source) -> Option<Message> {
    let evidence =
        test.evidence.as_ref().filter(|evidence| !evidence.read_input && !evidence.input.lines.is_empty())?;
    let opens = Regex::new(OPENS_FILE).ok()?;
    let texts: Vec<_> = source.files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    // A program that opens /dev/stdin reads the input without moving our descriptor, so `read_input` misses
    // it.
    let is_sure = |file: &String| {
        evidence.stderr.contains(file) || !texts.iter().any(|text| text.contains("dev/stdin"))
    };
    let file = texts.iter().find_map(|text| Some(opens.captures(text)?[1].to_owned())).filter(is_sure)?;
    Some(message!("hint-local-file", file = file))
}
