//! Watches one started run: holds it to its limits and works out how it ended.

use super::instance::{Instance, OutOfMemory};
use super::streams::{HeadAndTail, Pipe};
use crate::error::{Context, Error, Result};
use crate::sandbox::command::{Command, MAX_SCRATCH_FILES, MAX_TASKS, ResourceLimits, Role};
use crate::sandbox::os::meter::{self, Meter, MeterScope};
use crate::sandbox::outcome::{End, Limit, Outcome};
use crate::sandbox::tier::Tier;
use rustix::event::{PollFd, PollFlags, Timespec};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(10);
const TICKS_BETWEEN_FULL_SAMPLES: u32 = 10;
/// A longer gap between ticks means that we were suspended and not reading the program's output.
const LONGEST_TICK: Duration = Duration::from_millis(250);

pub struct Monitor<'a> {
    instance: &'a mut Instance,
    limits: ResourceLimits,
    scratch_size: u64,
    /// Our end of the program's stdout, or `None` if its output goes straight to someone else.
    stdout: Option<Pipe>,
    /// While this flag is false, the program's output is not read, and waits in its pipe.
    pub is_listening: bool,
    /// The output that the `Conversation` has not taken yet.
    pub printed: Vec<u8>,
    printed_in_step: u64,
    /// What the program has written to stderr in this turn of the `supervise` loop.
    pub fresh_stderr: Vec<u8>,
    /// Set once the run has ended.
    pub outcome: Option<Outcome>,
    stderr: Pipe,
    /// We hold stderr's writing end open. If the program closed the only one, `poll` would wake us endlessly.
    _stderr_writer: OwnedFd,
    stderr_kept: HeadAndTail,
    meter: Meter,
    /// A pipe that closes when the new process has become the program. It is `None` once we
    /// have seen it close.
    start_signal: Option<OwnedFd>,
    cgroup_cpu_at_start: Option<Duration>,
    last_tick: Instant,
    ticks: u32,
    elapsed: Duration,
    /// Time that the run spent waiting for its interactor or for our relay, which does not count as
    /// wall time.
    pub excused: Duration,
    stopped: Option<End>,
    /// The CPU time and the wall time that earlier steps took, which count against no limit.
    before_step: (Duration, Duration),
    elapsed_before_step: Duration,
}

impl<'a> Monitor<'a> {
    /// `streams` are the program's own ends of its standard input and output. `stdout` is
    /// our end of its output.
    pub fn start(
        instance: &'a mut Instance,
        command: &Command,
        streams: [BorrowedFd; 2],
        stdout: Option<Pipe>,
    ) -> Result<Self> {
        let (stderr, stderr_writer) = Pipe::from_program()?;
        let cgroup_cpu_at_start = instance.counters.cpu_time();
        let start_signal = instance.start(command, [streams[0], streams[1], stderr_writer.as_fd()])?;
        Ok(Self {
            instance,
            limits: command.limits,
            scratch_size: command.scratch_size(),
            stdout,
            is_listening: true,
            printed: Vec::new(),
            printed_in_step: 0,
            fresh_stderr: Vec::new(),
            outcome: None,
            stderr,
            _stderr_writer: stderr_writer,
            stderr_kept: HeadAndTail::new(command.stderr_bytes),
            meter: Meter::default(),
            start_signal: Some(start_signal),
            cgroup_cpu_at_start,
            last_tick: Instant::now(),
            ticks: 0,
            elapsed: Duration::ZERO,
            excused: Duration::ZERO,
            stopped: None,
            before_step: Default::default(),
            elapsed_before_step: Duration::ZERO,
        })
    }

    /// From now on the run is measured afresh, and held to these limits.
    pub fn begin_step(&mut self, limits: ResourceLimits) {
        self.before_step = (self.before_step.0 + self.cpu(), self.before_step.1 + self.wall());
        (self.limits, self.meter.peak_memory, self.elapsed_before_step) = (limits, 0, self.elapsed);
        self.printed_in_step = 0;
    }

    /// What the current step had used at the last tick.
    pub fn step_so_far(&self) -> Outcome {
        let (cpu, wall, memory) = (self.cpu(), self.wall(), self.meter.peak_memory);
        Outcome { end: End::Exited(0), cpu, wall, memory, stderr: String::new(), read_input: false }
    }

