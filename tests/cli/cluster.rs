//! `grade worker` and `--nats`, with a real server.

use crate::nats::{Client, Server, Worker};
use crate::support::*;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use rustix::process::Signal;
use serde_json::{Value, json};

macro_rules! server {
    ($flags:expr) => {
        match Server::start($flags) {
            Some(server) => server,
            None => return,
        }
    };
}

/// Students whose right programs sleep on each of the five tests.
fn slow_class(name: &str, students: usize, milliseconds: u32) -> Place {
    let place = Place::with_sum();
    for number in 0..students {
        place.write(&format!("class/s{number}.c"), format!("{}// {number}", sleeper(name, milliseconds)));
    }
    place
}

fn start_class(place: &Place, server: &Server, flags: &str) -> Background {
    Background::of(&mut place.command(&format!("class class -p sum --json --nats {} {flags}", server.url())))
}

fn results(run: &Run) -> Vec<Value> {
    let students = run.json()["students"].as_array().unwrap().clone();
    assert!(students.iter().all(|student| student["results"].as_array().unwrap().len() == 1));
    students.iter().map(|student| student["results"][0].clone()).collect()
}

#[track_caller]
fn assert_all_accepted(run: &Run, students: usize) {
    assert_eq!(
        Vec::from_iter(results(run.exits(0)).iter().map(|result| result["verdict"].clone())),
        vec!["AC"; students]
    );
}

/// Less what differs between any two runs.
fn steady(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.retain(|key, _| {
                !["time_ms", "memory_kb", "stderr", "worker", "toolchain"].contains(&key.as_str())
            });
            fields.values_mut().for_each(|field| *field = steady(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = steady(item.take())),
        _ => {}
    }
    value
}

#[test]
fn workers_give_a_class_the_results_of_a_local_run_and_leave_nothing_behind() {
    let (server, place) = (server!("-js"), slow_class("plain", 4, 100));
    place.write("class/wrong.c", SUM_C.replace("a + b", "a * b")).write("class/broken.c", "oops");
    place.write("class/crash.c", "int main(void) { return 3; }").test("sum/tests/secret/empty", "0 0\n", "");
    let workers = [Worker::start(&server), Worker::start(&server)];
    let remote = start_class(&place, &server, "").finish();
    let local = place.grade("class class -p sum --json --out local");
    assert_eq!(steady(remote.exits(0).json()), steady(local.json()));
    let names = std::collections::HashSet::<String>::from_iter(
        results(&remote).iter().map(|result| result["worker"].to_string()),
    );
    assert!(
        names.len() == 2 && results(&remote).iter().all(|result| result["toolchain"].is_string()),
        "{names:?}"
    );
    assert_eq!(server.streams(), [""; 0]);

    let jobs_done = || workers.iter().map(Worker::jobs_done).sum::<usize>();
    start_class(&place, &server, "").finish().exits(0);
    assert_eq!(jobs_done(), 7, "nothing changed, so nothing is judged again");
    start_class(&place, &server, "--fresh").finish().exits(0);
    assert_eq!(jobs_done(), 14);
}

#[test]
fn checkers_interactors_groups_and_drivers_travel_with_a_problem() {
    needs!("python3");
    let (server, place) = (server!("-js"), Place::new());
    let _worker = Worker::start(&server);
    place.grade("new checked --template checker").exits(0);
    place.grade("new talk --template interactive").exits(0);
    place.write("scored/problem.yaml", "type: scoring\n").write("scored/.timelimit", "1");
    place.write("scored/data/secret/testdata.yaml", "accept_score: 0.1\nrange: 0 +inf\n");
    place.test("scored/data/secret/1", "1 2\n", "3\n").test("scored/data/secret/2", "2 2\n", "4\n");
    place.write("scored/include/c/add.h", "#define ADD a + b");
    place.write(
        "scored/submissions/accepted/a.c",
        format!("#include \"add.h\"\n{}", SUM_C.replace("a + b", "ADD")),
    );
    let remote = place.grade(&format!("verify checked talk scored --json --nats {}", server.url()));
    assert!(remote.exits(0).json()["problems"][1]["solutions"][0]["judgement"]["worker"].is_string());
    assert_eq!(steady(remote.json()), steady(place.grade("verify checked talk scored --json").json()));
}

