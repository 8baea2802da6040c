//! What the teacher should look at, with what needs a decision first.

use super::flag::Flag;
use super::results::{ClassResults, Identical, Status, Student};
use crate::check::Verdict;
use crate::text::count;
use serde::Serialize;
use std::collections::HashMap;

#[derive(Serialize)]
pub struct Remark {
    pub text: String,
    /// The students whom the remark is about, as indices into the results.
    pub students: Vec<usize>,
    pub needs_decision: bool,
    /// Whether the remark is about similar programs, which `similarity.html` shows in detail.
    pub is_about_similarity: bool,
}

pub fn of(results: &ClassResults) -> Vec<Remark> {
    let remark = |text: String, students: Vec<usize>, needs_decision| Remark {
        text,
        students,
        needs_decision,
        is_about_similarity: false,
    };
    let those = |is_meant: &dyn Fn(&Student) -> bool| {
        Vec::from_iter((0..results.students.len()).filter(|&at| is_meant(&results.students[at])))
    };
    let mut remarks =
        Vec::from_iter(results.flags.iter().map(|flag| remark(flag.to_string(), Vec::new(), true)));
    let mut places = HashMap::<&Flag, usize>::new();
    for (at, student) in results.students.iter().enumerate() {
        // A fault of the problem is said once, for the whole class.
        for flag in student.flags.iter().filter(|flag| !results.flags.contains(flag)) {
            let place = *places.entry(flag).or_insert_with(|| {
                let is_routine = student.excused || flag.is_routine();
                remarks.push(remark(flag.to_string(), Vec::new(), !is_routine));
                remarks.len() - 1
            });
            remarks[place].students.push(at);
        }
    }
    remarks.extend(
        results.unclaimed.iter().map(|file| remark(format!("{file} belongs to nobody"), Vec::new(), true)),
    );
    for entry in &results.problems {
        let judged = those(&|student| student.result(&entry.problem).is_some());
        let broken = those(&|student| {
            student.result(&entry.problem).is_some_and(|judgement| judgement.verdict == Verdict::CompileError)
        });
        if broken.len() > 1 && broken.len() == judged.len() {
            remarks.push(remark(
                format!("no program for {} compiles; check the language and the flags", entry.problem),
                broken,
                true,
            ));
        }
    }
    for similar in &results.similar {
        let problem = similar.problem.as_deref().unwrap_or_default();
        for group in &similar.groups {
            let is_this_group = |same: &Identical| same.problem == problem && same.students == *group;
            let are_identical = results.identical.iter().any(is_this_group);
            let text = format!(
                "{} programs for {problem}, in a group of {}; see similarity.html",
                if are_identical { "identical" } else { "similar" },
                count(group.len(), "hand-in")
            );
            remarks.push(Remark {
                is_about_similarity: true,
                ..remark(text, those(&|student| group.contains(&student.id)), false)
            });
        }
    }
    let is_a_group = |same: &Identical| {
        let of_problem =
            results.similar.iter().filter(|similar| similar.problem.as_ref() == Some(&same.problem));
        of_problem.flat_map(|similar| &similar.groups).any(|group| *group == same.students)
    };
    for same in results.identical.iter().filter(|same| !is_a_group(same)) {
        remarks.push(remark(
            format!("identical programs for {}", same.problem),
            those(&|student| same.students.contains(&student.id)),
            false,
        ));
    }
    let absent = those(&|student| student.status == Status::NothingHandedIn);
    remarks.extend((!absent.is_empty()).then(|| remark("nothing handed in".into(), absent, false)));
    // A student with no mark comes before one whose mark may be wrong.
    let has_mark = |remark: &Remark| remark.students.iter().all(|&at| results.students[at].score.is_some());
    remarks
        .sort_by_cached_key(|remark| (!remark.needs_decision, !remark.is_about_similarity, has_mark(remark)));
    remarks
}
