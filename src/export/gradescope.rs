//! Gradescope's zip: the assignment, its problems whole, `grade`, and the two scripts that Gradescope runs.

use super::PreparedAssignment;
use crate::author::{self, Draft};
use crate::class::assignment::{self, Assignment, Exercise};
use crate::engine::Job;
use crate::error::{Context, Error, Result};
use crate::files::{Content, write_atomically};
use crate::problem::{CheckRule, Problem, folder};
use crate::program::frameworks::UnitTestSetup;
use crate::program::{Catalog, Language, SourceSpec};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use toml::{Table, Value};

/// Ubuntu's packages, by the extension of a language's sources.
const PACKAGES: [(&str, &str); 11] = [
    ("c", "gcc make"),
    ("cpp", "g++ make"),
    ("py", "python3"),
    ("java", "default-jdk-headless"),
    ("js", "nodejs"),
    ("rs", "rustc cargo"),
    ("go", "golang-go"),
    ("rb", "ruby"),
    ("hs", "ghc"),
    ("pas", "fp-compiler"),
    ("cs", "mono-mcs"),
];
/// The languages that are installed for a problem that allows any.
const USUAL_LANGUAGES: [&str; 5] = ["c", "cpp", "python3", "java", "javascript"];

pub fn write(job: &Job, prepared: &PreparedAssignment, binary: &Content, out: &Path) -> Result<Vec<String>> {
    if out.exists() {
        return Err(Error::input(format!("{} already exists", out.display()))
            .help("choose another name, or remove it"));
    }
    let scratch = job.judge.cache.draft()?;
    let draft = Draft::new(&scratch.path().join("autograder"))?;
    for problem in &prepared.problems {
        let own = Draft::new(&draft.path().join("problems").join(&problem.problem.spec.name))?;
        author::write_complete(&job.judge, problem, &own)?;
        own.publish()?;
    }
    draft.write(
        assignment::FILE,
        toml::to_string(&settings(&prepared.assignment, &prepared.exercises, &draft)?)
            .map_err(Error::internal)?,
    )?;
    let problems = || prepared.problems.iter().map(|prepared| &prepared.problem);
    let language_of = |spec: &SourceSpec| Ok(job.judge.load(spec)?.language);
    let packages = Vec::from_iter(packages(problems(), &job.judge.catalog, language_of)?).join(" ");
    let libraries = BTreeSet::from_iter(
        problems().flat_map(|problem| &problem.authoring.python_libraries).map(String::as_str),
    );
    let words = shlex::try_join(libraries.iter().copied()).map_err(Error::internal)?;
    draft.write(
        "setup.sh",
        include_str!("support/setup.sh").replace("{packages}", &packages).replace("{libraries}", &words),
    )?;
    draft.write("run_autograder", include_str!("support/run_autograder"))?;
    draft.copy("grade", binary)?;
    std::fs::set_permissions(draft.path().join("grade"), PermissionsExt::from_mode(0o755))
        .or_judge("copy grade")?;
    let mut zip = tempfile::tempfile_in(scratch.path()).or_judge("make a zip")?;
    add_files(&mut zip, draft.path()).and_then(|()| zip.rewind()).or_judge("make a zip")?;
    write_atomically(out, zip).or_unwritable(out)?;

    let from_pip = String::from_iter(
        libraries.iter().filter_map(|library| Some(format!(" {}", library.split_once('=')?.1))),
    );
    let mut notes = vec![format!(
        "the zip holds the secret tests; its setup.sh installs {packages}{from_pip}, and you can add to that"
    )];
    notes.extend(problems().filter(|problem| !problem.has_reference()).map(|problem| {
        format!(
            "{} has no reference solution, so setup.sh cannot tell what its tests need; add that yourself",
            problem.spec.name
        )
    }));
    let checks = || problems().flat_map(|problem| &problem.spec.checks);
    let manual = checks().any(|check| check.rule == CheckRule::Manual);
    notes.extend(manual.then(|| {
        "manual checks earn nothing on Gradescope; give those points in Gradescope's own rubric".into()
    }));
    let has_commands = checks().any(|check| matches!(check.rule, CheckRule::Run(_)));
    notes.extend(has_commands.then(|| "add to setup.sh what the checks' commands need".into()));
    Ok(notes)
}

