//! Our own layout: `problem.toml`, `tests/`, a reference and `solutions/`.

mod manifest;
mod quantity;
mod solutions;
mod suite;

pub use solutions::FOLDERS;

use super::group::Group;
use super::{CheckerSpec, Format, Obstacle, Problem, ProblemLimits, Validator, folder, pairs};
use crate::check::{Comparison, Protocol};
use crate::error::{Error, Fault, Result};
use crate::files::config;
use crate::program::SourceSpec;
use crate::text::messages::message;
use crate::text::{some_of, suggest};
use manifest::{CheckerTable, Manifest, Title};
use std::path::{Path, PathBuf};
use toml::Spanned;

pub const MANIFEST: &str = "problem.toml";
/// Folders of a problem that hold something else.
const NOT_TESTS: [&str; 6] =
    ["include", "reference", "solutions", "generators", "validators", "counterexamples"];

/// A manifest's file, for pointing into.
struct ManifestFile<'a> {
    folder: &'a Path,
    path: PathBuf,
    text: String,
}

impl ManifestFile<'_> {
    fn blame<T>(&self, value: &Spanned<T>, message: impl std::fmt::Display) -> Error {
        Error::input(message).at(&self.path, &self.text, value.span())
    }

    /// A program of the problem's own, which a value names.
    fn program<T>(&self, within: &Path, name: &str, value: &Spanned<T>) -> Result<SourceSpec> {
        let path = within.join(name);
        if path.exists() && !name.is_empty() {
            return folder::jury_program(&path, self.folder);
        }
        let present: Vec<String> = folder::programs(within)?.iter().map(|it| folder::file_name(it)).collect();
        let error = self.blame(value, format!("there is no {}", path.display()));
        Err(if present.is_empty() {
            error
        } else {
            error.help(suggest(name, present.iter().map(|it| &**it)))
        })
    }
}

pub fn schema() -> serde_json::Value {
    let mut settings = schemars::generate::SchemaSettings::draft07();
    settings.inline_subschemas = true;
    settings.into_generator().into_root_schema_for::<Manifest>().into()
}

/// Read leniently, so that one broken problem does not hide the others.
pub fn aliases(manifest: &str) -> Vec<String> {
    let table: toml::Table = config::parse_unversioned(Path::new(MANIFEST), manifest).unwrap_or_default();
    let listed = table.iter().filter(|(key, _)| key.eq_ignore_ascii_case("aliases"));
    let listed = listed.filter_map(|(_, aliases)| aliases.as_array()).flatten();
    listed.filter_map(|alias| alias.as_str().map(Into::into)).collect()
}

pub(super) fn manifest_in(folder: &Path) -> Option<PathBuf> {
    config::find(folder, MANIFEST)
}

pub(super) fn read(folder: &Path, path: PathBuf) -> Result<Problem> {
    let manifest_file = ManifestFile { folder, text: config::read(&path)?, path };
    assemble(&config::parse_toml(&manifest_file.path, &manifest_file.text, manifest::FORMAT)?, &manifest_file)
}

/// A folder with no manifest is a problem if it holds tests.
pub(super) fn read_bare(folder: &Path) -> Result<Option<Problem>> {
    if folder.join("tests").is_dir() && solutions::reference(folder)?.is_some() {
        return assemble(
            &Manifest::default(),
            &ManifestFile { folder, path: folder.join(MANIFEST), text: String::new() },
        )
        .map(Some);
    }
    let pairs::FoundTests { tests, unused } = pairs::find(folder, &NOT_TESTS[..2])?;
    let reference = solutions::reference(folder)?.map(|path| solutions::reference_example(&path));
    if !tests
        .iter()
        .any(|test| test.answer.exists() || folder::extension(&test.input) == "in" || reference.is_some())
    {
        return Ok(None);
    }
    let mut problem = Problem {
        format: Format::Folder,
        root: Group::of_tests("", 0..tests.len()),
        tests,
        examples: Vec::from_iter(reference),
        includes: folder::includes(folder)?,
        adds_final_newline: true,
        warnings: Vec::from_iter(unused_tests_warning(&unused)),
        ..Problem::default()
    };
    warn_of_unused_checkers(&mut problem, folder)?;
    Ok(Some(problem))
}

