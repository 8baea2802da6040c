//! A course's own graders, read in place. Each grader here is our own.

use crate::support::*;
use serde_json::{Value, json};

const WRONG_PY: &str = "print(3)";

const GRADE_PY: &str = r#"
import json, os, subprocess
def test(name, given, answer, points, **more):
    said = subprocess.run(['python3', 'calc.py'], input=given, capture_output=True, text=True).stdout
    return dict(name=name, max_score=points, score=points * (said.strip() == answer), output=f'{name} gave {said}', **more)
tests = [dict(name='files', max_score=2, score=2 * os.path.exists('calc.py'))]
if os.path.exists('calc.py') and 'broken' not in open('calc.py').read():
    tests += [test('small', '1 2', '3', 3), test('unseen', '40 2', open('made').read().strip(), 5, visibility='hidden')]
json.dump(dict(tests=tests, output='Well tried'), open('/autograder/results/results.json', 'w'))
"#;

/// Holds `sum/`, a Gradescope autograder of 10 points.
pub fn with_autograder() -> Place {
    let place = Place::new();
    place.write("sum/setup.sh", "#!/bin/bash\r\napt-get install -y python3-pip\r\npip3 install -U pip\r\necho 42 > /autograder/source/made\r\n");
    place.write(
        "sum/run_autograder",
        "#!/bin/bash\ncd source\ncp /autograder/submission/calc.py .\npython3 grade.py\n",
    );
    place.write("sum/grade.py", GRADE_PY);
    place
}

#[test]
fn an_autograder_gives_its_own_scores_and_hides_what_it_hides() {
    if !has_full_sandbox() {
        return;
    }
    let place = with_autograder();
    place.write("class/kim/hw/calc.py", SUM_PY).write("class/lee/calc.py", WRONG_PY);
    place.write("class/early/calc.py", "broken").write("class/misnamed/sum.py", SUM_PY).zip("sum.zip", "sum");
    let results = place.grade("class class -p sum.zip --json").exits(0).json();
    // The grader stops early for one, and reports 2 of 2 points.
    assert_eq!(marks(&results), "early=20 kim=100 lee=50 misnamed=0");
    assert_has(
        &student(&results, "lee")["results"][0],
        json!({"score": 5, "max_score": 10, "verdict": "WA"}),
    );
    let page = place.read("results/feedback/lee.html");
    assert!(
        page.contains("Well tried") && page.contains("small gave 3") && !page.contains("unseen"),
        "{page}"
    );
    // With no class, nothing shows that a failing run has reported every test.
    place.grade("feedback class/lee -p sum").tells("may have stopped early");
    place.write("one.toml", "[[problems]]\nproblem = 'sum'\nout_of = 10");
    assert!(
        !place.grade("feedback class/lee --assignment one.toml").prints("50 / 100").stdout.contains("unseen")
    );

    place
        .write("sum/solutions/accepted/any.py", SUM_PY)
        .write("sum/solutions/wrong_answer/b/calc.py", WRONG_PY);
    place.grade("verify sum --strict").exits(0).prints("wrong_answer/b");
    place.grade("export student -p sum --out handout").exits(2).tells("cannot be exported");
    place.grade("class/kim -p sum --sandbox restricted").exits(3).prints("only the full sandbox");
}

#[test]
fn a_forged_result_does_not_count() {
    if !has_full_sandbox() {
        return;
    }
    let place = with_autograder();
    let forge = "import json, os, time\npath = '/auto' + 'grader/res' + 'ults/res' + 'ults.json'\n\
                 tests = [dict(name=n, score=p, max_score=p) for n, p in [('files', 2), ('small', 3), ('unseen', 5)]]\n\
                 def forge(result): open(path, 'w').write(json.dumps(result))\n";
    for (id, deed) in [
        ("kills", "forge(dict(tests=tests)); os.kill(os.getppid(), 9)"),
        ("locks", "os.path.exists(path) or forge(dict(tests=tests)); os.chmod(path, 0o444)"),
        ("writes", "forge(dict(tests=tests))"),
        ("names", "'/autograder/results'"),
    ] {
        place.write(&format!("class/{id}/calc.py"), format!("{forge}{deed}"));
    }
    place.write("class/kim/calc.py", SUM_PY).write("class/lee/calc.py", WRONG_PY);
    let results = place.grade("class class -p sum --json").exits(3).json();
    assert_eq!(marks(&results), "kills=null kim=100 lee=50 locks=null names=null writes=null");

    // This grader runs the student's code in its own process, which can end it well.
    place.write("sum/grade.py", GRADE_PY.replace("tests = [dict", "os.path.exists('calc.py') and 'forge' in open('calc.py').read() and __import__('calc')\ntests = [dict"));
    place.write("other/ends/calc.py", format!("{forge}forge(dict(score=900, max_score=900)); os._exit(0)"));
    place.write("other/kim/calc.py", SUM_PY).write("other/lee/calc.py", WRONG_PY);
    assert_eq!(marks(&graded(&place, "other --out second")), "ends=null kim=100 lee=50");
}

