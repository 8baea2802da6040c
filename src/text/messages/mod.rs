//! Everything that is said to a person is a `Message` until `report/` or `cli/` renders it. The
//! catalogue has a file for each language, and holds all that a learner or a student reads. Any
//! other text, such as a compiler's, passes through as it is.

pub mod in_json;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

const ENGLISH: &str = concat!(include_str!("en.ftl"), include_str!("server.en.ftl"));
const KOREAN: &str = concat!(include_str!("ko.ftl"), include_str!("server.ko.ftl"));

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Locale {
    /// English, with verdicts in Korean too.
    #[default]
    Mixed,
    Ko,
    En,
}

/// A message of the catalogue, not yet rendered in any language. `Display` renders it in English.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Message {
    pub id: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, MessageValue>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum MessageValue {
    Count(usize),
    Text(String),
    Message(Message),
}

/// `message!("id", name = value)`. A value is text, a count or another message.
macro_rules! message {
    ($id:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::text::messages::Message {
            id: $id.into(),
            values: [$((stringify!($name).into(), $value.into())),*].into(),
        }
    };
}
pub(crate) use message;

/// `say!(locale, "id", name = value)` is that message in that language.
macro_rules! say {
    ($locale:expr, $($message:tt)*) => {
        $locale.say(&$crate::text::messages::message!($($message)*))
    };
}
pub(crate) use say;

static BUNDLES: [LazyLock<FluentBundle<FluentResource>>; 2] =
    [LazyLock::new(|| bundle("en", ENGLISH)), LazyLock::new(|| bundle("ko", KOREAN))];

fn bundle(language: &str, text: &str) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new_concurrent(Vec::from_iter(language.parse()));
    // Fluent would put Unicode direction marks around each value, and they would show in a terminal.
    bundle.set_use_isolating(false);
    bundle
        .add_resource_overriding(FluentResource::try_new(text.into()).unwrap_or_else(|(partial, _)| partial));
    bundle
}

impl Locale {
    /// `named` is a language code that the user gave. Without one, a Korean system gets
    /// `Ko` and any other gets `Mixed`.
    pub fn choose(named: Option<&str>) -> Locale {
        let is_korean = |code: &str| code.split(['-', '_', '.']).next() == Some("ko");
        match named {
            Some(code) if is_korean(code) => Locale::Ko,
            Some(_) => Locale::En,
            None if sys_locale::get_locale().is_some_and(|code| is_korean(&code)) => Locale::Ko,
            None => Locale::Mixed,
        }
    }

    pub fn say(self, message: &Message) -> String {
        if let Some(text) = message.as_verbatim() {
            return text.into();
        }

        let bundle = &*BUNDLES[usize::from(self == Locale::Ko)];
        let value = |value: &MessageValue| match value {
            MessageValue::Count(count) => FluentValue::from(*count),
            MessageValue::Text(text) => text.clone().into(),
            MessageValue::Message(inner) => self.say(inner).into(),
        };
        let values =
            FluentArgs::from_iter(message.values.iter().map(|(name, own)| (name.as_str(), value(own))));
        match bundle.get_message(&message.id).and_then(|entry| entry.value()) {
            Some(pattern) => bundle.format_pattern(pattern, Some(&values), &mut Vec::new()).into_owned(),
            None => message.id.clone(),
        }
    }
}

impl Message {
    /// The catalogue's message with this id or, if there is none, the words themselves.
    pub fn by_id_or_text(words: &str) -> Message {
        if BUNDLES[0].has_message(words) {
            Message { id: words.into(), values: BTreeMap::new() }
        } else {
            words.into()
        }
    }

    /// The text, if this message is not from the catalogue.
    pub fn as_verbatim(&self) -> Option<&str> {
        match self.values.get("text") {
            Some(MessageValue::Text(text)) if self.id == "verbatim" => Some(text),
            _ => None,
        }
    }

    /// The parts one after another, as `str::join` would give them.
    pub fn join(parts: impl IntoIterator<Item = Message>, separator: &str) -> Message {
        let append = |first: Message, second: Message| {
            message!("joined", first = first, separator = separator, second = second)
        };
        parts.into_iter().reduce(append).unwrap_or_default()
    }

    /// Edits each piece of text that did not come from the catalogue, such as a compiler's words or
    /// a file's name.
    pub fn map_text(mut self, edit: &impl Fn(&str) -> String) -> Message {
        for (_, value) in self.values.iter_mut().filter(|(name, _)| *name != "separator") {
            match value {
                MessageValue::Count(_) => {}
                MessageValue::Text(text) => *text = edit(text),
                MessageValue::Message(inner) => *inner = std::mem::take(inner).map_text(edit),
            }
        }
        self
    }
}

impl Default for Message {
    fn default() -> Message {
        "".into()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Locale::En.say(self))
    }
}

/// Text that has no translation.
impl<T: AsRef<str>> From<T> for Message {
    fn from(text: T) -> Message {
        message!("verbatim", text = text.as_ref())
    }
}

impl From<usize> for MessageValue {
    fn from(count: usize) -> Self {
        MessageValue::Count(count)
    }
}

impl From<Message> for MessageValue {
    fn from(message: Message) -> Self {
        MessageValue::Message(message)
    }
}

impl From<&Message> for MessageValue {
    fn from(message: &Message) -> Self {
        MessageValue::Message(message.clone())
    }
}

impl From<&Path> for MessageValue {
    fn from(path: &Path) -> Self {
        MessageValue::Text(path.display().to_string())
    }
}

macro_rules! from_text {
    ($($kind:ty),*) => {$(
        impl From<$kind> for MessageValue {
            fn from(text: $kind) -> Self {
                MessageValue::Text(text.to_string())
            }
        }
    )*};
}
from_text!(&str, String, &String);

#[cfg(test)]
mod tests {
    use super::*;
    use regex_lite::Regex;
    use std::collections::BTreeSet;

    fn variables_by_id(catalogue: &str) -> BTreeMap<String, BTreeSet<String>> {
        assert!(FluentResource::try_new(catalogue.into()).is_ok());
        let (entry, variable) =
            (Regex::new(r"(?m)^([a-z][\w-]*) =(.*(?:\n .*)*)").unwrap(), Regex::new(r"\$(\w+)").unwrap());
        let variables = |text: &str| variable.captures_iter(text).map(|found| found[1].to_owned()).collect();
        entry.captures_iter(catalogue).map(|found| (found[1].to_owned(), variables(&found[2]))).collect()
    }

    #[test]
    fn both_catalogues_have_exactly_the_messages_that_the_code_uses() {
        let english = variables_by_id(ENGLISH);
        assert_eq!(english, variables_by_id(KOREAN));
        let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).into_iter().flatten();
        let code: String = files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
        let call =
            Regex::new(r#"[^`]\b(?:t\(|message!\(|say!\(\s*[\w.:()]+,|install =)\s*"([\w-]+)""#).unwrap();
        let used = BTreeSet::from_iter(call.captures_iter(&code).map(|found| found[1].to_owned()));
        assert_eq!(Vec::from_iter(used.symmetric_difference(&english.into_keys().collect())), [""; 0]);
    }
}
