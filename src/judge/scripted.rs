//! Judgements made from a row of letters, for the unit tests of what reads them.

use super::judgement::Judgement;
use super::test_run::{Evidence, TestRun};
use crate::check::{Excerpt, Verdict};
use crate::problem::JudgingSpec;
use crate::program::{Catalog, CrashReason, Source};
use crate::sandbox::Tier;

impl TestRun {
    /// `.` is `AC`, the other letters are those of `Verdict::letter`, and `-` is a test that did not run.
    pub fn scripted(letter: char) -> Option<TestRun> {
        let verdicts = [
            Verdict::Accepted,
            Verdict::WrongAnswer,
            Verdict::TimeLimit,
            Verdict::RuntimeError,
            Verdict::JudgeError,
        ];
        let verdict = verdicts.into_iter().find(|verdict| verdict.letter() == letter)?;
        let excerpt = |text: &str| Excerpt::start(&text.as_bytes().to_vec().into(), 12).unwrap();
        let evidence = Evidence {
            input: excerpt("1 2\n"),
            expected: Some(excerpt("3\n")),
            got: Some(excerpt("4\n")),
            ..Evidence::default()
        };
        Some(TestRun {
            was_stopped: verdict == Verdict::TimeLimit,
            reason: (verdict == Verdict::RuntimeError).then_some(CrashReason::Segfault),
            evidence: verdict.is_failure().then(|| evidence.into()),
            ..TestRun::new(verdict, "")
        })
    }
}

impl Judgement {
    pub fn scripted(spec: &JudgingSpec, source: &Source, letters: &str) -> Judgement {
        Judgement::blank(spec, source, Tier::Full).with_runs(
            spec,
            letters.chars().map(TestRun::scripted).collect(),
            Default::default(),
        )
    }
}

impl Source {
    /// A program of one file, in the language of its extension.
    pub fn scripted(file: &str, text: &str) -> Source {
        let language = Catalog::load(&Default::default()).unwrap().by_file_name(file).unwrap();
        Source::new(file.as_ref(), language, [(file.into(), text.as_bytes().into())].into())
    }
}
