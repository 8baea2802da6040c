//! Edits to a course while it is served.

use super::support::*;

#[test]
fn an_edit_is_taken_up_and_a_broken_one_keeps_the_last_good_course() {
    needs!("python3");
    let place = course("", "title = 'First'");
    let server = Server::start(&place);
    let (kim, teacher) = (server.token_of("kim"), server.token_of("prof"));
    let good = place.read("hw1/assignment.toml");
    place.write("hw1/assignment.toml", good.replace("First", "Second"));
    kim.wait_for("/", "Second");

    place.write("hw1/assignment.toml", good.replace("title", "titel"));
    teacher
        .wait_for("/", "the last good course is still served")
        .shows("hw1/assignment.toml:1: unknown key `titel`");
    server.process.wait_for("unknown key `titel`");
    kim.get("/").shows("Second").lacks("titel");
    assert_verdict(&kim.judged(SUM_PY), "AC");

    // This fault is in a file that no good course has had.
    place
        .write("hw1/assignment.toml", &good)
        .write("hw2/assignment.toml", "[[problems]]\nproblem = '../nothing'");
    place.append("course.toml", "[[assignments]]\nfolder = 'hw2'\n");
    teacher.wait_for("/", "../nothing");
    place.write("hw2/assignment.toml", good.replace("First", "Third"));
    kim.wait_for("/", "Third");
    teacher.get("/").lacks("last good course");

    place.write("roster.csv", ROSTER.replace("kim,Kim Ara", "new,New Student"));
    wait_until("kim is out", || kim.get("/api/v1/assignments").status == 401);
    assert_verdict(&server.token_of("new").judged(SUM_PY), "AC");
    teacher.get("/").shows("hand-ins by kim, whom the roster no longer has");
    assert_eq!(marks(&server.regraded("hw1", "")), "new=100 lee=0 park=0 kim=100");
}

#[test]
fn while_a_problems_folder_is_away_hand_ins_are_still_taken() {
    needs!("python3");
    let place = course("", "");
    let server = Server::start(place.write("sum/statement.md", "Add them."));
    let (kim, teacher) = (server.token_of("kim"), server.token_of("prof"));
    kim.judged(WRONG_PY);
    std::fs::rename(place.path("sum"), place.path("moved")).unwrap();
    teacher.wait_for("/", "the last good course is still served");
    kim.get(SUM).has(200).shows("You can still hand in").shows("id=\"solution\"");
    // Tests as small as these are held in memory.
    assert_verdict(&kim.judged(SUM_PY), "AC");
    std::fs::rename(place.path("moved"), place.path("sum")).unwrap();
    kim.wait_for(SUM, "Add them.");
}

#[test]
fn a_judge_error_uses_no_attempt_and_is_judged_again_once_mended() {
    needs!("python3");
    let place = course("max_attempts = 1", "");
    place.write("sum/reference.py", WRONG_PY);
    let server = Server::start(&place);
    let (kim, teacher) = (server.token_of("kim"), server.token_of("prof"));
    for source in [PARTLY_PY, SUM_PY] {
        assert_has(&kim.judged(source), json!({"verdict": "JE", "score": null}));
    }
    kim.get("/submissions/2").shows("This used no attempt").lacks("reference");
    kim.trial(SUM, SUM_PY, None).shows("costs you nothing").lacks("reference");
    teacher.get("/").shows("the reference solution of sum, fails").shows("attempts with a judge error: 2");
    assert_eq!(server.term_marks(), "kim=null lee=0 park=0");

    place.write("sum/reference.py", SUM_PY);
    wait_until("both are judged", || kim.submission(2)["verdict"] == "AC");
    assert_eq!(server.term_marks(), "kim=100 lee=0 park=0");

    place.write("sum/reference.py", "def");
    teacher.wait_for("/", "the last good course is still served").shows("does not compile");
    assert_verdict(&server.token_of("lee").judged(SUM_PY), "AC");
}

