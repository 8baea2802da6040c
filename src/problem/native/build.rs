//! `[build.LANGUAGE]`, in `problem.toml` and in `assignment.toml`.

use super::ManifestFile;
use crate::error::Result;
use crate::problem::{Problem, folder};
use crate::program::{Catalog, CourseBuild};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

/// How the course builds programs in one language.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BuildTable {
    /// In place of grade's standard, warning and optimisation flags.
    #[schemars(with = "Option<String>")]
    flags: Option<Spanned<String>>,
    /// For C and C++: a name such as "pthread", or the path of a .a or .o file.
    #[schemars(with = "Option<Vec<String>>")]
    libraries: Option<Vec<Spanned<String>>>,
    /// For Java: the paths of jars.
    #[schemars(with = "Option<Vec<String>>")]
    jars: Option<Vec<Spanned<String>>>,
    /// For C and C++: the target of a Makefile that must build the program.
    #[schemars(with = "Option<String>")]
    make: Option<Spanned<String>>,
}

pub type BuildTables = BTreeMap<Spanned<String>, BuildTable>;

/// Adds the builds in `tables`, which take precedence over any that the problem already has. With
/// `spares_examples`, they are not used for the problem's own solutions.
pub fn add_builds(
    problem: &mut Problem,
    tables: &BuildTables,
    file: &ManifestFile,
    spares_examples: bool,
) -> Result<()> {
    if tables.is_empty() {
        return Ok(());
    }
    let catalog = Catalog::load(file.user_files)?;
    for (id, table) in tables {
        let language =
            catalog.by_id(id.get_ref()).map_err(|error| error.at(&file.path, &file.text, id.span()))?;
        let refuse = |value: Option<&Spanned<String>>, fits: bool, fault: &str| match value {
            Some(value) if !fits => Err(file.blame(value, fault)),
            _ => Ok(()),
        };
        let [libraries, jars] =
            [&table.libraries, &table.jars].map(|list| list.as_deref().unwrap_or_default());
        let has_make = language.tools.contains_key("make");
        refuse(
            table.flags.as_ref(),
            language.is_compiled(),
            &format!("{} has no compiler to take flags", language.name),
        )?;
        refuse(
            table.flags.as_ref(),
            table.flags.iter().all(|flags| shlex::split(flags.get_ref()).is_some()),
            "a quote is not closed",
        )?;
        refuse(libraries.first(), has_make, "`libraries` is for C and C++")?;
        refuse(jars.first(), language.jar_flags.is_some(), "`jars` is for Java")?;
        refuse(table.make.as_ref(), has_make, "`make` is for C and C++")?;
        refuse(
            table.make.as_ref(),
            table.flags.is_none() && libraries.is_empty(),
            "with `make`, the Makefile has the flags and libraries",
        )?;
        refuse(
            table.make.as_ref(),
            problem.spec.kind.signature().is_none(),
            "a function is built with a driver, and not with `make`",
        )?;

        let is_name = |library: &&Spanned<String>| {
            let text = library.get_ref();
            text.chars().all(|character| character.is_ascii_alphanumeric() || "_+-.".contains(character))
                && !text.ends_with(".a")
                && !text.ends_with(".o")
        };
        let (names, paths): (Vec<_>, Vec<_>) = libraries.iter().partition(is_name);
        for value in paths.into_iter().chain(jars) {
            let path = file.folder.join(value.get_ref());
            refuse(Some(value), path.is_file(), &format!("there is no {}", path.display()))?;
            refuse(
                Some(value),
                ["a", "o", "jar"].contains(&&*folder::extension(&path)),
                "expected a .a, .o or .jar file",
            )?;
            let shared = problem.spec.includes_for(&language).to_vec();
            problem
                .spec
                .includes
                .entry(language.id.clone())
                .or_insert(shared)
                .push((folder::file_name(&path), path));
        }
        let build = CourseBuild {
            flags: table.flags.clone().map(Spanned::into_inner),
            libraries: names.iter().map(|name| name.get_ref().trim_start_matches("-l").into()).collect(),
            make: table.make.clone().map(Spanned::into_inner),
            spares_examples,
        };
        problem.spec.builds.insert(0, (language.id.clone(), build));
    }
    Ok(())
}
