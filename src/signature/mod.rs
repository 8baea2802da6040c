//! The signature of a function or a class that is to be written, and its arguments and results as JSON.

mod calls;
mod equality;
mod types;
mod values;

pub use calls::Call;
pub use equality::{Leniency, differs_only_in_quotes, has_same_items};
pub use types::Type;
pub use values::{SHOWN_BYTES, show, split_result};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<(String, Type)>,
    /// With `Type::None`, a function's result is its first argument, as the call leaves it.
    pub returns: Type,
    /// If there are any, `name` is a class and `parameters` are its constructor's.
    pub methods: Vec<Signature>,
    pub custom: Custom,
}

/// Whose rules say what a function may return.
#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize, Deserialize)]
pub enum Custom {
    /// The result must be of the stated type.
    Strict,
    /// A function in C returns a list with no size, and as many items are read as the answer has.
    Programmers,
    /// Any value stands for its truth, and any Python iterable for a list.
    LeetCode,
}

impl Signature {
    pub fn function(name: &str, parameters: Vec<(String, Type)>, returns: Type) -> Signature {
        Signature { name: name.into(), parameters, returns, methods: Vec::new(), custom: Custom::Strict }
    }

    pub fn class(name: &str, parameters: Vec<(String, Type)>, methods: Vec<Signature>) -> Signature {
        Signature { methods, ..Signature::function(name, parameters, Type::None) }
    }

    pub fn is_class(&self) -> bool {
        !self.methods.is_empty()
    }

    /// Whether the result is left in the first argument.
    pub fn is_in_place(&self) -> bool {
        self.returns == Type::None && !self.is_class()
    }

    /// Whether any parameter or result has this type in it.
    pub fn has(&self, kind: &Type) -> bool {
        self.returns.has(kind)
            || self.parameters.iter().any(|(_, own)| own.has(kind))
            || self.methods.iter().any(|method| method.has(kind))
    }
}
