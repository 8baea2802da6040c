//! The judge's work, sent to other machines through a NATS JetStream server.
//!
//! ```text
//! coordinator ── announcement, twice a second ──▶ workers ── status ──▶ coordinator
//!             ── files: object store  ──▶         ── reports  ──▶
//!             ── jobs: work queue     ──▶
//! ```
//! Only the coordinator knows what is done. All that a run has on the server can be made again, so
//! it is after any break, and the first result of a job is the one that stands.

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

/// Is told what the user should know while it goes on.
pub type Notify = fn(&str);
