//! Counts how often a run writes one file in its working folder, without changing anything for the run.

use super::workdir::Workdir;
use std::os::fd::OwnedFd;

pub struct WriteCounter {
    events: OwnedFd,
    file: String,
}

#[cfg(target_os = "linux")]
impl WriteCounter {
    /// Gives `None` if the kernel has no watch to spare.
    pub fn start(workdir: &Workdir, folder: &str, file: &str) -> Option<WriteCounter> {
        use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
        use std::os::fd::AsRawFd;

        let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        let path = format!("/proc/self/fd/{}/{folder}", workdir.0.as_raw_fd());
        // The kernel merges equal events that follow each other. An opening between two closings keeps them apart.
        let wanted = WatchFlags::OPEN | WatchFlags::CLOSE_WRITE | WatchFlags::MOVE | WatchFlags::DONT_FOLLOW;
        inotify::add_watch(&events, path, wanted).ok()?;
        Some(WriteCounter { events, file: file.into() })
    }

    pub fn count(self) -> usize {
        use rustix::fs::inotify::{ReadFlags, Reader};

        let mut buffer = [std::mem::MaybeUninit::uninit(); 4096];
        let (mut reader, mut writes) = (Reader::new(&self.events, &mut buffer), 0);
        while let Ok(event) = reader.next() {
            let is_write = event.events().intersects(ReadFlags::CLOSE_WRITE | ReadFlags::MOVED_TO);
            writes += usize::from(
                is_write && event.file_name().is_some_and(|name| name.to_bytes() == self.file.as_bytes()),
            );
        }
        writes
    }
}

#[cfg(not(target_os = "linux"))]
impl WriteCounter {
    pub fn start(_: &Workdir, _: &str, _: &str) -> Option<WriteCounter> {
        None
    }

    pub fn count(self) -> usize {
        let _ = (self.events, self.file);
        0
    }
}
