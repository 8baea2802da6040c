//! A teacher's own pattern for the file names in a download, such as `hw1_{id}_{name}.*`.

use crate::class::hand_in::ParsedPath;
use crate::text::dates::parse_moment;
use regex_lite::Regex;

#[derive(Debug, Clone)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn parse(text: &str) -> Result<Pattern, String> {
        let mut regex = regex_lite::escape(text.trim_end_matches('/')).replace(r"\*", "[^/]*");
        for field in ["id", "name", "time", "attempt"] {
            regex = regex.replace(&format!(r"\{{{field}\}}"), &format!("(?<{field}>[^/]+?)"));
        }
        if regex.contains(r"\{") || !text.contains("{id}") && !text.contains("{name}") {
            return Err("a pattern has {id} or {name}, and may have {time}, {attempt} and *".into());
        }
        let whole = Regex::new(&format!(r"^{regex}(?:/(?<file>.*)|(?:\.\w+)?)$"));
        whole.map(Pattern).map_err(|_| "a pattern has each field at most once".into())
    }

    pub fn parse_path(&self, path: &str) -> Option<ParsedPath> {
        let found = self.0.captures(path)?;
        let field = |name: &str| found.name(name).map(|text| text.as_str().to_owned());
        Some(ParsedPath {
            id: field("id").or(field("name"))?,
            name: field("name").or(field("id"))?,
            file: field("file").or(path.rsplit('/').next().map(Into::into))?,
            attempt: field("attempt").or(field("time")).unwrap_or_default(),
            time: field("time").map(|time| parse_moment(&time)),
            ..ParsedPath::default()
        })
    }
}
