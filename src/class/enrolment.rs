//! Joins hand-ins, the roster, the grade sheet and the assignment's exceptions into one list.

use super::assignment::{Assignment, Exception};
use super::intake::Intake;
use super::results::Student;
use super::roster::{Person, Roster, Seeker, pair_up};
use crate::error::Result;
use crate::text::{closest, squashed};
use jiff::civil::DateTime;

/// One row of the results, before any judging.
#[derive(Default)]
pub struct Seat {
    pub student: Student,
    /// Their own or their team's.
    pub hand_in: Option<usize>,
    /// From a roster or a sheet.
    pub time: Option<DateTime>,
    pub exception: Exception,
    /// A hand-in may be theirs, and only the teacher can tell.
    pub is_unclear: bool,
    keys: Vec<String>,
    system_id: Option<String>,
}

pub fn seats(intake: &Intake, rosters: &[&Roster], assignment: &Assignment) -> Result<Vec<Seat>> {
    let seat = |(at, hand_in): (usize, &super::intake::HandIn)| {
        let (id, name) = (hand_in.id.clone(), hand_in.name.clone());
        let has_own_ids = intake.system.is_some_and(|system| !system.ids_are_user_names());
        Seat {
            system_id: has_own_ids.then(|| id.clone()),
            keys: if has_own_ids {
                Vec::from_iter(hand_in.student_number.clone())
            } else {
                vec![id.clone(), name.clone()]
            },
            student: Student {
                in_download: Some((id.clone(), hand_in.reply_name.clone())),
                id,
                name,
                ..Student::default()
            },
            hand_in: Some(at),
            ..Seat::default()
        }
    };
    let mut seats: Vec<Seat> = intake.hand_ins.iter().enumerate().map(seat).collect();
    for roster in rosters {
        let is_same_system = roster
            .course_system()
            .zip(intake.system)
            .is_some_and(|(ours, theirs)| ours.name() == theirs.name());
        join(&mut seats, roster, assignment, is_same_system);
    }
    let mut taken = std::collections::HashSet::new();
    for seat in &mut seats {
        let base = seat.student.id.clone();
        let mut forms = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base} ({number})")));
        seat.student.id = forms.find(|id| taken.insert(id.clone())).unwrap_or_default();
    }
    apply_exceptions(&mut seats, assignment).map(|()| seats)
}

fn join(seats: &mut Vec<Seat>, roster: &Roster, assignment: &Assignment, is_same_system: bool) {
    let team_of = |seat: &Seat| {
        let own = [&seat.student.name, &seat.student.id].map(|name| squashed(name));
        let mut teams = roster.people.iter().filter_map(|person| person.team.as_ref());
        teams.find(|team| seat.student.team.is_none() && own.contains(&squashed(team))).cloned()
    };
    // A team's id in Moodle could equal a student's, so teams are told by their names first.
    let teams: Vec<(String, Seat)> = seats
        .extract_if(.., |seat| team_of(seat).is_some())
        .filter_map(|seat| Some((team_of(&seat)?, seat)))
        .collect();
    let seeker = |seat: &Seat| {
        let told = assignment.students.iter().find(|(_, own)| own.hand_in.as_ref() == Some(&seat.student.id));
        let keys = told.map_or(seat.keys.clone(), |(key, _)| vec![key.get_ref().clone()]);
        Seeker { system_id: seat.system_id.clone(), keys, name: seat.student.name.clone() }
    };
    let comparable = |person: &Person| match is_same_system {
        true => person.clone(),
        false => Person {
            download_id: None,
            keys: person.keys.iter().chain(&person.download_id).cloned().collect(),
            ..person.clone()
        },
    };
    let found = pair_up(
        &Vec::from_iter(seats.iter().map(seeker)),
        &Vec::from_iter(roster.people.iter().map(comparable)),
    );
    let list = roster.path.file_name().unwrap_or_default().display();
    for (seat, found) in seats.iter_mut().zip(&found) {
        match found {
            Ok(at) => seat.take_from(&roster.people[*at], roster),
            Err(unsure) if unsure.is_empty() => {
                seat.student.flags.push(format!("matches nobody in {list}"));
                // It may be a team's, whose id would be someone else's in an upload.
                seat.student.in_download.take_if(|_| seat.system_id.is_some());
            }
            Err(unsure) => {
                let ids = Vec::from_iter(unsure.iter().map(|&at| roster.people[at].id())).join(" or ");
                seat.student
                    .flags
                    .push(format!("could be {ids} in {list}; say which with `hand_in` in assignment.toml"));
            }
        }
    }
    let handed_in: Vec<(&str, usize)> = seats
        .iter()
        .zip(&found)
        .filter_map(|(seat, found)| {
            Some((roster.people[*found.as_ref().ok()?].team.as_deref()?, seat.hand_in?))
        })
        .chain(teams.iter().filter_map(|(team, seat)| Some((&**team, seat.hand_in?))))
        .collect();
    for (at, person) in roster.people.iter().enumerate().filter(|(at, _)| !found.contains(&Ok(*at))) {
        let mut seat =
            Seat { student: Student { id: person.id().into(), ..Student::default() }, ..Seat::default() };
        seat.take_from(person, roster);
        let mut of_team: Vec<usize> =
            handed_in.iter().filter(|it| Some(it.0) == person.team.as_deref()).map(|it| it.1).collect();
        of_team.dedup();
        let may_be_theirs = found.iter().any(|it| it.as_ref().is_err_and(|unsure| unsure.contains(&at)));
        match of_team[..] {
            [only] => seat.hand_in = Some(only),
            [] if !may_be_theirs && seat.time.is_some() => {
                let flag =
                    format!("{list} has a time for their hand-in, and the download has no files of theirs");
                // A course system has seen a hand-in. A teacher's own list may only be out of date.
                if roster.system.is_some() { seat.doubt(&flag) } else { seat.student.flags.push(flag) }
            }
            [] if !may_be_theirs => {}
            [] => seat.doubt("a hand-in with this name could be theirs or someone else's"),
            _ => seat.doubt("their team has several hand-ins, and none is their own"),
        }
        if let Some((_, team)) = teams.iter().find(|(_, team)| team.hand_in == seat.hand_in) {
            seat.student.in_download = team
                .student
                .in_download
                .clone()
                .filter(|_| roster.course_system().is_some_and(|it| it.teams_use_a_members_id()));
        }
        seats.push(seat);
    }
    // A team whose members all handed in on their own still has its files accounted for.
    let is_unseated = |team: &Seat| !seats.iter().any(|seat| seat.hand_in == team.hand_in);
    let unseated: Vec<Seat> = teams.into_iter().map(|(_, seat)| seat).filter(is_unseated).collect();
    seats.extend(unseated);
}

