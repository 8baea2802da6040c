//! What the drivers of Python and JavaScript are told of a signature, since no compiler tells them types.

use super::definition::Definition;
use crate::signature::{Custom, Signature, Type};
use serde_json::{Value, json};

pub fn of(signature: &Signature, function: &Definition) -> Value {
    let methods = signature.methods.iter().zip(&function.methods).map(|(method, own)| of(method, own));
    let returns = match &signature.returns {
        Type::None => "nothing",
        kind if kind.may_be_null() => "nullable",
        Type::Bool if signature.custom == Custom::LeetCode => "truth",
        Type::List { .. } if signature.custom == Custom::LeetCode => "iterable",
        _ => "value",
    };
    json!({
        "owner": function.owner,
        "name": function.name,
        "parameters": Vec::from_iter(signature.parameters.iter().map(|(_, kind)| conversion(kind))),
        "returns": returns,
        "result": (signature.custom == Custom::Strict).then(|| conversion(&signature.returns)),
        "methods": Vec::from_iter(methods),
    })
}

/// What the driver must make of a JSON value. `null` leaves it as it is.
fn conversion(kind: &Type) -> Value {
    match kind {
        Type::Float | Type::ListNode | Type::TreeNode => json!(kind.to_string()),
        Type::Optional(inner) => conversion(inner),
        Type::List { item, is_tuple } => json!([if *is_tuple { "tuple" } else { "list" }, conversion(item)]),
        Type::Tuple(fields) => json!(["fields", Vec::from_iter(fields.iter().map(conversion))]),
        _ => Value::Null,
    }
}
