//! Flags: what a teacher should look at, in a class or about one student. `grade feedback` shows a hand-in's
//! flags to its author too, so the flags that can arise there are in the catalogue of translated messages.

use crate::text::count;
use crate::text::messages::{Message, message};
use serde::{Deserialize, Serialize};
use std::fmt;

/// In JSON a flag is its English text, and it is read back as a `Note`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
pub enum Flag {
    /// A note from the judge, or a warning from reading a problem.
    Note(Message),
    JudgeError(Message),

    // Whose hand-in it is. Each `list` is the file name of a roster or a sheet.
    MatchesNobody {
        list: String,
    },
    MatchesSeveral {
        list: String,
        ids: Vec<String>,
    },
    /// A name that is not ASCII has no match, and the download or the list was read in a guessed encoding.
    NameMayBeMisread {
        guesses: Vec<String>,
    },
    MayHaveHandedIn,
    TeamHasSeveralHandIns,
    TimeWithoutFiles {
        list: String,
    },
    Excused,

    // Which program counts.
    Files(Message),
    NoProgramIn {
        file: String,
        fate: Message,
    },
    UnknownOrderOfAttempts {
        cause: String,
    },
    EarlierAttemptCounts {
        problem: String,
    },
    EachIsTried {
        problem: String,
        files: Vec<String>,
    },
    /// Several programs could be meant for the problem, and they earn different marks. `marks` has each
    /// program's name and mark.
    RivalsDiffer {
        problem: String,
        marks: Vec<(String, Option<String>)>,
        is_open: bool,
    },
    MarkIsOpen {
        problem: String,
        doubt: Message,
    },
    /// Advice on how to settle an open mark. If `unused_file_for` names a problem, the teacher can also
    /// settle the mark by choosing a file for that problem.
    HowToSettle {
        unused_file_for: Option<String>,
        has_several_problems: bool,
    },

    // When it was handed in.
    Late {
        time: String,
    },
    MarkedLate,
    MarkedLateDespiteExtension,
    UnknownTime,
    UnreadableTime {
        cause: String,
    },

    // Marks by hand.
    BadManualMark {
        check: String,
        problem: String,
        fault: String,
    },
    UnusedManualMark {
        id: String,
        check: String,
        problem: String,
    },
    ManualMarksMissing {
        students: usize,
        path: String,
    },
    ManualWorkbookIsNotRead,
    /// The server has yet to judge the attempt with this number.
    NotJudgedYet {
        attempt: i64,
    },
    CommentIsNotUploaded,

    // The problems and the machine.
    NoCounterexample {
        problem: String,
    },
    HuntStopped {
        problem: String,
        cause: Message,
    },
    FailedByEveryone {
        problem: String,
        tests: String,
    },
    FailOnlyByPrompts {
        problem: String,
        students: usize,
    },
    ProblemAmongHandIns {
        folder: String,
    },
    AssignmentAmongHandIns {
        path: String,
    },
    PrivateLibraryFolder {
        variable: String,
        folder: String,
    },
}

impl Flag {
    /// Whether the flag only informs, and leaves nothing for the teacher to decide.
    pub fn is_routine(&self) -> bool {
        matches!(
            self,
            Flag::Late { .. } | Flag::MarkedLate | Flag::NoCounterexample { .. } | Flag::NotJudgedYet { .. }
        )
    }

    /// The problem whose mark the flag says is open.
    pub fn problem_left_open(&self) -> Option<&str> {
        match self {
            Flag::MarkIsOpen { problem, .. } | Flag::RivalsDiffer { problem, is_open: true, .. } => {
                Some(problem)
            }
            _ => None,
        }
    }

