//! Runs GitHub Classroom's tests, one after another in the same folder. Each command is a run of its own, and its
//! output is compared outside the sandbox, so a program can neither read an answer nor write a result.

use super::report::{self, GraderReport};
use super::workshop::{SETUP_TIME, Workshop};
use super::{GraderJob, RunsHandIns, staged_in};
use crate::check::{Excerpt, Verdict};
use crate::error::{Context, Error, Result};
use crate::files::{Content, Digest};
use crate::judge::judgement::Score;
use crate::judge::runner::{STDERR_BYTES, STDERR_LINES};
use crate::judge::test_run::{Evidence, TestRun};
use crate::problem::graders::{Classroom, Expected, Method, Step, StepKind};
use crate::program::frameworks::{Ending, UnitTestSetup, junit_xml, random_token};
use crate::program::shell_line;
use crate::sandbox::{Command, End, Limit, Outcome, Output, RunOptions, Tier, Workbench, Workdir};
use crate::text::messages::{Message, message};
use crate::text::units::MB;
use crate::text::{clip, listing, tail};
use regex_lite::Regex;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

const HAND_IN: &str = "hand-in";
/// Runs the line that follows with an input that has nothing to read, and never ends.
const WITH_ENDLESS_INPUT: &str = r#"rm -f ../.input; mkfifo ../.input && exec /bin/sh -c "$0" <>../.input"#;
const SHOWN_LINES: usize = 12;
const MAX_REPORT_BYTES: u64 = 16 * MB;
const REGEX_TIME: Duration = Duration::from_secs(30);
/// Exits with 0 if the pattern is found, with 3 if it is not, and with 1 if it is no pattern.
const FIND_PATTERN: &str = "const [pattern, text] = JSON.parse(require('fs').readFileSync(0, 'utf8'));\
                            process.exit(new RegExp(pattern).test(text) ? 0 : 3)";

impl RunsHandIns for Classroom {
    /// With no `chmod`, what a linker makes cannot be started, and the test would fail for everyone.
    fn lack_in(&self, tier: Tier) -> Option<&'static str> {
        (tier == Tier::Restricted).then_some("to make files executable")
    }

    /// A hand-in that fails early would never reach a later installer, so those that name their packages run first.
    fn checks_of_machine(&self) -> Vec<String> {
        let lines = self.steps.iter().flat_map(|step| [&step.setup, &step.run]);
        let commands = lines.flat_map(|line| shell_line::commands_of(line));
        let is_installer = |words: &Vec<String>| {
            let is_plain = words.iter().all(|word| !word.contains(['$', '<', '>']));
            is_plain && ["apt", "apt-get", "pip", "pip3"].contains(&&*words[0])
        };
        let of_pytest =
            self.steps.iter().any(|step| step.kind == StepKind::Pytest).then(|| "pip install pytest".into());
        commands.filter(is_installer).map(|words| words.join(" ")).chain(of_pytest).collect()
    }

    fn run(&self, job: &GraderJob, options: RunOptions) -> Result<GraderReport> {
        let mut report = self.run_among(job, self.files(job, Version::Usual), options)?;
        let replaced = self.replaced_files(job);
        report.notes.extend(replaced.iter().map(|name| message!("note-replaced", file = *name)));
        // A file is taken for the teacher's by its name alone, so the teacher is told where that costs points.
        if !replaced.is_empty()
            && report.tests.iter().any(|test| test.verdict.is_failure())
            && let Ok(as_handed_in) = self.run_among(job, self.files(job, Version::Students), options)
            && !Score(report.score()).reaches(as_handed_in.score())
        {
            report.run.replaced_at_a_cost = replaced.iter().map(|name| name.to_string()).collect();
            let (files, score) = (listing(replaced), Score(as_handed_in.score()).to_string());
            report.notes.push(message!("note-own-tests-earn", files = files.clone(), score = score));
            report.doubt =
                (!self.has_other_work(job)).then(|| message!("doubt-only-tests-changed", files = files));
        }
        // An edited Makefile or answer can pass a test. Only the class shows whether students are meant to edit it.
        report.run.own_files = self.own_files_of_marking(job);
        if !report.run.own_files.is_empty() && report.score() > 0.0 {
            let strict = self.run_among(job, self.files(job, Version::Teachers), options)?.score();
            report.run.score_without_them =
                Some(Score(strict)).filter(|strict| !strict.reaches(report.score()));
        }
        Ok(report)
    }
}

