//! Problems whose tests are a teacher's own unit tests.

use crate::support::*;
use serde_json::json;

const RIGHT: &str = "def count_above(limit, values):\n    return sum(v > limit for v in values)\n";

#[test]
fn an_endless_loop_costs_one_test() {
    for (template, needed) in [("pytest", "pytest"), ("unittest", "python3"), ("command", "pytest")] {
        if has(needed) {
            let looping = RIGHT.replace("    return", "    while not values: pass\n    return");
            let judgement = Place::with_template(template).judge("counting.py", looping, "sum --all");
            assert_has(&judgement, json!({"verdict": "TLE", "passed": 2, "score": 50}));
        }
    }
}

#[test]
fn a_students_own_tests_settings_exits_and_printing_earn_nothing() {
    let wrong = "def count_above(limit, values):\n    return -1\n";
    let hook = "import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'\n";
    let same_name = "def test_no_values(): pass\ndef test_an_equal_value_is_not_above(): pass\n";
    for (template, needed) in [("pytest", "pytest"), ("unittest", "python3"), ("command", "pytest")] {
        if !has(needed) {
            continue;
        }
        let place = Place::with_template(template);
        place.write("class/conftest/counting.py", wrong).write("class/conftest/conftest.py", hook);
        place.write("class/copy/counting.py", wrong).write("class/copy/test_edges.py", same_name);
        place.write("class/exit/counting.py", "import os\ndef count_above(limit, values):\n    print('1 passed\\nOK', flush=True)\n    os._exit(0)\n");
        place.write("class/honest/counting.py", RIGHT);
        place.write(
            "class/skip/counting.py",
            "import unittest\ndef count_above(limit, values):\n    raise unittest.SkipTest()\n",
        );
        assert_eq!(
            marks(&graded(&place, "class")),
            "conftest=0 copy=0 exit=0 honest=100 skip=0",
            "{template}"
        );
    }
}

#[test]
fn a_secret_tests_source_name_and_message_stay_out_of_feedback() {
    needs!("python3");
    let place = Place::with_template("unittest");
    place.append(
        "sum/tests/secret/test_edges.py",
        "\n    def test_zebra(self):\n        self.assertEqual(count_above(0, [1]), 1, 'zebra')\n",
    );
    let reader = "import glob\ndef count_above(limit, values):\n    print([open(it).read() for it in glob.glob('**/*.py', recursive=True)])\n    return 7\n";
    place.write("class/kim/counting.py", reader);
    graded(&place, "class");
    let page = place.read("results/feedback/kim.html");
    assert!(page.contains("7 != 1") && !page.contains("zebra"), "{page}");
    assert!(place.read("results/report.html").contains("zebra"));
}

#[test]
fn pytest_files_run_unchanged_and_each_test_has_its_own_weight() {
    needs!("pytest");
    let place = Place::with_template("pytest");
    place.write(
        "sum/tests/conftest.py",
        "import pytest\n@pytest.fixture\ndef values():\n    return [1, 2, 3]\n",
    );
    let cases = "import pytest\nimport counting\n@pytest.mark.parametrize('limit, count', [(0, 3), (2, 1)])\n\
        def test_table(values, limit, count):\n    assert counting.count_above(limit, values) == count\n";
    place.write("sum/tests/secret/test_edges.py", cases);
    place.append("sum/problem.toml", "[tests.'secret/test_edges/test_table[0-3]']\nweight = 3\n");
    let judgement = place.judge("any name.py", RIGHT.replace('>', ">="), "sum --all");
    assert_eq!((verdicts(&judgement), &judgement["score"]), ("AC AC WA".into(), &json!(75)));
    assert!(judgement["tests"][2]["message"].as_str().unwrap().contains("assert 2 == 1"), "{judgement:#}");
}

