//! The term's marks: a student's own, and the whole gradebook.

use super::attempts::show_mark;
use super::frame::page;
use super::links;
use crate::class::roster;
use crate::course::{AssignmentMark, Standing, TermMark};
use crate::report::student::Block;
use crate::report::term;
use crate::server::records;
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::text::messages::say;
use serde_json::json;

pub fn show_own(visit: &Visit) -> Answer {
    let (course, caller) = (&visit.course, visit.caller());
    let book = visit.app.store.read(|data| records::gradebook(data, course, Some(caller)))?;
    let own = book.students.into_iter().find(|term| roster::key(&term.id) == roster::key(caller.id()));
    let mut own = own.ok_or_else(Refusal::not_found)?;
    let now = course.zone().to_datetime(jiff::Timestamp::now());
    own.hide_assignments(|name| match course.find(name) {
        Some(at) => !course.assignments[at].has_opened(),
        None => course
            .settings
            .assignments
            .iter()
            .any(|entry| entry.name() == name && entry.opens.is_some_and(|opens| opens > now)),
    });
    let title = say!(visit.locale, "web-my-marks");
    let mut blocks = term::blocks(&title, &own, visit.locale);
    if let (Some(score), Some(mark)) =
        (own.so_far, blocks.iter_mut().find(|block| matches!(block, Block::Mark(_))))
    {
        *mark = Block::Mark(show_mark(visit, None, Some(score)));
    }
    page(visit, "feedback.html", json!({"title": title, "blocks": blocks}))
}

pub fn show_gradebook(visit: &Visit) -> Answer {
    let course = &visit.course;
    let book =
        visit.app.store.read(|data| records::gradebook(data, course, None)).map_err(Refusal::for_staff)?;
    let row = |term: &TermMark| {
        let cell = |mark: &AssignmentMark| {
            let text = match mark.standing {
                Standing::Excused => say!(visit.locale, "page-excused"),
                _ => show_mark(visit, mark.score, mark.so_far),
            };
            let served = course.find(&mark.assignment).filter(|_| course.people.find(&term.id).is_some());
            let url = served.map(|at| links::to_student(&course.assignments[at], &term.id));
            json!({"text": text, "url": url, "is_dropped": mark.standing == Standing::Dropped})
        };
        json!({
            "id": term.id,
            "name": term.name,
            "mark": show_mark(visit, term.score, term.so_far),
            "cells": Vec::from_iter(term.marks.iter().map(cell)),
            "flags": term.flags,
        })
    };
    let context = json!({"assignments": book.assignments, "rows": Vec::from_iter(book.students.iter().map(row)), "notes": book.notes});
    page(visit, "gradebook.html", context)
}
