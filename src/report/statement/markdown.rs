//! A statement in Markdown, with formulas between dollar signs.

use super::math;
use pulldown_cmark::{Event, Options, Parser, html};

/// A first heading is left out, since the page has the problem's title.
pub fn to_html(text: &str) -> String {
    let text = text.trim_start_matches('\n');
    let heading = text.lines().next().filter(|line| line.starts_with("# ")).unwrap_or_default();
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let events = Parser::new_ext(&text[heading.len()..], options).map(|event| match event {
        Event::InlineMath(formula) => Event::InlineHtml(math::to_html(&formula, false).into()),
        Event::DisplayMath(formula) => Event::InlineHtml(math::to_html(&formula, true).into()),
        other => other,
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}
