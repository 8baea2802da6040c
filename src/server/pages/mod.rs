//! The pages, one file for each group of them. `frame.rs` renders a template of `templates/`.

pub mod assets;
pub mod assignment;
mod attempts;
pub mod decisions;
pub mod downloads;
mod files;
mod frame;
pub mod home;
mod links;
pub mod marking;
pub mod people;
pub mod problem;
mod progress;
pub mod rejudge;
pub mod report;
pub mod sign_in;
mod sources;
pub mod submission;
pub mod term;
pub mod trial;

pub use frame::refusal;
