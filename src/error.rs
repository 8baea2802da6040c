//! The one error type. An error is never a verdict: it is the user's input or the judge at fault.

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
    pub message: String,
    pub help: Option<String>,
    pub place: Option<Box<ErrorLocation>>,
    /// `message` and `help` in any language, for the errors that learners often meet.
    pub catalogued: Option<Box<[Message; 2]>>,
    /// The same work may succeed on another disk.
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
    fn new(fault: Fault, message: impl Display) -> Self {
        Self {
            fault,
            message: message.to_string(),
            help: None,
            place: None,
            catalogued: None,
            is_disk_full: false,
        }
    }

    pub fn input(message: impl Display) -> Self {
        Self::new(Fault::Input, message)
    }

    pub fn judge(message: impl Display) -> Self {
        Self::new(Fault::Judge, message)
    }

    pub fn cancelled() -> Self {
        Self::judge("the work was cancelled")
    }

    pub fn catalogued(fault: Fault, message: Message, help: Message) -> Self {
        let error = Self::new(fault, &message).help(&help);
        Self { catalogued: Some([message, help].into()), ..error }
    }

    pub fn help(mut self, fix: impl Display) -> Self {
        self.catalogued = None;
        self.help = Some(fix.to_string());
        self
    }

    pub fn at(mut self, file: &Path, text: &str, span: Range<usize>) -> Self {
        let (file, text) = (file.display().to_string(), text.to_owned());
        self.place = Some(Box::new(ErrorLocation { file, text, span }));
        self
    }

    /// All the values, or else one error that tells of the first few that differ.
    pub fn gather<T>(results: Vec<Result<T>>) -> Result<Vec<T>> {
        const SHOWN: usize = 10;
        let mut errors: Vec<&Error> = results.iter().filter_map(|result| result.as_ref().err()).collect();
        errors.dedup_by_key(|error| error.message.clone());
        let [first, _, ..] = errors[..] else { return results.into_iter().collect() };
        let mut lines: Vec<String> = errors.iter().take(SHOWN).map(|error| error.message.clone()).collect();
        lines.extend((errors.len() > SHOWN).then(|| format!("and {} more", errors.len() - SHOWN)));
        Err(Error { message: lines.join("\n"), catalogued: None, ..first.clone() })
    }

    /// Says what the error happened in.
    pub fn within(mut self, subject: impl Display) -> Self {
        self.message = format!("{subject}: {}", self.message);
        self.catalogued = None;
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}:{}: ", place.file, place.line())?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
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

/// Turns a system error into ours.
pub trait Context<T> {
    /// For the judge's own work: `doing` completes "cannot …".
    fn or_judge(self, doing: impl Display) -> Result<T>;
    /// For a file that the user named.
    fn or_unreadable(self, path: &Path) -> Result<T>;
    /// For a file that the user asked for. A full disk is not their mistake.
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
            let message = format!("cannot write {}: {cause}", path.display());
            match is_disk_full(&cause) {
                true => Error::judge(message).help("free some space"),
                false => Error::input(message).help("check the path and its permissions"),
            }
        })
    }

    fn or_unreadable(self, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            let message = message!("cannot-read", path = path, cause = cause.into().to_string());
            Error::catalogued(Fault::Input, message, message!("check-permissions"))
        })
    }
}
