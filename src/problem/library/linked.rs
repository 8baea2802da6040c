//! The problem that a solution links to: a collection's, or else one made of the examples beside the solution.

use super::Library;
use super::detect::{has_any_tests, has_loose_tests};
use crate::cache::Key;
use crate::check::{Comparison, OtherAnswers};
use crate::error::{Error, Result};
use crate::files::{Digest, config};
use crate::problem::companion::{self, SentProblem};
use crate::problem::sites::examples::{self, Example};
use crate::problem::sites::link::{Link, LinkOrigin};
use crate::problem::sites::page::{Page, as_typed};
use crate::problem::sites::signature::{self, Expected};
use crate::problem::sites::{Address, Site, wording};
use crate::problem::{
    FinalNewline, Format, Group, Kind, NewTests, Obstacle, Problem, Remedy, StreamFiles, Test, TestOrigin,
    folder, native,
};
use crate::program::Catalog;
use crate::program::driver::Dialect;
use crate::signature::{Custom, Type};
use crate::text::messages::{Message, message};
use crate::text::units::{MB, megabytes_to_size, seconds_to_time};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A README states no limits. These are Programmers' time, and more memory than any of the sites gives.
const TIME: Duration = Duration::from_secs(10);
const MEMORY: u64 = 2048 * MB;
const MAX_EXAMPLES: usize = 1000;
const STATEMENT: &str = "statement.txt";

/// The input and the answer of each example.
type Examples = Vec<(String, String)>;

