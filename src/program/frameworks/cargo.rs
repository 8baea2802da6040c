//! `cargo test`. Each test file is an integration test of the hand-in's package. `support/report.c` is linked
//! into it, and reports what the harness prints.

use super::report::{Ending, FileRun, Report};
use super::{FileJob, Framework, OUR_FOLDER, ProgramLookup, UnitTestSetup, streamed};
use crate::error::{Context, Error, Result};
use crate::files::Content;
use crate::program::find::with_vendored_crates;
use crate::program::source::main_file;
use crate::program::source::names::file_of;
use crate::program::toolchain::COMPILE_LIMITS;
use crate::program::{BuildPlan, Catalog, Language, Source};
use crate::sandbox::{Outcome, Role, RunOptions};
use crate::text::clip;
use regex_lite::Regex;
use std::collections::BTreeMap;
use toml::{Table, Value};

pub const MANIFEST: &str = "Cargo.toml";
const USUAL_CRATE: &str = "submission";
const TARGET: &str = "grade_tests";
const BUILD: &str = "{cargo} rustc --offline --quiet --profile test --message-format json-render-diagnostics";

pub struct Cargo;

impl Framework for Cargo {
    fn language(&self) -> Option<&'static str> {
        Some("rust")
    }

    fn program_lookup(&self) -> ProgramLookup {
        ProgramLookup::AsPackage
    }

    fn is_needed_to_build(&self, name: &str) -> bool {
        name.starts_with("Cargo.") || name.starts_with("vendor/")
    }

    fn may_hold_tests(&self, name: &str) -> bool {
        name.ends_with(".rs") && file_of(name) != "mod.rs" && !name.starts_with("src/")
    }

    /// A hand-in with no manifest gets one, and its library takes the name that the tests use.
    fn library(&self, mut source: Source, setup: &UnitTestSetup, catalog: &Catalog) -> Result<Source> {
        let edition = source.language.values.get("edition").map_or("2021", |edition| edition);
        let plain = format!("[package]\nname = '{USUAL_CRATE}'\nversion = '0.1.0'\nedition = '{edition}'\n");
        source.files.entry(MANIFEST.into()).or_insert(plain.as_bytes().into());
        let own_libraries =
            source.files.keys().filter(|name| file_of(name) == "lib.rs" && !name.starts_with("vendor/"));
        let root = match source.layout.start.is_none() && source.files.contains_key("src/main.rs") {
            true => Some("src/main.rs".into()),
            false => own_libraries.min_by_key(|name| name.len()).cloned().or_else(|| main_file(&source).ok()),
        };
        let has_usual_root = source.files.contains_key("src/lib.rs");
        edit_manifest(&mut source, |manifest| {
            let package_name = manifest.get("package").and_then(|package| package.get("name")?.as_str());
            let usual_name = package_name.unwrap_or_default().replace('-', "_");
            let Value::Table(library) = manifest.entry("lib").or_insert(Table::new().into()) else { return };
            if let Some(root) = root.filter(|_| !has_usual_root) {
                library.entry("path").or_insert(root.into());
            }
            let wanted = setup.module.as_ref().map(|module| module.replace('-', "_"));
            let name = library.get("name").and_then(Value::as_str).unwrap_or(&usual_name);
            if let Some(wanted) = wanted.filter(|wanted| wanted != name) {
                library.insert("name".into(), wanted.into());
                // The package's binaries know the library by its old name.
                manifest.remove("bin");
                if let Some(Value::Table(package)) = manifest.get_mut("package") {
                    package.insert("autobins".into(), false.into());
                }
            }
        });
        with_vendored_crates(&mut source);
        Ok(Source { language: catalog.by_id("cargo-test")?, plan: BuildPlan::default(), ..source })
    }

    fn empty_program(&self) -> Option<(&'static str, &'static str)> {
        Some(("lib.rs", ""))
    }

    fn run(&self, job: &FileJob) -> Result<FileRun> {
        let (teachers_files, test_path, reporter) =
            (laid_over(job)?, in_package(job.file), format!("{OUR_FOLDER}report.c"));
        let mut build = job.program.command_for(BUILD, Role::Compiler, COMPILE_LIMITS)?;
        build.argv.extend(
            ["--test", TARGET, "--", "--cap-lints=allow", &format!("-Clink-arg={reporter}")]
                .map(String::from),
        );
        build.files = job.folder(&teachers_files);
        let mut bench = job.sandbox.workbench();
        let (outcome, messages, workdir) = bench.run(&build, RunOptions::default())?;
        let messages =
            String::from_utf8_lossy(&messages.content.read(u64::MAX).or_judge("read cargo's output")?)
                .into_owned();
        let (Some(executable), Some((built, _folder))) =
            (executable_in(&messages), job.keep_build(&workdir)?)
        else {
            return Ok(not_compiled(&outcome));
        };
        // A build script runs in the same folder, and could have rewritten the tests.
        let digest_of = |files: &[(String, Content)], wanted: &str| {
            files.iter().find(|(name, _)| name == wanted)?.1.digest().ok()
        };
        if [&test_path, &reporter, MANIFEST]
            .into_iter()
            .any(|name| digest_of(&built, name) != digest_of(&build.files, name))
        {
            let run = FileRun::failing_to_load(Report::without_run(Ending::Failed(
                "the build changed the tests".into(),
            )));
            return Ok(FileRun { tampering: ["its build changes the tests".into()].into(), ..run });
        }
        let mut command = job.program.command_for("", Role::Compiler, job.limits.each)?;
        let (package, _) =
            executable.rsplit_once("/target/").ok_or(Error::judge("cargo built the tests elsewhere"))?;
        command.env.push(("CARGO_MANIFEST_DIR".into(), package.into()));
        command.env.push(("RUST_MIN_STACK".into(), job.limits.each.memory.min(1 << 30).to_string()));
        command.argv = [&executable, "--exact", "--test-threads=1", "--nocapture"].map(String::from).into();
        command.files = built
            .into_iter()
            .filter(|(name, _)| !name.ends_with(".rlib") && !name.ends_with(".rmeta"))
            .collect();
        let launcher = |left_out: &std::collections::BTreeSet<String>| {
            let mut command = command.clone();
            command.argv.extend(left_out.iter().map(|id| format!("--skip={id}")));
            command
        };
        let mut run = streamed::run(job, &mut bench, &launcher)?;
        for (test, report) in &mut run.tests {
            test.name = test.id.replace("::", ".");
            if matches!(report.ending, Ending::Failed(_)) {
                report.ending = failure_in(&report.outcome, &job.source.language);
            }
        }
        Ok(run)
    }
}

