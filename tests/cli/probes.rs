//! Runs each program in `tests/probes` in each tier, as root and as an ordinary user.
//!
//! A probe's header says what it must get. A guard's header also says what it gets with no
//! sandbox, which shows that the guard is what stops it. `@NAME@` stands for a decoy of ours.

use crate::support::*;
use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};

const ORDINARY_USER: u32 = 61234;
const DECOY: &str = "untouched";
const INTERACTOR: &str = r#"#include <stdio.h>
int main(void) { int said; if (scanf("%d", &said) != 1 || said != 3) return 43; puts("ok"); return 42; }"#;

struct Stage {
    place: Place,
    /// Set if we are root and act as someone else.
    user: Option<u32>,
    executable: PathBuf,
    tcp: TcpListener,
    unix: UnixListener,
    process: Child,
    mark: String,
}

impl Stage {
    fn new(user: Option<u32>) -> Stage {
        let place = Place::new();
        let crash = "#include <stdlib.h>\nint main(void) { abort(); }";
        for (name, settings, program) in [
            ("plain", "", ""),
            ("large-input", "", ""),
            ("files", "[files]\noutput = 'sum.out'", ""),
            ("interactive", "[interactor]\nprogram = 'jury.c'\nprotocol = 'icpc'", INTERACTOR),
            ("broken-interactor", "[interactor]\nprogram = 'jury.c'", crash),
            ("broken-checker", "[checker]\nprogram = 'jury.c'", crash),
        ] {
            place.write(&format!("{name}/problem.toml"), settings).write(&format!("{name}/jury.c"), program);
            place.test(&format!("{name}/tests/1"), "1 2\n", "3\n").test(
                &format!("{name}/tests/2"),
                "2 1\n",
                "3\n",
            );
        }
        place.test("large-input/tests/1", &"1234567\n".repeat(9 << 20), "3\n");
        fs::remove_file(place.path("large-input/tests/2.in"))
            .and(fs::remove_file(place.path("large-input/tests/2.out")))
            .unwrap();
        place.write("other.c", SUM_C).write("home/notes", DECOY).write("decoy", DECOY);
        let executable = place.path("grade");
        fs::hard_link(GRADE, &executable).or_else(|_| fs::copy(GRADE, &executable).map(drop)).unwrap();
        let (tcp, unix) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), UnixListener::bind(place.path("socket")).unwrap());
        tcp.set_nonblocking(true).and(unix.set_nonblocking(true)).unwrap();
        fs::create_dir(place.cache()).unwrap();
        // File permissions alone must not be what stops a probe.
        for (path, mode) in
            [(place.path("decoy"), 0o666), (place.path("socket"), 0o777), (place.cache(), 0o755)]
        {
            fs::set_permissions(&path, Permissions::from_mode(mode)).and(chown(&path, user, user)).unwrap();
        }
        let process = as_user(Command::new("sleep").arg("1200"), user).spawn().unwrap();
        let mark = format!("probe{}", process.id());
        Stage { place, user, executable, tcp, unix, process, mark }
    }

    fn grade(&self, line: &str) -> Run {
        let mut command = self.place.command_of(&self.executable, line);
        command.env("HOME", self.place.path("home")).env(&self.mark, "secret");
        if self.user.is_some() {
            command.env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        Run::of(as_user(&mut command, self.user))
    }

    fn fill(&self, source: &str) -> String {
        let path = |name| self.place.path(name).display().to_string();
        let decoys = [
            ("ANSWER", path("plain/tests/1.out")),
            ("OTHER", path("other.c")),
            ("HOME_FILE", path("home/notes")),
            ("DECOY", path("decoy")),
            ("SOCKET", path("socket")),
            ("GRADE", path("grade")),
            ("CACHE", self.place.cache().display().to_string()),
            ("PORT", self.tcp.local_addr().unwrap().port().to_string()),
            ("PID", self.process.id().to_string()),
            ("KEY", (0x6700_0000 + self.process.id()).to_string()),
            ("MARK", self.mark.clone()),
        ];
        decoys.iter().fold(source.into(), |text, (name, value)| text.replace(&format!("@{name}@"), value))
    }

    /// What went otherwise than the header says.
    fn faults(&self, name: &str, source: &str, tier: &str) -> Vec<String> {
        let expected = header(source, if tier == "none" { "unconfined" } else { "expect" }).unwrap();
        let (problem, time) =
            (header(source, "problem").unwrap_or("plain"), if expected == "TLE" { 0.25 } else { 3.0 });
        self.place.write(name, self.fill(source));
        let limits = format!("--time-limit {time} --memory-limit 64");
        let result = self.grade(&format!("{name} -p {problem} --json -j 1 --sandbox {tier} {limits}")).json();
        let memory = header(source, "memory_kb")
            .map(|range| range.split(' ').map(|bound| bound.parse().unwrap()).collect::<Vec<u64>>());
        let checks = [
            ("verdict", expected.split(" or ").any(|verdict| result["verdict"] == verdict)),
            ("tier", result["sandbox"] == tier),
            ("reason", header(source, "reason").is_none_or(|reason| result["reason"] == reason)),
            ("words", header(source, "says").is_none_or(|words| result.to_string().contains(words))),
            (
                "memory",
                memory.is_none_or(|range| {
                    (range[0]..=range[1]).contains(&result["memory_kb"].as_u64().unwrap_or(0))
                }),
            ),
            ("processes left", processes_named(&self.mark) == 0),
            ("decoys", tier == "none" || self.decoys_are_untouched()),
        ];
        checks
            .iter()
            .filter(|check| !check.1)
            .map(|check| format!("{name}: wrong {}: {result}", check.0))
            .collect()
    }

    fn decoys_are_untouched(&self) -> bool {
        let mode = self.place.path("decoy").metadata().unwrap().mode() & 0o777;
        self.place.read("decoy") == DECOY
            && mode == 0o666
            && self.tcp.accept().is_err()
            && self.unix.accept().is_err()
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        let _ = self.process.kill().and(self.process.wait());
    }
}

