//! A GitHub Classroom assignment: the teacher's copy of its repository, with `autograding.json` or a workflow.

use super::step::{Expected, Method, Step, StepKind, number, time};
use super::{Files, FoundGrader, GraderSystem, files_in, workflow};
use crate::error::{Context, Error, Result};
use crate::files::clutter::{is_clutter, is_tool_output};
use crate::files::{Digest, UserFiles, config};
use crate::problem::Format;
use crate::problem::yaml::Yaml;
use crate::program::find::MAKEFILES;
use crate::program::frameworks::UnitTestSetup;
use crate::program::{Catalog, file_of, is_called_test, is_in_test_folder, shell_line};
use crate::text::{some_of, words};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const TESTS_FILE: &str = ".github/classroom/autograding.json";
const MAX_STEPS: usize = 1000;
const BUILD_FILES: [&str; 4] = ["CMakeLists.txt", "package.json", "requirements.txt", "Cargo.toml"];
/// Words in the name of a script or a data file that show it to be part of the marking.
const MARKING_WORDS: [&str; 9] =
    ["expected", "check", "checks", "checker", "grade", "grader", "grading", "verify", "autograder"];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Classroom {
    pub steps: Vec<Step>,
    /// The teacher's tests, which replace any files of the same names in a hand-in.
    pub laid_over: BTreeSet<String>,
    /// The teacher's data and scripts, which are added to a hand-in that lacks them.
    pub filled_in: BTreeSet<String>,
    /// A digest of each of the teacher's other files, which shows whether a student has changed it.
    pub starter: BTreeMap<String, Digest>,
}

impl Classroom {
    /// The same tests, with nothing filled in that could be a solution.
    pub fn with_only_build_files(&self) -> Classroom {
        let mut classroom = self.clone();
        classroom.filled_in.retain(|name| is_build_file(name));
        classroom
    }
}

fn is_build_file(name: &str) -> bool {
    MAKEFILES.contains(&file_of(name)) || BUILD_FILES.contains(&file_of(name))
}

pub fn is_in(folder: &Path) -> bool {
    folder.join(TESTS_FILE).is_file() || !workflow::files_with_tests(folder).is_empty()
}

pub(super) fn read(folder: &Path, user_files: &UserFiles) -> Result<FoundGrader> {
    let mut notes = Vec::new();
    let (file, mut steps) = match &workflow::files_with_tests(folder)[..] {
        [] => {
            let workflows = workflow::files_with_runner(folder);
            for other in workflows.iter().skip(1) {
                notes.push(format!(
                    "{} is not run, since {} has the same tests",
                    other.display(),
                    workflows[0].display()
                ));
            }
            let before = match workflows.first() {
                Some(file) => workflow::steps_before_runner(file, &mut notes, user_files)?,
                None => Vec::new(),
            };
            (folder.join(TESTS_FILE), [before, steps_in_json(&folder.join(TESTS_FILE), user_files)?].concat())
        }
        [only] => (only.clone(), workflow::steps(only, &mut notes, user_files)?),
        several => {
            let names = some_of(several.iter().map(|path| path.display()));
            return Err(Error::input(format!("several workflows have tests: {names}"))
                .help("keep only the one that counts"));
        }
    };
    let is_test = |step: &Step| !matches!(step.kind, StepKind::Preparation { .. });
    if !steps.iter().any(is_test) || steps.len() > MAX_STEPS {
        return Err(Error::input(format!("{} must have from 1 to {MAX_STEPS} tests", file.display())));
    } else if steps.iter().all(|step| step.points == 0.0) {
        notes.push("no test states its points, so each is worth one".into());
        steps.iter_mut().filter(|step| is_test(step)).for_each(|step| step.points = 1.0);
    }

    ensure_none_runs_on(&steps, &file)?;

    let file = file.strip_prefix(folder).unwrap_or(&file).display().to_string();
    let lines = Vec::from_iter(steps.iter().flat_map(|step| [step.setup.clone(), step.run.clone()]));
    let mut expected_paths = BTreeSet::from_iter(lines.iter().flat_map(|line| shell_line::paths_in(line)));
    let mut scripts = Vec::from_iter(lines.into_iter().map(|line| (file.clone(), line)));
    if steps
        .iter()
        .any(|step| step.expected.as_ref().is_some_and(|expected| expected.method == Method::Regex))
    {
        scripts.push((file, "node".into()));
    }
    let time = steps.iter().map(|step| step.time).max().unwrap_or_default();
    let (classroom, files) = with_teachers_files(steps, folder, user_files)?;
    expected_paths.retain(|path| !classroom.laid_over.contains(path));
    expected_paths.extend(classroom.starter.keys().filter(|name| !is_clutter(name)).cloned());
    expected_paths.extend([".github/".into(), ".git/".into()]);

    let tests = some_of(classroom.laid_over.iter().filter(|name| !name.starts_with('.')));
    notes.extend(
        (!tests.is_empty())
            .then(|| format!("each hand-in gets the teacher's {tests}, which its code can read")),
    );
    Ok(FoundGrader {
        format: Format::Classroom,
        system: GraderSystem::Classroom(classroom),
        files,
        scripts,
        expected_paths,
        time,
        notes,
    })
}

