//! `[function]`: the signature of a function or a class that is to be written.

use super::ManifestFile;
use crate::error::Result;
use crate::signature::{Signature, Type};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

const MAX_PARAMETERS: usize = 30;
const MAX_METHODS: usize = 30;

type Parameters = Option<BTreeMap<Spanned<String>, Spanned<String>>>;

/// A function to write. A test's input is one JSON array of its arguments, and its answer the JSON result.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FunctionTable {
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// Each parameter's type, in order: int, long, float, bool, str, char, ListNode, TreeNode, optional[T],
    /// list[T], tuple[T, U] or tuple[T, ...].
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    parameters: Parameters,
    /// The type of the result. With "None", the result is the first argument, as the call leaves it.
    #[schemars(with = "Option<String>")]
    returns: Option<Spanned<String>>,
    /// With methods, `name` is a class, `parameters` are its constructor's, and a test is a list of calls.
    #[schemars(with = "Option<BTreeMap<String, MethodTable>>")]
    methods: Option<BTreeMap<Spanned<String>, MethodTable>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MethodTable {
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    parameters: Parameters,
    /// The type of the result, if the method has one.
    #[schemars(with = "Option<String>")]
    returns: Option<Spanned<String>>,
}

impl FunctionTable {
    pub fn signature(&self, file: &ManifestFile) -> Result<Signature> {
        let own = signature(file, &self.name, &self.parameters, &self.returns)?;
        let methods = in_written_order(&self.methods);
        let fault = match &self.returns {
            _ if methods.len() > MAX_METHODS => format!("the limit is {MAX_METHODS} methods"),
            Some(_) if !methods.is_empty() && own.returns != Type::None => {
                "a class returns nothing itself; state `returns` for each method".into()
            }
            None if methods.is_empty() => "a function needs `returns`, and a class needs `methods`".into(),
            _ if methods.is_empty()
                && own.is_in_place()
                && !own.parameters.first().is_some_and(|(_, kind)| kind.is_mutable()) =>
            {
                "with no result, the first parameter must be a list, a ListNode or a TreeNode for the function to change".into()
            }
            _ => {
                let methods = methods.iter().map(|(name, method)| signature(file, name, &method.parameters, &method.returns));
                return Ok(Signature { methods: methods.collect::<Result<_>>()?, ..own });
            }
        };
        Err(file.blame(self.returns.as_ref().unwrap_or(&self.name), fault))
    }
}

fn signature(
    file: &ManifestFile,
    name: &Spanned<String>,
    parameters: &Parameters,
    returns: &Option<Spanned<String>>,
) -> Result<Signature> {
    let kind = |text: &Spanned<String>| Type::parse(text.get_ref()).map_err(|fault| file.blame(text, fault));
    let parameter = |(name, text): &(&Spanned<String>, &Spanned<String>)| match kind(text)? {
        Type::None => Err(file.blame(text, "a parameter cannot be None; optional[T] is a T or null")),
        kind => Ok((identifier(file, name)?, kind)),
    };
    let stated = in_written_order(parameters);
    if stated.len() > MAX_PARAMETERS {
        return Err(file.blame(name, format!("the limit is {MAX_PARAMETERS} parameters")));
    }
    let (name, parameters) = (identifier(file, name)?, stated.iter().map(parameter).collect::<Result<_>>()?);
    Ok(Signature::function(&name, parameters, returns.as_ref().map_or(Ok(Type::None), kind)?))
}

fn identifier(file: &ManifestFile, name: &Spanned<String>) -> Result<String> {
    let text = name.get_ref();
    let is_word = text.chars().all(|character| character.is_alphanumeric() || character == '_');
    match is_word && text.starts_with(|character: char| !character.is_numeric()) && text != "main" {
        true => Ok(text.clone()),
        false => Err(file.blame(name, "expected a name of letters, digits and `_`, other than `main`")),
    }
}

fn in_written_order<T>(table: &Option<BTreeMap<Spanned<String>, T>>) -> Vec<(&Spanned<String>, &T)> {
    let mut entries = Vec::from_iter(table.iter().flatten());
    entries.sort_by_key(|(name, _)| name.span().start);
    entries
}
