//! The deadline rush, on loopback. docs/performance.md has the method and the figures.
//!
//! `cargo bench --bench rush` makes its own problem and programs. `-- PROBLEM FOLDER` takes a real problem, and a
//! folder with one source file for each student.

use serde_json::Value;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const STUDENTS: usize = 300;
const RUSH: Duration = Duration::from_secs(10);
const ROUNDS: usize = 3;
const IDLE_VERDICTS: usize = 20;
const SUBMISSIONS_FOR_MEMORY: usize = 10_000;
const PROBLEM: &str = "/assignments/hw/problems/task";

/// A file's name and its text.
type Program = (String, Vec<u8>);

/// Two in three are in C, and the rest in Python and C++. No two are the same, and some are wrong or do not compile.
fn made_program(number: usize) -> Program {
    let sum = ["a + b", "a + b", "a + b", "a + b", "a - b", "a + b + a / 500", "a +"][number % 7];
    let (file, text) = match number % 15 {
        0..10 => (
            "a.c",
            format!(
                "#include <stdio.h>\nint own = {number};\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", {sum}); }}"
            ),
        ),
        10..13 => ("a.py", format!("own = {number}\na, b = map(int, input().split())\nprint(int({sum}))")),
        _ => (
            "a.cpp",
            format!(
                "#include <iostream>\nint own = {number};\nint main() {{ int a, b; std::cin >> a >> b; std::cout << {sum}; }}"
            ),
        ),
    };
    (file.into(), text.into())
}

fn write(path: impl AsRef<Path>, text: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
}

fn grade(line: &str) -> Command {
    let mut command = Command::new(std::env::var_os("GRADE").unwrap_or(env!("CARGO_BIN_EXE_grade").into()));
    command.args(line.split(' ')).env("GRADE_CACHE_DIR", "cache");
    command
}

fn output(line: &str) -> String {
    String::from_utf8(grade(line).stderr(Stdio::null()).output().unwrap().stdout).unwrap()
}

struct Server {
    process: Child,
    url: String,
    tokens: Vec<String>,
}

impl Server {
    /// With no hand-in, and nothing cached.
    fn start(students: usize) -> Server {
        let _ = ["cache", "grade-data"].map(fs::remove_dir_all);
        let tokens = (0..students)
            .map(|number| format!("Bearer {}", output(&format!("accounts --token s{number}")).trim()))
            .collect();
        let mut process = grade("serve --listen 0").stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Server { process, url, tokens }
    }

    fn student(&self, number: usize) -> Student<'_> {
        Student { agent: ureq::Agent::config_builder().proxy(None).build().new_agent(), server: self, number }
    }

    fn megabytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap().parse::<u64>().unwrap()
            >> 10
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and(self.process.wait());
    }
}

struct Student<'a> {
    agent: ureq::Agent,
    server: &'a Server,
    number: usize,
}

impl Student<'_> {
    fn get(&self, path: &str) -> String {
        let request = self.agent.get(format!("{}{path}", self.server.url));
        request
            .header("Authorization", &self.server.tokens[self.number])
            .call()
            .unwrap()
            .body_mut()
            .read_to_string()
            .unwrap()
    }

    /// Gives the address of the attempt's page.
    fn submit(&self, (file, text): &Program) -> String {
        let head =
            format!("--fence\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{file}\"\r\n\r\n");
        let request = self.agent.post(format!("{}/api/v1{PROBLEM}/submissions", self.server.url));
        let request = request
            .header("Authorization", &self.server.tokens[self.number])
            .content_type("multipart/form-data; boundary=fence");
        let mut receipt = request.send([head.as_bytes(), text, b"\r\n--fence--\r\n"].concat()).unwrap();
        format!(
            "/submissions/{}",
            serde_json::from_str::<Value>(&receipt.body_mut().read_to_string().unwrap()).unwrap()["id"]
        )
    }

    /// Follows the progress as the page does, and gives the verdict.
    fn verdict(&self, page: &str) -> Value {
        self.get(&format!("{page}/progress"));
        serde_json::from_str::<Value>(&self.get(&format!("/api/v1{page}"))).unwrap()["verdict"].take()
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

fn percentile(times: impl IntoIterator<Item = Duration>, percent: usize) -> u128 {
    let mut times = Vec::from_iter(times);
    times.sort();
    times[(times.len() * percent).div_ceil(100) - 1].as_millis()
}

/// Each student opens the problem, hands in, opens the attempt, watches it, and opens it again. `grade class` then
/// judges the same programs.
fn rush(programs: &[Program]) {
    let (server, start) = (Server::start(programs.len()), Instant::now());
    let visit = |number: usize| {
        std::thread::sleep((RUSH * number as u32 / programs.len() as u32).saturating_sub(start.elapsed()));
        let student = server.student(number);
        let first = timed(|| student.get(PROBLEM)).1;
        let (page, receipt) = timed(|| student.submit(&programs[number]));
        let second = timed(|| student.get(&page)).1;
        let verdict = student.verdict(&page);
        (verdict, receipt, [first, second, timed(|| student.get(&page)).1])
    };
    let visits = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..programs.len()).map(|number| scope.spawn(move || visit(number))));
        Vec::from_iter(threads.into_iter().map(|thread| thread.join().unwrap()))
    });
    let served = start.elapsed();
    drop(server);
    let _ = ["cache", "results"].map(fs::remove_dir_all);
    let (results, by_class) = timed(|| output("class class --assignment hw/assignment.toml --json"));
    let results: Value = serde_json::from_str(&results).unwrap();
    for (number, (verdict, ..)) in visits.iter().enumerate() {
        assert_eq!(*verdict, results["students"][number]["results"][0]["verdict"], "s{number}");
    }
    println!(
        "rush: receipts p99 {} ms, pages p99 {} ms; drained in {served:.1?}, grade class {by_class:.1?}: {:.0}% of its rate, with the same verdicts",
        percentile(visits.iter().map(|visit| visit.1), 99),
        percentile(visits.iter().flat_map(|visit| visit.2), 99),
        100.0 * by_class.as_secs_f64() / served.as_secs_f64(),
    );
}

