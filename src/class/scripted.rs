//! A class graded with no compiler and no sandbox, for unit tests. Each file's text is its verdicts.

use super::assignment::{Assignment, ProblemSettings};
use super::download;
use super::enrolment::enrol;
use super::results::ClassResults;
use super::roster::Roster;
use super::submissions::Class;
use super::upload_target::{ColumnChoice, UploadTarget};
use crate::error::Result;
use crate::files::listing::Unpacker;
use crate::judge::Judgement;
use crate::problem::{Group, JudgingSpec, Problem, Test};
use crate::program::{Catalog, Source};
use std::fs;

/// One sample and four secret tests.
fn problem(name: &str) -> Problem {
    let test =
        |number: usize| Test { name: format!("test-{number}"), is_sample: number == 0, ..Test::default() };
    Problem {
        spec: JudgingSpec {
            name: name.into(),
            tests: (0..5).map(test).collect(),
            root: Group::of_tests("", 0..5),
            ..JudgingSpec::default()
        },
        ..Problem::default()
    }
}

/// `files` are paths in the download with letters such as `..W..`. With no `[[problems]]`, the problem is
/// `sum`.
pub fn graded(
    assignment: &str,
    roster: &str,
    files: &[(&str, &str)],
) -> Result<(ClassResults, UploadTarget)> {
    let root = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, text)).unwrap();
        path
    };
    for (name, letters) in files {
        _ = write(&format!("class/{name}"), &format!("int main() {{}} // {letters}"))
    }
    let assignment = Assignment::read(&write("assignment.toml", assignment), &Default::default())?;
    let only_sum = [ProblemSettings { problem: "sum".into(), ..ProblemSettings::default() }];
    let settings = if assignment.problems.is_empty() { &only_sum[..] } else { &assignment.problems };
    let problems = Vec::from_iter(settings.iter().map(|stated| problem(&stated.problem)));
    let exercises = Vec::from_iter(
        settings.iter().zip(&problems).map(|(stated, problem)| assignment.exercise(stated, problem)),
    );
    let names = Vec::from_iter(problems.iter().map(|problem| problem.spec.name.clone()));

    let mut unpacker = Unpacker::new(tempfile::tempdir().unwrap(), &Default::default());
    let download = download::read(&root.path().join("class"), &mut unpacker, None, &names)?;
    let roster = (!roster.is_empty()).then(|| write("roster.csv", roster));
    let rosters = Roster::read_both(roster.as_deref(), None, false, &download.hand_ins, &Default::default())?;
    let enrolments = enrol(&download, &rosters, &assignment, &Default::default())?;
    let target = UploadTarget::choose(rosters, &download, ColumnChoice::default())?;
    let class = Class::new(
        &assignment,
        &exercises,
        &download,
        &enrolments,
        &target,
        &Catalog::load(&Default::default())?,
        &Default::default(),
    );
    let judge = |(problem, source): (usize, &Source)| {
        let text = String::from_utf8_lossy(source.named_files().next().unwrap().1);
        Judgement {
            submission: "a.c".into(),
            ..Judgement::scripted(&problems[problem].spec, source, text.rsplit(' ').next().unwrap())
        }
    };
    let judgements = class.program_ids().into_iter().zip(class.programs().map(judge)).collect();
    Ok((ClassResults { notes: assignment.notes(), ..class.results(Some(&judgements)) }, target))
}
