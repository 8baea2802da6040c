//! What `grade PATH --problem P` takes, and its flags.

use crate::support::*;
use serde_json::json;
use std::fs;

#[test]
fn a_path_may_leave_out_its_extension() {
    let place = Place::new();
    place.write(
        "submission.cpp",
        fs::read(repository("problems/snakes/solutions/accepted/breadth_first.cpp")).unwrap(),
    );
    place.grade("submission --problem snakes").exits(0).prints("맞았습니다!!");
    place.grade("submission submission.cpp --problem 16928 --samples").exits(0).prints("2/2 tests");
    place
        .write("submission", "#!/bin/sh\necho stale\n")
        .grade("submission -p snakes --samples")
        .exits(0)
        .tells("may be stale");
    place.grade("submission -p snakes --language executable").exits(1).prints("stale");
    place.grade("submision -p snakes").exits(2).tells("did you mean submission.cpp?");
    place
        .write("submission.py", "")
        .grade("submission -p snakes")
        .exits(2)
        .tells("submission.cpp, submission.py");
}

#[test]
fn slips_get_a_suggestion() {
    let place = Place::with_sum();
    place.write("a.c", SUM_C).grade("a.c -p snaks").exits(2).tells("did you mean `snakes`?");
    place.grade("a.c -p sum --language rsut").exits(2).tells("did you mean `rust`?");
    place.grade("a.c -p sum --test secrt/1").exits(2).tells("did you mean `secret/1`?");
    place.grade("verfy").exits(2).tells("grade verify");
    place.grade("a.c sum").exits(2).tells("did you mean `--problem sum`?");
    place.grade("judge a.c -p sum").exits(0);
    place.grade("a.c").exits(2).tells("--problem");
    assert_has(&place.grade("a.c -p snaks --json").exits(2).json(), json!({"schema": 1, "fault": "input"}));
}

#[test]
fn tests_can_be_chosen() {
    let place = Place::with_sum();
    let names = |flags: &str| {
        let judgement = place.judge("a.c", SUM_C, &format!("sum {flags}"));
        judgement["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test["name"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(names("--samples"), ["sample/1", "sample/2"]);
    assert_eq!(names("--test secret/1 --test 10"), ["secret/1", "secret/10"]);
    assert_eq!(names("--test secret"), ["secret/1", "secret/2", "secret/10"]);
}

#[test]
fn a_folder_of_sources_and_a_ready_executable_are_judged() {
    let place = Place::with_sum();
    place.write("a/add.h", "int add(int, int);").write("a/add.c", "int add(int a, int b) { return a + b; }");
    place.write("a/main.c", format!("#include \"add.h\"\n{}", SUM_C.replace("a + b", "add(a, b)")));
    place.grade("a -p sum").exits(0);
    Run::of(&mut place.command_of("cc", "a/main.c a/add.c -o ready")).exits(0);
    assert_has(
        &place.grade("ready -p sum --json").json(),
        json!({"verdict": "AC", "language": "executable"}),
    );
}

#[test]
fn a_cargo_project_is_judged() {
    needs!("cargo");
    let place = Place::with_sum();
    place.write("a/Cargo.toml", "[package]\nname = 'my-sum'\nversion = '1.0.0'\nedition = '2021'\n");
    place.write(
        "a/src/sum.rs",
        "pub fn of(text: &str) -> i32 { text.split_whitespace().map(|it| it.parse::<i32>().unwrap()).sum() }",
    );
    place.write("a/src/main.rs", "mod sum;\nfn main() { println!(\"{}\", sum::of(&std::io::read_to_string(std::io::stdin()).unwrap())); }");
    assert_has(&place.grade("a -p sum --json").json(), json!({"verdict": "AC", "language": "cargo"}));
}

#[test]
fn a_java_class_may_have_any_name_or_package() {
    needs!("java");
    let main = "public static void main(String[] args) { java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); }";
    let place = Place::with_sum();
    assert_verdict(
        &place.judge(
            "Main-2.java",
            format!("package a.b;\nclass Helper {{}}\npublic class Adder {{ {main} }}"),
            "sum --samples",
        ),
        "AC",
    );
    assert_verdict(
        &place.judge("b.java", format!("// public class Fake\nclass Solution {{ {main} }}"), "sum --samples"),
        "AC",
    );
}

#[test]
fn a_program_is_compiled_again_only_if_it_changed_or_on_request() {
    let place = Place::new();
    place.test("t/1", "", "x\n");
    let source = "#include <stdio.h>\nint main(void) { puts(__TIME__); }";
    let built_at = |source: &str, flags: &str| {
        place.judge("a.c", source, &format!("t {flags}"))["tests"][0]["evidence"]["got"].clone()
    };
    let first = built_at(source, "");
    std::thread::sleep(std::time::Duration::from_millis(1100));
    assert_eq!(built_at(source, ""), first);
    assert_ne!(built_at(&format!("{source}\n"), ""), first);
    assert_ne!(built_at(source, "--language c11"), first);
    assert_ne!(built_at(source, "--fresh"), first);
}

#[test]
fn watch_judges_again_after_a_save() {
    let place = Place::with_sum();
    let log = fs::File::create(place.path("log")).unwrap();
    let mut command = place.write("a.c", "oops").command("a.c -p sum --watch");
    let mut grade = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
    wait_until("the first verdict", || place.read("log").contains("Watching"));
    fs::rename(place.write("draft", SUM_C).path("draft"), place.path("a.c")).unwrap();
    wait_until("the second verdict", || place.read("log").contains("맞았습니다!!"));
    grade.kill().and(grade.wait()).unwrap();
    assert!(place.read("log").starts_with("컴파일 에러"));
}

#[test]
fn a_save_cancels_the_judgement_under_way() {
    let (place, name) = (Place::with_sum(), unique_name("slow"));
    let grade = Background::of(
        &mut place.write("a.c", sleeper(&name, 900_000)).command("a.c -p sum --watch --time-limit 600"),
    );
    wait_until("it runs", || processes_named(&name) > 0);
    fs::rename(place.write("draft", SUM_C).path("draft"), place.path("a.c")).unwrap();
    grade.wait_for("Watching");
    grade.signal(rustix::process::Signal::INT);
    assert!(grade.finish().stdout.starts_with("맞았습니다!!"));
    assert_eq!(processes_named(&name), 0);
}

#[test]
fn problems_are_listed_and_shown() {
    let place = Place::new();
    place.write("problems/own/problem.toml", "title = 'Mine'\naliases = ['42']").test(
        "problems/own/tests/1",
        "1 2\n",
        "3\n",
    );
    place.grade("list").exits(0).prints("zmije-i-lestve").prints("Mine");
    place.grade("show 16928").prints("Snakes and Ladders").prints("1 s, 512 MB").prints("    32 62\n");
    place.grade("show snakes --locale ko").prints("사다리");
    place.grade("show zmije-i-lestve --locale sr").prints("Zmije");
    let mut deeper = place.write("deep/er/a.c", SUM_C).command("a -p 42");
    Run::of(deeper.current_dir(place.path("deep/er"))).exits(0);
}
