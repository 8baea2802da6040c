//! Guesses a declaration from a problem's inputs.
//!
//! `search.rs` finds the simplest shape (`shape.rs`) that reads all the inputs, `columns.rs` says what kind
//! each value is, and `constraints.rs` finds the rules that all the inputs obey. The result is a `Guess`,
//! which a validator can widen through `correct.rs`.

mod columns;
mod constraints;
mod correct;
mod format;
mod guess;
mod search;
mod shape;
#[cfg(test)]
mod tests;

pub use guess::Guess;

use shape::{Item, Sample};

/// A rule is kept only if random values would obey it less often than this.
pub const CHANCE: f64 = 0.05;
/// The shape is searched for in the smallest inputs, up to this many bytes.
const SEARCHED_BYTES: usize = 40_000;
const SEARCHED_INPUTS: usize = 24;
/// The search runs at most this many times, each time adding an input that the last shape could not read.
const ROUNDS: usize = 5;

/// A guess at the inputs' declaration, or `None` if no shape that the declaration language can express reads
/// nine in ten of them.
pub fn infer(inputs: &[String]) -> Option<Guess> {
    let mut tidy = Vec::from_iter(inputs.iter().map(|input| tidied(input)).filter(|input| !input.is_empty()));
    tidy.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    tidy.dedup();
    let samples = Vec::from_iter(tidy.iter().map(|text| Sample::new(text)));
    let items = shape_of(&samples)?;
    let readable = Vec::from_iter(samples.iter().filter(|sample| sample.fits(&items)));
    let format = format::Format::of(&items);
    let kinds = columns::kinds(&items, &format, &readable);
    let texts = Vec::from_iter(readable.iter().map(|sample| sample.text));
    constraints::guess(format, kinds, &texts)
}

/// The input without carriage returns, spaces at line ends and blank lines at the end.
fn tidied(input: &str) -> String {
    input.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

fn shape_of(samples: &[Sample]) -> Option<Vec<Item>> {
    let (mut bytes, step) = (0, samples.len().div_ceil(SEARCHED_INPUTS).max(1));
    let has_room = |(at, sample): &(usize, &Sample)| {
        bytes += sample.text.len();
        *at < 2 || bytes <= SEARCHED_BYTES
    };
    let spread = samples.iter().step_by(step).enumerate();
    let mut searched = Vec::from_iter(spread.take_while(has_room).map(|(_, sample)| sample));
    let mut nearly_right = None;
    for _ in 0..ROUNDS {
        let Some(items) = search::simplest(&searched) else { break };
        let unread = Vec::from_iter(samples.iter().filter(|sample| !sample.fits(&items)));
        let Some(smallest) = unread.first() else { return Some(items) };
        searched.push(smallest);
        nearly_right = nearly_right.or((unread.len() * 10 <= samples.len()).then_some(items));
    }
    nearly_right
}
