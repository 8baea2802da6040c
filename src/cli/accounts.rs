//! `grade accounts [course.toml]`

use super::options::SiteFlags;
use super::{Exit, console};
use crate::error::Result;
use crate::files::UserFiles;
use crate::files::spreadsheet::{delimited, inert};
use crate::report::json;
use crate::server::Invitation;
use serde_json::json;

/// Give sign-in codes for the server, or an API token
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade accounts > codes.csv      a code for everyone who has no password yet
  grade accounts --reset kim      for someone who has lost their password
  grade accounts --token kim      for a script")]
pub struct Args {
    #[command(flatten)]
    site: SiteFlags,
    /// Print only a new API token for this person
    #[arg(long, value_name = "ID", conflicts_with = "reset")]
    token: Option<String>,
    /// End this person's password, sessions and tokens, and print a new code
    #[arg(long, value_name = "ID")]
    reset: Option<String>,
}

pub fn run(user_files: &UserFiles, args: &Args, json: bool) -> Result<Exit> {
    let site = args.site.locate()?;
    if let Some(id) = &args.token {
        let token = site.new_token(id, user_files)?;
        console::print(&if json { json::versioned(&json!({"token": token})) } else { token + "\n" })?;
        return Ok(Exit::Success);
    }
    let invitations = match &args.reset {
        Some(id) => vec![site.reset(id, user_files)?],
        None => site.invite_all(user_files)?,
    };
    let row = |Invitation { id, name, role, code }: &Invitation| {
        vec![inert(id), inert(name), role.name().into(), code.clone()]
    };
    let rows = std::iter::once(["id", "name", "role", "code"].map(Into::into).into())
        .chain(invitations.iter().map(row));
    console::print(&if json {
        json::versioned(&json!({"accounts": invitations}))
    } else {
        delimited(rows, b',')?.replace("\r\n", "\n")
    })?;
    if invitations.is_empty() {
        console::note("everyone has a password; --reset ID gives a new code");
    }
    Ok(Exit::Success)
}
