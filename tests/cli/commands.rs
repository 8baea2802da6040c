//! Tests of commands: exit statuses, rules on the output, shell lines and titles.

use crate::support::*;
use serde_json::json;

#[test]
fn a_test_in_files_may_expect_a_failing_status() {
    needs!("python3");
    let place = Place::new();
    place.test("sum/tests/secret/1", "1 2\n", "3\n").test("sum/tests/secret/2", "\n", "usage\n");
    place.write("sum/problem.toml", "[tests.\"secret/2\"]\nexit = 1");
    let program = |ending: &str| {
        format!(
            "w = input().split()\nif not w:\n    print('usage')\n    {ending}\nelse: print(sum(map(int, w)))"
        )
    };
    for (id, ending) in
        [("right", "exit(1)"), ("zero", "pass"), ("two", "exit(2)"), ("killed", "import os; os.abort()")]
    {
        place.write(&format!("class/{id}.py"), program(ending));
    }
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "killed=50 right=100 two=50 zero=50");
    assert_eq!(
        ["zero", "killed"].map(|id| verdicts(&student(&results, id)["results"][0])),
        ["AC WA", "AC RE"]
    );
    // The answer is right, and ignoring prompts must not hide the status.
    assert_eq!(
        marks(&graded(place.write("assignment.toml", "ignore_prompts = true"), "class")),
        marks(&results)
    );
}

#[test]
fn a_student_sees_a_secret_tests_title_and_nothing_else_of_it() {
    needs!("python3");
    let place = Place::with_template("command-line");
    place.write("class/kim.py", "print('ifmmp')").write("class/lee.py", place.read("sum/reference.py"));
    assert_eq!(marks(&graded(&place, "class")), "kim=0 lee=100");
    let page = place.read("results/feedback/kim.html");
    assert!(page.contains("says how to use it") && page.contains("13 twice changes nothing"));
    assert!(["Usage", "no-key", "dawn", "^abc"].iter().all(|secret| !page.contains(secret)), "{page}");
    place.grade("class/kim.py -p sum --test round-trip").exits(1).prints("PROGRAM 13 | PROGRAM 13");

    place.append("sum/problem.toml", "[tests.\"sample/usage\"]\nargs = []\nexit = 1\nexcludes = 'Traceback'");
    let shown = place.grade("show sum");
    shown.prints("shifts each letter\n  Command\n    PROGRAM 1\n").prints("ifmmp").prints("with status 1");
    assert!(shown.stdout.contains("not contain: Traceback") && !shown.stdout.contains("dawn"));
    place.grade("generate sum").exits(0);
    place.grade("export student -p sum --out handout").exits(0);
    assert_eq!(verdicts(&place.grade("class/lee.py -p handout --json").json()), "AC AC");
    assert_eq!(verdicts(&place.grade("class/kim.py -p handout --json").json()), "AC WA");
    assert!(!place.read("handout/problem.toml").contains("dawn"));
}

#[test]
fn a_shell_line_runs_among_the_hand_ins_own_files() {
    let place = Place::new();
    let tests = "[tests.runs]\nrun = 'chmod +x count.sh && ./count.sh'\ninput = \"a\\nb\\n\"\noutput = '2'\n\
                 [tests.documented]\nrun = 'test -s README && test -f .settings && test -f data.zip'";
    place
        .write("data/1.txt", "")
        .write("data/2.txt", "")
        .write("work/hw/README", "")
        .zip("work/hw/data.zip", "data");
    place.write("sum/problem.toml", tests).write("class/lee/count.sh", "wc -c");
    place.write("work/hw/count-1.sh", "wc -l").write("work/hw/README", "x").write("work/hw/.settings", "");
    place.write("class/kim/notes.txt", "").zip("class/kim/hw.zip", "work");
    assert_eq!(marks(&graded(&place, "class")), "kim=100 lee=0");

    place.append("sum/problem.toml", "\n[tests.styled]\nrun = 'no-such-linter count.sh'");
    let results = place.grade("class class -p sum --json").exits(3).json();
    assert_eq!(marks(&results), "kim=null lee=null");
    assert!(results.to_string().contains("lacks the command `no-such-linter`"));
}

#[test]
fn a_shell_line_that_the_restricted_tier_hinders_costs_no_mark() {
    let place = Place::new();
    if place.grade("doctor -l c --sandbox restricted").status != Some(0) {
        return skip("this machine has no restricted sandbox");
    }
    place.write("sum/problem.toml", "[tests.runs]\nrun = 'cat a.sh > made && chmod +x made && ./made'");
    place.write("a.sh", "true").grade("a.sh -p sum --sandbox none").exits(0);
    place.grade("a.sh -p sum --sandbox restricted").exits(3).prints("may need the full sandbox");
}

