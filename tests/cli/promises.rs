//! What scripts and stored files rely on from a release still holds. See `tests/released`.

use crate::support::*;
use serde_json::{Map, Value, json};
use std::fs;

/// Fields whose values depend on the machine or the clock, or are words for people.
const FREE_VALUES: &str = "time_ms memory_kb sandbox folder entries size_kb cache jobs version tried stderr \
    error message hint fate flags warnings statement";
/// Fields that may be null on one machine and not on another.
const FREE_TYPES: &str = "cgroup unavailable";

fn course() -> Place {
    let place = Place::new();
    place.copy(&repository("tests/released/course"), "");
    place.write("config/grade/languages.toml", place.read("languages.toml"));
    place
}

fn homework() -> Place {
    let place = Place::new();
    place.copy(&repository("tests/released/homework"), "");
    let collections =
        place.read("collections.toml").replace("/courses/archive", &place.path("archive").to_string_lossy());
    place.write("config/grade/collections.toml", collections);
    place
}

fn flags_of(place: &Place, grade: &str, command: &str) -> Vec<String> {
    let help = Run::of(&mut place.command_of(grade, &format!("{command} --help"))).stdout;
    let options = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
    let words = options.flat_map(|line| line.split([' ', ',']).filter(|word| !word.is_empty()).take(2));
    words.filter(|word| word.starts_with('-') && word.len() > 1).map(Into::into).collect()
}

/// `folder`, `cache` and `path` are the only fields that hold a path of this machine.
fn without_paths(mut document: Value) -> Value {
    for field in ["/folder", "/cache", "/collections/0/path"] {
        if let Some(Value::String(path)) = document.pointer_mut(field) {
            path.clear();
        }
    }
    document
}

/// The flags of each of `commands`, and the outcome of each line in the file `lines`.
fn interface(grade: &str, place: &Place, commands: &str, lines: &str) -> Value {
    let flags: Map<_, _> =
        commands.split(' ').map(|name| (name.into(), json!(flags_of(place, grade, name)))).collect();
    let outcome = |line: &str| {
        let run = Run::of(&mut place.command_of(grade, &format!("{line} --json")));
        (line.to_owned(), json!({"status": run.status, "document": without_paths(run.json())}))
    };
    let lines = fs::read_to_string(repository(lines)).unwrap();
    json!({"flags": flags, "lines": lines.lines().map(outcome).collect::<Map<_, _>>()})
}

