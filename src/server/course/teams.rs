//! Who works with whom on one assignment. A team is fixed at its first hand-in, so that a later edit to the roster's
//! teams moves no mark and shows nobody another's work.

use super::people::{People, Person};
use crate::class::Member;
use std::collections::{HashMap, HashSet};

pub struct Teams {
    /// The students in the roster's order, each with their team for this assignment.
    pub members: Vec<Member>,
    places: HashMap<String, usize>,
}

impl Teams {
    /// `fixed` has the teams of those whose work has been handed in. Someone who joins such a team later works alone.
    pub fn of(people: &People, fixed: &HashMap<String, Option<String>>) -> Teams {
        let closed = HashSet::<&String>::from_iter(fixed.values().flatten());
        let member = |Person { member, .. }: &Person| {
            let of_roster = || member.team.clone().filter(|team| !closed.contains(team));
            Member { team: fixed.get(&member.id).cloned().unwrap_or_else(of_roster), ..member.clone() }
        };
        let members = Vec::from_iter(people.students().map(member));
        Teams {
            places: members.iter().enumerate().map(|(at, member)| (member.id.clone(), at)).collect(),
            members,
        }
    }

    /// Staff, and those who have left the roster, work alone.
    pub fn member(&self, person: &Person) -> Member {
        self.places.get(person.id()).map_or(&person.member, |&at| &self.members[at]).clone()
    }

    /// The id of the hand-in that this person's attempts are part of.
    pub fn hand_in_of(&self, id: &str) -> String {
        self.places.get(id).map_or_else(|| id.into(), |&at| self.members[at].hand_in())
    }

    /// The ids of everyone who shares this person's hand-ins, their own among them.
    pub fn sharing_with<'a>(&'a self, id: &'a str) -> Vec<&'a str> {
        let Some(team) = self.team_of(id) else { return vec![id] };
        self.members
            .iter()
            .filter(|other| other.team.as_ref() == Some(team))
            .map(|other| &*other.id)
            .collect()
    }

    pub fn team_of(&self, id: &str) -> Option<&String> {
        self.members[*self.places.get(id)?].team.as_ref()
    }
}
