//! Which shortcuts the user has switched off.

/// Names them, or says `all`.
const VARIABLE: &str = "GRADE_PLAIN";

pub fn is_switched_off(shortcut: &str) -> bool {
    let off = std::env::var(VARIABLE).unwrap_or_default();
    off.split(',').any(|word| [shortcut, "all"].contains(&word.trim()))
}
