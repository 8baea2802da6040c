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
}

pub trait Returned {
    fn json(&self) -> String;
}

pub fn read<T: Argument>(value: &Value) -> T {
    T::of(value)
}

pub fn finish<T: Returned>(result: &T) {
    write!(std::io::stdout(), "\n\x1ereturned {}\n", result.json()).unwrap();
}

impl Value {
    fn text(&self) -> &str {
        match self {
            Value::Word(text) | Value::Text(text) => text,
            Value::List(_) => "",
        }
    }

    fn items(&self) -> &[Value] {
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
