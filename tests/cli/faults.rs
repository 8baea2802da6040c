//! What goes wrong around `grade` gives no wrong verdict, panic, stray process or half-written result.

use crate::support::*;
use rustix::process::Signal;
use std::fs;
use std::path::{Path, PathBuf};

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries.map(|entry| entry.into_path()).filter(|path| path.is_file()).collect()
}

fn class() -> Place {
    let place = Place::with_sum();
    place.write("class/right.c", SUM_C).write("class/wrong.c", SUM_C.replace("a + b", "a * b"));
    place
}

#[track_caller]
fn assert_marks(run: &Run) {
    let students = run.exits(0).json()["students"].clone();
    assert_eq!([&students[0]["score"], &students[1]["score"]], [100, 0], "{run:?}");
}

/// Runs a line with `disk/` as a file system of this size, which only that line sees.
fn with_disk(place: &Place, options: &str, line: &str) -> Option<Run> {
    let script =
        format!("mkdir -p disk && mount -t tmpfs -o {options} disk disk && echo mounted >&2 && {line}");
    let mut command =
        place.command_of("unshare", if rustix::process::geteuid().is_root() { "-m" } else { "-rm" });
    let has_tool = place.command_of("unshare", "--version").output().is_ok();
    let run = has_tool.then(|| Run::of(command.args(["sh", "-c", &script]).env("GRADE", GRADE)));
    run.filter(|run| run.stderr.starts_with("mounted")).or_else(|| {
        skip("a file system cannot be mounted here");
        None
    })
}

#[test]
fn a_full_disk_is_a_judge_error() {
    let place = class();
    for (line, size) in [
        ("$GRADE class class -p sum --json --out disk/results", "16k"),
        ("TMPDIR=$PWD/disk $GRADE class class -p sum --json --out b --fresh --sandbox none", "12k"),
    ] {
        let Some(run) = with_disk(&place, &format!("size={size}"), line) else { return };
        let said = format!("{run:?}");
        assert!(
            run.status == Some(3) && (said.contains("No space left") || said.contains("disk filled")),
            "{said}"
        );
        assert!(!said.contains("\\\"CE\\\"") && !said.contains("\\\"RE\\\""), "{said}");
    }
    assert_marks(&place.grade("class class -p sum --json"));
}

#[test]
fn a_full_cache_disk_is_done_without() {
    let place = class();
    place.zip("class.zip", "class");
    // The disk is full from the start, when the zip is unpacked, and after the first program.
    for (size, download) in [("4k", "class"), ("4k", "class.zip"), ("1m", "class")] {
        let line = format!("GRADE_CACHE_DIR=disk $GRADE class {download} -p sum --json");
        let Some(run) = with_disk(&place, &format!("size={size}"), &line) else { return };
        assert_marks(run.tells("its disk is full"));
    }
}

#[test]
fn a_read_only_cache_is_done_without() {
    let Some(run) = with_disk(&class(), "ro", "GRADE_CACHE_DIR=disk $GRADE class class -p sum --json") else {
        return;
    };
    assert_marks(run.tells("nothing is kept"));
}

#[test]
fn a_damaged_cache_is_only_a_miss() {
    let place = class();
    let damages: [fn(&Path); 4] = [
        |file| fs::write(file, "").unwrap(),
        |file| {
            fs::write(
                file,
                fs::read(file).unwrap().iter().map(|byte| byte ^ (byte % 7 / 6)).collect::<Vec<_>>(),
            )
            .unwrap()
        },
        |file| fs::remove_file(file).and_then(|()| fs::create_dir(file)).unwrap(),
        |file| {
            drop(
                fs::remove_dir_all(file.parent().unwrap())
                    .and_then(|()| fs::write(file.parent().unwrap(), "")),
            )
        },
    ];
    for damage in damages {
        assert_marks(&place.grade("class class -p sum --json"));
        files_in(&place.cache())
            .iter()
            .filter(|file| !file.ends_with("lock") && !file.ends_with("tally"))
            .for_each(|file| damage(file));
    }
    let last = place.grade("class class -p sum --json");
    assert_marks(&last);
    assert_eq!(last.stderr, "");
}

#[test]
fn commands_share_one_cache_even_as_it_is_trimmed() {
    let place = class();
    // A large test with CRLF is kept in the cache, and watched there for changes.
    place.test("sum/tests/secret/large", &format!("5 5{}", "\r\n".repeat(100_000)), "10\n");
    let start = |number| {
        let mut command = place.command(&format!("class class -p sum --json --fresh --out {number}"));
        Background::of(command.env("GRADE_CACHE_LIMIT", "1 KB"))
    };
    Vec::from_iter((0..4).map(start)).into_iter().for_each(|class| assert_marks(&class.finish()));
}

