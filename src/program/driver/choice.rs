//! Finds the function that is asked for, and holds what it declares against the signature.

use super::definition::{Definition, Role, all_in, has_type};
use super::dialect::Dialect;
use super::{arrays, class};
use crate::program::source::Source;
use crate::signature::Signature;
use crate::text::messages::{Message, message};
use crate::text::{listing, squashed};

/// Why a source cannot be given a driver.
pub struct Mismatch {
    /// The cause, in words for the source's author.
    pub message: Message,
    /// The source could not be parsed, so the compiler may have more to say.
    pub is_unsure: bool,
}

pub fn choose(source: &Source, signature: &Signature, dialect: Dialect) -> Result<Definition, Mismatch> {
    let (mut all, mut is_unsure) = (Vec::new(), false);
    let is_code = |name: &&String| source.language.is_source(name) || source.language.is_companion(name);
    let mut names = Vec::from_iter(
        source.files.keys().filter(is_code).filter(|name| !source.layout.support.contains(*name)),
    );
    // Of two definitions the later one holds, so the file that the user named comes last.
    names.sort_by_key(|name| source.layout.start.as_ref() == Some(name));
    for name in &names {
        let text = String::from_utf8_lossy(&source.files[*name]);
        let syntax = dialect.read(&text);
        is_unsure |= syntax.as_ref().is_none_or(|syntax| syntax.has_errors);
        all.extend(syntax.iter().flat_map(|syntax| all_in(syntax, dialect, name)));
    }
    let mismatch =
        |fault| Mismatch { message: Message::join([fault, dialect.expected(signature)], "\n"), is_unsure };
    if signature.is_class() {
        let has_class = |name: &&String| {
            has_type(dialect, &String::from_utf8_lossy(&source.files[*name]), &signature.name)
        };
        return class::choose(&all, names.into_iter().rfind(has_class), signature, dialect).map_err(mismatch);
    }
    let mut named = all.iter().filter(|definition| definition.has_name_of(signature, dialect)).peekable();
    let name = &signature.name;
    let fault = if named.peek().is_some() {
        match named.rfind(|definition| definition.fits(signature, dialect, Role::Function)) {
            Some(found) => return Ok(found.clone()),
            None => message!("build-wrong-signature", name = name),
        }
    } else {
        let shown = |definition: &Definition| {
            definition
                .owner
                .as_ref()
                .map_or(format!("`{}`", definition.name), |class| format!("`{class}.{}`", definition.name))
        };
        match Vec::from_iter(
            all.iter().filter(|function| function.name != "main" && function.parameters.is_some()),
        ) {
            others if others.is_empty() => message!("build-no-function", name = name),
            others => message!(
                "build-other-functions",
                name = name,
                others = listing(others.into_iter().map(shown))
            ),
        }
    };
    Err(mismatch(fault))
}

impl Definition {
    /// The name may follow its language's custom: `countAbove` in Java or in a class, `count_above` in
    /// Python.
    pub fn has_name_of(&self, signature: &Signature, dialect: Dialect) -> bool {
        let is_camel_case = !self.name.contains('_') && self.name.starts_with(char::is_lowercase);
        let is_respelt = squashed(&self.name) == squashed(&signature.name)
            && crate::text::words(&self.name) == crate::text::words(&signature.name)
            && match dialect {
                _ if is_camel_case && self.owner.is_some() => true,
                Dialect::Java | Dialect::JavaScript => is_camel_case,
                Dialect::Python | Dialect::Rust => !self.name.contains(char::is_uppercase),
                // Both spellings are common in C and C++.
                Dialect::C | Dialect::Cpp => is_camel_case || !self.name.contains(char::is_uppercase),
            };
        let is_reachable =
            dialect == Dialect::Java || self.owner.as_ref().is_none_or(|class| class == "Solution");
        (self.name == signature.name || is_respelt) && is_reachable
    }

    pub fn fits(&self, signature: &Signature, dialect: Dialect, role: Role) -> bool {
        let Some(parameters) = &self.parameters else { return true };
        if dialect == Dialect::C || dialect == Dialect::Cpp && self.has_pointers() && role == Role::Function {
            return arrays::call(signature, &self.name, self, role).is_some();
        }
        let required = parameters.iter().filter(|parameter| !parameter.has_default).count();
        let mut types = parameters.iter().zip(signature.parameters.iter().map(|(_, kind)| kind));
        (required..=parameters.len()).contains(&signature.parameters.len())
            && types.all(|(declared, kind)| declared.may_be(kind))
            && self.returns.may_be(&signature.returns)
    }

    /// Whether a C++ function takes its lists as C does.
    pub fn has_pointers(&self) -> bool {
        self.parameters.iter().flatten().any(|parameter| parameter.pointers > 0 && parameter.node().is_none())
    }
}
