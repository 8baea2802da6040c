//! A page of similar programs, side by side. It is for the teacher alone.

use super::html::{self, highlight};
use crate::error::Result;
use crate::files::Learned;
use crate::similar::{CodeFile, Pair, SharedFile, Similarity};
use crate::text::display::safe;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::HashMap;

pub fn page(title: &str, all: &[Similarity], learned: &Learned) -> Result<String> {
    let sections = all.par_iter().map(|similarity| section(similarity, learned)).collect::<Vec<_>>();
    html::render(include_str!("similarity.html"), json!({"title": title, "sections": sections}))
}

fn section(similarity: &Similarity, learned: &Learned) -> Value {
    // A file is in several pairs, and is coloured once.
    let shared =
        similarity.pairs.iter().flat_map(|pair| pair.shared.iter().flat_map(|sides| sides.iter().flatten()));
    let files: HashMap<FileKey, &CodeFile> = shared.map(|shared| (key_of(shared), &*shared.code)).collect();
    let texts: HashMap<_, _> = files.iter().map(|(key, file)| (key, safe(file.text.trim_end()))).collect();
    let spans: HashMap<_, _> = texts
        .par_iter()
        .map(|(&key, text)| (key, highlight::spans(text, Some(&files[key].language), learned)))
        .collect();
    let file = |shared: &SharedFile| {
        let lines = highlight::lines(&spans[&key_of(shared)], |number| shared.lines.contains(&number));
        json!({"name": safe(&shared.file), "lines": lines})
    };
    let label = |id: &String| safe(&similarity.labels[id]);
    let pair = |pair: &Pair| {
        let sides = pair.shared.iter().flat_map(|sides| sides.iter());
        json!({
            "names": [label(&pair.a), label(&pair.b)],
            "score": shown(pair.score),
            "is_link": pair.is_link,
            "reasons": Vec::from_iter(pair.reasons.iter().map(|reason| safe(reason))),
            "files": Vec::from_iter(sides.map(|files| Vec::from_iter(files.iter().map(file)))),
        })
    };
    let in_a_line = |pair: &Pair| format!("{} {} and {}", shown(pair.score), label(&pair.a), label(&pair.b));
    let group = |ids: &Vec<String>| {
        let (explained, others): (Vec<_>, Vec<_>) =
            similarity.pairs_in(ids).partition(|pair| pair.shared.is_some());
        json!({
            "names": Vec::from_iter(ids.iter().map(label)),
            "pairs": explained.into_par_iter().map(pair).collect::<Vec<_>>(),
            "other_pairs": Vec::from_iter(others.into_iter().map(in_a_line)),
        })
    };
    json!({
        "problem": similarity.problem,
        "compared": similarity.compared,
        "threshold": similarity.threshold,
        "notes": Vec::from_iter(similarity.notes.iter().map(|note| safe(note))),
        "groups": Vec::from_iter(similarity.groups.iter().map(group)),
    })
}

fn shown(score: f64) -> String {
    format!("{score:.2}")
}

/// A file's language and text, which decide its colours.
type FileKey<'a> = (&'a str, &'a str);

fn key_of(shared: &SharedFile) -> FileKey<'_> {
    (&shared.code.language.id, &shared.code.text)
}