#[test]
fn each_kind_of_homework_travels_with_its_problem() {
    needs!("python3", "c", "pytest", "junit5", "rust");
    let (server, place) = (server!("-js"), Place::new());
    let _worker = Worker::start(&server);
    let kinds = "function pytest unittest junit cargo command prompts course-build checks";
    kinds.split(' ').for_each(|kind| _ = place.grade(&format!("new {kind} --template {kind}")).exits(0));
    let remote = place.grade(&format!("verify {kinds} --json --nats {}", server.url())).exits(0).json();
    for problem in remote["problems"].as_array().unwrap() {
        let solutions = problem["solutions"].as_array().unwrap();
        assert!(
            solutions.len() > 1
                && solutions.iter().all(|solution| solution["judgement"]["worker"].is_string()),
            "{problem:#}"
        );
    }
}

#[test]
fn a_killed_workers_job_goes_to_one_that_joins_later_and_a_long_job_keeps_its_lease() {
    let (server, name) = (server!("-js"), unique_name("lease"));
    let (place, first) = (slow_class(&name, 1, 1700), Worker::start(&server));
    let class = start_class(&place, &server, "");
    wait_until("the job runs", || processes_named(&name) > 0);
    drop(first);
    wait_until("its program is gone", || processes_named(&name) == 0);
    class.wait_for("no worker is connected");
    let workers = [Worker::start(&server), Worker::start(&server)];
    let mut most_at_once = 0;
    wait_until("the job is done", || {
        most_at_once = processes_named(&name).max(most_at_once);
        workers.iter().any(|worker| worker.jobs_done() > 0)
    });
    assert_eq!(most_at_once, 1);
    assert_all_accepted(&class.finish(), 1);
}

#[test]
fn a_job_that_keeps_killing_workers_is_a_judge_error_but_one_that_is_given_back_is_not() {
    let (server, name) = (server!("-js"), unique_name("poison"));
    let place = slow_class(&name, 1, 60_000);
    let class = start_class(&place, &server, "--time-limit 100");
    let take_and_end = |signal| {
        let worker = Worker::start(&server);
        wait_until("the job runs", || processes_named(&name) > 0);
        worker.process.signal(signal);
        assert_eq!(worker.process.finish().status, (signal == Signal::TERM).then_some(0));
        wait_until("its program is gone", || processes_named(&name) == 0);
    };
    [Signal::TERM, Signal::KILL, Signal::KILL, Signal::KILL].into_iter().for_each(take_and_end);
    let _last = Worker::start(&server);
    let run = class.finish();
    assert!(results(run.exits(3))[0]["message"].to_string().contains("3 workers took this job"), "{run:?}");
}

#[test]
fn a_run_outlives_the_server_even_if_that_loses_everything() {
    let mut server = server!("-js");
    let (place, worker) = (slow_class("restart", 8, 100), Worker::start(&server));
    let class = start_class(&place, &server, "");
    for (done, is_lost) in [(1, false), (4, true)] {
        wait_until("some jobs are done", || worker.jobs_done() >= done);
        server.kill();
        if is_lost {
            class.wait_for("is gone; waiting");
            server.lose_everything();
        }
        server.resume();
    }
    assert_all_accepted(&class.finish(), 8);
    assert_eq!(server.streams(), [""; 0]);
}

