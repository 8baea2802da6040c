//! Joins hand-ins, the roster, the grade sheet and the assignment's exceptions into one list.

use super::assignment::{Assignment, StudentSettings};
use super::download::Download;
use super::hand_in::{HandIn, Member};
use super::results::Student;
use super::roster::{Identity, Person, Roster, pair_up};
use crate::class::flag::Flag;
use crate::error::Result;
use crate::text::encoding::Decoder;
use crate::text::{closest, squashed};
use jiff::civil::DateTime;
use std::collections::HashSet;

/// One row of the results, before any judging.
#[derive(Clone, Default)]
pub struct Enrolment {
    pub student: Student,
    /// The index in the download of the student's own hand-in, or of their team's.
    pub hand_in: Option<usize>,
    /// When the student handed in, according to a roster or a grade sheet.
    pub time: Option<DateTime>,
    pub settings: StudentSettings,
    /// Whether this student may have a hand-in that could not be matched to them. The teacher must decide.
    pub is_unclear: bool,
    pub(super) keys: Vec<String>,
    pub(super) system_id: Option<String>,
}

pub fn enrol(
    download: &Download,
    rosters: &[Roster],
    assignment: &Assignment,
    decoder: &Decoder,
) -> Result<Vec<Enrolment>> {
    let enrolment = |(at, hand_in): (usize, &HandIn)| {
        let (id, name) = (hand_in.id.clone(), hand_in.name.clone());
        let has_own_ids =
            !hand_in.is_from_elsewhere && download.system.is_some_and(|system| !system.ids_are_user_names());
        Enrolment {
            system_id: has_own_ids.then(|| id.clone()),
            keys: if has_own_ids {
                Vec::from_iter(hand_in.student_number.clone())
            } else {
                vec![id.clone(), name.clone()]
            },
            student: Student {
                in_download: (!hand_in.is_from_elsewhere)
                    .then(|| (id.clone(), hand_in.feedback_file_name.clone())),
                id,
                name,
                ..Student::default()
            },
            hand_in: Some(at),
            ..Enrolment::default()
        }
    };
    let members = download.served.iter().flat_map(|served| &served.members);
    let mut enrolments = Vec::from_iter(members.map(|member| {
        let id = member.hand_in();
        Enrolment {
            hand_in: download.hand_ins.iter().position(|hand_in| hand_in.id == id),
            ..Enrolment::of(member)
        }
    }));
    let of_members = HashSet::<usize>::from_iter(enrolments.iter().filter_map(|enrolment| enrolment.hand_in));
    enrolments.extend(
        download.hand_ins.iter().enumerate().filter(|(at, _)| !of_members.contains(at)).map(enrolment),
    );
    for roster in rosters {
        let is_same_system = roster
            .course_system()
            .zip(download.system)
            .is_some_and(|(ours, theirs)| ours.name() == theirs.name());
        join(&mut enrolments, roster, assignment, is_same_system);
    }
    flag_misread_names(&mut enrolments, decoder);
    let mut taken = HashSet::new();
    for enrolment in &mut enrolments {
        let base = enrolment.student.id.clone();
        let mut forms = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base} ({number})")));
        enrolment.student.id = forms.find(|id| taken.insert(id.clone())).unwrap_or_default();
    }
    apply_settings(&mut enrolments, assignment)?;
    for (id, decision) in download.served.iter().flat_map(|served| &served.decisions.students) {
        if let Some(enrolment) = enrolments.iter_mut().find(|enrolment| enrolment.student.id == *id) {
            enrolment.settings.add(&decision.as_settings());
        }
    }
    Ok(enrolments)
}

