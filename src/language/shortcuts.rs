//! Ways to build and start programs sooner, none of which may change a verdict.
//!
//! Each rests on a folder made once for a toolchain. Making that can cost more than one program
//! saves, so a costly one is made only where several will use it.

use super::compiler::LIMITS;
use super::imports::leading_imports;
use super::includes::leading_includes;
use super::program::QuickStart;
use super::source::Source;
use super::toolchain::Toolchain;
use crate::sandbox::{End, Role, Sandbox, Tier, Turn, is_switched_off};
use crate::store::{Digest, Shelf, Store};
use crate::sync::Memo;
use crate::sync::lock;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// Programs in one batch that make a header or an archive worth making.
const WORTHWHILE: usize = 4;
/// So many programs start with this that it is always worth it.
const ALL_HEADERS: &str = "#include <bits/stdc++.h>\n";
const PYTHON_HOOK: &str = include_str!("support/sitecustomize.py");
const PYTHON_PATH: &str = "PYTHONPATH";
/// Names the modules for the hook to import.
const PYTHON_IMPORTS: &str = "GRADE_IMPORTS";
/// How the hook ends a start that has no reaper to wait for.
const HOOKED: End = End::Exited(42);

/// The headers and archives that a batch of programs gains from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Demand(HashSet<Digest>);

impl Demand {
    pub fn of<'a>(sources: impl Iterator<Item = &'a Source>) -> Demand {
        let mut users: HashMap<Digest, usize> = HashMap::new();
        for (source, text) in sources.filter_map(|source| Some((source, costly_text(source)?))) {
            *users.entry(subject(&source.language.id, &text)).or_default() +=
                if text == ALL_HEADERS { WORTHWHILE } else { 1 };
        }
        Demand(users.into_iter().filter(|(_, count)| *count >= WORTHWHILE).map(|(key, _)| key).collect())
    }

    /// Whether this source needs something that no source before it did.
    pub fn is_first_user(&mut self, source: &Source) -> bool {
        costly_text(source).is_some_and(|text| self.0.remove(&subject(&source.language.id, &text)))
    }
}

/// What the source's header or archive is made from.
fn costly_text(source: &Source) -> Option<String> {
    leading_includes(source).or_else(|| Some(source.language.archive.as_ref()?.exercise.clone()))
}

fn subject(language: &str, text: &str) -> Digest {
    Digest::of(&(language, text))
}

enum Supply {
    Ready(PathBuf),
    /// `is_due` is set if it is worth making whatever the batch.
    Missing {
        is_due: bool,
    },
    /// It is being made, or that failed.
    Claimed,
}

pub struct Shortcuts {
    sandbox: Arc<Sandbox>,
    store: Arc<Store>,
    demand: Mutex<Demand>,
    supplies: Memo<Digest, Arc<Mutex<Supply>>>,
    /// Languages in which a quick compile failed where the plain one worked.
    distrusted: Mutex<HashSet<String>>,
}

impl Shortcuts {
    pub fn new(sandbox: Arc<Sandbox>, store: Arc<Store>) -> Self {
        let (demand, supplies, distrusted) = Default::default();
        Shortcuts { sandbox, store, demand, supplies, distrusted }
    }

    pub fn expect(&self, demand: &Demand) {
        lock(&self.demand).0.extend(&demand.0);
    }

    pub fn distrust(&self, language: &str) {
        lock(&self.distrusted).insert(language.into());
    }

    fn allows(&self, name: &str, toolchain: &Toolchain) -> bool {
        !is_switched_off(name) && !lock(&self.distrusted).contains(&toolchain.language.id)
    }

    /// A quicker linker, and flags that make the compiler itself start sooner.
    pub fn flags(&self, toolchain: &Toolchain) -> Option<String> {
        toolchain.language.quick_flags.clone().filter(|_| self.allows("flags", toolchain))
    }

    /// A folder that lets the compiler do less, and the flags that make it use that.
    pub fn for_compiler(&self, toolchain: &Toolchain, source: &Source) -> Option<(PathBuf, String)> {
        let headers = || Some((self.headers(toolchain, source)?, "-include {shortcut}/headers.h".into()));
        let archive = || Some((self.archive(toolchain)?, toolchain.language.archive.clone()?.compile_flags));
        headers().or_else(archive)
    }

    fn headers(&self, toolchain: &Toolchain, source: &Source) -> Option<PathBuf> {
        let template =
            toolchain.language.precompile.as_ref().filter(|_| self.allows("headers", toolchain))?;
        let text = leading_includes(source)?;
        self.supply(toolchain, &text, || self.make(toolchain, template, "headers.h", &text))
    }

