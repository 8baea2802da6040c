//! Mistakes on the command line, for a learner who reads Korean. clap speaks only English.

use crate::error::Error;
use crate::text::messages::message;
use clap::error::{ContextKind, ErrorKind};
use std::ffi::OsString;

/// The value of `--locale` on a command line that clap has refused.
pub fn named_locale(words: &[OsString]) -> Option<String> {
    let mut parts = words.iter().filter_map(|word| word.to_str()).flat_map(|word| word.splitn(2, '='));
    parts.find(|part| *part == "--locale").and_then(|_| parts.next()).map(Into::into)
}

/// The usual mistakes as an error of ours. Any other, and a request for help, gives `None`.
pub fn from_catalogue(refusal: &clap::Error) -> Option<Error> {
    let part = |kind| refusal.get(kind).map(ToString::to_string);
    let flag = part(ContextKind::InvalidArg)?;
    let message = match (refusal.kind(), part(ContextKind::InvalidValue).filter(|value| !value.is_empty())) {
        (ErrorKind::UnknownArgument, _) => message!("usage-unknown", flag = flag),
        (ErrorKind::MissingRequiredArgument | ErrorKind::InvalidValue, None) => {
            message!("usage-missing", flag = flag)
        }
        (ErrorKind::InvalidValue | ErrorKind::ValueValidation, Some(value)) => {
            message!("usage-bad-value", flag = flag, value = value)
        }
        _ => return None,
    };
    let choices = part(ContextKind::ValidValue).filter(|names| !names.is_empty());
    let help = match (part(ContextKind::SuggestedArg), choices) {
        (Some(name), _) => message!("did-you-mean", name = name),
        (None, Some(names)) => message!("choose-from", names = names),
        (None, None) => message!("usage-see-help"),
    };
    Some(Error::input(message).help(help))
}
