//! What was accepted is never lost.

use super::support::*;

#[test]
fn after_kill_9_queued_work_is_judged_with_its_first_time() {
    needs!("c");
    let (place, name) = (course("", ""), unique_name("served"));
    let server = Server::start(&place);
    let kim = server.token_of("kim");
    let receipts = [900, 1, 2].map(|pause| kim.try_submit(SUM, "a.c", sleeper(&name, pause)).json());
    wait_until("the first is running", || processes_named(&name) > 0);
    assert_eq!(kim.submission(3)["status"], "queued");
    drop(server);

    let server = Server::start(&place);
    place.grade("serve --listen 0").exits(2).tells("another grade serve is using grade-data");
    let kim = kim.at(&server);
    for receipt in receipts {
        assert_has(
            &kim.result(receipt["id"].as_i64().unwrap()),
            json!({"verdict": "AC", "received": receipt["received"]}),
        );
    }
    assert_eq!(server.term_marks(), "kim=100 lee=0 park=0");
}

#[test]
fn a_backup_made_while_it_runs_restores_everything() {
    needs!("python3");
    let place = course("", "");
    place.grade("backup --out early.db").exits(2).tells("there is no grade-data/grade.db");
    let server = Server::start(&place);
    let (kim, teacher) = (server.joined("kim"), server.token_of("prof"));
    kim.judged(PARTLY_PY);
    teacher.post("/assignments/hw1/students/lee/override", &[("score", "40")]).has(303);
    place.grade("backup --out copy.db").exits(0).prints("copy.db holds 1 hand-in");
    place.grade("backup --out copy.db").exits(2).tells("exists already");
    kim.judged(SUM_PY);
    drop(server);

    let restore = "-c 'mv grade-data grade-data.old && install -D -m 600 copy.db grade-data/grade.db'";
    Run::of(&mut place.command_of("sh", restore)).exits(0);
    let server = Server::start(&place);
    assert_eq!(server.term_marks(), "kim=33.33 lee=40 park=0");
    let kim = server.stranger();
    kim.post("/sign-in", &[("id", "kim"), ("password", PASSWORD)]).has(303);
    kim.get("/submissions/1/files/a.py").shows(PARTLY_PY);
}

#[test]
fn data_of_version_1_opens_whole() {
    let place = Place::new();
    place.copy(&repository("tests/released/server"), "").write("grade-data/grade.db", "");
    let database = rusqlite::Connection::open(place.path("grade-data/grade.db")).unwrap();
    database.execute_batch(&place.read("version-1.sql")).unwrap();
    let server = Server::start(&place);
    assert_eq!(server.term_marks(), "kim=97 lee=5");
    let (kim, teacher) = (server.stranger(), server.token_of("prof"));
    kim.post("/sign-in", &[("id", "kim"), ("password", PASSWORD)]).has(303);
    kim.get("/submissions/1")
        .shows("ZeroDivisionError")
        .shows("An input that breaks your program")
        .shows("at line 2");
    kim.get("/submissions/2").shows("맞았습니다!!").shows("On this line").shows("Tidy");
    kim.get("/assignments/hw1").shows("2999-01-01").shows("Well done");
    teacher.get("/submissions/3").shows("No program found").shows("notes.txt");
    teacher.get("/changes").shows("gave kim until 2999-01-01 23:59").lacks("web-change");
}

#[test]
fn data_that_is_newer_or_damaged_is_refused_and_left_alone() {
    let place = course("", "");
    place.grade("accounts").exits(0);
    rusqlite::Connection::open(place.path("grade-data/grade.db"))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    place.grade("serve --listen 0").exits(2).tells("grade.db: this grade reads data up to version 1, not 99");
    let garbage = "no database ".repeat(100);
    place.write("grade-data/grade.db", &garbage).grade("serve --listen 0").exits(2).tells("restore a backup");
    assert_eq!(place.read("grade-data/grade.db"), garbage);
}

#[test]
fn a_full_disk_refuses_clearly_and_loses_nothing() {
    needs!("python3");
    let (place, flags) = (course("", ""), if rustix::process::geteuid().is_root() { "-m" } else { "-rm" });
    if !place
        .command_of("unshare", &format!("{flags} mount -t tmpfs disk hw1"))
        .output()
        .is_ok_and(|run| run.status.success())
    {
        return skip("a file system cannot be mounted here");
    }
    let script = "mkdir grade-data && mount -t tmpfs -o size=2m disk grade-data && $GRADE accounts --token kim > token \
        && exec $GRADE serve --listen 0";
    let server =
        Server::of(&place, place.command_of("unshare", flags).args(["sh", "-c", script]).env("GRADE", GRADE));
    let kim = server.stranger().with("Authorization", &format!("Bearer {}", place.read("token").trim()));
    kim.judged(SUM_PY);
    // The server's own view of the folder.
    let filler = format!("/proc/{}/cwd/grade-data/filler", server.process.child.id());
    assert!(std::fs::write(&filler, vec![1; 2 << 20]).is_err());
    let refusal = kim.try_submit(SUM, "a.py", format!("{WRONG_PY}#{}", "x".repeat(100_000)));
    refusal.has(507).shows("disk is full, so nothing was saved");
    server.process.wait_for("the disk of the server's data is full");
    assert_eq!(
        kim.get(&format!("/api/v1{SUM}/submissions")).json()["submissions"].as_array().unwrap().len(),
        1
    );
    kim.get("/submissions/1").has(200).shows("맞았습니다!!");
    std::fs::remove_file(filler).unwrap();
    assert_verdict(&kim.judged(WRONG_PY), "WA");
}