/// New fields are allowed. Every old one must keep its type and, unless it is free, its value.
fn assert_keeps(old: &Value, new: &Value, path: &str) {
    let field = path.rsplit('.').next().unwrap();
    let is_in = |list: &str| list.split_whitespace().any(|listed| listed == field);
    if is_in(FREE_TYPES) {
        return;
    }
    assert_eq!(std::mem::discriminant(old), std::mem::discriminant(new), "{path}: {old} became {new}");
    match (old, new) {
        _ if is_in(FREE_VALUES) => {}
        // A student's page is words for people.
        _ if path.starts_with(".feedback") && field == "text" => {}
        // The changelog says that similarity has a new scale, which also orders the pairs.
        _ if path.starts_with(".similar") && is_in("score a b") => {}
        // How far a hunt shrinks its find depends on the machine's speed.
        _ if path.starts_with(".hunt") && !old.is_object() && field != "status" => {}
        (Value::Object(old), Value::Object(new)) => {
            // Whether a test framework reads standard input says nothing of the program.
            let is_meant =
                |(key, _): &(&String, &Value)| *key != "read_input" || !old.contains_key("is_unit_test");
            for (key, value) in old.iter().filter(is_meant) {
                let now = new.get(key).unwrap_or_else(|| panic!("{path}.{key} is gone"));
                assert_keeps(value, now, &format!("{path}.{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(old.len(), new.len(), "the length of {path}");
            old.iter().zip(new).for_each(|(old, new)| assert_keeps(old, new, path));
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

#[test]
fn flags_exit_statuses_and_json_fields_of_the_first_release_stay() {
    let commands =
        " hunt class verify mutate list show new generate convert schema doctor cache worker completions man";
    assert_interface_stays(course, commands, "tests/released/");
}

#[test]
fn flags_exit_statuses_and_json_fields_of_the_homework_release_stay() {
    let commands = " run hunt infer import add-test class similar export feedback verify list show new";
    assert_interface_stays(homework, commands, "tests/released/homework-");
}

/// The paths of the release's command lines and of its record both begin with `prefix`.
fn assert_interface_stays(place: fn() -> Place, commands: &str, prefix: &str) {
    needs!("python3");
    let (recorded, lines) = (repository(&format!("{prefix}recorded.json")), format!("{prefix}commands.txt"));
    if let Ok(release) = std::env::var("GRADE_RECORD_WITH") {
        fs::write(&recorded, format!("{:#}\n", interface(&release, &place(), commands, &lines))).unwrap();
    }
    let old: Value = serde_json::from_slice(&fs::read(recorded).unwrap()).unwrap();
    let new = interface(GRADE, &place(), commands, &lines);
    for (command, flags) in old["flags"].as_object().unwrap() {
        for flag in flags.as_array().unwrap() {
            assert!(new["flags"][command].as_array().unwrap().contains(flag), "grade {command} lost {flag}");
        }
    }
    assert_keeps(&old["lines"], &new["lines"], "");
}

#[test]
fn a_stored_results_folder_is_regraded_in_place() {
    needs!("python3");
    let place = course();
    let stored: Value = serde_json::from_str(&place.read("results/results.json")).unwrap();
    let files = place.files("results");
    let regraded = place.grade("class class --roster sheet.csv --json").exits(0).json();
    assert_keeps(&stored, &regraded, "results");
    assert!(files.iter().all(|file| place.path("results").join(file).exists()), "{files:?}");
    assert_eq!(
        place.read("results/upload/moodle.csv"),
        fs::read_to_string(repository("tests/released/course/results/upload/moodle.csv")).unwrap()
    );

    let place = course();
    place.write("class/Bo Tarn_42_assignsubmission_file/final.py", SUM_PY);
    place
        .grade("class class --roster sheet.csv")
        .exits(0)
        .prints("Bo Tarn: 60 → 100 (sums: the program changed)");
}

#[test]
fn stored_manual_marks_still_count_and_their_file_stays_as_it_is() {
    needs!("python3");
    let place = homework();
    let (manual, stored) = (place.read("results/manual.csv"), place.read("results/results.json"));
    let regraded = place.grade("class class --json").exits(0).json();
    assert_eq!(marks(&regraded), marks(&serde_json::from_str(&stored).unwrap()));
    assert_eq!((&regraded["changes"], place.read("results/manual.csv")), (&json!([]), manual));
    assert!(place.read("results/feedback/bo.html").contains("Explain the loop."));

    // A moved mark shows that the stored `results.json` was read, with its crash and its messages.
    let place = homework();
    place.write("class/bo/units.py", place.read("class/ana/units.py"));
    place.grade("class class").exits(0).prints("bo: 38.89 → 50.56 (units: the program changed)");
}

#[test]
fn a_shortcut_that_does_not_exist_is_refused_by_name() {
    let place = course();
    for (names, status) in [("headers,flags,archive,fork,jvm", 0), ("all", 0), ("fork,pages", 2)] {
        let run = Run::of(place.command("right.c -p pairs").env("GRADE_PLAIN", names));
        assert_eq!(run.exits(status).stderr.contains("no shortcut `pages`"), status == 2);
    }
}

#[test]
fn a_languages_file_of_format_1_runs_java_and_format_2_has_no_run_archive() {
    needs!("java");
    let place = course();
    let prints = "class Main { public static void main(String[] a) { System.out.println(7); } }";
    place.write("Main.java", prints).grade("run Main.java --stdin own.txt").exits(0).prints("7");
    place.write(
        "config/grade/languages.toml",
        place.read("languages.toml").replace("format = 1", "format = 2"),
    );
    place.grade("run Main.java --stdin own.txt").exits(2).tells("unknown key `flags`");
}