/// Every process of a command ends with that command, so a test could not use a server that its set-up has started.
fn ensure_none_runs_on(steps: &[Step], file: &Path) -> Result<()> {
    let in_background = regex_lite::Regex::new(r"(?m)[^&<>|]&([^&>]|$)").expect("it is valid");
    let prepares = |step: &Step| {
        if step.kind == StepKind::Test { step.setup.clone() } else { format!("{}\n{}", step.setup, step.run) }
    };
    match steps.iter().find(|step| in_background.is_match(&prepares(step))) {
        Some(step) => Err(Error::judge(format!(
            "{}: `{}` leaves a process running for later commands, which is not supported",
            file.display(),
            step.name
        ))
        .help("start that process in the test's own command")),
        None => Ok(()),
    }
}

/// The teacher's folder holds the tests, and also starter code or a solution, which must not stand in for a
/// student's work. Their names tell them apart.
fn with_teachers_files(
    steps: Vec<Step>,
    folder: &Path,
    user_files: &UserFiles,
) -> Result<(Classroom, Files)> {
    let catalog = Catalog::load(user_files)?;
    let (laid_over, filled_in, starter) = Default::default();
    let (mut classroom, mut files) = (Classroom { steps, laid_over, filled_in, starter }, Files::new());
    let lines = Vec::from_iter(classroom.steps.iter().flat_map(|step| [&*step.setup, &*step.run])).join("\n");
    for (name, path) in files_in(folder)?.into_iter().filter(|(name, _)| !name.split('/').any(is_tool_output))
    {
        let is_code = catalog.by_file_name(&name).is_some()
            || catalog.languages.iter().any(|language| language.is_companion(&name));
        let is_of_marking = !is_code && words(&name).iter().any(|word| MARKING_WORDS.contains(&&**word));
        let is_in_hidden_folder = name.starts_with('.') && name.contains('/');
        if is_called_test(&name)
            || is_in_test_folder(&name)
            || is_of_marking
            || is_in_hidden_folder
            || UnitTestSetup::is_framework_setting(&name)
        {
            // The workflow and the tests' answers stay out of the sandbox, unless a command uses them.
            if !name.starts_with(".github/") || lines.contains(".github") {
                classroom.laid_over.insert(name.clone());
                files.push((name, path));
            }
            continue;
        }
        classroom.starter.insert(name.clone(), Digest::of_file(&path).or_unreadable(&path)?);
        if is_build_file(&name) || !is_code && !is_clutter(&name) && lines.contains(file_of(&name)) {
            classroom.filled_in.insert(name.clone());
            files.push((name, path));
        }
    }
    Ok((classroom, files))
}

fn steps_in_json(file: &Path, user_files: &UserFiles) -> Result<Vec<Step>> {
    let value = serde_json::from_str(&config::read(file, user_files)?)
        .map_err(|cause| Error::input(format!("{} is not valid JSON: {cause}", file.display())))?;
    let step = |(number_in_file, test): (usize, Yaml)| {
        let text = |key: &str| test.get(key).text().unwrap_or_default();
        let (input, output) = (text("input"), text("output"));
        let method = match &*text("comparison") {
            "exact" => Method::Exact,
            "regex" => Method::Regex,
            // Classroom's runner takes any other word for `included`.
            _ => Method::Contains,
        };
        if text("run").trim().is_empty() {
            return Err(test.get("run").blame("a test needs a command"));
        }
        let expected =
            if method == Method::Regex { output.clone() } else { output.replace("\r\n", "\n").trim().into() };
        let is_compared = !input.is_empty() || !output.is_empty();
        Ok(Step {
            name: Some(text("name"))
                .filter(|name| !name.trim().is_empty())
                .unwrap_or(format!("test {number_in_file}")),
            kind: StepKind::Test,
            setup: text("setup"),
            run: text("run"),
            waits_for_input: input.is_empty(),
            input,
            variables: Vec::new(),
            expected: is_compared.then_some(Expected { text: expected, method, joins_line_ends: true }),
            time: time(&test.get("timeout"), 1.0)?,
            shares_time: true,
            points: number(&test.get("points"))?.unwrap_or_default(),
        })
    };
    (1..).zip(Yaml::of(file, value).get("tests").items()).map(step).collect()
}
