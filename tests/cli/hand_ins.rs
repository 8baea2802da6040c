//! Which files are the program. `grade class` and `grade FOLDER` must agree on each hand-in.

use crate::support::*;
use serde_json::Value;

type HandIn<'a> = (&'a str, &'a [(&'a str, &'a str)]);

const ADD_C: &str = "int add(int a, int b) { return a + b; }";
const ADD_H: &str = "int add(int, int);";
const MAIN_C: &str = "#include <stdio.h>\n#include \"add.h\"\n\
    int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
const TEST_C: &str = "#include <assert.h>\n#include \"add.h\"\nint main(void) { assert(add(1, 1) == 2); }";
const MAIN_JAVA: &str = "public class App { public static void main(String[] x) { var in = new java.util.Scanner(System.in);\n\
    System.out.println(Calc.add(in.nextInt(), in.nextInt())); } }";
const CALC_JAVA: &str = "public class Calc { public static int add(int a, int b) { return a + b; } }";
const ADD_PY: &str = "def add(a, b):\n    return a + b\n";
const CALL_PY: &str = "\nprint(add(*map(int, input().split())))\n";

/// Every one must get full marks both ways. Gives the class's results.
fn assert_all_pass(place: &Place, hand_ins: &[HandIn]) -> Value {
    for (name, files) in hand_ins {
        files.iter().for_each(|(file, text)| _ = place.write(&format!("class/{name}/{file}"), text));
    }
    let results = graded(place, "class");
    for (name, _) in hand_ins {
        assert_eq!(student(&results, name)["score"], 100, "{:#}", student(&results, name));
        place.grade(&format!("class/{name} -p sum --samples")).exits(0);
    }
    results
}

fn flagged(results: &Value) -> Vec<&str> {
    let students = results["students"].as_array().unwrap().iter();
    students
        .filter(|student| student["flags"] != serde_json::json!([]))
        .map(|student| student["id"].as_str().unwrap())
        .collect()
}

#[test]
fn c_and_cpp_projects_build() {
    let (main, add, header) = (("main.c", MAIN_C), ("add.c", ADD_C), ("add.h", ADD_H));
    let results = assert_all_pass(
        &Place::with_sum(),
        &[
            ("folders", &[("src/main.c", MAIN_C), ("src/add.c", ADD_C), ("include/add.h", ADD_H)]),
            (
                "comment",
                &[
                    ("a.c", MAIN_C),
                    ("add.c", &format!("/* called from main() at the end. */ {ADD_C}")),
                    header,
                ],
            ),
            ("included", &[("main.cpp", &MAIN_C.replace("add.h", "add.cpp")), ("add.cpp", ADD_C)]),
            (
                "bare",
                &[
                    ("a.cpp", &MAIN_C.replace("\"add.h\"", "<lib/add>")),
                    ("lib/add", &format!("inline {ADD_C}")),
                ],
            ),
            ("tested", &[("a.c", MAIN_C), add, header, ("test_add.c", TEST_C)]),
            ("windows", &[("main.c", &MAIN_C.replace("add.h", "Inc\\ADD.h")), add, ("inc/add.h", ADD_H)]),
            ("renamed", &[("main-1.c", MAIN_C), ("add-1.c", ADD_C), ("add-1.h", ADD_H)]),
            ("mixed", &[("main.cpp", MAIN_C), add, ("add.h", ADD_H)]),
            ("debug", &[("main.c", &MAIN_C.replace("add.h", "debug/add.h")), ("debug/add.h", ADD_C)]),
            ("old", &[main, add, header, ("add_old.c", &ADD_C.replace('+', "-"))]),
            ("scratch", &[main, add, header, ("scratch.c", "int unfinished(")]),
        ],
    );
    assert_eq!(flagged(&results), ["old", "scratch"]);
    assert!(student(&results, "tested")["files"].to_string().contains("is a test"));
}

#[test]
fn a_makefile_is_used_and_one_that_fails_is_flagged() {
    let (main, add, header) = (("main.c", MAIN_C), ("add.c", ADD_C), ("add.h", ADD_H));
    let needs_flag = ADD_C.replace("a + b", "a OP b");
    let both = "all: check p\np: main.c add.c\n\t$(CC) -DOP=+ -o p $^\ncheck: test_add.c add.c\n\t$(CC) -DOP=+ -o check $^\n";
    let place = Place::with_sum();
    let results = assert_all_pass(
        &place,
        &[
            ("two", &[main, ("add.c", &needs_flag), header, ("test_add.c", TEST_C), ("Makefile", both)]),
            (
                "stale",
                &[
                    main,
                    add,
                    header,
                    ("p", "\x7fELF\0"),
                    ("makefile", "p: main.o add.o\n\tcc -o p main.o add.o\n"),
                ],
            ),
            ("broken", &[main, add, header, ("Makefile", "p:\n    spaces\n")]),
            ("cleans", &[main, add, header, ("Makefile", "clean:\n\trm -f p\n")]),
            (
                "peeks",
                &[
                    main,
                    add,
                    header,
                    (
                        "Makefile",
                        &format!(
                            "p:\n\tcat {}\n\tcc -o p *.c\n",
                            place.path("sum/tests/secret/1.out").display()
                        ),
                    ),
                ],
            ),
        ],
    );
    assert_eq!(flagged(&results), ["broken", "cleans", "peeks"]);
    assert!(student(&results, "broken")["flags"][0].as_str().unwrap().starts_with("Makefile fails"));
}

