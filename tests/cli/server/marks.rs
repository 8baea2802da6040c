//! The server gives the marks that the command line gives.

use super::marking::CHECKS;
use super::support::*;

#[test]
fn grade_class_and_grade_gradebook_on_the_download_give_the_same_marks() {
    needs!("python3");
    let rules = format!(
        "deadline = '{}'\n[late]\npenalty = 10\n[students.park]\nscore = '+5'\n{CHECKS}",
        in_hours(-30)
    );
    let place = course("", &rules);
    place.write("course.toml", format!("slip_days = 1\n{}", place.read("course.toml")));
    place
        .copy(&place.path("sum"), "build")
        .append("hw1/assignment.toml", "[[problems]]\nproblem = '../build'\nweight = 3\n");
    let people = "id,name,role,team\nkim,Kim Ara,,\nlee,Lee Min,,\npark,Park Jun,,\n.dot,A,,red\nb/c,B,,red\nred,C,,\nprof,Han Sol,teacher,\n";
    place
        .write("roster.csv", people)
        .write("work/src/main.py", "import adding")
        .write("work/src/adding.py", SUM_PY)
        .zip("work.zip", "work");
    let server = Server::start(&place);
    let [kim, lee, park, dot, slash, teacher] =
        ["kim", "lee", "park", ".dot", "b/c", "prof"].map(|id| server.token_of(id));
    let (other, zip) = ("/assignments/hw1/problems/build", std::fs::read(place.path("work.zip")).unwrap());
    // A file's name says nothing here, even if it is another problem's.
    for (client, problem, file, source) in [
        (&kim, SUM, "build.py", SUM_PY.as_bytes()),
        (&kim, other, "work.zip", &zip),
        (&kim, SUM, "notes.txt", b"Sorry"),
        (&lee, SUM, "a.py", SUM_PY.as_bytes()),
        (&lee, SUM, "a.py", PARTLY_PY.as_bytes()),
        (&park, other, "a.py", b"def"),
        (&dot, SUM, "a.py", WRONG_PY.as_bytes()),
        (&slash, SUM, "a.py", SUM_PY.as_bytes()),
        (&teacher, SUM, "a.py", SUM_PY.as_bytes()),
    ] {
        client.result(client.submit(problem, file, source));
    }
    assert_eq!(dot.submission(8)["author"], "b/c");
    for (problem, id) in
        [("sum", "kim"), ("build", "kim"), ("sum", "lee"), ("build", "park"), ("sum", "b%2Fc")]
    {
        let path = format!("/assignments/hw1/problems/{problem}/marking/{id}");
        teacher
            .post(&path, &[("points-style", "10"), ("points-names", "0"), ("comment", &format!("For {id}"))])
            .has(303);
    }
    teacher.post("/assignments/hw1/students/kim/extension", &[("until", &in_hours(1))]).has(303);
    teacher.post("/assignments/hw1/students/.dot/extension", &[("until", &in_hours(-1))]).has(303);
    teacher.post("/assignments/hw1/students/lee/override", &[("problem", "build"), ("score", "50")]).has(303);
    teacher.post("/assignments/hw1/students/red/override", &[("score", "+1")]).has(303);

    let (book, expected) =
        (teacher.get("/api/v1/gradebook").json(), "kim=90 lee=44.83 park=11 .dot=20.25 b/c=20.25 red=1");
    assert_eq!(marks(&teacher.get("/assignments/hw1/report/results.json").json()), expected);
    for flags in ["", "--roster ../roster.csv"] {
        assert_eq!(marks(&server.regraded("hw1", flags)), expected);
        assert_eq!(place.grade("gradebook --json").exits(0).json(), book);
    }
    assert_eq!(marks(&book), "kim=90 lee=45.75 park=11.75 .dot=22.5 b/c=22.5 red=1");
    lee.get("/marks").shows("45.75 / 100");
    place
        .grade("class download.zip download.zip --problem sum")
        .exits(2)
        .tells("is the server's download, and is not the first");
}

#[test]
fn an_extension_costs_nothing_once_the_deadline_has_moved_past_it() {
    needs!("python3");
    let place = course(
        "",
        "deadline = '2020-01-01'\n[late]\npenalty = 10\nper = 'once'\n[students.lee]\ndeadline = '2020-01-02'",
    );
    let server = Server::start(&place);
    server
        .token_of("prof")
        .post("/assignments/hw1/students/kim/extension", &[("until", "2020-01-02")])
        .has(303);
    assert_eq!(["kim", "lee"].map(|id| server.token_of(id).judged(SUM_PY)["score"].clone()), [90, 90]);
    place.write("hw1/assignment.toml", place.read("hw1/assignment.toml").replace("2020-01-01", "2999-01-01"));
    server.token_of("kim").wait_for(SUM, "Due 2999-01-01");
    assert_eq!([server.term_marks(), marks(&server.regraded("hw1", ""))], ["kim=100 lee=100 park=0"; 2]);
}

