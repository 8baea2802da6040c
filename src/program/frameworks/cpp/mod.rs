//! GoogleTest and Catch2. A test file is linked with the program's object, the teacher's other sources, and a
//! `main` of ours that reports each test.

mod objects;

use super::file_job::Files;
use super::report::{Ending, FileRun, Report};
use super::{FileJob, Framework, OUR_FOLDER, UnitTestSetup, streamed};
use crate::error::{Error, Result};
use crate::files::{Content, Digest};
use crate::program::language::extension;
use crate::program::source::compiled_files;
use crate::program::source::names::{file_of, folder_of};
use crate::program::{Catalog, Purpose, Source};
use crate::sandbox::Role;
use crate::text::messages::message;
use objects::{Compiler, Preprocessed};
use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

const LANGUAGE: &str = "cpp";
const SOURCES: [&str; 3] = ["cpp", "cc", "cxx"];
const HEADERS: [&str; 4] = ["h", "hpp", "hh", "hxx"];
static DEFINES_TESTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\s*\w*(TEST|SCENARIO)\w*\s*\("));

#[derive(Clone, Copy, PartialEq)]
pub enum Cpp {
    Gtest,
    Catch2,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    extension(name).is_some_and(|own| extensions.contains(&own))
}

/// A teacher may keep a copy of Catch2 among the tests.
fn is_of_catch(name: &str) -> bool {
    ["catch.hpp", "catch_amalgamated.hpp", "catch_amalgamated.cpp"].contains(&file_of(name))
}

impl Framework for Cpp {
    fn language(&self) -> Option<&'static str> {
        Some(LANGUAGE)
    }

    fn ubuntu_packages(&self) -> &'static [&'static str] {
        if *self == Cpp::Gtest { &["libgtest-dev", "libgmock-dev"] } else { &["catch2"] }
    }

    fn may_hold_tests(&self, name: &str) -> bool {
        has_extension(name, &SOURCES) && !is_of_catch(name)
    }

    /// A header at the top of `tests/` declares what students write.
    fn is_needed_to_build(&self, name: &str) -> bool {
        has_extension(name, &HEADERS)
            && !name.contains('/')
            && !is_of_catch(name)
            && !name.to_lowercase().contains("test")
    }

    fn library(&self, source: Source, setup: &UnitTestSetup, _: &Catalog) -> Result<Source> {
        let mut source = setup.name_main_file(source).built_for(Purpose::Library);
        let compiled = compiled_files(&source)
            .into_iter()
            .filter(|name| source.language.is_source(name) && !is_of_catch(name));
        source.layout.compiled = Some(compiled.cloned().collect());
        // A program may lie wholly in its headers.
        if source.layout.compiled.as_ref().is_some_and(BTreeSet::is_empty) {
            source.add_compiled("grade_nothing.cpp", b"");
        }
        Ok(source)
    }

    fn empty_program(&self) -> Option<(&'static str, &'static str)> {
        Some(("grade_nothing.cpp", ""))
    }

    fn run(&self, job: &FileJob) -> Result<FileRun> {
        let mut texts = BTreeMap::new();
        for ending in SOURCES {
            texts.extend(job.texts(&format!(".{ending}"))?);
        }
        if !texts.get(job.file).is_some_and(|text| DEFINES_TESTS.is_match(text)) {
            return Ok(FileRun::default());
        }
        let compiler = Compiler::new(job, LANGUAGE)?;
        let executable = match self.build(job, &compiler, &texts)? {
            Ok(executable) => executable,
            Err(said) => return self.not_compiled(job.file, said),
        };

        let mut command = compiler.toolchain.command("", &[], Role::Submission, job.limits.each)?;
        command.argv = vec![format!("{OUR_FOLDER}tests")];
        command.files = job.folder(&job.teachers_files);
        command.files.push((command.argv[0].clone(), executable.content.clone()));
        let launcher = |left_out: &BTreeSet<String>| {
            let mut command = command.clone();
            command.argv.extend(self.arguments(left_out));
            command
        };
        streamed::run(job, &mut job.sandbox.workbench(), &launcher)
    }

    /// A program in C is built with no sight of the C++ compiler.
    fn tools(&self, job: &FileJob) -> Result<Option<Digest>> {
        Ok(Some(Compiler::new(job, LANGUAGE)?.digest()))
    }
}

impl Cpp {
    /// `texts` are the teacher's sources. The inner error is the compiler's message.
    fn build(
        self,
        job: &FileJob,
        compiler: &Compiler,
        texts: &BTreeMap<&str, String>,
    ) -> Result<Result<crate::sandbox::Output, String>> {
        // With this line, the whole of Catch2 would be compiled again with each program's headers.
        let asks_for_main = pattern(r"(?m)^[ \t]*#[ \t]*define[ \t]+CATCH_CONFIG_MAIN\b.*$");
        let mut teachers_files = job.teachers_files.clone();
        teachers_files
            .insert(job.file.into(), asks_for_main.replace(&texts[job.file], "").as_bytes().to_vec().into());
        let files = job.folder(&teachers_files);

        let is_helper = |name: &str, text: &str| {
            is_of_catch(name) || !DEFINES_TESTS.is_match(text) && !text.contains("CATCH_CONFIG_")
        };
        let helpers = texts.iter().filter(|(name, text)| is_helper(name, text)).map(|(name, _)| *name);
        let sources = Vec::from_iter(std::iter::once(job.file).chain(helpers));
        let (mut objects, mut headers) = (Vec::new(), Vec::new());
        for name in &sources {
            let object = match compiler.preprocess(name, &files)? {
                Ok(Preprocessed { digest, headers: own }) => {
                    headers.extend(own);
                    compiler.object(name, &files, &[], digest)?
                }
                Err(said) => Err(said),
            };
            match object {
                Ok(object) => objects.push(object),
                Err(said) => return Ok(Err(said)),
            }
        }

        let (ours, libraries) = self.reporter(job, compiler, &headers, &files)?;
        // The first `main` wins: the teacher's, or else ours, and never the program's.
        let defines_main = pattern(r"\bint\s+main\s*\(");
        let has_main = sources.iter().any(|name| !is_of_catch(name) && defines_main.is_match(&texts[name]));
        objects.insert(if has_main { objects.len() } else { 0 }, ours);
        objects.push(job.program.folder.join("main"));
        compiler.link(&objects, libraries)
    }

