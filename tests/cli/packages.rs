//! ICPC and Polygon packages, judged in place by their own rules, and converted.

use crate::support::*;
use serde_json::json;

fn icpc(yaml: &str) -> Place {
    let place = Place::new();
    place.write("p/problem.yaml", yaml).write("p/submissions/accepted/sum.c", SUM_C);
    place.test("p/data/sample/1", "1 2\n", "3\n");
    place
}

fn failing_on(first: i32) -> String {
    SUM_C.replace("a + b", &format!("a == {first} ? -1 : a + b"))
}

/// The same scores and verdicts come from the package, our layout, and that as an ICPC package.
fn assert_survives_conversion(place: &Place, package: &str, programs: &[String]) {
    place.grade(&format!("convert {package} --out ours")).exits(0);
    place.grade("convert ours --to icpc --out theirs").exits(0);
    for converted in ["ours", "theirs"] {
        place.grade(&format!("verify {converted}")).exits(0);
        for program in programs {
            let [before, after] = [package, converted].map(|problem| place.judge("a.c", program, problem));
            assert_has(&after, json!({"verdict": before["verdict"], "score": before["score"]}));
        }
    }
}

#[test]
fn a_legacy_package_has_its_own_order_comparison_and_inferred_limit() {
    needs!("python3");
    let place = icpc("name: Sum\n");
    place.test("p/data/secret/10", "5 5\n", "10\n").test("p/data/secret/2", "2 2\n", "4\n").zip("p.zip", "p");
    let judgement = place.judge("a.py", "print('  ', sum(map(int, input().split())))", "p.zip");
    assert_has(&judgement, json!({"verdict": "AC", "problem": "p", "time_limit_ms": 1000}));
    assert_eq!(verdicts(&place.judge("a.c", failing_on(2), "p")), "AC AC WA");
    place.grade("a.c -p p").tells("1 s is inferred");
    place.write("p/domjudge-problem.ini", "timelimit = '2.5'\n");
    assert_eq!(place.judge("a.c", SUM_C, "p")["time_limit_ms"], 2500);
    place
        .test("p/data/secret/2", "2 2\n", "4.01\n")
        .write("p/problem.yaml", "validator_flags: float_tolerance 0.1");
    assert_survives_conversion(&place, "p", &[SUM_C.into(), failing_on(2)]);
}

#[test]
fn an_inferred_limit_follows_the_slowest_accepted_solution() {
    let place = icpc(
        "problem_format_version: 2025-09\nlimits:\n  time_resolution: 0.5\n  time_multipliers: {ac_to_time_limit: 10}",
    );
    let slow = format!(
        "#include <time.h>\n{}",
        SUM_C.replace("int a, b;", "int a, b; while (clock() < CLOCKS_PER_SEC * 0.205) {}")
    );
    place.test("p/data/secret/1", "2 2\n", "4\n").write("p/submissions/accepted/slow.c", slow);
    assert_eq!(place.judge("a.c", SUM_C, "p --samples")["time_limit_ms"], 2500);
}

#[test]
fn legacy_subtasks_add_up_by_their_flags() {
    let place = icpc("type: scoring\n");
    place.write("p/data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample");
    place.write("p/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted");
    for (group, points) in [(3, 30), (7, 70)] {
        let settings =
            format!("on_reject: break\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: min");
        place.write(&format!("p/data/secret/g{group}/testdata.yaml"), settings);
        place.test(&format!("p/data/secret/g{group}/1"), &format!("{group} 0\n"), &format!("{group}\n"));
        for extension in ["in", "ans"] {
            let link = place.path(&format!("p/data/secret/g{group}/2.{extension}"));
            std::os::unix::fs::symlink(format!("../../sample/1.{extension}"), link).unwrap();
        }
    }
    place.write("p/submissions/partially_accepted/some.c", failing_on(7));
    let judgement = place.judge("a.c", failing_on(3), "p");
    assert_eq!((&*verdicts(&judgement), &judgement["score"]), ("AC WA SKIP AC AC", &json!(70)));
    place.grade("verify p --strict").exits(0);
    assert_survives_conversion(&place, "p", &[failing_on(3), failing_on(7), failing_on(1)]);
}

