//! Runs tests through any command that writes JUnit XML. The command runs a whole file at once. A hang or a
//! crash leaves no report, so the tests then run one by one, if the command can select a single test.

use super::file_job::Files;
use super::junit_xml::{self, XmlReport};
use super::report::{Ending, FileRun, Report, UnitTest};
use super::token::random_token;
use super::{FileJob, Framework, UnitTestSetup};
use crate::error::{Context, Result};
use crate::files::Digest;
use crate::program::source::names::is_called_test;
use crate::program::toolchain::COMPILE_LIMITS;
use crate::program::{Builder, Catalog, CrashReason, Purpose, Source};
use crate::sandbox::{End, Limit, Outcome, ResourceLimits, RunOptions, Step, Workbench, Workdir};
use crate::text::clip;
use regex_lite::Regex;
use std::time::Duration;

const MAX_REPORT_BYTES: u64 = 16 << 20;
/// If the tests can also run one by one, a run of the whole file is stopped after this many time limits.
const LIMITS_FOR_WHOLE_FILE: usize = 3;
const NO_SUCH_TEST: &str = "grade_no_such_test";

pub struct AnyCommand;

impl Framework for AnyCommand {
    fn language(&self) -> Option<&'static str> {
        None
    }

    /// `unfound_module` understands only Python's complaint about a missing module.
    fn module_extension(&self) -> Option<&'static str> {
        Some("py")
    }

    fn may_hold_tests(&self, name: &str) -> bool {
        is_called_test(name) && !UnitTestSetup::is_framework_setting(name)
    }

    /// The teacher's command builds the program, so we do not. A student's own tests are left out, since the
    /// command might run them.
    fn library(&self, source: Source, setup: &UnitTestSetup, _: &Catalog) -> Result<Source> {
        let source =
            if source.only_file().is_some() { setup.name_main_file(source) } else { source.with_real_name() };
        let own_tests = source.files.keys().filter(|name| {
            is_called_test(name)
                && source.language.is_source(name)
                && Some(*name) != source.only_file()
                && !source.layout.given.contains(*name)
        });
        Ok(source.without(&own_tests.cloned().collect()).built_for(Purpose::Unbuilt))
    }

    fn empty_program(&self) -> Option<(&'static str, &'static str)> {
        None
    }

    fn tools(&self, job: &FileJob) -> Result<Option<Digest>> {
        let lines = job.setup.command.iter().chain(&job.setup.build);
        let tools = lines
            .map(|line| job.builder.fingerprint_of_shell(line, job.source))
            .collect::<Result<Vec<_>>>()?;
        Ok(Some(Digest::of(&tools)))
    }

    fn uses_expected_tests(&self) -> bool {
        true
    }

    fn run(&self, job: &FileJob) -> Result<FileRun> {
        let line = job.setup.command.as_deref().unwrap_or_default();
        let mut runner = Runner {
            job,
            line,
            bench: job.sandbox.workbench(),
            files: job.folder(&job.teachers_files),
            hangs: false,
        };
        let mut _built_folder = None;
        if let Some(build) = &job.setup.build {
            let (step, workdir) =
                runner.shell(&build.replace("{file}", &quoted(job.file)), COMPILE_LIMITS, false)?;
            let Some((files, folder)) = job.keep_build(&workdir)?.filter(|_| step.outcome.succeeded()) else {
                let said = clip(format!("{}{}", step.printed, step.outcome.stderr).trim(), 4000);
                return Ok(FileRun::failing_to_load(Report::without_run(Ending::DoesNotCompile(said))));
            };
            (runner.files, _built_folder) = (files, Some(folder));
        }
        runner.run_file()
    }
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

fn unfound_module(ending: &Ending) -> Option<String> {
    let Ending::Crashed { said, .. } = ending else { return None };
    Some(said.split_once("No module named '")?.1.split_once('\'')?.0.into())
}

/// What stands for `{file}` and for `{test}` in one run.
struct Selector {
    files: Vec<String>,
    test: String,
}

struct Runner<'a> {
    job: &'a FileJob<'a>,
    line: &'a str,
    bench: Workbench<'a>,
    files: Files,
    /// A run had to be stopped even with the machine to itself, so later timeouts are not confirmed.
    hangs: bool,
}

