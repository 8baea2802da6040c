//! Finds, among the files of one attempt, the program for each problem.

use super::intake::Item;
use super::roster::squashed;
use crate::language::{Catalog, Language, Source};
use crate::store::Digest;
use crate::text::encoding;
use regex_lite::Regex;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

const MAX_SOURCE_BYTES: u64 = 4 << 20;
const OTHER_ARCHIVES: [&str; 8] = ["rar", "7z", "tar", "gz", "tgz", "xz", "egg", "alz"];
static MAIN_FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b[Mm]ain\s*\(|(?m:^main\b)|(?i:\bend\.)").expect("it is valid"));
/// What Canvas and browsers add to a name that is already in use.
static COPY_SUFFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:-\d|-[0-9a-f-]{36}| ?\(\d+\))(\.\w+)$").expect("it is valid"));

/// What the files of one attempt come to.
#[derive(Default)]
pub struct Sorting {
    /// By the problem's place.
    pub programs: BTreeMap<usize, (Source, Vec<String>)>,
    /// For each file, what became of it.
    pub fates: BTreeMap<String, String>,
    pub flags: Vec<String>,
    /// A problem with no program may have one that only the teacher can find.
    pub is_unclear: bool,
}

pub struct Sorter<'a> {
    pub catalog: &'a Catalog,
    /// For each problem, the names that a file may have. Its own comes first.
    pub names: &'a [Vec<String>],
    /// Files that most of the class has, such as starter code.
    pub common: HashSet<Digest>,
}

struct Code<'a> {
    name: &'a str,
    path: &'a PathBuf,
    language: Arc<Language>,
    text: String,
}

impl Code<'_> {
    fn stem(&self) -> String {
        let file = self.name.rsplit('/').next().unwrap_or_default();
        COPY_SUFFIX.replace(file, "$1").split('.').next().unwrap_or_default().into()
    }

    fn is_loaded_by(&self, other: &Code) -> bool {
        let stem = self.stem();
        let loads =
            |line: &str| ["import", "require", "include", "mod "].iter().any(|word| line.contains(word));
        let mentions =
            |line: &str| line.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == stem);
        other.name != self.name
            && other.language.id == self.language.id
            && other.text.lines().any(|it| loads(it) && mentions(it))
    }
}