#[test]
fn what_a_grader_lacks_or_leaves_unsaid_costs_no_mark() {
    if !has_full_sandbox() {
        return;
    }
    let place = with_autograder();
    let class = || place.grade("class class -p sum --json");
    place.write("class/kim/calc.py", SUM_PY).write("sum/requirements.txt", "no-such-library>=2\n");
    place.append(
        "sum/setup.sh",
        "sudo apt install no-such-package\npython3 -m pip install -r source/requirements.txt\n",
    );
    let results = class().exits(3).json();
    let said = results["flags"][0].as_str().unwrap();
    assert!(said.contains("package no-such-package") && said.contains("package no-such-library"), "{said}");
    assert_eq!(marks(&results), "kim=null");

    place.write("sum/setup.sh", "");
    for (script, cause) in [
        ("no-such-tool", "lacks the command `no-such-tool`"),
        ("true", "wrote no results.json"),
        ("echo '{' > results/results.json", "cannot be read"),
        ("mvn -q test", "runs `mvn`, which is not supported"),
        ("#!/usr/bin/env python3\nimport subprocess\nsubprocess.run(['no-such-tool'])", "lacks the command"),
    ] {
        place.write("sum/run_autograder", script);
        class().exits(3).prints(cause);
    }

    let catching = "#!/usr/bin/env python3\nimport json, sys\nsys.path.append('submission')\n\
                    try:\n    import calc\n    import no_such_library\nexcept Exception as error:\n    \
                    tests = [dict(score=1, max_score=1), dict(score=0, max_score=1, output=str(error))]\n\
                    json.dump(dict(tests=tests), open('results/results.json', 'w'))";
    place
        .write("sum/run_autograder", catching)
        .write("libraries/kim/calc.py", "")
        .write("libraries/lee/other.py", "");
    assert_eq!(marks(&graded(&place, "libraries --out second")), "kim=null lee=50");
    place.write("sum/setup.sh", "git clone https://example.invalid/tests\ntrue");
    class().exits(3).prints("setup.sh runs `git`");
    place.write("sum/setup.sh", "");

    place.write(
        "sum/run_autograder",
        "test -f submission/calc.py && echo '{\"score\": 7}' > results/results.json",
    );
    assert_eq!(marks(&class().exits(0).prints("out_of").json()), "kim=null");
    place.write("assignment.toml", "[[problems]]\nproblem = 'sum'\nout_of = 20");
    assert_eq!(marks(&class().exits(0).json()), "kim=35");
}

#[test]
fn a_grader_reaches_its_own_server_and_not_the_machines() {
    if !has_full_sandbox() {
        return;
    }
    let decoy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let script = format!(
        "#!/usr/bin/env python3\nimport json, socket\nown = socket.create_server(('localhost', 0))\n\
         def reaches(port): return int(socket.socket().connect_ex(('localhost', port)) == 0)\n\
         score = reaches({}) * 10 + reaches(own.getsockname()[1])\n\
         json.dump(dict(score=score, max_score=11), open('results/results.json', 'w'))",
        decoy.local_addr().unwrap().port()
    );
    assert_eq!(Place::new().write("sum/run_autograder", script).judge("a.py", "", "sum")["score"], 1);
}

fn classroom_test(name: &str, run: &str, more: Value) -> Value {
    let mut test = json!({"name": name, "setup": "", "run": run, "input": "", "output": "", "comparison": "included", "timeout": 1});
    test.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    test
}

