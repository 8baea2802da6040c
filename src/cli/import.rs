//! `grade import FILE --out DIR` and `grade import --listen --out DIR`

use super::{Exit, console};
use crate::author::import::listen::CompanionListener;
use crate::author::import::{Imported, Importer};
use crate::error::Result;
use crate::files::UserFiles;
use crate::report::json;
use crate::text::display::inline;
use crate::text::messages::say;
use std::path::PathBuf;

/// Make problem folders from Competitive Companion, or from cph's files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade import --listen --out contest       then click the extension's button in the browser
  grade import .cph/.a.cpp_1f2e.prob --out .")]
pub struct Args {
    /// Competitive Companion's JSON, or a .prob file
    #[arg(value_name = "FILE", required_unless_present = "listen", conflicts_with = "listen")]
    files: Vec<PathBuf>,
    /// Wait for problems and contests from the browser, until interrupted
    #[arg(long)]
    listen: bool,
    /// The port on this machine [default: a free port among those that the extension sends to]
    #[arg(long, value_name = "N", requires = "listen")]
    port: Option<u16>,
    /// Where the problems' folders go
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// A program to copy into each problem's folder [default: ~/.config/grade/template.*]
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
}

pub fn run(user_files: &UserFiles, args: &Args, json: bool) -> Result<Exit> {
    let importer = Importer::new(&args.out, args.template.as_deref())?;
    if args.listen {
        let listener = CompanionListener::bind(args.port)?;
        console::tell(&(say!(console::locale(), "listening", port = listener.port().to_string()) + "\n"));
        let report = move |imported: Result<Imported>| {
            if let Err(error) = imported.and_then(|imported| print(&[imported], json)) {
                console::warn(error.to_message());
            }
        };
        return listener.serve(importer, report).map(|()| Exit::Success);
    }
    let imported =
        args.files.iter().map(|file| importer.import_file(file, user_files)).collect::<Result<Vec<_>>>()?;
    print(&Vec::from_iter(imported.into_iter().flatten()), json).map(|()| Exit::Success)
}

fn print(imported: &[Imported], json: bool) -> Result<()> {
    let line = |Imported { folder, samples, program, new, .. }: &Imported| match new {
        true => {
            let command = format!("grade {}", program.as_deref().unwrap_or("a.cpp"));
            say!(console::locale(), "imported", folder = inline(folder), count = *samples, command = command)
                + "\n"
        }
        false => say!(console::locale(), "imported-before", folder = inline(folder)) + "\n",
    };
    console::print(&if json {
        json::versioned(&serde_json::json!({"problems": imported}))
    } else {
        imported.iter().map(line).collect()
    })
}
