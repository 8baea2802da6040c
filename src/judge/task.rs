//! A problem that is ready to judge: its programs are built and its tests are at hand.

use super::{Allowance, Case, Judge};
use crate::check::Protocol;
use crate::error::Result;
use crate::language::{Language, Program, Source, SourceSpec};
use crate::problem::{self, Format, Problem};
use crate::store::Digest;
use crate::text::units::MB;
use std::time::Duration;

/// What a program may take while the time limit is still to be inferred.
const UNKNOWN_TIME_LIMIT: Duration = Duration::from_secs(300);
/// A run is stopped at this multiple of its limit. One that ends sooner was near the limit.
const CUTOFF: f64 = 1.5;

pub struct Task {
    pub problem: Problem,
    /// One for each of the problem's tests.
    pub cases: Vec<Case>,
    /// The problem states no time limit, so ours comes from its example solutions.
    pub time_is_inferred: bool,
    pub(super) checkers: Vec<Referee>,
    pub(super) interactor: Option<Referee>,
}

/// A built checker or interactor.
pub(super) struct Referee {
    pub title: String,
    pub program: Program,
    pub protocol: Protocol,
    pub args: Vec<String>,
    pub is_interactor: bool,
    pub points_are_percent: bool,
}

impl Task {
    /// Builds the checkers and the interactor. The cases are left to the caller.
    pub fn new(judge: &Judge, problem: Problem) -> Result<Task> {
        Task::with_sources(judge, problem, &|spec| judge.load(spec))
    }

    /// As `new`, where `load` has the source of each checker and of the interactor.
    pub fn with_sources(
        judge: &Judge,
        problem: Problem,
        load: &(dyn Fn(&SourceSpec) -> Result<Source> + Sync),
    ) -> Result<Task> {
        let build = |referee: &problem::Referee, role: &str| {
            let title = format!("the {role} {}", problem.name_of(&referee.source.path));
            let program = judge.build_loaded_jury(&problem, load(&referee.source), &title)?;
            Ok(Referee {
                title,
                program,
                protocol: referee.protocol,
                args: referee.args.clone(),
                is_interactor: role == "interactor",
                points_are_percent: problem.points_are_percent,
            })
        };
        let (checkers, interactor) = rayon::join(
            || problem.checkers.iter().map(|it| build(it, "checker")).collect::<Result<_>>(),
            || problem.interactor.as_ref().map(|it| build(it, "interactor")).transpose(),
        );
        let time_is_inferred = problem.limits.time.is_none();
        Ok(Task {
            checkers: checkers?,
            interactor: interactor?,
            problem,
            cases: Vec::new(),
            time_is_inferred,
        })
    }

    pub fn time_limit(&self) -> Duration {
        self.problem.limits.time.unwrap_or(UNKNOWN_TIME_LIMIT)
    }

    pub fn allowance(&self, language: &Language, measures_to: Option<f64>) -> Allowance {
        let bonus = if self.problem.limits.has_bonuses { language.bonus } else { Default::default() };
        let time = bonus.time(self.time_limit());
        Allowance {
            time,
            cutoff: time.mul_f64(measures_to.unwrap_or(CUTOFF).max(CUTOFF)),
            is_measured: measures_to.is_some(),
            memory: bonus.memory(self.problem.limits.memory),
        }
    }

    /// Only where the answer's length says how long a right output is does the limit follow from it.
    pub(super) fn output_limit(&self, case: &Case) -> u64 {
        let stated = self.problem.limits.output;
        if self.interactor.is_some() {
            return stated
                .filter(|_| self.problem.format == Format::Grade)
                .unwrap_or(self.problem.limits.jury().output);
        }
        let is_free_form = !self.checkers.is_empty() || case.test.comparison.has_tolerance();
        stated.unwrap_or(2 * case.answer.size() + if is_free_form { 64 * MB } else { MB })
    }

    /// Covers the tests, the limits, the declaration and the problem's programs.
    pub fn digest(&self) -> Result<Digest> {
        let (problem, cases) =
            (&self.problem, self.cases.iter().map(Case::digest).collect::<Result<Vec<_>>>()?);
        let programs = problem
            .validators
            .iter()
            .map(|it| &it.source)
            .chain(problem.examples.first().map(|it| &it.source));
        let programs: Vec<_> = programs.map(|it| Digest::of_folder(&it.path).ok()).collect();
        Ok(Digest::of(&(
            self.fingerprint(),
            cases,
            programs,
            format!("{:?}{:?}", problem.limits, problem.input),
        )))
    }

    /// Covers all that decides a verdict, but for the program, the test and the time limit.
    pub fn fingerprint(&self) -> Digest {
        let describe = |it: &Referee| (it.program.key, it.protocol, it.args.clone(), it.points_are_percent);
        let checkers: Vec<_> = self.checkers.iter().map(describe).collect();
        let (problem, limits) = (&self.problem, &self.problem.limits);
        let files = (&problem.input_file, &problem.output_file);
        Digest::of(&(checkers, self.interactor.as_ref().map(describe), files, limits.output, limits.passes))
    }
}
