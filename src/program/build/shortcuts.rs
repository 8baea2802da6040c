//! Ways to compile faster. Only the plain command, which uses none of them, may reject a source.
//!
//! Most shortcuts need a folder, such as one of precompiled headers, that is made once for a toolchain.
//! That can cost more than it saves one program, so a costly folder is made only if several will use it.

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
/// So many programs start with this line that precompiling it is worthwhile in any batch.
const ALL_HEADERS: &str = "#include <bits/stdc++.h>\n";
/// The environment variable that lists the shortcuts to turn off, or says `all`.
const SWITCH: &str = "GRADE_PLAIN";

/// docs/performance.md says what each shortcut does.
#[derive(Clone, Copy, PartialEq)]
pub enum Shortcut {
    Headers,
    Flags,
    Archive,
    Fork,
    Jvm,
}

impl Shortcut {
    const BY_NAME: [(&str, Shortcut); 5] = [
        ("headers", Shortcut::Headers),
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
            *users.entry(work_id(&source.language.id, &text)).or_default() +=
                if text == ALL_HEADERS { WORTHWHILE } else { 1 };
        }
        SharedBuildWork(
            users.into_iter().filter(|(_, count)| *count >= WORTHWHILE).map(|(key, _)| key).collect(),
        )
    }

    /// Whether this source is the first to need one of the shared headers or archives,
    /// which is then crossed off.
    pub fn is_first_user(&mut self, source: &Source) -> bool {
        costly_text(source).is_some_and(|text| self.0.remove(&work_id(&source.language.id, &text)))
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
    pub folder: PathBuf,
    pub prefix: String,
    pub flags: String,
}

enum ShortcutState {
    Ready(PathBuf),
    /// The folder has not been made. `is_due` is set if it is worth making even when no batch asks for it.
    Missing {
        is_due: bool,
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
    /// Languages in which a quick compile failed where the plain one worked.
    disabled: Mutex<HashSet<String>>,
    switched_off: Vec<Shortcut>,
}

impl Shortcuts {
    pub fn new(sandbox: Arc<Sandbox>, cache: Arc<Cache>) -> Result<Self> {
        let (demand, states, made, disabled) = Default::default();
        Ok(Shortcuts {
            sandbox,
            cache,
            demand,
            states,
            made,
            disabled,
            switched_off: Shortcut::switched_off()?,
        })
    }

    pub fn expect(&self, demand: &SharedBuildWork) {
        lock(&self.demand).0.extend(&demand.0);
    }

    pub fn disable(&self, language: &str) {
        lock(&self.disabled).insert(language.into());
    }

    pub fn allows(&self, shortcut: Shortcut, toolchain: &Toolchain) -> bool {
        !self.switched_off.contains(&shortcut) && !lock(&self.disabled).contains(&toolchain.language.id)
    }

    /// Flags that choose a quicker linker, or make the compiler itself start sooner.
    pub fn flags<'a>(&self, toolchain: &'a Toolchain) -> Option<&'a str> {
        toolchain.plan.quick_flags(&toolchain.language).filter(|_| self.allows(Shortcut::Flags, toolchain))
    }

    pub fn for_compiler(&self, toolchain: &Toolchain, source: &Source) -> Option<Precompiled> {
        self.headers(toolchain, source).or_else(|| self.archive(toolchain))
    }

    fn headers(&self, toolchain: &Toolchain, source: &Source) -> Option<Precompiled> {
        let words = toolchain
            .plan
            .precompile_command(&toolchain.language)
            .ok()?
            .filter(|_| self.allows(Shortcut::Headers, toolchain))?;
        let make = |text: &str| self.make(toolchain, &words, "headers.h", text);
        let folder = match leading_testlib(source) {
            // Several programs of each problem start with `testlib.h`, so it is always worth precompiling.
            Some(testlib) => self.made_once(toolchain, testlib, || make(testlib)),
            None => {
                leading_includes(source).and_then(|text| self.if_worthwhile(toolchain, &text, || make(&text)))
            }
        }?;
        Some(Precompiled { folder, prefix: String::new(), flags: "-include {shortcut}/headers.h".into() })
    }

    fn archive(&self, toolchain: &Toolchain) -> Option<Precompiled> {
        let row =
            toolchain.language.archive.as_ref().filter(|_| self.allows(Shortcut::Archive, toolchain))?;
        let make =
            || self.make(toolchain, &toolchain.language.words(&row.make).ok()?, &row.file, &row.exercise);
        let folder = match row.always {
            true => self.made_once(toolchain, &row.exercise, make),
            false => self.if_worthwhile(toolchain, &row.exercise, make),
        }?;
        Some(Precompiled { folder, prefix: row.compile_prefix.clone(), flags: row.compile_flags.clone() })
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
        make: impl FnOnce() -> Option<(Digest, PathBuf)>,
    ) -> Option<PathBuf> {
        let key = Key::Shortcut { toolchain: toolchain.fingerprint, text };
        let state =
            self.states.get(key.digest(), || Arc::new(Mutex::new(self.look_up(key, toolchain, text))));
        let is_wanted = lock(&self.demand).0.contains(&work_id(&toolchain.language.id, text));
        match &mut *lock(&state) {
            ShortcutState::Ready(folder) => return Some(folder.clone()),
            ShortcutState::Missing { is_due: false } if !is_wanted => return None,
            ShortcutState::Claimed => return None,
            missing => *missing = ShortcutState::Claimed,
        }
        let folder = self.keep(key, make()?)?;
        *lock(&state) = ShortcutState::Ready(folder.clone());
        Some(folder)
    }

    fn look_up(&self, key: Key, toolchain: &Toolchain, text: &str) -> ShortcutState {
        if let Some(folder) = self.cached(key) {
            return ShortcutState::Ready(folder);
        } else if text != ALL_HEADERS {
            return ShortcutState::Missing { is_due: false };
        }
        // Someone who judges one program again and again gains from the header too. It is made on the second
        // miss, so that a single run never pays for it.
        let seen = Key::ShortcutWasMissed { toolchain: toolchain.fingerprint, text };
        let is_due = self.cache.record(seen) == Some(true);
        self.cache.put_record(seen, &true);
        ShortcutState::Missing { is_due }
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