/// The two take turns on the same programs, each with a cache of its own. The first program warms both up.
fn idle(programs: &[Program], problem: &Path) {
    let server = Server::start(1);
    let (student, mut served, mut typed) = (server.student(0), Vec::new(), Vec::new());
    for (number, program) in programs.iter().enumerate().take(IDLE_VERDICTS + 1) {
        served.push(timed(|| student.verdict(&student.submit(program))).1);
        let mut command = grade(&format!("class/s{number}/{} --all --json --problem", program.0));
        typed.push(timed(|| command.arg(problem).env("GRADE_CACHE_DIR", "cache-typed").output().unwrap()).1);
    }
    let extra = || served.iter().zip(&typed).skip(1).map(|(served, typed)| served.saturating_sub(*typed));
    println!(
        "idle: a verdict takes {} ms, and {} ms at the command line; the most that the server took longer is {} ms",
        percentile(served[1..].to_vec(), 50),
        percentile(typed[1..].to_vec(), 50),
        percentile(extra(), 100),
    );
}

/// Each program gets a last line of its own, so that none is found in the cache.
fn memory(programs: &[Program]) {
    let (server, hands) = (Server::start(programs.len()), 4);
    let of_c = Vec::from_iter(programs.iter().filter(|(file, _)| file.ends_with(".c")));
    let hand_in = |number: usize| {
        let (student, (file, text)) = (server.student(number % programs.len()), of_c[number % of_c.len()]);
        let page = student
            .submit(&(file.clone(), [text, format!("\nint attempt = {number};\n").as_bytes()].concat()));
        student.verdict(&page);
        student.get(&page);
    };
    let sizes = (0..SUBMISSIONS_FOR_MEMORY).step_by(1000).map(|first| {
        std::thread::scope(|scope| {
            for hand in 0..hands {
                scope.spawn(move || (first + hand..first + 1000).step_by(hands).for_each(hand_in));
            }
        });
        server.megabytes()
    });
    println!("memory: MB after each 1,000 submissions: {:?}", Vec::from_iter(sizes));
}

fn main() {
    let paths = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|word| !word.starts_with("--"))
            .map(|path| fs::canonicalize(path).unwrap()),
    );
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let (problem, programs): (_, Vec<Program>) = match &paths[..] {
        [problem, sources] => {
            let mut files = Vec::from_iter(fs::read_dir(sources).unwrap().map(|entry| entry.unwrap().path()));
            files.sort();
            let read = |file: &PathBuf| {
                (file.file_name().unwrap().to_string_lossy().into(), fs::read(file).unwrap())
            };
            (problem.clone(), files.iter().take(STUDENTS).map(read).collect())
        }
        _ => {
            for number in 0..10 {
                write(format!("sum/tests/secret/{number}.in"), format!("{} 7\n", number * 100));
                write(format!("sum/tests/secret/{number}.out"), format!("{}\n", number * 100 + 7));
            }
            write("sum/problem.toml", "[limits]\ntime = 1");
            ("sum".into(), (0..STUDENTS).map(made_program).collect())
        }
    };
    write("./course.toml", "roster = 'roster.csv'\n[[assignments]]\nfolder = 'hw'");
    write(
        "hw/assignment.toml",
        format!("[[problems]]\nproblem = {:?}\nnames = ['task']", fs::canonicalize(&problem).unwrap()),
    );
    let rows = (0..programs.len()).map(|number| format!("s{number},Student,\n"));
    write("./roster.csv", format!("id,name,role\nt1,Teacher,teacher\n{}", String::from_iter(rows)));
    for (number, (file, text)) in programs.iter().enumerate() {
        write(format!("class/s{number}/{file}"), text);
    }
    let is_wanted = |part: &str| !std::env::args().any(|word| word == format!("--no-{part}"));
    for _ in (0..ROUNDS).filter(|_| is_wanted("rush")) {
        rush(&programs);
    }
    if is_wanted("idle") {
        idle(&programs, &problem);
    }
    if is_wanted("memory") {
        memory(&programs);
    }
}
