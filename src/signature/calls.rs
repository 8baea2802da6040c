//! A class's test. Its input is a list of names and a list of arguments for each, of which the first make the
//! object. Its answer has a result for each, with `null` where there is none.

use super::Signature;
use super::values::{listed, parse};
use crate::text::messages::{Message, message};
use serde_json::Value;

/// One call of the constructor or of a method.
pub struct Call {
    /// The method's index in `Signature::methods`, or `None` for the constructor.
    pub method: Option<usize>,
    pub arguments: Vec<Value>,
}

impl Signature {
    /// Parses a class's input. The first call is the constructor's.
    pub fn calls(&self, input: &[u8]) -> Result<Vec<Call>, Message> {
        let (names, arguments) = serde_json::from_value::<(Vec<String>, Vec<Value>)>(parse(input)?)
            .ok()
            .filter(|(names, arguments)| names.first() == Some(&self.name) && names.len() == arguments.len())
            .ok_or_else(|| message!("invalidity-calls", name = &self.name))?;
        let call = |(at, (name, arguments)): (usize, (&String, Value))| {
            let unknown = || message!("invalidity-method", class = &self.name, name = name);
            let find = || self.methods.iter().position(|method| method.name == *name).ok_or_else(unknown);
            let method = (at > 0).then(find).transpose()?;
            let arguments = self.callee(method).admit_arguments(arguments);
            let arguments =
                arguments.map_err(|cause| message!("invalidity-in-argument", name = name, cause = cause))?;
            Ok(Call { method, arguments })
        };
        names.iter().zip(arguments).enumerate().map(call).collect()
    }

    /// The reverse of `calls`.
    pub fn input_of(&self, calls: Vec<Call>) -> Value {
        let names = calls.iter().map(|call| self.callee(call.method).name.clone()).collect();
        Value::Array(vec![names, calls.into_iter().map(|call| call.arguments).collect()])
    }

    pub fn callee(&self, method: Option<usize>) -> &Signature {
        method.map_or(self, |at| &self.methods[at])
    }

    /// Such as `push(1)`.
    pub fn show_call(&self, call: &Call) -> String {
        format!("{}({})", self.callee(call.method).name, listed(&call.arguments))
    }
}

#[test]
fn a_list_of_calls_is_held_to_the_class() {
    use super::Type;
    let push = Signature::function("push", vec![("value".into(), Type::Int)], Type::None);
    let stack =
        Signature::class("Stack", Vec::new(), vec![push, Signature::function("pop", Vec::new(), Type::Int)]);
    let input = br#"[["Stack", "push", "pop"], [[], [5], []]]"#;
    assert_eq!(stack.driver_input(input).unwrap(), "[[],[0,[5]],[1,[]]]\n");
    assert_eq!(stack.call(input), "Stack(); push(5); pop()");
    assert_eq!(stack.result_type(input).to_string(), "tuple[None, None, int]");
    for (input, fault) in [
        (r#"[["push"], [[5]]]"#, "starts with \"Stack\""),
        (r#"[["Stack", "push"], [[]]]"#, "starts with \"Stack\""),
        (r#"[["Stack", "peek"], [[], []]]"#, "no method `peek`"),
        (r#"[["Stack", "push"], [[], ["5"]]]"#, "in `push`, in `value`"),
    ] {
        let said = stack.driver_input(input.as_bytes()).unwrap_err().to_string();
        assert!(said.contains(fault), "{said}");
    }
}