fn unused_tests_warning(files: &[PathBuf]) -> Option<String> {
    let names = some_of(files.iter().map(|path| path.display()));
    (!files.is_empty()).then(|| format!("not used, though named like tests: {names}"))
}

fn warn_of_unused_checkers(problem: &mut Problem, folder: &Path) -> Result<()> {
    for stray in programs_called(folder, &["checker", "interactor"])? {
        if !problem
            .checkers
            .iter()
            .chain(&problem.interactor)
            .any(|checker_spec| checker_spec.source.path == stray)
        {
            problem
                .warnings
                .push(format!("{} is not used: name it in {MANIFEST}", folder::file_name(&stray)));
        }
    }
    Ok(())
}

fn assemble(manifest: &Manifest, manifest_file: &ManifestFile) -> Result<Problem> {
    let folder = manifest_file.folder;
    let mut problem = Problem {
        titles: match &manifest.title {
            None => Default::default(),
            Some(Title::One(title)) => [("en".into(), title.clone())].into(),
            Some(Title::ByLanguage(titles)) => titles.clone(),
        },
        statements: folder::statements(folder, "statement")?,
        aliases: manifest.aliases.clone().unwrap_or_default(),
        source: manifest.source.clone().or(manifest.url.clone()),
        url: manifest.url.clone(),
        languages: manifest.languages.clone().unwrap_or_default(),
        limits: manifest
            .limits
            .as_ref()
            .map_or(Ok(ProblemLimits::default()), |it| limits(it, manifest_file))?,
        includes: folder::includes(folder)?,
        validators: validators(folder)?,
        examples: solutions::read(manifest, manifest_file)?,
        adds_final_newline: manifest.final_newline.unwrap_or(true),
        points_are_percent: manifest.points_as_percent.unwrap_or(false),
        ..Problem::default()
    };
    add_checkers(&mut problem, manifest, manifest_file)?;
    let checker_specs = || problem.checkers.iter().chain(&problem.interactor);
    if let Some(passes) = manifest.limits.as_ref().and_then(|limits| limits.passes.as_ref())
        && problem.limits.passes > 1
        && !checker_specs().any(|checker_spec| checker_spec.protocol == Protocol::Icpc)
    {
        let help = "it starts the next pass by writing nextpass.in";
        return Err(manifest_file
            .blame(passes, "passes need a checker or interactor with the `icpc` protocol")
            .help(help));
    }
    if let Some(files) = &manifest.files {
        let name = |value: &Option<Spanned<String>>| match value {
            Some(name) if problem.interactor.is_some() => {
                Err(manifest_file.blame(name, "an interactive problem has no files"))
            }
            Some(name) if Path::new(name.get_ref()).file_name() != Some(name.get_ref().as_ref()) => {
                Err(manifest_file.blame(name, "expected the name of a file, with no folder"))
            }
            _ => Ok(value.clone().map(Spanned::into_inner)),
        };
        (problem.input_file, problem.output_file) = (name(&files.input)?, name(&files.output)?);
    }
    suite::add(&mut problem, manifest, manifest_file)?;
    warn_of_unused_checkers(&mut problem, folder)?;
    if manifest.url.is_some() {
        let has_only_samples = problem.tests.iter().all(|test| test.is_sample);
        problem.caveat =
            Some(if has_only_samples { message!("caveat-samples") } else { message!("caveat-not-official") });
    }
    let obstacle =
        |cause, help| Obstacle { error: Error::catalogued(Fault::Input, cause, help), spares_samples: false };
    if manifest.interactive == Some(true) && problem.interactor.is_none() {
        problem.obstacle = Some(obstacle(message!("no-interactor", problem = folder), message!("only-run")));
    } else if manifest.url.is_some() && problem.tests.is_empty() {
        problem.obstacle = Some(obstacle(message!("no-tests", path = folder), message!("what-a-problem-is")));
    }
    Ok(problem)
}

