//! Ways to compile faster. Only the plain command, which uses none of them, may reject a source.
//!
//! Most shortcuts need a folder, such as one of precompiled headers, that is made once for a toolchain.
//! That can cost more than it saves one program, so a job makes a costly folder only if several will use it.

use super::header_orders::HeaderOrder;
use super::includes::{leading_includes, leading_testlib};
use crate::cache::{Cache, Key};
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::program::source::Source;
use crate::program::toolchain::{COMPILE_LIMITS, Toolchain};
use crate::sandbox::{Role, RunOptions, Sandbox};
use crate::sync::{Memo, lock};
use crate::text::suggest;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// A precompiled header or an archive is worth making if this many programs in one batch use it.
const WORTHWHILE: usize = 4;
/// A job that has compiled this many programs without a common header is taken to have many more to come.
const MANY_MISSES: usize = 8;
/// So many programs start with this line that later commands will repay precompiling it.
const ALL_HEADERS: &str = "#include <bits/stdc++.h>\n";
const HEADER_FILE: &str = "headers.h";
/// A precompiled header fills most of the heap at which gcc starts to collect garbage, so that size is raised.
const HEADER_FLAGS: &str = "-include {shortcut}/headers.h --param ggc-min-heapsize=400000";
/// The environment variable that lists the shortcuts to turn off, or says `all`.
const SWITCH: &str = "GRADE_PLAIN";

/// docs/performance.md says what each shortcut does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shortcut {
    Headers,
    Background,
    Flags,
    Archive,
    Fork,
    Jvm,
}

impl Shortcut {
    const BY_NAME: [(&str, Shortcut); 6] = [
        ("headers", Shortcut::Headers),
        ("background", Shortcut::Background),
        ("flags", Shortcut::Flags),
        ("archive", Shortcut::Archive),
        ("fork", Shortcut::Fork),
        ("jvm", Shortcut::Jvm),
    ];

    fn switched_off() -> Result<Vec<Shortcut>> {
        let (names, mut named) = (std::env::var(SWITCH).unwrap_or_default(), Vec::new());
        for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            let meant = Vec::from_iter(
                Shortcut::BY_NAME
                    .iter()
                    .filter(|(known, _)| [known, "all"].contains(&name))
                    .map(|(_, shortcut)| *shortcut),
            );
            if meant.is_empty() {
                let known = Shortcut::BY_NAME.iter().map(|(known, _)| *known).chain(["all"]);
                return Err(
                    Error::input(format!("{SWITCH} names no shortcut `{name}`")).help(suggest(name, known))
                );
            }
            named.extend(meant);
        }
        Ok(named)
    }
}

/// The headers and archives that a batch of programs gains from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SharedBuildWork(HashSet<Digest>);

impl SharedBuildWork {
    pub fn of<'a>(sources: impl Iterator<Item = &'a Source>) -> SharedBuildWork {
        let mut users: HashMap<Digest, usize> = HashMap::new();
        for (source, text) in sources.filter_map(|source| Some((source, costly_text(source)?))) {
            *users.entry(work_id(&source.language.id, &text)).or_default() += 1;
        }
        SharedBuildWork(
            users.into_iter().filter(|(_, count)| *count >= WORTHWHILE).map(|(key, _)| key).collect(),
        )
    }

    pub fn add(&mut self, other: &SharedBuildWork) {
        self.0.extend(&other.0);
    }

    /// Whether this source is the first to need one of the shared headers or archives,
    /// which is then crossed off.
    pub fn is_first_user(&mut self, source: &Source) -> bool {
        costly_text(source).is_some_and(|text| self.0.remove(&work_id(&source.language.id, &text)))
    }
}

/// Finds the shared work among programs that come one at a time. It counts authors, so that one person's many attempts
/// do not fill the cache with headers that nobody else uses.
#[derive(Default)]
pub struct BuildTally(Mutex<HashMap<Digest, HashSet<String>>>);

impl BuildTally {
    /// Counts the source, and gives the work that it gains from, if enough authors do.
    pub fn add(&self, author: &str, source: &Source) -> SharedBuildWork {
        let id = costly_text(source).map(|text| work_id(&source.language.id, &text));
        let is_worthwhile = |id: &Digest| {
            let mut all = lock(&self.0);
            let authors = all.entry(*id).or_default();
            authors.extend((authors.len() < WORTHWHILE).then(|| author.into()));
            authors.len() >= WORTHWHILE
        };
        SharedBuildWork(id.into_iter().filter(is_worthwhile).collect())
    }
}

