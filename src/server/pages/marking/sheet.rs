//! The points and comments of one hand-in, and how two markers' changes to them are merged.
//!
//! The form sends each field with the value that it had when the page was made. A field that the marker left alone
//! keeps what is stored. One that both have changed is not saved, and is shown again with both values.

use crate::class::decisions::HandMark;
use crate::class::results::ClassResults;
use crate::judge::{CheckOutcome, Score};
use crate::server::limits;
use crate::server::records::Ledger;
use crate::server::refusal::Answer;
use crate::server::visit::Visit;
use crate::text::messages::{Message, message};
use crate::text::units::{parse_decimal, show_size};
use serde::Serialize;

#[derive(Serialize)]
pub struct Sheet {
    checks: Vec<Row>,
    /// The comment on the whole assignment.
    comment: Field,
}

#[derive(Serialize)]
struct Row {
    name: String,
    out_of: Score,
    points: Field,
    comment: Field,
}

#[derive(Serialize)]
struct Field {
    /// The field's name in the form. `was-` before it names the value that the page was made with.
    name: String,
    stored: String,
    /// What the page shows. It differs from `stored` only if there is an objection.
    shown: String,
    objection: Option<String>,
}

impl Field {
    fn of(name: String, stored: Option<String>) -> Field {
        let stored = stored.unwrap_or_default();
        Field { name, shown: stored.clone(), stored, objection: None }
    }

    /// Takes what was typed, if `tidy` accepts it and nobody else has changed the field. Says whether it is now another.
    fn merge(&mut self, visit: &Visit, tidy: impl Fn(&str) -> Result<String, Message>) -> bool {
        let (typed, was) = (visit.field(&self.name), visit.field(&format!("was-{}", self.name)));
        let objection = match tidy(typed.trim()) {
            _ if typed.trim() == was => return false,
            Ok(value) if value == self.stored => return false,
            Ok(value) if was == self.stored => {
                (self.shown, self.stored) = (value.clone(), value);
                return true;
            }
            Ok(_) => message!("web-changed-meanwhile", value = &self.stored),
            Err(objection) => objection,
        };
        (self.shown, self.objection) = (typed, Some(visit.say(&objection)));
        false
    }

    fn value(&self) -> Option<String> {
        Some(self.stored.clone()).filter(|value| !value.is_empty())
    }
}

fn tidy_comment(text: &str) -> Result<String, Message> {
    let is_short = text.len() as u64 <= limits::COMMENT_BYTES;
    is_short
        .then(|| text.into())
        .ok_or_else(|| message!("web-too-large", limit = show_size(limits::COMMENT_BYTES)))
}

fn tidy_points(text: &str, most: Score) -> Result<String, Message> {
    let points = parse_decimal(text)
        .filter(|&points| points >= 0.0 && most.reaches(points))
        .map(|points| points.to_string());
    points
        .or(text.is_empty().then(String::new))
        .ok_or_else(|| message!("web-bad-points", most = most.to_string()))
}

/// `results` are those of one attempt.
fn manual_checks(results: &ClassResults) -> impl Iterator<Item = &CheckOutcome> {
    results.students[0].results.iter().flat_map(|judgement| &judgement.checks).filter(|check| check.manual)
}

impl Sheet {
    pub fn stored(visit: &Visit, ledger: Ledger, results: &ClassResults) -> Answer<Sheet> {
        let row = |check: &CheckOutcome| Row {
            name: check.name.clone(),
            out_of: check.max_score,
            points: Field::of(format!("points-{}", check.name), check.score.map(|score| score.0.to_string())),
            comment: Field::of(format!("comment-{}", check.name), check.comment.clone()),
        };
        let comment = Field::of(
            "comment".into(),
            ledger.settings_of(visit.person())?.comment.map(|text| text.trim().into()),
        );
        Ok(Sheet { checks: manual_checks(results).map(row).collect(), comment })
    }

    /// Saves every field to which there is no objection.
    pub fn save(
        mut self,
        visit: &Visit,
        Ledger { data, assignment, .. }: Ledger,
        results: &ClassResults,
    ) -> Answer<Sheet> {
        let (person, problem) = (visit.person(), &visit.problem().spec.name);
        let (hand_in, program) = (
            assignment.teams.hand_in_of(person.id()),
            results.students[0].marks[0].fingerprint.clone().unwrap_or_default(),
        );
        let record = |what: Message| data.record(visit.caller().id(), Some(&assignment.name), what);
        let decisions = data.decisions(&assignment.name, Some(&hand_in))?;
        for (row, check) in self.checks.iter_mut().zip(manual_checks(results)) {
            let has_seen_points = visit.field(&format!("was-{}", row.points.name)) == row.points.stored;
            let has_new_points = row.points.merge(visit, |text| tidy_points(text, check.max_score));
            let has_new_comment = row.comment.merge(visit, tidy_comment);
            // Saving points that were given to an earlier program confirms them for this one.
            let earlier = decisions
                .hand_mark(&hand_in, problem, check)
                .map(|mark| &mark.program)
                .filter(|marked| **marked != program);
            let confirms = earlier.is_some() && has_seen_points && row.points.objection.is_none();
            if has_new_points || has_new_comment || confirms {
                let mark = HandMark {
                    hand_in: hand_in.clone(),
                    problem: problem.clone(),
                    check: check.name.clone(),
                    points: row.points.stored.parse().ok().map(Score),
                    out_of: check.max_score,
                    comment: row.comment.value(),
                    program: earlier.filter(|_| !confirms).unwrap_or(&program).clone(),
                };
                data.set_hand_mark(&assignment.name, &mark)?;
                let points = format!("{} / {}", row.points.value().unwrap_or("–".into()), check.max_score);
                let marked = message!(
                    "web-change-marked",
                    person = &hand_in,
                    problem = problem,
                    check = &check.name,
                    points = points
                );
                record(Message::join(
                    [marked].into_iter().chain(row.comment.value().map(Message::from)),
                    ": ",
                ))?;
            }
        }
        if self.comment.merge(visit, tidy_comment) {
            for member in assignment.teams.sharing_with(person.id()) {
                let mut decision = data.decision(&assignment.name, member)?;
                decision.comment = self.comment.value();
                data.set_decision(&assignment.name, member, &decision)?;
            }
            record(message!("web-change-comment", person = &hand_in, text = &self.comment.stored))?;
        }
        Ok(self)
    }

    pub fn has_objection(&self) -> bool {
        let mut fields =
            self.checks.iter().flat_map(|row| [&row.points, &row.comment]).chain([&self.comment]);
        fields.any(|field| field.objection.is_some())
    }
}