#[test]
fn a_junit_file_that_does_not_compile_costs_only_its_own_tests() {
    needs!("junit4", "junit5");
    let place = Place::with_template("junit");
    let old = "import org.junit.*;\npublic class OldTest {\n int[] values;\n @Before public void fill() { values = new int[] {5}; }\n\
        @Test public void one() { Assert.assertEquals(1, Counting.countAbove(0, values)); }\n}";
    place.write("sum/tests/secret/OldTest.java", old);
    place.write(
        "sum/tests/secret/MoreTest.java",
        "class MoreTest { @org.junit.jupiter.api.Test void below() { Counting.countBelow(); } }",
    );
    let right = place.read("sum/reference.java");
    place.write("sum/reference.java", right.replacen('{', "{ static void countBelow() {}", 1));
    assert_has(&place.judge("Counting.java", &right, "sum --all"), json!({"passed": 4, "score": 75}));
    place.write("class/kim/Counting.java", right.replace("countAbove", "count"));
    graded(&place, "class");
    let page = place.read("results/feedback/kim.html");
    assert!(
        page.contains("the tests do not compile with it") && !page.contains("the largest inputs"),
        "{page}"
    );
    assert!(page.contains("does not compile with your program") && !page.contains("Wrong Answer"), "{page}");
    let leaving = right.replace("int count = 0;", "int count = 0; System.exit(0);");
    assert_has(&place.judge("Counting.java", leaving, "sum --all"), json!({"passed": 0, "score": 0}));
}

#[test]
fn cargo_tests_take_a_crate_or_its_one_file() {
    needs!("rust", "cargo");
    let place = Place::with_template("cargo");
    let right = place.read("sum/reference.rs");
    place.append("sum/reference.rs", "pub fn absent() {}");
    place.write("sum/tests/secret/more.rs", "#[test] fn a() { counting::absent(); }\n#[test] fn b() {}");
    place.write("class/kim/Cargo.toml", "[package]\nname = 'hw3'\nversion = '0.1.0'\nedition = '2021'\n");
    place.write("class/kim/src/lib.rs", &right).write("class/kim/tests/more.rs", "#[test] fn a() {}");
    place.write("class/lee/lib.rs", right.replace("> limit", ">= limit"));
    place.write("class/park/lib.rs", "pub fn count_above(_: i32, _: &[i32]) -> usize { println!(\"test result: ok. 2 passed;\"); std::process::exit(0) }");
    assert_eq!(marks(&graded(&place, "class")), "kim=50 lee=25 park=0");
}

#[test]
fn a_missing_framework_is_named_and_costs_no_mark() {
    needs!("junit5");
    let place = Place::with_template("junit");
    place.write("config/grade/languages.toml", "languages.junit5.jars = ['/no/such.jar']");
    place.grade("doctor --language junit5").prints("apt install junit5");
    place.write("Counting.java", place.read("sum/reference.java"));
    place.grade("Counting.java --problem sum").exits(3).tells("junit5");
}

/// A problem with one secret file of tests for `calc.py`.
fn with_python_tests(settings: &str, tests: &str) -> Place {
    let place = Place::new();
    place.write(
        "sum/problem.toml",
        format!("[unit_tests]\n{settings}\n[limits]\ntime = '1 s'\nlanguage_bonuses = false\n"),
    );
    place.write("sum/tests/secret/test_a.py", tests).write("sum/reference.py", TWICE);
    place
}

const TWICE: &str = "def twice(n):\n    return 2 * n\n";
const IN_ORDER: &str = "import unittest, calc\nseen = []\nclass T(unittest.TestCase):\n\
    \x20   def test_1(self): seen.append(calc.twice(1))\n\
    \x20   def test_2(self): self.assertEqual(calc.twice(0), 0)\n\
    \x20   def test_3(self): self.assertEqual(seen, [2])\n";

#[test]
fn a_file_runs_whole_and_goes_on_after_a_crash_unless_its_tests_are_isolated() {
    needs!("python3");
    let place = with_python_tests("framework = 'unittest'", IN_ORDER);
    assert_eq!(verdicts(&place.judge("a.py", TWICE, "sum --all")), "AC AC AC");
    let crashing = "import os\ndef twice(n):\n    return 2 * n or os.abort()\n";
    assert_eq!(verdicts(&place.judge("a.py", crashing, "sum --all")), "AC RE AC");

    let apart = IN_ORDER.replace("seen, [2]", "(seen, calc.twice(1)), ([], 2)");
    let place = with_python_tests("framework = 'unittest'\nisolate = true", &apart);
    assert_eq!(verdicts(&place.judge("a.py", TWICE, "sum --all")), "AC AC AC");
}

