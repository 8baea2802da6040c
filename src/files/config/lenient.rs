//! Deserializes parsed TOML, and on the way gives field names and enum values the spelling that the type
//! expects. The keys of a map are the user's own names, and stay as they are.

use crate::error::Error;
use crate::text::suggest;
use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use std::fmt;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeValue, ValueDeserializer};

pub struct Lenient<'de>(pub Spanned<DeValue<'de>>);

/// A value that does not fit its type.
#[derive(Debug)]
pub struct Mismatch {
    pub error: Box<Error>,
    pub span: Option<Range<usize>>,
}

fn expected_spelling<'a>(typed: &str, expected: &[&'a str]) -> Option<&'a str> {
    let plain = |word: &str| word.to_ascii_lowercase().replace(['-', ' '], "_");
    let exact = expected.iter().find(|word| **word == typed);
    exact.or_else(|| expected.iter().find(|word| plain(word) == plain(typed))).copied()
}

impl<'de> Lenient<'de> {
    /// Gives an error this value's place in the file, unless the error already has the
    /// place of a nested value.
    fn visit<T>(self, visit: impl FnOnce(Self) -> Result<T, Mismatch>) -> Result<T, Mismatch> {
        let span = self.0.span();
        visit(self).map_err(|mismatch| Mismatch { span: mismatch.span.or(Some(span)), ..mismatch })
    }

    /// `fields` is empty for anything but a struct.
    fn visit_contents<V: Visitor<'de>>(
        self,
        fields: &[&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        let span = self.0.span();
        match self.0.into_inner() {
            DeValue::Table(table) => {
                let entries = table.into_iter().map(|(key, value)| {
                    let span = key.span();
                    let name = expected_spelling(key.get_ref(), fields).map_or(key.into_inner(), Into::into);
                    (Lenient(Spanned::new(span, DeValue::String(name))), Lenient(value))
                });
                visitor.visit_map(Entries { entries, value: None })
            }
            DeValue::Array(items) => {
                SeqDeserializer::new(items.into_iter().map(Lenient)).deserialize_any(visitor)
            }
            DeValue::String(text) => visitor.visit_str(&text),
            DeValue::Boolean(value) => visitor.visit_bool(value),
            DeValue::Float(number) if let Ok(value) = number.as_str().parse() => visitor.visit_f64(value),
            DeValue::Integer(number)
                if let Ok(value) = i64::from_str_radix(number.as_str(), number.radix()) =>
            {
                visitor.visit_i64(value)
            }
            scalar => ValueDeserializer::from(Spanned::new(span, scalar))
                .deserialize_any(visitor)
                .map_err(|error| de::Error::custom(error.message())),
        }
    }
}

impl<'de> Deserializer<'de> for Lenient<'de> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.visit(|value| value.visit_contents(&[], visitor))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.visit(|value| visitor.visit_some(value))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Mismatch> {
        self.visit(|value| visitor.visit_newtype_struct(value))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        let span = self.0.span();
        self.visit(|value| match is_spanned(name) {
            true => visitor.visit_map(SpannedDeserializer::new(value, span)),
            false => value.visit_contents(fields, visitor),
        })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.visit(|value| match value.0.get_ref().as_str() {
            Some(typed) => {
                visitor.visit_enum(expected_spelling(typed, variants).unwrap_or(typed).into_deserializer())
            }
            None => Err(de::Error::custom(format!("expected one of: {}", variants.join(", ")))),
        })
    }

    serde::forward_to_deserialize_any! {
        bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 char str string seq bytes byte_buf map unit
        ignored_any unit_struct tuple_struct tuple identifier
    }
}

/// A table's entries. A value that is read and then refused, such as a time with no unit, keeps its place too.
struct Entries<'de, I> {
    entries: I,
    value: Option<Lenient<'de>>,
}

impl<'de, I: Iterator<Item = (Lenient<'de>, Lenient<'de>)>> MapAccess<'de> for Entries<'de, I> {
    type Error = Mismatch;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Mismatch> {
        let Some((key, value)) = self.entries.next() else { return Ok(None) };
        self.value = Some(value);
        seed.deserialize(key).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Mismatch> {
        let value = self.value.take().ok_or_else(|| de::Error::custom("a key has no value"))?;
        value.visit(|value| seed.deserialize(value))
    }
}

impl<'de> IntoDeserializer<'de, Mismatch> for Lenient<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl Mismatch {
    fn unknown(kind: &str, typed: &str, expected: &[&str]) -> Mismatch {
        let help = suggest(typed, expected.iter().copied());
        Mismatch { error: Error::input(format!("unknown {kind} `{typed}`")).help(help).into(), span: None }
    }
}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Mismatch { error: Error::input(message.to_string()).into(), span: None }
    }

    fn invalid_type(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        let expected = match &*expected.to_string() {
            "u8" => "a whole number from 0 to 255, with no quotes".into(),
            "u16" | "u32" | "u64" | "usize" => "a whole number from 0 up, with no quotes".into(),
            "a sequence" => "a list in square brackets, or tables whose header has [[two]]".into(),
            "a boolean" => "true or false, with no quotes".into(),
            other => other.to_owned(),
        };
        Self::custom(format!("expected {expected}, but found {found}"))
    }

    fn invalid_value(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_field(typed: &str, expected: &'static [&'static str]) -> Self {
        Mismatch::unknown("key", typed, expected)
    }

    fn unknown_variant(typed: &str, expected: &'static [&'static str]) -> Self {
        Mismatch::unknown("value", typed, expected)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl std::error::Error for Mismatch {}