impl Runner<'_> {
    fn shell(&mut self, line: &str, limits: ResourceLimits, alone: bool) -> Result<(Step, Workdir)> {
        let mut command = self.job.builder.shell_command(line, self.job.source, limits)?;
        command.files.clone_from(&self.files);
        let (outcome, stdout, workdir) =
            self.bench.run(&command, RunOptions { alone, ..RunOptions::default() })?;
        if outcome.stderr.contains(": not found") {
            Builder::ensure_started(line, &outcome)?;
        }
        Ok((Step { outcome, printed: stdout.start() }, workdir))
    }

    /// Runs the command and reads its report. If `confirms` is set, a run that is stopped for time is
    /// repeated with the machine to itself. The inner error says how a run that left no report ended.
    fn launch(
        &mut self,
        selector: &Selector,
        limits: ResourceLimits,
        confirms: bool,
    ) -> Result<Result<(XmlReport, Report), Report>> {
        let (report_file, files) = (
            format!("{}.xml", random_token()),
            Vec::from_iter(selector.files.iter().map(|file| quoted(file))),
        );
        let line = self
            .line
            .replace("{report}", &report_file)
            .replace("{file}", &files.join(" "))
            .replace("{test}", &quoted(&selector.test));
        let (mut step, mut workdir) = self.shell(&line, limits, false)?;
        let is_stopped = |step: &Step| matches!(step.outcome.end, End::Exceeded(Limit::Cpu | Limit::Wall));
        if is_stopped(&step) && confirms && !self.hangs {
            (step, workdir) = self.shell(&line, limits, true)?;
            self.hangs = is_stopped(&step);
        }
        let file = workdir.read(&report_file, MAX_REPORT_BYTES).or_judge("read the report")?;
        let bytes =
            file.map(|file| file.content.read(MAX_REPORT_BYTES)).transpose().or_judge("read the report")?;
        let whole = Report::of(Ending::Died, step);
        Ok(match bytes.and_then(|bytes| junit_xml::parse(&String::from_utf8_lossy(&bytes))) {
            Some(report) => Ok((report, whole)),
            None => Err(whole),
        })
    }

    fn by_name(&self, test: &str) -> Selector {
        Selector { files: vec![self.job.file.into()], test: test.into() }
    }

    /// The test's exact pytest id, if the command runs pytest. Selecting with `-k` fails on a name with a
    /// space, and `test_1` would select `test_10` too.
    fn pytest_id(&self, test: &UnitTest) -> Option<String> {
        let module = self
            .job
            .file
            .strip_suffix(".py")
            .filter(|_| self.line.contains("pytest") && self.line.contains("{file}"))?;
        let (class, name) = test.id.strip_prefix(&module.replace('/', "."))?.split_once("::")?;
        Some(format!("{}{}::{name}", self.job.file, class.replace('.', "::")))
    }

    fn run_file(&mut self) -> Result<FileRun> {
        let job = self.job;
        let can_select =
            self.line.contains("{test}") || job.expected.iter().all(|test| self.pytest_id(test).is_some());
        let has_fallback = can_select && !job.expected.is_empty();
        let count =
            if has_fallback || job.expected.is_empty() { LIMITS_FOR_WHOLE_FILE } else { job.expected.len() };
        if has_fallback && job.setup.isolate {
            return self.run_one_by_one(job.expected);
        }
        let mut run = match self.launch(
            &self.by_name(""),
            job.starting_limits(job.limits.each.cpu * count as u32),
            !has_fallback,
        )? {
            Ok((report, whole)) => self.file_run(report, &whole),
            Err(_) if has_fallback => return self.run_one_by_one(job.expected),
            Err(death) => return Ok(FileRun::failing_to_load(death)),
        };
        if job.expected.is_empty() {
            self.skip_planned_tests(&mut run)?;
            if job.setup.isolate && can_select && !run.tests.is_empty() {
                let listed = run.tests.iter().filter(|(_, report)| report.ending != Ending::Skipped);
                return self.run_one_by_one(&Vec::from_iter(listed.map(|(test, _)| test)));
            }
        }
        Ok(run)
    }

    /// A report gives each test's wall time, which a busy machine stretches. So a test's time is capped at
    /// the CPU time of the whole run.
    fn file_run(&self, report: XmlReport, whole: &Report) -> FileRun {
        let with_ending = |ending, cpu: Duration| Report {
            ending,
            outcome: Outcome {
                end: End::Exited(0),
                cpu: cpu.min(whole.outcome.cpu),
                wall: cpu,
                ..whole.outcome.clone()
            },
            ..whole.clone()
        };
        let is_empty = report.cases.is_empty() && whole.outcome.end == End::Exited(1);
        let not_loaded = report
            .not_loaded
            .or(is_empty.then(|| Ending::Crashed { reason: CrashReason::Error, said: String::new() }));
        FileRun {
            tests: report
                .cases
                .into_iter()
                .map(|case| (case.test, with_ending(case.ending, case.time)))
                .collect(),
            unfound: not_loaded.iter().filter_map(unfound_module).collect(),
            not_loaded: not_loaded.map(|ending| with_ending(ending, Duration::ZERO)),
            ..FileRun::default()
        }
    }

    /// Jest's reporter writes a `test.todo`, which has no body, as a test that passed in no time.
    fn skip_planned_tests(&self, run: &mut FileRun) -> Result<()> {
        let text = self.job.texts(self.job.file)?.remove(self.job.file).unwrap_or_default();
        let planned = Regex::new(r#"\.todo\(\s*["'`](.+?)["'`]\s*\)"#).expect("it is valid");
        for title in planned.captures_iter(&text).map(|found| format!(" {}", &found[1])) {
            for (test, report) in &mut run.tests {
                if format!(" {}", test.name).ends_with(&title)
                    && report.is_pass()
                    && report.outcome.wall.is_zero()
                {
                    report.ending = Ending::Skipped;
                }
            }
        }
        Ok(())
    }

    fn run_one_by_one(&mut self, tests: &[&UnitTest]) -> Result<FileRun> {
        let (job, each) = (self.job, self.job.limits.each);
        let mut limits = job.starting_limits(each.cpu);
        // A run with no test shows whether the file loads, and what that costs.
        if self.line.contains("{test}") {
            let start = match self.launch(&self.by_name(NO_SUCH_TEST), limits, true)? {
                Err(death) if death.was_stopped_for_time() => return Ok(FileRun::failing_to_load(death)),
                Ok((_, start)) | Err(start) => start.outcome,
            };
            limits = ResourceLimits { cpu: each.cpu + start.cpu, wall: each.wall + start.wall, ..each };
        }
        let mut run = FileRun::default();
        for &test in tests {
            let timeouts = run.tests.iter().filter(|(_, report)| report.was_stopped_for_time()).count();
            if job.limits.max_timeouts.is_none_or(|most| timeouts < most) {
                run.tests.push((test.clone(), self.run_one(test, tests, limits)?));
            }
        }
        // A test may depend on what earlier tests did, so the tests that neither hung nor
        // died run once more, together.
        let ending = Vec::from_iter(run.tests.iter().filter(|(_, report)| report.ending != Ending::Died));
        let ids: Option<Vec<String>> = ending.iter().map(|(test, _)| self.pytest_id(test)).collect();
        if let Some(files) = ids.filter(|ids| ids.len() > 1 && !job.setup.isolate) {
            let limits = job.starting_limits(each.cpu * files.len() as u32);
            if let Ok((report, whole)) =
                self.launch(&Selector { files, test: String::new() }, limits, false)?
            {
                for (test, together) in self.file_run(report, &whole).tests {
                    run.tests
                        .iter_mut()
                        .filter(|(own, _)| own.id == test.id)
                        .for_each(|(_, alone)| *alone = together.clone());
                }
            }
        }
        Ok(run)
    }

    /// A command may take `{test}` as a plain name or as a regular expression, so both forms are tried.
    fn run_one(&mut self, test: &UnitTest, all: &[&UnitTest], limits: ResourceLimits) -> Result<Report> {
        let exact = self.pytest_id(test).map(|id| Selector { files: vec![id], test: String::new() });
        let is_exact = exact.is_some()
            || !all.iter().any(|other| other.id != test.id && other.name.contains(test.name.trim()));
        let mut names = vec![test.name.trim().to_owned(), regex_lite::escape(test.name.trim())];
        names.dedup();
        let mut last = Report::without_run(Ending::Unknown);
        for selector in
            exact.map_or_else(|| names.iter().map(|name| self.by_name(name)).collect(), |exact| vec![exact])
        {
            match self.launch(&selector, limits, true)? {
                Ok((report, whole)) => {
                    let run = self.file_run(report, &whole);
                    let own = run
                        .tests
                        .into_iter()
                        .find(|(found, report)| found.id == test.id && report.ending != Ending::Skipped);
                    if let Some(report) = own.map(|(_, report)| report).or(run.not_loaded) {
                        return Ok(report);
                    }
                    last.ending =
                        if names.len() == 1 && is_exact { Ending::Skipped } else { Ending::Unknown };
                }
                Err(death) if is_exact => return Ok(death),
                Err(_) => break,
            }
        }
        Ok(last)
    }
}
