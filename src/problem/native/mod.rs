//! Our own layout: `problem.toml`, `tests/`, a reference and `solutions/`.

mod build;
mod checker;
mod checks;
mod function;
mod manifest;
mod quantity;
mod solutions;
mod suite;
mod test_settings;
mod unit_tests;

pub use build::{BuildTables, add_builds};
pub use checks::{CheckTable, add_checks};
pub use solutions::FOLDERS;

use super::group::Group;
use super::{FinalNewline, Format, Obstacle, Problem, ProblemLimits, Remedy, Validator, folder, pairs};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::files::{UserFiles, config};
use crate::problem::{Authoring, JudgingSpec, Kind, Metadata, StreamFiles};
use crate::program::frameworks::UnitTest;
use crate::program::{SourceSpec, shell_line};
use crate::text::messages::{Message, message};
use crate::text::{listing, suggest};
use manifest::{Manifest, Title};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use toml::Spanned;

pub const MANIFEST: &str = "problem.toml";
const SAMPLE: &str = "sample";
/// Folders of a problem that hold something other than tests.
const NOT_TESTS: [&str; 6] =
    ["include", "reference", "solutions", "generators", "validators", "counterexamples"];

/// A `problem.toml` or `assignment.toml` with its text, so that an error can point at a line in it.
pub struct ManifestFile<'a> {
    pub user_files: &'a crate::files::UserFiles,
    /// The folder that paths in the file are relative to.
    pub folder: &'a Path,
    pub path: PathBuf,
    pub text: String,
}

impl ManifestFile<'_> {
    fn blame<T>(&self, value: &Spanned<T>, message: impl Into<Message>) -> Error {
        Error::input(message).at(&self.path, &self.text, value.span())
    }

    /// The problem's own program `name` in the folder `within`. If it is missing, the
    /// error points at `value`.
    fn program<T>(&self, within: &Path, name: &str, value: &Spanned<T>) -> Result<SourceSpec> {
        let path = within.join(name);
        if path.exists() && !name.is_empty() {
            return folder::jury_program(&path, self.folder);
        }
        let present: Vec<String> =
            folder::programs(within)?.iter().map(|path| folder::file_name(path)).collect();
        let error = self.blame(value, format!("there is no {}", path.display()));
        Err(if present.is_empty() {
            error
        } else {
            error.help(suggest(name, present.iter().map(|name| &**name)))
        })
    }
}

pub fn schema() -> serde_json::Value {
    let mut settings = schemars::generate::SchemaSettings::draft07();
    settings.inline_subschemas = true;
    settings.into_generator().into_root_schema_for::<Manifest>().into()
}

/// The aliases in a manifest's text. Errors are ignored, so that one broken problem does not keep the
/// others from being found.
pub fn aliases(manifest: &str) -> Vec<String> {
    let table: toml::Table = config::parse_unversioned(Path::new(MANIFEST), manifest).unwrap_or_default();
    let listed = table.iter().filter(|(key, _)| key.eq_ignore_ascii_case("aliases"));
    let listed = listed.filter_map(|(_, aliases)| aliases.as_array()).flatten();
    listed.filter_map(|alias| alias.as_str().map(Into::into)).collect()
}

pub(super) fn manifest_in(folder: &Path) -> Option<PathBuf> {
    config::find(folder, MANIFEST)
}

/// Replaces each placeholder for a file of unit tests by the tests that `listed` has for that file. Then
/// applies the manifest's settings and groups to them.
pub fn add_listed_tests(
    problem: &mut Problem,
    listed: &[Vec<UnitTest>],
    user_files: &UserFiles,
) -> Result<()> {
    let path =
        manifest_in(&problem.metadata.folder).unwrap_or_else(|| problem.metadata.folder.join(MANIFEST));
    let manifest_file = ManifestFile {
        folder: &problem.metadata.folder.clone(),
        text: config::read(&path, user_files)?,
        path,
        user_files,
    };
    let manifest = config::parse_toml(&manifest_file.path, &manifest_file.text, manifest::FORMAT)?;
    let tests = problem
        .spec
        .tests
        .iter()
        .zip(listed)
        .flat_map(|(file, listed)| unit_tests::tests_in(file, listed))
        .collect();
    problem.spec.tests_are_listed = true;
    suite::add_unit_tests(problem, tests, &manifest, &manifest_file)
}

pub(super) fn read(folder: &Path, path: PathBuf, user_files: &UserFiles) -> Result<Problem> {
    let manifest_file = ManifestFile { folder, text: config::read(&path, user_files)?, path, user_files };
    assemble(
        &config::parse_toml(&manifest_file.path, &manifest_file.text, manifest::FORMAT)?,
        &manifest_file,
        user_files,
    )
}

