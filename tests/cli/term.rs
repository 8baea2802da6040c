//! A whole term: several downloads, a problem's own deadline, and `grade gradebook`.

use crate::support::*;
use serde_json::{Value, json};

/// Adds only numbers that are not negative, which earns 66.67.
const PARTLY_PY: &str = "print(sum(map(abs, map(int, input().split()))))";

#[test]
fn late_work_joins_the_class_and_cannot_replace_it() {
    needs!("python3");
    let place = Place::with_sum();
    let moodle = |name: &str, id: u32| format!("{name}_{id}_assignsubmission_file/main.py");
    place
        .write(&format!("first/{}", moodle("Kim Ara", 11)), PARTLY_PY)
        .write(&format!("first/{}", moodle("Lee Bo", 12)), SUM_PY);
    place.write(&format!("late/{}", moodle("Park Jun", 13)), SUM_PY).zip("late.zip", "late");
    assert_eq!(marks(&graded(&place, "first")), "11=66.67 12=100");
    let before = place.read("results/results.json");
    place
        .grade("class late.zip -p sum")
        .exits(2)
        .tells("would drop the marks of 2 students")
        .tells("Kim Ara");
    assert_eq!(place.read("results/results.json"), before);

    place.write("mail/main.py", SUM_PY).zip("Kim Ara.zip", "mail").write("choi.py", PARTLY_PY);
    let results = graded(&place, "first late.zip first 'Kim Ara.zip' choi.py");
    assert_eq!(marks(&results), "11=100 12=100 13=100 choi=66.67");
    assert_eq!(student(&results, "12")["files"].as_array().unwrap().len(), 1);
    assert_eq!(marks(&graded(&place, "late.zip --drop-absent")), "13=100");

    place.write("one/bo/main.py", PARTLY_PY).write("one/bo/README.md", "").write("two/README.md", "");
    place.write("two/cy/main.py", SUM_PY).write("two/dee/main.py", SUM_PY);
    assert_eq!(marks(&graded(&place, "one two --out other")), "bo=66.67 cy=100 dee=100");
}

#[test]
fn work_that_comes_apart_does_not_take_an_earlier_attempts_time() {
    needs!("python3");
    let place = Place::with_sum();
    place.write("first/Kim Ara_11_assignsubmission_file/main.py", PARTLY_PY);
    place.write("Kim Ara.py", SUM_PY).write("Lee Bo.py", SUM_PY);
    place.write("assignment.toml", "deadline = '2026-09-10'\nlate.penalty = 10");
    place.write(
        "sheet.csv",
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n\
         Participant 11,Kim Ara,Submitted,,100.00,2026-09-09 10:00\nParticipant 12,Lee Bo,No submission,,100.00,-",
    );
    let results = graded(&place, "first 'Kim Ara.py' 'Lee Bo.py' --roster sheet.csv");
    assert_eq!(marks(&results), "11=100 12=100");
    assert!(student(&results, "11")["flags"].to_string().contains("not known"));
}

#[test]
fn a_problem_has_its_own_deadline_which_an_extension_never_shortens() {
    needs!("python3");
    let place = Place::with_sum();
    place
        .copy(&place.path("sum"), "extra")
        .write("roster.csv", "id,submitted\nkim,2026-09-12 10:00\nlee,2026-09-14 10:00");
    for file in ["kim/sum.py", "kim/extra.py", "lee/sum.py", "lee/extra.py"] {
        place.write(&format!("class/{file}"), SUM_PY);
    }
    let settings = "deadline = '2026-09-10'\nlate.penalty = 10\nstudents.lee.deadline = '2026-09-11'\n\
                    problems = [{problem = 'sum'}, {problem = 'extra', deadline = '2026-09-13'}]";
    let results =
        place.write("assignment.toml", settings).grade("class class --roster roster.csv --json").json();
    assert_eq!(marks(&results), "kim=90 lee=80");
}

