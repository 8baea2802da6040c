//! `grade class`, step by step: read what the teacher gave, judge, hunt, and compare with last time.

use super::assignment::{self, Assignment, AttemptChoice, Exercise};
use super::download::{self, Download, Pattern};
use super::edits;
use super::enrolment::{Enrolment, enrol};
use super::judging::{JudgedClass, failed_by_everyone, prepare_and_judge};
use super::manual_marks::ManualMarks;
use super::results::ClassResults;
use super::roster::Roster;
use super::similarity::{self, Background};
use super::submissions::Class;
use super::teachers_code::teachers_sources;
use super::upload_target::{ColumnChoice, UploadTarget};
use super::{changes, counterexamples, crashes, prompt_advice, timeouts};
use crate::class::flag::Flag;
use crate::engine::{Job, Overrides};
use crate::error::Result;
use crate::files::listing::Unpacker;
use crate::files::results_folder::ResultsFolder;
use crate::files::{UserFiles, config};
use crate::judge::PreparedProblem;
use crate::problem::Problem;
use crate::program::Catalog;
use crate::text::messages::{Message, message};
use crate::text::some_of;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The files that are always written into the results folder.
pub const REPORT_FILE: &str = "report.html";
pub const GRADEBOOK_CSV: &str = "gradebook.csv";
pub const GRADEBOOK_XLSX: &str = "gradebook.xlsx";
pub const SIMILARITY_FILE: &str = "similarity.html";
pub const RESULTS_FILE: &str = "results.json";

pub struct ClassRequest<'a> {
    pub downloads: &'a [PathBuf],
    /// Students who have a mark in `out` may be missing from the downloads.
    pub drops_absent: bool,
    /// The problems to grade. If this is empty, the assignment's problems are graded.
    pub problems: &'a [String],
    pub out: &'a Path,
    pub assignment: Option<&'a Path>,
    pub roster: Option<&'a Path>,
    pub sheet: Option<&'a Path>,
    pub column: Option<&'a str>,
    pub out_of: Option<f64>,
    pub pattern: Option<&'a Pattern>,
    pub attempt: Option<AttemptChoice>,
    pub max_timeouts: Option<std::num::NonZeroUsize>,
    /// The time allowed for each failing student's hunt. With `None`, there are no hunts.
    pub hunt_budget: Option<Duration>,
    pub overrides: Overrides,
}

/// All that the reports are made from.
pub struct GradedClass {
    pub results: ClassResults,
    pub target: UploadTarget,
    /// The results folder. It is locked, and nothing of this run's reports has been written to it yet.
    pub folder: ResultsFolder,
}

/// What the teacher gave, read and matched up.
struct ClassSetup {
    assignment: Assignment,
    problems: Vec<Problem>,
    exercises: Vec<Exercise>,
    download: Download,
    enrolments: Vec<Enrolment>,
    target: UploadTarget,
    /// Notes that tell the teacher how the roster and the grade sheet were understood.
    notes: Vec<String>,
    flags: Vec<Flag>,
    /// Owns the temporary folder of unpacked files, which is deleted when this is dropped.
    _unpacker: Unpacker,
}

impl ClassSetup {
    fn read(job: &Job, request: &ClassRequest) -> Result<ClassSetup> {
        let (assignment, mut flags) = read_assignment(job, request)?;
        let (problems, exercises) = assignment.exercises(job, request.problems)?;
        let names = Vec::from_iter(exercises.iter().flat_map(|exercise| exercise.wanted.names.clone()));
        let (download, _unpacker) = read_download(job, request, &names)?;
        let rosters = Roster::read_both(
            request.roster,
            request.sheet,
            request.column.is_some(),
            &download.hand_ins,
            &job.user_files,
        )?;

        let mut notes = Vec::from_iter(rosters.iter().flat_map(|roster| roster.notes.clone()));
        for problem in &problems {
            if request.downloads.iter().any(|download| is_within(&problem.metadata.folder, download)) {
                flags.push(Flag::ProblemAmongHandIns {
                    folder: problem.metadata.folder.display().to_string(),
                });
            }
        }
        if let Some(served) = download.served.as_ref().filter(|served| !served.decisions.students.is_empty())
        {
            let students = some_of(served.decisions.students.keys());
            notes.push(format!(
                "extensions and overrides from the server go before those in {}: {students}",
                assignment::FILE
            ));
        }
        let enrolments = enrol(&download, &rosters, &assignment, &job.user_files.decoder);
        let choice = ColumnChoice {
            header: request.column,
            title: assignment.title.as_deref(),
            out_of: request.out_of,
        };
        let target = UploadTarget::choose(rosters, &download, choice)?;
        notes.extend(target.note());
        Ok(ClassSetup {
            enrolments: enrolments?,
            assignment,
            problems,
            exercises,
            download,
            target,
            notes,
            flags,
            _unpacker,
        })
    }