#[test]
fn a_folders_rule_adds_to_the_references_answers_and_only_one_folder_has_samples() {
    needs!("python3");
    let place = Place::new();
    let tests = "tests.secret.excludes = 'Traceback'\ntests.'secret/2'.contains = '0'\n\
                 tests.sampler = {input = '4000 321', output = '4321'}";
    place.write("sum/problem.toml", tests).write("sum/reference.py", SUM_PY);
    place.write("sum/tests/secret/1.in", "1 2").write("sum/tests/secret/2.in", "5 5");
    assert_eq!(marks(&graded(place.write("class/lee.py", "print(0)"), "class")), "lee=33.33");
    assert!(!place.read("results/feedback/lee.html").contains("4321"));
}

#[test]
fn a_tool_of_a_shell_line_is_part_of_the_judge() {
    let place = Place::new();
    let path = format!("{}:{}", place.path("tools/bin").display(), std::env::var("PATH").unwrap());
    let mark = || {
        let mut command = place.command("class class -p sum --json");
        marks(&Run::of(command.env("PATH", &path)).json())
    };
    place.write("sum/problem.toml", "[tests.a]\nrun = 'own-tool <a.txt 2>/dev/null'\noutput = 'new'");
    place.write("class/kim/a.txt", "text");
    assert_eq!(mark(), "kim=null");
    for (says, wanted) in [("older", "kim=0"), ("new", "kim=100")] {
        place.write("tools/bin/own-tool", format!("#!/bin/sh\necho {says}"));
        Run::of(&mut place.command_of("chmod", "-R a+rx tools")).exits(0);
        assert_eq!(mark(), wanted);
    }
}

#[test]
fn a_test_that_says_too_little_or_too_much_is_refused() {
    let place = Place::with_sum();
    for (table, complaint) in [
        ("[tests.\"secret/11\"]\nexit = 1", "there is no test or folder"),
        ("[tests.\"secret/1\"]\ninput = '1'", "input elsewhere too"),
        ("[tests.new]\nmatches = '('", "no regular expression"),
        ("[tests.new]\ncontains = ''", "found in every output"),
        (
            "[function]\nname = 'f'\nparameters = {}\nreturns = 'int'\n[tests.secret]\nexit = 1",
            "no tests of commands",
        ),
    ] {
        place.write("sum/problem.toml", table).grade("show sum").exits(2).tells(complaint);
    }
}

#[test]
fn a_query_is_judged_by_its_rows_and_can_start_nothing() {
    if !has_command("sqlite3") {
        return;
    }
    let place = Place::with_template("sql");
    place.grade("verify sum --strict").exits(0).prints("wrong_answer/");
    place.write(
        "class/kim/a.sql",
        "select artist, count(1) n from songs group by 1 having n > 1 order by 1 desc",
    );
    place.write("class/park/query.sql", place.read("class/kim/a.sql")).write("class/park/.db", "old");
    place
        .write("class/park/schema.sql", "create table songs (a);")
        .write("class/lee/b.sql", ".shell echo 'A|2'");
    let query = place.read("class/kim/a.sql");
    let in_utf16 = Vec::from_iter(format!("\u{feff}{query}").encode_utf16().flat_map(u16::to_le_bytes));
    place.write("class/upper/QUERY.SQL", &query).write("class/notepad/query.sql.txt", in_utf16);
    place.write("class/two/8.sql", &query).write("class/two/schema.sql", "create table songs (a);");
    let wanted = "kim=100 lee=0 notepad=100 park=100 two=null upper=100";
    assert_eq!(marks(&graded(&place, "class")), wanted);

    place.copy(&place.path("sum"), "q2");
    place.write("lab/kim/sum.sql", &query).write("lab/kim/q2.sql", "select 1");
    place.write("lab/lee/sum/query.sql", &query).write("lab/lee/Q2.sql", &query);
    place.write("lab/park/sum.sql", &query).write("lab/park/second.sql", &query);
    assert_eq!(marks(&graded(&place, "lab -p q2 --out other")), "kim=50 lee=100 park=null");
    assert_has(&place.grade("class/kim/a.sql -p sum --json").json(), json!({"verdict": "AC", "total": 3}));
}

#[test]
fn a_weight_counts_with_no_group() {
    let place = Place::new();
    let tests = "tests.a = {run = 'sh a.sh', output = '1', weight = 3}\ntests.b = {run = 'sh a.sh', output = '2'}\n\
                 tests.'samples/c' = {run = 'sh a.sh', output = '1', weight = 2}";
    let results = graded(place.write("sum/problem.toml", tests).write("class/kim/a.sh", "echo 1"), "class");
    assert_eq!(marks(&results), "kim=75");
    assert!(results["flags"].to_string().contains("`weight` of samples/c changes nothing"));
}
