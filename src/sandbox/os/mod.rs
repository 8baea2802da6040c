//! What the sandbox needs of the operating system.

pub mod cgroup;
pub mod delegation;
pub mod host;
#[cfg(target_os = "linux")]
pub mod linux;
pub mod meter;
pub mod terminal;
