//! Which problem a file belongs to, what lies beside a program, and what happens when several files could be it.

use crate::support::*;
use serde_json::Value;

const TWICE_C: &str = "#include <stdio.h>\nint twice(int n) { int i = 2; return i * n; }\n\
    int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";

fn hand_in(place: &Place, student: &str, files: &[(&str, &str)]) {
    for (name, text) in files {
        place.write(&format!("class/{student}/{name}"), text);
    }
}

fn flags(results: &Value, id: &str) -> String {
    student(results, id)["flags"].to_string()
}

#[test]
fn a_file_named_after_a_problem_is_its_program_and_no_part_of_another() {
    needs!("python3");
    let place = Place::new();
    place.test("ex1/1", "4\n", "8\n").test("ex2/1", "4\n", "16\n");
    let unparsed =
        "#include <stdio.h>\n#define\nint main(void) {\n int n, i;\n scanf(\"%d\", &n);\n i = n * n;\n}";
    hand_in(&place, "typo", &[("ex1.c", TWICE_C), ("ex2.c", &TWICE_C.replace("main", "mian"))]);
    hand_in(&place, "unparsed", &[("ex1.c", TWICE_C), ("ex2.c", unparsed), ("scratch.c", "int i = ;")]);
    hand_in(&place, "folders", &[("ex1/a.c", TWICE_C), ("ex2/a.c", "int twice(int n) { return 0; }")]);
    let library = "def twice(n): return 2 * n\nif __name__ == '__main__': print(twice(int(input())))";
    hand_in(
        &place,
        "imports",
        &[("ex1.py", library), ("ex2.py", "from ex1 import twice\nprint(twice(twice(int(input()))))")],
    );
    let results = place.grade("class class -p ex1 ex2 --json").exits(0).json();
    assert_eq!(marks(&results), "folders=50 imports=100 typo=50 unparsed=50");
    for id in ["folders", "typo", "unparsed"] {
        let second = &student(&results, id)["results"][1];
        assert!(
            second["verdict"] == "CE" && second["message"].as_str().unwrap().contains("error"),
            "{second:#}"
        );
    }
    let alone = place.grade("class class -p ex2 --json").exits(0).json();
    assert_eq!(student(&alone, "typo")["marks"][0]["files"][0], "ex2.c");
}

#[test]
fn a_program_finds_its_data_files_from_wherever_its_author_started_it() {
    needs!("python3");
    let place = Place::with_sum();
    let reading =
        |path: &str| format!("import os\nprint(sum(map(int, input().split())) + int(open({path}).read()))");
    hand_in(&place, "beside", &[("a.py", &reading("'zero.txt'")), ("zero.txt", "0")]);
    hand_in(&place, "above", &[("src/a.py", &reading("'data/zero.txt'")), ("data/zero.txt", "0")]);
    hand_in(
        &place,
        "by_file",
        &[("src/a.py", &reading("os.path.dirname(__file__) + '/../zero.txt'")), ("zero.txt", "0")],
    );
    hand_in(
        &place,
        "table",
        &[
            ("a.c", &format!("#define TABLE \"zero.inc\"\nint zero =\n#include TABLE\n;\n{SUM_C}")),
            ("zero.inc", "0"),
            ("out", "3"),
        ],
    );
    let prefers_file =
        format!("import os, sys\nif os.path.exists('input.txt'): sys.stdin = open('input.txt')\n{SUM_PY}");
    hand_in(&place, "leftover", &[("a.py", &prefers_file), ("input.txt", "9 9")]);
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "above=100 beside=100 by_file=100 leftover=100 table=100");
    assert!(student(&results, "beside")["files"].to_string().contains("is in the program's folder"));

    let place = Place::new();
    place.test("sum/tests/1", "1 2\n", "3\n").write("sum/problem.toml", "files.output = 'output.txt'");
    hand_in(&place, "idle", &[("a.py", "input()"), ("output.txt", "3\n")]);
    assert_eq!(marks(&graded(&place, "class")), "idle=0");
}