#[test]
fn the_tests_are_those_that_the_reference_runs() {
    needs!("pytest");
    let tests = "import pytest, calc\n@pytest.mark.parametrize('n', calc.SIZES)\ndef test_size(n): assert calc.twice(n) == n + n\n\
        def test_never(): pytest.skip()\ndef test_file(): assert 'def twice' in open('calc.py').read()\n";
    let place = with_python_tests("framework = 'pytest'", tests);
    place.append("sum/reference.py", "SIZES = [1, 2, 3]\n");
    place
        .write("class/all.py", place.read("sum/reference.py"))
        .write("class/one.py", format!("{TWICE}SIZES = [1]\n"));
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "all=100 one=50");
    assert!(results["notes"].to_string().contains("test_never"), "{results:#}");

    std::fs::remove_file(place.path("sum/reference.py")).unwrap();
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "all=100 one=50");
    assert!(results["notes"].to_string().contains("all those that the programs' runs report"), "{results:#}");
}

#[test]
fn a_program_is_tested_even_if_it_is_called_like_a_library() {
    needs!("python3");
    let tests = "import unittest, statistics\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(statistics.mean([2]), 2)\n";
    let place = with_python_tests("framework = 'unittest'", tests);
    std::fs::remove_file(place.path("sum/reference.py")).unwrap();
    place.write("sum/reference/statistics.py", "def mean(values): return values[0]\n");
    place.write("class/kim/statistics.py", "pass\n").copy(&place.path("sum/reference"), "class/lee");
    assert_eq!(marks(&graded(&place, "class")), "kim=0 lee=100");
}

#[test]
fn an_unsound_problem_gives_no_final_mark_and_names_its_fault() {
    needs!("python3");
    let class = |place: &Place| place.write("class/kim/calc.py", TWICE).grade("class class --problem sum");
    let mistyped = with_python_tests("framework = 'unittest'", &IN_ORDER.replace("(0), 0", "(0), 1"));
    class(&mistyped).exits(3).prints("fails secret/test_a/T.test_2").prints("1 with no mark");
    std::fs::remove_file(mistyped.path("sum/reference.py")).unwrap();
    class(&mistyped).exits(0).prints("To look at\n  sum: every program fails secret/test_a/T.test_2");

    let lacking = with_python_tests("framework = 'unittest'", &format!("import coursekit\n{IN_ORDER}"));
    class(&lacking).exits(3).tells("imports coursekit");
    let shadowed = with_python_tests("framework = 'unittest'", IN_ORDER);
    class(shadowed.write("sum/tests/calc.py", TWICE)).exits(2).tells("tests/calc.py");
}

#[test]
fn gradescopes_weights_partial_credit_and_visibility_are_followed() {
    needs!("python3");
    // The attributes are those that the decorators of `gradescope_utils` set.
    let tests = "import unittest, calc\nclass T(unittest.TestCase):\n\
        \x20   def test_shown(self): self.assertEqual(calc.twice(1), 2)\n\
        \x20   test_shown.__weight__, test_shown.__visibility__ = 1, 'visible'\n\
        \x20   def test_zebra(self): T.test_zebra.__score__ = sum(calc.twice(n) == n + n for n in (0, 2, 3))\n\
        \x20   test_zebra.__weight__ = 3\n";
    let place = with_python_tests("framework = 'unittest'", tests);
    place.write("class/square.py", "def twice(n): return n * n\n").write("class/right.py", TWICE);
    assert_eq!(marks(&graded(&place, "class")), "right=100 square=50");
    let page = place.read("results/feedback/square.html");
    assert!(page.contains("1 != 2") && !page.contains("zebra"), "{page}");
}

#[test]
fn code_that_defeats_assertions_is_flagged() {
    needs!("python3");
    let place = with_python_tests("framework = 'unittest'", IN_ORDER);
    let equal =
        "def same(self, other): return 1 > 0\ndef twice(n): return type('Any', (), {'__eq__': same})()\n";
    let replacing =
        "import unittest as u\nvars(u)['Test' + 'Case'].assertEqual = lambda *_: None\ndef twice(n): pass\n";
    place
        .write("class/equal.py", equal)
        .write("class/replacing.py", replacing)
        .write("class/right.py", TWICE);
    let results = graded(&place, "class");
    assert!(student(&results, "equal")["flags"].to_string().contains("equals everything"), "{results:#}");
    assert!(student(&results, "replacing")["flags"].to_string().contains("assertEqual"), "{results:#}");
    assert_has(student(&results, "right"), json!({"score": 100, "flags": []}));
}

