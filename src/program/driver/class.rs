//! Finds the constructor and the methods of a class that is asked for. In C, a class is a set of functions
//! such as `minStackCreate` and `minStackPush`, which take the object first.

use super::definition::{Definition, Role};
use super::dialect::Dialect;
use crate::signature::Signature;
use crate::text::messages::{Message, message};
use crate::text::squashed;

/// `file` is the file that defines the class, if any does.
pub fn choose(
    all: &[Definition],
    file: Option<&String>,
    class: &Signature,
    dialect: Dialect,
) -> Result<Definition, Message> {
    let member = |name: &str, signature: &Signature, role| {
        let mut named = members(all, &class.name, dialect).filter(|(own, _)| squashed(own) == squashed(name));
        named.rfind(|(_, found)| found.fits(signature, dialect, role)).map(|(_, found)| found.clone())
    };
    let maker = match dialect {
        Dialect::C => "create",
        Dialect::Rust => "new",
        _ => &class.name,
    };
    let constructor = match member(maker, class, Role::Constructor) {
        Some(found) => found,
        None if matches!(dialect, Dialect::C | Dialect::Rust)
            || dialect == Dialect::Cpp && !class.parameters.is_empty() =>
        {
            return Err(message!("build-no-constructor", name = &class.name));
        }
        None => Definition {
            file: file.ok_or(message!("build-no-class", name = &class.name))?.clone(),
            ..Definition::default()
        },
    };
    let method = |method: &Signature| {
        let fault = || message!("build-no-method", class = &class.name, name = &method.name);
        member(&method.name, method, Role::Method).ok_or_else(fault)
    };
    let methods = class.methods.iter().map(method).collect::<Result<Vec<_>, _>>()?;
    Ok(Definition { owner: methods[0].owner.clone(), methods, ..constructor })
}

/// The class's functions, each with its name within the class.
pub fn members<'a>(
    all: &'a [Definition],
    class: &'a str,
    dialect: Dialect,
) -> impl DoubleEndedIterator<Item = (&'a str, &'a Definition)> {
    all.iter().filter_map(move |found| match dialect {
        Dialect::C => {
            let mut splits = (1..found.name.len()).filter_map(|at| found.name.split_at_checked(at));
            let (_, rest) = splits.find(|(start, _)| squashed(start) == squashed(class))?;
            Some((rest.trim_start_matches('_'), found))
        }
        _ => {
            (found.owner.as_ref()?.rsplit(['.', '$']).next() == Some(class)).then_some((&*found.name, found))
        }
    })
}
