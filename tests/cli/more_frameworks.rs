//! GoogleTest, Catch2 and jest, and notebooks as hand-ins.

use crate::support::*;
use serde_json::{Value, json};

/// Programs for the templates of C++: the test with no numbers comes first, and then the one with equal numbers.
fn with_cpp_class(template: &str) -> Place {
    let place = Place::with_template(template);
    let program = |first: &str| {
        place.read("sum/reference.cpp").replace("int count = 0;", &format!("{first}\nint count = 0;"))
    };
    place.write("class/crash/a.cpp", program("if (numbers.empty()) __builtin_trap();"));
    place.write("class/main/a.cpp", program("") + "int main() { return 0; }");
    place.write("class/typo/a.cpp", program("no such thing"));
    place
}

fn verdicts_of(results: &Value, id: &str) -> String {
    verdicts(&student(results, id)["results"][0])
}

#[test]
fn gtest_runs_each_test_and_compiles_the_teachers_code_once() {
    needs!("gtest");
    let place = with_cpp_class("gtest");
    place.grade("verify sum --strict").exits(0).prints("wrong_answer/");
    // The objects in the cache that were made of the secret tests.
    let counts = || {
        walkdir::WalkDir::new(place.cache())
            .into_iter()
            .flatten()
            .filter(|file| {
                std::fs::read(file.path()).is_ok_and(|bytes| {
                    bytes.starts_with(b"\x7fELF") && bytes.windows(12).any(|part| part == b"EqualNumbers")
                })
            })
            .count()
    };
    assert_eq!(counts(), 1);
    place.write("class/other/a.cpp", "int count_below() { return 0; }");
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "crash=50 main=100 other=0 typo=0");
    assert_eq!(verdicts_of(&results, "crash"), "AC RE AC");
    assert_eq!(student(&results, "typo")["results"][0]["verdict"], "CE");
    assert_eq!(counts(), 1);
}

#[test]
fn a_header_may_be_the_whole_program() {
    needs!("gtest");
    let place = Place::new();
    let header = |body: &str| format!("template <class T> T twice(T x) {{ return {body}; }}");
    place
        .write("sum/problem.toml", "unit_tests.framework = 'gtest'")
        .write("sum/reference/twice.h", header("x + x"));
    place.write("sum/tests/secret/a.cpp", "#include \"twice.h\"\n#include <gtest/gtest.h>\nTEST(A, Two) { ASSERT_EQ(twice(2), 4); }\nTEST(A, Three) { ASSERT_EQ(twice(3), 6); }");
    assert_eq!(marks(&graded(place.write("class/lee/twice.h", header("x * x")), "class")), "lee=50");
}

#[test]
fn c_beside_its_header_is_built_as_c() {
    needs!("gtest");
    let place = Place::new();
    let program = "#include \"twice.h\"\nint twice(int new) { return new * new; }";
    place
        .write("sum/problem.toml", "unit_tests.framework = 'gtest'")
        .write("sum/reference/twice.c", program.replace('*', "+"));
    place.write("sum/tests/secret/a.cpp", "extern \"C\" {\n#include \"twice.h\"\n}\n#include <gtest/gtest.h>\nTEST(A, Two) { ASSERT_EQ(twice(2), 4); }\nTEST(A, Three) { ASSERT_EQ(twice(3), 6); }");
    place.write("sum/reference/twice.h", "int twice(int);").write("class/lee/twice.h", "int twice(int);");
    assert_eq!(marks(&graded(place.write("class/lee/twice.c", program), "class")), "lee=50");
}

#[test]
fn catch2_goes_on_after_a_crash() {
    needs!("catch2");
    let place = with_cpp_class("catch2");
    std::fs::remove_dir_all(place.path("sum/tests/sample")).unwrap();
    let file = "sum/tests/secret/edges_test.cpp";
    let tests = place.read(file).replace("no numbers", "none, [at] \\\"all\\\"");
    place.write(
        file,
        format!("#define CATCH_CONFIG_MAIN\n{tests}TEST_CASE(\"hidden\", \"[.]\") {{ FAIL(); }}"),
    );
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "crash=50 main=100 typo=0");
    assert_eq!(verdicts_of(&results, "crash"), "RE AC");
}