impl Library<'_> {
    /// `path` is a solution's file, its folder, or the README there.
    pub(super) fn linked(&self, path: &Path, link: &Link) -> Result<Problem> {
        let folder_of_readme = link.readme().filter(|file| *file == path).map(folder::holding);
        let path = folder_of_readme.as_deref().unwrap_or(path);
        let readme = link.readme().map(|file| config::read(file, self.user_files)).transpose()?;
        let page = readme.as_deref().map(Page::read).unwrap_or_default();
        let statement = page.statement();
        let mut own = described(path, link, &page);
        let examples = match &link.origin {
            LinkOrigin::Cph(file) => self.take_from_cph(&mut own, file)?,
            _ => self.take_from_page(&mut own, &page, path, link.address.as_ref())?,
        };
        let (stored, has_statement) = (self.stored_problem(link)?, !statement.trim().is_empty());
        let comparison = match stored.as_ref().and_then(|stored| stored.spec.tests.first()) {
            Some(test) => test.comparison.clone(),
            None => comparison(&own, &statement),
        };
        let cached = self.cached_folder(&statement, &examples)?;
        let own_folder = own.metadata.folder.clone();
        let mut problem = match stored {
            Some(stored) => with_description_of(own, stored),
            None => own,
        };
        if has_statement {
            problem.metadata.statements.entry("en".into()).or_insert(cached.join(STATEMENT));
        }
        if problem.spec.is_scored || problem.spec.kind.is_interactive() {
            return Ok(problem);
        }
        let mut added = Vec::from_iter((1..=examples.len()).map(|number| example_test(&cached, number)));
        if has_folder_to_itself(&own_folder, path, link) {
            let has_tests = !added.is_empty() || !problem.spec.tests.is_empty();
            added.extend(self.take_from_folder(&mut problem, own_folder, has_tests)?);
        }
        if problem.metadata.format == Format::Examples && added.len() > examples.len() {
            problem.spec.caveat = Some(message!("caveat-examples-and-own"));
        }
        add_tests(&mut problem, added, &comparison);
        if problem.spec.tests.is_empty() && problem.authoring.obstacle.is_none() {
            problem.authoring.obstacle =
                Some(Obstacle { error: self.nothing_to_judge_on(&problem)?, remedy: Remedy::None });
        }
        Ok(problem)
    }

    /// Moves the problem to the solution's own folder, takes what else lies there, and gives the tests.
    fn take_from_folder(&self, problem: &mut Problem, own: PathBuf, has_tests: bool) -> Result<Vec<Test>> {
        let found = match has_any_tests(&own) {
            // A lone `output.txt` is as often the program's own last output as it is an answer.
            true if has_tests && !has_loose_tests(&own) => {
                problem.authoring.warnings.push(message!("scratch-files-left-out"));
                None
            }
            true => native::read_bare(&own, self.user_files)?,
            false => None,
        };
        let stored_folder = std::mem::replace(&mut problem.metadata.folder, own);
        problem.metadata.borrowed_folder =
            Some(stored_folder).filter(|folder| *folder != problem.metadata.folder);
        (problem.metadata.is_unpacked, problem.authoring.policies.new_tests) =
            (false, NewTests::AmongLooseFiles);
        let Some(Problem { spec, authoring, .. }) = found else { return Ok(Vec::new()) };
        problem.authoring.policies.tests_are_text = true;
        problem.authoring.warnings.extend(authoring.warnings);
        problem.spec.includes.extend(spec.includes);
        if !problem.has_reference() {
            problem.authoring.examples.extend(authoring.examples);
        }
        let has_reference = problem.has_reference();
        let is_test = |test: &Test| {
            test.has_stored_answer() || has_reference || folder::extension(&test.origin.input) == "in"
        };
        Ok(spec.tests.into_iter().filter(is_test).map(|test| Test { is_sample: true, ..test }).collect())
    }

    /// The same problem in a collection or among the built-in ones.
    fn stored_problem(&self, link: &Link) -> Result<Option<Problem>> {
        let Some(address) = link.address.as_ref().filter(|address| !address.site.calls_functions()) else {
            return Ok(None);
        };
        let is_of_site =
            |problem: &Problem| problem.metadata.site.as_ref().is_none_or(|site| *site == address.site);
        Ok(self.by_name(&address.url)?.filter(is_of_site))
    }

    fn take_from_cph(&self, problem: &mut Problem, file: &Path) -> Result<Examples> {
        let sent = companion::parse(&config::read_document(file, self.user_files)?);
        let sent =
            sent.map_err(|cause| Error::input(cause).within(file.display()).help(message!("import-what")))?;
        let Some(SentProblem { name, interactive, memory_limit, time_limit, tests, input, output, .. }) =
            sent.into_iter().next()
        else {
            return Ok(Vec::new());
        };
        let limits = &mut problem.spec.limits;
        limits.time = time_limit.and_then(|ms| seconds_to_time(ms / 1000.0).ok()).or(limits.time);
        limits.memory =
            memory_limit.and_then(|megabytes| megabytes_to_size(megabytes).ok()).unwrap_or(limits.memory);
        limits.has_bonuses = problem.metadata.site == Some(Site::Baekjoon);
        problem.spec.kind =
            Kind::InputOutput(StreamFiles { input: input.file_name, output: output.file_name });
        problem.metadata.titles.insert("en".into(), name);
        if interactive == Some(true) {
            refuse(problem, message!("no-interactor", problem = file));
        }
        Ok(tests.into_iter().map(|test| (test.input, test.output)).collect())
    }

    fn take_from_page(
        &self,
        problem: &mut Problem,
        page: &Page,
        path: &Path,
        address: Option<&Address>,
    ) -> Result<Examples> {
        let samples =
            examples::samples(page, address.is_some_and(|address| address.site == Site::Programmers));
        let Some(address) = address.filter(|address| address.site.calls_functions()) else {
            return Ok(samples);
        };
        let found = examples::calls(page);
        let (total, calls) = (found.len(), Vec::from_iter(found.into_iter().flatten().take(MAX_EXAMPLES)));
        if calls.is_empty() {
            if total > 0 && samples.is_empty() {
                refuse(problem, message!("examples-unreadable", problem = &problem.spec.name));
            }
            return Ok(samples);
        }
        if calls.len() < total {
            problem.authoring.warnings.push(message!(
                "examples-left-out",
                count = total - calls.len(),
                total = total
            ));
        }
        if calls.iter().any(|call: &Example| call.is_partial) {
            problem.authoring.warnings.push(message!("examples-partial"));
        }
        let solution = self.solution_at(path)?;
        let custom = if address.site == Site::Programmers { Custom::Programmers } else { Custom::LeetCode };
        let expected =
            Expected { custom, problem: &address.id, in_place: wording::in_place(&page.statement()) };
        Ok(
            match signature::infer(
                &calls,
                &expected,
                solution.as_ref().map(|(dialect, text)| (*dialect, &**text)),
            ) {
                Ok(function) => {
                    problem.spec.kind = Kind::Function(function.signature);
                    function.tests.into_iter().map(|(input, answer)| (input + "\n", answer + "\n")).collect()
                }
                Err(cause) => {
                    refuse(
                        problem,
                        message!("examples-unusable", problem = &problem.spec.name, cause = cause),
                    );
                    Vec::new()
                }
            },
        )
    }

    /// The language and the text of the file, or of the folder's first source.
    fn solution_at(&self, path: &Path) -> Result<Option<(Dialect, String)>> {
        let catalog = Catalog::load(self.user_files)?;
        let files = if path.is_dir() { folder::entries(path)? } else { vec![path.into()] };
        let with_dialect =
            |file: PathBuf| Some((Dialect::of(&*catalog.by_file_name(&folder::file_name(&file))?)?, file));
        let found = files.into_iter().find_map(with_dialect);
        found.map(|(dialect, file)| Ok((dialect, as_typed(&config::peek(&file)?)))).transpose()
    }

    fn cached_folder(&self, statement: &str, examples: &Examples) -> Result<PathBuf> {
        let mut files = vec![(PathBuf::from(STATEMENT), statement)];
        for ((input, answer), number) in examples.iter().zip(1..) {
            files.push((format!("{number}.in").into(), input));
            // cph keeps an input with no known answer as a test with an empty one.
            files.extend((!answer.is_empty()).then(|| (format!("{number}.out").into(), &**answer)));
        }
        let put = || self.cache.put_files(files.iter().map(|(name, text)| (&**name, text.as_bytes())));
        self.cache.made_folder(Key::Package { content: Digest::of(&files) }, put)
    }

    fn nothing_to_judge_on(&self, problem: &Problem) -> Result<Error> {
        let name = &problem.spec.name;
        Ok(match &problem.metadata.site {
            Some(Site::Baekjoon) if super::collections::all()?.is_empty() => {
                Error::input(message!("linked-no-collection", problem = name))
                    .help(message!("add-a-collection", url = super::TESTCASE_AC))
            }
            Some(Site::Baekjoon) => Error::input(message!("linked-not-in-collections", problem = name))
                .help(message!("paste-a-sample")),
            _ => {
                Error::input(message!("linked-no-examples", problem = name)).help(message!("paste-a-sample"))
            }
        })
    }
}

