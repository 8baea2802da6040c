//! A teacher's override or adjustment of a mark: `80` sets the mark, and `+5` or `-5` moves it.

use crate::text::units;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OwnScore {
    Set(f64),
    Adjust(f64),
}

impl OwnScore {
    pub fn parse(text: &str) -> Result<OwnScore, String> {
        let text = text.trim();
        let (sign, digits) = match (text.strip_prefix(['+', '＋']), text.strip_prefix(['-', '−', '–'])) {
            (Some(rest), _) => (Some(1.0), rest),
            (_, Some(rest)) => (Some(-1.0), rest),
            _ => (None, text),
        };
        let points =
            units::parse_decimal(digits.trim_end_matches('%')).filter(|points| points.is_sign_positive());
        match (sign, points) {
            (_, None) => Err(format!("`{text}` is neither a mark, such as 80, nor a change, such as \"+5\"")),
            (Some(_), _) if text.ends_with('%') => {
                Err(format!("`{text}` could be points or a share of the mark; write the points, with no %"))
            }
            (_, Some(points)) if points > 100.0 => {
                Err("this score is over 100, and marks are out of 100".into())
            }
            (Some(sign), Some(points)) => Ok(OwnScore::Adjust(sign * points)),
            (None, Some(points)) => Ok(OwnScore::Set(points)),
        }
    }

    /// The mark after the teacher's change. Adjusting a mark that is not known yet leaves it unknown.
    pub fn applied_to(self, earned: Option<f64>) -> Option<f64> {
        match self {
            OwnScore::Set(mark) => Some(mark),
            OwnScore::Adjust(points) => earned.map(|earned| (earned + points).clamp(0.0, 100.0)),
        }
    }

    pub fn adjustment(self) -> Option<f64> {
        match self {
            OwnScore::Set(_) => None,
            OwnScore::Adjust(points) => Some(points),
        }
    }
}

/// As a teacher writes it, and as `parse` reads it.
impl std::fmt::Display for OwnScore {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            OwnScore::Set(mark) => write!(formatter, "{mark}"),
            OwnScore::Adjust(points) => write!(formatter, "{points:+}"),
        }
    }
}

impl serde::Serialize for OwnScore {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for OwnScore {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        OwnScore::parse(&value.as_str().map_or_else(|| value.to_string(), Into::into))
            .map_err(D::Error::custom)
    }
}

#[test]
fn a_sign_moves_a_mark_and_a_plain_number_sets_it() {
    for (text, mark) in [
        ("80", 80.0),
        ("7,5", 7.5),
        ("80%", 80.0),
        ("+5", 55.0),
        ("− 2.5", 47.5),
        ("+60", 100.0),
        ("-60", 0.0),
    ] {
        let own = OwnScore::parse(text).unwrap();
        assert_eq!(own.applied_to(Some(50.0)), Some(mark), "{text}");
        assert_eq!(OwnScore::parse(&own.to_string()), Ok(own));
    }
    assert_eq!(OwnScore::Adjust(5.0).applied_to(None), None);
    for text in ["", "+", "+5%", "101", "--5", "good"] {
        assert!(OwnScore::parse(text).is_err(), "{text}");
    }
}
