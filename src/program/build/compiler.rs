//! One run of a language's compiler on a source.

use super::shortcuts::{Precompiled, Shortcuts};
use crate::error::{Error, Result};
use crate::files::Content;
use crate::program::language::Keep;
use crate::program::source::{Source, compiled_files, main_file};
use crate::program::toolchain::{COMPILE_LIMITS, Toolchain};
use crate::sandbox::{Command, End, FinishedRun, Role, RunOptions, Sandbox};
use crate::text::clip;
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

/// The error is the source's fault, in the compiler's words.
type Compiled<'a> = Result<FinishedRun<'a>, String>;

impl<'a> Compiler<'a> {
    /// Tries the shortcuts first. Only the plain command may reject a source.
    pub fn run(&self, template: &str, shortcuts: &Shortcuts) -> Result<Compiled<'a>> {
        let template = &self.with_layout_flags(template);
        let quick = self.quick_command(template, shortcuts);
        if let Some((template, folder)) = quick.clone()
            && let Ok(finished) = self.run_once(&template, folder)?
        {
            return Ok(Ok(finished));
        }
        let plain = self.run_once(template, None)?;
        if plain.is_ok() && quick.is_some() {
            shortcuts.disable(&self.source.language.id);
        }
        Ok(plain)
    }

    /// Tells the compiler where the program's own headers and jars are.
    fn with_layout_flags(&self, template: &str) -> String {
        let (language, layout) = (&self.source.language, &self.source.layout);
        let quoted = |word: String| shlex::try_quote(&word).unwrap_or_default().into_owned();
        let folders = layout.search_folders.iter().filter_map(|folder| {
            Some(language.folder_flags.as_ref()?.replace("{folder}", &quoted(format!("./{folder}"))))
        });
        let jars = language.jars.iter().cloned().chain(layout.jars().map(|jar| format!("out/{jar}")));
        let jars = Vec::from_iter(jars).join(":");
        let jars = language
            .jar_flags
            .iter()
            .filter(|_| !jars.is_empty())
            .map(|it| it.replace("{jars}", &quoted(jars.clone())));
        Vec::from_iter(std::iter::once(template.to_owned()).chain(folders).chain(jars)).join(" ")
    }

    /// The template with every shortcut that applies, and the folder that it needs.
    fn quick_command(&self, template: &str, shortcuts: &Shortcuts) -> Option<(String, Option<PathBuf>)> {
        let quick_flags = shortcuts.flags(self.toolchain);
        let with_flags = quick_flags.map(|flags| format!("{} {flags}", self.without_warnings(template)));
        match shortcuts.for_compiler(self.toolchain, self.source) {
            Some(Precompiled { folder, prefix, flags }) => Some((
                format!("{prefix} {} {flags}", with_flags.as_deref().unwrap_or(template)),
                Some(folder),
            )),
            None => Some((with_flags?, None)),
        }
    }

    /// Warnings take time to find and are shown only beside an error, unless a flag makes errors of them.
    fn without_warnings(&self, template: &str) -> String {
        let language = &self.toolchain.language;
        let mut settings = language.values.values().map(String::as_str).chain([template, self.flags]);
        match &language.quick_omits {
            Some(flag) if !settings.any(|it| it.contains("error")) => {
                template.replace(&format!(" {flag} "), " ")
            }
            _ => template.into(),
        }
    }

    fn run_once(&self, template: &str, shortcut: Option<PathBuf>) -> Result<Compiled<'a>> {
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
        if template.contains("{main}") {
            match main_file(source) {
                Ok(main) => values.push(("main", vec![argument(&main)])),
                Err(message) => return Ok(Err(message)),
            }
        }
        values.extend(
            shortcut
                .iter()
                .map(|it| ("shortcut", vec![self.sandbox.shortcut_path(it).display().to_string()])),
        );
        let mut command = toolchain.command(template, &values, Role::Compiler, COMPILE_LIMITS)?;
        command.shortcut = shortcut;
        // A data file called `out` would be in the way of the folder for the product.
        let staged = source.files.iter().filter(|(name, _)| *name != "out");
        command.files.extend(staged.map(|(name, bytes)| (name.clone(), Content::Bytes(bytes.clone()))));
        if source.language.keep == Keep::Out {
            command.files.push(("out/".into(), Content::empty()));
        }
        if template.contains("{headers}") {
            let header = include_bytes!("support/stdc++.h").to_vec();
            command.files.push((format!("{HEADERS}/bits/stdc++.h"), header.into()));
        }
        if template.contains("{older_c}") {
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
                Err(Error::judge("the disk filled up while compiling").help("free some space, or set TMPDIR"))
            }
            End::Exited(_) => Ok(Err(said)),
            end => Ok(Err(format!("The compiler {end}.\n{said}"))),
        }
    }
}

pub fn output_of(finished: &FinishedRun) -> String {
    finished.stdout.start() + &finished.outcome.stderr
}
