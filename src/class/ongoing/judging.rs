//! Judges one attempt, with the steps and the options that a whole class is judged with.

use super::OngoingClass;
use super::outcome::{Hunted, Outcome, ProgramFile};
use crate::cache::Cache;
use crate::class::contents::Contents;
use crate::class::judging::{options_for, prepare_soundly};
use crate::class::results::Mark;
use crate::class::submissions::contents_for_one_problem;
use crate::class::{counterexamples, crashes};
use crate::engine::{Job, Overrides, Stage};
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::files::listing::Unpacker;
use crate::judge::{Judgement, PreparedProblem, Submission};
use crate::problem::Problem;
use crate::program::Source;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

/// A file as its author sent it. Its name is never made into a path.
#[derive(Clone)]
pub struct SentFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// What a student has sent for one exercise.
#[derive(Clone, Copy)]
pub struct SentWork<'a> {
    pub author: &'a str,
    pub exercise: usize,
    pub files: &'a [SentFile],
    /// The teacher's choice of the file to judge, by problem.
    pub chosen_files: &'a BTreeMap<String, String>,
}

/// A problem that is prepared, and whose reference has passed.
pub struct ReadyProblem {
    pub prepared: PreparedProblem,
    pub digest: Digest,
    /// The lease keeps the cache from dropping the tests and the checkers.
    _cache: Arc<Cache>,
}

impl ReadyProblem {
    pub fn of(job: &Job, problem: &Problem) -> Result<ReadyProblem> {
        let (prepared, soundness) = prepare_soundly(job, problem, &Overrides::default(), true)?;
        soundness?;
        Ok(ReadyProblem { digest: prepared.digest()?, prepared, _cache: job.judge.cache.clone() })
    }
}

impl OngoingClass {
    /// Finds the exercise's program among the files, and announces the build work that it shares with others.
    pub(super) fn look_into(&self, job: &Job, sent: SentWork) -> Result<Contents> {
        let (judge, SentWork { author, exercise, files, chosen_files }) = (&*job.judge, sent);
        let contents = judge.cache.with_room(|| {
            let mut unpacker = Unpacker::new(judge.cache.draft()?, &job.user_files);
            let listed =
                files.iter().map(|file| unpacker.add(&file.name, &file.bytes)).collect::<Result<_>>()?;
            let work = unpacker.open_work(listed)?;
            let wanted = &self.exercises[exercise].wanted;
            Ok(contents_for_one_problem(
                wanted,
                &work.files,
                &work.clutter,
                chosen_files,
                &judge.catalog,
                &job.user_files,
            ))
        })?;
        for source in self.sources_in(&contents, exercise) {
            job.executor().expect(&self.builds.add(author, source));
        }
        Ok(contents)
    }

    /// Whatever goes wrong in the judge is part of the outcome.
    pub fn judge(
        &self,
        job: &Job,
        sent: SentWork,
        ready: &Result<Arc<ReadyProblem>>,
    ) -> (Outcome, Vec<ProgramFile>) {
        let exercise = sent.exercise;
        let contents = match job.run(|job| self.look_into(job, sent)) {
            Ok(contents) => contents,
            Err(error) => {
                return (Outcome::of_fault(&error), Vec::new());
            }
        };
        let sources = self.sources_in(&contents, exercise);
        let judged = job.run(|job| {
            let ReadyProblem { prepared, digest, .. } = &**ready.as_ref().map_err(Error::clone)?;
            let options = options_for(&self.assignment);
            let submissions = Vec::from_iter(sources.iter().map(|&source| Submission {
                prepared,
                source: source.clone(),
                options,
            }));
            job.begin(Stage::Judging { tests: prepared.cases.len() * submissions.len() });
            let judgements = job.judge_each(&submissions)?;
            // With workers, no student's program runs on this machine unless it is hunted on.
            let likeliest = sources.first().zip(judgements.first()).filter(|_| !job.is_remote());
            let crash = likeliest
                .and_then(|(source, judged)| crashes::find(&job.judge, prepared, source, judged).ok()?);
            Ok(Outcome { judgements, crash, problem: Some(*digest), ..Outcome::default() })
        });
        let outcome = judged.unwrap_or_else(|error| {
            let unjudged = |source: &&Source| {
                Judgement::blank(&self.problems[exercise].spec, source, job.tier()).not_judged(&error)
            };
            Outcome { judgements: sources.iter().map(unjudged).collect(), ..Outcome::default() }
        });
        let program = sources.first().map(|source| ProgramFile::all_of(source)).unwrap_or_default();
        (Outcome { contents, ..outcome }, program)
    }

    /// Looks for an input that breaks the program. The error is for the teacher, and says why none could be tried.
    pub fn hunt(
        &self,
        job: &Job,
        sent: SentWork,
        ready: &ReadyProblem,
        budget: Duration,
    ) -> (Hunted, Option<Error>) {
        let mut mark = Mark::default();
        let ending = job.run(|job| {
            let contents = self.look_into(job, sent)?;
            mark.source = self.sources_in(&contents, sent.exercise).first().map(|&source| source.clone());
            counterexamples::add(job, &ready.prepared, vec![&mut mark], budget)
        });
        (Hunted { counterexample: mark.counterexample, found_nothing: mark.hunt_found_nothing }, ending.err())
    }

    pub(super) fn sources_in<'c>(&self, contents: &'c Contents, exercise: usize) -> Vec<&'c Source> {
        let programs = contents.programs_for(self.exercises[exercise].name());
        programs.iter().filter_map(|program| program.source.as_ref()).collect()
    }
}
