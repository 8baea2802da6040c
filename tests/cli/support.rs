//! A folder to work in, with a cache of its own, and a way to run `grade` there.

use rustix::process::{Pid, Signal};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use tempfile::TempDir;

pub const GRADE: &str = env!("CARGO_BIN_EXE_grade");
/// CI installs these, so there they may not be skipped.
const CI_LANGUAGES: [&str; 14] = [
    "rust",
    "cargo",
    "c",
    "cpp",
    "python3",
    "pypy3",
    "java",
    "javascript",
    "pytest",
    "junit4",
    "junit5",
    "gtest",
    "catch2",
    "jest",
];

pub const SUM_C: &str =
    "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
pub const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// By their names there, in order.
fn files_in(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| file.path().strip_prefix(folder).unwrap().display().to_string()).collect()
}

/// Written past the test harness, which would hide it.
pub fn skip(what: &str) {
    std::io::stderr().write_all(format!("SKIPPED: {what}\n").as_bytes()).unwrap();
}

pub fn is_ci() -> bool {
    std::env::var_os("CI").is_some()
}

/// Whether the language is installed. If not, says that the test is skipped.
pub fn has(language: &str) -> bool {
    static KNOWN: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());
    let ask = || {
        let checkup = Place::new().grade(&format!("doctor --json --language {language}")).json();
        ["languages", "frameworks"].iter().any(|list| checkup[list][0]["status"] == "missing")
    };
    let is_missing = *KNOWN.lock().unwrap().entry(language.into()).or_insert_with(ask);
    if is_missing {
        assert!(!is_ci() || !CI_LANGUAGES.contains(&language), "CI must have {language}");
        skip(&format!("{language} is not installed"));
    }
    !is_missing
}

/// Whether a tool that CI installs is on `PATH`. If not, says that the test is skipped.
pub fn has_command(name: &str) -> bool {
    let is_there = which::which(name).is_ok();
    if !is_there {
        assert!(!is_ci(), "CI must have {name}");
        skip(&format!("{name} is not installed"));
    }
    is_there
}

pub fn has_full_sandbox() -> bool {
    let works = Place::new().grade("doctor --sandbox full --language python3").status == Some(0);
    if !works {
        assert!(!is_ci(), "CI must have the full sandbox");
        skip("this machine has no full sandbox");
    }
    works
}

/// Ends the test unless these languages are installed.
macro_rules! needs {
    ($($language:expr),+) => {
        if ![$($language),+].into_iter().all(crate::support::has) {
            return;
        }
    };
}
pub(crate) use needs;

pub struct Place {
    root: TempDir,
}

impl Place {
    pub fn new() -> Place {
        let open = fs::Permissions::from_mode(0o755);
        let place = Place {
            root: tempfile::Builder::new().prefix("grade-test-").permissions(open).tempdir().unwrap(),
        };
        fs::create_dir(place.path("")).unwrap();
        place
    }

    /// Holds `sum/`: two samples and three secret tests of adding two numbers.
    pub fn with_sum() -> Place {
        let place = Place::new();
        for (name, a, b) in [
            ("sample/1", 1, 2),
            ("sample/2", 2, 2),
            ("secret/1", 10, 5),
            ("secret/2", 7, 0),
            ("secret/10", -4, 1),
        ] {
            place.test(&format!("sum/tests/{name}"), &format!("{a} {b}\n"), &format!("{}\n", a + b));
        }
        place.write("sum/problem.toml", "[limits]\ntime = 1\nmemory = 64\n");
        place
    }

    /// Holds `sum/`, made from a template.
    pub fn with_template(template: &str) -> Place {
        let (place, language) =
            (Place::new(), if template == "function" { "--language python3" } else { "" });
        place.grade(&format!("new sum --template {template} {language}")).exits(0);
        place
    }

    /// Adds `small`, which starts the binary under test. That itself is a debug build, too large for an autograder.
    pub fn with_small_binary(&self) -> &Place {
        self.write("small", format!("#!/bin/sh\nexec '{GRADE}' \"$@\"\n"))
    }

    pub fn append(&self, name: &str, text: &str) -> &Place {
        self.write(name, self.read(name) + text)
    }

