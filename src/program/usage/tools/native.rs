//! C, C++ and Rust are built once more, unoptimised, and their assembly is kept.

use super::{MAX_OUTPUT_BYTES, Resolved, assembly, preprocessed};
use crate::error::Result;
use crate::files::Content;
use crate::program::usage::Subject;
use crate::program::{BuildResult, Language, Layout, Source};

/// `-r` links with no `main` and no libraries.
const C_FLAGS: &str = "-O0 -g1 -fno-builtin -fno-lto -U_FORTIFY_SOURCE -save-temps=obj -r";
/// With no unwinding, a call names its callee.
const RUST_COMMAND: &str = "{rustc} --edition {edition} --crate-name main --crate-type lib --emit asm=out/main.s --cap-lints allow \
    -C debuginfo=1 -C panic=abort -C link-dead-code -C codegen-units=1 {main}";

pub fn resolve_c(subject: &Subject) -> Result<Option<Resolved>> {
    let Some(outputs) = outputs_of(subject, &with_flags(subject, C_FLAGS))? else { return Ok(None) };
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
    let mut source = with_command(subject, &subject.program.source.language, RUST_COMMAND.into());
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

/// The program as the problem builds it, with these flags too.
pub fn with_flags(subject: &Subject, flags: &str) -> Source {
    // A teacher's command may build the program in our place.
    let language = Some(&subject.program.source.language)
        .filter(|language| language.is_compiled())
        .unwrap_or(&subject.source.language);
    let [usual, lenient] =
        [&language.compile, &language.lenient_flags].map(|words| words.as_deref().unwrap_or_default());
    with_command(subject, language, format!("{usual} {lenient} {flags}"))
}

fn with_command(subject: &Subject, language: &Language, compile: String) -> Source {
    let language = Language {
        compile: Some(compile),
        flags: Vec::new(),
        quick_flags: None,
        precompile: None,
        hello: None,
        ..language.clone()
    };
    let source = Source::clone(&subject.program.source);
    let layout = Layout { makefile: None, make_target: None, is_library: true, ..source.layout.clone() };
    Source { language: language.into(), layout, ..source }
}

/// The names and texts of what the build leaves.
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
