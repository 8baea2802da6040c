//! A problem's input declaration, guessed from its inputs and corrected by its validators.

use super::text_of;
use crate::cache::Key;
use crate::error::Result;
use crate::files::{Content, Digest};
use crate::input::{Guess, infer};
use crate::judge::{Judge, TestCase};
use crate::problem::{Problem, Test};
use crate::session::{Validators, settings_for_new_input};
use std::time::{Duration, Instant};

/// Larger inputs are passed over, and so are the middle ones of many.
const MAX_INPUT_BYTES: u64 = 16 << 20;
const MAX_SMALL_BYTES: u64 = 4 << 20;
const MAX_CORRECTION_TIME: Duration = Duration::from_secs(20);

/// From the small inputs and the largest, which shows how large they get.
pub fn from_inputs(judge: &Judge, inputs: &[Content]) -> Result<Option<Guess>> {
    let mut inputs = Vec::from_iter(inputs.iter().filter(|input| input.size() <= MAX_INPUT_BYTES));
    inputs.sort_by_key(|input| input.size());
    let (largest, mut bytes) = (inputs.pop(), 0);
    let has_room = |input: &&Content| {
        bytes += input.size();
        bytes <= MAX_SMALL_BYTES
    };
    let chosen = inputs.into_iter().take_while(has_room).chain(largest);
    let texts = chosen.map(|input| text_of(input, MAX_INPUT_BYTES)).collect::<Result<Vec<_>>>()?;
    let key = Key::Guess { inputs: Digest::of(&texts), validators: None };
    Ok(judge.cache.record(key).unwrap_or_else(|| {
        let guess = infer(&texts);
        judge.cache.put_record(key, &guess);
        guess
    }))
}

/// There is none if the validators accept nothing of it.
pub fn corrected(judge: &Judge, problem: &Problem, validators: &Validators, guess: &Guess) -> Option<Guess> {
    let test = Test { declaration: None, ..settings_for_new_input(problem) };
    let checking = Digest::of(&(validators.digest(), &test.validator_args, &test.args));
    let key =
        Key::Guess { inputs: Digest::of(&serde_json::to_string(guess).ok()), validators: Some(checking) };
    judge.cache.record(key).unwrap_or_else(|| {
        let is_valid = |input: &str| {
            let case = TestCase::new(test.clone(), input.as_bytes().to_vec().into(), Content::empty());
            matches!(validators.rejection(&case), Ok(None))
        };
        let start = Instant::now();
        let is_cancelled = || judge.sandbox.ensure_not_cancelled().is_err();
        let corrected =
            guess.clone().corrected(&is_valid, &|| start.elapsed() > MAX_CORRECTION_TIME || is_cancelled());
        if !is_cancelled() {
            judge.cache.put_record(key, &corrected);
        }
        corrected
    })
}
