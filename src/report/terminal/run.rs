//! What `grade run` says on stderr after the program's own output.

use super::judgement::long_message;
use super::{bold, dim, headline};
use crate::check::Verdict;
use crate::submit::run::RunResult;
use crate::text::display::inline;
use crate::text::messages::{Locale, say};

pub fn render(result: &RunResult, locale: Locale) -> String {
    let usage = dim(format!("{} ms  {} KB", result.time_ms, result.memory_kb));
    let mut text = match result.verdict {
        None => format!("{usage}\n"),
        Some(Verdict::CompileError) => {
            format!("{}\n", headline(&locale.verdict(Verdict::CompileError, None)))
        }
        Some(verdict) => {
            format!("{}  {usage}\n", headline(&locale.verdict(verdict, result.reason.as_ref())))
        }
    };
    text.extend(result.message.iter().map(|message| long_message(message, locale)));
    text.extend(
        result
            .hint
            .iter()
            .map(|hint| format!("\n{} {}\n", bold(say!(locale, "label-hint")), inline(&locale.say(hint)))),
    );
    text
}
