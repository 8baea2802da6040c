//! Each language, with its real toolchain.

use crate::support::*;
use serde_json::json;

/// Each program in `tests/languages` adds two numbers, but for these values of the first.
const CASES: [(&str, &str, &str); 4] = [
    ("1-plain", "20 22\n", "42\n"),
    ("2-recurses", "1 500000\n", "500000\n"),
    ("3-crashes", "2 0\n", ""),
    ("4-hoards", "3 1000\n", ""),
];

fn try_out(language: &str, file: &str, reason: &str) {
    needs!(language);
    let place = Place::new();
    for (name, input, answer) in CASES {
        place.test(&format!("t/{name}"), input, answer);
    }
    place.write(file, std::fs::read(repository("tests/languages").join(file)).unwrap());
    for tier in if cfg!(target_os = "linux") { vec!["full", "restricted"] } else { vec!["none"] } {
        let flags =
            format!("--language {language} --sandbox {tier} --all --json --time-limit 10 --memory-limit 200");
        let judgement = place.grade(&format!("{file} -p t {flags}")).json();
        if judgement["error"].as_str().is_some_and(|error| error.contains("sandbox is not available"))
            && !is_ci()
        {
            skip(&format!("{language} in the {tier} tier, which is not available here"));
            continue;
        }
        assert_eq!(verdicts(&judgement), "AC AC RE MLE", "{judgement:#}");
        assert_has(&judgement, json!({"reason": reason, "language": language}));
    }
    let broken = file.replace("Sum", "Broken");
    assert_verdict(
        &place.judge(&broken, "this is ( not a program\n", &format!("t --language {language}")),
        "CE",
    );
}

macro_rules! languages {
    ($($language:ident: $file:literal, $reason:literal;)*) => {
        $(#[test] fn $language() { try_out(stringify!($language), $file, $reason); })*
    };
}

languages! {
    rust: "Sum.rs", "DivisionByZero, line 11";
    c: "Sum.c", "AssertionFailed";
    cpp: "Sum.cpp", "out_of_range";
    python3: "Sum.py", "ZeroDivisionError";
    pypy3: "Sum.py", "ZeroDivisionError";
    java: "Sum.java", "/ by zero";
    kotlin: "Sum.kt", "ArrayIndexOutOfBounds";
    go: "Sum.go", "DivisionByZero";
    javascript: "Sum.js", "TypeError";
    csharp: "Sum.cs", "DivideByZero";
    ruby: "Sum.rb", "ZeroDivisionError";
    haskell: "Sum.hs", "DivisionByZero";
    pascal: "Sum.pas", "DivisionByZero";
}

#[test]
fn a_refused_allocation_is_mle() {
    needs!("python3", "java");
    let place = Place::with_sum();
    for (file, source) in [
        ("a.cpp", "#include <vector>\nstd::vector<char> v(1L << 50);\nint main() {}"),
        ("a.rs", "fn main() { println!(\"{:?}\", vec![1u8; 1 << 50].as_ptr()); }"),
        ("a.py", "[0] * 10**15"),
        (
            "A.java",
            "class A { public static void main(String[] a) { System.out.println(new long[2000000000]); } }",
        ),
    ] {
        assert_verdict(&place.judge(file, source, "sum"), "MLE");
    }
}

#[test]
fn the_cpp_standard_can_be_chosen_and_the_judges_macros_are_set() {
    let place = Place::with_sum();
    let source = format!("#if __cplusplus < 202002L || !ONLINE_JUDGE || !BOJ\n#error\n#endif\n{SUM_C}");
    assert_verdict(&place.judge("a.cpp", &source, "sum"), "CE");
    assert_verdict(&place.judge("a.cpp", &source, "sum --language cpp20"), "AC");
}

#[test]
fn a_user_adds_and_changes_languages() {
    let place = Place::with_sum();
    let rows = "[languages.shell]\nextensions = ['sh']\ntools.sh.find = ['sh']\nkeep = 'sources'\nrun = '{sh} {program}/{main}'\n\
                hello = 'echo ready'\n[languages.c]\nbonus.extra_seconds = 7\n";
    place.write("config/grade/languages.toml", rows);
    assert_has(
        &place.judge("a.sh", "read a b; echo $((a + b))", "sum"),
        json!({"verdict": "AC", "language": "shell"}),
    );
    assert_has(&place.judge("a.c", SUM_C, "sum"), json!({"time_limit_ms": 8000}));
    place.grade("doctor -l shell").exits(0).prints("✓  shell");
    place.write("config/grade/languages.toml", rows.replace("extensions", "extentions"));
    place.grade("a.c -p sum").exits(2).tells("languages.toml:2").tells("did you mean `extensions`?");
}

#[test]
fn doctor_says_what_is_missing() {
    let place = Place::new();
    let run = Run::of(place.command("doctor").env("PATH", ""));
    run.exits(0).prints("Sandbox").prints("sudo apt install golang-go");
    Run::of(place.command("doctor -l go").env("PATH", "")).exits(3);
}