/// Whose copy is used of a file that both have.
#[derive(Clone, Copy, PartialEq)]
enum Version {
    /// The teacher's tests, and the student's build files, data and settings.
    Usual,
    Students,
    Teachers,
}

impl Classroom {
    fn run_among(
        &self,
        job: &GraderJob,
        files: Vec<(String, Content)>,
        options: RunOptions,
    ) -> Result<GraderReport> {
        let mut bench = job.judge.sandbox.workbench();
        let staging = Command { files, ..job.workshop.shell(".", "", SETUP_TIME) };
        let (_, _, workdir) = bench.run(&staging, RunOptions::default())?;
        let mut runner = StepRunner {
            job,
            bench,
            workdir,
            options,
            variables: Vec::new(),
            report: GraderReport::default(),
        };
        let mut broken_off: Option<TestRun> = None;
        for step in &self.steps {
            let timeouts =
                runner.report.tests.iter().filter(|test| test.verdict == Verdict::TimeLimit).count();
            let run = match &broken_off {
                Some(failure) => failure.clone(),
                None if job.max_timeouts.is_some_and(|most| timeouts >= most) => {
                    TestRun::new(Verdict::Skipped, "")
                }
                None => runner.run(step)?,
            };
            if let StepKind::Preparation { must_succeed } = step.kind {
                let message = Some(message!("step-failed-before", name = &step.name));
                broken_off = broken_off
                    .or((must_succeed && run.verdict.is_failure()).then_some(TestRun { message, ..run }));
                continue;
            }
            let share = run.own_share.unwrap_or((run.verdict == Verdict::Accepted).into());
            runner.report.tests.push(report::test(
                &step.name,
                run,
                Some(share * step.points),
                Some(step.points),
            ));
        }
        Ok(runner.report)
    }

    fn files(&self, job: &GraderJob, version: Version) -> Vec<(String, Content)> {
        let mut files = BTreeMap::from_iter(job.hand_in());
        if version == Version::Teachers {
            let own = self.own_files_of_marking(job);
            files.retain(|name, _| !own.iter().any(|other| other == name));
        }
        for (name, content) in job.graders_files() {
            let is_laid_over = self.laid_over.contains(name);
            if is_laid_over && version != Version::Students
                || (is_laid_over || self.filled_in.contains(name)) && !files.contains_key(name)
            {
                // A file and a folder cannot share a name.
                let (as_folder, is_above) =
                    (format!("{name}/"), |own: &str| name.starts_with(&format!("{own}/")));
                files.retain(|own, _| !own.starts_with(&as_folder) && !is_above(own));
                files.insert(name, content);
            }
        }
        staged_in(HAND_IN, files.into_iter())
    }

    /// The hand-in's files that differ from the teacher's, which replace them.
    fn replaced_files<'j>(&self, job: &'j GraderJob) -> Vec<&'j str> {
        let own = &job.program.source().files;
        let differs = |(name, content): &(&str, Content)| {
            self.laid_over.contains(*name)
                && own.get(*name).is_some_and(|bytes| content.digest().ok() != Some(Digest::of_bytes(bytes)))
        };
        job.graders_files().filter(differs).map(|(name, _)| name).collect()
    }

    /// The files that steer the tests and are the student's own: an edited build file or data file of the
    /// teacher's, and a framework's settings that the teacher does not have.
    fn own_files_of_marking(&self, job: &GraderJob) -> Vec<String> {
        let is_own = |(name, bytes): &(&String, &Arc<[u8]>)| match self.filled_in.contains(*name) {
            true => self.starter.get(*name) != Some(&Digest::of_bytes(bytes)),
            false => UnitTestSetup::is_framework_setting(name) && !self.laid_over.contains(*name),
        };
        job.program.source().files.iter().filter(is_own).map(|(name, _)| name.clone()).collect()
    }

    /// Whether the student has changed any file beside the tests. If not, a replaced file may be their work.
    fn has_other_work(&self, job: &GraderJob) -> bool {
        let is_work = |name: &String| {
            !self.laid_over.contains(name) && !name.starts_with('.') && !name.ends_with(".md")
        };
        let mut own = job.program.source().files.iter();
        own.any(|(name, bytes)| is_work(name) && self.starter.get(name) != Some(&Digest::of_bytes(bytes)))
    }
}

struct StepRunner<'a> {
    job: &'a GraderJob<'a>,
    bench: Workbench<'a>,
    workdir: Workdir,
    options: RunOptions<'a>,
    /// The environment of the step that is running.
    variables: Vec<(String, String)>,
    report: GraderReport,
}

