//! A class on 30 unit tests, beside `xargs -P` over the plain framework. Run it with
//! `cargo bench --bench frameworks`. It needs pytest, and Debian's JUnit 4.

mod common;

use common::{grade, medians};
use std::fs;
use std::process::Command;

const STUDENTS: usize = 32;
const TESTS: usize = 30;
const JARS: &str = "/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar";

struct Homework {
    framework: &'static str,
    program_file: &'static str,
    /// `STUDENT` stands for a number that makes each program unique, and `SLIP` for 0 in a right one.
    program: &'static str,
    test_file: &'static str,
    tests: String,
    /// The shell line that runs the tests in a student's folder.
    plain: String,
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let each = |test: fn(usize) -> String| String::from_iter((0..TESTS).map(test));
    race(Homework {
        framework: "pytest",
        program_file: "twice.py",
        program: "ID = STUDENT\n\ndef twice(n):\n    return 2 * n + (n == 7) * SLIP\n",
        test_file: "test_twice.py",
        tests: format!(
            "from twice import twice\n{}",
            each(|n| format!("\ndef test_{n}():\n    assert twice({n}) == {}\n", 2 * n))
        ),
        plain: format!("{} -B -m pytest -q -p no:cacheprovider", python_with_pytest()),
    });
    race(Homework {
        framework: "junit",
        program_file: "Twice.java",
        program: "public class Twice { int id = STUDENT; static int twice(int n) { return 2 * n + (n == 7 ? SLIP : 0); } }",
        test_file: "TwiceTest.java",
        tests: format!(
            "import org.junit.*;\npublic class TwiceTest {{\n{}}}",
            each(|n| format!(
                "@Test public void t{n}() {{ Assert.assertEquals({}, Twice.twice({n})); }}\n",
                2 * n
            ))
        ),
        plain: format!("javac -cp {JARS} *.java && java -cp {JARS}:. org.junit.runner.JUnitCore TwiceTest"),
    });
}

/// The interpreter that `grade` takes too. A version manager's shim would make the plain run look slower.
fn python_with_pytest() -> String {
    let ask =
        |python| Command::new(python).args(["-c", "import pytest, sys; print(end=sys.executable)"]).output();
    let mut answers = which::which_all("python3").unwrap().flat_map(ask);
    String::from_utf8(answers.find(|answer| answer.status.success()).expect("pytest is installed").stdout)
        .unwrap()
}

/// One student in four fails one test.
fn race(Homework { framework, program_file, program, test_file, tests, plain }: Homework) {
    let write = |path: String, text: &str| {
        let path = std::path::Path::new(framework).join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    };
    let program_of = |student: usize| {
        program
            .replace("STUDENT", &student.to_string())
            .replace("SLIP", if student % 4 == 3 { "1" } else { "0" })
    };
    write("problem/problem.toml".into(), &format!("[unit_tests]\nframework = '{framework}'"));
    write(format!("problem/tests/secret/{test_file}"), &tests);
    write(format!("problem/reference/{program_file}"), &program_of(STUDENTS));
    for student in 0..STUDENTS {
        write(format!("class/s{student}/{program_file}"), &program_of(student));
        write(format!("plain/s{student}/{program_file}"), &program_of(student));
        write(format!("plain/s{student}/{test_file}"), &tests);
    }
    let cores = std::thread::available_parallelism().unwrap();
    let script = format!(
        "test $(ls -d {framework}/plain/* | xargs -P{cores} -n1 sh -c 'cd $0 && {plain} >/dev/null && echo' | wc -l) = {}",
        STUDENTS / 4 * 3
    );
    let [bare, judged] = medians([
        Command::new("sh").args(["-c", &script]),
        &mut grade(&format!("class {framework}/class -p {framework}/problem --out {framework}/out --fresh")),
    ]);
    let results: serde_json::Value =
        serde_json::from_slice(&fs::read(format!("{framework}/out/results.json")).unwrap()).unwrap();
    let passed = |student: &serde_json::Value| student["results"][0]["passed"].as_u64().unwrap() as usize;
    assert_eq!(
        results["students"].as_array().unwrap().iter().map(passed).sum::<usize>(),
        STUDENTS * TESTS - STUDENTS / 4
    );
    println!("{framework}: {judged:.2} s, {:.2} times the plain framework's {bare:.2} s", judged / bare);
}
