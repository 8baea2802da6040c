//! What an output must contain, lack or match, whatever else it holds.

use crate::text::clip;
use crate::text::messages::{Message, message};
use regex_lite::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

const MAX_QUOTED_BYTES: usize = 300;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TextRules {
    pub contains: Vec<String>,
    pub excludes: Vec<String>,
    /// Regular expressions, each of which must be found somewhere in the output.
    pub matches: Vec<String>,
}

impl TextRules {
    pub fn is_empty(&self) -> bool {
        *self == TextRules::default()
    }

    /// `^` and `$` stand for the ends of any line, so that `^42$` fits an output that ends with a line break.
    pub fn pattern(text: &str) -> Result<Regex, regex_lite::Error> {
        RegexBuilder::new(text).multi_line(true).build()
    }

    pub fn in_words(&self) -> Vec<Message> {
        let contains = self.contains.iter().map(|text| message!("output-lacks", text = text));
        let excludes = self.excludes.iter().map(|text| message!("output-has", text = text));
        let matches = self.matches.iter().map(|text| message!("output-unmatched", text = text));
        contains.chain(excludes).chain(matches).collect()
    }

    /// The first rule that the output breaks.
    pub fn broken_by(&self, output: &str) -> Option<Message> {
        let output = output.replace("\r\n", "\n");
        let quoted = |text: &String| clip(text, MAX_QUOTED_BYTES);
        let is_unmatched =
            |text: &&String| !Self::pattern(text).is_ok_and(|pattern| pattern.is_match(&output));
        if let Some(text) = self.contains.iter().find(|text| !output.contains(*text)) {
            Some(message!("output-lacks", text = quoted(text)))
        } else if let Some(text) = self.excludes.iter().find(|text| output.contains(*text)) {
            Some(message!("output-has", text = quoted(text)))
        } else {
            self.matches
                .iter()
                .find(is_unmatched)
                .map(|text| message!("output-unmatched", text = quoted(text)))
        }
    }
}

#[test]
fn each_rule_must_hold() {
    let rules = TextRules {
        contains: vec!["sum\nis".into()],
        excludes: vec!["error".into()],
        matches: vec![r"^\d+$".into()],
    };
    for (output, broken) in [
        ("sum\r\nis\r\n42\r\n", None),
        ("sum is\n42\n", Some("output-lacks")),
        ("sum\nis\n42\nerror", Some("output-has")),
        ("sum\nis 42\n", Some("output-unmatched")),
    ] {
        assert_eq!(rules.broken_by(output).as_ref().map(|message| message.id.as_str()), broken, "{output}");
    }
}
