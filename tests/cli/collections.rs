//! Problems that are found by number in a collection: testcase-ac's and Library Checker's layouts.

use crate::support::*;
use serde_json::json;
use sha2::Digest;

/// This program is wrong only for two equal numbers above 3, which no fixed test has.
const NEARLY_SUM: &str = "a, b = map(int, input().split())\nprint(0 if a == b > 3 else a + b)\n";

#[test]
fn a_number_a_url_or_a_full_name_finds_a_problem_once_its_collection_is_added() {
    let place = Place::with_collection();
    place.write("a.c", SUM_C).grade("a.c --problem 4242").exits(2).tells("grade collection add");
    place.grade("collection add theirs").exits(0).prints("theirs  1 problem");
    for name in ["4242", "theirs/4242", "https://www.acmicpc.net/problem/4242"] {
        let run = place.grade(&format!("a.c --problem {name}"));
        let verdict_line = run.exits(0).stdout.lines().next().unwrap();
        assert!(verdict_line.contains("맞았습니다!!") && verdict_line.contains("not the judge's own tests"));
    }
    place.grade("list 더하기").exits(0).prints("theirs/4242");
    place.grade("a.c --problem 4243").exits(2).tells("or in your collections");
    place.grade("collection remove theirs").exits(0);
    place.grade("a.c --problem 4242").exits(2);
    assert!(place.path("theirs/testcase/boj/4242/metadata.yaml").exists());
    Run::of(place.command("a.c --problem 4242").env("GRADE_PROBLEMS", place.path("theirs"))).exits(0);
}

#[test]
fn a_folder_here_and_a_built_in_problem_come_before_a_collection() {
    let place = Place::with_collection();
    place.copy(&place.path("theirs/testcase/boj/4242"), "theirs/testcase/boj/16928");
    place.test("4242/1", "1 1\n", "2\n").grade("collection add theirs").exits(0);
    assert_has(&place.judge("a.c", SUM_C, "4242"), json!({"total": 1, "caveat": null}));
    place.grade("show 16928 --locale en").prints("nakes");
}

#[test]
fn a_git_url_is_cloned_updated_and_deleted() {
    let place = Place::with_collection();
    let git = |line: &str| {
        let line = format!("-C theirs -c user.name=test -c user.email=test@example.org {line}");
        place.command_of("git", &line).output().is_ok_and(|output| output.status.success())
    };
    if !git("init") {
        return skip("git is not installed");
    }
    assert!(git("add .") && git("commit -m first"));
    place.grade(&format!("collection add file://{}", place.path("theirs").display())).exits(0);
    place.copy(&place.path("theirs/testcase/boj/4242"), "theirs/testcase/boj/7");
    assert!(git("add .") && git("commit -m second"));
    place.grade("show 7").exits(2);
    place.grade("collection update").exits(0).prints("2 problems");
    place.grade("collection remove theirs").exits(0);
    assert_eq!(place.files("data"), [""; 0]);
    place
        .grade(&format!("collection add file://{}", place.path("none").display()))
        .exits(2)
        .tells("cannot clone");
}

#[test]
fn generated_tests_are_repeatable_and_a_hunt_needs_nothing_more() {
    needs!("python3");
    let place = Place::with_collection();
    place.grade("collection add theirs").exits(0);
    let names = |flags: &str| {
        let judgement = place.judge("a.c", SUM_C, &format!("4242 {flags}"));
        Vec::from_iter(judgement["tests"].as_array().unwrap().iter().map(|test| test["name"].to_string()))
    };
    let first = names("");
    assert!(first.len() > 20 && first[0].contains("sample") && first.last().unwrap().contains("singlegen"));
    assert_eq!(first, names("--fresh"));
    assert_verdict(&place.judge("b.py", NEARLY_SUM, "4242"), "WA");
    assert_eq!(place.grade("hunt b.py --problem 4242 --budget 60 --json").exits(1).json()["input"], "4 4\n");
    place.grade("verify 4242").exits(0);
    place.grade("convert 4242 --out ours").exits(0);
    place.grade("verify ours").exits(0);
    assert_has(&place.judge("b.py", NEARLY_SUM, "./ours"), json!({"verdict": "WA", "total": first.len()}));
}

