//! Tests of inference on the classic shapes of input.

use super::infer;
use crate::input::{Declaration, Random, Style};

fn guessed(inputs: &[&str]) -> super::Guess {
    infer(&Vec::from_iter(inputs.iter().map(|input| input.replace('/', "\n")))).unwrap()
}

#[test]
fn shapes_and_rules_are_found_and_every_input_keeps_them() {
    for (inputs, format, rules) in [
        (&["1 2", "30 7"][..], "a b", &["1 <= a <= 30", "2 <= b <= 7"][..]),
        (&["3/3 1 2", "4/2 4 1 3"], "N/a[N]", &["3 <= N <= 4", "permutation(a)"]),
        (&["3/-5 0 9 \r//", "5/1 1 2 3 8"], "N/a[N]", &["-5 <= a <= 9", "sorted(a)"]),
        (&["2 3/S.#/..E", "3 2/#E/../S#"], "N a/N times: b", &["len(b) == a", "sum(count(b, 'S')) == 1"]),
        (&["2/10/01", "3/110/011/101"], "N/N times: a", &["string(a, '01')", "len(a) == N"]),
        (&["3/1 2/3 2", "4/1 2/1 3/4 3"], "N/N-1 times: a b", &["tree(N, a, b)"]),
        (&["4 2/0 1/3 2", "3 3/0 1/1 2/2 0"], "a N/N times: b c", &["0 <= b", "simple(a, b, c)"]),
        (&["2/2/5 6/1/7", "1/3/9 9 8"], "N/N times:/  M/  a[M]", &["1 <= M <= 3"]),
        (&["2/2 8 9/1 7", "1/3 9 9 8"], "N/N times: M a[M]", &[]),
        (&["5 6/7 9/8 8", "9 5", "7 7/8 6"], "N times until end: a b", &["1 <= N <= 3"]),
        (&["5 6/7 9/8 8/0 0", "9 5/0 0"], "N times until '0 0': a b", &["5 <= a <= 9"]),
        (&["3/push 5/pop/push 9", "2/pop/top"], "N/N times one of:/  'pop'/  'push' a/  'top'", &[]),
        (&["so it goes", "why, it's one more line"], "a", &["10 <= len(a) <= 23"]),
        (&["0.5 -1.25", "2.0 3.75"], "a b", &["decimal(b, 2)", "-1.25 <= b <= 3.75"]),
    ] {
        let guess = guessed(inputs);
        assert_eq!(guess.format.trim_end().replace('\n', "/"), format);
        assert!(rules.iter().all(|rule| guess.rules().contains(&rule.to_string())), "{:?}", guess.rules());
        for input in inputs.iter().map(|input| super::tidied(&input.replace('/', "\n"))) {
            assert_eq!(guess.declaration().unwrap().validate(input.as_bytes()), Ok(()));
        }
    }
}

#[test]
fn a_validator_widens_ranges_and_drops_rules_that_held_by_chance() {
    let rules = ["1 <= N <= 2000", "1 <= Q <= 30", "-999 <= a <= 1e9", "1 <= l <= r <= N"];
    let truth = Declaration::new("N Q\na[N]\nQ times: l r", &rules).unwrap();
    let guess = guessed(&["4 2/1 2 3 4/1 2/2 4", "5 3/2 3 5 7 9/1 3/2 5/3 4"]);
    let corrected = guess.corrected(&|input| truth.validate(input.as_bytes()).is_ok(), &|| false).unwrap();
    let found = corrected.rules();
    for rule in ["1 <= N <= 2000", "1 <= M <= 30", "-999 <= a <= 1000000000", "b <= c", "c <= N"] {
        assert!(found.contains(&rule.to_owned()), "{rule}: {found:?}");
    }
    assert!(!found.iter().any(|rule| rule.contains("sorted") || rule.contains("distinct")), "{found:?}");
    let largest = corrected.declaration().unwrap().generate(Style::Largest, &mut Random::new(1, 0)).unwrap();
    assert!(largest.starts_with("2000 30\n") && truth.validate(largest.as_bytes()).is_ok());
}

#[test]
fn a_guess_for_students_has_no_number_or_word_of_a_secret_test() {
    let rules = guessed(&["31337 4242", "77123 4242"]).without_secrets("").unwrap().rules();
    assert_eq!(rules, ["40000 <= a <= 70000", "4000 <= b <= 5000"]);
    let queries = guessed(&["3/swordfish 5/pop/swordfish 9", "2/pop/pop"]);
    assert!(queries.clone().without_secrets("pop").is_none());
    assert!(queries.without_secrets("pop swordfish").is_some());
}
