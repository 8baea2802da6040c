//! Files as people really save them give the result of a clean one, or a message that names the cause.

use crate::support::*;
use serde_json::json;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The text with a BOM, with CRLF, from Notepad, with no last line break, and in this code page.
fn savings(text: &str, code_page: &'static encoding_rs::Encoding) -> [Vec<u8>; 5] {
    let (bom, crlf) = (format!("\u{feff}{text}"), text.replace('\n', "\r\n"));
    [bom.into(), crlf.into(), utf16(text), text.trim_end().into(), code_page.encode(text).0.into()]
}

#[test]
fn a_source_may_be_in_any_usual_encoding() {
    needs!("python3", "java");
    let place = Place::with_sum();
    let java = "class A { public static void main(String[] a) { var in = new java.util.Scanner(System.in);\n\
                System.out.println(in.nextInt() + in.nextInt()); } }\n";
    for (comment, code_page) in
        [("두 수의 합", encoding_rs::EUC_KR), ("rešenje, Čolić", encoding_rs::WINDOWS_1250)]
    {
        for (extension, mark, code) in [("c", "//", SUM_C), ("py", "#", SUM_PY), ("java", "//", java)] {
            for (number, bytes) in savings(&format!("{mark} {comment}\n{code}"), code_page).iter().enumerate()
            {
                place.write(&format!("class/{}-{extension}{number}.{extension}", code_page.name()), bytes);
            }
        }
    }
    let results = place.grade("class class -p sum --json").exits(0).json();
    assert_eq!(
        Vec::from_iter(results["students"].as_array().unwrap().iter().map(|student| &student["score"])),
        [100; 30]
    );
}

#[test]
fn a_source_may_have_any_name() {
    needs!("python3");
    let (place, imports) = (Place::with_sum(), format!("import random\nrandom.seed(1)\n{SUM_PY}"));
    for (file, source) in [
        ("MAIN.CPP", SUM_C),
        ("main.cpp.txt", SUM_C),
        ("my work/과제 1.c", SUM_C),
        ("-a.c", SUM_C),
        ("random.py", &imports),
    ] {
        place.write(file, source).grade(&format!("'{file}' -p sum")).exits(0);
    }
    place.write("folder/random.py", &imports).grade("folder -p sum").exits(0);
}

#[test]
fn a_binary_needs_no_run_bit() {
    let place = Place::with_sum();
    Run::of(&mut place.write("a.c", SUM_C).command_of("cc", "a.c -o ready")).exits(0);
    place.write("unzipped/main", std::fs::read(place.path("ready")).unwrap());
    place.grade("unzipped/main -p sum").exits(0);
}

#[test]
fn no_break_spaces_stay_a_compile_error_and_are_named() {
    let judgement = Place::with_sum().judge("a.c", SUM_C.replace("int a", "int\u{a0}a"), "sum");
    assert_has(&judgement, json!({"verdict": "CE"}));
    assert!(judgement["hint"].to_string().contains("line 2 of a.c has a no-break space"), "{judgement}");
}

#[test]
fn a_problems_settings_may_be_saved_and_spelt_in_any_usual_way() {
    let clean = "title = '합'\naliases = ['77']\n[limits]\ntime = 1.5\nmemory = 1024\n";
    let spelt = [
        "title\u{a0}=\u{a0}'합'\raliases = ['77']\r[limits]\rtime = 1.5\rmemory = 1024\r[checker]\rabsolute_tolerance = '0,001'",
        "Title = '합'\nAliases = ['77']\n[Limits]\nTIME = '1,5 s'\nMemory = '1 GB'\nlanguage-bonuses = true\n",
        "title = '합'\naliases = ['77']\n\n[limits]\ntime = '1500ms'\nmemory = '1024mb'\n[checker]\ncompare = 'Tokens'",
    ];
    let names = ["problem.toml", "Problem.TOML", "problem.toml.txt"].into_iter().cycle();
    for (bytes, name) in
        savings(clean, encoding_rs::EUC_KR).into_iter().chain(spelt.map(Into::into)).zip(names)
    {
        let place = Place::new();
        place.write(&format!("problems/p/{name}"), bytes).test("problems/p/tests/1", "", "");
        let wanted = json!({"title": "합", "time_limit_ms": 1500, "memory_limit_kb": 1 << 20});
        // One syllable in a code page is told from Arabic only by the user's region.
        assert_has(
            &Run::of(place.command("show 77 --json").env("LANGUAGE", "ko_KR")).exits(0).json(),
            wanted,
        );
    }
    let place = Place::with_sum();
    for (line, help) in [
        ("time = 1,5", "time = \"1,5\""),
        ("memory = 512 MB", "memory = \"512 MB\""),
        ("time = 1;", "semicolon"),
        ("time = “1 s”", "straight quotes"),
        ("time = '1,000 s'", "1,000"),
    ] {
        place.write("sum/problem.toml", format!("[limits]\n{line}")).grade("show sum").exits(2).tells(help);
    }
}

