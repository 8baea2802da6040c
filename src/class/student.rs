//! One student's row of the results: the attempts that count, the marks, and what became of each file.

use super::assignment::AttemptChoice;
use super::enrolment::Seat;
use super::results::{FileFate, Mark, Status, Student};
use super::{Class, Entry, Judged, marks};
use crate::judge::Score;
use crate::language::find::{Fate, Found};
use crate::text::{count, dates};
use std::collections::HashSet;

impl Class<'_> {
    pub(super) fn student(&self, seat: &Seat, judged: Option<&Judged>) -> Student {
        let mut student = Student { comment: seat.exception.comment.clone(), ..seat.student.clone() };
        let last = seat.hand_in.and_then(|hand_in| self.sortings[hand_in].last());
        student.flags.extend(last.iter().flat_map(|sorting| sorting.flags.clone()));
        let (is_unclear, mut counted) =
            (seat.is_unclear || last.is_some_and(|it| it.is_unclear), HashSet::new());
        for (problem, exercise) in self.exercises.iter().enumerate() {
            let contenders = seat.hand_in.into_iter().flat_map(|hand_in| self.contenders(hand_in, problem));
            let marked = contenders.map(|entry| (entry, self.mark(seat, entry, judged)));
            // A judge error in any attempt leaves open which is the best. A tie goes to the latest.
            let worth = |mark: &Mark| mark.score.map_or(f64::INFINITY, |score| score.0);
            let Some((entry, (mark, flags))) = marked.min_by(|a, b| worth(&b.1.0).total_cmp(&worth(&a.1.0)))
            else {
                let score = (!is_unclear && judged.is_some()).then_some(Score(0.0));
                student.marks.push(Mark { problem: exercise.name().clone(), score, ..Mark::default() });
                continue;
            };
            counted.insert(entry.1);
            let news: Vec<String> = flags.into_iter().filter(|flag| !student.flags.contains(flag)).collect();
            student.flags.extend(news);
            student.marks.push(mark);
            student.results.extend(judged.and_then(|judged| judged.get(&entry)).cloned());
        }
        student.files = seat.hand_in.map(|hand_in| self.fates(hand_in, &counted)).unwrap_or_default();
        student.status = match seat.hand_in {
            _ if student.results.iter().any(|judgement| judgement.score.is_none()) => Status::JudgeError,
            _ if is_unclear && student.marks.iter().any(|mark| mark.source.is_none()) => Status::Unclear,
            _ if student.files.is_empty() => Status::NothingHandedIn,
            _ if counted.is_empty() => Status::NoProgram,
            _ => {
                if judged.is_some() {
                    Status::Graded
                } else {
                    Status::Ready
                }
            }
        };
        if student.status == Status::NoProgram && student.flags.is_empty() {
            student
                .flags
                .extend(student.files.iter().take(3).map(|file| format!("{} {}", file.path, file.fate)));
        }
        if student.status == Status::Unclear {
            let id = toml::Value::from(student.id.as_str());
            let fix = match last.is_some_and(|it| it.fates.values().any(|fate| *fate == Fate::Unused)) {
                true => format!(
                    "files.{:?} = \"FILE\" or score = N",
                    student.marks.iter().find(|it| it.source.is_none()).map_or("", |it| &it.problem)
                ),
                false => "score = N".into(),
            };
            student.flags.push(format!("to settle it, add [students.{id}] with {fix} to assignment.toml"));
        }
        student.excused = student.sheet_row.is_some_and(|row| self.excused_rows.contains(&row));
        student.flags.extend(student.excused.then(|| "is excused in the sheet, which keeps that".into()));
        let weighted: Option<f64> =
            student.marks.iter().zip(self.exercises).map(|(mark, it)| Some(mark.score?.0 * it.weight)).sum();
        let earned = weighted.map(|sum| sum / self.exercises.iter().map(|it| it.weight).sum::<f64>());
        student.overridden = seat.exception.score.is_some();
        student.score = seat.exception.score.map(|score| score.0).or(earned).map(marks::rounded);
        student
            .marks
            .iter_mut()
            .for_each(|mark| mark.score = mark.score.map(|score| marks::rounded(score.0)));
        student
    }

    fn mark(
        &self,
        seat: &Seat,
        entry @ (hand_in, at, problem): Entry,
        judged: Option<&Judged>,
    ) -> (Mark, Vec<String>) {
        let (attempts, exercise) = (&self.intake.hand_ins[hand_in].attempts, &self.exercises[problem]);
        let (attempt, Found { source, files }) =
            (&attempts[at], &self.sortings[hand_in][at].programs[&problem]);
        let (time, judgement) = (
            attempt.time.clone().and_then(Result::ok).or(seat.time),
            judged.and_then(|judged| judged.get(&entry)),
        );
        let late = marks::lateness(self.assignment, &seat.exception, time, attempt.is_late);
        let mut flags = [&self.sortings[hand_in][at].flags[..], late.flag.as_slice()].concat();
        if at + 1 < attempts.len() && self.assignment.attempt == AttemptChoice::Latest {
            flags.push(format!(
                "the latest attempt has no program for {}, so an earlier one counts",
                exercise.name()
            ));
        }
        let unreadable = attempt.time.clone().and_then(Result::err);
        flags.extend(unreadable.map(|cause| format!("the time of the hand-in cannot be read: {cause}")));
        flags.extend(judgement.iter().flat_map(|it| it.notes.clone()));
        flags.extend(judgement.filter(|it| it.score.is_none()).and_then(|it| it.message.clone()));
        let earned = judgement.and_then(|judgement| marks::earned(judgement, exercise.marking));
        let mark = Mark {
            problem: exercise.name().clone(),
            score: earned.map(|earned| Score(earned * (1.0 - late.penalty / 100.0))),
            late_penalty: (late.penalty > 0.0).then_some(Score(late.penalty)),
            handed_in: time.map(dates::show),
            files: files.clone(),
            language: Some(source.language.id.clone()),
            fingerprint: Some(source.fingerprint()),
            counterexample: None,
            source: Some(source.clone()),
        };
        (mark, flags)
    }

    fn fates(&self, hand_in: usize, counted: &HashSet<usize>) -> Vec<FileFate> {
        let (attempts, mut files) = (&self.intake.hand_ins[hand_in].attempts, Vec::new());
        for (at, (attempt, sorting)) in attempts.iter().zip(&self.sortings[hand_in]).enumerate() {
            let folder = if attempts.len() > 1 { format!("attempt {}/", at + 1) } else { String::new() };
            for (name, fate) in &sorting.fates {
                let is_passed_over = matches!(fate, Fate::Judged(_)) && !counted.contains(&at);
                let fate = if is_passed_over {
                    "is in an attempt that does not count".into()
                } else {
                    fate.to_string()
                };
                files.push(FileFate { path: format!("{folder}{name}"), fate });
            }
            let clutter = FileFate {
                path: format!("{folder}({})", count(attempt.clutter, "other item")),
                fate: "is clutter or build output".into(),
            };
            files.extend((attempt.clutter > 0).then_some(clutter));
        }
        files
    }
}
