//! A problem's checkers and interactor, once they are built.

use super::Judge;
use crate::check::Protocol;
use crate::error::Result;
use crate::files::Digest;
use crate::problem::{CheckerSpec, JudgingSpec, Problem};
use crate::program::{Program, Source, SourceSpec};

#[derive(Clone)]
pub struct Jury {
    pub(super) checkers: Vec<Checker>,
    pub(super) interactor: Option<Checker>,
}

/// A program that decides on a run. An interactor is one that also talks to the submission.
#[derive(Clone)]
pub(super) struct Checker {
    /// Such as "the checker check.cpp".
    pub title: String,
    pub program: Program,
    pub protocol: Protocol,
    pub args: Vec<String>,
    pub is_interactor: bool,
}

impl Jury {
    pub fn build(judge: &Judge, problem: &Problem) -> Result<Jury> {
        Jury::build_from(judge, problem, &|spec| judge.load(spec))
    }

    /// As `build`, but `load` supplies the source of each checker and of the interactor.
    pub fn build_from(
        judge: &Judge,
        problem: &Problem,
        load: &(dyn Fn(&SourceSpec) -> Result<Source> + Sync),
    ) -> Result<Jury> {
        let build = |spec: &CheckerSpec, is_interactor: bool| {
            let role = if is_interactor { "interactor" } else { "checker" };
            let title = format!("the {role} {}", problem.name_of(&spec.source.path));
            let program = judge.build_loaded_problem_program(&problem.spec, load(&spec.source), &title)?;
            Ok(Checker { title, program, protocol: spec.protocol, args: spec.args.clone(), is_interactor })
        };
        let (checkers, interactor) = rayon::join(
            || problem.spec.checkers.iter().map(|spec| build(spec, false)).collect::<Result<Vec<_>>>(),
            || problem.spec.kind.interactor().map(|spec| build(spec, true)).transpose(),
        );
        Ok(Jury { checkers: checkers?, interactor: interactor? })
    }

    /// A hash of everything that decides one run's verdict, except the program, the test, and the limits of
    /// time and memory.
    pub fn digest_with(&self, spec: &JudgingSpec) -> Digest {
        let programs = self.checkers.iter().chain(&self.interactor).map(|checker| checker.program.key);
        Digest::of(&(spec.digest_of_runs(), Vec::from_iter(programs)))
    }
}
