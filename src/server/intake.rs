//! Takes a hand-in, if the assignment's rules and the server's limits allow it.

use super::course::Person;
use super::limits;
use super::queue::Task;
use super::records::Ledger;
use super::refusal::{Answer, Refusal};
use super::store::{NewSubmission, Submission};
use super::visit::Visit;
use crate::class::ongoing::SentFile;
use crate::text::dates;
use crate::text::messages::{Message, message};
use crate::text::units::show_size;

/// Gives the hand-in's number, once it is on disk.
pub fn accept(visit: &Visit, files: &[SentFile]) -> Answer<i64> {
    let (author, assignment, time) = (visit.caller(), visit.assignment(), visit.sent.time);
    if files.is_empty() {
        return Err(Refusal::bad_request(message!("web-no-file")));
    }
    let id = visit.write(|ledger| {
        if let Some(obstacle) = obstacle(ledger, author, visit.exercise(), time)? {
            return Err(Refusal::forbidden(obstacle));
        }
        let (stored, waiting) = ledger.data.load_of(author.id())?;
        if waiting as usize >= limits::WAITING_ATTEMPTS {
            return Err(Refusal::too_many(message!(
                "web-too-many-waiting",
                limit = limits::WAITING_ATTEMPTS
            )));
        } else if files.iter().fold(stored as u64, |sum, file| sum + file.bytes.len() as u64)
            > limits::STORED_BYTES
        {
            return Err(Refusal::too_large(message!(
                "web-storage-used",
                limit = show_size(limits::STORED_BYTES)
            )));
        }
        let sharing = assignment.teams.sharing_with(author.id());
        for student in assignment.teams.members.iter().filter(|student| sharing.contains(&&*student.id)) {
            ledger.data.fix_team(&assignment.name, student)?;
        }
        let (assignment, problem) = (&assignment.name, &visit.problem().spec.name);
        Ok(ledger.data.add_submission(&NewSubmission {
            assignment,
            problem,
            author: author.id(),
            received: time,
            files,
        })?)
    })?;
    visit.app.queue.add(author.id(), Task::Judge(id));
    Ok(id)
}

/// Why the person cannot hand in at this time, if so. No closing time or number of attempts binds a teacher.
pub fn obstacle(ledger: Ledger, person: &Person, exercise: usize, time: i64) -> Answer<Option<Message>> {
    let (assignment, attempts) = (ledger.assignment, ledger.attempts_on(person, exercise)?);
    let closes =
        assignment.closes_for(&ledger.settings_of(person)?).filter(|closes| assignment.local(time) > *closes);
    let is_used_up = |most: &usize| count_used(&attempts) >= *most;
    Ok(match (closes, assignment.max_attempts.filter(is_used_up)) {
        _ if attempts.len() >= limits::ATTEMPTS_ON_A_PROBLEM => {
            Some(message!("web-attempts-used", count = attempts.len()))
        }
        _ if person.is_staff() => None,
        (Some(closes), _) => Some(message!("web-closed", time = dates::show(closes))),
        (_, most) => most.map(|most| message!("web-attempts-used", count = most)),
    })
}

pub fn count_used(attempts: &[Submission]) -> usize {
    attempts.iter().filter(|attempt| attempt.state.uses_an_attempt()).count()
}
