//! BAPCtools' `generators/generators.yaml`: the files that `bt generate` would put into `data/`.

use crate::error::Result;
use crate::files::{Content, UserFiles};
use crate::problem::test::{AnswerRecipe, InputRecipe};
use crate::problem::yaml::Yaml;
use crate::problem::{Problem, folder};
use crate::program::SourceSpec;
use crate::text::fill_constants;
use serde_json::Value;
use sha2::{Digest as _, Sha512};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const FILE: &str = "generators/generators.yaml";
const MAX_COUNT: i64 = 100;
const MAX_TESTS: usize = 100_000;
/// An entry with one of these keys is a test, and any other table is a group.
const TEST_KEYS: &str = "copy generate count match in ans out yaml interaction in.statement ans.statement in.download ans.download";
const GROUP_KEYS: &str = "data include test_group.yaml testdata.yaml";
const INHERITED_KEYS: &str = "solution random_salt retries";
/// Keys that have no effect on any test.
const IGNORED_KEYS: &str = "type visualizer gitignore_generated parallel desc hint generators version";
/// The folders of `data/`, in the order in which their tests are numbered.
const TOP_FOLDERS: &str =
    "sample secret invalid_output invalid_answer invalid_input valid_output testing_tool_test fuzz";

#[derive(Default)]
pub struct PlannedData {
    /// The planned tests, by the path of their input.
    pub tests: BTreeMap<PathBuf, PlannedTest>,
    /// The settings of groups and tests, by path.
    pub settings: BTreeMap<PathBuf, Value>,
}

#[derive(Clone, Default)]
pub struct PlannedTest {
    /// How the input is made, or `None` for a sample that is only shown in the statement.
    pub input: Option<InputRecipe>,
    pub answer: Option<AnswerRecipe>,
    /// An output with which to test the output validator.
    pub output: Option<Content>,
    pub is_copy: bool,
}

/// The settings that a group passes on to its tests and subgroups.
#[derive(Clone, Default)]
struct Inherited {
    solution: Option<SourceSpec>,
    salt: String,
    retries: Option<u64>,
}

struct Planner<'a> {
    problem: &'a Problem,
    package: &'a Path,
    root: &'a Yaml,
    planned: PlannedData,
    /// The paths of the tests and groups read so far, by their key in the file. `include`
    /// names them by that key.
    by_key: BTreeMap<String, Vec<PathBuf>>,
    /// The number of the latest numbered test. The numbering runs through the whole file, and not by group.
    last_number: usize,
    number_width: usize,
}

