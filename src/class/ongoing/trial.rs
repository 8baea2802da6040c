//! Runs a student's program on the samples, or on an input of their own. No secret test takes part.

use super::OngoingClass;
use super::judging::{ReadyProblem, SentWork};
use crate::class::feedback::{OwnRun, ProblemFeedback};
use crate::class::judging::options_for;
use crate::class::lone::feedback_with_tests;
use crate::class::results::HandedInFile;
use crate::engine::{Job, Stage, unanswered_case};
use crate::error::{Error, Result};
use crate::judge::{EvidenceOptions, JudgeOptions, Submission};
use crate::problem::Problem;
use crate::program::is_called_main;
use crate::text::messages::Message;

/// The output of a run on the student's own input is kept in memory until they have read it.
const MAX_OUTPUT_BYTES: u64 = 1 << 20;

pub enum Trial {
    /// What became of each file.
    NoProgram(Vec<HandedInFile>),
    /// Why the problem's driver or interactor cannot take the input.
    BadInput(Message),
    /// The program was judged on the samples, or could not be run.
    Judged(Box<ProblemFeedback>),
    Ran(Box<OwnRun>),
}

pub fn takes_samples(problem: &Problem) -> bool {
    problem.spec.kind.grader().is_none() && problem.spec.tests.iter().any(|test| test.is_sample)
}

/// A teacher's own driver may hold the secret tests, and run the one that its input names.
pub fn takes_own_input(problem: &Problem) -> bool {
    let has_driver = problem.spec.includes.values().flatten().any(|(name, _)| is_called_main(name));
    problem.spec.ensure_takes_inputs().is_ok() && !has_driver
}

impl OngoingClass {
    /// With no `input`, the samples are run. The error is for the teacher.
    pub fn try_out(
        &self,
        job: &Job,
        sent: SentWork,
        ready: &ReadyProblem,
        input: Option<&str>,
    ) -> Result<Trial> {
        let (exercise, contents) = (sent.exercise, self.look_into(job, sent)?);
        let Some(&source) = self.sources_in(&contents, exercise).first() else {
            return Ok(Trial::NoProgram(contents.files.into_iter().map(|fate| fate.file).collect()));
        };
        let (whole, mut options) = (&ready.prepared, options_for(&self.assignment));
        let prepared = match input {
            None => whole
                .clone()
                .with_cases(whole.cases.iter().filter(|case| case.test.is_sample).cloned().collect()),
            Some(input) => {
                let mut prepared = match unanswered_case(&job.judge, whole, input)? {
                    Ok(case) => whole.clone().with_cases(vec![case]),
                    Err(rejection) => return Ok(Trial::BadInput(rejection)),
                };
                prepared.problem.spec.limits.output = Some(MAX_OUTPUT_BYTES);
                let evidence = EvidenceOptions { of_passes: true, of_all_failures: true, is_whole: true };
                options = JudgeOptions { reuses_results: false, evidence, ..options };
                prepared
            }
        };
        job.begin(Stage::Judging { tests: prepared.cases.len() });
        let judgement =
            job.judge_each(&[Submission { prepared: &prepared, source: source.clone(), options }])?.remove(0);
        if judgement.score.is_none() {
            return Err(Error::judge(judgement.english_message()));
        }
        if let Some(run) = input.and_then(|_| OwnRun::of(&judgement, &self.teachers_sources[exercise])) {
            return Ok(Trial::Ran(run.into()));
        }
        let feedback =
            feedback_with_tests(&judgement, &prepared.problem, prepared.cases.clone()).problems.remove(0);
        Ok(Trial::Judged(ProblemFeedback { score: None, sum: Vec::new(), ..feedback }.into()))
    }
}