/// A problem with a name, a site and a title, and no tests yet.
fn described(path: &Path, link: &Link, page: &Page) -> Problem {
    let (mut problem, address) = (Problem::default(), link.address.as_ref());
    let (number, title) = page.number_and_title().unzip();
    let id = number.flatten().filter(|_| address.is_some_and(|address| address.site == Site::LeetCode));
    let id = id.or(address.map(|address| address.id.clone())).filter(|id| !id.is_empty());
    problem.spec.name = id.unwrap_or_else(|| title.clone().unwrap_or_else(|| folder::stem(path)));
    let limits = &mut problem.spec.limits;
    (limits.time, limits.memory, limits.has_bonuses) = (Some(TIME), MEMORY, false);
    problem.spec.caveat = Some(message!("caveat-examples"));
    problem.authoring.final_newline = FinalNewline::EitherWay;
    let metadata = &mut problem.metadata;
    metadata.folder = if path.is_dir() { path.into() } else { folder::holding(path) };
    (metadata.format, metadata.site) = (Format::Examples, address.map(|address| address.site.clone()));
    metadata.url = address.map(|address| address.url.clone()).filter(|url| !url.is_empty());
    metadata.source.clone_from(&metadata.url);
    metadata.titles.extend(title.map(|title| ("en".into(), title)));
    let mut problem = problem.with_policies();
    problem.authoring.policies.sources_are_from_a_page =
        link.is_sure() && problem.metadata.site == Some(Site::LeetCode);
    problem
}

