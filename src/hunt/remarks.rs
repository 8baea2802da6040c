//! What a counterexample's reader should know where the problem's programs are contributors': how sure it is that
//! the statement allows the input, and whose answer the program is held to.

use super::Counterexample;
use super::hunter::Hunter;
use super::inputs::Reach;
use crate::check::Verdict;
use crate::judge::TestCase;
use crate::text::clip;
use crate::text::messages::{Message, message};

const SHOWN_BYTES: usize = 60;

impl Hunter<'_> {
    /// The label for an input that only we have made.
    pub(super) fn doubt(&self, input: &str, reach: Reach, is_a_test: bool) -> Option<Message> {
        let origin = match reach {
            _ if self.has_unstated_rules() && !is_a_test => return Some(message!("hunt-only-arguments")),
            Reach::AnyValid | Reach::Generated => return None,
            Reach::Changed => message!("hunt-only-changed"),
            Reach::Guessed => message!("hunt-only-guessed"),
        };
        Some(self.with_oddity(origin, input))
    }

    /// `origin` is the test that the counterexample comes from, if any.
    pub(super) fn remarks(
        &self,
        found: &Counterexample,
        origin: Option<&TestCase>,
        is_shrunk: bool,
    ) -> Vec<Message> {
        let is_stored = !is_shrunk && origin.is_some_and(|case| case.test.has_stored_answer());
        let of_input = match self.has_loose_validators() && found.doubt.is_none() {
            true if is_shrunk => Some(self.with_oddity(message!("hunt-cut-down"), &found.input)),
            true if origin.is_none_or(|case| !case.test.is_sample) => Some(message!("input-of-contributor")),
            _ => None,
        };
        let is_about_answer =
            [Verdict::WrongAnswer, Verdict::PresentationError].contains(&found.verdict) && !is_stored;
        let of_answer =
            is_about_answer.then(|| self.other_references.whose_answer(&found.case(&self.settings)));
        of_input.into_iter().chain(of_answer.flatten()).collect()
    }

    pub(super) fn disagreement(&self, input: &str, dissenter: &str) -> Message {
        let on_one_line = clip(input.trim_end(), SHOWN_BYTES).replace('\n', " / ");
        self.other_references.disagreement(dissenter, format!("`{on_one_line}`").into())
    }

    fn with_oddity(&self, remark: Message, input: &str) -> Message {
        match self.inputs.oddity(input) {
            Some(oddity) => message!("hunt-oddity", remark = remark, oddity = oddity),
            None => remark,
        }
    }
}
