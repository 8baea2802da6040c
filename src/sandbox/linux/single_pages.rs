//! Makes a touch of a mapped file bring in one page, where Linux would bring in sixteen or more.
//!
//! It does so for memory whose writes a `userfaultfd` watches. Nothing writes to these mappings, and
//! the watch is of the kind that needs no answer, so it has no other effect.

use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

const USER_MODE_ONLY: libc::c_int = 1;
const API_VERSION: u64 = 0xaa;
const FEATURE_WP_ASYNC: u64 = 1 << 15;
const MODE_WP: u64 = 1 << 1;
const UFFDIO_API: libc::Ioctl = libc::_IOWR::<[u64; 3]>(0xaa, 0x3f);
const UFFDIO_REGISTER: libc::Ioctl = libc::_IOWR::<[u64; 4]>(0xaa, 0);

/// Lasts while the result is open. There is none before Linux 6.7, or where the call is forbidden.
pub fn ask_for(mappings: &[(usize, usize)]) -> Option<OwnedFd> {
    // SAFETY: the call takes only flags, and gives a new descriptor that nothing else owns.
    let watch = unsafe {
        let fd = libc::syscall(libc::SYS_userfaultfd, libc::O_CLOEXEC | USER_MODE_ONLY);
        (fd >= 0).then(|| OwnedFd::from_raw_fd(fd as i32))?
    };
    // SAFETY: both requests take a struct of at most four 64-bit words, and write only to that.
    let request =
        |code, mut words: [u64; 4]| unsafe { libc::ioctl(watch.as_raw_fd(), code, &mut words) == 0 };
    let register = |&(start, length): &_| request(UFFDIO_REGISTER, [start as u64, length as u64, MODE_WP, 0]);
    (request(UFFDIO_API, [API_VERSION, FEATURE_WP_ASYNC, 0, 0]) && mappings.iter().all(register))
        .then_some(watch)
}
