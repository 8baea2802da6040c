//! Records which works have each piece, in one language, and what the pieces weigh.

use super::families::Families;
use super::pieces::{KEY_BITS, Kind, Piece};
use rayon::prelude::*;
use std::collections::HashSet;
use std::ops::Range;

/// The search for likely matches looks at only this many of a piece's holders on each side of a work,
/// which keeps the search linear.
const NEIGHBOURS: usize = 8;
/// The search looks at only this many of a work's pieces. Keys are hashes, so the first are a fair sample.
const SAMPLED_PIECES: usize = 1500;
const WORK_BITS: u32 = 64 - KEY_BITS - 1;
/// Works are read this many at a time, so that few trees and pieces are in memory at once.
const BATCH: usize = 64;

/// Scales the weight of code that nothing calls. Such code may be a template, padding added as a disguise, or
/// a function for tests to call.
const UNUSED_WEIGHT: f32 = 0.1;
/// A passage is starter code if more than this share of the families have it, and more than `FEW_FAMILIES`.
const COMMON_SHARE: f32 = 0.1;
/// Also the fewest families among whom code can be common: what two have, one may have copied.
const FEW_FAMILIES: f32 = 3.0;

/// Weights of pieces, by kind.
pub type Weights = [f32; Kind::ALL.len()];

/// A piece that several works have.
struct SharedPiece {
    key: u64,
    weight: f32,
    /// Where the works that have the piece start in `Index::holders`.
    first_holder: u32,
}

/// One work's copy of a shared piece: the piece's index, with whether it is unused in the lowest bit.
#[derive(Clone, Copy)]
struct Holding(u32);

pub struct Index {
    /// The keys of the starter code's pieces, which are left out.
    given: HashSet<u64>,
    /// The shared pieces, sorted by key.
    pieces: Vec<SharedPiece>,
    holders: Vec<u32>,
    /// The shared pieces of each work, in the order of `pieces`.
    holdings: Vec<Vec<Holding>>,
    /// The weight of the pieces that each work alone has.
    unshared: Vec<Weights>,
    /// The weight of all the pieces of each work.
    pub totals: Vec<Weights>,
}

impl Holding {
    fn piece(self) -> usize {
        self.0 as usize >> 1
    }

    fn scale(self) -> f32 {
        scale(self.0 & 1 == 1)
    }
}

fn scale(is_unused: bool) -> f32 {
    if is_unused { UNUSED_WEIGHT } else { 1.0 }
}

/// The weight of a piece that `holders` of `all` the families have: 1 for one family, and 0 for all.
fn weight(kind: Kind, holders: usize, all: usize) -> f32 {
    // In a tiny class, two holders would be most of it.
    let (holders, all, enough) = (holders as f32, all as f32, all.max(super::SMALL_CLASS) as f32);
    match kind {
        _ if holders == all && all >= FEW_FAMILIES => 0.0,
        Kind::Passage => f32::from(holders <= FEW_FAMILIES.max(COMMON_SHARE * all)),
        _ => (enough / holders).ln() / enough.ln(),
    }
}

impl Index {
    /// Nothing has a weight until `weigh` is called.
    pub fn new(works: usize, pieces_of: impl Fn(usize) -> Vec<Piece> + Sync, given: HashSet<u64>) -> Index {
        // Each entry packs a piece's key, its work and whether it is unused there. The key is in the high
        // bits, so that sorting groups the entries by key.
        let mut entries: Vec<u64> = Vec::new();
        for first in (0..works).step_by(BATCH) {
            entries.par_extend((first..works.min(first + BATCH)).into_par_iter().flat_map_iter(|work| {
                let own = pieces_of(work).into_iter().filter(|piece| !given.contains(&piece.key));
                own.map(move |piece| (piece.key << WORK_BITS | work as u64) << 1 | u64::from(piece.is_unused))
            }));
        }
        entries.par_sort_unstable();
        entries.dedup_by_key(|entry| *entry >> 1);
        let mut index = Index {
            given,
            pieces: Vec::new(),
            holders: Vec::new(),
            holdings: vec![Vec::new(); works],
            unshared: vec![Weights::default(); works],
            totals: Vec::new(),
        };
        let (key_of, mut is_unused) = (|entry: u64| entry >> (WORK_BITS + 1), Vec::new());
        for same in entries.chunk_by(|a, b| key_of(*a) == key_of(*b)) {
            let (key, work_of) = (key_of(same[0]), |entry: u64| (entry >> 1) as u32 % (1 << WORK_BITS));
            if let [only] = *same {
                index.unshared[work_of(only) as usize][Kind::of(key) as usize] += scale(only & 1 == 1);
            } else {
                index.pieces.push(SharedPiece { key, weight: 0.0, first_holder: index.holders.len() as u32 });
                index.holders.extend(same.iter().map(|&entry| work_of(entry)));
                is_unused.extend(same.iter().map(|entry| entry & 1 == 1));
            }
        }
        // The entries are the largest table, and go before the last one is built.
        drop(entries);
        for piece in 0..index.pieces.len() {
            for at in index.holder_range(piece) {
                index.holdings[index.holders[at] as usize]
                    .push(Holding((piece as u32) << 1 | u32::from(is_unused[at])));
            }
        }
        index
    }

