//! Each shortcut gives the results of the plain way, can be switched off, and falls back.

use crate::support::*;
use serde_json::Value;

/// Each student's verdict and reason, and the start of what they printed.
fn results(place: &Place, plain: &str) -> Vec<Value> {
    let run = Run::of(place.command("class class -p t --json --fresh -j 1").env("GRADE_PLAIN", plain));
    let students = run.exits(0).json()["students"].as_array().unwrap().clone();
    let of = |it: &Value| {
        serde_json::json!([
            it["verdict"],
            it["reason"],
            it["message"],
            it["tests"][0]["evidence"]["got"]["lines"][0]
        ])
    };
    students.iter().map(|student| of(&student["results"][0])).collect()
}

fn is_cached(place: &Place, file: &str) -> bool {
    walkdir::WalkDir::new(place.cache()).into_iter().flatten().any(|entry| entry.file_name() == file)
}

fn cpp_class() -> Place {
    let (place, start) = (Place::new(), "/* mine */\n#include <cstdio>\n#include <vector>\n");
    for (name, rest) in [
        ("a", "int main() { std::puts(\"ok\"); }"),
        ("b", "int main() { std::map<int, int> forgotten; }"),
        ("c", "int main() { return std::vector<int>().at(1); }"),
        (
            "d",
            "#define NDEBUG\n#include <cassert>\nint main() { assert(false); std::printf(\"%d\", __LINE__); }",
        ),
    ] {
        place.write(&format!("class/{name}.cpp"), format!("{start}{rest}"));
    }
    place
        .test("t/1", "", "ok\n")
        .write("class/e.cpp", "// no headers \\\n#include <cstdio>\nint main() { std::puts(\"ok\"); }");
    place
}

#[test]
fn precompiled_headers_and_the_quick_linker_change_nothing() {
    let place = cpp_class();
    let plain = results(&place, "all");
    assert_eq!(plain.iter().map(|it| &it[0]).collect::<Vec<_>>(), ["AC", "CE", "RE", "WA", "CE"]);
    assert!(!is_cached(&place, "headers.h.gch"));
    assert_eq!(results(&place, ""), plain);
    let mut cached = walkdir::WalkDir::new(place.cache()).into_iter().flatten();
    let header = cached.find(|entry| entry.file_name() == "headers.h.gch").unwrap().into_path();
    std::fs::write(header.with_extension(""), "#include <map>\n#include <cstdio>\n#include <vector>")
        .unwrap();
    std::fs::remove_file(header).unwrap();
    assert_eq!(results(&place, ""), plain, "a damaged header is not used");
}

#[test]
fn a_shortcut_that_does_not_work_is_done_without() {
    let place = cpp_class();
    let plain = results(&place, "all");
    for broken in [
        "quick_flags = '-fuse-ld=none'",
        "precompile = '/bin/sh -c \"echo junk > out/headers.h\"'",
        "precompile = '/bin/false'",
    ] {
        place.write("config/grade/languages.toml", format!("[languages.cpp]\n{broken}"));
        assert_eq!(results(&place, ""), plain, "{broken}");
    }
}

#[test]
fn a_warning_that_is_made_an_error_rejects_a_program() {
    let place = Place::new();
    place.test("t/1", "", "").write("a.c", "int main(void) { int unused; return 0; }");
    place.grade("a.c -p t").exits(0);
    for strict in ["flags = ['-Werror']", "compile = '{cc} {sources} -o out/main -Wall -Werror'"] {
        place.write("config/grade/languages.toml", format!("[languages.c]\n{strict}"));
        assert_eq!(place.grade("a.c -p t --json").json()["verdict"], "CE", "{strict}");
    }
}

#[test]
fn a_first_single_judgement_builds_no_header() {
    let place = Place::with_sum();
    assert_verdict(&place.judge("a.cpp", SUM_C.replace("stdio.h", "bits/stdc++.h"), "sum"), "AC");
    assert!(!is_cached(&place, "headers.h.gch"));
}

