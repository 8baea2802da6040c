//! A problem's input declaration, guessed from its inputs and corrected by its validators.

use super::text_of;
use crate::cache::Key;
use crate::engine::{Validators, settings_for_new_input};
use crate::error::Result;
use crate::files::{Content, Digest};
use crate::input::{Declaration, Guess, guess_rules, infer};
use crate::judge::Judge;
use crate::problem::{Problem, Test, TestOrigin};
use crate::signature::Signature;
use std::time::{Duration, Instant};

/// An input larger than this is ignored. Of the rest, the guess uses the largest, and the smallest ones up to
/// a total of `MAX_SMALL_BYTES`.
const MAX_INPUT_BYTES: u64 = 16 << 20;
const MAX_SMALL_BYTES: u64 = 4 << 20;
const MAX_CORRECTION_TIME: Duration = Duration::from_secs(20);

/// Guesses a declaration from the smallest inputs and the largest one, which shows how large the values get.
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

/// The guess as corrected by the validators, or `None` if they accept no input drawn from it.
pub fn corrected(judge: &Judge, problem: &Problem, validators: &Validators, guess: &Guess) -> Option<Guess> {
    let test = Test {
        origin: TestOrigin { declaration: None, ..settings_for_new_input(problem).origin },
        ..settings_for_new_input(problem)
    };
    let checking = Digest::of(&(validators.digest(), &test.origin.validator_args, &test.args));
    let key =
        Key::Guess { inputs: Digest::of(&serde_json::to_string(guess).ok()), validators: Some(checking) };
    judge.cache.record(key).unwrap_or_else(|| {
        let is_valid = |input: &str| validators.accepts(&test, input);
        let start = Instant::now();
        let is_cancelled = || judge.cancel.is_cancelled();
        let corrected =
            guess.clone().corrected(&is_valid, &|| start.elapsed() > MAX_CORRECTION_TIME || is_cancelled());
        if !is_cancelled() {
            judge.cache.put_record(key, &corrected);
        }
        corrected
    })
}

pub fn arguments_in(signature: &Signature, inputs: &[Content]) -> Vec<Vec<serde_json::Value>> {
    inputs.iter().filter_map(|input| signature.arguments(&input.read(MAX_INPUT_BYTES).ok()?).ok()).collect()
}

/// The rules that the arguments in a function's tests obey.
pub struct GuessedRules(pub Vec<String>);

impl GuessedRules {
    /// If `public_text` is given, the rules quote only words that occur in it.
    pub fn of(signature: &Signature, inputs: &[Content], public_text: Option<&str>) -> GuessedRules {
        let is_public = |word: &str| public_text.is_none_or(|text| text.contains(word));
        GuessedRules(guess_rules(signature, &arguments_in(signature, inputs), &is_public))
    }

    pub fn declaration(&self, signature: &Signature) -> Option<Declaration> {
        Declaration::of_function(signature, &Vec::from_iter(self.0.iter().map(String::as_str)), &Vec::new)
            .ok()
    }

    pub fn to_toml(&self) -> String {
        let lines = self.0.iter().map(|rule| format!("  {},\n", toml::Value::from(rule.as_str())));
        format!("[input]\nrules = [\n{}]\n", String::from_iter(lines))
    }
}
