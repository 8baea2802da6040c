//! Paths within a hand-in, which have `/` between their parts, and what their names suggest.

use regex_lite::Regex;
use std::collections::HashSet;
use std::sync::LazyLock;

/// What Canvas and browsers add to a name that is already in use.
static COPY_SUFFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:-\d|-[0-9a-f-]{36}| ?\(\d+\))(\.\w+)$").expect("it is valid"));
const TEST_WORDS: [&str; 7] = ["test", "tests", "tester", "testing", "spec", "conftest", "unittest"];

/// The folder part of a path, with its trailing `/`. It is empty for a file at the top of the hand-in.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}

pub fn file_of(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// The file's name without its extension, and without a copy's suffix such as ` (1)`.
pub fn stem_of(path: &str) -> String {
    COPY_SUFFIX.replace(file_of(path), "$1").split('.').next().unwrap_or_default().into()
}

/// The path that `relative` leads to from `folder`, or `None` if it is absolute or leaves the hand-in.
pub fn joined(folder: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/")).filter(|_| !relative.starts_with('/'))
}

/// The path in lower case and without a copy's suffix. Two names of one file then match, though Windows
/// ignores case and a course system renames files.
pub fn loosely(path: &str) -> String {
    without_copy_suffix(path).to_lowercase()
}

pub fn without_copy_suffix(path: &str) -> String {
    COPY_SUFFIX.replace(path, "$1").into()
}

/// The number of steps up and down from one file's folder to another's.
pub fn distance(from: &str, to: &str) -> usize {
    let [from, to] = [from, to].map(|path| Vec::from_iter(folder_of(path).split_terminator('/')));
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    from.len() + to.len() - 2 * shared
}

/// The deepest folder that holds all of `paths`.
pub fn common_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'a str {
    let mut common = folder_of(paths.next().unwrap_or_default());
    for path in paths {
        while !path.starts_with(common) {
            common = folder_of(common.trim_end_matches('/'));
        }
    }
    common
}

pub fn is_called_main(path: &str) -> bool {
    let stem = stem_of(path);
    stem.eq_ignore_ascii_case("main") || stem == "__main__"
}

pub fn is_in_test_folder(path: &str) -> bool {
    folder_of(path).split('/').any(|folder| TEST_WORDS.contains(&folder.to_lowercase().trim_matches('_')))
}

pub fn is_called_test(path: &str) -> bool {
    crate::text::words(file_of(path)).iter().any(|word| TEST_WORDS.contains(&word.as_str()))
}

/// The index of the problem that a path is named after. `names` has a list of names for each problem. The
/// file's name is tried before its folders' names. If both `snakes` and `snakes-hard` fit, the longer wins.
pub fn problem_named_in(path: &str, names: &[&[String]]) -> Option<usize> {
    let of_problem = |(at, names): (usize, &&[String])| {
        Vec::from_iter(names.iter().map(|name| (words_and_numbers(name).concat(), at)))
    };
    let all = Vec::from_iter(names.iter().enumerate().flat_map(of_problem));
    path.rsplit('/').find_map(|part| {
        let words = words_and_numbers(part.split('.').next()?);
        let runs: HashSet<String> = (0..words.len())
            .flat_map(|from| (from..words.len().min(from + 8)).map(move |to| from..=to))
            .map(|run| words[run].concat())
            .collect();
        let found = Vec::from_iter(all.iter().filter(|(name, _)| runs.contains(name)));
        let (longest, problem) = found.iter().max_by_key(|(name, _)| name.len())?;
        let is_only =
            found.iter().all(|(name, at)| at == problem || longest.contains(name) && longest != name);
        Some(is_only.then_some(*problem))
    })?
}

/// Splits a name into words, without leading zeros: `SumOf_Ex01` gives `sum`, `of` and `ex1`.
fn words_and_numbers(name: &str) -> Vec<String> {
    let characters = Vec::from_iter(name.chars());
    let mut spaced = String::new();
    for (at, &character) in characters.iter().enumerate() {
        let (previous, next) =
            (spaced.chars().next_back().unwrap_or(' '), *characters.get(at + 1).unwrap_or(&' '));
        let follows_word = previous.is_ascii_lowercase() || previous.is_ascii_digit();
        if follows_word && character.is_ascii_uppercase() && next.is_ascii_lowercase() {
            spaced.push(' ');
        }
        let is_leading_zero = character == '0' && !previous.is_ascii_digit() && next.is_ascii_digit();
        spaced.extend(Some(character).filter(|_| !is_leading_zero));
    }
    spaced.split(|letter: char| !letter.is_alphanumeric()).map(crate::text::squashed).collect()
}

#[test]
fn a_problems_name_is_found_however_its_words_are_joined() {
    let names = [["leap".to_owned(), "ex1".into()], ["digits".into(), "ex10".into()]];
    for (path, problem) in [
        ("LeapYear.java", Some(0)),
        ("myOwnLeapYear.java", Some(0)),
        ("IsItLeap.java", Some(0)),
        ("Ex01/main.c", Some(0)),
        ("ex_010.c", Some(1)),
        ("leaping.c", None),
        ("ex101.c", None),
    ] {
        assert_eq!(problem_named_in(path, &[&names[0], &names[1]]), problem, "{path}");
    }
}
