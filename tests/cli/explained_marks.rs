//! What students are given: their pages, and the exports.

use crate::support::*;
use regex_lite::Regex;
use serde_json::{Value, json};

const HALF_RIGHT: &str = "a, b = map(int, input().split())\nprint(a + b if b else 0)\n";

/// Two problems, with groups, a check, lateness and the teacher's own word.
fn course() -> Place {
    let place = Place::with_sum();
    for (name, a, b) in
        [("sample/1", 1, 1), ("secret/small/1", 2, 3), ("secret/large/1", 9, 0), ("secret/large/2", 8, 8)]
    {
        place.test(&format!("more/tests/{name}"), &format!("{a} {b}\n"), &format!("{}\n", a + b));
    }
    place.write(
        "more/problem.toml",
        "groups = [{ name = 'small', points = 10 }, { name = 'large', points = 30, scoring = 'sum' }]",
    );
    place.write(
        "assignment.toml",
        "deadline = 2020-09-20\nlate.penalty = 15\nproblems = [{ problem = 'sum', weight = 2 }, { problem = 'more' }]\n\
         checks = [{ name = 'by hand', forbid = ['sum'], points = 10 }]\nstudents.lee.score = +4\nstudents.park.scores.more = 55\n",
    );
    place.write(
        "roster.csv",
        "id,submitted\nkim,2020-09-22 10:00\nlee,2020-09-19 10:00\npark,2020-09-19 10:00\n",
    );
    for (file, source) in
        [("kim/sum", HALF_RIGHT), ("kim/more", HALF_RIGHT), ("lee/sum", SUM_PY), ("park/sum", HALF_RIGHT)]
    {
        place.write(&format!("class/{file}.py"), source);
    }
    place
}

/// Each table's rows, as a label and a value.
fn sums(page: &str) -> Vec<Vec<(String, Option<f64>)>> {
    let row = Regex::new("<tr><td>(.*?)</td><td>(.*?)</td></tr>").unwrap();
    let rows = |table: &str| {
        row.captures_iter(table).map(|cells| (cells[1].to_owned(), cells[2].parse().ok())).collect()
    };
    page.split("<table").skip(1).map(rows).collect()
}

#[test]
fn each_mark_can_be_recomputed_from_the_students_page_alone() {
    needs!("python3");
    let place = course();
    let results = place.grade("class class --roster roster.csv --json").exits(0).json();
    assert_eq!(marks(&results), "kim=48.12 lee=64 park=65");
    let formula =
        Regex::new(r"([\d.]+) ([÷×]) ([\d.]+) [÷×] ([\d.]+)$|([\d.]+)% of ([\d.]+) is taken").unwrap();
    for id in ["kim", "lee", "park"] {
        let tables = sums(&place.read(&format!("results/feedback/{id}.html")));
        assert_eq!((tables.len(), tables[0].last().unwrap().1), (3, student(&results, id)["score"].as_f64()));
        for table in tables {
            let ((_, total), parts) = table.split_last().unwrap();
            let mut sum = 0.0;
            for (label, value) in parts.iter().filter_map(|(label, value)| Some((label, (*value)?))) {
                sum = if label.starts_with("Set by the teacher") { value } else { sum + value };
                let Some(found) = formula.captures(label) else { continue };
                let number = |at: usize| found[at].parse::<f64>().unwrap();
                let wanted = match found.get(2).map(|group| group.as_str()) {
                    Some("÷") => number(1) / number(3) * number(4),
                    Some(_) => number(1) * number(3) / number(4),
                    None => -number(5) * number(6) / 100.0,
                };
                assert!((wanted - value).abs() < 0.011, "{label} = {value}");
            }
            assert!((sum - total.unwrap()).abs() < 0.021, "{id}: {table:?}");
        }
    }
    assert!(
        place
            .read("results/feedback/kim.html")
            .contains("2 of 3 secret tests passed (samples earn nothing): 2 ÷ 3 × 90")
    );
}

#[test]
fn a_page_has_whole_samples_the_limit_and_the_line_of_a_crash_in_its_language() {
    needs!("python3", "c");
    let (place, long) = (Place::with_sum(), "1\n".repeat(60));
    place.test("sum/tests/sample/3", &format!("{long}777\n"), "2\n");
    place
        .write("class/crash.c", "int main(void) {\n  volatile int *p = 0;\n  return *p;\n}")
        .write("class/wrong.py", "print(0)");
    place.write("class/slow.c", "int main(void) { for (;;); }");
    graded(&place, "class --time-limit 0.2 --max-timeouts 2");
    let page = |id: &str| place.read(&format!("results/feedback/{id}.html"));
    assert!(page("wrong").contains(&format!("{long}777")) && page("wrong").contains("What to try next"));
    assert!(
        page("crash").contains("crash.c, at line 3") && page("crash").contains("return *p;"),
        "{}",
        page("crash")
    );
    assert!(page("slow").contains("the limit of 0.2 s"), "{}", page("slow"));
    assert!(page("slow").contains("which earn nothing: 4"));
    graded(&place, "class --time-limit 0.2 --max-timeouts 2 --locale ko");
    assert!(
        page("crash").contains("<html lang=\"ko\">")
            && page("crash").contains("3번째 줄")
            && !page("crash").contains("secret")
    );
}