    /// All the notes for the teacher on how the assignment, the problems and the sheets were understood.
    fn notes_on<'p>(&self, problems: impl Iterator<Item = &'p Problem>) -> Vec<String> {
        let of_problems = problems.flat_map(|problem| problem.how_it_is_marked());
        self.assignment.notes().into_iter().chain(of_problems).chain(self.notes.clone()).collect()
    }

    fn class(&self, catalog: &Catalog, user_files: &UserFiles) -> Class<'_> {
        Class::new(
            &self.assignment,
            &self.exercises,
            &self.download,
            &self.enrolments,
            &self.target,
            catalog,
            user_files,
        )
    }
}

/// The results for `--dry-run`, which say who handed in what. No program is run.
pub fn preview(job: &Job, request: &ClassRequest) -> Result<ClassResults> {
    let setup = ClassSetup::read(job, request)?;
    let results = setup.class(&job.judge.catalog, &job.user_files).results(None);
    let flags = [warnings_of(setup.problems.iter()), setup.flags.clone()].concat();
    Ok(ClassResults { notes: setup.notes_on(setup.problems.iter()), flags, ..results })
}

fn warnings_of<'p>(problems: impl Iterator<Item = &'p Problem>) -> Vec<Flag> {
    let mut flags = Vec::new();
    for Problem { spec, authoring, .. } in problems {
        let about_problem =
            |warning: &Message| Flag::Note(message!("about", subject = &spec.name, said = warning));
        flags.extend(authoring.warnings.iter().map(about_problem));
    }
    flags
}

pub fn grade(job: &Job, request: &ClassRequest) -> Result<GradedClass> {
    if !job.is_remote() || request.hunt_budget.is_some() {
        job.engine.ensure_confined()?;
    }
    let setup = ClassSetup::read(job, request)?;
    let folder = ResultsFolder::open(
        request.out,
        &[REPORT_FILE, GRADEBOOK_CSV, GRADEBOOK_XLSX, SIMILARITY_FILE, RESULTS_FILE],
        &job.user_files,
    )?;

    let earlier =
        folder.earlier(RESULTS_FILE).and_then(|bytes| serde_json::from_slice::<ClassResults>(&bytes).ok());
    let (judge, settings) = (&*job.judge, &setup.assignment.similarity);
    let background =
        Background::read(&judge.cache, &judge.catalog, settings, request.pattern, &job.user_files)?;

    let class = setup.class(&judge.catalog, &job.user_files);
    if let Some(earlier) = earlier.as_ref().filter(|_| !request.drops_absent) {
        changes::ensure_nobody_is_dropped(&earlier.students, &class.results(None).students, request.out)?;
    }
    let JudgedClass { prepared, judgements, flags: of_problems, notes: of_references } =
        prepare_and_judge(job, &class, &setup.problems, &request.overrides, true)?;
    // No mark depends on the advice about prompts, so an error in getting it is ignored.
    let advice = prepared
        .iter()
        .enumerate()
        .filter_map(|(at, ready)| prompt_advice::flag(job, &class, &judgements, at, ready).ok()?);
    let failed_by_all = prepared
        .iter()
        .enumerate()
        .filter_map(|(at, ready)| failed_by_everyone(&judgements, at, &ready.problem));
    let warnings = warnings_of(prepared.iter().map(|prepared| &prepared.problem));
    let flags = [
        of_problems,
        failed_by_all.collect(),
        advice.collect(),
        unusable_libraries(job, &class),
        warnings,
        setup.flags.clone(),
    ]
    .concat();
    let notes = setup
        .notes_on(prepared.iter().map(|prepared| &prepared.problem))
        .into_iter()
        .chain(of_references)
        .chain(prepared.iter().filter_map(|prepared| prepared.problem.known_prompts()))
        .collect();
    let mut manual_marks = ManualMarks::read(request.out, &job.user_files)?;
    let decisions = setup.download.served.as_ref().map(|served| served.decisions.clone()).unwrap_or_default();
    let judgements = manual_marks.apply(&class, decisions.with_hand_marks(&class, judgements));
    let mut results = ClassResults { flags, notes, ..class.results(Some(&judgements)) };
    decisions.flag_outdated(&class, &mut results);
    manual_marks.update(&class, &mut results)?;
    for student in &mut results.students {
        let kept = student.sheet_row.and_then(|row| setup.target.comment_in(row));
        let has_lost_comment =
            kept.is_some_and(|comment| !comment.contains(student.comment_to_upload().trim()));
        student.flags.extend(has_lost_comment.then_some(Flag::CommentIsNotUploaded));
    }
    results.settings = edits::digests(&setup.assignment.path, request.out);
    results.notes.extend(timeouts::note(&results.students, setup.assignment.max_timeouts));
    add_details(job, &prepared, &mut results);
    results.similar = similarity::of_results(
        &judge.catalog,
        &background,
        &setup.problems,
        &setup.enrolments,
        &results,
        &job.user_files,
    );
    if let Some(budget) = request.hunt_budget {
        counterexamples::add_all(job, &prepared, &mut results, budget);
    }

    if let Some(earlier) = earlier {
        let has_roster = request.roster.or(request.sheet).is_some();
        if !has_roster && earlier.students.iter().any(|student| student.roster_id.is_some()) {
            job.warn(
                "the last results were made with a roster, and these are not; add --roster if that is a slip",
            );
        }
        results.changes = changes::between(&earlier.students, &results.students);
    }
    Ok(GradedClass { results, target: setup.target, folder })
}

