//! The JSON API, its document, and what it refuses.

use super::support::*;
use std::collections::BTreeSet;

const SUBMISSIONS: &str = "/api/v1/assignments/{assignment}/problems/{problem}/submissions";

/// The fields that a schema lists, with their own schemas.
fn properties(document: &Value, schema: &Value) -> serde_json::Map<String, Value> {
    let parts = schema["allOf"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|part| properties(document, resolved(document, part)));
    parts.flatten().chain(schema["properties"].as_object().cloned().unwrap_or_default()).collect()
}

fn resolved<'a>(document: &'a Value, schema: &'a Value) -> &'a Value {
    schema["$ref"].as_str().map_or(schema, |path| document.pointer(&path[1..]).unwrap())
}

fn assert_fits(document: &Value, schema: &Value, value: &Value) {
    let schema = resolved(document, schema);
    let kinds: &[&str] = match value {
        Value::Null => &["null"],
        Value::Bool(_) => &["boolean"],
        Value::Number(number) if number.is_i64() => &["integer", "number"],
        Value::Number(_) => &["number"],
        Value::String(_) => &["string"],
        Value::Array(_) => &["array"],
        Value::Object(_) => &["object"],
    };
    assert!(
        schema["type"].is_null() || kinds.iter().any(|kind| schema["type"].to_string().contains(kind)),
        "{value} is no {schema}"
    );
    assert!(
        schema["enum"].as_array().is_none_or(|allowed| allowed.contains(value)),
        "{value} is not in {schema}"
    );
    for item in value.as_array().into_iter().flatten().filter(|_| !schema["items"].is_null()) {
        assert_fits(document, &schema["items"], item);
    }
    let listed = properties(document, schema);
    for (name, field) in value.as_object().into_iter().flatten() {
        assert_fits(
            document,
            listed.get(name).unwrap_or_else(|| panic!("the document lacks `{name}`")),
            field,
        );
    }
    for name in schema["required"].as_array().into_iter().flatten() {
        assert!(value.get(name.as_str().unwrap()).is_some(), "{value} lacks {name}");
    }
}

#[test]
fn the_openapi_document_has_exactly_the_routes_and_their_answers() {
    needs!("python3");
    let place = course(
        "opens = '2020-01-01'\ncloses = '2999-01-01'\nmax_attempts = 1",
        "deadline = '2020-02-01'\n[late]\npenalty = 1\nmax = 10",
    );
    let server = Server::start(&place);
    let (kim, teacher, document) = (
        server.token_of("kim"),
        server.token_of("prof"),
        server.stranger().get("/api/v1/openapi.json").json(),
    );
    let mut described = BTreeSet::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        described.extend(
            methods
                .as_object()
                .unwrap()
                .keys()
                .filter(|key| *key != "parameters")
                .map(|method| format!("{method} {path}")),
        );
    }
    let routes = grade::server::routes().into_iter().filter(|route| route.path.starts_with("/api/"));
    assert_eq!(
        described,
        BTreeSet::from_iter(routes.map(|route| format!(
            "{} {}",
            route.method.as_str().to_lowercase(),
            route.path
        )))
    );

    let receipt = kim.try_submit(SUM, "a.py", SUM_PY);
    let (address, early) = (receipt.header("location").to_owned(), kim.get(receipt.header("location")));
    assert_has(
        &kim.result(1),
        json!({"verdict": "AC", "score": 90, "late_penalty": 10, "language": "python3", "author": "kim"}),
    );
    let listed = kim.get("/api/v1/assignments");
    assert_has(
        &listed.json()["assignments"][0],
        json!({"opens": "2020-01-01T00:00:00+09:00", "closes": "2999-01-01T23:59:59+09:00"}),
    );
    for (method, path, reply, status) in [
        ("post", SUBMISSIONS, receipt, 201),
        ("post", SUBMISSIONS, kim.try_submit(SUM, "a.py", SUM_PY), 403),
        ("post", SUBMISSIONS, server.stranger().try_submit(SUM, "a.py", SUM_PY), 401),
        ("get", SUBMISSIONS, kim.get(&format!("/api/v1{SUM}/submissions")), 200),
        ("get", "/api/v1/submissions/{submission}", early, 200),
        ("get", "/api/v1/submissions/{submission}", kim.get(&address), 200),
        ("get", "/api/v1/submissions/{submission}", kim.get("/api/v1/submissions/x"), 404),
        ("get", "/api/v1/assignments", listed, 200),
        ("get", "/api/v1/gradebook", teacher.get("/api/v1/gradebook"), 200),
        ("get", "/api/v1/gradebook", kim.get("/api/v1/gradebook"), 403),
    ] {
        let schema = &document["paths"][path][method]["responses"][status.to_string()]["content"]["application/json"]
            ["schema"];
        assert!(schema.is_object(), "{method} {path} has no answer {status}");
        assert_fits(&document, schema, &reply.has(status).json());
    }
}

