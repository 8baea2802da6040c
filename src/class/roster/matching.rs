//! Finds each hand-in's author in a roster. A match is made only if it is the only one possible.

use super::Person;
use crate::text::squashed;
use std::collections::{BTreeSet, HashMap};
use unicode_normalization::UnicodeNormalization;

/// What is known of a hand-in's author, who is to be found in the roster.
#[derive(Default)]
pub struct Identity {
    /// A course system's own id, which may equal someone else's student number by chance.
    pub system_id: Option<String>,
    pub keys: Vec<String>,
    pub name: String,
}

/// Two functions that give the strings to compare, for an author and for a person in the roster. The two
/// match if they have a string in common.
type MatchRule = (fn(&Identity) -> Vec<String>, fn(&Person) -> Vec<String>);

/// The rules are tried in this order, the most reliable first.
const RULES: [MatchRule; 7] = [
    (
        |identity| Vec::from_iter(identity.system_id.iter().map(|id| key(id))),
        |person| Vec::from_iter(person.download_id.iter().map(|id| key(id))),
    ),
    (|identity| identity.keys.iter().map(|own_key| key(own_key)).collect(), all_keys),
    (
        |identity| with_names(identity.system_id.iter().map(|id| key(id)), &identity.name),
        |person| with_names(all_keys(person), &person.name),
    ),
    (|identity| names(&identity.name), |person| names(&person.name)),
    // An id may be one word of a longer text, as in `20231234_kim`, or a name followed by a student number.
    (
        |identity| {
            identity
                .keys
                .iter()
                .chain([&identity.name])
                .flat_map(|text| words(text))
                .filter(|word| word.len() > 3)
                .map(|word| key(&word))
                .collect()
        },
        all_keys,
    ),
    (
        |identity| names(&identity.name.replace(|character: char| character.is_ascii_digit(), "")),
        |person| names(&person.name),
    ),
    // File names are often typed without accents.
    (|identity| names(&unaccented(&identity.name)), |person| names(&unaccented(&person.name))),
];

/// For each identity, the index of the person who matches, or else the indices of those who might.
pub fn pair_up(identities: &[Identity], people: &[Person]) -> Vec<Result<usize, Vec<usize>>> {
    let mut found: Vec<Result<usize, Vec<usize>>> = vec![Err(Vec::new()); identities.len()];
    for (of_identity, of_person) in RULES {
        let taken: BTreeSet<usize> = found.iter().flatten().copied().collect();
        let mut index: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, person) in people.iter().enumerate().filter(|(at, _)| !taken.contains(at)) {
            of_person(person)
                .into_iter()
                .filter(|form| !form.is_empty())
                .for_each(|form| index.entry(form).or_default().push(at));
        }
        let fitting = |at: usize| {
            of_identity(&identities[at])
                .iter()
                .filter_map(|form| index.get(form))
                .flatten()
                .copied()
                .collect()
        };
        let open: Vec<(usize, BTreeSet<usize>)> =
            (0..identities.len()).filter(|&at| found[at].is_err()).map(|at| (at, fitting(at))).collect();
        let mut matches = vec![0; people.len()];
        for &person in open.iter().flat_map(|(_, fitting)| fitting) {
            matches[person] += 1;
        }
        for (at, fitting) in open {
            match Vec::from_iter(fitting)[..] {
                [] => {}
                [only] if matches[only] == 1 => found[at] = Ok(only),
                ref several => found[at] = Err(several.to_vec()),
            }
        }
    }
    found
}

fn unaccented(name: &str) -> String {
    name.nfd()
        .filter(|character| !('\u{300}'..='\u{36f}').contains(character) && !character.is_ascii_digit())
        .nfc()
        .collect()
}

/// The form in which two ids are compared. Excel drops a number's leading zeros.
pub fn key(text: &str) -> String {
    let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(|character| is_number && character == '0').to_lowercase()
}

fn all_keys(person: &Person) -> Vec<String> {
    let keys = person.keys.iter().chain(&person.download_id);
    keys.flat_map(|own_key| [key(own_key), key(own_key.split('@').next().unwrap_or_default())]).collect()
}

fn words(text: &str) -> Vec<String> {
    text.split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(squashed)
        .collect()
}

/// Each rotation of a name's words, so that the family name may be first or last. The words are joined with
/// no spaces, as Canvas writes them.
fn names(name: &str) -> Vec<String> {
    let words = words(name);
    (0..words.len()).map(|first| [&words[first..], &words[..first]].concat().concat()).collect()
}

fn with_names(keys: impl IntoIterator<Item = String>, name: &str) -> Vec<String> {
    keys.into_iter()
        .flat_map(|key| names(name).into_iter().map(move |name| format!("{key} {name}")))
        .collect()
}
