//! Who may sign in, and as what. The roster alone says so.

use crate::class::Member;
use crate::class::roster::{self, Roster};
use crate::course::Course;
use crate::error::{Error, Result};
use crate::files::UserFiles;
use crate::server::store::Store;
use std::collections::HashMap;

/// The only account of a server with no roster.
pub const STARTER: &str = "me";

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Student,
    Assistant,
    Teacher,
}

#[derive(Clone)]
pub struct Person {
    /// With the team that the roster has now. `Teams` has the one that holds for an assignment.
    pub(super) member: Member,
    pub role: Role,
}

pub struct People {
    /// The students in the roster's order, and then the staff.
    pub all: Vec<Person>,
    /// The roster, if there is one.
    pub rosters: Vec<Roster>,
    places: HashMap<String, usize>,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Student => "student",
            Role::Assistant => "assistant",
            Role::Teacher => "teacher",
        }
    }
}

impl Person {
    /// Someone who has handed in, and has since left the roster.
    pub fn former(id: &str) -> Person {
        Person { member: Member { id: id.into(), name: id.into(), team: None }, role: Role::Student }
    }

    pub fn id(&self) -> &str {
        &self.member.id
    }

    pub fn name(&self) -> &str {
        &self.member.name
    }

    pub fn listed_team(&self) -> Option<&String> {
        self.member.team.as_ref()
    }

    pub fn is_staff(&self) -> bool {
        self.role != Role::Student
    }

    /// The name with the id in brackets, or only the id if there is no other name.
    pub fn label(&self) -> String {
        let Member { id, name, .. } = &self.member;
        if name == id { id.clone() } else { format!("{name} ({id})") }
    }
}

impl People {
    pub fn read(course: &Course, store: &Store, user_files: &UserFiles) -> Result<People> {
        let mut rosters = Roster::read_both(course.roster.as_deref(), None, false, &[], user_files)?;
        let Some(list) = rosters.first_mut() else {
            let member = Member { id: STARTER.into(), name: STARTER.into(), team: None };
            let places = [(STARTER.into(), 0)].into();
            return Ok(People { all: vec![Person { member, role: Role::Teacher }], rosters, places });
        };
        list.receives_marks = false;
        if let Some((person, role)) = list.unknown_role() {
            return Err(Error::input(format!(
                "{}: {} has the role `{role}`",
                list.path.display(),
                person.lasting_id()
            ))
            .help("write teacher, assistant or student, or leave it empty for a student"));
        }
        // A person keeps their work even after Excel has dropped their id's leading zeros.
        let known = store.read(|data| data.account_ids())?;
        let known = HashMap::<_, _>::from_iter(known.into_iter().map(|id| (roster::key(&id), id)));
        let students = list.people.iter().map(|person| (person, Role::Student));
        let staff = list
            .staff
            .iter()
            .map(|person| (person, if list.is_teacher(person) { Role::Teacher } else { Role::Assistant }));
        let (mut all, mut places) = (Vec::new(), HashMap::new());
        for (person, role) in students.chain(staff) {
            let key = roster::key(person.lasting_id());
            let id = known.get(&key).map_or(person.lasting_id(), |id| id).to_owned();
            if places.insert(key, all.len()).is_some() {
                return Err(Error::input(format!("{} lists {id} twice", list.path.display()))
                    .help("give each person one row, with an id of their own"));
            }
            let name = if person.name.is_empty() { &id } else { &person.name }.clone();
            let team = person.team.clone().filter(|_| role == Role::Student);
            all.push(Person { member: Member { id, name, team }, role });
        }
        Ok(People { all, rosters, places })
    }

    /// Capitals and a number's leading zeros make no difference.
    pub fn find(&self, id: &str) -> Option<&Person> {
        self.places.get(&roster::key(id.trim())).map(|&at| &self.all[at])
    }

    pub fn has_teacher(&self) -> bool {
        self.all.iter().any(|person| person.role == Role::Teacher)
    }

    pub fn students(&self) -> impl Iterator<Item = &Person> {
        self.all.iter().filter(|person| !person.is_staff())
    }

    /// Someone who has left the roster is known only by their id.
    pub fn label_of(&self, id: &str) -> String {
        self.find(id).map_or_else(|| id.into(), Person::label)
    }
}