#[test]
fn a_mended_test_moves_no_mark_until_its_rejudge_is_seen_and_applied() {
    needs!("python3");
    let place = course("", "");
    place.write("sum/tests/secret/1.out", "10\n");
    let server = Server::start(&place);
    let [kim, lee, teacher] = ["kim", "lee", "prof"].map(|id| server.token_of(id));
    let (_, _, page) = (kim.judged(SUM_PY), lee.judged(PARTLY_PY), "/assignments/hw1/rejudge");
    place.write("sum/tests/secret/1.out", "15\n");
    teacher.wait_for("/", "judged before its tests or rules changed: 2");
    let rejudged = |count: usize| {
        teacher.post(page, &[]).has(303);
        teacher.wait_for(page, &format!("judged again: {count} of {count}"))
    };
    rejudged(2).shows("66.67</td><td class=\"numeric\">100").shows("test secret/1 went from AC to WA");
    teacher.post(&format!("{page}/discard"), &[]).has(303);
    let seen = rejudged(2).value_of("seen");
    assert_eq!(server.term_marks(), "kim=66.67 lee=66.67 park=0");

    lee.judged(SUM_PY);
    teacher.post(&format!("{page}/apply"), &[("seen", &seen)]).has(409);
    teacher.post(&format!("{page}/apply"), &[("seen", &teacher.get(page).value_of("seen"))]).has(303);
    assert_eq!(server.term_marks(), "kim=100 lee=100 park=0");
    assert_eq!(lee.submission(2)["score"], 33.33);
    teacher.get("/").lacks("judged before");
    teacher.get("/changes").shows("moved the mark of kim from 66.67 to 100").shows("Han Sol");
}

#[test]
fn a_roster_that_excel_has_saved_keeps_each_students_work() {
    needs!("python3");
    let place = course("", "");
    place.write("roster.csv", ROSTER.replace("kim,", "007,"));
    let server = Server::start(&place);
    let student = server.token_of("007");
    student.judged(SUM_PY);
    place.write(
        "roster.csv",
        format!(
            "\u{feff}{}",
            ROSTER.replace("kim,Kim Ara", "7,김아라").replace(',', ";").replace('\n', "\r\n")
        ),
    );
    student.wait_for("/", "김아라");
    assert_eq!(server.term_marks(), "7=100 lee=0 park=0");
    student.get("/marks").shows("100 / 100");
}

#[test]
fn an_edit_to_the_teams_holds_only_for_work_that_is_not_begun() {
    needs!("python3");
    let place =
        course("[[assignments]]\nfolder = 'hw2'", "[[checks]]\nname = 'style'\nmanual = true\npoints = 10");
    let roster = |[kim, lee, park, new]: [&str; 4]| {
        format!("id,role,team\nkim,,{kim}\nlee,,{lee}\npark,,{park}\nnew,,{new}\nprof,teacher,\n")
    };
    place
        .write("hw2/assignment.toml", "[[problems]]\nproblem = '../sum'")
        .write("roster.csv", roster(["red", "red", "", ""]));
    let server = Server::start(&place);
    let [kim, lee, park, new, teacher] = ["kim", "lee", "park", "new", "prof"].map(|id| server.token_of(id));
    kim.judged(SUM_PY);
    park.judged(WRONG_PY);
    for id in ["lee", "park"] {
        teacher.post(&format!("{SUM}/marking/{id}"), &[("points-style", "10")]).has(303);
    }
    place.write("roster.csv", roster(["blue", "", "blue", "red"]));
    teacher.wait_for("/", "hw1: kim, lee, park, new keep the team");
    park.result(park.submit("/assignments/hw2/problems/sum", "a.py", SUM_PY));
    assert_eq!(server.term_marks(), "kim=100 lee=50 park=55 new=0");
    assert_eq!(marks(&server.regraded("hw1", "--roster ../roster.csv")), "kim=100 lee=100 park=10 new=0");
    let sees = |client: &Client| [1, 2, 3].map(|id| client.get(&format!("/submissions/{id}")).status == 200);
    assert_eq!(
        [&kim, &lee, &park, &new].map(sees),
        [[true, false, true], [true, false, false], [false, true, true], [false; 3]]
    );
}

#[test]
fn no_role_is_guessed_and_no_edit_leaves_a_course_without_its_teacher() {
    let place = course("closes = '2998-01-01'", "deadline = '2999-01-01'");
    let server = Server::start(&place);
    let teacher = server.token_of("prof");
    teacher.get("/").shows("hw1 closes at 2998-01-01 23:59, before its deadline");
    place.write("roster.csv", ROSTER.replace("assistant", "Tutor"));
    teacher.wait_for("/", "ta has the role `Tutor`");
    place.write("roster.csv", ROSTER.replace("teacher", "Student"));
    teacher.wait_for("/", "still served. The roster has no teacher");
}

#[test]
fn a_course_that_cannot_be_served_is_refused_with_its_cause() {
    needs!("pytest");
    let place = course("", "");
    place.write("roster.csv", format!("{ROSTER}KIM,Kim Again,assistant\n"));
    place.grade("serve --listen 0").exits(2).tells("roster.csv lists KIM twice");
    place.write("roster.csv", ROSTER).grade("new units --template pytest").exits(0);
    std::fs::remove_file(place.path("units/reference.py")).unwrap();
    place.write("hw1/assignment.toml", "[[problems]]\nproblem = '../units'");
    place.grade("serve --listen 0").exits(2).tells("units has no reference solution");
}
