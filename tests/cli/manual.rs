//! The commands in the README, the docs and `--help` work as they are written.

use crate::support::*;
use std::fs;

const RIGHT: &str = "problems/snakes/solutions/accepted";

fn shell(place: &Place, line: &str) -> std::process::Command {
    let folder = std::path::Path::new(GRADE).parent().unwrap().display();
    let mut shell = place.command_of("sh", "-c");
    shell.arg(line).env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    shell
}

/// The text of each block of this kind in a page.
fn blocks(page: &str, kind: &str) -> Vec<String> {
    let text = fs::read_to_string(repository(page)).unwrap();
    text.split(&format!("```{kind}\n")).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

fn commands(page: &str) -> Vec<String> {
    // A test reaches no other machine, so a collection of our own stands in.
    let lines = blocks(page, "sh").concat().replace("https://github.com/testcase-ac/testcase-ac", "theirs");
    lines.lines().filter(|line| line.starts_with("grade ")).map(Into::into).collect()
}

/// Holds each file that the docs name. Its programs are wrong in simple ways, so that hunts are short.
fn reader_of_the_docs() -> Place {
    let (place, read) = (Place::with_collection(), |file: &str| fs::read(repository(file)).unwrap());
    place.copy(&place.path("theirs/testcase/boj/4242"), "theirs/testcase/boj/1753");
    place.write("solutions/plus/README.md", crate::sites::programmers_readme(1, &["n|result", "4|5"]));
    place.write("solutions/plus/a.py", "def solution(n):\n    return n + 1\n");
    place.write("problem.json", r#"{"name": "Plus", "tests": []}"#);
    place.write("a.cpp", "#include <cstdio>\nint main() { std::puts(\"0\"); }").write("b.py", "print(1)");
    place.write("c.py", read(&format!("{RIGHT}/relax_until_stable.py"))).write("brute.py", "print(2)");
    place.write("gen.py", "print(3)").write("forum.txt", "1 1\n2 3\n5 4\n").test("tests/1", "1\n", "0\n");
    place.test("tests/2", "8\n", "0\n");
    place.write("input.toml", &blocks("README.ko.md", "toml")[0]);
    place.write("class/kim.cpp", read(&format!("{RIGHT}/breadth_first.cpp"))).zip("download.zip", "class");
    place.write("late/lee.py", "print(0)").zip("late.zip", "late");
    let result = r#"echo '{"score": 3, "max_score": 4}' > /autograder/results/results.json"#;
    place.write("autograder/run_autograder", result);
    place
        .write("course.toml", &blocks("docs/term.md", "toml")[0])
        .write("roster.csv", "id,name\nkim,Kim Ara");
    place.write("grades.csv", "id,name,Total\nkim,Kim Ara,");
    for folder in ["hw1", "hw2", "exam"] {
        place.write(&format!("{folder}/assignment.toml"), "");
    }
    place.write("icpc/problem.yaml", "").write("icpc/.timelimit", "1").test(
        "icpc/data/secret/1",
        "1 2\n",
        "3\n",
    );
    place.write("icpc/submissions/accepted/a.c", SUM_C).zip("package.zip", "icpc");
    place
}

/// Each command of the docs, its exit status, and part of what it prints for `reader_of_the_docs`.
const RESULTS: &[(&str, i32, &str)] = &[
    ("a.cpp --problem snakes", 1, "틀렸습니다 (0%)"),
    ("a.cpp --problem snakes --explain", 1, "틀렸습니다 (0%)"),
    ("a.cpp --problem snakes --stdin forum.txt", 1, "0/1 tests"),
    ("a.cpp --problem ./tests", 0, "맞았습니다!!"),
    ("a --problem ./tests --all", 0, "2/2 tests"),
    ("b.py c.py --problem 16928", 1, "c.py (python3) · snakes · 59/59 tests"),
    ("hunt a.cpp --problem snakes", 1, "Got\n    0\n"),
    ("hunt a.cpp --against brute.py --input input.toml", 1, "Input\n    1\n    0\n  Expected\n    2\n"),
    ("hunt a.cpp --against brute.py --generator gen.py", 1, "Input\n    3\n  Expected\n    2\n"),
    ("hunt a.cpp --against brute.py --problem ./tests", 1, "틀렸습니다"),
    ("infer ./tests", 0, "1 <= a <= 8"),
    ("mutate sums --add", 0, "0 holes"),
    ("class download.zip --problem snakes --dry-run", 0, "kim.cpp is judged for snakes"),
    ("class download.zip --problem snakes --out results", 0, "100  맞았습니다!! Accepted 59/59"),
    ("class download.zip --problem snakes --nats", 0, "100  맞았습니다!! Accepted 59/59"),
    ("class download.zip late.zip --problem snakes", 0, "lee  "),
    ("class download.zip --problem autograder.zip", 0, "  75  "),
    ("a.cpp --problem autograder.zip", 1, "3점"),
    ("gradebook", 0, "Kim Ara"),
    ("gradebook --sheet grades.csv --column Total --out-of 40", 0, "out of 40"),
    ("verify package.zip --nats", 0, "✓ package"),
    ("convert package.zip --out problems/sums", 0, "Made problems/sums"),
    ("convert sums --to icpc --out package", 0, "Made package"),
    ("collection add theirs", 0, "2 problems"),
    ("collection list", 0, "2 problems"),
    ("collection update", 0, "2 problems"),
    ("collection remove theirs", 0, "no collections"),
    ("list 더하기", 0, "theirs/4242"),
    ("a.cpp --problem theirs/4242", 1, "not the judge's own tests"),
    ("a.cpp --problem 1753", 1, "not the judge's own tests"),
    ("hunt a.cpp --problem 1753", 1, "Expected\n    1\n  Got\n    0\n"),
    ("solutions", 0, "Programmers 1 연습"),
    ("solutions --hunt", 0, "Programmers 1 연습"),
    ("solutions --junit report.xml", 0, "Programmers 1 연습"),
    ("import problem.json --out contest", 0, "Made contest/plus"),
    ("run a.cpp --stdin forum.txt", 0, "0\n"),
    ("add-test --input forum.txt", 0, "own-1.in"),
    ("a.cpp", 1, "1 input has no answer"),
    ("new sums", 0, "Made sums"),
    ("new hw --template function", 0, "Made hw"),
    ("verify hw", 0, "✓ hw"),
    ("show hw --starter python3", 0, "def count_above(limit"),
    ("similar download.zip --out similar.html", 0, "1 hand-in compared"),
    ("export student --problem snakes --out handout", 0, "Made handout"),
    ("feedback a.cpp --assignment handout/assignment.toml", 1, "Only the samples"),
    ("export gradescope --problem snakes --out autograder.zip", 0, "the zip holds the secret tests"),
    ("export classroom50 --problem snakes --out autograders/hw1", 0, "these files are public"),
    ("verify sums", 0, "✓ sums"),
    ("generate sums", 0, "secret/"),
    ("show snakes --locale ko", 0, "사다리"),
    ("doctor --language cpp", 0, "✓  cpp"),
    ("doctor --language python3", 0, "✓  python3"),
    ("doctor", 0, "✓  cpp"),
    ("cache", 0, "MB of 4096 MB"),
    ("cache clear", 0, "0.0 MB of"),
    ("completions bash > grade.bash", 0, ""),
    ("man --out man/man1", 0, ""),
];

#[track_caller]
fn assert_works(place: &Place, line: &str) {
    let command = line["grade ".len()..].split(" #").next().unwrap().split(" nats://").next().unwrap().trim();
    let (_, status, text) =
        RESULTS.iter().find(|row| row.0 == command).unwrap_or_else(|| panic!("RESULTS lacks `{command}`"));
    let line = &line.replace("export classroom50", "export classroom50 --binary small");
    Run::of(&mut shell(place.with_small_binary(), line)).exits(*status).prints(text);
}

/// Hides what differs from run to run and from machine to machine.
fn masked(text: &str) -> String {
    let varying = r" +\d+ ms( +\d+ KB)?|after \d+ inputs? in [\d.]+ s, seed \d+( · .*)?|sandbox \w+";
    let counterexample = r"Input\n(    [\d ]+\n)+  Expected\n    \d+\n  Got\n    \d+";
    regex_lite::Regex::new(&format!("{varying}|{counterexample}")).unwrap().replace_all(text, "_").into()
}

/// Runs each `$` line of a console block, which must print what the block shows. `…` stands for any lines.
/// Returns the number of commands.
fn assert_prints_what_it_shows(place: &Place, block: &str) -> usize {
    let examples = Vec::from_iter(block.split("$ ").skip(1));
    for (line, shown) in examples.iter().map(|example| example.split_once('\n').unwrap()) {
        let printed = masked(&Run::of(&mut shell(place, line)).stdout);
        let mut rest = printed.as_str();
        for part in masked(shown).split("…\n") {
            rest = rest
                .split_once(part)
                .unwrap_or_else(|| panic!("`{line}` does not print\n{part}but\n{printed}"))
                .1;
        }
    }
    examples.len()
}

/// Does what the pages say, in order: saves each file, applies each diff to the last file, and runs each command.
/// Returns the number of commands.
fn follow(pages: &[&str]) -> usize {
    follow_in_a_place(pages).1
}

fn follow_in_a_place(pages: &[&str]) -> (Place, usize) {
    let (place, mut last_file, mut commands) = (Place::new(), "", 0);
    std::os::unix::fs::symlink(repository("submissions"), place.path("submissions")).unwrap();
    let text = String::from_iter(pages.iter().map(|page| fs::read_to_string(repository(page)).unwrap()));
    for [prose, block] in Vec::from_iter(text.split("```")).as_chunks().0 {
        let (kind, body) = block.split_once('\n').unwrap();
        if let Some((_, file)) =
            prose.trim_end().strip_suffix("`:").and_then(|start| start.rsplit_once(" as `"))
        {
            place.write(file, body);
            last_file = file;
        } else if kind == "diff" {
            let (old, new) = body[1..].split_once("\n+").unwrap();
            place.write(last_file, place.read(last_file).replace(old, new.trim_end()));
        } else if kind == "console" {
            commands += assert_prints_what_it_shows(&place, body);
        }
    }
    (place, commands)
}

#[test]
fn the_readmes_commands_print_what_it_shows() {
    needs!("python3", "java", "cargo");
    assert!(follow(&["README.md", "README.ko.md"]) >= 6);
}

#[test]
fn the_learners_page_can_be_followed() {
    needs!("python3");
    assert_eq!(follow(&["docs/for-learners.md"]), 4);
}

#[test]
fn the_setters_page_can_be_followed() {
    needs!("python3");
    assert_eq!(follow(&["docs/for-setters.md"]), 6);
}

#[test]
fn the_teachers_page_can_be_followed() {
    needs!("python3", "java", "cargo");
    assert_eq!(follow(&["docs/for-teachers.md"]), 3);
}

#[test]
fn the_page_for_an_online_judge_can_be_followed() {
    let (place, commands) = follow_in_a_place(&["docs/serving.md"]);
    assert_eq!(commands, 4);
    #[cfg(target_os = "linux")]
    crate::server::assert_serves_the_manuals_course(&place);
}

#[test]
fn every_command_in_the_docs_works() {
    needs!("python3");
    let pages = fs::read_dir(repository("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let can_run = |name: &str| name != "cluster.md" && (name != "graders.md" || has_full_sandbox());
    let pages =
        pages.filter(|name| name.ends_with(".md") && can_run(name)).map(|name| format!("docs/{name}"));
    let (cache, mut count) = (Place::new(), 0);
    for page in
        pages.chain(["README.md".into(), "README.ko.md".into()]).filter(|page| !commands(page).is_empty())
    {
        let place = reader_of_the_docs();
        fs::create_dir_all(cache.cache())
            .and_then(|()| std::os::unix::fs::symlink(cache.cache(), place.cache()))
            .unwrap();
        if page == "docs/hunting.md" {
            place.grade("new sums").exits(0);
        } else if page == "docs/graders.md" {
            place.zip("autograder.zip", "autograder");
        }
        count += commands(&page).len();
        commands(&page).iter().for_each(|line| assert_works(&place, line));
    }
    assert!(count >= 25, "{count}");
}

#[cfg(all(feature = "cluster", target_os = "linux"))]
#[test]
fn the_commands_for_many_machines_work() {
    let Some(server) = crate::nats::Server::start("-js") else { return };
    let lines = commands("docs/cluster.md").join("\n").replace("nats://queue.example.edu", &server.url());
    let (place, (worker, others)) = (reader_of_the_docs(), lines.split_once('\n').unwrap());
    let worker = Background::of(&mut shell(&place, &format!("exec {worker}")));
    worker.wait_for("is ready");
    others.lines().for_each(|line| assert_works(&place, line));
    assert!(worker.stderr().contains("AC 59/59"));
}

#[test]
fn every_command_has_examples_a_manual_page_and_completions() {
    let place = Place::new();
    let help = place.grade("--help").stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    let names =
        listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let (names, completions) =
        (Vec::from_iter(names.filter(|name| *name != "help")), place.grade("completions bash"));
    assert!(names.len() >= 15, "{names:?}");
    place.grade("man --out man").exits(0);
    for name in names {
        let example = format!("\n  grade {name}");
        place.grade(&format!("{name} --help")).prints("Example").prints(&example);
        assert!(place.read(&format!("man/grade-{name}.1")).replace("\\-", "-").contains(&example), "{name}");
        completions.prints(&format!("grade,{name})"));
    }
    Run::of(&mut place.write("script", completions.stdout).command_of("bash", "-n script")).exits(0);
}
