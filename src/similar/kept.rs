//! A comparison in the form in which it is kept for the next time. It names its sources, and holds none.

use super::{CodeFile, Pair, SharedFile, Similarity, SimilarityOptions, Work, compare};
use crate::files::{Digest, Learned};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

/// A `Similarity`'s JSON lacks the labels, links and sources that pages show, so those have fields here.
#[derive(Serialize, Deserialize)]
struct KeptSimilarity {
    without_pages: Similarity,
    labels: BTreeMap<String, String>,
    pairs: Vec<KeptPair>,
}

#[derive(Serialize, Deserialize)]
struct KeptPair {
    is_link: bool,
    shared: Option<[Vec<KeptFile>; 2]>,
}

#[derive(Serialize, Deserialize)]
struct KeptFile {
    code: Digest,
    lines: BTreeSet<usize>,
}

/// As `compare`, but works that were compared before are not read again.
pub fn compare_once(
    works: &[Work],
    given: &[Arc<CodeFile>],
    options: &SimilarityOptions,
    learned: &Learned,
) -> Similarity {
    let inputs = (works, given, options.threshold.to_bits(), options.lists_all);
    let kept = learned.get(&inputs, || KeptSimilarity::of(compare(works, given, options)));
    kept.with_sources(works)
}

impl KeptSimilarity {
    fn of(mut similarity: Similarity) -> KeptSimilarity {
        let side = |files: Vec<SharedFile>| {
            let kept = |SharedFile { code, lines, .. }| KeptFile { code: Digest::of(&code), lines };
            Vec::from_iter(files.into_iter().map(kept))
        };
        let pair = |pair: &mut Pair| KeptPair {
            is_link: pair.is_link,
            shared: pair.shared.take().map(|sides| sides.map(side)),
        };
        KeptSimilarity {
            pairs: similarity.pairs.iter_mut().map(pair).collect(),
            labels: std::mem::take(&mut similarity.labels),
            without_pages: similarity,
        }
    }

    fn with_sources(self, works: &[Work]) -> Similarity {
        let files = works.iter().flat_map(|work| &work.files);
        let by_digest: HashMap<Digest, &Arc<CodeFile>> = files.map(|file| (Digest::of(file), file)).collect();
        let shared_file = |KeptFile { code, lines }| {
            let code = by_digest[&code].clone();
            SharedFile { file: code.name.clone(), lines, code }
        };
        let mut similarity = Similarity { labels: self.labels, ..self.without_pages };
        for (pair, KeptPair { is_link, shared }) in similarity.pairs.iter_mut().zip(self.pairs) {
            pair.is_link = is_link;
            pair.shared =
                shared.map(|sides| sides.map(|side| side.into_iter().map(shared_file).collect()).into());
        }
        similarity
    }
}
