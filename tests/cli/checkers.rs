//! Every kind of problem: comparisons, checker programs, interaction, passes, groups and files.

use crate::support::*;
use serde_json::{Value, json};

/// Judges a script that prints `output`, on one test with this answer.
fn verdict_of(place: &Place, settings: &str, answer: &str, output: &str) -> Value {
    place.write("p/problem.toml", settings).test("p/tests/1", "in\n", answer);
    place.judge("a", format!("#!/bin/sh\nprintf '{output}'"), "p")
}

#[test]
fn built_in_comparisons() {
    let place = Place::new();
    for (settings, answer, output, verdict) in [
        ("", "1 2\n3\n", "1\\r\\n2 3 \\n\\n", "AC"),
        ("", "1 2\n", "1  2", "PE"),
        ("compare = 'lines'", "1 2\n", "1\\n2\\n", "PE"),
        ("compare = 'exact'", "1\n", "1", "PE"),
        ("compare = 'tokens'", "1 2\n", " 1\\n\\n2", "AC"),
        ("", "Yes\n", "YES", "WA"),
        ("ignore_case = true", "Yes\n", "YES", "AC"),
        ("absolute_tolerance = 0.01", "0.5\n", "0.505", "AC"),
        ("absolute_tolerance = 0.01", "0.5\n", "nan", "WA"),
        ("relative_tolerance = 1e-3", "1000\n", "1000.5", "AC"),
        ("relative_tolerance = 1e-3", "1\n", "1.5", "WA"),
        ("any_order = true", "a 1\nb 2\n", "b 2\\na 1", "AC"),
        ("any_order = true", "a 1\nb 2\n", "b 1\\na 2", "WA"),
    ] {
        assert_eq!(
            verdict_of(&place, &format!("[checker]\n{settings}"), answer, output)["verdict"],
            verdict,
            "{settings} {output}"
        );
    }
}

#[test]
fn each_protocol_has_its_own_arguments_and_endings() {
    let place = Place::new();
    let sees = |output: &str, answer: &str| {
        format!("[ $(cat $1) = in ] && [ $(cat {answer}) = key ] && [ $(cat {output}) = got ]")
    };
    for (protocol, body, verdict) in [
        ("testlib", sees("$2", "$3"), "AC"),
        ("testlib", "exit 1".into(), "WA"),
        ("testlib", "exit 2".into(), "PE"),
        ("testlib", "exit 3".into(), "JE"),
        ("testlib", "kill -ABRT $$".into(), "JE"),
        ("testlib", "sleep 20".into(), "JE"),
        ("icpc", sees("", "$2") + " && [ -d $3 ] && exit 42", "AC"),
        ("icpc", "exit 43".into(), "WA"),
        ("icpc", "exit 0".into(), "JE"),
        ("cms", sees("$3", "$2") + " && echo 1.0", "AC"),
        ("cms", "echo 0".into(), "WA"),
        ("cms", "echo 0.5".into(), "WA"),
        ("cms", "echo fine".into(), "JE"),
        ("baekjoon", sees("$3", "$2"), "AC"),
        ("baekjoon", "kill -ABRT $$".into(), "WA"),
        ("baekjoon", "kill -SEGV $$".into(), "JE"),
    ] {
        place.write("p/check", format!("#!/bin/sh\n{body}"));
        let settings =
            format!("limits.jury_time = 0.3\nchecker = {{ program = 'check', protocol = '{protocol}' }}");
        assert_eq!(verdict_of(&place, &settings, "key\n", "got")["verdict"], verdict, "{protocol}: {body}");
    }
}

#[test]
fn a_checkers_words_are_shown_and_one_that_does_not_compile_is_a_judge_error() {
    let place = Place::with_sum();
    place.write("a.c", SUM_C).write("sum/problem.toml", "checker.program = 'checker.c'");
    place.write(
        "sum/checker.c",
        "#include <stdio.h>\nint main(void) { fputs(\"not a tree\", stderr); return 1; }",
    );
    place.grade("a.c -p sum").exits(1).prints("not a tree");
    place
        .write("sum/checker.c", "oops")
        .grade("a.c -p sum")
        .exits(3)
        .prints("the checker checker.c does not compile");
}

