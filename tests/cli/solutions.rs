//! A learner's repository: many solutions, each on its own problem.

use crate::sites::programmers_readme;
use crate::support::*;
use serde_json::json;

const DOUBLE: &str = "print(2 * int(input()))\n";
/// BaekjoonHub writes U+2005 for each space.
const HUB_FOLDER: &str = "repo/백준/Bronze/90001.\u{2005}두\u{2005}배";

/// Adds a collection whose problem 90001 is to double a number.
fn with_collection() -> Place {
    let place = Place::new();
    place.write("set/testcase/boj/90001/metadata.yaml", "title: 두 배\ntimeLimitMs: 1000\n");
    place.write("set/testcase/boj/90001/correct.py", DOUBLE).test(
        "set/testcase/boj/90001/sample_1",
        "2\n",
        "4\n",
    );
    place.grade("collection add set").exits(0);
    let readme = "# [Bronze V] 두 배 - 90001\n\n[문제 링크](https://www.acmicpc.net/problem/90001)\n";
    place.write(&format!("{HUB_FOLDER}/README.md"), readme).write(&format!("{HUB_FOLDER}/두 배.py"), DOUBLE);
    place
}

#[test]
fn each_file_is_judged_on_the_problem_that_it_links_to() {
    needs!("python3");
    let place = with_collection();
    place.write("repo/README.md", "boj.kr/90001 and boj.kr/1000").write("repo/notes/90001.py", DOUBLE);
    place
        .write("repo/boj/90001.py", DOUBLE)
        .write("repo/boj/SWEA/90001.py", DOUBLE)
        .write("repo/boj/77777.py", DOUBLE);
    place.write("repo/c/comment.py", "# https://www.acmicpc.net/problem/90001\nprint(5)\n");
    let sent = json!({"name": "Echo", "url": "https://codeforces.com/contest/1/problem/A", "tests": [{"input": "1", "output": "1"}]});
    place.write("repo/d/e.py", "print(input())").write("repo/d/.cph/.e.py_1f2e.prob", sent.to_string());
    place.write("repo/p/README.md", programmers_readme(90001, &["n|result", "4|5"]));
    place
        .write("repo/p/a.py", "from step import ONE\ndef solution(n):\n    return n + ONE\n")
        .write("repo/p/step.py", "ONE = 1");
    let run = place.grade("repo --json --junit report.xml");
    let shown = |result: &serde_json::Value| {
        ["submission", "verdict", "site"].map(|key| result[key].as_str().unwrap_or("-")).join(" ")
    };
    assert_eq!(
        Vec::from_iter(run.exits(1).json().as_array().unwrap().iter().map(shown)),
        [
            "repo/boj/77777.py SKIP Baekjoon",
            "repo/boj/90001.py AC Baekjoon",
            "repo/boj/SWEA/90001.py SKIP -",
            "repo/c/comment.py WA Baekjoon",
            "repo/d/e.py AC codeforces.com",
            "repo/notes/90001.py SKIP -",
            "repo/p/a.py AC Programmers",
            &format!("{HUB_FOLDER}/두 배.py AC Baekjoon"),
        ]
    );
    let report = place.read("report.xml");
    assert_eq!(["<testcase ", "<failure ", "<skipped "].map(|tag| report.matches(tag).count()), [8, 1, 3]);

    place.write("repo/c/comment.py", format!("# boj.kr/90001\n{DOUBLE}"));
    let again = place.grade("repo");
    again.exits(0).prints("8 solutions: 5 AC, 3 not judged\nUnchanged, and not run again: 4\n");
    again.prints("repo/p/a.py  Programmers 90001 연습 (only the examples").prints("no collection has it");
    place.write("set/testcase/boj/90001/sample_1.out", "5\n").grade("repo").exits(1).prints("2 AC, 3 WA");
    place.grade("repo/boj/SWEA repo/boj/77777.py").exits(2).prints("2 not judged");
    place
        .grade("repo/p/a.py --problem 90001")
        .exits(1)
        .tells("is for a problem on Programmers")
        .prints("only defines");
}

#[test]
fn a_suggested_command_can_be_pasted_whatever_is_in_the_path() {
    needs!("python3");
    let place = with_collection();
    place.write(&format!("{HUB_FOLDER}/it's\u{a0}$HOME\t!.py"), "print(0)");
    let run = place.grade("repo");
    let command =
        run.exits(1).prints("90001.\u{2005}두\u{2005}배/두 배.py").stdout.rsplit_once(": grade ").unwrap().1;
    let mut shell = place.command_of("bash", "-c");
    Run::of(shell.arg(format!("'{GRADE}' {command}"))).exits(1).prints("Baekjoon 90001 두 배 · 0/1 tests");
}

