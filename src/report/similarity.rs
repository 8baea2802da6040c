//! A page of similar programs, side by side. It is for the teacher alone.

use super::html;
use super::html::highlight::{self, Line, Span};
use crate::error::Result;
use crate::files::Learned;
use crate::similar::{CodeFile, Pair, SharedFile, Similarity};
use crate::text::display::safe;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::HashMap;

#[derive(Serialize)]
struct Page<'a> {
    title: &'a str,
    sections: Vec<Section<'a>>,
}

/// One problem's comparison.
#[derive(Serialize)]
struct Section<'a> {
    problem: Option<&'a str>,
    compared: usize,
    threshold: f64,
    notes: Vec<String>,
    groups: Vec<ShownGroup<'a>>,
}

#[derive(Serialize)]
struct ShownGroup<'a> {
    names: Vec<String>,
    pairs: Vec<ShownPair<'a>>,
    other_pairs: Vec<String>,
}

#[derive(Serialize)]
struct ShownPair<'a> {
    names: [String; 2],
    score: String,
    is_link: bool,
    reasons: Vec<String>,
    /// The files of each side.
    files: Vec<Vec<ShownFile<'a>>>,
}

#[derive(Serialize)]
struct ShownFile<'a> {
    name: String,
    lines: Vec<Line<'a>>,
}

pub fn page(title: &str, all: &[Similarity], learned: &Learned) -> Result<String> {
    // A file is in several pairs, and is coloured once.
    let pairs = all.iter().flat_map(|similarity| &similarity.pairs);
    let shared = pairs.flat_map(|pair| pair.shared.iter().flat_map(|sides| sides.iter().flatten()));
    let files: HashMap<FileKey, &CodeFile> = shared.map(|shared| (key_of(shared), &*shared.code)).collect();
    let texts: HashMap<_, _> = files.iter().map(|(key, file)| (*key, safe(file.text.trim_end()))).collect();
    let spans = texts
        .par_iter()
        .map(|(key, text)| (*key, highlight::spans(text, Some(&files[key].language), learned)))
        .collect();
    let sections = all.iter().map(|similarity| section(similarity, &spans)).collect();
    html::render(include_str!("similarity.html"), Page { title, sections })
}

fn section<'a>(similarity: &'a Similarity, spans: &HashMap<FileKey<'a>, Vec<Span<'a>>>) -> Section<'a> {
    let file = |shared: &'a SharedFile| ShownFile {
        name: safe(&shared.file),
        lines: highlight::lines(&spans[&key_of(shared)], |number| shared.lines.contains(&number)),
    };
    let label = |id: &String| safe(&similarity.labels[id]);
    let pair = |pair: &'a Pair| {
        let sides = pair.shared.iter().flat_map(|sides| sides.iter());
        ShownPair {
            names: [label(&pair.a), label(&pair.b)],
            score: shown(pair.score),
            is_link: pair.is_link,
            reasons: pair.reasons.iter().map(|reason| safe(reason)).collect(),
            files: sides.map(|files| files.iter().map(file).collect()).collect(),
        }
    };
    let in_a_line = |pair: &Pair| format!("{} {} and {}", shown(pair.score), label(&pair.a), label(&pair.b));
    let group = |ids: &'a Vec<String>| {
        let (explained, others): (Vec<_>, Vec<_>) =
            similarity.pairs_in(ids).partition(|pair| pair.shared.is_some());
        ShownGroup {
            names: ids.iter().map(label).collect(),
            pairs: explained.into_iter().map(pair).collect(),
            other_pairs: others.into_iter().map(in_a_line).collect(),
        }
    };
    Section {
        problem: similarity.problem.as_deref(),
        compared: similarity.compared,
        threshold: similarity.threshold,
        notes: similarity.notes.iter().map(|note| safe(note)).collect(),
        groups: similarity.groups.iter().map(group).collect(),
    }
}

fn shown(score: f64) -> String {
    format!("{score:.2}")
}

/// A file's language and text, which decide its colours.
type FileKey<'a> = (&'a str, &'a str);

fn key_of(shared: &SharedFile) -> FileKey<'_> {
    (&shared.code.language.id, &shared.code.text)
}
