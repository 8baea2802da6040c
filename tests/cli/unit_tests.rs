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
        "\n    def test_zebra(self):\n        self.fail('zebra')\n",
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
    assert_has(&place.judge("Counting.java", &right, "sum --all"), json!({"passed": 4, "score": 75}));
    let leaving = right.replace("int count = 0;", "int count = 0; System.exit(0);");
    assert_has(&place.judge("Counting.java", leaving, "sum --all"), json!({"passed": 0, "score": 0}));
}

#[test]
fn cargo_tests_take_a_crate_or_its_one_file() {
    needs!("rust", "cargo");
    let place = Place::with_template("cargo");
    let right = place.read("sum/reference.rs");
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
    place.grade("Counting.java --problem sum").exits(3).prints("junit5");
}
