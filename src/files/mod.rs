//! Files: reading, listing, hashing and unzipping them, and writing them whole.

mod atomic;
pub mod clutter;
pub mod config;
mod content;
mod digest;
mod learned;
pub mod listing;
pub mod results_folder;
pub mod spreadsheet;
mod user_files;
pub mod zip;

pub use atomic::write_atomically;
pub use content::Content;
pub use digest::Digest;
pub use learned::{Learned, note_missed_deadline};
pub use user_files::{HiddenPaths, UserFiles};
