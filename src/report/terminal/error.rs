//! An error, with the line of the file that it is about.

use super::{bold, in_colour_of};
use crate::check::Verdict;
use crate::error::{Error, ErrorLocation, Fault};
use crate::text::display::{inline, safe};
use crate::text::messages::{Locale, say};
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource};

pub fn render(error: &Error, locale: Locale) -> String {
    let label = if error.fault == Fault::Input {
        say!(locale, "label-error")
    } else {
        say!(locale, "label-judge-error")
    };

    let mut text = format!(
        "{} {}\n",
        bold(in_colour_of(Verdict::WrongAnswer, label)),
        safe(&locale.say(&error.message))
    );
    text.extend(error.place.as_deref().map(snippet));
    text.extend(
        error
            .help
            .iter()
            .map(|help| format!("{} {}\n", bold(say!(locale, "label-help")), safe(&locale.say(help)))),
    );
    text
}

fn snippet(place: &ErrorLocation) -> String {
    const LONGEST_LINE: usize = 400;
    if place.text.lines().any(|line| line.len() > LONGEST_LINE) || place.text.is_empty() {
        return format!("  at {}:{}\n", inline(&place.file), place.line());
    }
    let span = place.span.start.min(place.text.len())..place.span.end.min(place.text.len());
    let first_line = place.text.get(span.clone()).and_then(|text| text.lines().next()).map_or(0, str::len);
    let diagnostic =
        MietteDiagnostic::new("").with_label(LabeledSpan::underline(span.start..span.start + first_line));
    let report =
        miette::Report::new(diagnostic).with_source_code(NamedSource::new(&place.file, place.text.clone()));
    let (handler, mut text) =
        (GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor()), String::new());
    let _ = handler.render_report(&mut text, report.as_ref());
    safe(&text).lines().skip_while(|line| !line.contains('[')).map(|line| format!("{line}\n")).collect()
}
