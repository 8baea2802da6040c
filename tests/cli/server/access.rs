//! Walks every route as every role. The rules are written out here a second time, so a new route fails until it has one.

use super::support::*;
use std::collections::BTreeSet;

/// Each route; what fills its `{item}`; who may use it (nobody, student, assistant, teacher); and the status that they
/// get, or 0 where that differs among them.
const RULES: &[(&str, &str, &str, u16)] = &[
    ("GET /static/{item}", "style.css", "nsat", 200),
    ("GET /sign-in", "", "nsat", 200),
    ("POST /sign-in", "", "nsat", 403),
    ("GET /join", "", "nsat", 200),
    ("POST /join", "", "nsat", 403),
    ("GET /start", "", "nsat", 0),
    ("POST /sign-out", "", "nsat", 303),
    ("GET /account", "", "sat", 200),
    ("POST /account/password", "", "sat", 403),
    ("POST /account/token", "", "sat", 403),
    ("GET /", "", "sat", 200),
    ("GET /marks", "", "sat", 0),
    ("GET /assignments/{assignment}", "", "sat", 200),
    ("GET /assignments/{assignment}/feedback", "", "sat", 200),
    ("GET /assignments/{assignment}/problems/{problem}", "", "sat", 200),
    ("GET /assignments/{assignment}/problems/{problem}/statement.pdf", "", "sat", 200),
    ("GET /assignments/{assignment}/problems/{problem}/pictures/{item}", "0", "sat", 200),
    ("GET /assignments/{assignment}/problems/{problem}/starter/{*item}", "a.py", "sat", 200),
    ("POST /assignments/{assignment}/problems/{problem}/submissions", "", "st", 400),
    ("POST /assignments/{assignment}/problems/{problem}/trial", "", "st", 400),
    ("GET /trial", "", "st", 200),
    ("GET /trial/progress", "", "st", 200),
    ("GET /submissions/{submission}", "", "sat", 200),
    ("GET /submissions/{submission}/progress", "", "sat", 200),
    ("GET /submissions/{submission}/files/{*item}", "a.py", "sat", 200),
    ("POST /submissions/{submission}/hunt", "", "st", 303),
    ("GET /assignments/{assignment}/class", "", "at", 200),
    ("GET /assignments/{assignment}/class/revision", "", "at", 200),
    ("GET /assignments/{assignment}/report/{*item}", "report.html", "at", 200),
    ("GET /assignments/{assignment}/students", "", "at", 200),
    ("GET /assignments/{assignment}/students/{person}", "", "at", 200),
    ("GET /assignments/{assignment}/problems/{problem}/marking/{person}", "", "at", 200),
    ("POST /assignments/{assignment}/problems/{problem}/marking/{person}", "", "at", 303),
    ("POST /submissions/{submission}/comments", "", "at", 303),
    ("POST /submissions/{submission}/comments/{item}/remove", "99", "at", 404),
    ("GET /assignments/{assignment}/hand-ins.zip", "", "at", 200),
    ("POST /assignments/{assignment}/upload", "", "at", 400),
    ("GET /gradebook", "", "at", 200),
    ("GET /gradebook/{item}", "gradebook.csv", "at", 200),
    ("POST /gradebook-upload", "", "at", 400),
    ("GET /changes", "", "at", 200),
    ("POST /assignments/{assignment}/students/{person}/extension", "", "t", 303),
    ("POST /assignments/{assignment}/students/{person}/override", "", "t", 303),
    ("GET /assignments/{assignment}/rejudge", "", "t", 200),
    ("POST /assignments/{assignment}/rejudge", "", "t", 303),
    ("POST /assignments/{assignment}/rejudge/apply", "", "t", 409),
    ("POST /assignments/{assignment}/rejudge/discard", "", "t", 303),
    ("GET /people", "", "t", 200),
    ("POST /people/{person}/reset", "", "t", 200),
    ("GET /api/v1/openapi.json", "", "nsat", 200),
    ("GET /api/v1/assignments", "", "sat", 200),
    ("GET /api/v1/assignments/{assignment}/problems/{problem}/submissions", "", "sat", 200),
    ("POST /api/v1/assignments/{assignment}/problems/{problem}/submissions", "", "st", 400),
    ("GET /api/v1/submissions/{submission}", "", "sat", 200),
    ("GET /api/v1/assignments/{assignment}/hand-ins", "", "at", 200),
    ("GET /api/v1/gradebook", "", "at", 200),
];

/// Each form gets these, so that a request which got through would change something.
const FIELDS: [(&str, &str); 6] = [
    ("score", "77"),
    ("until", "2999-01-01"),
    ("comment", "Hello"),
    ("file", "a.py"),
    ("line", "1"),
    ("text", "Hello"),
];

