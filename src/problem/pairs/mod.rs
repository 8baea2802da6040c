//! Finds inputs and their answers in a folder, however they are named.

mod name;
mod samples;

use super::folder;
use super::test::Test;
use crate::error::{Error, Result};
use crate::files::clutter::{is_leftover, is_tool_output};
use crate::problem::TestOrigin;
use crate::text::messages::message;
use name::{FileRole, TestFileName};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MAX_DEPTH: usize = 20;
const MAX_ENTRIES: usize = 500_000;

#[derive(Default)]
pub struct FoundTests {
    /// The tests, in natural order (2 before 10). An input with no answer is kept, since a reference
    /// may make the answer.
    pub tests: Vec<Test>,
    /// Files that look like tests and are not used.
    pub unused: Vec<PathBuf>,
}

/// Inputs matched with their answers. Each file is given by its path from the root.
#[derive(Debug, Default)]
struct Pairing<'a> {
    /// Each input, its test's name, and its answer.
    tests: Vec<(&'a str, String, Option<&'a str>)>,
    unused: Vec<&'a str>,
}

/// Finds the tests beneath `root`. `skipped` names the folders in `root` that hold
/// something other than tests.
pub fn find(root: &Path, skipped: &[&str]) -> Result<FoundTests> {
    let files = list(root, skipped)?;
    let pairing = pair(&Vec::from_iter(files.iter().map(String::as_str)));
    let is_stray_answer = |name: &&&str| ["out", "ans"].contains(&&*folder::extension(Path::new(name)));
    if let Some(lone) = pairing
        .unused
        .iter()
        .find(is_stray_answer)
        .filter(|_| !pairing.tests.is_empty())
        .map(|name| root.join(name))
    {
        let help = message!("add-the-input", path = &*lone.with_extension("in"));
        return Err(
            Error::input(message!("answer-without-input", path = lone.display().to_string())).help(help)
        );
    }
    let root_name = folder::file_name(&root.canonicalize().unwrap_or_default());
    let are_samples =
        samples::among(&Vec::from_iter(pairing.tests.iter().map(|(_, name, _)| name.as_str())), &root_name);
    let mut tests = Vec::new();
    for ((input, name, answer), is_sample) in pairing.tests.into_iter().zip(are_samples) {
        let answer = root.join(answer.map_or_else(|| usual_answer(input), Into::into));
        let files = folder::files(&root.join(format!("{name}.files")))?;
        tests.push(Test {
            name,
            is_sample,
            origin: TestOrigin { input: root.join(input), answer, files, ..TestOrigin::default() },
            ..Test::default()
        });
    }
    tests.sort_by(|a, b| natord::compare(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
    Ok(FoundTests { tests, unused: pairing.unused.iter().map(|name| root.join(name)).collect() })
}

/// The inputs beneath `root` that have an answer. They are listed in a warning, for a
/// folder that is not judged.
pub fn paired_files(root: &Path, skipped: &[&str]) -> Vec<PathBuf> {
    let files = list(root, skipped).unwrap_or_default();
    let pairing = pair(&Vec::from_iter(files.iter().map(String::as_str)));
    pairing
        .tests
        .iter()
        .filter(|(_, _, answer)| answer.is_some())
        .map(|(input, ..)| root.join(input))
        .collect()
}

/// Whether a file's name alone says that the file is a test's input.
pub fn is_input(name: &str) -> bool {
    TestFileName::of(name).is_some_and(|file| {
        file.role == Some(FileRole::Input)
            && file.is_plain_data
            && (file.has_role_extension || file.is_numbered)
    })
}

/// Whether some file among these is an input, and another is its answer.
pub fn has_pair(names: &[String]) -> bool {
    let pairing = pair(&Vec::from_iter(names.iter().map(String::as_str)));
    pairing.tests.iter().any(|(_, _, answer)| answer.is_some())
}

/// The name that the missing answer to this input would have.
fn usual_answer(input: &str) -> String {
    let lower = input.to_ascii_lowercase();
    match [(".in", ".out"), ("input", "output"), ("in", "out")].iter().find(|(word, _)| lower.contains(word))
    {
        Some((".in", _)) => lower
            .rfind(".in")
            .map(|at| format!("{}.out{}", &input[..at], &input[at + 3..]))
            .unwrap_or_default(),
        Some((word, other)) => lower.replace(word, other),
        None => format!("{input}.a"),
    }
}

fn pair<'a>(files: &[&'a str]) -> Pairing<'a> {
    let names: BTreeMap<&str, TestFileName> =
        files.iter().filter_map(|&file| Some((file, TestFileName::of(file)?))).collect();
    let (mut open, mut pairing) = (BTreeSet::from_iter(names.keys().copied()), Pairing::default());
    // Inputs are paired with answers by the exact key, and then by the loose key. In a last round, an answer
    // that is still unpaired may take as its input a file whose name gives no role, as `01.a` takes `01`.
    for (key, input_role) in [(0, Some(FileRole::Input)), (1, Some(FileRole::Input)), (1, None)] {
        let mut groups: BTreeMap<&str, (Vec<&str>, Vec<&str>)> = BTreeMap::new();
        for &file in &open {
            let (inputs, answers) = groups.entry(&names[file].keys[key]).or_default();
            match names[file].role {
                Some(FileRole::Answer(_)) => answers.push(file),
                role if role == input_role && (role.is_some() || names[file].is_plain_data) => {
                    inputs.push(file)
                }
                _ => {}
            }
        }
        for (inputs, mut answers) in groups.into_values() {
            answers.sort_by_key(|answer| names[answer].role);
            let (&[input], Some(&answer)) = (&inputs[..], answers.first()) else { continue };
            if input_role.is_none() && !(names[input].is_numbered || answer.ends_with(".a")) {
                continue;
            }
            pairing.tests.push((input, names[input].test.clone(), Some(answer)));
            // Beside an `.ans`, an `.out` is an example of a right output.
            for used in answers
                .iter()
                .filter(|other| **other == answer || names[*other].has_role_extension)
                .chain([&input])
            {
                open.remove(used);
            }
        }
    }
    for file in open {
        let name = &names[file];
        let is_all_digits =
            file.rsplit('/').next().is_some_and(|last| last.bytes().all(|byte| byte.is_ascii_digit()));
        let is_marked = name.has_role_extension || name.is_numbered && name.is_plain_data;
        match name.role {
            Some(FileRole::Input) if is_marked => pairing.tests.push((file, name.test.clone(), None)),
            None if is_all_digits => pairing.tests.push((file, name.test.clone(), None)),
            _ if Path::new(file).ends_with("a.out") => {}
            _ => pairing.unused.extend(is_marked.then_some(file)),
        }
    }
    // `1.in` and `1.in.txt` are two tests.
    let mut taken = BTreeSet::new();
    for (input, name, _) in &mut pairing.tests {
        if !taken.insert(name.clone()) {
            *name = input.to_string();
        }
    }
    pairing
}

