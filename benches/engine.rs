//! Whether an engine stays flat: 10,000 jobs in one process, with its memory, descriptors, threads and cache after each
//! thousand. Run it with `cargo bench --bench engine`. It needs Linux and a C compiler.

use grade::check::Verdict;
use grade::engine::{CacheHome, Engine, EngineOptions, Event, JobOptions};
use grade::submit::{self, StopRule, SubmitRequest};
use grade::sync::CancelToken;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

const ROUNDS: usize = 10;
const JOBS_IN_ROUND: usize = 1000;
const SIDE_BY_SIDE: usize = 3;
const CACHE_LIMIT: u64 = 32 << 20;
const SUM: &str =
    "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path().join("cache");
    let options = EngineOptions {
        cache: Some(CacheHome { location: cache.clone(), limit: CACHE_LIMIT }),
        launcher: Some(env!("CARGO_BIN_EXE_grade").into()),
        ..EngineOptions::default()
    };
    let (engine, next, start) =
        (Engine::start(options).unwrap(), AtomicUsize::new(0), std::time::Instant::now());
    println!("jobs\tmemory KB\tdescriptors\tthreads\tcache KB\tseconds");
    for end in (1..=ROUNDS).map(|round| round * JOBS_IN_ROUND) {
        let take = || next.fetch_update(Relaxed, Relaxed, |number| (number < end).then_some(number + 1)).ok();
        std::thread::scope(|scope| {
            for _ in 0..SIDE_BY_SIDE {
                scope.spawn(|| {
                    std::iter::from_fn(take).for_each(|number| one_job(&engine, folder.path(), number))
                });
            }
        });
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let field =
            |name: &str| status.split(name).nth(1).unwrap().split_whitespace().next().unwrap().to_owned();
        let descriptors = fs::read_dir("/proc/self/fd").unwrap().count();
        let entries = walkdir::WalkDir::new(&cache).into_iter().flatten();
        let cache_size: u64 = entries.filter_map(|entry| Some(entry.metadata().ok()?.len())).sum();
        let (memory, threads, seconds) = (field("VmRSS:"), field("Threads:"), start.elapsed().as_secs());
        println!("{end}\t{memory}\t{descriptors}\t{threads}\t{}\t{seconds}", cache_size >> 10);
    }
}

/// Every job has a problem and a hand-in at paths of its own. Of each twenty, one has a new program to compile, one a
/// wrong program, one a program that does not compile, and one is cancelled after its first test.
fn one_job(engine: &Arc<Engine>, root: &Path, number: usize) {
    let folder = tempfile::tempdir_in(root).unwrap();
    let (source, problem) = (folder.path().join("a.c"), folder.path().join("sum"));
    fs::create_dir(&problem).unwrap();
    for test in 1..=3 {
        fs::write(problem.join(format!("{test}.in")), format!("{number} {test}\n")).unwrap();
        fs::write(problem.join(format!("{test}.out")), format!("{}\n", number + test)).unwrap();
    }
    let (text, expected) = match number % 20 {
        0 => (format!("{SUM}\nint unused = {number};"), Some(Verdict::Accepted)),
        1 => (SUM.replace("a + b", "a - b"), Some(Verdict::WrongAnswer)),
        2 => ("int main(".into(), Some(Verdict::CompileError)),
        3 => (SUM.into(), None),
        _ => (SUM.into(), Some(Verdict::Accepted)),
    };
    fs::write(&source, text).unwrap();
    let cancel = CancelToken::default();
    let token = cancel.clone();
    let listener = move |event: Event| {
        if matches!(event, Event::TestFinished { .. }) && expected.is_none() {
            token.cancel();
        }
    };
    let job = engine
        .job(JobOptions { cancel, listener: Some(Arc::new(listener)), ..JobOptions::default() })
        .unwrap();
    let request = SubmitRequest::new(&source, problem.to_str().unwrap(), StopRule::AtFailure);
    let judged = job.run(|job| submit::judge(job, &request));
    assert_eq!(judged.ok().map(|judged| judged.results[0].judgement.verdict), expected, "job {number}");
}
