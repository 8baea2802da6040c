//! Precompiled headers that only later commands will repay. A job orders them as it ends, and another process
//! makes them, so that no answer waits for one.

use super::Builder;
use crate::cache::Key;
use crate::error::Result;
use crate::files::Digest;
use crate::program::language::Catalog;
use crate::program::plan::{BuildPlan, Purpose};
use crate::program::toolchain::Toolchain;
use serde::{Deserialize, Serialize};
use std::time::{Duration, SystemTime};

/// A header is not ordered again for this long, since it is either being made or cannot be made.
const TIME_BETWEEN_ORDERS: Duration = Duration::from_secs(120);

#[derive(Serialize, Deserialize)]
pub struct HeaderOrder {
    language: String,
    is_for_helpers: bool,
    uses_newest_standard: bool,
    toolchain: Digest,
    text: String,
}

impl HeaderOrder {
    pub(super) fn new(toolchain: &Toolchain, text: String) -> HeaderOrder {
        HeaderOrder {
            language: toolchain.language.id.clone(),
            is_for_helpers: toolchain.plan.purpose == Purpose::Helper,
            uses_newest_standard: toolchain.plan.uses_newest_standard,
            toolchain: toolchain.fingerprint,
            text,
        }
    }
}

impl Builder {
    /// The common headers that this job has done without, and that no other job has just ordered.
    pub fn take_header_orders(&self) -> Vec<HeaderOrder> {
        let mut orders = self.shortcuts.take_missed_headers();
        orders.retain(|order| {
            let key = Key::HeaderWasOrdered { toolchain: order.toolchain, text: &order.text };
            let ordered = self.cache.record::<SystemTime>(key);
            let is_due =
                !ordered.is_some_and(|time| time.elapsed().is_ok_and(|since| since < TIME_BETWEEN_ORDERS));
            if is_due {
                self.cache.put_record(key, &SystemTime::now());
            }
            is_due && self.cache.is_lasting()
        });
        orders
    }

    pub fn make_header(&self, catalog: &Catalog, order: &HeaderOrder) -> Result<()> {
        let plan = BuildPlan {
            purpose: if order.is_for_helpers { Purpose::Helper } else { Purpose::Judging },
            uses_newest_standard: order.uses_newest_standard,
            ..BuildPlan::default()
        };
        let toolchain = self.find_toolchain(&catalog.by_id(&order.language)?, &plan, None)?;
        // A header serves only the very toolchain that it was ordered for.
        if toolchain.fingerprint == order.toolchain {
            self.shortcuts.precompile(&toolchain, &order.text);
        }
        Ok(())
    }
}