/// The zip's `assignment.toml`: the teacher's own keys, with each path changed to lead into the zip.
pub(super) fn settings(assignment: &Assignment, exercises: &[Exercise], draft: &Draft) -> Result<Table> {
    let mut table = assignment.as_table()?;
    table.remove("similarity");
    let stated = table.remove("problems");
    let entries = exercises.iter().map(|exercise| {
        let own = exercise.entry.and_then(|at| stated.as_ref()?.get(at)?.as_table().cloned());
        let mut entry = own.unwrap_or_default();
        entry.retain(|key, _| !["problem", "names"].contains(&&*key.to_lowercase()));
        entry.insert("problem".into(), format!("problems/{}", exercise.name()).into());
        entry.insert("names".into(), exercise.wanted.names.clone().into());
        entry
    });
    table.insert("problems".into(), Vec::from_iter(entries).into());
    let builds =
        table.get_mut("build").and_then(Value::as_table_mut).into_iter().flat_map(|table| table.iter_mut());
    let lists = builds.filter_map(|(_, build)| build.as_table_mut()).flat_map(|table| table.iter_mut());
    for item in lists.filter_map(|(_, list)| list.as_array_mut()).flatten() {
        let path = assignment.path.with_file_name(item.as_str().unwrap_or_default());
        if path.is_file() && path.extension().is_some() {
            let name = format!("libraries/{}", folder::file_name(&path));
            draft.copy(&name, &Content::File(path))?;
            *item = name.into();
        }
    }
    Ok(table)
}

/// Ubuntu's packages for the students' languages, and for the checkers, interactors and references.
pub(super) fn packages<'a>(
    problems: impl Iterator<Item = &'a Problem>,
    catalog: &Catalog,
    language_of: impl Fn(&SourceSpec) -> Result<Arc<Language>>,
) -> Result<BTreeSet<&'static str>> {
    let (mut languages, mut packages) = (Vec::new(), BTreeSet::from(["tzdata"]));
    for problem in problems {
        let framework = problem.spec.kind.unit_tests().map(UnitTestSetup::framework);
        let ids = match framework.and_then(|framework| framework.language()) {
            Some(id) => vec![id],
            None if problem.spec.languages.is_empty() => USUAL_LANGUAGES.into(),
            None => problem.spec.languages.iter().map(String::as_str).collect(),
        };
        packages.extend(framework.iter().flat_map(|framework| framework.ubuntu_packages()));
        for id in ids {
            languages.push(catalog.by_id(id)?);
        }
        packages.extend((!problem.authoring.python_libraries.is_empty()).then_some("python3-pip"));
        let command = problem.spec.kind.unit_tests().into_iter().flat_map(|setup| &setup.command);
        packages.extend(command.filter(|line| line.contains("pytest")).map(|_| "python3-pytest"));
        let reference = problem
            .authoring
            .examples
            .iter()
            .find(|example| example.expected.is_accepted())
            .map(|example| &example.source);
        for spec in problem
            .spec
            .checkers
            .iter()
            .chain(problem.spec.kind.interactor())
            .map(|checker| &checker.source)
            .chain(reference)
        {
            languages.push(language_of(spec)?);
        }
    }
    for language in languages {
        let known =
            PACKAGES.iter().find(|(extension, _)| language.source_extensions().next() == Some(extension));
        packages.extend(known.iter().flat_map(|(_, names)| names.split(' ')));
        packages.extend((language.id == "pypy3").then_some("pypy3"));
    }
    Ok(packages)
}

pub(super) fn add_files(file: &mut File, root: &Path) -> io::Result<()> {
    let mut zip = zip::ZipWriter::new(file);
    for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let options = zip::write::SimpleFileOptions::default()
                .compression_level(Some(1))
                .unix_permissions(entry.path().metadata()?.permissions().mode());
            zip.start_file(
                entry.path().strip_prefix(root).unwrap_or(entry.path()).to_string_lossy(),
                options,
            )?;
            io::copy(&mut File::open(entry.path())?, &mut zip)?;
        }
    }
    Ok(zip.finish().map(drop)?)
}
