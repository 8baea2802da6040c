//! With `--locale ko`, a learner or a student reads Korean, and JSON stays English.

use crate::support::*;

/// The first three English words in a row, outside backquotes.
fn english_in(text: &str) -> Option<String> {
    let prose = String::from_iter(text.split('`').step_by(2));
    let words = regex_lite::Regex::new(r"\b[A-Za-z][a-z]+ [a-z]+ [a-z]+\b").unwrap();
    words.find(&prose).map(|found| found.as_str().into())
}

#[test]
fn rejections_notes_and_errors_are_in_korean() {
    needs!("python3");
    let place = Place::with_sum();
    place.grade("new counts --template function --language python3").exits(0);
    place.grade("new declared --language python3").exits(0);
    place
        .write("other.py", "def other(a):\n    return a\n")
        .write("few.py", "def count_above(a):\n    return a\n");
    place.write("right.py", SUM_PY).write("bad.txt", "1 x\n").write("no-zip.zip", "PK junk");
    place.write("tie/a.py", SUM_PY).write("tie/b.py", SUM_PY.replace("sum", "max"));
    place
        .write("extra/main.py", SUM_PY)
        .write("extra/old.py", "print(input())\n")
        .write("extra/a.rar", "Rar!");
    place.write("empty/notes.md", "notes").write("bad.json", "[1, true]");
    for line in [
        "other.py -p counts",
        "few.py -p counts",
        "right.py -p declared --stdin bad.txt",
        "few.py -p counts --stdin bad.json",
        "right.py -p sum --test nothing",
        "right.py -p sum --language klingon",
        "right.py -p ./nowhere",
        "tie -p sum",
        "extra -p sum",
        "empty -p sum",
        "no-zip.zip -p sum",
        "hunt right.py --against right.py",
        "feedback tie -p sum",
        "feedback extra -p sum",
        "show sum --starter c",
        "collection list",
        "collection remove nothing",
        "list qqqq",
        "right.py -p sum --al",
        "right.py -p sum --time-limit soon",
        "right.py -p sum --sandbox tight",
        "right.py -p sum --stdin nowhere.txt",
        "hunt",
        "doctor --language python3 --language pascal",
    ] {
        let [english, korean] = ["en", "ko"].map(|code| place.grade(&format!("{line} --locale {code}")));
        let said = |run: &Run| format!("{}{}", run.stdout, run.stderr).replace("grade collection add", "");
        assert_ne!(said(&english), said(&korean), "{line}");
        assert_eq!(english_in(&said(&korean)), None, "{line}: {}", said(&korean));
    }
}

#[test]
fn json_has_the_english_text_and_the_code_to_translate_it_by() {
    needs!("python3");
    let place = Place::new();
    place.grade("new counts --template function --language python3").exits(0);
    let judgement = place.write("a.py", "").grade("a.py -p counts --locale ko --json").json();
    assert!(
        judgement["message"]
            .as_str()
            .unwrap()
            .starts_with("There is no function `count_above`.\nExpected: def")
    );
    assert_eq!(judgement["message_code"]["values"]["first"]["id"], "build-no-function");
}
