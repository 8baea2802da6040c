//! Classroom 50's autograder: a script and `grade`, beside the students' folder.

use crate::author::Draft;
use crate::error::{Context, Error, Result};
use crate::files::Content;
use flate2::write::GzEncoder;
use lzma_rust2::{XzOptions, XzWriter};
use std::io::{self, Write};
use std::path::Path;

/// The service fetches the folder as a `tar.gz` of at most this size.
const MAX_BUNDLE_BYTES: u64 = 10 << 20;
/// An upper bound on the size of one file's header in a compressed `tar`.
const HEADER_BYTES: u64 = 256;
/// No program compresses by more than this factor, so a binary that is too large even then is refused at
/// once.
const BEST_COMPRESSION: u64 = 8;

pub fn add_autograder(draft: &Draft, binary: &Content) -> Result<()> {
    if binary.size() > MAX_BUNDLE_BYTES * BEST_COMPRESSION {
        return Err(too_large("this build of grade alone is")
            .help("export with a release build, or name one with --binary"));
    }
    draft.write("autograder.py", include_str!("support/autograder.py"))?;
    // With gzip alone, `grade` would be over the limit.
    draft.write("grade.xz", compressed(binary).or_judge("compress grade")?)?;
    match bundle_size(draft.path()).or_judge("measure the autograder")? {
        size if size > MAX_BUNDLE_BYTES => Err(too_large(&format!("at {size} bytes, the autograder is"))
            .help("use smaller samples and statements, or fewer problems")),
        _ => Ok(()),
    }
}

fn too_large(subject: &str) -> Error {
    Error::input(format!("{subject} over Classroom 50's limit of {MAX_BUNDLE_BYTES} bytes"))
}

fn compressed(content: &Content) -> io::Result<Vec<u8>> {
    let mut writer = XzWriter::new(Vec::new(), XzOptions::with_preset(6))?;
    io::copy(&mut content.open()?, &mut writer)?;
    writer.finish()
}

fn bundle_size(folder: &Path) -> io::Result<u64> {
    let (mut gzip, mut headers) = (GzEncoder::new(Vec::new(), flate2::Compression::default()), 0);
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        headers += HEADER_BYTES;
        if entry.file_type().is_file() {
            gzip.write_all(&std::fs::read(entry.path())?)?;
        }
    }
    Ok(gzip.finish()?.len() as u64 + headers)
}
