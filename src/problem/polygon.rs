//! Polygon packages, full or standard.

use super::example::{Example, Expectation, VerdictRule};
use super::group::{Aggregate, Group};
use super::test::{InputRecipe, Scoring, Test};
use super::{CheckerSpec, Format, Problem, ProblemLimits, Validator, folder};
use crate::check::Protocol;
use crate::check::Verdict::{self, *};
use crate::error::{Error, Result};
use crate::files::{UserFiles, config};
use crate::problem::{Authoring, JudgingSpec, Kind, Metadata, StreamFiles, TestOrigin};
use crate::program::SourceSpec;
use crate::text::messages::Message;
use crate::text::units::{MB, megabytes_to_size, seconds_to_time};
use roxmltree::{Document, Node};
use std::path::{Path, PathBuf};

pub const MANIFEST: &str = "problem.xml";

const FAILURES: &[Verdict] =
    &[WrongAnswer, PresentationError, TimeLimit, MemoryLimit, OutputLimit, RuntimeError];
const TAGS: [(&str, &[Verdict]); 10] = [
    ("main", &[Accepted]),
    ("accepted", &[Accepted]),
    ("wrong-answer", &[WrongAnswer, PresentationError]),
    ("presentation-error", &[PresentationError]),
    ("time-limit-exceeded", &[TimeLimit]),
    ("memory-limit-exceeded", &[MemoryLimit]),
    ("time-limit-exceeded-or-accepted", &[Accepted, TimeLimit]),
    ("time-limit-exceeded-or-memory-limit-exceeded", &[TimeLimit, MemoryLimit]),
    ("rejected", FAILURES),
    ("failed", FAILURES),
];
/// Substrings of a source's `type` attribute, and the language that each stands for. For any other type, the
/// file's extension decides the language.
const TYPES: [(&str, &str); 6] = [
    ("python.2", "python2"),
    ("pypy2", "python2"),
    ("pypy3", "pypy3"),
    ("++20", "cpp20"),
    ("++23", "cpp23"),
    ("python.3", "python3"),
];
const LANGUAGES: [(&str, &str); 5] =
    [("english", "en"), ("russian", "ru"), ("korean", "ko"), ("chinese", "zh"), ("serbian", "sr")];

struct Package<'a> {
    folder: &'a Path,
    text: &'a str,
    root: Node<'a, 'a>,
}

/// The elements at a path such as `assets/checker`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

pub fn read(folder: &Path, user_files: &UserFiles) -> Result<Problem> {
    let path = folder.join(MANIFEST);
    let text = config::read_document(&path, user_files)?;
    let document = Document::parse(&text).map_err(|cause| {
        Error::input(format!("{} is not well-formed XML: {cause}", path.display()))
            .help("download the package again")
    })?;
    Package { folder, text: &text, root: document.root_element() }.problem()
}

impl<'a> Package<'a> {
    fn blame(&self, node: Node, message: impl Into<Message>) -> Error {
        let range = node.range();
        let line_end = self.text[range.clone()].find(['\r', '\n']).map_or(range.end, |at| range.start + at);
        Error::input(message).at(&self.folder.join(MANIFEST), self.text, range.start..line_end)
    }

    fn one(&self, node: Node<'a, 'a>, path: &str) -> Result<Node<'a, 'a>> {
        all(node, path)
            .into_iter()
            .next()
            .ok_or_else(|| self.blame(node, format!("<{path}> is missing here")))
    }

