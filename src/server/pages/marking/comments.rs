//! Comments on the lines of a program.

use crate::server::limits;
use crate::server::pages::frame::redirect;
use crate::server::pages::links;
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::text::messages::message;
use crate::text::units::show_size;

fn back(visit: &Visit) -> Answer {
    let submission = visit.submission();
    let marking = links::to_marking(visit.assignment(), visit.exercise(), &submission.author);
    let is_on_roster = visit.course.people.find(&submission.author).is_some();
    redirect(&if is_on_roster {
        format!("{marking}?attempt={}", submission.id)
    } else {
        links::to_submission(submission.id)
    })
}

pub fn add_comment(visit: &Visit) -> Answer {
    let (id, author, file, text) =
        (visit.submission().id, visit.caller().id(), visit.field("file"), visit.field("text"));
    if text.len() as u64 > limits::COMMENT_BYTES {
        return Err(Refusal::too_large(message!("web-too-large", limit = show_size(limits::COMMENT_BYTES))));
    }
    visit.write(|ledger| {
        let source = ledger.data.program(id)?.into_iter().find(|own| own.name == file);
        let lines = source.map_or(0, |source| source.text.trim_end().lines().count());
        let line = visit
            .field("line")
            .trim()
            .parse()
            .ok()
            .filter(|line: &u32| (1..=lines).contains(&(*line as usize)));
        let line = line
            .filter(|_| !text.trim().is_empty())
            .ok_or(Refusal::bad_request(message!("web-bad-comment", lines = lines)))?;
        ledger.data.add_comment(id, &file, line, author, text.trim())?;
        let what = message!("web-change-line", place = format!("#{id} {file}:{line}"), text = text.trim());
        Ok(ledger.data.record(author, Some(&ledger.assignment.name), what)?)
    })?;
    back(visit)
}

/// A marker removes only their own comments.
pub fn remove_comment(visit: &Visit) -> Answer {
    let (id, author) = (visit.submission().id, visit.caller().id());
    visit.write(|ledger| {
        let mut own = ledger.data.comments(id)?.into_iter().filter(|comment| comment.author == author);
        let comment =
            own.find(|comment| comment.id.to_string() == visit.target.item).ok_or_else(Refusal::not_found)?;
        ledger.data.remove_comment(comment.id)?;
        let what = message!("web-change-no-line", place = format!("#{id} {}:{}", comment.file, comment.line));
        Ok(ledger.data.record(author, Some(&ledger.assignment.name), what)?)
    })?;
    back(visit)
}
