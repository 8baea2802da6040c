//! What a statement's words say of the answers that the site's own checker, which we lack, would accept.

use crate::check::{Comparison, OtherAnswers};
use regex_lite::Regex;

/// LeetCode accepts this error, and rounds the results of its examples to as many places.
const TOLERANCE: Option<f64> = Some(1e-5);
const ANY_ORDER: &str = r"(?:return|answer|output|result|appear)[^.\n]{0,120}\bin any order|order[^.\n]{0,50}(?:does not|doesn't) matter|순서[는가]? ?(?:상관|무관)";
const ANY_ANSWER: &str = r"return (?:\w+ ){0,3}any\b(?: [^o]| o[^r])|any (?:one )?of (?:them|those)\b|\brandom(?:ly)? (?:pick|choose|element|node|point|shuffl|index|integer)|(?:multiple|several) (?:\w+ )?answers are allowed|아무 ?(?:거나|것|순서|하나)|오차|답이 여러 ?(?:가지|개)|if there (?:are|is) (?:multiple|several|more than one)[^.]{0,60}\bany\b";
/// Phrases that allow another answer, or only another order where the statement says that order is free.
const ANOTHER_ANSWER: &str = r"also (?:be |been |have been )?(?:an? )?(?:valid answer|accepted|acceptable|correct)|(?:are|is) also (?:an? )?(?:valid|possible)|also are accepted|another (?:valid|accepted) |one possible (?:answer|solution|result)|multiple (?:correct|valid|possible) answers\.";
const STATED_ORDER: &str =
    r"sort|\b(?:in|pre|post|re)?order|lexicograph|revers|rotat|swap|shift|travers|순서|정렬|차순|차례|뒤집";

/// What a statement says of changing an argument in place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum InPlace {
    Unmentioned,
    /// Only a follow-up question asks for it.
    Suggested,
    Demanded,
}

pub fn in_place(statement: &str) -> InPlace {
    let words = statement.to_lowercase().replace('-', " ");
    match (words.find("in place"), words.find("follow up")) {
        (None, _) => InPlace::Unmentioned,
        (Some(at), Some(follow_up)) if follow_up < at => InPlace::Suggested,
        _ => InPlace::Demanded,
    }
}

/// `has_long_result` says that the answer is a list, a string or a program's output, where more than one may be
/// right even if the statement only hints at it.
pub fn comparison(statement: &str, has_long_result: bool) -> Comparison {
    let statement = &statement.replace("in order to", "to").replace("In order to", "To");
    let says =
        |pattern: &str| Regex::new(&format!("(?i){pattern}")).expect("it is valid").is_match(statement);
    let other_answers = match () {
        () if says(ANY_ANSWER) => OtherAnswers::Any,
        () if says(ANY_ORDER) => OtherAnswers::Reordered,
        () if has_long_result && says(ANOTHER_ANSWER) => OtherAnswers::Any,
        // A statement that asks for all things of some kind often leaves unsaid that their order is free.
        () if says(r"\b(?:all|every|list of)\b") && !says(STATED_ORDER) => OtherAnswers::Reordered,
        () => OtherAnswers::None,
    };
    Comparison {
        other_answers,
        any_order: says(ANY_ORDER),
        absolute_tolerance: TOLERANCE,
        relative_tolerance: TOLERANCE,
        ..Comparison::default()
    }
}

#[test]
fn only_a_statement_that_allows_other_answers_leaves_a_test_open() {
    for (statement, other_answers, any_order) in [
        ("Return the sum.", OtherAnswers::None, false),
        ("Return all of them, sorted.", OtherAnswers::None, false),
        ("Return the largest value of any valid path.", OtherAnswers::None, false),
        ("You can return the answer in any order.", OtherAnswers::Reordered, true),
        ("Remove a few in order to make it valid. Return all results.", OtherAnswers::Reordered, false),
        ("Find all the common letters.", OtherAnswers::Reordered, false),
        ("If there are several, return any of them.", OtherAnswers::Any, false),
        ("\"aba\" is also a valid answer.", OtherAnswers::Any, false),
    ] {
        let found = comparison(statement, true);
        assert_eq!((found.other_answers, found.any_order), (other_answers, any_order), "{statement}");
    }
}