fn limits(stated: &manifest::LimitsTable, manifest_file: &ManifestFile) -> Result<ProblemLimits> {
    if let Some(passes) = stated.passes.as_ref().filter(|passes| !(1..=1000).contains(passes.get_ref())) {
        return Err(manifest_file.blame(passes, "a test has from 1 to 1000 passes"));
    }
    let usual = ProblemLimits::default();
    Ok(ProblemLimits {
        time: stated.time.map(|it| it.0).or(usual.time),
        memory: stated.memory.map_or(usual.memory, |it| it.0),
        output: stated.output.map(|it| it.0),
        code: stated.code.map(|it| it.0),
        has_bonuses: stated.language_bonuses.unwrap_or(usual.has_bonuses),
        passes: stated.passes.as_ref().map_or(usual.passes, |it| *it.get_ref()),
        jury_time: stated.jury_time.map_or(usual.jury_time, |it| it.0),
        jury_memory: stated.jury_memory.map_or(usual.jury_memory, |it| it.0),
    })
}

fn add_checkers(problem: &mut Problem, manifest: &Manifest, manifest_file: &ManifestFile) -> Result<()> {
    let checker_spec = |program: &Spanned<String>,
                        protocol: Option<Protocol>,
                        args: &Option<Vec<String>>,
                        language: &Option<String>| {
        let mut source = manifest_file.program(manifest_file.folder, program.get_ref(), program)?;
        source.language = language.clone().or(source.language);
        Ok::<_, Error>(CheckerSpec {
            source,
            protocol: protocol.unwrap_or_default(),
            args: args.clone().unwrap_or_default(),
        })
    };
    if let Some(table) = &manifest.checker {
        let checker = table.get_ref();
        match &checker.program {
            Some(program) if comparison(table, manifest_file)? != Comparison::default() => {
                return Err(
                    manifest_file.blame(program, "a checker is a program or a built-in comparison, not both")
                );
            }
            Some(program) => problem.checkers.push(checker_spec(
                program,
                checker.protocol,
                &checker.args,
                &checker.language,
            )?),
            None if checker.protocol.is_some() || checker.args.is_some() => {
                return Err(manifest_file.blame(table, "`protocol` and `args` need a `program`"));
            }
            None => {}
        }
    }
    if let Some(table) = &manifest.interactor {
        let interactor = table.get_ref();
        let interactor =
            checker_spec(&interactor.program, interactor.protocol, &interactor.args, &interactor.language)?;
        match interactor.protocol {
            Protocol::Icpc if !problem.checkers.is_empty() => {
                return Err(manifest_file
                    .blame(table, "an `icpc` interactor decides alone")
                    .help("remove the checker"));
            }
            Protocol::Icpc | Protocol::Testlib => problem.interactor = Some(interactor),
            _ => return Err(manifest_file.blame(table, "an interactor's protocol is `testlib` or `icpc`")),
        }
    }
    Ok(())
}

fn comparison(table: &Spanned<CheckerTable>, manifest_file: &ManifestFile) -> Result<Comparison> {
    let checker = table.get_ref();
    let comparison = Comparison {
        spacing: checker.compare.unwrap_or_default(),
        ignore_case: checker.ignore_case.unwrap_or(false),
        any_order: checker.any_order.unwrap_or(false),
        absolute_tolerance: checker.absolute_tolerance.map(|it| it.0),
        relative_tolerance: checker.relative_tolerance.map(|it| it.0),
        bad_spacing_is_wrong: false,
    };
    if comparison.any_order && (comparison.has_tolerance() || checker.compare.is_some()) {
        let message = "`any_order` cannot be combined with `compare` or a tolerance";
        return Err(manifest_file.blame(table, message).help("use a checker program for that"));
    }
    Ok(comparison)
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