#[test]
fn the_class_archive_changes_nothing() {
    needs!("java");
    let place = Place::new();
    for (name, body) in [
        ("a", "System.out.println(new java.util.Scanner(System.in).next());"),
        ("b", "new java.util.Scanner(System.in).nextInt();"),
        ("c", "System.out.println(new long[1 << 30]);"),
        ("d", "System.out.println(Usual.class.getDeclaredMethods().length + \" \" + java.util.Set.of(1));"),
    ] {
        place.write(
            &format!("class/{name}.java"),
            format!("class Usual {{ public static void main(String[] a) {{ {body} }} }}"),
        );
    }
    let plain = results(place.test("t/1", "ok\n", "ok\n"), "archive,flags");
    assert_eq!(plain.iter().map(|it| &it[0]).collect::<Vec<_>>(), ["AC", "RE", "MLE", "WA"]);
    assert!(!is_cached(&place, "archive"));
    assert_eq!(results(&place, ""), plain);
    assert!(is_cached(&place, "archive"));
}

/// Obeys its input, and prints whether it was started from the archive. Under a dot it prints `false`.
const SPRINTER: &str = r#"
import java.nio.file.*;
public class Main {
    public static void main(String[] args) throws Exception {
        boolean isQuick = new String(Files.readAllBytes(Paths.get("/proc/self/cmdline"))).contains("SharedArchive");
        int order = System.in.read();
        if (order == 'x' && isQuick) System.exit(3);
        if (order == 'm') java.util.Arrays.fill(new byte[70 << 20], (byte) 1);
        for (long end = System.nanoTime() + 1100000000; order == 't' && System.nanoTime() < end; ) {}
        System.out.print(order != '.' && isQuick);
    }
}"#;

#[test]
#[cfg(target_os = "linux")]
fn only_short_java_runs_that_agree_with_a_plain_one_start_from_the_archive() {
    needs!("java");
    let place = Place::new();
    for student in 0..4 {
        place.write(&format!("class/{student}.java"), format!("{SPRINTER} // {student}"));
    }
    place.test("t/1", ".", "false").grade("class class -p t").exits(0);
    let has_quick_result = |orders: &str, plain: &str| {
        let tests = format!("tests{orders}");
        for (at, order) in orders.chars().enumerate() {
            place.test(&format!("{tests}/{at}"), &order.to_string(), "false");
        }
        let mut command = place.command(&format!("class/0.java -p {tests} --all --json --fresh -j 1"));
        Run::of(command.env("GRADE_PLAIN", plain)).json()["verdict"] != "AC"
    };
    // A run that a busy machine holds up is repeated plainly, so one try may not do.
    assert!((0..5).any(|_| has_quick_result(".sss", "")));
    assert!(!has_quick_result(".sss", "archive"));
    assert!(!has_quick_result("ss", ""), "the two ways print different things");
    assert!(!has_quick_result(".xmts", ""), "a crash, a large and a long run use up its chances");
}

#[test]
#[cfg(target_os = "linux")]
fn the_launchers_kept_pages_add_nothing_to_a_programs_own_or_under_a_tight_limit() {
    let place = Place::new();
    for number in 0..70 {
        place.test(&format!("t/{number}"), "", "");
    }
    place.write("tiny.c", "int main(void) { return 0; }");
    place.write(
        "large.c",
        "volatile char a[8 << 20];\nint main(void) { for (int i = 0; i < 8 << 20; i += 512) a[i] = 1; }",
    );
    let median_kb = |program: &str, limit: u32, plain: &str| {
        let mut command = place.command(&format!("{program} -p t --json -j 1 --memory-limit {limit}"));
        let judgement = Run::of(command.env("GRADE_PLAIN", plain)).exits(0).json();
        let tests = judgement["tests"].as_array().unwrap();
        let mut sizes = Vec::from_iter(tests.iter().map(|test| test["memory_kb"].as_i64().unwrap()));
        sizes.sort();
        sizes[sizes.len() / 2]
    };
    for (program, limit, most_added) in [("large.c", 64, 256), ("tiny.c", 15, 256), ("tiny.c", 64, 3000)] {
        let added = median_kb(program, limit, "") - median_kb(program, limit, "pages");
        assert!((-256..=most_added).contains(&added), "{program} under {limit} MB: {added} KB");
    }
}
