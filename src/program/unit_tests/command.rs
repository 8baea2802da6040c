//! Any command that writes JUnit XML. Its tests are those that it reports for the reference solution.

use super::token::random_token;
use super::{Lister, TestFiles, UnitEnding, UnitTest, UnitTestSetup};
use crate::error::{Context, Error, Result};
use crate::files::Digest;
use crate::program::language::Keep;
use crate::program::source::names::{file_of, is_called_test};
use crate::program::{Builder, Language, Source};
use crate::sandbox::{Command, End, FinishedRun, ResourceLimits, RunOptions};
use crate::text::tail;

const MAX_REPORT_BYTES: u64 = 16 << 20;

/// Through these, a student could change what pytest reports.
const SETTINGS: [&str; 6] =
    ["conftest.py", "pytest.ini", ".pytest.ini", "tox.ini", "setup.cfg", "pyproject.toml"];

struct ReportedTest {
    name: String,
    class: String,
    /// There is none if it was skipped.
    ending: Option<UnitEnding>,
}

/// The command builds the program, so we do not. A student's own tests and their settings stay out.
pub fn library(source: Source) -> Source {
    let mut source = source.with_real_name();
    let is_lone = source.files.len() == 1;
    source.files.retain(|name, _| !SETTINGS.contains(&file_of(name)) && (is_lone || !is_called_test(name)));
    source.language = Language {
        compile: None,
        keep: Keep::Sources,
        flags: Vec::new(),
        ..Language::clone(&source.language)
    }
    .into();
    source
}

fn report_file(token: &str) -> String {
    format!("{token}.xml")
}

pub fn for_test(
    builder: &Builder,
    setup: &UnitTestSetup,
    library: &Source,
    test: &UnitTest,
    token: &str,
    limits: ResourceLimits,
) -> Result<Command> {
    let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
    let line = setup.command.clone().unwrap_or_default().replace("{report}", &report_file(token));
    let name = test.selector.first().map_or("", |name| name);
    builder.shell_command(
        &line.replace("{file}", &quoted(&test.file)).replace("{test}", &quoted(name)),
        library,
        limits,
    )
}

pub fn list(lister: &Lister, file: &str, files: &TestFiles) -> Result<Vec<UnitTest>> {
    let Some(reference) = (lister.reference)().transpose()?.map(library) else {
        return Err(Error::input(
            "a command's tests are listed by running it on the reference solution, and there is none",
        )
        .help("add one, such as reference.py"));
    };
    lister.cached(file, files, Digest::of(&reference.digest()), || {
        let (whole_file, token) = (UnitTest { file: file.into(), ..UnitTest::default() }, random_token());
        let mut command =
            for_test(lister.builder, lister.setup, &reference, &whole_file, &token, lister.limits)?;
        command.files.extend(files.0.clone());
        let run = lister.sandbox.run(&command, RunOptions::default())?;
        Builder::ensure_started(lister.setup.command.as_deref().unwrap_or_default(), &run.outcome)?;
        let Some(reported) = read_report(&run, &token)? else {
            return Err(Error::input(format!(
                "with the reference solution, the command {} and writes no JUnit XML:\n{}",
                run.outcome.end,
                said(&run)
            ))
            .help("see that it writes to {report}, and runs every test when {test} is empty"));
        };
        let run_tests = reported.into_iter().filter(|it| it.ending.is_some());
        Ok(run_tests
            .map(|it| UnitTest {
                name: it.name.clone(),
                selector: vec![it.name, it.class],
                ..whole_file.clone()
            })
            .collect())
    })
}

pub fn ending(
    setup: &UnitTestSetup,
    run: &FinishedRun,
    test: &UnitTest,
    token: &str,
) -> Result<Option<UnitEnding>> {
    if run.outcome.stderr.contains(": not found") {
        Builder::ensure_started(setup.command.as_deref().unwrap_or_default(), &run.outcome)?;
    }
    let reported = read_report(run, token)?.unwrap_or_default().into_iter();
    let endings = reported.filter(|it| test.selector == [&*it.name, &it.class]).map(|it| it.ending);
    let endings = endings.map(|it| it.unwrap_or(UnitEnding::Failed("the test was skipped".into())));
    // Of several with one name, each must pass.
    Ok(match (endings.min_by_key(|it| *it == UnitEnding::Passed), run.outcome.end) {
        (None, End::Exited(1..128)) => {
            Some(UnitEnding::Failed(format!("the test did not run: {}", said(run))))
        }
        (ending, _) => ending,
    })
}

fn said(run: &FinishedRun) -> String {
    tail((run.stdout.start() + &run.outcome.stderr).trim(), 10, 800).into()
}

fn read_report(run: &FinishedRun, token: &str) -> Result<Option<Vec<ReportedTest>>> {
    let Some(file) = run.workdir.read(&report_file(token), MAX_REPORT_BYTES).or_judge("read the report")?
    else {
        return Ok(None);
    };
    let bytes = file.content.read(MAX_REPORT_BYTES).or_judge("read the report")?;
    let text = String::from_utf8_lossy(&bytes);
    let Ok(document) = roxmltree::Document::parse(&text) else { return Ok(None) };
    let test = |case: roxmltree::Node| {
        let fault =
            case.children().find(|it| ["failure", "error", "skipped"].contains(&it.tag_name().name()));
        let words =
            fault.and_then(|it| it.attribute("message").or(it.text())).unwrap_or_default().trim().to_owned();
        let ending = match fault.map(|it| it.tag_name().name()) {
            None if case.attribute("status") == Some("notrun") => None,
            None => Some(UnitEnding::Passed),
            Some("failure") => Some(UnitEnding::Failed(words)),
            Some("error") => Some(UnitEnding::Crashed { reason: "Error".into(), said: words }),
            Some(_) => None,
        };
        let [name, class] =
            ["name", "classname"].map(|key| case.attribute(key).unwrap_or_default().to_owned());
        ReportedTest { name, class, ending }
    };
    Ok(Some(document.descendants().filter(|it| it.has_tag_name("testcase")).map(test).collect()))
}
