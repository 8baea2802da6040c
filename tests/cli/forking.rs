//! Python runs that are forked from a waiting interpreter behave as plain starts do.

use crate::support::*;
use serde_json::{Value, json};

/// Only the kernel's copy of the environment gives a forked run away.
const IS_FORKED: &str = "print('PYTHONPATH' in open('/proc/self/environ').read())";

/// Three tests that every output fails, so that each run's output is kept.
fn place() -> Place {
    let place = Place::new();
    for number in 1..=3 {
        place.test(&format!("t/{number}"), "5 6\nseven\n", "never\n");
    }
    place
}

fn tests(place: &Place, source: &str, plain: &str) -> Vec<Value> {
    let mut command = place.write("a.py", source).command("a.py -p t --all --json -j 1 --memory-limit 32");
    Run::of(command.env("GRADE_PLAIN", plain)).json()["tests"].as_array().unwrap().clone()
}

fn printed(tests: &[Value]) -> Vec<&str> {
    tests.iter().map(|test| test["evidence"]["got"]["lines"][0].as_str().unwrap_or("")).collect()
}

fn can_fork() -> bool {
    let is_full = Place::new().grade("doctor --json -l c").json()["sandbox"] == "full";
    if !is_full {
        skip("forking needs the full sandbox");
    }
    is_full && has("python3")
}

#[test]
fn runs_are_forked_from_the_second_on_unless_that_is_off_or_cannot_work() {
    if !can_fork() {
        return;
    }
    let place = place();
    assert_eq!(printed(&tests(&place, IS_FORKED, "")), ["False", "True", "True"]);
    assert_eq!(printed(&tests(&place, IS_FORKED, "fork")), ["False"; 3]);
    place.write("config/grade/languages.toml", "languages.python3.run = '{python} -I {program}/{main}'");
    assert_eq!(printed(&tests(&place, IS_FORKED, "")), ["False"; 3]);
}

#[test]
fn a_forked_run_does_all_that_a_plain_one_does() {
    if !can_fork() {
        return;
    }
    let place = place();
    for source in [
        "print(open(0).read().split(), __name__, __file__, __spec__, sorted(globals())); exit(3)",
        "import sys\nprint(input(), sys.stdin.buffer.seekable(), end='')\nsys.exit('bye')",
        "import mmap, os\nprint(mmap.mmap(0, os.fstat(0).st_size, prot=1).read(), open('/dev/stdin').read(3))",
        "import atexit, threading, time\natexit.register(print, 'last')\n\
         threading.Thread(target=lambda: (time.sleep(.05), print('late', end=' '))).start()",
        "def f(n):\n    try: return f(n + 1)\n    except RecursionError: return n\nprint(f(0))",
        "import sys\nsys.setrecursionlimit(10**6)\nf = lambda n: n and f(n - 1) + 1\nprint(f(50000))",
        "def f(): raise KeyError('x')\ntry: f()\nexcept KeyError: 1 / 0",
        "import os\nprint('lost')\nos._exit(0)",
        "class A:\n    def __del__(self): print('gone')\na = A()",
        "import os, sys, zlib\nseen = sorted(sys.modules), sys.path, sys.argv, sys.flags, sorted(os.environ.items()), \
         sorted(os.listdir('/proc/self/fd')), os.getppid(), os.getsid(0) == os.getpid(), list(set('abcdefgh'))\n\
         print(zlib.crc32(repr(seen).encode()), sum(name.isdigit() for name in os.listdir('/proc')))",
        "import os, signal\nprint(signal.pthread_sigmask(0, []), flush=True)\nos.kill(os.getpid(), signal.SIGTERM)",
        "import multiprocessing\nwith multiprocessing.Pool(2) as pool: print(pool.map(abs, [-1, -2]))",
        "import re, typing\nfrom collections import deque\nimport sys, decimal, dataclasses, os\n\
         print(decimal.Decimal(1) / 7, len(sys.modules), hash(str(sorted(sys.modules))), sorted(os.environ))",
        "import heapq\nprint(collections.deque())",
        "import sys\nsys.path.clear()\nimport heapq",
        "hoard = b'x' * (200 << 20)",
    ] {
        let seen = |plain| {
            let of = |it: &Value| json!([it["verdict"], it["reason"], it["message"], it["evidence"]]);
            tests(&place, source, plain).iter().map(of).collect::<Vec<_>>()
        };
        assert_eq!(seen(""), seen("fork"), "{source}");
    }
}

#[test]
fn the_waiting_interpreter_imports_what_a_lone_file_starts_with() {
    if !can_fork() {
        return;
    }
    // The program's own folder is searched for a module only once the program runs.
    let (place, source) = (place(), "import heapq, sys\nprint('/program' in sys.path_importer_cache)");
    assert_eq!(printed(&tests(&place, source, "")), ["True", "False", "False"]);
    assert_eq!(printed(&tests(&place, source, "imports")), ["True"; 3]);
    place.write("two/main.py", "import heapq\nprint(heapq.OWN)").write("two/heapq.py", "OWN = 'own'");
    let judgement = place.grade("two -p t --all --json -j 1").json();
    assert_eq!(printed(judgement["tests"].as_array().unwrap()), ["own"; 3]);
}

#[test]
fn nothing_passes_from_one_forked_run_to_the_next() {
    if !can_fork() {
        return;
    }
    let place = place();
    let marks = "import builtins, os\nprint(hasattr(builtins, 'mark') or 'MARK' in os.environ or os.path.exists('mark'))\n\
                 builtins.mark = os.environ['MARK'] = '1'\n";
    for more in [
        "",
        "os.getpid() != 2 and open('mark', 'w')",
        "os.getpid() != 2 and os.kill(2, 9)",
        "os.getpid() != 2 and os.kill(2, 19)",
        "os.fork() or os._exit(__import__('time').sleep(1) or open('mark', 'w').close() or 0)",
    ] {
        assert_eq!(printed(&tests(&place, &format!("{marks}{more}"), "")), ["False"; 3], "{more}");
    }
    let drawn = tests(&place, "import random\nprint(random.random())", "");
    assert_ne!(printed(&drawn)[1], printed(&drawn)[2]);
}

#[test]
fn a_forked_run_is_charged_for_the_start_that_it_was_spared() {
    if !can_fork() {
        return;
    }
    let own = "import resource, time\nprint(time.process_time() * 1000, resource.getrusage(0).ru_maxrss)";
    let tests = tests(&place(), own, "");
    let (time, memory) = printed(&tests)[2].split_once(' ').unwrap();
    assert!(tests[2]["time_ms"].as_f64().unwrap() > time.parse::<f64>().unwrap() + 2.0, "{tests:#?}");
    assert!(tests[2]["memory_kb"].as_u64().unwrap() > memory.parse().unwrap(), "{tests:#?}");
    assert!(tests[2]["memory_kb"].as_f64().unwrap() > tests[0]["memory_kb"].as_f64().unwrap() * 0.95);
}