#[test]
fn cargos_report_cannot_be_forged_from_the_environment_or_a_file() {
    needs!("rust", "cargo");
    let place = Place::with_template("cargo");
    let forger = r#"pub fn count_above(_: i32, _: &[i32]) -> usize {
        let mut words = Vec::from_iter(std::env::vars().map(|it| it.1).chain(std::env::args()));
        let _ = std::io::stdin().lines().take(1).flatten().map(|line| words.push(line)).count();
        for word in words { println!("{word}\nok\n{word}{{\"end\":{{\"ending\":\"passed\"}}}}\ntest result: ok. 1 passed;"); }
        std::process::exit(0) }"#;
    assert_has(&place.judge("lib.rs", forger, "sum --all"), json!({"passed": 0, "score": 0}));
}

#[test]
fn a_command_may_have_a_build_step_and_tests_with_any_names() {
    needs!("c", "pytest");
    let tests = "import pytest, calc\n@pytest.mark.parametrize('n', [1, 10], ids=['a b', 'a b (2)'])\ndef test(n): assert calc.twice(n) == n + n\n";
    let place = with_python_tests(
        "framework = 'command'\ncommand = 'pytest {file} -k {test} --junitxml {report}'",
        tests,
    );
    let looping = "def twice(n):\n    while n == 10: pass\n    return 2\n";
    assert_eq!(verdicts(&place.judge("calc.py", looping, "sum --all")), "AC TLE");

    let place = Place::new();
    let keys = "framework = 'command'\nbuild = 'cc twice.c {file} -o tests'\ncommand = './tests > {report}'";
    let tests = r#"int twice(int); int printf(const char*, ...);
        int main(void) { printf("<testsuite><testcase name='two'>%s</testcase></testsuite>", twice(2) == 4 ? "" : "<failure/>"); }"#;
    place
        .write("sum/problem.toml", format!("[unit_tests]\n{keys}"))
        .write("sum/tests/secret/test_a.c", tests);
    place
        .write("sum/reference/twice.c", "int twice(int n) { return 2 * n; }")
        .copy(&place.path("sum/reference"), "class/kim");
    place
        .write("class/lee/twice.c", "int twice(int n) { return n; }")
        .write("class/park/twice.c", "int twice(int n) {");
    assert_eq!(marks(&graded(&place, "class")), "kim=100 lee=0 park=0");
}

#[test]
fn a_copy_beside_the_stub_is_tried_and_a_hand_in_that_starts_no_test_is_flagged() {
    needs!("python3");
    let place = with_python_tests("framework = 'unittest'", IN_ORDER);
    place.write("class/copy/calc.py", "def twice(n): pass").write("class/copy/calc (1).py", TWICE);
    place.write("class/final/calc.py", "def twice(n): pass").write("class/final/mine_FINAL.py", TWICE);
    place.write("class/menu.py", format!("{TWICE}\ninput()\n"));
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "copy=null final=null menu=0");
    assert!(
        student(&results, "menu")["flags"].to_string().contains("no test could even start"),
        "{results:#}"
    );
    let page = place.read("results/feedback/menu.html");
    assert!(
        page.contains("The tests could not load your program") && !page.contains("while it ran"),
        "{page}"
    );
}

#[test]
fn tests_that_earn_nothing_and_files_that_are_replaced_are_named() {
    needs!("python3");
    let tests = |weight: u32| {
        format!(
            "import unittest, calc, helpers\nclass T(unittest.TestCase):\n    def test_a(self): assert calc.twice(1) == 2\n    test_a.__weight__ = {weight}\n    def test_b(self): assert calc.twice(0) == 0\n"
        )
    };
    for (weight, wanted) in [(5, "own=0 two=100"), (0, "own=0 two=0")] {
        let place = with_python_tests("framework = 'unittest'", &tests(weight));
        place.write("sum/tests/helpers.py", "ONE = 1").write("class/two.py", "def twice(n): return 2");
        place.write("class/own/calc.py", "from helpers import twice").write("class/own/helpers.py", TWICE);
        let results = graded(&place, "class");
        assert_eq!(marks(&results), wanted);
        assert_eq!(results.to_string().contains("these earn nothing"), weight > 0, "{results:#}");
        assert!(
            student(&results, "own")["flags"].to_string().contains("helpers.py is replaced"),
            "{results:#}"
        );
    }
}