    pub fn is_running(&self) -> bool {
        self.outcome.is_none()
    }

    pub fn has_closed_stdout(&self) -> bool {
        self.stdout.as_ref().is_none_or(|pipe| pipe.is_closed)
    }

    /// Our ends of stdout and stderr, to poll. Stdout is left out while we are not listening, and once it is
    /// closed, since a closed pipe is always ready.
    pub fn streams(&self) -> [Option<BorrowedFd<'_>>; 2] {
        let stdout = self.stdout.as_ref().filter(|pipe| self.is_listening && !pipe.is_closed);
        [stdout.map(Pipe::as_fd), Some(self.stderr.as_fd())]
    }

    pub fn is_stopping(&self) -> bool {
        self.stopped.is_some()
    }

    /// Becomes readable when the run has ended.
    pub fn end_signal(&self) -> BorrowedFd<'_> {
        self.instance.launcher_handle.channel.as_fd()
    }

    pub fn until_tick(&self) -> Duration {
        TICK.saturating_sub(self.last_tick.elapsed())
    }

    /// Reads what is waiting into `printed` and `fresh_stderr`.
    pub fn read_streams(&mut self, reads_stdout: bool, reads_stderr: bool) -> Result<()> {
        self.read_with(reads_stdout, reads_stderr, Pipe::drain)
    }

    fn read_with(
        &mut self,
        reads_stdout: bool,
        reads_stderr: bool,
        drain: fn(&mut Pipe, &mut Vec<u8>) -> io::Result<usize>,
    ) -> Result<()> {
        if let Some(stdout) = self.stdout.as_mut().filter(|_| reads_stdout) {
            self.printed_in_step +=
                drain(stdout, &mut self.printed).or_judge("read the program's output")? as u64;
        }
        if reads_stderr {
            let count =
                drain(&mut self.stderr, &mut self.fresh_stderr).or_judge("read the program's stderr")?;
            self.stderr_kept.push(&self.fresh_stderr[self.fresh_stderr.len() - count..]);
        }
        if self.printed_in_step > self.limits.output {
            self.stop(End::Exceeded(Limit::Output))
        } else {
            Ok(())
        }
    }

    /// Samples the run and stops it if it is over a limit.
    pub fn tick(&mut self) -> Result<()> {
        self.elapsed += self.last_tick.elapsed().min(LONGEST_TICK);
        self.ticks += 1;
        // Time spent waiting for a core does not count as wall time. So before the wall limit stops a run,
        // the waits of all its threads are counted.
        let every_thread = self.ticks.is_multiple_of(TICKS_BETWEEN_FULL_SAMPLES)
            || self.instance.role == Role::Jury
            || self.wall() > self.limits.wall;
        // Only a submission's memory is reported. Other roles need an exact figure only
        // once they seem to be over the limit.
        let rough_memory = if self.instance.role == Role::Submission { 0 } else { self.limits.memory };
        let reaper = self.instance.info.reaper;
        let counts_memory = self.has_started()?;
        self.meter.sample(MeterScope { reaper, every_thread, rough_memory, counts_memory });
        let exceeded = if self.meter.peak_memory > self.limits.memory {
            Some(Limit::Memory)
        } else if self.meter.tasks > MAX_TASKS {
            Some(Limit::Tasks)
        } else if self.cpu() > self.limits.cpu {
            Some(Limit::Cpu)
        } else if self.wall() > self.limits.wall {
            Some(Limit::Wall)
        } else {
            self.scratch_overflows().then_some(Limit::Scratch)
        };
        self.last_tick = Instant::now();
        if self.elapsed - self.elapsed_before_step > self.limits.wall * 30 + Duration::from_secs(60) {
            let message = "the machine is too busy: a program could not get time on a core";
            return Err(Error::judge(message).help("stop other work, or lower --jobs"));
        }
        exceeded.map_or(Ok(()), |limit| self.stop(End::Exceeded(limit)))
    }

    /// Until `exec`, the new process borrows the reaper's memory, which is not the program's. On a
    /// busy machine that can last several ticks.
    fn has_started(&mut self) -> Result<bool> {
        let Some(signal) = &self.start_signal else { return Ok(true) };
        let mut fds = [PollFd::new(signal, PollFlags::IN)];
        poll(&mut fds, Duration::ZERO)?;
        let is_closed = !fds[0].revents().is_empty();
        self.start_signal.take_if(|_| is_closed);
        Ok(is_closed)
    }

    /// Stops the run. If it is stopped more than once, the first reason is the one reported.
    pub fn stop(&mut self, reason: End) -> Result<()> {
        if self.stopped.is_some() || !self.is_running() {
            return Ok(());
        }
        self.stopped = Some(reason);
        self.instance.stop()
    }

    /// Time spent on a core or waiting for one.
    pub fn busy_time(&self) -> Duration {
        self.cpu() + self.meter.waited()
    }

    /// Whether any thread of a jury program wanted a core at the last tick.
    pub fn is_active(&self) -> bool {
        self.meter.active
    }

    pub fn is_waiting_for_input(&mut self) -> Result<bool> {
        Ok(self.has_started()? && meter::is_waiting_for_input(self.instance.info.reaper))
    }

    fn wall(&self) -> Duration {
        self.elapsed.saturating_sub(self.meter.waited() + self.excused + self.before_step.1)
    }

    fn cpu(&self) -> Duration {
        let whole = match (self.instance.counters.cpu_time(), self.cgroup_cpu_at_start) {
            (Some(now), Some(start)) => now.saturating_sub(start),
            _ => self.meter.cpu(),
        };
        whole.saturating_sub(self.before_step.0)
    }

    /// In the full tier, the size of the file system enforces the scratch limit. In the other tiers, we add
    /// up the files in the scratch folder.
    fn scratch_overflows(&self) -> bool {
        if self.instance.tier == Tier::Full {
            return false;
        }
        let (mut files, mut bytes) = (0, 0);
        walkdir::WalkDir::new(&self.instance.info.scratch).into_iter().flatten().any(|entry| {
            files += 1;
            bytes += entry.metadata().map_or(0, |metadata| metadata.len());
            files > MAX_SCRATCH_FILES || bytes > self.scratch_size + (1 << 20)
        })
    }

    /// Call once `end_signal` is readable. The limits are checked again, since the run may have passed one
    /// after the last tick.
    pub fn finish(&mut self) -> Result<()> {
        self.read_with(true, true, Pipe::drain_rest)?;
        let ended = self.instance.wait()?;
        let status = ExitStatus::from_raw(ended.wait_status);
        let cpu = self.cpu().max(ended.cpu.saturating_sub(self.before_step.0));
        let memory = self.meter.peak_memory.max(ended.memory);
        let unexplained_kill = self.stopped.is_none() && status.signal() == Some(libc::SIGKILL);
        let out_of_memory = self.instance.out_of_memory(unexplained_kill);
        let end = if memory > self.limits.memory || out_of_memory == Some(OutOfMemory::Run) {
            End::Exceeded(Limit::Memory)
        } else if out_of_memory == Some(OutOfMemory::Machine) {
            let message = "the machine ran out of memory while a program was within its limit";
            return Err(Error::judge(message).help("free some memory, or lower --jobs"));
        } else if let Some(reason) = self.stopped {
            reason
        } else if cpu > self.limits.cpu || status.signal() == Some(libc::SIGXCPU) {
            // On a busy machine, the kernel's count of CPU time can run ahead of the one that it reports.
            End::Exceeded(Limit::Cpu)
        } else if status.signal() == Some(libc::SIGXFSZ) || self.scratch_overflows() {
            End::Exceeded(Limit::Scratch)
        } else {
            status.signal().map_or(End::Exited(status.code().unwrap_or(-1)), End::Signalled)
        };
        let stderr = self.stderr_kept.text();
        self.outcome = Some(Outcome { end, cpu, wall: self.wall(), memory, stderr, read_input: true });
        Ok(())
    }
}

/// Waits until one of `fds` is ready or the time is up.
pub fn poll(fds: &mut [PollFd], timeout: Duration) -> Result<()> {
    let timeout = Timespec { tv_sec: timeout.as_secs() as _, tv_nsec: timeout.subsec_nanos() as _ };
    match rustix::event::poll(fds, Some(&timeout)) {
        Ok(_) | Err(rustix::io::Errno::INTR) => Ok(()),
        Err(error) => Err(error).or_judge("wait for a program"),
    }
}