#[test]
fn the_teacher_chooses_how_much_of_secret_tests_is_shown() {
    needs!("python3");
    let place = Place::with_sum();
    place.test("sum/tests/secret/zebra", "31337 0\n", "31337\n").write("class/kim.py", HALF_RIGHT);
    for (settings, shown) in [
        ("secret_tests = 'nothing'", [false, false, false]),
        ("", [true, false, false]),
        ("secret_tests = 'names'", [true, true, false]),
        ("secret_tests = 'everything'\ndeadline = 2020-01-01", [true, true, true]),
        (
            "secret_tests = 'everything'\ndeadline = 2020-01-01\nstudents.kim.deadline = 2099-01-01",
            [true, false, false],
        ),
    ] {
        graded(place.write("assignment.toml", settings), "class");
        let page = place.read("results/feedback/kim.html");
        assert_eq!(["Wrong Answer", "zebra", "31337"].map(|words| page.contains(words)), shown, "{settings}");
    }
    place
        .write("assignment.toml", "secret_tests = 'everything'")
        .grade("class class -p sum")
        .exits(2)
        .tells("add `deadline`");
}

/// What Gradescope does with a zip, in a folder of ours.
fn on_gradescope(place: &Place, hand_in: &str, metadata: Value) -> (Run, Value) {
    if !place.path("auto/source").exists() {
        zip::ZipArchive::new(std::fs::File::open(place.path("auto.zip")).unwrap())
            .unwrap()
            .extract(place.path("auto/source"))
            .unwrap();
        std::fs::copy(place.path("auto/source/run_autograder"), place.path("auto/run_autograder")).unwrap();
    }
    let _ = std::fs::remove_dir_all(place.path("auto/submission"));
    place
        .copy(&place.path(hand_in), "auto/submission")
        .write("auto/submission_metadata.json", metadata.to_string());
    let run = Run::of(&mut place.command_of("bash", "auto/run_autograder"));
    (run, serde_json::from_str(&place.read("auto/results/results.json")).unwrap())
}

