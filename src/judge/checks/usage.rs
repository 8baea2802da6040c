//! The `forbid` and `require` checks: what a program must not use, and what it must use.

use super::{CheckRun, Finding};
use crate::error::Result;
use crate::judge::kinds::by_file;
use crate::judge::{JudgeOptions, LanguageLimits};
use crate::problem::Kind;
use crate::program::frameworks::Ending;
use crate::program::usage::{Entry, Item, Place, Sightings, Subject, Usage, Watched};
use crate::program::{BuildResult, Program};
use crate::text::messages::message;
use std::num::NonZero;

const MAX_FAULTS: usize = 10;
/// Watching what a program uses slows it down, so its time limit is multiplied by this factor.
const WATCHED_TIME_FACTOR: u32 = 5;

enum IsUsed {
    Yes(Place),
    No,
    Unsure(Place),
}

impl CheckRun<'_> {
    pub(super) fn usage(&self, forbid: &[String], require: &[String]) -> Result<Finding> {
        let CheckRun { judge, prepared, source, .. } = *self;
        let (spec, language) = (&prepared.problem.spec, &source.language);
        let BuildResult::Ready(program) = judge.build(spec, source)? else {
            return Ok(Finding::Failed(message!("check-not-compiled")));
        };
        let replaced = spec.includes_for(language);
        let is_own_code = |name: &str| {
            let is_code = language.is_source(name)
                || language.is_companion(name)
                || source.renamed.as_ref().is_some_and(|(_, real)| real == name);
            is_code && !replaced.iter().any(|(other, _)| other == name)
        };
        let own = source.named_files().filter(|(name, _)| is_own_code(name));
        let files = own.map(|(name, bytes)| (name, String::from_utf8_lossy(bytes).into_owned())).collect();
        let subject = Subject { builder: &judge.builder, source, program: &program, files };
        let entry = match &spec.kind {
            Kind::Function(function) => Entry::Function(&function.name),
            // If the problem adds files, such as its own driver, they may call any function, as unit tests
            // may.
            kind if kind.has_inputs() && replaced.is_empty() => Entry::Main,
            _ => Entry::Anywhere,
        };
        let Some(usage) = Usage::of(&subject, entry)? else {
            return Ok(Finding::ForTeacher(Some(message!(
                "check-other-language",
                language = &language.name
            ))));
        };
        let (mut faults, mut doubts) = (Vec::new(), Vec::new());
        let rules = forbid.iter().map(|item| (item, false)).chain(require.iter().map(|item| (item, true)));
        for (written, is_required) in rules {
            let item = Item::new(written);
            if is_required && usage.defines(&item) {
                continue;
            }
            match self.is_used(&subject, &item, usage.sightings(&item, is_required))? {
                IsUsed::Yes(place) if !is_required => {
                    faults.push(message!("check-forbidden", item = written, place = place.to_string()))
                }
                IsUsed::No if is_required => faults.push(message!("check-required", item = written)),
                IsUsed::Unsure(place) => {
                    doubts.push(message!("check-unsure", item = written, place = place.to_string()))
                }
                _ => {}
            }
        }
        let [fault, doubt] = [faults, doubts].map(|messages| {
            messages
                .into_iter()
                .take(MAX_FAULTS)
                .reduce(|first, second| message!("check-both", first = first, second = second))
        });
        Ok(fault
            .map(Finding::Failed)
            .or(doubt.map(|doubt| Finding::ForTeacher(Some(doubt))))
            .unwrap_or(Finding::Passed))
    }

    fn is_used(&self, subject: &Subject, item: &Item, sightings: Sightings) -> Result<IsUsed> {
        let otherwise = sightings.unsure.map_or(IsUsed::No, IsUsed::Unsure);
        let first = match (sightings.sure, sightings.to_watch.first()) {
            (Some(place), _) => return Ok(IsUsed::Yes(place)),
            (None, Some(first)) => first.clone(),
            (None, None) => return Ok(otherwise),
        };
        let Some(program) = subject.watched_for(item)? else { return Ok(IsUsed::Unsure(first)) };
        Ok(match self.watch(subject, program)? {
            // The program could forge the reported place, so the place is shown only if it is one that we
            // were watching.
            Watched::Seen(place) => {
                IsUsed::Yes(place.filter(|place| sightings.to_watch.contains(place)).unwrap_or(first))
            }
            Watched::NotSeen => otherwise,
            Watched::Inconclusive => IsUsed::Unsure(first),
        })
    }

    /// Runs the tests on a program that was built to report one item's use, until a run reports it.
    fn watch(&self, subject: &Subject, program: Program) -> Result<Watched> {
        let CheckRun { judge, prepared, source, judgement, .. } = *self;
        let usual = prepared.limits_for(&source.language);
        let time = usual.time * WATCHED_TIME_FACTOR;
        let runner = judge.runner_for(prepared, program, LanguageLimits { time, cutoff: time, ..usual });
        // Each run gives its stderr, and whether it got far enough for the lack of a report to count.
        let runs: Box<dyn Iterator<Item = Result<(String, bool)>>> =
            if prepared.problem.spec.kind.unit_tests().is_some() {
                let options = JudgeOptions { max_timeouts: Some(NonZero::<usize>::MIN), ..self.options };
                Box::new(by_file(&prepared.cases).into_iter().map(move |file| {
                    let run = runner.run_test_file(file, options)?;
                    Ok((run.stderr, run.tests.iter().any(|(_, report)| report.ending == Ending::Passed)))
                }))
            } else {
                let ending = prepared.cases.iter().zip(&judgement.tests).filter(|(_, test)| !test.stopped);
                Box::new(ending.map(move |(case, _)| {
                    runner.observe(case).map(|outcome| (outcome.stderr.clone(), outcome.succeeded()))
                }))
            };
        let mut watched = Watched::Inconclusive;
        for run in runs {
            let (stderr, is_finished) = run?;
            match subject.seen_in(&stderr) {
                seen @ Watched::Seen(_) => return Ok(seen),
                Watched::NotSeen if is_finished => watched = Watched::NotSeen,
                _ => {}
            }
        }
        Ok(watched)
    }
}