#[test]
fn a_2025_package_has_groups_constants_and_expectations() {
    let place =
        icpc("problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 1}\nconstants: {ok: 42}");
    place.write("p/data/secret/a/test_group.yaml", "max_score: 40").test("p/data/secret/a/1", "4 0\n", "4\n");
    place.write("p/data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: secret/a").test(
        "p/data/secret/b/1",
        "6 0\n",
        "6\n",
    );
    place.write(
        "p/output_validator/run",
        "#!/bin/sh\ncmp -s - $2 && exit {{ok}}\necho differs > $3/judgemessage.txt\nexit 43",
    );
    place.write("p/submissions/rejected/half.c", failing_on(6));
    let expecting = |score| {
        format!("rejected/half.c:\n  score: {score}\n  secret/b: {{required: [WA], message: differs}}")
    };
    place.write("p/submissions/submissions.yaml", expecting(40)).grade("verify p").exits(0);
    assert_eq!(place.judge("a.c", failing_on(4), "p")["score"], 0);
    assert_survives_conversion(&place, "p", &[failing_on(4), failing_on(6)]);
    place
        .write("p/submissions/submissions.yaml", expecting(50))
        .grade("verify p")
        .exits(1)
        .prints("expected score 50, got score 40");
}

#[test]
fn a_checker_gives_the_score_where_the_package_says_so() {
    let place = icpc("type: scoring\nvalidation: custom score");
    place
        .write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample")
        .test("p/data/secret/1", "5 2\n", "")
        .test("p/data/secret/2", "1 1\n", "");
    place.write("p/output_validators/score/run", "#!/bin/sh\ncat > $3/score.txt; exit 42");
    assert_has(&place.judge("a.c", SUM_C, "p"), json!({"verdict": "AC", "score": 9, "max_score": null}));
    place.grade("convert p --out ours").exits(0);
    assert_eq!(place.judge("a.c", SUM_C, "ours")["score"], 9);
}