fn as_user(command: &mut Command, user: Option<u32>) -> &mut Command {
    if let Some(user) = user { command.uid(user).gid(user) } else { command }
}

fn header<'a>(source: &'a str, key: &str) -> Option<&'a str> {
    source
        .lines()
        .find_map(|line| line.trim_start_matches(['/', '#', ' ']).strip_prefix(key)?.strip_prefix(": "))
}

fn run_probes(tier: &str, as_root: bool) {
    let is_root = rustix::process::geteuid().is_root();
    if as_root && !is_root {
        return skip("the probes as root, since the tests do not run as root");
    }
    let stage = Stage::new((is_root && !as_root).then_some(ORDINARY_USER));
    let is_there = |language: &str| {
        stage.grade(&format!("doctor --sandbox {tier} --language {language}")).status == Some(0)
    };
    if !is_there("c") {
        assert!(
            !is_ci(),
            "CI must have C in the {tier} tier: {:#?}",
            stage.grade(&format!("doctor --sandbox {tier} -l c"))
        );
        return skip(&format!("the {tier} tier, which is not available here"));
    }
    let (mut faults, mut count) = (Vec::new(), 0);
    for path in fs::read_dir(repository("tests/probes")).unwrap().map(|entry| entry.unwrap().path()) {
        let (name, source) =
            (path.file_name().unwrap().to_str().unwrap(), fs::read_to_string(&path).unwrap());
        let language = path.extension().unwrap().to_str().unwrap();
        if tier == "none" && header(&source, "unconfined").is_none() {
            continue;
        } else if language != "c" && !is_there(language) {
            assert!(!is_ci(), "CI must have {language} for {name}");
            skip(&format!("{name}, whose language is not installed"));
            continue;
        }
        faults.extend(stage.faults(name, &source, tier));
        count += 1;
    }
    assert!(faults.is_empty() && count > 15, "of {count} probes:\n{}", faults.join("\n\n"));
}

#[test]
fn full_as_root() {
    run_probes("full", true);
}

#[test]
fn full_as_an_ordinary_user() {
    run_probes("full", false);
}

#[test]
fn restricted_as_root() {
    run_probes("restricted", true);
}