fn join(enrolments: &mut Vec<Enrolment>, roster: &Roster, assignment: &Assignment, is_same_system: bool) {
    let team_of = |enrolment: &Enrolment| {
        let own = [&enrolment.student.name, &enrolment.student.id].map(|name| squashed(name));
        let mut teams = roster.people.iter().filter_map(|person| person.team.as_ref());
        let is_unknown = enrolment.student.team.is_none() && enrolment.student.roster_id.is_none();
        teams.find(|team| is_unknown && own.contains(&squashed(team))).cloned()
    };
    // A team's id in Moodle could equal a student's id, so teams' hand-ins are picked out by name first.
    let teams: Vec<(String, Enrolment)> = enrolments
        .extract_if(.., |enrolment| team_of(enrolment).is_some())
        .filter_map(|enrolment| Some((team_of(&enrolment)?, enrolment)))
        .collect();
    let identity = |enrolment: &Enrolment| {
        let told =
            assignment.students.iter().find(|(_, own)| own.hand_in.as_ref() == Some(&enrolment.student.id));
        let keys = told.map_or(enrolment.keys.clone(), |(key, _)| vec![key.get_ref().clone()]);
        Identity { system_id: enrolment.system_id.clone(), keys, name: enrolment.student.name.clone() }
    };
    let comparable = |person: &Person| match is_same_system {
        true => person.clone(),
        false => Person {
            download_id: None,
            keys: person.keys.iter().chain(&person.download_id).cloned().collect(),
            ..person.clone()
        },
    };
    let everyone = Vec::from_iter(roster.people.iter().chain(&roster.staff).map(comparable));
    let pair =
        |enrolments: &[Enrolment], people| pair_up(&Vec::from_iter(enrolments.iter().map(identity)), people);
    // Teachers and assistants try their own assignments, and get no mark.
    let mut is_staff =
        pair(enrolments, &everyone).into_iter().map(|found| found.is_ok_and(|at| at >= roster.people.len()));
    enrolments.retain(|_| is_staff.next() != Some(true));
    let found = pair(enrolments, &everyone[..roster.people.len()]);
    let list = roster.path.file_name().unwrap_or_default().display().to_string();
    for (enrolment, found) in enrolments.iter_mut().zip(&found) {
        match found {
            Ok(at) => {
                let person = &roster.people[*at];
                // A hand-in from outside the course system gets the id that its author has in that system.
                if is_same_system && enrolment.student.in_download.is_none() && enrolment.system_id.is_none()
                {
                    enrolment.student.id = person.id().into();
                }
                enrolment.take_from(person, roster)
            }
            Err(unsure) if unsure.is_empty() => {
                enrolment.student.flags.push(Flag::MatchesNobody { list: list.clone() });
                // The hand-in may be a team's. Its id could then name another student, so it is not uploaded.
                enrolment.student.in_download.take_if(|_| enrolment.system_id.is_some());
            }
            Err(unsure) => {
                let ids = unsure.iter().map(|&at| roster.people[at].id().into()).collect();
                enrolment.student.flags.push(Flag::MatchesSeveral { list: list.clone(), ids });
            }
        }
    }
    let handed_in: Vec<(&str, usize)> = enrolments
        .iter()
        .zip(&found)
        .filter_map(|(enrolment, found)| {
            Some((roster.people[*found.as_ref().ok()?].team.as_deref()?, enrolment.hand_in?))
        })
        .chain(teams.iter().filter_map(|(team, enrolment)| Some((&**team, enrolment.hand_in?))))
        .collect();
    for (at, person) in roster.people.iter().enumerate().filter(|(at, _)| !found.contains(&Ok(*at))) {
        let mut enrolment = Enrolment {
            student: Student { id: person.id().into(), ..Student::default() },
            ..Enrolment::default()
        };
        enrolment.take_from(person, roster);
        let mut of_team: Vec<usize> = handed_in
            .iter()
            .filter(|(team, _)| Some(*team) == person.team.as_deref())
            .map(|(_, hand_in)| *hand_in)
            .collect();
        of_team.dedup();
        let may_be_theirs =
            found.iter().any(|pairing| pairing.as_ref().is_err_and(|unsure| unsure.contains(&at)));
        match of_team[..] {
            [only] => enrolment.hand_in = Some(only),
            [] if !may_be_theirs && enrolment.time.is_some() => {
                let flag = Flag::TimeWithoutFiles { list: list.clone() };
                // A time in a course system's sheet proves that there was a hand-in, so the mark stays open.
                // A teacher's own list may only be out of date.
                if roster.system.is_some() {
                    enrolment.doubt(flag)
                } else {
                    enrolment.student.flags.push(flag)
                }
            }
            [] if !may_be_theirs => {}
            [] => enrolment.doubt(Flag::MayHaveHandedIn),
            _ => enrolment.doubt(Flag::TeamHasSeveralHandIns),
        }
        if let Some((_, team)) = teams.iter().find(|(_, team)| team.hand_in == enrolment.hand_in) {
            enrolment.student.in_download = team
                .student
                .in_download
                .clone()
                .filter(|_| roster.course_system().is_some_and(|system| system.teams_use_a_members_id()));
        }
        enrolments.push(enrolment);
    }
    // A team whose members all handed in on their own still has its files accounted for.
    let is_unlisted =
        |team: &Enrolment| !enrolments.iter().any(|enrolment| enrolment.hand_in == team.hand_in);
    let unlisted: Vec<Enrolment> =
        teams.into_iter().map(|(_, enrolment)| enrolment).filter(is_unlisted).collect();
    enrolments.extend(unlisted);
}

