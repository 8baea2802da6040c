//! Reads every format into one `Problem`. Nothing here runs a program.

mod authoring;
mod check;
pub mod companion;
mod example;
pub mod folder;
pub mod graders;
mod group;
mod icpc;
mod includes;
mod kind;
mod library;
mod library_checker;
mod links;
mod marking;
mod metadata;
pub mod native;
mod pairs;
mod policies;
mod polygon;
pub mod sites;
mod spec;
mod test;
mod testcase_ac;
#[cfg(test)]
mod tests;
mod yaml;

use crate::check::OtherAnswers;
pub use authoring::{Authoring, FinalNewline, Margins, Obstacle, Remedy, Validator};
pub use check::{Check, CheckRule};
pub use example::{Example, Expectation, VerdictRule};
pub use group::{Aggregate, Group, Node, PassRule};
pub use kind::{CheckerSpec, Kind, StreamFiles};
pub use library::collections::{self, Collection};
pub use library::{
    Library, SearchResult, embedded_files, has_loose_tests, has_manifest, implied_problem, own_problem, urls,
    with_link,
};
pub use metadata::{Format, Metadata};
pub use policies::NewTests;
use policies::Policies;
use sites::SiteLabel;
pub use spec::{JudgingSpec, ProblemLimits};
pub use test::{AnswerRecipe, InputRecipe, Scoring, SelfCheck, Test, TestKind, TestOrigin};

use crate::error::{Error, Result};
use crate::files::{Content, Digest, UserFiles, config};
use crate::program::find::{ExpectedPaths, WHOLE_HAND_IN, WantedProblem, neighbouring_folders};
use crate::program::frameworks::UnitTestSetup;
use crate::program::{SourceSpec, is_called_main};
use crate::text::messages::message;
use crate::text::suggest;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Default)]
pub struct Problem {
    pub metadata: Metadata,
    pub authoring: Authoring,
    pub spec: JudgingSpec,
}

impl Problem {
    /// A problem with no tests yet, for a folder that is about to get its first test.
    pub fn in_empty_folder(folder: PathBuf) -> Problem {
        let mut problem = Problem::default();
        (problem.metadata.folder, problem.metadata.format) = (folder, Format::Folder);
        problem.with_policies()
    }

    /// Reads the folder in the format that its manifest shows, if it has one.
    fn read_package(folder: &Path, user_files: &UserFiles) -> Option<Result<Problem>> {
        if let Some(manifest) = native::manifest_in(folder) {
            Some(native::read(folder, manifest, user_files))
        } else if folder.join(polygon::MANIFEST).is_file() {
            Some(polygon::read(folder, user_files))
        } else if icpc::is_package(folder) {
            Some(icpc::read(folder, user_files))
        } else if testcase_ac::is_problem(folder) {
            Some(testcase_ac::read(folder, user_files))
        } else if library_checker::is_problem(folder) {
            Some(library_checker::read(folder))
        } else {
            None
        }
    }

    /// The problem in a folder, if the folder holds one.
    fn read(folder: &Path, user_files: &UserFiles) -> Result<Option<Problem>> {
        links::ensure_manifest_is_not_broken(folder)?;
        let mut problem = if let Some(package) = Problem::read_package(folder, user_files) {
            links::checked(folder, package)?
        } else if graders::is_grader(folder) {
            graders::read(folder, user_files)?
        } else {
            match native::read_bare(folder, user_files)? {
                Some(problem) => problem,
                None => return Ok(None),
            }
        };
        let needs_tests = !problem.spec.builds_only && problem.spec.kind.grader().is_none();
        if problem.spec.tests.is_empty() && problem.authoring.obstacle.is_none() && needs_tests {
            let help = message!("add-tests");
            return Err(Error::input(message!("no-tests-in-problem", path = folder)).help(help));
        }
        problem.metadata.folder = folder.into();
        Ok(Some(problem.with_policies()))
    }