/// A manifest that is not valid TOML stays as it is, so that cargo reports the mistake.
fn edit_manifest(source: &mut Source, edit: impl FnOnce(&mut Table)) {
    let Some(mut manifest) =
        source.files.get(MANIFEST).and_then(|bytes| toml::from_slice::<Table>(bytes).ok())
    else {
        return;
    };
    edit(&mut manifest);
    source.files.insert(MANIFEST.into(), manifest.to_string().into_bytes().into());
}

/// Where a teacher's source lies in the package.
fn in_package(name: &str) -> String {
    if name.starts_with("tests/") || name.starts_with("src/") { name.into() } else { format!("tests/{name}") }
}

/// The files to lay over the package: the teacher's, our reporter, and a manifest whose
/// only test is the job's file.
fn laid_over(job: &FileJob) -> Result<BTreeMap<String, Content>> {
    let mut files = BTreeMap::new();
    for (name, content) in &job.teachers_files {
        files.insert(in_package(name), content.clone());
        // A test finds a data file beside itself when it is compiled, and in the package's folder when it
        // runs.
        if !name.ends_with(".rs") {
            files.insert(name.clone(), content.clone());
        }
    }
    // Tests that were written inside the crate have `use super::*` and never name the
    // crate, so an import of it is added.
    if let Some(text) = job.texts(job.file)?.get(job.file).filter(|text| text.contains("use super::*")) {
        let name = job.setup.module.as_deref().unwrap_or(USUAL_CRATE).replace('-', "_");
        if !text.contains(&format!("{name}::")) && !job.source.layout.given.contains(MANIFEST) {
            files.insert(in_package(job.file), format!("{text}\nuse {name}::*;\n").into_bytes().into());
        }
    }
    let mut source = job.source.clone();
    edit_manifest(&mut source, |manifest| {
        let test =
            Table::from_iter([("name".into(), TARGET.into()), ("path".into(), in_package(job.file).into())]);
        manifest.insert("test".into(), vec![test].into());
    });
    files.insert(MANIFEST.into(), Content::Bytes(source.files[MANIFEST].clone()));
    files.insert(format!("{OUR_FOLDER}report.c"), include_bytes!("support/report.c").to_vec().into());
    Ok(files)
}

fn executable_in(messages: &str) -> Option<String> {
    let mut artifacts =
        messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let test = artifacts.rfind(|artifact| artifact["target"]["name"] == TARGET)?;
    Some(test["executable"].as_str()?.into())
}

fn not_compiled(outcome: &Outcome) -> FileRun {
    let crates =
        Regex::new(r"(?:unlinked crate|undeclared crate or module|missing crate|find crate for) `(\w+)`")
            .expect("it is valid");
    let mut unfound: Vec<String> = Vec::new();
    for found in crates.captures_iter(&outcome.stderr) {
        unfound.extend(Some(found[1].to_owned()).filter(|name| !unfound.contains(name)));
    }
    // The program's own warnings come before the first error, and are cut off.
    let said = outcome
        .stderr
        .find("\nerror")
        .filter(|_| !outcome.stderr.starts_with("error"))
        .map_or(&*outcome.stderr, |at| &outcome.stderr[at + 1..]);
    let said =
        if said.trim().is_empty() { format!("cargo {}", outcome.end) } else { clip(said.trim_end(), 4000) };
    FileRun { unfound, ..FileRun::failing_to_load(Report::without_run(Ending::DoesNotCompile(said))) }
}

/// A panic in the test's own code is a failed assertion, and any other is a crash.
fn failure_in(outcome: &Outcome, language: &Language) -> Ending {
    let panic = outcome
        .stderr
        .rsplit_once(" panicked at ")
        .map(|(_, rest)| rest.split("\nnote: run with").next().unwrap_or(rest));
    match panic.and_then(|rest| rest.split_once(":\n")) {
        Some((place, words)) if place.starts_with("tests/") => Ending::Failed(words.trim().into()),
        Some((place, words)) => Ending::Crashed {
            reason: language.crash_reason(outcome),
            said: format!("{} ({place})", words.trim()),
        },
        None => {
            let error = outcome.stderr.lines().rfind(|line| line.starts_with("Error: "));
            Ending::Failed(error.unwrap_or("the test did not panic as it should").into())
        }
    }
}
