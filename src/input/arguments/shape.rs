//! A function's arguments as nothing but numbers, strings and lists, which a declaration can describe.

use super::trees;
use crate::signature::{Call, Signature, Type, show};
use crate::text::messages::Message;
use serde_json::{Value, json};

/// Visible symbols stand in for the control characters that one line of the format cannot hold.
const STAND_INS: [(char, &str); 3] = [('\n', "\u{240a}"), ('\t', "\u{2409}"), ('\r', "\u{240d}")];
/// What rules call the list of a class's calls.
const CALLS: &str = "calls";

/// `path` is what rules call a value. `lists` counts the lists entered since the path last grew.
#[derive(Debug, Clone)]
pub enum Shape {
    Scalar {
        path: String,
        lists: usize,
        kind: Type,
    },
    /// Which children a tree's node has, from 0 to 3.
    Children {
        path: String,
    },
    List {
        path: String,
        lists: usize,
        item: Box<Shape>,
    },
    /// A list of at most one item.
    Optional {
        path: String,
        lists: usize,
        item: Box<Shape>,
    },
    Fields(Vec<Shape>),
}

/// Converts between a signature's JSON and its `Shape`.
#[derive(Debug, Clone)]
pub struct ShapedArguments {
    signature: Signature,
    /// The parameters whose rows all have the length `NAME.columns`. Those lengths come first in `shape`.
    grids: Vec<usize>,
    pub shape: Shape,
}

impl Shape {
    fn of(kind: &Type, path: &str, lists: usize) -> Shape {
        let list = |item| Shape::List { path: path.into(), lists, item: Box::new(item) };
        match kind {
            Type::List { item, .. } => list(Shape::of(item, path, lists + 1)),
            Type::ListNode => list(Shape::of(&Type::Int, path, lists + 1)),
            Type::TreeNode => list(Shape::Fields(vec![
                Shape::of(&Type::Int, path, lists + 1),
                Shape::Children { path: path.into() },
            ])),
            Type::Optional(item) => {
                Shape::Optional { path: path.into(), lists, item: Shape::of(item, path, lists).into() }
            }
            Type::Tuple(fields) => {
                let field = |(at, kind)| Shape::of(kind, &format!("{path}.{at}"), 0);
                Shape::Fields(fields.iter().enumerate().map(field).collect())
            }
            _ => Shape::Scalar { path: path.into(), lists, kind: kind.clone() },
        }
    }

    /// Writes each value on a line, and each list's length before its items.
    fn write(&self, value: &Value, lines: &mut String) {
        match (self, value) {
            (Shape::List { item, .. } | Shape::Optional { item, .. }, Value::Array(items)) => {
                *lines += &format!("{}\n", items.len());
                for value in items {
                    item.write(value, lines);
                }
            }
            (Shape::Fields(fields), Value::Array(items)) => {
                for (field, value) in fields.iter().zip(items) {
                    field.write(value, lines);
                }
            }
            (_, Value::String(text)) => *lines += &format!("{}\n", on_one_line(text)),
            (_, Value::Bool(truth)) => *lines += &format!("{}\n", u8::from(*truth)),
            // Adding zero turns -0 into 0.
            (Shape::Scalar { kind: Type::Float, .. }, _) => {
                *lines += &format!("{}\n", value.as_f64().unwrap_or_default() + 0.0)
            }
            _ => *lines += &format!("{value}\n"),
        }
    }

    fn read<'t>(&self, lines: &mut impl Iterator<Item = &'t str>) -> Value {
        if let Shape::Fields(fields) = self {
            return fields.iter().map(|field| field.read(lines)).collect();
        }
        let line = lines.next().unwrap_or_default();
        match self {
            Shape::List { item, .. } | Shape::Optional { item, .. } => {
                (0..line.parse().unwrap_or(0)).map(|_: usize| item.read(lines)).collect()
            }
            Shape::Scalar { kind: Type::Str | Type::Char, .. } => STAND_INS
                .iter()
                .fold(line.to_owned(), |text, (real, stand_in)| text.replace(stand_in, &real.to_string()))
                .into(),
            Shape::Scalar { kind: Type::Bool, .. } => (line != "0").into(),
            Shape::Scalar { kind: Type::Float, .. } => line.parse::<f64>().ok().into(),
            _ => line.parse::<i64>().ok().into(),
        }
    }
}

