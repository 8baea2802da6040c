//! pytest and unittest. The test files lie in the working folder, and the program's files apart from
//! them, where only an import that nothing else answers can reach them.

use super::{Framework, Lister, OUR_FOLDER, TestFiles, UnitTest, UnitTestSetup};
use crate::error::{Context, Error, Result};
use crate::program::source::names::stem_of;
use crate::program::toolchain::Toolchain;
use crate::program::{Program, Source};
use crate::sandbox::{Command, ResourceLimits, Role, RunOptions};
use crate::text::{some_of, tail};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

const LISTING_FILE: &str = ".grade/listing.json";

#[derive(Deserialize)]
struct Listing {
    /// Each one's name and selector.
    tests: Vec<(String, Vec<String>)>,
    /// Those that the file imports, and that are nowhere to be found.
    modules: Vec<String>,
}

fn driver(toolchain: &Toolchain, role: Role, settings: &Value, limits: ResourceLimits) -> Result<Command> {
    let name = format!("{OUR_FOLDER}run_tests.py");
    let mut command = toolchain.command(&format!("{{python}} -B -W ignore {name}"), &[], role, limits)?;
    command.argv.push(settings.to_string());
    command.files.push((name, include_bytes!("support/run_tests.py").to_vec().into()));
    Ok(command)
}

pub fn list(lister: &Lister, file: &str, files: &TestFiles) -> Result<Vec<UnitTest>> {
    let framework = lister.setup.framework;
    let language = lister.catalog.by_id(if framework == Framework::Pytest { "pytest" } else { "python3" })?;
    let toolchain = lister.builder.toolchain(&language)?;
    let tests = lister.cached(file, files, toolchain.fingerprint, || {
        let settings = json!({ "framework": framework, "file": file, "list_into": LISTING_FILE });
        let mut command = driver(&toolchain, Role::Jury, &settings, lister.limits)?;
        command.files.extend(files.0.clone());
        let run = lister.sandbox.run(&command, RunOptions::default())?;
        let Some(listing) = run.workdir.read(LISTING_FILE, 16 << 20).or_judge("read the list of tests")?
        else {
            let said = format!("it {}\n{}", run.outcome.end, tail(&run.outcome.stderr, 12, 2000));
            return Err(Error::input(format!("{framework} cannot list its tests: {}", said.trim_end()))
                .help("the file must load with no solution at hand: call the solution inside the tests"));
        };
        let bytes = listing.content.read(u64::MAX).or_judge("read the list of tests")?;
        let Listing { tests, modules } =
            serde_json::from_slice(&bytes).map_err(|it| Error::judge(it.to_string()))?;
        let test = |(name, selector)| UnitTest { file: file.into(), name, selector, needs: modules.clone() };
        Ok(tests.into_iter().map(test).collect())
    })?;
    tests.first().map_or(Ok(()), |test| ensure_importable(lister, &test.needs))?;
    Ok(tests)
}

/// A library that is not installed would fail every student.
fn ensure_importable(lister: &Lister, modules: &[String]) -> Result<()> {
    let Some(reference) = (lister.reference)().filter(|_| modules.len() > 1).transpose()? else {
        return Ok(());
    };
    let own = Vec::from_iter(reference.named_files().map(|(name, _)| stem_of(name)));
    let is_missing = |module: &&String| {
        Some(*module) != lister.setup.module.as_ref()
            && !module.split('.').any(|part| own.iter().any(|it| it == part))
    };
    match Vec::from_iter(modules.iter().filter(is_missing)) {
        missing if missing.is_empty() => Ok(()),
        missing => Err(Error::judge(format!(
            "it imports {}, which is neither installed nor a file of the reference",
            some_of(missing)
        ))
        .help(
            "install what is a library, and set `module` under [unit_tests] to the one that students write",
        )),
    }
}

pub fn command(
    program: &Program,
    setup: &UnitTestSetup,
    library: &Source,
    test: &UnitTest,
    limits: ResourceLimits,
) -> Result<Command> {
    let own = Vec::from_iter(library.files.keys().filter(|name| library.language.is_source(name)));
    let mut by_stem =
        BTreeMap::from_iter(own.iter().map(|name| (stem_of(library.real_name(name)).to_lowercase(), *name)));
    // A lone file is the module that the tests import, whatever it is called.
    let only_module = setup.module.as_ref().or(test.needs.first().filter(|_| test.needs.len() == 1));
    let lone = library
        .renamed
        .as_ref()
        .map(|(staged, _)| staged)
        .or(own.first().copied().filter(|_| own.len() == 1));
    if let Some((module, lone)) = only_module.zip(lone) {
        by_stem.entry(module.rsplit('.').next().unwrap_or(module).to_lowercase()).or_insert(lone);
    }
    let settings = json!({
        "framework": setup.framework, "file": test.file, "select": test.selector, "modules": test.needs,
        "program": program.inside, "sources": own, "by_stem": by_stem,
    });
    let mut command = driver(&program.toolchain, Role::Submission, &settings, limits)?;
    command.program = Some(program.folder.clone());
    Ok(command)
}
