//! `grade new`, `generate`, `convert` and `schema`, and mistakes in `problem.toml`.

use crate::support::*;

#[test]
fn each_template_verifies_also_as_an_icpc_package() {
    needs!("python3");
    let place = Place::new();
    for template in ["batch", "checker", "interactive"] {
        place.grade(&format!("new {template} --template {template}")).exits(0);
        place.grade(&format!("verify {template} --strict")).exits(0);
        place.grade(&format!("convert {template} --to icpc --out {template}2")).exits(0);
        place.grade(&format!("verify {template}2")).exits(0).prints("wrong_answer/");
    }
    place.write("batch/statement.en.md", "mine").grade("new batch").exits(2).tells("already exists");
    assert_eq!(place.read("batch/statement.en.md"), "mine");
}

#[test]
fn each_template_for_homework_verifies() {
    let place = Place::new();
    for (template, needed) in [
        ("function", "python3"),
        ("pytest", "pytest"),
        ("unittest", "python3"),
        ("junit", "junit5"),
        ("cargo", "rust"),
        ("command", "pytest"),
        ("command-line", "python3"),
        ("prompts", "python3"),
        ("course-build", "c"),
        ("checks", "python3"),
    ] {
        if has(needed) {
            place.grade(&format!("new {template} --template {template}")).exits(0);
            place.grade(&format!("verify {template} --strict")).exits(0).prints("wrong_answer/");
            place.grade(&format!("show {template}")).exits(0).prints("sample/");
        }
    }
    place.grade("new other --template junit --language cpp").exits(2).tells("choose from java");
}

fn generated(generator: &str) -> Place {
    let place = Place::with_sum();
    place.write(
        "sum/problem.toml",
        "generate = [{ name = 'secret/random', run = 'pair {seed} {index}', count = 2 }]",
    );
    place.write("sum/reference.c", SUM_C).write("sum/generators/pair", format!("#!/bin/sh\n{generator}"));
    place
}

#[test]
fn a_new_problem_verifies_with_no_rust() {
    needs!("python3");
    let place = Place::new();
    place.write("config/grade/languages.toml", "languages.rust.tools.rustc.find = ['no-such-tool']");
    for template in ["batch", "checker", "interactive"] {
        place.grade(&format!("new all/{template} --template {template}")).exits(0);
        place.grade(&format!("new all/py-{template} --template {template} --language py")).exits(0);
    }
    place
        .grade("verify all --strict")
        .exits(0)
        .prints("reference.cpp")
        .prints("reference.py")
        .prints("6 of 6");
    place.grade("new other --language java").exits(2).tells("choose from rust, cpp, python3");
}

#[test]
fn generated_tests_are_made_on_first_use_and_written_on_request() {
    let place = generated("echo $(($1 % 1000)) $2");
    assert_eq!(place.judge("a.c", SUM_C, "sum")["passed"], 7);
    assert!(!place.path("sum/tests/secret/random-1.in").exists());
    place.write("sum/tests/secret/own.in", "8 8\n").write("sum/tests/secret/1.out", "kept\n");
    place.grade("generate sum").exits(0).prints("5 files changed");
    // The seed follows from the test's name alone, on every machine and in every release.
    assert_eq!(
        [place.read("sum/tests/secret/random-2.in"), place.read("sum/tests/secret/own.out")],
        ["866 2\n", "16\n"]
    );
    place.grade("generate sum --fresh").prints("0 files changed");
    place.grade("generate sum --answers").prints("1 file changed");
    place.grade("verify sum").exits(0);
    place
        .write("sum/generators/pair", "#!/bin/sh\necho 50 $2")
        .grade("verify sum")
        .exits(1)
        .prints("run `grade generate`");
}

#[test]
fn a_generator_that_fails_or_is_not_seeded_is_named() {
    generated("echo no luck >&2; exit 1")
        .write("a.c", SUM_C)
        .grade("a.c -p sum")
        .exits(3)
        .prints("generators/pair")
        .prints("no luck");
    let place = generated("echo $(od -An -N3 -tu4 /dev/urandom) 1");
    place.grade("verify sum").exits(1).prints("another input each time");
    place.grade("generate sum").exits(2);
    assert!(!place.path("sum/tests/secret/random-1.in").exists());
}

#[test]
fn a_mistake_in_problem_toml_is_shown_at_its_line() {
    let place = Place::with_sum();
    for (text, line, words) in [
        ("title = 'x'\n\n[limits]\nmemroy = 64", 4, "did you mean `memory`?"),
        ("[limits]\ntime = 'soon'", 2, "is not a time"),
        ("[checker]\ncompare = 'token'", 2, "did you mean `tokens`?"),
        ("\n[checker]\nprogram = 'missing.py'", 3, "there is no"),
        ("[[groups]]\nname = 'nowhere'", 2, "has no tests"),
        ("title = 'open", 1, "error"),
        ("format = 2\nnew_key = 1", 1, "upgrade grade"),
    ] {
        let run = place.write("sum/problem.toml", text).grade("show sum");
        run.exits(2)
            .tells(&format!("sum/problem.toml:{line}:"))
            .tells(words)
            .tells(text.lines().nth(line - 1).unwrap());
    }
}

#[test]
fn the_published_schema_is_current() {
    let published = std::fs::read_to_string(repository("docs/problem.schema.json")).unwrap();
    assert!(
        Place::new().grade("schema").stdout == published,
        "run `grade schema > docs/problem.schema.json`"
    );
}