    /// Holds `theirs/`, a collection in testcase-ac's layout whose problem 4242 is to add two numbers.
    pub fn with_collection() -> Place {
        let generator = "#include \"testlib.h\"\n\
            int main(int, char** args) { int seed = atoi(args[1]); printf(\"%d %d\\n\", seed % 10, seed / 10 % 10); }";
        let validator = "#include \"testlib.h\"\n\
            int main() { int a, b; return scanf(\"%d %d\", &a, &b) != 2 || a < 0 || b < 0; }";
        let place = Place::new();
        for (name, text) in [
            ("metadata.yaml", "title: 두 수 더하기\nexternalLink: https://www.acmicpc.net/problem/4242\n"),
            ("correct.c", SUM_C),
            ("rejected_zero.c", "int main(void) { return 0; }"),
            ("generator_digits.cpp", generator),
            ("singlegen_large.c", "#include <stdio.h>\nint main(void) { puts(\"900000 1\"); }"),
            ("validator.cpp", validator),
            ("testcase_sample_1.in", "1 2\n"),
            ("testcase_sample_1.out", "3\n"),
            ("testcase_unanswered.txt", "20 30\n"),
        ] {
            place.write(&format!("theirs/testcase/boj/4242/{name}"), text);
        }
        place.write("theirs/third_party/testlib/testlib.h", "#include <cstdio>\n#include <cstdlib>\n");
        place
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn cache(&self) -> PathBuf {
        self.root.path().join("cache")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Place {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &content).unwrap();
        if content.as_ref().starts_with(b"#!") {
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        self
    }

    pub fn copy(&self, folder: &Path, to: &str) -> &Place {
        for name in files_in(folder) {
            self.write(Path::new(to).join(&name).to_str().unwrap(), fs::read(folder.join(&name)).unwrap());
        }
        self
    }

    pub fn files(&self, folder: &str) -> Vec<String> {
        files_in(&self.path(folder))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn test(&self, name: &str, input: &str, answer: &str) -> &Place {
        let extension = if name.contains("data/") { "ans" } else { "out" };
        self.write(&format!("{name}.in"), input).write(&format!("{name}.{extension}"), answer)
    }

    pub fn zip(&self, name: &str, folder: &str) -> &Place {
        let mut zip = zip::ZipWriter::new(fs::File::create(self.path(name)).unwrap());
        for entry in walkdir::WalkDir::new(self.path(folder))
            .into_iter()
            .flatten()
            .filter(|entry| entry.path().is_file())
        {
            let inside = entry.path().strip_prefix(self.path(folder)).unwrap().to_str().unwrap();
            zip.start_file(inside, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(&fs::read(entry.path()).unwrap()).unwrap();
        }
        zip.finish().unwrap();
        self
    }

    pub fn command_of(&self, program: impl AsRef<std::ffi::OsStr>, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(line).unwrap()).current_dir(self.path(""));
        command.env("GRADE_CACHE_DIR", self.cache()).env("XDG_CONFIG_HOME", self.path("config"));
        command.env("XDG_DATA_HOME", self.path("data")).env("LANG", "C.UTF-8");
        // A header that is made in the background would outlast its test.
        command.env("GRADE_PLAIN", "background");
        for variable in [
            "GRADE_PROBLEMS",
            "LANGUAGE",
            "LC_ALL",
            "LC_MESSAGES",
            "GRADE_LANGUAGES",
            "GRADE_CACHE_LIMIT",
            "GRADE_NATS_AUTH",
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "CLICOLOR_FORCE",
            "NO_COLOR",
        ] {
            command.env_remove(variable);
        }
        command
    }

    pub fn command(&self, line: &str) -> Command {
        self.command_of(GRADE, line)
    }

    pub fn grade(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// Saves a program and judges it. `rest` starts with the problem.
    pub fn judge(&self, file: &str, source: impl AsRef<[u8]>, rest: &str) -> Value {
        self.write(file, source).grade(&format!("'./{file}' --json --problem {rest}")).json()
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:#?}"))
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Run {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(&self, text: &str) -> &Run {
        assert!(self.stdout.contains(text), "no `{text}` in stdout:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn tells(&self, text: &str) -> &Run {
        assert!(self.stderr.contains(text), "no `{text}` in stderr:\n{}\n{}", self.stdout, self.stderr);
        self
    }
}

/// Such as "AC WA SKIP".
pub fn verdicts(judgement: &Value) -> String {
    let tests = judgement["tests"].as_array().unwrap_or_else(|| panic!("{judgement:#}"));
    tests.iter().map(|test| test["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// Every field of `wanted` is in `document`.
#[track_caller]
pub fn assert_has(document: &Value, wanted: Value) {
    for (key, value) in wanted.as_object().unwrap() {
        assert_eq!(&document[key], value, "`{key}` of {document:#}");
    }
}

#[track_caller]
pub fn assert_verdict(judgement: &Value, verdict: &str) {
    assert_eq!(judgement["verdict"], verdict, "{judgement:#}");
}

/// Polls for something that another process brings about.
#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if is_so() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("gave up waiting until {what}");
}

/// How many live processes have given themselves this name.
pub fn processes_named(name: &str) -> usize {
    let stats = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|process| fs::read_to_string(process.path().join("stat")).ok());
    stats.filter(|stat| stat.contains(&format!("({name}) ")) && !stat.contains(") Z ")).count()
}

/// A process that goes on beside the test, and is killed when this is dropped.
pub struct Background {
    pub child: std::process::Child,
    logs: TempDir,
}

impl Background {
    pub fn of(command: &mut Command) -> Background {
        // A shell's `&` has us ignore Ctrl-C. That would be inherited, and a handler is not.
        signal_hook::flag::register_conditional_default(libc::SIGINT, std::sync::Arc::new(true.into()))
            .unwrap();
        let logs = TempDir::new().unwrap();
        let [stdout, stderr] =
            ["stdout", "stderr"].map(|name| fs::File::create(logs.path().join(name)).unwrap());
        Background { child: command.stdout(stdout).stderr(stderr).spawn().unwrap(), logs }
    }

    pub fn stdout(&self) -> String {
        fs::read_to_string(self.logs.path().join("stdout")).unwrap()
    }

    pub fn stderr(&self) -> String {
        fs::read_to_string(self.logs.path().join("stderr")).unwrap()
    }

    #[track_caller]
    pub fn wait_for(&self, words: &str) {
        wait_until(&format!("it says `{words}`"), || {
            [words, "error: "].iter().any(|text| self.stderr().contains(text))
        });
        assert!(self.stderr().contains(words), "{}", self.stderr());
    }

    pub fn signal(&self, signal: Signal) {
        rustix::process::kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn finish(mut self) -> Run {
        wait_until("it ends", || self.child.try_wait().unwrap().is_some());
        Run { status: self.child.wait().unwrap().code(), stdout: self.stdout(), stderr: self.stderr() }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill().and(self.child.wait());
    }
}

/// A right solution of `sum` that takes this name and then sleeps, so that a test can act meanwhile.
pub fn sleeper(name: &str, milliseconds: u32) -> String {
    let start = format!("prctl(PR_SET_NAME, \"{name}\"); usleep({milliseconds} * 1000); int a");
    format!("#include <sys/prctl.h>\n#include <unistd.h>\n{}", SUM_C.replace("int a", &start))
}

/// One that no other test's processes have.
pub fn unique_name(word: &str) -> String {
    format!("{word}-{}", std::process::id())
}

/// Grades a class on `sum`.
pub fn graded(place: &Place, flags: &str) -> Value {
    place.grade(&format!("class {flags} --problem sum --json")).exits(0).json()
}

/// Such as "kim=100 lee=null".
pub fn marks(results: &Value) -> String {
    let mark = |it: &Value| format!("{}={}", it["id"].as_str().unwrap(), it["score"]);
    results["students"].as_array().unwrap().iter().map(mark).collect::<Vec<_>>().join(" ")
}

pub fn student<'a>(results: &'a Value, id: &str) -> &'a Value {
    results["students"]
        .as_array()
        .unwrap()
        .iter()
        .find(|student| student["id"] == id)
        .unwrap_or_else(|| panic!("{results:#}"))
}
