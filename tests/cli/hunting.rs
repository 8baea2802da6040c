//! `grade hunt`, `grade mutate`, `--stdin`, `--explain` and hints.

use crate::support::*;
use serde_json::json;

const DECLARATION: &str =
    "[input]\nformat = '''\nN\na[N]\n'''\nrules = ['1 <= N <= 1000', '-1000 <= a <= 1000']\n";

/// Prints the largest number. `start` is what it takes for that before it has read any.
fn largest(start: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\nint n, a, best = {start};\nscanf(\"%d\", &n);\nwhile (n-- && scanf(\"%d\", &a))\nif (a > best) best = a;\nprintf(\"%d\\n\", best);\n}}\n"
    )
}

fn problem() -> Place {
    let place = Place::new();
    place.write("p/problem.toml", DECLARATION).write("p/reference.c", largest("-1000")).test(
        "p/tests/sample/1",
        "2\n4 9\n",
        "9\n",
    );
    place.write("a.c", largest("0"));
    place
}

#[test]
fn a_mistake_in_snakes_gets_three_lines_even_with_no_rust() {
    let place = Place::new();
    place.write(
        "a.cpp",
        std::fs::read(repository("problems/snakes/solutions/wrong_answer/optional_jumps.cpp")).unwrap(),
    );
    place.write("config/grade/languages.toml", "languages.rust.tools.rustc.find = ['no-such-tool']");
    let hunt = || place.grade("hunt a.cpp -p snakes --seed 5 --budget 200 --json").exits(1).json();
    let found = hunt();
    assert_has(&found, json!({"schema": 1, "found": true, "verdict": "WA", "input": hunt()["input"]}));
    assert!(
        found["input"].as_str().unwrap().lines().count() == 3 && found["expected"] != found["got"],
        "{found}"
    );
    place
        .write("in", found["input"].as_str().unwrap())
        .grade("a.cpp -p snakes --stdin in")
        .exits(1)
        .prints("틀렸습니다");
}

#[test]
fn the_smallest_input_is_found_and_can_be_saved() {
    let place = problem();
    place.grade("a.c -p p").exits(0);
    let found = place.grade("hunt a.c -p p --budget 200 --save --json").exits(1).json();
    assert_has(
        &found,
        json!({"input": "1\n-1\n", "expected": "-1\n", "got": "0\n", "saved": "p/tests/secret/hunt-1.in"}),
    );
    place.grade("a.c -p p").exits(1).prints("grade hunt a.c --problem p");
    place
        .grade("hunt p/reference.c -p p --budget 0.5")
        .exits(0)
        .prints("No counterexample")
        .prints("no proof");
}

#[test]
fn a_crash_and_a_hang_are_counterexamples_too() {
    let place = problem();
    for (fault, verdict) in [("if (n == 3) return 1;", "RE"), ("while (n == 3) {}", "TLE")] {
        place.write("a.c", largest("-1000").replace("while (n--", &format!("{fault} while (n--")));
        let found = place.grade("hunt a.c -p p --time-limit 0.5 --budget 200 --json").json();
        assert_has(&found, json!({"input": "3\n0 0 0\n", "verdict": verdict}));
    }
}

#[test]
fn an_input_too_large_to_draw_within_the_budget_is_passed_over() {
    let place = problem();
    let rules = "'1 <= N <= 10000000', '-10000000 <= a <= 10000000', 'distinct(a)'";
    place.write("p/problem.toml", format!("[input]\nformat = \"N\\na[N]\"\nrules = [{rules}]"));
    place.write("p/reference.c", largest("-10000000"));
    place.write("a.c", largest("-10000000").replace("while (n--", "if (n == 10000000) return 1; while (n--"));
    place.grade("hunt a.c -p p --budget 4 --seed 1").exits(0).prints("No counterexample");
}

#[test]
fn a_failing_reference_or_impossible_rules_are_the_problems_fault() {
    let place = problem();
    place
        .write("p/reference.c", "int main(void) { return 1; }")
        .grade("hunt a.c -p p")
        .exits(3)
        .tells("the problem is at fault");
    place.write("p/problem.toml", DECLARATION.replace("'1 <= N <= 1000'", "'N == 3000', 'distinct(a)'"));
    place.grade("hunt a.c -p p").exits(2).tells("`distinct(a)` cannot be met");
}