/// The text that the source's precompiled header or compiler archive is made from.
fn costly_text(source: &Source) -> Option<String> {
    leading_includes(source).or_else(|| Some(source.language.archive.as_ref()?.exercise.clone()))
}

fn work_id(language: &str, text: &str) -> Digest {
    Digest::of(&(language, text))
}

/// A folder that spares the compiler work, and the words to put before and after the
/// compile command so that the folder is used.
pub struct Precompiled {
    pub kind: Shortcut,
    pub folder: PathBuf,
    pub prefix: String,
    pub flags: String,
}

enum ShortcutState {
    Ready(PathBuf),
    /// The folder has not been made, and this many compiles of the job have done without it.
    Missing {
        misses: usize,
    },
    /// A thread is making the folder, or has tried and failed.
    Claimed,
}

pub struct Shortcuts {
    sandbox: Arc<Sandbox>,
    cache: Arc<Cache>,
    demand: Mutex<SharedBuildWork>,
    states: Memo<Digest, Arc<Mutex<ShortcutState>>>,
    made: Memo<Digest, Option<PathBuf>>,
    /// Each shortcut with which a compile failed where the plain one worked, with its toolchain's fingerprint.
    disabled: Mutex<HashSet<(Shortcut, Digest)>>,
    /// The common headers that this job has done without, by their cache keys.
    missed_headers: Mutex<HashMap<Digest, HeaderOrder>>,
    switched_off: Vec<Shortcut>,
}

impl Shortcuts {
    pub fn new(sandbox: Arc<Sandbox>, cache: Arc<Cache>) -> Result<Self> {
        let (demand, states, made, disabled, missed_headers) = Default::default();
        Ok(Shortcuts {
            sandbox,
            cache,
            demand,
            states,
            made,
            disabled,
            missed_headers,
            switched_off: Shortcut::switched_off()?,
        })
    }

    pub fn expect(&self, demand: &SharedBuildWork) {
        lock(&self.demand).add(demand);
    }

    pub fn disable(&self, shortcut: Shortcut, toolchain: &Toolchain) {
        lock(&self.disabled).insert((shortcut, toolchain.fingerprint));
    }

    pub fn allows(&self, shortcut: Shortcut, toolchain: &Toolchain) -> bool {
        !self.switched_off.contains(&shortcut)
            && !lock(&self.disabled).contains(&(shortcut, toolchain.fingerprint))
    }

