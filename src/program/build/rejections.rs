//! Compile errors in the cache. One is kept only where nothing but the source and the toolchain can be its
//! cause, since an error that the machine caused must not outlast that cause.

use super::Builder;
use crate::cache::Key;
use crate::program::source::Source;
use crate::text::messages::Message;

/// What tools print when the system has refused them something, or has ended one of their processes.
const SYSTEM_FAULTS: [&str; 11] = [
    "no such file",
    "not found",
    "permission denied",
    "temporarily unavailable",
    "too many open files",
    "input/output error",
    "no space left",
    "memory",
    "killed",
    "terminated program",
    "internal compiler error",
];

impl Builder {
    /// Call only once the toolchain is known to work.
    pub(super) fn keep_rejection(&self, program: Key, source: &Source, message: &Message) {
        // A Makefile or a project tool may use anything on the machine.
        let is_compiled_directly = source.layout.makefile.is_none() && source.language.project_file.is_none();
        if let Some(said) = message.as_verbatim().filter(|said| is_compiled_directly && !blames_system(said))
        {
            self.cache.put_record(Key::Rejection { program: program.digest() }, &said);
        }
    }

    pub(super) fn kept_rejection(&self, program: Key) -> Option<Message> {
        self.cache.record::<String>(Key::Rejection { program: program.digest() }).map(Message::from)
    }
}

fn blames_system(said: &str) -> bool {
    let said = said.to_lowercase();
    said.is_empty() || SYSTEM_FAULTS.iter().any(|fault| said.contains(fault))
}
