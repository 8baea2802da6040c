//! jest, which runs in the hand-in's folder through `support/run_jest.cjs`.

use super::report::FileRun;
use super::{FileJob, Framework, OUR_FOLDER, UnitTestSetup, streamed};
use crate::error::{Error, Result};
use crate::program::source::names::{file_of, is_called_test, is_in_test_folder};
use crate::program::{Catalog, Purpose, Source};
use crate::sandbox::{End, Role};
use crate::text::messages::message;
use regex_lite::Regex;
use serde_json::json;

/// The driver's exit status if it finds no jest.
const NOT_INSTALLED: i32 = 97;
const MANIFEST: &str = "package.json";
const START: &str = r#"/bin/sh -c 'exec "$@" 3<&0 </dev/null' sh {node} --no-warnings --experimental-vm-modules --max-old-space-size={heap_mb}"#;

pub struct Jest;

impl Framework for Jest {
    fn language(&self) -> Option<&'static str> {
        Some("javascript")
    }

    fn module_extension(&self) -> Option<&'static str> {
        Some("js")
    }

    fn ubuntu_packages(&self) -> &'static [&'static str] {
        &["jest"]
    }

    fn may_hold_tests(&self, name: &str) -> bool {
        let is_script = [".js", ".cjs", ".mjs"].iter().any(|ending| name.ends_with(ending));
        is_script
            && (is_called_test(name) || is_in_test_folder(name))
            && !UnitTestSetup::is_framework_setting(name)
    }

    /// jest may transform a source before Node.js sees it, so only jest can say whether the source is sound.
    fn library(&self, source: Source, setup: &UnitTestSetup, catalog: &Catalog) -> Result<Source> {
        Ok(Source {
            language: catalog.by_id("jest")?,
            ..setup.name_main_file(source).built_for(Purpose::Unbuilt)
        })
    }

    fn empty_program(&self) -> Option<(&'static str, &'static str)> {
        Some(("grade_nothing.js", ""))
    }

    fn run(&self, job: &FileJob) -> Result<FileRun> {
        let mut teachers_files = job.teachers_files.clone();
        let teachers = || job.teachers_files.keys().chain(&job.source.layout.given);
        let has = |start: &str| teachers().any(|name| file_of(name) == name && name.starts_with(start));
        let has_config = has("jest.config.")
            || job.texts(MANIFEST)?.get(MANIFEST).is_some_and(|text| text.contains("\"jest\": {"));
        // Without Babel, jest takes `import` only in a package of modules.
        let imports =
            Regex::new(r"(?m)^import\b").expect("it is valid").is_match(&job.texts(job.file)?[job.file]);
        if !has(MANIFEST) {
            let is_module = imports && !has("babel.config.") && !has(".babelrc");
            let manifest = json!({"type": if is_module { "module" } else { "commonjs" }});
            teachers_files.insert(MANIFEST.into(), manifest.to_string().into_bytes().into());
        }

        let [driver, settings_file] =
            ["run_jest.cjs", "settings.json"].map(|name| format!("{OUR_FOLDER}{name}"));
        let mut command =
            job.program.command_for(&format!("{START} {driver}"), Role::Submission, job.limits.each)?;
        command.files = job.folder(&teachers_files);
        command.files.push((driver, include_bytes!("support/run_jest.cjs").to_vec().into()));
        command.files.push((
            settings_file,
            json!({"file": job.file, "hasConfig": has_config}).to_string().into_bytes().into(),
        ));
        let run = streamed::run(job, &mut job.sandbox.workbench(), &|_| command.clone())?;
        // A program can choose that status too, so the language's own check has the last word.
        if run.not_loaded.as_ref().is_some_and(|report| report.outcome.end == End::Exited(NOT_INSTALLED)) {
            let lack =
                |_| Error::judge(message!("machine-lacks", what = "jest")).help(message!("install-jest"));
            job.builder.ensure_working(&job.source.language).map_err(lack)?;
        }
        Ok(run)
    }
}