    /// The object with our `main` and listener, and the libraries that the framework needs. `headers` are those
    /// that the tests include.
    fn reporter(
        self,
        job: &FileJob,
        compiler: &Compiler,
        headers: &[String],
        files: &Files,
    ) -> Result<(std::path::PathBuf, &'static [&'static str])> {
        let header = |endings: &[&str]| {
            headers.iter().find(|path| endings.iter().any(|ending| path.ends_with(ending)))
        };
        let unused = || {
            Error::input(format!("{} does not include {}", job.file, job.setup.framework))
                .help("check `framework` under [unit_tests]")
        };
        let (main, define, libraries, mut own): (&[u8], String, &[&str], Files) = match self {
            Cpp::Gtest => {
                header(&["gtest/gtest.h"]).ok_or_else(unused)?;
                let main = include_bytes!("../support/gtest_main.cpp");
                match header(&["gmock/gmock.h"]) {
                    Some(_) => (main, "-DGRADE_GMOCK".into(), &["-lgmock", "-lgtest"], Files::new()),
                    None => (main, "-UGRADE_GMOCK".into(), &["-lgtest"], Files::new()),
                }
            }
            Cpp::Catch2 => {
                let main = include_bytes!("../support/catch2_main.cpp");
                match header(&["catch.hpp", "catch_amalgamated.hpp"]) {
                    Some(path) => {
                        let own = files
                            .iter()
                            .filter(|(name, _)| crate::program::joined("", path).as_ref() == Some(name));
                        (
                            main,
                            format!(
                                "-DGRADE_CATCH=\"{}\"",
                                crate::program::joined("", path).as_ref().unwrap_or(path)
                            ),
                            &[],
                            own.cloned().collect(),
                        )
                    }
                    None => {
                        header(&["catch2/catch_test_macros.hpp"]).ok_or_else(unused)?;
                        (main, "-DGRADE_CATCH=<catch2/catch_all.hpp>".into(), &["-lCatch2"], Files::new())
                    }
                }
            }
        };
        let digest = Digest::of(&(
            main,
            &define,
            Vec::from_iter(own.iter().map(|(_, content)| content.digest().ok())),
        ));
        let ours = [("grade_main.cpp", main), ("channel.hpp", include_bytes!("../support/channel.hpp"))];
        own.extend(ours.map(|(name, bytes)| (name.into(), Content::from(bytes.to_vec()))));
        match compiler.object("grade_main.cpp", &own, &[define], digest)? {
            Ok(object) => Ok((object, libraries)),
            Err(said) => {
                Err(Error::judge(format!("this copy of {} cannot be used:\n{said}", job.setup.framework)))
            }
        }
    }

    fn not_compiled(self, file: &str, said: String) -> Result<FileRun> {
        let unfound = pattern(r"fatal error: '?([\w./+-]+)(?:: No such file|' file not found)")
            .captures(&said)
            .map(|found| found[1].to_owned());
        let is_of_framework =
            |name: &String| ["gtest/", "gmock/", "catch2/"].iter().any(|folder| name.starts_with(folder));
        if let Some(name) = unfound.as_ref().filter(|name| is_of_framework(name)) {
            let install =
                if self == Cpp::Gtest { message!("install-gtest") } else { message!("install-catch2") };
            return Err(Error::judge(message!("machine-lacks", what = name)).help(install));
        } else if let Some(found) = pattern(r"cannot find -l(gtest|gmock|Catch2)").captures(&said) {
            return Err(crate::program::shell_line::machine_lacks(&format!("the library {}", &found[1])));
        }
        let module = unfound.as_ref().and_then(|name| name.rsplit_once('.')).map(|(stem, _)| {
            let folder = if stem.starts_with('.') { folder_of(file) } else { "" };
            // A path that leaves the hand-in's folder has no dotted name.
            crate::program::joined(folder, stem).map_or(stem.into(), |path| path.replace('/', "."))
        });
        let run = FileRun::failing_to_load(Report::without_run(Ending::DoesNotCompile(said)));
        Ok(FileRun { unfound: Vec::from_iter(module), ..run })
    }

    fn arguments(self, left_out: &BTreeSet<String>) -> Vec<String> {
        match self {
            Cpp::Gtest => {
                vec![format!("--gtest_filter=*-{}", Vec::from_iter(left_out.iter().cloned()).join(":"))]
            }
            Cpp::Catch2 => {
                let special = pattern(r#"[\\,\[\]*"~]"#);
                let names = left_out.iter().map(|name| format!("~\"{}\"", special.replace_all(name, r"\$0")));
                // Any filter lets the hidden tests in, unless it names them too.
                let filter = names.chain((!left_out.is_empty()).then(|| "~[.]".into()));
                ["--out", "/dev/null", "--order", "decl"]
                    .map(String::from)
                    .into_iter()
                    .chain(filter)
                    .collect()
            }
        }
    }
}
