//! What students' pages, the gradebooks and the class's table say, and what they must not say.

use crate::support::*;

const MOODLE: &str = "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),Last modified (grade),Feedback comments\n\
    Participant 1,Kim,,100,2026-09-28 10:00,-,\nParticipant 2,Lee,,100,2026-09-24 00:00,-,\nParticipant 3,Absent,,100,-,-,\n";

const ASSIGNMENT: &str = "deadline = 2026-09-20\nlate = { penalty = 10, max = 50 }\n\
    [students.2]\ndeadline = 2026-09-22\nscore = '+3'\n\
    [[checks]]\nname = 'style'\nmanual = true\npoints = 10\n\
    [[checks]]\nname = 'no goto'\nforbid = ['goto']\npoints = 10\n";

fn says(page: &str, texts: &[&str]) {
    for text in texts {
        assert!(page.contains(text), "`{text}` is not in {page}");
    }
}

#[test]
fn lateness_comments_and_marks_so_far_reach_the_pages_and_the_gradebooks() {
    needs!("python3");
    let place = Place::with_sum();
    place.write("assignment.toml", ASSIGNMENT).write("sheet.csv", MOODLE);
    place.write("class/Kim_1_assignsubmission_file/a.py", SUM_PY);
    place.write("class/Lee_2_assignsubmission_file/a.py", format!("{SUM_PY}#"));
    let class = || place.grade("class class -p sum --roster sheet.csv");
    class().exits(0).prints("45 so far").prints("75 so far").prints("mean 40.0 so far").prints("Accepted");
    let late = ["Due 2026-09-20 23:59, and handed in 2026-09-28 10:00", "8 × 10% = 80%, but at most 50%"];
    says(&place.read("results/feedback/1.html"), &late);
    says(&place.read("results/feedback/2.html"), &["Due 2026-09-22 23:59", "2 × 10% = 20%<", "75 so far"]);

    let rows = place.read("results/manual.csv");
    let rows = rows.replace("Kim,sum,style,10,,,", "Kim,sum,style,10,,Come and see me,");
    place.write("results/manual.csv", rows.replace("Lee,sum,style,10,,,", "Lee,sum,style,10,5,Good names,"));
    class().exits(0);
    says(&place.read("results/feedback/1.html"), &["Come and see me", "45 so far"]);
    assert_eq!(place.read("results/feedback/2.html").matches("Good names").count(), 1);
    says(&place.read("results/report.html"), &["Come and see me"]);
    let columns = "so far,sum style points,sum style comment,sum no goto points";
    says(&place.read("results/gradebook.csv"), &[columns, ",45,,Come and see me,10", ",,5,Good names,10"]);
    let uploaded =
        ["style: Come and see me; no goto: 10 / 10", "style: 5 / 10, Good names; no goto: 10 / 10"];
    // Points go up only with the final mark.
    says(&place.read("results/upload/moodle.csv"), &["-,style: Come and see me\r\n", uploaded[1]]);

    place.write("course.toml", "[[assignments]]\nfolder = '.'\n").grade("gradebook --out term").exits(0);
    says(&place.read("term/gradebook.csv"), &[uploaded[0], uploaded[1], ",45 so far,"]);

    place.write("assignment.toml", ASSIGNMENT.replace("score = ", "comment = 'use i < n'\nscore = "));
    class().exits(0);
    place.write("sheet.csv", place.read("results/upload/moodle.csv"));
    assert!(!class().exits(0).stdout.contains("another comment"));
    place.write("sheet.csv", MOODLE.replace("00:00,-,", "00:00,-,Old note"));
    class().prints("Lee (2): the sheet has another comment");
}

#[test]
fn absent_students_alone_make_no_mean_and_a_table_has_both_names_of_a_verdict() {
    needs!("python3");
    let place = Place::with_sum();
    place.write("class/kim.rar", "x").write("roster.csv", "id\nkim\nlee\n");
    let run = place.grade("class class -p sum --roster roster.csv");
    assert!(!run.prints("1 with no mark yet").stdout.contains("mean"), "{}", run.stdout);
    place.write("class/lee.py", "print(3)");
    place.grade("class class -p sum --roster roster.csv").prints("틀렸습니다 (20%) Wrong Answer");
}

