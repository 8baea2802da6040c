//! C, C++ and Rust are built once more, unoptimised, and their assembly is kept.

use super::{MAX_OUTPUT_BYTES, Resolved, assembly, preprocessed};
use crate::error::Result;
use crate::files::Content;
use crate::program::usage::Subject;
use crate::program::{BuildResult, Purpose, Source};

pub fn resolve_c(subject: &Subject) -> Result<Option<Resolved>> {
    let Some(outputs) = outputs_of(subject, &subject.as_library(Purpose::Assembly))? else { return Ok(None) };
    let of_kind = |endings: &'static [&str]| {
        outputs
            .iter()
            .filter(|(name, _)| endings.iter().any(|ending| name.ends_with(ending)))
            .map(|(_, text)| &**text)
    };
    let expanded = preprocessed::read(subject, of_kind(&[".i", ".ii"]));
    Ok(Some(Resolved { expanded, ..assembly::read(subject, of_kind(&[".s"])) }))
}

pub fn resolve_rust(subject: &Subject) -> Result<Option<Resolved>> {
    let mut source = subject.as_library(Purpose::Assembly);
    if subject.program.source.language.project_file.is_some() {
        let roots = ["src/lib.rs", "src/main.rs"].into_iter().filter(|root| source.files.contains_key(*root));
        // One compile cannot show both a package's library and its binary.
        match Vec::from_iter(roots)[..] {
            [] => {}
            [root] => source.layout.start = Some(root.into()),
            _ => return Ok(None),
        }
    }
    Ok(outputs_of(subject, &source)?
        .map(|outputs| assembly::read(subject, outputs.iter().map(|(_, text)| &**text))))
}

/// Builds `source`, and returns the name and text of each output file. Returns `None` if the build fails, or
/// if an output is too large or cannot be read.
fn outputs_of(subject: &Subject, source: &Source) -> Result<Option<Vec<(String, String)>>> {
    let BuildResult::Ready(built) = subject.builder.build(source)? else { return Ok(None) };
    let files = built.folder.read_dir().into_iter().flatten().flatten();
    let named =
        files.map(|file| (file.file_name().to_string_lossy().into_owned(), Content::File(file.path())));
    let read = |(name, content): (String, Content)| {
        let bytes = content.read(MAX_OUTPUT_BYTES).ok().filter(|_| content.size() <= MAX_OUTPUT_BYTES)?;
        Some((name, String::from_utf8_lossy(&bytes).into_owned()))
    };
    Ok(named.filter(|(name, _)| name.contains('.') && !name.ends_with(".o")).map(read).collect())
}