#[test]
fn a_reference_that_fails_during_shrinking_does_not_cost_the_counterexample() {
    let place = problem();
    place.write("p/reference.c", largest("-1000").replace("while (n--", "if (n == 1) return 1; while (n--"));
    place.write("p/problem.toml", "").write("p/validator.c", "#include <stdio.h>\nint main(void) { int n, a; scanf(\"%d\", &n); while (scanf(\"%d\", &a) == 1) n--; return n != 0 || ftell(stdin) < 4; }");
    place.test("p/tests/secret/1", "4\n-5 -6 -7 -8\n", "-5\n");
    place
        .grade("hunt a.c -p p --budget 200")
        .exits(1)
        .tells("the problem is at fault")
        .prints("  Input\n    2\n    -1 -1\n");
}

#[test]
fn no_problem_is_needed() {
    let place = problem();
    place
        .write("input.toml", DECLARATION.replace("[input]\n", ""))
        .write("gen", "#!/bin/sh\necho 2; echo -7 -$(($1 % 3 + 8))");
    assert_eq!(
        place.grade("hunt a.c --against p/reference.c --input input.toml --budget 200 --json").json()["input"],
        "1\n-1\n"
    );
    let saved =
        place.grade("hunt a.c --against p/reference.c --input input.toml --budget 200 --save --json").json();
    assert_has(&saved, json!({"saved": "counterexamples/a/hunt-1.in", "cut_short": false}));
    // With no validator, it is shrunk only inside what the generator has shown.
    place
        .grade("hunt a.c --against p/reference.c --generator gen --budget 3")
        .exits(1)
        .prints("    2\n    -7 -7\n")
        .prints("another answer may also be right");
}

#[test]
fn a_packages_failing_test_is_shrunk_within_what_its_validator_allows() {
    let place = problem();
    let numbers: Vec<String> = (0..300).map(|at| (-50 - at * 3).to_string()).collect();
    place
        .write("k/problem.yaml", "")
        .write("k/.timelimit", "1")
        .write("k/submissions/accepted/a.c", largest("-1000"));
    place.test("k/data/secret/1", &format!("300\n{}\n", numbers.join(" ")), "-50\n");
    place.grade("hunt a.c -p k --budget 1").exits(1).prints("  Input\n    300\n");
    let validator = "#include <stdio.h>\nint main(void) { int n, a, count = 0; scanf(\"%d\", &n);\n\
                     while (scanf(\"%d\", &a) == 1) { count++; if (a == -1) return 43; } return n == count && n >= 2 ? 42 : 43; }";
    place.write("k/input_validators/v.c", validator);
    assert_eq!(place.grade("hunt a.c -p k --budget 200 --json").json()["input"], "2\n-2 -2\n");
    // This one fails only with two numbers from the middle of the test, in their order.
    let needs_a_pair = "{ static int seen; seen |= (a == -500) | (seen && a == -803) << 1; if (seen == 3) return 1; if (a > best) best = a; }";
    place.write("a.c", largest("-1000").replace("if (a > best) best = a;", needs_a_pair));
    assert_eq!(place.grade("hunt a.c -p k --budget 200 --json").json()["input"], "2\n-500 -803\n");
}

#[test]
fn a_failed_test_is_a_counterexample_whatever_the_budget() {
    let place = problem();
    place.test("p/tests/secret/1", "3\n711 -34 902\n", "902\n");
    for (fault, verdict) in [("return 1;", "RE"), ("for (;;);", "TLE")] {
        let late_fault = format!("{{ if (a == 902 && best == 711) {fault} if (a > best) best = a; }}");
        place.write("a.c", largest("-1000").replace("if (a > best) best = a;", &late_fault));
        let found = place.grade("hunt a.c -p p --time-limit 0.3 --budget 0.001 --json").exits(1).json();
        assert_has(&found, json!({"verdict": verdict, "from_test": "secret/1"}));
    }
    std::fs::remove_file(place.path("p/reference.c")).unwrap();
    assert_eq!(place.grade("hunt a.c -p p --time-limit 0.3 --json").json()["input"], "3\n711 -34 902\n");
    place.write("a.c", largest("-1000")).grade("hunt a.c -p p").exits(2).tells("no reference");
}