    fn number(&self, node: Node, text: Option<&str>) -> Result<f64> {
        let number = text.unwrap_or("0").trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.blame(node, format!("`{}` is not a number", text.unwrap_or_default())))
    }

    fn problem(&self) -> Result<Problem> {
        let judging = self.one(self.root, "judging")?;
        if judging.attribute("run-count").is_some_and(|count| count != "1") {
            return Err(self.blame(judging, "Polygon's run-twice problems (`run-count`) are not supported"));
        }
        let for_solutions = |asset: &Node| asset.attribute("name") == Some("solution");
        if let Some(grader) =
            all(self.root, "files/resources/file/assets/asset").into_iter().find(for_solutions)
        {
            return Err(self.blame(grader, "Polygon's graders (resources for solutions) are not supported"));
        }
        let sets = all(judging, "testset");
        let set = sets.iter().find(|set| set.attribute("name") == Some("tests")).copied();
        let set = set.map_or_else(|| self.one(judging, "testset"), Ok)?;
        let file = |key| judging.attribute(key).filter(|name| !["", "stdin", "stdout"].contains(name));
        let file = |key| file(key).map(|name| folder::file_name(Path::new(name)));
        let code = |node: &Node| {
            let name = node.attribute("language").unwrap_or("english");
            LANGUAGES.iter().find(|known| known.0 == name).map_or(name, |known| known.1).to_owned()
        };
        let attribute = |node: &Node, key| node.attribute(key).unwrap_or_default().to_owned();
        let statements = all(self.root, "statements/statement").into_iter();
        let statements = statements.filter(|node| node.attribute("type") == Some("application/x-tex"));
        let checker_spec = |node: Node<'a, 'a>| -> Result<CheckerSpec> {
            if node.attribute("type").is_some_and(|kind| kind != "testlib") {
                return Err(self.blame(node, "only testlib checkers are supported in Polygon packages"));
            }
            Ok(CheckerSpec { source: self.source(node)?, protocol: Protocol::Testlib, args: Vec::new() })
        };
        let validator = |node| Ok(Validator { source: self.source(node)?, valid_statuses: &[0] });
        let interactor =
            all(self.root, "assets/interactor").into_iter().next().map(checker_spec).transpose()?;
        let files = StreamFiles { input: file("input-file"), output: file("output-file") };
        let mut problem = Problem {
            metadata: Metadata {
                format: Format::Polygon,
                titles: all(self.root, "names/name")
                    .iter()
                    .map(|node| (code(node), attribute(node, "value")))
                    .collect(),
                statements: statements
                    .map(|node| (code(&node), self.folder.join(attribute(&node, "path"))))
                    .collect(),
                ..Metadata::default()
            },
            spec: JudgingSpec {
                limits: self.limits(set)?,
                points_are_percent: judging.attribute("treat-points-from-checker-as-percent") == Some("true"),
                checkers: all(self.root, "assets/checker")
                    .into_iter()
                    .map(checker_spec)
                    .collect::<Result<_>>()?,
                kind: interactor.map_or(Kind::InputOutput(files), Kind::Interactive),
                ..JudgingSpec::default()
            },
            authoring: Authoring {
                validators: all(self.root, "assets/validators/validator")
                    .into_iter()
                    .map(validator)
                    .collect::<Result<_>>()?,
                ..Authoring::default()
            },
        };
        problem.metadata.statements.retain(|_, path| path.is_file());
        for other in sets.iter().filter(|other| **other != set) {
            problem
                .authoring
                .notes
                .push(format!("the test set `{}` is not judged", attribute(other, "name")));
        }
        self.add_examples(&mut problem)?;
        self.add_tests(&mut problem, set)?;
        Ok(problem)
    }

    fn limits(&self, set: Node<'a, 'a>) -> Result<ProblemLimits> {
        let (time, memory) = (self.one(set, "time-limit")?, self.one(set, "memory-limit")?);
        let seconds = self.number(time, time.text())? / 1000.0;
        let megabytes = self.number(memory, memory.text())? / MB as f64;
        Ok(ProblemLimits {
            time: Some(seconds_to_time(seconds).map_err(|cause| self.blame(time, cause))?),
            memory: megabytes_to_size(megabytes).map_err(|cause| self.blame(memory, cause))?,
            has_bonuses: false,
            ..ProblemLimits::default()
        })
    }

    fn source(&self, owner: Node<'a, 'a>) -> Result<SourceSpec> {
        let node = self.one(owner, "source")?;
        let path = self.folder.join(node.attribute("path").unwrap_or_default());
        let mut spec = folder::jury_program(&path, &self.folder.join("files"))?;
        let kind = node.attribute("type").unwrap_or_default();
        spec.language = TYPES.iter().find(|known| kind.contains(known.0)).map(|known| known.1.into());
        Ok(spec)
    }

    fn add_examples(&self, problem: &mut Problem) -> Result<()> {
        for node in all(self.root, "assets/solutions/solution") {
            let (source, tag) = (self.source(node)?, node.attribute("tag").unwrap_or_default());
            let name = source.path.strip_prefix(self.folder).unwrap_or(&source.path).display().to_string();
            let Some((_, verdicts)) = TAGS.iter().find(|known| known.0 == tag) else {
                problem
                    .authoring
                    .notes
                    .extend((tag != "do-not-run").then(|| format!("{name} has the unknown tag `{tag}`")));
                continue;
            };
            let mut expected = Expectation::verdict(verdicts);
            if !verdicts.contains(&Accepted) {
                expected.rules.push(VerdictRule { required: verdicts.to_vec(), ..VerdictRule::default() });
                expected.is_lenient = true;
            }
            let is_reference = tag == "main";
            problem.authoring.examples.push(Example { name, source, is_reference, expected, fallbacks: &[] });
        }
        problem.authoring.examples.sort_by_key(|example| !example.is_reference);
        Ok(())
    }

    fn add_tests(&self, problem: &mut Problem, set: Node<'a, 'a>) -> Result<()> {
        let (inputs, answers) = (self.one(set, "input-path-pattern")?, self.one(set, "answer-path-pattern")?);
        // An older testlib would take `--testset` and `--group` for the name of a report file, so a checker
        // gets these arguments only if the package's testlib.h knows them.
        let testlib = std::fs::read(self.folder.join("files/testlib.h")).unwrap_or_default();
        let checker_knows_groups = String::from_utf8_lossy(&testlib).contains("checker.setGroup");
        let nodes = all(set, "tests/test");
        for (index, &node) in nodes.iter().enumerate() {
            let input = self.numbered(inputs, index + 1)?;
            let mut args = vec!["--testset".to_owned(), set.attribute("name").unwrap_or("tests").into()];
            args.extend(
                node.attribute("group").into_iter().flat_map(|group| ["--group".into(), group.into()]),
            );
            let is_missing = !input.exists();
            problem.spec.tests.push(Test {
                name: folder::file_name(&input),
                is_sample: node.attribute("sample") == Some("true"),
                checker_args: if checker_knows_groups { args.clone() } else { Vec::new() },
                points: self.number(node, node.attribute("points"))?,
                origin: TestOrigin {
                    answer: self.numbered(answers, index + 1)?,
                    recipe: node
                        .attribute("cmd")
                        .filter(|_| is_missing)
                        .map(|command| self.recipe(node, command))
                        .transpose()?,
                    input,
                    validator_args: [(String::new(), args)].into(),
                    ..TestOrigin::default()
                },
                ..Test::default()
            });
        }
        let stated = all(set, "groups/group");
        problem.spec.is_scored = problem.spec.tests.iter().any(|test| test.points > 0.0)
            || stated
                .iter()
                .any(|group| self.number(*group, group.attribute("points")).is_ok_and(|points| points > 0.0));
        problem.spec.root = match problem.spec.is_scored {
            true => self.groups(&stated, &nodes, &mut problem.spec.tests)?,
            false => Group::of_tests("", 0..nodes.len()),
        };
        Ok(())
    }

    /// Fills in a pattern such as `tests/%02d`.
    fn numbered(&self, pattern: Node, number: usize) -> Result<PathBuf> {
        let fill = || {
            let (before, rest) = pattern.text()?.trim().split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
            Some(self.folder.join(format!("{before}{number:0width$}{after}")))
        };
        fill().ok_or_else(|| self.blame(pattern, "expected a pattern such as tests/%02d"))
    }

    fn recipe(&self, test: Node, command: &str) -> Result<InputRecipe> {
        if test.has_attribute("from-file") {
            let message = "generators that write several tests at once (`from-file`) are not supported";
            return Err(self.blame(test, message).help("download the full package"));
        }
        let mut words = command.split_whitespace().map(String::from);
        let name = words.next().unwrap_or_default();
        let executables = all(self.root, "files/executables/executable").into_iter();
        let mut sources = executables.filter_map(|node| self.source(node).ok());
        let generator = sources.find(|spec| folder::stem(&spec.path) == name.trim_end_matches(".exe"));
        let missing = || {
            self.blame(test, format!("the package has no generator `{name}`"))
                .help("download the full package")
        };
        Ok(InputRecipe::Program { generator: generator.ok_or_else(missing)?, args: words.collect() })
    }

    fn groups(&self, stated: &[Node<'a, 'a>], nodes: &[Node], tests: &mut [Test]) -> Result<Group> {
        let group_of = |index: usize| nodes[index].attribute("group").unwrap_or("tests");
        let mut waiting: Vec<Group> = Vec::new();
        for name in (0..nodes.len()).map(group_of) {
            if waiting.iter().any(|group| group.name == name) {
                continue;
            }
            let mut group = Group::of_tests(name, (0..nodes.len()).filter(|&index| group_of(index) == name));
            let node = stated.iter().find(|node| node.attribute("name") == Some(name));
            let needs = node.into_iter().flat_map(|node| all(*node, "dependencies/dependency"));
            group.requires = needs.filter_map(|node| node.attribute("group")).map(Into::into).collect();
            group.requires.retain(|required| (0..nodes.len()).any(|index| group_of(index) == required));
            if let Some(node) = node.filter(|node| node.attribute("points-policy") == Some("complete-group"))
            {
                let sum = group.tests().iter().map(|&index| tests[index].points).sum();
                let points =
                    node.attribute("points").map_or(Ok(sum), |text| self.number(*node, Some(text)))?;
                group.share_out(points, Aggregate::Min, Scoring::PassFail, tests);
            } else {
                group.stops_at_failure = false;
                for index in group.tests() {
                    tests[index].scoring = Scoring::UpToPoints;
                }
            }
            waiting.push(group);
        }
        let mut ordered: Vec<Group> = Vec::new();
        while !waiting.is_empty() {
            let is_ready = |group: &Group| {
                group.requires.iter().all(|name| ordered.iter().any(|group| group.name == *name))
            };
            let next = waiting.iter().position(is_ready);
            ordered.push(waiting.remove(
                next.ok_or_else(|| self.blame(stated[0], "the groups depend on each other in a circle"))?,
            ));
        }
        Ok(Group::of_groups("", ordered))
    }
}