#[test]
fn a_roster_and_an_assignment_may_be_saved_in_any_usual_way() {
    let place = Place::with_sum();
    place
        .write("class/7.c", SUM_C)
        .write("Assignment.toml", utf16("Deadline = '20.9.2026.'\n[Late]\nPenalty = '7,5%'\nPer = 'Once'\n"));
    let clean = "id,name,submitted\n7,김민준,2026-09-21 08:00\n";
    let spelt = [
        "과제 1;;\n;;\nID;NAME;Submitted\n\n7.0;김민준\u{a0};21.9.2026 8:00\n;;\n",
        "학번\t이름\t제출 시각\n7\t김민준\t2026/9/21 오전 8:00",
    ];
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook
        .add_worksheet()
        .write(0, 0, "Class")
        .unwrap()
        .write_row(2, 1, ["Id", "Name", "Submitted"])
        .unwrap();
    sheet.write(4, 1, 7).unwrap().write_row(4, 2, ["김민준", "Sep 21, 2026 8:00 AM"]).unwrap();
    let rosters = savings(clean, encoding_rs::EUC_KR).into_iter().chain(spelt.map(Into::into));
    for roster in rosters.chain([workbook.save_to_buffer().unwrap()]) {
        let results =
            place.write("roster", roster).grade("class class -p sum --roster roster --json").exits(0).json();
        assert_eq!(results["students"].as_array().unwrap().len(), 1);
        assert_has(&results["students"][0], json!({"name": "김민준", "score": 92.5}));
    }
    place.grade("class class -p sum").exits(0).tells("add --roster if that is a slip");
}

#[test]
fn what_is_too_large_or_too_deep_is_refused_within_a_gigabyte() {
    let many =
        String::from_iter((0..9).map(|at| format!("[[generate]]\nname = 'secret/{at}'\ncount = 99000\n")));
    let grows = format!("constants:\n  a: {}", "x".repeat(1000));
    let roster = "class class -p sum --dry-run --roster file -j 2";
    for (file, text, line, words) in [
        ("sum/problem.toml", format!("title = [{}]", "{a=1},".repeat(500_000)), "show sum", "limit of 1 MB"),
        ("sum/problem.toml", format!("title = {}", "[".repeat(100_000)), "show sum", "nested too deep"),
        (
            "sum/problem.toml",
            format!("input = {{ format = 'N', rules = ['N == 1'] }}\n{many}"),
            "show sum",
            "100000 tests",
        ),
        ("k/problem.yaml", format!("a: {}", "[".repeat(100_000)), "show k", "recursion limit"),
        ("k/problem.yaml", grows, "show k", "limit of 256 bytes"),
        ("file", format!("id,name\n{}", "a,b\n".repeat(200_000)), roster, "100000 rows"),
        ("file", format!("id,name{}", ",".repeat(3_000_000)), roster, "2500000 cells"),
        ("a.c", " ".repeat(17 << 20), "a.c -p sum -j 2", "limit of 16 MB"),
        (&format!("deep/{}a.c", "a/".repeat(70)), String::new(), "class deep.zip -p sum -j 2", "limit of 64"),
    ] {
        let place = Place::with_sum();
        place.write("class/a.c", SUM_C).write(file, text).zip("deep.zip", "deep");
        let cap = if cfg!(target_os = "linux") { "ulimit -v 1048576;" } else { "" };
        let mut shell = place.command_of("sh", "-c");
        shell.arg(format!("{cap} exec '{GRADE}' {line}")).env("MALLOC_ARENA_MAX", "1");
        Run::of(&mut shell).exits(2).tells(words);
    }
}
