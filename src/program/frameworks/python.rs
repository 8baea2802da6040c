//! pytest and unittest, which run in the hand-in's folder through `support/run_tests.py`.

use super::report::FileRun;
use super::{FileJob, Framework, OUR_FOLDER, UnitTestSetup, streamed};
use crate::error::Result;
use crate::program::source::names::file_of;
use crate::program::{Catalog, Source};
use crate::sandbox::Role;
use serde_json::json;

pub const LANGUAGE: &str = "python3";

#[derive(PartialEq)]
pub enum Python {
    Pytest,
    Unittest,
}

impl Framework for Python {
    fn language(&self) -> Option<&'static str> {
        Some(LANGUAGE)
    }

    fn module_extension(&self) -> Option<&'static str> {
        Some("py")
    }

    fn ubuntu_packages(&self) -> &'static [&'static str] {
        &["python3-pytest"]
    }

    fn may_hold_tests(&self, name: &str) -> bool {
        name.ends_with(".py") && !["conftest.py", "__init__.py"].contains(&file_of(name))
    }

    fn library(&self, source: Source, setup: &UnitTestSetup, catalog: &Catalog) -> Result<Source> {
        let language =
            if *self == Python::Pytest { catalog.by_id("pytest")? } else { source.language.clone() };
        Ok(Source { language, ..setup.name_main_file(source) })
    }

    fn empty_program(&self) -> Option<(&'static str, &'static str)> {
        Some(("grade_nothing.py", ""))
    }

    fn run(&self, job: &FileJob) -> Result<FileRun> {
        let [driver, settings_file] =
            ["run_tests.py", "settings.json"].map(|name| format!("{OUR_FOLDER}{name}"));
        let settings = json!({
            "framework": job.setup.framework,
            "file": job.file,
            "module": job.setup.module,
            "folders": job.source.layout.search_folders,
            "teachers_files": Vec::from_iter(job.teachers_files.keys().chain(&job.source.layout.given)),
        });
        let mut command =
            job.program.command_for(&format!("{{python}} -B {driver}"), Role::Submission, job.limits.each)?;
        command.files = job.folder(&job.teachers_files);
        command.files.push((driver, include_bytes!("support/run_tests.py").to_vec().into()));
        command.files.push((settings_file, settings.to_string().into_bytes().into()));
        streamed::run(job, &mut job.sandbox.workbench(), &|_| command.clone())
    }
}