const ROSTER: &str = "id,name,role\nkim,Kim Ara,\nlee,Lee Bo,student\npark,Park Jun,\nchoi,Choi Su,teacher\n";

/// Three graded assignments. Lateness costs 10% a day.
fn with_term() -> Place {
    let place = Place::with_sum();
    let assignments: [&[(&str, &str, &str)]; 3] = [
        &[
            ("kim", SUM_PY, "12 10:00"),
            ("lee", PARTLY_PY, "11 00:05"),
            ("park", SUM_PY, "09 10:00"),
            ("choi", SUM_PY, "01 10:00"),
        ],
        &[("kim", SUM_PY, "13 10:00"), ("lee", SUM_PY, "09 10:00")],
        &[("kim", PARTLY_PY, "09 10:00"), ("lee", SUM_PY, "09 10:00"), ("park", SUM_PY, "09 10:00")],
    ];
    for (number, hand_ins) in (1..).zip(assignments) {
        let (folder, mut times) = (format!("hw{number}"), String::from("id,submitted\n"));
        for (id, program, time) in hand_ins {
            place.write(&format!("{folder}/class/{id}.py"), program);
            times += &format!("{id},2026-09-{time}\n");
        }
        place.write(&format!("{folder}/times.csv"), times);
        place.write(&format!("{folder}/assignment.toml"), "deadline = '2026-09-10'\nlate.penalty = 10");
        let flags = format!(
            "--assignment {folder}/assignment.toml --roster {folder}/times.csv --out {folder}/results"
        );
        graded(&place, &format!("{folder}/class {flags}"));
    }
    place.write("roster.csv", ROSTER);
    place
}

fn course(keys: &str, of_third: &str) -> String {
    format!(
        "roster = 'roster.csv'\n{keys}\nassignments = [{{folder = 'hw1'}}, {{folder = 'hw2'}}, {{folder = 'hw3', weight = 2{of_third}}}]"
    )
}

#[test]
fn a_term_is_weighted_and_forgives_what_the_course_forgives() {
    needs!("python3");
    let place = with_term();
    let book = |text: String| -> Value {
        place.write("course.toml", text).grade("gradebook --json").exits(0).json()
    };
    // As graded: kim has 80, 70 and 66.67; lee 60, 100 and 100; park 100, nothing and 100.
    for (keys, of_third, wanted) in [
        ("", "", "kim=70.84 lee=90 park=75"),
        ("grace = '15 min'", "", "kim=70.84 lee=91.67 park=75"),
        ("slip_days = 3", "", "kim=78.34 lee=91.67 park=75"),
        ("slip_days = 3\nstudents.kim.slip_days = 5", "", "kim=83.34 lee=91.67 park=75"),
        ("drop_lowest = 1", "", "kim=75 lee=100 park=100"),
        ("drop_lowest = 1", ", may_drop = false", "kim=71.11 lee=100 park=100"),
        ("slip_days = 1\ndrop_lowest = 1", ", may_drop = false", "kim=74.45 lee=100 park=100"),
        ("slip_days = 3\nstudents.'Kim Ara'.excused = ['hw1']", "", "kim=77.78 lee=91.67 park=75"),
    ] {
        assert_eq!(marks(&book(course(keys, of_third))), wanted, "{keys}{of_third}");
    }

    let slipped = book(course("slip_days = 3\ngrace = '15 min'", ", opens = '2026-09-01 09:00'"));
    assert_eq!(["kim", "lee"].map(|id| student(&slipped, id)["slip_days_left"].clone()), [0, 3]);
    assert_has(&student(&slipped, "kim")["marks"][1], json!({"score": 80, "slip_days": 1}));
    place.grade("gradebook").exits(0).prints("25 + 20 + 33.34 = 78.34");
    let page = place.read("term/feedback/kim.html");
    assert!(page.contains("78.34") && page.contains("slip days spent: 2") && !page.contains("Lee"));

    assert_eq!(marks(&graded(&place, "hw1/class --roster roster.csv")), "kim=100 lee=66.67 park=100");

    place.write("sheet.csv", "email,name,Total\npark@example.org,Park Jun,\n");
    place
        .grade("gradebook --sheet sheet.csv --column Total --out-of 40")
        .exits(0)
        .prints("no row of their own");
    assert!(place.read("term/upload/sheet.csv").contains("Park Jun,30"));

    let unspent = book(course("slip_days = 1\ndrop_lowest = 1", ""));
    assert_eq!(student(&unspent, "lee")["slip_days_left"], 1);

    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,Total (7)\n    Points Possible,,,,,40\n\"Jun, Park\",1,park,park,A,EX\n";
    place
        .write("canvas.csv", canvas)
        .grade("gradebook --sheet canvas.csv --column Total --out other")
        .exits(0);
    assert!(place.read("other/upload/canvas.csv").contains("park,A,EX"));

    place.write("hw3/assignment.toml", "students.kim.score = 100");
    place.grade("gradebook").exits(2).tells("is out of date");
    place.write("hw3/assignment.toml", "");

    place.write("hw3/class/lee.rar", "Rar!");
    std::fs::remove_file(place.path("hw3/class/lee.py")).unwrap();
    graded(&place, "hw3/class --assignment hw3/assignment.toml --out hw3/results");
    let open = book(course("drop_lowest = 1", ""));
    assert_eq!(marks(&open), "kim=75 lee=null park=100");
    assert_eq!(student(&open, "lee")["so_far"], 80);
    std::fs::remove_dir_all(place.path("hw2/results")).unwrap();
    assert_eq!(marks(&book(course("", ""))), "kim=null lee=null park=null");
}

