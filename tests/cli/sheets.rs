//! Course systems' sheets in any language, workbooks, dates and encodings.

use crate::support::*;

fn moodle_class() -> Place {
    let place = Place::with_sum();
    place
        .write("class/Mi Ra_41_assignsubmission_file/a.c", SUM_C)
        .write("assignment.toml", "deadline = 2026-09-20\nlate.penalty = 25");
    place
}

#[test]
fn a_moodle_sheet_in_any_language_is_filled_in_on_its_own_scale() {
    let place = moodle_class();
    for sheet in [
        "식별자,이름,상태,성적,최대 성적,마지막 수정됨(제출),마지막 수정됨(성적)\r\n참가자41,Mi Ra,제출,@,20.00,\"2026년 9월 21일 월요일, 오후 10:35\",-\r\n",
        "Identifiant;Nom complet;Numéro;Statut;Note;Note maximale;Modifiable;Modification (travail remis);Modification (note);Commentaires\r\n\
         Participant41;Mi Ra;7;Remis;@;20,00;Oui;lundi 21 septembre 2026, 10:35;-;\r\nTotal;;;;;20;;;;\r\n",
        "Идентификатор,Полное имя,Статус,Оценка,Максимум,Изменение (ответ),Изменение (оценка)\r\n\
         Участник41,Mi Ra,Да,@,20,\"понедельник, 21 сентября 2026, 10:35\",-\r\n",
        "ID,フルネーム,ステータス,評点,最大評点,更新日時 (提出),更新日時 (評定)\r\n参加者41,Mi Ra,済,@,20.00,2026年 09月 21日(月曜日) 10:35,-\r\n",
    ] {
        let results = graded(place.write("sheet.csv", sheet.replace('@', "")), "class --roster sheet.csv");
        assert_eq!(marks(&results), "41=75", "{sheet}");
        assert_eq!(place.read("results/upload/moodle.csv"), format!("\u{feff}{}", sheet.replace('@', "15")));
    }
}

#[test]
fn a_sheet_whose_scale_is_unknown_is_refused_with_the_cause() {
    let place = moodle_class();
    for (sheet, cause) in [
        (
            "Identifier,Name,Grade,Scale,Last modified (grade)\nParticipant 41,Mi Ra,,\"Fail\nPass\",-",
            "a scale's labels",
        ),
        ("Student,ID,Section,HW (8)\n\"Ra, Mi\",41,A,", "does not say what a full mark is"),
        ("Identifier,Name,Grade,Last modified (grade)\nParticipant 41,Mi Ra,,-", "--out-of"),
    ] {
        place.write("sheet.csv", sheet).grade("class class -p sum --roster sheet.csv").exits(2).tells(cause);
    }
    graded(&place, "class --roster sheet.csv --out-of 8");
    assert!(place.read("results/upload/moodle.csv").contains("Mi Ra,8,"));
}

#[test]
fn a_teams_number_is_never_taken_for_a_participants() {
    let place = Place::with_sum();
    place.write("class/A팀_7_assignsubmission_file/a.c", SUM_C);
    let results = graded(&place, "class");
    assert!(
        results["notes"].to_string().contains("no upload is written")
            && !place.path("results/upload").exists()
    );
    let sheet = "Tunniste,Nimi,Tila,Ryhmä,Arvosana,Enintään,Muokattu (palautus),Muokattu (arvosana)\n\
                 Osallistuja5,An,x,A팀,,20,-,-\nOsallistuja6,Bo,x,A팀,,20,-,-\nOsallistuja7,Cy,x,B팀,,20,-,-\n";
    assert_eq!(
        marks(&graded(place.write("sheet.csv", sheet), "class --roster sheet.csv")),
        "5=100 6=100 7=0"
    );
}

#[test]
fn with_no_sheet_the_scale_is_said_and_an_anonymous_download_gets_no_upload() {
    let place = moodle_class();
    place
        .grade("class class -p sum")
        .prints("the upload is out of 100")
        .prints("the deadline is Sunday, 20 September 2026, 23:59");
    graded(place.write("anonymous/anon_k3Zp9_908771_main.c", SUM_C), "anonymous --out other");
    assert!(!place.path("other/upload/canvas.csv").exists());
}

