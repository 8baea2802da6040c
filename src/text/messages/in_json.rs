//! How a message is written in a JSON document. Its English text goes under the field's own
//! key. Its `id` and `values` go under `KEY_code`, from which it is read back. Text that is
//! not from the catalogue has no `KEY_code`.
//!
//! A field uses this as `#[serde(flatten, with = "in_json::hint")]`, where `hint` is its key.

use super::Message;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A field that holds messages.
pub trait Messages: Sized {
    type Texts: Serialize + for<'de> Deserialize<'de>;

    fn texts(&self) -> Self::Texts;
    fn from_texts(texts: Self::Texts) -> Self;
    fn has_code(&self) -> bool;
}

impl Messages for Message {
    type Texts = String;

    fn texts(&self) -> String {
        self.to_string()
    }
    fn from_texts(text: String) -> Self {
        text.into()
    }
    fn has_code(&self) -> bool {
        self.as_verbatim().is_none()
    }
}

impl Messages for Option<Message> {
    type Texts = Option<String>;

    fn texts(&self) -> Option<String> {
        self.as_ref().map(Message::to_string)
    }
    fn from_texts(text: Option<String>) -> Self {
        text.map(Message::from)
    }
    fn has_code(&self) -> bool {
        self.iter().any(Message::has_code)
    }
}

impl Messages for Vec<Message> {
    type Texts = Vec<String>;

    fn texts(&self) -> Vec<String> {
        self.iter().map(Message::to_string).collect()
    }
    fn from_texts(texts: Vec<String>) -> Self {
        texts.into_iter().map(Message::from).collect()
    }
    fn has_code(&self) -> bool {
        self.iter().any(Message::has_code)
    }
}

macro_rules! keys {
    ($($key:ident and $code_key:ident),*) => {$(
        pub mod $key {
            use super::*;

            #[derive(Serialize, Deserialize)]
            #[serde(bound(deserialize = "Texts: Deserialize<'de>, Code: Deserialize<'de>"))]
            struct Fields<Texts, Code> {
                $key: Option<Texts>,
                #[serde(skip_serializing_if = "Option::is_none")]
                $code_key: Option<Code>,
            }

            pub fn serialize<T: Messages + Serialize, S: Serializer>(field: &T, serializer: S) -> Result<S::Ok, S::Error> {
                Fields { $key: Some(field.texts()), $code_key: field.has_code().then_some(field) }.serialize(serializer)
            }

            pub fn deserialize<'de, T: Messages + Default + Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
                let Fields { $key, $code_key } = Fields::<T::Texts, T>::deserialize(deserializer)?;
                Ok($code_key.or($key.map(T::from_texts)).unwrap_or_default())
            }
        }
    )*};
}

keys!(cause and cause_code, caveat and caveat_code, doubt and doubt_code, fate and fate_code, fix and fix_code,
      hint and hint_code, message and message_code, notes and notes_code);

#[test]
fn a_message_is_read_back_from_its_code_and_plain_text_from_itself() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Document {
        #[serde(flatten, with = "hint")]
        hint: Option<Message>,
    }
    for (hint, json) in [
        (Some(super::message!("input")), r#"{"hint":"Input","hint_code":{"id":"input"}}"#),
        (Some("a.c:1: error".into()), r#"{"hint":"a.c:1: error"}"#),
        (None, r#"{"hint":null}"#),
    ] {
        let document = Document { hint };
        assert_eq!(serde_json::to_string(&document).unwrap(), json);
        assert_eq!(serde_json::from_str::<Document>(json).unwrap(), document);
    }
    assert_eq!(serde_json::from_str::<Document>("{}").unwrap().hint, None);
}