/// A folder with no manifest is a problem if it holds tests.
pub(super) fn read_bare(folder: &Path, user_files: &UserFiles) -> Result<Option<Problem>> {
    if folder.join("tests").is_dir() && solutions::reference(folder)?.is_some() {
        return assemble(
            &Manifest::default(),
            &ManifestFile { folder, path: folder.join(MANIFEST), text: String::new(), user_files },
            user_files,
        )
        .map(Some);
    }
    let pairs::FoundTests { tests, unused } = pairs::find(folder, &NOT_TESTS[..2])?;
    let reference = solutions::reference(folder)?.map(|path| solutions::reference_example(&path));
    if !tests.iter().any(|test| {
        test.origin.answer.exists() || folder::extension(&test.origin.input) == "in" || reference.is_some()
    }) {
        return Ok(None);
    }
    let mut problem = Problem {
        metadata: Metadata { format: Format::Folder, ..Metadata::default() },
        spec: JudgingSpec {
            root: Group::of_tests("", 0..tests.len()),
            tests,
            includes: folder::includes(folder)?,
            ..JudgingSpec::default()
        },
        authoring: Authoring {
            examples: Vec::from_iter(reference),
            final_newline: FinalNewline::EitherWay,
            warnings: Vec::from_iter(unused_tests_warning(&unused)),
            ..Authoring::default()
        },
    };
    warn_of_unused_checkers(&mut problem, folder)?;
    Ok(Some(problem))
}

fn unused_tests_warning(files: &[PathBuf]) -> Option<Message> {
    let names = listing(files.iter().map(|path| path.display()));
    (!files.is_empty()).then(|| message!("note-unused-tests", files = names))
}

fn warn_of_unused_checkers(problem: &mut Problem, folder: &Path) -> Result<()> {
    for stray in programs_called(folder, &["checker", "interactor"])? {
        if !problem
            .spec
            .checkers
            .iter()
            .chain(problem.spec.kind.interactor())
            .any(|checker_spec| checker_spec.source.path == stray)
        {
            problem
                .authoring
                .warnings
                .push(message!("note-unused-checker", file = &*folder::file_name(&stray)));
        }
    }
    Ok(())
}

fn assemble(manifest: &Manifest, manifest_file: &ManifestFile, user_files: &UserFiles) -> Result<Problem> {
    let folder = manifest_file.folder;
    let name = match &manifest.short_name {
        Some(name) if Path::new(name.get_ref()).file_name() != Some(name.get_ref().as_ref()) => {
            return Err(manifest_file.blame(name, "expected a name that a folder could have, with no `/`"));
        }
        name => name.as_ref().map(|name| name.get_ref().clone()).unwrap_or_default(),
    };
    let mut problem = Problem {
        spec: JudgingSpec {
            name,
            languages: manifest.languages.clone().unwrap_or_default(),
            limits: manifest
                .limits
                .as_ref()
                .map_or(Ok(ProblemLimits::default()), |stated| limits(stated, manifest_file))?,
            includes: folder::includes(folder)?,
            builds_only: manifest.builds_only.unwrap_or(false),
            points_are_percent: manifest.points_as_percent.unwrap_or(false),
            ..JudgingSpec::default()
        },
        metadata: Metadata {
            titles: match &manifest.title {
                None => Default::default(),
                Some(Title::One(title)) => [("en".into(), title.clone())].into(),
                Some(Title::ByLanguage(titles)) => titles.clone(),
            },
            statements: folder::statements(folder, "statement")?,
            aliases: manifest.aliases.clone().unwrap_or_default(),
            source: manifest.source.clone().or(manifest.url.clone()),
            url: manifest.url.clone(),
            ..Metadata::default()
        },
        authoring: Authoring {
            validators: validators(folder)?,
            examples: solutions::read(manifest, manifest_file)?,
            final_newline: match manifest.final_newline {
                None => FinalNewline::EitherWay,
                Some(true) => FinalNewline::Added,
                Some(false) => FinalNewline::AsWritten,
            },
            ..Authoring::default()
        },
    };
    add_homework_kind(&mut problem, manifest, manifest_file)?;
    checker::add_checkers(&mut problem, manifest, manifest_file)?;
    let checker_specs = || problem.spec.checkers.iter().chain(problem.spec.kind.interactor());
    if let Some(passes) = manifest.limits.as_ref().and_then(|limits| limits.passes.as_ref())
        && problem.spec.limits.passes > 1
        && !checker_specs().any(|checker_spec| checker_spec.protocol == Protocol::Icpc)
    {
        let help = "the checker or interactor starts the next pass by writing nextpass.in";
        return Err(manifest_file
            .blame(passes, "passes need a checker or interactor with the `icpc` protocol")
            .help(help));
    }
    if let Some(files) = &manifest.files {
        let name = |value: &Option<Spanned<String>>| match value {
            Some(name) if problem.spec.kind.interactor().is_some() => {
                Err(manifest_file.blame(name, "an interactive problem has no files"))
            }
            Some(name) if Path::new(name.get_ref()).file_name() != Some(name.get_ref().as_ref()) => {
                Err(manifest_file.blame(name, "expected the name of a file, with no folder"))
            }
            _ => Ok(value.clone().map(Spanned::into_inner)),
        };
        let files = StreamFiles { input: name(&files.input)?, output: name(&files.output)? };
        if problem.spec.kind.is_plain() {
            problem.spec.kind = Kind::InputOutput(files);
        }
    }
    match problem.spec.kind.unit_tests().cloned() {
        _ if problem.spec.builds_only => problem.spec.caveat = Some(message!("caveat-only-built")),
        Some(setup) => {
            let files = unit_tests::files_of_tests(&mut problem, &setup, &folder.join("tests"), user_files)?;
            suite::add_unit_tests(&mut problem, files, manifest, manifest_file)?
        }
        None => suite::add(&mut problem, manifest, manifest_file)?,
    }
    if problem.spec.takes_whole_hand_in() {
        let lines = problem.spec.tests.iter().filter_map(|test| test.run.as_deref());
        let mut paths = BTreeSet::from_iter(lines.flat_map(shell_line::paths_in));
        let of_tests = problem.spec.tests.iter().flat_map(|test| &test.origin.files);
        for (name, _) in problem.spec.includes.values().flatten().chain(of_tests) {
            paths.remove(name);
        }
        problem.expect_whole_hand_ins(paths);
    }
    if let Some(tables) = &manifest.build {
        add_builds(&mut problem, tables, manifest_file, false)?;
    }
    add_checks(&mut problem, manifest.checks.as_deref().unwrap_or_default(), manifest_file)?;
    warn_of_unused_checkers(&mut problem, folder)?;
    if manifest.url.is_some() {
        let has_only_samples = problem.spec.tests.iter().all(|test| test.is_sample);
        problem.spec.caveat =
            Some(if has_only_samples { message!("caveat-samples") } else { message!("caveat-not-official") });
    }
    let obstacle = |cause, help| Obstacle { error: Error::input(cause).help(help), remedy: Remedy::None };
    if manifest.interactive == Some(true) && problem.spec.kind.interactor().is_none() {
        problem.authoring.obstacle =
            Some(obstacle(message!("no-interactor", problem = folder), message!("only-run")));
    } else if manifest.url.is_some() && problem.spec.tests.is_empty() {
        problem.authoring.obstacle =
            Some(obstacle(message!("no-tests", path = folder), message!("what-a-problem-is")));
    }
    Ok(problem)
}

