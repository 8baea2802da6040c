//! One run of a language's compiler on a source.

use super::shortcuts::{Precompiled, Shortcut, Shortcuts};
use crate::error::{Error, Result};
use crate::files::Content;
use crate::program::language::Keep;
use crate::program::source::{Source, compiled_files, main_file};
use crate::program::toolchain::{COMPILE_LIMITS, Toolchain, fill_words};
use crate::sandbox::{Command, End, FinishedRun, Role, RunOptions, Sandbox};
use crate::text::clip;
use crate::text::messages::{Message, message};
use std::path::PathBuf;

const MAX_MESSAGE_BYTES: usize = 16 << 10;
const HEADERS: &str = ".headers";
const OLDER_C: &str = ".headers/older_c.h";

pub struct Compiler<'a> {
    pub sandbox: &'a Sandbox,
    pub toolchain: &'a Toolchain,
    pub flags: &'a str,
    pub source: &'a Source,
}

/// The compiler's finished run, or its error message if it rejects the source.
type Compiled<'a> = Result<FinishedRun<'a>, Message>;

struct QuickCommand {
    words: Vec<String>,
    folder: Option<PathBuf>,
    /// The shortcut to drop first, if this command fails where the plain one works.
    suspect: Shortcut,
}

impl<'a> Compiler<'a> {
    /// Compiles with the shortcuts first. If that fails the plain command is run, since
    /// only it may reject a source.
    pub fn run(&self, mut plain: Vec<String>, shortcuts: &Shortcuts) -> Result<Compiled<'a>> {
        plain.extend(self.layout_flags()?);
        let quick = self.quick_command(&plain, shortcuts)?;
        if let Some(QuickCommand { words, folder, .. }) = &quick
            && let Ok(finished) = self.run_once(words, folder.clone())?
        {
            return Ok(Ok(finished));
        }
        let compiled = self.run_once(&plain, None)?;
        if let Some(failed) = quick.filter(|_| compiled.is_ok()) {
            shortcuts.disable(failed.suspect, self.toolchain);
        }
        Ok(compiled)
    }

    /// The flags that tell the compiler where the program's own headers and jars are.
    fn layout_flags(&self) -> Result<Vec<String>> {
        let (language, layout) = (&self.source.language, &self.source.layout);
        let filled = |template: &Option<String>, key: &str, value: String| {
            let words = language.words(template.as_deref().unwrap_or_default())?;
            Result::Ok(fill_words(&words, &[(key, vec![value])]))
        };
        let mut flags = Vec::new();
        for folder in &layout.search_folders {
            flags.extend(filled(&language.folder_flags, "folder", format!("./{folder}"))?);
        }
        let mut jars = self.toolchain.plan.jars(language);
        jars.extend(layout.jars().map(|jar| format!("out/{jar}")));
        if !jars.is_empty() {
            flags.extend(filled(&language.jar_flags, "jars", jars.join(":"))?);
        }
        Ok(flags)
    }

    /// The command with every shortcut that applies, or `None` if none does.
    fn quick_command(&self, plain: &[String], shortcuts: &Shortcuts) -> Result<Option<QuickCommand>> {
        let (language, mut words) = (&self.toolchain.language, plain.to_vec());
        let quick_flags = shortcuts.flags(self.toolchain);
        if let Some(flags) = quick_flags {
            // Warnings take time to find and are shown only beside an error. So they are turned off, unless a
            // flag such as `-Werror` makes errors of them.
            let values = self.toolchain.plan.values(language).into_values();
            if !plain
                .iter()
                .map(String::as_str)
                .chain(values)
                .chain([self.flags])
                .any(|flag| flag.contains("error"))
            {
                words.retain(|word| Some(word) != language.quick_omits.as_ref());
            }
            words.extend(language.words(flags)?);
        }
        Ok(match shortcuts.for_compiler(self.toolchain, self.source) {
            Some(Precompiled { kind, folder, prefix, flags }) => {
                let words = [language.words(&prefix)?, words, language.words(&flags)?].concat();
                Some(QuickCommand { words, folder: Some(folder), suspect: kind })
            }
            None => quick_flags.map(|_| QuickCommand { words, folder: None, suspect: Shortcut::Flags }),
        })
    }

    fn run_once(&self, words: &[String], shortcut: Option<PathBuf>) -> Result<Compiled<'a>> {
        let uses = |placeholder: &str| words.iter().any(|word| word.contains(placeholder));
        let Compiler { toolchain, flags, source, .. } = *self;
        // A file name must not be taken for an option or a response file.
        let argument = |name: &String| {
            if name.starts_with(['-', '@', '+']) { format!("./{name}") } else { name.clone() }
        };
        let mut values = vec![
            ("flags", shlex::split(flags).unwrap_or_default()),
            ("headers", vec![HEADERS.into()]),
            ("older_c", vec!["-include".into(), OLDER_C.into()]),
            (
                "sources",
                compiled_files(source).into_iter().chain(&source.layout.linked).map(argument).collect(),
            ),
        ];
        if uses("{main}") {
            match main_file(source) {
                Ok(main) => values.push(("main", vec![argument(&main)])),
                Err(message) => return Ok(Err(message)),
            }
        }
        values.extend(
            shortcut
                .iter()
                .map(|folder| ("shortcut", vec![self.sandbox.shortcut_path(folder).display().to_string()])),
        );
        let mut command = toolchain.command_of_words(words, &values, Role::Compiler, COMPILE_LIMITS)?;
        command.shortcut = shortcut;
        // A data file called `out` would be in the way of the compiler's output folder.
        let staged = source.files.iter().filter(|(name, _)| *name != "out");
        command.files.extend(staged.map(|(name, bytes)| (name.clone(), Content::Bytes(bytes.clone()))));
        if source.language.keep == Keep::Out {
            command.files.push(("out/".into(), Content::empty()));
        }
        if uses("{headers}") {
            let header = include_bytes!("support/stdc++.h").to_vec();
            command.files.push((format!("{HEADERS}/bits/stdc++.h"), header.into()));
        }
        if uses("{older_c}") {
            command.files.push((OLDER_C.into(), include_bytes!("support/older_c.h").to_vec().into()));
        }
        for (name, built_name) in &source.layout.class_path {
            let bytes = source.files.get(name).cloned().unwrap_or_default();
            command.files.push((format!("out/{built_name}"), Content::Bytes(bytes)));
        }
        self.run_command(&command)
    }

    pub fn run_command(&self, command: &Command) -> Result<Compiled<'a>> {
        let finished = self.sandbox.run(command, RunOptions::default())?;
        let said = clip(output_of(&finished).trim_end(), MAX_MESSAGE_BYTES);
        match finished.outcome.end {
            End::Exited(0) => Ok(Ok(finished)),
            _ if said.contains("No space left on device")
                && self.sandbox.is_short_of_disk(COMPILE_LIMITS.scratch) =>
            {
                Err(Error::judge(message!("disk-filled")).help(message!("free-space-or-move")))
            }
            End::Exited(_) => Ok(Err(said.into())),
            end => Ok(Err(Message::join(
                [message!("build-compiler-ended", ending = end.message()), said.into()],
                "\n",
            ))),
        }
    }
}

pub fn output_of(finished: &FinishedRun) -> String {
    finished.stdout.start() + &finished.outcome.stderr
}
