//! `--explain` after a `TLE`. How time grows is timed, so the benchmark and unit tests cover that.

use crate::support::*;

#[test]
fn the_line_that_takes_the_time_is_named_in_each_language() {
    needs!("python3", "java", "rust");
    let place = Place::new();
    place.test("t/1", "", "0\n");
    let c = "#include <stdio.h>\nint main(void) {\nputs(\"0\");\nfor (volatile int i = 0;; i ^= 1) {}\n}";
    for (file, source) in [
        ("a.c", c),
        (
            "a.cpp",
            "#include <set>\nint main() {\nstd::set<int> s;\nfor (unsigned i = 0;; i++) s.insert(i % 999);\n}",
        ),
        (
            "a.rs",
            "fn main() {\nlet v = vec![0u64; 99999];\nloop {\nstd::hint::black_box(std::hint::black_box(&v).iter().max());\n}}",
        ),
        ("a.py", "v = list(range(99999))\nwhile True:\n    x = 1\n    y = -1 in v\n    x = 2\n"),
        (
            "Main.java",
            "class Main { public static void main(String[] a) {\nint[] v = new int[99999];\nwhile (true) {\njava.util.Arrays.sort(v);\n}}}",
        ),
    ] {
        let explanation =
            &place.judge(file, source, "t --time-limit 0.2 --no-bonus --explain")["explanation"];
        assert_eq!(
            (&explanation["file"], &explanation["line"]),
            (&file.into(), &4.into()),
            "{explanation:#}"
        );
        assert!(
            explanation["growth"].is_null() && explanation["message"].to_string().contains("did not finish")
        );
    }
}

#[test]
fn with_no_clear_evidence_it_says_only_that_the_run_did_not_finish() {
    let place = Place::with_sum();
    place.write("a.c", "#include <unistd.h>\nint main(void) { sleep(2); }");
    let run = place.grade("a.c -p sum --test sample/1 --time-limit 0.1 --explain");
    assert!(!run.exits(1).prints("did not finish").stdout.contains("line"), "{}", run.stdout);
}

#[test]
fn a_teacher_is_told_what_stopping_after_timeouts_saves_and_can_choose_it() {
    needs!("c");
    let place = Place::with_sum();
    (3..9).for_each(|at| _ = place.test(&format!("sum/tests/secret/{at}"), "7 0\n", "7\n"));
    place.write("class/kim.c", SUM_C.replace("printf", "for (volatile int c = b; !c;); printf"));
    place
        .grade("class class -p sum --time-limit 0.3")
        .exits(0)
        .prints("--max-timeouts 3 would have saved 1 s")
        .prints("lowered 1 mark");
    let results = graded(&place, "class --time-limit 0.3 --max-timeouts 2 --fresh");
    assert_eq!(
        verdicts(&student(&results, "kim")["results"][0]),
        "AC AC AC TLE TLE SKIP SKIP SKIP SKIP SKIP SKIP"
    );
}
