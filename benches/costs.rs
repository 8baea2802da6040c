//! What `grade` costs beside the bare work. Run it with `cargo bench --features cluster --bench costs`. Words
//! after `--` choose among its parts: `runs`, `hunts`, `similar`, `memory` and `queue`.

mod common;

use common::{grade, medians, run};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const ECHO: &str =
    "#include <stdio.h>\nint main(void) { for (int c; (c = getchar_unlocked()) > 0;) putchar_unlocked(c); }";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    fs::write("echo.c", ECHO).unwrap();
    run(Command::new("cc").args(["-O2", "-static", "echo.c", "-o", "echo"]));
    let snakes = Path::new(env!("CARGO_MANIFEST_DIR")).join("problems/snakes");
    fs::copy(snakes.join("solutions/accepted/breadth_first.cpp"), "a.cpp").unwrap();
    run(Command::new("g++").args(["-O2", "-static", "a.cpp", "-o", "ready"]));
    let chosen = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let is_chosen = |part: &str| chosen.is_empty() || chosen.iter().any(|word| word == part);
    if is_chosen("runs") {
        cost_of_a_run();
        judging_beside_a_shell_loop(&snakes);
    }
    if is_chosen("hunts") {
        hunting_beside_plain_starts(&snakes);
    }
    #[cfg(target_os = "linux")]
    if is_chosen("similar") {
        similarity_of_large_classes();
    }
    #[cfg(target_os = "linux")]
    if is_chosen("memory") {
        memory_with_long_outputs();
    }
    if is_chosen("queue") && cfg!(feature = "cluster") {
        jobs_through_the_queue();
    }
}

fn write_tests(folder: &str, count: usize) {
    fs::create_dir(folder).unwrap();
    for (number, kind) in (0..count).flat_map(|number| [(number, "in"), (number, "out")]) {
        fs::write(format!("{folder}/{number}.{kind}"), format!("{number}\n")).unwrap();
    }
}

/// Both sides run one program at a time. With 1,000 tests, a time in seconds is also that of one run in ms.
fn cost_of_a_run() {
    write_tests("many", 1000);
    let script = r#"for test in many/*.in; do ./echo < "$test" > /dev/null; done"#;
    for tier in ["full", "restricted", "none"] {
        let [sh, bash, judged] = medians([
            Command::new("sh").args(["-c", script]),
            Command::new("bash").args(["-c", script]),
            &mut grade(&format!("echo.c -p many -j 1 --sandbox {tier}")),
        ]);
        let [of_sh, of_bash] = [sh, bash].map(|bare| format!("{:.2} times {bare:.2} ms", judged / bare));
        println!(
            "a judged run in `{tier}`: {judged:.2} ms, {of_sh} in a loop of sh, {of_bash} in one of bash"
        );
    }
}

fn judging_beside_a_shell_loop(snakes: &Path) {
    let script = r#"for test in "$0"/tests/*/*.in; do ./ready < "$test" > /dev/null; done"#;
    let [bare, judged] =
        medians([Command::new("sh").args(["-c", script]).arg(snakes), &mut grade("a.cpp -p snakes")]);
    println!(
        "snakes: {:.0} ms, {:.1} times a shell loop's {:.0} ms",
        judged * 1e3,
        judged / bare,
        bare * 1e3
    );
}

