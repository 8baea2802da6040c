//! The ways to build a source, in the order in which they are tried.

use super::compiler::{Compiler, output_of};
use super::{Builder, make};
use crate::error::{Context, Error, Result};
use crate::files::Digest;
use crate::program::language::Keep;
use crate::program::source::Source;
use crate::program::syntax::Grammar;
use crate::program::toolchain::COMPILE_LIMITS;
use crate::text::messages::{Message, message};
use crate::text::{clip, listing};
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

/// A folder in the cache with a built program, or the compiler's error message if it rejects the source.
type BuiltFolder = Result<(Digest, PathBuf), Message>;

impl Builder {
    /// Tries the Makefile, then all the sources, then only those that are surely needed.
    pub(super) fn first_that_builds(
        &self,
        compiler: &Compiler,
        notes: &mut Vec<Message>,
    ) -> Result<BuiltFolder> {
        let (source, mut make_failure) = (compiler.source, None);
        let can_make = compiler.toolchain.has_tool("make");
        if let Some(makefile) = &source.layout.makefile {
            let made = if can_make {
                make::build(compiler, &self.cache, makefile)?
            } else {
                Err(message!("build-no-make"))
            };
            let words = match made {
                Ok(executable) => {
                    return self.cache.put_files([(Path::new("main"), &executable[..])]).map(Ok);
                }
                Err(words) if can_make && source.layout.make_target.is_some() => return Ok(Err(words)),
                Err(_) if source.layout.make_target.is_some() => return Err(no_make(source)),
                Err(words) => words,
            };
            notes.push(message!(
                "note-makefile-fails",
                makefile = makefile,
                cause = words.clone().map_text(&telling_line)
            ));
            let heading = message!("build-with-makefile", makefile = makefile);
            make_failure = Some(Message::join([heading, words.map_text(&|said| clip(said, 2000))], "\n"));
        }
        let words = match self.compile(compiler)? {
            Ok(product) => return Ok(Ok(product)),
            Err(words) => words,
        };
        let (optional, blamed) =
            (&source.layout.optional, blamed_in(words.as_verbatim().unwrap_or_default(), source));
        let spare_sets = [Some(optional), Some(&blamed).filter(|blamed| *blamed != optional)];
        for spare in spare_sets.into_iter().flatten().filter(|spare| !spare.is_empty()) {
            if let Ok(product) = self.compile(&Compiler { source: &source.without(spare), ..*compiler })? {
                notes.push(message!("note-builds-without", files = listing(spare)));
                return Ok(Ok(product));
            }
        }
        if source.layout.makefile.is_some() && !can_make {
            return Err(no_make(source));
        }
        Ok(Err(Message::join([words].into_iter().chain(make_failure), "\n\n")))
    }

    fn compile(&self, compiler: &Compiler) -> Result<BuiltFolder> {
        let (source, language) = (compiler.source, &compiler.source.language);
        let command = compiler.toolchain.plan.compile_command(language)?;
        let finished = match command.map(|words| compiler.run(words, &self.shortcuts)).transpose()? {
            Some(Err(words)) => return Ok(Err(words)),
            Some(Ok(finished)) if language.keep != Keep::Sources => finished,
            _ => {
                return self
                    .cache
                    .put_files(source.files.iter().map(|(name, bytes)| (Path::new(name), &**bytes)))
                    .map(Ok);
            }
        };
        self.cache.with_room(|| {
            let (draft, kept) = (self.cache.draft()?, if language.keep == Keep::Out { "out" } else { "." });
            match finished.workdir.export(kept, draft.path(), COMPILE_LIMITS.scratch) {
                Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                    return Ok(Err(message!("build-too-large")));
                }
                exported => exported.or_judge("keep the compiled program")?,
            }
            if draft.path().read_dir().or_judge("keep the compiled program")?.next().is_none() {
                return Ok(Err(Message::join(
                    [message!("build-no-program"), output_of(&finished).into()],
                    "\n",
                )));
            }
            self.cache.put_folder(draft).map(Ok)
        })
    }
}

/// The sources, other than the main file, in which a C or C++ compiler has found errors. A build without them
/// lets the linker say whether they are needed.
fn blamed_in(words: &str, source: &Source) -> BTreeSet<String> {
    let is_linked = Grammar::of(&source.language) == Some(Grammar::C) && !source.layout.is_library;
    let has_error = |name: &str| {
        words.lines().any(|line| line.starts_with(&format!("{name}:")) && line.contains("error"))
    };
    let others = source
        .layout
        .compiled
        .iter()
        .flatten()
        .filter(|name| source.layout.start.as_ref().is_some_and(|start| start != *name));
    others.filter(|name| is_linked && has_error(name)).cloned().collect()
}

/// The first line with an error in it, or else the last line.
fn telling_line(said: &str) -> String {
    clip(said.lines().find(|line| line.contains("error")).or(said.lines().last()).unwrap_or_default(), 200)
}

fn no_make(source: &Source) -> Error {
    Error::judge(message!("build-needs-make")).help(Message::by_id_or_text(&source.language.install))
}
