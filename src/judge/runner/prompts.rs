//! Judges an output without its prompts. If it is wrong as it stands, the program is run again with its
//! input typed word by word, which shows what it prints before each read.

use super::TestRunner;
use super::checking::{CheckedPass, PassChecker};
use crate::check::{Prompts, Verdict};
use crate::error::{Context, Result};
use crate::files::Content;
use crate::judge::case::TestCase;
use crate::sandbox::RunOptions;

/// An answer and an output with no prompts, and the result of holding one against the other.
pub struct Unprompted {
    pub case: TestCase,
    pub output: Content,
    pub checked: CheckedPass,
}

impl TestRunner<'_> {
    /// What the program prints before each read, and last what it prints after them. There is none if it fails.
    pub fn typed_output(&self, case: &TestCase, options: RunOptions) -> Result<Option<Vec<String>>> {
        let pass_checker = PassChecker::new(self.judge, self.problem, self.jury, case, None);
        let mut command = self.command(&pass_checker, self.output_limit(case))?;
        command.env.push(("PYTHONUNBUFFERED".into(), "1".into()));
        let run = self.judge.sandbox.run_typed(&command, self.program.language().buffers_pipes, options)?;
        let pieces = run.pieces.iter().map(|piece| String::from_utf8_lossy(piece).into_owned());
        Ok(run.outcome.succeeded().then(|| pieces.collect()))
    }

    pub(super) fn check_without_prompts(
        &self,
        prompts: &Prompts,
        case: &TestCase,
        output: &Content,
        options: RunOptions,
    ) -> Result<Unprompted> {
        let stripped = |content: &Content| {
            let bytes = content.read(u64::MAX).or_judge("read an output")?;
            Ok(prompts.without_known(&String::from_utf8_lossy(&bytes)))
        };
        let answer: String = stripped(case.answer())?;
        let bare = TestCase::new(case.test.clone(), case.input().clone(), answer.into_bytes().into());
        let judged = |text: String| {
            let output = Content::from(text.into_bytes());
            let checked =
                PassChecker::new(self.judge, self.problem, self.jury, &bare, None).check(&output)?;
            Ok(Unprompted { case: bare.clone(), output, checked })
        };
        let plain = judged(stripped(output)?)?;
        if plain.checked.result.verdict == Verdict::Accepted {
            return Ok(plain);
        }
        let is_wording_free = case.test.comparison.focus.is_some() || !self.jury.checkers.is_empty();
        match self.typed_output(case, options)? {
            Some(pieces) => judged(prompts.answers_in(&pieces, is_wording_free)),
            None => Ok(plain),
        }
    }
}
