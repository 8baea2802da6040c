//! Finds inputs and their answers in a folder, in any of the usual layouts.

use super::folder;
use super::test::Test;
use crate::error::{Context, Error, Result};
use crate::text::clutter::{is_leftover, is_tool_output};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MAX_DEPTH: usize = 20;
const MAX_ENTRIES: usize = 500_000;

/// In natural order. An input with no answer is kept, since a reference may make that.
pub fn find(root: &Path) -> Result<Vec<Test>> {
    let files = list(root)?;
    let by_lower_name: BTreeMap<String, &String> =
        files.keys().map(|name| (name.to_lowercase(), name)).collect();
    let existing =
        |name: &String| files.get(name).or_else(|| files.get(*by_lower_name.get(&name.to_lowercase())?));
    let (mut tests, mut claimed) = (Vec::new(), BTreeSet::new());
    for (file, input) in &files {
        let Some(layout) = layout_of(file) else { continue };
        let answers: Vec<&PathBuf> = layout.answers.iter().filter_map(existing).collect();
        if answers.is_empty() && !layout.is_sure {
            continue;
        }
        let words = layout.name.to_lowercase();
        tests.push(Test {
            is_sample: words.split('/').next().is_some_and(is_sample_word)
                || !words.contains("secret/") && words.split('/').any(is_sample_word),
            files: folder::files(&root.join(format!("{}.files", layout.name)))?,
            name: layout.name,
            input: input.clone(),
            answer: answers.first().map_or_else(|| root.join(&layout.answers[0]), |&path| path.clone()),
            ..Test::default()
        });
        claimed.extend(answers);
    }
    let is_answer =
        |path: &&PathBuf| ["out", "ans"].contains(&&*folder::extension(path)) && !path.ends_with("a.out");
    if let Some(lone) =
        files.values().filter(is_answer).find(|path| !claimed.contains(path) && !tests.is_empty())
    {
        let help = format!("add {}, or remove the answer", lone.with_extension("in").display());
        return Err(Error::input(format!("{} is an answer with no input", lone.display())).help(help));
    }
    tests.sort_by(|a, b| natord::compare(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
    Ok(tests)
}

fn is_sample_word(word: &str) -> bool {
    word.starts_with("sample") || word.starts_with("example")
}

fn list(root: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let is_wanted = |name: &str| !is_leftover(name) && !is_tool_output(name) && !name.ends_with(".files");
    let walk = WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH).follow_links(true).into_iter();
    let mut files = BTreeMap::new();
    for (count, entry) in
        walk.filter_entry(|entry| is_wanted(&entry.file_name().to_string_lossy())).enumerate()
    {
        if count > MAX_ENTRIES {
            let message = format!("{} holds more than {MAX_ENTRIES} files", root.display());
            return Err(Error::input(message).help("name the folder of the tests itself"));
        }
        let entry = entry.or_unreadable(root)?;
        if entry.depth() == MAX_DEPTH && entry.file_type().is_dir() {
            let message = format!("{} is over the limit of {MAX_DEPTH} folders deep", entry.path().display());
            return Err(Error::input(message).help("name the folder of the tests itself"));
        } else if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(root).unwrap_or(entry.path()).to_string_lossy().into_owned();
            files.insert(name, entry.into_path());
        }
    }
    Ok(files)
}

struct Layout {
    name: String,
    /// What the answer may be called, the likeliest first.
    answers: Vec<String>,
    /// The file is an input even if it has no answer.
    is_sure: bool,
}

fn layout_of(file: &str) -> Option<Layout> {
    let lower = file.to_ascii_lowercase();
    let base = lower.rsplit('/').next()?;
    let in_output_folder = |name: &str| {
        let swap = |part| match part {
            "in" => "out".to_owned(),
            _ => part.replacen("input", "output", 1),
        };
        name.split('/').map(swap).collect::<Vec<_>>().join("/")
    };
    if lower.ends_with(".in") {
        let name = &file[..file.len() - 3];
        let (beside, apart) = (name.to_owned(), in_output_folder(&name.to_ascii_lowercase()));
        let answers =
            [beside, apart].into_iter().flat_map(|it| [format!("{it}.ans"), format!("{it}.out")]).collect();
        Some(Layout { name: name.into(), answers, is_sure: true })
    } else if let Some(answer) = Some(in_output_folder(&lower)).filter(|answer| *answer != lower) {
        let name = if lower.ends_with(".txt") { &file[..file.len() - 4] } else { file };
        let number = base.strip_prefix("input").and_then(|rest| rest.strip_suffix(".txt"));
        let is_sure = number.is_some_and(|number| number.parse::<u64>().is_ok());
        Some(Layout {
            name: name.strip_prefix("input/").unwrap_or(name).into(),
            answers: vec![answer],
            is_sure,
        })
    } else if !base.contains('.') {
        let is_sure = base.bytes().all(|byte| byte.is_ascii_digit());
        Some(Layout { name: file.into(), answers: vec![format!("{file}.a")], is_sure })
    } else {
        None
    }
}
