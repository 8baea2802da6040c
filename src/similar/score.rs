//! Scores how alike two programs are, compared with a typical pair in their class.

use super::index::{Index, Weights};
use super::pieces::Kind;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// Each program is scored against this many of its likeliest matches.
const CANDIDATES: usize = 25;
/// Each program is scored against this many arbitrary others, to learn what is usual.
const SAMPLES: usize = 10;
/// What a piece of each kind of code counts for.
const CODE: [(Kind, f32); 4] =
    [(Kind::Phrase, 1.0), (Kind::Run, 1.0), (Kind::Flow, 1.0), (Kind::Literal, 3.0)];
/// Added to the programs' size when their shared fraction is computed. Two programs that share only this much
/// code, a few unusual lines, are then at most half alike.
const DOUBT: f32 = 50.0;
/// An exercise is too short to show copying if the code of its median program weighs less than this.
const SHORT: f64 = 100.0;
/// Evidence other than code: its kind, the largest part of the gap to a full match that it can close, and its
/// `doubt` for `share`. Its absence lowers no score, since names and comments are easy to change.
const BESIDE_CODE: [(Kind, f32, f32); 3] =
    [(Kind::Name, 0.2, 2.0), (Kind::Comment, 0.5, 4.0), (Kind::WrongOutput, 0.3, 1.0)];
/// The score of a typical pair in a class. It is above 0 so that the pairs below it keep their order.
const USUAL_SCORE: f64 = 0.1;

pub fn code(weights: &Weights) -> f32 {
    CODE.iter().map(|&(kind, factor)| weights[kind as usize] * factor).sum()
}

/// The shared weight as a fraction of the programs' size. The smaller program counts most, so that padding a
/// copy hides little. `doubt` keeps a small match from scoring high.
fn share(shared: f32, a: f32, b: f32, doubt: f32) -> f32 {
    shared / (a.min(b).powf(0.75) * a.max(b).powf(0.25) + doubt)
}

fn likeness(index: &Index, a: usize, b: usize) -> f64 {
    let (shared, ours, theirs) = (index.shared(a, b), &index.totals[a], &index.totals[b]);
    let mut left_open = 1.0 - share(code(&shared), code(ours), code(theirs), DOUBT);
    for (kind, most, doubt) in BESIDE_CODE {
        let at = kind as usize;
        left_open *= 1.0 - most * share(shared[at], ours[at], theirs[at], doubt);
    }
    f64::from(1.0 - left_open)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

fn usual_likeness(index: &Index) -> f64 {
    let count = index.totals.len();
    if count < super::SMALL_CLASS {
        return 0.0;
    }
    let steps = BTreeSet::from_iter((0..SAMPLES).map(|sample| 1 + sample * (count - 1) / SAMPLES));
    median(
        (0..count)
            .into_par_iter()
            .flat_map_iter(|a| steps.iter().map(move |step| likeness(index, a, (a + step) % count)))
            .collect(),
    )
}

/// Pairs of programs, the lower index first, each with its score. Only the likely pairs are scored, unless
/// `all` is set.
pub fn pairs(
    index: &Index,
    may_pair: &(dyn Fn(usize, usize) -> bool + Sync),
    all: bool,
) -> Vec<(usize, usize, f64)> {
    let (count, usual) = (index.totals.len(), usual_likeness(index));
    let partners = |a: usize| {
        let (others, most) =
            if all { (Vec::from_iter(a + 1..count), count) } else { (index.likely_matches(a), CANDIDATES) };
        others.into_iter().filter(move |&b| may_pair(a, b)).take(most).map(move |b| (a.min(b), a.max(b)))
    };
    let pairs: BTreeSet<(usize, usize)> = (0..count).into_par_iter().flat_map_iter(partners).collect();
    let scaled = |likeness: f64| match likeness > usual {
        true => USUAL_SCORE + (1.0 - USUAL_SCORE) * (likeness - usual) / (1.0 - usual),
        false => USUAL_SCORE * likeness / usual.max(f64::MIN_POSITIVE),
    };
    pairs.into_par_iter().map(|(a, b)| (a, b, scaled(likeness(index, a, b)))).collect()
}

pub fn is_too_short(index: &Index) -> bool {
    median(index.totals.iter().map(|totals| code(totals).into()).collect()) < SHORT
}
