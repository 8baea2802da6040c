//! Ways to compile sooner, and to start a program sooner in a search. None is used in a run that counts.
//!
//! Each rests on a folder made once for a toolchain. Making that can cost more than one program
//! saves, so a costly one is made only where several will use it.

use super::compiler::LIMITS;
use super::includes::leading_includes;
use super::program::ForkServer;
use super::source::Source;
use super::toolchain::Toolchain;
use crate::sandbox::{End, Role, Sandbox, Tier, Turn};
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
/// Names the shortcuts to do without, or says `all`.
const SWITCH: &str = "GRADE_PLAIN";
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

/// A folder that lets the compiler do less, and the words around its command that make it use that.
pub struct Precompiled {
    pub folder: PathBuf,
    pub prefix: String,
    pub flags: String,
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
    essentials: Memo<Digest, Option<PathBuf>>,
    /// Languages in which a quick compile failed where the plain one worked.
    distrusted: Mutex<HashSet<String>>,
}

impl Shortcuts {
    pub fn new(sandbox: Arc<Sandbox>, store: Arc<Store>) -> Self {
        let (demand, supplies, essentials, distrusted) = Default::default();
        Shortcuts { sandbox, store, demand, supplies, essentials, distrusted }
    }

    pub fn expect(&self, demand: &Demand) {
        lock(&self.demand).0.extend(&demand.0);
    }

    pub fn distrust(&self, language: &str) {
        lock(&self.distrusted).insert(language.into());
    }

    fn allows(&self, name: &str, toolchain: &Toolchain) -> bool {
        let switched_off = std::env::var(SWITCH).unwrap_or_default();
        let is_switched_off = switched_off.split(',').any(|word| [name, "all"].contains(&word.trim()));
        !is_switched_off && !lock(&self.distrusted).contains(&toolchain.language.id)
    }

    /// A quicker linker, and flags that make the compiler itself start sooner.
    pub fn flags(&self, toolchain: &Toolchain) -> Option<String> {
        toolchain.language.quick_flags.clone().filter(|_| self.allows("flags", toolchain))
    }

    pub fn for_compiler(&self, toolchain: &Toolchain, source: &Source) -> Option<Precompiled> {
        self.headers(toolchain, source).or_else(|| self.archive(toolchain))
    }

    fn headers(&self, toolchain: &Toolchain, source: &Source) -> Option<Precompiled> {
        let template =
            toolchain.language.precompile.as_ref().filter(|_| self.allows("headers", toolchain))?;
        let text = leading_includes(source)?;
        let folder = self.supply(toolchain, &text, || self.make(toolchain, template, "headers.h", &text))?;
        Some(Precompiled { folder, prefix: String::new(), flags: "-include {shortcut}/headers.h".into() })
    }

    fn archive(&self, toolchain: &Toolchain) -> Option<Precompiled> {
        let row = toolchain.language.archive.as_ref().filter(|_| self.allows("archive", toolchain))?;
        let make = || self.make(toolchain, &row.make, &row.file, &row.exercise);
        let folder = match row.always {
            true => self.essential(toolchain, &row.exercise, make),
            false => self.supply(toolchain, &row.exercise, make),
        }?;
        Some(Precompiled { folder, prefix: row.compile_prefix.clone(), flags: row.compile_flags.clone() })
    }

    pub fn fork_server(&self, toolchain: &Toolchain) -> Option<ForkServer> {
        let language = &toolchain.language;
        let has_own_path = language.env.contains_key(PYTHON_PATH) || language.search_path().next().is_some();
        let fits = language.forks && !has_own_path && self.sandbox.tier == Tier::Full;
        (fits && self.allows("fork", toolchain)).then_some(())?;
        let variable =
            |folder: &Path| (PYTHON_PATH.into(), self.sandbox.shortcut_path(folder).display().to_string());
        // If the hook did not run first, a program could pose as the waiting interpreter.
        let folder = self.essential(toolchain, PYTHON_HOOK, || {
            let made =
                self.store.put_files([(Path::new("sitecustomize.py"), PYTHON_HOOK.as_bytes())]).ok()?;
            let mut command = toolchain.command(&language.run, &[], Role::Compiler, LIMITS).ok()?;
            command.env.push(variable(&made.1));
            command.shortcut = Some(made.1.clone());
            (self.sandbox.run(&command, Turn::default()).ok()?.outcome.end == HOOKED).then_some(made)
        })?;
        Some(ForkServer { variables: vec![variable(&folder)], folder })
    }

    /// The folder made from `text`, which is always worth making and waiting for.
    fn essential(
        &self,
        toolchain: &Toolchain,
        text: &str,
        make: impl FnOnce() -> Option<(Digest, PathBuf)>,
    ) -> Option<PathBuf> {
        let key = Digest::of(&("shortcut", toolchain.fingerprint, text));
        self.essentials.get(key, || self.cached(key).or_else(|| self.keep(key, make()?)))
    }

    fn cached(&self, key: Digest) -> Option<PathBuf> {
        self.store.large_folder(self.store.record(Shelf::Toolchains, key)?)
    }

    fn keep(&self, key: Digest, (digest, folder): (Digest, PathBuf)) -> Option<PathBuf> {
        self.store.put_record(Shelf::Toolchains, key, &digest);
        self.store.note_as_checked(digest, &folder);
        Some(folder)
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
        let folder = self.keep(key, make()?)?;
        *lock(&supply) = Supply::Ready(folder.clone());
        Some(folder)
    }

    fn look_up(&self, key: Digest, text: &str) -> Supply {
        if let Some(folder) = self.cached(key) {
            return Supply::Ready(folder);
        } else if text != ALL_HEADERS {
            return Supply::Missing { is_due: false };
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
