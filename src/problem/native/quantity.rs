//! Values in `problem.toml` that are checked as they are parsed, so that an error can point at their line.

use crate::text::units;
use schemars::JsonSchema;
use serde::Deserialize;
use std::time::Duration;

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or a string such as \"1 s\" or \"512 MB\"")]
enum NumberOrText {
    Bare(f64),
    WithUnit(String),
}

impl NumberOrText {
    fn text(self) -> String {
        match self {
            NumberOrText::Bare(number) => number.to_string(),
            NumberOrText::WithUnit(text) => text,
        }
    }
}

macro_rules! quantity {
    ($(#[$doc:meta])* $name:ident($inner:ty), $parse:path) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Deserialize, JsonSchema)]
        #[serde(try_from = "NumberOrText")]
        pub struct $name(pub $inner);

        impl TryFrom<NumberOrText> for $name {
            type Error = String;

            fn try_from(amount: NumberOrText) -> Result<Self, String> {
                $parse(&amount.text()).map($name)
            }
        }
    };
}

quantity!(
    /// Such as "1 s" or "500 ms". A bare number is seconds.
    Time(Duration),
    units::parse_time
);
quantity!(
    /// Such as "64 KB" or "8 MB". A bare number is megabytes.
    Size(u64),
    units::parse_size
);
quantity!(
    /// Such as "512 MB" or "1 GB". A bare number is megabytes.
    Memory(u64),
    units::parse_memory
);

quantity!(
    /// A number that is not negative. In quotes, it may have a decimal comma.
    Points(f64),
    parse_points
);

fn parse_points(text: &str) -> Result<f64, String> {
    let number = units::parse_decimal(text).filter(|&number| number >= 0.0);
    number.ok_or(format!("expected a number that is not negative, not {text}"))
}