#[test]
fn the_best_attempt_counts_where_the_assignment_says_so() {
    needs!("python3");
    let place = course("", "attempt = 'best'");
    let server = Server::start(&place);
    let kim = server.token_of("kim");
    assert_eq!(
        [PARTLY_PY, SUM_PY, WRONG_PY].map(|source| kim.judged(source)["score"].clone()),
        [json!(33.33), json!(100), json!(0)]
    );
    kim.get(SUM).shows("#2</a> <span class=\"tag\">counts").shows("Your mark for this problem: 100");
    assert_eq!([server.term_marks(), marks(&server.regraded("hw1", ""))], ["kim=100 lee=0 park=0"; 2]);
}

#[test]
fn a_graders_results_are_compared_across_the_class_as_at_the_command_line() {
    if !has_full_sandbox() {
        return;
    }
    let place = course("", "");
    place
        .copy(&crate::graders::with_autograder().path("sum"), "grader")
        .write("hw1/assignment.toml", "[[problems]]\nproblem = '../grader'");
    let server = Server::start(&place);
    // The grader stops early for the first, and reports 2 points of 2.
    let clients = [("kim", "broken"), ("lee", SUM_PY), ("park", WRONG_PY)].map(|(id, source)| {
        let client = server.token_of(id);
        client.result(client.submit("/assignments/hw1/problems/grader", "calc.py", source));
        client
    });
    assert_eq!([server.term_marks(), marks(&server.regraded("hw1", ""))], ["kim=20 lee=100 park=50"; 2]);
    assert_eq!(clients[0].submission(1)["score"], 20);
    clients[2].get("/submissions/3").lacks("unseen");
}

#[test]
fn an_assignment_that_was_graded_at_the_command_line_keeps_its_marks() {
    needs!("python3");
    let place = course("[[assignments]]\nfolder = 'hw2'", "");
    place
        .write("hw2/assignment.toml", place.read("hw1/assignment.toml"))
        .write("class/kim.py", SUM_PY)
        .write("class/lee.py", PARTLY_PY);
    Run::of(place.command("class ../class --roster ../roster.csv").current_dir(place.path("hw2"))).exits(0);
    let server = Server::start(&place);
    let kim = server.token_of("kim");
    kim.judged(SUM_PY);
    assert_eq!(server.term_marks(), "kim=100 lee=16.67 park=0");
    kim.get("/marks").shows("100 / 100").lacks("Lee");

    // One hand-in here must not turn the others' marks from elsewhere into 0.
    kim.result(kim.submit("/assignments/hw2/problems/sum", "a.py", SUM_PY));
    assert_eq!(server.term_marks(), "kim=100 lee=null park=null");
    server.token_of("ta").get("/gradebook").shows("other results in hw2/results/results.json");
    server.regraded("hw2", "--drop-absent");
    assert_eq!(server.term_marks(), "kim=100 lee=0 park=0");
}

#[test]
fn a_course_systems_sheet_is_filled_in_for_an_assignment_and_for_the_term() {
    needs!("python3");
    let place = course("", "");
    let server = Server::start(&place);
    let assistant = server.token_of("ta");
    server.token_of("kim").judged(PARTLY_PY);
    let sheet =
        [("grades.csv", &b"id,name,HW,Total\nkim,Kim Ara,,\nlee,Lee Min,,\nguest,Only Here,9,9\n"[..])];
    let filled = assistant.upload("/assignments/hw1/upload", &[("column", "HW"), ("out_of", "30")], &sheet);
    filled.has(200).shows("kim,Kim Ara,10,").shows("lee,Lee Min,0,").shows("guest,Only Here,9,9");
    assistant
        .upload("/gradebook-upload", &[("column", "Total")], &sheet)
        .has(200)
        .shows("kim,Kim Ara,,33.33");
    assistant
        .upload("/gradebook-upload", &[("column", "Totl")], &sheet)
        .has(400)
        .shows("sheet.csv has no single column `Totl`")
        .lacks("grade-data");
    assistant.get("/gradebook/gradebook.csv").shows("kim,Kim Ara,33.33");
    assert!(assistant.get("/gradebook/gradebook.xlsx").bytes.starts_with(b"PK"));
}
