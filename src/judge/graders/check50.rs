//! Runs check50 offline, and takes each check for a test of one point.

use super::report::{self, GraderReport};
use super::workshop::{SETUP_TIME, Workshop};
use super::{GraderJob, RunsHandIns, staged_in};
use crate::cache::Key;
use crate::error::{Context, Result};
use crate::files::Digest;
use crate::judge::judgement::TestResult;
use crate::problem::graders::Check50;
use crate::sandbox::{End, RunOptions, Tier, Workbench};
use crate::text::messages::{Message, message};
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const HAND_IN: &str = "hand-in";
/// Prints each of the modules that its arguments name, if Python cannot find it.
const FIND_MODULES: &str =
    "import importlib.util as u, sys; print(*(n for n in sys.argv[1:] if not u.find_spec(n)))";

#[derive(Deserialize)]
struct Results {
    #[serde(default)]
    results: Vec<Check>,
    #[serde(default)]
    error: Value,
}

#[derive(Deserialize)]
struct Check {
    name: String,
    description: Option<String>,
    /// `None` if the check was not run, or has crashed.
    passed: Option<bool>,
    log: Vec<Value>,
    cause: Value,
}

impl RunsHandIns for Check50 {
    fn lack_in(&self, tier: Tier) -> Option<&'static str> {
        (tier != Tier::Full).then_some("terminals of its own")
    }

    fn checks_of_machine(&self) -> Vec<String> {
        let of_python = self.dependencies.iter().map(|name| format!("pip install {name}"));
        let of_library = "! command -v clang || printf '#include <cs50.h>\\nint main(void) {}' | clang -x c - -lcs50 || grade-lacks libcs50";
        of_python.chain(self.uses_libcs50.then(|| of_library.into())).collect()
    }

    fn run(&self, job: &GraderJob, options: RunOptions) -> Result<GraderReport> {
        // check50 reads the checks again before each one, so they lie where no program can change them.
        let folder = read_only_checks(job)?;
        let checks = match self.is_simple {
            true => Path::new("../checks").join(&self.folder),
            false => job.judge.sandbox.program_path(&folder).join(&self.folder),
        };
        let words =
            ["check50", "--dev", "--log-level", "warning", &checks.to_string_lossy(), "--output", "json"];
        let mut command = job.workshop.command(HAND_IN, &words, job.time);
        command.env.push(("CHECK50_WORKERS".into(), "1".into()));
        (command.program, command.files) = (Some(folder), staged_in(HAND_IN, job.hand_in()));
        if self.is_simple {
            // check50 writes this file, and would ask before it replaces one.
            let made = format!("{}/__init__.py", self.folder);
            command.files.extend(staged_in("checks", job.graders_files().filter(|(name, _)| *name != made)));
        }
        let mut bench = job.judge.sandbox.workbench();
        let (outcome, stdout, workdir) = bench.run(&command, options)?;
        Workshop::ensure_nothing_lacks(&workdir)?;
        let text = stdout.content.read(u64::MAX).or_judge("read check50's results")?;
        job.ensure_commands_were_found("", &command, &String::from_utf8_lossy(&text))?;

        let crashed = |said: &str| {
            GraderReport::without_result(message!("grader-crashed", ending = outcome.end.message()), said)
        };
        let (Ok(Results { results, error }), End::Exited(0 | 1)) =
            (serde_json::from_slice(&text), outcome.end)
        else {
            return Ok(crashed(&outcome.stderr));
        };
        let mut report = GraderReport::default().with_usage(&outcome);
        if error["type"] == "MissingFilesError" {
            let words = error["value"].as_str().unwrap_or_default();
            report.tests.push(report::test(
                "the required files exist",
                report::saying(false, words),
                Some(0.0),
                None,
            ));
            return Ok(report);
        } else if results.is_empty() {
            return Ok(crashed(&format!("{}: {}", words_of(&error["type"]), words_of(&error["value"]))));
        }
        report.tests = results.iter().map(Check::to_test).collect();

        if let Some(check) = results.iter().find(|check| !check.cause["error"].is_null()) {
            report.doubt = Some(message!(
                "doubt-check-crashed",
                name = &check.name,
                cause = words_of(&check.cause["error"]["type"])
            ));
        } else if report.tests.iter().any(|test| test.verdict.is_failure()) {
            report.doubt = doubt_of_modules(job, &mut bench)?;
        }
        Ok(report)
    }
}

fn words_of(value: &Value) -> String {
    value.as_str().map_or_else(|| if value.is_null() { String::new() } else { value.to_string() }, Into::into)
}

impl Check {
    fn to_test(&self) -> TestResult {
        let has_passed = self.passed == Some(true);
        let lines =
            [&self.cause["rationale"], &self.cause["help"]].into_iter().chain(&self.log).map(words_of);
        let words = Vec::from_iter(lines.filter(|line| !line.is_empty() && !has_passed)).join("\n");
        let test =
            report::test(&self.name, report::saying(has_passed, &words), Some(has_passed.into()), Some(1.0));
        TestResult { title: self.description.as_deref().map(report::readable), ..test }
    }
}

fn read_only_checks(job: &GraderJob) -> Result<PathBuf> {
    let (cache, key) = (&job.judge.cache, Key::Package { content: Digest::of(&job.digest) });
    let make = || {
        let read = |(name, content): (_, crate::files::Content)| {
            Ok((Path::new(name), content.read(u64::MAX).or_judge("read the checks")?))
        };
        let files = job.graders_files().map(read).collect::<Result<Vec<_>>>()?;
        cache.put_files(files.iter().map(|(name, bytes)| (*name, &bytes[..])))
    };
    job.judge.builder.once(key, || cache.made_folder(key, make))
}

/// Checks do not list the libraries that their course's own machines have, and a failed check seldom shows a
/// traceback. So Python is asked whether it has what a failing hand-in imports.
fn doubt_of_modules(job: &GraderJob, bench: &mut Workbench) -> Result<Option<Message>> {
    let import = Regex::new(r"(?m)^(?:import|from) +([A-Za-z]\w*)").expect("it is valid");
    let mut modules = BTreeSet::new();
    for (_, bytes) in job.program.source().files.iter().filter(|(name, _)| name.ends_with(".py")) {
        modules
            .extend(import.captures_iter(&String::from_utf8_lossy(bytes)).map(|found| found[1].to_owned()));
    }
    let own = job.hand_in().chain(job.graders_files()).flat_map(|(name, _)| name.split(['/', '.']));
    for name in own {
        modules.remove(name);
    }
    if modules.is_empty() {
        return Ok(None);
    }
    let words =
        Vec::from_iter(["python3", "-c", FIND_MODULES].into_iter().chain(modules.iter().map(String::as_str)));
    let (_, unfound) =
        bench.run_next(&job.workshop.command(".", &words, SETUP_TIME), RunOptions::default())?;
    Ok(unfound.start().split_whitespace().next().map(|name| message!("doubt-module", name = name)))
}
