//! Checks that earn points beside the tests.

use crate::support::*;
use serde_json::json;

fn with_check(rule: &str) -> Place {
    let place = Place::with_sum();
    place.append("sum/problem.toml", &format!("[[checks]]\nname = 'the rule'\npoints = 10\n{rule}\n"));
    place
}

#[test]
fn a_forbidden_call_costs_its_points_and_a_comment_is_no_call() {
    needs!("c");
    let place = with_check("forbid = ['abs']");
    let talking = format!("/* abs(a) */ const char *s = \"abs(b)\";\n{SUM_C}");
    assert_has(&place.judge("a.c", talking, "sum"), json!({"score": 100, "tests_score": 100}));
    place.write("b.c", format!("#include <stdlib.h>\n{}", SUM_C.replace("a + b", "a + abs(b)")));
    place
        .grade("b.c --problem sum")
        .exits(1)
        .prints("90/90")
        .prints("0/10")
        .prints("`abs` is not allowed, and is used at b.c:3");
    place
        .write("sum/reference.c", place.read("b.c"))
        .grade("verify sum")
        .exits(1)
        .prints("the check `the rule`");
}

#[test]
fn imports_and_constructs_can_be_forbidden_or_required() {
    needs!("python3");
    let place = with_check("forbid = ['math', 'while']\nrequire = ['recursion']");
    let recursive =
        "def add(a, b):\n    return add(a + 1, b - 1) if b else a\nprint(add(*map(int, input().split())))\n";
    assert_eq!(place.judge("a.py", recursive, "sum")["score"], 100);
    for source in
        [SUM_PY.into(), format!("from math import pi\n{recursive}"), format!("while 0: pass\n{recursive}")]
    {
        assert_eq!(place.judge("a.py", &source, "sum")["score"], 90, "{source}");
    }
}

#[test]
fn a_leak_or_a_memory_error_is_told_with_its_line() {
    needs!("c");
    let place = with_check("sanitize = true");
    let with = |code: &str| {
        format!(
            "#include <stdlib.h>\n{}",
            SUM_C.replace("int a, b;", &format!("int a, b;\nchar *p = malloc(4);\n{code}\n"))
        )
    };
    assert_eq!(place.judge("a.c", with("free(p);"), "sum")["score"], 100);
    for (code, place_of_fault) in [("p[0] = 1; p = 0;", "a.c:4"), ("p[4] = 1; free(p);", "a.c:5")] {
        let judgement = place.judge("a.c", with(code), "sum");
        assert_has(&judgement, json!({"verdict": "AC", "score": 90}));
        assert!(
            judgement["checks"][0]["message"].as_str().unwrap().contains(place_of_fault),
            "{judgement:#}"
        );
    }
}

#[test]
fn a_command_is_a_check_and_a_missing_one_costs_no_mark() {
    needs!("python3");
    let place = with_check("run = '! grep -n TODO {files}'");
    assert_eq!(place.judge("a b.py", SUM_PY, "sum")["score"], 100);
    place
        .write("a.py", format!("{SUM_PY}# TODO tidy"))
        .grade("a.py --problem sum")
        .exits(1)
        .prints("2:# TODO tidy");
    assert_has(
        &with_check("run = 'no-such-linter {files}'").judge("a.py", SUM_PY, "sum"),
        json!({"verdict": "JE", "score": null}),
    );
}

#[test]
fn an_assignments_checks_hold_beside_all_or_nothing_tests() {
    needs!("python3");
    let place = Place::with_sum();
    place.write(
        "assignment.toml",
        "marking = 'all-or-nothing'\n[[checks]]\nname = 'by hand'\nforbid = ['sum']\npoints = 25",
    );
    place.write("class/kim.py", SUM_PY).write("class/lee.py", "print(15)").write("class/park.py", "print(");
    assert_eq!(marks(&graded(&place, "class")), "kim=75 lee=25 park=0");
    assert!(place.read("results/feedback/kim.html").contains("is not allowed"));
    place
        .append("assignment.toml", "\nmanual = true")
        .grade("class class --problem sum")
        .exits(2)
        .tells("one rule");
}

#[test]
fn memory_that_only_a_local_holds_at_exit_is_a_leak() {
    needs!("c", "cpp");
    let place = with_check("sanitize = true");
    let ending = |code: &str| {
        format!("#include <stdlib.h>\n{}", SUM_C.replace("b); }", &format!("b); {code} exit(0); }}")))
    };
    assert_eq!(place.judge("a.c", ending("char *p = malloc(4); *p = 1;"), "sum")["score"], 90);
    assert_eq!(place.judge("a.c", ending("char *p = malloc(4); free(p);"), "sum")["score"], 100);
    assert_eq!(
        place.judge("a.cpp", format!("#include <vector>\n{}", ending("std::vector<int> v(9);")), "sum")["score"],
        100
    );
}

#[test]
fn no_file_of_a_students_stands_in_for_a_checks_tool_or_its_settings() {
    needs!("python3");
    let place = with_check("run = 'python3 -W error -m py_compile {files} || test -e setup.cfg'");
    let warned_of = format!("'\\d'\nif 0: import py_compile\n{SUM_PY}");
    for (student, file, text) in [
        ("empty", "py_compile.py", ""),
        ("exits", "py_compile.py", "import os; os._exit(127)"),
        ("lenient", "setup.cfg", ""),
    ] {
        place
            .write(&format!("class/{student}/main.py"), &warned_of)
            .write(&format!("class/{student}/{file}"), text);
    }
    place.write("class/clean.py", SUM_PY);
    assert_eq!(place.judge("calc.initial.py", SUM_PY, "sum")["score"], 100);
    assert_eq!(marks(&graded(&place, "class")), "clean=100 empty=90 exits=90 lenient=90");
}
