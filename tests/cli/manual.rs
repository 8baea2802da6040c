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
    let lines = blocks(page, "sh").concat();
    lines.lines().filter(|line| line.starts_with("grade ")).map(Into::into).collect()
}

/// Holds each file that the docs name. Its programs are wrong in simple ways, so that hunts are short.
fn reader_of_the_docs() -> Place {
    let (place, read) = (Place::new(), |file: &str| fs::read(repository(file)).unwrap());
    place.write("a.cpp", "#include <cstdio>\nint main() { std::puts(\"0\"); }").write("b.py", "print(1)");
    place.write("c.py", read(&format!("{RIGHT}/relax_until_stable.py"))).write("brute.py", "print(2)");
    place.write("gen.py", "print(3)").write("forum.txt", "1 1\n2 3\n5 4\n").test("tests/1", "", "0\n");
    place.write("input.toml", &blocks("README.ko.md", "toml")[0]);
    place.write("class/kim.cpp", read(&format!("{RIGHT}/breadth_first.cpp"))).zip("download.zip", "class");
    place.write("icpc/problem.yaml", "").write("icpc/.timelimit", "1").test(
        "icpc/data/secret/1",
        "1 2\n",
        "3\n",
    );
    place.write("icpc/submissions/accepted/a.c", SUM_C).zip("package.zip", "icpc");
    place
}

#[track_caller]
fn assert_works(place: &Place, line: &str) {
    let run = Run::of(&mut shell(place, line));
    assert!(matches!(run.status, Some(0 | 1)) && !run.stderr.contains("error"), "{line}: {run:#?}");
}

/// Each `$` line of a console block is run, and must print the first words that the block shows.
#[test]
fn the_readmes_commands_print_what_it_shows() {
    needs!("python3", "java", "cargo");
    let place = Place::new();
    std::os::unix::fs::symlink(repository("submissions"), place.path("submissions")).unwrap();
    let blocks = [blocks("README.md", "console"), blocks("README.ko.md", "console")].concat();
    let examples: Vec<&str> = blocks.iter().flat_map(|block| block.split("$ ").skip(1)).collect();
    assert!(examples.len() >= 6);
    for (line, shown) in examples.iter().map(|example| example.split_once('\n').unwrap()) {
        Run::of(&mut shell(&place, line)).prints(shown.lines().next().unwrap().split("  ").next().unwrap());
    }
}

#[test]
fn every_command_in_the_docs_works() {
    needs!("python3");
    let pages =
        fs::read_dir(repository("docs")).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let pages =
        pages.filter(|name| name.ends_with(".md") && name != "cluster.md").map(|name| format!("docs/{name}"));
    let (cache, mut count) = (Place::new(), 0);
    for page in pages.chain(["README.ko.md".into()]).filter(|page| !commands(page).is_empty()) {
        let place = reader_of_the_docs();
        fs::create_dir_all(cache.cache())
            .and_then(|()| std::os::unix::fs::symlink(cache.cache(), place.cache()))
            .unwrap();
        if page == "docs/hunting.md" {
            place.grade("new sums").exits(0);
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
        assert!(place.read(&format!("man/grade-{name}.1")).contains(&example), "{name}");
        completions.prints(&format!("grade,{name})"));
    }
    Run::of(&mut place.write("script", completions.stdout).command_of("bash", "-n script")).exits(0);
}
