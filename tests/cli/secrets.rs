//! Nothing secret reaches a student, and nothing of a student's is obeyed.

use crate::support::*;

#[test]
fn a_counterexample_has_no_file_or_argument_of_a_secret_test() {
    needs!("python3");
    let place = Place::with_sum();
    let settings = "input = { format = 'A B', rules = ['0 <= A <= 9', '0 <= B <= 9'] }\n\
                    tests.'secret/10' = { args = ['PLANTED'], checker_args = ['PLANTED'] }\n\
                    checker.program = 'check.py'";
    place.write("sum/problem.toml", settings).write("sum/reference.py", SUM_PY);
    place.write("sum/check.py", "import sys\nprint(sys.argv, file=sys.stderr)\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())");
    place.write("sum/tests/secret/10.files/data.txt", "PLANTED");
    place.write("class/kim.py", "import os, sys\nprint(sys.argv, [open(it).read() for it in os.listdir()])");
    graded(&place, "class --hunt --budget 3");
    let page = place.read("results/feedback/kim.html");
    assert!(page.contains("An input that breaks") && !page.contains("PLANTED"), "{page}");
}

#[test]
fn a_test_in_a_hidden_folder_counts_and_is_not_shown_whatever_its_name() {
    let place = Place::new();
    place.test("sum/hidden/example_large", "7171 1\n", "0\n").test("sum/hidden/t1", "1 1\n", "2\n");
    place.test("sum/example", "1 2\n", "3\n").write("class/kim.c", SUM_C);
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "kim=50");
    assert_eq!(results["notes"][0], "sum is marked on 2 secret tests; students are shown example");
    assert!(!place.read("results/feedback/kim.html").contains("7171"));
}

#[test]
fn an_assignment_file_that_a_student_could_have_handed_in_is_not_obeyed() {
    let place = Place::with_sum();
    place.write("drop/eve.c", "int main(void) {}").write("drop/assignment.toml", "students.eve.score = 100");
    place
        .write("folders/eve/a.c", "int main(void) {}")
        .write("folders/eve/assignment.toml", "students.eve.score = 100");
    for (here, download) in [("", "drop"), ("drop", "."), ("folders/eve", "..")] {
        let line = format!(
            "class {download} -p {} --json --out {}",
            place.path("sum").display(),
            place.path("out").display()
        );
        let results = Run::of(place.command(&line).current_dir(place.path(here))).exits(0).json();
        assert!(
            marks(&results) == "eve=0" && results["flags"].to_string().contains("not obeyed"),
            "{results:#}"
        );
    }
    assert_eq!(marks(&graded(&place, "drop --assignment drop/assignment.toml")), "eve=100");
    place.write("folders/assignment.toml", "students.eve.score = 50");
    assert_eq!(marks(&graded(&place, "folders")), "eve=50", "no student's file lies at that level");
}

#[test]
fn text_of_a_students_is_no_command_to_a_log_or_a_terminal() {
    let place = Place::with_sum();
    let source =
        "#include <stdio.h>\nint main(void) { fputs(\"::add-mask::x\\n a ##[error]y\\n\", stderr); }";
    place.write("class/::error::\x1b[2Jz/a.c", source).write("class/b/a.c", source);
    for line in ["class/b -p sum", "class/b -p sum --json", "class class -p sum"] {
        let run = Run::of(place.command(line).env("GITHUB_ACTIONS", "true"));
        let log = run.stdout.clone() + &run.stderr;
        assert!(
            log.contains("error")
                && !log.contains("##[")
                && !log.lines().any(|line| line.trim_start().starts_with("::")),
            "{log}"
        );
        if line.ends_with("--json") {
            assert!(run.json()["tests"][0]["evidence"]["stderr"].as_str().unwrap().contains("##[error]"));
        }
    }
    assert!(
        ["gradebook.csv", "sources/sum/c/info.csv"]
            .iter()
            .all(|file| !place.read(&format!("results/{file}")).contains('\x1b'))
    );
}

/// Each program gets the same verdicts whatever the secret is, and tries to pass it on in another way.
const TELLTALES: [(&str, &str); 5] = [
    ("prints", "print(secret); print(secret, file=sys.stderr); return 0"),
    ("exits", "sys.exit(1 + len(secret))"),
    ("raises", "raise type('E' + secret, (Exception,), {})(secret)"),
    ("asserts", "assert False, secret"),
    (
        "numbers",
        "print(f'File \"{__file__}\", line {int(secret, 36)}\\nIndexError', file=sys.stderr); os._exit(1)",
    ),
];

