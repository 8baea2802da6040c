//! What the editor offers for a problem: a file for each language, with any starter code.

use crate::engine::Job;
use crate::error::Result;
use crate::files::config;
use crate::problem::{Problem, folder};
use crate::program::Language;
use crate::program::driver::Dialect;
use crate::program::find::WantedProblem;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(serde::Serialize)]
pub struct Editor {
    /// The name under which the editor's text is handed in.
    pub file: String,
    pub label: String,
    pub code: String,
}

/// The files in the problem's `starter` folder, by name.
pub fn starter_files(problem: &Problem) -> Result<Vec<(String, PathBuf)>> {
    folder::files(&problem.metadata.folder.join("starter"))
}

pub fn all_for(job: &Job, problem: &Problem, wanted: &WantedProblem) -> Result<Vec<Editor>> {
    let (catalog, starters) = (&job.judge.catalog, starter_files(problem)?);
    let starter = |fits: &dyn Fn(&str) -> bool| {
        let (name, path) = starters.iter().find(|(name, _)| fits(name))?;
        Some((name.clone(), config::read(path, &job.user_files).ok()?))
    };
    if let Some(expected) = &wanted.whole {
        let names = expected.0.iter().chain(starters.iter().map(|(name, _)| name));
        let sources =
            std::collections::BTreeSet::from_iter(names.filter(|name| catalog.by_file_name(name).is_some()));
        let editor = |file: &String| {
            let code = starter(&|name| name == file).unwrap_or_default().1;
            Editor { file: file.clone(), label: file.clone(), code }
        };
        return Ok(sources.into_iter().map(editor).collect());
    }
    let editor = |plain: &Arc<Language>| {
        let extension = plain.extensions.first().filter(|_| !plain.is_internal)?;
        let language = catalog.allowed_variant(plain, &wanted.languages);
        let is_allowed =
            wanted.languages.is_empty() || wanted.languages.iter().any(|id| language.answers_to(id));
        (is_allowed && (job.is_remote() || job.judge.builder.ensure_installed(&language).is_ok()))
            .then_some(())?;
        let module = wanted.module_file.clone().filter(|file| plain.is_source(file));
        let of_teacher =
            starter(&|name| module.as_ref().map_or(plain.is_source(name), |module| name == module));
        let of_function = wanted.function.as_ref().map(|signature| Dialect::of(plain)?.starter(signature));
        let (file, code) = match (of_teacher, of_function) {
            (Some(starter), _) => starter,
            // A function cannot be called in a language that has no starter code.
            (None, Some(starter)) => starter?,
            (None, None) => (module.unwrap_or(format!("main.{extension}")), String::new()),
        };
        Some(Editor { file, label: language.name.clone(), code })
    };
    let mut editors = Vec::from_iter(catalog.languages.iter().filter_map(editor));
    editors.sort_by(|one, other| one.label.cmp(&other.label));
    Ok(editors)
}
