//! Each verdict, earned by a real program, in its words, colour and exit status.

use crate::support::*;
use serde_json::json;

/// A C program that reads `a` and `b`.
fn program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nchar *volatile p;\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); {body} }}\n"
    )
}

#[test]
fn each_verdict_has_its_words_colour_and_exit_status() {
    let place = Place::with_sum();
    for (body, korean, english, colour, status) in [
        (r#"printf("%d\n", a + b);"#, "맞았습니다!!", "Accepted", "0;152;116", 0),
        (r#"printf("%d\n", a == 10 ? 0 : a + b);"#, "틀렸습니다 (40%)", "Wrong Answer", "221;65;36", 1),
        (
            r#"printf(" %d\n", a + b);"#,
            "출력 형식이 잘못되었습니다 (0%)",
            "Presentation Error",
            "250;114;104",
            1,
        ),
        ("while (!p) {}", "시간 초과 (0%)", "Time Limit Exceeded", "250;114;104", 1),
        (
            "memset(p = malloc(99 << 20), 1, 99 << 20);",
            "메모리 초과 (0%)",
            "Memory Limit Exceeded",
            "250;114;104",
            1,
        ),
        (r#"for (;;) puts("again");"#, "출력 초과 (0%)", "Output Limit Exceeded", "250;114;104", 1),
        ("*p = 1;", "런타임 에러 (Segfault)", "Runtime Error", "95;75;139", 1),
        ("oops", "컴파일 에러", "Compilation Error", "15;76;129", 1),
    ] {
        place.write("a.c", program(body));
        let plain = place.grade("a.c -p sum");
        assert!(plain.exits(status).stdout.starts_with(&format!("{korean}  {english}")), "{plain:#?}");
        assert!(!plain.stdout.contains('\x1b') && plain.stderr.is_empty(), "{plain:#?}");
        let coloured = Run::of(place.command("a.c -p sum --locale en").env("CLICOLOR_FORCE", "1"));
        assert!(
            coloured
                .prints(&format!("38;2;{colour}m{english}"))
                .stdout
                .chars()
                .all(|character| !('가'..='힣').contains(&character))
        );
    }
}

#[test]
fn a_missing_compiler_is_a_judge_error_that_says_what_to_install() {
    let place = Place::with_sum();
    let run = Run::of(place.write("a.c", SUM_C).command("a.c -p sum").env("PATH", ""));
    run.exits(3).prints("채점 오류  Judge Error").prints("install gcc");
    let run = Run::of(place.command("a.c -p sum --json").env("PATH", ""));
    assert_has(&run.json(), json!({"verdict": "JE", "score": null}));
}

#[test]
fn a_broken_compiler_is_not_the_programs_fault() {
    let place = Place::with_sum();
    place.write("bin/gcc", "#!/bin/sh\necho 'cc1: not found' >&2\nexit 1\n").write("a.c", SUM_C);
    Run::of(place.command("a.c -p sum").env("PATH", place.path("bin")))
        .exits(3)
        .prints("cannot compile a correct program");
}

#[test]
fn the_json_document_has_the_promised_fields() {
    let place = Place::with_sum();
    let judgement = place.judge("a.c", program(r#"if (a == 7) *p = 1; printf("%d", a + b);"#), "sum");
    assert_has(
        &judgement,
        json!({"schema": 1, "problem": "sum", "submission": "./a.c", "language": "c", "verdict": "RE",
               "reason": "Segfault", "percent": 60, "score": 0, "max_score": 100, "passed": 3, "total": 5}),
    );
    assert_eq!(verdicts(&judgement), "AC AC AC RE SKIP");
    assert_has(&judgement["tests"][4], json!({"name": "secret/10", "time_ms": 0, "memory_kb": 0}));
    assert!(
        judgement["sandbox"].is_string()
            && judgement["time_ms"].is_u64()
            && judgement["memory_kb"].as_u64() > Some(100)
    );
    assert_has(
        &place.judge("b.c", SUM_C, "sum"),
        json!({"verdict": "AC", "reason": null, "percent": 100, "score": 100}),
    );
    let both = place.grade("b.c a.c -p sum --json");
    assert_eq!([&both.exits(1).json()[0]["verdict"], &both.json()[1]["verdict"]], ["AC", "RE"]);
}

#[test]
fn the_first_failure_in_test_order_decides_for_any_number_of_jobs() {
    let place = Place::with_sum();
    // The earlier failure is the slower to show.
    let source = program(
        r#"int usleep(); if (a == 2) usleep(200000), a++; if (a == 10) abort(); printf("%d", a + b);"#,
    );
    for jobs in [1, 2, 8] {
        let judgement = place.judge("a.c", &source, &format!("sum -j {jobs}"));
        assert_eq!(verdicts(&judgement), "AC WA SKIP SKIP SKIP");
        let judgement = place.judge("a.c", &source, &format!("sum --all -j {jobs}"));
        assert_eq!(verdicts(&judgement), "AC WA RE AC AC");
        assert_has(&judgement, json!({"verdict": "WA", "percent": 20, "passed": 3}));
    }
}

#[test]
fn a_failure_shows_the_input_the_difference_and_stderr() {
    let place = Place::new();
    place.test("t/1", "the input\n", "same\n가나 1 2\nlast\n");
    place.write("a.c", program(r#"fputs("debugging", stderr); puts("same\n가나 1 3\nlast");"#));
    let run = place.grade("a.c -p t");
    let diff =
        "    가나 1 2\n    last\n  Got\n    same\n    가나 1 3\n           ^ first difference\n    last\n";
    run.prints("    the input\n").prints(diff).prints("Stderr\n    debugging");
    place
        .write("a.c", program(r#"puts("same\n가나\t1  2\nlast");"#))
        .grade("a.c -p t")
        .prints("    가나→1··2");
    place.write("a.c", program(r#"puts("same");"#)).grade("a.c -p t").prints("(the output ends here)");
}

#[test]
fn hostile_output_reaches_the_terminal_short_and_harmless() {
    let place = Place::with_sum();
    let flood = r#"for (int i = 0; i < 40000; i++) printf("\033[2J\a\xc2\x9b\xff\r%c", 0), fputs("\033]0;x\a", stderr);"#;
    for source in [program(flood), "#error \x1b[2J\n".repeat(5000)] {
        let run = Run::of(place.write("a.c", source).command("a.c -p sum").env("CLICOLOR_FORCE", "1"));
        assert!(
            run.exits(1).stdout.len() < 12_000 && !run.stdout.contains(['\x07', '\r', '\0', '\u{9b}']),
            "{run:?}"
        );
        assert!(!run.stdout.contains("\x1b[2J") && !run.stdout.contains("\x1b]"), "{run:?}");
    }
}

#[test]
fn bonuses_follow_the_language_unless_they_are_turned_off() {
    needs!("python3");
    let place = Place::with_sum();
    assert_has(
        &place.judge("a.py", SUM_PY, "sum"),
        json!({"time_limit_ms": 5000, "memory_limit_kb": 160 << 10}),
    );
    let plain = json!({"time_limit_ms": 1000, "memory_limit_kb": 64 << 10});
    assert_has(&place.judge("a.py", SUM_PY, "sum --no-bonus"), plain.clone());
    place.write("sum/problem.toml", "limits = { time = 1, memory = 64, language_bonuses = false }");
    assert_has(&place.judge("a.py", SUM_PY, "sum"), plain);
}

#[test]
fn a_slow_run_gets_a_second_chance_but_an_endless_loop_only_one() {
    let place = Place::with_sum();
    // Unconfined, so that the program can count its own runs.
    let counting = |rest: &str| {
        format!("#!/bin/sh\necho >> {0}; read a b\n{rest} while :; do :; done", place.path("runs").display())
    };
    let judge = |rest: &str| {
        let judgement = place.write("runs", "").judge(
            "a",
            counting(rest),
            "sum --all -j 1 --sandbox none --time-limit 0.2",
        );
        (verdicts(&judgement), place.read("runs").len())
    };
    let recovers = format!("[ $(wc -l < {}) -gt 1 ] && exec echo $((a + b));", place.path("runs").display());
    assert_eq!(judge(&recovers), ("AC AC AC AC AC".into(), 6));
    assert_eq!(judge(""), ("TLE TLE TLE TLE TLE".into(), 6));
}