impl Enrolment {
    /// The author of the only hand-in.
    pub fn lone(settings: StudentSettings) -> Enrolment {
        Enrolment { hand_in: Some(0), settings, ..Enrolment::default() }
    }

    /// A student of the server's course, before any hand-in.
    pub fn of(member: &Member) -> Enrolment {
        let Member { id, name, team } = member.clone();
        let student =
            Student { id: id.clone(), name, team, roster_id: Some(id.clone()), ..Student::default() };
        Enrolment { student, keys: vec![id], ..Enrolment::default() }
    }

    fn doubt(&mut self, flag: Flag) {
        self.is_unclear = true;
        self.student.flags.push(flag);
    }

    fn take_from(&mut self, person: &Person, roster: &Roster) {
        let student = &mut self.student;
        if !person.name.is_empty() {
            student.name.clone_from(&person.name);
        }
        student.roster_id = student.roster_id.take().or(person.keys.first().cloned());
        student.team = student.team.take().or(person.team.clone());
        student.sheet_row = student.sheet_row.or(roster.receives_marks.then_some(person.row));
        self.keys.extend(person.keys.iter().chain(&person.download_id).cloned());
        match &person.time {
            Some(Ok(time)) => self.time = Some(*time),
            Some(Err(cause)) => student.flags.push(Flag::UnreadableTime { cause: cause.clone() }),
            None => {}
        }
    }
}

/// Flags unmatched hand-ins that a wrongly guessed encoding could explain. A wrong guess spoils only the
/// letters outside ASCII, in the hand-in's name or in the roster.
fn flag_misread_names(enrolments: &mut [Enrolment], decoder: &Decoder) {
    let guesses = decoder.guesses();
    if guesses.is_empty() {
        return;
    }
    let seems_absent =
        |enrolment: &Enrolment| enrolment.hand_in.is_none() && !enrolment.student.label().is_ascii();
    let is_anyone_absent = enrolments.iter().any(seems_absent);
    let may_be_misread = |Enrolment { student, .. }: &Enrolment| {
        let matches_nobody = student.flags.iter().any(|flag| matches!(flag, Flag::MatchesNobody { .. }));
        matches_nobody && (is_anyone_absent || !student.label().is_ascii())
    };
    if !enrolments.iter().any(may_be_misread) {
        return;
    }
    for enrolment in enrolments {
        let flag = Flag::NameMayBeMisread { guesses: guesses.clone() };
        if seems_absent(enrolment) {
            // An unmatched hand-in may be this student's work, so the student gets no 0 yet.
            enrolment.doubt(flag);
        } else if may_be_misread(enrolment) {
            enrolment.student.flags.push(flag);
        }
    }
}

fn apply_settings(enrolments: &mut [Enrolment], assignment: &Assignment) -> Result<()> {
    // A team's entry comes first, so that a member's own is laid over it.
    let is_team =
        |key: &str| enrolments.iter().any(|enrolment| enrolment.student.team.as_deref() == Some(key));
    let (of_teams, of_people): (Vec<_>, Vec<_>) =
        assignment.students.iter().partition(|(key, _)| is_team(key.get_ref()));
    for (key, settings) in of_teams {
        let members =
            enrolments.iter_mut().filter(|enrolment| enrolment.student.team.as_ref() == Some(key.get_ref()));
        for enrolment in members {
            enrolment.settings = settings.clone();
        }
    }
    for (key, settings) in of_people {
        let wanted: String =
            unicode_normalization::UnicodeNormalization::nfc(key.get_ref().as_str()).collect();
        let tests: [&dyn Fn(&Enrolment) -> bool; 3] = [
            &|enrolment| enrolment.student.id == wanted,
            &|enrolment| enrolment.keys.iter().any(|key| key.eq_ignore_ascii_case(&wanted)),
            &|enrolment| squashed(&enrolment.student.name) == squashed(&wanted),
        ];
        let mut found = tests
            .iter()
            .map(|fits| Vec::from_iter((0..enrolments.len()).filter(|&at| fits(&enrolments[at]))));
        match found.find(|found| !found.is_empty()).as_deref() {
            Some(&[at]) => enrolments[at].settings.add(settings),
            Some(_) => {
                return Err(assignment
                    .blame(key, format!("several students are `{key}`"))
                    .help("use the id"));
            }
            None => {
                // Nothing is suggested for a key with digits, since a similar number is another student's.
                let names = enrolments
                    .iter()
                    .flat_map(|enrolment| [&*enrolment.student.id, &*enrolment.student.name]);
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
