//! A course in a folder, its running server, and clients for it.

pub use crate::support::*;
pub use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::process::Command;

pub const WRONG_PY: &str = "print(3)\n";
/// It passes one secret test of three.
pub const PARTLY_PY: &str = "print(int(input().split()[0]))\n";
pub const PASSWORD: &str = "correct horse";
pub const SUM: &str = "/assignments/hw1/problems/sum";
pub const ROSTER: &str =
    "id,name,role\nkim,Kim Ara,\nlee,Lee Min,\npark,Park Jun,\nprof,Han Sol,teacher\nta,Choi Bo,assistant\n";

/// Holds a course whose `hw1` has the problem `sum`. `entry` and `assignment` are further lines for its two files.
pub fn course(entry: &str, assignment: &str) -> Place {
    let place = Place::with_sum();
    let head = "format = 1\ntitle = 'Programming 1'\nroster = 'roster.csv'\ntime_zone = 'Asia/Seoul'";
    place
        .write("course.toml", format!("{head}\n[[assignments]]\nfolder = 'hw1'\n{entry}\n"))
        .write("roster.csv", ROSTER);
    place.write("hw1/assignment.toml", format!("{assignment}\n[[problems]]\nproblem = '../sum'\n"));
    place
}

/// The course's local time, so many hours from now.
pub fn in_hours(hours: i64) -> String {
    let time = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(hours);
    jiff::tz::TimeZone::get("Asia/Seoul").unwrap().to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
}

pub struct Server<'a> {
    pub place: &'a Place,
    pub process: Background,
    pub url: String,
}

impl<'a> Server<'a> {
    pub fn start(place: &'a Place) -> Server<'a> {
        Server::of(place, &mut place.command("serve --listen 127.0.0.1:0"))
    }

    pub fn of(place: &'a Place, command: &mut Command) -> Server<'a> {
        let mut process = Background::of(command);
        wait_until("the server prints its URL", || {
            process.stdout().contains('\n') || process.child.try_wait().unwrap().is_some()
        });
        let url = process.stdout().lines().next().unwrap_or_else(|| panic!("{}", process.stderr())).into();
        Server { place, process, url }
    }

    pub fn stranger(&self) -> Client {
        Client::of(&self.url)
    }

    pub fn token_of(&self, id: &str) -> Client {
        self.stranger().with(
            "Authorization",
            &format!("Bearer {}", self.place.grade(&format!("accounts --token {id}")).exits(0).stdout.trim()),
        )
    }

    pub fn code_of(&self, id: &str) -> String {
        let listed = self.place.grade("accounts --json").exits(0).json();
        listed["accounts"].as_array().unwrap().iter().find(|row| row["id"] == id).unwrap()["code"]
            .as_str()
            .unwrap()
            .into()
    }

    /// A browser in which the person has chosen `PASSWORD`.
    pub fn joined(&self, id: &str) -> Client {
        let client = self.stranger();
        client
            .post("/join", &[("code", &self.code_of(id)), ("new", PASSWORD), ("repeated", PASSWORD)])
            .has(303);
        client
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.place.path("grade-data/grade.db")).unwrap()
    }

    /// Such as "kim=100 lee=null".
    pub fn term_marks(&self) -> String {
        marks(&self.token_of("prof").get("/api/v1/gradebook").has(200).json())
    }

    /// What `grade class` makes of an assignment's download, in its folder.
    pub fn regraded(&self, assignment: &str, flags: &str) -> Value {
        let download = self.token_of("prof").get(&format!("/api/v1/assignments/{assignment}/hand-ins"));
        self.place.write("download.zip", &download.has(200).bytes);
        let mut command = self.place.command(&format!("class ../download.zip --json {flags}"));
        Run::of(command.current_dir(self.place.path(assignment))).exits(0).json()
    }
}

#[derive(Clone)]
pub struct Client {
    url: String,
    headers: Vec<(String, String)>,
    pub cookies: RefCell<BTreeMap<String, String>>,
}

pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub bytes: Vec<u8>,
}

impl Client {
    pub fn of(url: &str) -> Client {
        Client { url: url.into(), headers: Vec::new(), cookies: RefCell::default() }
    }

    pub fn with(&self, header: &str, value: &str) -> Client {
        let mut client = self.clone();
        client.headers.push((header.into(), value.into()));
        client
    }

    /// The same client for a server that has started again on another port.
    pub fn at(&self, server: &Server) -> Client {
        Client { url: server.url.clone(), ..self.clone() }
    }

    /// Gives the answer before its body is read.
    pub fn open(&self, method: &str, path: &str, body: Vec<u8>) -> ureq::http::Response<ureq::Body> {
        let patience = Some(std::time::Duration::from_secs(120));
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_global(patience);
        let mut request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let cookies =
            Vec::from_iter(self.cookies.borrow().iter().map(|(name, value)| format!("{name}={value}")));
        for (name, value) in self.headers.iter().chain(&[("Cookie".into(), cookies.join("; "))]) {
            request = request.header(name, value);
        }
        config.build().new_agent().run(request.body(body).unwrap()).unwrap()
    }

