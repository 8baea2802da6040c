//! A class's works with their pieces weighed, which can say how much any two of them share.

use super::families::Families;
use super::index::{Index, Weights};
use super::pieces::{self, Rows};
use super::reading;
use super::score::Overlap;
use super::work::{CodeFile, Work};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

/// Each work is scored against this many of its likeliest matches.
pub const CANDIDATES: usize = 25;
/// A family is joined link by link, so the search for near-copies needs fewer candidates.
const FAMILY_CANDIDATES: usize = 10;

pub struct Class<'a> {
    pub works: &'a [Work],
    /// An index for each language, since what is rare in one says nothing of another.
    pub indexes: BTreeMap<String, Index>,
    /// The pairs that are worth scoring, the lower index first.
    pub likely_pairs: BTreeSet<(usize, usize)>,
}

/// One work's likeliest matches, as pairs. Teammates and earlier works may be near-copies, and are not flagged.
struct Matches {
    may_be_near_copies: Vec<(usize, usize)>,
    may_be_flagged: Vec<(usize, usize)>,
}

impl<'a> Class<'a> {
    pub fn new(works: &'a [Work], starter: &[Arc<CodeFile>]) -> Class<'a> {
        let languages =
            BTreeSet::from_iter(works.iter().flat_map(|work| &work.files).map(|file| file.compared_as()));
        let indexes = languages.into_iter().map(|language| {
            let index = index_of(works, starter, &language);
            (language, index)
        });
        let mut class = Class { works, indexes: indexes.collect(), likely_pairs: BTreeSet::new() };
        let matches: Vec<Matches> =
            (0..works.len()).into_par_iter().map(|work| class.matches_of(work)).collect();
        class.likely_pairs = matches.iter().flat_map(|found| &found.may_be_flagged).copied().collect();
        // Near-copies are found by weights too. By plain overlap, a long handout would make all one family.
        // The one outsider leaves some weight to the code of a class that holds nothing but copies.
        class.weigh(&Families::of_links(works.len(), []), 1);
        let may_be_near = BTreeSet::from_iter(matches.into_iter().flat_map(|found| found.may_be_near_copies));
        let near_copies: Vec<(usize, usize)> = may_be_near
            .into_par_iter()
            .filter(|&(a, b)| class.whole_overlap(a, b).is_of_near_copies())
            .collect();
        class.weigh(&Families::of_links(works.len(), near_copies), 0);
        class
    }

    fn weigh(&mut self, families: &Families, outsiders: usize) {
        self.indexes.values_mut().for_each(|index| index.weigh(families, outsiders));
    }

    fn matches_of(&self, work: usize) -> Matches {
        let mut sums = vec![0.0; self.works.len()];
        self.indexes.values().for_each(|index| index.estimate_shared(work, &mut sums));
        let mut matches = Vec::from_iter((0..sums.len()).filter(|&other| other != work && sums[other] > 0.0));
        matches.sort_by(|&a, &b| sums[b].total_cmp(&sums[a]));
        let allowed = matches.iter().filter(|&&other| self.works[work].may_pair_with(&self.works[other]));
        let pair = |&other: &usize| (work.min(other), work.max(other));
        Matches {
            may_be_near_copies: matches.iter().take(FAMILY_CANDIDATES).map(pair).collect(),
            may_be_flagged: allowed.take(CANDIDATES).map(pair).collect(),
        }
    }

    fn in_all_languages(&self, weights_in: impl Fn(&Index) -> Weights) -> Weights {
        let add = |sum: Weights, more: Weights| std::array::from_fn(|kind| sum[kind] + more[kind]);
        self.indexes.values().map(weights_in).fold(Weights::default(), add)
    }

    pub fn total(&self, work: usize) -> Weights {
        self.in_all_languages(|index| index.totals[work])
    }

    /// Whether works are near-copies is asked of them whole. Otherwise a script that everyone was given, in
    /// a language of its own, would make all its holders one family.
    fn whole_overlap(&self, a: usize, b: usize) -> Overlap {
        Overlap {
            shared: self.in_all_languages(|index| index.shared(a, b)),
            totals: [self.total(a), self.total(b)],
        }
    }

    /// The language in which two works are most alike, and their overlap in it.
    pub fn closest(&self, a: usize, b: usize) -> Option<(&str, Overlap)> {
        let overlaps = self.indexes.iter().map(|(language, index)| {
            (&**language, Overlap { shared: index.shared(a, b), totals: [index.totals[a], index.totals[b]] })
        });
        overlaps.max_by(|x, y| x.1.score().total_cmp(&y.1.score()))
    }
}

fn index_of(works: &[Work], starter: &[Arc<CodeFile>], language: &str) -> Index {
    let pieces_of = |files: &[&Arc<CodeFile>], wrong_outputs: &[(String, String)]| {
        let program = reading::read(files);
        pieces::of(&program, &Rows::of(&program), if files.is_empty() { &[] } else { wrong_outputs })
    };
    let given = Vec::from_iter(starter.iter().filter(|file| file.compared_as() == language));
    let given = HashSet::from_iter(pieces_of(&given, &[]).iter().map(|piece| piece.key));
    Index::new(works.len(), |at| pieces_of(&works[at].files_in(language), &works[at].wrong_outputs), given)
}
