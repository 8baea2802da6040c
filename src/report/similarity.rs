//! A page of similar programs, side by side. It is for the teacher alone.

use super::html::{self, highlight};
use crate::error::Result;
use crate::similar::{Pair, SharedFile, Similarity};
use crate::text::display::safe;
use rayon::prelude::*;
use serde_json::{Value, json};

pub fn page(title: &str, all: &[Similarity]) -> Result<String> {
    let sections = Vec::from_iter(all.iter().map(section));
    html::render(include_str!("similarity.html"), json!({"title": title, "sections": sections}))
}

fn section(similarity: &Similarity) -> Value {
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

fn file(shared: &SharedFile) -> Value {
    let text = safe(shared.code.text.trim_end());
    let spans = highlight::spans(&text, Some(&shared.code.language));
    json!({"name": safe(&shared.file), "lines": highlight::lines(&spans, |number| shared.lines.contains(&number))})
}