    pub fn send(&self, method: &str, path: &str, body: Vec<u8>) -> Reply {
        let (head, mut body) = self.open(method, path, body).into_parts();
        for cookie in head.headers.get_all("set-cookie") {
            let (name, value) = cookie.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
            self.cookies.borrow_mut().insert(name.into(), value.into());
        }
        Reply { status: head.status.as_u16(), headers: head.headers, bytes: body.read_to_vec().unwrap() }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, Vec::new())
    }

    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        let escaped = |text| percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC);
        let body = Vec::from_iter(
            fields.iter().map(|(name, value)| format!("{}={}", escaped(name), escaped(value))),
        )
        .join("&");
        self.send_as("application/x-www-form-urlencoded", path, body.into())
    }

    pub fn upload(&self, path: &str, fields: &[(&str, &str)], files: &[(&str, &[u8])]) -> Reply {
        let of_fields = fields.iter().map(|(name, value)| (format!("name=\"{name}\""), value.as_bytes()));
        let of_files =
            files.iter().map(|(name, bytes)| (format!("name=\"file\"; filename=\"{name}\""), *bytes));
        let mut body = Vec::new();
        for (names, bytes) in of_fields.chain(of_files) {
            body.extend(
                [
                    format!("--fence\r\nContent-Disposition: form-data; {names}\r\n\r\n").as_bytes(),
                    bytes,
                    b"\r\n",
                ]
                .concat(),
            );
        }
        self.send_as("multipart/form-data; boundary=fence", path, [&body[..], b"--fence--\r\n"].concat())
    }

    fn send_as(&self, kind: &str, path: &str, body: Vec<u8>) -> Reply {
        let typed = self.with("Content-Type", kind);
        let reply = typed.send("POST", path, body);
        self.cookies.swap(&typed.cookies);
        reply
    }

    /// `problem` is a path such as `SUM`.
    pub fn try_submit(&self, problem: &str, file: &str, source: impl AsRef<[u8]>) -> Reply {
        self.upload(&format!("/api/v1{problem}/submissions"), &[], &[(file, source.as_ref())])
    }

    #[track_caller]
    pub fn submit(&self, problem: &str, file: &str, source: impl AsRef<[u8]>) -> i64 {
        self.try_submit(problem, file, source).has(201).json()["id"].as_i64().unwrap()
    }

    pub fn submission(&self, id: i64) -> Value {
        self.get(&format!("/api/v1/submissions/{id}")).has(200).json()
    }

    pub fn result(&self, id: i64) -> Value {
        wait_until("it is judged", || self.submission(id)["status"] == "done");
        self.submission(id)
    }

    /// Hands a Python program in for `SUM`, and waits for its result.
    #[track_caller]
    pub fn judged(&self, source: &str) -> Value {
        self.result(self.submit(SUM, "a.py", source))
    }

    /// Runs a Python program on the samples or on an input, and gives the page of the result.
    pub fn trial(&self, problem: &str, source: &str, input: Option<&str>) -> Reply {
        let fields =
            [("on", if input.is_some() { "input" } else { "samples" }), ("input", input.unwrap_or_default())];
        self.upload(&format!("{problem}/trial"), &fields, &[("a.py", source.as_bytes())]).has(303);
        self.get("/trial/progress").shows("event: done");
        self.get("/trial")
    }

    #[track_caller]
    pub fn wait_for(&self, path: &str, words: &str) -> Reply {
        wait_until(&format!("{path} shows `{words}`"), || self.get(path).text().contains(words));
        self.get(path)
    }
}

impl Reply {
    /// With a page's character references read.
    pub fn text(&self) -> String {
        let text = String::from_utf8_lossy(&self.bytes);
        text.replace("&#x2f;", "/").replace("&#x27;", "'").replace("&quot;", "\"")
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes).unwrap_or_else(|_| panic!("not JSON: {}", self.text()))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The value of a page's input of this name.
    pub fn value_of(&self, name: &str) -> String {
        self.text()
            .split(&format!("name=\"{name}\" value=\""))
            .nth(1)
            .unwrap()
            .split('"')
            .next()
            .unwrap()
            .into()
    }

    #[track_caller]
    pub fn has(&self, status: u16) -> &Reply {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    #[track_caller]
    pub fn shows(&self, words: &str) -> &Reply {
        assert!(self.text().contains(words), "no `{words}` in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn lacks(&self, words: &str) -> &Reply {
        assert!(!self.text().contains(words), "`{words}` is in:\n{}", self.text());
        self
    }
}
