//! The parts of a student's page, which can be rendered as HTML or as plain text.

use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "kind", content = "content")]
pub enum Block {
    Title(String),
    Mark(String),
    Section(String),
    Heading(String),
    Paragraph(String),
    Quotation(String),
    Code(String),
    /// A label, and text that is meant to be copied.
    Data([String; 2]),
    Sum(Vec<[String; 2]>),
    List(Vec<String>),
    /// A line of text for each test, and whether that test passed.
    Tests(Vec<(String, bool)>),
}