/// Sets the problem's kind if the manifest has `[function]` or `[unit_tests]`.
fn add_homework_kind(problem: &mut Problem, manifest: &Manifest, manifest_file: &ManifestFile) -> Result<()> {
    let has_streams = manifest.interactor.is_some() || manifest.files.is_some();
    if let Some(table) = &manifest.function {
        if has_streams || manifest.unit_tests.is_some() {
            return Err(manifest_file
                .blame(&table.name, "a function cannot have [unit_tests], [interactor] or [files]"));
        }
        problem.spec.kind = Kind::Function(table.signature(manifest_file)?);
    } else if let Some(table) = &manifest.unit_tests {
        if has_streams
            || manifest.checker.is_some()
            || manifest.input.is_some()
            || manifest.generate.is_some()
        {
            let fault = "unit tests cannot have [checker], [input], [[generate]], [interactor] or [files]";
            return Err(manifest_file.blame(&table.framework, fault));
        }
        problem.spec.kind = Kind::UnitTests(table.setup(manifest_file)?);
    }
    Ok(())
}

fn limits(stated: &manifest::LimitsTable, manifest_file: &ManifestFile) -> Result<ProblemLimits> {
    if let Some(passes) = stated.passes.as_ref().filter(|passes| !(1..=1000).contains(passes.get_ref())) {
        return Err(manifest_file.blame(passes, "a test has from 1 to 1000 passes"));
    }
    let usual = ProblemLimits::default();
    Ok(ProblemLimits {
        time: stated.time.map(|time| time.0).or(usual.time),
        memory: stated.memory.map_or(usual.memory, |memory| memory.0),
        output: stated.output.map(|size| size.0),
        code: stated.code.map(|size| size.0),
        has_bonuses: stated.language_bonuses.unwrap_or(usual.has_bonuses),
        heavy_runtime_memory: usual.heavy_runtime_memory,
        passes: stated.passes.as_ref().map_or(usual.passes, |passes| *passes.get_ref()),
        jury_time: stated.jury_time.map_or(usual.jury_time, |time| time.0),
        jury_memory: stated.jury_memory.map_or(usual.jury_memory, |memory| memory.0),
    })
}

fn validators(folder: &Path) -> Result<Vec<Validator>> {
    let paths =
        [programs_called(folder, &["validator"])?, folder::programs(&folder.join("validators"))?].concat();
    paths
        .iter()
        .map(|path| Ok(Validator { source: folder::jury_program(path, folder)?, valid_statuses: &[0, 42] }))
        .collect()
}

/// Sources and folders with one of these stems. A file with no extension is a compiler's leftover.
fn programs_called(folder: &Path, stems: &[&str]) -> Result<Vec<PathBuf>> {
    let fits = |path: &PathBuf| {
        stems.contains(&&*folder::stem(path)) && (path.is_dir() || path.extension().is_some())
    };
    Ok(folder::programs(folder)?.into_iter().filter(fits).collect())
}
