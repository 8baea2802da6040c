//! Compares decimal numbers within a tolerance.

/// Decimal notation only: `nan`, `inf` and hexadecimal are words.
fn parse(token: &[u8]) -> Option<f64> {
    let is_decimal = token.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'));
    str::from_utf8(token).ok().filter(|_| is_decimal)?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether both tokens are numbers, and differ by no more than the absolute or the relative tolerance.
pub fn is_close(expected: &[u8], actual: &[u8], absolute: Option<f64>, relative: Option<f64>) -> bool {
    let (Some(expected), Some(actual)) = (parse(expected), parse(actual)) else { return false };
    is_within(expected, actual, absolute, relative)
}

pub fn is_within(expected: f64, actual: f64, absolute: Option<f64>, relative: Option<f64>) -> bool {
    let allowed = [absolute, relative.map(|share| share * expected.abs())];
    // A difference of exactly the tolerance must pass, though binary rounding may put it just over.
    let rounding = |limit: f64| (expected.abs().max(actual.abs()) * f64::EPSILON).min(limit / 1000.0);
    allowed.into_iter().flatten().any(|limit| (actual - expected).abs() <= limit + rounding(limit))
}