    /// Records what the commands expect in a hand-in, and has the example solutions taken whole like one.
    fn expect_whole_hand_ins(&mut self, paths: BTreeSet<String>) {
        self.authoring.expected_paths = ExpectedPaths(paths);
        for Example { source, .. } in &mut self.authoring.examples {
            let own_name = folder::file_name(&source.path);
            let name = self.authoring.expected_paths.name_for(&own_name).unwrap_or(&own_name);
            source.staged_name = source.path.is_file().then(|| name.clone());
            source.language = Some(WHOLE_HAND_IN.into());
        }
    }

    /// Takes on the tests and programs that a collection has for the same problem.
    fn borrow_from(&mut self, lender: Problem) {
        let lacks_reference = |obstacle: &Obstacle| obstacle.remedy == Remedy::Reference;
        if let Some(obstacle) = lender.authoring.obstacle.filter(|obstacle| !lacks_reference(obstacle)) {
            return self
                .authoring
                .warnings
                .push(message!("collection-copy-unused", cause = obstacle.error.message));
        }
        let comparison = self.spec.tests.first().map(|test| test.comparison.clone());
        let has_reference = lender.authoring.examples.iter().any(|example| example.is_reference);
        for test in lender.spec.tests.into_iter().filter(|test| has_reference || test.origin.answer.exists())
        {
            // The lender's samples probably repeat this problem's own. An optional test that repeats
            // another is left out.
            let is_optional = test.origin.is_optional || test.is_sample;
            self.spec.tests.push(Test {
                comparison: comparison.clone().unwrap_or(test.comparison),
                origin: TestOrigin { is_optional, ..test.origin },
                ..test
            });
        }
        self.spec.root = Group::of_tests("", 0..self.spec.tests.len());
        if self.spec.checkers.is_empty() {
            (self.spec.checkers, self.spec.trims_for_checkers) =
                (lender.spec.checkers, lender.spec.trims_for_checkers);
        }
        self.authoring.validators.extend(lender.authoring.validators);
        self.authoring
            .examples
            .extend(lender.authoring.examples.into_iter().filter(|example| example.expected.is_accepted()));
        self.authoring.generators = lender.authoring.generators;
        self.spec.limits = ProblemLimits {
            time: self.spec.limits.time,
            memory: self.spec.limits.memory,
            ..lender.spec.limits
        };
        if has_reference {
            (self.spec.caveat, self.authoring.obstacle) = (lender.spec.caveat, None);
        }
        self.metadata.borrowed_folder = Some(lender.metadata.folder);
        let Policies { has_contributed_references, has_contributed_inputs, .. } = lender.authoring.policies;
        self.authoring.policies = Policies {
            is_in_our_layout: false,
            has_any_checker_it_needs: true,
            stands_in_for_a_judge: true,
            has_contributed_references,
            has_contributed_inputs,
            ..self.authoring.policies
        };
    }

    /// Gives up on what needs the reference or the checker that the problem lacks, if any test is then left.
    pub fn keep_to_stored_answers(&mut self) {
        let remedy = self.authoring.obstacle.as_ref().map(|obstacle| obstacle.remedy);
        let caveat = match remedy {
            _ if !self.spec.tests.iter().any(Test::has_stored_answer) => return,
            Some(Remedy::Reference) => message!("caveat-no-reference"),
            Some(Remedy::Checker) => message!("caveat-no-checker"),
            _ => return,
        };
        self.spec.tests.retain(Test::has_stored_answer);
        // With no checker, a reference's answer to a new input could not be held against a program.
        self.authoring.examples.clear();
        for test in self.spec.tests.iter_mut().filter(|_| remedy == Some(Remedy::Checker)) {
            test.comparison.other_answers = OtherAnswers::Any;
        }
        self.spec.root = Group::of_tests("", 0..self.spec.tests.len());
        (self.spec.caveat, self.authoring.obstacle) = (Some(caveat), None);
    }

    pub fn title(&self, language: &str) -> &str {
        in_language(&self.metadata.titles, language).unwrap_or(&self.spec.name)
    }

