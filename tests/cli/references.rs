//! Each built-in reference agrees with a plainly different algorithm on random boards.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::{BTreeMap, BTreeSet};

#[allow(dead_code)]
#[path = "../../problems/snakes/reference.rs"]
mod snakes;
#[allow(dead_code)]
#[path = "../../problems/snakes-cycles/reference.rs"]
mod snakes_cycles;
#[allow(dead_code)]
#[path = "../../problems/snakes-hard/reference.rs"]
mod snakes_hard;

type Jumps = BTreeMap<usize, usize>;

/// Where a chain of jumps ends, found by walking further than any chain is long.
fn rest(jumps: &Jumps, field: usize) -> Option<usize> {
    let end = (0..=jumps.len()).fold(field, |at, _| *jumps.get(&at).unwrap_or(&at));
    (!jumps.contains_key(&end)).then_some(end)
}

/// Works back from the goal, relaxing every roll until nothing changes.
fn by_relaxation(start: usize, goal: usize, die: usize, jumps: &Jumps) -> Option<usize> {
    let rests: Vec<_> = (0..=goal).map(|field| rest(jumps, field)).collect();
    let mut rolls = vec![None; goal + 1];
    rolls[goal] = Some(0);
    loop {
        let before = rolls.clone();
        for at in (0..goal).rev() {
            rolls[at] = (at + 1..=goal.min(at + die)).filter_map(|to| Some(rolls[rests[to]?]? + 1)).min();
        }
        if rolls == before {
            return rolls[start];
        }
    }
}

fn board(fields: usize, pairs: Vec<(usize, usize)>) -> Jumps {
    pairs
        .into_iter()
        .map(|(from, to)| (1 + from % (fields - 2), to % fields))
        .filter(|(from, to)| from != to)
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 1000, failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn snakes_agrees(pairs in vec((2..100usize, 2..100usize), 2..40)) {
        let mut used = BTreeSet::new();
        let jumps: Vec<_> = pairs.into_iter().filter(|&(from, to)| used.insert(from) & used.insert(to)).collect();
        prop_assert_eq!(snakes::fewest_rolls(&jumps), by_relaxation(1, 100, 6, &jumps.iter().copied().collect()));
    }

    #[test]
    fn snakes_cycles_agrees(fields in 5..30usize, die in 1..5usize, pairs in vec((0..99usize, 0..99usize), 0..25)) {
        let all = board(fields, pairs);
        let is_on_cycle = |from: usize| (0..all.len()).scan(from, |at, _| { *at = *all.get(at)?; Some(*at) }).any(|at| at == from);
        let jumps: Jumps = all.clone().into_iter().filter(|&(from, _)| rest(&all, from).is_some() || is_on_cycle(from)).collect();
        let found = snakes_cycles::fewest_rolls(fields, die, &Vec::from_iter(jumps.clone()));
        prop_assert_eq!(found, by_relaxation(0, fields - 1, die, &jumps));
    }

    #[test]
    fn snakes_hard_agrees(fields in 5..60usize, die in 1..6usize, pairs in vec((0..999usize, 0..999usize), 0..50)) {
        let jumps = board(fields, pairs);
        let found = snakes_hard::fewest_rolls(fields, die, &Vec::from_iter(jumps.clone()));
        prop_assert_eq!(found, by_relaxation(0, fields - 1, die, &jumps));
    }
}
