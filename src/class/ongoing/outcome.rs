//! What is stored of a judged attempt. These types are part of the server's data, so a stored one must stay readable.

use crate::class::contents::Contents;
use crate::class::results::{Crash, Mark};
use crate::error::Error;
use crate::files::Digest;
use crate::hunt::Counterexample;
use crate::judge::Judgement;
use crate::program::Source;
use crate::text::clip;
use crate::text::encoding::Decoder;
use serde::{Deserialize, Serialize};

const MAX_KEPT_FILES: usize = 50;
const MAX_KEPT_BYTES: usize = 512 << 10;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub(super) contents: Contents,
    /// One judgement for each program that could be meant, the likeliest first.
    pub(super) judgements: Vec<Judgement>,
    pub(super) crash: Option<Crash>,
    /// The digest of the problem as it was judged.
    pub problem: Option<Digest>,
    /// Why the judge could not even look at the files.
    pub(super) fault: Option<String>,
}

impl Outcome {
    pub fn of_fault(error: &Error) -> Outcome {
        Outcome { fault: Some(error.to_string()), ..Outcome::default() }
    }

    pub fn has_program(&self) -> bool {
        !self.judgements.is_empty()
    }

    pub fn is_judge_error(&self) -> bool {
        self.fault.is_some() || self.judgements.iter().any(|judgement| judgement.score.is_none())
    }

    /// The cause of a judge error, in words for the teacher.
    pub fn cause_of_judge_error(&self) -> Option<String> {
        let unjudged = self.judgements.iter().find(|judgement| judgement.score.is_none());
        self.fault.clone().or(unjudged.map(Judgement::english_message))
    }

    /// The id of the judged program's language.
    pub fn language(&self) -> Option<&str> {
        self.judgements.first().map(|judgement| &*judgement.language)
    }

    /// Whether the program has failed a test, so that an input which breaks it can be looked for.
    pub fn has_failed_a_test(&self) -> bool {
        let judged = self.judgements.first().filter(|judgement| judgement.score.is_some());
        judged.is_some_and(|judgement| judgement.first_failure().is_some())
    }
}

/// One file of the judged program, as text to show.
#[derive(Clone, Serialize, Deserialize)]
pub struct ProgramFile {
    pub name: String,
    pub text: String,
    pub is_cut: bool,
}

impl ProgramFile {
    pub(super) fn all_of(source: &Source) -> Vec<ProgramFile> {
        let texts = source
            .named_files()
            .map(|(name, bytes)| (name, Decoder::default().decode(bytes, name).into_owned()));
        let mut room = MAX_KEPT_BYTES;
        let kept = |(name, whole): (&str, String)| {
            let file =
                ProgramFile { name: name.into(), text: clip(&whole, room), is_cut: whole.len() > room };
            room = room.saturating_sub(whole.len());
            file
        };
        texts.filter(|(_, text)| !text.contains('\0')).take(MAX_KEPT_FILES).map(kept).collect()
    }
}

/// The result of a hunt. With neither field set, no new input could be tried.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hunted {
    pub counterexample: Option<Counterexample>,
    pub found_nothing: bool,
}

impl Hunted {
    pub fn add_to(self, mark: &mut Mark) {
        (mark.counterexample, mark.hunt_found_nothing) = (self.counterexample, self.found_nothing);
    }
}