#[test]
fn a_problem_with_no_reference_or_no_checker_is_judged_only_on_its_stored_answers() {
    let (place, folder) = (Place::with_collection(), "theirs/testcase/boj/4242");
    let metadata = place.read(&format!("{folder}/metadata.yaml"));
    place
        .write("a.c", SUM_C)
        .write(&format!("{folder}/metadata.yaml"), format!("{metadata}isSpecialJudge: true\n"));
    place
        .grade(&format!("a.c --problem {folder}"))
        .exits(0)
        .prints("the problem has no checker")
        .prints("1/1 tests");
    place
        .write("b.c", "int main(void) { return 0; }")
        .grade(&format!("b.c --problem {folder}"))
        .exits(1)
        .prints("not judged");
    place.write(&format!("{folder}/metadata.yaml"), metadata);
    std::fs::remove_file(place.path(&format!("{folder}/correct.c"))).unwrap();
    place
        .write("class/kim.c", SUM_C)
        .grade(&format!("class class --problem {folder}"))
        .exits(2)
        .tells("no reference solution");
    place.grade(&format!("a.c --problem {folder}")).exits(0).prints("the problem has no reference");
    place.grade(&format!("a.c --problem {folder} --samples")).exits(0).prints("only the samples");
}

fn library_checker(second_input: &str) -> Place {
    let (place, mut hashes) = (Place::new(), serde_json::Map::new());
    for (name, input, answer) in [
        ("example_00", "1 2\n", "3\n"),
        ("large_00", "900 0\n", "900\n"),
        ("large_01", second_input, "901\n"),
    ] {
        for (extension, text) in [("in", input), ("out", answer)] {
            let hash: String = sha2::Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect();
            hashes.insert(format!("{name}.{extension}"), hash.into());
        }
    }
    let info = "title = 'Plus'\ntimelimit = 2.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n\
        [[tests]]\nname = 'large.cpp'\nnumber = 2\n[[solutions]]\nname = 'zero.cpp'\nexpect = 'WA'\n\
        [params]\nA_MAX = 900\n";
    let generator = "#include \"print.h\"\n#include \"../params.h\"\n\
        int main(int, char** args) { printf(\"%lld %s\\n\", A_MAX, args[1]); }";
    let checker = "#include <fstream>\nint main(int, char** args) {\n\
        long got = -1, wanted; std::ifstream(args[2]) >> got; std::ifstream(args[3]) >> wanted; return got != wanted; }";
    for (name, text) in [
        ("info.toml", info),
        ("hash.json", &serde_json::to_string(&hashes).unwrap()),
        ("task.md", "@{lang.en}\nAt most @{param.A_MAX}.\n@{lang.ja}\n以下\n@{lang.end}\n"),
        ("gen/example_00.in", "1 2\n"),
        ("gen/large.cpp", generator),
        ("sol/correct.cpp", SUM_C),
        ("sol/zero.cpp", "int main() {}"),
        ("verifier.cpp", "int main() {}"),
        ("checker.cpp", checker),
    ] {
        place.write(&format!("library/math/plus/{name}"), text);
    }
    place.write("library/common/print.h", "#include <cstdio>\n").grade("collection add library").exits(0);
    place
}

#[test]
fn library_checkers_tests_are_made_and_compared_with_their_hashes() {
    let place = library_checker("900 1\n");
    assert_has(&place.judge("a.c", SUM_C, "plus"), json!({"verdict": "AC", "total": 3, "caveat": null}));
    place.grade("show plus").prints("At most 900.");
    place.grade("verify plus").exits(0);
    place.grade("convert plus --out ours").exits(0);
    place.grade("verify ours").exits(0);

    let place = library_checker("1 900\n");
    assert_eq!(place.judge("a.c", SUM_C, "plus")["caveat"], "not the judge's own tests");
    place.grade("verify plus").exits(1).prints("large_01.in");
}

#[test]
fn a_failure_on_a_stored_test_waits_for_no_generator() {
    let (place, problem) = (Place::with_collection(), "theirs/testcase/boj/4242");
    let generator = format!("{problem}/generator_digits.cpp");
    let sound = place.read(&generator);
    // With this generator the problem cannot be judged, so a verdict shows that nothing has waited for it.
    place.write(&generator, "int main() { for (volatile int endless = 0;; endless = 1); }");
    let wrong = place.judge("a.c", SUM_C.replace("a + b", "a - b"), problem);
    assert_has(&wrong, json!({"verdict": "WA", "passed": 0, "total": 103, "percent": 0, "score": 0}));
    assert_has(&wrong["tests"][0], json!({"name": "testcase_sample_1", "verdict": "WA"}));
    assert_has(&wrong["tests"][102], json!({"name": "singlegen_large", "verdict": "SKIP"}));
    assert_verdict(&place.judge("a.c", "int main( {", problem), "CE");

    place.write(&generator, sound);
    let late = place.judge("a.c", SUM_C.replace("a + b", "a == 9 ? 0 : a + b"), problem);
    assert_verdict(&late, "WA");
    assert!(late["passed"].as_u64() > Some(2), "{late:#}");
}
