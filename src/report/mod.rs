//! Turns results into text and files. One file a format; nothing here judges or prints.

pub mod class;
pub mod github;
pub mod html;
pub mod json;
pub mod junit;
pub mod similarity;
pub mod statement;
pub mod student;
pub mod term;
pub mod terminal;
#[cfg(test)]
mod tests;
pub mod words;
