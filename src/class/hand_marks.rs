//! Applies the points that were given by hand on the server.

use super::decisions::{Decisions, HandMark};
use super::flag::Flag;
use super::results::ClassResults;
use super::submissions::{Class, Judgements};
use crate::judge::{CheckOutcome, Score};
use crate::text::messages::Message;

impl HandMark {
    fn is_out_of_same(&self, check: &CheckOutcome) -> bool {
        self.out_of.to_string() == check.max_score.to_string()
    }
}

impl Decisions {
    /// Puts the teacher's points and comments into the judgements.
    pub(super) fn with_hand_marks(&self, class: &Class, judgements: Judgements) -> Judgements {
        let with_marks = judgements.into_iter().map(|(id, judgement)| {
            let (hand_in, mut checks) = (&class.download.hand_ins[id.hand_in].id, judgement.checks.clone());
            for check in &mut checks {
                let Some(mark) = self.hand_mark(hand_in, &judgement.problem, check) else { continue };
                check.comment.clone_from(&mark.comment);
                if mark.points.is_some() && mark.is_out_of_same(check) {
                    (check.score, check.message) = (mark.points, mark.comment.as_ref().map(Message::from));
                }
            }
            (id, if checks.is_empty() { judgement } else { judgement.with_checks(checks) })
        });
        with_marks.collect()
    }

    /// Flags the points that were given to another program, or out of another maximum.
    pub(super) fn flag_outdated(&self, class: &Class, results: &mut ClassResults) {
        for (enrolment, student) in class.enrolments.iter().zip(&mut results.students) {
            let Some(hand_in) = enrolment.hand_in.map(|at| &class.download.hand_ins[at].id) else { continue };
            let mut flags = Vec::new();
            for mark in &student.marks {
                for check in student.result(&mark.problem).iter().flat_map(|judgement| &judgement.checks) {
                    let fault = match self.hand_mark(hand_in, &mark.problem, check) {
                        Some(given) if given.points.is_none() => continue,
                        Some(given) if !given.is_out_of_same(check) => format!(
                            "it was marked out of {} and is now worth {}; it had {}, so mark it again", given.out_of, check.max_score, given.points.unwrap_or(Score(0.0))
                        ),
                        Some(given) if Some(&given.program) != mark.fingerprint.as_ref() => {
                            "the program changed after it was marked; the points stand, and saving them again confirms them".into()
                        }
                        _ => continue,
                    };
                    flags.push(Flag::Note(format!("{}, `{}`: {fault}", mark.problem, check.name).into()));
                }
            }
            student.flags.extend(flags);
        }
    }
}
