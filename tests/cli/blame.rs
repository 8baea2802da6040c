//! A program that its own judge accepted is not blamed for a collection's faults, or for this machine's.

use crate::support::*;
use serde_json::json;

const P: &str = "set/testcase/boj/90001";

fn contributed(metadata: &str, files: &[(&str, &str)]) -> Place {
    let place = Place::new();
    place.write(&format!("{P}/metadata.yaml"), format!("title: 연습\nisSpecialJudge: false\n{metadata}"));
    for (name, text) in files {
        place.write(&format!("{P}/{name}"), text);
    }
    place
}

/// A generator in C, which starts quickly, with `seed` at hand.
fn generator(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char** args) {{ int seed = atoi(args[1]); {body} }}"
    )
}

#[test]
fn an_input_on_which_the_references_disagree_is_dropped() {
    needs!("python3");
    let generator = generator("printf(\"%d\\n\", seed % 3);");
    let place =
        contributed("", &[("generator.c", &generator), ("correct_a.py", "n = int(input())\nprint(n or 9)")]);
    place.write("class/kim.py", "print(input())");
    place
        .grade(&format!("class/kim.py -p {P}"))
        .exits(1)
        .prints("from correct_a.py, a contributor's program, and no other");
    place.write(&format!("{P}/correct_b.py"), "print(input())");
    place
        .grade(&format!("class/kim.py -p {P}"))
        .exits(0)
        .prints("2/2 tests")
        .tells("correct_a.py and correct_b.py disagree");
    place
        .grade(&format!("hunt class/kim.py -p {P} --budget 1"))
        .exits(0)
        .tells("disagree on these inputs, which are left out: `0`");
    assert_eq!(marks(&place.grade(&format!("class class -p {P} --json")).json()), "kim=100");
    place
        .write("b.py", "print(0)")
        .grade(&format!("b.py -p {P}"))
        .exits(1)
        .prints("is confirmed by correct_b.py");
}

#[test]
fn an_input_that_no_generator_makes_is_labelled_with_what_is_unusual() {
    needs!("python3");
    let place = contributed(
        "",
        &[
            ("generator.c", &generator("printf(\"%d\\n\", 5 + seed % 4);")),
            (
                "validator.c",
                "#include <stdio.h>\nint main(void) { int n; return scanf(\"%d\", &n) != 1 || n < 0 || n > 9; }",
            ),
            ("correct.py", "print(1)"),
        ],
    );
    place.write("a.py", "n = int(input())\nprint(n // n)");
    let run = place.grade(&format!("hunt a.py -p {P} --budget 3 --seed 1"));
    run.prints("no generator made this input").prints("`5 <= a <= 8` does not hold, with a = 0");
    assert!(run.stdout.starts_with("A possible counterexample (RE)"), "{}", run.stdout);
}

#[test]
fn a_guess_keeps_no_chance_rule_and_is_named_when_nothing_is_found() {
    needs!("python3");
    let place = Place::new();
    place.test("t/1", "3\n1 2 3\n4 0 6\n7 8 9\n", "3\n6\n9\n").test("t/2", "2\n5 1 2\n3 3 3\n", "5\n3\n");
    let rules = place.grade("infer t --json").json()["rules"].clone();
    assert_eq!(rules, json!(["2 <= N <= 3", "1 <= a <= 7", "0 <= b <= 8", "2 <= c <= 9"]));
    place.write("a.py", "for _ in range(int(input())): print(max(map(int, input().split())))");
    place
        .grade("hunt a.py --against a.py -p t --budget 1")
        .exits(0)
        .prints("the guess may be why")
        .prints("0 <= b <= 8");
}

#[test]
fn a_checker_gets_trimmed_text_and_a_missing_boost_is_named() {
    let checker = "#include <stdio.h>\n#include <string.h>\nint main(int count, char** args) { char text[99] = {0};\n\
        for (int at = 2; at < 4; at++) { fread(text, 1, 98, fopen(args[at], \"r\")); if (strcmp(text, \"1\\n2\")) return 2; } return 0; }";
    let program = "#include <stdio.h>\nint main(void) { puts(\"1 \\n2 \\n\"); }";
    let place = contributed(
        "",
        &[("checker.c", checker), ("correct.c", program), ("sample_1.in", "1\n"), ("sample_1.out", "1\n2\n")],
    );
    place.write("a.c", program).grade(&format!("a.c -p {P}")).exits(0);
    let absent = "#include <boost/no_such_header.h>\n";
    place.write("b.c", absent).grade(&format!("b.c -p {P}")).exits(3).prints("libboost-dev");
    place
        .write(&format!("{P}/checker.c"), absent)
        .grade(&format!("a.c -p {P}"))
        .exits(3)
        .prints("checker.c includes Boost");
}

