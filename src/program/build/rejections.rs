//! Compile errors in the cache. One is kept only where nothing but the source and the toolchain can be its
//! cause, since an error that the machine caused must not outlast that cause.

use super::Builder;
use crate::cache::Key;
use crate::program::source::{Source, compiled_files};
use crate::program::syntax::Grammar;
use crate::text::messages::Message;

/// What tools print when the system has refused them something, or has ended one of their processes.
const SYSTEM_FAULTS: [&str; 14] = [
    "no such file",
    "not found",
    "permission denied",
    "temporarily unavailable",
    "too many open files",
    "input/output error",
    "no space left",
    "quota exceeded",
    "read-only file system",
    "memory",
    "killed",
    "signal",
    "terminated program",
    "internal compiler error",
];

impl Builder {
    /// Call only once the toolchain is known to work.
    pub(super) fn keep_rejection(&self, program: Key, source: &Source, message: &Message) {
        // A Makefile, a project tool or a script may use anything on the machine. Several files are also tried
        // in smaller sets, whose failures the message does not show.
        let is_one_compile = source.layout.makefile.is_none()
            && source.language.project_file.is_none()
            && Grammar::of(&source.language).is_some()
            && source.layout.optional.is_empty()
            && compiled_files(source).len() == 1;
        if let Some(said) = message.as_verbatim().filter(|said| is_one_compile && !may_blame_system(said)) {
            self.cache.put_record(Key::Rejection { program: program.digest() }, &said);
        }
    }

    pub(super) fn kept_rejection(&self, program: Key) -> Option<Message> {
        self.cache.record::<String>(Key::Rejection { program: program.digest() }).map(Message::from)
    }
}

/// The end of a long message is cut off, and may have named any cause.
fn may_blame_system(said: &str) -> bool {
    let said = said.to_lowercase();
    said.is_empty() || said.ends_with('…') || SYSTEM_FAULTS.iter().any(|fault| said.contains(fault))
}
