//! Finds each person's row in the results of each assignment.

use super::settings::{Course, StudentRules};
use crate::class::results::{ClassResults, Student};
use crate::class::roster::{Identity, Person, Roster, pair_up};
use crate::class::systems;
use crate::error::Result;
use crate::text::{closest, squashed};
use std::collections::BTreeSet;

/// One person's results over the term.
pub struct Enrolled<'a> {
    pub id: String,
    pub name: String,
    keys: Vec<String>,
    /// The person's row in the sheet that receives the marks.
    pub sheet_row: Option<usize>,
    /// One entry for each assignment.
    pub work: Vec<Work<'a>>,
    pub flags: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Work<'a> {
    Found(&'a Student),
    Absent,
    /// The results have a row that may be this person's.
    Unsure,
}

/// The first of `rosters` says who is in the course. With none, that is everyone in the results.
pub fn of<'a>(rosters: &[Roster], results: &'a [Option<ClassResults>]) -> Vec<Enrolled<'a>> {
    let blank = |id: &str, name: &str, keys| Enrolled {
        id: id.into(),
        name: if name.is_empty() { id } else { name }.into(),
        keys,
        sheet_row: None,
        work: vec![Work::Absent; results.len()],
        flags: Vec::new(),
    };
    let roster = rosters.first();
    let listed = roster.map_or(&[][..], |roster| &roster.people);
    let keys_of = |person: &Person| Vec::from_iter(person.keys.iter().chain(&person.download_id).cloned());
    let mut people =
        Vec::from_iter(listed.iter().map(|person| blank(person.lasting_id(), &person.name, keys_of(person))));

    let everyone = Vec::from_iter(
        roster.into_iter().flat_map(|roster| roster.people.iter().chain(&roster.staff)).cloned(),
    );
    for (at, class) in results.iter().enumerate().filter_map(|(at, class)| Some((at, class.as_ref()?))) {
        let identities =
            Vec::from_iter(class.students.iter().map(|student| identity(student, class, roster)));
        for (student, found) in class.students.iter().zip(pair_up(&identities, &everyone)) {
            let keys = lasting_keys(student, class);
            let place = match found {
                Ok(place) if place < listed.len() => place,
                Ok(_) => continue,
                // Someone who handed nothing in and is not on the roster has left the course.
                Err(_) if roster.is_some() && student.files.is_empty() && !student.overridden => continue,
                Err(candidates) => {
                    for &place in candidates.iter().filter(|&&place| place < listed.len()) {
                        if matches!(people[place].work[at], Work::Absent) {
                            people[place].work[at] = Work::Unsure;
                        }
                    }
                    let is_same = |person: &Enrolled| {
                        matches!(person.work[at], Work::Absent)
                            && person
                                .keys
                                .iter()
                                .any(|own| keys.iter().any(|key| key.to_lowercase() == own.to_lowercase()))
                    };
                    (listed.len()..people.len()).find(|&place| is_same(&people[place])).unwrap_or_else(|| {
                        let flags = Vec::from_iter(
                            roster.map(|roster| format!("matches nobody in {}", roster.path.display())),
                        );
                        people.push(Enrolled { flags, ..blank(&keys[0], &student.name, Vec::new()) });
                        people.len() - 1
                    })
                }
            };
            people[place].keys.extend(keys);
            people[place].work[at] = Work::Found(student);
        }
    }
    doubt_where_ids_may_differ(&mut people, listed.len());
    if roster.is_none() {
        people.sort_by(|a, b| natord::compare(&a.id, &b.id));
    }
    if let Some(sheet) = rosters.iter().find(|roster| roster.receives_marks) {
        find_in_sheet(&mut people, sheet);
    }
    people
}

/// Moodle gives a student another id in each assignment, and a clone's folder has the assignment's name in it.
fn has_lasting_ids(class: &ClassResults) -> bool {
    !["moodle", "git clones"].contains(&&*class.layout)
}

/// What the student is called in other assignments too. There is at least one key.
fn lasting_keys(student: &Student, class: &ClassResults) -> Vec<String> {
    let own = if has_lasting_ids(class) { &student.id } else { &student.name };
    student.roster_id.iter().chain([own]).cloned().collect()
}

