//! Learns what a problem's unit tests are by running them: with the reference solution or, where there is
//! none, with the programs that are to be judged.

mod from_programs;
mod sample_files;
mod trial;

use super::Job;
use crate::error::{Error, Result};
use crate::judge::does_not_compile;
use crate::problem::native::add_listed_tests;
use crate::problem::{Example, Kind, Problem, Test, TestKind, folder};
use crate::program::Source;
use crate::program::frameworks::{Ending, FileRun, ProgramLookup, UnitTest, UnitTestSetup};
use crate::text::{clip, some_of};
use trial::Trial;

const MAX_DEPTH_OF_TESTS: usize = 3;

impl Job {
    /// Replaces each file of unit tests by the tests that the reference's run reports. With no reference,
    /// each file stays a single test, which stands for all the tests in it.
    pub(super) fn with_unit_tests_listed(&self, mut problem: Problem) -> Result<Problem> {
        if problem.spec.kind.unit_tests().is_none() || problem.spec.builds_only {
            return Ok(problem);
        }
        let wanted = problem.wanted(&[]);
        for Example { source, .. } in
            problem.authoring.examples.iter_mut().filter(|example| example.source.language.is_none())
        {
            let mut names = Vec::from_iter(folder::files(&source.path)?.into_iter().map(|(name, _)| name));
            names.push(folder::file_name(&source.path));
            if !names.iter().any(|name| self.judge.catalog.by_file_name(name).is_some()) {
                let language =
                    names.iter().find_map(|name| wanted.language_of_header(name, &self.judge.catalog));
                source.language = language.map(|language| language.id.clone());
            }
        }
        let example =
            problem.authoring.examples.iter().find(|example| example.expected.is_accepted()).cloned();
        let reference = example.as_ref().map(|example| self.judge.load(&example.source)).transpose()?;
        for _ in 0..MAX_DEPTH_OF_TESTS {
            let trial = Trial::new(&self.judge, &problem)?;
            if !trial.beside_reference(reference.as_ref(), || trial.tests_look_above(reference.as_ref()))? {
                break;
            }
            problem.spec.tests.iter_mut().for_each(move_into_subfolder);
        }
        let module = Trial::new(&self.judge, &problem)?.module_for(reference.as_ref())?;
        let is_stated = problem.spec.kind.unit_tests().is_some_and(|setup| setup.module.is_some());
        if let Kind::UnitTests(setup) = &mut problem.spec.kind {
            setup.module.clone_from(&module);
        }
        ensure_no_stand_in(&mut problem, reference.as_ref())?;
        let trial = Trial::new(&self.judge, &problem)?;
        trial
            .beside_reference(reference.as_ref(), || trial.ensure_tests_need_a_program(reference.as_ref()))?;
        let (Some(example), Some(reference)) = (example, reference) else {
            problem.spec.tests =
                problem.spec.tests.iter().map(sample_files::with_those_it_mentions).collect();
            return Ok(problem);
        };
        let runs =
            trial.run_all(&reference)?.map_err(|said| Error::judge(does_not_compile(&example.name, said)))?;
        // A reference such as `reference.py` is given a module name that the tests ask for. That guess may
        // really be the name of a missing library.
        let has_own_name = |module: &String| {
            reference.named_files().any(|(name, _)| name.starts_with(&module.replace('.', "/")))
        };
        let guessed = module.filter(|module| !is_stated && !has_own_name(module));
        let listed = problem
            .spec
            .tests
            .iter()
            .zip(&runs)
            .map(|(file, run)| tests_reported(file, run, &example, guessed.as_deref()));
        let listed = Error::gather(listed.collect())?;
        let narrowed = problem
            .spec
            .tests
            .iter()
            .zip(&runs)
            .map(|(file, run)| sample_files::with_those_it_needs(&trial, file, &reference, run));
        problem.spec.tests = narrowed.collect::<Result<_>>()?;
        let skipped = problem.spec.tests.iter().zip(&runs).flat_map(|(file, run)| {
            let tests = run.tests.iter().filter(|(_, report)| report.ending == Ending::Skipped);
            let whole_file = (run.tests.is_empty() && !run.unfound.is_empty()).then(|| file.name.clone());
            tests.map(|(test, _)| format!("{}/{}", file.name, test.name)).chain(whole_file)
        });
        let skipped = some_of(skipped);
        if !skipped.is_empty() {
            let note = format!(
                "these tests of {} do not count, since {} skips them: {skipped}",
                problem.spec.name, example.name
            );
            problem.authoring.listing_notes.push(note);
        }
        problem.authoring.python_libraries = runs.into_iter().flat_map(|run| run.libraries).collect();
        add_listed_tests(&mut problem, &listed, &self.user_files).map(|()| problem)
    }
}

