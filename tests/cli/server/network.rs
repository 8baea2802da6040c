//! Where the server listens, and what it needs before it starts.

use super::support::*;
use std::io::Write;
use std::process::Stdio;

#[test]
fn it_starts_only_with_a_sandbox_and_beyond_loopback_only_with_protection_or_consent() {
    let place = course("", "");
    place.grade("serve --listen 0 --sandbox none").exits(3).tells("does not start without a sandbox");
    // This address is kept for examples, so no machine has it and nothing is ever offered on it.
    place
        .grade("serve --listen 192.0.2.1:8137")
        .exits(2)
        .tells("unencrypted")
        .tells("--plain-http-exposes-passwords");
    for flags in ["--plain-http-exposes-passwords", "--proxy https://judge.example.edu"] {
        place
            .grade(&format!("serve --listen 192.0.2.1:8137 {flags}"))
            .exits(2)
            .tells("cannot listen on 192.0.2.1:8137");
    }
    place.grade("serve --proxy http://judge.example.edu").exits(2).tells("expected an https address");
    place.grade("serve --listen 0 --tls-cert roster.csv --tls-key roster.csv").exits(2).tells("roster.csv");
    assert!(!place.path("grade-data").exists());

    let server = Server::start(&place);
    assert!(server.url.starts_with("http://127.0.0.1:") && server.process.stdout().lines().count() == 1);
    server.stranger().with("Host", "rebound.example").get("/sign-in").has(421).shows("--proxy");
    server.stranger().with("Host", "localhost:1").get("/sign-in").has(200);
    server.stranger().post("/sign-in", &[("id", &"x".repeat(9000))]).has(413);
}

#[test]
fn it_speaks_https_with_its_own_certificate() {
    if !has_command("openssl") {
        return;
    }
    let place = course("", "");
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost";
    Run::of(&mut place.command_of("openssl", request)).exits(0);
    let server =
        Server::of(&place, &mut place.command("serve --listen 0 --tls-cert cert.pem --tls-key key.pem"));
    let address = server.url.strip_prefix("https://").unwrap();
    let mut client = place.command_of(
        "openssl",
        &format!("s_client -quiet -CAfile cert.pem -verify_return_error -connect {address}"),
    );
    let mut client =
        client.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    client
        .stdin
        .take()
        .unwrap()
        .write_all(b"GET /sign-in?lang=ko HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        .unwrap();
    let reply = String::from_utf8(client.wait_with_output().unwrap().stdout).unwrap();
    assert!(
        reply.starts_with("HTTP/1.1 200") && reply.contains("로그인") && reply.contains("Secure"),
        "{reply}"
    );
}

#[cfg(feature = "cluster")]
#[test]
fn with_nats_the_workers_judge() {
    needs!("python3");
    let Some(nats) = crate::nats::Server::start("-js") else { return };
    let (place, worker) = (course("", ""), crate::nats::Worker::start(&nats));
    let server = Server::of(&place, &mut place.command(&format!("serve --listen 0 --nats {}", nats.url())));
    let sent = [("kim", SUM_PY), ("lee", PARTLY_PY), ("park", "def")].map(|(id, source)| {
        let client = server.token_of(id);
        (client.submit(SUM, "a.py", source), client)
    });
    assert_eq!(sent.map(|(id, client)| client.result(id)["verdict"].clone()), ["AC", "WA", "CE"]);
    assert_eq!(server.term_marks(), "kim=100 lee=33.33 park=0");
    wait_until("the worker has told of each", || worker.jobs_done() == 3);
    server.token_of("kim").trial(SUM, SUM_PY, Some("20 22")).shows("42");
    wait_until("no queue is left", || nats.streams().is_empty());
}
