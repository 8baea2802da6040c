//! How much the server takes of each thing. docs/server.md states the same numbers.

use crate::text::units::MB;
use std::time::Duration;

pub const UPLOAD_BYTES: u64 = 8 * MB;
pub const UPLOAD_FILES: usize = 100;
pub const FILE_NAME_BYTES: usize = 255;
pub const UPLOAD_TIME: Duration = Duration::from_secs(300);
/// A form with no file, and one from someone who is not signed in.
pub const FORM_BYTES: u64 = 256 << 10;
pub const STRANGERS_FORM_BYTES: u64 = 8 << 10;
pub const OWN_INPUT_BYTES: u64 = MB;
pub const COMMENT_BYTES: u64 = 10_000;

/// For each person.
pub const STORED_BYTES: u64 = 256 * MB;
pub const WAITING_ATTEMPTS: usize = 100;
pub const ATTEMPTS_ON_A_PROBLEM: usize = 1000;
pub const OPEN_STREAMS: usize = 8;
/// Further requests of the same person wait for these to end.
pub const REQUESTS_AT_ONCE: usize = 4;

pub const CONNECTIONS: usize = 4096;
/// A whole classroom may be behind one address.
pub const CONNECTIONS_FROM_AN_ADDRESS: usize = 1024;
/// How long a connection may take to say what it wants.
pub const HEADER_TIME: Duration = Duration::from_secs(30);

pub const HUNT_TIME: Duration = Duration::from_secs(5);