    /// Flags that choose a quicker linker, or make the compiler itself start sooner.
    pub fn flags<'a>(&self, toolchain: &'a Toolchain) -> Option<&'a str> {
        toolchain.plan.quick_flags(&toolchain.language).filter(|_| self.allows(Shortcut::Flags, toolchain))
    }

    pub fn for_compiler(&self, toolchain: &Toolchain, source: &Source) -> Option<Precompiled> {
        self.headers(toolchain, source).or_else(|| self.archive(toolchain))
    }

    fn headers(&self, toolchain: &Toolchain, source: &Source) -> Option<Precompiled> {
        let words = toolchain.plan.precompile_command(&toolchain.language).ok()??;
        self.allows(Shortcut::Headers, toolchain).then_some(())?;
        let testlib = leading_testlib(source).map(String::from);
        let is_testlib = testlib.is_some();
        let text = testlib.or_else(|| leading_includes(source))?;
        let is_common = is_testlib || text == ALL_HEADERS;
        let make = || self.make(toolchain, &words, HEADER_FILE, &text);
        let folder = self.if_worthwhile(toolchain, &text, is_common, make);
        let key = Key::Shortcut { toolchain: toolchain.fingerprint, text: &text }.digest();
        match folder {
            None if is_common && self.allows(Shortcut::Background, toolchain) => {
                lock(&self.missed_headers).insert(key, HeaderOrder::new(toolchain, text))
            }
            _ => lock(&self.missed_headers).remove(&key),
        };
        Some(Precompiled {
            kind: Shortcut::Headers,
            folder: folder?,
            prefix: String::new(),
            flags: HEADER_FLAGS.into(),
        })
    }

    /// The common headers that this job has done without, and that nobody has made since.
    pub fn take_missed_headers(&self) -> Vec<HeaderOrder> {
        std::mem::take(&mut *lock(&self.missed_headers)).into_values().collect()
    }

    pub fn precompile(&self, toolchain: &Toolchain, text: &str) -> Option<PathBuf> {
        let words = toolchain.plan.precompile_command(&toolchain.language).ok()??;
        self.made_once(toolchain, text, || self.make(toolchain, &words, HEADER_FILE, text))
    }

    fn archive(&self, toolchain: &Toolchain) -> Option<Precompiled> {
        // A sanitizer needs libraries that an archive of the usual ones lacks.
        let is_usable =
            self.allows(Shortcut::Archive, toolchain) && !toolchain.plan.is_diagnostic(&toolchain.language);
        let row = toolchain.language.archive.as_ref().filter(|_| is_usable)?;
        let make =
            || self.make(toolchain, &toolchain.language.words(&row.make).ok()?, &row.file, &row.exercise);
        let folder = match row.always {
            true => self.made_once(toolchain, &row.exercise, make),
            false => self.if_worthwhile(toolchain, &row.exercise, false, make),
        }?;
        let (prefix, flags) = (row.compile_prefix.clone(), row.compile_flags.clone());
        Some(Precompiled { kind: Shortcut::Archive, folder, prefix, flags })
    }

    /// A cached folder that holds one support file of ours, or the result of compiling that
    /// file with `template`.
    pub fn support(
        &self,
        toolchain: &Toolchain,
        file: &str,
        text: &str,
        template: Option<&str>,
    ) -> Option<PathBuf> {
        self.made_once(toolchain, text, || match template {
            Some(template) => self.make(toolchain, &toolchain.language.words(template).ok()?, file, text),
            None => self.cache.put_files([(Path::new(file), text.as_bytes())]).ok(),
        })
    }

    /// The folder made from `text`, for a shortcut that is always worth making. Other threads wait for it.
    fn made_once(
        &self,
        toolchain: &Toolchain,
        text: &str,
        make: impl FnOnce() -> Option<(Digest, PathBuf)>,
    ) -> Option<PathBuf> {
        let key = Key::Shortcut { toolchain: toolchain.fingerprint, text };
        self.made.get(key.digest(), || self.cached(key).or_else(|| self.keep(key, make()?)))
    }

    fn cached(&self, key: Key) -> Option<PathBuf> {
        self.cache.large_folder(self.cache.record(key)?)
    }

    fn keep(&self, key: Key, (digest, folder): (Digest, PathBuf)) -> Option<PathBuf> {
        self.cache.put_record(key, &digest);
        self.cache.note_as_checked(digest, &folder);
        Some(folder)
    }

    /// The folder made from `text`, if it is there or is worth making now. Nobody waits while
    /// another thread makes it.
    fn if_worthwhile(
        &self,
        toolchain: &Toolchain,
        text: &str,
        is_common: bool,
        make: impl FnOnce() -> Option<(Digest, PathBuf)>,
    ) -> Option<PathBuf> {
        let key = Key::Shortcut { toolchain: toolchain.fingerprint, text };
        let look_up = || self.cached(key).map_or(ShortcutState::Missing { misses: 0 }, ShortcutState::Ready);
        let state = self.states.get(key.digest(), || Arc::new(Mutex::new(look_up())));
        let is_wanted = lock(&self.demand).0.contains(&work_id(&toolchain.language.id, text));
        match &mut *lock(&state) {
            ShortcutState::Ready(folder) => return Some(folder.clone()),
            ShortcutState::Missing { misses } if !is_wanted && (!is_common || *misses < MANY_MISSES) => {
                *misses += 1;
                return None;
            }
            ShortcutState::Claimed => return None,
            missing => *missing = ShortcutState::Claimed,
        }
        // Another job may have made it since this one first looked.
        let folder = self.cached(key).or_else(|| self.keep(key, make()?))?;
        *lock(&state) = ShortcutState::Ready(folder.clone());
        Some(folder)
    }

    /// Runs the command `words` on one file with this text, and caches what the command leaves in `out/`.
    fn make(
        &self,
        toolchain: &Toolchain,
        words: &[String],
        file: &str,
        text: &str,
    ) -> Option<(Digest, PathBuf)> {
        let mut command = toolchain.command_of_words(words, &[], Role::Compiler, COMPILE_LIMITS).ok()?;
        command.files = vec![(format!("out/{file}"), text.as_bytes().to_vec().into())];
        let (run, draft) =
            (self.sandbox.run(&command, RunOptions::default()).ok()?, self.cache.draft().ok()?);
        run.outcome
            .succeeded()
            .then(|| run.workdir.export("out", draft.path(), COMPILE_LIMITS.scratch).ok())??;
        self.cache.put_folder(draft).ok()
    }
}