    /// The problem's site and title, if it is from a site.
    pub fn label(&self) -> Option<SiteLabel> {
        let title = in_language(&self.metadata.titles, "ko").cloned();
        Some(SiteLabel { site: self.metadata.site.clone()?, title, url: self.metadata.url.clone() })
    }

    pub fn statement_file(&self, language: &str) -> Option<&PathBuf> {
        in_language(&self.metadata.statements, language)
    }

    /// The statement as a PDF, where a package or a course's own folder keeps one.
    pub fn statement_pdf(&self, language: &str) -> Option<PathBuf> {
        let root = &self.metadata.folder;
        let mut pdfs = BTreeMap::new();
        for (within, base) in
            [("", "problem"), ("", "statement"), ("problem_statement", "problem"), ("statement", "problem")]
        {
            pdfs.extend(folder::in_each_language(&root.join(within), base, &["pdf"]).unwrap_or_default());
        }
        for (code, name) in [("en", "english"), ("ko", "korean"), ("ru", "russian")] {
            let of_polygon = root.join("statements/.pdf").join(name).join("problem.pdf");
            pdfs.extend(of_polygon.is_file().then(|| (code.into(), of_polygon)));
        }
        in_language(&pdfs, language).cloned()
    }

    pub fn statement(&self, language: &str, user_files: &UserFiles) -> Result<Option<String>> {
        let Some(path) = self.statement_file(language) else { return Ok(None) };
        let text = config::read_document(path, user_files)?;
        Ok(Some(if self.metadata.format == Format::LibraryChecker {
            library_checker::statement(&text, language, &self.spec.constants)
        } else {
            text
        }))
    }

    /// A file of the problem, as a message should name it.
    pub fn name_of(&self, path: &Path) -> String {
        let mut folders = self.metadata.borrowed_folder.iter().chain([&self.metadata.folder]);
        folders.find_map(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).display().to_string()
    }

    /// Whether the problem has a solution that is meant to be right.
    pub fn has_reference(&self) -> bool {
        self.authoring.examples.iter().any(|example| example.expected.is_accepted())
    }

    /// Describes the problem to the search for its program among a student's files. The files may be named
    /// after the problem, one of its aliases, or one of `other_names`.
    pub fn wanted(&self, other_names: &[String]) -> WantedProblem {
        let of_framework = self.spec.kind.unit_tests().and_then(|setup| setup.framework().language());
        WantedProblem {
            names: [std::slice::from_ref(&self.spec.name), &self.metadata.aliases, other_names].concat(),
            added_files: self.spec.includes.values().flatten().cloned().collect(),
            languages: of_framework
                .filter(|_| self.spec.languages.is_empty())
                .map_or(self.spec.languages.clone(), |id| vec![id.into()]),
            function: self.spec.kind.signature().cloned(),
            test_files: self.unit_test_files(),
            module_file: self.spec.kind.unit_tests().and_then(UnitTestSetup::module_file),
            whole: self.spec.takes_whole_hand_in().then(|| self.authoring.expected_paths.clone()),
            has_grader: self.spec.kind.grader().is_some(),
            calls_the_program: self.spec.kind.unit_tests().is_some()
                || self.spec.kind.signature().is_some()
                || self.spec.includes.values().flatten().any(|(name, _)| is_called_main(name)),
        }
    }

    /// The files of unit tests, each with the name that it has when it runs.
    fn unit_test_files(&self) -> Vec<(String, PathBuf)> {
        let of_test = |test: &Test| Some((test.unit_test()?.file.clone(), test.origin.input.clone()));
        let mut files = Vec::from_iter(self.spec.tests.iter().filter_map(of_test));
        files.dedup();
        files
    }

    /// The problem's solutions, checkers, interactor, validators and generators.
    pub fn programs(&self) -> impl Iterator<Item = &SourceSpec> {
        let generators = self.spec.tests.iter().filter_map(|test| test.origin.recipe.as_ref()?.generator());
        let checker_specs =
            self.spec.checkers.iter().chain(self.spec.kind.interactor()).map(|checker| &checker.source);
        let validators = self.authoring.validators.iter().map(|validator| &validator.source);
        self.authoring
            .examples
            .iter()
            .map(|example| &example.source)
            .chain(checker_specs)
            .chain(validators)
            .chain(generators)
    }

