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
                && !log.lines().any(|it| it.trim_start().starts_with("::")),
            "{log}"
        );
        if line.ends_with("--json") {
            assert!(run.json()["tests"][0]["evidence"]["stderr"].as_str().unwrap().contains("##[error]"));
        }
    }
    assert!(
        ["gradebook.csv", "sources/sum/c/info.csv"]
            .iter()
            .all(|it| !place.read(&format!("results/{it}")).contains('\x1b'))
    );
}