#[test]
fn the_cache_keeps_to_its_limit_and_can_be_cleared() {
    let place = Place::with_sum();
    let size = || place.grade("cache --json").json()["size_kb"].as_u64().unwrap();
    let judge = |number: u64, limit: u64| {
        place.write("a.c", SUM_C.replace("int a", &format!("volatile int own = {number}; int a")));
        Run::of(place.command("a.c -p sum --samples").env("GRADE_CACHE_LIMIT", format!("{limit} KB")))
            .exits(0);
    };
    judge(0, 1 << 20);
    let limit = size() * 2;
    (1..5).for_each(|number| judge(number, limit));
    assert!((1..=limit).contains(&size()));

    let name = unique_name("cache");
    let busy =
        Background::of(&mut place.write("b.c", sleeper(&name, 60_000)).command("b.c -p sum --time-limit 99"));
    wait_until("it runs", || processes_named(&name) > 0);
    place.grade("cache clear").exits(3).tells("another grade is using");
    drop(busy);
    fs::write(place.cache().join("mine"), "").unwrap();
    place.grade("cache clear").exits(0).prints("0.0 MB of 4096 MB");
    assert!(size() == 0 && place.cache().join("mine").exists());
}

#[test]
fn a_change_during_a_run_is_a_judge_error() {
    let (place, name) = (Place::new(), unique_name("change"));
    place.write("a.c", sleeper(&name, 1000));
    let changes: [&dyn Fn(); 2] = [&|| _ = place.write("t/1.out", "4"), &|| {
        files_in(&place.cache().join("v1/folders")).iter().for_each(|file| fs::remove_file(file).unwrap())
    }];
    for change in changes {
        place.test("t/1", "1 2\n", &format!("3{}", "\n".repeat(100_000))).test("t/2", "1 2\n", "3\n");
        let judging = Background::of(&mut place.command("a.c -p t -j 1"));
        wait_until("it runs", || processes_named(&name) > 0);
        change();
        judging.finish().exits(3);
    }
}

#[test]
fn a_script_that_is_taken_from_the_cache_during_its_run_is_not_blamed() {
    needs!("python3");
    let (place, name) = (Place::with_sum(), unique_name("script"));
    let waits =
        format!("import ctypes, time\nctypes.CDLL(None).prctl(15, b'{name}')\ntime.sleep(1)\n{SUM_PY}");
    let judging = Background::of(&mut place.write("a.py", waits).command("a.py -p sum --samples -j 1"));
    wait_until("it runs", || processes_named(&name) > 0);
    files_in(&place.cache())
        .iter()
        .filter(|file| file.ends_with("Main.py"))
        .for_each(|file| fs::write(file, "1/0").unwrap());
    judging.finish().exits(3).prints("the cache was changed");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let place = class();
    for (line, status) in [
        ("class/wrong.c -p sum --all", 1),
        ("list", 0),
        ("completions zsh", 0),
        ("--help", 0),
        ("nothing", 2),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = place.command(line).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{line}");
    }
}

#[test]
fn an_interrupted_class_leaves_the_last_results_and_nothing_else() {
    let (place, name) = (class(), unique_name("stopped"));
    assert_marks(&place.grade("class class -p sum --json"));
    let before = place.read("results/results.json");
    let floods = sleeper(&name, 60_000).replace("prctl(PR", "printf(\"%2000000d\", 1); fflush(0); prctl(PR");
    place.write("class/z.c", floods).write("sum/problem.toml", "limits = { time = 99, output = 8 }");
    fs::create_dir(place.path("tmp")).unwrap();
    for signal in [Signal::INT, Signal::KILL] {
        let class = Background::of(place.command("class class -p sum").env("TMPDIR", place.path("tmp")));
        wait_until("it runs", || processes_named(&name) > 0);
        class.signal(signal);
        assert_eq!(class.finish().status, None);
        wait_until("all is gone", || {
            processes_named(&name) + place.path("tmp").read_dir().unwrap().count() == 0
        });
        assert_eq!(place.read("results/results.json"), before);
    }
    fs::remove_file(place.path("class/z.c")).unwrap();
    assert_marks(&place.grade("class class -p sum --json"));
    assert_eq!(place.cache().join("v1/drafts").read_dir().unwrap().count(), 0);
}
