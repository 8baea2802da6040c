//! What was found among one attempt's files. It is all that marking needs of those files, and can be stored.

use super::results::HandedInFile;
use crate::files::Digest;
use crate::program::Source;
use crate::program::find::{FileFlag, FileStatus, FoundProgram, Selection, WantedProblem};
use crate::text::messages::Message;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Contents {
    /// The programs that could be meant for a problem, by the problem's name.
    pub shortlists: BTreeMap<String, Shortlist>,
    pub files: Vec<FileFate>,
    /// How many files and folders nobody meant to hand in.
    pub clutter: usize,
    /// What a person should look at.
    pub flags: Vec<Message>,
    /// A problem for which no program was found may still have one in the attempt.
    pub is_unclear: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shortlist {
    /// There is at least one program. The likeliest comes first.
    pub programs: Vec<Candidate>,
    /// The second program is as likely as the first.
    pub is_tie: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Candidate {
    /// The file that stands for the program in a message.
    pub title: String,
    pub files: Vec<String>,
    pub language: String,
    pub fingerprint: String,
    /// For a course's own grader, whose results are compared across a class: the digest of each file.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub digests: BTreeMap<String, Digest>,
    /// The program itself, which is not stored.
    #[serde(skip)]
    pub source: Option<Source>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FileFate {
    #[serde(flatten)]
    pub file: HandedInFile,
    pub is_judged: bool,
    /// The file is a source that is part of no program.
    pub is_unused: bool,
}

impl Contents {
    /// `problems` are those that the selection was made for.
    pub fn of(mut selection: Selection, problems: &[WantedProblem], clutter: usize) -> Contents {
        let shortlist = |(at, likeliest): (usize, FoundProgram)| {
            let rivals = selection.rivals.remove(&at);
            let is_tie = rivals.as_ref().is_some_and(|rivals| rivals.is_tie);
            let found =
                std::iter::once(likeliest).chain(rivals.into_iter().flat_map(|rivals| rivals.programs));
            let programs = found.map(|program| Candidate::of(program, &problems[at])).collect();
            (problems[at].names[0].clone(), Shortlist { programs, is_tie })
        };
        let fate = |(path, status): (String, FileStatus)| FileFate {
            file: HandedInFile { path, fate: status.message() },
            is_judged: matches!(status, FileStatus::Judged(_)),
            is_unused: status == FileStatus::Unused,
        };
        Contents {
            shortlists: selection.programs.into_iter().map(shortlist).collect(),
            files: selection.statuses.into_iter().map(fate).collect(),
            clutter,
            flags: selection.flags.iter().map(FileFlag::message).collect(),
            is_unclear: selection.is_unclear,
        }
    }

    /// The programs that could be meant for the problem, the likeliest first.
    pub fn programs_for(&self, problem: &str) -> &[Candidate] {
        self.shortlists.get(problem).map_or(&[], |shortlist| &shortlist.programs)
    }
}

impl Candidate {
    fn of(program: FoundProgram, problem: &WantedProblem) -> Candidate {
        Candidate {
            title: program.title(),
            files: program.files,
            language: program.source.language.id.clone(),
            fingerprint: program.source.fingerprint(),
            digests: if problem.has_grader { program.source.file_digests() } else { BTreeMap::new() },
            source: Some(program.source),
        }
    }
}
