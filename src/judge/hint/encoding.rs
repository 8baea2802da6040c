//! Whether a guessed encoding may be why an output is wrong.

use crate::check::{Excerpt, Verdict};
use crate::judge::test_run::TestRun;
use crate::text::encoding::{Reading, may_be_utf8_by_chance};
use crate::text::messages::{Message, message};
use unicode_width::UnicodeWidthChar;

/// `readings` say how the program's source, the test's answer and the unit test files were decoded.
pub fn doubt_of_encoding(test_run: &TestRun, readings: [Option<Reading>; 3]) -> Option<Message> {
    let is_wrong = matches!(test_run.verdict, Verdict::WrongAnswer | Verdict::PresentationError);
    let evidence = test_run.evidence.as_ref().filter(|_| is_wrong)?;
    let excerpts = Vec::from_iter(evidence.expected.iter().chain(&evidence.got));
    let Some(guess) = readings.into_iter().flatten().find(|reading| reading.is_guess) else {
        let is_stated = readings.iter().any(Option::is_some);
        return (!is_stated && may_differ_by_chance(&excerpts)).then(|| message!("doubt-utf8"));
    };
    let differs_outside_ascii = match excerpts.iter().any(|excerpt| excerpt.mark.is_some()) {
        true => excerpts.iter().any(|excerpt| marked_word(excerpt).is_some_and(|word| !word.is_ascii())),
        // A checker or a unit test does not say where the difference is.
        false => {
            let said = test_run.message.as_ref().map(Message::to_string);
            excerpts.iter().flat_map(|excerpt| &excerpt.lines).chain(&said).any(|text| !text.is_ascii())
        }
    };
    differs_outside_ascii.then(|| message!("doubt-encoding", name = guess.code_page.name()))
}

/// Whether one side has East Asian text where the other has what such text in a code page looks like as
/// UTF-8.
fn may_differ_by_chance(excerpts: &[&Excerpt]) -> bool {
    let differing =
        |excerpt: &Excerpt| marked_word(excerpt).map_or_else(|| excerpt.lines.concat(), Into::into);
    let is_east_asian = |excerpt: &&Excerpt| {
        differing(excerpt).chars().any(|character| character.is_alphabetic() && character.width() == Some(2))
    };
    let is_by_chance =
        |excerpt: &&Excerpt| !differing(excerpt).is_ascii() && may_be_utf8_by_chance(&excerpt.lines.concat());
    excerpts.iter().any(is_east_asian) && excerpts.iter().any(is_by_chance)
}

fn marked_word(excerpt: &Excerpt) -> Option<&str> {
    let (line, column) = excerpt.mark?;
    let line = excerpt.lines.get(line)?;
    line[line.floor_char_boundary(column)..].split(' ').next()
}
