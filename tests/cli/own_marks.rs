//! The teacher's own word: manual marks, overrides and adjustments.

use crate::support::*;

const SHEET: &str = "results/manual.csv";

/// Two students, and 20 points to give by hand.
fn with_sheet() -> Place {
    let place = Place::with_sum();
    place.write("assignment.toml", "[[checks]]\nname = 'style'\nmanual = true\npoints = 20\n");
    place.write("class/007.py", SUM_PY).write("class/kim.py", "print(15)");
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "007=null kim=null");
    assert_eq!(student(&results, "007")["status"], "unfinished");
    assert_eq!(student(&results, "007")["marks"][0]["so_far"], 80);
    place
}

fn give(place: &Place, id: &str, cells: &str) {
    let (sheet, row) = (place.read(SHEET), format!("{id},sum,style,20,"));
    assert!(sheet.contains(&format!("{row},,")), "{sheet}");
    place.write(SHEET, sheet.replace(&format!("{row},,"), &format!("{row}{cells},")));
}

#[test]
fn manual_marks_are_read_back_and_survive_a_regrade() {
    needs!("python3");
    let place = with_sheet();
    give(&place, "007", "15,Good <names>");
    assert_eq!(marks(&graded(&place, "class")), "007=95 kim=null");
    assert!(place.read("results/feedback/007.html").contains("Good &lt;names&gt;"));
    assert!(place.read("results/feedback/kim.html").contains("not marked yet"));

    place.write("class/lee.py", SUM_PY).write("class/007.py", format!("{SUM_PY}# again"));
    let run = place.grade("class class --problem sum");
    run.prints("the program changed after it was marked").prints("2 students unfinished");
    give(&place, "lee", "0,");
    assert_eq!(marks(&graded(&place, "class")), "007=95 kim=null lee=80");

    std::fs::remove_file(place.path("class/007.py")).unwrap();
    place.grade("class class --problem sum --drop-absent").prints("the points of 007");
    assert!(place.read(SHEET).contains("15,Good <names>"));
}

#[test]
fn the_sheet_may_come_back_as_a_spreadsheet_saves_it() {
    needs!("python3");
    let place = with_sheet();
    give(&place, "007", "7.5,Très bien écrit");
    let saved = place
        .read(SHEET)
        .replace(',', ";")
        .replace("7.5", "7,5")
        .replace("007;", "7;")
        .replace("\r\n", ";mine\r\n");
    place
        .write(SHEET, encoding_rs::WINDOWS_1252.encode(saved.trim_start_matches('\u{feff}')).0)
        .write("class/lee.py", SUM_PY);
    assert_eq!(marks(&graded(&place, "class")), "007=87.5 kim=null lee=null");
    let sheet = place.read(SHEET);
    assert!(
        sheet.contains("7,5;Très bien écrit;")
            && sheet.contains("lee;")
            && sheet.matches(";mine").count() == 3,
        "{sheet}"
    );
}

#[test]
fn doubtful_points_leave_the_student_unfinished() {
    needs!("python3");
    let place = with_sheet();
    give(&place, "007", "21,");
    give(&place, "kim", "10,");
    place.write("assignment.toml", place.read("assignment.toml").replace("20", "20.5"));
    place
        .grade("class class --problem sum")
        .prints("marked out of 20 and is now worth 20.5")
        .prints("2 students unfinished");
    place.write("assignment.toml", place.read("assignment.toml").replace("20.5", "20"));
    place
        .grade("class class --problem sum")
        .prints("`21` is not a number from 0 to 20")
        .prints("1 student unfinished");
}

#[test]
fn a_sign_adjusts_a_mark_and_one_problem_can_be_overridden() {
    needs!("python3");
    let place = Place::with_sum();
    place.copy(&place.path("sum"), "more");
    for id in ["a", "b", "c", "d", "e"] {
        place.write(&format!("class/{id}/sum.py"), SUM_PY);
    }
    let settings =
        "[students]\na.score = '+5'\nb.score = +5\nc.score = -7.5\nd.scores.more = 80\ne.scores.sum = '-10'";
    place.write("assignment.toml", settings);
    assert_eq!(marks(&graded(&place, "class --problem more")), "a=55 b=55 c=42.5 d=90 e=45");
    assert!(place.read("results/feedback/a.html").contains("within 0 and 100)</td><td>+5<"));
    assert!(place.read("results/gradebook.csv").contains("the score for more is the teacher's own"));
    for (entry, words) in [("a.score = '+5%'", "no %"), ("a.scores.mroe = 1", "did you mean `more`")] {
        place.write("assignment.toml", format!("[students]\n{entry}"));
        place.grade("class class --problem sum more").exits(2).tells(words);
    }
}

#[test]
fn a_title_above_the_header_stays_when_rows_are_added() {
    needs!("python3");
    let place = with_sheet();
    let titled =
        format!("My rubric,2 off for a bad name\n{}", place.read(SHEET).trim_start_matches('\u{feff}'));
    graded(place.write(SHEET, titled).write("class/lee.py", SUM_PY), "class");
    let sheet = place.read(SHEET);
    assert!(sheet.contains("My rubric,2 off for a bad name") && sheet.contains("lee,"), "{sheet}");
}

#[test]
fn an_unclosed_quote_is_named_and_the_sheet_is_left_alone() {
    needs!("python3");
    for second_comment in ["private", "private\""] {
        let place = with_sheet();
        give(&place, "007", "15,\"nice");
        give(&place, "kim", &format!("2,{second_comment}"));
        let sheet = place.read(SHEET);
        place.grade("class class -p sum").exits(2).tells("manual.csv").tells("is not closed");
        assert_eq!(place.read(SHEET), sheet);
    }
}

#[test]
fn points_in_a_row_whose_id_and_key_came_apart_go_to_nobody() {
    needs!("python3");
    let place = with_sheet();
    give(&place, "007", "15,");
    give(&place, "kim", "2,");
    let results = graded(place.write(SHEET, place.read(SHEET).replace("007,007", "kim,kim")), "class");
    assert_eq!(marks(&results), "007=null kim=null");
    assert!(student(&results, "007")["flags"].to_string().contains("do not belong to its `key`"));
}