#[test]
fn a_bad_upload_is_refused_with_its_cause_and_keeps_nothing() {
    needs!("python3");
    let place = course("", "");
    let server = Server::start(&place);
    let (kim, path) = (server.token_of("kim"), format!("/api/v1{SUM}/submissions"));
    let names = Vec::from_iter((0..101).map(|number| format!("{number}.py")));
    let many = Vec::from_iter(names.iter().map(|name| (&**name, &b"1"[..])));
    for (reply, status, code) in [
        (kim.upload(&path, &[], &[]), 400, "no-file"),
        (kim.upload(&path, &[("file", SUM_PY)], &[]), 400, "bad-part"),
        (kim.with("Content-Type", "application/json").send("POST", &path, b"{}".into()), 400, "malformed"),
        (
            kim.with("Content-Type", "multipart/form-data; boundary=a").send(
                "POST",
                &path,
                b"--a\r\ncut".into(),
            ),
            400,
            "malformed",
        ),
        (kim.upload(&path, &[], &[("a.py", b"1"), ("./a.py", b"2")]), 400, "file-twice"),
        (kim.upload(&path, &[], &[("a", b"1"), ("a/b.py", b"2")]), 400, "file-twice"),
        (kim.try_submit(SUM, "..", "1"), 400, "bad-file-name"),
        (kim.try_submit(SUM, &"a".repeat(256), "1"), 400, "bad-file-name"),
        (kim.upload(&path, &[], &many), 413, "too-many-files"),
        (kim.try_submit(SUM, "a.py", vec![b'#'; (8 << 20) + 1]), 413, "too-large"),
        (kim.try_submit(SUM, "a.py", vec![b'#'; 20 << 20]), 413, "too-large"),
    ] {
        assert_eq!(reply.has(status).json()["code"], code);
    }
    assert_eq!(kim.get(&path).json()["submissions"], json!([]));

    let id = kim.submit(SUM, "../../escaped.py", SUM_PY);
    assert_verdict(&kim.result(id), "AC");
    let download = kim.get(&format!("/submissions/{id}/files/escaped.py"));
    assert!(download.shows(SUM_PY).header("content-disposition").starts_with("attachment"));
    assert!(!place.files("..").iter().any(|file| file.contains("escaped.py") && !file.starts_with("cache/")));
    server.database().execute("UPDATE submissions SET bytes = 256 << 20", []).unwrap();
    assert_eq!(kim.try_submit(SUM, "a.py", SUM_PY).has(413).json()["code"], "storage-used");
}

#[test]
fn hand_ins_are_taken_within_the_times_and_attempts_that_the_course_allows() {
    needs!("python3");
    let place = course(
        &format!("closes = '{}'\nmax_attempts = 2", in_hours(-1)),
        &format!("deadline = '{}'", in_hours(-2)),
    );
    let server = Server::start(&place);
    let [kim, lee, teacher] = ["kim", "lee", "prof"].map(|id| server.token_of(id));
    assert_eq!(kim.try_submit(SUM, "a.py", SUM_PY).has(403).json()["code"], "closed");
    assert_verdict(&teacher.judged(SUM_PY), "AC");
    let extend = |until: &str| teacher.post("/assignments/hw1/students/kim/extension", &[("until", until)]);
    extend(&in_hours(-3)).has(400).shows("must be later");
    extend("soon").has(400);
    extend(&in_hours(1)).has(303);
    lee.try_submit(SUM, "a.py", SUM_PY).has(403);

    assert_has(&kim.judged(PARTLY_PY), json!({"verdict": "WA", "score": 33.33, "late_penalty": null}));
    let notes = kim.result(kim.submit(SUM, "notes.pdf", "%PDF"));
    assert_has(&notes, json!({"verdict": null, "score": null}));
    kim.get("/submissions/3").shows("This used no attempt").shows("notes.pdf");
    kim.trial(SUM, SUM_PY, None).shows("맞았습니다!!");
    assert_eq!(server.term_marks(), "kim=33.33 lee=0 park=0");

    let racers = [(); 6]
        .map(|()| kim.clone())
        .map(|kim| std::thread::spawn(move || kim.try_submit(SUM, "a.py", SUM_PY).status));
    let mut statuses = racers.map(|racer| racer.join().unwrap());
    statuses.sort();
    assert_eq!(statuses, [201, 403, 403, 403, 403, 403]);
    kim.get(SUM).shows("You have used all your attempts");
}
