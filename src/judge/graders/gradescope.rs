//! Runs a Gradescope autograder under its own paths, and reads its `results.json`.

use super::report::{self, GraderReport};
use super::workshop::{SETUP_TIME, Workshop};
use super::{GraderJob, RunsHandIns, staged_in};
use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::files::Content;
use crate::judge::judgement::{GraderRun, Score, TestResult};
use crate::problem::graders::{Gradescope, RUN_AUTOGRADER, SETUP};
use crate::program::frameworks::Visibility;
use crate::program::shell_line;
use crate::sandbox::{AUTOGRADER, Command, End, RunOptions, Tier, WriteCounter};
use crate::text::messages::message;
use crate::text::tail;
use crate::text::units::MB;
use serde_json::{Value, json};
use std::path::PathBuf;

/// Where `/autograder` lies within the working folder.
const FOLDER: &str = "autograder";
const RESULTS: &str = "results.json";
const MAX_RESULTS_BYTES: u64 = 32 * MB;
const MAX_TESTS: usize = 5000;
/// A shell gives this status, or a higher one, if a command could not start or was killed.
const FIRST_STATUS_OF_A_CRASH: i32 = 126;

impl RunsHandIns for Gradescope {
    fn lack_in(&self, tier: Tier) -> Option<&'static str> {
        (tier != Tier::Full).then_some("the folder /autograder")
    }

    fn run(&self, job: &GraderJob, options: RunOptions) -> Result<GraderReport> {
        let mut unpack = command(job, &["tar", "xf", "-"], SETUP_TIME);
        unpack.stdin = Content::File(self.after_setup(job)?);
        unpack.limits.scratch += unpack.stdin.size();
        unpack.files = staged_in(&format!("{FOLDER}/submission"), job.hand_in());
        unpack.files.push((
            format!("{FOLDER}/submission_metadata.json"),
            metadata(&job.spec.name).to_string().into_bytes().into(),
        ));
        let mut bench = job.judge.sandbox.workbench();
        let (unpacked, _, workdir) = bench.run(&unpack, RunOptions::default())?;
        if !unpacked.succeeded() {
            return Err(Error::judge(format!("cannot lay out the autograder: {}", unpacked.stderr.trim())));
        }

        let counter = WriteCounter::start(&workdir, &format!("{FOLDER}/results"), RESULTS);
        let run = command(job, &[&format!("./{RUN_AUTOGRADER}")], job.time);
        let (outcome, stdout) = bench.run_next(&run, options)?;
        let writes = counter.map(WriteCounter::count);
        let said = stdout.start() + &outcome.stderr;
        Workshop::ensure_nothing_lacks(&workdir)?;
        let file = workdir
            .read(&format!("{FOLDER}/results/{RESULTS}"), MAX_RESULTS_BYTES)
            .or_judge("read results.json")?;
        let text = file
            .map(|file| file.content.read(MAX_RESULTS_BYTES))
            .transpose()
            .or_judge("read results.json")?;
        let text = String::from_utf8_lossy(text.as_deref().unwrap_or_default());
        job.ensure_commands_were_found(&self.run, &run, &(said.clone() + &text))?;

        let ending = outcome.end.message();
        let mut report = match parse(&text) {
            _ if !matches!(outcome.end, End::Exited(..FIRST_STATUS_OF_A_CRASH)) => {
                return Ok(GraderReport::without_result(message!("grader-crashed", ending = ending), &said));
            }
            _ if text.trim().is_empty() => {
                return Ok(GraderReport::without_result(
                    message!("grader-no-result", ending = ending),
                    &said,
                ));
            }
            Err(cause) => {
                return Ok(GraderReport::without_result(message!("grader-bad-result", cause = cause), &said));
            }
            Ok(parsed) => parsed.with_usage(&outcome),
        };
        report.run.writes = writes;
        // Many graders end with the status of their failed tests. A grader that fails and yet reports no
        // failure may have been kept from writing.
        let has_failure = report.tests.iter().any(|test| test.verdict.is_failure());
        if !outcome.succeeded() && !has_failure && report.score() > 0.0 {
            report.doubt = Some(message!("doubt-grader-failed", ending = ending));
        }

        Ok(report)
    }
}

/// A command in `/autograder`. The home folder lies there too, so that it keeps what `setup.sh` has left in it.
fn command(job: &GraderJob, words: &[&str], time: std::time::Duration) -> Command {
    let mut command = job.workshop.command(AUTOGRADER, words, time);
    command.env.push(("HOME".into(), format!("{AUTOGRADER}/.home")));
    command
}