#[test]
fn an_excused_student_stays_excused() {
    let place = Place::with_sum();
    let sheet =
        "Student,ID,Section,HW (8)\r\n    Points Possible,,,10\r\nAn,1,A,@\r\nBo,2,A,EX\r\nCy,3,A,EX\r\n";
    place
        .write("class/an_1_900_a.c", SUM_C)
        .write("class/cy_3_901_a.c", SUM_C)
        .write("sheet.csv", sheet.replace('@', ""));
    assert_eq!(student(&graded(&place, "class --roster sheet.csv"), "2")["excused"], true);
    assert_eq!(place.read("results/upload/canvas.csv"), sheet.replace('@', "10"));
}

#[test]
fn a_name_is_never_part_of_a_date() {
    let place = moodle_class();
    place.write("d2l/1-9 - N01 - Ann Novak- 15 September, 2026 1135 PM - a.c", SUM_C);
    place.write("d2l/2-9 - May-Li Marsh - 21 septembre 2026 2335/a.c", SUM_C);
    let results = graded(&place, "d2l");
    assert_eq!((&*marks(&results), &results["students"][0]["name"]), ("1=100 2=75", &"Ann Novak".into()));
    place
        .write("assignment.toml", "deadline = '22 marraskuuta 2026'")
        .grade("class d2l -p sum")
        .exits(2)
        .tells("marraskuuta");
}

#[test]
fn a_workbook_may_have_its_roster_on_a_later_sheet_with_notes_and_serial_dates() {
    let (place, mut workbook) = (moodle_class(), rust_xlsxwriter::Workbook::new());
    workbook.add_worksheet().write_row(0, 0, ["Name", "Homework 1"]).unwrap();
    let sheet = workbook.add_worksheet().write_row(0, 0, ["id", "name", "submitted"]).unwrap();
    sheet
        .write_row(1, 0, ["41", "Mi Ra"])
        .unwrap()
        .write(1, 2, 46286.5)
        .unwrap()
        .write(1, 5, "asked for more time")
        .unwrap();
    sheet.write(3, 0, "checked on 3 October").unwrap();
    let results =
        graded(place.write("roster.xlsx", workbook.save_to_buffer().unwrap()), "class --roster roster.xlsx");
    assert_eq!(marks(&results), "41=75");
    assert!(
        ["`Sheet2`", "checked on 3"].iter().all(|words| results["notes"].to_string().contains(words)),
        "{results:#}"
    );
    place.write("roster.csv", "id,name,submitted\n41,Mi Ra,1/10/2026\n42,Jo,25/9/2026\n");
    assert_eq!(
        graded(&place, "class --roster roster.csv")["students"][0]["marks"][0]["handed_in"],
        "2026-10-01 00:00"
    );
}

#[test]
fn the_encoding_taken_is_said_and_can_be_overruled() {
    let place = Place::with_sum();
    place.write("class/1.c", SUM_C).write("roster.csv", b"id,name\n1,Ana Mu\xf1oz\n");
    place
        .grade("class class -p sum --roster roster.csv")
        .prints("Ana Muñoz")
        .tells("read as windows-1252: roster.csv");
    place.grade("class class -p sum --roster roster.csv --encoding cp1250").prints("Ana Muńoz");
}

#[test]
fn tests_in_a_code_page_match_the_same_text() {
    let (place, cp949) = (Place::new(), |text: &str| encoding_rs::EUC_KR.encode(text).0.into_owned());
    place.write("t/1.in", cp949("민준\r\n")).write("t/1.out", cp949("안녕 민준\r\n"));
    let greets =
        "#include <stdio.h>\nint main(void) { char s[99]; scanf(\"%s\", s); printf(\"안녕 %s\\n\", s); }";
    let prints_bytes =
        "#include <stdio.h>\nint main(void) { puts(\"\\xbe\\xc8\\xb3\\xe7 \\xb9\\xce\\xc1\\xd8\"); }";
    for (source, verdict) in [
        (cp949(greets), "AC"),
        (greets.into(), "AC"),
        (prints_bytes.into(), "AC"),
        (greets.replace("안녕", "잘가").into(), "WA"),
    ] {
        assert_verdict(&place.judge("a.c", source, "t"), verdict);
    }
}

