//! Reads the JSON arguments into whatever types the function takes, and prints its result.

use std::io::{Read, Write};
use std::iter::{FromIterator, Peekable};
use std::str::Chars;

pub enum Value {
    Word(String),
    Text(String),
    List(Vec<Value>),
}

pub fn arguments() -> Vec<Value> {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    match parse(&mut input.chars().peekable()) {
        Value::List(items) => items,
        _ => Vec::new(),
    }
}

/// Parses one JSON value. The input writes only control characters as `\u`, so each such escape is one byte.
fn parse(rest: &mut Peekable<Chars>) -> Value {
    while rest.next_if(|next| " \n,".contains(*next)).is_some() {}
    if rest.next_if_eq(&'[').is_some() {
        let mut items = Vec::new();
        while rest.next_if_eq(&']').is_none() && rest.peek().is_some() {
            items.push(parse(rest));
        }
        return Value::List(items);
    } else if rest.next_if_eq(&'"').is_none() {
        return Value::Word(std::iter::from_fn(|| rest.next_if(|next| !",]".contains(*next))).collect());
    }
    let mut text = String::new();
    while let Some(next) = rest.next().filter(|next| *next != '"') {
        text.push(match if next == '\\' { rest.next() } else { None } {
            Some('u') => u8::from_str_radix(&String::from_iter(rest.take(4)), 16).unwrap() as char,
            Some(letter) => "bfnrt".find(letter).map_or(letter, |at| b"\x08\x0c\n\r\t"[at] as char),
            None => next,
        });
    }
    Value::Text(text)
}

pub trait Argument {
    fn of(value: &Value) -> Self;

    /// Whether an `Option` of this type is `None` for the value.
    fn is_absent(value: &Value) -> bool {
        value.is_null()
    }
}

pub trait Returned {
    fn json(&self) -> String;
}

pub fn read<T: Argument>(value: &Value) -> T {
    T::of(value)
}

pub fn json<T: Returned>(result: &T) -> String {
    result.json()
}

/// The results of a class's calls. `call` takes a method's index and its arguments.
pub fn each_call(calls: &[Value], mut call: impl FnMut(usize, &[Value]) -> String) -> String {
    let results = calls[1..].iter().map(|own| format!(", {}", call(read(&own.items()[0]), own.items()[1].items())));
    format!("[null{}]", String::from_iter(results))
}

pub fn finish(result: String) {
    write!(std::io::stdout(), "\n\x1ereturned {}\n", result).unwrap();
}

impl Value {
    fn is_null(&self) -> bool {
        matches!(self, Value::Word(word) if word == "null")
    }

    fn text(&self) -> &str {
        match self {
            Value::Word(text) | Value::Text(text) => text,
            Value::List(_) => "",
        }
    }

    pub fn items(&self) -> &[Value] {
        if let Value::List(items) = self { items } else { &[] }
    }
}

macro_rules! scalars {
    ($($kind:ty),*) => {$(
        impl Argument for $kind {
            fn of(value: &Value) -> Self {
                value.text().parse().expect(concat!("an argument does not fit ", stringify!($kind)))
            }
        }
        impl Returned for $kind {
            fn json(&self) -> String {
                format!("{:?}", self)
            }
        }
    )*};
}
scalars!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64, bool);