/// One command of a step, once it has ended.
struct Ran<'s> {
    line: &'s str,
    input: &'s str,
    outcome: Outcome,
    stdout: Output,
}

impl StepRunner<'_> {
    fn run(&mut self, step: &Step) -> Result<TestRun> {
        self.variables.clone_from(&step.variables);
        let mut time = step.time.min(self.job.time);
        if !step.setup.trim().is_empty() {
            let setup = self.shell(&["/bin/sh", "-c"], &step.setup, "", time)?;
            // The action for Python goes on after a set-up that fails.
            if !setup.outcome.succeeded() && step.kind != StepKind::Pytest {
                return setup.failure(message!("setup-ended", ending = setup.outcome.end.message()), None);
            } else if step.shares_time {
                time = time.saturating_sub(setup.outcome.wall);
            }
        }
        let shell: &[&str] = match step.kind {
            StepKind::Pytest => return self.pytest(time),
            StepKind::Preparation { .. } => &["bash", "-e", "-c"],
            StepKind::Test if step.waits_for_input => &["/bin/sh", "-c", WITH_ENDLESS_INPUT],
            StepKind::Test => &["/bin/sh", "-c"],
        };
        let ran = self.shell(shell, &step.run, &step.input, time)?;
        if !ran.outcome.succeeded() {
            return ran.failure(
                message!("check-command-ended", how = ran.outcome.end.message()),
                step.expected.as_ref(),
            );
        }
        match &step.expected {
            Some(expected) if !self.is_as_expected(&ran.stdout, expected)? => {
                let text = clip(&expected.text, 300);
                let message = match expected.method {
                    Method::Exact => message!("output-differs"),
                    Method::Contains => message!("output-lacks", text = text),
                    Method::Regex => message!("output-unmatched", text = text),
                };
                ran.failure(message, Some(expected))
            }
            _ => Ok(ran.with_usage(TestRun::new(Verdict::Accepted, ""))),
        }
    }

    fn shell<'s>(
        &mut self,
        shell: &[&str],
        line: &'s str,
        input: &'s str,
        time: Duration,
    ) -> Result<Ran<'s>> {
        let mut command = self.job.workshop.command(HAND_IN, &[shell, &[line]].concat(), time);
        for (name, value) in &self.variables {
            // The stand-ins, and the machine's libraries, stay on the paths.
            let usual = command.env.iter().rfind(|(own, _)| own == name && name.ends_with("PATH"));
            let value = usual.map_or(value.clone(), |(_, usual)| format!("{usual}:{value}"));
            command.env.push((name.clone(), value));
        }
        command.stdin = input.as_bytes().to_vec().into();
        let (outcome, stdout) = self.bench.run_next(&command, self.options)?;
        self.report = std::mem::take(&mut self.report).with_usage(&outcome);
        Workshop::ensure_nothing_lacks(&self.workdir)?;
        let said = stdout.start() + &outcome.stderr;
        self.job.ensure_commands_were_found(line, &command, &said)?;
        // The stand-in for pip is content with a tool that belongs to another Python.
        let unfound =
            Regex::new(r"(?m)^(/\S*python[\d.]*): No module named (pytest|flake8|pylint|coverage|mypy)$")
                .expect("it is valid");
        if let Some(found) = unfound.captures(&said) {
            return Err(shell_line::machine_lacks(&format!(
                "the Python package {} (for {})",
                &found[2], &found[1]
            )));
        }
        Ok(Ran { line, input, outcome, stdout })
    }

    fn is_as_expected(&self, stdout: &Output, expected: &Expected) -> Result<bool> {
        let bytes = stdout.content.read(u64::MAX).or_judge("read the output")?;
        let output = String::from_utf8_lossy(&bytes);
        let output = if expected.joins_line_ends { output.replace("\r\n", "\n").into() } else { output };
        let output = output.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        match expected.method {
            Method::Exact => Ok(output == expected.text),
            Method::Contains => Ok(output.contains(&expected.text)),
            Method::Regex => self.is_found_by_node(&expected.text, output),
        }
    }

    /// Classroom's patterns are those of JavaScript, so Node.js decides. It runs apart from the hand-in's files.
    fn is_found_by_node(&self, pattern: &str, output: &str) -> Result<bool> {
        let mut command = self.job.workshop.command(".", &["node", "-e", FIND_PATTERN], REGEX_TIME);
        command.stdin = serde_json::to_vec(&[pattern, output]).map_err(Error::internal)?.into();
        let outcome = self.job.judge.sandbox.run(&command, RunOptions::default())?.outcome;
        match outcome.end {
            End::Exited(status @ (0 | 3)) => Ok(status == 0),
            end => {
                let cause = outcome
                    .stderr
                    .lines()
                    .find(|line| line.contains("Error:"))
                    .map_or(format!("node {end}"), Into::into);
                Err(Error::judge(format!("cannot search for `{}`: {cause}", clip(pattern, 200)))
                    .help("mend the test's pattern"))
            }
        }
    }

    /// As Classroom's action for Python: the files called `*_test.py` if there are any, a skipped test counts as
    /// passed, and a file that cannot be imported costs every point.
    fn pytest(&mut self, time: Duration) -> Result<TestRun> {
        let file = format!("{}.xml", random_token());
        let line = format!(
            "python3 -c 'import pytest' 2>/dev/null && pytest='python3 -m pytest' || pytest=pytest\n\
             find . -name '*_test.py' -print0 | sort -z | xargs -0 $pytest -s -q --tb=short -p no:cacheprovider --junitxml=../{file}"
        );
        let ran = Ran { line: "pytest", ..self.shell(&["/bin/sh", "-c"], &line, "", time)? };
        let xml = self
            .workdir
            .read(&file, MAX_REPORT_BYTES)
            .and_then(|xml| xml.map(|xml| xml.content.read(u64::MAX)).transpose());
        let xml = xml.or_judge("read pytest's report")?.unwrap_or_default();
        let loaded = junit_xml::parse(&String::from_utf8_lossy(&xml)).filter(|xml| xml.not_loaded.is_none());
        let cases = loaded
            .filter(|_| matches!(ran.outcome.end, End::Exited(_)))
            .map(|xml| xml.cases)
            .unwrap_or_default();
        let passed =
            cases.iter().filter(|case| matches!(case.ending, Ending::Passed | Ending::Skipped)).count();
        if passed > 0 && passed == cases.len() {
            return Ok(ran.with_usage(TestRun::new(Verdict::Accepted, "")));
        }
        let failure = ran.failure(message!("tests-passed", passed = passed, total = cases.len()), None)?;
        Ok(TestRun { own_share: Some(passed as f64 / cases.len().max(1) as f64), ..failure })
    }
}

