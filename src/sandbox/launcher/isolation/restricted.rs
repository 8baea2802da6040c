//! The restricted tier: Landlock guards the files, and seccomp closes what Landlock leaves open.

use super::{Isolation, WritableFolders};
use crate::error::{Error, Result};
use crate::sandbox::command::Role;
use crate::sandbox::os::linux::filesystem::DEVICES;
use crate::sandbox::os::linux::{drop_capabilities, seccomp, shared_task_limit};
use crate::sandbox::tier::Tier;
use crate::sandbox::view::View;
use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
};
use std::fs;
use std::path::{Path, PathBuf};

const NEWEST: ABI = ABI::V6;

/// Files that runtimes read to learn the machine's cores and memory. The rest of `/proc` would show the
/// command lines of other processes.
const MACHINE_FACTS: [&str; 6] = [
    "/proc/self",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];

pub struct Restricted {
    scratch: Box<dyn Isolation>,
    role: Role,
    view: View,
    readable: Vec<PathBuf>,
    scopes_signals: bool,
    task_limit: u64,
}

impl Restricted {
    pub fn new(scratch: Box<dyn Isolation>, role: Role) -> Result<Self> {
        let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        if strict().handle_access(AccessFs::from_all(ABI::V1)).is_err() {
            return Err(Error::judge("this kernel has no Landlock, or it is switched off"));
        }
        let scopes_signals = strict().scope(Scope::Signal).is_ok();
        let task_limit = shared_task_limit();
        seccomp::install_allow_list(Tier::Restricted, role)?;
        Ok(Self { scratch, role, view: View::default(), readable: Vec::new(), scopes_signals, task_limit })
    }

    fn restrict(&self, folders: &WritableFolders) -> Result<RulesetStatus, RulesetError> {
        let everything = AccessFs::from_all(NEWEST);
        let read = AccessFs::from_read(NEWEST);
        let readable = self.readable.iter().map(PathBuf::as_path).chain(MACHINE_FACTS.map(Path::new));
        let grants = readable
            .map(|path| (path, read))
            .chain(DEVICES.map(|device| (Path::new(device), AccessFs::ReadFile | AccessFs::WriteFile)))
            .chain([&folders.work, &folders.temporary].map(|folder| (&**folder, everything)));
        let mut ruleset =
            Ruleset::default().handle_access(everything)?.scope(Scope::from_all(NEWEST))?.create()?;
        for rule in grants.filter_map(|(path, access)| rule(path, access)) {
            ruleset = ruleset.add_rule(rule)?;
        }
        Ok(ruleset.restrict_self()?.ruleset)
    }
}

fn rule(path: &Path, access: BitFlags<AccessFs>) -> Option<PathBeneath<PathFd>> {
    Some(PathBeneath::new(PathFd::new(path).ok()?, access))
}

/// Landlock can grant access but not deny it. So a folder with a secret in it is not granted whole: each of
/// its other entries is granted instead.
fn grant_around(path: PathBuf, secrets: &[PathBuf], readable: &mut Vec<PathBuf>) {
    // A link is skipped. Its target is granted, or not, under the target's own path.
    if secrets.contains(&path) || path.symlink_metadata().map_or(true, |metadata| metadata.is_symlink()) {
        return;
    }
    if !secrets.iter().any(|secret| secret.starts_with(&path)) {
        return readable.push(path);
    }
    for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
        grant_around(entry.path(), secrets, readable);
    }
}

impl Isolation for Restricted {
    fn prepare(&mut self, view: View) -> Result<PathBuf> {
        if view != self.view {
            self.readable = view.program.iter().chain(&view.shortcut).map(|own| own.path.clone()).collect();
            for path in &view.visible {
                grant_around(path.clone(), &view.masked, &mut self.readable);
            }
            self.view = view.clone();
        }
        self.scratch.prepare(view)
    }

    fn enter(&self) -> Result<()> {
        match self.restrict(&self.folders()) {
            Ok(RulesetStatus::NotEnforced) => return Err(Error::judge("Landlock is not enforced")),
            Err(error) => return Err(Error::judge(format!("cannot apply Landlock: {error}"))),
            Ok(_) => {}
        }
        drop_capabilities()?;
        seccomp::install_restricted(self.role, self.scopes_signals)
    }

    fn folders(&self) -> WritableFolders {
        self.scratch.folders()
    }

    fn task_limit(&self) -> Option<u64> {
        Some(self.task_limit)
    }
}
