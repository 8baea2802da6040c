//! Finds programs in a class that share unusual code. It gives evidence for a person, and no verdict.
//!
//! A source is read into statements (`syntax`, `lexer`). These are stripped of what a copier would change,
//! such as names (`normalise`), and cut into short pieces (`pieces`). The fewer programs have a piece, the
//! more it weighs (`index`).

mod explain;
mod index;
mod lexer;
mod normalise;
mod pieces;
mod score;
mod statements;
mod syntax;

use crate::program::{Grammar, Language};
use explain::Explainer;
use index::Index;
use rayon::prelude::*;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

/// The least score of a pair that is shown.
pub const THRESHOLD: f64 = 0.5;
/// A longer file is data or a library, and is left out.
pub const MAX_FILE_BYTES: usize = 256 << 10;
pub const MAX_FILES: usize = 200;
/// Only this many pairs have their shared lines marked.
const EXPLAINED_PAIRS: usize = 200;
/// In a class with fewer programs than this, code that everyone writes cannot be told from copied code.
const SMALL_CLASS: usize = 5;

/// One student's or team's work.
#[derive(Clone, Default)]
pub struct Work {
    pub id: String,
    pub name: String,
    pub team: Option<String>,
    /// The work is from an earlier year, so it is paired only with this year's works.
    pub is_earlier: bool,
    pub files: Vec<Arc<CodeFile>>,
    /// A test's name, and the wrong output that the program gave on it.
    pub wrong_outputs: Vec<(String, String)>,
}

pub struct CodeFile {
    pub name: String,
    pub language: Arc<Language>,
    pub text: String,
}

pub struct SimilarityOptions {
    pub threshold: f64,
    /// Also list the pairs below the threshold.
    pub lists_all: bool,
}

/// The result of comparing a class. Its fields are those of the JSON document.
#[derive(Default, Serialize)]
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

#[derive(Serialize)]
pub struct Pair {
    pub a: String,
    pub b: String,
    /// How alike the two works are, from 0 to 1. A typical pair in the class scores 0.1.
    pub score: f64,
    pub flagged: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
    /// The files of `a` and of `b` that have shared lines.
    #[serde(skip_serializing_if = "Option::is_none")]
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

/// The files of one work that are in one language.
struct Program<'a> {
    /// The index of `work` among all the works.
    owner: usize,
    work: &'a Work,
    files: Vec<&'a Arc<CodeFile>>,
}

/// The programs in one language, with what is known of their pieces.
struct Corpus<'a> {
    programs: Vec<Program<'a>>,
    index: Index,
}

impl Similarity {
    pub fn pairs_in<'a>(&'a self, group: &'a [String]) -> impl Iterator<Item = &'a Pair> {
        self.pairs.iter().take_while(|pair| pair.flagged).filter(|pair| group.contains(&pair.a))
    }
}

impl CodeFile {
    /// Variants of a language are compared with each other, and so are C and C++.
    fn family(&self) -> String {
        match Grammar::of(&self.language) {
            Some(grammar) => format!("{grammar:?}"),
            None => self.language.source_extensions().next().unwrap_or_default().into(),
        }
    }
}

impl Work {
    fn label(&self) -> String {
        if self.name.is_empty() || self.name == self.id {
            self.id.clone()
        } else {
            format!("{} ({})", self.name, self.id)
        }
    }

    fn may_pair_with(&self, other: &Work) -> bool {
        !(self.is_earlier && other.is_earlier) && (self.team.is_none() || self.team != other.team)
    }
}

