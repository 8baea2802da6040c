//! Runs a problem's test files with one of its own programs, or with none, to see what they ask for.

use crate::error::{Error, Result};
use crate::files::Content;
use crate::judge::{Judge, JudgeOptions, Jury, LanguageLimits, StopRule, TestCase};
use crate::problem::{Kind, Problem, Test};
use crate::program::frameworks::{Ending, FileRun, ProgramLookup, UnitTestSetup};
use crate::program::{BuildResult, Source};
use crate::text::messages::Message;
use crate::text::some_of;
use rayon::prelude::*;

/// The time limit is multiplied by this factor, since a reference that is slow under load must still list its
/// tests.
const TIME_FACTOR: u32 = 3;
const MAX_NAMES_TRIED: usize = 6;

pub struct Trial<'a> {
    judge: &'a Judge,
    problem: Problem,
    setup: UnitTestSetup,
    jury: Jury,
}

impl<'a> Trial<'a> {
    pub fn new(judge: &'a Judge, problem: &Problem) -> Result<Trial<'a>> {
        let setup =
            problem.spec.kind.unit_tests().cloned().ok_or(Error::judge("the problem has no unit tests"))?;
        Ok(Trial { judge, jury: Jury::build(judge, problem)?, problem: problem.clone(), setup })
    }

    /// Runs each test file with `source`. The inner error is the compiler's message if `source` does not
    /// compile.
    pub fn run(&self, source: &Source, files: &[Test]) -> Result<Result<Vec<FileRun>, Message>> {
        let program = match self.judge.build(&self.problem.spec, source)? {
            BuildResult::Ready(program) => program,
            BuildResult::Rejected(said) => return Ok(Err(said)),
        };
        let usual = LanguageLimits::of(&self.problem.spec, &source.language, None);
        let limits =
            LanguageLimits { time: usual.time * TIME_FACTOR, cutoff: usual.time * TIME_FACTOR, ..usual };
        let runner = self.judge.runner(&self.problem.spec, &self.jury, program, limits);
        let options = JudgeOptions { reuses_results: true, ..JudgeOptions::new(StopRule::Never) };
        let run = |file: &Test| {
            runner.run_test_file(&[TestCase::new(file.clone(), Content::empty(), Content::empty())], options)
        };
        files.par_iter().with_max_len(1).map(run).collect::<Result<_>>().map(Ok)
    }

    pub fn run_all(&self, source: &Source) -> Result<Result<Vec<FileRun>, Message>> {
        self.run(source, &self.problem.spec.tests)
    }

    /// Does `work` while the reference is built, and run too if its module name is known. The reference's
    /// results are cached, and any error comes up again when they are asked for.
    pub fn beside_reference<T: Send>(
        &self,
        reference: Option<&Source>,
        work: impl FnOnce() -> T + Send,
    ) -> T {
        let start_ahead = || match reference {
            Some(reference) if self.knows_module() => drop(self.run_all(reference)),
            Some(reference) => drop(self.judge.build(&self.problem.spec, reference)),
            None => {}
        };
        rayon::join(work, start_ahead).0
    }

    fn knows_module(&self) -> bool {
        self.setup.module.is_some() || self.setup.framework().program_lookup() == ProgramLookup::ByClassName
    }

    /// A program that does nothing. If the framework has no such program, as when the tests are a command,
    /// this is the reference with every source file emptied.
    fn empty_program(&self, reference: Option<&Source>) -> Result<Option<Source>> {
        let framework = self.setup.framework();
        let (Some((name, text)), Some(id)) = (framework.empty_program(), framework.language()) else {
            let mut emptied = reference.cloned();
            if let Some(Source { files, language, .. }) = &mut emptied {
                files
                    .iter_mut()
                    .filter(|(name, _)| language.is_source(name))
                    .for_each(|(_, bytes)| *bytes = Default::default());
            }
            return Ok(emptied);
        };
        let source = Source::new(
            name.as_ref(),
            self.judge.catalog.by_id(id)?,
            [(name.into(), text.as_bytes().into())].into(),
        );
        Ok(Some(Source { is_trusted: true, ..source }))
    }

    fn run_with_nothing(&self, reference: Option<&Source>) -> Result<Vec<FileRun>> {
        let Some(nothing) = self.empty_program(reference)? else { return Ok(Vec::new()) };
        Ok(self.run_all(&nothing)?.unwrap_or_default())
    }

    /// Whether the tests look for the program above their own folder, as with `../src/calc`.
    pub fn tests_look_above(&self, reference: Option<&Source>) -> Result<bool> {
        let runs = self.run_with_nothing(reference)?;
        Ok(runs.iter().flat_map(|run| &run.unfound).any(|name| name.starts_with("../")))
    }

    /// The module name under which the tests import the program. It is a name that they fail to find when run
    /// with an empty program. Of several such names, the one under which the reference passes most tests
    /// wins.
    pub fn module_for(&self, reference: Option<&Source>) -> Result<Option<String>> {
        let lookup = self.setup.framework().program_lookup();
        if self.knows_module() {
            return Ok(self.setup.module.clone());
        }
        let mut names: Vec<String> = Vec::new();
        for name in self.run_with_nothing(reference)?.into_iter().flat_map(|run| run.unfound) {
            names.extend(Some(name).filter(|name| !name.contains('/') && !names.contains(name)));
        }
        let Some(reference) = reference else {
            return Ok(names.first().filter(|_| names.len() == 1).cloned());
        };
        let is_by_file = lookup == ProgramLookup::ByFileName;
        match reference.only_file() {
            // The name of the only file in a reference's folder is a candidate too. A lone `reference.py` has
            // no name of its own.
            Some(file) if reference.renamed.is_none() && is_by_file && !file.ends_with("__init__.py") => {
                let own = file.rsplit_once('.').map(|(stem, _)| stem.replace('/', "."));
                names.extend(own.filter(|own| !names.contains(own)));
            }
            None if is_by_file => {
                names.retain(|name| {
                    self.setup.file_of_module(name).is_some_and(|file| reference.files.contains_key(&file))
                });
                return Ok(names.first().filter(|_| names.len() == 1).cloned());
            }
            _ => {}
        }
        if names.len() < 2 {
            return Ok(names.pop());
        }
        let mut best = None;
        for name in names.into_iter().take(MAX_NAMES_TRIED) {
            let mut problem = self.problem.clone();
            problem.spec.kind =
                Kind::UnitTests(UnitTestSetup { module: Some(name.clone()), ..self.setup.clone() });
            let runs = Trial::new(self.judge, &problem)?.run_all(reference)?.unwrap_or_default();
            let passes =
                runs.iter().flat_map(|run| &run.tests).filter(|(_, report)| report.is_pass()).count();
            best = best.filter(|(most, _)| *most >= passes).or(Some((passes, name)));
        }
        Ok(best.map(|(_, name)| name))
    }

    /// Tests that all pass with no program are testing something else, and would give everyone full marks.
    pub fn ensure_tests_need_a_program(&self, reference: Option<&Source>) -> Result<()> {
        let (files, runs) = (&self.problem.spec.tests, self.run_with_nothing(reference)?);
        let counted = files.iter().zip(&runs).filter(|(file, _)| !file.is_sample || reference.is_some());
        let reports =
            Vec::from_iter(counted.flat_map(|(_, run)| {
                run.not_loaded.iter().chain(run.tests.iter().map(|(_, report)| report))
            }));
        let ran = || reports.iter().filter(|report| report.ending != Ending::Skipped);
        if ran().next().is_none() || !ran().all(|report| report.is_pass()) {
            return Ok(());
        }
        let has_tests = |path: &std::path::PathBuf| {
            files.iter().zip(&runs).any(|(file, run)| file.origin.input == *path && !run.tests.is_empty())
        };
        let others = files
            .iter()
            .flat_map(|file| &file.origin.files)
            .filter(|(name, path)| self.setup.framework().may_hold_tests(name) && !has_tests(path));
        let suspects =
            std::collections::BTreeSet::from_iter(others.map(|(_, path)| self.problem.name_of(path)));
        let cause = match suspects.is_empty() {
            true => "they may be using a library that is called like the program".into(),
            false => format!("{} may stand in for each student's own file", some_of(suspects)),
        };
        Err(Error::input(format!("the tests of {} all pass with an empty program: {cause}", self.problem.spec.name))
            .help("move any solution out of tests/, and set `module` under [unit_tests] to the name that students' files have"))
    }
}
