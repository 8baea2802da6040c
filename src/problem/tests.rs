//! Tests that each format's files are read into the right `Problem`.

use super::{Format, Problem};
use crate::error::Result;

/// Writes a problem into a temporary folder and reads it. Each name in `tests` gets an input and an answer,
/// and `files` lists any other files with their text.
fn read(tests: &str, answer_extension: &str, files: &[(&str, &str)]) -> Result<Problem> {
    let root = tempfile::tempdir().unwrap();
    let pairs = tests
        .split_whitespace()
        .flat_map(|test| ["in", answer_extension].map(|extension| (format!("{test}.{extension}"), "1\n")));
    for (name, text) in pairs.chain(files.iter().map(|(name, text)| (name.to_string(), *text))) {
        crate::files::write_atomically(&root.path().join(name), text.as_bytes()).unwrap();
    }
    Ok(Problem::read(root.path(), &Default::default())?.unwrap())
}

fn ours(manifest: &str) -> Result<Problem> {
    read(
        "tests/sample/1 tests/secret/a/10 tests/secret/a/2 tests/secret/b/1",
        "out",
        &[("problem.toml", manifest)],
    )
}

fn package(manifest: &str) -> Result<Problem> {
    read("data/sample/1 data/secret/10 data/secret/2", "ans", &[("problem.yaml", manifest)])
}

fn names(problem: &Problem) -> Vec<&str> {
    problem.spec.tests.iter().map(|test| &*test.name).collect()
}

#[test]
fn each_format_has_its_own_order_and_default_limits() {
    let (ours, package) = (ours("").unwrap(), package("").unwrap());
    assert_eq!(names(&ours), ["sample/1", "secret/a/2", "secret/a/10", "secret/b/1"]);
    assert_eq!(names(&package), ["sample/1", "secret/10", "secret/2"]);
    let limits = |problem: &Problem| {
        (
            problem.metadata.format,
            problem.spec.limits.time.map(|time| time.as_millis()),
            problem.spec.limits.has_bonuses,
        )
    };
    assert_eq!(
        [limits(&ours), limits(&package)],
        [(Format::Grade, Some(2000), true), (Format::IcpcLegacy, None, false)]
    );
}

#[test]
fn limits_are_read_as_people_write_them() {
    for (problem, time_ms, memory_mb) in [
        (ours("limits = { time = 1.5, memory = 64 }"), 1500, 64),
        (ours("[Limits]\nTime = '500 ms'\nmemory = '1 GB'"), 500, 1024),
        (ours("limits.time = '0,5초'"), 500, 512),
        (package("problem_format_version: 2025-09\nlimits:\n  time_limit: 3\n  memory: 256"), 3000, 256),
    ] {
        let limits = problem.unwrap().spec.limits;
        assert_eq!((limits.time.unwrap().as_millis(), limits.memory >> 20), (time_ms, memory_mb));
    }
}

#[test]
fn a_groups_points_are_shared_out_by_its_scoring() {
    for (scoring, points) in [("all-or-nothing", [30.0, 30.0]), ("min", [30.0, 30.0]), ("sum", [20.0, 10.0])]
    {
        let groups = format!(
            "groups = [{{ name = 'a', points = 30, scoring = '{scoring}' }}, {{ name = 'b', points = 70 }}]"
        );
        let problem = ours(&format!("{groups}\ntests.'secret/a/2'.weight = 2")).unwrap();
        assert_eq!(
            ([problem.spec.tests[1].points, problem.spec.tests[2].points], problem.spec.max_score()),
            (points, Some(100.0))
        );
    }
}

#[test]
fn a_mistake_is_refused_with_its_cause() {
    for (problem, cause) in [
        (ours("format = 2"), "reads format 1, not 2"),
        (ours("groups = [{ name = 'a', points = 1 }]"), "is in no group"),
        (ours("groups = [{ name = 'a', requires = ['b'] }, { name = 'b' }]"), "`b` is not an earlier group"),
        (ours("tests.'secret/c'.weight = 2"), "no test or folder `secret/c`"),
        (ours("checker = { any_order = true, absolute_tolerance = 1 }"), "cannot be combined"),
        (package("problem_format_version: 2025-09\ntype: submit-answer"), "submit-answer"),
    ] {
        let message = problem.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn selecting_tests_takes_names_and_folders() {
    for (wanted, samples, selected) in
        [("a", false, "secret/a/2 secret/a/10"), ("b/1.in", true, "sample/1 secret/b/1")]
    {
        let mut problem = ours("").unwrap();
        problem.select(&[wanted.into()], samples).unwrap();
        assert_eq!(names(&problem).join(" "), selected);
    }
}
