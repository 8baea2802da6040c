//! JUnit 4 and 5. Each test file is compiled separately with the program, and JUnit is given the classes that
//! were compiled from that file.

use super::report::{Ending, FileRun, Report};
use super::{FileJob, Framework, ProgramLookup, UnitTestSetup, streamed};
use crate::error::{Context, Error, Result};
use crate::files::Digest;
use crate::program::build::classes_from;
use crate::program::source::compiled_files;
use crate::program::source::names::{file_of, folder_of};
use crate::program::{BuildResult, Catalog, Program, Source};
use crate::sandbox::Role;
use regex_lite::Regex;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

const FRAMEWORK_PACKAGES: [&str; 4] = ["org/junit/", "junit/", "org/opentest4j/", "org/hamcrest/"];
/// Where Maven and Gradle keep what is on the tests' class path.
const RESOURCE_FOLDERS: [&str; 2] = ["src/test/resources/", "resources/"];
/// Where a source holds the drivers' compiled classes.
const DRIVERS: &str = ".drivers/";
/// Where the files for the class path are staged.
const RESOURCES: &str = ".resources/";

/// One generation of JUnit.
struct Version {
    /// The id of this version's row in `languages.toml`.
    row: &'static str,
    /// A regular expression that finds a use of this version in a source.
    pattern: &'static str,
    driver: &'static str,
}

const VERSIONS: [Version; 2] = [
    Version {
        row: "junit4",
        pattern: r"\borg\.junit\.([A-Z*]|runner|rules|exp)|\bjunit\.framework",
        driver: include_str!("support/grade_junit4.java"),
    },
    Version {
        row: "junit5",
        pattern: r"\borg\.junit\.jupiter",
        driver: include_str!("support/grade_junit5.java"),
    },
];

pub struct Junit;

impl Framework for Junit {
    fn language(&self) -> Option<&'static str> {
        Some("java")
    }

    fn program_lookup(&self) -> ProgramLookup {
        ProgramLookup::ByClassName
    }

    fn ubuntu_packages(&self) -> &'static [&'static str] {
        &["junit4", "junit5"]
    }

    fn may_hold_tests(&self, name: &str) -> bool {
        name.ends_with(".java")
    }

    /// JUnit is the problem's or the machine's, never a copy in the hand-in.
    fn library(&self, mut source: Source, _: &UnitTestSetup, catalog: &Catalog) -> Result<Source> {
        let given = source.layout.given.clone();
        source.layout.class_path.retain(|name, _| {
            given.contains(name) || !is_framework_jar(name) && !UnitTestSetup::is_framework_setting(name)
        });
        let source = without_sources(source, |_, folder| {
            FRAMEWORK_PACKAGES.iter().any(|package| folder.starts_with(package))
        });
        let texts = source.named_files().map(|(_, bytes)| String::from_utf8_lossy(bytes).into_owned());
        with_jars(&source, &versions_in(&String::from_iter(texts)), catalog)
    }

    fn empty_program(&self) -> Option<(&'static str, &'static str)> {
        Some(("grade_nothing.java", "class grade_nothing {}"))
    }

    fn tools(&self, job: &FileJob) -> Result<Option<Digest>> {
        let versions = versions_in(&String::from_iter(job.texts(".java")?.into_values()));
        let source = with_jars(job.source, &versions, job.catalog)?;
        job.builder.fingerprint(&source.language, &source.plan).map(Some)
    }

    fn run(&self, job: &FileJob) -> Result<FileRun> {
        let texts = job.texts(".java")?;
        let versions = versions_in(&String::from_iter(texts.values().cloned()));
        let program = match job.builder.build(&with_tests(job, &texts, &versions)?)? {
            BuildResult::Ready(program) => program,
            BuildResult::Rejected(said) => {
                let said = said.to_string();
                let packages = Regex::new(r"package ([\w.]+) does not exist").expect("it is valid");
                let unfound = packages.captures_iter(&said).map(|found| found[1].to_owned()).collect();
                return Ok(FileRun {
                    unfound,
                    ..FileRun::failing_to_load(Report::without_run(Ending::DoesNotCompile(said)))
                });
            }
        };
        if let Some(class) = replaced_driver(&program) {
            let said = format!("{class} is a name that the test runner needs for itself");
            return Ok(FileRun::failing_to_load(Report::without_run(Ending::DoesNotCompile(said))));
        }
        let drivers =
            Vec::from_iter(versions.iter().map(|version| format!("grade_{}", version.row))).join(",");
        let folder = package_folder(texts.get(job.file).map_or("", |text| text));
        let classes = classes_from(&program.folder.join(&folder), file_of(job.file));
        let mut command =
            program.command(Role::Submission, &[vec![drivers], classes].concat(), job.limits.each)?;
        // Build tools run tests with assertions on.
        command.argv.insert(1, "-ea".into());
        command.files = job.folder(&job.teachers_files);
        streamed::run(job, &mut job.sandbox.workbench(), &|_| command.clone())
    }
}

