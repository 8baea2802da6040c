//! `[function]`: the signature of a function that is to be written.

use super::ManifestFile;
use crate::error::Result;
use crate::signature::{Signature, Type};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

const MAX_PARAMETERS: usize = 30;

/// A function to write. A test's input is one JSON array of its arguments, and its answer the JSON result.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FunctionTable {
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// Each parameter's type, in order: int, long, float, bool, str, list[T], tuple[T, U] or tuple[T, ...].
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    parameters: Option<BTreeMap<Spanned<String>, Spanned<String>>>,
    /// The type of the function's result.
    #[schemars(with = "String")]
    returns: Spanned<String>,
}

impl FunctionTable {
    pub fn signature(&self, file: &ManifestFile) -> Result<Signature> {
        let identifier = |name: &Spanned<String>| {
            let text = name.get_ref();
            let is_word = text.chars().all(|character| character.is_alphanumeric() || character == '_');
            match is_word && text.starts_with(|character: char| !character.is_numeric()) && text != "main" {
                true => Ok(text.clone()),
                false => {
                    Err(file.blame(name, "expected a name of letters, digits and `_`, other than `main`"))
                }
            }
        };
        let kind =
            |text: &Spanned<String>| Type::parse(text.get_ref()).map_err(|fault| file.blame(text, fault));
        let mut stated = Vec::from_iter(self.parameters.iter().flatten());
        stated.sort_by_key(|(name, _)| name.span().start);
        if stated.len() > MAX_PARAMETERS {
            return Err(file.blame(&self.name, format!("the limit is {MAX_PARAMETERS} parameters")));
        }
        let parameters = stated.into_iter().map(|(name, text)| Ok((identifier(name)?, kind(text)?)));
        Ok(Signature {
            name: identifier(&self.name)?,
            parameters: parameters.collect::<Result<_>>()?,
            returns: kind(&self.returns)?,
        })
    }
}