    pub fn quick_start(&self, toolchain: &Toolchain, source: &Source) -> Option<QuickStart> {
        self.sprint(toolchain).or_else(|| self.standby(toolchain, source))
    }

    fn archive(&self, toolchain: &Toolchain) -> Option<PathBuf> {
        let row = toolchain.language.archive.as_ref().filter(|_| self.allows("archive", toolchain))?;
        self.supply(toolchain, &row.exercise, || self.make(toolchain, &row.make, &row.file, &row.exercise))
    }

    fn sprint(&self, toolchain: &Toolchain) -> Option<QuickStart> {
        let (folder, row) = (self.archive(toolchain)?, toolchain.language.archive.as_ref()?);
        let place = self.sandbox.shortcut_path(&folder).display().to_string();
        let flags = shlex::split(&row.flags)?.iter().map(|flag| flag.replace("{shortcut}", &place)).collect();
        Some(QuickStart::Archive { folder, flags, record: Arc::default() })
    }

    fn standby(&self, toolchain: &Toolchain, source: &Source) -> Option<QuickStart> {
        let language = &toolchain.language;
        let fits =
            language.forks && !language.env.contains_key(PYTHON_PATH) && self.sandbox.tier == Tier::Full;
        (fits && self.allows("fork", toolchain)).then_some(())?;
        let variable =
            |folder: &Path| (PYTHON_PATH.into(), self.sandbox.shortcut_path(folder).display().to_string());
        // If the hook did not run first, a program could pose as the waiting interpreter.
        let folder = self.supply(toolchain, PYTHON_HOOK, || {
            let made =
                self.store.put_files([(Path::new("sitecustomize.py"), PYTHON_HOOK.as_bytes())]).ok()?;
            let mut command = toolchain.command(&language.run, &[], Role::Compiler, LIMITS).ok()?;
            command.env.push(variable(&made.1));
            command.shortcut = Some(made.1.clone());
            (self.sandbox.run(&command, Turn::default()).ok()?.outcome.end == HOOKED).then_some(made)
        })?;
        let imports = if self.allows("imports", toolchain) { leading_imports(source) } else { Vec::new() };
        let variables = vec![variable(&folder), (PYTHON_IMPORTS.into(), imports.join(" "))];
        Some(QuickStart::Standby { folder, variables })
    }

    /// The folder made from `text`, if it is there or is worth making now. Nobody waits while
    /// another thread makes it.
    fn supply(
        &self,
        toolchain: &Toolchain,
        text: &str,
        make: impl FnOnce() -> Option<(Digest, PathBuf)>,
    ) -> Option<PathBuf> {
        let key = Digest::of(&("shortcut", toolchain.fingerprint, text));
        let supply = self.supplies.get(key, || Arc::new(Mutex::new(self.look_up(key, text))));
        let is_wanted = lock(&self.demand).0.contains(&subject(&toolchain.language.id, text));
        match &mut *lock(&supply) {
            Supply::Ready(folder) => return Some(folder.clone()),
            Supply::Missing { is_due: false } if !is_wanted => return None,
            Supply::Claimed => return None,
            missing => *missing = Supply::Claimed,
        }
        let (digest, folder) = make()?;
        self.store.put_record(Shelf::Toolchains, key, &digest);
        self.store.note_as_checked(digest, &folder);
        *lock(&supply) = Supply::Ready(folder.clone());
        Some(folder)
    }

    fn look_up(&self, key: Digest, text: &str) -> Supply {
        if let Some(folder) =
            self.store.record(Shelf::Toolchains, key).and_then(|it| self.store.large_folder(it))
        {
            return Supply::Ready(folder);
        } else if text != ALL_HEADERS {
            return Supply::Missing { is_due: text == PYTHON_HOOK };
        }
        // Someone who judges one program again and again gains too, but never pays the first time.
        let seen = Digest::of(&("seen", key));
        let is_due = self.store.record(Shelf::Toolchains, seen) == Some(true);
        self.store.put_record(Shelf::Toolchains, seen, &true);
        Supply::Missing { is_due }
    }

    /// What a command of the row's leaves in `out/`, from one file with this text.
    fn make(
        &self,
        toolchain: &Toolchain,
        template: &str,
        file: &str,
        text: &str,
    ) -> Option<(Digest, PathBuf)> {
        let mut command = toolchain.command(template, &[], Role::Compiler, LIMITS).ok()?;
        command.files = vec![(format!("out/{file}"), text.as_bytes().to_vec().into())];
        let (run, draft) = (self.sandbox.run(&command, Turn::default()).ok()?, self.store.draft().ok()?);
        run.outcome.succeeded().then(|| run.workdir.export("out", draft.path(), LIMITS.scratch).ok())??;
        self.store.put_folder(draft).ok()
    }
}
