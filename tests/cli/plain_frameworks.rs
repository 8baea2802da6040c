//! Holds our result on each unit test against that of its framework, run plainly in a folder with the same files.

use crate::support::*;
use regex_lite::Regex;
use std::collections::BTreeSet;

struct Trial<'a> {
    framework: &'a str,
    /// The name and the text of the teacher's file. Each test's name starts with `test_`.
    tests: (&'a str, &'a str),
    /// The name and the text of the reference.
    program: (&'a str, &'a str),
    /// Each is a text in the reference, and what a hand-in has in its place.
    mistakes: &'a [(&'a str, &'a str)],
    /// A shell command.
    plain_run: &'a str,
    /// Finds the line of a test that passed, in that command's output.
    passed_line: &'a str,
}

impl Trial<'_> {
    fn agrees(&self) {
        let ((test_file, tests), (file, right)) = (self.tests, self.program);
        let place = Place::new();
        place.write("sum/problem.toml", format!("unit_tests.framework = '{}'", self.framework));
        place
            .write(&format!("sum/tests/secret/{test_file}"), tests)
            .write(&format!("sum/reference/{file}"), right);
        let short_name = |line: &str| {
            Regex::new(r"test_\w+(\[\w+\])?").unwrap().find_iter(line).last().unwrap().as_str().to_owned()
        };
        let mut distinct_results = BTreeSet::new();
        for (at, (old, new)) in [("", "")].iter().chain(self.mistakes).enumerate() {
            for folder in ["ours", "plain"] {
                place.write(&format!("{folder}{at}/{file}"), right.replacen(old, new, 1));
            }
            place.write(&format!("plain{at}/{test_file}"), tests);
            let mut shell = place.command_of("sh", "-c");
            let plain = Run::of(
                shell
                    .arg(format!("({}) 2>&1", self.plain_run))
                    .current_dir(place.path(&format!("plain{at}"))),
            );
            let passed_line = Regex::new(self.passed_line).unwrap();
            let theirs = BTreeSet::from_iter(
                plain.stdout.lines().filter(|line| passed_line.is_match(line)).map(short_name),
            );
            let judgement = place.grade(&format!("ours{at} --problem sum --all --json")).json();
            let passed =
                judgement["tests"].as_array().into_iter().flatten().filter(|test| test["verdict"] == "AC");
            let ours = BTreeSet::from_iter(passed.map(|test| short_name(test["name"].as_str().unwrap())));
            assert_eq!(ours, theirs, "with `{new}`\n{}\n{judgement:#}", plain.stdout);
            assert!(at > 0 || judgement["verdict"] == "AC" && ours.len() > 2, "{judgement:#}");
            distinct_results.insert(ours);
        }
        assert_eq!(distinct_results.len(), self.mistakes.len() + 1, "each mistake must cost other tests");
    }
}

const PYTHON_PROGRAM: (&str, &str) =
    ("calc.py", "SIZES = [1, 2]\ndef half(n):\n    if n < 0: raise ValueError\n    return n // 2\n");

#[test]
fn pytest_agrees() {
    needs!("pytest");
    let tests = "
import pytest, calc
@pytest.fixture(scope='module')
def log(): return []
@pytest.mark.parametrize('n', calc.SIZES)
def test_size(n, log):
    log.append(n)
    assert calc.half(2 * n) == n
def test_after(log): assert log == [1, 2]
def test_skips(): pytest.skip()
@pytest.mark.xfail
def test_known(): assert 0
class TestErrors:
    def test_raises(self):
        with pytest.raises(ValueError): calc.half(-1)
def test_patched(monkeypatch, capsys, tmp_path):
    from calc import half
    print(half(9))
    assert capsys.readouterr().out == '4\\n'
";
    Trial {
        framework: "pytest",
        tests: ("test_calc.py", tests),
        program: PYTHON_PROGRAM,
        mistakes: &[("[1, 2]", "[1]"), ("ValueError", "KeyError"), ("//", "/"), ("SIZES", "input()\nSIZES")],
        plain_run: "$(command -v pytest-3 || echo pytest) -rp",
        passed_line: "^PASSED ",
    }
    .agrees();
}

