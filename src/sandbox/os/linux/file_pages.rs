//! The peak memory that Linux reports for a program includes the size of its process before `exec`. That size
//! is mostly the reaper's code, so those pages are dropped just before `exec`.
//!
//! Dropping them and faulting them back in costs a third of a small run. So a busy reaper keeps the few pages
//! that it really uses, and drops its pages only when it has more than those.

use std::ffi::c_char;
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The reaper may keep this many bytes of mapped files resident. Only a very small program's peak shows them.
const KEPT_BYTES: usize = 1 << 20;
/// The drops, counted from 0, at which the reaper also splits its mappings. A reaper that serves only a few
/// runs would not repay the splitting.
const SPLITTING_DROPS: std::ops::Range<u32> = 8..16;

/// If the reaper reaches this many drops within twice as many program starts, it uses too many pages to keep.
/// Split mappings then only slow each drop, so the mappings are joined again.
const TOO_MANY_DROPS: u32 = 32;

/// The reaper must initialise this value, since a confined process may not read its own memory map.
pub static FILE_PAGES: LazyLock<FilePages> = LazyLock::new(FilePages::find);

pub struct FilePages {
    /// The start and length of each mapping that is only a view of a file.
    mappings: Vec<(usize, usize)>,
    /// `/proc/self/clear_refs`, which resets the peak. A confined process may not open it,
    /// so the reaper does.
    peak_reset: Option<File>,
    sizes: Option<File>,
    page_map: Option<File>,
    starts: AtomicU32,
    drops: AtomicU32,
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
        let [sizes, page_map] = ["/proc/self/statm", "/proc/self/pagemap"].map(|path| File::open(path).ok());
        FilePages { mappings, peak_reset, sizes, page_map, starts: 0.into(), drops: 0.into() }
    }

    /// The mappings to drop before the next program starts.
    pub fn to_drop(&self) -> &[(usize, usize)] {
        let starts = self.starts.fetch_add(1, Relaxed);
        if self.resident_bytes().is_some_and(|bytes| bytes <= KEPT_BYTES) {
            return &[];
        }
        let drops = self.drops.fetch_add(1, Relaxed);
        for &(start, length) in &self.mappings {
            if SPLITTING_DROPS.contains(&drops) {
                self.split_at_resident_pages(start, length);
            } else if drops == TOO_MANY_DROPS && starts <= 2 * drops {
                advise(start, length, libc::MADV_NORMAL);
            }
        }
        &self.mappings
    }

    fn resident_bytes(&self) -> Option<usize> {
        let mut text = [0; 128];
        let length = self.sizes.as_ref()?.read_at(&mut text, 0).ok()?;
        let pages: usize = str::from_utf8(&text[..length]).ok()?.split(' ').nth(2)?.parse().ok()?;
        Some(pages * rustix::param::page_size())
    }

    /// A fault brings in the neighbouring pages too, but only within one mapping. Advice on every other page
    /// makes each page a mapping of its own.
    fn split_at_resident_pages(&self, start: usize, length: usize) -> Option<()> {
        const IS_PRESENT: u64 = 1 << 63;
        let (page, mut entries) = (rustix::param::page_size(), [[0; 8]; 512]);
        let end = (start + length) / page;
        for first in (start / page..end).step_by(entries.len()) {
            self.page_map.as_ref()?.read_exact_at(entries.as_flattened_mut(), first as u64 * 8).ok()?;
            for (number, entry) in (first..end).zip(entries) {
                if number % 2 == 0 && u64::from_ne_bytes(entry) & IS_PRESENT != 0 {
                    advise(number * page, page, libc::MADV_RANDOM);
                }
            }
        }
        Some(())
    }

    /// Drops the pages, resets the peak memory and calls `execve`. Returns only if `execve` fails.
    ///
    /// # Safety
    /// `mappings` come from `to_drop`. `argv` and `variables` are null-ended lists of C strings.
    #[inline(never)]
    pub unsafe fn drop_and_exec(
        &self,
        mappings: &[(usize, usize)],
        argv: *const *const c_char,
        variables: *const *const c_char,
    ) {
        // The byte to write is kept on the stack, since reading a constant would bring dropped pages back.
        let (reset, order) =
            (self.peak_reset.as_ref().map_or(-1, File::as_raw_fd), std::hint::black_box(b'5'));
        // SAFETY: these mappings cannot be written and never were, so a dropped page is only read
        // from its file again. `write` reads one byte, and the caller vouches for the lists.
        unsafe {
            for &(start, length) in mappings {
                libc::syscall(libc::SYS_madvise, start, length, libc::MADV_DONTNEED);
            }
            libc::syscall(libc::SYS_write, reset, &raw const order, 1usize);
            libc::syscall(libc::SYS_execve, *argv, argv, variables);
        }
    }
}

/// `read_ahead` is `MADV_NORMAL` or `MADV_RANDOM`.
fn advise(start: usize, length: usize, read_ahead: i32) {
    // SAFETY: this advice changes only how the pages are read ahead, and never their contents.
    unsafe { libc::madvise(start as *mut _, length, read_ahead) };
}
