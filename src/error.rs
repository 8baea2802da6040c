//! The one error type. An error is never a verdict: either the user's input or the judge is at fault.

use crate::text::messages::{Message, message};
use std::fmt::{self, Display};
use std::io;
use std::ops::Range;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// Bad usage, or a bad problem or input file.
    Input,
    /// The machine, a toolchain or a problem's own program let us down.
    Judge,
}

#[derive(Debug, Clone)]
pub struct Error {
    pub fault: Fault,
    pub message: Message,
    /// How to mend the cause.
    pub help: Option<Message>,
    pub place: Option<Box<ErrorLocation>>,
    /// The cause was a full disk, so the same work may succeed on another disk.
    pub is_disk_full: bool,
}

/// The bytes of a text file that an error is about.
#[derive(Debug, Clone)]
pub struct ErrorLocation {
    pub file: String,
    pub text: String,
    pub span: Range<usize>,
}

impl ErrorLocation {
    pub fn line(&self) -> usize {
        let before = &self.text.as_bytes()[..self.span.start.min(self.text.len())];
        1 + before.iter().filter(|&&byte| byte == b'\n').count()
    }
}

impl Error {
    fn new(fault: Fault, message: Message) -> Self {
        Self { fault, message, help: None, place: None, is_disk_full: false }
    }

    pub fn input(message: impl Into<Message>) -> Self {
        Self::new(Fault::Input, message.into())
    }

    pub fn judge(message: impl Into<Message>) -> Self {
        Self::new(Fault::Judge, message.into())
    }

    /// For a library's error that no input should be able to cause.
    pub fn internal(cause: impl Display) -> Self {
        Self::judge(cause.to_string())
    }

    /// The error for a path that is a link to nothing, or that leads through such a link.
    pub fn of_broken_link(path: &Path) -> Option<Self> {
        let is_broken = |link: &&Path| link.is_symlink() && matches!(link.try_exists(), Ok(false));
        let link = path.ancestors().find(is_broken)?;
        let message = message!("broken-link", path = link, target = &*link.read_link().ok()?);
        Some(Self::input(message).help(message!("mend-the-link")))
    }

    /// The error for an entry that a walk beneath `root` cannot read.
    pub fn of_walk(cause: walkdir::Error, root: &Path) -> Self {
        let path = cause.path().unwrap_or(root).to_owned();
        Self::unreadable(&path, &cause.into())
    }

    fn unreadable(path: &Path, cause: &io::Error) -> Self {
        Self::of_broken_link(path).unwrap_or_else(|| {
            let message = message!("cannot-read", path = path, cause = in_words(cause));
            Self::input(message).help(message!("check-permissions"))
        })
    }

    pub fn cancelled() -> Self {
        Self::judge("the work was cancelled")
    }

    pub fn help(self, fix: impl Into<Message>) -> Self {
        Self { help: Some(fix.into()), ..self }
    }

    pub fn at(mut self, file: &Path, text: &str, span: Range<usize>) -> Self {
        let (file, text) = (file.display().to_string(), text.to_owned());
        self.place = Some(Box::new(ErrorLocation { file, text, span }));
        self
    }

    /// All the values if nothing failed. Otherwise one error that lists the first few
    /// different error messages.
    pub fn gather<T>(results: Vec<Result<T>>) -> Result<Vec<T>> {
        const SHOWN: usize = 10;
        let mut errors: Vec<&Error> = results.iter().filter_map(|result| result.as_ref().err()).collect();
        errors.dedup_by_key(|error| error.message.clone());
        let [first, _, ..] = errors[..] else { return results.into_iter().collect() };
        let shown = errors.iter().take(SHOWN).map(|error| error.message.clone());
        let rest = (errors.len() > SHOWN).then(|| message!("more-errors", count = errors.len() - SHOWN));
        Err(Error { message: Message::join(shown.chain(rest), "\n"), ..first.clone() })
    }

    /// Puts `subject`, such as the name of a file or a setting, before the error's message.
    pub fn within(self, subject: impl Display) -> Self {
        Self { message: message!("about", subject = subject.to_string(), said = self.message), ..self }
    }

    /// The place, the cause and the help, on one line.
    pub fn to_message(&self) -> Message {
        let mut whole = self.message.clone();
        if let Some(place) = &self.place {
            whole = message!("about", subject = format!("{}:{}", place.file, place.line()), said = whole);
        }
        match &self.help {
            Some(help) => message!("with-help", message = whole, help = help),
            None => whole,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_message().fmt(f)
    }
}

impl std::error::Error for Error {}

/// Turns a panic into a judge error, so that our own mistake costs only the work at hand.
pub fn catching_panics<T>(work: impl FnOnce() -> T) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|panic| {
        let said =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Error::judge(format!("grade itself has failed: {}", said.unwrap_or("a panic")))
            .help("please report this")
    })
}

pub fn is_disk_full(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

/// The system's usual complaints about a file are in the catalogue. Any other keeps its own words.
fn in_words(error: &io::Error) -> Message {
    match error.raw_os_error() {
        Some(libc::ENOENT) => message!("system-not-found"),
        Some(libc::EACCES) => message!("system-denied"),
        Some(libc::EISDIR) => message!("system-is-folder"),
        Some(libc::ENOTDIR) => message!("system-not-folder"),
        _ => error.to_string().into(),
    }
}

/// Turns a system error into ours.
pub trait Context<T> {
    /// For the judge's own work: `doing` completes "cannot …".
    fn or_judge(self, doing: impl Display) -> Result<T>;
    /// For a file that the user named.
    fn or_unreadable(self, path: &Path) -> Result<T>;
    /// For a file that the user asked us to write. A full disk counts as the judge's fault, not the user's.
    fn or_unwritable(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for Result<T, E> {
    fn or_judge(self, doing: impl Display) -> Result<T> {
        self.map_err(Into::into).map_err(|cause: io::Error| Error {
            is_disk_full: is_disk_full(&cause),
            ..Error::judge(format!("cannot {doing}: {cause}"))
        })
    }

    fn or_unwritable(self, path: &Path) -> Result<T> {
        self.map_err(Into::into).map_err(|cause: io::Error| {
            let message = message!("cannot-write", path = path, cause = in_words(&cause));
            match is_disk_full(&cause) {
                true => Error::judge(message).help(message!("free-space")),
                false => Error::input(message).help(message!("check-permissions")),
            }
        })
    }

    fn or_unreadable(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::unreadable(path, &cause.into()))
    }
}