#[test]
fn a_restarted_coordinator_goes_on_and_its_dead_run_is_cleared_away() {
    let server = server!("-js");
    let (place, worker) = (slow_class("again", 6, 100), Worker::start(&server));
    let killed = start_class(&place, &server, "");
    wait_until("three jobs are done", || worker.jobs_done() >= 3);
    drop(killed);
    assert_all_accepted(&start_class(&place, &server, "").finish(), 6);
    assert!(worker.jobs_done() <= 8, "{}", worker.process.stderr());
    wait_until("the server is empty", || server.streams().is_empty());
}

#[test]
fn two_teachers_take_turns() {
    let server = server!("-js");
    let (large, small, worker) =
        (slow_class("large", 12, 200), slow_class("small", 2, 0), Worker::start(&server));
    let mut first = start_class(&large, &server, "");
    wait_until("the first class is under way", || worker.jobs_done() > 0);
    assert_all_accepted(&start_class(&small, &server, "").finish(), 2);
    assert!(first.child.try_wait().unwrap().is_none());
    assert_all_accepted(&first.finish(), 12);
}

#[test]
fn a_worker_takes_only_what_it_can_judge_as_the_teacher_would() {
    let (server, place) = (server!("-js"), slow_class("able", 1, 0));
    place.write("class/z.cpp", SUM_C);
    for (rows, cause) in [
        ("languages.cpp.tools.cxx.find = ['no-such-tool']", "C++17 is not installed"),
        ("languages.cpp.values.standard = 'gnu++11'", "defines `cpp` differently"),
    ] {
        let own = Place::new();
        own.write("config/grade/languages.toml", rows);
        let _worker = Worker::in_place(own, &format!("--nats {}", server.url()));
        let run = start_class(&place, &server, "").finish();
        let results = results(run.exits(3).tells(cause).tells("waiting up to 10 s"));
        assert_eq!([&results[0]["verdict"], &results[1]["verdict"]], ["AC", "JE"]);
    }
    let _unconfined = Worker::in_place(Place::new(), &format!("--nats {} --sandbox none", server.url()));
    start_class(&place, &server, "--nats-wait 5 --sandbox restricted")
        .finish()
        .exits(3)
        .tells("its sandbox is `none`");
}

#[test]
fn a_worker_that_breaks_gives_its_jobs_to_the_others() {
    let (server, place, own) = (server!("-js"), slow_class("sick", 4, 0), Place::new());
    let compiler = own
        .write("tools/bin/cc", "#!/bin/sh\ntest -e \"$0.broken\" || exec /usr/bin/cc \"$@\"")
        .path("tools/bin/cc");
    own.write("config/grade/languages.toml", format!("languages.c.tools.cc.find = [{compiler:?}]"));
    let _sick = Worker::in_place(own, &format!("--nats {}", server.url()));
    assert_all_accepted(&start_class(&place, &server, "").finish(), 4);
    std::fs::write(compiler.with_extension("broken"), "").unwrap();
    let class = start_class(&place, &server, "--fresh");
    class.wait_for("no worker can judge c");
    let _sound = Worker::start(&server);
    assert_all_accepted(&class.finish(), 4);
}

#[test]
fn a_worker_that_may_not_take_jobs_says_so() {
    let place = slow_class("denied", 1, 0);
    let users = "{user: a, password: a}, {user: b, password: b, permissions: {publish: {deny: ['$JS.API.CONSUMER.>']}}}";
    place.write("nats.conf", format!("authorization {{ users: [{users}] }}"));
    let server = server!(&format!("-js -c {}", place.path("nats.conf").display()));
    let _worker = Worker::in_place(Place::new(), &format!("--nats b:b@127.0.0.1:{}", server.port));
    let run = place.grade(&format!("class class -p sum --nats a:a@127.0.0.1:{} --nats-wait 2", server.port));
    run.exits(3).tells("cannot take from the work queue");
}