/// Adds what the report pages need beside the marks: the tests' data, the teacher's sources and crash lines.
pub(super) fn add_details(job: &Job, prepared: &[PreparedProblem], results: &mut ClassResults) {
    for (entry, prepared) in results.problems.iter_mut().zip(prepared) {
        (entry.total, entry.cases) = (prepared.cases.len(), prepared.cases.clone());
        entry.teachers_sources = teachers_sources(&prepared.problem);
    }
    // With workers, no student's program runs on this machine unless the teacher asks for a hunt.
    if !job.is_remote() {
        crashes::add_all(&job.judge, prepared, results);
    }
}

/// A flag for each folder on a search path that the sandbox must not show.
fn unusable_libraries(job: &Job, class: &Class) -> Vec<Flag> {
    let languages =
        BTreeMap::from_iter(class.programs().map(|(_, source)| (&source.language.id, &source.language)));
    let folders = languages.values().flat_map(|language| language.search_path());
    let flag = |(variable, folder): (&str, PathBuf)| Flag::PrivateLibraryFolder {
        variable: variable.into(),
        folder: folder.display().to_string(),
    };
    folders.filter(|(_, folder)| !job.may_show(folder)).map(flag).collect()
}

/// The caller must keep the `Unpacker`, since dropping it deletes the unpacked files.
fn read_download(job: &Job, request: &ClassRequest, problems: &[String]) -> Result<(Download, Unpacker)> {
    job.judge.cache.with_room(|| {
        let mut unpacker = Unpacker::new(job.judge.cache.draft()?, &job.user_files);
        Ok((download::read_all(request.downloads, &mut unpacker, request.pattern, problems)?, unpacker))
    })
}

fn is_within(path: &Path, folder: &Path) -> bool {
    path.canonicalize()
        .ok()
        .zip(folder.canonicalize().ok())
        .is_some_and(|(path, folder)| path.starts_with(folder))
}

/// Finds and reads `assignment.toml`. A file that a student could have handed in is not obeyed, and gives a
/// flag instead.
fn read_assignment(job: &Job, request: &ClassRequest) -> Result<(Assignment, Vec<Flag>)> {
    let folders = std::iter::once(Path::new("")).chain(request.downloads.first().map(|first| &**first));
    let found = Vec::from_iter(folders.map(|folder| config::find(folder, assignment::FILE)));
    let (mut path, mut flags) = (request.assignment.map(Path::to_owned), Vec::new());
    for found in found.into_iter().flatten().filter(|_| request.assignment.is_none()) {
        let folder = Path::new(".").join(&found).with_file_name("");
        let holder = request.downloads.iter().find(|download| is_within(&folder, download));
        let is_at_top = holder.is_some_and(|download| is_within(download, &folder));
        if holder.is_some() && (!is_at_top || read_download(job, request, &[])?.0.has_loose_files) {
            let flag = Flag::AssignmentAmongHandIns { path: found.display().to_string() };
            job.warn(flag.message());
            flags = vec![flag];
        } else {
            job.note(format!("using {}", found.display()));
            path = Some(found);
            break;
        }
    }
    let mut assignment =
        path.map_or(Ok(Assignment::default()), |path| Assignment::read(&path, &job.user_files))?;
    assignment.attempt = request.attempt.unwrap_or(assignment.attempt);
    assignment.max_timeouts = request.max_timeouts.or(assignment.max_timeouts);
    Ok((assignment, flags))
}