#[test]
fn unittest_agrees() {
    needs!("python3");
    let tests = "
import unittest, calc
class Shared:
    def test_inherited(self): self.assertEqual(calc.half(4), 2)
class Halves(Shared, unittest.TestCase):
    def test_raises(self): self.assertRaises(ValueError, calc.half, -1)
    def test_parts(self):
        for n in (8, 9):
            with self.subTest(n): self.assertEqual(calc.half(n), 4)
    @unittest.skip('later')
    def test_skipped(self): pass
class Sizes(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.second = calc.SIZES[1]
    def test_second(self): self.assertEqual(self.second, 2)
setattr(Sizes, 'test_made', lambda self: self.assertTrue(calc.half(2)))
";
    Trial {
        framework: "unittest",
        tests: ("test_calc.py", tests),
        program: PYTHON_PROGRAM,
        mistakes: &[
            ("[1, 2]", "[1]"),
            ("raise ValueError", "exit()"),
            ("//", "/"),
            ("SIZES", "1 / 0\nSIZES"),
        ],
        plain_run: "python3 -m unittest -v",
        passed_line: r"^test_.* ok$",
    }
    .agrees();
}

const JAVA_PROGRAM: (&str, &str) = (
    "Calc.java",
    "public class Calc { static int calls; static int half(int n) { calls++; if (n < 0) throw new IllegalStateException(); return n / 2; } }",
);
const JAVA_MISTAKES: [(&str, &str); 3] = [("calls++", ""), ("IllegalState", "Runtime"), ("n / 2", "n - 2")];
const JAVA_RUN: &str = "export CLASSPATH=.$(cd /usr/share/java; for jar in junit4 hamcrest junit-jupiter* junit-platform* junit-vintage* \
    opentest4j* apiguardian* picocli univocity*; do printf :$PWD/%s.jar ${jar%.jar}; done); javac *.java && \
    java org.junit.platform.console.ConsoleLauncher -c CalcTest --details-theme ascii --disable-ansi-colors";

#[test]
fn junit_5_agrees() {
    needs!("junit4", "junit5");
    let tests = "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;
        abstract class Shared { @Test void test_inherited() { assertEquals(5, Calc.half(10)); } }
        @TestMethodOrder(MethodOrderer.MethodName.class) class CalcTest extends Shared {
            @Test void test_a() { assertEquals(2, Calc.half(4)); }
            @Test void test_b() { assertEquals(1, Calc.calls); }
            @Test void test_assumes() { Assumptions.assumeTrue(false); }
            @Disabled @Test void test_off() {}
            @Nested class Errors { @Test void test_throws() { assertThrows(IllegalStateException.class, () -> Calc.half(-1)); } }
        }";
    let (tests, passed_line) = (("CalcTest.java", tests), r"test_.* \[OK\]");
    Trial {
        framework: "junit",
        tests,
        program: JAVA_PROGRAM,
        mistakes: &JAVA_MISTAKES,
        plain_run: JAVA_RUN,
        passed_line,
    }
    .agrees();
}

#[test]
fn junit_4_agrees() {
    needs!("junit4", "junit5");
    let tests = "import org.junit.*; import static org.junit.Assert.*;
        @FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING) public class CalcTest {
            @BeforeClass public static void first() { Calc.half(0); }
            @Test public void test_a() { assertEquals(1, Calc.calls); }
            @Test(timeout = 60000) public void test_b() { assertEquals(5, Calc.half(10)); }
            @Ignore @Test public void test_off() {}
            @Test(expected = IllegalStateException.class) public void test_throws() { Calc.half(-1); }
        }";
    let (tests, passed_line) = (("CalcTest.java", tests), r"test_.* \[OK\]");
    Trial {
        framework: "junit",
        tests,
        program: JAVA_PROGRAM,
        mistakes: &JAVA_MISTAKES,
        plain_run: JAVA_RUN,
        passed_line,
    }
    .agrees();
}

#[test]
fn cargo_agrees() {
    needs!("rust", "cargo");
    let tests = r#"
        macro_rules! halves { ($($name:ident: $n:expr),*) => { $(#[test] fn $name() { assert_eq!(calc::half($n * 2), $n); })* } }
        halves!(test_two: 2, test_five: 5);
        #[test] #[should_panic(expected = "negative")] fn test_panics() { calc::half(-1); }
        #[test] #[ignore] fn test_ignored() {}
        #[cfg(windows)] #[test] fn test_elsewhere() {}
        mod inner { #[test] fn test_result() -> Result<(), String> { (calc::half(9) == 4).then_some(()).ok_or("no".into()) } }"#;
    Trial {
        framework: "cargo",
        tests: ("halves.rs", tests),
        program: ("lib.rs", r#"pub fn half(n: i32) -> i32 { assert!(n >= 0, "negative"); n / 2 }"#),
        mistakes: &[("negative", "no"), ("n / 2", "n - 2"), ("half", "halve")],
        plain_run: r#"printf '[package]\nname="calc"\nedition="2021"\n[lib]\npath="lib.rs"\n[[test]]\nname="t"\npath="halves.rs"' > Cargo.toml
            cargo test --offline --test t --target-dir target"#,
        passed_line: r"^test .* \.\.\. ok$",
    }
    .agrees();
}