#[test]
fn a_language_is_given_what_it_has_on_the_judge() {
    needs!("java", "pypy3");
    let place = contributed(
        "memoryLimitMb: 4\n",
        &[("correct.py", "print(2)"), ("sample_1.in", "1\n"), ("sample_1.out", "2\n")],
    );
    let java = "public class Main { public static void main(String[] a) { System.out.println(new java.util.Scanner(System.in).nextInt() + 1); } }";
    assert_verdict(&place.judge("Main.java", java, P), "AC");
    let newer =
        "#include <cstdio>\nconsteval int two() { return 2; }\nint main() { std::printf(\"%d\", two()); }";
    // The least that any program shows is its launcher's size, which is over 4 MB in a debug build.
    assert_has(
        &place.judge("a.cpp", newer, &format!("{P} --memory-limit 8")),
        json!({"verdict": "AC", "language": "cpp20"}),
    );

    let slow = "import sys\nwhile sys.implementation.name != 'pypy':\n    pass\nprint(2)";
    let limits = "--time-limit 0.6 --memory-limit 256 --no-bonus";
    let judgement = place.judge("a.py", slow, &format!("{P} {limits}"));
    assert_has(&judgement, json!({"verdict": "AC", "language": "pypy3"}));
    assert!(judgement["caveat"].as_str().unwrap().contains("under PyPy3, after TLE"));
    place.test("t/1", "1\n", "2\n");
    for problem in [format!("{P} --language python3"), "t".into()] {
        place
            .grade(&format!("a.py {limits} -p {problem}"))
            .exits(1)
            .prints("시간 초과")
            .prints("--language pypy3");
    }
}

#[test]
fn the_signal_for_too_much_cpu_time_is_a_timeout() {
    let source = "#include <signal.h>\nint main(void) { raise(SIGXCPU); }";
    assert_verdict(&Place::with_sum().judge("a.c", source, "sum"), "TLE");
}

#[test]
fn syntax_of_a_newer_python_is_named() {
    needs!("python3");
    let judgement =
        Place::with_sum().judge("a.py", "print(f\"{\"\" + str(sum(map(int, input().split())))}\")", "sum");
    // Python 3.12 and later take it.
    assert!(
        judgement["verdict"] == "AC" || judgement["hint"].as_str().unwrap().contains("Python 3.12"),
        "{judgement:#}"
    );
}

#[test]
fn explain_denies_no_overflow_that_it_did_not_check() {
    needs!("java");
    let place = Place::new();
    place.test("t/1", "100000\n", "10000000000\n");
    let java = "public class Main { public static void main(String[] a) { int n = 100000; System.out.println(n * n); } }";
    let run = place.write("Main.java", java).grade("Main.java -p t --explain");
    run.prints("such as long, also").prints("Java does not check for overflow");
    let narrowing = "#include <stdio.h>\nint main(void) {\nlong long n = 100000;\nint square = n * n;\nprintf(\"%d\", square); }";
    place.write("풀이.c", narrowing).grade("풀이.c -p t --explain").prints("narrower type at 풀이.c:4");
    place
        .write("풀이.c", narrowing.replace("long long", "int"))
        .grade("풀이.c -p t --explain")
        .prints("overflow at 풀이.c:4");
}

