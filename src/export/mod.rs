//! Makes an assignment into a folder for students, or into a hosted service's autograder.

mod classroom50;
mod gradescope;
#[cfg(test)]
mod tests;

use crate::author::{self, Draft};
use crate::class::assignment::{self, Assignment, Exercise};
use crate::engine::{Job, Overrides, Stage};
use crate::error::{Context, Error, Result};
use crate::files::{Content, UserFiles, config};
use crate::judge::PreparedProblem;
use crate::text::messages::Locale;
use serde_json::json;
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Recipient {
    /// Statements, samples, starter code, flags and checks; nothing secret
    Student,
    /// A zip with every test, to upload as the autograder
    Gradescope,
    /// A folder for CLASSROOM/autograders/; it is public, so it has no secret test
    Classroom50,
}

pub struct ExportRequest<'a> {
    pub recipient: Recipient,
    /// The problems to export. With none, the assignment's problems are exported.
    pub problems: &'a [String],
    pub assignment: Option<&'a Path>,
    pub out: &'a Path,
    pub with_checkers: bool,
    /// The language of the students' README.
    pub locale: Locale,
    /// The build of `grade` for an autograder, if it is not this one.
    pub binary: Option<&'a Path>,
}

pub struct Exported {
    /// What the teacher should know of the result.
    pub notes: Vec<String>,
    /// Every file that students can read.
    pub public_files: Vec<String>,
}

/// An assignment whose problems have all their tests.
struct PreparedAssignment {
    assignment: Assignment,
    exercises: Vec<Exercise>,
    problems: Vec<PreparedProblem>,
}

pub fn run(job: &Job, request: &ExportRequest) -> Result<Exported> {
    let path =
        request.assignment.map(Path::to_owned).or_else(|| config::find(Path::new(""), assignment::FILE));
    let assignment =
        path.as_deref().map_or(Ok(Assignment::default()), |path| Assignment::read(path, &job.user_files))?;
    let (problems, exercises) = assignment.exercises(job, request.problems)?;
    if let Some(problem) = problems.iter().find(|problem| problem.spec.kind.grader().is_some()) {
        return Err(Error::input(format!(
            "{} is a course's own grader, which cannot be exported",
            problem.spec.name
        ))
        .help("give that grader to its own service as it is"));
    }
    job.begin(Stage::Preparing);
    let prepare = |problem| {
        let prepared = job.prepare(problem, &Overrides::default())?;
        Ok(job.without_disputed_tests(&prepared)?.unwrap_or(prepared))
    };
    let problems = problems.iter().map(prepare).collect::<Result<_>>()?;
    let prepared = PreparedAssignment { assignment, exercises, problems };
    let mut notes = Vec::from_iter(path.iter().map(|path| format!("it follows {}", path.display())));
    for problem in &prepared.problems {
        notes.extend(job.check_reference(problem)??);
    }
    let public_files = match request.recipient {
        Recipient::Gradescope => {
            notes.extend(gradescope::write(job, &prepared, &binary(request)?, request.out)?);
            Vec::new()
        }
        Recipient::Student | Recipient::Classroom50 => {
            notes.extend(write_public(&prepared, request, &job.user_files)?);
            let entries = walkdir::WalkDir::new(request.out).sort_by_file_name().into_iter().flatten();
            let files = entries.filter(|entry| !entry.file_type().is_dir());
            files
                .filter_map(|file| Some(file.path().strip_prefix(request.out).ok()?.display().to_string()))
                .collect()
        }
    };
    Ok(Exported { notes, public_files })
}

fn write_public(
    prepared: &PreparedAssignment,
    request: &ExportRequest,
    user_files: &UserFiles,
) -> Result<Vec<String>> {
    let (draft, mut notes, mut entries) = (Draft::new(request.out)?, Vec::new(), Vec::new());
    // A lone problem is the folder itself, so that `--problem FOLDER` works.
    let is_flat = prepared.problems.len() == 1 && request.recipient == Recipient::Student;
    for (problem, exercise) in prepared.problems.iter().zip(&prepared.exercises) {
        let own = (!is_flat).then(|| Draft::new(&draft.path().join(exercise.name()))).transpose()?;
        notes.extend(author::write_public(
            problem,
            request.with_checkers,
            own.as_ref().unwrap_or(&draft),
            user_files,
        )?);
        own.map(Draft::publish).transpose()?;
        let folder = if is_flat { "." } else { exercise.name() };
        entries.push(json!({"problem": folder, "weight": exercise.weight, "marking": exercise.marking, "names": exercise.wanted.names}));
    }
    let names = Vec::from_iter(prepared.exercises.iter().map(|exercise| &**exercise.name()));
    let title = prepared.assignment.title.clone().unwrap_or(names.join(", "));
    let others = &prepared.assignment.other_problems;
    let settings = json!({"format": 1, "title": title, "other_problems": others, "problems": entries});
    draft.write(assignment::FILE, toml::to_string(&settings).map_err(Error::internal)?)?;
    if request.recipient == Recipient::Student {
        let readme = match request.locale {
            Locale::Ko => include_str!("support/README.ko.md"),
            _ => include_str!("support/README.md"),
        };
        draft.write("README.md", readme.replace("{title}", &title))?;
    } else {
        classroom50::add_autograder(&draft, &binary(request)?)?;
        notes.push("these files are public, so the score there rests on the samples and the checks; `grade class` gives the real marks".into());
    }
    draft.publish().map(|()| notes)
}

/// The copy of `grade` for an autograder. By default that is the running program, so the service has nothing
/// to build.
fn binary(request: &ExportRequest) -> Result<Content> {
    match request.binary {
        Some(path) => path.metadata().or_unreadable(path).map(|_| Content::File(path.into())),
        None if cfg!(all(target_os = "linux", target_arch = "x86_64")) => {
            Ok(Content::File(std::env::current_exe().or_judge("find grade itself")?))
        }
        None => Err(Error::input("an autograder holds a copy of grade, and this one would not run there")
            .help("export on x86-64 Linux, or name a build for that with --binary")),
    }
}
