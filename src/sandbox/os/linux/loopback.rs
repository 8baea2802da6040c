//! The loopback interface of a sandbox's own network namespace. It leads to nothing outside the sandbox.

use crate::error::{Context, Result};
use rustix::net::{AddressFamily, SocketType};
use std::io;
use std::os::fd::AsRawFd;

/// Call it only inside a new network namespace.
pub fn switch_on() -> Result<()> {
    let socket =
        rustix::net::socket(AddressFamily::INET, SocketType::DGRAM, None).or_judge("make a socket")?;
    // SAFETY: all zeros are a valid `ifreq`, and the kernel only reads the one that it is given.
    let status = unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&b"lo".map(|letter| letter as libc::c_char));
        request.ifr_ifru.ifru_flags = libc::IFF_UP as libc::c_short;
        libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request)
    };
    // A closed connection would otherwise keep its port from the next run. The setting is the namespace's own.
    let _ = std::fs::write("/proc/sys/net/ipv4/tcp_max_tw_buckets", "0");
    (if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) })
        .or_judge("switch the loopback interface on")
}
