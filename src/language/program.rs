//! A built program, ready to run any number of times.

use super::row::Language;
use super::toolchain::Toolchain;
use crate::error::Result;
use crate::sandbox::{Command, Limits, Role};
use crate::store::Digest;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Program {
    /// Covers the source, the flags and the toolchain.
    pub key: Digest,
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) folder: PathBuf,
    /// `folder` as a run sees it.
    pub(super) inside: String,
    pub(super) main: String,
    pub(super) renamed: Option<(String, String)>,
}

impl Program {
    pub fn language(&self) -> &Arc<Language> {
        &self.toolchain.language
    }

    pub fn command(&self, role: Role, args: &[String], limits: Limits) -> Result<Command> {
        let values = [("program", vec![self.inside.clone()]), ("main", vec![self.main.clone()])];
        let mut command = self.toolchain.command(&self.language().run, &values, role, limits)?;
        command.argv.extend_from_slice(args);
        command.program = Some(self.folder.clone());
        command.links = self.language().links.clone().into_iter().collect();
        Ok(command)
    }

    /// What its author calls a lone file.
    pub fn alias(&self) -> Option<&str> {
        self.renamed.as_ref().map(|(_, real)| &**real)
    }

    /// A runtime's message, with files called what their author calls them.
    pub fn with_real_names(&self, message: &str) -> String {
        with_real_name(&message.replace(&format!("{}/", self.inside), ""), &self.renamed)
    }
}

pub fn with_real_name(message: &str, renamed: &Option<(String, String)>) -> String {
    match renamed {
        Some((staged, real)) if staged.contains('.') => message.replace(staged, real),
        _ => message.to_owned(),
    }
}
