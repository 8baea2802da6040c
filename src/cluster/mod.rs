//! The judge's work, sent to other machines through a NATS JetStream server.
//!
//! ```text
//! coordinator ── announcement, twice a second ──▶ workers ── status ──▶ coordinator
//!             ── files: object store  ──▶         ── reports  ──▶
//!             ── jobs: work queue     ──▶
//! ```
//! Only the coordinator knows which jobs are done. After a broken connection it puts the run's files and open
//! jobs on the server again. A job may therefore be judged twice, and its first result is kept.

mod coordinator;
mod interrupt;
mod objects;
mod packed;
mod queue;
mod server;
mod wire;
mod worker;

pub use coordinator::Coordinator;
pub use server::Access;
pub use worker::Worker;

/// A callback that shows the user a warning or a note while work goes on.
pub type Notify = fn(&str);
