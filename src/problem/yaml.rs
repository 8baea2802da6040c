//! Reads YAML as loosely as real packages write it.

use crate::error::{Error, Result};
use crate::files::{UserFiles, config};
use crate::text::fill_constants;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A YAML value, with the file and the key that it came from, for error messages.
#[derive(Clone)]
pub struct Yaml {
    pub file: PathBuf,
    key: String,
    pub value: Value,
}

impl Yaml {
    /// A missing or empty file has no keys.
    pub fn read(file: &Path, constants: &BTreeMap<String, String>, user_files: &UserFiles) -> Result<Yaml> {
        let text = if file.exists() {
            fill_constants(&config::read(file, user_files)?, constants)
        } else {
            String::new()
        };
        Self::parse(file, &text, serde_saphyr::Options::default())
    }

    /// Reads a file as BAPCtools does: `yes` and `n` are strings and not booleans, and an item of a list
    /// may have an empty key.
    pub fn read_as_bapctools(file: &Path, user_files: &UserFiles) -> Result<Yaml> {
        let keyless = regex_lite::Regex::new(r"(?m)^( *- +)(?:~|null)? *:( |$)").expect("it is valid");
        let text = keyless.replace_all(&config::read(file, user_files)?, "$1'':$2").into_owned();
        Self::parse(file, &text, serde_saphyr::options! { strict_booleans: true })
    }

    /// Reads a file as YAML 1.2, in which `yes` and `on` are strings.
    pub fn read_strictly(file: &Path, user_files: &UserFiles) -> Result<Yaml> {
        Self::parse(file, &config::read(file, user_files)?, serde_saphyr::options! { strict_booleans: true })
    }

    fn parse(file: &Path, text: &str, options: serde_saphyr::Options) -> Result<Yaml> {
        let is_blank =
            text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#') || line == "---");
        let value =
            if is_blank { Ok(Value::Null) } else { serde_saphyr::from_str_with_options(text, options) };
        let value =
            value.map_err(|cause| Error::input(format!("{} is not valid YAML: {cause}", file.display())))?;
        let yaml = Yaml { file: file.into(), key: String::new(), value };
        if yaml.is_set() && !yaml.value.is_object() {
            return Err(Error::input(format!("{} must hold `key: value` lines", file.display())));
        }
        Ok(yaml)
    }

    /// Wraps a value as if it had been read from `file`, which need not exist.
    pub fn of(file: &Path, value: Value) -> Yaml {
        Yaml { file: file.into(), key: String::new(), value }
    }

    pub fn items(&self) -> Vec<Yaml> {
        let item = |(at, value): (usize, &Value)| Yaml {
            file: self.file.clone(),
            key: format!("{}[{at}]", self.key),
            value: value.clone(),
        };
        self.value.as_array().into_iter().flatten().enumerate().map(item).collect()
    }

    pub fn get(&self, key: &str) -> Yaml {
        let path = if self.key.is_empty() { key.to_owned() } else { format!("{}.{key}", self.key) };
        Yaml { file: self.file.clone(), key: path, value: self.value.get(key).cloned().unwrap_or_default() }
    }

    pub fn entries(&self) -> Vec<(String, Yaml)> {
        let keys = self.value.as_object().into_iter().flat_map(|map| map.keys());
        keys.map(|key| (key.clone(), self.get(key))).collect()
    }

    pub fn is_set(&self) -> bool {
        !self.value.is_null()
    }

    /// This value if it is set, and else the other.
    pub fn or(self, other: Yaml) -> Yaml {
        if self.is_set() { self } else { other }
    }

    pub fn blame(&self, message: impl std::fmt::Display) -> Error {
        Error::input(format!("{}: `{}`: {message}", self.file.display(), self.key))
    }

    pub fn text(&self) -> Option<String> {
        scalar(&self.value)
    }

    pub fn number(&self) -> Result<Option<f64>> {
        let number =
            self.text().and_then(|text| text.trim().parse().ok()).filter(|number: &f64| number.is_finite());
        if self.is_set() && number.is_none() { Err(self.blame("expected a number")) } else { Ok(number) }
    }

    /// Reads the value as a number, and has `convert` turn it into a limit.
    pub fn limit<T>(&self, convert: impl Fn(f64) -> Result<T, String>) -> Result<Option<T>> {
        self.number()?.map(|number| convert(number).map_err(|cause| self.blame(cause))).transpose()
    }

    /// The words of a value that is either a list or a string of words.
    pub fn words(&self) -> Result<Vec<String>> {
        let words = match &self.value {
            Value::Null => Some(Vec::new()),
            Value::Array(items) => items.iter().map(scalar).collect(),
            other => scalar(other).map(|text| text.split_whitespace().map(Into::into).collect()),
        };
        words.ok_or_else(|| self.blame("expected a string or a list of strings"))
    }

    /// A range of scores, written as one number or as the lowest and the highest.
    pub fn range(&self) -> Result<Option<(f64, f64)>> {
        let numbers: Option<Vec<f64>> = self.words()?.iter().map(|word| word.parse().ok()).collect();
        match numbers.as_deref() {
            Some([]) => Ok(None),
            Some(&[low, high]) if low <= high => Ok(Some((low, high))),
            Some(&[only]) if only.is_finite() => Ok(Some((only, only))),
            _ => Err(self.blame("expected the lowest and the highest score")),
        }
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
