//! Scores a pair of works: the higher of how much unusual code they share, and how much of them is the same.
//!
//! The constants here and in `index` were chosen on the tuning data that docs/similarity.md names.

use super::index::Weights;
use super::pieces::Kind;

/// Two works of this size, about six unusual lines, score half of what they share. Short works are alike by chance.
const DOUBT: f32 = 50.0;
/// What a character of a literal weighs beside another piece. Texts are what a disguise most often keeps.
const LITERAL_WEIGHT: f32 = 2.0;
/// What a piece of a comment, or a wrong output, weighs beside a piece of code.
const EVIDENCE_WEIGHT: f32 = 4.0;
/// Works are near-copies if they share this much of their code, by weight.
const NEAR_COPY: f32 = 0.75;
/// Independent works seldom share more than 0.4. This power turns that share into a score of 0.5.
const CURVE: f32 = 0.75;

/// The weights of what two works share, and of each of them.
pub struct Overlap {
    pub shared: Weights,
    pub totals: [Weights; 2],
}

fn structure(weights: &Weights) -> f32 {
    [Kind::Phrase, Kind::Run, Kind::Flow].iter().map(|&kind| weights[kind as usize]).sum()
}

fn code(weights: &Weights) -> f32 {
    structure(weights) + LITERAL_WEIGHT * weights[Kind::Literal as usize]
}

fn passages(weights: &Weights) -> f32 {
    weights[Kind::Passage as usize]
}

/// Whether a work has so little unusual code that an independent one could be the same.
pub fn is_short(total: &Weights) -> bool {
    structure(total) < 2.0 * DOUBT && passages(total) < 4.0 * DOUBT
}

impl Overlap {
    /// The geometric mean, so that a short work does not score high with every long one that contains it.
    fn size(&self, measure: fn(&Weights) -> f32) -> f32 {
        (measure(&self.totals[0]) * measure(&self.totals[1])).sqrt()
    }

    pub fn is_of_near_copies(&self) -> bool {
        code(&self.shared) > NEAR_COPY * self.size(code)
    }

    /// The share of code that is the same under any disguise, by its rarity.
    fn unusual_code(&self) -> f32 {
        let shared = code(&self.shared);
        let beside_code = self.shared[Kind::Comment as usize] + self.shared[Kind::WrongOutput as usize];
        // Comments are easy to change, so only those that are shared count. They can no more than double the
        // shared code, since two students may paste the same statement or make the same mistake.
        let evidence = shared.min(EVIDENCE_WEIGHT * beside_code);
        let share = (shared + evidence) / (self.size(code) + evidence).max(1.0);
        // Literals do not make a work long, since the task may have dictated them.
        let length = self.size(structure) + evidence;
        share * length / (length + DOUBT)
    }

    /// The share of one work that is in long runs of the other, times the share of the other that is.
    fn same_passages(&self) -> f32 {
        (passages(&self.shared) / (self.size(passages) + DOUBT / 2.0)).powi(2)
    }

    pub fn has_own_code_on_each_side(&self) -> bool {
        self.totals.iter().all(|total| structure(total) - structure(&self.shared) >= DOUBT)
    }

    pub fn score(&self) -> f64 {
        self.unusual_code().max(self.same_passages()).powf(CURVE).into()
    }

    /// The percentage of each work's unusual code that is shared.
    pub fn percents_of_code(&self) -> [f32; 2] {
        self.percents(code)
    }

    pub fn percents_of_passages(&self) -> [f32; 2] {
        self.percents(passages)
    }

    fn percents(&self, measure: fn(&Weights) -> f32) -> [f32; 2] {
        self.totals.map(|total| (100.0 * measure(&self.shared) / measure(&total).max(1.0)).round())
    }
}