#[test]
fn hunt_fails_an_accepted_solution_only_on_an_input_of_the_problems_own() {
    needs!("python3");
    let place = with_collection();
    // The tests have the seeds below 100.
    let generator = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char** args) {\n\
        int seed = atoi(args[1]); printf(\"%d\\n\", 2 + seed % (seed < 100 ? 2 : 3)); }";
    place.write("set/testcase/boj/90001/generator.c", generator);
    place.write(
        "set/testcase/boj/90001/validator.c",
        "#include <stdio.h>\nint main(void) { int n; return scanf(\"%d\", &n) != 1 || n < 1 || n > 4; }",
    );
    let wrong_at = |number: u32| format!("n = int(input())\nprint(0 if n == {number} else 2 * n)\n");
    place.write("boj/a/90001.py", wrong_at(1)).write("boj/b/90001.py", wrong_at(4));
    let results = place.grade("boj --hunt --budget 5 --json").exits(1).json();
    let found = |at: usize| &results[at]["hunt"]["counterexample"];
    assert_eq!([&results[0]["verdict"], &found(0)["input"], &found(1)["input"]], ["AC", "1\n", "4\n"]);
    assert!(found(0)["doubt"].is_string() && found(1)["doubt"].is_null(), "{results:#}");
    place.grade("boj/a --hunt --budget 5 --json").exits(0);
}

#[test]
fn the_daily_loop_names_things_as_they_were_typed() {
    let place = Place::with_sum();
    place.write("src/a.c", "#include \"b.h\"\nint main(void) { return x; }").write("src/b.h", "int y = z;\n");
    place.grade("src/a.c -p sum").exits(1).prints("\nsrc/a.c:2:25: error").prints("\nsrc/b.h:1:9: error");
    place.grade("status").exits(2).tells("there is no command or file called status");
    let listed = place.grade("list --locale ko").stdout;
    assert!(listed.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 80), "{listed}");
    place.write("lone/a.c", SUM_C).write("lone/sample_input.txt", "1 2").write("lone/sample_output.txt", "3");
    place.grade("lone/a.c").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn watch_clears_the_last_result_on_a_terminal() {
    use rustix::pty::{OpenptFlags, grantpt, ioctl_tiocgptpeer, openpt, unlockpt};
    use std::io::Read;
    let place = Place::with_sum();
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let controller = openpt(flags).unwrap();
    grantpt(&controller).and(unlockpt(&controller)).unwrap();
    let mut command = place.write("a.c", "int main(void) { return 0; }").command("a.c -p sum --watch");
    let mut child = command
        .stdout(ioctl_tiocgptpeer(&controller, flags).unwrap())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    rustix::io::ioctl_fionbio(&controller, true).unwrap();
    let (mut screen, mut shown) = (std::fs::File::from(controller), Vec::new());
    let mut read_until = |words: &str| {
        wait_until(words, || {
            let _ = screen.read_to_end(&mut shown);
            String::from_utf8_lossy(&shown).contains(words)
        });
        String::from_utf8_lossy(&std::mem::take(&mut shown)).into_owned()
    };
    read_until("Wrong Answer");
    place.write("a.c", SUM_C);
    let second = read_until("Accepted");
    child.kill().and(child.wait()).unwrap();
    assert!(second.split("Accepted").next().unwrap().contains("\x1b[2J"), "{second:?}");
}

#[test]
fn collections_that_are_added_at_once_are_all_kept() {
    let place = Place::new();
    let add = |number: usize| {
        place.write(&format!("set{number}/p/problem.toml"), "");
        Background::of(&mut place.command(&format!("collection add set{number}")))
    };
    for adding in Vec::from_iter((0..8).map(add)) {
        adding.finish().exits(0);
    }
    assert_eq!(place.grade("collection list --json").json()["collections"].as_array().unwrap().len(), 8);
}

#[test]
fn an_imported_answer_goes_only_beside_its_own_input() {
    let place = Place::new();
    for tests in
        [json!([{"input": "1"}]), json!([{"input": "2", "output": "b"}, {"input": "1", "output": "a"}])]
    {
        place
            .write("sent.json", json!({"name": "n", "tests": tests}).to_string())
            .grade("import sent.json")
            .exits(0);
    }
    let read = |file: &str| place.read(&format!("n/tests/sample/{file}"));
    assert_eq!(["1.in", "1.out", "2.in", "2.out"].map(read), ["1", "a", "2", "b"]);
}

#[test]
fn a_folder_that_is_named_as_the_problem_keeps_its_secret_tests_whatever_its_readme_says() {
    needs!("python3");
    let place = with_collection();
    place.test(&format!("{HUB_FOLDER}/1"), "7654\n", "15308\n").copy(&place.path(HUB_FOLDER), "task");
    place.write("class/kim.py", "print(4)");
    assert_eq!(marks(&place.grade("class class -p task --json").json()), "kim=0");
    assert!(!place.read("results/feedback/kim.html").contains("15308"));
}

#[test]
fn what_lies_beside_a_linked_solution_is_used_or_named() {
    needs!("python3");
    let place = with_collection();
    place
        .write("boj/90001/a.py", DOUBLE)
        .write("boj/90001/input.txt", "3")
        .write("boj/90001/output.txt", "0");
    place.grade("boj/90001/a.py").exits(0).tells("call them 1.in and 1.out");
    place.write("q/README.md", programmers_readme(1, &["n|result", "4|5"])).write("q/1.in", "[9]");
    place
        .write("q/reference.py", "def solution(n):\n    return n + 1")
        .write("q/a.py", "def solution(n):\n    return 5");
    place.grade("q/a.py").exits(1).prints("solution(9) returned 5, expected 10").prints("your own tests");
    place.write("q/2.out", "1").grade("q/a.py").exits(2).tells("2.out");
    place.write("q/b.py", "print('ran')").grade("run q/b.py").exits(0).prints("ran");
}

#[test]
fn tests_at_hand_outweigh_a_comment_and_an_imported_solution_keeps_its_row() {
    needs!("python3");
    let place = with_collection();
    let linked = |code: &str| format!("# boj.kr/90001\n{code}");
    place.write("r/a.py", linked(&format!("import b\n{DOUBLE}"))).write("r/b.py", "# boj.kr/77777\n");
    place.grade("r").exits(0).prints("2 solutions: 1 AC, 1 not judged");
    let place = Place::new();
    place.test("1", "5\n", "5\n").write("a.py", linked("print(input())")).write("b.py", linked("print(5)"));
    place.grade("a.py b.py").exits(0);
}
