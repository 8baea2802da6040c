//! Hints for a program that needs a newer toolchain than this machine's, or a library that it lacks.

use crate::program::{Grammar, Source};
use crate::text::messages::{Message, message};
use regex_lite::Regex;

/// What a toolchain says of a feature that it lacks, and the first version that has the feature. Versions
/// are compared number by number.
const FEATURES: [(Grammar, &str, &str); 14] = [
    (Grammar::Python, r"SyntaxError: f-string", "3.12"),
    (Grammar::Python, r"(?m)^ *(?:(?:def|class) \w+\[.*|type \w+.*=.*)\n.*\nSyntaxError", "3.12"),
    (Grammar::Python, r"(?:name|attribute) '(?:batched|sumprod)'", "3.12"),
    (Grammar::Python, r"(?m)^ *except\*.*\n.*\nSyntaxError|(?:name|attribute) '(?:cbrt|exp2)'", "3.11"),
    (
        Grammar::Python,
        r"(?m)^ *match .*:\n.*\nSyntaxError|(?:name|attribute) '(?:pairwise|bit_count)'",
        "3.10",
    ),
    (Grammar::Python, r"(?:name|attribute) '(?:lcm|cache|removeprefix|removesuffix)'", "3.9"),
    (
        Grammar::Java,
        r"symbol: +method (?:getFirst|getLast|removeFirst|removeLast|addFirst|addLast|reversed|repeat|clamp)\(",
        "21",
    ),
    (Grammar::Java, r"symbol: +method ceilDiv\(", "18"),
    (Grammar::Java, r"symbol: +method toList\(", "16"),
    (Grammar::JavaScript, r"\.(?:union|intersection|difference|isSubsetOf) is not a function", "22"),
    (Grammar::JavaScript, r"\.(?:keys|values|entries)\(\.\.\.\)\.\w+ is not a function", "22"),
    (Grammar::JavaScript, r"(?:Object|Map)\.groupBy is not a function", "21"),
    (Grammar::JavaScript, r"\.(?:toSorted|toReversed|toSpliced) is not a function", "20"),
    (Grammar::JavaScript, r"\.(?:at|findLast|findLastIndex) is not a function", "18"),
];

pub fn lacks_boost(said: &str) -> bool {
    Regex::new(r"\bboost/\S+(?:: No such|' file not)").is_ok_and(|pattern| pattern.is_match(said))
}

/// How Mono's compiler refuses a local function, a top-level statement, `new()` and other recent C#.
pub fn needs_newer_csharp(said: &str) -> bool {
    let refusals = concat!(
        r"CS1525: Unexpected symbol (?:`\(', expecting `,', `;', or `='|`new', expecting `\(')",
        r"|\A.*\n?.*,0\): error CS1525: Unexpected symbol `\w+'|error CS1644"
    );
    Regex::new(refusals).is_ok_and(|pattern| pattern.is_match(said))
}

/// `said` is what the compiler or the runtime said, and `version` asks the toolchain for its version.
pub fn of_version(source: &Source, said: &str, version: impl FnOnce() -> Option<String>) -> Option<Message> {
    let is_lacking = |(grammar, pattern, _): &&(Grammar, &str, &str)| {
        Grammar::of(&source.language) == Some(*grammar)
            && Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(said))
    };
    let (_, _, needed) = FEATURES.iter().find(is_lacking)?;
    let version = version()?;
    let own = Regex::new(r"\d+(?:\.\d+)*").ok()?.find(&version)?.as_str();
    let numbers = |text: &str| Vec::from_iter(text.split('.').map_while(|part| part.parse::<u32>().ok()));
    let language = source.language.name.trim_end_matches(['3', ' ']);
    (numbers(own) < numbers(needed))
        .then(|| message!("hint-newer-version", language = language, needed = *needed, own = own))
}

#[test]
fn a_newer_version_is_named_only_where_this_one_is_older() {
    let hint = |file, said, version: &str| {
        of_version(&Source::scripted(file, ""), said, || Some(version.into())).map(|hint| hint.to_string())
    };
    let said = "SyntaxError: f-string: expecting '}'";
    assert!(hint("a.py", said, "Python 3.9.2").unwrap().contains("Python 3.12 or later, and this is 3.9.2"));
    assert_eq!(hint("a.py", said, "Python 3.12.0"), None);
    assert_eq!(hint("a.py", "SyntaxError: invalid syntax", "Python 3.9.2"), None);
    assert!(hint("a.py", "    match x:\n          ^\nSyntaxError", "Python 3.9.2").unwrap().contains("3.10"));
    assert!(hint("A.java", "  symbol:   method getLast()", "javac 17.0.15").unwrap().contains("Java 21"));
    assert_eq!(hint("a.js", "a.toSorted is not a function", "v20.1.0"), None);
}
