//! `grade verify`

use crate::support::*;
use serde_json::json;
use std::os::unix::fs::symlink;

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

/// Holds a git repository of the problems `a`, `b` and `c`. The last two have links to `shared/`.
pub fn committed_problems() -> Place {
    let place = Place::new();
    for name in ["a", "b", "c"] {
        place.test(&format!("problems/{name}/tests/secret/1"), "1 2\n", "3\n");
        place.write(&format!("problems/{name}/problem.toml"), "format = 1\n");
    }
    place.write("problems/a/reference.c", SUM_C).write("shared/sum.c", SUM_C).write("README.md", "");
    place.write("problems/c/reference.c", SUM_C).test("shared/tests/1", "2 2\n", "4\n");
    symlink("sum.c", place.path("shared/newest.c")).unwrap();
    symlink("../../shared/newest.c", place.path("problems/b/reference.c")).unwrap();
    symlink("../../../shared/tests", place.path("problems/c/tests/sample")).unwrap();
    git(&place, "init --quiet --initial-branch main");
    commit(&place);
    place
}

pub fn git(place: &Place, line: &str) -> String {
    let line = format!("-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false {line}");
    Run::of(&mut place.command_of("git", &line)).exits(0).stdout.trim().into()
}

pub fn commit(place: &Place) {
    git(place, "add --all");
    git(place, "commit --quiet --message change");
}

#[test]
fn only_the_problems_that_a_change_touches_are_verified() {
    let place = committed_problems();
    let touched = |revision: &str| {
        let report = place.grade(&format!("verify --json --changed {revision}")).json();
        let problems = report["problems"].as_array().unwrap();
        assert_eq!(problems.len() + report["unchanged"].as_array().map_or(0, Vec::len), 3);
        String::from_iter(problems.iter().map(|problem| problem["problem"].as_str().unwrap()))
    };
    for (file, wanted) in [
        ("README.md", ""),
        ("problems/a/reference.c", "a"),
        ("problems/a/새 file.h", "a"),
        ("shared/sum.c", "b"),
        ("shared/tests/1.out", "c"),
        ("shared/any.h", "abc"),
    ] {
        place.write(file, std::fs::read_to_string(place.path(file)).unwrap_or_default() + "\n");
        assert_eq!(touched("HEAD"), wanted, "{file}");
        commit(&place);
        assert_eq!(touched("HEAD~1"), wanted, "{file}, once it is committed");
    }
    place.grade("verify --changed HEAD").exits(0).prints("3 problems unchanged, and not checked: problems/a");

    place.write("problems/lib/geometry.inc", "");
    let named = place.grade("verify problems/a --changed HEAD");
    named.exits(0).prints("1 of 1 problem verified");
    std::fs::remove_dir_all(place.path("problems/lib")).unwrap();

    std::fs::rename(place.path("shared"), place.path("first")).unwrap();
    place.write("second/newest.c", SUM_C).test("second/tests/1", "2 2\n", "4\n");
    symlink("first", place.path("shared")).unwrap();
    commit(&place);
    std::fs::remove_file(place.path("shared"))
        .and_then(|()| symlink("second", place.path("shared")))
        .unwrap();
    assert_eq!(touched("HEAD"), "bc", "a link to a folder has a new target");

    git(&place, "checkout --quiet --force -b branch HEAD~6");
    std::fs::remove_file(place.path("shared/sum.c")).unwrap();
    assert_eq!(touched("main"), "problems/b", "what main has gained is not this branch's change");
    for revision in ["nowhere", "--output=x"] {
        place.grade(&format!("verify --changed={revision}")).exits(2).tells("cannot tell what has changed");
    }
    sound().grade("verify --changed HEAD").exits(2).tells("git repository");
}

#[test]
fn a_broken_link_is_called_one_and_never_changes_a_verdict() {
    for (link, stops_judging) in [
        ("p/data/secret/1.ans", true),
        ("p/data/secret/more", true),
        ("p/output_validator", true),
        ("p/problem.yaml", true),
        ("p/problem.toml", true),
        ("p/.timelimit", true),
        ("p/domjudge-problem.ini", true),
        ("p/generators", true),
        ("p/submissions/submissions.yaml", true),
        ("p/input_validators/validation.h", false),
        ("p/compile_commands.json", false),
        ("p/submissions/accepted/other.c", false),
        ("p/statement/figure.png", false),
    ] {
        let place = Place::new();
        place.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: { time_limit: 1 }\n");
        place.test("p/data/secret/1", "1 2\n", "3\n").write("p/submissions/accepted/sum.c", SUM_C);
        place.write(link, "");
        std::fs::remove_file(place.path(link)).unwrap();
        symlink("../gone", place.path(link)).unwrap();
        let words = format!("{link} is a broken link: there is no ../gone");
        place.grade("verify p").exits(if stops_judging { 2 } else { 0 }).prints(&words);
        let judged = place.grade("p/submissions/accepted/sum.c -p p");
        _ = if stops_judging { judged.exits(2).tells(&words) } else { judged.exits(0) };
    }
    let place = Place::new();
    place.test("t/1", "1 2\n", "3\n").write("t/2.in", "2 2\n").write("a.c", SUM_C);
    symlink("gone", place.path("t/2.out")).unwrap();
    place.grade("a.c -p t").exits(2).tells("2.out is a broken link");
}

#[test]
fn a_settings_file_that_is_a_broken_link_is_never_taken_for_a_missing_one() {
    for link in [
        "t/problem.toml",
        "t/problem.xml",
        "assignment.toml",
        "out/manual.csv",
        "config/grade/languages.toml",
    ] {
        let place = Place::new();
        place.test("t/1", "1 2\n", "3\n").write("class/a.c", SUM_C);
        place.grade("class class -p t --out out").exits(0);
        std::fs::remove_file(place.write(link, "").path(link)).unwrap();
        symlink("gone", place.path(link)).unwrap();
        place.grade("class class -p t --out out").exits(2).tells(&format!("{link} is a broken link"));
    }
}