fn on_classroom50(place: &Place, checkout: &str) -> Value {
    let mut command = place.command_of("python3", &place.path("c50/autograder.py").display().to_string());
    let variables = [
        ("CLASSROOM", "cs1"),
        ("ASSIGNMENT", "hw"),
        ("USERNAME", "kim"),
        ("SUBMISSION_TAG", "submit/1"),
        ("COMMIT_URL", "c"),
        ("RELEASE_URL", "r"),
    ];
    Run::of(command.current_dir(place.path(checkout)).envs(variables)).exits(0);
    serde_json::from_str(&place.read(&format!("{checkout}/result.json"))).unwrap()
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn gradescope_gives_the_marks_of_the_class() {
    needs!("python3");
    let place = course();
    place
        .append("assignment.toml", "time_zone = 'Asia/Seoul'")
        .grade("export gradescope --out auto.zip")
        .exits(0)
        .prints("python3");
    for (id, day, score) in [("kim", 22, 48.12), ("lee", 19, 64.0), ("park", 19, 65.0)] {
        // The service's times are in another zone than the course's.
        let due = json!({"due_date": "2020-09-20T07:59:00.000000-07:00"});
        let metadata = json!({"created_at": format!("2020-09-{day}T01:00:00.5-07:00"), "assignment": due, "users": [{"sid": id}]});
        let (run, results) = on_gradescope(&place, &format!("class/{id}"), metadata);
        assert_eq!((run.status, results["score"].as_f64()), (Some(0), Some(score)), "{results:#}");
        assert_eq!(
            (&results["stdout_visibility"], &results["tests"][1]["name"]),
            (&json!("hidden"), &json!("more"))
        );
    }
    std::fs::remove_dir_all(place.path("auto/source/problems/sum")).unwrap();
    let (run, results) = on_gradescope(&place, "class/kim", json!({}));
    assert!(run.status == Some(2) && results["score"].is_null(), "{results:#}");
    assert_eq!(
        results["tests"][0]["status"], "failed",
        "Gradescope refuses results with no score and no tests"
    );

    place.grade("class/kim/sum.py --problem sum --gradescope one.json").exits(1);
    assert_eq!(serde_json::from_str::<Value>(&place.read("one.json")).unwrap()["score"], 66.67);
}

#[test]
fn the_handout_tells_a_student_whether_the_hand_in_is_found_and_builds() {
    needs!("python3", "c");
    let place = course();
    place
        .append("assignment.toml", "build.c.flags = '-Wall -Werror'")
        .grade("export student --out handout")
        .exits(0);
    let feedback = |path: &str| {
        Run::of(place.command(&format!("feedback ../{path}")).current_dir(place.path("handout")))
    };
    feedback("class/kim").exits(0).prints("Only the samples").prints("more.py is judged for more");
    feedback("class/lee").exits(1).prints("No program was judged").prints("`sum` is not allowed");
    place.write("work/sum.c", SUM_C.replace("a, b;", "a, b, c;")).zip("work.zip", "work");
    feedback("work.zip").exits(1).prints("unused variable");
}

#[test]
fn each_kind_of_problem_can_be_handed_out() {
    for (template, needed, answer, words) in [
        ("function", "python3", "reference.py", "맞았습니다"),
        ("unittest", "python3", "reference.py", "1/1 tests"),
        ("prompts", "python3", "solutions/accepted/own_words.py", "맞았습니다"),
        ("interactive", "python3", "solutions/accepted/halving.py", "there is no test to run"),
        ("command", "pytest", "reference", "1/1 tests"),
    ] {
        if has(needed) {
            let place = Place::with_template(template);
            place.grade("export student --problem sum --out handout").exits(0);
            place.grade(&format!("sum/{answer} --problem handout")).exits(0).prints(words);
            place
                .grade(&format!("feedback sum/{answer} --assignment handout/assignment.toml"))
                .exits(0)
                .prints("is judged for sum");
            assert_eq!(place.path("handout/starter/Solution.java").exists(), template == "function");
        }
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn no_planted_secret_is_in_anything_meant_for_students() {
    needs!("python3");
    // The word is made here, since the bundles hold a binary that was built beside this file.
    let (place, word) = (Place::with_sum(), unique_name("planted").replace('-', "x"));
    place.test(&format!("sum/tests/secret/{word}"), &format!("1 2 {word}\n"), &format!("{word}\n"));
    for file in ["reference.py", "solutions/accepted/a.py", "generators/g.py", "notes.txt"] {
        let right = "w = input().split()\nprint(w[2] if len(w) > 2 else int(w[0]) + int(w[1]))\n";
        place.write(&format!("sum/{file}"), format!("{right}# {word}"));
    }
    place.append("sum/problem.toml", &format!("# {word}\n[tests.'secret/{word}']\nargs = ['{word}']\n"));
    place.write("assignment.toml", format!("# {word}\ntitle = 'Sums'\n"));
    let leaking = "import sys\nw = input().split()\nif len(w) > 2:\n    print(w, sys.argv, file=sys.stderr)\n    raise type(w[2], (Exception,), {})(w)\nprint(int(w[0]) + int(w[1]))\n";
    place
        .write("kim/a.py", leaking)
        .write("class/kim_11_222_a.py", leaking)
        .write("class/lee_12_223_a.py", "print(input())");
    graded(&place, "class --hunt --budget 0.5");
    assert!(place.read("results/report.html").contains(&word));
    for kind in ["student --out handout", "classroom50 --out c50", "gradescope --out auto.zip"] {
        place.with_small_binary().grade(&format!("export {kind} --problem sum --binary small")).exits(0);
    }
    let (_, hosted) = on_gradescope(&place, "kim", json!({}));
    let public = on_classroom50(&place, "kim");
    assert_has(
        &public,
        json!({"schema": "classroom50/result/v1", "score": 100, "max-score": 100, "owner": "kim", "review": "c"}),
    );
    place.grade("kim/a.py --problem sum --gradescope one.json").exits(1);
    zip::ZipArchive::new(std::fs::File::open(place.path("results/upload/feedback.zip")).unwrap())
        .unwrap()
        .extract(place.path("canvas"))
        .unwrap();
    let reply = place.read("canvas/kim_11_222_feedback.txt");
    assert!(
        reply.contains("75 / 100") && !reply.contains("</"),
        "Canvas renames it, so it is plain text: {reply}"
    );

    let folders = ["results/feedback", "canvas", "handout", "c50"];
    let files = folders
        .iter()
        .flat_map(|folder| place.files(folder).into_iter().map(move |name| format!("{folder}/{name}")));
    let texts = Vec::from_iter(
        files.filter(|name| name != "c50/grade.xz").map(|name| format!("{name}\n{}", place.read(&name))),
    );
    assert!(texts.len() > 15, "{texts:?}");
    for text in texts.into_iter().chain([hosted.to_string(), public.to_string(), place.read("one.json")]) {
        assert!(!text.contains(&word), "{text}");
    }
}