#[test]
fn a_mark_that_a_guessed_encoding_may_have_cost_stays_open_until_the_encoding_is_named() {
    let place = Place::new();
    let prints = |text: &str| format!("#include <stdio.h>\nint main(void) {{ puts(\"{text}\"); }}");
    // In windows-1250 the first byte is `č`, and in windows-1252 it is `è`.
    place.write("t/1.in", "1\n").write("t/1.out", b"\xe8 1\n");
    place.write("class/right/main.c", prints("č 1")).write("class/wrong/main.c", prints("è 2"));
    let grade = |flags: &str| place.grade(&format!("class class -p t --json {flags}")).exits(0).json();
    let guessed = grade("");
    assert_eq!(student(&guessed, "right")["status"], "unclear");
    assert!(student(&guessed, "right")["flags"][0].as_str().unwrap().contains("--encoding"));
    assert_eq!(student(&guessed, "wrong")["score"], 0);
    assert_eq!(marks(&grade("--encoding windows-1250")), "right=100 wrong=0");
}

#[test]
fn text_in_a_code_page_that_is_also_valid_utf8_costs_no_mark_in_silence() {
    let (place, in_cp949) = (Place::new(), |text: &str| encoding_rs::EUC_KR.encode(text).0.into_owned());
    let prints = |text: &str| format!("#include <stdio.h>\nint main(void) {{ puts(\"{text}\"); }}");
    assert!(str::from_utf8(&in_cp949("짝홀")).is_ok());
    place.write("old/1.in", "2\n").write("old/1.out", in_cp949("짝\n")).test("new/1", "2\n", "짝\n");
    place.write("class/bare.c", in_cp949(&prints("짝"))).write("class/utf8.c", prints("짝"));
    place.write("class/commented.c", in_cp949(&format!("// 짝수인지 본다\n{}", prints("짝"))));
    place.write("class/wrong.c", in_cp949(&prints("홀")));
    for (problem, open) in [("old", "utf8"), ("new", "bare")] {
        let grade =
            |flags: &str| place.grade(&format!("class class -p {problem} --json {flags}")).exits(0).json();
        let guessed = grade("");
        assert_eq!(student(&guessed, open)["status"], "unclear", "{guessed:#}");
        assert!(student(&guessed, open)["flags"].to_string().contains("--encoding"));
        assert_eq!(marks(&grade("--encoding ms949")), "bare=100 commented=100 utf8=100 wrong=0");
    }
    assert_eq!(
        marks(&place.grade("class class -p new --json --encoding utf-8").json()).split(' ').next(),
        Some("bare=0")
    );
}

#[test]
fn a_name_typed_without_its_accents_is_matched_and_a_forms_timestamp_is_read() {
    let place = Place::with_sum();
    place
        .write("class/garcia_lucia.c", SUM_C)
        .write("assignment.toml", "deadline = 2026-09-20\nlate.penalty = 25");
    place.write("list.csv", "Timestamp,MSSV,Apellidos,Nombre\n9/21/2026 0:15:00,77,García,Lucía\n");
    let results = graded(&place, "class --roster list.csv");
    assert_eq!(marks(&results), "garcia_lucia=75");
    assert_eq!(results["students"][0]["roster_id"], "77");
}

#[test]
fn a_roster_in_utf16_with_no_bom_is_refused() {
    let place = Place::with_sum();
    let roster = Vec::from_iter("id,name\n1,Ana\n".encode_utf16().flat_map(u16::to_le_bytes));
    place.write("class/ana.c", SUM_C).write("roster.csv", roster);
    let run = place.grade("class class -p sum --roster roster.csv");
    assert!(run.exits(2).stderr.contains("UTF-16"), "{}", run.stderr);
}

#[test]
fn an_input_that_is_valid_utf8_is_named_if_it_is_read_in_the_stated_code_page() {
    let place = Place::new();
    place.test("t/1", "¦\n", "1\n").write("a.c", "#include <stdio.h>\nint main(void) { puts(\"1\"); }");
    let run = place.grade("a.c -p t --encoding cp949");
    assert!(run.exits(0).stderr.contains("read as CP949") && run.stderr.contains("1.in"), "{}", run.stderr);
}
