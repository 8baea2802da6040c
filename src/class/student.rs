//! One student's row of the results: the attempts that count, the marks, and what became of each file.

use super::assignment::AttemptChoice;
use super::contents::{Contents, FileFate};
use super::enrolment::Enrolment;
use super::marks;
use super::own_score::OwnScore;
use super::results::{HandedInFile, Mark, Status, Student};
use super::submissions::{Class, Judgements, ProgramId, cause_of_unknown_order};
use crate::class::flag::Flag;
use crate::judge::Score;
use crate::text::messages::message;
use crate::text::{count, dates};
use std::collections::HashSet;

impl Class<'_> {
    pub(super) fn student(&self, enrolment: &Enrolment, judged: Option<&Judgements>) -> Student {
        let mut student =
            Student { comment: enrolment.settings.comment.clone(), ..enrolment.student.clone() };
        let last_for = |problem: usize| self.last_attempt(enrolment.hand_in?, problem);
        let last_attempts = || (0..self.exercises.len()).filter_map(last_for);
        for flag in last_attempts().flat_map(|contents| contents.flags.clone()).map(Flag::Files) {
            student.flags.extend((!student.flags.contains(&flag)).then_some(flag));
        }
        let unknown_order = enrolment
            .hand_in
            .and_then(|hand_in| cause_of_unknown_order(&self.download.hand_ins[hand_in], self.assignment));
        student.flags.extend(unknown_order.map(|cause| Flag::UnknownOrderOfAttempts { cause }));
        let is_unclear = |problem: usize| {
            enrolment.is_unclear || last_for(problem).is_some_and(|contents| contents.is_unclear)
        };
        let mut counted = HashSet::new();
        for (problem, exercise) in self.exercises.iter().enumerate() {
            let counting_attempts =
                enrolment.hand_in.into_iter().flat_map(|hand_in| self.counting_attempts(hand_in, problem));
            let marked = counting_attempts.map(|id| (id, self.mark(enrolment, id, judged)));
            // An attempt with a judge error might be the best, so it is chosen and the mark stays open. Of
            // attempts with equal marks, the latest is chosen.
            let worth = |mark: &Mark| mark.score.or(mark.so_far).map_or(f64::INFINITY, |score| score.0);
            let Some((id, (mark, flags))) = marked.min_by(|a, b| worth(&b.1.0).total_cmp(&worth(&a.1.0)))
            else {
                let score = (!is_unclear(problem) && judged.is_some()).then_some(Score(0.0));
                student.marks.push(Mark { problem: exercise.name().clone(), score, ..Mark::default() });
                continue;
            };
            counted.insert(id.attempt);
            let news: Vec<Flag> = flags.into_iter().filter(|flag| !student.flags.contains(flag)).collect();
            student.flags.extend(news);
            student.marks.push(mark);
            student.results.extend(judged.and_then(|judged| judged.get(&id)).cloned());
        }
        for (mark, exercise) in student.marks.iter_mut().zip(self.exercises) {
            let own = exercise.wanted.names.iter().find_map(|name| enrolment.settings.scores.get(name));
            if let Some(own) = own {
                mark.apply(*own.get_ref());
            }
        }
        let own = enrolment.settings.score.as_ref().map(|stated| *stated.get_ref());
        student.adjustment = own.and_then(OwnScore::adjustment).map(Score);
        student.overridden = matches!(own, Some(OwnScore::Set(_)));
        let is_settled = |problem: &str| {
            student.overridden || student.marks.iter().any(|mark| mark.problem == problem && mark.overridden)
        };
        student.flags.retain(|flag| !flag.problem_left_open().is_some_and(is_settled));
        student.files = enrolment.hand_in.map(|hand_in| self.statuses(hand_in, &counted)).unwrap_or_default();
        let may_have_program =
            |(problem, mark): (usize, &Mark)| is_unclear(problem) && !mark.has_program() && !mark.overridden;
        student.status = match enrolment.hand_in {
            _ if student.results.iter().any(|judgement| judgement.score.is_none()) => Status::JudgeError,
            _ if !student.overridden && student.marks.iter().any(|mark| mark.doubt.is_some()) => {
                Status::Unclear
            }
            _ if student.marks.iter().enumerate().any(may_have_program) => Status::Unclear,
            _ if !student.overridden && student.marks.iter().any(|mark| mark.so_far.is_some()) => {
                Status::Unfinished
            }
            _ if student.files.is_empty() => Status::NothingHandedIn,
            _ if counted.is_empty() => Status::NoProgram,
            _ if judged.is_some() => Status::Graded,
            _ => Status::Ready,
        };
        if student.status == Status::NoProgram && student.flags.is_empty() {
            let flag =
                |file: &HandedInFile| Flag::NoProgramIn { file: file.path.clone(), fate: file.fate.clone() };
            student.flags.extend(student.files.iter().take(3).map(flag));
        }
        if student.status == Status::Unclear {
            let has_unused_file =
                last_attempts().flat_map(|contents| &contents.files).any(|file| file.is_unused);
            let lacking = student.marks.iter().find(|mark| !mark.has_program() || mark.doubt.is_some());
            student.flags.push(Flag::HowToSettle {
                unused_file_for: lacking.filter(|_| has_unused_file).map(|mark| mark.problem.clone()),
                has_several_problems: student.marks.len() > 1,
            });
        }
        student.excused = student.sheet_row.is_some_and(|row| self.excused_rows.contains(&row));
        student.flags.extend(student.excused.then_some(Flag::Excused));
        let total = |score_of: fn(&Mark) -> Option<Score>| {
            let marks = student.marks.iter().zip(self.exercises);
            let weighted: Option<f64> =
                marks.map(|(mark, exercise)| Some(score_of(mark)?.0 * exercise.weight)).sum();
            let earned =
                weighted.map(|sum| sum / self.exercises.iter().map(|exercise| exercise.weight).sum::<f64>());
            own.map_or(earned, |own| own.applied_to(earned)).map(marks::rounded)
        };
        let (score, so_far) = (total(|mark| mark.score), total(|mark| mark.score.or(mark.so_far)));
        (student.score, student.so_far) = (score, so_far.filter(|_| score.is_none()));
        for score in student.marks.iter_mut().flat_map(|mark| [&mut mark.score, &mut mark.so_far]).flatten() {
            *score = marks::rounded(score.0);
        }
        student
    }

    /// What the last attempt holds that may have been meant for the problem.
    fn last_attempt(&self, hand_in: usize, problem: usize) -> Option<&Contents> {
        let attempts = &self.download.hand_ins[hand_in].attempts;
        let at = attempts.iter().rposition(|attempt| attempt.may_be_for(self.exercises[problem].name()))?;
        Some(&self.contents[hand_in][at])
    }

    fn mark(
        &self,
        enrolment: &Enrolment,
        id @ ProgramId { hand_in, attempt: at, problem, .. }: ProgramId,
        judged: Option<&Judgements>,
    ) -> (Mark, Vec<Flag>) {
        let (attempts, exercise) = (&self.download.hand_ins[hand_in].attempts, &self.exercises[problem]);
        let (attempt, program) = (&attempts[at], self.candidate(id));
        let lateness = |time| {
            marks::lateness(self.assignment, exercise.deadline, &enrolment.settings, time, attempt.is_late)
        };
        let is_of_earlier_work =
            attempt.is_outside_course_system && at > 0 && lateness(enrolment.time).seconds.is_none();
        let time =
            attempt.time.clone().and_then(Result::ok).or(enrolment.time.filter(|_| !is_of_earlier_work));
        let late = lateness(time);
        let judgement = judged.and_then(|judged| judged.get(&id));
        let mut flags = Vec::from_iter(
            self.contents[hand_in][at].flags.iter().cloned().map(Flag::Files).chain(late.flag),
        );
        let has_later = attempts[at + 1..].iter().any(|later| later.may_be_for(exercise.name()));
        if has_later && self.assignment.attempt == AttemptChoice::Latest {
            flags.push(Flag::EarlierAttemptCounts { problem: exercise.name().clone() });
        }
        let unreadable = attempt.time.clone().and_then(Result::err);
        flags.extend(unreadable.map(|cause| Flag::UnreadableTime { cause }));
        flags.extend(judgement.iter().flat_map(|judgement| judgement.notes.clone()).map(Flag::Note));
        flags.extend(
            judgement
                .filter(|judgement| judgement.score.is_none())
                .and_then(|judgement| judgement.message.clone())
                .map(Flag::JudgeError),
        );
        let earned = judgement.and_then(|judgement| marks::earned(judgement, exercise.marking));
        let score = earned.map(|earned| Score(earned * (1.0 - late.penalty / 100.0)));
        let (rivalry, is_choice_open) = self.rivalry(id, judged);
        flags.extend(rivalry);
        let of_judgement = judgement
            .filter(|judgement| judgement.score.is_some())
            .and_then(|judgement| judgement.doubt.clone());
        flags.extend(
            of_judgement
                .iter()
                .map(|doubt| Flag::MarkIsOpen { problem: exercise.name().clone(), doubt: doubt.clone() }),
        );
        let doubt = is_choice_open.then(|| message!("page-unclear")).or(of_judgement);
        let is_unfinished = doubt.is_some()
            || judgement.is_some_and(|judgement| judgement.checks.iter().any(|check| check.score.is_none()));
        // Seconds decide a penalty only if the deadline is not at the end of a minute.
        let has_seconds = late.deadline.is_some_and(|deadline| deadline.0.second() != 59);
        let show = if has_seconds { dates::show_with_seconds } else { dates::show };
        let mark = Mark {
            problem: exercise.name().clone(),
            score: score.filter(|_| !is_unfinished),
            so_far: score.filter(|_| is_unfinished && !is_choice_open),
            late_penalty: (late.penalty > 0.0).then_some(Score(late.penalty)),
            late_seconds: late.seconds,
            before_lateness: earned.filter(|_| late.penalty > 0.0).map(Score),
            deadline: late.deadline.map(|deadline| show(deadline.0)),
            late_at: time.filter(|_| late.seconds.is_some()).map(show),
            handed_in: time.map(dates::show),
            files: program.files.clone(),
            language: Some(program.language.clone()),
            fingerprint: Some(program.fingerprint.clone()),
            source: program.source.clone(),
            receipt: attempt.receipt.as_ref().map(|receipt| receipt.number),
            doubt,
            ..Mark::default()
        };
        (mark, flags)
    }

    /// A flag if the programs that could be meant earn different marks, and whether that leaves the mark
    /// open. The mark stands only if one program is the likeliest and no other earns more.
    fn rivalry(&self, id: ProgramId, judged: Option<&Judgements>) -> (Option<Flag>, bool) {
        let (exercise, shortlist) = (&self.exercises[id.problem], Vec::from_iter(self.shortlist(id)));
        let problem = exercise.name().clone();
        let Some(judged) = judged.filter(|_| shortlist.len() > 1) else {
            let files = shortlist.iter().map(|(_, program)| program.title.clone()).collect();
            return ((shortlist.len() > 1).then_some(Flag::EachIsTried { problem, files }), false);
        };
        let earned = |id: &ProgramId| marks::earned(judged.get(id)?, exercise.marking).map(marks::rounded);
        let marks = Vec::from_iter(shortlist.iter().map(|(id, _)| earned(id)));
        if marks.iter().all(|mark| *mark == marks[0]) {
            return (None, false);
        }
        let is_beaten = marks[1..].iter().any(|mark| *mark > marks[0]);
        let is_open = is_beaten || self.contents[id.hand_in][id.attempt].shortlists[&problem].is_tie;
        let titles = shortlist.iter().map(|(_, program)| program.title.clone());
        let marks = titles.zip(marks.iter().map(|mark| mark.as_ref().map(Score::to_string))).collect();
        (Some(Flag::RivalsDiffer { problem, marks, is_open }), is_open)
    }

    fn statuses(&self, hand_in: usize, counted: &HashSet<usize>) -> Vec<HandedInFile> {
        let (attempts, mut files) = (&self.download.hand_ins[hand_in].attempts, Vec::new());
        for (at, (attempt, contents)) in attempts.iter().zip(&self.contents[hand_in]).enumerate() {
            let folder = match &attempt.receipt {
                Some(receipt) => format!("#{}/", receipt.number),
                None if attempts.len() > 1 => format!("attempt {}/", at + 1),
                None => String::new(),
            };
            for FileFate { file, is_judged, .. } in &contents.files {
                let is_passed_over = *is_judged && !counted.contains(&at);
                let fate = if is_passed_over { message!("file-other-attempt") } else { file.fate.clone() };
                files.push(HandedInFile { path: format!("{folder}{}", file.path), fate });
            }
            let clutter = HandedInFile {
                path: format!("{folder}({})", count(contents.clutter, "other item")),
                fate: message!("file-clutter"),
            };
            files.extend((contents.clutter > 0).then_some(clutter));
        }
        files
    }
}

impl Mark {
    fn has_program(&self) -> bool {
        self.fingerprint.is_some()
    }

    fn apply(&mut self, own: OwnScore) {
        self.score = own.applied_to(self.score.map(|score| score.0)).map(Score);
        self.so_far = own.applied_to(self.so_far.map(|score| score.0)).map(Score);
        self.adjustment = own.adjustment().map(Score);
        if self.adjustment.is_none() {
            (self.overridden, self.so_far, self.late_penalty, self.doubt) = (true, None, None, None);
        }
    }
}