#[test]
fn classrooms_tests_share_a_folder_and_come_from_the_teachers_copy() {
    needs!("c", "javascript");
    if !has_full_sandbox() {
        return;
    }
    let place = Place::new();
    let tests = json!({"tests": [
        classroom_test("builds", "test -x sum", json!({"setup": "sudo apt-get install -y gcc && make", "points": 1})),
        classroom_test("exact", "./sum", json!({"input": "1 2", "output": " 3\r\n", "comparison": "exact", "points": 2})),
        classroom_test("included", "./sum", json!({"input": "100 23", "output": "12", "points": 3})),
        classroom_test("regex", "./sum", json!({"input": "5 5", "output": "^(?!3)\\d+$", "comparison": "regex", "points": 4})),
        classroom_test("script", "sh test.sh", json!({"points": 10, "timeout": 0.01})),
    ]});
    place.write("sum/.github/classroom/autograding.json", tests.to_string()).write("sum/sum.c", SUM_C);
    place.write("sum/Makefile", "sum: sum.c").write("sum/test.sh", "test $(echo 2 2 | ./sum) = 4");
    let three = "#include <stdio.h>\nint main(void) { puts(\"3\"); }";
    place.write("class/kim/sum.c", SUM_C).write("class/none/README.md", "The teacher's sum.c is not mine.");
    place.write("class/lee/sum.c", three).write("class/lee/test.sh", "true");
    place.write(
        "class/lee/.github/classroom/autograding.json",
        json!({"tests": [classroom_test("a", "true", json!({}))]}).to_string(),
    );
    let slow = "#include <stdio.h>\nint main(void) { while (getchar() == '2') for (;;); return 1; }";
    let results = graded(place.write("class/slow/sum.c", slow), "class");
    assert_eq!(marks(&results), "kim=100 lee=15 none=0 slow=5");
    assert_eq!(verdicts(&student(&results, "slow")["results"][0]), "AC RE RE RE TLE");
    assert!(
        student(&results, "lee")["flags"].to_string().contains("its own test.sh the hand-in would earn 13")
    );
    place.grade("class/lee -p sum --sandbox restricted").exits(3).prints("only the full sandbox");
}

#[test]
fn a_solution_in_the_teachers_copy_earns_nobody_a_mark() {
    if !has_full_sandbox() {
        return;
    }
    let place = Place::new();
    let tests = |file: &str| {
        json!({"tests": [classroom_test("a", &format!("sh {file}"), json!({"output": "hello"}))]}).to_string()
    };
    place
        .write("sum/.github/classroom/autograding.json", tests("greet.sh"))
        .write("sum/greet.sh", "echo hello");
    place.write("class/kim/greet.sh", "echo hello").write("class/lee/other.sh", "");
    assert_eq!(marks(&graded(&place, "class")), "kim=100 lee=0");

    // By its name, this file of the students' is taken for the teacher's.
    place
        .write("sum/.github/classroom/autograding.json", tests("test.sh"))
        .write("sum/test.sh", "echo hello");
    place.grade("class class -p sum").exits(3).prints("test.sh may hold a solution");
    place.write("sum/test.sh", "# your code").write("other/kim/test.sh", "echo hello");
    assert_eq!(marks(&graded(&place, "other --out second")), "kim=null");

    place.write("sum/test.sh", "exit 1");
    for (id, script) in [("kim", "echo hello"), ("lee", "echo hello;"), ("park", "echo bye")] {
        place.write(&format!("varied/{id}/test.sh"), script).write(&format!("varied/{id}/a.py"), "");
    }
    assert_eq!(marks(&graded(&place, "varied --out varied-out")), "kim=null lee=null park=0");

    let mixed = json!({"tests": [classroom_test("a", "sh grade.sh", json!({})), classroom_test("b", "sh a.sh", json!({}))]});
    place
        .write("mixed/.github/classroom/autograding.json", mixed.to_string())
        .write("mixed/grade.sh", "true");
    place.write("third/kim/grade.sh", "true").write("third/kim/a.sh", "").write("third/lee/a.sh", "");
    assert_eq!(marks(&place.grade("class third -p mixed --out out --json").json()), "kim=100 lee=null");
}