impl ShapedArguments {
    /// `is_grid` is asked of each parameter's name.
    pub fn new(signature: &Signature, is_grid: impl Fn(&str) -> bool) -> ShapedArguments {
        let parameters = |signature: &Signature, prefix: &str| {
            Vec::from_iter(
                signature
                    .parameters
                    .iter()
                    .map(|(name, kind)| Shape::of(kind, &format!("{prefix}{name}"), 0)),
            )
        };
        let name = |at: usize| &signature.parameters[at].0;
        let grids = Vec::from_iter((0..signature.parameters.len()).filter(|&at| is_grid(name(at))));
        let columns = grids.iter().map(|&at| Shape::of(&Type::Int, &format!("{}.columns", name(at)), 0));
        let mut fields = Vec::from_iter(columns.chain(parameters(signature, "")));
        if signature.is_class() {
            // A call has a place for each method's arguments, and exactly one of them is filled.
            let place = |method: &Signature| Shape::Optional {
                path: method.name.clone(),
                lists: 0,
                item: Shape::Fields(parameters(method, &format!("{}.", method.name))).into(),
            };
            let item = Shape::Fields(signature.methods.iter().map(place).collect()).into();
            fields.push(Shape::List { path: CALLS.into(), lists: 0, item });
        }
        ShapedArguments { signature: signature.clone(), grids, shape: Shape::Fields(fields) }
    }

    /// A test's input as a value of `shape`.
    pub fn shaped(&self, input: &[u8]) -> Result<Value, Message> {
        let signature = &self.signature;
        let mut calls = match signature.is_class() {
            true => signature.calls(input)?,
            false => vec![Call { method: None, arguments: signature.arguments(input)? }],
        };
        let own = calls.remove(0).arguments;
        let columns = self.grids.iter().map(|&at| own[at][0].as_array().map_or(0, Vec::len).into());
        let mut fields = Vec::from_iter(columns.chain(converted(signature, &own, flattened)));
        let places = |call: &Call| {
            let place = |(at, method)| match call.method == Some(at) {
                true => json!([converted(method, &call.arguments, flattened)]),
                false => json!([]),
            };
            Value::from_iter(signature.methods.iter().enumerate().map(place))
        };
        fields.extend(signature.is_class().then(|| calls.iter().map(places).collect()));
        Ok(fields.into())
    }

    pub fn to_lines(&self, input: &[u8]) -> Result<String, Message> {
        let mut lines = String::new();
        self.shape.write(&self.shaped(input)?, &mut lines);
        Ok(lines)
    }

    /// The reverse of `to_lines`.
    pub fn to_json(&self, lines: &str) -> String {
        let (signature, shaped) = (&self.signature, self.shape.read(&mut lines.split('\n')));
        let fields = &items(&shaped)[self.grids.len()..];
        let arguments = converted(signature, fields, restored);
        let Some(calls) = fields.last().filter(|_| signature.is_class()) else {
            return show(&arguments.into()) + "\n";
        };
        let call = |places: &Value| {
            let (at, filled) =
                items(places).iter().enumerate().find_map(|(at, place)| Some((at, place.get(0)?)))?;
            Some(Call {
                method: Some(at),
                arguments: converted(&signature.methods[at], items(filled), restored),
            })
        };
        let calls =
            std::iter::once(Call { method: None, arguments }).chain(items(calls).iter().filter_map(call));
        show(&signature.input_of(calls.collect())) + "\n"
    }
}

fn converted(signature: &Signature, arguments: &[Value], convert: fn(&Type, &Value) -> Value) -> Vec<Value> {
    signature.parameters.iter().zip(arguments).map(|((_, kind), value)| convert(kind, value)).collect()
}

fn flattened(kind: &Type, value: &Value) -> Value {
    match kind {
        Type::TreeNode => trees::nodes(items(value)),
        Type::ListNode => items(value).into(),
        Type::Optional(_) if value.is_null() => json!([]),
        Type::Optional(kind) => json!([flattened(kind, value)]),
        _ => with_parts(kind, value, flattened),
    }
}

fn restored(kind: &Type, value: &Value) -> Value {
    match kind {
        Type::TreeNode => trees::by_level(items(value)),
        Type::Optional(kind) => value.get(0).map_or(Value::Null, |value| restored(kind, value)),
        _ => with_parts(kind, value, restored),
    }
}

fn with_parts(kind: &Type, value: &Value, convert: fn(&Type, &Value) -> Value) -> Value {
    match kind {
        Type::List { item, .. } => items(value).iter().map(|value| convert(item, value)).collect(),
        Type::Tuple(fields) => {
            fields.iter().zip(items(value)).map(|(kind, value)| convert(kind, value)).collect()
        }
        _ => value.clone(),
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn on_one_line(text: &str) -> String {
    STAND_INS.iter().fold(text.into(), |text, (real, stand_in)| text.replace(*real, stand_in))
}
