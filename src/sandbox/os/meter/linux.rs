//! Samples a process tree through `/proc`.

use super::{MeterReading, MeterScope};
use crate::sandbox::command::MAX_TASKS;
use crate::sandbox::os::cgroup::counter;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

/// The kernel's flag for a process that has forked and not yet called `exec`.
const FORKED_WITHOUT_EXEC: u64 = 0x40;
/// The kernel's flag for a thread that is ending, or has ended and not been waited for.
const EXITING: u64 = 0x4;

#[derive(Clone, Copy)]
struct Stat {
    active: bool,
    /// The process is in a wait that signals do not end, as the caller of `vfork` is.
    is_suspended: bool,
    parent: i32,
    flags: u64,
    threads: u64,
    cpu: Duration,
    mapped: u64,
    resident: u64,
}

impl Stat {
    /// The child of a `vfork` shares its parent's memory, which must not count twice. Their resident sizes
    /// may still differ, if the child touched more pages between our readings of the two.
    fn borrows_memory_of(&self, parent: &Stat) -> bool {
        self.flags & FORKED_WITHOUT_EXEC != 0
            && self.mapped == parent.mapped
            && (parent.is_suspended || self.resident == parent.resident)
    }
}

pub(super) fn sample(MeterScope { reaper, every_thread, rough_memory, .. }: MeterScope) -> MeterReading {
    let mut sample = MeterReading::default();
    let mut resident = Vec::new();
    let mut pending: Vec<_> = children(reaper).into_iter().map(|pid| (pid, None)).collect();
    while let Some((pid, parent)) = pending.pop() {
        let Some(stat) = stat(pid) else { continue };
        sample.cpu.push((pid, stat.cpu));
        if !parent.is_some_and(|parent| stat.borrows_memory_of(&parent)) {
            resident.push((pid, stat.resident));
        }
        sample.tasks += stat.threads;
        let threads = if every_thread && stat.threads > 1 { threads_of(pid) } else { vec![pid] };
        for &thread in &threads {
            let task = format!("{pid}/task/{thread}");
            sample.waited.extend(schedule(&task).map(|(_, waited)| (thread, waited)));
            sample.active = sample.active
                || stat.active
                || thread != pid && self::stat(&task).is_some_and(|stat| stat.active);
        }
        if sample.tasks > MAX_TASKS {
            break;
        }
        pending.extend(children_of(pid, &threads).into_iter().map(|child| (child, Some(stat))));
    }
    sample.memory = resident.iter().map(|&(_, bytes)| bytes).sum();
    // Forked processes share pages, so the sum may be too high. Dividing shared pages between them is slow,
    // so it is done only if the sum is over `rough_memory`.
    if resident.len() > 1 && sample.memory > rough_memory {
        sample.memory = resident.iter().map(|&(pid, _)| proportional_size(pid)).sum();
    }
    sample
}

/// Whether the run seems to be blocked on a read: no thread beneath `reaper` wants a core, and at least one
/// waits for something other than a timer, another thread or a child.
pub fn is_waiting_for_input(reaper: i32) -> bool {
    let (mut pending, mut may_be_reading) = (children(reaper), false);
    while let Some(pid) = pending.pop() {
        let threads = threads_of(pid);
        for task in threads.iter().map(|thread| format!("{pid}/task/{thread}")) {
            let place = fs::read_to_string(format!("/proc/{task}/wchan")).unwrap_or_default();
            let Some(stat) = stat(&task).filter(|stat| !stat.active) else { return false };
            let waits_elsewhere = ["nanosleep", "futex", "do_wait"].iter().any(|call| place.contains(call));
            may_be_reading |= !waits_elsewhere && stat.flags & EXITING == 0;
        }
        pending.extend(children_of(pid, &threads));
    }
    may_be_reading
}

/// The children of a process's first thread. The list is sure to be complete only if the
/// process has one thread.
pub fn children(pid: i32) -> Vec<i32> {
    children_of(pid, &[pid])
}

fn threads_of(pid: i32) -> Vec<i32> {
    ids_in(&format!("/proc/{pid}/task")).collect()
}

fn children_of(pid: i32, threads: &[i32]) -> Vec<i32> {
    static LISTED: LazyLock<bool> = LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if !*LISTED {
        return ids_in("/proc").filter(|&id| stat(id).is_some_and(|s| s.parent == pid)).collect();
    }
    let of_thread = |thread| {
        let list = fs::read_to_string(format!("/proc/{pid}/task/{thread}/children"));
        list.unwrap_or_default().split_whitespace().flat_map(str::parse).collect::<Vec<i32>>()
    };
    threads.iter().flat_map(of_thread).collect()
}

fn ids_in(folder: &str) -> impl Iterator<Item = i32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn stat(pid: impl std::fmt::Display) -> Option<Stat> {
    // The process name, in brackets, is the program's to choose. It may hold any bytes, brackets included.
    let bytes = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let fields: Vec<&str> = text.rsplit_once(") ")?.1.split(' ').collect();
    // Numbered as in proc(5), where the first field after the name is the third.
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let ticks = field(14)? + field(15)?;
    Some(Stat {
        active: matches!(fields[0], "R" | "D"),
        is_suspended: fields[0] == "D",
        parent: field(4)? as i32,
        flags: field(9)?,
        threads: field(20)?,
        cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        mapped: field(23)?,
        resident: field(24)? * rustix::param::page_size() as u64,
    })
}

/// A thread's time on a core, and its time waiting for one.
fn schedule(task: &str) -> Option<(Duration, Duration)> {
    let text = fs::read_to_string(format!("/proc/{task}/schedstat")).ok()?;
    let mut times = text.split(' ').flat_map(str::parse).map(Duration::from_nanos);
    Some((times.next()?, times.next()?))
}

/// The calling thread's time on a core or waiting for one.
pub fn own_busy_time() -> Duration {
    schedule("thread-self").map_or(Duration::ZERO, |(ran, waited)| ran + waited)
}

/// A process's memory, with each shared page divided among the processes that share it. A program can make
/// its memory map unreadable, and then its shared pages count in full.
fn proportional_size(pid: i32) -> u64 {
    let shares = counter(Path::new(&format!("/proc/{pid}/smaps_rollup")), "Pss:");
    shares.map(|kb| kb << 10).or_else(|| Some(stat(pid)?.resident)).unwrap_or(0)
}
