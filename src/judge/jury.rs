//! A problem's checkers and interactor, built.

use super::Judge;
use crate::check::Protocol;
use crate::error::Result;
use crate::files::Digest;
use crate::problem::{CheckerSpec, Problem};
use crate::program::{Program, Source, SourceSpec};

#[derive(Clone)]
pub struct Jury {
    pub(super) checkers: Vec<Checker>,
    pub(super) interactor: Option<Checker>,
    /// Covers all that decides a verdict, but for the program, the test, time and memory.
    pub digest: Digest,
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

    /// `load` has the source of each checker and of the interactor.
    pub fn build_from(
        judge: &Judge,
        problem: &Problem,
        load: &(dyn Fn(&SourceSpec) -> Result<Source> + Sync),
    ) -> Result<Jury> {
        let build = |spec: &CheckerSpec, is_interactor: bool| {
            let role = if is_interactor { "interactor" } else { "checker" };
            let title = format!("the {role} {}", problem.name_of(&spec.source.path));
            let program = judge.build_loaded_problem_program(problem, load(&spec.source), &title)?;
            Ok(Checker { title, program, protocol: spec.protocol, args: spec.args.clone(), is_interactor })
        };
        let (checkers, interactor) = rayon::join(
            || problem.checkers.iter().map(|spec| build(spec, false)).collect::<Result<Vec<_>>>(),
            || problem.interactor.as_ref().map(|spec| build(spec, true)).transpose(),
        );
        let (checkers, interactor) = (checkers?, interactor?);
        let programs = checkers.iter().chain(&interactor);
        let programs =
            Vec::from_iter(programs.map(|it| (it.program.key, it.protocol, &it.args, it.is_interactor)));
        let files = (&problem.input_file, &problem.output_file);
        let digest = Digest::of(&(
            programs,
            problem.points_are_percent,
            files,
            problem.limits.output,
            problem.limits.passes,
            (&problem.function, &problem.unit_tests),
        ));
        Ok(Jury { checkers, interactor, digest })
    }
}
