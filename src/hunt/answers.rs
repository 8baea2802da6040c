//! The reference's answers to new inputs, kept for the next program that is hunted.

use super::quick_runner::QuickRunner;
use crate::engine::Reference;
use crate::error::Result;
use crate::files::{Content, Digest};
use crate::judge::{Judge, PreparedProblem, TestCase};
use crate::sandbox::{Output, RunOptions};
use crate::signature::Signature;
use crate::sync::lock;
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const MAX_KEPT: usize = 100_000;
const MAX_KEPT_BYTES: u64 = 1024;
/// The time limit for a quick run of the reference. If it takes longer, a plain run is made instead.
const QUICK_TIME: Duration = Duration::from_millis(500);

pub struct Answers<'a> {
    reference: Reference<'a>,
    quick_runner: QuickRunner,
    is_of_function: bool,
    /// Short answers and the time that each took, by the digest of the test case.
    kept: Mutex<HashMap<Digest, (Vec<u8>, Duration)>>,
}

/// The output and the time that it took, or how the reference failed.
pub type Answer = Result<(Output, Duration), String>;

impl<'a> Answers<'a> {
    pub fn new(judge: &'a Judge, prepared: &'a PreparedProblem) -> Result<Self> {
        let reference = Reference::new(judge, &prepared.problem, &prepared.jury);
        let quick_runner = QuickRunner::beside(reference.runner()?);
        let is_of_function = prepared.problem.spec.kind.signature().is_some();
        Ok(Answers { reference, quick_runner, is_of_function, kept: Mutex::default() })
    }

    pub fn plain(&self, case: &TestCase, options: RunOptions) -> Result<Answer> {
        let answer = self.reference.answer(case, options)?;
        Ok(answer.and_then(|(output, time)| self.fault_in(&output.content).map_or(Ok((output, time)), Err)))
    }

    /// A function may return what is no value, such as `None` for an input that has no answer.
    fn fault_in(&self, answer: &Content) -> Option<String> {
        let result = self.is_of_function.then(|| answer.read(u64::MAX).ok())??;
        let is_value = serde_json::from_slice::<serde::de::IgnoredAny>(&result).is_ok();
        (!is_value).then(|| format!("the reference returned {}", Signature::show_result(&result)))
    }

    pub fn quickest(&self, case: &TestCase, options: RunOptions) -> Result<Answer> {
        let key = case.digest()?;
        let as_answer = |(bytes, time): (Vec<u8>, Duration)| Ok((Output::from(Content::from(bytes)), time));
        if let Some(kept) = lock(&self.kept).get(&key) {
            return Ok(as_answer(kept.clone()));
        }
        let (start, is_tried) = (Instant::now(), self.quick_runner.takes(case));
        let quick = is_tried.then(|| self.quick_runner.run_case(case, QUICK_TIME)).flatten();
        let answer = match quick
            .filter(|run| run.has_succeeded && self.fault_in(&run.output.clone().into()).is_none())
        {
            Some(run) => as_answer((run.output, start.elapsed().min(Duration::from_millis(20)))),
            None => self.plain(case, options)?.inspect(|(_, time)| {
                if is_tried && *time < QUICK_TIME / 2 {
                    self.quick_runner.note_miss();
                }
            }),
        };
        if let Ok((output, time)) = &answer
            && output.content.size() <= MAX_KEPT_BYTES
            && let Ok(bytes) = output.content.read(MAX_KEPT_BYTES)
        {
            let mut kept = lock(&self.kept);
            if kept.len() < MAX_KEPT {
                kept.insert(key, (bytes, *time));
            }
        }
        Ok(answer)
    }

    /// Stops using the quick runner, so that every later answer comes from a plain run. Returns whether the
    /// quick runner was still in use.
    pub fn drop_shortcut(&self) -> bool {
        let was_in_use = self.quick_runner.drop_for_good();
        lock(&self.kept).retain(|_, _| !was_in_use);
        was_in_use
    }
}
