//! The one place that decides who may use a route, and on what. No handler runs before `admit` has agreed.

use super::course::{Person, Role, ServedCourse};
use super::refusal::{Answer, Refusal};
use super::store::{Data, Submission};
use crate::error::Error;
use crate::text::messages::message;
use axum::http::StatusCode;

/// Who may use a route at all.
#[derive(Clone, Copy, PartialEq)]
pub enum Who {
    Anyone,
    SignedIn,
    /// Students, and teachers who try their own problems. An assistant only reads and marks.
    Solvers,
    Staff,
    Teachers,
}

/// What a route's path names. The caller may see each of these.
#[derive(Default)]
pub struct Target {
    /// An index among the course's served assignments, and one among that assignment's exercises.
    pub assignment: Option<usize>,
    pub exercise: Option<usize>,
    pub submission: Option<Submission>,
    pub person: Option<Person>,
    /// A name or a number within the things above, such as that of a file.
    pub item: String,
}

/// `names` has the value of each of the path's parameters, in order. What a student may not see is not found, so that
/// they cannot tell whether it exists.
pub fn admit(
    who: Who,
    caller: Option<&Person>,
    names: &[(String, String)],
    course: &ServedCourse,
    data: &Data,
) -> Answer<Target> {
    let role = caller.map(|person| person.role);
    let is_allowed = match who {
        Who::Anyone => true,
        _ if role.is_none() => {
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, message!("web-sign-in-first")));
        }
        Who::SignedIn => true,
        Who::Solvers => role != Some(Role::Assistant),
        Who::Staff => role != Some(Role::Student),
        Who::Teachers => role == Some(Role::Teacher),
    };
    if !is_allowed {
        return Err(Refusal::forbidden(message!("web-not-your-role")));
    }
    let is_staff = caller.is_some_and(Person::is_staff);
    let visible = |assignment: &str| {
        let found = course.find(assignment).filter(|_| caller.is_some());
        found.filter(|&at| is_staff || course.assignments[at].has_opened()).ok_or_else(Refusal::not_found)
    };
    let mut target = Target::default();
    for (parameter, value) in names {
        match &**parameter {
            "assignment" => target.assignment = Some(visible(value)?),
            "problem" => {
                let found = target.assignment.and_then(|at| course.assignments[at].class.find(value));
                target.exercise = Some(found.ok_or_else(Refusal::not_found)?);
            }
            "submission" => {
                let found = data.submission(value.parse().map_err(|_| Refusal::not_found())?)?;
                let submission = found.ok_or_else(Refusal::not_found)?;
                let served = course.exercise(&submission.assignment, &submission.problem);
                let (assignment, exercise) = served.ok_or_else(Refusal::not_found)?;
                let owners = assignment.teams.sharing_with(&submission.author);
                if !is_staff && caller.is_none_or(|person| !owners.contains(&person.id())) {
                    return Err(Refusal::not_found());
                }
                (target.assignment, target.exercise) =
                    (Some(visible(&submission.assignment)?), Some(exercise));
                target.submission = Some(submission);
            }
            "person" => {
                target.person = Some(
                    course.people.find(value).filter(|_| is_staff).ok_or_else(Refusal::not_found)?.clone(),
                )
            }
            "item" => target.item.clone_from(value),
            other => return Err(Error::internal(format!("no rule says who may name a {other}")).into()),
        }
    }
    Ok(target)
}