#[test]
fn a_page_and_the_teacher_are_told_when_only_a_secret_test_breaks_a_program() {
    let place = problem();
    place.test("p/tests/secret/1", "3\n711 -34 902\n", "902\n");
    let late_fault = "{ if (a == 902 && best == 711) return 1; if (a > best) best = a; }";
    place.write("class/kim.c", largest("-1000").replace("if (a > best) best = a;", late_fault));
    let results = place.grade("class class -p p --hunt --budget 0.3 --json").exits(0).json();
    assert_eq!(results["students"][0]["marks"][0]["hunt_found_nothing"], true);
    assert!(results["students"][0]["flags"].to_string().contains("no counterexample"));
    let page = place.read("results/feedback/kim.html");
    assert!(page.contains("found none") && !page.contains("711"));
}

#[test]
fn a_solution_of_ones_own_takes_a_validator_a_checker_and_a_header() {
    let place = Place::new();
    let main = |body: &str| {
        format!("#include \"usual.h\"\nint main(int count, char **args) {{ int n, a, b; {body} }}")
    };
    for (file, body) in [
        ("gen.c", "printf(\"%d\\n\", 500 + atoi(args[1]) % 400);"),
        ("valid.c", "return scanf(\"%d\", &n) != 1 || n < 3 || n > 999;"),
        ("brute.c", "scanf(\"%d\", &n); printf(\"1 %d\\n\", n - 1);"),
        ("halves.c", "scanf(\"%d\", &n); printf(\"%d %d\\n\", n / 2, n - n / 2);"),
        ("odd.c", "scanf(\"%d\", &n); printf(\"%d %d\\n\", n / 2, n / 2);"),
        (
            "check.c",
            "fscanf(fopen(args[1], \"r\"), \"%d\", &n); fscanf(fopen(args[2], \"r\"), \"%d %d\", &a, &b); return a + b != n;",
        ),
    ] {
        place.write(file, main(body));
    }
    place.write("usual.h", "#include <stdio.h>\n#include <stdlib.h>\n");
    let hunt = |rest: &str| {
        place
            .grade(&format!("hunt {rest} --against brute.c --generator gen.c --validator valid.c --json"))
            .json()
    };
    assert!(hunt("halves.c")["caveat"].as_str().unwrap().contains("another answer may also be right"));
    assert_eq!(hunt("halves.c --checker check.c --budget 1")["found"], false);
    assert_has(
        &hunt("odd.c --checker check.c --budget 60"),
        json!({"input": "3\n", "caveat": null, "guessed_format": null}),
    );
}

#[test]
fn when_inputs_run_out_it_says_what_would_give_more() {
    let place = problem();
    place.write("p/problem.toml", "[input]\nformat = \"N\\na[N]\"\nrules = ['1 <= N <= 2', '0 <= a <= 9']");
    let run = place.grade("hunt a.c -p p --budget 200");
    assert!(!run.exits(0).prints("wider rules").stdout.contains("--budget"));
    place.write("p/problem.toml", "").grade("hunt a.c -p p --budget 200").exits(0).prints("grade infer");
}

#[test]
fn an_input_from_a_forum_is_validated_first() {
    let place = problem();
    place
        .write("in", "2 \r\n-3 -4\r\n\r\n")
        .grade("a.c -p p --stdin in")
        .exits(1)
        .prints("  Expected\n    -3\n  Got\n    0\n");
    place
        .write("in", "1\n5000\n")
        .grade("a.c -p p --stdin in")
        .exits(2)
        .tells("line 2: `-1000 <= a <= 1000` does not hold, with a = 5000");
}

#[test]
fn an_input_may_end_in_empty_arrays() {
    let place = problem();
    let format =
        "[input]\nformat = \"\"\"\nN M\na[N]\nb[M]\n\"\"\"\nrules = ['0 <= N, M <= 9', '0 <= a, b <= 9']\n";
    place.write("p/problem.toml", format);
    for input in ["1 0\n4\n\n", "1 0\n4\n", "1 0\n4 \n\n\n\n", "0 0\n\n\n"] {
        place.write("in", input).grade("p/reference.c -p p --stdin in").exits(0);
    }
    place.write("in", "1 1\n4\n\n").grade("p/reference.c -p p --stdin in").exits(2).tells("expected `b`");
}

#[test]
fn the_declaration_validates_and_generates_tests_within_a_groups_rules() {
    let place = problem();
    let groups = "[[groups]]\nname = 'few'\nrules = ['N <= 3']\n[[generate]]\nname = 'secret/few/drawn'\nsize = 'largest'\n";
    place.write("p/problem.toml", format!("{DECLARATION}{groups}")).grade("generate p").exits(0);
    assert!(place.read("p/tests/secret/few/drawn.in").starts_with("3\n"));
    place
        .test("p/tests/secret/few/own", "4\n1 1 1 1\n", "1\n")
        .grade("verify p")
        .exits(1)
        .prints("few/own: line 1: `N <= 3`");
}