/// `starter` is the code that everyone was given.
pub fn compare(works: &[Work], starter: &[Arc<CodeFile>], options: &SimilarityOptions) -> Similarity {
    let corpora = corpora(works, starter);
    // For each pair of works, its best pair of programs.
    let mut best = BTreeMap::<(usize, usize), (f64, Option<(&Corpus, usize, usize)>)>::new();
    if options.lists_all {
        let all = (0..works.len()).flat_map(|a| (a + 1..works.len()).map(move |b| (a, b)));
        best.extend(all.filter(|&(a, b)| works[a].may_pair_with(&works[b])).map(|pair| (pair, (0.0, None))));
    }
    for corpus in &corpora {
        let may_pair = |a: usize, b: usize| corpus.programs[a].work.may_pair_with(corpus.programs[b].work);
        for (a, b, score) in score::pairs(&corpus.index, &may_pair, options.lists_all) {
            let score = (score * 1e4).round() / 1e4;
            if score >= options.threshold || options.lists_all {
                let known = best.entry((corpus.programs[a].owner, corpus.programs[b].owner)).or_default();
                if score >= known.0 {
                    *known = (score, Some((corpus, a, b)));
                }
            }
        }
    }
    let mut ranked = Vec::from_iter(best);
    ranked.sort_by(|x, y| y.1.0.total_cmp(&x.1.0));
    let flagged = Vec::from_iter(
        ranked.iter().take_while(|(_, scored)| scored.0 >= options.threshold).map(|(pair, _)| *pair),
    );
    let pairs = ranked.into_par_iter().enumerate().map(|(rank, ((a, b), (score, programs)))| {
        let explainer = programs.filter(|_| rank < flagged.len().min(EXPLAINED_PAIRS));
        let explainer = explainer.map(|(corpus, a, b)| Explainer::new(corpus, a, b));
        Pair {
            a: works[a].id.clone(),
            b: works[b].id.clone(),
            score,
            flagged: rank < flagged.len(),
            reasons: explainer.as_ref().map(Explainer::reasons).unwrap_or_default(),
            shared: explainer.map(|explainer| explainer.shared_files().into()),
        }
    });
    let is_short = |corpus: &&Corpus| score::is_too_short(&corpus.index);
    let count = |corpora: &mut dyn Iterator<Item = &Corpus>| {
        corpora.map(|corpus| corpus.programs.len()).sum::<usize>()
    };
    let too_short = count(&mut corpora.iter().filter(is_short)) * 2 > count(&mut corpora.iter());
    let compared = works.iter().filter(|work| !work.files.is_empty()).count();
    let notes = [
        (too_short, "this exercise is too short to tell: its programs have little code of their own, and independent answers can be the same".to_owned()),
        ((2..SMALL_CLASS).contains(&compared), "with so few programs, what the task forces everyone to write cannot be told from shared code".to_owned()),
        (flagged.len() > EXPLAINED_PAIRS, format!("only the first {EXPLAINED_PAIRS} pairs are explained; if they share starter code, name it")),
    ];
    Similarity {
        problem: None,
        compared,
        threshold: options.threshold,
        too_short,
        notes: notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect(),
        groups: groups(&flagged)
            .iter()
            .map(|group| group.iter().map(|&at| works[at].id.clone()).collect())
            .collect(),
        pairs: pairs.collect(),
        labels: flagged
            .iter()
            .flat_map(|&(a, b)| [a, b])
            .map(|at| (works[at].id.clone(), works[at].label()))
            .collect(),
    }
}

fn corpora<'a>(works: &'a [Work], starter: &[Arc<CodeFile>]) -> Vec<Corpus<'a>> {
    let mut families = BTreeMap::<String, Vec<Program>>::new();
    for (owner, work) in works.iter().enumerate() {
        for file in &work.files {
            let programs = families.entry(file.family()).or_default();
            match programs.last_mut().filter(|last| last.owner == owner) {
                Some(program) => program.files.push(file),
                None => programs.push(Program { owner, work, files: vec![file] }),
            }
        }
    }
    let corpus = |(family, programs): (String, Vec<Program<'a>>)| {
        let given = Vec::from_iter(starter.iter().filter(|file| file.family() == family));
        let given =
            HashSet::from_iter(pieces::of(&normalise::read(&given), &[]).iter().map(|piece| piece.key));
        let own =
            |program: &Program| pieces::of(&normalise::read(&program.files), &program.work.wrong_outputs);
        Corpus { index: Index::new(&programs, own, &given), programs }
    };
    families.into_iter().map(corpus).collect()
}

/// The sets that `links` connect, in the order of their first links.
fn groups(links: &[(usize, usize)]) -> Vec<BTreeSet<usize>> {
    let mut groups: Vec<BTreeSet<usize>> = Vec::new();
    for &(a, b) in links {
        let mut touched = [a, b].map(|member| groups.iter().position(|group| group.contains(&member)));
        touched.sort_by_key(|at| Reverse(at.map(Reverse)));
        match touched {
            [Some(first), Some(second)] if first != second => {
                let joined = groups.remove(second);
                groups[first].extend(joined);
            }
            [Some(first), _] => groups[first].extend([a, b]),
            _ => groups.push([a, b].into()),
        }
    }
    groups
}

#[test]
fn linked_pairs_make_one_group() {
    let found = groups(&[(5, 6), (0, 1), (2, 3), (3, 1), (6, 7), (0, 2)]);
    assert_eq!(found, [BTreeSet::from([5, 6, 7]), BTreeSet::from([0, 1, 2, 3])]);
}