#[test]
fn a_workers_cache_may_be_cleared_between_runs() {
    needs!("python3");
    let (server, place, own) = (server!("-js"), Place::with_sum(), Place::new());
    let mut clear = own.command("cache clear");
    let _worker = Worker::in_place(own, &format!("--nats {}", server.url()));
    for _ in 0..2 {
        assert_all_accepted(&start_class(place.write("class/a.py", SUM_PY), &server, "--fresh").finish(), 1);
        wait_until("the cache is cleared", || Run::of(&mut clear).status == Some(0));
    }
}

#[test]
fn a_regrade_follows_the_workers_toolchain() {
    let (server, place) = (server!("-js"), slow_class("upgrade", 1, 0));
    for version in ["old", "new"] {
        let own = Place::new();
        own.write("config/grade/languages.toml", format!("languages.c.version = '/bin/echo {version}'"));
        let _worker = Worker::in_place(own, &format!("--nats {}", server.url()));
        assert_eq!(results(&start_class(&place, &server, "").finish())[0]["toolchain"], version);
    }
}

#[test]
fn what_is_missing_is_named() {
    let (mut server, place) = (server!("-js"), slow_class("none", 1, 0));
    start_class(&place, &server, "--nats-wait 1").finish().exits(3).tells("no worker is connected");
    assert_eq!(server.streams(), [""; 0]);

    let interrupted = start_class(&place, &server, "");
    wait_until("the jobs are queued", || server.streams().len() == 2);
    interrupted.signal(Signal::INT);
    assert_eq!((interrupted.finish().status, server.streams()), (None, vec![]));

    let mut stranger = Client::new(&server);
    stranger.subscribe("grade.calls");
    let class = start_class(&place, &server, "--nats-wait 3");
    for _ in 0..4 {
        let (reply, _) = stranger.receive();
        stranger.publish(&reply, &json!({"version": "0.0.1", "from": "old", "body": {}}).to_string());
    }
    class.finish().exits(3).tells("old: it runs grade 0.0.1");

    server.kill();
    start_class(&place, &server, "").finish().exits(3).tells("cannot connect").tells("nats-server -js");
    place.grade(&format!("worker --nats {}", server.url())).exits(3).tells("cannot connect");
    start_class(&place, &server!(""), "").finish().exits(3).tells("JetStream");
}

#[test]
fn a_file_that_does_not_match_its_hash_is_refused() {
    let (server, place) = (server!("-js"), slow_class("hash", 1, 0));
    let class = start_class(&place, &server, "--nats-wait 60");
    wait_until("the jobs are queued", || server.streams().len() == 2);
    // The entry of one answer is pointed at another's content, whose own checksum is right.
    let bucket = server
        .streams()
        .iter()
        .find_map(|stream| stream.as_str()?.strip_prefix("OBJ_").map(String::from))
        .unwrap();
    let subject =
        |text: &str| format!("$O.{bucket}.M.{}", URL_SAFE.encode(blake3::hash(text.as_bytes()).to_string()));
    let request = json!({"last_by_subj": subject("4\n")}).to_string();
    let mut forger = Client::new(&server);
    let other = forger.request(&format!("$JS.API.STREAM.MSG.GET.OBJ_{bucket}"), &request);
    let entry =
        String::from_utf8(STANDARD.decode(other["message"]["data"].as_str().unwrap()).unwrap()).unwrap();
    forger.request(&subject("3\n"), &entry);
    let _worker = Worker::start(&server);
    let run = class.finish();
    assert!(results(run.exits(3))[0]["message"].to_string().contains("does not match its hash"), "{run:?}");
}

#[test]
fn a_result_too_long_for_a_message_arrives() {
    let place = slow_class("long", 1, 0);
    place.write("nats.conf", "max_payload: 140000");
    let server = server!(&format!("-js -c {}", place.path("nats.conf").display()));
    for number in 0..700 {
        place.test(&format!("sum/tests/secret/{}{number}", "n".repeat(200)), "1 2\n", "3\n");
    }
    let _worker = Worker::start(&server);
    assert_has(&results(start_class(&place, &server, "").finish().exits(0))[0], json!({"passed": 705}));
}