#[test]
fn absence_costs_no_mark_while_a_hand_in_may_be_the_students() {
    needs!("python3");
    let place = Place::with_sum();
    for (folder, ids) in [("hw1", ["Kim", "lee", "park"]), ("hw2", ["kim", "lee-b", "choi"])] {
        for id in ids {
            place.write(&format!("{folder}/class/{id}.py"), SUM_PY);
        }
        graded(&place, &format!("{folder}/class --out {folder}/results"));
    }
    let course = "assignments = [{folder = 'hw1'}, {folder = 'hw2'}]";
    let book = place.write("course.toml", course).grade("gradebook --json").json();
    assert_eq!(marks(&book), "Kim=100 choi=null lee=null lee-b=null park=null");
}

#[test]
fn a_mistake_in_the_course_is_named() {
    let place = Place::new();
    place.grade("gradebook").exits(2).tells("there is no course.toml");
    place.write("hw1/assignment.toml", "").write("roster.csv", ROSTER);
    for (keys, complaint) in [
        ("assignments = [{folder = 'hw2'}]", "no such folder"),
        ("assignments = [{folder = 'hw1'}, {folder = './hw1'}]", "two assignments"),
        ("assignments = [{folder = 'hw1'}]\ngrace = 15", "such as \"15 min\""),
        ("assignments = [{folder = 'hw1'}]\nstudents.kim.excused = ['hw11']", "did you mean `hw1`"),
        ("assignments = [{folder = 'hw1'}]\nstudents.kimm.slip_days = 1", "did you mean `kim`"),
        ("assignments = [{folder = 'hw1'}]\ngrace = 15", "course.toml:3"),
        ("slip_days = 1.5", "a whole number"),
        ("[students.Kim Ara]", "in quotes"),
        ("format = 2", "format"),
    ] {
        place
            .write("course.toml", format!("roster = 'roster.csv'\n{keys}"))
            .grade("gradebook")
            .exits(2)
            .tells(complaint);
    }
    place.write("course.toml", "assignments = [{folder = 'hw1'}]").write("hw1/results/results.json", "{");
    place.grade("gradebook").exits(2).tells("results.json does not hold");
}
