//! Defers Ctrl-C and `SIGTERM`, so that a coordinator can clear its run off the server and a worker can give
//! its jobs back.

use crate::error::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

pub struct Interrupt {
    ends_us_at_once: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
}

impl Interrupt {
    pub fn watch() -> Result<Interrupt> {
        let interrupt = Interrupt { ends_us_at_once: Arc::new(true.into()), signal: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, interrupt.ends_us_at_once.clone())
                // The first signal sets this flag, so that a second signal ends the process at once.
                .and(flag::register(signal, interrupt.ends_us_at_once.clone()))
                .and(flag::register_usize(signal, interrupt.signal.clone(), signal as usize))
                .or_judge("handle signals")?;
        }
        Ok(interrupt)
    }

    pub fn defer(&self) {
        self.ends_us_at_once.store(false, SeqCst);
    }

    pub fn has_arrived(&self) -> bool {
        self.signal.load(SeqCst) != 0
    }

    pub async fn arrival(&self) {
        while !self.has_arrived() {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    /// Lets signals act at once again, and ends this process if a signal came while they were deferred.
    pub fn stop_deferring(&self) {
        self.ends_us_at_once.store(true, SeqCst);
        if self.has_arrived() {
            let _ = signal_hook::low_level::emulate_default_handler(self.signal.load(SeqCst) as i32);
        }
    }
}
