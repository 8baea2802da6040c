//! A pseudo-terminal that passes text through unchanged.

use rustix::fs::{Mode, OFlags};
use rustix::pty;
use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex};
use std::io;
use std::os::fd::OwnedFd;

/// Ctrl-D.
pub const END_OF_INPUT: u8 = 4;

/// Returns our end of a new terminal, then the program's end. It is no process's controlling terminal.
pub fn open() -> io::Result<(OwnedFd, OwnedFd)> {
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let near = rustix::fs::open("/dev/ptmx", flags, Mode::empty())?;
    pty::grantpt(&near)?;
    pty::unlockpt(&near)?;
    let far = rustix::fs::open(&*pty::ptsname(&near, Vec::new())?, flags, Mode::empty())?;
    let mut settings = termios::tcgetattr(&far)?;
    settings.make_raw();
    // Only in canonical mode can a terminal signal the end of input.
    settings.local_modes |= LocalModes::ICANON;
    settings.special_codes[SpecialCodeIndex::VEOF] = END_OF_INPUT;
    for editing_key in [SpecialCodeIndex::VERASE, SpecialCodeIndex::VKILL] {
        settings.special_codes[editing_key] = 0;
    }
    termios::tcsetattr(&far, OptionalActions::Now, &settings)?;
    Ok((near, far))
}
