//! Reads zip archives, for problems and hand-ins alike. No entry is trusted to tell its own size.

mod package;

pub use package::unpack_package;

use crate::text::encoding::Decoder;
use crate::text::messages::{Message, message};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use zip::ZipArchive;
use zip::result::ZipError;

const MAX_DEPTH: usize = 64;
const MAX_NAME_BYTES: usize = 2048;

pub struct Zip {
    archive: ZipArchive<BufReader<File>>,
    pub entries: Vec<ZipEntry>,
}

#[derive(Clone)]
pub struct ZipEntry {
    /// The entry's path, in Unicode NFC and with `/` between folders. A folder's name ends in `/`.
    pub name: String,
    /// The unpacked size that the archive claims, which may be false.
    pub size: u64,
    pub is_link: bool,
    index: usize,
}

pub fn is_zip_file(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"PK"
}

impl Zip {
    /// The error says what is wrong with the archive.
    pub fn open(file: File, max_entries: usize, decoder: &Decoder) -> Result<Zip, Message> {
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|_| message!("unread-not-zip"))?;
        if archive.len() > max_entries {
            return Err(message!("unread-many-entries", limit = max_entries));
        }
        let (mut entries, mut raw_names) = (Vec::new(), Vec::new());
        for index in 0..archive.len() {
            let raw = archive.by_index_raw(index).map_err(|_| message!("unread-damaged"))?;
            raw_names.push(raw.name_raw().to_vec());
            entries.push(ZipEntry {
                name: String::new(),
                size: raw.size(),
                is_link: raw.is_symlink(),
                index,
            });
        }
        for (entry, name) in entries.iter_mut().zip(decoder.decode_names(&raw_names)) {
            // Some Windows tools write backslashes.
            entry.name = name.replace('\\', "/");
            if entry.name.matches('/').count() > MAX_DEPTH || entry.name.len() > MAX_NAME_BYTES {
                return Err(message!("unread-long-name", folders = MAX_DEPTH, bytes = MAX_NAME_BYTES));
            }
        }
        Ok(Zip { archive, entries })
    }

    /// The outer error means that the disk failed. The inner error says what is wrong with the archive.
    pub fn extract(&mut self, entry: &ZipEntry, to: &mut impl io::Write) -> io::Result<Result<(), Message>> {
        let content = match self.archive.by_index(entry.index) {
            Ok(content) => content,
            Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => {
                return Ok(Err(message!("unread-password")));
            }
            Err(cause) => return Ok(Err(cause.to_string().into())),
        };
        match io::copy(&mut content.take(entry.size.saturating_add(1)), to) {
            Ok(size) if size == entry.size => Ok(Ok(())),
            Err(cause) if cause.raw_os_error().is_some() => Err(cause),
            _ => Ok(Err(message!("unread-damaged-entry"))),
        }
    }
}

pub fn total_size<'a>(entries: impl IntoIterator<Item = &'a ZipEntry>) -> u64 {
    entries.into_iter().map(|entry| entry.size).fold(0, u64::saturating_add)
}

/// The unpacked size of a zip that another library is about to read. The `zip` crate's own total gives up on
/// an archive that was written as a stream.
pub fn unpacked_size<R: Read + Seek>(archive: &mut ZipArchive<R>) -> u64 {
    let sizes = (0..archive.len()).map(|at| archive.by_index_raw(at).map_or(0, |entry| entry.size()));
    sizes.fold(0, u64::saturating_add)
}