    /// The files and folders that the problem's tests and programs are read from, or would be if they existed.
    pub fn named_paths(&self) -> BTreeSet<&PathBuf> {
        let of_tests = self.spec.tests.iter().flat_map(|test| {
            [&test.origin.input, &test.origin.answer]
                .into_iter()
                .chain(test.origin.files.iter().map(|(_, path)| path))
        });
        let of_programs = self
            .programs()
            .flat_map(|spec| spec.extra_files.iter().map(|(_, path)| path).chain([&spec.path]));
        of_tests.chain(of_programs).collect()
    }

    /// Every file and folder in which a change may change the problem. Some may be links.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        let Metadata { folder, archive, borrowed_folder, .. } = &self.metadata;
        let own = [folder].into_iter().chain(archive).chain(borrowed_folder);
        let added = self.spec.includes.values().flatten().map(|(_, path)| path);
        let copied = self.spec.tests.iter().filter_map(|test| match &test.origin.recipe {
            Some(InputRecipe::Given(Content::File(path))) => Some(path),
            _ => None,
        });
        let generators = self.authoring.generators.iter().map(|generator| &generator.path);
        let named = own.chain(added).chain(copied).chain(self.named_paths()).chain(generators);
        let includable = self.programs().flat_map(|program| neighbouring_folders(&program.path)).flatten();
        named.cloned().chain(includable).chain(links::beneath(folder)).collect()
    }

    /// A digest of the problem's settings and of every file that it is made of.
    pub fn digest(&self) -> Result<Digest> {
        let files = Vec::from_iter(self.named_paths().into_iter().filter(|path| path.exists()));
        let contents = Vec::from_iter(files.iter().map(|path| Digest::of_folder(path).ok()));
        let origins = Vec::from_iter(self.spec.tests.iter().map(|test| &test.origin));
        Ok(Digest::of(&(
            self.spec.digest()?,
            contents,
            format!("{:?}", (&self.authoring, origins, self.label())),
        )))
    }

    /// Keeps only the tests with these names or in these folders, and the samples if `samples` is set. A
    /// problem that is cut down in this way is not scored.
    pub fn select(&mut self, names: &[String], samples: bool) -> Result<()> {
        if names.is_empty() && !samples {
            return Ok(());
        } else if self.spec.kind.grader().is_some() {
            return Err(Error::input(message!("grader-runs-whole", problem = &self.spec.name)));
        }
        if let Some(name) =
            names.iter().find(|name| !self.spec.tests.iter().any(|test| test.answers_to(name)))
        {
            let known = self.spec.tests.iter().map(|test| test.name.as_str());
            return Err(Error::input(message!("no-such-test", problem = &self.spec.name, name = name))
                .help(suggest(name, known)));
        }
        let total = self.spec.tests.len();
        self.spec
            .tests
            .retain(|test| samples && test.is_sample || names.iter().any(|name| test.answers_to(name)));
        if self.spec.tests.is_empty() {
            return Err(Error::input(message!("no-samples", problem = &self.spec.name))
                .help(message!("leave-out-samples")));
        }
        if self.spec.tests.len() < total {
            let some = message!("caveat-some-tests", count = self.spec.tests.len(), total = total);
            self.spec.caveat = Some(if names.is_empty() { message!("caveat-samples") } else { some });
        }
        (self.spec.root, self.spec.is_scored) = (Group::of_tests("", 0..self.spec.tests.len()), false);
        self.spec.checks.clear();
        Ok(())
    }
}

fn in_language<'a, T>(texts: &'a BTreeMap<String, T>, language: &str) -> Option<&'a T> {
    texts.get(language).or_else(|| texts.get("en")).or_else(|| texts.values().next())
}
