//! Marking by hand, by two people at once.

use super::support::*;

pub const CHECKS: &str = "[[checks]]\nname = 'style'\nmanual = true\npoints = 10\n[[checks]]\nname = 'names'\nmanual = true\npoints = 10";
const KIM: &str = "/assignments/hw1/problems/sum/marking/kim";

#[test]
fn two_markers_lose_nothing() {
    needs!("python3");
    let place = course("", CHECKS);
    let server = Server::start(&place);
    let [kim, assistant, teacher] = ["kim", "ta", "prof"].map(|id| server.token_of(id));
    assert_has(&kim.judged(SUM_PY), json!({"score": null, "so_far": 80}));
    // Both opened the page while it was empty.
    assistant.post(KIM, &[("points-style", "7,5"), ("comment-style", "Too dense")]).has(303);
    teacher.post(KIM, &[("points-names", "10"), ("points-style", "")]).has(303);
    assert_eq!(kim.submission(1)["score"], 97.5);

    let conflict = teacher
        .post(KIM, &[("points-style", "3"), ("comment-names", "Clear"), ("comment", "<b>Well done</b>")]);
    conflict.has(409).shows("someone else has meanwhile saved “7.5”");
    assert_eq!([conflict.value_of("points-style"), conflict.value_of("was-points-style")], ["3", "7.5"]);
    kim.get("/assignments/hw1/feedback")
        .shows("97.5")
        .shows("Too dense")
        .shows("Clear")
        .shows("&lt;b&gt;Well done");
    teacher.post(KIM, &[("points-style", "11"), ("was-points-style", "7.5")]).has(409).shows("from 0 to 10");
    teacher.post(KIM, &[("points-style", "3"), ("was-points-style", "7.5")]).has(303);
    assert_eq!(kim.submission(1)["score"], 93);

    let comment = |marker: &Client, line, text| {
        marker.post("/submissions/1/comments", &[("file", "a.py"), ("line", line), ("text", text)])
    };
    comment(&assistant, "1", "From the assistant").has(303);
    comment(&teacher, "1", "From the teacher").has(303);
    comment(&teacher, "2", "No such line").has(400);
    teacher.post("/submissions/1/comments/1/remove", &[]).has(404);
    kim.get("/submissions/1").shows("From the assistant").shows("From the teacher");
    assistant.post("/submissions/1/comments/1/remove", &[]).has(303);
    kim.get("/submissions/1").lacks("From the assistant");
    teacher
        .get("/changes")
        .shows("Choi Bo (ta)</td><td>hw1</td><td>gave kim 7.5 / 10 for “style” in sum: Too dense");
}

#[test]
fn points_for_an_earlier_program_stand_and_are_flagged_until_saved_again() {
    needs!("python3");
    let place = course("", CHECKS);
    let server = Server::start(&place);
    let (kim, teacher) = (server.token_of("kim"), server.token_of("prof"));
    let (_, _, flag) = (kim.judged(PARTLY_PY), kim.judged(SUM_PY), "the program changed after it was marked");
    teacher.post(&format!("{KIM}?attempt=1"), &[("points-style", "5"), ("points-names", "5")]).has(303);
    assert_eq!(server.term_marks(), "kim=90 lee=0 park=0");
    teacher.get(KIM).shows(flag);
    assert!(student(&server.regraded("hw1", ""), "kim")["flags"].to_string().contains(flag));
    let unchanged =
        ["points-style", "was-points-style", "points-names", "was-points-names"].map(|name| (name, "5"));
    teacher.post(&format!("{KIM}?attempt=2"), &unchanged).has(303);
    teacher.get(KIM).lacks(flag);

    place.write(
        "hw1/assignment.toml",
        place.read("hw1/assignment.toml").replacen("points = 10", "points = 20", 1),
    );
    teacher.wait_for("/", "judged before");
    teacher.post("/assignments/hw1/rejudge", &[]).has(303);
    teacher.wait_for("/assignments/hw1/rejudge", "2 of 2").shows("the mark is then open");
    kim.judged(SUM_PY);
    teacher.get(KIM).shows("it was marked out of 10 and is now worth 20; it had 5").lacks("manual.csv");
    assert_eq!(server.term_marks(), "kim=null lee=0 park=0");
}
