//! `grade class`: downloads as they come, marks, files that go back, and regrading.

use crate::support::*;
use serde_json::json;
use std::io::{Cursor, Write};

/// Passes two of the three secret tests.
fn flawed() -> String {
    SUM_C.replace("a + b", "a < 0 ? 0 : a + b")
}

/// Names are raw bytes, as old archivers write them.
fn zip_of(entries: &[(&[u8], &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stand_in = |at: usize, name: &[u8]| format!("{at:@<0$}", name.len());
    for (at, (name, bytes)) in entries.iter().enumerate() {
        zip.start_file(stand_in(at, name), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    let mut bytes = zip.finish().unwrap().into_inner();
    for (at, (name, _)) in entries.iter().enumerate() {
        while let Some(start) =
            bytes.windows(name.len()).position(|window| window == stand_in(at, name).as_bytes())
        {
            bytes[start..start + name.len()].copy_from_slice(name);
        }
    }
    bytes
}

#[test]
fn each_layout_is_recognised_zipped_or_not() {
    let place = Place::with_sum();
    for (at, (layout, first, second, ids, name)) in [
        ("folders", "hw/kim/main.c", "hw/lee/src/a.c", ["kim", "lee"], "kim"),
        ("files", "007_sum.c", "008.c", ["007", "008"], "007"),
        (
            "moodle",
            "Mi Ra_41_assignsubmission_file/a.c",
            "Mi Ra_42_assignsubmission_file_/a.c",
            ["41", "42"],
            "Mi Ra",
        ),
        (
            "moodle",
            "Mi Ra_41_assignsubmission_file_a.c",
            "Jo_42_assignsubmission_file_a_b.c",
            ["41", "42"],
            "Mi Ra",
        ),
        ("canvas", "rami_55_9001_main-2.c", "jo_b_LATE_56_9002_1_2_a.c", ["55", "56"], "rami"),
        (
            "blackboard",
            "HW_1_m_r_attempt_2026-09-20-22-35-07_a.c",
            "HW_1_zo_attempt_2026-09-20-22-36-07_a.c",
            ["m_r", "zo"],
            "m_r",
        ),
        (
            "brightspace",
            "70-3 - Mi Ra - Sep 20, 2026 1035 PM/a.c",
            "71-3 - Jo - Sep 2, 2026 926 AM - a.c",
            ["70", "71"],
            "Mi Ra",
        ),
    ]
    .into_iter()
    .enumerate()
    {
        place.write(&format!("{at}/{first}"), SUM_C).write(&format!("{at}/{second}"), flawed());
        place
            .write(&format!("{at}/__MACOSX/._a.c"), "\0")
            .write(&format!("{at}/.DS_Store"), "")
            .zip("class.zip", &at.to_string());
        for download in [&at.to_string(), "class.zip"] {
            let results = graded(&place, download);
            assert_eq!(marks(&results), format!("{}=100 {}=66.67", ids[0], ids[1]), "{first}");
            assert_eq!([&results["layout"], &results["students"][0]["name"]], [layout, name]);
        }
    }
}

#[test]
fn clones_and_patterns_are_read() {
    let place = Place::with_sum();
    for (user, source) in [("jo-an", SUM_C.to_owned()), ("jo-bi", flawed())] {
        let clone = format!("hw-1-submissions/hw-1-{user}");
        place
            .write(&format!("{clone}/.git/hooks/a.c"), "")
            .write(&format!("{clone}/build/id.c"), SUM_C)
            .write(&format!("{clone}/a.c"), &source);
        place.write(&format!("odd/lab.{user}.0{}.c", source.len()), &source);
    }
    place.write("roster.csv", "identifier,github_username\n0012,jo-bi\n0013,absent\n");
    let results = graded(&place, "hw-1-submissions --roster roster.csv");
    assert_eq!(marks(&results), "hw-1-jo-an=100 hw-1-jo-bi=66.67 0013=0");
    assert_eq!(results["students"][0]["flags"], json!(["matches nobody in roster.csv"]));
    assert!(place.read("results/gradebook.csv").contains(",0012,"));
    assert_eq!(marks(&graded(&place, "odd --pattern 'lab.{id}.*.c'")), "jo-an=100 jo-bi=66.67");
}

#[test]
fn names_come_out_right_from_any_archiver() {
    let place = Place::with_sum();
    let macos = "\u{1112}\u{1161}\u{11ab}".as_bytes();
    for (raw, flags, name) in [
        (&b"\xb1\xe8\xb9\xce"[..], "", "김민"),
        (b"Petrovi\x86", "--encoding cp852", "Petrović"),
        (b"\x88\xa2\xa0\xad", "--encoding cp866", "Иван"),
        (macos, "", "한"),
    ] {
        place.write(
            "class.zip",
            zip_of(&[(&[raw, b"\\main.c"].concat(), SUM_C.as_bytes()), (b"other/main.c", b"")]),
        );
        assert_eq!(student(&graded(&place, &format!("class.zip {flags}")), name)["score"], 100);
    }
}

#[test]
fn a_name_that_a_guessed_encoding_may_have_spoilt_is_flagged_with_the_fix() {
    let place = Place::with_sum();
    place.write(
        "class.zip",
        zip_of(&[(b"\xacuki\x86/main.c", SUM_C.as_bytes()), (b"Ana/main.c", SUM_C.as_bytes())]),
    );
    place.write("roster.csv", "name\nČukić\nAna\n");
    place
        .grade("class class.zip -p sum --roster roster.csv --dry-run")
        .prints("matches nobody")
        .prints("name the right encoding with --encoding");
    assert_eq!(student(&graded(&place, "class.zip --roster roster.csv"), "Čukić")["status"], "unclear");
    let results = graded(&place, "class.zip --roster roster.csv --encoding cp852");
    assert_eq!(
        (marks(&results), &student(&results, "Čukić")["flags"]),
        ("Ana=100 Čukić=100".into(), &json!([]))
    );
}

#[test]
fn a_bad_file_affects_its_student_alone_and_is_explained() {
    let (place, program) = (Place::with_sum(), SUM_C.as_bytes());
    let nested = |depth: usize| {
        (0..depth).fold(zip_of(&[(b"wrapper/main.c", program)]), |inner, _| zip_of(&[(b"inner.zip", &inner)]))
    };
    place
        .write("class/zipped/hw.zip", nested(1))
        .write("class/deep/hw.zip", nested(3))
        .write("class/broken/hw.zip", "PK junk");
    place.write("class/pdf/hw.pdf", "%PDF").write("class/rar/hw.rar", "Rar!").write("class/empty/main.c", "");
    place.write("class/escapes/hw.zip", zip_of(&[(b"../../../../escaped.c", program)]));
    place.write("class/two/a.c", SUM_C).write("class/two/b.c", flawed()).write("class/links/.keep", "");
    std::os::unix::fs::symlink("../two/a.c", place.path("class/links/main.c")).unwrap();
    let results = graded(&place, "class");
    assert_eq!(
        marks(&results),
        "broken=null deep=null empty=0 escapes=100 links=null pdf=0 rar=null two=null zipped=100"
    );
    for (id, words) in [
        ("broken", "damaged"),
        ("deep", "nested"),
        ("empty", "is empty"),
        ("links", "link"),
        ("pdf", "not a program"),
        ("rar", ".rar"),
        ("two", "a.c earns 100, b.c earns 66.67"),
    ] {
        assert!(student(&results, id)["flags"].to_string().contains(words), "{:#}", student(&results, id));
    }
    let mut everything = walkdir::WalkDir::new(place.cache().parent().unwrap()).into_iter().flatten();
    assert!(
        everything.all(|entry| entry.file_name() != "escaped.c"
            || entry.path().starts_with(place.path("results/sources")))
    );
    place.write("assignment.toml", "students.two.files.sum = 'b.c'");
    assert_eq!(student(&graded(&place, "class"), "two")["score"], 66.67);
    place.write("class.zip", "PK junk").grade("class class.zip -p sum").exits(2).tells("class.zip");
}

#[test]
fn an_archive_that_claims_too_much_is_refused_unopened() {
    let (place, mut bomb) = (Place::with_sum(), zip_of(&[(b"main.c", b"x")]));
    let directory = bomb.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    bomb[directory + 24..directory + 28].copy_from_slice(&(3u32 << 30).to_le_bytes());
    place
        .write("class/a.zip", bomb)
        .write("class/b.c", SUM_C)
        .grade("class class -p sum")
        .exits(0)
        .prints("more than the limit of 512 MB");
}

#[test]
fn several_problems_are_matched_by_name_and_weighted() {
    let place = Place::with_sum();
    place
        .test("sum-twice/1", "1 2\n", "6\n")
        .write("assignment.toml", "problems = [{ problem = 'sum', weight = 3 }, { problem = 'sum-twice' }]");
    let twice = SUM_C.replace("a + b", "2 * (a + b)");
    place
        .write("class/both/Sum.c", SUM_C)
        .write("class/both/my_sum_twice.c", &twice)
        .write("class/one/SumTwice/main.c", &twice);
    place.write("class/unclear/sum.c", SUM_C).write("class/unclear/second.c", &twice);
    let dry = place.grade("class class --dry-run");
    dry.exits(0)
        .prints("my_sum_twice.c is judged for sum-twice")
        .prints("second.c is named after none of the problems");
    assert!(!place.path("results").exists());
    assert_eq!(marks(&place.grade("class class --json").json()), "both=100 one=25 unclear=null");
}

#[test]
fn exercises_that_earn_nothing_leave_no_mark_open() {
    let place = Place::with_sum();
    let twice = SUM_C.replace("a + b", "2 * (a + b)");
    place.test("twice/1", "1 2\n", "6\n");
    for student in ["ara", "bo"] {
        place
            .write(&format!("class/{student}/sum.c"), SUM_C)
            .write(&format!("class/{student}/sum_warm_up.c"), &twice);
        place.write(&format!("class/{student}/ex3.c"), SUM_C);
    }
    place.write("class/cleo/ex3.c", SUM_C).write("class/dara/second.c", &twice);
    let line = "class class --problem sum --problem twice";
    place.grade(line).prints("other_problems");
    place.write("assignment.toml", "other_problems = ['ex3', 'sum-warm-up']");
    assert_eq!(marks(&place.grade(&format!("{line} --json")).json()), "ara=50 bo=50 cleo=0 dara=null");
    let alone = place.grade("class class --problem sum --json").json();
    assert_eq!(marks(&alone), "ara=100 bo=100 cleo=0 dara=0");
}

#[test]
fn deadlines_attempts_and_overrides_decide_the_mark() {
    let place = Place::with_sum();
    let attempt = |user: &str, day: u8, source: &str| {
        _ = place.write(&format!("class/HW_{user}_attempt_2026-09-{day}-10-00-00_a.c"), source)
    };
    attempt("again", 19, SUM_C);
    attempt("again", 20, &flawed());
    ["extended", "late", "set"].into_iter().for_each(|user| attempt(user, 22, SUM_C));
    place.write("class/HW_late_attempt_2026-09-22-10-00-00.txt", "Name: La Te (late)\n");
    let rules = "deadline = 2026-09-20\nlate.penalty = '10%'\nstudents.extended.deadline = '22 Sep 2026 10:00'\n\
                 students.set = { score = '7,5', comment = 'as agreed' }\n";
    place.write("assignment.toml", rules);
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "again=66.67 extended=100 late=80 set=7.5");
    assert_eq!(student(&results, "late")["name"], "La Te");
    assert!(place.read("results/feedback/set.html").contains("as agreed"));
    assert!(marks(&graded(&place, "class --attempt best")).starts_with("again=100"));
    place.write("assignment.toml", format!("marking = 'all-or-nothing'\n{rules}"));
    assert!(marks(&graded(&place, "class")).starts_with("again=0 extended=100"));
    place.write("assignment.toml", format!("languages = ['java']\n{rules}"));
    assert_eq!(marks(&graded(&place, "class")), "again=0 extended=0 late=0 set=7.5");
    place
        .write("assignment.toml", "students.lat.score = 1")
        .grade("class class -p sum")
        .exits(2)
        .tells("did you mean `late`?");
}

#[test]
fn lateness_comes_only_from_the_course_system() {
    let place = Place::with_sum();
    place.write("assignment.toml", "deadline = 2000-01-01\nlate.penalty = 25").write("plain/kim.c", SUM_C);
    let results = graded(&place, "plain");
    assert!(
        marks(&results) == "kim=100" && results["students"][0]["flags"][0].to_string().contains("not known")
    );
    place.write("canvas/a_1_100_a.c", SUM_C).write("canvas/b_LATE_2_101_a.c", SUM_C);
    assert_eq!(marks(&graded(&place, "canvas")), "1=100 2=75");
}

#[test]
fn the_teachers_own_sheet_is_filled_in() {
    let place = Place::with_sum();
    let moodle = "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\r\n\
                  Participant 41,Mi Ra,@,30.00,\"Sunday, 20 September 2026, 10:35 PM\",-\r\n";
    let canvas = "Student;ID;Section;Old (7);HW (8);Final Score\r\n    Points Possible;;;5;30;(read only)\r\nRa, Mi;41;A;4;@;\r\n";
    let brightspace = "OrgDefinedId,Last Name,First Name,HW Points Grade <Numeric MaxPoints:30>,End-of-Line Indicator\r\n#007,Ra,Mi,@,#\r\n";
    for (system, file, sheet) in [
        ("moodle", "Mi Ra_41_assignsubmission_file/a.c", moodle),
        ("canvas", "rami_41_900_a.c", canvas),
        (
            "blackboard",
            "HW_mra_attempt_2026-09-20-22-35-07_a.c",
            "Username,HW [Total Pts: 30 Score] |48\r\nmra,@\r\n",
        ),
        ("brightspace", "70-3 - Mi Ra - Sep 20, 2026 1035 PM/a.c", brightspace),
    ] {
        place
            .write(&format!("{system}/{file}"), flawed())
            .write("sheet.csv", sheet.replace('@', ""))
            .write("assignment.toml", "title = 'HW'");
        graded(&place, &format!("{system} --roster sheet.csv --out {system}-out"));
        assert_eq!(
            place.read(&format!("{system}-out/upload/{system}.csv")),
            format!("{}{}", if system == "canvas" { "" } else { "\u{feff}" }, sheet.replace('@', "20"))
        );
    }
    for (system, name) in
        [("moodle", "Mi Ra_41_assignsubmission_file_/feedback.html"), ("canvas", "rami_41_900_feedback.txt")]
    {
        let zip = std::fs::File::open(place.path(&format!("{system}-out/upload/feedback.zip"))).unwrap();
        assert!(zip::ZipArchive::new(zip).unwrap().by_name(name).is_ok());
    }
    place
        .write("sheet.csv", moodle.replace('@', ""))
        .write("assignment.toml", "deadline = 2026-09-20T22:00:00\nlate.penalty = 50");
    assert_eq!(marks(&graded(&place, "moodle --roster sheet.csv")), "41=33.33");
}

#[test]
fn teams_share_a_mark_and_namesakes_stay_apart() {
    let place = Place::with_sum();
    place
        .write("class/Red_1_assignsubmission_file/a.c", SUM_C)
        .write("class/Jo Kim_8_assignsubmission_file/a.c", flawed());
    place.write(
        "roster.csv",
        "Class of 2026\n\nID;Name;Team\n1;Solo;\n2;An;Red\n3;Bo;Red\n;;\n4;Jo Kim;\n5;Kim Jo;\n",
    );
    let results = graded(&place, "class --roster roster.csv");
    assert_eq!(marks(&results), "8=66.67 1=0 2=100 3=100 4=null 5=null");
    assert_eq!(results["identical"], json!([]));
    place.write("assignment.toml", "students.5.hand_in = '8'");
    assert_eq!(marks(&graded(&place, "class --roster roster.csv")), "8=66.67 1=0 2=100 3=100 4=0");
}

#[test]
fn a_judge_error_leaves_the_mark_empty_and_is_not_kept() {
    let place = Place::with_sum();
    place.write("class/kim.c", SUM_C);
    let run = Run::of(place.command("class class -p sum --json").env("PATH", ""));
    assert_eq!(marks(&run.exits(3).json()), "kim=null");
    assert!(place.read("results/gradebook.csv").contains("kim,kim,,judge error"));
    assert_eq!(marks(&graded(&place, "class")), "kim=100");
}

#[test]
fn feedback_holds_no_secret_and_nothing_runs_anywhere() {
    let place = Place::with_sum();
    place.test("sum/tests/secret/3", "86420 13579\n", "99999\n");
    let echo = "#include <stdio.h>\nint main(void) { char s[99]; fgets(s, 99, stdin); printf(\"<script>%s\", s); fputs(s, stderr); }";
    place.write("class/=1+1/a.c", echo).write("class/<b>x/a.c", echo);
    let results = graded(&place, "class");
    assert_eq!(results["identical"][0]["students"].as_array().unwrap().len(), 2);
    let page = place.read("results/feedback/_1_1.html");
    assert!(page.contains("&lt;script&gt;1 2") && page.contains("secret 4: Wrong Answer"), "{page}");
    assert!(
        !["86420", "99999", "<script", "&lt;b&gt;x"].iter().any(|secret| page.contains(secret)),
        "{page}"
    );
    assert!(place.read("results/gradebook.csv").contains("\n'=1+1,'=1+1,0,"));
    assert_eq!(place.read("results/sources/sum/c/_1_1/a.c"), echo);
    let mut workbook: calamine::Xlsx<_> =
        calamine::open_workbook(place.path("results/gradebook.xlsx")).unwrap();
    assert_eq!(
        calamine::Reader::worksheet_range(&mut workbook, "Marks").unwrap()[(2, 0)],
        calamine::Data::String("=1+1".into())
    );
    assert!(calamine::Reader::worksheet_formula(&mut workbook, "Marks").unwrap().is_empty());
    assert_eq!(marks(&graded(&place, "class --roster results/gradebook.xlsx")), marks(&results));
}

#[test]
fn a_regrade_says_what_moved_and_spares_the_teachers_files() {
    let place = Place::with_sum();
    place
        .write("class/kim.c", SUM_C)
        .write("class/lee.c", flawed())
        .write("class/gone.c", "")
        .write("results/notes.txt", "mine");
    graded(&place, "class");
    std::fs::remove_file(place.path("class/gone.c")).unwrap();
    place.test("sum/tests/secret/10", "4 1\n", "5\n").write("class/new.c", SUM_C);
    let run = place.grade("class class -p sum");
    run.prints("lee: 66.67 → 100 (sum: test secret/10 went from WA to AC)")
        .prints("new: - → 100")
        .prints("no longer in the class");
    assert!(
        !run.stdout.contains("kim: ")
            && !place.path("results/feedback/gone.html").exists()
            && place.read("results/notes.txt") == "mine"
    );
    place
        .write("results/gradebook.csv", "edited")
        .grade("class class -p sum")
        .exits(2)
        .tells("was changed after grade wrote it");
    assert_eq!(place.read("results/gradebook.csv"), "edited");
}

#[test]
fn a_killed_run_leaves_the_last_results_and_goes_on() {
    let place = Place::with_sum();
    place.write("class/a.c", SUM_C);
    graded(&place, "class");
    let (before, kept) =
        (place.read("results/results.json"), || place.cache().join("v1/results").read_dir().unwrap().count());
    for name in ["b", "c", "d"] {
        place.write(
            &format!("class/{name}.c"),
            format!(
                "int usleep(), {name}{name};\n{}",
                SUM_C.replace("int a, b;", "int a, b; usleep(200000);")
            ),
        );
    }
    let mut grade = place.command("class class -p sum -j 1").spawn().unwrap();
    wait_until("one more student is done", || kept() > 1);
    grade.kill().and(grade.wait()).unwrap();
    assert_eq!(place.read("results/results.json"), before);
    assert_eq!(marks(&graded(&place, "class")), "a=100 b=100 c=100 d=100");
}

#[test]
fn identical_programs_run_once() {
    needs!("python3");
    let (place, random) = (Place::with_sum(), "import os\nprint(os.urandom(16).hex())\n");
    place.write("class/kim/a.py", random).write("class/lee/a.py", random);
    place.write("class/park/a.py", format!("{random}# mine\n"));
    let results = graded(&place, "class");
    let printed = |id: &str| student(&results, id)["results"][0]["tests"][0]["evidence"]["got"].clone();
    assert_eq!(printed("kim"), printed("lee"));
    assert_ne!(printed("kim"), printed("park"));
}

#[test]
fn a_regrade_from_what_was_kept_writes_the_same_pages_and_sees_every_change() {
    let place = Place::with_sum();
    for (student, source) in [("a", SUM_C), ("b", SUM_C), ("c", "int main( {")] {
        place.write(&format!("class/{student}.c"), source);
    }
    let pages = |flags: &str| {
        place.grade(&format!("class class -p sum {flags}")).exits(0);
        ["results/similarity.html", "results/report.html"].map(|page| place.read(page))
    };
    let first = pages("");
    assert!(first[0].contains("class=\"keyword\""), "the copies are shown in colour");
    assert!(pages("") == first);
    place.write("class/b.c", "int main(void) { return 0; }");
    let changed = pages("");
    assert!(changed[0] != first[0] && changed[0] == pages("--fresh")[0]);
}
