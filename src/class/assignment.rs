//! `assignment.toml`: the problems, how they are marked, and what holds for single students.

use super::own_score::OwnScore;
use crate::engine::Job;
use crate::error::{Context, Error, Result};
use crate::files::{UserFiles, config};
use crate::problem::native::{BuildTables, CheckTable, ManifestFile, add_builds, add_checks};
use crate::problem::{Kind, Problem};
use crate::program::find::WantedProblem;
use crate::text::messages::Message;
use crate::text::{dates, suggest, units};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use toml::Spanned;

pub const FILE: &str = "assignment.toml";
const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Assignment {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub title: Option<String>,
    pub problems: Vec<ProblemSettings>,
    /// The names of exercises that are handed in too, and earn nothing.
    pub other_problems: Vec<String>,
    pub marking: Marking,
    pub attempt: AttemptChoice,
    pub languages: Vec<Spanned<String>>,
    pub deadline: Option<Deadline>,
    /// The course's time zone, such as `Asia/Seoul`. Deadlines are local times in this zone.
    #[serde(deserialize_with = "time_zone")]
    pub time_zone: Option<TimeZone>,
    pub late: Late,
    pub students: BTreeMap<Spanned<String>, StudentSettings>,
    secret_tests: Option<Spanned<Disclosure>>,
    pub max_timeouts: Option<NonZeroUsize>,
    pub similarity: SimilaritySettings,
    build: BuildTables,
    checks: Vec<CheckTable>,
    ignore_prompts: bool,
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    text: String,
}

/// One problem of the assignment.
pub struct Exercise {
    pub wanted: WantedProblem,
    pub weight: f64,
    pub marking: Marking,
    pub tests: usize,
    /// The problem's own deadline, if it has one.
    pub deadline: Option<Deadline>,
    /// The index of the problem's entry under `[[problems]]`, if it has an entry.
    pub entry: Option<usize>,
}

impl Exercise {
    pub fn name(&self) -> &String {
        &self.wanted.names[0]
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemSettings {
    /// A name, or a path from the folder of this file.
    pub problem: String,
    pub weight: Option<Amount>,
    pub marking: Option<Marking>,
    /// This problem's deadline, in place of the assignment's.
    pub deadline: Option<Deadline>,
    /// The full mark in the points of the problem's own grader, where the grader does not report it.
    pub out_of: Option<Amount>,
    /// Other names that students give their files.
    #[serde(default)]
    pub names: Vec<String>,
    /// This problem's own checks, which come after the checks that hold for every problem.
    #[serde(default)]
    pub checks: Vec<CheckTable>,
}

/// How much a student is shown of each secret test.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Disclosure {
    Nothing,
    #[default]
    Verdicts,
    Names,
    /// A failed test is shown whole, but only once every deadline is past.
    Everything,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Marking {
    #[default]
    Partial,
    AllOrNothing,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum AttemptChoice {
    #[default]
    Latest,
    Best,
}

#[derive(Clone, Copy, Default, Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Late {
    /// The percentage of the earned mark that is taken off for each period begun.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub penalty: Option<Amount>,
    pub per: Period,
    /// The most that is taken off, in per cent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<Amount>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SimilaritySettings {
    /// Files, folders or zips of the code that everyone was given.
    pub starter: Vec<PathBuf>,
    /// Downloads from earlier years, with which this class's programs are compared too.
    pub earlier: Vec<PathBuf>,
    #[serde(deserialize_with = "share")]
    pub threshold: Option<f64>,
}

pub fn time_zone<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<TimeZone>, D::Error> {
    let name = String::deserialize(deserializer)?;
    let unknown =
        |_| format!("`{name}` is no time zone that this machine knows; write one such as \"Asia/Seoul\"");
    TimeZone::get(name.trim()).map(Some).map_err(|cause| D::Error::custom(unknown(cause)))
}

fn share<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    units::parse_share(&text_of(toml::Value::deserialize(deserializer)?)).map(Some).map_err(D::Error::custom)
}

#[derive(Clone, Copy, Default, Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Hour,
    #[default]
    Day,
    Once,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StudentSettings {
    pub deadline: Option<Deadline>,
    /// A hosted autograder's due date, which holds where the assignment states none.
    #[serde(skip)]
    pub due_date_of_service: Option<Deadline>,
    pub score: Option<Spanned<OwnScore>>,
    /// The teacher's overrides or adjustments for single problems, by the problem's name.
    pub scores: BTreeMap<String, Spanned<OwnScore>>,
    pub comment: Option<String>,
    /// Which file to judge, by problem.
    pub files: BTreeMap<String, String>,
    /// The id of this student's hand-in, for when it cannot be matched to them automatically.
    pub hand_in: Option<String>,
}

impl StudentSettings {
    /// Lays a member's own settings over their team's. A key that `own` does not set keeps the team's value.
    pub fn add(&mut self, own: &StudentSettings) {
        let own = own.clone();
        self.deadline = own.deadline.or(self.deadline);
        self.score = own.score.or(self.score.take());
        self.comment = own.comment.or(self.comment.take());
        self.hand_in = own.hand_in.or(self.hand_in.take());
        self.scores.extend(own.scores);
        self.files.extend(own.files);
    }
}

/// A number that is not negative, which may be written as `"7,5"` or `"10%"`.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Amount(pub f64);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deadline(pub DateTime);

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = text_of(toml::Value::deserialize(deserializer)?);
        let number =
            units::parse_decimal(text.trim_end_matches('%')).filter(|number| (0.0..=1e6).contains(number));
        number.map(Amount).ok_or_else(|| D::Error::custom(format!("`{text}` is not a number from 0 up")))
    }
}

