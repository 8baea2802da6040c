//! Samples a running process tree: its CPU time, its memory and its time spent waiting for a core.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;

#[cfg(target_os = "linux")]
use linux as system;
#[cfg(target_os = "macos")]
use macos as system;

#[cfg(target_os = "linux")]
pub use linux::{children, own_busy_time};

pub use system::is_waiting_for_input;

use std::collections::HashMap;
use std::time::Duration;

/// One sample of the process tree. The times are running totals, by process or thread id.
#[derive(Default)]
struct MeterReading {
    cpu: Vec<(i32, Duration)>,
    waited: Vec<(i32, Duration)>,
    memory: u64,
    tasks: u64,
    active: bool,
}

/// What a sample covers. Threads and shared pages are slow to go through, so they are left
/// out where they cannot matter.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct MeterScope {
    /// Every descendant of this process counts.
    pub reaper: i32,
    /// If false, only each process's first thread is asked for its waiting time and its children.
    pub every_thread: bool,
    /// While total memory is at most this many bytes, a shared page may count once for each
    /// process that has it.
    pub rough_memory: u64,
    pub counts_memory: bool,
}

/// Totals over all samples, so that processes and threads that have since exited still count.
#[derive(Default)]
pub struct Meter {
    cpu: HashMap<i32, Duration>,
    waited: HashMap<i32, Duration>,
    pub peak_memory: u64,
    pub tasks: u64,
    pub active: bool,
}

impl Meter {
    pub fn sample(&mut self, scope: MeterScope) {
        let sample =
            system::sample(MeterScope { rough_memory: scope.rough_memory.max(self.peak_memory), ..scope });
        self.cpu.extend(sample.cpu);
        self.waited.extend(sample.waited);
        if scope.counts_memory {
            self.peak_memory = self.peak_memory.max(sample.memory);
        }
        self.tasks = sample.tasks;
        self.active = sample.active;
    }

    pub fn cpu(&self) -> Duration {
        self.cpu.values().sum()
    }

    pub fn waited(&self) -> Duration {
        self.waited.values().sum()
    }
}

#[cfg(not(target_os = "linux"))]
pub fn own_busy_time() -> Duration {
    Duration::ZERO
}

#[cfg(not(target_os = "linux"))]
pub fn children(_pid: i32) -> Vec<i32> {
    Vec::new()
}
