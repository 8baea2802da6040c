//! Finds programs in a class that share unusual code. It gives evidence for a person, and no verdict.
//!
//! A source is stripped of what a copier would change, such as names (`reading`), and cut into `pieces`. The
//! fewer `families` of near-copies have a piece, the more it weighs (`index`).

mod class;
mod explain;
mod families;
mod index;
mod kept;
mod notes;
mod pieces;
mod ranking;
mod reading;
mod score;
mod starter;
mod work;

use class::Class;
use explain::Explainer;
pub use kept::compare_once;
use ranking::RankedPair;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
pub use work::{CodeFile, Work};

/// The least score of a pair that is shown.
pub const THRESHOLD: f64 = 0.5;
/// A longer file is data or a library, and is left out.
pub const MAX_FILE_BYTES: usize = 256 << 10;
pub const MAX_FILES: usize = 200;
/// The first so many pairs have their shared lines marked, and so do the first so many links. One large ring
/// thus leaves evidence for the other groups.
const EXPLAINED_PAIRS: usize = 200;
/// In a class with fewer programs than this, code that everyone writes cannot be told from copied code.
const SMALL_CLASS: usize = 5;

pub struct SimilarityOptions {
    pub threshold: f64,
    /// Also list the pairs below the threshold.
    pub lists_all: bool,
}

/// The result of comparing a class. Its fields are those of the JSON document.
#[derive(Default, Serialize, Deserialize)]
pub struct Similarity {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    pub compared: usize,
    pub threshold: f64,
    /// Most programs have too little code of their own for a score to mean much.
    pub too_short: bool,
    pub notes: Vec<String>,
    /// The groups of works, by id, that flagged pairs link together.
    pub groups: Vec<Vec<String>>,
    /// The highest score comes first.
    pub pairs: Vec<Pair>,
    /// The name to show for each work that is in a flagged pair, by the work's id.
    #[serde(skip)]
    pub labels: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub struct Pair {
    pub a: String,
    pub b: String,
    /// How alike the two works are, from 0 to 1. Only identical works score 1.
    pub score: f64,
    pub flagged: bool,
    /// The pair is the best evidence that joins a work to its group. A group's links show all its members.
    #[serde(skip)]
    pub is_link: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
    /// The files of `a` and of `b` that have shared lines.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub shared: Option<Box<[Vec<SharedFile>; 2]>>,
}

#[derive(Serialize)]
pub struct SharedFile {
    pub file: String,
    /// The numbers of the shared lines, counted from 1.
    pub lines: BTreeSet<usize>,
    #[serde(skip)]
    pub code: Arc<CodeFile>,
}

impl Similarity {
    pub fn pairs_in<'a>(&'a self, group: &'a [String]) -> impl Iterator<Item = &'a Pair> {
        self.pairs.iter().take_while(|pair| pair.flagged).filter(|pair| group.contains(&pair.a))
    }
}

/// `given` is the code that everyone was given.
pub fn compare(whole_works: &[Work], given: &[Arc<CodeFile>], options: &SimilarityOptions) -> Similarity {
    let common = starter::common_files(whole_works);
    let starter = [given, &common].concat();
    let works = &starter::own_parts(whole_works, &starter);
    let class = Class::new(works, &starter);
    let ranked = ranking::rank(&class, (!options.lists_all).then_some(options.threshold));
    let flagged = ranked.iter().take_while(|pair| pair.score >= options.threshold);
    let flagged = Vec::from_iter(flagged.map(|pair| (pair.a, pair.b)));
    let groups = ranking::groups(works.len(), &flagged);
    let links = (0..flagged.len()).filter(|&rank| groups.is_link[rank]);
    let explained = links.take(EXPLAINED_PAIRS).chain(0..flagged.len().min(EXPLAINED_PAIRS));
    let explained = BTreeSet::from_iter(explained);
    let pair = |(rank, pair): (usize, &RankedPair)| {
        let explainer = explained.contains(&rank).then(|| Explainer::new(&class, pair));
        Pair {
            a: works[pair.a].id.clone(),
            b: works[pair.b].id.clone(),
            score: pair.score,
            flagged: rank < flagged.len(),
            is_link: groups.is_link.get(rank) == Some(&true),
            reasons: explainer.as_ref().map(Explainer::reasons).unwrap_or_default(),
            shared: explainer.map(|explainer| explainer.shared_files().into()),
        }
    };
    let with_files = Vec::from_iter((0..works.len()).filter(|&at| !whole_works[at].files.is_empty()));
    let short = with_files.iter().filter(|&&at| score::is_short(&class.total(at))).count();
    let mut similarity = Similarity {
        compared: with_files.len(),
        threshold: options.threshold,
        too_short: with_files.len() > 1 && short * 2 > with_files.len(),
        groups: Vec::from_iter(
            groups.members.iter().map(|group| group.iter().map(|&at| works[at].id.clone()).collect()),
        ),
        pairs: ranked.par_iter().enumerate().map(pair).collect(),
        labels: BTreeMap::from_iter(
            groups.members.iter().flatten().map(|&at| (works[at].id.clone(), works[at].label())),
        ),
        ..Similarity::default()
    };
    let untouched = with_files.iter().map(|&at| &works[at]).filter(|work| work.files.is_empty());
    similarity.notes = [
        notes::on_class(similarity.compared, similarity.too_short, flagged.len() - explained.len()),
        notes::on_starter_code(&common, untouched),
        notes::on_twin_files(works, &groups.members),
    ]
    .concat();
    similarity
}
