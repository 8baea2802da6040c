//! The known languages: the built-in rows with the user's own laid over them.

use super::migration::{self, FORMAT};
use super::{Language, extension};
use crate::error::{Error, Result};
use crate::files::{UserFiles, config};
use crate::text::messages::message;
use crate::text::suggest;
use etcetera::BaseStrategy;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use toml::{Table, Value};

/// Keys that say how a language is chosen. A row does not inherit them from the row that it is `like`.
const NOT_INHERITED: [&str; 7] =
    ["aliases", "extensions", "shebang", "project_file", "newer", "older", "newest_values"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LanguagesFile<Row> {
    format: Option<u32>,
    #[serde(default = "BTreeMap::new")]
    languages: BTreeMap<String, Row>,
}

#[derive(Clone)]
pub struct Catalog {
    /// The user's rows come first, so that they win when two rows claim the same file extension.
    pub languages: Vec<Arc<Language>>,
}

impl Catalog {
    pub fn load(user_files: &UserFiles) -> Result<Catalog> {
        static BUILT_IN: OnceLock<Result<Catalog>> = OnceLock::new();
        match user_file() {
            None => BUILT_IN.get_or_init(|| Catalog::with_rows_of(None, user_files)).clone(),
            path => Catalog::with_rows_of(path, user_files),
        }
    }

    fn with_rows_of(path: Option<PathBuf>, user_files: &UserFiles) -> Result<Catalog> {
        let built_in = Path::new("the built-in languages.toml");
        let mut rows =
            config::parse_toml::<LanguagesFile<Table>>(built_in, include_str!("languages.toml"), FORMAT)?
                .languages;
        let mut own = Vec::new();
        if let Some(path) = &path {
            for (id, row) in read_rows(path, user_files)? {
                own.extend(row.contains_key("extensions").then(|| id.clone()));
                overlay(rows.entry(id).or_default(), row);
            }
        }
        let blame = |id: &str, message: String| {
            let file = path.as_deref().unwrap_or(built_in).display();
            Error::input(format!("{file}: language `{id}`: {message}"))
        };
        let mut languages = Vec::new();
        for id in rows.keys() {
            let language = resolve(id, &rows).map_err(|message| blame(id, message))?;
            // The built-in patterns are covered by tests, and compiling them would slow each start.
            if path.is_some() {
                super::crash::check_patterns(&language).map_err(|message| blame(id, message))?;
            }
            languages.push(Arc::new(language));
        }
        languages.sort_by_key(|language| !own.contains(&language.id));
        Ok(Catalog { languages })
    }

    pub fn by_id(&self, id: &str) -> Result<Arc<Language>> {
        let wanted = id.to_lowercase();
        let found = self.languages.iter().find(|language| language.id.to_lowercase() == wanted);
        found
            .or_else(|| self.languages.iter().find(|language| language.aliases.contains(&wanted)))
            .cloned()
            .ok_or_else(|| {
                let ids = self.languages.iter().map(|language| language.id.as_str());
                Error::input(message!("unknown-language-id", id = id)).help(suggest(id, ids))
            })
    }

    /// Letter case matters only where it tells two languages apart, as with `.c` and `.C`.
    pub fn by_file_name(&self, file: &str) -> Option<Arc<Language>> {
        let found = extension(file)?;
        let claiming = |wanted: &str| {
            self.languages.iter().find(|language| language.extensions.iter().any(|e| e == wanted))
        };
        claiming(found).or_else(|| claiming(&found.to_lowercase())).cloned()
    }

    /// If `allowed` has a variant of the language and not the language itself, such as `cpp20` for
    /// a `.cpp` file, that variant is meant.
    pub fn allowed_variant(&self, language: &Arc<Language>, allowed: &[String]) -> Arc<Language> {
        let is_allowed = allowed.iter().any(|id| language.answers_to(id));
        let mut variants = allowed.iter().filter_map(|id| self.by_id(id).ok());
        let variant =
            variants.find(|variant| variant.answers_to(&language.id) && variant.project_file.is_none());
        variant.filter(|_| !is_allowed).unwrap_or_else(|| language.clone())
    }

    pub fn by_shebang(&self, start: &[u8]) -> Option<Arc<Language>> {
        let line = String::from_utf8_lossy(start.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?);
        self.languages
            .iter()
            .find(|language| language.shebang.as_ref().is_some_and(|word| line.contains(word)))
            .cloned()
    }
}

fn read_rows(path: &Path, user_files: &UserFiles) -> Result<BTreeMap<String, Table>> {
    let text = config::read(path, user_files)?;
    let mut file: LanguagesFile<Table> = config::parse_toml(path, &text, FORMAT)?;
    let mut checked = text.clone();
    if file.format.unwrap_or(1) == 1 {
        let before = file.languages.clone();
        file.languages.values_mut().for_each(migration::from_format_1);
        if file.languages != before {
            checked = toml::to_string(&BTreeMap::from([("languages", &file.languages)]))
                .map_err(Error::internal)?;
        }
    }
    // Parsing the text as `Language` rows finds each mistake while its place in the file is still known.
    config::parse_toml::<LanguagesFile<Language>>(path, &checked, FORMAT)?;
    Ok(file.languages)
}

fn user_file() -> Option<PathBuf> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.config_dir().join("grade/languages.toml"));
    let named = std::env::var_os("GRADE_LANGUAGES").filter(|file| !file.is_empty());
    named.map(PathBuf::from).or_else(|| usual().filter(|path| config::is_present(path)))
}

