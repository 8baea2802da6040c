//! Collects the tests in `data/`. The readers of legacy groups and of 2025-09 groups both use it.

use super::generators_yaml::PlannedData;
use crate::check::{Comparison, Spacing};
use crate::error::{Error, Result};
use crate::files::UserFiles;
use crate::problem::test::Test;
use crate::problem::yaml::Yaml;
use crate::problem::{Problem, TestOrigin, folder};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const MAX_DEPTH: usize = 20;

pub struct TestCollector<'a> {
    pub problem: &'a Problem,
    pub data: &'a Path,
    /// The package's own arguments for the output validator.
    flags: Vec<String>,
    /// The files that `generators.yaml` would generate. A file that is on disk takes precedence over them.
    pub planned: &'a PlannedData,
    pub tests: Vec<Test>,
}

/// The arguments that a folder or a test sets, over those that it inherits.
#[derive(Clone, Default)]
pub struct Arguments {
    submission: Vec<String>,
    input_validators: BTreeMap<String, Vec<String>>,
    output_validator: Vec<String>,
}

impl Arguments {
    pub fn overridden_by(&self, yaml: &Yaml) -> Result<Arguments> {
        let mut own = self.clone();
        let either = |stem: &str| yaml.get(&format!("{stem}_args")).or(yaml.get(&format!("{stem}_flags")));
        let (args, input, output) = (yaml.get("args"), either("input_validator"), either("output_validator"));
        if args.is_set() {
            own.submission = args.words()?;
        }
        if output.is_set() {
            own.output_validator =
                if output.value.is_object() { output.get("flags") } else { output }.words()?;
        }
        own.input_validators = match input.value.is_object() {
            true if input.get("flags").is_set() => {
                [(input.get("name").text().unwrap_or_default(), input.get("flags").words()?)].into()
            }
            true => input
                .entries()
                .into_iter()
                .map(|(name, args)| Ok((name, args.words()?)))
                .collect::<Result<_>>()?,
            false if input.is_set() => [(String::new(), input.words()?)].into(),
            false => own.input_validators,
        };
        Ok(own)
    }
}

impl<'a> TestCollector<'a> {
    pub fn new(problem: &'a Problem, data: &'a Path, planned: &'a PlannedData, flags: Vec<String>) -> Self {
        Self { problem, data, planned, flags, tests: Vec::new() }
    }

    pub fn yaml(&self, path: &Path, user_files: &UserFiles) -> Result<Yaml> {
        match self.planned.settings.get(path).filter(|_| !path.exists()) {
            Some(planned) => Ok(Yaml::of(path, planned.clone())),
            None => Yaml::read(path, &self.problem.spec.constants, user_files),
        }
    }

    pub fn has_file(&self, path: &Path) -> bool {
        path.exists() || self.planned.settings.contains_key(path)
    }

    /// Whether a path that `children` returned is a folder. A planned folder is not on disk,
    /// so its name decides.
    pub fn is_folder(&self, child: &Path) -> bool {
        child.is_dir() || child.extension() != Some("in".as_ref())
    }

    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(self.data).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// A folder's inputs and subfolders, in test order.
    pub fn children(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        if self.name_of(folder).matches('/').count() > MAX_DEPTH {
            let message = format!("{} is nested more than {MAX_DEPTH} deep", folder.display());
            return Err(Error::input(message).help("look for a link that leads back up"));
        }
        let mut entries = folder::entries(folder)?;
        let planned = self.planned.tests.iter().filter(|(_, test)| test.input.is_some());
        let planned = planned
            .filter_map(|(input, _)| Some(folder.join(input.strip_prefix(folder).ok()?.iter().next()?)));
        let planned = BTreeSet::from_iter(planned.filter(|child| !child.exists()));
        entries.extend(planned.iter().cloned());
        let is_lone = |path: &&PathBuf| {
            path.extension() == Some("ans".as_ref())
                && !path.with_extension("in").exists()
                && !planned.contains(&path.with_extension("in"))
        };
        if let Some(lone) = entries.iter().find(is_lone) {
            return Err(Error::input(format!("{} has no input", lone.display()))
                .help("add the .in file, or remove the .ans file"));
        }
        entries.retain(|path| match path.is_dir() || planned.contains(path) && self.is_folder(path) {
            _ if folder::file_name(path).starts_with('-') => false,
            true if folder == self.data => path.ends_with("sample") || path.ends_with("secret"),
            true => folder::extension(path) != "files",
            false => path.extension() == Some("in".as_ref()),
        });
        entries.sort_by_cached_key(|path| {
            if self.is_folder(path) { folder::file_name(path) } else { folder::stem(path) }
        });
        Ok(entries)
    }

    /// Adds the test with this input, and returns its position.
    pub fn add(&mut self, input: &Path, inherited: &Arguments, user_files: &UserFiles) -> Result<usize> {
        let test = self.test(input, inherited, user_files)?;
        if !test.origin.answer.exists()
            && test.origin.recipe.is_none()
            && self.problem.spec.kind.interactor().is_none()
        {
            return Err(Error::input(format!("{} has no answer", input.display()))
                .help(format!("add {}", test.origin.answer.display())));
        }
        self.tests.push(test);
        Ok(self.tests.len() - 1)
    }

    pub fn test(&self, input: &Path, inherited: &Arguments, user_files: &UserFiles) -> Result<Test> {
        let (answer, name) = (input.with_extension("ans"), self.name_of(&input.with_extension("")));
        let arguments = inherited.overridden_by(&self.yaml(&input.with_extension("yaml"), user_files)?)?;
        let flags = [&self.flags[..], &arguments.output_validator].concat();
        let mut test = Test {
            is_sample: name.starts_with("sample/"),
            name,
            args: arguments.submission,
            origin: TestOrigin {
                input: input.into(),
                answer,
                validator_args: arguments.input_validators,
                files: folder::files(&input.with_extension("files"))?,
                ..TestOrigin::default()
            },
            ..Test::default()
        };
        if let Some(planned) = self.planned.tests.get(input) {
            (test.origin.recipe, test.origin.answer_recipe) = (planned.input.clone(), planned.answer.clone());
            test.origin.is_copy = planned.is_copy;
        }
        if self.problem.spec.checkers.is_empty() && self.problem.spec.kind.interactor().is_none() {
            test.comparison = default_validator(&flags).map_err(|cause| {
                Error::input(format!("{}: the default validator {cause}", input.display()))
                    .help("correct the flags in problem.yaml or in the test's group")
            })?;
        } else {
            test.checker_args = flags;
        }
        Ok(test)
    }
}

fn default_validator(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison = Comparison {
        spacing: Spacing::Tokens,
        ignore_case: true,
        bad_spacing_is_wrong: true,
        ..Comparison::default()
    };
    let mut words = flags.iter();
    while let Some(flag) = words.next() {
        let mut tolerance = || {
            let number =
                words.next().and_then(|word| word.parse().ok()).filter(|number: &f64| *number >= 0.0);
            number.map(Some).ok_or(format!("needs a number after `{flag}`"))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.spacing = Spacing::Exact,
            "float_absolute_tolerance" => comparison.absolute_tolerance = tolerance()?,
            "float_relative_tolerance" => comparison.relative_tolerance = tolerance()?,
            "float_tolerance" => {
                [comparison.absolute_tolerance, comparison.relative_tolerance] = [tolerance()?; 2]
            }
            _ => return Err(format!("has no flag `{flag}`")),
        }
    }
    Ok(comparison)
}