fn identity(student: &Student, class: &ClassResults, roster: Option<&Roster>) -> Identity {
    let has_own_ids =
        systems::ALL.iter().any(|system| system.name() == class.layout && !system.ids_are_user_names());
    let is_other_system =
        roster.and_then(Roster::course_system).is_some_and(|system| system.name() != class.layout);
    let own_keys = [student.id.clone(), student.name.clone()]
        .into_iter()
        .filter(|_| !has_own_ids && student.roster_id.is_none());
    Identity {
        system_id: (has_own_ids && has_lasting_ids(class) && !is_other_system).then(|| student.id.clone()),
        keys: student.roster_id.clone().into_iter().chain(own_keys).collect(),
        name: student.name.clone(),
    }
}

/// Someone who is not among the `listed` first people may be another person under another id, unless the two have
/// handed in the same assignment. That person's absence then shows nothing.
fn doubt_where_ids_may_differ(people: &mut [Enrolled], listed: usize) {
    let presence =
        |person: &Enrolled| Vec::from_iter(person.work.iter().map(|work| matches!(work, Work::Found(_))));
    // A roster that `grade class` was given has shown who this is, even if they have left the course since.
    let is_unknown = |person: &&Enrolled| {
        person.work.iter().all(|work| !matches!(work, Work::Found(student) if student.roster_id.is_some()))
    };
    let of_unknown = BTreeSet::from_iter(people[listed..].iter().filter(is_unknown).map(presence));
    for person in people {
        let own = presence(person);
        for other in of_unknown.iter().filter(|other| !other.iter().zip(&own).any(|(one, two)| *one && *two))
        {
            person
                .work
                .iter_mut()
                .zip(other)
                .filter(|(_, is_in)| **is_in)
                .for_each(|(work, _)| *work = Work::Unsure);
        }
    }
}

fn find_in_sheet(people: &mut [Enrolled], sheet: &Roster) {
    let identity = |person: &Enrolled| Identity {
        system_id: None,
        keys: person.keys.clone(),
        name: person.name.clone(),
    };
    let found = pair_up(&Vec::from_iter(people.iter().map(identity)), &sheet.people);
    for (person, found) in people.iter_mut().zip(found) {
        match found {
            Ok(at) => person.sheet_row = Some(sheet.people[at].row),
            Err(_) => person.flags.push(format!(
                "has no row of their own in {}, so their mark is not uploaded",
                sheet.path.display()
            )),
        }
    }
}

/// The entry under `[students]` of each person, or else the usual rules.
pub fn rules_for_each(course: &Course, people: &[Enrolled]) -> Result<Vec<StudentRules>> {
    let mut all = vec![StudentRules::default(); people.len()];
    for (key, rules) in &course.students {
        let places = |fits: &dyn Fn(&Enrolled) -> bool| {
            Vec::from_iter((0..people.len()).filter(|&at| fits(&people[at])))
        };
        let by_key = places(&|person| {
            person.keys.iter().chain([&person.id]).any(|own| own.eq_ignore_ascii_case(key.get_ref()))
        });
        let by_name = || places(&|person| squashed(&person.name) == squashed(key.get_ref()));
        match if by_key.is_empty() { by_name() } else { by_key }[..] {
            [at] => {
                all[at].excused.extend(rules.excused.clone());
                all[at].slip_days = rules.slip_days.or(all[at].slip_days);
            }
            [] => {
                // Nothing is suggested for a key with digits, since a similar number is another student's.
                let likely = closest(key.get_ref(), people.iter().map(|person| &*person.id))
                    .filter(|_| !key.get_ref().contains(char::is_numeric));
                let help = likely
                    .map_or("use the id that the roster has".into(), |id| format!("did you mean `{id}`?"));
                return Err(course.blame(key, format!("no student is `{key}`")).help(help));
            }
            _ => return Err(course.blame(key, format!("several students are `{key}`")).help("use the id")),
        }
    }
    Ok(all)
}