macro_rules! tuples {
    ($(($($field:ident $at:tt),*))*) => {$(
        impl<$($field: Argument),*> Argument for ($($field),*) {
            fn of(value: &Value) -> Self {
                ($($field::of(&value.items()[$at])),*)
            }
        }
        impl<$($field: Returned),*> Returned for ($($field),*) {
            fn json(&self) -> String {
                format!("[{}]", [$(self.$at.json()),*].join(", "))
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// An argument that the function borrows is leaked, so that it lives until the program ends.
macro_rules! borrowed {
    ($([$($item:tt)*] $kind:ty = $owned:ty;)*) => {$(
        impl<'a, $($item)*> Argument for $kind {
            fn of(value: &Value) -> Self {
                let owned: &mut $owned = Box::leak(Box::new(<$owned>::of(value)));
                owned
            }
        }
    )*};
}
borrowed! {
    [] &'a str = String;
    [] &'a String = String;
    [] &'a mut String = String;
    [T: Argument] &'a [T] = Vec<T>;
    [T: Argument] &'a mut [T] = Vec<T>;
    [T: Argument] &'a Vec<T> = Vec<T>;
    [T: Argument] &'a mut Vec<T> = Vec<T>;
    [T: Argument] &'a Option<T> = Option<T>;
    [T: Argument] &'a mut Option<T> = Option<T>;
}

impl Argument for String {
    fn of(value: &Value) -> Self {
        value.text().into()
    }
}

impl Argument for char {
    fn of(value: &Value) -> Self {
        value.text().parse().expect("an argument does not fit char")
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn of(value: &Value) -> Self {
        value.items().iter().map(T::of).collect()
    }
}

impl Returned for str {
    fn json(&self) -> String {
        let escaped = |letter: char| match letter {
            '"' | '\\' => format!("\\{}", letter),
            '\0'..='\x1f' => format!("\\u{:04x}", letter as u32),
            _ => letter.to_string(),
        };
        format!("\"{}\"", String::from_iter(self.chars().map(escaped)))
    }
}

impl Returned for String {
    fn json(&self) -> String {
        self.as_str().json()
    }
}

impl Returned for char {
    fn json(&self) -> String {
        self.to_string().json()
    }
}

impl<T: Returned> Returned for [T] {
    fn json(&self) -> String {
        format!("[{}]", Vec::from_iter(self.iter().map(T::json)).join(", "))
    }
}

impl<T: Returned> Returned for Vec<T> {
    fn json(&self) -> String {
        self[..].json()
    }
}

impl<T: Returned + ?Sized> Returned for &T {
    fn json(&self) -> String {
        (**self).json()
    }
}

impl<T: Returned + ?Sized> Returned for &mut T {
    fn json(&self) -> String {
        (**self).json()
    }
}

impl<T: Argument> Argument for Option<T> {
    fn of(value: &Value) -> Self {
        if T::is_absent(value) { None } else { Some(T::of(value)) }
    }
}

impl<T: Returned> Returned for Option<T> {
    fn json(&self) -> String {
        self.as_ref().map_or("null".into(), T::json)
    }
}

/// Each macro is called only where the program has that kind of node.
macro_rules! list_nodes {
    () => {
        impl Argument for Box<super::ListNode> {
            fn of(value: &Value) -> Self {
                let prepend = |next, item| Some(Box::new(super::ListNode { val: read(item), next }));
                value.items().iter().rev().fold(None, prepend).unwrap()
            }

            fn is_absent(value: &Value) -> bool {
                value.items().is_empty()
            }
        }

        impl Returned for Box<super::ListNode> {
            fn json(&self) -> String {
                let nodes = std::iter::successors(Some(self), |node| node.next.as_ref());
                Vec::from_iter(nodes.map(|node| &node.val)).json()
            }
        }
    };
}

macro_rules! tree_nodes {
    () => {
        type Tree = std::rc::Rc<std::cell::RefCell<super::TreeNode>>;
        /// A tree with a cycle is cut off at this many nodes.
        const MAX_NODES: usize = 1_000_000;

        impl Argument for Tree {
            fn of(value: &Value) -> Self {
                let node = |val| Tree::new(super::TreeNode { val, left: None, right: None }.into());
                let places = Vec::from_iter(value.items().iter().map(|item| read::<Option<_>>(item).map(node)));
                let mut children = places[1..].iter().cloned();
                for parent in places.iter().flatten() {
                    parent.borrow_mut().left = children.next().flatten();
                    parent.borrow_mut().right = children.next().flatten();
                }
                places[0].clone().unwrap()
            }

            fn is_absent(value: &Value) -> bool {
                value.items().first().map_or(true, Value::is_null)
            }
        }

        impl Returned for Tree {
            fn json(&self) -> String {
                let (mut places, mut values) = (vec![Some(self.clone())], Vec::new());
                while let Some(place) = places.get(values.len()).filter(|_| values.len() < MAX_NODES).cloned() {
                    values.push(place.as_ref().map(|node| node.borrow().val));
                    places.extend(place.iter().flat_map(|node| vec![node.borrow().left.clone(), node.borrow().right.clone()]));
                }
                values[..=values.iter().rposition(Option::is_some).unwrap()].json()
            }
        }
    };
}