#[test]
fn every_route_has_a_rule() {
    let routes = BTreeSet::from_iter(
        grade::server::routes().iter().map(|route| format!("{} {}", route.method, route.path)),
    );
    assert_eq!(routes, BTreeSet::from_iter(RULES.iter().map(|rule| rule.0.to_owned())));
}

struct Names {
    assignment: &'static str,
    submission: i64,
}

fn visit(client: &Client, (route, item, ..): &(&str, &str, &str, u16), names: &Names) -> Reply {
    let (method, path) = route.split_once(' ').unwrap();
    let path =
        path.replace("{assignment}", names.assignment).replace("{submission}", &names.submission.to_string());
    let path = path
        .replace("{problem}", "sum")
        .replace("{person}", "lee")
        .replace("{item}", item)
        .replace("{*item}", item);
    let reply = if method == "GET" { client.get(&path) } else { client.post(&path, &FIELDS) };
    assert!(
        !reply.header("content-security-policy").is_empty()
            && reply.header("x-content-type-options") == "nosniff",
        "{route}"
    );
    reply
}

fn all_data(server: &Server) -> Vec<i64> {
    let tables = ["credentials", "submissions", "drafts", "decisions", "hand_marks", "comments", "changes"];
    Vec::from(tables.map(|table| {
        server.database().query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    }))
}

#[test]
fn each_role_reaches_what_its_rule_says_and_nothing_else() {
    needs!("python3");
    let place = course("hunt = true\n[[assignments]]\nfolder = 'exam'", "deadline = '2998-01-01'");
    place.write("exam/assignment.toml", place.read("hw1/assignment.toml")).write("sum/starter/a.py", "pass");
    place.write("sum/statement.md", "![](a.png)").write("sum/a.png", "png").write("sum/statement.pdf", "pdf");
    let server = Server::start(&place);
    let [student, other, assistant, teacher] = ["kim", "lee", "ta", "prof"].map(|id| server.token_of(id));
    let own = Names { assignment: "hw1", submission: student.judged(SUM_PY)["id"].as_i64().unwrap() };
    let foreign = Names { assignment: "hw1", submission: other.judged(SUM_PY)["id"].as_i64().unwrap() };
    let unopened = Names {
        assignment: "exam",
        submission: student.submit("/assignments/exam/problems/sum", "a.py", SUM_PY),
    };
    student.result(unopened.submission);
    for solver in [&student, &teacher] {
        solver.trial(SUM, SUM_PY, None);
    }
    place.append("course.toml", "opens = '2999-01-01'");
    wait_until("the exam is hidden", || student.get("/assignments/exam").status == 404);

    let (stranger, before) = (server.stranger(), all_data(&server));
    let roles = [('n', &stranger), ('s', &student), ('a', &assistant), ('t', &teacher)];
    let missing = Names { assignment: "nothing", submission: 999 };
    for rule @ &(route, _, allowed, _) in RULES {
        for (letter, client) in roles.iter().filter(|(letter, _)| !allowed.contains(*letter)) {
            let is_page = route.starts_with("GET") && !route.contains("/api/");
            let refusal = match letter {
                'n' if is_page => 303,
                'n' => 401,
                _ => 403,
            };
            for names in [&own, &foreign, &unopened, &missing] {
                let reply = visit(client, rule, names);
                assert_eq!(reply.status, refusal, "{route} as {letter}");
                assert!(refusal != 303 || reply.header("location").starts_with("/sign-in?"), "{route}");
            }
        }
        let hidden = [(&foreign, "{submission}"), (&unopened, "{submission}"), (&unopened, "{assignment}")];
        for (names, _) in
            hidden.iter().filter(|(_, parameter)| allowed.contains('s') && route.contains(parameter))
        {
            let [real, unreal] = [*names, &missing].map(|names| visit(&student, rule, names));
            assert_eq!((real.status, real.text()), (404, unreal.text()), "{route}");
        }
        if route.starts_with("POST") {
            for (header, value) in
                [("Origin", "https://elsewhere.example"), ("Origin", "null"), ("Sec-Fetch-Site", "same-site")]
            {
                visit(&teacher.with(header, value), rule, &own).has(403).shows("another site");
            }
        }
    }
    assert_eq!(all_data(&server), before);

    for rule @ &(route, _, allowed, status) in RULES {
        for (letter, client) in roles.iter().filter(|(letter, _)| allowed.contains(*letter)) {
            let status = match (route, letter) {
                ("GET /start", 'n') => 403,
                ("GET /start", _) => 303,
                ("GET /marks", 's') => 200,
                ("GET /marks", _) => 404,
                _ => status,
            };
            let reply = visit(client, rule, &own);
            assert_eq!(reply.status, status, "{route} as {letter}: {}", reply.text());
            reply.lacks("Baekjoon").lacks("백준");
            if *letter == 's' {
                reply.lacks("exam<").lacks("exam:").lacks("\"exam").lacks("Lee Min");
            }
        }
    }
}