#[test]
fn java_projects_build() {
    needs!("java");
    let place = Place::with_sum();
    Run::of(
        place
            .write("made/Calc.java", CALC_JAVA)
            .command_of("javac", "Calc.java")
            .current_dir(place.path("made")),
    )
    .exits(0);
    std::fs::remove_file(place.path("made/Calc.java")).unwrap();
    place.write("class/jar/lib/calc.jar", "").zip("class/jar/lib/calc.jar", "made");
    let with_demo = CALC_JAVA.replace("{ public", "{ public static void main(String[] x) {} public");
    let reads_resource =
        CALC_JAVA.replace("a + b", "Calc.class.getResource(\"/on.txt\") == null ? 0 : a + b");
    let results = assert_all_pass(
        &place,
        &[
            ("demo", &[("App.java", MAIN_JAVA), ("Calc.java", &with_demo)]),
            (
                "together",
                &[("hw.java", &format!("{MAIN_JAVA}\n{with_demo}").replace("public class", "class"))],
            ),
            ("jar", &[("src/App.java", MAIN_JAVA)]),
            ("canvas", &[("App-1.java", MAIN_JAVA), ("Calc-2.java", CALC_JAVA)]),
            ("tester", &[("TestCalc.java", &MAIN_JAVA.replace("App", "TestCalc")), ("Calc.java", CALC_JAVA)]),
            (
                "maven",
                &[
                    ("pom.xml", "<project/>"),
                    ("src/main/java/a/App.java", &format!("package a; import b.Calc; {MAIN_JAVA}")),
                    ("src/main/java/b/Calc.java", &format!("package b; {reads_resource}")),
                    ("src/main/java/module-info.java", "module m { requires absent; }"),
                    ("src/main/resources/on.txt", "on"),
                    (
                        "src/test/java/CalcCheck.java",
                        "import org.junit.Test; class CalcCheck { public static void main(String[] x) {} }",
                    ),
                ],
            ),
        ],
    );
    assert_eq!(flagged(&results), [""; 0]);
}

#[test]
fn python_and_javascript_projects_run() {
    needs!("python3", "javascript");
    let uses = |import: &str| format!("{import}{CALL_PY}");
    let module = "import { add } from './add.js'; import fs from 'fs';\n\
                  console.log(add(...fs.readFileSync(0, 'utf8').split(' ').map(Number)));";
    let results = assert_all_pass(
        &Place::with_sum(),
        &[
            (
                "guard",
                &[
                    ("a.py", &uses("from calc import add")),
                    ("calc.py", &format!("{ADD_PY}if __name__ == '__main__':\n    print(0)")),
                ],
            ),
            (
                "tests",
                &[
                    ("a.py", SUM_PY),
                    ("test_a.py", "import unittest, a\nunittest.main()"),
                    ("unused.py", ADD_PY),
                ],
            ),
            (
                "package",
                &[
                    ("app/__init__.py", ""),
                    ("app/calc.py", ADD_PY),
                    ("app/run.py", &uses("from .calc import add")),
                ],
            ),
            ("above", &[("src/calc.py", ADD_PY), ("src/cli/run.py", &uses("from src.calc import add"))]),
            (
                "module",
                &[
                    ("package.json", "{\"type\": \"module\"}"),
                    ("index.js", module),
                    ("add.js", "export const add = (a, b) => a + b;"),
                ],
            ),
        ],
    );
    assert_eq!(flagged(&results), [""; 0]);
}