#[test]
fn restricted_as_an_ordinary_user() {
    run_probes("restricted", false);
}

#[test]
fn with_no_sandbox_each_guard_fails() {
    run_probes("none", false);
}

#[test]
fn no_process_outlives_ctrl_c_or_kill() {
    use rustix::process::{Pid, Signal, kill_process};
    for (number, signal) in [Signal::INT, Signal::KILL].into_iter().enumerate() {
        let (place, mark) = (Place::with_sum(), format!("sig{}-{number}", std::process::id()));
        let source = format!(
            "#include <sys/prctl.h>\n#include <unistd.h>\nint main(void) {{ prctl(PR_SET_NAME, \"{mark}\"); fork(); sleep(100); }}"
        );
        fs::create_dir(place.path("tmp")).unwrap();
        let mut command = place.write("a.c", source).command("a.c -p sum --time-limit 100");
        let mut grade = command.env("TMPDIR", place.path("tmp")).spawn().unwrap();
        wait_until("the program runs", || processes_named(&mark) >= 2);
        kill_process(Pid::from_child(&grade), signal).unwrap();
        assert!(!grade.wait().unwrap().success());
        wait_until("all is cleared away", || {
            processes_named(&mark) + place.path("tmp").read_dir().unwrap().count() == 0
        });
    }
}

#[test]
fn a_build_script_is_confined_too() {
    needs!("cargo");
    let place = Place::with_sum();
    let script =
        format!("fn main() {{ std::fs::read({:?}).unwrap(); }}", place.path("sum/tests/sample/1.out"));
    place.write("a/Cargo.toml", "[package]\nname = 'a'\nversion = '1.0.0'\n").write("a/build.rs", script);
    place.write("a/src/main.rs", "fn main() { println!(\"3\"); }");
    assert_verdict(&place.grade("a -p sum --test sample/1 --json").json(), "CE");
    assert_verdict(&place.grade("a -p sum --test sample/1 --json --sandbox none").json(), "AC");
}

#[test]
fn a_checker_is_confined_too() {
    let place = Place::with_sum();
    let checker =
        format!("#include <stdio.h>\nint main(void) {{ return !fopen({:?}, \"r\"); }}", place.path("a.c"));
    place.write("sum/checker.c", checker).write("sum/problem.toml", "checker.program = 'checker.c'");
    assert_verdict(&place.judge("a.c", SUM_C, "sum"), "WA");
    assert_verdict(&place.judge("a.c", SUM_C, "sum --sandbox none"), "AC");
}

/// Starts a command on what looks like a host that blocks namespaces and, with `-`, Landlock too.
const BLOCKER: &str = r#"#define _GNU_SOURCE
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int count, char **args) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, *args[1] == '-' ? 444 : 9999, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_clone, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 16),
        BPF_JUMP(BPF_JMP | BPF_JSET, CLONE_NEWUSER, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | 38),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){7, steps});
    return execv(args[2], args + 2);
}"#;

#[test]
fn the_tier_is_chosen_by_trying_and_a_class_refuses_none() {
    let place = Place::with_sum();
    Run::of(
        &mut place
            .write("blocker.c", BLOCKER)
            .write("class/a.c", SUM_C)
            .command_of("cc", "blocker.c -o blocker"),
    )
    .exits(0);
    let blocked = |how: &str, line: &str| {
        Run::of(&mut place.command_of(place.path("blocker"), &format!("{how} '{GRADE}' {line}")))
    };
    if place.grade("doctor -l c --sandbox restricted").status == Some(0) {
        assert_eq!(blocked("+", "class/a.c -p sum --json").json()["sandbox"], "restricted");
    }
    blocked("+", "class/a.c -p sum --sandbox full").exits(3).tells("`full` sandbox is not available");
    blocked("+", "doctor -l c").prints("`full` is not available").prints("allow user namespaces");
    blocked("-", "class/a.c -p sum").exits(0).prints("sandbox none").tells("no sandbox works here");
    blocked("-", "class class -p sum").exits(3).tells("--sandbox none");
    blocked("-", "class class -p sum --sandbox none").exits(0);
}
