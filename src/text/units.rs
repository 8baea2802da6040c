//! Times and sizes as people write them. As on online judges, 1 MB is 2^20 bytes.

use std::time::Duration;

pub const MB: u64 = 1 << 20;
const LONGEST: f64 = 3600.0;

/// "1 s", "500 ms", or a bare number of seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let seconds = split(text).and_then(|(number, unit)| match unit.as_str() {
        "" | "s" | "sec" | "secs" | "second" | "seconds" | "초" => Some(number),
        "ms" | "msec" | "millisecond" | "milliseconds" => Some(number / 1000.0),
        _ => None,
    });
    seconds_to_time(seconds.ok_or(format!("`{text}` is not a time such as \"1 s\" or \"500 ms\""))?)
}

pub fn seconds_to_time(seconds: f64) -> Result<Duration, String> {
    match (0.001..=LONGEST).contains(&seconds) {
        true => Ok(Duration::from_millis((seconds * 1000.0).round() as u64)),
        false => Err(format!("a time limit is between 1 ms and {LONGEST} s, not {seconds} s")),
    }
}

/// "512 MB", "1 GB", or a bare number of megabytes.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let megabytes = split(text).and_then(|(number, unit)| match unit.as_str() {
        "k" | "kb" | "kib" => Some(number / 1024.0),
        "" | "m" | "mb" | "mib" | "megabytes" => Some(number),
        "g" | "gb" | "gib" => Some(number * 1024.0),
        _ => None,
    });
    megabytes_to_size(megabytes.ok_or(format!("`{text}` is not a size such as \"512 MB\""))?)
}

pub fn megabytes_to_size(megabytes: f64) -> Result<u64, String> {
    match (1.0 / 1024.0..=1024.0 * 1024.0).contains(&megabytes) {
        true => Ok((megabytes * MB as f64) as u64),
        false => Err(format!("a size limit is between 1 KB and 1024 GB, not {megabytes} MB")),
    }
}

/// As `parse_size`, but refuses a size that is too small for a program to start in.
pub fn parse_memory(text: &str) -> Result<u64, String> {
    let too_small = || format!("a memory limit is at least 1 MB, not {text}");
    Some(parse_size(text)?).filter(|&bytes| bytes >= MB).ok_or_else(too_small)
}

/// Parses a number with a decimal point or a decimal comma. `1,000` could mean one or a
/// thousand, so it is refused.
pub fn parse_decimal(text: &str) -> Option<f64> {
    let is_unclear = text.trim().split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && whole != "0");
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite() && !is_unclear)
}

fn split(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    Some((parse_decimal(number)?, unit.trim_end_matches('.').to_lowercase()))
}

pub fn show_time(time: Duration) -> String {
    format!("{} s", time.as_millis() as f64 / 1000.0)
}

pub fn show_size(bytes: u64) -> String {
    match bytes % MB {
        0 => format!("{} MB", bytes / MB),
        _ => format!("{} KB", bytes.div_ceil(1024)),
    }
}

/// Parses a fraction from 0 to 1.
pub fn parse_share(text: &str) -> Result<f64, String> {
    parse_decimal(text)
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1".into())
}

/// Points with no needless decimals.
pub fn show_points(points: f64) -> String {
    ((points * 1e4).round() / 1e4 + 0.0).to_string()
}
