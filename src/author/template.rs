//! Makes a new problem from a template. It passes `grade verify` as it is, and the setter then edits it.

use super::draft::Draft;
use crate::error::{Error, Result};
use crate::problem::{embedded_files, folder, native};
use crate::program::{Catalog, Language};
use clap::ValueEnum;
use include_dir::{Dir, include_dir};
use std::path::Path;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/author/templates");
/// The languages that a template's reference may be written in, in order of preference.
const LANGUAGES: [&str; 6] = ["rust", "cpp", "python3", "c", "java", "javascript"];
const SCHEMA_FILE: &str = ".problem.schema.json";

#[derive(Debug, Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Template {
    /// One right output, compared with the answer
    #[default]
    Batch,
    /// Many right outputs, judged by a checker program
    Checker,
    /// The submission talks to an interactor
    Interactive,
    /// A function to write, in any of six languages
    Function,
    /// pytest files
    Pytest,
    /// unittest files
    Unittest,
    /// JUnit 4 or 5 files
    Junit,
    /// `cargo test` files
    Cargo,
    /// GoogleTest files
    Gtest,
    /// Catch2 files
    Catch2,
    /// jest files
    Jest,
    /// Tests that a command runs and reports in JUnit XML
    Command,
    /// Tests of arguments, exit statuses and shell commands
    CommandLine,
    /// A query on SQLite
    Sql,
    /// A program that asks for its input, in any words
    Prompts,
    /// The course's own compiler flags
    CourseBuild,
    /// Points for rules and for style, beside the tests
    Checks,
}

/// Makes the problem's folder. The reference is in the language named, or else in the first of the template's
/// languages that is installed.
pub fn new(template: Template, language: Option<&str>, catalog: &Catalog, destination: &Path) -> Result<()> {
    let kind = template.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
    let root =
        TEMPLATES.get_dir(&kind).ok_or_else(|| Error::judge(format!("the template `{kind}` is missing")))?;
    let files = embedded_files(root);
    let is_reference = |name: &Path| folder::stem(name) == "reference" || name.starts_with("reference");
    let is_in = |name: &Path, language: &Language| {
        language.source_extensions().next() == Some(&folder::extension(name))
    };
    let mut offered: Vec<_> = LANGUAGES.iter().map(|id| catalog.by_id(id)).collect::<Result<_>>()?;
    offered.retain(|language| files.iter().any(|(name, _)| is_reference(name) && is_in(name, language)));
    let language = match language {
        Some(id) => Some(catalog.by_id(id)?),
        None => offered.iter().find(|language| language.is_installed()).or(offered.first()).cloned(),
    };
    if let Some(language) =
        language.as_ref().filter(|language| !offered.iter().any(|other| other.id == language.id))
    {
        let ids = Vec::from_iter(offered.iter().map(|language| &*language.id)).join(", ");
        let help = match ids.is_empty() {
            true => "leave out --language".into(),
            false => format!("choose from {ids}, and replace the reference afterwards"),
        };
        return Err(Error::input(format!("this template has no reference in {}", language.name)).help(help));
    }
    let is_wanted = |name: &Path| {
        let is_in_other_language =
            offered.iter().any(|other| is_in(name, other)) && !language.iter().any(|own| is_in(name, own));
        !is_reference(name) || !is_in_other_language
    };
    let draft = Draft::new(destination)?;
    let title = toml::Value::from(folder::file_name(destination));
    for (name, bytes) in files.into_iter().filter(|(name, _)| is_wanted(name)) {
        let text = String::from_utf8_lossy(bytes).replace("\"{title}\"", &title.to_string());
        draft.write(&name.to_string_lossy(), text.replace("{title}", title.as_str().unwrap_or_default()))?;
    }
    draft.write(SCHEMA_FILE, format!("{:#}\n", native::schema()))?;
    draft.publish()
}
