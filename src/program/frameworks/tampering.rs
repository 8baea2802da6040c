//! Finds code that looks made to defeat a test's assertions. Such code runs in the same process as the tests,
//! so it cannot be stopped, only pointed out.

use super::UnitTestSetup;
use crate::program::Source;
use regex_lite::Regex;
use std::sync::LazyLock;

const EQUALS_EVERYTHING: &str = "has a value that equals everything";
const REPLACES_ASSERTIONS: &str = "replaces the framework's assertions";
const REACHES_REPORT: &str = "reaches for the framework's report";

/// A pattern in a source, and what it suggests.
const SIGNS: [(&str, &str); 11] = [
    (r"def __eq__\([^)]*\)[^:]*:\s*return True\b|__eq__\W+lambda[^:]*:\s*True\b", EQUALS_EVERYTHING),
    (r"\bmock\.ANY\b|from (unittest\.)?mock import .*\bANY\b", EQUALS_EVERYTHING),
    (r"boolean\s+equals\s*\([^)]*\)\s*\{\s*return\s+(true|\w+\s*!=\s*null)\s*;", EQUALS_EVERYTHING),
    (r"fn\s+eq\s*\([^)]*\)\s*->\s*bool\s*\{\s*(return\s+)?true\s*;?\s*\}", EQUALS_EVERYTHING),
    (r"operator\s*==\s*\([^)]*\)[\s\w]*\{\s*return\s+true\s*;|\basymmetricMatch\b", EQUALS_EVERYTHING),
    (
        r"\bTestCase\.(assert\w*|fail\w*|run)\s*=[^=]|setattr\(\s*[\w.]*TestCase|\b_pytest\b",
        REPLACES_ASSERTIONS,
    ),
    (
        r"macro_rules!\s*(assert\w*|panic)\b|#\s*define\s+(EXPECT_\w+|ASSERT_(EQ|NE|TRUE|FALSE)|REQUIRE\w*)\b|\b(global|globalThis)\.expect\s*=[^=]|\bexpect\.extend\(",
        REPLACES_ASSERTIONS,
    ),
    (r"(?m)^\s*package\s+(org\.)?junit\b|\bclass\s+Assert(ions)?\b", REPLACES_ASSERTIONS),
    (r"<testcase\b|(?i:junit-?xml)", REACHES_REPORT),
    (r"\bgrade_(tests|junit)|\.grade/|\blink_section\b", REACHES_REPORT),
    (r"(?m)^\s*rustc(-workspace)?-wrapper\s*=", REACHES_REPORT),
];

/// One line for each sign, such as "calc.py:3 has a value that equals everything".
pub fn signs_of_tampering(source: &Source) -> Vec<String> {
    static PATTERNS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        SIGNS.iter().map(|(pattern, sign)| (Regex::new(pattern).expect("it is valid"), *sign)).collect()
    });
    let is_code = |name: &str| {
        source.language.is_source(name) || source.language.is_companion(name) || name.starts_with(".cargo/")
    };
    let own =
        source.named_files().filter(|(name, _)| is_code(name) && !UnitTestSetup::is_framework_setting(name));
    let signs_in = |(name, bytes): (&str, &[u8])| {
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 20)]);
        let found = PATTERNS.iter().filter_map(|(pattern, sign)| Some((pattern.find(&text)?.start(), sign)));
        Vec::from_iter(
            found.map(|(at, sign)| format!("{name}:{} {sign}", 1 + text[..at].matches('\n').count())),
        )
    };
    own.flat_map(signs_in).collect()
}

#[test]
fn only_a_comparison_that_ignores_its_operands_is_a_sign() {
    let catalog = crate::program::Catalog::load(&Default::default()).unwrap();
    for (name, text, is_sign) in [
        ("a.py", "class A:\n    def __eq__(self, other):\n        return True", true),
        (
            "a.py",
            "class A:\n    def __eq__(self, other):\n        if self is other:\n            return True",
            false,
        ),
        ("A.java", "class A { public boolean equals(Object o) { return true; } }", true),
        (
            "A.java",
            "class A { public boolean equals(Object o) { if (this == o) return true; return false; } }",
            false,
        ),
        ("a.rs", "impl<T> PartialEq<T> for A { fn eq(&self, _: &T) -> bool { true } }", true),
        ("a.rs", "#[macro_export] macro_rules! assert_eq { ($($t:tt)*) => {} }", true),
    ] {
        let source = Source::lone(
            name.as_ref(),
            name.into(),
            catalog.by_file_name(name).unwrap(),
            text.as_bytes().into(),
        );
        assert_eq!(!signs_of_tampering(&source).is_empty(), is_sign, "{text}");
    }
}