impl Gradescope {
    /// A tar file of `/autograder` as `setup.sh` leaves it. The script runs once, for all hand-ins.
    fn after_setup(&self, job: &GraderJob) -> Result<PathBuf> {
        let set_up = || {
            let mut setup = command(job, &["bash", &format!("{AUTOGRADER}/source/{SETUP}")], SETUP_TIME);
            setup.files = staged_in("source", job.graders_files());
            let scripts = [(format!("source/{SETUP}"), &self.setup), (RUN_AUTOGRADER.into(), &self.run)];
            setup.files.extend(scripts.map(|(name, text)| (name, text.clone().into_bytes().into())));
            setup.files.extend(["results/", ".home/"].map(|folder| (folder.into(), Content::empty())));
            setup.files.iter_mut().for_each(|(name, _)| name.insert_str(0, &format!("{FOLDER}/")));
            let mut bench = job.judge.sandbox.workbench();
            let (outcome, stdout, workdir) = bench.run(&setup, RunOptions::default())?;
            let said = stdout.start() + &outcome.stderr;
            Workshop::ensure_nothing_lacks(&workdir)?;
            shell_line::ensure_commands_were_found(&self.setup, &setup, &said)?;
            if !outcome.succeeded() {
                return Err(Error::judge(format!("{SETUP} {}:\n{}", outcome.end, tail(&said, 8, 1000)))
                    .help("it runs with no network, and can write only beneath /autograder; install what it needs on this machine"));
            }
            let mut pack = command(job, &["/bin/sh", "-c", "ls -A | tar cf - -T -"], SETUP_TIME);
            pack.limits.output = 2048 * MB;
            match bench.run_next(&pack, RunOptions::default())? {
                (outcome, tar) if outcome.succeeded() => job.judge.cache.put_file(|| tar.content.open()),
                (outcome, _) => {
                    Err(Error::judge(format!("cannot keep what {SETUP} made: {}", outcome.stderr.trim())))
                }
            }
        };
        let key = Key::GraderSetup { grader: job.digest };
        job.judge.builder.once(key, || job.judge.cache.made_file(key, set_up))
    }
}

/// Every hand-in is a first one, and is on time: lateness is the assignment's to decide.
fn metadata(title: &str) -> Value {
    let (created, due) = ("2000-01-01T00:00:00.000000-00:00", "2000-01-02T00:00:00.000000-00:00");
    let assignment = json!({
        "id": 1,
        "course_id": 1,
        "title": title,
        "total_points": "100.0",
        "group_submission": false,
        "group_size": null,
        "release_date": created,
        "due_date": due,
        "late_due_date": null,
    });
    let user = json!({"id": 1, "name": "Student", "email": "student@example.invalid", "sid": "1", "assignment": assignment});
    json!({"id": 1, "created_at": created, "assignment": assignment, "submission_method": "upload", "users": [user], "previous_submissions": []})
}

fn number(value: &Value, key: &str) -> Result<Option<f64>, String> {
    let number = value[key].as_f64().or_else(|| value[key].as_str()?.trim().parse().ok());
    match number.filter(|number: &f64| number.abs() <= 1e9) {
        None if !value[key].is_null() => Err(format!("`{key}` is not a number")),
        number => Ok(number),
    }
}

/// A word that is not known hides the test.
fn visibility(value: &Value) -> Option<Visibility> {
    let stated = Some(&value["visibility"]).filter(|stated| !stated.is_null())?;
    Some(serde_json::from_value(stated.clone()).unwrap_or(Visibility::Hidden))
}

fn parse(text: &str) -> Result<GraderReport, String> {
    let results: Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| cause.to_string())?;
    let usual_visibility = visibility(&results).unwrap_or(Visibility::Visible);
    let listed = results["tests"].as_array().map_or(&[][..], Vec::as_slice);
    if listed.len() > MAX_TESTS {
        return Err(format!("it has more than the limit of {MAX_TESTS} tests"));
    }
    let test = |(place, test): (usize, &Value)| {
        let (score, most) = (number(test, "score")?, number(test, "max_score")?);
        let has_passed = match test["status"].as_str() {
            Some(status @ ("passed" | "failed")) => status == "passed",
            _ => Score(score.unwrap_or_default()).reaches(most.unwrap_or_default()),
        };
        let name = test["name"]
            .as_str()
            .filter(|name| !name.trim().is_empty())
            .map_or(format!("test {place}"), Into::into);
        let run = report::saying(has_passed, test["output"].as_str().unwrap_or_default());
        Ok(TestResult {
            visibility: visibility(test).or(Some(usual_visibility)),
            ..report::test(&name, run, score, most)
        })
    };
    let tests: Vec<TestResult> = (1..).zip(listed).map(test).collect::<Result<_, String>>()?;
    let score = number(&results, "score")?;
    if score.is_none() && tests.iter().all(|test| test.score.is_none()) {
        return Err("it has no score, and no test with one".into());
    }
    let output = results["output"].as_str().map(report::readable).filter(|text| !text.is_empty());
    let run =
        GraderRun { visibility: output.as_ref().map(|_| usual_visibility), output, ..GraderRun::default() };
    Ok(GraderReport {
        tests,
        score,
        max_score: number(&results, "max_score")?,
        run,
        ..GraderReport::default()
    })
}

#[test]
fn a_total_and_a_status_outrank_the_tests_scores() {
    let read = |text: &str| {
        let report = parse(text)?;
        let letters = String::from_iter(report.tests.iter().map(|test| test.verdict.letter()));
        Ok::<_, String>((report.score(), report.full_mark(), letters))
    };
    let tests = r#"[{"score": 1, "max_score": 2}, {"score": "1.5", "max_score": 3, "status": "passed"}, {"status": "failed"}]"#;
    assert_eq!(read(&format!(r#"{{"tests": {tests}}}"#)), Ok((2.5, Some(5.0), "W.W".into())));
    assert_eq!(read(&format!(r#"{{"score": 0, "tests": {tests}}}"#)), Ok((0.0, Some(5.0), "W.W".into())));
    assert_eq!(read(r#"{"score": 7}"#), Ok((7.0, None, String::new())));
    for bad in ["{}", "[]", r#"{"tests": []}"#, r#"{"score": "all"}"#, r#"{"score": 1}{"score": 0}"#] {
        assert!(read(bad).is_err(), "{bad}");
    }
}
