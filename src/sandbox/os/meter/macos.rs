//! Samples a process tree through `libproc`.

use super::{MeterReading, MeterScope};
use crate::sandbox::command::MAX_TASKS;
use std::mem::MaybeUninit;
use std::time::Duration;

pub(super) fn sample(MeterScope { reaper, .. }: MeterScope) -> MeterReading {
    let mut sample = MeterReading::default();
    let mut pending = children(reaper);
    while let Some(pid) = pending.pop().filter(|_| sample.tasks <= MAX_TASKS) {
        let Some(usage) = usage(pid) else { continue };
        let ran = usage.ri_user_time + usage.ri_system_time;
        sample.cpu.push((pid, duration(ran)));
        sample.waited.push((pid, duration(usage.ri_runnable_time.saturating_sub(ran))));
        sample.memory += usage.ri_phys_footprint;
        sample.tasks += 1;
        sample.active |= is_active(pid);
        pending.extend(children(pid));
    }
    sample
}

/// macOS does not tell a sleep from a read, so any idle run counts as waiting for input.
pub fn is_waiting_for_input(reaper: i32) -> bool {
    let sample = sample(MeterScope { reaper, every_thread: true, rough_memory: 0, counts_memory: false });
    sample.tasks > 0 && !sample.active
}

fn children(pid: i32) -> Vec<i32> {
    let mut pids = [0; MAX_TASKS as usize + 1];
    // SAFETY: the call writes at most the given number of bytes, which is the buffer's size.
    unsafe { libc::proc_listchildpids(pid, pids.as_mut_ptr().cast(), size_of_val(&pids) as i32) };
    pids.into_iter().take_while(|&child| child != 0).collect()
}

fn usage(pid: i32) -> Option<libc::rusage_info_v4> {
    let mut usage = MaybeUninit::<libc::rusage_info_v4>::zeroed();
    // SAFETY: the buffer has the type that the flavour names, and zeroes are valid for it.
    unsafe {
        let status = libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V4, usage.as_mut_ptr().cast());
        (status == 0).then(|| usage.assume_init())
    }
}

fn is_active(pid: i32) -> bool {
    let mut info = MaybeUninit::<libc::proc_taskinfo>::zeroed();
    let size = size_of_val(&info) as i32;
    // SAFETY: the call writes at most `size` bytes, and zeroes are valid if it writes none.
    unsafe {
        libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, info.as_mut_ptr().cast(), size);
        info.assume_init().pti_numrunning > 0
    }
}

/// The kernel counts in ticks, which are nanoseconds only on Intel processors.
#[allow(deprecated, reason = "libc points to another crate for this one call")]
fn duration(ticks: u64) -> Duration {
    let mut scale = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the call fills in the struct that it is given.
    unsafe { libc::mach_timebase_info(&mut scale) };
    Duration::from_nanos(ticks * u64::from(scale.numer) / u64::from(scale.denom))
}
