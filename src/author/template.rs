//! A new problem that already verifies, to be changed into the setter's own.

use super::draft::Draft;
use crate::error::{Error, Result};
use crate::problem::{embedded_files, folder, native};
use crate::program::Catalog;
use include_dir::{Dir, include_dir};
use std::path::Path;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/author/templates");
const LANGUAGES: [&str; 3] = ["rust", "cpp", "python3"];
const SCHEMA_FILE: &str = ".problem.schema.json";

#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Template {
    /// One right output, compared with the answer
    #[default]
    Batch,
    /// Many right outputs, judged by a checker program
    Checker,
    /// The submission talks to an interactor
    Interactive,
}

/// The reference is in the language named, or else in the first of ours that is installed.
pub fn new(template: Template, language: Option<&str>, catalog: &Catalog, destination: &Path) -> Result<()> {
    let offered: Vec<_> = LANGUAGES.iter().map(|id| catalog.by_id(id)).collect::<Result<_>>()?;
    let language = match language {
        Some(id) => catalog.by_id(id)?,
        None => offered.iter().find(|it| it.is_installed()).unwrap_or(&offered[0]).clone(),
    };
    if !LANGUAGES.contains(&&*language.id) {
        let help = format!("choose from {}, and replace the reference afterwards", LANGUAGES.join(", "));
        return Err(Error::input(format!("the templates have no reference in {}", language.name)).help(help));
    }
    let is_wanted =
        |name: &Path| folder::stem(name) != "reference" || language.is_source(&name.to_string_lossy());
    let (draft, kind) = (Draft::new(destination)?, format!("{template:?}").to_lowercase());
    let title = toml::Value::from(folder::file_name(destination));
    let root =
        TEMPLATES.get_dir(&kind).ok_or_else(|| Error::judge(format!("the template `{kind}` is missing")))?;
    for (name, bytes) in embedded_files(root).into_iter().filter(|(name, _)| is_wanted(name)) {
        let text = String::from_utf8_lossy(bytes).replace("\"{title}\"", &title.to_string());
        draft.write(&name.to_string_lossy(), text.replace("{title}", title.as_str().unwrap_or_default()))?;
    }
    draft.write(SCHEMA_FILE, format!("{:#}\n", native::schema()))?;
    draft.publish()
}
