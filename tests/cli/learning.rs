//! A learner with no package: `run`, `add-test`, hints, and messages in Korean.

use crate::support::*;
use serde_json::json;
use std::fs::File;
use unicode_width::UnicodeWidthStr;

fn with_stdin(place: &Place, line: &str, text: &str) -> Run {
    Run::of(place.write("typed", text).command(line).stdin(File::open(place.path("typed")).unwrap()))
}

#[test]
fn run_passes_output_and_stderr_through_and_adds_nothing_to_stdout() {
    let place = Place::new();
    place.write(
        "a.c",
        SUM_C.replace("printf(", "for (int i = 0; i < 999; i++) fprintf(stderr, \"line %d\\n\", i); printf("),
    );
    let run = with_stdin(&place, "run a.c", "1 2\n");
    assert_eq!(run.exits(0).tells("line 0\n").tells("line 998\n").tells(" ms").tells(" KB").stdout, "3\n");
    assert_eq!(place.write("x", "4 5").grade("run a --stdin x").stdout, "9\n");
    assert_has(&place.grade("run a.c --stdin x --json").json(), json!({"stdout": "9\n", "verdict": null}));
    place.write("loop.c", "int main(void) { for (;;); }");
    assert_eq!(place.grade("run loop.c --time-limit 0.1").exits(1).tells("시간 초과").stdout, "");
    assert_eq!(place.write("bad.c", "int main(").grade("run bad.c").exits(1).tells("컴파일 에러").stdout, "");
}

#[test]
fn a_submission_with_a_commands_name_is_judged_by_its_full_name() {
    let place = Place::with_sum();
    place.write("run.c", SUM_C).grade("run --problem sum").exits(2).tells("<PATH>");
    for name in ["run.c", "./run"] {
        place.grade(&format!("{name} --problem sum")).exits(0).prints("5/5");
    }
}

#[test]
fn pasted_tests_make_a_problem_and_one_with_no_answer_is_only_shown() {
    let place = Place::new();
    place.write("a.c", SUM_C).grade("test a.c").exits(2).tells("grade run a.c");
    with_stdin(&place, "add-test", "40 2\n").exits(0).prints("own-1.in");
    let run = place.grade("a.c");
    assert!(
        !run.prints("0/1 tests").prints("Output\n    42").stdout.contains("맞았습니다"),
        "{}",
        run.stdout
    );
    with_stdin(&place, "add-test", "1 2 \r\n---\r\n3").exits(0);
    assert_eq!([place.read("own-2.in"), place.read("own-2.out")], ["1 2\n", "3\n"]);
    place.grade("test a.c").exits(0).prints("1/2 tests").prints("1 input has no answer");
    place.grade("a.c --stdin own-2.in").exits(0).prints("1/1 tests");
    place.write("other", "2 1").grade("a.c --stdin other").prints("0/1 tests").prints("Output\n    3");
}

#[test]
fn flags_show_a_pass_and_a_whole_failure() {
    needs!("python3");
    let place = Place::new();
    let lines: String = (0..50).map(|number| format!("{number}\n")).collect();
    place
        .test("1", &lines, &lines)
        .write("a.py", "import sys\nprint(sys.stdin.read(), end='')\nprint('hm', file=sys.stderr)");
    place.grade("a.py --show-output").exits(0).prints("Output\n    0\n").prints("Stderr\n    hm");
    place.write("b.py", "for i in range(50): print(i or 'x')").grade("b.py").prints("--full");
    let evidence = &place.grade("b.py --full --json").json()["tests"][0]["evidence"];
    assert_eq!(
        ["input", "expected", "got"].map(|side| evidence[side]["lines"].as_array().unwrap().len()),
        [50; 3]
    );
}

#[test]
fn bare_grade_fits_a_small_screen() {
    for language in ["C.UTF-8", "ko_KR.UTF-8"] {
        let overview = Run::of(Place::new().command("").env("LANG", language)).stderr;
        assert!(overview.contains("grade hunt") && overview.lines().count() < 24);
        assert!(overview.lines().all(|line| line.width() <= 80), "{overview}");
    }
}

#[test]
fn well_known_mistakes_get_a_hint() {
    needs!("python3");
    let place = Place::with_sum();
    place.test("sum/tests/secret/11", "2000000000 2000000000\n", "4000000000\n");
    let right = SUM_C.replace("int a", "long a").replace("%d", "%ld");
    let endless = "int f(volatile int n) { volatile char kept[99]; kept[0] = n; return f(n + 1) + f(n + 2) + kept[0]; }\n\
        int main(void) { return f(0); }";
    for (file, source, hint) in [
        ("a.cpp", format!("#include <span>\nstd::span<int> s;\n{right}"), "--language cpp20"),
        ("a.cpp", right.replace("int main", "void main"), "`int main()`"),
        ("a.c", format!("#include <conio.h>\n{right}"), "conio.h exists only on Windows"),
        ("a.cpp", format!("#include <Windows.h>\n{right}"), "Windows.h exists only on Windows"),
        ("a.c", right.replace("scanf", "scanf_s"), "scanf_s exists only in Visual Studio"),
        ("a.cpp", right.replace("scanf", "scanf_s"), "scanf_s exists only in Visual Studio"),
        ("a.py", format!("{SUM_PY}input('Press Enter')\n"), "waits for one more line"),
        ("a.c", endless.into(), "see that it ends"),
        (
            "a.py",
            "import sys\nsys.setrecursionlimit(10**9)\ndef f(n): return f(n) + 1\nf(0)".into(),
            "see that it ends",
        ),
        ("a.c", SUM_C.into(), "integer overflow"),
    ] {
        let judgement = place.judge(file, &source, "sum");
        assert!(
            judgement["hint"].as_str().is_some_and(|given| given.contains(hint)),
            "{source}\n{judgement:#}"
        );
    }
}

#[test]
fn a_korean_user_reads_korean_and_json_stays_as_it_is() {
    let place = Place::with_sum();
    place.write("a.c", SUM_C.replace("printf(\"", "printf(\"Sum: ")).write("b.c", "#include <conio.h>\n");
    let korean = |line: &str| Run::of(place.command(line).env("LANG", "ko_KR.UTF-8"));
    let run = korean("a.c --problem sum");
    assert!(
        !["Expected", "Input", "Hint", "tests"].iter().any(|word| run.stdout.contains(word)),
        "{}",
        run.stdout
    );
    run.prints("입력").prints("힌트");
    korean("a.c --problem sum --locale en").prints("Expected");
    place.grade("a.c --problem sum --locale ko").prints("힌트");
    korean("a.c --problem 99").tells("문제");
    korean("show snakes").prints("사다리");
    korean("hunt a.c --problem snakes").prints("입력");
    for line in ["b.c --problem sum --json", "a.c --problem 99 --json"] {
        assert_eq!(korean(line).stdout, place.grade(line).stdout);
    }
}
