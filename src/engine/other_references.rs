//! Asks a problem's other references for their answers. Where references are contributors' programs, any one of
//! them may be wrong on a rare input, so an input on which they disagree proves nothing of a submission.

use super::Job;
use super::reference::Reference;
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::files::Content;
use crate::judge::{Judge, PreparedProblem, TestCase};
use crate::text::listing;
use crate::text::messages::{Message, message};
use rayon::prelude::*;

pub struct OtherReferences<'a> {
    judge: &'a Judge,
    prepared: &'a PreparedProblem,
    /// The name of the reference that makes the answers, if it is a contributor's.
    first: Option<String>,
    others: Vec<(&'a str, Reference<'a>)>,
}

impl<'a> OtherReferences<'a> {
    /// Nothing is built until a question is asked.
    pub fn new(judge: &'a Judge, prepared: &'a PreparedProblem) -> Self {
        let problem = &prepared.problem;
        let reference = || Reference::new(judge, problem, &prepared.jury);
        let first =
            problem.authoring.policies.has_contributed_references.then(|| reference().name().ok()).flatten();
        let others = problem.authoring.examples.iter().filter(|example| {
            example.expected.is_accepted() && first.as_ref().is_some_and(|first| *first != example.name)
        });
        let others = others.map(|example| (&*example.name, reference().only(example))).collect();
        OtherReferences { judge, prepared, first, others }
    }

    pub fn exist(&self) -> bool {
        !self.others.is_empty()
    }

    /// The name of a reference whose answer the problem would not take for the case's. One that cannot be built,
    /// that fails, or that is wrong on a sample has no opinion.
    pub fn dissenter(&self, case: &TestCase) -> Result<Option<&'a str>> {
        for (name, reference) in &self.others {
            if self.differs(reference, case)? && !self.fails_a_stored_answer(reference)? {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    fn differs(&self, reference: &Reference, case: &TestCase) -> Result<bool> {
        let Ok(answer) = reference.cached_answer(case) else { return Ok(false) };
        let result = self.judge.check(self.prepared, case, &Content::File(answer))?;
        Ok(result.is_some_and(|result| result.verdict != Verdict::Accepted))
    }

    fn fails_a_stored_answer(&self, reference: &Reference) -> Result<bool> {
        let mut stored = self.prepared.cases.iter().filter(|case| case.test.has_stored_answer());
        stored.try_fold(false, |has_failed, case| Ok(has_failed || self.differs(reference, case)?))
    }

    /// Says whose answer the case's is, and which references give it too. Ask only of an undisputed case.
    pub fn whose_answer(&self, case: &TestCase) -> Option<Message> {
        let first = self.first.as_ref()?;
        let agreeing = self.others.iter().filter(|(_, reference)| {
            reference.cached_answer(case).is_ok()
                && self.differs(reference, case).is_ok_and(|differs| !differs)
        });
        Some(match Vec::from_iter(agreeing.map(|(name, _)| name)) {
            names if names.is_empty() => message!("answer-of-one", name = first),
            names => message!("answer-of-several", name = first, others = listing(names)),
        })
    }

    pub fn disagreement(&self, dissenter: &str, inputs: Message) -> Message {
        message!(
            "references-disagree",
            first = self.first.as_deref().unwrap_or_default(),
            other = dissenter,
            inputs = inputs
        )
    }
}

impl Job {
    /// The problem without the tests whose answers its references dispute, or `None` if there is no such test.
    pub fn without_disputed_tests(&self, prepared: &PreparedProblem) -> Result<Option<PreparedProblem>> {
        let references = OtherReferences::new(&self.judge, prepared);
        // The references are built side by side. Otherwise every thread would wait for the same one.
        references.others.par_iter().for_each(|(_, reference)| drop(reference.runner()));
        let ask = |case: &TestCase| {
            if case.test.has_stored_answer() { Ok(None) } else { references.dissenter(case) }
        };
        let dissenters = prepared.cases.par_iter().map(ask).collect::<Result<Vec<_>>>()?;
        let Some(dissenter) = dissenters.iter().flatten().next() else { return Ok(None) };
        let (kept, dropped): (Vec<_>, Vec<_>) =
            prepared.cases.iter().zip(&dissenters).partition(|(_, name)| name.is_none());
        let disagreement =
            references.disagreement(dissenter, listing(dropped.iter().map(|(case, _)| &case.test.name)));
        if kept.is_empty() {
            return Err(Error::judge(message!("references-leave-no-test", cause = disagreement)));
        }
        self.warn(disagreement);
        let mut undisputed =
            prepared.clone().with_cases(kept.into_iter().map(|(case, _)| case.clone()).collect());
        undisputed.problem.spec.checks.clone_from(&prepared.problem.spec.checks);
        Ok(Some(undisputed))
    }
}
