//! `grade verify`

use crate::support::*;
use serde_json::json;

fn sound() -> Place {
    let place = Place::with_sum();
    place
        .write("sum/reference.c", SUM_C)
        .write("sum/solutions/wrong_answer/minus.c", SUM_C.replace("a + b", "a - b"));
    place
}

#[test]
fn a_sound_problem_verifies_with_a_grid() {
    let place = sound();
    place.grade("verify --strict").exits(0).prints("wrong_answer/minus.c").prints("W----");
    place.grade("verify --all").exits(0).prints("WWW.W");
    let report = place.grade("verify sum --json").json();
    assert_has(&report, json!({"schema": 1, "ok": true}));
    assert_has(&report["problems"][0], json!({"problem": "sum", "ok": true, "errors": []}));
    let wanted =
        json!({"path": "solutions/wrong_answer/minus.c", "expected": "WA", "verdict": "WA", "ok": true});
    assert_has(&report["problems"][0]["solutions"][1], wanted);
    assert_has(&report["problems"][0]["solutions"][1]["judgement"], json!({"passed": 1, "total": 5}));
}

#[test]
fn every_fault_is_reported() {
    let place = sound();
    place.write(
        "sum/validator.c",
        "#include <stdio.h>\nint main(void) { return getchar() == '-' && puts(\"negative\"); }",
    );
    place.write("sum/tests/secret/1.out", "16\n").write("sum/tests/secret/2.out", "8\n");
    place.write("sum/solutions/run_time_error/calm.c", "int main(void) {}");
    let run = place.grade("verify sum");
    run.exits(1)
        .prints("test secret/10: validator.c rejects it: negative")
        .prints("calm.c: expected RE, got WA on sample/1");
    run.prints("test secret/1: the answer does not match reference.c")
        .prints("test secret/2: the answer does not match");
}

#[test]
fn warnings_and_skips_fail_only_under_strict() {
    let burning = |share: f64| {
        format!(
            "#include <time.h>\n{}",
            SUM_C.replace("int a, b;", &format!("int a, b; while (clock() < CLOCKS_PER_SEC * {share}) {{}}"))
        )
    };
    for (files, words) in [
        (vec![("tests/secret/again.in", "1 2\n".into())], "the same input as sample/1"),
        (vec![("solutions/accepted/slow.c", burning(0.55))], "is less than 2 times that"),
        (vec![("solutions/time_limit_exceeded/close.c", burning(1.02))], "may pass elsewhere"),
        (vec![("solutions/accepted/sum.cobol", String::new())], "skipped: solutions/accepted/sum.cobol"),
        (
            vec![("validators/format.ctd", "INT(-9, 99) SPACE INT(0, 9) NEWLINE EOF".into())],
            "skipped: the validator",
        ),
        (
            vec![
                ("problem.toml", "checker.program = 'check'".into()),
                ("check", "#!/bin/sh\n[ ! -s $2 ] || cmp -s $2 $3".into()),
            ],
            "accepts an empty output",
        ),
        (
            vec![
                ("problem.toml", "checker.program = 'check'".into()),
                ("check", "#!/bin/sh\ngrep -aq z $2 || cmp -s $2 $3".into()),
            ],
            "accepts garbage",
        ),
    ] {
        let place = sound();
        for (name, text) in &files {
            place.write(&format!("sum/{name}"), text as &String);
        }
        place.write(
            "config/grade/languages.toml",
            "languages.checktestdata.tools.ctd.find = ['no-such-tool']",
        );
        place.grade("verify sum").exits(0).prints(words);
        place.grade("verify sum --strict").exits(1);
    }
}

#[test]
fn what_cannot_be_checked_never_passes() {
    sound().write("sum/reference.c", "oops").grade("verify sum").exits(3).prints("does not compile");
    Run::of(sound().command("verify sum").env("PATH", "")).exits(3).prints("install gcc");
    Place::with_sum().grade("verify sum").exits(3).prints("no accepted solution ran");
    let place = sound();
    place
        .write("sum/problem.toml", "checker.program = 'check'")
        .write("sum/check", "#!/bin/sh\nexit 3")
        .grade("verify sum")
        .exits(3);
    Place::new().grade("verify").exits(2).tells("found no problem");
}

#[test]
fn a_broken_problem_does_not_hide_the_others() {
    let place = sound();
    place.write("bad/problem.toml", "[limits]\ntmie = 1");
    place.grade("verify").exits(2).prints("problem.toml:2: unknown key `tmie`").prints("✓ sum");
}

#[test]
fn ci_gets_junit_annotations_and_a_summary() {
    let place = sound();
    place
        .write("sum/solutions/accepted/a&b.c", "int main(void) {}")
        .write("sum/solutions/accepted/sum.cobol", "");
    let mut command = place.command("verify sum --junit out/junit.xml");
    let run =
        Run::of(command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", place.path("summary.md")));
    run.exits(1).tells("::error title=sum,file=sum/solutions/accepted/a&b.c::").tells("::notice ");
    assert!(place.read("summary.md").contains("| ❌ | solutions/accepted/a\\&b.c | AC | WA |"));
    let text = place.read("out/junit.xml");
    let xml = roxmltree::Document::parse(&text).unwrap();
    let count = |tag: &str| xml.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert_eq!(["testcase", "failure", "skipped"].map(count), [5, 1, 1]);
}

#[test]
fn a_second_run_does_only_what_a_change_affects() {
    let place = sound();
    // What it prints tells one run from another.
    place.write("sum/solutions/wrong_answer/clock", "#!/bin/sh\nod -An -N8 -tx8 /dev/urandom");
    let outputs = |flags: &str| {
        let report = place.grade(&format!("verify sum --json {flags}")).exits(0).json();
        [0, 1].map(|test| {
            report["problems"][0]["solutions"][1]["judgement"]["tests"][test]["evidence"]["got"].clone()
        })
    };
    let first = outputs("");
    assert_eq!(outputs(""), first);
    assert_eq!(outputs("--time-limit 3"), first);
    place.test("sum/tests/sample/2", "3 3\n", "6\n");
    let second = outputs("");
    assert!(second[0] == first[0] && second[1] != first[1]);
    assert_ne!(outputs("--fresh")[0], first[0]);
}