impl Sorter<'_> {
    /// `chosen` is the teacher's choice of a file, by the problem's name.
    pub fn sort(&self, files: &[Item], chosen: &BTreeMap<String, String>) -> Sorting {
        let mut sorting = Sorting::default();
        let all: Vec<Code> = files.iter().filter_map(|item| self.as_code(item, &mut sorting)).collect();
        let starts = |code: &&Code| match code.language.is_compiled() {
            true => MAIN_FUNCTION.is_match(&code.text),
            false => !all.iter().any(|other| code.is_loaded_by(other)),
        };
        // With no main function, a file is a whole program if the problem adds a driver.
        let entries: Vec<&Code> = Some(Vec::from_iter(all.iter().filter(starts)))
            .filter(|it| !it.is_empty())
            .unwrap_or(all.iter().collect());
        let mut unplaced: Vec<&Code> = entries.clone();
        for (problem, names) in self.names.iter().enumerate() {
            let candidates: Vec<&Code> = match names.iter().find_map(|name| chosen.get(name)) {
                Some(file) => all.iter().filter(|code| Path::new(code.name).ends_with(file)).collect(),
                None if self.names.len() == 1 => entries.clone(),
                None => entries
                    .iter()
                    .filter(|code| self.problem_named_in(code.name) == Some(problem))
                    .copied()
                    .collect(),
            };
            unplaced.retain(|code| !candidates.iter().any(|it| it.name == code.name));
            if let Some(entry) = self.choose(problem, candidates, &mut sorting) {
                self.add_program(problem, entry, &entries, files, &mut sorting);
            }
        }
        for code in unplaced
            .into_iter()
            .filter(|code| !self.is_common(code) && sorting.programs.len() < self.names.len())
        {
            sorting
                .flags
                .push(format!("{} is named after none of the problems, so it is not judged", code.name));
            sorting.is_unclear = true;
        }
        sorting
    }

    fn as_code<'i>(&self, item: &'i Item, sorting: &mut Sorting) -> Option<Code<'i>> {
        let (language, extension) = (
            self.catalog.by_file_name(&item.name),
            item.name.rsplit('.').next().unwrap_or_default().to_lowercase(),
        );
        let read = |path| {
            std::fs::read(path)
                .map(|bytes| encoding::decode(&bytes).into_owned())
                .map_err(|it| it.to_string())
        };
        let (fate, is_fault, needs_teacher) = match (&item.place, language) {
            (Err(cause), language) => {
                let may_be_program = language.is_some() || extension == "zip" || item.name.ends_with('…');
                (format!("cannot be read: {cause}"), may_be_program, may_be_program)
            }
            _ if OTHER_ARCHIVES.contains(&&*extension) => {
                (format!("is a .{extension} archive, and only zips are opened"), true, true)
            }
            (_, language) if item.size == 0 => ("is empty".into(), language.is_some(), false),
            (_, None) => ("is not a program".into(), false, false),
            _ if item.size > MAX_SOURCE_BYTES => {
                ("is over the limit of 4 MB for a source".into(), true, true)
            }
            (Ok(path), Some(language)) => match read(path) {
                Ok(text) => {
                    sorting.fates.insert(item.name.clone(), "is not part of a judged program".into());
                    return Some(Code { name: &item.name, path, language, text });
                }
                Err(cause) => (format!("cannot be read: {cause}"), true, true),
            },
        };
        sorting.flags.extend(is_fault.then(|| format!("{} {fate}", item.name)));
        sorting.is_unclear |= needs_teacher;
        sorting.fates.insert(item.name.clone(), fate);
        None
    }

    fn is_common(&self, code: &Code) -> bool {
        Digest::of_file(code.path).is_ok_and(|digest| self.common.contains(&digest))
    }

    /// The file's own name counts before its folders'. Of `snakes` and `snakes-hard`, the longer wins.
    fn problem_named_in(&self, path: &str) -> Option<usize> {
        path.rsplit('/').find_map(|part| {
            let words: Vec<String> =
                part.split('.').next()?.split(|it: char| !it.is_alphanumeric()).map(squashed).collect();
            let runs: HashSet<String> = (0..words.len())
                .flat_map(|from| (from..words.len().min(from + 8)).map(move |to| (from, to)))
                .map(|(from, to)| words[from..=to].concat())
                .collect();
            let all = self
                .names
                .iter()
                .enumerate()
                .flat_map(|(at, names)| names.iter().map(move |name| (squashed(name), at)));
            let found: Vec<(String, usize)> = all.filter(|(name, _)| runs.contains(name)).collect();
            let (longest, problem) = found.iter().max_by_key(|(name, _)| name.len())?;
            Some(
                found
                    .iter()
                    .all(|(name, at)| at == problem || longest.contains(name) && longest != name)
                    .then_some(*problem),
            )
        })?
    }

    fn choose<'c>(
        &self,
        problem: usize,
        mut candidates: Vec<&'c Code<'c>>,
        sorting: &mut Sorting,
    ) -> Option<&'c Code<'c>> {
        let mut seen = HashSet::new();
        candidates.retain(|code| seen.insert(&code.text));
        let mut narrow = |keeps: &dyn Fn(&Code) -> bool| {
            if candidates.iter().any(|code| keeps(code)) {
                candidates.retain(|code| keeps(code));
            }
            candidates.iter().map(|code| code.name).collect::<Vec<_>>()
        };
        let own = narrow(&|code| !self.is_common(code));
        narrow(&|code| self.problem_named_in(code.name) == Some(problem));
        narrow(&|code| code.stem().eq_ignore_ascii_case("main"));
        let (listed, name) = (own.join(", "), &self.names[problem][0]);
        match candidates[..] {
            [] => None,
            [only] => {
                sorting.flags.extend(
                    (own.len() > 1).then(|| format!("of {listed}, {} is judged for {name}", only.name)),
                );
                Some(only)
            }
            _ => {
                sorting
                    .flags
                    .push(format!("any of {listed} could be the program for {name}, so none is judged"));
                sorting.is_unclear = true;
                None
            }
        }
    }

    fn add_program(
        &self,
        problem: usize,
        entry: &Code,
        entries: &[&Code],
        files: &[Item],
        sorting: &mut Sorting,
    ) {
        let folder_of = |name: &str| name[..name.rfind('/').map_or(0, |at| at + 1)].to_owned();
        let is_manifest = |item: &&Item| {
            item.name.ends_with("Cargo.toml") && entry.name.starts_with(&folder_of(&item.name))
        };
        let project = files
            .iter()
            .find(is_manifest)
            .filter(|_| entry.language.id == "rust")
            .map(|item| folder_of(&item.name));
        let belongs = |item: &&Item| match &project {
            Some(root) => item.name.starts_with(root),
            None if entries.iter().any(|other| other.name == item.name) => item.name == entry.name,
            None => {
                let is_elsewhere = self.problem_named_in(&item.name).is_some_and(|other| other != problem);
                item.name == entry.name
                    || !is_elsewhere
                        && (entry.language.is_source(&item.name) || entry.language.is_companion(&item.name))
            }
        };
        let members: Vec<&Item> = files
            .iter()
            .filter(belongs)
            .filter(|item| item.size <= MAX_SOURCE_BYTES && item.place.is_ok())
            .collect();
        let mut root = folder_of(entry.name);
        while !members.iter().all(|item| item.name.starts_with(&root)) {
            root = folder_of(root.trim_end_matches('/'));
        }
        let mut listing = BTreeMap::new();
        for item in &members {
            let (name, original) = (&item.name[root.len()..], COPY_SUFFIX.replace(&item.name, "$1"));
            let is_renamed_copy = members.len() > 1 && !members.iter().any(|other| other.name == original);
            let name =
                if is_renamed_copy && !entry.text.contains(name) { &original[root.len()..] } else { name };
            listing.extend(item.place.clone().ok().map(|path| (name.to_owned(), path)));
        }
        match Source::assemble(entry.name, &listing, self.catalog) {
            Ok(source) => {
                let names: Vec<String> = members.iter().map(|item| item.name.clone()).collect();
                sorting.fates.extend(
                    names
                        .iter()
                        .map(|name| (name.clone(), format!("is judged for {}", self.names[problem][0]))),
                );
                sorting.programs.insert(problem, (source, names));
            }
            Err(error) => {
                sorting.flags.push(error.message);
                sorting.is_unclear = true;
            }
        }
    }
}