#[test]
fn a_submission_cannot_reach_the_server() {
    let (server, place) = (server!("-js"), Place::with_sum());
    let connects = format!(
        "struct sockaddr_in to = {{AF_INET, htons({}), {{htonl(INADDR_LOOPBACK)}}}};\n\
         if (connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to) == 0) return 1; int a",
        server.port
    );
    place.write("class/a.c", format!("#include <arpa/inet.h>\n{}", SUM_C.replace("int a", &connects)));
    for (flags, verdict) in [("", "AC"), ("--sandbox none", "RE")] {
        let _worker = Worker::in_place(Place::new(), &format!("--nats {} {flags}", server.url()));
        assert_verdict(&results(&start_class(&place, &server, "--fresh").finish())[0], verdict);
    }
}

#[test]
fn passwords_tokens_and_tls_work_and_no_secret_is_shown() {
    let place = slow_class("secret", 1, 0);
    let make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2";
    let leaf =
        "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    for line in [
        "-subj /CN=ca -keyout ca.key -out ca.pem".into(),
        format!("-subj /CN=a -keyout a.key -out a.pem {leaf}"),
    ] {
        if !place
            .command_of("openssl", &format!("{make} {line}"))
            .output()
            .is_ok_and(|output| output.status.success())
        {
            assert!(!is_ci(), "CI must have OpenSSL 3");
            return skip("OpenSSL 3 is not installed");
        }
    }
    let [ca, certificate, key] =
        ["ca.pem", "a.pem", "a.key"].map(|name| place.path(name).display().to_string());
    let tls = format!("--nats-ca {ca} --nats-cert {certificate} --nats-key {key}");
    let checks = format!("--tlsverify --tlscacert {ca} --tlscert {certificate} --tlskey {key}");
    for (demand, in_url, in_variable) in
        [("--user kim --pass s3cr@t", "kim:s3cr%40t", "kim:s3cr@t"), ("--auth s3cr", "s3cr", "s3cr")]
    {
        let server = server!(&format!("-js {demand} {checks}"));
        let host = format!("127.0.0.1:{}", server.port);
        let worker = Worker::in_place(Place::new(), &format!("--nats tls://{in_url}@{host} {tls}"));
        let class = |flags: &str| place.command(&format!("class class -p sum --json --fresh --nats {flags}"));
        let runs = [
            Run::of(class(&format!("tls://{host} {tls}")).env("GRADE_NATS_AUTH", in_variable)),
            Run::of(&mut class(&format!("tls://{in_url}x@{host} {tls}"))),
            Run::of(&mut class(&format!("tls://{in_url}@{host}"))),
            Run::of(&mut class(&format!("tls://{in_url}@[{host}"))),
        ];
        assert_all_accepted(&runs[0], 1);
        runs[1].exits(3).tells("GRADE_NATS_AUTH");
        runs[2].exits(3).tells("--nats-ca");
        runs[3].exits(2).tells("not a server's URL");
        let said = format!("{runs:?}{}{}", worker.process.stderr(), place.read("results/report.html"));
        assert!(!said.contains("s3cr"), "{said}");
    }
}

#[test]
fn a_worker_runs_a_courses_own_grader_and_tests_of_commands() {
    needs!("python3");
    if !has_full_sandbox() {
        return;
    }
    let (server, place) = (server!("-js"), crate::graders::with_autograder());
    let worker = Worker::start(&server);
    place.write(
        "lines/problem.toml",
        "[tests.short]\nrun = 'wc -l < calc.py; exit 4'\nexit = 4\nmatches = '^0$'",
    );
    place.write("class/kim/calc.py", SUM_PY).write("class/lee/calc.py", "print(3)");
    assert_eq!(marks(&start_class(&place, &server, "-p lines").finish().exits(0).json()), "kim=50 lee=75");
    assert!(worker.jobs_done() >= 4);
}
