//! From a download and an assignment to marks, with scripted verdicts.

use super::changes;
use super::results::Student;
use super::scripted::graded;

fn marks(assignment: &str, roster: &str, files: &[(&str, &str)]) -> String {
    let (results, _) = graded(assignment, roster, files).unwrap();
    let mark = |student: &Student| {
        format!("{}={}", student.id, student.score.map_or("-".into(), |score| score.to_string()))
    };
    Vec::from_iter(results.students.iter().map(mark)).join(" ")
}

#[test]
fn a_mark_is_the_share_of_secret_tests() {
    for (assignment, letters, mark) in [
        ("", ".....", "100"),
        ("", "W....", "100"),
        ("", "..WT.", "50"),
        ("", ".RRRR", "0"),
        ("", "..J--", "-"),
        ("marking = 'all-or-nothing'", "....W", "0"),
        ("marking = 'all-or-nothing'", ".....", "100"),
        ("students.kim.score = '62,5'", "..J--", "62.5"),
    ] {
        assert_eq!(
            marks(assignment, "", &[("kim/a.c", letters)]),
            format!("kim={mark}"),
            "{assignment} {letters}"
        );
    }
}

#[test]
fn lateness_costs_a_share_for_each_period_begun() {
    for (late, handed_in, mark) in [
        ("late.penalty = 10", "2026-09-20 23:59", "75"),
        ("late.penalty = 10", "2026-09-21 00:00", "67.5"),
        ("late.penalty = 10", "2026-09-22 00:01", "60"),
        ("late = { penalty = 10, per = 'hour' }", "2026-09-21 02:30", "52.5"),
        ("late = { penalty = 10, per = 'once' }", "2026-10-21 02:30", "67.5"),
        ("late = { penalty = 10, max = 20 }", "2026-10-21 02:30", "60"),
        ("late.penalty = 60", "2026-09-23 12:00", "0"),
        ("late.penalty = 10\nstudents.kim.deadline = 2026-09-22", "2026-09-22 12:00", "75"),
        ("late.penalty = 10", "", "75"),
        ("", "2026-09-25 12:00", "75"),
    ] {
        let (assignment, roster) =
            (format!("deadline = 2026-09-20\n{late}"), format!("id,submitted\nkim,{handed_in}"));
        assert_eq!(
            marks(&assignment, &roster, &[("kim/a.c", "....W")]),
            format!("kim={mark}"),
            "{late} {handed_in}"
        );
    }
}

#[test]
fn problems_count_by_their_weights() {
    let assignment = "problems = [{ problem = 'sum', weight = 3 }, { problem = 'max', names = ['task2'] }]";
    let files =
        [("ana/sum.c", "....."), ("bo/sum.c", "...WW"), ("bo/task2.c", "....."), ("cy/other.c", ".....")];
    assert_eq!(marks(assignment, "", &files), "ana=75 bo=62.5 cy=-");
}

#[test]
fn the_latest_attempt_counts_unless_the_best_is_asked_for() {
    let files = [
        ("HW_kim_attempt_2026-09-19-10-00-00_a.c", "....."),
        ("HW_kim_attempt_2026-09-20-10-00-00_a.c", "...WW"),
    ];
    assert_eq!([marks("", "", &files), marks("attempt = 'best'", "", &files)], ["kim=50", "kim=100"]);
}

#[test]
fn each_course_systems_names_give_the_student() {
    for (path, layout, id, name) in [
        ("Mi Ra_41_assignsubmission_file/a.c", "moodle", "41", "Mi Ra"),
        ("rami_LATE_41_9001_a.c", "canvas", "41", "rami"),
        ("HW 1_mra_attempt_2026-09-19-10-00-00_a.c", "blackboard", "mra", "mra"),
        ("41-77 - Mi Ra - Sep 20, 2026 1035 PM/a.c", "brightspace", "41", "Mi Ra"),
        ("mira_sum.c", "files", "mira", "mira"),
    ] {
        let (results, _) = graded("", "", &[(path, ".....")]).unwrap();
        let student = &results.students[0];
        assert_eq!([&results.layout, &student.id, &student.name], [layout, id, name]);
    }
}

#[test]
fn a_roster_gives_everyone_a_row_and_never_guesses_between_namesakes() {
    for (roster, folder, wanted) in [
        ("id,name\n007,Mi Ra\n8,Bo", "7", "7=100 8=0"),
        ("id,name\n7,Mi Ra\n8,Bo", "Ra Mi", "Ra Mi=100 8=0"),
        ("id,name\n7,Mi Ra\n8,Mi Ra", "Mi Ra", "Mi Ra=100 7=- 8=-"),
        ("id,name,team\n7,Mi Ra,Red\n8,Bo,Red", "Red", "7=100 8=100"),
    ] {
        assert_eq!(marks("", roster, &[(&format!("{folder}/a.c"), ".....")]), wanted, "{roster}");
    }
}

#[test]
fn a_regrade_says_why_a_mark_moved() {
    let students = |assignment, letters| graded(assignment, "", &[("kim/a.c", letters)]).unwrap().0.students;
    for (assignment, letters, why) in [
        ("", ".....", "sum: the program changed"),
        ("students.kim.score = 80", "....W", "the teacher's override"),
        ("marking = 'all-or-nothing'", "....W", "the problems, weights or marking changed"),
    ] {
        assert_eq!(changes::between(&students("", "....W"), &students(assignment, letters))[0].why, why);
    }
}

#[test]
fn a_teams_extension_survives_a_members_own_entry() {
    let assignment = "deadline = 2026-09-20\nlate.penalty = 10\nstudents.owls.deadline = 2026-09-22\nstudents.kim.score = '-5'";
    let roster = "id,team,submitted\nkim,owls,2026-09-22 10:00\nlee,owls,2026-09-22 10:00";
    assert_eq!(marks(assignment, roster, &[("kim/a.c", ".....")]), "kim=95 lee=100");
}
