//! A grader that stops early reports only some of its tests. So the full mark is the largest that it has reported.

use super::{Results, full_mark, has_points};
use crate::judge::{Judgement, Score};
use crate::text::messages::{Message, message};

/// So many hand-ins must agree on a full mark for it to be the usual one.
const AGREEING_HAND_INS: usize = 3;

impl Results<'_> {
    pub fn share_full_mark(&mut self) {
        if self.prepared.problem.spec.kind.grader().is_none_or(|grader| grader.out_of.is_some()) {
            return;
        }
        let full_marks = self.trusted().filter_map(full_mark);
        let Some(largest) = full_marks.max_by(|one, other| one.0.total_cmp(&other.0)) else { return };
        let doubt = self.doubt_of(largest);
        for (_, judgement) in &mut self.hand_ins {
            **judgement = judgement.clone().out_of(Some(largest.0));
            if has_points(judgement) {
                judgement.doubt = judgement.doubt.take().or(doubt.clone());
            }
        }
    }

    fn trusted(&self) -> impl Iterator<Item = &Judgement> + Clone {
        self.all().filter(|judgement| judgement.is_trusted())
    }

    fn out_of(&self, most: Score) -> impl Iterator<Item = &Judgement> {
        self.trusted().filter(move |judgement| full_mark(judgement) == Some(most))
    }

    fn is_usual(&self, most: Score) -> bool {
        self.out_of(most).filter(|judgement| has_points(judgement)).count() >= AGREEING_HAND_INS
    }

    fn doubt_of(&self, largest: Score) -> Option<Message> {
        let mut others = self.trusted().filter_map(full_mark).filter(|most| *most != largest);
        if self.out_of(largest).count() == 1
            && let Some(usual) = others.find(|most| self.is_usual(*most))
        {
            let (usual, largest) = (usual.to_string(), largest.to_string());
            return Some(message!("doubt-full-marks-differ", usual = usual, largest = largest));
        }
        let is_sure = self.is_usual(largest) || self.out_of(largest).any(|own| !self.may_be_cut_short(own));
        (!is_sure).then(|| message!("doubt-cut-short", largest = largest.to_string()))
    }

    /// A grader's way of stopping shows in a failed test that is worth nothing, or in a trial that ended sooner.
    fn may_be_cut_short(&self, judgement: &Judgement) -> bool {
        let can_stop =
            self.prepared.problem.spec.kind.grader().is_some_and(|grader| grader.may_leave_tests_out());
        let ended_sooner =
            self.trial.and_then(full_mark).is_some_and(|most| Some(most) != full_mark(judgement));
        let mut failed = judgement.tests.iter().filter(|test| test.verdict.is_failure());
        can_stop && failed.any(|test| ended_sooner || test.max_score.is_none_or(|most| most.0 <= 0.0))
    }
}