/// Right solutions of `snakes`, so that each hunt uses its whole budget. Each program is also changed to keep
/// static state and to end with an explicit exit.
fn hunting_beside_plain_starts(snakes: &Path) {
    let read = |name: &str| fs::read_to_string(snakes.join("solutions/accepted").join(name)).unwrap();
    let (python, java) = (read("relax_until_stable.py"), read("ZeroOneBfs.java"));
    let stateful_java = "class Exits { static int runs;\n\
        public static void main(String[] args) throws Exception { ZeroOneBfs.main(args); System.exit(runs++); } }";
    fs::write("plain.py", &python).unwrap();
    fs::write(
        "exits.py",
        format!("{python}\nimport sys\nsys.runs = getattr(sys, 'runs', -1) + 1\nsys.exit(sys.runs)\n"),
    )
    .unwrap();
    fs::write("ZeroOneBfs.java", &java).unwrap();
    fs::write("Exits.java", java.replace("public class", "class") + stateful_java).unwrap();
    run(Command::new("javac").args(["-d", "classes", "Exits.java"]));
    // A version manager's shim would make the plain start look slower than it is.
    let interpreter =
        Command::new("python3").args(["-c", "import sys; print(end=sys.executable)"]).output().unwrap();
    let interpreter = String::from_utf8(interpreter.stdout).unwrap();
    let jvm = "java -XX:+UseSerialGC -XX:-UsePerfData -cp classes";
    for (file, start, count) in [
        ("a.cpp", "./ready".into(), 2000),
        ("plain.py", format!("{interpreter} plain.py"), 100),
        ("exits.py", format!("{interpreter} exits.py"), 100),
        ("ZeroOneBfs.java", format!("{jvm} ZeroOneBfs"), 20),
        ("Exits.java", format!("{jvm} Exits"), 20),
    ] {
        let one_loop =
            format!(r#"for run in $(seq {count}); do {start} < "$0"/tests/sample/1.in > /dev/null; done"#);
        let [seconds] =
            medians([Command::new("sh").args(["-c", &format!("{one_loop} & {one_loop}; wait")]).arg(snakes)]);
        let hunt =
            grade(&format!("hunt {file} -p snakes --json --fresh")).stdout(Stdio::piped()).output().unwrap();
        let hunt: serde_json::Value = serde_json::from_slice(&hunt.stdout).unwrap();
        assert_eq!(hunt["found"], false, "{hunt}");
        let (rate, starts) = (
            hunt["tried"].as_f64().unwrap() * 1e3 / hunt["time_ms"].as_f64().unwrap(),
            f64::from(2 * count) / seconds,
        );
        println!(
            "hunting on {file}: {rate:.0} inputs a second, {:.2} times two loops' {starts:.0} starts",
            rate / starts
        );
    }
}

/// The answer has spaces at its line ends, so every token is compared and not just the bytes.
#[cfg(target_os = "linux")]
fn memory_with_long_outputs() {
    fs::create_dir("long").unwrap();
    for (name, line) in [("long/1.in", "1234567 89\n"), ("long/1.out", "1234567 89 \n")] {
        let (mut file, block) = (File::create(name).unwrap(), line.repeat(100_000));
        (0..480).for_each(|_| file.write_all(block.as_bytes()).unwrap());
    }
    let peak = peak_memory(grade("echo.c -p long --time-limit 60"));
    println!("grade's peak while comparing two outputs of 500 MB: {peak}");
}

/// Each program is 300 lines: a tenth are starter code, and the rest are drawn from a few forms.
#[cfg(target_os = "linux")]
fn similarity_of_large_classes() {
    for students in [250, 500, 1000, 2000] {
        let folder = format!("class-{students}");
        fs::create_dir(&folder).unwrap();
        for student in 0..students {
            fs::write(format!("{folder}/s{student}.c"), drawn_program(student)).unwrap();
        }
        let start = Instant::now();
        let peak = peak_memory(grade(&format!("similar {folder}")));
        println!("similarity of {students} programs: {:.1} s, {peak}", start.elapsed().as_secs_f64());
    }
}

#[cfg(target_os = "linux")]
fn drawn_program(student: u64) -> String {
    const FORMS: [&str; 6] = [
        "V = V O V O N;",
        "if (V O N > t[V]) V = t[V O N];",
        "for (int i = N; i < V; i++) t[i] = V O t[i O N];",
        "while (V O V < N) V++;",
        "printf(\"%d\\n\", V O (V O N));",
        "t[V] = abs(V O N); // keep it within N",
    ];
    let mut text = String::new();
    for function in 0..30 {
        let mut state = if function < 3 { function } else { student * 30 + function };
        let mut below = |bound: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % bound
        };
        text += &format!("void step{function}(int a, int b, int c, int *t) {{\n");
        for _ in 0..8 {
            text.extend(FORMS[below(FORMS.len())].chars().map(|letter| match letter {
                'V' => ["a", "b", "c"][below(3)].into(),
                'O' => ["+", "-", "*", "%"][below(4)].into(),
                'N' => below(20).to_string(),
                other => other.to_string(),
            }));
            text.push('\n');
        }
        text += "}\n";
    }
    text
}

#[cfg(target_os = "linux")]
fn peak_memory(mut command: Command) -> String {
    let (mut judging, mut peak) = (command.spawn().unwrap(), String::new());
    while judging.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", judging.id())).unwrap_or_default();
        status
            .lines()
            .filter_map(|line| line.strip_prefix("VmHWM:"))
            .for_each(|size| peak = size.trim().into());
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(judging.wait().unwrap().success());
    peak
}

struct Service(Child);

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.0.kill().and(self.0.wait());
    }
}

/// Every student hands in the same program for one test, so that judging takes next to nothing.
fn jobs_through_the_queue() {
    const STUDENTS: usize = 3000;
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let flags = ["-js", "-sd", "nats", "-a", "127.0.0.1", "-p", &port];
    let Ok(_server) = Command::new("nats-server").args(flags).stderr(Stdio::null()).spawn().map(Service)
    else {
        return println!("SKIPPED: nats-server is not on PATH");
    };
    std::thread::sleep(Duration::from_secs(1));
    write_tests("one", 1);
    fs::create_dir("class").unwrap();
    (0..STUDENTS).for_each(|number| fs::write(format!("class/s{number}.c"), ECHO).unwrap());
    let nats = format!("--nats 127.0.0.1:{port}");
    let _worker = Service(grade(&format!("worker -j 16 {nats}")).stderr(Stdio::null()).spawn().unwrap());
    let [seconds] = medians([&mut grade(&format!("class class -p one --fresh {nats}"))]);
    println!("through the queue: {:.0} jobs a second", STUDENTS as f64 / seconds);
}