fn versions_in(text: &str) -> Vec<&'static Version> {
    VERSIONS
        .iter()
        .filter(|version| Regex::new(version.pattern).is_ok_and(|pattern| pattern.is_match(text)))
        .collect()
}

fn is_framework_jar(name: &str) -> bool {
    name.ends_with(".jar")
        && ["junit", "hamcrest", "opentest"].iter().any(|word| file_of(name).contains(word))
}

/// Adds the machine's JUnit, unless the problem has its own.
fn with_jars(source: &Source, versions: &[&Version], catalog: &Catalog) -> Result<Source> {
    let has_own =
        source.layout.given.iter().any(|name| is_framework_jar(name) && file_of(name).contains("junit"));
    let mut source = source.clone();
    for version in versions.iter().filter(|_| !has_own) {
        if !source.plan.libraries.iter().any(|row| row.id == version.row) {
            source.plan.libraries.push(catalog.by_id(version.row)?);
        }
    }
    Ok(source)
}

/// The folder of a source's package, such as `edu/cs1/` for the package `edu.cs1`.
fn package_folder(text: &str) -> String {
    static PACKAGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\A(?:\s+|//.*|(?s:/\*.*?\*/))*package\s+([^;\s]+)\s*;").expect("it is valid")
    });
    PACKAGE.captures(text).map_or(String::new(), |found| found[1].replace('.', "/") + "/")
}

/// `is_unwanted` is given each source's file name and its package's folder.
fn without_sources(source: Source, is_unwanted: impl Fn(&str, &str) -> bool) -> Source {
    let sources = source.files.iter().filter(|(name, _)| name.ends_with(".java"));
    let unwanted = sources
        .filter(|(name, bytes)| is_unwanted(file_of(name), &package_folder(&String::from_utf8_lossy(bytes))));
    source.without(&unwanted.map(|(name, _)| name.clone()).collect())
}

