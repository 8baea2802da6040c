//! A page of similar programs, side by side. It is for the teacher alone.

use super::html;
use crate::error::Result;
use crate::similar::{Pair, SharedFile, Similarity};
use crate::text::clip;
use crate::text::display::safe;
use serde_json::{Value, json};

const LONGEST_LINE: usize = 400;

pub fn page(title: &str, all: &[Similarity]) -> Result<String> {
    let sections = Vec::from_iter(all.iter().map(section));
    html::render(include_str!("similarity.html"), json!({"title": title, "sections": sections}))
}

fn section(similarity: &Similarity) -> Value {
    let label = |id: &String| safe(&similarity.labels[id]);
    let pair = |pair: &Pair| {
        let files = pair
            .shared
            .iter()
            .flat_map(|sides| sides.iter())
            .map(|files| Vec::from_iter(files.iter().map(file)));
        json!({
            "names": [label(&pair.a), label(&pair.b)],
            "score": format!("{:.2}", pair.score),
            "reasons": Vec::from_iter(pair.reasons.iter().map(|reason| safe(reason))),
            "files": Vec::from_iter(files),
        })
    };
    let group = |ids: &Vec<String>| {
        let pairs = similarity.pairs_in(ids).filter(|pair| pair.shared.is_some());
        json!({"names": Vec::from_iter(ids.iter().map(label)), "pairs": Vec::from_iter(pairs.map(pair))})
    };
    json!({
        "problem": similarity.problem,
        "compared": similarity.compared,
        "threshold": similarity.threshold,
        "notes": similarity.notes,
        "groups": Vec::from_iter(similarity.groups.iter().map(group)),
    })
}

fn file(shared: &SharedFile) -> Value {
    let line = |(number, text): (usize, &str)| {
        json!([safe(&clip(text, LONGEST_LINE)), shared.lines.contains(&number)])
    };
    json!({"name": safe(&shared.file), "lines": Vec::from_iter((1..).zip(shared.code.text.lines()).map(line))})
}
