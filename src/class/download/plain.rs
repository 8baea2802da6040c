//! A folder or a file for each student, with no course system behind it.

use crate::class::hand_in::ParsedPath;
use std::collections::BTreeSet;

/// Rosters, settings and notes that lie beside the hand-ins.
pub fn is_teachers_file(name: &str) -> bool {
    let lower = name.to_lowercase();
    let is_table = [".csv", ".tsv", ".xls", ".xlsx", ".toml", ".md", ".json"]
        .iter()
        .any(|ending| lower.ends_with(ending));
    !name.contains('/') && (is_table || lower == "index.html" || lower.starts_with("readme"))
}

/// Gives the layout's name, and what each path says of its file. `wrapper` is the name of the folder that
/// holds all the hand-ins.
pub fn parse_paths(
    names: &[&str],
    wrapper: &str,
    problems: &[String],
) -> (&'static str, Vec<Option<ParsedPath>>) {
    let folders: BTreeSet<&str> = names.iter().filter_map(|name| Some(name.split_once('/')?.0)).collect();
    let are_clones = names.iter().any(|name| name.split('/').nth(1) == Some(".git"));
    let slug = slug(&folders, wrapper, are_clones);
    let parsed = |name: &&str| match name.split_once('/') {
        Some((folder, file)) => {
            let user = folder.strip_prefix(&slug).filter(|user| !user.is_empty()).unwrap_or(folder);
            Some(ParsedPath {
                id: folder.into(),
                name: user.into(),
                file: file.into(),
                ..ParsedPath::default()
            })
        }
        None if is_teachers_file(name) => None,
        None => {
            let id = without_problem(stem(name), problems);
            Some(ParsedPath {
                id: id.into(),
                name: id.into(),
                file: name.to_string(),
                ..ParsedPath::default()
            })
        }
    };
    let layout = if are_clones {
        "git clones"
    } else if folders.is_empty() {
        "files"
    } else {
        "folders"
    };
    (layout, names.iter().map(parsed).collect())
}

/// The prefix before the user name in each clone's folder, such as `hw-1-` in `hw-1-kim`. The prefix and the
/// user name may both hold hyphens.
fn slug(folders: &BTreeSet<&str>, wrapper: &str, are_clones: bool) -> String {
    let is_shared = |start: &String| folders.iter().all(|folder| folder.starts_with(start));
    let stated = wrapper
        .strip_suffix("submissions")
        .map(String::from)
        .filter(|start| start.ends_with('-') && is_shared(start));
    let first = folders.first().filter(|_| are_clones && folders.len() > 1).copied().unwrap_or_default();
    let mut starts = first.rmatch_indices('-').map(|(at, _)| first[..=at].to_owned());
    stated.or_else(|| starts.find(is_shared)).unwrap_or_default()
}

fn stem(file: &str) -> &str {
    let has_two = [".tar.gz", ".cpp.txt", ".c.txt", ".py.txt", ".java.txt"]
        .iter()
        .any(|ending| file.to_lowercase().ends_with(ending));
    file.rsplitn(if has_two { 3 } else { 2 }, '.').last().unwrap_or(file)
}

/// Removes a problem's name from a file's stem, so that `kim_snakes` and `snakes-kim` both give `kim`.
fn without_problem<'a>(stem: &'a str, problems: &[String]) -> &'a str {
    const GAPS: [char; 4] = ['_', '-', ' ', '.'];
    let rest = |problem: &String| {
        let names_problem =
            |part: &str| part.replace(GAPS, "-").eq_ignore_ascii_case(&problem.replace(GAPS, "-"));
        let at_end = stem
            .split_at_checked(stem.len().checked_sub(problem.len())?)
            .filter(|(_, end)| names_problem(end));
        let at_start = stem.split_at_checked(problem.len()).filter(|(start, _)| names_problem(start));
        at_end
            .and_then(|(start, _)| start.strip_suffix(GAPS))
            .or(at_start.and_then(|(_, end)| end.strip_prefix(GAPS)))
    };
    problems
        .iter()
        .filter_map(rest)
        .filter(|rest| !rest.is_empty())
        .min_by_key(|rest| rest.len())
        .unwrap_or(stem)
}