#[test]
fn an_accepted_program_that_grows_too_fast_gets_a_warning_and_keeps_its_verdict() {
    needs!("python3");
    let validator = "#include <stdio.h>\nint main(void) { int n; return scanf(\"%d\", &n) != 1 || n < 1 || n > 1000000; }";
    let generator = generator("printf(\"%d\\n\", 1 + seed % 5);");
    let place = contributed(
        "",
        &[
            ("generator.c", &generator),
            ("validator.c", validator),
            ("correct.py", "print(int(input()) ** 2)"),
        ],
    );
    let slow = place.judge("a.py", "n = int(input())\nprint(sum(1 for a in range(n) for b in range(n)))", P);
    assert_eq!([&slow["verdict"], &slow["speed"]["too_slow"]], [&json!("AC"), &json!(true)], "{slow:#}");
    assert!(slow["caveat"].as_str().unwrap().contains("speed was not checked"));
    assert_eq!(place.judge("b.py", "print(int(input()) ** 2)", P)["speed"]["too_slow"], false);
    let tested = place.write(&format!("{P}/testcase_large.txt"), "900000\n").judge(
        "b.py",
        "print(int(input()) ** 2)",
        P,
    );
    assert_has(&tested, json!({"speed": null, "caveat": "not the judge's own tests"}));
}

#[test]
fn speed_is_not_taken_as_checked_where_the_bounds_cannot_be_learned() {
    let validator = "#include <stdio.h>\nint main(void) { long n, x; \
        return scanf(\"%ld %ld\", &n, &x) != 2 || n < 1 || n > 100000 || x < 1000 * n || x > 1009 * n; }";
    let generator = generator("int n = 1 + seed % 5; printf(\"%d %d\\n\", n, 1000 * n);");
    let place =
        contributed("", &[("generator.c", &generator), ("validator.c", validator), ("correct.c", SUM_C)]);
    let judgement = place.judge("a.c", SUM_C, P);
    assert!(judgement["caveat"].as_str().unwrap().contains("speed was not checked"), "{judgement:#}");
}

#[test]
fn a_problem_with_no_reference_says_so_and_still_has_its_samples_and_generators() {
    needs!("python3");
    let place = contributed("", &[("generator.c", &generator("printf(\"%d\\n\", 1 + seed % 5);"))]);
    place.grade("collection add set").exits(0);
    place.grade("list 연습").prints("no reference: cannot be judged");
    place.grade("show 90001").prints("cannot be judged: it has no reference solution");
    place.write("a.py", "print(int(input()) ** 2)").write("brute.py", "print(2 * int(input()))");
    place.grade("a.py -p 90001").exits(2).tells("no reference");
    place.grade("hunt a.py -p 90001").exits(2).tells("--against");
    place.grade("hunt a.py -p 90001 --against brute.py --budget 2").exits(1);
    place
        .test(&format!("{P}/sample_1"), "2\n", "4\n")
        .grade("list 연습")
        .prints("no reference: judged only on its samples");
    place.grade("a.py -p 90001").exits(0).prints("only the samples, since the problem has no reference");
}

#[test]
fn references_that_never_agree_give_no_verdict_unless_a_sample_tells_which_is_wrong() {
    needs!("python3");
    let generator = generator("printf(\"%d\\n\", seed % 3);");
    let place = contributed(
        "",
        &[("generator.c", &generator), ("correct_a.py", "print(input())"), ("correct_b.py", "print(-1)")],
    );
    place.write("class/kim.py", "n = int(input())\nprint(n if n > 5 else 5)");
    place.grade(&format!("class/kim.py -p {P}")).exits(3).tells("no test is left");
    place.grade(&format!("class class -p {P}")).exits(3).tells("no test is left");
    place.test(&format!("{P}/sample_1"), "7\n", "7\n");
    place.grade(&format!("class/kim.py -p {P}")).exits(1).prints("and no other");
}

#[test]
fn recent_csharp_is_not_called_a_compile_error() {
    needs!("csharp", "python3");
    let place =
        contributed("", &[("correct.py", "print(1)"), ("sample_1.in", "1\n"), ("sample_1.out", "1\n")]);
    let in_main = |code: &str| format!("class A {{ static void Main() {{ {code} }} }}");
    for (source, verdict) in [
        (in_main("int One() { return 1; } System.Console.WriteLine(One());"), "JE"),
        ("int one = 1;\nSystem.Console.WriteLine(one);".into(), "JE"),
        (in_main("System.Console.WriteLine(1)"), "CE"),
    ] {
        assert_verdict(&place.judge("a.cs", source, P), verdict);
    }
}
