//! How one job treats the user's files: how their bytes become text, which of them no run may read, and what
//! is already known of them.

use super::Learned;
use crate::text::encoding::Decoder;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

/// All clones of a `UserFiles` share their contents.
#[derive(Clone, Default)]
pub struct UserFiles {
    pub decoder: Arc<Decoder>,
    pub hidden: Arc<HiddenPaths>,
    pub learned: Arc<Learned>,
}

#[derive(Default)]
pub struct HiddenPaths(RwLock<BTreeSet<PathBuf>>);

impl UserFiles {
    pub fn new(decoder: Decoder) -> UserFiles {
        UserFiles { decoder: decoder.into(), ..UserFiles::default() }
    }

    /// Keeps every run from reading a path. The code that loads a problem, a hand-in or a sheet calls this
    /// itself, so that its callers cannot forget to.
    pub fn hide(&self, path: &Path) {
        self.hidden.add(path);
    }

    /// A copy whose `hide` does not affect the job. It is for files that every student has, such as starter
    /// code, which a run may need as a library.
    pub fn without_hiding(&self) -> UserFiles {
        UserFiles { hidden: Arc::default(), ..self.clone() }
    }
}

impl HiddenPaths {
    pub fn add(&self, path: &Path) {
        if let Ok(real) = path.canonicalize() {
            self.0.write().unwrap_or_else(PoisonError::into_inner).insert(real);
        }
    }

    pub fn all(&self) -> RwLockReadGuard<'_, BTreeSet<PathBuf>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}
