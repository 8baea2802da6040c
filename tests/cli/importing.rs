//! `grade import`: problems from Competitive Companion and from cph.

use crate::support::*;
use serde_json::{Value, json};
use std::io::{Read, Write};

fn sent(name: &str) -> Value {
    json!({
        "name": name, "group": "Some Judge - Round 1", "url": format!("https://judge.example.org/{}", name.len()),
        "memoryLimit": 128, "timeLimit": 1500, "tests": [{"input": "1 2\n", "output": "3\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "x", "size": 2},
    })
}

fn in_folder(place: &Place, folder: &str, line: &str) -> Run {
    Run::of(place.command(line).current_dir(place.path(folder)))
}

#[test]
fn a_file_becomes_a_folder_with_limits_samples_and_the_template() {
    let place = Place::new();
    place.write("config/grade/template.c", SUM_C).write("p.json", sent("A. Plus").to_string());
    place.grade("import p.json --out round").exits(0).prints("grade main.c");
    let judgement = in_folder(&place, "round/a-plus", "main.c --json").json();
    assert_has(&judgement, json!({"verdict": "AC", "time_limit_ms": 1500, "memory_limit_kb": 128 << 10}));
    assert_eq!(judgement["caveat"], "only the samples");

    place.write("round/a-plus/main.c", "mine").grade("import p.json --out round").exits(0).prints("already");
    assert_eq!(place.read("round/a-plus/main.c"), "mine");
    place.write("bad.json", "{}").grade("import bad.json --out round").exits(2).tells("bad.json");
}

#[test]
fn cphs_tests_are_judged_where_they_are_and_after_an_import() {
    let place = Place::new();
    place.write("a.c", SUM_C).write(".cph/.a.c_1f.prob", sent("Plus").to_string());
    place.grade("a.c").exits(0).prints("1/1 tests · limits 1.5 s, 128 MB");
    place.grade("import .cph/.a.c_1f.prob --out .").exits(0);
    place.grade("a.c --problem plus").exits(0);
}

#[test]
fn a_collection_lends_its_programs_to_the_same_problem() {
    let (place, mut problem) = (Place::with_collection(), sent("Plus"));
    problem["url"] = "https://www.acmicpc.net/problem/4242".into();
    place.write("p.json", problem.to_string()).grade("import p.json --out .").exits(0);
    place.write("4242-plus/a.c", SUM_C.replace("a + b", "a > 6 ? 0 : a + b"));
    in_folder(&place, "4242-plus", "a.c").exits(0);
    place.grade("collection add theirs").exits(0);
    in_folder(&place, "4242-plus", "a.c").exits(1).prints("not the judge's own tests");
    assert_eq!(in_folder(&place, "4242-plus", "hunt a.c --json").json()["input"], "7 0\n");
    // The collection's answers stay hidden, like the problem's own.
    let answer = place.path("theirs/testcase/boj/4242/testcase_sample_1.out");
    place.write("4242-plus/b.c", format!("int answer =\n#include {answer:?}\n;\n{SUM_C}"));
    let judgement = in_folder(&place, "4242-plus", "b.c --json").json();
    assert!(judgement["verdict"] == "CE" || judgement["sandbox"] == "none", "{judgement:#}");
}

#[test]
fn the_listener_takes_a_contest_and_nothing_that_a_page_could_send() {
    let place = Place::new();
    let listener = Background::of(&mut place.command("import --listen --port 0 --out round"));
    listener.wait_for("Ctrl-C");
    let port: u16 = listener.stderr().split([' ', '.']).find_map(|word| word.parse().ok()).unwrap();
    let status = |headers: &str, body: &Value| {
        let (mut stream, mut reply) =
            (std::net::TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
        let headers = headers.replace("LENGTH", &body.to_string().len().to_string()).replace("; ", "\r\n");
        stream.write_all(format!("POST / HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply[9..12].to_owned()
    };
    let usual = "Host: localhost; Content-Type: application/json; Content-Length: LENGTH";
    let mut with_path = sent("File");
    with_path["input"] = json!({"type": "file", "fileName": "../x"});
    for (headers, body, wanted) in [
        (format!("{usual}; Origin: https://page.example.org"), sent("Page"), "403"),
        (format!("{usual}; Origin: null"), sent("Page"), "403"),
        (usual.replace("localhost", "page.example.org"), sent("Page"), "403"),
        (usual.replace("application/json", "text/plain"), sent("Page"), "415"),
        (usual.replace("LENGTH", "99999999999"), sent("Page"), "413"),
        (usual.into(), with_path, "400"),
        (format!("{usual}; Origin: chrome-extension://abc"), sent("A. Plus"), "200"),
        (usual.into(), sent("../../B"), "200"),
        (usual.into(), sent("A: plus!"), "200"),
    ] {
        assert_eq!(status(&headers, &body), wanted, "{headers}");
    }
    let manifests = Vec::from_iter(place.files("").into_iter().filter(|name| name.ends_with(".toml")));
    assert_eq!(
        manifests,
        ["round/a-plus/problem.toml", "round/a-plus-2/problem.toml", "round/b/problem.toml"]
    );
}