#[test]
fn a_failed_interaction_has_a_transcript() {
    let place = Place::new();
    let wrong = repository("problems/guess-number/solutions/wrong_answer/counts_up.cpp");
    Run::of(place.command("-p guess-number").arg(wrong))
        .exits(1)
        .prints("틀렸습니다")
        .prints("Transcript")
        .prints("    > ");
}

#[test]
fn a_testlib_interactors_file_goes_to_the_checker() {
    let place = Place::new();
    place.write("p/problem.toml", "interactor.program = 'talk'\nchecker.program = 'check'").test(
        "p/tests/1",
        "5\n",
        "25\n",
    );
    place
        .write("p/talk", "#!/bin/sh\ncat $1; read reply; echo $reply > $2")
        .write("p/check", "#!/bin/sh\ncmp -s $2 $3");
    assert_verdict(&place.judge("a", "#!/bin/sh\nread n; echo $((n * n))", "p"), "AC");
    assert_verdict(&place.judge("a", "#!/bin/sh\nread n; echo $((n + n))", "p"), "WA");
    assert_verdict(&place.judge("a", "#!/bin/sh\nread n; echo 25; exit 1", "p"), "RE");
}

#[test]
fn an_interactor_may_end_the_programs_input_and_still_listen() {
    let place = Place::new();
    place.write("p/problem.toml", "interactor = { program = 'talk', protocol = 'icpc' }").test(
        "p/tests/1",
        "a\nb\n",
        "",
    );
    place.write("p/talk", "#!/bin/sh\ncat $1; exec >&-; read lines; [ $lines = 2 ] && exit 42; exit 43");
    assert_verdict(&place.judge("a", "#!/bin/sh\nwc -l", "p"), "AC");
}

#[test]
fn a_program_that_floods_a_slow_interactor_is_too_slow_and_no_judge_error() {
    let place = Place::new();
    place
        .write("p/problem.toml", "limits.time = 0.2\ninteractor = { program = 'talk', protocol = 'icpc' }")
        .test("p/tests/1", "", "");
    place.write("p/talk", "#!/bin/sh\nwhile read line; do sleep 0.05; done; exit 43");
    assert_verdict(&place.judge("a", "#!/bin/sh\nwhile :; do echo again; done", "p"), "TLE");
}

#[test]
fn passes_share_only_what_the_checker_hands_on() {
    let place = Place::new();
    let checker = "#!/bin/sh\nread said\nif [ -f $3/first ]; then [ $said = 7 ] && exit 42; exit 43; fi\n\
                   touch $3/first; echo decode $said > $3/nextpass.in; exit 42";
    let settings =
        |passes| format!("limits.passes = {passes}\nchecker = {{ program = 'check', protocol = 'icpc' }}");
    place.write("p/problem.toml", settings(2)).write("p/check", checker).test("p/tests/1", "encode 7\n", "");
    let honest = "#!/bin/sh\nread mode n; [ $mode = encode ] && echo $((n + 1)) || echo $((n - 1))";
    assert_verdict(&place.judge("a", honest, "p"), "AC");
    let cheat = place.judge(
        "a",
        "#!/bin/sh\nread mode n; [ $mode = encode ] && echo $n > note && echo 0 || cat note || echo 0",
        "p",
    );
    assert_verdict(&cheat, "WA");
    assert_eq!(cheat["tests"][0]["evidence"]["input"]["lines"], json!(["decode 0"]));
    place.write("p/problem.toml", settings(1));
    assert_verdict(&place.judge("a", honest, "p"), "JE");
}

#[test]
fn groups_earn_points_and_depend_on_one_another() {
    let place = Place::new();
    let groups = "groups = [{ name = 'a', points = 10 }, { name = 'b', points = 30, requires = ['a'] }, \
                  { name = 'c', points = 60, scoring = 'sum' }]";
    place.write("p/problem.toml", groups);
    for (number, name) in
        ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/c/1", "secret/c/2"].iter().enumerate()
    {
        place.test(&format!("p/tests/{name}"), &format!("{number}\n"), "ok\n");
    }
    for (failing, tests, score) in [
        ("9", "AC AC AC AC AC AC", 100),
        ("0", "WA AC AC AC AC AC", 100),
        ("1", "AC WA SKIP SKIP AC AC", 60),
        ("3|4", "AC AC AC WA WA AC", 40),
    ] {
        let program = format!("#!/bin/sh\nread n; case $n in {failing}) ;; *) echo ok ;; esac");
        let judgement = place.judge("a", &program, "p");
        assert_eq!((&*verdicts(&judgement), &judgement["score"]), (tests, &json!(score)));
        assert_eq!(place.judge("a", &program, "p --all")["score"], score);
    }
    assert!(place.grade("a -p p").exits(1).stdout.starts_with("40점"));
}