#[test]
fn expected_verdicts_are_read_as_the_format_reads_them() {
    let place = icpc("limits: {memory: 32}\nvalidator_flags: space_change_sensitive");
    place.test("p/data/secret/1", "2 2\n", "4\n").write("p/.timelimit", "1");
    place.write(
        "p/submissions/run_time_error/hoards.c",
        "volatile char b[99 << 20]; int main(void) { for (int i = 0; i < sizeof b; i += 999) b[i] = 1; }",
    );
    place.write("p/submissions/wrong_answer/spaces.c", SUM_C.replace("%d\\n", " %d\\n"));
    place.write(
        "p/submissions/mixed/either.c",
        format!("// @EXPECTED_RESULTS@: TIMELIMIT, WRONG-ANSWER\n{}", failing_on(2)),
    );
    place.write("p/submissions/accepted/sum.cpp.bin", "\0").write("p/data/secret/generate.py", "");
    let report = place.grade("verify p --json --strict").exits(0).json();
    let got: Vec<_> = report["problems"][0]["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|solution| &solution["verdict"])
        .collect();
    assert_eq!(got, ["AC", "WA", "MLE", "WA"]);
}

#[test]
fn python_examples_are_verified_under_pypy_unless_it_cannot_run_them() {
    needs!("python3", "pypy3");
    let place = icpc("");
    let slow_without_pypy = format!("import sys\nwhile sys.implementation.name != 'pypy': pass\n{SUM_PY}");
    place
        .test("p/data/secret/1", "2 2\n", "4\n")
        .write("p/.timelimit", "1")
        .write("p/submissions/accepted/a.py", SUM_PY)
        .write("p/submissions/accepted/a.py3", SUM_PY)
        .write("p/submissions/accepted/needs_pypy.py", &slow_without_pypy)
        .write(
            "p/submissions/accepted/b.py",
            format!("import sys\nassert sys.implementation.name != 'pypy'\n{SUM_PY}"),
        );
    let report = place.grade("verify p --json").exits(0).json();
    let solutions = report["problems"][0]["solutions"].as_array().unwrap();
    let language_of = |name: &str| {
        let solution = solutions.iter().find(|solution| solution["path"].as_str().unwrap().ends_with(name));
        solution.unwrap()["judgement"]["language"].clone()
    };
    assert_eq!(["/a.py", "/a.py3", "/b.py"].map(language_of), ["pypy3", "pypy3", "python3"]);

    place.write("p/submissions/time_limit_exceeded/c.py", slow_without_pypy);
    place.write("p/submissions/wrong_answer/d.py", place.read("p/submissions/accepted/b.py"));
    let run = place.grade("verify p");
    run.exits(1).prints("accepted/b.py (python3)").prints("c.py (under pypy3): expected TLE, got AC");
    run.prints("d.py (under python3): expected WA, got AC");

    place.write("config/grade/languages.toml", "[languages.pypy3]\nrun = '/bin/false'");
    place.grade("verify p").prints("accepted/a.py (python3)").prints("0 skipped");
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (file, text, words) in [
        ("problem.yaml", "problem_format_version: 2025-09\ntype: submit-answer", "submit-answer"),
        ("problem.yaml", "problem_format_version: 2031-01", "2031-01"),
        ("problem.yaml", "validator_flags: fuzzy", "fuzzy"),
        ("data/testdata.yaml", "grading: custom", "custom graders"),
        ("static_validator/check.py", "", "static validators"),
    ] {
        icpc("")
            .write(&format!("p/{file}"), text)
            .write("a.c", SUM_C)
            .grade("a.c -p p")
            .exits(2)
            .tells(words);
    }
}

#[test]
fn a_standard_polygon_package_gets_its_tests_generated() {
    let place = Place::new();
    let xml = r#"<problem><names><name language="english" value="Sum"/></names>
      <judging input-file="" output-file=""><testset name="tests">
        <time-limit>1500</time-limit><memory-limit>67108864</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual" sample="true" group="easy" points="25"/>
          <test method="generated" cmd="gen 8" group="hard" points="75"/><test method="generated" cmd="gen 9" group="hard"/></tests>
        <groups><group name="easy" points-policy="each-test"/>
          <group name="hard" points-policy="complete-group"><dependencies><dependency group="easy"/></dependencies></group></groups>
      </testset></judging>
      <files><executables><executable><source path="files/gen.c" type="c.gcc"/></executable></executables></files>
      <assets><checker type="testlib"><source path="files/check.c" type="c.gcc"/></checker>
        <validators><validator><source path="files/valid.c" type="c.gcc"/></validator></validators>
        <solutions><solution tag="main"><source path="solutions/main.c" type="c.gcc"/></solution>
          <solution tag="wrong-answer"><source path="solutions/wrong.c" type="c.gcc"/></solution></solutions></assets></problem>"#;
    place
        .write("p/problem.xml", xml)
        .write("p/tests/01", "1 2\r\n")
        .write("p/files/read.h", "#include <stdio.h>\n");
    place.write(
        "p/files/gen.c",
        "#include \"read.h\"\nint main(int n, char **args) { printf(\"%s 1\\n\", args[1]); }",
    );
    let read = |at| format!("fscanf(fopen(args[{at}], \"r\"), \"%d\", &v[{at}]);");
    place.write("p/files/check.c", format!("#include \"read.h\"\nint v[4] = {{0, 0, -9, 0}}; int main(int n, char **args) {{ {} {} return v[2] != v[3]; }}", read(2), read(3)));
    place.write("p/files/valid.c", "#include \"read.h\"\nint main(void) { int a, b; return scanf(\"%d %d\", &a, &b) != 2 || getchar() != 10; }");
    place
        .write("p/solutions/main.c", SUM_C)
        .write("p/solutions/wrong.c", failing_on(9))
        .zip("sum-3$linux.zip", "p");
    let judgement = place.judge("a.c", failing_on(9), "sum-3$linux.zip");
    assert_has(
        &judgement,
        json!({"problem": "sum-3", "score": 25, "time_limit_ms": 1500, "memory_limit_kb": 65536}),
    );
    place.grade("verify p --strict").exits(0);
    assert_survives_conversion(&place, "p", &[SUM_C.into(), failing_on(9), failing_on(1)]);
    place
        .write("p/problem.xml", xml.replace("<judging", "<judging run-count=\"2\""))
        .grade("a.c -p p")
        .exits(2)
        .tells("run-count");
}

fn polygon(judging: &str, assets: &str, points: u32) -> Place {
    let place = Place::new();
    let xml = format!(
        "<problem><judging {judging}><testset name='tests'><time-limit>1000</time-limit><memory-limit>268435456</memory-limit>\
         <input-path-pattern>tests/%d</input-path-pattern><answer-path-pattern>tests/%d.a</answer-path-pattern>\
         <tests><test points='{points}' group='g'/></tests></testset></judging><assets>\
         <checker type='testlib'><source path='files/check'/></checker>{assets}</assets></problem>"
    );
    place.write("p/problem.xml", xml).write("p/tests/1", "1 2\n").write("p/tests/1.a", "3\n");
    place.write("p/files/testlib.h", "// checker.setGroup");
    place
}

#[test]
fn a_polygon_interactor_gets_no_test_set_and_its_checker_does() {
    let place = polygon("", "<interactor><source path='files/interact'/></interactor>", 0);
    place.write("p/files/interact", "#!/bin/sh\n[ $# = 3 ] || exit 3\ncat $1; read sum; echo $sum > $2");
    place.write("p/files/check", "#!/bin/sh\n[ \"$4 $6\" = '--testset --group' ] || exit 3\ncmp $2 $3");
    assert_verdict(&place.judge("a.c", SUM_C, "p"), "AC");
    place.grade("convert p --out ours").exits(0);
    assert_verdict(&place.judge("a.c", SUM_C, "ours"), "AC");
}

#[test]
fn a_polygon_checkers_points_may_be_per_cent_or_info() {
    let percent = "treat-points-from-checker-as-percent='true'";
    for (judging, said, points, verdict, score) in [
        (percent, "10", 20, "AC", json!(2)),
        ("", "10", 20, "AC", json!(10)),
        (percent, "points_info=50 half", 20, "AC", json!(10)),
        (percent, "101", 20, "JE", json!(null)),
        ("", "points_info=a/b", 0, "AC", json!(100)),
        ("", "points_info=a/b", 20, "JE", json!(null)),
    ] {
        let place = polygon(judging, "", points);
        place.write("p/files/check", format!("#!/bin/sh\necho 'points {said}' >&2; exit 7"));
        assert_has(&place.judge("a.c", SUM_C, "p"), json!({"verdict": verdict, "score": score}));
    }
}

#[test]
fn a_missing_testlib_says_where_to_put_one() {
    let place = Place::with_sum();
    place.write("sum/problem.toml", "checker.program = 'c.cpp'").write("sum/c.cpp", "#include \"testlib.h\"");
    place.write("a.c", SUM_C).grade("a.c -p sum").exits(3).prints("put it beside that file");
}

fn modern(yaml: &str) -> Place {
    let place = Place::new();
    place.write("p/problem.yaml", format!("problem_format_version: 2025-09\n{yaml}")).test(
        "p/data/secret/1",
        "1 2\n",
        "3\n",
    );
    place.write("p/submissions/accepted/a.c", SUM_C);
    place
}

#[test]
fn a_packages_cpp_is_built_with_the_newest_standard_that_it_compiles_under() {
    let place = modern("limits: {time_limit: 1}");
    place.write(
        "p/output_validator/v.cpp",
        "#include <string>\nint main() { return 43 - std::string(\"ab\").contains('a'); }",
    );
    place.write(
        "p/submissions/accepted/new.cpp",
        format!("#include <ranges>\nauto r = std::views::iota(1);\n{SUM_C}"),
    );
    place
        .write("p/submissions/accepted/old.cpp", format!("int requires;\n{SUM_C}"))
        .grade("verify p")
        .exits(0);
    assert_has(
        &place.grade("p/submissions/accepted/new.cpp -p p --json").json(),
        json!({"verdict": "AC", "language": "cpp"}),
    );
    place.grade("convert p --out ours").exits(0);
    place.grade("verify ours").exits(0);
}

#[test]
fn a_rule_under_a_group_may_opt_out_of_the_time_limit() {
    let place = modern("");
    let slow = format!("#include <time.h>\n{}", SUM_C.replace("int a", "while (clock() < 1100000); int a"));
    place.write("p/submissions/time_limit_exceeded/slow.c", slow);
    for (setting, limit) in [("false", 1000), ("true", 3000)] {
        let rules = format!("'*/slow.c':\n  secret/1: {{permitted: [AC], use_for_time_limit: {setting}}}");
        let report = place.write("p/submissions/submissions.yaml", rules).grade("verify p --json").json();
        assert_eq!(report["problems"][0]["time_limit_ms"], limit);
    }
}

#[test]
fn a_limit_is_inferred_under_pypy_and_python_is_told_so() {
    needs!("python3", "pypy3");
    let place = modern("");
    let slow_without_pypy =
        "import sys, time\nwhile sys.implementation.name != 'pypy' and time.process_time() < 3: pass\n";
    place.write("p/submissions/accepted/a.py", format!("{slow_without_pypy}{SUM_PY}"));
    place.write(
        "p/submissions/accepted/b.py",
        format!("import sys\nassert sys.implementation.name != 'pypy'\n{SUM_PY}"),
    );
    assert_eq!(place.grade("verify p --json").exits(0).json()["problems"][0]["time_limit_ms"], 1000);
    place.grade("p/submissions/accepted/a.py -p p").exits(1).prints("--language pypy3");
}

#[test]
fn a_packages_tests_of_its_own_validators_are_checked() {
    let place = modern("limits: {time_limit: 1}");
    place.write("p/input_validators/v", "#!/bin/sh\ngrep -q '^[0-9] [0-9]$' && exit 42");
    place.write("p/data/invalid_input/crlf.in", "1 2\r\n");
    place.test("p/data/invalid_output/off", "1 2\n", "3\n").write("p/data/invalid_output/off.out", "4\n");
    place.test("p/data/valid_output/spaced", "1 2\n", "3\n").write("p/data/valid_output/spaced.out", " 3");
    place.grade("verify p --strict").exits(0);
    place
        .write("p/data/invalid_input/crlf.in", "1 2\n")
        .write("p/data/invalid_output/off.out", "3\n")
        .write("p/data/valid_output/spaced.out", "4");
    let run = place.grade("verify p");
    run.exits(1).prints("invalid_input/crlf: no input validator rejects it");
    run.prints("invalid_output/off: the output validator accepts it")
        .prints("valid_output/spaced: the output validator rejects it");
}
