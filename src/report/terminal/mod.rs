//! Text for people, with colour codes that the printer strips where they are not wanted.

pub mod checkup;
pub mod class;
pub mod error;
pub mod evidence;
pub mod hunt;
pub mod judgement;
pub mod problem;
pub mod repository;
pub mod run;
pub mod similarity;
pub mod verification;

use super::words::{self, Headline};
use crate::check::Verdict;
use crate::text::display::{inline, pad};
use anstyle::{RgbColor, Style};
use std::fmt::Display;
use unicode_width::UnicodeWidthStr;

fn styled(text: impl Display, style: Style) -> String {
    format!("{style}{text}{style:#}")
}

fn rgb(colour: u32) -> Style {
    let [_, red, green, blue] = colour.to_be_bytes();
    RgbColor(red, green, blue).on_default()
}

pub fn coloured(text: impl Display, colour: u32) -> String {
    styled(text, rgb(colour))
}

pub fn in_colour_of(verdict: Verdict, text: impl Display) -> String {
    coloured(text, words::colour(verdict))
}

pub fn bold(text: impl Display) -> String {
    styled(text, Style::new().bold())
}

pub fn dim(text: impl Display) -> String {
    styled(text, Style::new().dimmed())
}

pub fn headline(headline: &Headline) -> String {
    let style = if headline.is_bold { rgb(headline.colour).bold() } else { rgb(headline.colour) };
    format!("{}  {}", styled(inline(&headline.text), style), inline(&headline.gloss)).trim_end().into()
}

/// Lines up rows of cells, which may be styled.
pub fn table(rows: &[Vec<String>], margin: usize) -> String {
    let width = |cell: &String| anstream::adapter::strip_str(cell).to_string().width();
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |at: usize| rows.iter().filter_map(|row| row.get(at)).map(width).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).map(|(cell, room)| cell.clone() + &pad("", room - width(cell) + 2));
        format!("{:margin$}{}", "", cells.collect::<String>()).trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// What the terminal would show, with no colours.
pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}
