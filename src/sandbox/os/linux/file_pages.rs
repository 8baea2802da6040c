//! The peak memory that Linux reports for a program includes the size of its process before `exec`. That size
//! is mostly the reaper's code, so those pages are dropped just before `exec`.

use std::ffi::c_char;
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::sync::LazyLock;

/// The reaper must initialise this value, since a confined process may not read its own memory map.
pub static FILE_PAGES: LazyLock<FilePages> = LazyLock::new(FilePages::find);

pub struct FilePages {
    /// The start and length of each mapping that is only a view of a file.
    mappings: Vec<(usize, usize)>,
    /// `/proc/self/clear_refs`, which resets the peak. A confined process may not open it,
    /// so the reaper does.
    peak_reset: Option<File>,
}

impl FilePages {
    fn find() -> FilePages {
        let (maps, mut mappings) = (fs::read_to_string("/proc/self/smaps").unwrap_or_default(), Vec::new());
        let (address, mut current) = (|hex| usize::from_str_radix(hex, 16).ok(), None);
        for line in maps.lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["Anonymous:", written, _] => mappings.extend(current.take().filter(|_| written == "0")),
                [range, "r--p" | "r-xp", _, _, _, file, ..] if file.starts_with('/') => {
                    current = range.split_once('-').and_then(|(start, end)| address(start).zip(address(end)));
                }
                _ => {}
            }
        }
        // The code that runs after the drop keeps its pages. Faulting them back in would load the
        // neighbouring pages too, up to megabytes of them.
        let page = rustix::param::page_size();
        let needed = [Self::drop_and_exec as *const (), libc::syscall as *const ()];
        for kept in needed.map(|code| code.addr() & !(page - 1)) {
            let around =
                |(start, end): (usize, usize)| [(start, end.min(kept)), (start.max(kept + 2 * page), end)];
            mappings = mappings.into_iter().flat_map(around).filter(|(start, end)| start < end).collect();
        }
        let peak_reset = File::options().write(true).open("/proc/self/clear_refs").ok();
        let mappings = Vec::from_iter(mappings.into_iter().map(|(start, end)| (start, end - start)));
        FilePages { mappings, peak_reset }
    }

    /// Drops the pages, resets the peak memory and calls `execve`. Returns only if `execve` fails.
    ///
    /// # Safety
    /// `argv` and `variables` are null-ended lists of C strings.
    #[inline(never)]
    pub unsafe fn drop_and_exec(&self, argv: *const *const c_char, variables: *const *const c_char) {
        // The byte to write is kept on the stack, since reading a constant would bring dropped pages back.
        let (reset, order) =
            (self.peak_reset.as_ref().map_or(-1, File::as_raw_fd), std::hint::black_box(b'5'));
        // SAFETY: these mappings cannot be written and never were, so a dropped page is only read
        // from its file again. `write` reads one byte, and the caller vouches for the lists.
        unsafe {
            for &(start, length) in &self.mappings {
                libc::syscall(libc::SYS_madvise, start, length, libc::MADV_DONTNEED);
            }
            libc::syscall(libc::SYS_write, reset, &raw const order, 1usize);
            libc::syscall(libc::SYS_execve, *argv, argv, variables);
        }
    }
}