#[test]
fn a_driver_may_include_a_students_header_or_source() {
    let driver = |file: &str| {
        format!(
            "#include <stdio.h>\n#include \"{file}\"\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }}"
        )
    };
    let add = "int add(int a, int b) { return a + b; }";
    let place = Place::with_sum();
    place.write("sum/include/main.cpp", driver("add.h"));
    hand_in(&place, "alone", &[("add.h", add)]);
    hand_in(
        &place,
        "demo",
        &[("hw/add.h", add), ("hw/demo.cpp", "#include \"add.h\"\nint main() { return add(0, 0); }")],
    );
    hand_in(&place, "split", &[("add.h", "int add(int, int);"), ("add.cpp", add)]);
    assert_eq!(marks(&graded(&place, "class")), "alone=100 demo=100 split=100");

    let place = Place::with_sum();
    place.write("sum/include/main.c", driver("add.c"));
    hand_in(&place, "named", &[("add.c", add)]);
    hand_in(&place, "other", &[("mine.c", add), ("notes.txt", "done")]);
    assert_eq!(marks(&graded(&place, "class")), "named=100 other=100");
    place.grade("class/other/mine.c -p sum").exits(0);
}

#[test]
fn each_file_that_could_be_the_program_is_tried_and_a_difference_is_flagged() {
    needs!("python3");
    let place = Place::with_sum();
    let wrong = "print(input())";
    hand_in(&place, "old", &[("sum.py", SUM_PY), ("sum_old.py", wrong)]);
    hand_in(&place, "final", &[("sum.py", wrong), ("sum_final.py", SUM_PY)]);
    hand_in(&place, "same", &[("sum.py", SUM_PY), ("sum.c", SUM_C)]);
    let library = "def add(line): return sum(map(int, line.split()))";
    hand_in(&place, "user", &[("sum.py", library), ("run.py", "import sum\nprint(sum.add(input()))")]);
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "final=null old=100 same=100 user=100");
    assert!(flags(&results, "old").contains("sum.py earns 100, sum_old.py earns 0"));
    assert_eq!([flags(&results, "same"), flags(&results, "user")], ["[]", "[]"]);
    assert_eq!(student(&results, "final")["status"], "unclear");
    place.write("assignment.toml", "students.final.files.sum = 'sum_final.py'");
    assert_eq!(student(&graded(&place, "class"), "final")["score"], 100);
}

#[test]
fn a_file_in_a_forbidden_language_is_passed_over_and_unknown_code_leaves_the_mark_open() {
    let place = Place::with_sum();
    place.write("assignment.toml", "languages = ['c']");
    hand_in(&place, "both", &[("sum.py", SUM_PY), ("work.c", SUM_C)]);
    hand_in(&place, "query", &[("sum.sql", "select 1 + 2;")]);
    hand_in(&place, "report", &[("sum.md", "I could not do it.")]);
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "both=100 query=null report=0");
    assert!(
        flags(&results, "both").contains("sum.py") && flags(&results, "query").contains("languages.toml")
    );
}

#[test]
fn a_misspelt_file_in_a_folder_that_holds_a_whole_lab_leaves_the_mark_open() {
    needs!("python3");
    let place = Place::new();
    for problem in ["leap", "vowels", "factorial"] {
        place.test(&format!("{problem}/tests/1"), "", &format!("{problem}\n"));
    }
    for (file, problem) in [("leap", "leap"), ("vowels", "vowels"), ("factoral", "factorial")] {
        place.write(&format!("class/kim/LeapProject/{file}.py"), format!("print('{problem}')"));
    }
    place
        .write("class/kim/notes.txt", "")
        .write("class/lee/leap/main.py", "print('leap')")
        .write("class/lee/vowels.py", "print(0)");
    let results = place.grade("class class --json -p ./leap ./vowels ./factorial").json();
    assert_eq!(marks(&results), "kim=null lee=33.33");
    assert!(flags(&results, "kim").contains("factoral.py lies among"), "{results:#}");
}