fn with_description_of(own: Problem, mut stored: Problem) -> Problem {
    stored.metadata.site = own.metadata.site;
    stored.metadata.url = stored.metadata.url.or(own.metadata.url);
    if stored.metadata.titles.is_empty() {
        stored.metadata.titles = own.metadata.titles;
    }
    stored.authoring.policies.stands_in_for_a_judge = true;
    stored
}

fn refuse(problem: &mut Problem, cause: Message) {
    problem.authoring.obstacle = Some(Obstacle { error: Error::input(cause), remedy: Remedy::None });
}

fn comparison(problem: &Problem, statement: &str) -> Comparison {
    let Some(signature) = problem.spec.kind.signature() else {
        let other_answers = wording::comparison(statement, true).other_answers;
        let is_free = other_answers == OtherAnswers::Any;
        return Comparison {
            other_answers: if is_free { other_answers } else { OtherAnswers::None },
            ..Comparison::default()
        };
    };
    let is_number = matches!(signature.returns, Type::Int | Type::Long | Type::Float);
    let comparison = wording::comparison(statement, !is_number && signature.returns != Type::Bool);
    let may_be_text = is_number && signature.custom == Custom::Programmers && statement.contains("문자");
    match comparison.other_answers {
        OtherAnswers::None | OtherAnswers::Reordered if may_be_text => {
            Comparison { other_answers: OtherAnswers::Quoted, ..comparison }
        }
        _ => comparison,
    }
}

fn example_test(folder: &Path, number: usize) -> Test {
    let [input, answer] = ["in", "out"].map(|extension| folder.join(format!("{number}.{extension}")));
    Test {
        name: format!("example-{number}"),
        is_sample: true,
        origin: TestOrigin { input, answer, ..TestOrigin::default() },
        ..Test::default()
    }
}

/// Whether no other problem's solution shares the folder, so that the tests there are for this problem.
fn has_folder_to_itself(folder: &Path, solution: &Path, link: &Link) -> bool {
    let is_for_another = |other: &PathBuf| {
        Link::of(other).map_or(other.extension() == solution.extension(), |own| !own.is_same(link))
    };
    link.readme().is_some() || folder::programs(folder).is_ok_and(|all| !all.iter().any(is_for_another))
}

/// Puts the tests before the problem's own, but for those that repeat a sample or one another.
fn add_tests(problem: &mut Problem, tests: Vec<Test>, comparison: &Comparison) {
    let words = |file: &Path| Some(Vec::from_iter(config::peek(file).ok()?.split_whitespace()).join(" "));
    let texts = |test: &Test| words(&test.origin.input).zip(words(&test.origin.answer));
    let mut known =
        HashSet::<_>::from_iter(problem.spec.tests.iter().filter(|test| test.is_sample).filter_map(texts));
    let is_new = |test: &Test| texts(test).is_none_or(|own| known.insert(own));
    let added = Vec::from_iter(
        tests.into_iter().filter(is_new).map(|test| Test { comparison: comparison.clone(), ..test }),
    );
    if !added.is_empty() {
        problem.spec.tests.splice(..0, added);
        problem.spec.root = Group::of_tests("", 0..problem.spec.tests.len());
    }
}
