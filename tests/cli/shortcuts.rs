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

pub fn is_cached(place: &Place, file: &str) -> bool {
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
    assert_eq!(plain.iter().map(|result| &result[0]).collect::<Vec<_>>(), ["AC", "CE", "RE", "WA", "CE"]);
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
fn the_short_list_of_libraries_changes_nothing() {
    let place = Place::new();
    for (name, body) in [
        ("a", "volatile double x = 4; puts(sqrt(x) == 2 ? \"ok\" : \"no\");"),
        ("b", "int missing(void); missing();"),
        ("c", "volatile __int128 x = 7; printf(\"%d\", (int) (x / 2));"),
        ("d", "int ns_get16(char *); puts(ns_get16(\"\\\\0\\\\0\") ? \"ok\" : \"no\");"),
    ] {
        let source = format!("#include <math.h>\n#include <stdio.h>\nint main(void) {{ {body} }}");
        place.write(&format!("class/{name}.c"), source);
    }
    place.test("t/tests/1", "", "ok\n");
    let verdicts = |plain| Vec::from_iter(results(&place, plain).iter().map(|result| result[0].clone()));
    for (build, last) in
        [("", "CE"), ("[build.c]\nflags = '-w'", "CE"), ("[build.c]\nlibraries = ['resolv']", "AC")]
    {
        place.write("t/problem.toml", build);
        assert_eq!(verdicts(""), ["AC", "CE", "WA", last], "{build}");
    }
    assert!(is_cached(&place, "specs"));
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
fn a_common_header_is_made_in_the_background_and_never_before_a_verdict() {
    let place = Place::with_sum();
    place.write("a.cpp", SUM_C.replace("stdio.h", "bits/stdc++.h"));
    // A stand-in for the header is quick to make, and shows when it is used.
    let stand_in = r#"[languages.cpp]
precompile = """/bin/sh -c 'cd out; echo "  #define printf(...) puts(__FILE__)" >> headers.h'""""#;
    place.write("config/grade/languages.toml", stand_in);
    let judge = |plain: &str| Run::of(place.command("a.cpp -p sum --fresh").env("GRADE_PLAIN", plain));
    judge("background").exits(0);
    assert!(!is_cached(&place, "headers.h"));
    judge("").exits(0);
    let is_idle = || place.files("../cache/v1/drafts").is_empty();
    wait_until("the header is made", || is_cached(&place, "headers.h") && is_idle());
    judge("").exits(1).prints("Main.cpp");
}

#[test]
fn work_in_the_background_gives_way_when_the_cache_is_cleared() {
    let (place, name) = (Place::with_sum(), unique_name("header"));
    place.write("a.cpp", SUM_C.replace("stdio.h", "bits/stdc++.h"));
    let slow =
        format!("[languages.cpp]\nprecompile = \"/bin/sh -c 'cp /bin/sleep {name}; exec ./{name} 100'\"");
    place.write("config/grade/languages.toml", slow);
    let order_header = || {
        Run::of(place.command("a.cpp -p sum").env("GRADE_PLAIN", "")).exits(0);
        wait_until("the header is being made", || processes_named(&name) > 0);
    };
    order_header();
    place.grade("cache clear").exits(0).prints("0.0 MB of");
    assert_eq!(processes_named(&name), 0);
    order_header();
    std::fs::remove_dir_all(place.cache()).unwrap();
    std::fs::create_dir_all(place.cache().join("v1")).unwrap();
    wait_until("the work has stopped", || processes_named(&name) == 0);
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
    assert_eq!(plain.iter().map(|result| &result[0]).collect::<Vec<_>>(), ["AC", "RE", "MLE", "WA"]);
    assert!(!is_cached(&place, "archive"));
    assert_eq!(results(&place, ""), plain);
    assert!(is_cached(&place, "archive"));
}

#[test]
fn a_java_program_prints_the_same_in_a_class_of_any_size() {
    needs!("java");
    let place = Place::new();
    let source = "import java.util.*;\nclass Main { enum Day { A, B, C, D, E, F }\n\
        public static void main(String[] a) { System.out.println(new HashSet<>(List.of(Day.values())) + \" \" \
        + java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().hashCode()); } }";
    for number in 0..3 {
        place.test(&format!("t/{number}"), "", "never\n");
    }
    for student in 0..4 {
        place.write(&format!("class/{student}.java"), format!("{source} // {student}"));
    }
    let printed = |judgement: &Value| {
        Vec::from_iter(
            judgement["tests"]
                .as_array()
                .unwrap()
                .iter()
                .map(|test| test["evidence"]["got"]["lines"].clone()),
        )
    };
    let alone = Run::of(place.command("class/0.java -p t --all --json").env("GRADE_PLAIN", "all")).json();
    for student in place.grade("class class -p t --json --fresh").json()["students"].as_array().unwrap() {
        assert_eq!(printed(&student["results"][0]), printed(&alone));
    }
}

#[test]
fn go_compiles_its_standard_library_once() {
    needs!("go");
    let place = Place::with_sum();
    let source =
        "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }";
    // Given a second package to compile, this wrapper fails.
    let only_main = r#"[languages.go]
compile = """/bin/sh -c '"$0" build -v -o out/main "$@" 2> built; ! grep -qx fmt built' {go} {sources}""""#;
    place.write("config/grade/languages.toml", only_main).write("a.go", source).grade("a.go -p sum").exits(0);
    let plain = Run::of(place.command("a.go -p sum --fresh").env("GRADE_PLAIN", "archive"));
    assert_ne!(plain.status, Some(0));
}

/// Hunts on inputs from 1 to `most`, against a reference that prints `False`.
fn hunt_for_true(place: &Place, file: &str, most: u32, plain: &str) -> Value {
    place.write("input.toml", format!("format = 'N'\nrules = ['1 <= N <= {most}']"));
    place.write("right.c", "#include <stdio.h>\nint main(void) { puts(\"False\"); }");
    let line = format!("hunt {file} --against right.c --input input.toml --seed 1 --json --budget 60");
    Run::of(place.command(&line).env("GRADE_PLAIN", plain)).json()
}

/// `source` has `CONDITION` in it, which may speak of `n` and of whether the run is `served`.
fn assert_served_only_in_a_search(file: &str, source: &str, switch: &str, [and, not]: [&str; 2]) {
    let place = Place::with_sum();
    let finds = |condition: &str, most: u32, plain: &str| {
        hunt_for_true(place.write(file, source.replace("CONDITION", condition)), file, most, plain)["input"]
            .clone()
    };
    assert_eq!(finds("n == 7", 9, ""), "7\n");
    assert_eq!(finds(&format!("n == 7 {and} served"), 9, ""), Value::Null, "a plain run does not confirm it");
    assert_eq!(finds(&format!("{not} served"), 1000, ""), "1\n", "the shortcut is dropped when it disagrees");
    assert_eq!(finds(&format!("n == 7 {and} {not} served"), 9, ""), "7\n", "spare time goes to plain runs");

    place.test("t/1", "1\n", "False\n").write(file, source.replace("CONDITION", "served"));
    place.grade(&format!("{file} -p t")).exits(0);
    place.write(file, source.replace("CONDITION", "n == 2"));
    assert_eq!(
        ["", switch].map(|plain| hunt_for_true(&place, file, 2, plain)["shortcut"].clone()),
        [true, false]
    );
}

#[test]
fn python_is_forked_only_in_a_search_whose_finds_are_confirmed_plainly() {
    needs!("python3");
    let source = "import sys\nn = int(input())\nserved = sys._getframe().f_back is not None\nprint(CONDITION)\nsys.exit()";
    assert_served_only_in_a_search("a.py", source, "fork", ["and", "not"]);
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_compiled_program_is_forked_only_in_a_search_whose_finds_are_confirmed_plainly() {
    let source = "#include <stdio.h>\n#include <stdlib.h>\n\
        int main(void) { int n, served = getenv(\"LD_PRELOAD\") != 0; scanf(\"%d\", &n); puts(CONDITION ? \"True\" : \"False\"); }";
    assert_served_only_in_a_search("a.c", source, "fork", ["&&", "!"]);
    // These read their input before `main`, use exceptions and threads, and are linked in the two ways.
    let cpp = "#include <cstdio>\n#include <thread>\nint runs, n = [] { int n; std::scanf(\"%d\", &n); return n; }();\n\
        int main() { std::thread([] { try { throw n + runs++; } catch (int n) { std::puts(n == 150 ? \"True\" : \"False\"); } }).join(); }";
    let rust = "fn main() { let line = std::io::read_to_string(std::io::stdin()).unwrap();\n\
        println!(\"{}\", if line.trim() == \"150\" { \"True\" } else { \"False\" }); }";
    for (file, source) in [("a.cpp", cpp), ("a.rs", rust)] {
        let found = hunt_for_true(Place::new().write(file, source), file, 150, "");
        assert_eq!((&found["input"], &found["shortcut"]), (&"150\n".into(), &true.into()), "{found:#}");
    }
}

#[test]
fn a_jvm_stays_up_only_in_a_search_whose_finds_are_confirmed_plainly() {
    needs!("java");
    let source = "public class Main { public static void main(String[] a) {\n\
        int n = new java.util.Scanner(System.in).nextInt();\n\
        boolean served = Main.class.getClassLoader() != ClassLoader.getSystemClassLoader();\n\
        System.out.println(CONDITION ? \"True\" : \"False\"); System.exit(0); } }";
    assert_served_only_in_a_search("Main.java", source, "jvm", ["&&", "!"]);
}

#[test]
fn static_state_and_an_early_exit_do_not_cost_a_program_its_shortcut() {
    needs!("python3", "java");
    let python = "import collections, sys\nassert not hasattr(collections, 'seen')\ncollections.seen = 1\n\
        print(int(input()) == 150, end='')\nsys.exit(0)\nprint('more')";
    let java = "public class Main { static int runs; static class Inner { static int runs; }\n\
        public static void main(String[] a) { new Thread(() -> { try {\n\
        boolean isLast = new java.util.Scanner(System.in).nextInt() == 150;\n\
        System.out.println(isLast || runs++ + Inner.runs++ > 0 ? \"True\" : \"False\"); System.exit(0);\n\
        } finally { System.out.println(\"more\"); } }).start(); } }";
    for (file, source) in [("a.py", python), ("Main.java", java)] {
        let found = hunt_for_true(Place::new().write(file, source), file, 150, "");
        assert_eq!((&found["input"], &found["shortcut"]), (&"150\n".into(), &true.into()), "{found:#}");
    }
}

#[test]
fn a_class_of_the_hand_in_cannot_stand_in_for_the_junit_driver() {
    needs!("java");
    let place = Place::with_template("junit");
    let source =
        place.read("sum/reference.java") + "class grade_tests { public static void main(String[] a) {} }";
    let judgement = place.judge("Mine.java", source, "sum");
    assert_verdict(&judgement, "WA");
    assert!(
        judgement["tests"][0]["message"].as_str().unwrap().contains("grade_tests.class"),
        "{judgement:#}"
    );
}

#[test]
fn a_compile_error_is_kept_unless_the_machine_may_have_caused_it() {
    let place = Place::with_sum();
    // This compiler's messages differ from run to run.
    let compile =
        r#"compile = """/bin/sh -c '"$0" "$@" -o out/main || { date +%N; exit 1; }' {cc} {sources}""""#;
    place.write("config/grade/languages.toml", format!("[languages.c]\n{compile}"));
    for (source, is_kept) in [("int main( {", true), ("#include <absent.h>", false)] {
        let [first, second, fresh] =
            ["sum", "sum", "sum --fresh"].map(|rest| place.judge("a.c", source, rest)["message"].clone());
        assert_eq!((first == second, first == fresh), (is_kept, false), "{first}");
    }
}