#[test]
fn vendored_crates_build_with_or_without_cargos_hidden_folder() {
    needs!("cargo");
    let main = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
                println!(\"{}\", text.split_whitespace().map(five::parse).sum::<i32>()); }";
    let files = [
        (
            "Cargo.toml",
            "[package]\nname = 's'\nversion = '1.0.0'\nedition = '2021'\n[dependencies]\nfive = '1'",
        ),
        ("src/main.rs", main),
        ("vendor/five/Cargo.toml", "[package]\nname = 'five'\nversion = '1.0.0'"),
        ("vendor/five/src/lib.rs", "pub fn parse(word: &str) -> i32 { word.parse().unwrap() }"),
        ("vendor/five/.cargo-checksum.json", "{\"files\": {}}"),
        (".cargo/config.toml", "[source.crates-io]\nreplace-with = 'v'\n[source.v]\ndirectory = 'vendor'"),
    ];
    assert_all_pass(&Place::with_sum(), &[("whole", &files), ("unhidden", &files[..5])]);
}

#[test]
fn a_choice_that_only_a_person_can_make_is_left_to_them() {
    let place = Place::with_sum();
    place
        .write("class/kim/a.c", SUM_C)
        .write("class/kim/b.c", SUM_C.replace('+', "-"))
        .write("class/park/a.c", SUM_C)
        .write("class/park/b.c", format!("{SUM_C}\n"))
        .write("class/lee/main.c", SUM_C);
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "kim=null lee=100 park=100");
    assert!(
        student(&results, "kim")["flags"][1]
            .as_str()
            .unwrap()
            .contains("[students.\"ID\"] with files.\"sum\"")
    );
    place.grade("class/kim -p sum").exits(2).tells("any of a.c, b.c");
    place.zip("lee.zip", "class/lee").grade("lee.zip -p sum").exits(0);
}

#[test]
fn a_problems_driver_says_which_files_it_needs() {
    needs!("python3");
    let place = Place::with_sum();
    place.write("sum/include/python3/main.py", format!("from calc import add{CALL_PY}"));
    assert_all_pass(
        &place,
        &[
            ("kim", &[("calc.py", ADD_PY), ("try.py", "print(1)")]),
            ("lee", &[("calc.py", ADD_PY), ("b.py", "x = 1")]),
        ],
    );
}

#[test]
fn a_single_file_brings_what_it_includes_or_imports() {
    needs!("python3", "java");
    let place = Place::with_sum();
    place.write("work/add.h", ADD_H).write("work/add.c", ADD_C).write("work/Calc.java", CALC_JAVA);
    place.write("lib/calc.py", ADD_PY).write("lib/inline.h", ADD_C).write("work/Other.java", "not Java");
    for (file, text) in [
        ("a.c", MAIN_C.into()),
        ("b.cpp", MAIN_C.replace("add.h", "../lib/inline.h")),
        ("App.java", MAIN_JAVA.into()),
        ("a.py", format!("from calc import add{CALL_PY}")),
    ] {
        place
            .write(&format!("work/{file}"), text)
            .grade(&format!("work/{file} -p sum"))
            .exits(0)
            .tells("is judged with");
    }
}

#[test]
fn a_newer_standard_is_named_and_an_assignment_can_choose_it() {
    let place = Place::with_sum();
    place.write("class/kim.cpp", format!("#include <set>\nbool b = std::set<int>().contains(1);\n{SUM_C}"));
    place.grade("class/kim.cpp -p sum").exits(1).prints("add --language cpp20");
    assert!(student(&graded(&place, "class"), "kim")["flags"][0].to_string().contains("compiles as C++20"));
    assert_eq!(marks(&graded(place.write("assignment.toml", "languages = ['cpp20']"), "class")), "kim=100");
}

#[test]
fn c_that_gcc_12_accepts_is_accepted_by_any() {
    let old = "int compare(int *a, int *b) { return *a - *b; }\nnothing(x) { return; }\n\
               main() { int v[2], *p = 1; scanf(\"%d %d\", v, v + 1); qsort(v, 2, 4L, compare); printf(\"%d\\n\", v[0] + v[1]); }";
    assert_verdict(&Place::with_sum().judge("a.c", format!("#include <stdlib.h>\n{old}"), "sum"), "AC");
}

#[test]
fn code_is_found_whatever_an_editor_left_or_called_it() {
    needs!("python3");
    let (place, template) =
        (Place::with_sum(), "def hi():\n    print('Hi')\n\nif __name__ == '__main__':\n    hi()");
    let results = assert_all_pass(
        &place,
        &[
            ("template", &[("main.py", template), ("homework.py", SUM_PY)]),
            (
                "descriptor",
                &[("main.py", "print(sum(map(int, open(0).read().split())))"), ("try.py", "input()")],
            ),
            ("runner", &[("hw.py", SUM_PY), ("tempCodeRunnerFile.py", "input()")]),
            ("bare", &[("answer", SUM_PY), ("README", "Reads the input and adds.")]),
            ("text", &[("my answer.txt", SUM_C)]),
        ],
    );
    assert_eq!(flagged(&results), ["bare", "descriptor", "template", "text"]);
    let results = graded(
        place.write("other/kim/hw.ipynb", "{}").write("other/lee/notes.txt", "input"),
        "other --out second",
    );
    assert_eq!(
        [&student(&results, "kim")["status"], &student(&results, "lee")["status"]],
        ["unclear", "no-program"]
    );
}
