//! Control groups, v1 or v2: a hard cap on memory and tasks, and an exact count of CPU time.
//!
//! Each controller is optional. An instance keeps one cgroup for all its runs, because joining one can take
//! milliseconds. Sharing is safe because we read only how much a counter grew during a run. The cgroup's peak
//! memory is never read: it would include the page cache.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Cgroup {
    pub unified: bool,
    pub memory: Option<PathBuf>,
    pub pids: Option<PathBuf>,
    pub cpu: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct MemoryEvents {
    /// Processes killed for lack of memory, including when the whole machine ran out.
    pub kills: u64,
    pub limit_hits: u64,
}

impl Cgroup {
    /// Makes a child cgroup under each controller where we have permission to.
    pub fn make_child(&self, name: &str) -> Cgroup {
        let make = |parent: &Option<PathBuf>| {
            let child = parent.as_ref()?.join(name);
            (fs::create_dir(&child).is_ok() || child.is_dir()).then_some(child)
        };
        let (memory, pids, cpu) = (make(&self.memory), make(&self.pids), make(&self.cpu));
        Cgroup { unified: self.unified, memory, pids, cpu }
    }

    fn folders(&self) -> BTreeSet<&PathBuf> {
        [&self.memory, &self.pids, &self.cpu].into_iter().flatten().collect()
    }

    /// On v1, moves the calling process, which has one thread, into this cgroup. A process that moves itself
    /// avoids the global kernel lock that moving another process takes.
    pub fn join(&self) -> io::Result<()> {
        let mut folders = self.folders().into_iter().filter(|_| !self.unified);
        folders.try_for_each(|folder| fs::write(folder.join("tasks"), "0"))
    }

    /// On v2, moves another process into this cgroup. The mover needs permission on the cgroup that the
    /// process leaves. Under `sudo` that cgroup belongs to a user, so the reaper, which is root only in a new
    /// user namespace, could not move itself.
    pub fn admit(&self, pid: i32) -> io::Result<()> {
        let mut folders = self.folders().into_iter().filter(|_| self.unified);
        folders.try_for_each(|folder| fs::write(folder.join("cgroup.procs"), pid.to_string()))
    }

    pub fn remove(&self) {
        for folder in self.folders() {
            // A cgroup stays busy for a moment after its last process has gone.
            for _ in 0..200 {
                match fs::remove_dir(folder) {
                    Err(error) if error.kind() == io::ErrorKind::ResourceBusy => {
                        let _ = fs::write(folder.join("cgroup.kill"), "1");
                        std::thread::sleep(Duration::from_millis(5));
                    }
                    _ => break,
                }
            }
        }
    }

    pub fn limit_tasks(&self, tasks: u64) -> io::Result<()> {
        match &self.pids {
            Some(pids) => fs::write(pids.join("pids.max"), tasks.to_string()),
            None => Ok(()),
        }
    }

    pub fn limit_memory(&self, bytes: u64) -> io::Result<()> {
        let Some(folder) = &self.memory else { return Ok(()) };
        let write = |file: &str, value: &str| fs::write(folder.join(file), value);
        // The swap files are missing where the kernel does not account for swap.
        let bytes = bytes.to_string();
        if self.unified {
            let _ = write("memory.swap.max", "0");
            return write("memory.max", &bytes);
        }
        // v1 insists at every step that memory plus swap is at least the memory limit.
        let _ = write("memory.memsw.limit_in_bytes", "-1");
        write("memory.limit_in_bytes", &bytes)?;
        let _ = write("memory.memsw.limit_in_bytes", &bytes);
        let _ = write("memory.swappiness", "0");
        Ok(())
    }

    pub fn counters(&self) -> CgroupCounters {
        let open = |folder: &Option<PathBuf>, file, key| {
            Some(CounterFile(File::open(folder.as_ref()?.join(file)).ok()?, key))
        };
        let (cpu, memory) = (&self.cpu, &self.memory);
        match self.unified {
            true => CgroupCounters {
                cpu: open(cpu, "cpu.stat", Some("usage_usec")).map(|counter| (counter, 1000)),
                kills: open(memory, "memory.events", Some("oom_kill")),
                limit_hits: Vec::from_iter(open(memory, "memory.events", Some("oom"))),
            },
            false => CgroupCounters {
                cpu: open(cpu, "cpuacct.usage", None).map(|counter| (counter, 1)),
                kills: open(memory, "memory.oom_control", Some("oom_kill")),
                limit_hits: ["memory.failcnt", "memory.memsw.failcnt"]
                    .into_iter()
                    .filter_map(|file| open(memory, file, None))
                    .collect(),
            },
        }
    }

    /// The cgroup version and the controllers in use, for example "v2 (memory, pids, cpu)".
    pub fn describe(&self) -> Option<String> {
        let all = [("memory", &self.memory), ("pids", &self.pids), ("cpu", &self.cpu)];
        let names: Vec<_> = all.iter().filter(|(_, at)| at.is_some()).map(|pair| pair.0).collect();
        let version = if self.unified { 2 } else { 1 };
        (!names.is_empty()).then(|| format!("v{version} ({})", names.join(", ")))
    }
}

/// The counters that are read for every run. Their files stay open, since opening a file
/// costs more than reading it.
pub struct CgroupCounters {
    /// The CPU counter, and how many nanoseconds one of its units is.
    cpu: Option<(CounterFile, u64)>,
    kills: Option<CounterFile>,
    limit_hits: Vec<CounterFile>,
}

/// A counter's file, and the key that its number follows. The key is `None` if the file
/// holds only the number.
struct CounterFile(File, Option<&'static str>);

impl CounterFile {
    fn read(&self) -> Option<u64> {
        let mut bytes = [0; 1024];
        let length = self.0.read_at(&mut bytes, 0).ok()?;
        let text = str::from_utf8(&bytes[..length]).ok()?;
        self.1.map_or_else(|| text.trim().parse().ok(), |key| number_after(text, key))
    }
}

impl CgroupCounters {
    pub fn cpu_time(&self) -> Option<Duration> {
        self.cpu.as_ref().and_then(|(counter, unit)| Some(Duration::from_nanos(counter.read()? * unit)))
    }

    pub fn memory_events(&self) -> Option<MemoryEvents> {
        let limit_hits = self.limit_hits.iter().filter_map(CounterFile::read).sum();
        Some(MemoryEvents { kills: self.kills.as_ref()?.read()?, limit_hits })
    }
}

/// The number that is a file's whole content.
pub fn number(file: &Path) -> Option<u64> {
    fs::read_to_string(file).ok()?.trim().parse().ok()
}

/// The number after `key` in a file of `key value` lines.
pub fn counter(file: &Path, key: &str) -> Option<u64> {
    number_after(&fs::read_to_string(file).ok()?, key)
}

fn number_after(lines: &str, key: &str) -> Option<u64> {
    lines.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == key).then(|| words.next()?.parse().ok())?
    })
}
