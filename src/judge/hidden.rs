//! A problem whose files no program can read.

use crate::problem::Problem;
use crate::sandbox::Sandbox;
use std::ops::{Deref, DerefMut};

/// A source can include any file that its compiler can read, so building takes one of these and
/// never a bare `Problem`.
#[derive(Debug, Clone)]
pub struct HiddenProblem(Problem);

impl HiddenProblem {
    pub fn new(problem: Problem, sandbox: &Sandbox) -> HiddenProblem {
        sandbox.hide(&problem.folder);
        problem.borrowed_folder.iter().for_each(|folder| sandbox.hide(folder));
        // A test may be a link to a file elsewhere, which is as secret as the problem's own.
        let folder = problem.folder.canonicalize().unwrap_or_default();
        let files = problem.tests.iter().flat_map(|test| [&test.input, &test.answer]);
        let targets = files.filter(|file| file.is_symlink()).filter_map(|link| link.canonicalize().ok());
        targets.filter(|target| !target.starts_with(&folder)).for_each(|target| sandbox.hide(&target));
        HiddenProblem(problem)
    }
}

impl Deref for HiddenProblem {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.0
    }
}

impl DerefMut for HiddenProblem {
    fn deref_mut(&mut self) -> &mut Problem {
        &mut self.0
    }
}