pub fn read(problem: &Problem, package: &Path, user_files: &UserFiles) -> Result<PlannedData> {
    let root = &Yaml::read_as_bapctools(&package.join(FILE), user_files)?;
    let number_width = count_numbered(root)?.to_string().len();
    let (planned, by_key) = Default::default();
    let mut planner = Planner { problem, package, root, planned, by_key, last_number: 0, number_width };
    planner.group(root, &package.join("data"), &Inherited::default(), user_files)?;
    Ok(planner.planned)
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

fn is_test(entry: &Yaml) -> bool {
    entry.value.as_object().is_none_or(|table| table.keys().any(|key| lists(TEST_KEYS, key)))
}

/// A group's entries in BAPCtools' order, and whether they are numbered.
fn children(group: &Yaml) -> (Vec<(String, Yaml)>, bool) {
    let data = group.get("data");
    let sorted = |table: &Yaml| {
        let mut entries = table.entries();

        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries
    };
    if data.value.is_array() {
        (data.items().iter().flat_map(sorted).collect(), true)
    } else {
        (sorted(&data), false)
    }
}

fn count_numbered(group: &Yaml) -> Result<usize> {
    let (entries, is_numbered) = children(group);
    let count = |(_, entry): &(String, Yaml)| match is_test(entry) {
        true if is_numbered => Ok(counts(entry)?.map_or(1, |counts| counts.len())),
        true => Ok(0),
        false => count_numbered(entry),
    };
    entries.iter().map(count).sum()
}

/// The values that `{count}` takes, one for each test, or `None` if the entry has no `count`.
fn counts(entry: &Yaml) -> Result<Option<Vec<i64>>> {
    let count = entry.get("count");
    let range = |low: i64, high: i64| Some(Vec::from_iter((low..=high).take(MAX_COUNT as usize + 1)));
    let values = match &count.value {
        Value::Null => return Ok(None),
        Value::Array(items) => items.iter().map(Value::as_i64).collect(),
        Value::String(text) => {
            text.split_once("..=").and_then(|(low, high)| range(low.parse().ok()?, high.parse().ok()?))
        }
        number => number.as_i64().and_then(|high| range(1, high)),
    };
    let values = values.filter(|values| (1..=MAX_COUNT as usize).contains(&values.len()));
    values.map(Some).ok_or_else(|| {
        count.blame(format!("expected a number, a list or a range of 1 to {MAX_COUNT} values"))
    })
}

/// The seed that BAPCtools gives a generator: the last 31 bits of a hash of the salt, the
/// count and the command.
fn seed(salt: &str, count: i64, command: &str) -> u32 {
    let count = if count == 1 { String::new() } else { format!(":{}", count.saturating_sub(1)) };
    let hash = Sha512::digest(format!("{salt}{count}{}", command.trim()));
    u32::from_be_bytes([hash[60], hash[61], hash[62], hash[63]]) & 0x7fff_ffff
}

impl Planner<'_> {
    fn group(
        &mut self,
        group: &Yaml,
        folder: &Path,
        inherited: &Inherited,
        user_files: &UserFiles,
    ) -> Result<()> {
        let is_root = folder == self.package.join("data");
        if !is_root {
            refuse_unknown_keys(group, GROUP_KEYS)?;
        }
        let inherited = self.inherit(group, inherited)?;
        for name in ["test_group.yaml", "testdata.yaml"] {
            self.add_settings(folder.join(name), &group.get(name));
        }
        let included = self.included_by(group)?;
        let (mut entries, is_numbered) = children(group);
        if is_root {
            entries.sort_by_key(|(key, _)| {
                TOP_FOLDERS.split(' ').position(|folder| folder == key).unwrap_or(usize::MAX)
            });
        }
        let group_width = entries.iter().filter(|(_, entry)| !is_test(entry)).count().to_string().len();
        let numbered = |key: &str, number: usize, width: usize| match key {
            _ if !is_numbered => key.to_owned(),
            "" => format!("{number:0width$}"),
            _ => format!("{number:0width$}-{key}"),
        };
        let mut last_group = 0;
        for (key, entry) in &entries {
            if key.contains('/') || key.starts_with('.') || key.is_empty() && !is_numbered {
                return Err(entry.blame("this key cannot name a test or a group"));
            } else if !is_test(entry) {
                last_group += 1;
                let inner = folder.join(numbered(key, last_group, group_width));
                self.by_key.entry(key.clone()).or_default().push(inner.clone());
                self.group(entry, &inner, &inherited, user_files)?;
                continue;
            }
            let stated = counts(entry)?;
            let values = stated.clone().unwrap_or(vec![1]);
            let span =
                values.iter().max().zip(values.iter().min()).map_or(0, |(high, low)| high.abs_diff(*low));
            let widest = values.iter().map(|value| value.to_string().len()).max().unwrap_or(0);
            let width = if span == values.len() as u64 - 1 { widest } else { 0 };
            for count in values {
                self.last_number += usize::from(is_numbered);
                let suffix = if stated.is_some() { format!("-{count:0width$}") } else { String::new() };
                let name =
                    numbered(key.trim_end_matches(".in"), self.last_number, self.number_width) + &suffix;
                let input = folder.join(format!("{name}.in"));
                self.by_key.entry(key.clone()).or_default().push(input.clone());
                self.test(entry, input, stated.is_some().then_some(count), &inherited, user_files)?;
            }
        }
        for original in included {
            let input = folder.join(original.file_name().unwrap_or_default());
            let test = PlannedTest { is_copy: true, ..self.planned.tests[&original].clone() };
            let settings = self.planned.settings.get(&original.with_extension("yaml")).cloned();
            self.planned.settings.extend(settings.map(|settings| (input.with_extension("yaml"), settings)));
            self.planned.tests.entry(input).or_insert(test);
        }
        match self.planned.tests.len() {
            ..=MAX_TESTS => Ok(()),
            _ => Err(group.blame(format!("there are more than the limit of {MAX_TESTS} tests"))),
        }
    }

    fn included_by(&self, group: &Yaml) -> Result<Vec<PathBuf>> {
        let (include, mut inputs) = (group.get("include"), Vec::new());
        for key in include.words()? {
            let Some([place]) = self.by_key.get(&key).map(Vec::as_slice) else {
                return Err(
                    include.blame(format!("`{key}` is not the key of exactly one earlier test or group"))
                );
            };
            inputs.extend(self.planned.tests.keys().filter(|input| input.starts_with(place)).cloned());
        }
        Ok(inputs)
    }

    fn inherit(&self, entry: &Yaml, above: &Inherited) -> Result<Inherited> {
        let solution =
            match entry.get("solution").text() {
                Some(path) => Some(self.program(
                    &self.package.join(path.trim().trim_start_matches('/')),
                    &entry.get("solution"),
                )?),
                None => above.solution.clone(),
            };
        let retries = entry.get("retries").number()?.map(|retries| retries.clamp(1.0, 100.0) as u64);
        Ok(Inherited {
            solution,
            salt: entry.get("random_salt").text().unwrap_or_else(|| above.salt.clone()),
            retries: retries.or(above.retries),
        })
    }

    fn add_settings(&mut self, path: PathBuf, settings: &Yaml) {
        let text = match &settings.value {
            Value::Null => return,
            Value::String(text) => text.clone(),
            table => table.to_string(),
        };
        let filled = serde_saphyr::from_str(&fill_constants(&text, &self.problem.spec.constants));
        self.planned.settings.insert(path, filled.unwrap_or_else(|_| settings.value.clone()));
    }

    fn test(
        &mut self,
        entry: &Yaml,
        input: PathBuf,
        count: Option<i64>,
        inherited: &Inherited,
        user_files: &UserFiles,
    ) -> Result<()> {
        refuse_unknown_keys(entry, TEST_KEYS)?;
        let inherited = self.inherit(entry, inherited)?;
        let (command, copy) = match entry.text() {
            Some(text) if text.ends_with(".in") => (None, Some(text)),
            Some(text) => (Some(text), None),
            None => (entry.get("generate").text(), entry.get("copy").text()),
        };
        let copied = |extension: &str| {
            let base = copy.as_ref()?.trim_end_matches(".in");
            Some(self.package.join(format!("generators/{base}.{extension}"))).filter(|path| path.is_file())
        };
        let given = |extension: &str| match entry.get(extension).text() {
            Some(text) if text.is_empty() || text.ends_with('\n') => Some(text.into_bytes().into()),
            Some(text) => Some((text + "\n").into_bytes().into()),
            None => copied(extension).map(Content::File),
        };
        let recipe = match (given("in"), command) {
            (Some(content), _) => Some(InputRecipe::Given(content)),
            (None, Some(command)) => Some(self.generator(entry, &command, count, &inherited)?),
            (None, None)
                if ["in.statement", "in.download", "interaction"]
                    .into_iter()
                    .any(|key| given(key).is_some()) =>
            {
                None
            }
            (None, None) if copy.is_some() => {
                return Err(entry.blame("there is no such .in file in generators/ to copy"));
            }
            // An empty entry stands for a test whose input is already stored in `data/`.
            (None, None) if input.exists() => Some(InputRecipe::Given(Content::File(input.clone()))),
            (None, None) => return Err(entry.blame("a test needs `generate`, `copy` or `in`")),
        };
        let is_answer_an_output =
            self.problem.spec.kind.interactor().is_none() && self.problem.spec.limits.passes == 1;
        let committed = Some(input.with_extension("ans")).filter(|path| path.is_file()).map(Content::File);
        let answer = match given("ans").or(committed) {
            Some(content) => Some(AnswerRecipe::Given(content)),
            None if is_answer_an_output => inherited.solution.clone().map(AnswerRecipe::Solution),
            None => Some(AnswerRecipe::Given(Content::empty())),
        };
        let test = PlannedTest { input: recipe, answer, output: given("out"), is_copy: count.is_some() };
        let settings = match copied("yaml") {
            Some(path) if !entry.get("yaml").is_set() => Yaml::read(&path, &BTreeMap::new(), user_files)?,
            _ => entry.get("yaml"),
        };
        self.add_settings(input.with_extension("yaml"), &settings);
        self.planned.tests.insert(input, test);
        Ok(())
    }

    fn generator(
        &self,
        entry: &Yaml,
        command: &str,
        count: Option<i64>,
        inherited: &Inherited,
    ) -> Result<InputRecipe> {
        let mut command = fill_constants(command, &self.problem.spec.constants);
        if let Some(count) = count {
            command = command.replace("{count}", &count.to_string());
        }
        // To BAPCtools `#` is a plain character, and to `shlex` it starts a comment.
        let words = shlex::split(&command.replace('#', "\0")).unwrap_or_default();
        let words = Vec::from_iter(words.iter().map(|word| word.replace('\0', "#")));
        let (name, args) = words
            .split_first()
            .ok_or_else(|| entry.blame("the command is empty, or a quote is not closed"))?;
        let first_seed = u64::from(seed(&inherited.salt, count.unwrap_or(1), &command));
        let placeholder = regex_lite::Regex::new(r"\{seed(:\d+)?\}").expect("it is valid");
        let attempt = |retry: u64| {
            let seed = ((first_seed + retry) % (1 << 31)).to_string();
            args.iter()
                .map(|arg| placeholder.replace_all(&arg.replace("{name}", "testcase"), &seed).into_owned())
                .collect()
        };
        let in_generators = |file: &String| self.package.join("generators").join(file);
        let generator = match self.root.get("generators").get(name).words()?.split_first() {
            Some((main, others)) => {
                let mut spec = self.program(&in_generators(main), entry)?;
                spec.extra_files.extend(
                    others.iter().map(|file| (folder::file_name(Path::new(file)), in_generators(file))),
                );
                SourceSpec { staged_name: Some(folder::file_name(Path::new(main))), ..spec }
            }
            None => self.program(&in_generators(name), entry)?,
        };
        Ok(InputRecipe::Bapctools {
            generator,
            attempts: (0..inherited.retries.unwrap_or(1)).map(attempt).collect(),
        })
    }

    fn program(&self, path: &Path, entry: &Yaml) -> Result<SourceSpec> {
        if !path.exists() {
            return Err(entry.blame(format!("there is no {}", path.display())));
        }
        super::program(self.problem, path, &self.package.join("generators"))
    }
}

fn refuse_unknown_keys(entry: &Yaml, own_keys: &str) -> Result<()> {
    let is_known = |key: &str| [own_keys, INHERITED_KEYS, IGNORED_KEYS].iter().any(|keys| lists(keys, key));
    match entry.entries().iter().find(|(key, _)| !is_known(key)) {
        Some((key, value)) => Err(value.blame(format!("the key `{key}` is not supported"))),
        None => Ok(()),
    }
}