fn with_tests(job: &FileJob, texts: &BTreeMap<&str, String>, versions: &[&Version]) -> Result<Source> {
    let paths =
        BTreeMap::from_iter(texts.iter().map(|(name, text)| (*name, package_folder(text) + file_of(name))));
    let source = with_jars(job.source, versions, job.catalog)?;
    let mut source =
        without_sources(source, |name, folder| paths.values().any(|path| *path == format!("{folder}{name}")));
    source.layout.compiled = Some(compiled_files(&source).into_iter().cloned().collect());
    for (name, text) in texts {
        // A helper file is only put in its package's folder, so javac compiles it only if
        // the test file needs it.
        match *name == job.file {
            true => source.add_compiled(&paths[name], text.as_bytes()),
            false => drop(source.files.insert(paths[name].clone(), text.as_bytes().into())),
        }
    }
    let beside_test = paths.get(job.file).map_or("", |path| folder_of(path));
    for (name, content) in job.teachers_files.iter().filter(|(name, _)| !name.ends_with(".java")) {
        let bytes: std::sync::Arc<[u8]> = content.read(u64::MAX).unwrap_or_default().into();
        let resource = RESOURCE_FOLDERS.iter().find_map(|folder| name.strip_prefix(folder)).unwrap_or(name);
        let in_package = name.strip_prefix(folder_of(job.file)).map(|rest| format!("{beside_test}{rest}"));
        for path in [Some(resource.to_owned()), in_package].into_iter().flatten() {
            source.files.insert(format!("{RESOURCES}{path}"), bytes.clone());
            source.layout.class_path.retain(|_, other| *other != path);
            source.layout.class_path.insert(format!("{RESOURCES}{path}"), path);
        }
    }
    // A course's warning flags are meant for the student's code, which has already been built with them.
    source.plan.is_lenient = true;
    add_drivers(job, &mut source, versions)?;
    (source.layout.is_library, source.layout.start, source.entry) = (false, None, Some("grade_tests".into()));
    Ok(source)
}

/// The drivers are compiled apart, with only the problem's jars, so that one build serves a whole class.
fn add_drivers(job: &FileJob, source: &mut Source, versions: &[&Version]) -> Result<()> {
    let mut drivers = Source::new(Path::new("grade_tests.java"), source.language.clone(), BTreeMap::new());
    (drivers.plan, drivers.layout.is_library) = (source.plan.clone(), true);
    for (name, built_name) in &source.layout.class_path {
        if let Some(jar) =
            source.files.get(name).filter(|_| name.ends_with(".jar") && is_teachers(source, name))
        {
            drivers.files.insert(name.clone(), jar.clone());
            drivers.layout.class_path.insert(name.clone(), built_name.clone());
        }
    }
    drivers.add_compiled("grade_tests.java", include_bytes!("support/grade_tests.java"));
    for version in versions {
        drivers.add_compiled(&format!("grade_{}.java", version.row), version.driver.as_bytes());
    }
    let built = match job.builder.build(&drivers)? {
        BuildResult::Ready(program) => program.folder,
        BuildResult::Rejected(said) => {
            let error = Error::judge(format!("cannot compile against this JUnit:\n{said}"));
            return Err(error.help("give the problem all of JUnit's jars, or none"));
        }
    };
    for entry in built.read_dir().or_judge("read the JUnit driver")?.flatten() {
        if let Some(name) = entry.file_name().to_str().filter(|name| name.ends_with(".class")) {
            let bytes = std::fs::read(entry.path()).or_judge("read the JUnit driver")?;
            source.files.insert(format!("{DRIVERS}{name}"), bytes.into());
            source.layout.class_path.retain(|_, other| other != name);
            source.layout.class_path.insert(format!("{DRIVERS}{name}"), name.into());
        }
    }
    Ok(())
}

/// The class of a driver that javac has overwritten with one of the hand-in's.
fn replaced_driver(program: &Program) -> Option<&str> {
    program.source().files.iter().find_map(|(name, bytes)| {
        let class = name.strip_prefix(DRIVERS)?;
        (std::fs::read(program.folder.join(class)).ok()? != **bytes).then_some(class)
    })
}

fn is_teachers(source: &Source, name: &str) -> bool {
    source.layout.given.contains(name) || name.starts_with(RESOURCES)
}

#[test]
fn a_sources_package_and_its_junit_are_read_from_its_start() {
    assert_eq!(package_folder("// package no;\n/* package\n no; */ package a.b ;"), "a/b/");
    assert_eq!(package_folder("class A { String s = \"package a;\"; }"), "");
    let rows = |text| Vec::from_iter(versions_in(text).iter().map(|version| version.row));
    assert_eq!(
        [rows("import org.junit.*;"), rows("import org.junit.jupiter.api.Test;")],
        [["junit4"], ["junit5"]]
    );
}