fn list(root: &Path, skipped: &[&str]) -> Result<Vec<String>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_skipped = entry.depth() == 1 && skipped.contains(&&*name);
        !is_leftover(&name) && !is_tool_output(&name) && !name.ends_with(".files") && !is_skipped
    };
    let walk = WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH).follow_links(true).into_iter();
    let mut files = Vec::new();
    for (count, entry) in walk.filter_entry(is_wanted).enumerate() {
        if count > MAX_ENTRIES {
            let message = format!("{} holds more than {MAX_ENTRIES} files", root.display());
            return Err(Error::input(message).help("name the folder of the tests itself"));
        }
        let entry = entry.map_err(|cause| Error::of_walk(cause, root))?;
        if entry.depth() == MAX_DEPTH && entry.file_type().is_dir() {
            let message = format!("{} is over the limit of {MAX_DEPTH} folders deep", entry.path().display());
            return Err(Error::input(message).help("name the folder of the tests itself"));
        } else if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
            files.push(name.to_str().map(String::from).ok_or_else(|| {
                Error::input(format!("the name of {} is not UTF-8", entry.path().display())).help("rename it")
            })?);
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::pair;

    #[test]
    fn each_way_to_name_tests_is_paired() {
        for (input, answer, name) in [
            ("#.in", "#.out", "#"),
            ("a#.IN", "a#.ans", "a#"),
            ("in#.txt", "ans#.txt", "in#"),
            ("BAI#.INP", "BAI#.OUT", "BAI#"),
            ("x.in.#", "x.out.#", "x.in.#"),
            ("#.in.txt", "#.out.txt", "#"),
            ("I.#", "O.#", "I.#"),
            ("#.in", "#.sol", "#"),
            ("#.in", "#.ok", "#"),
            ("input#.txt", "expected#.txt", "input#"),
            ("input_#.txt", "expected_output_#.txt", "input_#"),
            ("input/input#.txt", "output/output#.txt", "input#"),
            ("in/0#", "out/0#", "in/0#"),
            ("inputs/#.in", "outputs/#.out", "inputs/#"),
            ("test#/input.txt", "test#/output.txt", "test#/input"),
            ("case #/stdin", "case #/expected_stdout", "case #/stdin"),
            ("t#.txt", "t#_expected.txt", "t#"),
            ("0#", "0#.a", "0#"),
            ("#.dat", "#.ans", "#"),
            ("testInput#.csv", "testOutput#.csv", "testInput#.csv"),
            ("out_of_range_#.in", "out_of_range_#.out", "out_of_range_#"),
            ("in/left_out#.txt", "out/left_out#.txt", "in/left_out#"),
        ] {
            let files =
                ["1", "2"].map(|number| [input, answer, name].map(|pattern| pattern.replace('#', number)));
            let pairing =
                pair(&[&files[0][0], &files[0][1], &files[1][0], &files[1][1], "README.md", "input.py"]);
            let wanted = Vec::from_iter(
                files.iter().map(|[input, answer, name]| (&**input, name.clone(), Some(&**answer))),
            );
            assert_eq!((pairing.tests, pairing.unused), (wanted, Vec::new()), "{input}");
        }
    }

    #[test]
    fn a_file_with_no_partner_is_not_passed_over() {
        let pairing =
            pair(&["1.in", "1.ans", "1.out", "2.in.txt", "expected3.txt", "test4.txt", "notes.txt", "a.out"]);
        assert_eq!(pairing.tests, [("1.in", "1".into(), Some("1.ans")), ("2.in.txt", "2".into(), None)]);
        assert_eq!(pairing.unused, ["expected3.txt", "test4.txt"]);
    }
}