#[test]
fn explain_names_the_line() {
    needs!("python3");
    let place = Place::with_sum();
    for (file, source, why) in [
        ("a.c", "int main(int n) {\nint most = 2147483647;\nmost += n;\n}", "an integer overflow at a.c:3"),
        (
            "a.cpp",
            "#include <vector>\nint main() {\nstd::vector<int> v(2);\nv[2] = 1;\n}",
            "an index out of range at a.cpp:4",
        ),
        (
            "a.rs",
            "fn main() {\nlet n = std::env::args().count();\nprintln!(\"{}\", n - 2);\n}",
            "an integer overflow at a.rs:3",
        ),
        ("a.py", "def f(n):\n    return 1 // n\nf(0)", "a division by zero at a.py:2"),
        ("b.c", "int main(void) {}", "the program makes no bad index"),
    ] {
        place.write(file, source).grade(&format!("{file} -p sum --explain")).exits(1).prints(why);
    }
}

#[test]
fn a_hint_is_given_only_on_clear_evidence() {
    needs!("python3");
    let place = Place::new();
    place.test("t/1", "2\n", "Yes 0.6667\n");
    for (source, hint) in [
        ("print(open('input.txt').read())", Some("opens input.txt and never reads")),
        ("input()\nprint(open('input.txt').read())", None),
        ("print('Enter n: Yes 0.6667')", Some("prompts or debug lines")),
        ("print('YES 0.6667')", Some("upper and lower case")),
        ("print('Yes 0.67')", Some("precision")),
        ("print('Yes 0.9')", None),
        ("def f(): f()\nf()", Some("recursion limit")),
        ("print(\u{a0}1)", Some("a no-break space (U+00A0)")),
    ] {
        let given = place.judge("a.py", source, "t")["hint"].clone();
        assert!(hint.map_or(given.is_null(), |words| given.to_string().contains(words)), "{source}: {given}");
    }
}

#[test]
fn a_student_gets_a_counterexample_that_is_no_secret_test() {
    let place = problem();
    place.test("p/tests/secret/1", "1\n-1\n", "-1\n").write("class/kim.c", largest("0"));
    let results = place.grade("class class -p p --hunt --budget 200 --json").exits(0).json();
    assert_eq!(results["students"][0]["marks"][0]["counterexample"]["input"], "1\n-2\n");
    assert!(place.read("results/feedback/kim.html").contains("An input that breaks your program"));
}

#[test]
fn mutants_prove_holes_until_they_are_filled() {
    let place = problem();
    let first = place.grade("mutate p --add --budget 1 --json").exits(1).json();
    let hole = first["survivors"]
        .as_array()
        .unwrap()
        .iter()
        .find(|survivor| survivor["change"].to_string().contains("if (1)"))
        .unwrap();
    assert!(hole["counterexample"]["input"].is_string() && hole["line"] == 6, "{first:#}");
    let second = place.grade("mutate p --budget 1 --json").json();
    assert!(
        second["killed"].as_u64() > first["killed"].as_u64() && !second.to_string().contains("if (1)"),
        "{second:#}"
    );
    assert!(second.to_string().contains("a >= best"), "an equivalent mutant survives: {second:#}");
}

#[test]
fn a_generator_may_fail_on_some_seeds_but_not_on_all() {
    let place = Place::new();
    let generator = "#include <stdio.h>\n#include <stdlib.h>\n\
        int main(int n, char **args) { int seed = atoi(args[1]); if (seed % 2 == 0) return 3; printf(\"%d 1\\n\", seed % 1000); }";
    place.write("right.c", SUM_C).write("gen.c", generator).write("never.c", "int main(void) { return 3; }");
    place.write("wrong.c", SUM_C.replace("a + b", "a > 900 ? 0 : a + b"));
    place.grade("hunt wrong.c --against right.c --generator gen.c --seed 1 --budget 3").exits(1);
    let clean = place.grade("hunt right.c --against right.c --generator gen.c --seed 1 --budget 3");
    clean.exits(0).tells("some inputs were passed over");
    place.grade("hunt wrong.c --against right.c --generator never.c").exits(3).tells("never.c");
}
