//! A student's feedback, as a web page, as plain text, and for hosted autograders.

mod advice;
mod block;
mod blocks;
mod failure;
pub mod hosted;

use super::html;
use crate::class::feedback::Feedback;
use crate::error::Result;
use crate::text::display::indent;
use crate::text::messages::Locale;
pub use block::Block;
pub use blocks::{files as blocks_of_files, of as blocks, opening, problem as blocks_of_problem, sum};
pub(super) use failure::of_counterexample;
pub use failure::of_own_run;
use serde_json::json;

pub fn page(feedback: &Feedback, locale: Locale) -> Result<String> {
    page_of(&feedback.title, &blocks::of(feedback, locale), locale)
}

pub(super) fn page_of(title: &str, blocks: &[Block], locale: Locale) -> Result<String> {
    let language = if locale == Locale::Ko { "ko" } else { "en" };
    html::render(include_str!("page.html"), json!({"language": language, "title": title, "blocks": blocks}))
}

pub fn text(feedback: &Feedback, locale: Locale) -> String {
    as_text(&blocks::of(feedback, locale))
}

fn as_text(blocks: &[Block]) -> String {
    let row = |[label, value]: &[String; 2]| {
        if value.is_empty() { format!("  {label}\n") } else { format!("  {label}  =  {value}\n") }
    };
    let block = |block: &Block| match block {
        Block::Title(text) | Block::Mark(text) | Block::Paragraph(text) => format!("{text}\n"),
        Block::Section(text) => format!("\n== {text} ==\n"),
        Block::Heading(text) => format!("\n{text}\n"),
        Block::Quotation(text) | Block::Code(text) => indent(text, 4),
        Block::Data([label, text]) => format!("  {label}\n{}", indent(text, 4)),
        Block::Sum(rows) => rows.iter().map(row).collect(),
        Block::List(items) => items.iter().map(|item| format!("  - {item}\n")).collect(),
        Block::Tests(tests) => tests.iter().map(|(text, _)| format!("  - {text}\n")).collect(),
    };
    blocks.iter().map(block).collect()
}
