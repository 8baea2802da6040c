//! Every route, and who may use it. `access.rs` adds the rule for each thing that a path names.

use super::access::Who::{self, Anyone, SignedIn, Solvers, Staff, Teachers};
use super::api;
use super::pages::{
    assets, assignment, decisions, downloads, home, marking, people, problem, rejudge, report, sign_in,
    submission, term, trial,
};
use super::refusal::Answer;
use super::visit::Visit;
use axum::http::Method;

type Handler = fn(&Visit) -> Answer;

#[derive(Clone)]
pub struct Route {
    pub method: Method,
    pub path: &'static str,
    pub(super) who: Who,
    pub(super) handler: Handler,
    pub(super) hashes_password: bool,
}

fn get(path: &'static str, who: Who, handler: Handler) -> Route {
    Route { method: Method::GET, path, who, handler, hashes_password: false }
}

fn post(path: &'static str, who: Who, handler: Handler) -> Route {
    Route { method: Method::POST, ..get(path, who, handler) }
}

fn post_password(path: &'static str, who: Who, handler: Handler) -> Route {
    Route { hashes_password: true, ..post(path, who, handler) }
}

#[rustfmt::skip]
pub fn routes() -> Vec<Route> {
    vec![
        get("/static/{item}", Anyone, assets::show),
        get("/sign-in", Anyone, sign_in::show),
        post_password("/sign-in", Anyone, sign_in::with_password),
        get("/join", Anyone, sign_in::show_join),
        post_password("/join", Anyone, sign_in::with_code),
        get("/start", Anyone, sign_in::with_link),
        post("/sign-out", Anyone, sign_in::sign_out),
        get("/account", SignedIn, sign_in::show_account),
        post_password("/account/password", SignedIn, sign_in::change_password),
        post_password("/account/token", SignedIn, sign_in::make_token),

        get("/", SignedIn, home::show),
        get("/marks", SignedIn, term::show_own),
        get("/assignments/{assignment}", SignedIn, assignment::show),
        get("/assignments/{assignment}/feedback", SignedIn, assignment::show_feedback),
        get("/assignments/{assignment}/problems/{problem}", SignedIn, problem::show),
        get("/assignments/{assignment}/problems/{problem}/statement.pdf", SignedIn, problem::send_pdf),
        get("/assignments/{assignment}/problems/{problem}/pictures/{item}", SignedIn, problem::send_picture),
        get("/assignments/{assignment}/problems/{problem}/starter/{*item}", SignedIn, problem::send_starter),
        post("/assignments/{assignment}/problems/{problem}/submissions", Solvers, problem::submit),
        post("/assignments/{assignment}/problems/{problem}/trial", Solvers, trial::start),
        get("/trial", Solvers, trial::show),
        get("/trial/progress", Solvers, trial::follow),
        get("/submissions/{submission}", SignedIn, submission::show),
        get("/submissions/{submission}/progress", SignedIn, submission::follow),
        get("/submissions/{submission}/files/{*item}", SignedIn, submission::send_file),
        post("/submissions/{submission}/hunt", Solvers, submission::hunt),

        get("/assignments/{assignment}/class", Staff, report::show),
        get("/assignments/{assignment}/class/revision", Staff, report::send_revision),
        get("/assignments/{assignment}/report/{*item}", Staff, report::send_file),
        get("/assignments/{assignment}/students", Staff, decisions::show_class),
        get("/assignments/{assignment}/students/{person}", Staff, decisions::show_student),
        get("/assignments/{assignment}/problems/{problem}/marking/{person}", Staff, marking::show),
        post("/assignments/{assignment}/problems/{problem}/marking/{person}", Staff, marking::save),
        post("/submissions/{submission}/comments", Staff, marking::add_comment),
        post("/submissions/{submission}/comments/{item}/remove", Staff, marking::remove_comment),
        get("/assignments/{assignment}/hand-ins.zip", Staff, downloads::of_hand_ins),
        post("/assignments/{assignment}/upload", Staff, downloads::of_assignments_upload),
        get("/gradebook", Staff, term::show_gradebook),
        get("/gradebook/{item}", Staff, downloads::of_gradebook),
        post("/gradebook-upload", Staff, downloads::of_terms_upload),
        get("/changes", Staff, people::show_changes),

        post("/assignments/{assignment}/students/{person}/extension", Teachers, decisions::extend),
        post("/assignments/{assignment}/students/{person}/override", Teachers, decisions::set_score),
        get("/assignments/{assignment}/rejudge", Teachers, rejudge::show),
        post("/assignments/{assignment}/rejudge", Teachers, rejudge::start),
        post("/assignments/{assignment}/rejudge/apply", Teachers, rejudge::apply),
        post("/assignments/{assignment}/rejudge/discard", Teachers, rejudge::discard),
        get("/people", Teachers, people::show),
        post("/people/{person}/reset", Teachers, people::reset),

        get("/api/v1/openapi.json", Anyone, api::describe),
        get("/api/v1/assignments", SignedIn, api::list_assignments),
        get("/api/v1/assignments/{assignment}/problems/{problem}/submissions", SignedIn, api::list_submissions),
        post("/api/v1/assignments/{assignment}/problems/{problem}/submissions", Solvers, api::submit),
        get("/api/v1/submissions/{submission}", SignedIn, api::show_submission),
        get("/api/v1/assignments/{assignment}/hand-ins", Staff, downloads::of_hand_ins),
        get("/api/v1/gradebook", Staff, api::show_gradebook),
    ]
}
