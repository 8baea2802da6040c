//! A run's standard input, output and error.

use crate::error::{Context, Result};
use crate::files::Content;
use std::collections::VecDeque;
use std::fs::{File, Permissions};
use std::io::{self, Seek, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use tempfile::{NamedTempFile, TempPath};

const PIPE_SIZE: usize = 256 << 10;
const OUTPUT_IN_MEMORY: usize = 1 << 20;
/// Long enough for the 1,024 frames that a runtime may print after naming a stack overflow.
const STDERR_TAIL: usize = 128 << 10;

/// A copy of the input, as a regular file that a program can `fstat`, `mmap` and reopen. The program cannot
/// change the input, or learn the path that it came from.
pub fn private_input(content: &Content) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    let mut file = {
        use rustix::fs::{MemfdFlags, memfd_create};
        File::from(memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?)
    };
    #[cfg(not(target_os = "linux"))]
    let mut file = tempfile::tempfile()?;
    io::copy(&mut content.open()?, &mut file)?;
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::SealFlags as Seal;
        rustix::fs::fcntl_add_seals(&file, Seal::WRITE | Seal::GROW | Seal::SHRINK | Seal::SEAL)?;
        // Older kernels refuse any shared mapping through a writable descriptor of a sealed file.
        if let Ok(read_only) = File::open(path_by_descriptor(&file)) {
            return Ok(read_only);
        }
    }
    file.rewind()?;
    Ok(file)
}

/// Our end of a pipe to or from a program. It never blocks.
pub struct Pipe {
    file: File,
    /// The other end has been closed, and all that it wrote has been read.
    pub is_closed: bool,
}

impl Pipe {
    pub fn from_program() -> Result<(Pipe, OwnedFd)> {
        let (reader, writer) = io::pipe().or_judge("make a pipe")?;
        Ok((Self::new(reader.into()).or_judge("make a pipe")?, writer.into()))
    }

    pub fn to_program() -> Result<(Pipe, OwnedFd)> {
        let (reader, writer) = io::pipe().or_judge("make a pipe")?;
        Ok((Self::new(writer.into()).or_judge("make a pipe")?, reader.into()))
    }

    /// Writes as much as fits, and takes that off `pending`.
    pub fn feed(&mut self, pending: &mut VecDeque<u8>) -> io::Result<()> {
        while !pending.is_empty() {
            match self.file.write(pending.as_slices().0) {
                Ok(count) => drop(pending.drain(..count)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Wraps a descriptor without changing its permissions or its buffer size, which a terminal must keep.
    pub fn unchanged(end: OwnedFd) -> io::Result<Pipe> {
        rustix::io::ioctl_fionbio(&end, true)?;
        Ok(Pipe { file: end.into(), is_closed: false })
    }

    fn new(end: OwnedFd) -> io::Result<Pipe> {
        let pipe = Self::unchanged(end)?;
        // Either call may fail harmlessly. The mode lets a program that runs as another user reopen
        // `/dev/stdout`.
        let _ = pipe.file.set_permissions(Permissions::from_mode(0o666));
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&pipe.file, PIPE_SIZE);
        Ok(pipe)
    }

    /// Reads what is waiting, up to one pipeful, and says how much that was.
    pub fn drain(&mut self, sink: &mut Vec<u8>) -> io::Result<usize> {
        let (mut buffer, mut total) = ([MaybeUninit::uninit(); 32 << 10], 0);
        while total < PIPE_SIZE && !self.is_closed {
            match rustix::io::read(&self.file, &mut buffer).map_err(io::Error::from) {
                Ok(([], _)) => self.is_closed = true,
                Ok((bytes, _)) => {
                    sink.extend_from_slice(bytes);
                    total += bytes.len();
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(total)
    }

    /// Empties the pipe after its writers have gone. A program can enlarge a pipe to 1 MiB.
    pub fn drain_rest(&mut self, sink: &mut Vec<u8>) -> io::Result<usize> {
        let before = sink.len();
        for _ in 0..64 {
            if self.drain(sink)? == 0 {
                break;
            }
        }
        Ok(sink.len() - before)
    }
}

impl AsFd for Pipe {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}

/// Collects output in memory, and in a temporary file once it is long.
#[derive(Default)]
pub struct Spool {
    size: u64,
    memory: Vec<u8>,
    file: Option<Overflow>,
}

/// The temporary file for long output. Where `/proc` can reopen the file, it is unlinked at once, so that
/// nothing is left behind even if `grade` is killed.
struct Overflow {
    file: File,
    path: PathBuf,
    _name: Option<TempPath>,
}

impl Overflow {
    fn new() -> io::Result<Overflow> {
        let (file, name) = NamedTempFile::with_prefix("grade-output-")?.into_parts();
        Ok(match path_by_descriptor(&file) {
            path if path.exists() => Overflow { file, path, _name: None },
            _ => Overflow { file, path: name.to_path_buf(), _name: Some(name) },
        })
    }
}

fn path_by_descriptor(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

impl Spool {
    pub fn finish(self) -> Output {
        let content =
            self.file.as_ref().map_or_else(|| self.memory.into(), |file| Content::File(file.path.clone()));
        Output { content, _file: self.file }
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.size += bytes.len() as u64;
        if self.file.is_none() && self.size > OUTPUT_IN_MEMORY as u64 {
            self.file.insert(Overflow::new()?).file.write_all(&std::mem::take(&mut self.memory))?;
        }
        match &mut self.file {
            Some(overflow) => overflow.file.write_all(bytes)?,
            None => self.memory.extend_from_slice(bytes),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What a program wrote. `content` may be a temporary file, which lasts only as long as this value.
pub struct Output {
    pub content: Content,
    _file: Option<Overflow>,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Output { content: text.into_bytes().into(), _file: None }
    }
}

impl Default for Output {
    fn default() -> Self {
        Spool::default().finish()
    }
}

impl Output {
    /// The first few kilobytes, as text.
    pub fn start(&self) -> String {
        String::from_utf8_lossy(&self.content.read(32 << 10).unwrap_or_default()).into_owned()
    }
}

/// Keeps the start and the end of a stream of any length.
pub struct HeadAndTail {
    head_bytes: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    cut: bool,
}

impl HeadAndTail {
    pub fn new(head_bytes: usize) -> Self {
        HeadAndTail { head_bytes, head: Vec::new(), tail: VecDeque::new(), cut: false }
    }

    pub fn text(&self) -> String {
        let gap = if self.cut { "\n…\n" } else { "" };
        let (older, newer) = self.tail.as_slices();
        String::from_utf8_lossy(&[&self.head, gap.as_bytes(), older, newer].concat()).into_owned()
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(self.head_bytes - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend(tail);
        let surplus = self.tail.len().saturating_sub(STDERR_TAIL);
        self.tail.drain(..surplus);
        self.cut |= surplus > 0;
    }
}

impl From<Content> for Output {
    fn from(content: Content) -> Output {
        Output { content, ..Output::default() }
    }
}
