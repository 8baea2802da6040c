//! `grade serve`, on loopback. The people in these tests are made up.

mod access;
mod accounts;
mod api;
mod browser;
mod course_edits;
mod durability;
mod marking;
mod marks;
mod network;
mod queue;
mod secrets;
mod support;

use support::*;

/// `place` holds what a reader of docs/serving.md has made, and restored.
pub fn assert_serves_the_manuals_course(place: &Place) {
    needs!("python3");
    // The page's deadline will pass one day.
    for file in ["course.toml", "hw1/assignment.toml"] {
        place.write(file, place.read(file).replace("2030", "2999"));
    }
    let server = Server::start(place);
    let student = server.joined("ara");
    assert_has(
        &student.result(student.submit("/assignments/hw1/problems/sums", "a.py", SUM_PY)),
        json!({"verdict": "AC", "so_far": 90}),
    );
    assert_eq!(server.process.stderr(), "");
}