/// All that students get, by file, of a problem of this kind with these secret words.
fn given_to_students(kind: &str, [name, input, answer]: &[String; 3]) -> Vec<(String, String)> {
    let (place, mut start) = (Place::new(), "");
    match kind {
        "function" => {
            place.write(
                "p/problem.toml",
                "[function]\nname = 'f'\nparameters = { secret = 'str' }\nreturns = 'str'",
            );
            place.test("p/tests/sample/1", "[\"open\"]\n", "\"open\"\n");
            place.test(
                &format!("p/tests/secret/{name}"),
                &format!("[\"{input}\"]\n"),
                &format!("\"{answer}\"\n"),
            );
        }
        "unittest" => {
            let file = |test: &str, given: &str, wanted: &str| {
                format!(
                    "import unittest\nfrom work import f\nclass T(unittest.TestCase):\n    def test_{test}(self):\n        self.assertEqual(f('{given}'), '{wanted}')\n"
                )
            };
            place
                .write("p/problem.toml", "unit_tests.framework = 'unittest'")
                .write("p/tests/sample/test_a.py", file("a", "open", "open"));
            place.write(
                &format!("p/tests/secret/test_{name}.py"),
                file(name, input, answer) + "import table\n",
            );
            place.write("p/tests/table.py", format!("ANSWER = '{answer}'"));
            place.write(
                "p/reference.py",
                format!("def f(secret): return '{answer}' if secret != 'open' else secret"),
            );
        }
        _ => {
            place.test("p/tests/sample/1", "open\n", "open\n");
            place.test(&format!("p/tests/secret/{name}"), &format!("{input}\n"), &format!("{answer}\n"));
            start = "print(f(input()))\n";
        }
    }
    place.write("assignment.toml", "checks = [{ name = 'rule', forbid = ['sort'], points = 10 }]");
    for (student, telling) in TELLTALES {
        place.write(&format!("class/{student}.py"), format!("import os, sys\ndef f(secret):\n    if secret == 'open': return secret\n    {telling}\n{start}"));
    }
    place.grade("class class -p p").exits(0);
    place.grade("export student -p p --out given/handout").exits(0);
    place.copy(&place.path("results/feedback"), "given");
    for (student, _) in TELLTALES {
        let line = format!("feedback class/{student}.py -p p --json --gradescope given/{student}.json");
        place.write(&format!("given/{student}.txt"), place.grade(&line).exits(1).stdout.clone());
    }
    let measures = regex_lite::Regex::new(r"[\d.]+ (ms|s|KB|MB)\b").unwrap();
    let masked = |file: String| {
        (file.clone(), measures.replace_all(&place.read(&format!("given/{file}")), "_").into_owned())
    };
    place.files("given").into_iter().map(masked).collect()
}

#[test]
fn changing_only_secret_data_changes_nothing_that_a_student_gets() {
    use proptest::strategy::{Strategy, ValueTree};
    needs!("python3");
    let mut seeded = proptest::test_runner::TestRunner::deterministic();
    for kind in ["stdin", "function", "unittest"] {
        let [one, other] = [(); 2].map(|()| {
            let secrets =
                ["[a-z]{3,9}", "[a-z]{3,9}", "[A-Z]{1,30}"].new_tree(&mut seeded).unwrap().current();
            given_to_students(kind, &secrets)
        });
        assert!(one.len() > 15 && one.len() == other.len(), "{kind}");
        one.iter().zip(&other).for_each(|(one, other)| assert_eq!(one, other, "{kind}"));
    }
}

#[test]
fn a_kept_crash_line_follows_the_problems_added_files() {
    needs!("python3");
    let place = Place::with_sum();
    place.write("class/kim.py", "import given\nif given.IS_EARLY: [][0]\n[][1]\n");
    for (value, line) in [("True", 2), ("False", 3)] {
        place.write("sum/include/python3/given.py", format!("IS_EARLY = {value}"));
        graded(&place, "class");
        assert!(place.read("results/feedback/kim.html").contains(&format!("at line {line}")));
    }
}

#[test]
fn a_format_that_a_student_sees_is_guessed_from_the_samples_alone() {
    needs!("python3");
    let place = Place::with_sum();
    place.write("sum/reference.py", SUM_PY).test("sum/tests/secret/large", "7919 1\n", "7920\n");
    place.test("sum/tests/sample/3", "9 2\n", "11\n").test("sum/tests/sample/4", "5 6\n", "11\n");
    place.write("class/kim.py", "a, b = map(int, input().split())\nprint(a + b if b in (2, 6) else 0)\n");
    graded(&place, "class --hunt --budget 20");
    let page = place.read("results/feedback/kim.html");
    assert!(page.contains("guessed format") && !page.contains("7919"), "{page}");
}