impl<'de> Deserialize<'de> for Deadline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        dates::parse_deadline(&text_of(toml::Value::deserialize(deserializer)?))
            .map(Deadline)
            .map_err(D::Error::custom)
    }
}

pub fn text_of(value: toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

impl Assignment {
    /// An assignment of these problems, with no file and the usual rules.
    pub fn of_problems(names: impl Iterator<Item = String>) -> Assignment {
        let problems =
            names.map(|problem| ProblemSettings { problem, ..ProblemSettings::default() }).collect();
        Assignment { problems, ..Assignment::default() }
    }

    pub fn read(path: &Path, user_files: &UserFiles) -> Result<Assignment> {
        user_files.hide(path);
        let text = config::read(path, user_files)?;
        let mut assignment = Assignment { path: path.into(), ..config::parse_toml(path, &text, FORMAT)? };
        for score in assignment
            .students
            .values_mut()
            .flat_map(|own| own.score.iter_mut().chain(own.scores.values_mut()))
        {
            // TOML reads an unquoted `+5` as 5, so the source text has to show that it is an adjustment.
            if let (OwnScore::Set(points), true) = (*score.get_ref(), text[score.span()].starts_with('+')) {
                *score.get_mut() = OwnScore::Adjust(points);
            }
        }
        if let Some(stated) = assignment.secret_tests.as_ref().filter(|stated| {
            *stated.get_ref() == Disclosure::Everything && !assignment.has_deadline_for_each_problem()
        }) {
            let error =
                Error::input("secret tests are shown whole only after the deadline, and there is none");
            return Err(error.at(path, &text, stated.span()).help("add `deadline`"));
        }
        let SimilaritySettings { starter, earlier, .. } = &mut assignment.similarity;
        for named in starter.iter_mut().chain(earlier) {
            *named = path.with_file_name(&named);
        }
        Ok(Assignment { text, ..assignment })
    }

    /// Opens the problems in `named`, or the assignment's own if `named` is empty. Each comes with the
    /// settings that the assignment has for it.
    fn problems_with_settings(&self, job: &Job, named: &[String]) -> Result<Vec<(ProblemSettings, Problem)>> {
        let find = |settings: &ProblemSettings| {
            let beside = self.path.with_file_name(&settings.problem);
            Ok((
                settings.clone(),
                job.open(beside.to_str().filter(|_| beside.exists()).unwrap_or(&settings.problem))?,
            ))
        };
        let own: Vec<(ProblemSettings, Problem)> = self.problems.iter().map(find).collect::<Result<_>>()?;
        let find_named = |name: &String| {
            let problem = job.open(name)?;
            let settings = own
                .iter()
                .find(|(_, own)| own.spec.name == problem.spec.name)
                .map(|(settings, _)| settings.clone());
            Ok((settings.unwrap_or_default(), problem))
        };
        if named.is_empty() { Ok(own) } else { named.iter().map(find_named).collect() }
    }

    /// The problems with this assignment's rules added, and an `Exercise` for each that says how it counts.
    pub fn exercises(&self, job: &Job, named: &[String]) -> Result<(Vec<Problem>, Vec<Exercise>)> {
        let known = |id: &Spanned<String>| match job.judge.catalog.by_id(id.get_ref()) {
            Ok(language) => Ok(language.id.clone()),
            Err(error) => Err(Error { help: error.help, ..self.blame(id, error.message) }),
        };
        let languages: Vec<String> = self.languages.iter().map(known).collect::<Result<_>>()?;
        let (mut problems, mut exercises) = (Vec::<Problem>::new(), Vec::new());
        for (settings, mut problem) in self.problems_with_settings(job, named)? {
            if problem.spec.max_score().is_none() || problem.spec.minimises {
                return Err(Error::input(format!(
                    "{} has no best score to take as a full mark",
                    problem.spec.name
                )));
            } else if problems.iter().any(|earlier| earlier.spec.name == problem.spec.name) {
                return Err(Error::input(format!("two problems are called {}", problem.spec.name))
                    .help("name each once"));
            } else if !languages.is_empty() {
                problem.spec.languages.clone_from(&languages);
            }
            self.add_rules(&settings, &mut problem, &job.user_files)?;
            exercises.push(self.exercise(&settings, &problem));
            problems.push(problem);
        }
        if exercises.iter().all(|exercise| exercise.weight == 0.0) {
            return Err(Error::input("no problem counts for the mark")
                .help(format!("add --problem NAME, or [[problems]] in {FILE}")));
        }
        for (key, own) in &self.students {
            let names = || exercises.iter().flat_map(|exercise| &exercise.wanted.names).map(String::as_str);
            if let Some(unknown) = own
                .files
                .keys()
                .chain(own.scores.keys())
                .find(|problem| !names().any(|name| name == *problem))
            {
                return Err(self
                    .blame(key, format!("this entry names the unknown problem `{unknown}`"))
                    .help(suggest(unknown, names())));
            }
        }
        Ok((problems, exercises))
    }

    fn add_rules(
        &self,
        settings: &ProblemSettings,
        problem: &mut Problem,
        user_files: &UserFiles,
    ) -> Result<()> {
        let folder = self.path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
        let folder = &std::path::absolute(folder).or_unreadable(folder)?;
        let file = ManifestFile { folder, path: self.path.clone(), text: self.text.clone(), user_files };
        match (&mut problem.spec.kind, settings.out_of) {
            (_, None) => {}
            (Kind::Grader(grader), Some(Amount(most))) if most > 0.0 => grader.out_of = Some(most),
            _ => {
                return Err(Error::input(format!("{}: `out_of` of {} has no use", self.path.display(), problem.spec.name))
                    .help("it is a number above 0, for a course's own grader; `weight` says how much a problem counts"));
            }
        }
        add_builds(problem, &self.build, &file, true)?;
        add_checks(problem, &self.checks, &file)?;
        add_checks(problem, &settings.checks, &file)?;
        if self.ignore_prompts && problem.spec.kind.is_plain() {
            problem.spec.kind = Kind::Prompted(Default::default());
        }
        Ok(())
    }

    pub(super) fn exercise(&self, settings: &ProblemSettings, problem: &Problem) -> Exercise {
        Exercise {
            wanted: problem.wanted(&settings.names),
            weight: settings.weight.map_or(1.0, |weight| weight.0),
            marking: settings.marking.unwrap_or(self.marking),
            tests: problem.spec.tests.len(),
            deadline: settings.deadline,
            entry: self.problems.iter().position(|stated| stated.problem == settings.problem),
        }
    }

    fn has_deadline_for_each_problem(&self) -> bool {
        self.deadline.is_some()
            || !self.problems.is_empty() && self.problems.iter().all(|problem| problem.deadline.is_some())
    }

    /// The last of the deadlines and the extensions.
    fn last_deadline(&self) -> Option<DateTime> {
        self.students
            .values()
            .filter_map(|own| own.deadline)
            .chain(self.deadline)
            .chain(self.problems.iter().filter_map(|problem| problem.deadline))
            .map(|deadline| deadline.0)
            .max()
    }

    /// Whether the deadline and every extension are past.
    pub fn is_over(&self) -> bool {
        self.has_deadline_for_each_problem() && self.last_deadline().is_some_and(|last| self.is_past(last))
    }

    pub fn is_past(&self, time: DateTime) -> bool {
        self.zone().to_datetime(jiff::Timestamp::now()) > time
    }

    pub fn in_zone(self, time_zone: Option<TimeZone>) -> Assignment {
        Assignment { time_zone, ..self }
    }

    pub fn zone(&self) -> TimeZone {
        self.time_zone.clone().unwrap_or_else(TimeZone::system)
    }

    /// Whether the secret tests are to be shown whole in the end.
    pub fn will_show_everything(&self) -> bool {
        self.secret_tests.as_ref().is_some_and(|stated| *stated.get_ref() == Disclosure::Everything)
    }

    pub fn disclosure_now(&self) -> Disclosure {
        match self.secret_tests.as_ref().map(|stated| *stated.get_ref()).unwrap_or_default() {
            Disclosure::Everything if !self.is_over() => Disclosure::Verdicts,
            stated => stated,
        }
    }

    /// The assignment file as a TOML table, so that its settings can be written into another file.
    pub fn as_table(&self) -> Result<toml::Table> {
        let mut text = self.text.clone();
        let mut scores = Vec::from_iter(
            self.students.values().flat_map(|own| own.score.iter().chain(own.scores.values())),
        );
        scores.sort_by_key(|score| std::cmp::Reverse(score.span().start));
        // An unquoted `+5` would lose its sign when parsed, so it is put in quotes first.
        for score in scores.into_iter().filter(|score| self.text[score.span()].starts_with('+')) {
            text.replace_range(score.span(), &format!("'{}'", &self.text[score.span()]));
        }
        let table: toml::Table = config::parse_unversioned(&self.path, &text)?;
        Ok(table.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect())
    }

    /// Notes that tell the teacher how the deadlines and the late penalty were understood.
    pub fn notes(&self) -> Vec<String> {
        let Late { penalty, per, max } = &self.late;
        let period = match per {
            Period::Hour => " for each hour begun",
            Period::Day => " for each day begun",
            Period::Once => "",
        };
        let most = max.map_or(String::new(), |max| format!(", and at most {}%", units::show_points(max.0)));
        let cost = penalty
            .map_or("nothing".into(), |amount| format!("{}%{period}{most}", units::show_points(amount.0)));
        let general = self.deadline.map(|deadline| {
            format!("the deadline is {}; lateness costs {cost}", dates::show_in_words(deadline.0))
        });
        let own = self.students.iter().filter_map(|(key, own)| {
            let remark =
                if own.deadline < self.deadline { ", but never less time than the class" } else { "" };
            Some(format!("{key} has until {}{remark}", dates::show_in_words(own.deadline?.0)))
        });
        let secrets = self.last_deadline().filter(|_| self.will_show_everything()).map(|last| {
            match self.disclosure_now() {
                Disclosure::Everything => {
                    "every deadline is past, so students are shown the secret tests that they fail".into()
                }
                _ => format!(
                    "secret tests stay secret until {}, by this machine's clock",
                    dates::show_in_words(last)
                ),
            }
        });
        let of_problems = self.problems.iter().filter_map(|problem| {
            Some(format!(
                "{} is due {}; lateness costs {cost}",
                problem.problem,
                dates::show_in_words(problem.deadline?.0)
            ))
        });
        general.into_iter().chain(of_problems).chain(own).chain(secrets).collect()
    }

    pub fn blame(&self, value: &Spanned<String>, message: impl Into<Message>) -> Error {
        Error::input(message).at(&self.path, &self.text, value.span())
    }
}
