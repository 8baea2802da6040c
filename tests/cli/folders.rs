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
    place.test("t/1", "1 2\n", "3\n").write("t/2.in", "1 1\n").write("class/kim.c", SUM_C);
    place.grade("class class -p t").exits(2).tells("t/2.in has no answer");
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

#[test]
fn a_file_that_looks_like_a_test_is_used_or_named() {
    let place = Place::new();
    place.write("a.c", SUM_C).test("t/1", "1 2\n", "3\n").write("t/2.in.txt", "1 1\n");
    place.grade("a.c -p t").prints("1 input has no answer").prints("Test 2 has no answer");
    place
        .write("t/2.out.txt", "3\n")
        .write("t/expected3.txt", "")
        .grade("a.c -p t")
        .exits(1)
        .tells("t/expected3.txt");
    let place = Place::with_sum();
    place.write("a.c", SUM_C).test("sum/extra/1", "", "").write("sum/tests/in9.txt", "");
    place.grade("a.c -p sum").exits(0).tells("sum/extra/1.in").tells("in9.txt");
}

#[test]
fn a_reference_and_included_files_count_with_no_settings() {
    let place = Place::new();
    place
        .write("t/reference.c", SUM_C)
        .write("t/1.in", "1 2\n")
        .write("t/include/c/plus.h", "#define PLUS +");
    assert_verdict(
        &place.judge("a.c", format!("#include \"plus.h\"\n{}", SUM_C.replace("a + b", "a PLUS b")), "t"),
        "AC",
    );
}

#[test]
fn an_input_with_no_last_line_break_may_be_passed_either_way_unless_one_is_stated() {
    let place = Place::new();
    let counting = |less: u8| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int n = -{less}; while (getchar() >= 0) n++; printf(\"%d\", n); }}"
        )
    };
    place
        .test("t/1", "abc", "3")
        .write("as_written.c", counting(0))
        .write("needs_it.c", counting(1))
        .write("wrong.c", counting(2));
    let passes = |flags: &str| {
        ["as_written", "needs_it", "wrong"]
            .map(|name| place.grade(&format!("{name}.c -p t {flags}")).status == Some(0))
    };
    assert_eq!(passes(""), [true, true, false]);
    assert_eq!(passes("--no-final-newline"), [true, false, false]);
    for (stated, wanted) in [(false, [true, false, false]), (true, [false, true, false])] {
        place.write("t/problem.toml", format!("final_newline = {stated}"));
        assert_eq!(passes(""), wanted);
    }
    place.write("u/1.in", "abc").write("u/reference.c", counting(0));
    place.grade("as_written.c -p u").exits(2).tells("gives another answer with one");
}
