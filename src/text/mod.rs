//! Small tools for text that every layer needs.

pub mod dates;
pub mod display;
pub mod encoding;
pub mod messages;
pub mod units;

use messages::{Message, message};

/// The candidate that `typed` is probably a typo for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let edits = strsim::normalized_damerau_levenshtein(&typed, &candidate);
        let overlaps = typed.len().min(candidate.len()) >= 3
            && (candidate.contains(&typed) || typed.contains(&candidate));
        if overlaps { edits.max(0.5 + edits / 2.0) } else { edits }
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.filter(|(score, _)| *score >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// "did you mean …?" if a candidate is close, and else the list, or the start of a long one.
pub fn suggest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Message {
    const LISTED: usize = 40;
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match closest(typed, candidates.iter().copied()) {
        Some(candidate) => message!("did-you-mean", name = candidate),
        None if candidates.len() > LISTED => message!("choose-from", names = listing(candidates)),
        None => message!("choose-from", names = candidates.join(", ")),
    }
}

/// `First Name`, `first_name` and `FirstName` are all `firstname`.
pub fn squashed(text: &str) -> String {
    text.to_lowercase().chars().filter(|character| character.is_alphanumeric()).collect()
}

/// The runs of letters in a name, in lower case. `sampleInput_2` has `sample` and `input`.
pub fn words(name: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for character in name.chars() {
        if character.is_alphabetic() {
            let starts_word =
                !previous.is_alphabetic() || previous.is_lowercase() && character.is_uppercase();
            words.extend(starts_word.then(String::new));
            if let Some(word) = words.last_mut() {
                word.extend(character.to_lowercase());
            }
        }
        previous = character;
    }
    words
}

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first five names and a count of the rest, such as "a, b, c, d, e and 4 more".
pub fn listing(names: impl IntoIterator<Item = impl ToString>) -> Message {
    const SHOWN: usize = 5;
    let mut names = names.into_iter();
    let shown = Vec::from_iter(names.by_ref().take(SHOWN).map(|name| name.to_string())).join(", ");
    match names.count() {
        0 => shown.into(),
        more => message!("and-more", shown = shown, count = more),
    }
}

/// The `listing` in English.
pub fn some_of(names: impl IntoIterator<Item = impl ToString>) -> String {
    listing(names).to_string()
}

/// At most `max_bytes` from the start, ending in `…` if anything was cut.
pub fn clip(text: &str, max_bytes: usize) -> String {
    let end = text.floor_char_boundary(max_bytes);
    format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" })
}

/// The last lines, and no more than `max_bytes` of them.
pub fn tail(text: &str, lines: usize, max_bytes: usize) -> &str {
    let text = text.trim_end();
    let start = text.rmatch_indices('\n').nth(lines - 1).map_or(0, |(at, _)| at + 1);
    &text[start.max(text.ceil_char_boundary(text.len().saturating_sub(max_bytes)))..]
}

/// Replaces each `{{name}}` that has a value.
pub fn fill_constants(text: &str, constants: &std::collections::BTreeMap<String, String>) -> String {
    let mut pieces = text.split("{{");
    let start = pieces.next().unwrap_or_default().to_owned();
    // The text is filled in one pass, so that a value which names another constant cannot grow without bound.
    pieces.fold(start, |filled, piece| {
        let (brace, inside) = piece.split_at(usize::from(piece.starts_with('{')));
        match inside.split_once("}}").and_then(|(name, rest)| Some((constants.get(name)?, rest))) {
            Some((value, rest)) => filled + brace + value + rest,
            None => filled + "{{" + piece,
        }
    })
}

#[test]
fn constants_are_filled_in_once_and_other_braces_stay() {
    let constants = [("a", "{{b}}"), ("b", "2")].map(|(name, value)| (name.into(), value.into())).into();
    assert_eq!(fill_constants("{{a}} {{{b}}} {{1, {{b}}}} {{c}}", &constants), "{{b}} {2} {{1, 2}} {{c}}");
}
