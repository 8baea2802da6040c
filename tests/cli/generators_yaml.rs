//! A setter's repository that commits BAPCtools' `generators.yaml` in place of its tests.

use crate::support::*;
use serde_json::json;

const PLAN: &str = "\
solution: /submissions/accepted/sum.c
data:
  sample:
    data:
      - '':
          in: 1 2
  secret:
    data:
      - random: echo.py {seed} 0
      - n:
          generate: echo.py {count} 7
          count: 2
      - y: echo.py 010 1e0
      - ~:
          copy: manual/big
      - written: write.py
";

fn repository_with(plan: &str) -> Place {
    let place = Place::new();
    for (name, text) in [
        ("problem.yaml", "problem_format_version: 2025-09\nname: Sum\nlimits:\n  time_limit: 1\n"),
        ("generators/generators.yaml", plan),
        ("generators/echo.py", "import sys\nprint(*(int(float(word)) for word in sys.argv[1:]))"),
        ("generators/write.py", "open('testcase.in', 'w').write('4 4\\n')"),
        ("generators/manual/big.in", "500 600\n"),
        ("submissions/accepted/sum.c", SUM_C),
        (
            "submissions/wrong_answer/small.py",
            "a, b = map(int, input().split())\nprint(a + b if b < 99 else 0)",
        ),
    ] {
        place.write(&format!("sum/{name}"), text);
    }
    place.test("sum/data/sample/1", "1 2\n", "3\n");
    place
}

#[test]
fn tests_are_made_on_first_use_with_bapctools_names_and_seeds() {
    needs!("python3");
    let place = repository_with(PLAN);
    let before = place.files("sum");
    place.grade("verify sum").exits(0);
    assert_has(&place.judge("a.c", SUM_C, "sum"), json!({"verdict": "AC", "total": 7, "caveat": null}));
    assert_eq!(place.files("sum"), before);

    place.grade("convert sum --to icpc --out made").exits(0);
    let inputs = place.files("made/data/secret").into_iter().filter(|name| name.ends_with(".in"));
    let made = Vec::from_iter(
        inputs.map(|name| format!("{name}: {}", place.read(&format!("made/data/secret/{name}")))),
    );
    // These are the files that `bt generate` makes of the same plan.
    let wanted = "2-random.in: 515357127 0\n3-n-1.in: 1 7\n4-n-2.in: 2 7\n5-y.in: 10 1\n6.in: 500 600\n7-written.in: 4 4\n";
    assert_eq!(made.concat(), wanted);
}

#[test]
fn a_plan_that_cannot_be_followed_is_refused_by_name() {
    let place = repository_with(&PLAN.replace("copy:", "download:\n            in: x\n          copy:"));
    place.write("a.c", SUM_C).grade("a.c --problem sum").exits(2).tells("`download` is not supported");
    let run = place.grade("a.c --problem sum --samples");
    assert!(run.exits(0).stdout.lines().next().unwrap().contains("only the samples"));
}
