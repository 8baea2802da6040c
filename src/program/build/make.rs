//! Builds a program with its author's Makefile, and finds the executable among the files that `make` leaves.

use super::compiler::Compiler;
use crate::cache::Cache;
use crate::error::{Context, Result};
use crate::files::Content;
use crate::program::source::files::is_executable;
use crate::program::toolchain::COMPILE_LIMITS;
use crate::sandbox::Role;
use crate::text::messages::{Message, message};
use std::io::ErrorKind;
use std::path::Path;

/// The folder in which the program's files are staged. Only this folder is searched for the executable.
const FOLDER: &str = "project";
const COMMAND: &str = "{make} --no-print-directory -C {folder}";
const NOT_PROGRAMS: [&str; 3] = ["o", "so", "dylib"];

/// Runs `make` and gives the executable's bytes. The inner error says why the build failed, in the words of
/// `make` if it has any.
pub fn build(compiler: &Compiler, cache: &Cache, makefile: &str) -> Result<Result<Vec<u8>, Message>> {
    let source = compiler.source;
    let folder = Path::new(FOLDER).join(makefile).with_file_name("").display().to_string();
    let mut command =
        compiler.toolchain.command(COMMAND, &[("folder", vec![folder])], Role::Compiler, COMPILE_LIMITS)?;
    let staged =
        source.files.iter().map(|(name, bytes)| (format!("{FOLDER}/{name}"), Content::Bytes(bytes.clone())));
    command.files.extend(staged);
    command.argv.extend(source.layout.make_target.clone());
    let finished = match compiler.run_command(&command)? {
        Ok(finished) => finished,
        Err(words) => return Ok(Err(words)),
    };
    cache.with_room(|| {
        let draft = cache.draft()?;
        match finished.workdir.export(FOLDER, draft.path(), COMPILE_LIMITS.scratch) {
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                return Ok(Err(message!("build-make-too-many")));
            }
            exported => exported.or_judge("keep what make built")?,
        }
        let beside = draft.path().join(makefile);
        let named = source
            .layout
            .make_target
            .as_ref()
            .and_then(|target| std::fs::read(beside.with_file_name(target)).ok());
        if let Some(executable) = named.filter(|bytes| is_executable(bytes)) {
            return Ok(Ok(executable));
        }
        let start = source.layout.start.as_deref().unwrap_or_default();
        let found =
            executable_in(draft.path(), Path::new(start).file_name().unwrap_or_default().as_encoded_bytes());
        Ok(found.map_err(|cause| match &source.layout.make_target {
            Some(target) => message!("build-make-target-fails", target = target, cause = cause),
            None => cause,
        }))
    })
}

/// The one executable in `folder` that was built from the source file `start`. An executable holds the names
/// of its sources unless it is stripped, so a stripped one is not ruled out.
fn executable_in(folder: &Path, start: &[u8]) -> Result<Vec<u8>, Message> {
    let paths = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path());
    let products = Vec::from_iter(paths.filter_map(|path| Some((std::fs::read(&path).ok()?, path))));
    let products =
        products.into_iter().filter(|(bytes, _)| is_executable(bytes) && !bytes.starts_with(b"#!"));
    let (libraries, mut programs): (Vec<_>, Vec<_>) = products.partition(|(_, path)| {
        path.extension().is_some_and(|extension| NOT_PROGRAMS.iter().any(|no| extension == *no))
    });
    let contains = |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    let marker = [b"\0", start, b"\0"].concat();
    programs.retain(|(bytes, _)| {
        start.is_empty() || contains(bytes, &marker) || !contains(bytes, b"\0.symtab\0")
    });
    let has_shared_library = libraries.iter().any(|(_, path)| path.extension() != Some("o".as_ref()));
    match programs.len() {
        _ if has_shared_library => Err(message!("build-make-library")),
        0 => Err(message!("build-make-nothing", file = &*String::from_utf8_lossy(start))),
        1 => Ok(programs.remove(0).0),
        _ => Err(message!("build-make-several")),
    }
}
