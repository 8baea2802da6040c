//! The class as a table, and one student's page, where a teacher grants an extension or overrides a mark.

use super::attempts::{self, show_mark, show_time};
use super::frame::{page, redirect};
use super::links;
use crate::class::own_score::OwnScore;
use crate::class::results::{Mark, Student};
use crate::report::student;
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::text::dates;
use crate::text::messages::message;
use serde_json::json;

pub fn show_class(visit: &Visit) -> Answer {
    let (assignment, records) = (visit.assignment(), visit.read(|ledger| Ok(ledger.of_class()?))?);
    let results = assignment.class.results(&records);
    let row = |student: &Student| {
        let cell = |(exercise, mark): (usize, &Mark)| {
            let checks = student.result(&mark.problem).into_iter().flat_map(|judgement| &judgement.checks);
            json!({
                "text": if mark.receipt.is_some() || mark.overridden { show_mark(visit, mark.score, mark.so_far) } else { "–".into() },
                "url": mark.receipt.map(|_| links::to_marking(assignment, exercise, &student.id)),
                "is_unclear": mark.score.or(mark.so_far).is_none(),
                "is_unmarked": checks.filter(|check| check.manual).any(|check| check.score.is_none()),
            })
        };
        json!({
            "label": student.label(),
            "url": links::to_student(assignment, &student.id),
            "mark": show_mark(visit, student.score, student.so_far),
            "cells": Vec::from_iter(student.marks.iter().enumerate().map(cell)),
        })
    };
    let problems = Vec::from_iter(results.problems.iter().map(|entry| &entry.problem));
    page(
        visit,
        "students.html",
        json!({"problems": problems, "rows": Vec::from_iter(results.students.iter().map(row))}),
    )
}

pub fn show_student(visit: &Visit) -> Answer {
    let (assignment, person) = (visit.assignment(), visit.person());
    let context = visit.read(|ledger| {
        let (class, own) = (&assignment.class, ledger.settings_of(person)?);
        let (results, decision) = (assignment.results_of(person, &ledger.of_person(person)?), ledger.data.decision(&assignment.name, person.id())?);
        let student = &results.students[0];
        let problem = |(exercise, mark): (usize, &Mark)| -> Answer<_> {
            Ok(json!({
                "name": mark.problem,
                "mark": show_mark(visit, mark.score, mark.so_far),
                "override": decision.scores.get(&mark.problem),
                "marking": mark.receipt.map(|_| links::to_marking(assignment, exercise, person.id())),
                "attempts": attempts::table(visit, ledger, person, exercise, mark.receipt)?,
            }))
        };
        Ok(json!({
            "title": person.label(),
            "url": links::to_student(assignment, person.id()),
            "team": assignment.teams.team_of(person.id()),
            "deadline": own.deadline.max(class.assignment.deadline).map(|deadline| show_time(assignment, deadline.0)),
            "extension": decision.deadline.map(|deadline| deadline.strftime("%Y-%m-%dT%H:%M").to_string()),
            "override": decision.score,
            "flags": Vec::from_iter(student.flags.iter().map(|flag| visit.say(&flag.message()))),
            "problems": student.marks.iter().enumerate().map(problem).collect::<Answer<Vec<_>>>()?,
            "blocks": student::opening(&results.into_feedback(), visit.locale).split_off(2),
        }))
    })?;
    page(visit, "student.html", context)
}

/// A team hands in together, so its members get the extension together. An empty time takes it back.
pub fn extend(visit: &Visit) -> Answer {
    let (assignment, person, typed) = (visit.assignment(), visit.person(), visit.field("until"));
    let until = Some(typed.trim())
        .filter(|text| !text.is_empty())
        .map(dates::parse_deadline)
        .transpose()
        .map_err(Refusal::bad_request)?;
    let of_problems = assignment.class.exercises.iter().filter_map(|exercise| exercise.deadline);
    let due = of_problems.chain(assignment.class.assignment.deadline).map(|deadline| deadline.0);
    let usual =
        assignment.class.assignment.deadline.map(|deadline| deadline.0).or(due.min()).or(assignment.closes);
    match (until, usual) {
        (Some(_), None) => return Err(Refusal::bad_request(message!("web-nothing-to-extend"))),
        (Some(until), Some(usual)) if until <= usual => {
            return Err(Refusal::bad_request(message!("web-no-extension", time = dates::show(usual))));
        }
        _ => {}
    }
    visit.write(|ledger| {
        for member in assignment.teams.sharing_with(person.id()) {
            let mut decision = ledger.data.decision(&assignment.name, member)?;
            if std::mem::replace(&mut decision.deadline, until) != until {
                let what = match until {
                    Some(until) => {
                        message!("web-change-extension", person = member, time = dates::show(until))
                    }
                    None => message!("web-change-no-extension", person = member),
                };
                ledger.data.set_decision(&assignment.name, member, &decision)?;
                ledger.data.record(visit.caller().id(), Some(&assignment.name), what)?;
            }
        }
        redirect(&links::to_student(assignment, person.id()))
    })
}

/// With no problem named, it is the assignment's mark. An empty score takes the override back.
pub fn set_score(visit: &Visit) -> Answer {
    let (assignment, id, problem, typed) =
        (visit.assignment(), visit.person().id(), visit.field("problem"), visit.field("score"));
    let score = Some(typed.trim())
        .filter(|text| !text.is_empty())
        .map(OwnScore::parse)
        .transpose()
        .map_err(Refusal::bad_request)?;
    if !problem.is_empty() && visit.course.exercise(&assignment.name, &problem).is_none() {
        return Err(Refusal::not_found());
    }
    visit.write(|ledger| {
        let mut decision = ledger.data.decision(&assignment.name, id)?;
        let before = match score {
            _ if problem.is_empty() => std::mem::replace(&mut decision.score, score),
            Some(score) => decision.scores.insert(problem.clone(), score),
            None => decision.scores.remove(&problem),
        };
        if before != score {
            let subject = if problem.is_empty() { &assignment.name } else { &problem };
            let what = match score {
                Some(score) => {
                    message!("web-change-override", person = id, subject = subject, score = score.to_string())
                }
                None => message!("web-change-no-override", person = id, subject = subject),
            };
            ledger.data.set_decision(&assignment.name, id, &decision)?;
            ledger.data.record(visit.caller().id(), Some(&assignment.name), what)?;
        }
        redirect(&links::to_student(assignment, id))
    })
}