/// Prints each number twice over, or a wrong last line when there are at least `flawed_from` of them.
fn doubler(flawed_from: usize) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int n, a; scanf(\"%d\", &n); for (int i = 1; i <= n; i++) {{ \
         scanf(\"%d\", &a); printf(\"%d\\n\", i == n && n >= {flawed_from} ? -777 : 2 * a); }} }}"
    )
}

#[test]
fn a_long_counterexample_from_a_guess_is_whole_and_a_hunt_with_no_inputs_claims_nothing() {
    needs!("c");
    let place = Place::new();
    for (name, count) in [("sample/1", 3), ("sample/2", 90), ("secret/1", 70)] {
        let lines =
            |factor: usize| String::from_iter((1..=count).map(|number| format!("{}\n", number * factor)));
        place.test(&format!("sum/tests/{name}"), &format!("{count}\n{}", lines(1)), &lines(2));
    }
    place
        .write("sum/reference.c", doubler(9999))
        .write("class/kim.c", doubler(60).replace("n >= 60", "n >= 60 && n != 90"));
    let results = graded(&place, "class --hunt --budget 5");
    let found = &results["students"][0]["marks"][0]["counterexample"];
    assert!(found["guessed_format"].is_string(), "{found}");
    let (input, page) = (found["input"].as_str().unwrap(), place.read("results/feedback/kim.html"));
    assert!(input.lines().count() > 60);
    says(
        &page,
        &[&format!("\n{input}</pre>"), "Where they differ", "Expected, from line", "-777", "guessed format"],
    );
    says(&place.read("results/report.html"), &[&input.replace('\n', "\\n")]);

    std::fs::remove_file(place.path("sum/reference.c")).unwrap();
    let results = graded(&place, "class --hunt --budget 0.2");
    assert!(results["flags"].to_string().contains("hunting on sum stopped"), "{results:#}");
    assert!(results["students"][0]["marks"][0]["hunt_found_nothing"].is_null());
    assert!(!place.read("results/feedback/kim.html").contains("We looked"));
}

#[test]
fn a_student_is_not_told_of_a_search_when_only_the_samples_were_tried() {
    needs!("python3");
    // An empty sample shows no format, and one number shows no range.
    for sample in ["", "60\n"] {
        let place = Place::new();
        place.test("sum/tests/sample/1", sample, &format!("{}\n", sample.len())).test(
            "sum/tests/secret/1",
            "4321\n",
            "5\n",
        );
        place
            .write("sum/reference.py", "print(len(open(0).read()))")
            .write("class/kim.py", format!("print({})", sample.len()));
        let results = graded(&place, "class --hunt --budget 0.2");
        assert!(results["flags"].to_string().contains("only its samples were tried"), "{results:#}");
        assert_eq!(results["students"][0]["flags"], serde_json::json!([]));
        assert!(!place.read("results/feedback/kim.html").contains("We looked"));
    }
}

#[test]
fn an_excused_student_is_given_no_zero() {
    needs!("python3");
    let place = Place::with_sum();
    let sheet = "Student,ID,SIS User ID,SIS Login ID,Section,Sum (7)\nPoints Possible,,,,,10\n\"Kim, Ara\",1,,kim,A,\n\"Lee, Bo\",2,,lee,A,EX\n";
    place.write("sheet.csv", sheet).write("class/kimara_1_99_sum.py", SUM_PY);
    place.grade("class class -p sum --roster sheet.csv").exits(0).prints("excused").prints("mean 100.0 ·");
    let page = place.read("results/feedback/2.html");
    assert!(page.contains("Excused") && !page.contains("100</p>") && !page.contains("No program"), "{page}");
    says(&place.read("results/gradebook.csv"), &["\",,excused,,,,,"]);
}

#[test]
fn a_deadline_to_the_second_is_shown_with_seconds() {
    needs!("python3");
    let place = Place::with_sum();
    place.write(
        "assignment.toml",
        "deadline = '2026-09-20 12:00:10'\nlate = { penalty = 10, per = 'once' }\n",
    );
    place.write("class/kim.py", SUM_PY).write("roster.csv", "id,submitted\nkim,2026-09-20 12:00:30\n");
    graded(&place, "class --roster roster.csv");
    let times = "Due 2026-09-20 12:00:10, and handed in 2026-09-20 12:00:30";
    says(&place.read("results/feedback/kim.html"), &[times, "10%, however late"]);
}