#[test]
fn jest_runs_modules_and_goes_on_after_an_exit() {
    needs!("jest");
    let place = Place::with_template("jest");
    place.grade("verify sum --strict").exits(0).prints("wrong_answer/");

    place
        .write("modules/problem.toml", "unit_tests.framework = 'jest'")
        .write("modules/reference.js", "export const twice = (x) => 2 * x;");
    let tests = "import { twice } from './calc';\ndescribe('twice', () => { test.each([1, 2, 3])('of %i', (x) => expect(twice(x)).toBe(x + x)); });\ntest.todo('later');";
    place.write("modules/tests/secret/calc.test.js", tests);
    let judgement =
        place.judge("mine.js", "export const twice = (x) => (x === 1 ? process.exit(0) : x * x);", "modules");
    assert_eq!(verdicts(&judgement), "RE AC WA");
    assert!(judgement["tests"][2]["message"].as_str().unwrap().contains("Received: 9"));
}

#[test]
fn tests_may_reach_the_program_from_a_folder_of_their_own() {
    needs!("jest");
    let place = Place::new();
    place
        .write("sum/problem.toml", "unit_tests.framework = 'jest'")
        .write("sum/reference.js", "exports.twice = (x) => 2 * x;");
    let tests = "const { twice } = require('../src/calc');\ntest.each([2, 3])('of %i', (x) => expect(twice(x)).toBe(x + x));";
    place.write("sum/tests/secret/calc.spec.js", tests);
    place.write("class/kim/src/calc.js", "exports.twice = (x) => x * x;");
    place.write("class/lee/calc.js", place.read("sum/reference.js"));
    assert_eq!(marks(&graded(&place, "class")), "kim=50 lee=100");

    place.grade("export student -p sum --out handout").exits(0);
    let feedback = place.grade("feedback class/lee --assignment handout/assignment.toml");
    assert!(!(feedback.stdout + &feedback.stderr).contains("no test could even start"));
}

fn notebook(cells: &[&str]) -> String {
    let code = cells.iter().map(|source| json!({"cell_type": "code", "source": source, "outputs": []}));
    let cells =
        Vec::from_iter(std::iter::once(json!({"cell_type": "markdown", "source": "# Title"})).chain(code));
    json!({"cells": cells, "nbformat": 4, "metadata": {}}).to_string()
}

#[test]
fn a_notebook_is_its_code_cells_and_an_error_names_the_cell() {
    needs!("python3");
    let place = Place::with_sum();
    let right = notebook(&[
        "%matplotlib inline\n!pip install numpy",
        "%%time\na, b = map(int, input().split())",
        "print(a + b)",
    ]);
    assert_verdict(&place.judge("hw.ipynb", &right, "sum"), "AC");
    let unusual = notebook(&[
        "%%writefile adder.py\ndef add(a, b):\n    \"덧셈\"\n    return a + b",
        "%%capture\nprint('noise')\ndisplay(1)\nget_ipython().system('ls')",
        "from __future__ import annotations\nfrom adder import add",
        "  a, b = map(int, input().split())\n  print(add(a, b))",
    ]);
    assert_verdict(&place.judge("unusual.ipynb", &unusual, "sum"), "AC");
    place
        .write("bad.ipynb", notebook(&["x = 1", "y = 2\nprint(y"]))
        .grade("bad.ipynb -p sum")
        .exits(1)
        .prints("cell 3, line 2");
    place.write("other.ipynb", "{").grade("other.ipynb -p sum").exits(2).tells("no notebook of Python");

    place
        .write("class/kim/my work.ipynb", &right)
        .write("class/lee/helper.py", "def add(a, b): return a + b");
    place
        .write("class/lee/hw.ipynb", notebook(&["from helper import add", "input()\nprint(add(1, 2) // 0)"]));
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "kim=100 lee=0");
    assert_has(
        &student(&results, "lee")["marks"][0]["crash"],
        json!({"file": "hw.ipynb, cell 3", "line": 2}),
    );
    assert_has(
        &student(&results, "kim")["files"][0],
        json!({"path": "my work.ipynb", "fate": "is judged for sum"}),
    );
}

#[test]
fn unit_tests_import_a_notebook() {
    needs!("python3");
    let place = Place::with_template("unittest");
    place.write("class/kim/hw.ipynb", notebook(&["%load_ext autoreload", &place.read("sum/reference.py")]));
    place.write("class/lee/hw.ipynb", notebook(&["1 / 0"]));
    assert_eq!(marks(&graded(&place, "class")), "kim=100 lee=0");
    place.grade("class/lee/hw.ipynb -p sum").exits(1).prints("cell 2, line 1");
}