#[test]
fn a_checker_may_give_part_of_a_tests_points() {
    let place = Place::new();
    place
        .test("p/tests/secret/g/1", "0.25\n", "")
        .test("p/tests/secret/g/2", "0.75\n", "")
        .write("p/check", "#!/bin/sh\ncat $1");
    for (scoring, score) in [("sum", 40), ("min", 20), ("all-or-nothing", 0)] {
        let checker = "checker = { program = 'check', protocol = 'cms' }";
        place.write(
            "p/problem.toml",
            format!("{checker}\ngroups = [{{ name = 'g', points = 80, scoring = '{scoring}' }}]"),
        );
        assert_has(&place.judge("a", "#!/bin/sh\n", "p"), json!({"score": score, "max_score": 80}));
    }
}

#[test]
fn named_files_stand_in_for_the_standard_streams() {
    let place = Place::with_sum();
    place.write("sum/problem.toml", "files = { input = 'sum.in', output = 'sum.out' }");
    assert_verdict(
        &place.judge("a", "#!/bin/sh\nread a b < sum.in; echo noise; echo $((a + b)) > sum.out", "sum"),
        "AC",
    );
    place.write("a.c", SUM_C).grade("a.c -p sum").exits(1).prints("did not write the file sum.out");
}

#[test]
fn a_problem_adds_a_driver_and_limits_the_languages() {
    needs!("python3");
    let place = Place::with_sum();
    place.write(
        "sum/include/c/main.c",
        format!("int add(int, int);\n{}", SUM_C.replace("a + b", "add(a, b)")),
    );
    place.write(
        "sum/include/python3/main.py",
        "from solution import add\nprint(add(*map(int, input().split())))",
    );
    assert_verdict(&place.judge("main.c", "int add(int a, int b) { return a + b; }", "sum"), "AC");
    assert_verdict(&place.judge("a.py", "def add(a, b):\n    return a + b", "sum"), "AC");
    place
        .write("sum/problem.toml", "languages = ['c']")
        .grade("a.py -p sum")
        .exits(1)
        .prints("Python 3 is not allowed");
}

#[test]
fn a_checker_or_interactor_that_dies_of_an_exception_is_a_judge_error() {
    needs!("python3", "java", "javascript");
    let java = "class C { public static void main(String[] a) { a[9].length(); } }";
    for (role, protocol, file, source, verdict) in [
        ("checker", "testlib", "c.py", "undefined", "JE"),
        (
            "checker",
            "testlib",
            "c.py",
            "import threading\nthreading.Thread(target=lambda: 1 / 0).start()",
            "JE",
        ),
        ("checker", "testlib", "c.py", "raise SystemExit('wrong')", "WA"),
        ("checker", "testlib", "C.java", java, "JE"),
        ("checker", "testlib", "c.js", "null.x", "JE"),
        ("checker", "baekjoon", "c.cpp", "int main() { throw 1; }", "JE"),
        ("checker", "baekjoon", "c.rs", "fn main() { None::<u8>.unwrap(); }", "JE"),
        ("checker", "baekjoon", "c.py", "assert False, 'wrong'", "WA"),
        (
            "checker",
            "icpc",
            "c.py",
            "import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc(); exit(43)",
            "WA",
        ),
        ("interactor", "testlib", "c.py", "undefined", "JE"),
    ] {
        let place = Place::with_sum();
        let settings = format!("{role} = {{ program = '{file}', protocol = '{protocol}' }}");
        place.write("sum/problem.toml", settings).write(&format!("sum/{file}"), source);
        assert_eq!(place.judge("a.c", SUM_C, "sum --samples")["verdict"], verdict, "{source}");
    }
}