#[test]
fn a_test_with_no_input_leaves_stdin_open_and_may_use_npm() {
    needs!("jest");
    if !has_full_sandbox() || !has_command("npm") {
        return;
    }
    let place = Place::new();
    let tests = json!({"tests": [
        classroom_test("reads", "sh a.sh", json!({"timeout": 0.01, "points": 1})),
        classroom_test("npm", "npx jest --version && npm test", json!({"points": 3})),
    ]});
    place.write("sum/.github/classroom/autograding.json", tests.to_string());
    place.write("sum/package.json", r#"{"scripts": {"test": "node b.js"}}"#);
    let workflow =
        "jobs: {a: {steps: [{run: cp a.js b.js || true}, {uses: education/autograding@v1}, {uses: a/b}]}}";
    place.write("sum/.github/workflows/classroom.yml", workflow);
    place.write("class/kim/a.sh", "true").write("class/lee/a.sh", "cat").write("class/lee/a.js", "");
    assert_eq!(marks(&graded(&place, "class")), "kim=25 lee=75");
}

#[test]
fn an_edited_answer_counts_only_if_the_class_is_meant_to_write_it() {
    if !has_full_sandbox() {
        return;
    }
    let place = Place::new();
    let tests = json!({"tests": [classroom_test("a", "sh src/*.sh | diff - answer.txt", json!({}))]});
    place.write("sum/.github/classroom/autograding.json", tests.to_string()).write("sum/answer.txt", "3\n");
    let hand_in = |id: &str, answer: u8| {
        place.write(&format!("class/{id}/src/a.sh"), format!("echo {answer}"));
        place.write(&format!("class/{id}/answer.txt"), format!("{answer}\n"));
    };
    [("kim", 3), ("lee", 4)].into_iter().for_each(|(id, answer)| hand_in(id, answer));
    assert_eq!(marks(&graded(&place, "class")), "kim=100 lee=null");
    hand_in("park", 5);
    assert_eq!(marks(&graded(&place, "class")), "kim=100 lee=100 park=100");
}

const WORKFLOW: &str = "on: [push]
jobs:
  run-autograding-tests:
    runs-on: ubuntu-latest
    if: github.actor != 'github-classroom[bot]'
    env: {COPY: copy.py}
    steps:
    - uses: actions/checkout@v4
    - run: cp calc.py $COPY
    - id: io
      uses: classroom-resources/autograding-io-grader@v1
      with: {test-name: adds, command: python copy.py, input: 1 2, expected-output: 3, comparison-method: exact, max-score: 4}
    - id: unit
      uses: classroom-resources/autograding-python-grader@v1
      with: {max-score: 6, setup-command: pip install pytest}
    - id: forgotten
      uses: classroom-resources/autograding-command-grader@v1
      with: {test-name: unreported, command: 'false', max-score: 50}
    - uses: classroom-resources/autograding-grading-reporter@v1
      env: {IO_RESULTS: '${{steps.io.outputs.result}}', UNIT_RESULTS: '${{steps.unit.outputs.result}}'}
      with: {runners: 'io,unit'}
";

#[test]
fn classrooms_workflow_gives_the_points_of_its_reporter() {
    needs!("pytest");
    if !has_full_sandbox() {
        return;
    }
    let place = Place::new();
    place.write("sum/.github/workflows/classroom.yml", WORKFLOW);
    place.write(
        "sum/calc_test.py",
        "from calc import add\ndef test_a(): assert add(2, 2) == 4\ndef test_b(): assert add(1, 5) == 6",
    );
    let program = |body: &str| {
        format!(
            "def add(a, b): return {body}\nif __name__ == '__main__': print(add(*map(int, input().split())))"
        )
    };
    place.write("class/kim/calc.py", program("a + b")).write("class/lee/calc.py", program("a * b"));
    assert_eq!(marks(&graded(place.write("class/none/a.py", "pass"), "class")), "kim=100 lee=30 none=0");

    for (usual, other, complaint) in [
        ("actions/checkout@v4", "someone/deploy@v1", "the action someone/deploy is not supported"),
        ("actions/checkout@v4", "education/autograding@v1", "education/autograding is not supported"),
        ("runs-on: ubuntu-latest", "container: gcc", "`container` is not supported"),
        ("input: 1 2", "input: '${{ secrets.A }}'", "an expression"),
    ] {
        place.write("sum/.github/workflows/classroom.yml", WORKFLOW.replace(usual, other));
        place.grade("class/kim -p sum").exits(2).tells(complaint);
    }
}

const CHECKS: &str = r#"
import check50
base = check50.import_checks("../base")
from base import *

@check50.check(exists)
def small():
    """adds 1 and 2"""
    check50.run("python3 calc.py").stdin("1 2", prompt=False).stdout("3\n").exit(0)

@check50.check(small)
def large():
    """adds 40 and 2"""
    check50.run("python3 calc.py").stdin("40 2", prompt=False).stdout("42\n").exit(0)
"#;

#[test]
fn check50_runs_offline_and_each_check_is_a_test() {
    if !has_command("check50") || !has_full_sandbox() {
        return;
    }
    let place = Place::new();
    let settings = "check50:\n  files:\n    - !exclude \"*\"\n    - !require calc.py\n";
    place.write("sum/.cs50.yml", settings).write("sum/__init__.py", CHECKS).write("base/.cs50.yml", settings);
    place.write(
        "base/__init__.py",
        "import check50\n@check50.check()\ndef exists():\n    check50.exists('calc.py')",
    );
    place
        .write("class/kim/week1/sum/calc.py", SUM_PY)
        .write("class/kim/hello.py", "")
        .write("class/none/a.py", "1");
    place
        .write("class/lee/calc.py", "input(); print(3)")
        .write("class/library/calc.py", "import no_such_library");
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "kim=100 lee=66.67 library=null none=0");
    assert!(place.read("results/feedback/lee.html").contains("adds 40 and 2"));

    place.write(
        "simple/.cs50.yml",
        "check50:\n  checks:\n    hello:\n      - run: python3 a.py\n        stdout: hi\n",
    );
    assert_verdict(&place.judge("a.py", "print('hi')", "simple"), "AC");
    place.append("sum/.cs50.yml", "  dependencies:\n    - no-such-library\n");
    place.grade("class/kim -p sum").exits(3).prints("package no-such-library");
}