#[test]
fn a_program_is_tried_even_if_a_script_that_checks_it_imports_it() {
    needs!("python3");
    let place = Place::with_sum();
    place.write(
        "class/kim/adder.py",
        format!("def add(a, b): return a + b\nif __name__ == '__main__':\n    {SUM_PY}"),
    );
    place.write("class/kim/demo.py", "import adder\nprint(adder.add(0, 0))\n").write("class/lee.py", SUM_PY);
    let results = graded(&place, "class");
    assert!(flags(&results, "kim").contains("adder.py earns 100"), "{results:#}");
}

#[test]
fn a_program_with_no_problems_name_is_flagged_even_if_each_problem_has_a_file() {
    needs!("python3");
    let place = Place::with_sum();
    place.test("other/tests/1", "", "1\n").write("class/lee/sum.py", SUM_PY);
    place
        .write("class/kim/other.py", "print(1)")
        .write("class/kim/sum.py", ">>> 1 +")
        .write("class/kim/second.py", SUM_PY);
    let results = place.grade("class class --json -p ./sum ./other").json();
    assert!(flags(&results, "kim").contains("second.py is named after none"), "{results:#}");
}

#[test]
fn every_file_that_defines_the_function_is_tried() {
    needs!("python3");
    let place = Place::with_template("function");
    place
        .write("class/kim/sum.py", "def count_above(limit, values): pass")
        .write("class/kim/mine.py", place.read("sum/reference.py"));
    place.write("class/lee.py", place.read("sum/reference.py"));
    assert_eq!(marks(&graded(&place, "class")), "kim=null lee=100");
}

#[test]
fn an_untouched_starter_with_the_problems_name_does_not_hide_the_work_beside_it() {
    needs!("python3");
    let (place, starter) = (Place::with_sum(), "numbers = input().split()\nprint(0)\n");
    for name in ["a", "b", "c", "d"] {
        hand_in(&place, name, &[("sum.py", starter), ("notes.txt", name)]);
    }
    hand_in(&place, "worked", &[("sum.py", starter), ("mine.py", SUM_PY)]);
    let results = place.grade("class class -p sum --json").exits(0).json();
    assert_eq!(student(&results, "worked")["status"], "unclear");
    assert!(flags(&results, "worked").contains("mine.py earns 100"), "{results:#}");
}

#[test]
fn code_in_a_text_file_is_judged_beside_the_source_for_another_problem() {
    let place = Place::new();
    place.test("ex1/1", "4\n", "8\n").test("ex2/1", "3\n", "6\n");
    hand_in(&place, "bare", &[("ex1", TWICE_C), ("ex2.c", TWICE_C)]);
    hand_in(
        &place,
        "copy",
        &[("ex1.c", TWICE_C), ("ex1.txt", &TWICE_C.replace("= 2", "= 3")), ("ex2.c", TWICE_C)],
    );
    hand_in(&place, "text", &[("ex1.txt", TWICE_C), ("ex2.c", TWICE_C)]);
    let results = place.grade("class class -p ex1 ex2 --json").exits(0).json();
    assert_eq!(marks(&results), "bare=100 copy=100 text=100");
    assert!(flags(&results, "text").contains("ex1.txt reads as code") && flags(&results, "copy") == "[]");
}

#[test]
fn code_in_a_text_file_is_judged_beside_the_source_for_an_exercise_that_earns_nothing() {
    let place = Place::new();
    place.test("ex1/1", "4\n", "8\n").write("assignment.toml", "other_problems = ['ex1-extra']");
    hand_in(&place, "kim", &[("ex1.txt", TWICE_C), ("ex1-extra.c", &TWICE_C.replace("= 2", "= 3"))]);
    assert_eq!(marks(&place.grade("class class -p ex1 --json").exits(0).json()), "kim=100");
}
