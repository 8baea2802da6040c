//! Whether a guessed encoding may be why an output is wrong.

use crate::check::{Excerpt, Verdict};
use crate::judge::test_run::TestRun;
use crate::text::encoding::Reading;
use crate::text::messages::{Message, message};

/// `readings` say how the program's source, the test's answer and the unit test files were decoded.
pub fn doubt_of_encoding(test_run: &TestRun, readings: [Option<Reading>; 3]) -> Option<Message> {
    let guess = readings.into_iter().flatten().find(|reading| reading.is_guess)?;
    let is_wrong = matches!(test_run.verdict, Verdict::WrongAnswer | Verdict::PresentationError);
    let evidence = test_run.evidence.as_ref().filter(|_| is_wrong)?;
    let excerpts = Vec::from_iter(evidence.expected.iter().chain(&evidence.got));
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

fn marked_word(excerpt: &Excerpt) -> Option<&str> {
    let (line, column) = excerpt.mark?;
    let line = excerpt.lines.get(line)?;
    line[line.floor_char_boundary(column)..].split(' ').next()
}