    /// Weighs each piece by how few families have it, as if `outsiders` more families had none of the pieces.
    pub fn weigh(&mut self, families: &Families, outsiders: usize) {
        let has_code = |work: &usize| !self.holdings[*work].is_empty() || self.unshared[*work] != [0.0; _];
        let with_code = (0..self.holdings.len()).filter(has_code);
        let all = HashSet::<usize>::from_iter(with_code.map(|work| families.of(work))).len() + outsiders;
        let mut last_counted_for = vec![usize::MAX; self.holdings.len()];
        for at in 0..self.pieces.len() {
            let is_new = |work: &&u32| {
                std::mem::replace(&mut last_counted_for[families.of(**work as usize)], at) != at
            };
            let holders = self.holders_of(at).iter().filter(is_new).count();
            self.pieces[at].weight = weight(Kind::of(self.pieces[at].key), holders, all);
        }
        let total = |(holdings, unshared): (&Vec<Holding>, &Weights)| {
            holdings.iter().fold(*unshared, |mut sum, holding| {
                self.add_weight(&mut sum, holding.piece(), holding.scale());
                sum
            })
        };
        self.totals = self.holdings.par_iter().zip(&self.unshared).map(total).collect();
    }

    fn holder_range(&self, piece: usize) -> Range<usize> {
        let end = self.pieces.get(piece + 1).map_or(self.holders.len(), |next| next.first_holder as usize);
        self.pieces[piece].first_holder as usize..end
    }

    fn holders_of(&self, piece: usize) -> &[u32] {
        &self.holders[self.holder_range(piece)]
    }

    fn add_weight(&self, sum: &mut Weights, piece: usize, scale: f32) {
        sum[Kind::of(self.pieces[piece].key) as usize] += self.pieces[piece].weight * scale;
    }

    /// The weight of the pieces that both works have.
    pub fn shared(&self, a: usize, b: usize) -> Weights {
        let (mut ours, mut theirs, mut sum) =
            (&self.holdings[a][..], &self.holdings[b][..], Weights::default());
        while let ([one, ..], [other, ..]) = (ours, theirs) {
            if one.piece() == other.piece() {
                self.add_weight(&mut sum, one.piece(), one.scale().min(other.scale()));
            }
            (ours, theirs) = (
                &ours[usize::from(one.piece() <= other.piece())..],
                &theirs[usize::from(other.piece() <= one.piece())..],
            );
        }
        sum
    }

    /// Adds to each work's entry in `sums` a quick estimate of how much it shares with `work`.
    pub fn estimate_shared(&self, work: usize, sums: &mut [f32]) {
        for holding in self.holdings[work].iter().take(SAMPLED_PIECES) {
            let holders = self.holders_of(holding.piece());
            let own = holders.partition_point(|&holder| (holder as usize) < work);
            let share = holding.scale() / holders.len() as f32;
            for &other in &holders[own.saturating_sub(NEIGHBOURS)..holders.len().min(own + NEIGHBOURS + 1)] {
                sums[other as usize] += share;
            }
        }
    }

    pub fn counts_for_nothing(&self, key: u64) -> bool {
        self.given.contains(&key) || self.look_up(key).is_some_and(|(_, weight)| weight == 0.0)
    }

    /// The works that have a piece, and its weight, or `None` if fewer than two have it.
    pub fn look_up(&self, key: u64) -> Option<(&[u32], f32)> {
        let at = self.pieces.binary_search_by_key(&key, |piece| piece.key).ok()?;
        Some((self.holders_of(at), self.pieces[at].weight))
    }
}