    pub fn message(&self) -> Message {
        let english = match self {
            Flag::Note(said) | Flag::JudgeError(said) => return said.clone(),
            Flag::Files(message) => return message.clone(),
            Flag::NoProgramIn { file, fate } => return message!("flag-file", file = file, fate = fate),
            Flag::RivalsDiffer { problem, marks, is_open } => return rivals_differ(problem, marks, *is_open),
            Flag::MarkIsOpen { problem, doubt } => {
                return message!("flag-open", problem = problem, doubt = doubt);
            }
            Flag::Late { time } => return message!("flag-late", time = time),
            Flag::UnknownTime => return message!("flag-unknown-time"),

            Flag::MatchesNobody { list } => format!("matches nobody in {list}"),
            Flag::MatchesSeveral { list, ids } => format!(
                "could be {} in {list}; say which with `hand_in` in assignment.toml",
                ids.join(" or ")
            ),
            Flag::NameMayBeMisread { guesses } => format!(
                "the name may be misread, since {} was only a guess; name the right encoding with --encoding, \
                 and for a zip from Windows its DOS page too, as in windows-1250,cp852",
                guesses.join(" or ")
            ),
            Flag::MayHaveHandedIn => "a hand-in with this name could be theirs or someone else's".into(),
            Flag::TeamHasSeveralHandIns => "their team has several hand-ins, and none is their own".into(),
            Flag::TimeWithoutFiles { list } => {
                format!("{list} has a time for their hand-in, and the download has no files of theirs")
            }
            Flag::Excused => "is excused in the sheet, so their grade there is not changed".into(),
            Flag::UnknownOrderOfAttempts { cause } => {
                format!("which attempt is the latest is not known, unless you add --attempt best: {cause}")
            }
            Flag::EarlierAttemptCounts { problem } => {
                format!("the latest attempt has no program for {problem}, so an earlier one counts")
            }
            Flag::EachIsTried { problem, files } => {
                format!("any of {} could be the program for {problem}, so each is tried", files.join(", "))
            }
            Flag::HowToSettle { unused_file_for, has_several_problems } => {
                how_to_settle(unused_file_for.as_deref(), *has_several_problems)
            }
            Flag::MarkedLate => "marked late by the course system".into(),
            Flag::MarkedLateDespiteExtension => {
                "marked late, with no timestamp to compare with the extension, so nothing is taken off".into()
            }
            Flag::UnreadableTime { cause } => format!("the time of the hand-in cannot be read: {cause}"),
            Flag::BadManualMark { check, problem, fault } => {
                format!("manual.csv, `{check}` of {problem}: {fault}")
            }
            Flag::UnusedManualMark { id, check, problem } => format!(
                "manual.csv: the points of {id} for `{check}` of {problem}, and any comment, are not used, since there is no such program or check"
            ),
            Flag::ManualMarksMissing { students, path } => format!(
                "{} unfinished: fill in `points` in {path}, and run this command again",
                count(*students, "student")
            ),
            Flag::ManualWorkbookIsNotRead => "manual.xlsx is not read; save it as manual.csv".into(),
            Flag::CommentIsNotUploaded => {
                "the sheet has another comment, which the upload keeps; empty that cell to upload the new one"
                    .into()
            }
            Flag::NoCounterexample { problem } => {
                format!("{problem}: no counterexample was found, other than the secret tests")
            }
            Flag::HuntStopped { problem, cause } => format!("hunting on {problem} stopped: {cause}"),
            Flag::FailedByEveryone { problem, tests } => format!(
                "{problem}: every program fails {tests}, and there is no reference solution to show that one could pass; check the test"
            ),
            Flag::FailOnlyByPrompts { problem, students } => format!(
                "{problem}: {} fail only by the text that asks for input; to pass them, add `ignore_prompts = true` \
                 at the top of assignment.toml, or under [checker] in problem.toml",
                count(*students, "student")
            ),
            Flag::ProblemAmongHandIns { folder } => format!("the problem {folder} lies among the hand-ins"),
            Flag::AssignmentAmongHandIns { path } => format!(
                "{path} lies among the hand-ins, so it is not obeyed; if it is yours, name it with --assignment"
            ),
            Flag::NotJudgedYet { attempt } => format!("attempt #{attempt} is not judged yet"),
            Flag::PrivateLibraryFolder { variable, folder } => format!(
                "{variable} names {folder}, which holds private files, so programs cannot use it; \
                 put the libraries in a folder of their own"
            ),
        };
        english.into()
    }
}

fn rivals_differ(problem: &str, marks: &[(String, Option<String>)], is_open: bool) -> Message {
    let earning = |(file, mark): &(String, Option<String>)| match mark {
        Some(mark) => message!("flag-earns", file = file, mark = mark),
        None => message!("flag-earns-no-mark", file = file),
    };
    let marks = Message::join(marks.iter().map(earning), ", ");
    match is_open {
        true => message!("flag-rivals-open", problem = problem, marks = marks),
        false => message!("flag-rivals-first-counts", problem = problem, marks = marks),
    }
}

/// The advice names no student, so that the report can group everyone who needs it on one line.
fn how_to_settle(unused_file_for: Option<&str>, has_several_problems: bool) -> String {
    let advice = |keys: &str| format!("to settle it, add [students.\"ID\"] with {keys} to assignment.toml");
    let Some(problem) = unused_file_for else { return advice("score = N") };
    let choose_file = advice(&format!("files.{problem:?} = \"FILE\" or score = N"));
    match has_several_problems {
        true => choose_file + ", or list the exercises that earn nothing as other_problems",
        false => choose_file,
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(formatter)
    }
}

impl From<Flag> for String {
    fn from(flag: Flag) -> String {
        flag.to_string()
    }
}

impl From<String> for Flag {
    fn from(text: String) -> Flag {
        Flag::Note(text.into())
    }
}