/// Gives a file of tests the place that it has in its course's repository. Settings stay at the top.
fn move_into_subfolder(file: &mut Test) {
    let stays = |name: &str| UnitTestSetup::is_framework_setting(name) || name == "package.json";
    let own = if let TestKind::Unit(unit) = &mut file.kind { Some(&mut unit.file) } else { None };
    let names = file.origin.files.iter_mut().map(|(name, _)| name).chain(own);
    names.filter(|name| !stays(name)).for_each(|name| name.insert_str(0, "tests/"));
}

fn tests_reported(
    file: &Test,
    run: &FileRun,
    reference: &Example,
    guessed_module: Option<&str>,
) -> Result<Vec<UnitTest>> {
    let lacking = some_of(run.lacking());
    if !lacking.is_empty() {
        let names =
            guessed_module.map_or(format!("{lacking},"), |module| format!("{module} and {lacking}, one of"));
        return Err(missing_library(file, &names, "the reference"));
    } else if let Some(failure) = &run.not_loaded {
        let (path, cause) = (file.origin.input.display(), clip(&failure.cause(), 2000));
        return Err(Error::judge(format!("{path} cannot be run with {}: {cause}", reference.name))
            .help("mend the test file or the reference, or install what they need"));
    }
    let counted = run.tests.iter().filter(|(_, report)| report.ending != Ending::Skipped);
    Ok(counted
        .map(|(test, report)| UnitTest {
            reference_fails: (!report.is_pass()).then(|| clip(&report.cause(), 300)),
            ..test.clone()
        })
        .collect())
}

fn missing_library(file: &Test, names: &str, owner: &str) -> Error {
    Error::judge(format!(
        "{} imports {names} which is neither installed nor a file of {owner}",
        file.origin.input.display()
    ))
    .help("install any library, and set `module` under [unit_tests] to the module that students write")
}

/// The teacher's files are laid over a hand-in, so a teacher's file with the program's name would be tested
/// in place of the student's. That is an error.
fn ensure_no_stand_in(problem: &mut Problem, reference: Option<&Source>) -> Result<()> {
    let shares_folder =
        |setup: &&UnitTestSetup| setup.framework().program_lookup() != ProgramLookup::AsPackage;
    let Some(setup) = problem.spec.kind.unit_tests().filter(shares_folder) else {
        return Ok(());
    };
    let own = reference.map(|source| source.files.iter().filter(|(name, _)| source.language.is_source(name)));
    let own = Vec::from_iter(own.into_iter().flatten().filter(|(name, _)| !name.ends_with("__init__.py")));
    let teachers = std::collections::BTreeMap::from_iter(
        problem.spec.tests.iter().flat_map(|test| test.origin.files.clone()),
    );
    let shadowed =
        Vec::from_iter(own.iter().filter_map(|(name, bytes)| Some((teachers.get(*name)?, *bytes))));
    let is_a_copy = |(path, bytes): &&(&std::path::PathBuf, &std::sync::Arc<[u8]>)| {
        std::fs::read(path).is_ok_and(|own_bytes| own_bytes == ***bytes)
    };
    let of_module = setup.module_file().and_then(|file| teachers.get(&file));
    let of_reference =
        shadowed.iter().find(|file| shadowed.len() == own.len() || !is_a_copy(file)).map(|(path, _)| *path);
    if let Some(path) = of_module.or(of_reference) {
        return Err(Error::input(format!(
            "{} would be tested in place of each student's own file",
            path.display()
        ))
        .help(
            "move it out of tests/: a solution is the reference, and code to start from goes into starter/",
        ));
    }
    let notes = Vec::from_iter(
        shadowed
            .iter()
            .map(|(path, _)| format!("{} replaces any student's file of that name", problem.name_of(path))),
    );
    problem.authoring.listing_notes.extend(notes);
    Ok(())
}