/// Tables are merged one level down, so `tools.cxx` replaces one tool and keeps the others.
fn overlay(base: &mut Table, changes: Table) {
    for (key, value) in changes {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(old)), Value::Table(new)) => old.extend(new),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

fn resolve(id: &str, rows: &BTreeMap<String, Table>) -> Result<Language, String> {
    let mut lineage = vec![&rows[id]];
    while let Some(parent) = lineage.last().and_then(|row| row.get("like")?.as_str()) {
        let unknown = || {
            format!(
                "its `like` key names `{parent}`, which is unknown; {}",
                suggest(parent, rows.keys().map(|id| &**id))
            )
        };
        lineage.push(rows.get(parent).ok_or_else(unknown)?);
        if lineage.len() > rows.len() {
            return Err("its `like` keys go round in a circle".into());
        }
    }
    let mut merged = Table::new();
    for row in lineage.iter().rev() {
        merged.retain(|key, _| !NOT_INHERITED.contains(&key));
        // `course_compile` and `kept_flags` go with the parent's `compile`, so a row with its own `compile`
        // does not inherit them.
        merged.retain(|key, _| {
            !row.contains_key("compile") || !["course_compile", "kept_flags"].contains(&key)
        });
        overlay(&mut merged, (*row).clone());
    }
    let mut language: Language =
        merged.try_into().map_err(|error: toml::de::Error| error.message().to_owned())?;
    language.id = id.to_owned();
    if let Some(listed) = lineage.iter().find_map(|row| row.get("extensions")?.as_array()) {
        language.inherited_extensions = listed.iter().filter_map(Value::as_str).map(Into::into).collect();
    }
    if !lineage[0].contains_key("name") {
        language.name = id.to_owned();
    }
    if language.run.is_empty() {
        return Err("it needs a `run` command".into());
    }
    if !language.bonus.is_sane() {
        return Err("a bonus factor must be from 1 to 1000, and an extra from 0 to 1000000".into());
    }
    Ok(language)
}

#[test]
fn every_built_in_pattern_compiles() {
    for language in Catalog::load(&Default::default()).unwrap().languages {
        assert_eq!(super::crash::check_patterns(&language), Ok(()), "{}", language.id);
    }
}
