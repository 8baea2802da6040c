//! Ways to build and start programs sooner, none of which may change a verdict.
//!
//! Each rests on something made once for a toolchain. Making that costs more than one program
//! saves, so it is made only where several will use it.

use super::entry;
use super::source::Source;
use crate::store::{Digest, Memo, Shelf, Store};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Names the shortcuts to switch off, or `all`.
const SWITCH: &str = "GRADE_PLAIN";
/// Programs in one batch that make a header worth precompiling.
const WORTHWHILE: usize = 4;
/// So many programs start with this that it is always worth it.
const ALL_HEADERS: &str = "#include <bits/stdc++.h>\n";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shortcut {
    /// Precompiled headers.
    Headers,
    /// A quicker linker, and flags that make the compiler itself start sooner.
    Flags,
    /// The JVM's class-data archive.
    Archive,
}

#[derive(Default)]
pub struct Shortcuts {
    state: Mutex<State>,
    found: Memo<Digest, Option<PathBuf>>,
}

#[derive(Default)]
struct State {
    /// By language, and by the text that is made from.
    wanted: HashSet<(String, String)>,
    /// Nothing while it is being made, or if that failed.
    made: HashMap<Digest, Option<PathBuf>>,
    /// Languages in which a quick compile failed where the plain one worked.
    distrusted: HashSet<String>,
}

impl Shortcuts {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn allows(&self, shortcut: Shortcut, language: &str) -> bool {
        let (name, off) = (format!("{shortcut:?}").to_lowercase(), std::env::var(SWITCH).unwrap_or_default());
        !off.split(',').any(|word| word.trim() == name || word.trim() == "all")
            && !self.state().distrusted.contains(language)
    }

    pub fn distrust(&self, language: &str) {
        self.state().distrusted.insert(language.into());
    }

    /// Notes what a batch of programs would gain from.
    pub fn expect<'a>(&self, sources: impl Iterator<Item = &'a Source>) {
        let mut users: HashMap<(String, String), usize> = HashMap::new();
        for source in sources {
            let texts = leading_includes(source)
                .into_iter()
                .chain(source.language.archive.iter().map(|it| it.exercise.clone()));
            texts.for_each(|text| *users.entry((source.language.id.clone(), text)).or_default() += 1);
        }
        let is_worthwhile =
            |((_, text), count): &((String, String), usize)| *count >= WORTHWHILE || text == ALL_HEADERS;
        self.state().wanted.extend(users.into_iter().filter(is_worthwhile).map(|(key, _)| key));
    }

    /// The folder made from `text`, if it is there or is worth making now. Nobody waits while
    /// another thread makes it.
    pub fn get(
        &self,
        store: &Store,
        toolchain: Digest,
        (language, text): (&str, &str),
        make: impl FnOnce() -> Option<(Digest, PathBuf)>,
    ) -> Option<PathBuf> {
        let key = Digest::of(&("shortcut", toolchain, text));
        if let Some(folder) = self.found.get(key, || store.folder(store.record(Shelf::Toolchains, key)?)) {
            return Some(folder);
        }
        // Someone who judges one program again and again gains too, but never pays the first time.
        let seen = Digest::of(&("seen", key));
        let is_habit = text == ALL_HEADERS
            && store.record(Shelf::Toolchains, seen).is_some_and(|by: u32| by != std::process::id());
        let mut state = self.state();
        if let Some(made) = state.made.get(&key) {
            return made.clone();
        } else if !is_habit && !state.wanted.contains(&(language.into(), text.into())) {
            if text == ALL_HEADERS {
                store.put_record(Shelf::Toolchains, seen, &std::process::id());
            }
            return None;
        }
        state.made.insert(key, None);
        drop(state);
        let (digest, folder) = make()?;
        store.put_record(Shelf::Toolchains, key, &digest);
        self.state().made.insert(key, Some(folder.clone()));
        Some(folder)
    }
}

/// The system headers that a lone source includes before anything else, in its own order. Reading
/// exactly these first changes nothing, so a forgotten one is still missed.
pub fn leading_includes(source: &Source) -> Option<String> {
    let [only] = entry::sources(source)[..] else { return None };
    let text = str::from_utf8(&source.files[only]).ok().filter(|_| source.language.precompile.is_some())?;
    let (mut rest, mut includes) = (text.trim_start(), String::new());
    loop {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let header = line
            .trim_end()
            .strip_prefix("#include")
            .and_then(|it| it.trim_start().strip_prefix('<')?.strip_suffix('>'));
        let comment = rest
            .strip_prefix("/*")
            .and_then(|inside| inside.split_once("*/"))
            .filter(|(inside, _)| !inside.contains(['\\', '?']));
        rest = match (header, comment) {
            (Some(name), _)
                if name.chars().all(|it| it.is_ascii_alphanumeric() || "_+./".contains(it))
                    && !name.starts_with(['.', '/'])
                    && !name.contains("..") =>
            {
                includes += &format!("#include <{name}>\n");
                after
            }
            (_, Some((_, after))) => after,
            _ if line.starts_with("//") && !line.contains(['\\', '?', '\r']) => after,
            _ => return Some(includes).filter(|includes| !includes.is_empty()),
        }
        .trim_start();
    }
}
