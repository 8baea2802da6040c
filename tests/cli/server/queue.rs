//! Students take turns, and queues and streams have limits.

use super::support::*;
use std::io::{BufRead, BufReader};

#[test]
fn a_flood_of_endless_loops_holds_up_only_its_author() {
    needs!("python3");
    let place = course("", "");
    place.write("sum/problem.toml", "[limits]\ntime = 50");
    let server = Server::start(&place);
    let [flooder, kim] = ["lee", "kim"].map(|id| server.token_of(id));
    let endless = "import time\nwhile True: time.sleep(1)";
    let ids = Vec::from_iter((0..100).map(|_| flooder.submit(SUM, "a.py", endless)));
    let refusal = flooder.try_submit(SUM, "a.py", endless);
    assert_eq!(
        (refusal.has(429).json()["code"].as_str(), refusal.header("retry-after")),
        (Some("too-many-waiting"), "10")
    );
    assert_has(&flooder.submission(ids[3]), json!({"status": "queued", "place": 3}));
    flooder.get("/submissions/4").shows("number 3 in the queue");

    let follow = |id: i64| flooder.open("GET", &format!("/submissions/{id}/progress"), Vec::new());
    let mut streams = Vec::from_iter(ids[..8].iter().map(|id| follow(*id)));
    assert_eq!(follow(ids[8]).status(), 429);
    let mut events = BufReader::new(streams[0].body_mut().as_reader()).lines();
    assert!(events.any(|line| line.unwrap() == "data: 채점 중 (0%) Judging"));
    drop(events);
    drop(streams);
    wait_until("a closed stream has made room", || follow(ids[8]).status() == 200);

    let id = kim.submit(SUM, "a.py", SUM_PY);
    wait_until("the other student's turn has begun", || kim.submission(id)["status"] != "queued");
    assert_eq!([0, 1].map(|at| flooder.submission(ids[at])["status"].clone()), ["running", "queued"]);
    assert_eq!(server.term_marks(), "kim=null lee=null park=0");
}

#[test]
fn a_header_is_precompiled_once_four_students_use_it_and_never_for_one() {
    needs!("cpp");
    let place = course("", "");
    let server = Server::start(&place);
    let hand_in = |(number, id): (usize, &str)| {
        let (client, source) =
            (server.token_of(id), format!("#include <cstdio>\nint own = {number};\n{SUM_C}"));
        assert_verdict(&client.result(client.submit(SUM, "a.cpp", source)), "AC");
        crate::shortcuts::is_cached(&place, "headers.h.gch")
    };
    let authors = ["kim", "kim", "kim", "lee", "park", "prof"].into_iter().enumerate();
    assert_eq!(Vec::from_iter(authors.map(hand_in)), [false, false, false, false, false, true]);
}
