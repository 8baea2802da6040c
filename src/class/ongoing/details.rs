//! What pages show beside the marks, which is added only for a page that needs it.

use super::OngoingClass;
use super::marking::Records;
use super::outcome::{Hunted, ProgramFile};
use crate::class::enrolment::Enrolment;
use crate::class::results::ClassResults;
use crate::class::similarity::{self, Background};
use crate::engine::Job;
use crate::error::Result;
use crate::program::Source;
use std::collections::BTreeMap;

impl OngoingClass {
    /// Adds the tests' data, so that a failed sample can be shown whole.
    pub fn add_tests(&self, results: &mut ClassResults, records: &Records) {
        for entry in &mut results.problems {
            if let Some(ready) =
                self.find(&entry.problem).and_then(|exercise| records.ready[exercise].as_ref())
            {
                (entry.total, entry.cases) = (ready.prepared.cases.len(), ready.prepared.cases.clone());
            }
        }
    }

    /// Adds what the teacher's report has beside the marks: sources, counterexamples and who shares code.
    /// `details_of` is asked with the number of each attempt that counts.
    pub fn add_details(
        &self,
        job: &Job,
        results: &mut ClassResults,
        details_of: impl Fn(i64) -> Result<(Vec<ProgramFile>, Option<Hunted>)>,
    ) -> Result<()> {
        let (judge, mut enrolments) = (&*job.judge, Vec::new());
        for mark in results.students.iter_mut().flat_map(|student| &mut student.marks) {
            let (Some(number), Some(language)) = (mark.receipt, &mark.language) else { continue };
            let (files, hunted) = details_of(number)?;
            let files =
                BTreeMap::from_iter(files.into_iter().map(|file| (file.name, file.text.into_bytes().into())));
            let language = judge.catalog.by_id(language).ok();
            mark.source = language.map(|language| Source::new("".as_ref(), language, files));
            hunted.unwrap_or_default().add_to(mark);
        }
        // Those who share a hand-in get the same number, so that its programs are compared once.
        for member in &self.members {
            let hand_in = self.members.iter().position(|other| other.hand_in() == member.hand_in());
            enrolments.push(Enrolment { hand_in, ..Enrolment::of(member) });
        }
        let background = Background::read(
            &judge.cache,
            &judge.catalog,
            &self.assignment.similarity,
            None,
            &job.user_files,
        )?;
        results.similar = similarity::of_results(
            &judge.catalog,
            &background,
            &self.problems,
            &enrolments,
            results,
            &job.user_files,
        );
        Ok(())
    }
}
