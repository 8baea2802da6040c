//! What follows the first judgement of a user's own program. A failure is looked at again, in case the program is
//! not to blame, and an acceptance is probed further than the tests go.

use super::{HuntSummary, SubmissionResult, SubmitRequest, languages, site_needs};
use crate::check::Verdict;
use crate::engine::{Job, OtherReferences, Stage};
use crate::error::Result;
use crate::hunt::{self, Explanation, HuntRequest, Speed};
use crate::judge::{JudgeOptions, Judgement, PreparedProblem, TestCase};
use crate::program::Source;
use crate::text::messages::message;

pub struct SecondLook<'a> {
    pub job: &'a Job,
    pub request: &'a SubmitRequest<'a>,
    pub prepared: PreparedProblem,
    pub source: Source,
    pub judgement: Judgement,
}

impl SecondLook<'_> {
    /// Takes every step that may change the verdict.
    pub fn reconsidered(mut self) -> Result<Self> {
        let is_for_another_judge =
            self.prepared.problem.authoring.policies.stands_in_for_a_judge && !self.request.is_for_marks;
        let may_choose = is_for_another_judge && self.request.language.is_none();
        if may_choose {
            self.try_another_standard();
        }
        self.ask_other_references()?;
        if !self.request.is_for_marks {
            self.try_pypy(may_choose);
        }
        if self.judgement.verdict == Verdict::CompileError {
            self.judgement.message = self
                .judgement
                .message
                .take()
                .map(|said| said.map_text(&|text| self.source.with_typed_paths(text)));
        }
        if is_for_another_judge
            && let Some(error) = site_needs::unmet(&self.judgement, &self.prepared.problem, &self.source)
        {
            self.judgement = Judgement { hint: None, notes: Vec::new(), reason: None, ..self.judgement }
                .not_judged(&error);
        }
        Ok(self)
    }

    pub fn result(mut self) -> Result<SubmissionResult> {
        self.say_whose_test();
        let (explanation, speed, hunt) = (self.explanation()?, self.speed(), self.hunt());
        let has_reference = self.prepared.problem.has_reference();
        if self.request.hunt_budget.is_some() && self.judgement.verdict == Verdict::Accepted && !has_reference
        {
            self.judgement.add_caveat(message!("caveat-not-hunted"));
        }
        if speed.is_some() {
            self.judgement.add_caveat(message!("caveat-speed"));
        }
        Ok(SubmissionResult {
            explanation,
            speed,
            hunt,
            ..SubmissionResult::new(self.judgement, Some(&self.prepared.problem))
        })
    }

    fn judge(&self, prepared: &PreparedProblem, source: &Source) -> Judgement {
        let options = JudgeOptions {
            reuses_results: !self.request.options.evidence.of_passes
                && !self.request.options.evidence.is_whole,
            ..self.request.options
        };
        self.job.judge.judge(prepared, source, options, &|_| {})
    }

    fn failed_case(&self) -> Option<&TestCase> {
        let at = self.judgement.tests.iter().position(|test| test.verdict.is_failure());
        at.filter(|_| self.judgement.verdict != Verdict::JudgeError)
            .and_then(|at| self.prepared.cases.get(at))
    }

    /// A site offers several standards of a language, and a file's name does not say which was chosen.
    fn try_another_standard(&mut self) {
        if self.judgement.verdict == Verdict::CompileError
            && let Some(source) =
                languages::in_another_standard(&self.job.judge, &self.prepared.problem.spec, &self.source)
        {
            self.judgement = self.judge(&self.prepared, &source);
            self.judgement.add_caveat(message!("caveat-standard", name = &source.language.name));
            self.source = source;
        }
    }

    fn ask_other_references(&mut self) -> Result<()> {
        if self.failed_case().is_some_and(|case| !case.test.has_stored_answer())
            && let Some(undisputed) = self.job.without_disputed_tests(&self.prepared)?
        {
            self.judgement =
                Judgement { caveat: self.judgement.caveat.clone(), ..self.judge(&undisputed, &self.source) };
            self.prepared = undisputed;
        }
        Ok(())
    }

    fn try_pypy(&mut self, may_choose: bool) {
        let spec = &self.prepared.problem.spec;
        let Some((case, pypy)) = self.failed_case().zip(languages::under_pypy(
            &self.job.judge,
            spec,
            &self.source,
            &self.judgement,
        )) else {
            return;
        };
        // The sites that call functions have no PyPy.
        let may_choose = may_choose && spec.kind.signature().is_none();
        if self.job.judge.builder.ensure_installed(&pypy.language).is_err() {
            self.judgement.hint =
                self.judgement.hint.take().or(may_choose.then(|| message!("hint-install-pypy")));
            return;
        }
        if self.judge(&self.prepared.clone().with_cases(vec![case.clone()]), &pypy).verdict
            != Verdict::Accepted
        {
            return;
        }
        if !may_choose {
            self.judgement.hint.get_or_insert(message!("hint-passes-under-pypy"));
        } else {
            let mut second = self.judge(&self.prepared, &pypy);
            if second.verdict == Verdict::Accepted {
                second.add_caveat(message!("caveat-pypy", verdict = self.judgement.verdict.to_string()));
                (self.judgement, self.source) = (second, pypy);
            }
        }
    }

    fn say_whose_test(&mut self) {
        let Some(case) =
            self.failed_case().filter(|case| !case.test.is_sample || !case.test.has_stored_answer())
        else {
            return;
        };
        let is_about_answer =
            [Verdict::WrongAnswer, Verdict::PresentationError].contains(&self.judgement.verdict);
        let references = OtherReferences::new(&self.job.judge, &self.prepared);
        let of_answer = (is_about_answer && !case.test.has_stored_answer())
            .then(|| references.whose_answer(case))
            .flatten();
        let is_contributed =
            self.prepared.problem.authoring.policies.has_contributed_inputs && !case.test.is_sample;
        self.judgement
            .notes
            .extend(is_contributed.then(|| message!("input-of-contributor")).into_iter().chain(of_answer));
    }

    fn explanation(&self) -> Result<Option<Explanation>> {
        let failed = self.failed_case().zip(self.judgement.first_failure()).filter(|_| self.request.explains);
        failed
            .map(|(case, test)| hunt::explain(&self.job.judge, &self.prepared, &self.source, case, test))
            .transpose()
    }

    fn is_accepted_on_all_tests(&self) -> bool {
        self.judgement.verdict == Verdict::Accepted
            && self.request.is_of_all_tests()
            && !self.request.is_for_marks
            && self.prepared.problem.has_reference()
    }

    /// A check that cannot be made costs no verdict, and only gives a warning.
    fn speed(&self) -> Option<Speed> {
        if !self.is_accepted_on_all_tests()
            || !self.prepared.problem.authoring.policies.has_contributed_inputs
        {
            return None;
        }
        self.job.begin(Stage::Timing);
        hunt::check_speed(&self.job.judge, &self.prepared, &self.source)
            .inspect_err(|error| self.job.warn(message!("speed-check-failed", cause = &error.message)))
            .ok()?
    }

    /// A hunt that cannot be made costs no verdict, and only gives a warning.
    fn hunt(&self) -> Option<HuntSummary> {
        let budget = self
            .request
            .hunt_budget
            .filter(|_| self.is_accepted_on_all_tests() && self.prepared.problem.spec.kind.has_inputs())?;
        let request = HuntRequest {
            language: Some(&self.source.language.id),
            problem: Some(self.request.problem),
            overrides: self.request.overrides.clone(),
            ..HuntRequest::new(&self.source.path, budget)
        };
        let outcome = hunt::run(self.job, &request)
            .inspect_err(|error| self.job.warn(message!("hunt-failed", cause = &error.message)))
            .ok()?;
        Some(HuntSummary {
            tried: outcome.result.tried,
            counterexample: outcome.result.counterexample,
            notes: outcome.caveats,
        })
    }
}
