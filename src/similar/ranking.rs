//! Ranks the pairs of a class, and joins the flagged ones into groups.

use super::class::{CANDIDATES, Class};
use super::work::Work;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};

pub struct RankedPair {
    pub a: usize,
    pub b: usize,
    pub score: f64,
    pub is_identical: bool,
}

/// The pairs that score at least `least`, the highest first. Only likely pairs are scored, unless `least` is
/// `None`.
pub fn rank(class: &Class, least: Option<f64>) -> Vec<RankedPair> {
    let works = class.works;
    let texts = Vec::from_iter(works.iter().map(Work::texts));
    let may_pair = |&(a, b): &(usize, usize)| works[a].may_pair_with(&works[b]);
    let mut pairs = class.likely_pairs.clone();
    if least.is_none() {
        pairs.extend((0..works.len()).flat_map(|a| (a + 1..works.len()).map(move |b| (a, b))));
    }
    // Identical works may have no piece that leads from one to another, when all their code is common.
    let mut twins = HashMap::<&[&str], Vec<usize>>::new();
    for (work, own) in texts.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
        let earlier = twins.entry(own).or_default();
        pairs.extend(earlier.iter().map(|&twin| (twin, work)).filter(may_pair).take(CANDIDATES));
        earlier.push(work);
    }
    let scored = |(a, b): (usize, usize)| {
        let is_identical = !texts[a].is_empty() && texts[a] == texts[b];
        let closest = || class.closest(a, b).map_or(0.0, |(_, overlap)| overlap.score());
        let score = if is_identical { 1.0 } else { (closest() * 1e4).round() / 1e4 };
        RankedPair { a, b, score, is_identical }
    };
    let is_listed = |pair: &RankedPair| least.is_none_or(|least| pair.score >= least);
    let mut ranked: Vec<_> = pairs.into_par_iter().filter(may_pair).map(scored).filter(is_listed).collect();
    ranked.sort_by(|x, y| y.score.total_cmp(&x.score));
    ranked
}

pub struct Groups {
    /// The works that the pairs connect, in the order of each group's first pair.
    pub members: Vec<BTreeSet<usize>>,
    /// For each pair, whether it connects two works that no earlier pair does, even through others.
    pub is_link: Vec<bool>,
}

pub fn groups(works: usize, pairs: &[(usize, usize)]) -> Groups {
    let mut sets = UnionFind::new(works);
    let is_link = pairs.iter().map(|&(a, b)| sets.union(a, b)).collect();
    let (mut members, mut places) = (Vec::new(), HashMap::new());
    for &(a, b) in pairs {
        let place = *places.entry(sets.find(a)).or_insert_with(|| {
            members.push(BTreeSet::new());
            members.len() - 1
        });
        members[place].extend([a, b]);
    }
    Groups { members, is_link }
}

#[test]
fn linked_pairs_make_one_group() {
    let found = groups(9, &[(5, 6), (0, 1), (2, 3), (3, 1), (6, 7), (0, 2)]);
    assert_eq!(found.members, [BTreeSet::from([5, 6, 7]), BTreeSet::from([0, 1, 2, 3])]);
    assert_eq!(found.is_link, [true, true, true, true, true, false]);
}
