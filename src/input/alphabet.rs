//! Writes a set of characters in the quoted form that rules use, such as `'a-z'`.

/// `alphabet` is sorted. Neighbouring characters become a range, such as `a-z`.
pub fn quoted(alphabet: &str) -> String {
    let characters = Vec::from_iter(alphabet.chars().filter(|character| !"-'".contains(*character)));
    let are_neighbours = |a: &char, b: &char| {
        a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && *a as u32 + 1 == *b as u32
    };
    let stretch = |run: &[char]| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        _ => String::from_iter(run),
    };
    let mut listed = String::from_iter(characters.chunk_by(are_neighbours).map(stretch));
    listed.extend(alphabet.contains('-').then_some('-'));
    match alphabet.contains('\'') {
        true if listed.contains('"') => format!("'{listed}' \"'\""),
        true => format!("\"'{listed}\""),
        false => format!("'{listed}'"),
    }
}
