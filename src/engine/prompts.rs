//! Learns what a problem's own prompts are, and what its answers look like.

use super::Job;
use super::reference::Reference;
use crate::cache::Key;
use crate::check::{Prompts, TypedOutput};
use crate::error::{Context, Result};
use crate::judge::{PreparedProblem, TestCase, Variant};
use crate::problem::Kind;
use crate::sandbox::RunOptions;
use rayon::prelude::*;

/// The reference's prompts are learned from its runs on this many of the smallest tests.
const WATCHED_TESTS: usize = 12;
const MAX_ANSWER_BYTES: u64 = 1 << 20;

impl Job {
    /// The same problem, with prompts left out of the comparison.
    pub fn ignoring_prompts(&self, mut prepared: PreparedProblem) -> Result<PreparedProblem> {
        let read = |case: &TestCase| case.answer().read(MAX_ANSWER_BYTES).or_judge("read an answer");
        let answers =
            prepared.cases.iter().map(|case| Ok(String::from_utf8_lossy(&read(case)?).into_owned()));
        let answers = answers.collect::<Result<Vec<String>>>()?;
        prepared.problem.spec.kind =
            Kind::Prompted(Prompts::learn(&self.runs_of_reference(&prepared)?, &answers));
        Ok(prepared)
    }

    fn runs_of_reference(&self, prepared: &PreparedProblem) -> Result<Vec<TypedOutput>> {
        let (judge, reference) =
            (&*self.judge, Reference::new(&self.judge, &prepared.problem, &prepared.jury));
        if !reference.exists() {
            return Ok(Vec::new());
        }
        let (runner, mut cases) = (reference.runner()?, Vec::from_iter(&prepared.cases));
        cases.sort_by_key(|case| case.input().size());
        let watch = |case: &&TestCase| {
            let key = Key::TypedOutput { program: runner.program.key, test: case.digest()? };
            if let Some(known) = judge.cache.record(key) {
                return Ok(Some(known));
            }
            let output = runner.typed_output(case, Variant::WITH_NEWLINE, RunOptions::default())?;
            Ok(output.inspect(|output| judge.cache.put_record(key, output)))
        };
        cases.par_iter().take(WATCHED_TESTS).map(watch).filter_map(Result::transpose).collect()
    }
}
