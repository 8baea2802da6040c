//! Work that helps only later commands, and that another process does once a job has ended.

use super::Job;
use crate::error::{Error, Result};
use crate::program::HeaderOrder;
use crate::sandbox::host;

/// The hidden subcommand that calls `Job::fill_orders`.
pub const BACKGROUND_COMMAND: &str = "precompile";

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

    /// The orders are filled one after another, which leaves the other cores to the user's next command.
    pub fn fill_orders(&self, json: impl std::io::Read) -> Result<()> {
        let orders: Vec<HeaderOrder> = serde_json::from_reader(json).map_err(Error::internal)?;
        orders.iter().try_for_each(|order| self.judge.builder.make_header(&self.judge.catalog, order))
    }
}
