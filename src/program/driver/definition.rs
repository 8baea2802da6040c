//! The functions of a source that a driver could call.

use super::dialect::Dialect;
use crate::program::syntax::{self, Declared, DefinitionKind, Syntax};
use std::ops::Range;

/// A function or a method. For a class, it is the constructor.
#[derive(Clone, Default)]
pub struct Definition {
    pub file: String,
    pub name: String,
    /// The function's class. In Java, that is the name by which the class is loaded.
    pub owner: Option<String>,
    pub takes_self: bool,
    /// The function is a C++ template.
    pub is_generic: bool,
    /// `None` if the parameters are not known, or if the function takes any number.
    pub parameters: Option<Vec<Declared>>,
    pub returns: Declared,
    /// The bytes of the whole definition.
    pub range: Range<usize>,
    /// A class's definition of each method in its signature.
    pub methods: Vec<Definition>,
}

/// What a function is called as.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Function,
    Constructor,
    Method,
}

pub fn all_in(syntax: &Syntax, dialect: Dialect, file: &str) -> Vec<Definition> {
    let is_callable = |found: &&syntax::Definition| {
        let is_in_module = || syntax.owners(found.position).any(|owner| owner.kind == DefinitionKind::Module);
        let is_function = match (found.kind, dialect) {
            // A constructor has no result.
            (DefinitionKind::Function, Dialect::Java) => !found.returns.base.is_empty(),
            (DefinitionKind::Function, Dialect::Rust) => !is_in_module(),
            (DefinitionKind::Function, _) | (DefinitionKind::Variable, Dialect::JavaScript) => true,
            (DefinitionKind::Variable, Dialect::Python) => found.qualifier.is_none(),
            _ => false,
        };
        is_function && !found.position.is_in_body
    };
    let definition = |found: &syntax::Definition| Definition {
        file: file.into(),
        name: found.name.into(),
        owner: owner_of(syntax, found, dialect),
        takes_self: found.takes_self,
        is_generic: found.is_generic,
        parameters: found.parameters.clone(),
        returns: found.returns.clone(),
        range: found.range.clone(),
        methods: Vec::new(),
    };
    syntax.definitions.iter().filter(is_callable).map(definition).collect()
}

/// Whether the text defines this type outside every other, and does not only declare it.
pub fn has_type(dialect: Dialect, text: &str, name: &str) -> bool {
    let is_it = |found: &syntax::Definition| {
        let has_body = dialect == Dialect::Python || text[found.range.clone()].contains('{');
        let is_type = found.kind == DefinitionKind::Type && has_body || dialect == Dialect::JavaScript;
        is_type && found.name == name && found.position.is_at_top()
    };
    dialect.read(text).is_some_and(|syntax| syntax.definitions.iter().any(is_it))
}

fn owner_of(syntax: &Syntax, function: &syntax::Definition, dialect: Dialect) -> Option<String> {
    let classes = syntax.owners(function.position).filter(|owner| owner.kind != DefinitionKind::Module);
    let mut classes = Vec::from_iter(classes.map(|class| class.name));
    match (dialect, function.qualifier) {
        (Dialect::Java, _) if !classes.is_empty() => {
            classes.reverse();
            Some(syntax.package.map_or(String::new(), |package| format!("{package}.")) + &classes.join("$"))
        }
        // `exports.f = …` defines a free function.
        (Dialect::JavaScript, Some(target)) => {
            target.strip_suffix(".prototype").or((target == "Solution").then_some(target)).map(Into::into)
        }
        (_, qualifier) => qualifier.or(classes.first().copied()).map(Into::into),
    }
}
