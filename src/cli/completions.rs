//! `grade completions SHELL`

use super::{Cli, Exit, console};
use crate::error::Result;
use clap::CommandFactory;
use clap_complete::Shell;

/// Print the script that lets a shell complete grade's commands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade completions bash > ~/.local/share/bash-completion/completions/grade
  grade completions zsh > ~/.zfunc/_grade
  grade completions fish > ~/.config/fish/completions/grade.fish")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "grade", &mut script);
    console::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)
}
