//! A bare folder of tests is a problem.

use crate::support::*;

#[test]
fn every_usual_layout_is_read_in_natural_order() {
    let place = Place::new();
    for (folder, input, answer) in [
        ("oj", "test/sample-#.in", "test/sample-#.out"),
        ("pairs", "#.in", "#.out"),
        ("icpc", "#.in", "#.ans"),
        ("cms", "input/input#.txt", "output/output#.txt"),
        ("beside", "input#.txt", "output#.txt"),
        ("polygon", "#", "#.a"),
        ("shouting", "#.IN", "#.OUT"),
    ] {
        for (number, sum) in [("2", "3"), ("10", "wrong"), ("9", "3")] {
            place.write(&format!("{folder}/{}", input.replace('#', number)), "1 2\n");
            place.write(&format!("{folder}/{}", answer.replace('#', number)), sum);
        }
        assert_eq!(verdicts(&place.judge("a.c", SUM_C, folder)), "AC AC WA", "{folder}");
    }
}

#[test]
fn missing_tests_are_an_error_and_never_a_pass() {
    let place = Place::new();
    place.write("a.c", SUM_C).write("empty/notes.md", "").grade("a.c -p empty").exits(2).tells("no tests");
    place.write("bare/problem.toml", "").grade("a.c -p bare").exits(2).tells("no tests");
    place
        .test("t/1", "1 2\n", "3\n")
        .write("t/2.in", "1 1\n")
        .grade("a.c -p t")
        .exits(2)
        .tells("t/2.in has no answer");
    place.test("u/1", "1 2\n", "3\n").write("u/2.out", "2\n").grade("a.c -p u").exits(2).tells("u/2.out");
}

#[test]
fn tests_reach_the_program_clean_however_they_were_saved() {
    let place = Place::new();
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let long = "1 2\r\n".repeat(40_000);
    place
        .test("t/crlf", "1 2\r\n", "4\r\n")
        .test("t/bom", "\u{feff}1 2\n", "\u{feff}4\n")
        .test("t/open", "1 2", "4");
    place
        .write("t/wide.in", utf16("1 2\r\n"))
        .write("t/wide.out", utf16("4\r\n"))
        .test("t/long", &long, "160000");
    place.test("t/binary", "\0\r\n\0", "4").test("t/empty", "", "");
    let counts_bytes = "#include <stdio.h>\nint main(void) { int n = 0; while (getchar() >= 0) n++; if (n) printf(\"%d\", n); }";
    assert_eq!(verdicts(&place.judge("a.c", counts_bytes, "t --all")), "AC AC AC AC AC AC AC");
}
