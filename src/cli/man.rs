//! `grade man`

use super::{Cli, Exit, console};
use crate::error::{Context, Result};
use crate::files::write_atomically;
use clap::{Command, CommandFactory};
use std::path::PathBuf;

/// Print the manual page, or write one for each command into a folder
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grade man | man -l -\n  grade man --out ~/.local/share/man/man1")]
pub struct Args {
    /// The folder for grade.1, grade-hunt.1 and the others
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut grade = Cli::command().disable_help_subcommand(true);
    grade.build();
    let Some(folder) = &args.out else {
        return console::print(&page(&grade)?).map(|()| Exit::Success);
    };
    for command in grade.get_subcommands().chain([&grade]) {
        let path = folder.join(format!("{}.1", command.get_display_name().unwrap_or(command.get_name())));
        write_atomically(&path, page(command)?.as_bytes()).or_unwritable(&path)?;
    }
    console::print(&format!("Wrote the pages into {}.\n", folder.display())).map(|()| Exit::Success)
}

fn page(command: &Command) -> Result<String> {
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone()).render(&mut page).or_judge("make the manual page")?;
    // `.nf` keeps the line breaks of the examples, which `man` would otherwise run together.
    Ok(String::from_utf8_lossy(&page)
        .replace(".SH EXTRA\n", ".SH NOTES\n.nf\n")
        .replace(".SH VERSION", ".fi\n.SH VERSION"))
}
