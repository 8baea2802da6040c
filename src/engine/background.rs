//! Work that helps only later commands, and that another process does once a job has ended.

use super::Job;
use crate::error::{Error, Result};
use crate::program::HeaderOrder;
use crate::sandbox::host;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// The hidden subcommand that calls `Job::fill_orders`.
pub const BACKGROUND_COMMAND: &str = "precompile";
/// How often the background process looks whether it is in the way of `grade cache clear`.
const LOOK_INTERVAL: Duration = Duration::from_millis(50);

impl Job {
    /// Nothing depends on the orders being filled, so a failure to start is ignored.
    pub(super) fn place_orders(&self) {
        let orders = self.judge.builder.take_header_orders();
        if let Some(json) = serde_json::to_vec(&orders).ok().filter(|_| !orders.is_empty()) {
            let (engine, args) = (&self.engine, [BACKGROUND_COMMAND, "--sandbox", self.tier().name()]);
            let _ =
                host::start_in_background(engine.launcher.as_deref(), &args, &engine.cache.location, &json);
        }
    }

    /// The orders are filled one after another, and given up if the user wants the cache gone.
    pub fn fill_orders(&self, json: impl std::io::Read) -> Result<()> {
        let orders: Vec<HeaderOrder> = serde_json::from_reader(json).map_err(Error::internal)?;
        // Nothing is sent. Dropping the sender tells the watching thread that the work has ended.
        let (is_at_work, has_ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while has_ended.recv_timeout(LOOK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if self.judge.cache.is_being_cleared() {
                        return self.cancel();
                    }
                }
            });
            let _is_at_work = is_at_work;
            orders.iter().try_for_each(|order| self.judge.builder.make_header(&self.judge.catalog, order))
        })
    }
}