impl Ran<'_> {
    fn with_usage(&self, run: TestRun) -> TestRun {
        TestRun { cpu: self.outcome.cpu, wall: self.outcome.wall, memory: self.outcome.memory, ..run }
    }

    /// With nothing `expected`, the command is itself the test, and its failure is a wrong answer.
    fn failure(&self, message: Message, expected: Option<&Expected>) -> Result<TestRun> {
        let verdict = match self.outcome.end {
            End::Exceeded(Limit::Cpu | Limit::Wall) => Verdict::TimeLimit,
            End::Exceeded(Limit::Memory) => Verdict::MemoryLimit,
            End::Exceeded(Limit::Output | Limit::Scratch) => Verdict::OutputLimit,
            End::Exited(status) if status == 0 || expected.is_none() => Verdict::WrongAnswer,
            _ => Verdict::RuntimeError,
        };
        let excerpt = |content: Content| Excerpt::start(&content, SHOWN_LINES).or_judge("read the output");
        let of_text = |text: &str| excerpt(text.as_bytes().to_vec().into());
        let stdout = self.stdout.content.read(MB).or_judge("read the output")?;
        let last_lines = |text: &str, lines: usize| report::readable(tail(text, lines, 2 * STDERR_BYTES));
        let evidence = Evidence {
            command: Some(self.line.into()),
            input: of_text(self.input)?,
            expected: expected
                .filter(|expected| expected.method == Method::Exact)
                .map(|expected| of_text(&expected.text))
                .transpose()?,
            got: expected.map(|_| excerpt(self.stdout.content.clone())).transpose()?,
            printed: if expected.is_none() {
                last_lines(&String::from_utf8_lossy(&stdout), 3 * STDERR_LINES)
            } else {
                String::new()
            },
            stderr: last_lines(&self.outcome.stderr, 2 * STDERR_LINES),
            read_input: self.outcome.read_input,
            is_unit_test: expected.is_none(),
            ..Evidence::default()
        };
        let was_stopped = verdict == Verdict::TimeLimit;
        Ok(self.with_usage(TestRun {
            evidence: Some(evidence.into()),
            was_stopped,
            ..TestRun::saying(verdict, message)
        }))
    }
}
