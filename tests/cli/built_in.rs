//! The built-in problems. `grade verify` checks their example solutions; this checks their tests.

use crate::support::*;
use serde_json::json;

#[test]
fn at_least_two_tests_catch_each_mistake_in_snakes() {
    needs!("python3", "java");
    let place = Place::new();
    let mistakes = repository("problems/snakes/solutions/wrong_answer")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let judgements = Run::of(place.command("--problem snakes --all --json").args(mistakes)).json();
    assert!(judgements.as_array().unwrap().len() >= 9);
    for judgement in judgements.as_array().unwrap() {
        assert!(verdicts(judgement).matches("WA").count() >= 2, "{}", judgement["submission"]);
    }
}

#[test]
fn they_are_found_from_any_folder_with_at_least_forty_tests() {
    let place = Place::new();
    for (alias, name) in [("16928", "snakes"), ("zmije-i-lestve", "snakes-cycles")] {
        let reference = repository(&format!("problems/{name}/reference.rs"));
        let judgement = Run::of(place.command(&format!("-p {alias} --json")).arg(reference)).json();
        assert_has(&judgement, json!({"problem": name, "verdict": "AC"}));
        assert!(judgement["passed"].as_u64() >= Some(40));
    }
}
