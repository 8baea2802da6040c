//! What a person should know about how a hand-in's files were chosen.

use super::FileStatus;
use crate::text::listing;
use crate::text::messages::{Message, message};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum FileFlag {
    /// The file is empty, cannot be read, or is an archive that is not opened.
    Unusable {
        file: String,
        status: FileStatus,
    },
    TooLarge {
        file: String,
    },
    Notebook {
        file: String,
    },
    UnknownLanguage {
        file: String,
    },
    /// A file such as `answer.txt` holds a program.
    ReadsAsCode {
        file: String,
        extension: String,
    },
    /// The teacher has chosen a file that is not there.
    ChoiceIsMissing {
        file: String,
    },
    NamedAfterNoProblem {
        file: String,
    },
    AmongOtherPrograms {
        file: String,
    },
    /// Two files define the same things, and nothing says which one is meant.
    Clash {
        one: String,
        other: String,
    },
    LeftOutForClash {
        dropped: String,
        kept: String,
    },
    TooManyCandidates {
        problem: String,
        limit: usize,
        files: Vec<String>,
    },
    /// The files with the problem's name are in a language that cannot be used.
    JudgedInPlaceOf {
        judged: String,
        problem: String,
        others: Vec<String>,
    },
    Tie {
        files: Vec<String>,
    },
    HasRivals {
        judged: String,
        others: Vec<String>,
    },
    NotPartOfProgram {
        files: Vec<String>,
    },
    /// The files could not be put together, as when they are over a limit.
    Failed(Message),
}

impl FileFlag {
    pub fn message(&self) -> Message {
        match self {
            Self::Unusable { file, status } => message!("flag-file", file = file, fate = status.message()),
            Self::TooLarge { file } => message!("flag-too-large", file = file),
            Self::Notebook { file } => message!("flag-notebook", file = file),
            Self::UnknownLanguage { file } => message!("flag-unknown-language", file = file),
            Self::ReadsAsCode { file, extension } => {
                message!("flag-reads-as-code", file = file, extension = extension)
            }
            Self::ChoiceIsMissing { file } => message!("flag-choice-missing", file = file),
            Self::NamedAfterNoProblem { file } => message!("flag-no-problems-name", file = file),
            Self::AmongOtherPrograms { file } => message!("flag-among-others", file = file),
            Self::Clash { one, other } => message!("flag-clash", one = one, other = other),
            Self::LeftOutForClash { dropped, kept } => {
                message!("flag-left-out-for-clash", dropped = dropped, kept = kept)
            }
            Self::TooManyCandidates { problem, limit, files } => {
                message!("flag-too-many", limit = *limit, problem = problem, files = listing(files))
            }
            Self::JudgedInPlaceOf { judged, problem, others } => {
                message!("flag-in-place-of", judged = judged, problem = problem, others = listing(others))
            }
            Self::Tie { files } => message!("flag-tie", files = files.join(", ")),
            Self::HasRivals { judged, others } => {
                message!("flag-has-rivals", judged = judged, others = listing(others))
            }
            Self::NotPartOfProgram { files } => message!("flag-not-part", files = listing(files)),
            Self::Failed(cause) => cause.clone(),
        }
    }
}
