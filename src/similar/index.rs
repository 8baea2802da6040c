//! Records which programs have each piece, and weighs a piece by its rarity: sharing a rare one says more.

use super::pieces::{KEY_BITS, Kind, Piece};
use rayon::prelude::*;
use std::collections::HashSet;

/// The search for likely matches looks at only this many of a piece's holders on each side of a program,
/// which keeps the work linear.
const NEIGHBOURS: usize = 8;
const PROGRAM_BITS: u32 = 64 - KEY_BITS - 1;
/// Programs are read this many at a time, so that few trees and pieces are in memory at once.
const BATCH: usize = 64;

/// Scales the weight of code that nothing calls. Such code may be a template, padding added as a disguise, or
/// a function for tests to call.
const UNUSED_WEIGHT: f32 = 0.1;

/// Weights of pieces, by kind.
pub type Weights = [f32; Kind::ALL.len()];

/// A piece that several programs have.
struct SharedPiece {
    key: u64,
    weight: f32,
    /// Where the programs that have the piece start in `Index::holders`, and how many they are.
    first_holder: u32,
    holders: u32,
}

/// One program's copy of a shared piece, and the weight that the piece has in that program.
#[derive(Clone, Copy)]
struct Holding {
    piece: u32,
    weight: f32,
}

pub struct Index {
    /// The shared pieces, sorted by key.
    pieces: Vec<SharedPiece>,
    holders: Vec<u32>,
    /// The shared pieces of each program, in the order of `pieces`.
    holdings: Vec<Vec<Holding>>,
    /// The total weight of each program's pieces, shared or not.
    pub totals: Vec<Weights>,
}

/// A piece's weight: from 1 if only two programs have it, down to 0 if all have it.
fn rarity(kind: Kind, holders: usize, programs: usize) -> f32 {
    let (holders, programs) = (holders.max(2) as f32, programs.max(super::SMALL_CLASS) as f32);
    let usual = (programs / holders).ln() / (programs / 2.0).ln();
    match kind {
        // One task leads many students to the same names and mistakes, so their weight falls faster.
        Kind::Name | Kind::WrongOutput => usual / (holders - 1.0),
        _ => usual,
    }
}

impl Index {
    /// `given` holds the keys of the starter code's pieces, which are left out.
    pub fn new<P: Sync>(
        programs: &[P],
        pieces_of: impl Fn(&P) -> Vec<Piece> + Sync,
        given: &HashSet<u64>,
    ) -> Index {
        // Each entry packs a piece's key, its program and whether it is unused there. The key is in the high
        // bits, so that sorting groups the entries by key.
        let mut entries: Vec<u64> = Vec::new();
        for (number, batch) in programs.chunks(BATCH).enumerate() {
            entries.par_extend(batch.par_iter().enumerate().flat_map_iter(|(at, program)| {
                let own = pieces_of(program).into_iter().filter(|piece| !given.contains(&piece.key));
                own.map(move |piece| {
                    (piece.key << PROGRAM_BITS | (number * BATCH + at) as u64) << 1
                        | u64::from(piece.is_unused)
                })
            }));
        }
        entries.par_sort_unstable();
        entries.dedup_by_key(|entry| *entry >> 1);
        let count = programs.len();
        let mut index = Index {
            pieces: Vec::new(),
            holders: Vec::new(),
            holdings: vec![Vec::new(); count],
            totals: vec![Weights::default(); count],
        };
        let key_of = |entry: u64| entry >> (PROGRAM_BITS + 1);
        for same in entries.chunk_by(|a, b| key_of(*a) == key_of(*b)) {
            let key = key_of(same[0]);
            let (piece, weight) = (index.pieces.len() as u32, rarity(Kind::of(key), same.len(), count));
            if same.len() > 1 {
                index.pieces.push(SharedPiece {
                    key,
                    weight,
                    first_holder: index.holders.len() as u32,
                    holders: same.len() as u32,
                });
            }
            for entry in same {
                let program = (entry >> 1) as usize % (1 << PROGRAM_BITS);
                let weight = if entry & 1 == 1 { weight * UNUSED_WEIGHT } else { weight };
                index.totals[program][Kind::of(key) as usize] += weight;
                if same.len() > 1 {
                    index.holders.push(program as u32);
                    index.holdings[program].push(Holding { piece, weight });
                }
            }
        }
        index
    }

    /// The total weight of the pieces that both programs have, by kind.
    pub fn shared(&self, a: usize, b: usize) -> Weights {
        let (mut ours, mut theirs, mut sum) =
            (&self.holdings[a][..], &self.holdings[b][..], Weights::default());
        while let ([one, ..], [other, ..]) = (ours, theirs) {
            if one.piece == other.piece {
                sum[Kind::of(self.pieces[one.piece as usize].key) as usize] += one.weight.min(other.weight);
            }
            (ours, theirs) = (
                &ours[usize::from(one.piece <= other.piece)..],
                &theirs[usize::from(other.piece <= one.piece)..],
            );
        }
        sum
    }

    /// The programs that seem to share most with this one, the likeliest first.
    pub fn likely_matches(&self, program: usize) -> Vec<usize> {
        let mut sums = vec![0.0; self.totals.len()];
        for holding in &self.holdings[program] {
            let piece = &self.pieces[holding.piece as usize];
            let holders = &self.holders[piece.first_holder as usize..][..piece.holders as usize];
            let own = holders.partition_point(|&holder| (holder as usize) < program);
            let near = &holders[own.saturating_sub(NEIGHBOURS)..holders.len().min(own + NEIGHBOURS + 1)];
            for &other in near {
                sums[other as usize] += holding.weight / (piece.holders as f32).sqrt();
            }
        }
        let mut matches =
            Vec::from_iter((0..sums.len()).filter(|&other| other != program && sums[other] > 0.0));
        matches.sort_by(|&a, &b| sums[b].total_cmp(&sums[a]));
        matches
    }

    /// How many programs have a piece, and its weight, or `None` if fewer than two have it.
    pub fn look_up(&self, key: u64) -> Option<(usize, f32)> {
        let piece = &self.pieces[self.pieces.binary_search_by_key(&key, |piece| piece.key).ok()?];
        Some((piece.holders as usize, piece.weight))
    }
}