impl Seat {
    fn doubt(&mut self, flag: &str) {
        self.is_unclear = true;
        self.student.flags.push(flag.into());
    }

    fn take_from(&mut self, person: &Person, roster: &Roster) {
        let student = &mut self.student;
        if !person.name.is_empty() {
            student.name.clone_from(&person.name);
        }
        student.roster_id = student.roster_id.take().or(person.keys.first().cloned());
        student.team = student.team.take().or(person.team.clone());
        student.sheet_row = student.sheet_row.or(roster.is_filled_in.then_some(person.row));
        self.keys.extend(person.keys.iter().chain(&person.download_id).cloned());
        match &person.time {
            Some(Ok(time)) => self.time = Some(*time),
            Some(Err(cause)) => {
                student.flags.push(format!("the time of the hand-in cannot be read: {cause}"))
            }
            None => {}
        }
    }
}

fn apply_exceptions(seats: &mut [Seat], assignment: &Assignment) -> Result<()> {
    // A team's entry comes first, so that a member's own can replace it.
    let is_team = |key: &str| seats.iter().any(|seat| seat.student.team.as_deref() == Some(key));
    let (of_teams, of_people): (Vec<_>, Vec<_>) =
        assignment.students.iter().partition(|(key, _)| is_team(key.get_ref()));
    for (key, exception) in of_teams {
        let members = seats.iter_mut().filter(|seat| seat.student.team.as_ref() == Some(key.get_ref()));
        members.for_each(|seat| seat.exception = exception.clone());
    }
    for (key, exception) in of_people {
        let wanted: String =
            unicode_normalization::UnicodeNormalization::nfc(key.get_ref().as_str()).collect();
        let tests: [&dyn Fn(&Seat) -> bool; 3] = [
            &|seat| seat.student.id == wanted,
            &|seat| seat.keys.iter().any(|key| key.eq_ignore_ascii_case(&wanted)),
            &|seat| squashed(&seat.student.name) == squashed(&wanted),
        ];
        let mut found =
            tests.iter().map(|fits| Vec::from_iter((0..seats.len()).filter(|&at| fits(&seats[at]))));
        match found.find(|found| !found.is_empty()).as_deref() {
            Some(&[at]) => seats[at].exception = exception.clone(),
            Some(_) => {
                return Err(assignment
                    .blame(key, format!("several students are `{key}`"))
                    .help("use the id"));
            }
            None => {
                // A number that is nearly the same is another student's, so none is suggested.
                let names = seats.iter().flat_map(|seat| [&*seat.student.id, &*seat.student.name]);
                let help = match closest(&wanted, names).filter(|_| !wanted.contains(char::is_numeric)) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => {
                        "--dry-run without this entry lists the students; a roster's ids need --roster".into()
                    }
                };
                return Err(assignment.blame(key, format!("no student is `{key}`")).help(help));
            }
        }
    }
    Ok(())
}
