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
