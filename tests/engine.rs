//! Many jobs in one engine, as a server has them. The engine runs in this process, with the real binary as its launcher.

use grade::check::Verdict;
use grade::engine::{CacheHome, Engine, EngineOptions, Event, JobOptions};
use grade::error::{Fault, Result};
use grade::submit::{self, StopRule, SubmitRequest};
use grade::text::encoding::CodePage;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};

const SUM: &str =
    "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";
/// This program answers the first test, and then waits for longer than any test of this file takes.
const HANGS: &str = "#include <stdio.h>\n#include <unistd.h>\n\
    int main(void) { int a, b; scanf(\"%d %d\", &a, &b); if (a > 1) sleep(3000); printf(\"%d\\n\", a + b); }";

struct Bench {
    folder: tempfile::TempDir,
    engine: Arc<Engine>,
}

impl Bench {
    /// The problem `sum` has three tests and a time limit of ten minutes.
    fn new() -> Bench {
        let folder = tempfile::tempdir().unwrap();
        let options = EngineOptions {
            slots: Some(4),
            cache: Some(CacheHome { location: folder.path().join("cache"), limit: u64::MAX }),
            launcher: Some(env!("CARGO_BIN_EXE_grade").into()),
            ..EngineOptions::default()
        };
        let bench = Bench { engine: Engine::start(options).unwrap(), folder };
        bench.write("sum/problem.toml", "limits.time = 600");
        for number in 1..=3 {
            bench.write(&format!("sum/tests/{number}.in"), format!("{number} 1\n"));
            bench.write(&format!("sum/tests/{number}.out"), format!("{}\n", number + 1));
        }
        bench
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn judge_on(&self, problem: &str, source: &Path, options: JobOptions) -> Result<Verdict> {
        let problem = self.folder.path().join(problem).display().to_string();
        let request = SubmitRequest::new(source, &problem, StopRule::AtFailure);
        Ok(self.engine.job(options)?.run(|job| submit::judge(job, &request))?.results[0].judgement.verdict)
    }

    fn judge(&self, source: &Path, options: JobOptions) -> Result<Verdict> {
        self.judge_on("sum", source, options)
    }
}

fn on_each_test(listen: impl Fn(&str, Verdict) + Send + Sync + 'static) -> JobOptions {
    let listener = move |event: Event| {
        if let Event::TestFinished { test, verdict, .. } = event {
            listen(test, verdict);
        }
    };
    JobOptions { listener: Some(Arc::new(listener)), ..JobOptions::default() }
}

#[test]
fn jobs_run_side_by_side_and_cancelling_one_leaves_the_others() {
    let bench = Bench::new();
    let [hangs, right, wrong] =
        [("hangs.c", HANGS), ("right.c", SUM), ("wrong.c", &SUM.replace("a + b", "2"))]
            .map(|(name, text)| bench.write(name, text));
    let (sender, has_begun) = mpsc::channel();
    let hanging = on_each_test(move |_, _| _ = sender.send(()));
    let cancel = hanging.cancel.clone();
    let judge_and_listen = |source: &Path| {
        let events = Arc::new(Mutex::new(Vec::new()));
        let heard = events.clone();
        let options =
            on_each_test(move |test, verdict| heard.lock().unwrap().push(format!("{test} {verdict}")));
        let verdict = bench.judge(source, options).unwrap();
        let mut events = events.lock().unwrap().clone();
        events.sort();
        (verdict, events)
    };
    std::thread::scope(|scope| {
        let cancelled = scope.spawn(|| bench.judge(&hangs, hanging));
        has_begun.recv().unwrap();
        let [of_right, of_wrong] =
            [&right, &wrong].map(|source| scope.spawn(|| judge_and_listen(source))).map(|job| job.join());
        let was_running = !cancelled.is_finished();
        cancel.cancel();
        assert!(was_running);
        assert_eq!(of_right.unwrap(), (Verdict::Accepted, ["1 AC", "2 AC", "3 AC"].map(String::from).into()));
        let (verdict, events) = of_wrong.unwrap();
        assert_eq!(
            (verdict, events.len(), &events[..2]),
            (Verdict::WrongAnswer, 3, &["1 AC".into(), "2 WA".into()][..])
        );
        assert!(cancelled.join().unwrap().unwrap_err().to_string().contains("cancelled"));
    });
    assert_eq!(bench.judge(&right, JobOptions::default()).unwrap(), Verdict::Accepted);
}

#[test]
fn a_panic_costs_one_job() {
    let bench = Bench::new();
    let (right, first) = (bench.write("right.c", SUM), std::sync::Once::new());
    let panics_once = on_each_test(move |_, _| {
        let mut is_first = false;
        first.call_once(|| is_first = true);
        assert!(!is_first, "a mistake of ours");
    });
    assert_eq!(bench.judge(&right, panics_once).unwrap(), Verdict::JudgeError);
    let job = bench.engine.job(JobOptions::default()).unwrap();
    let error = job.run(|_| -> Result<()> { panic!("a mistake of ours") }).unwrap_err();
    assert!(error.fault == Fault::Judge && error.to_string().contains("a mistake of ours"), "{error}");
    assert_eq!(bench.judge(&right, JobOptions::default()).unwrap(), Verdict::Accepted);
}

#[test]
fn each_job_has_its_own_encoding_and_hidden_paths() {
    let bench = Bench::new();
    bench.write("greet/1.in", "\n");
    bench.write("greet/1.out", "ñ\n");
    let source = bench.write("own/greet.c", b"#include <stdio.h>\nint main(void) { puts(\"\xf1\"); }");
    let stating =
        |label| JobOptions { encodings: vec![CodePage::parse(label).unwrap()], ..JobOptions::default() };
    let verdicts =
        ["cp1252", "cp1250"].map(|label| bench.judge_on("greet", &source, stating(label)).unwrap());
    assert_eq!(verdicts, [Verdict::Accepted, Verdict::WrongAnswer]);

    let (problem, [first, second]) =
        (bench.folder.path().join("sum"), [(); 2].map(|()| bench.engine.job(JobOptions::default()).unwrap()));
    first.run(|job| job.open(problem.to_str().unwrap()).map(drop)).unwrap();
    assert_eq!([first, second].map(|job| job.may_show(&problem.canonicalize().unwrap())), [false, true]);
}

/// The path of a `languages.toml` of the test's own. The environment is the whole process's, so the test runs
/// again in a process of its own, and this process gets `None` once that has passed.
fn own_languages_file(test: &str) -> Option<std::ffi::OsString> {
    let path = std::env::var_os("GRADE_LANGUAGES");
    if path.is_none() {
        let folder = tempfile::tempdir().unwrap();
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let run =
            again.arg(test).env("GRADE_LANGUAGES", folder.path().join("languages.toml")).output().unwrap();
        let printed = String::from_utf8_lossy(&run.stdout);
        assert!(run.status.success() && printed.contains("1 passed"), "{printed}");
    }
    path
}

#[test]
fn a_problem_within_a_shown_folder_stays_hidden_when_it_is_replaced() {
    let Some(languages) = own_languages_file("a_problem_within_a_shown_folder") else { return };
    let bench = Bench::new();
    if bench.engine.sandbox.tier() == grade::sandbox::Tier::None {
        return eprintln!("SKIPPED: there is no sandbox");
    }
    // Beneath /tmp, a shown folder is mounted anew for each run.
    let shown = tempfile::tempdir_in("/var/tmp").unwrap();
    fs::set_permissions(&shown, fs::Permissions::from_mode(0o755)).unwrap();
    let (problem, folder) = (shown.path().join("decoy"), shown.path().display());
    let row = format!(
        "[languages.toy]\nextensions = ['toy']\nexpose = ['{folder}']\nrun = '/bin/sh {{program}}/{{main}}'"
    );
    fs::write(languages, row + "\nkeep = 'sources'").unwrap();
    fs::write(shown.path().join("library"), "shown\n").unwrap();
    let source = bench.write("a.toy", format!("cat {folder}/library {folder}/decoy/1.out; true"));
    for _ in 0..2 {
        fs::create_dir(&problem).unwrap();
        fs::write(problem.join("1.in"), "").and(fs::write(problem.join("1.out"), "shown\n")).unwrap();
        assert_eq!(
            bench.judge_on(problem.to_str().unwrap(), &source, JobOptions::default()).unwrap(),
            Verdict::Accepted
        );
        fs::remove_dir_all(&problem).unwrap();
    }
}

#[test]
fn a_later_job_notices_that_a_toolchain_has_come_or_changed() {
    let Some(languages) = own_languages_file("a_later_job_notices") else { return };
    let bench = Bench::new();
    let (source, tool) = (bench.write("a.toy", "anything"), bench.folder.path().join("toy/bin/toyc"));
    let row = format!(
        "[languages.toy]\nextensions = ['toy']\ntools.toyc.find = [{tool:?}]\ncompile = '{{toyc}}'\nrun = '/bin/sh {{program}}/main'"
    );
    fs::write(languages, row).unwrap();
    let install = |program: &str| {
        bench.write("toy/bin/toyc", format!("#!/bin/sh\necho '{program}' > out/main"));
        fs::set_permissions(&tool, fs::Permissions::from_mode(0o755)).unwrap();
    };
    let judge = || bench.judge(&source, JobOptions::default()).unwrap();
    assert_eq!(judge(), Verdict::JudgeError);
    install("read a b; echo $((a + b))");
    assert_eq!(judge(), Verdict::Accepted);
    install("echo 0");
    assert_eq!(judge(), Verdict::WrongAnswer);
}

#[test]
fn a_cache_that_cannot_be_used_costs_only_the_jobs_of_that_time() {
    let bench = Bench::new();
    let (right, obstacle) =
        (bench.write("right.c", SUM), bench.write("cache", "a file in the folder's place"));
    assert_eq!(bench.judge(&right, JobOptions::default()).unwrap(), Verdict::Accepted);
    fs::remove_file(&obstacle).unwrap();
    assert_eq!(bench.judge(&right, JobOptions::default()).unwrap(), Verdict::Accepted);
    assert!(obstacle.join("v1/programs").read_dir().unwrap().next().is_some());
}

#[cfg(target_os = "linux")]
#[test]
fn a_launcher_that_died_while_idle_is_replaced() {
    let bench = Bench::new();
    let right = bench.write("right.c", SUM);
    // Other tests' launchers are children of this process too, so this engine's are known by their executable's name.
    let launcher = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("launcher-{}", std::process::id()));
    fs::hard_link(env!("CARGO_BIN_EXE_grade"), &launcher).unwrap();
    let cache = Some(CacheHome { location: bench.folder.path().join("cache"), limit: u64::MAX });
    let engine =
        Engine::start(EngineOptions { cache, launcher: Some(launcher.clone()), ..EngineOptions::default() });
    let bench = Bench { engine: engine.unwrap(), ..bench };
    assert_eq!(bench.judge(&right, JobOptions::default()).unwrap(), Verdict::Accepted);

    let children = |pid: &str| {
        let tasks = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        let lists = tasks.filter_map(|task| fs::read_to_string(task.path().join("children")).ok());
        Vec::from_iter(Vec::from_iter(lists).join(" ").split_whitespace().map(String::from))
    };
    let is_ours = |pid: &String| fs::read_link(format!("/proc/{pid}/exe")).is_ok_and(|exe| exe == launcher);
    let reapers =
        Vec::from_iter(children("self").into_iter().filter(is_ours).flat_map(|keeper| children(&keeper)));
    assert!(!reapers.is_empty());
    assert!(
        std::process::Command::new("sh")
            .args(["-c", "kill -9 \"$@\"", "sh"])
            .args(&reapers)
            .status()
            .unwrap()
            .success()
    );
    let verdict = bench.judge(&right, JobOptions { is_fresh: true, ..JobOptions::default() });
    fs::remove_file(launcher).unwrap();
    assert_eq!(verdict.unwrap(), Verdict::Accepted);
}
