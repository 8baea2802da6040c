//! Turns a command and its limits into an `Outcome`. Every process starts here.
//!
//! `supervisor/` runs inside `grade`: it keeps a pool of sandbox instances and watches each run.
//! `launcher/` is the process behind an instance, which confines and reaps one run at a time. They
//! talk through `protocol.rs`, and both use the kernel through `os/`.

#![allow(unsafe_code)]

mod command;
pub mod launcher;
mod os;
mod outcome;
mod protocol;
mod supervisor;
mod tier;
mod view;

pub use command::{AUTOGRADER, Command, ResourceLimits, Role};
pub use os::host;
pub use outcome::{End, Limit, Outcome};
pub use supervisor::{
    FinishedRun, HostSandbox, InteractiveRun, NextStep, Output, RunOptions, Sandbox, Server, Step,
    Transcript, Workbench, Workdir, WriteCounter,
};
pub use tier::Tier;
