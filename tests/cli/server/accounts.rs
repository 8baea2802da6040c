//! Codes, passwords, sessions and tokens.

use super::support::*;

fn sign_in(client: &Client, id: &str, password: &str) -> Reply {
    client.post("/sign-in", &[("id", id), ("password", password)])
}

fn is_in(client: &Client) -> bool {
    client.get("/api/v1/assignments").status == 200
}

#[test]
fn a_code_works_once_and_no_secret_is_stored() {
    let place = course("", "");
    let server = Server::start(&place);
    let listed = place
        .grade("accounts")
        .exits(0)
        .prints("id,name,role,code")
        .prints("prof,Han Sol,teacher,")
        .stdout
        .clone();
    let code =
        listed.lines().find(|line| line.starts_with("kim,")).unwrap().rsplit(',').next().unwrap().trim();
    let (browser, later_code) = (server.stranger(), server.code_of("kim"));
    let join = |code: &str, new, repeated| {
        browser.post("/join", &[("code", code), ("new", new), ("repeated", repeated)])
    };
    join("AAAA-AAAA-AAAA-AAAA", PASSWORD, PASSWORD).has(403);
    join(code, "short", "short").has(400).shows("at least 10");
    join(code, PASSWORD, "another horse").has(400).shows("differ");
    assert!(!is_in(&browser));
    let joined = join(&code.to_lowercase().replace('-', " "), PASSWORD, PASSWORD);
    assert!(joined.has(303).header("set-cookie").contains("HttpOnly; SameSite=Lax") && is_in(&browser));
    for used in [code, &later_code] {
        join(used, "a thief's own", "a thief's own").has(403);
    }
    assert!(!place.grade("accounts").stdout.contains("kim"));

    let token = place.grade("accounts --token kim").stdout;
    assert_eq!(token.lines().count(), 1);
    let stored = ["grade.db", "grade.db-wal"]
        .map(|name| std::fs::read(place.path("grade-data").join(name)).unwrap())
        .concat();
    let (stored, unused_code) =
        (String::from_utf8_lossy(&stored), listed.trim().rsplit(',').next().unwrap().replace('-', ""));
    assert!(stored.contains("$argon2id$"));
    for secret in
        browser.cookies.borrow().values().map(String::as_str).chain([PASSWORD, token.trim(), &unused_code])
    {
        assert!(!stored.contains(secret), "{secret}");
    }
    for (path, mode) in
        [("grade-data", 0o700), ("grade-data/grade-reports", 0o700), ("grade-data/grade.db", 0o600)]
    {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&place.path(path).metadata().unwrap()) & 0o777, mode);
    }
    place.grade("accounts --token nobody").exits(2).tells("roster.csv has no id `nobody`");
}

#[test]
fn a_session_ends_on_sign_out_on_expiry_on_a_new_password_and_on_a_reset() {
    let place = course("", "");
    let server = Server::start(&place);
    let (first, teacher) = (server.joined("kim"), server.token_of("prof"));
    let stolen = first.clone();
    first.post("/sign-out", &[]).has(303);
    assert!(!is_in(&first) && !is_in(&stolen));

    let signed_in = |password| {
        let client = server.stranger();
        sign_in(&client, " KIM ", password).has(303);
        assert!(is_in(&client));
        client
    };
    let expiring = signed_in(PASSWORD);
    server.database().execute("UPDATE credentials SET expires = expires - 7 * 86400", []).unwrap();
    assert!(!is_in(&expiring));

    let (here, elsewhere, token) = (signed_in(PASSWORD), signed_in(PASSWORD), server.token_of("kim"));
    let change = |old| {
        here.post(
            "/account/password",
            &[("password", old), ("new", "a new password"), ("repeated", "a new password")],
        )
    };
    change("not the old one").has(403);
    change(PASSWORD).has(303);
    assert_eq!([&here, &elsewhere, &token].map(is_in), [true, false, false]);

    let page = here.post("/account/token", &[("password", "a new password")]).has(200).text();
    let own_token = page.split("id=\"token\">").nth(1).unwrap().split('<').next().unwrap();
    let (token, classmate) =
        (server.stranger().with("Authorization", &format!("Bearer {own_token}")), server.joined("lee"));
    assert!(is_in(&token));
    teacher.post("/people/kim/reset", &[]).has(200);
    assert_eq!([&here, &token, &classmate].map(is_in), [false, false, true]);
    sign_in(&here, "kim", "a new password").has(403);
    place.grade("accounts --reset lee").exits(0).prints("lee,Lee Min,student,");
    assert!(!is_in(&classmate));
    teacher.get("/changes").shows("Han Sol (prof)</td><td></td><td>reset the sign-in of kim");
}

#[test]
fn guessing_is_slowed_and_locks_nobody_else_out() {
    let place = course("", "");
    let free_port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut server = Server::of(
        &place,
        &mut place.command(&format!("serve --listen {free_port} --proxy https://judge.example.edu")),
    );
    server.url = format!("http://{free_port}");
    let from = |client: &Client, address| client.with("X-Forwarded-For", address);
    let (own_browser, classmate) = (server.joined("kim"), server.joined("lee"));
    own_browser.post("/sign-out", &[]);
    for id in ["kim", "no such person"] {
        // Only the last address is the proxy's own word.
        let guess = |at| {
            sign_in(&classmate.with("X-Forwarded-For", &format!("10.0.0.{at}, 192.0.2.1")), id, "a guess")
                .status
        };
        assert_eq!(Vec::from_iter((0..7).map(guess)), [403, 403, 403, 403, 403, 429, 429]);
    }
    sign_in(&from(&classmate, "192.0.2.1"), "kim", PASSWORD).has(429).shows("too many");
    sign_in(&from(&own_browser, "192.0.2.1"), "kim", PASSWORD).has(303);
    sign_in(&from(&server.stranger(), "192.0.2.2"), "kim", PASSWORD).has(303);
    let signed_in = sign_in(
        &from(&server.stranger(), "192.0.2.1").with("Origin", "https://judge.example.edu"),
        "lee",
        PASSWORD,
    );
    let cookie = signed_in.has(303).header("set-cookie");
    assert!(cookie.starts_with("__Host-") && cookie.contains("Secure"), "{cookie}");
}

#[test]
fn signing_in_leads_only_to_a_page_of_this_site() {
    let place = course("", "");
    let server = Server::start(&place);
    server.joined("kim");
    assert_eq!(
        server.stranger().get(SUM).header("location"),
        "/sign-in?next=%2Fassignments%2Fhw1%2Fproblems%2Fsum"
    );
    for (next, location) in [
        (SUM, SUM),
        ("//elsewhere.example", "/"),
        ("/\\elsewhere.example", "/"),
        ("/\t/a", "/"),
        ("https://a.example", "/"),
    ] {
        let reply =
            server.stranger().post("/sign-in", &[("id", "kim"), ("password", PASSWORD), ("next", next)]);
        assert_eq!(reply.header("location"), location);
    }
}
