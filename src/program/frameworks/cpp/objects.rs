//! Compiles a teacher's C++ sources. An object is kept under the text that the preprocessor gives, so all programs
//! with the same headers share one.

use crate::cache::Key;
use crate::error::{Context, Result};
use crate::files::{Content, Digest};
use crate::program::frameworks::FileJob;
use crate::program::frameworks::file_job::Files;
use crate::program::source::names::folder_of;
use crate::program::toolchain::{COMPILE_LIMITS, Toolchain};
use crate::sandbox::{Output, ResourceLimits, Role, RunOptions};
use crate::text::clip;
use crate::text::units::MB;
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

const PRODUCT: &str = "grade_product";
const MAX_PRODUCT_BYTES: u64 = 256 * MB;
const MAX_MESSAGE_BYTES: usize = 4000;
const MAX_SEARCHED_BYTES: usize = 4096;

pub struct Compiler<'a> {
    job: &'a FileJob<'a>,
    pub toolchain: Arc<Toolchain>,
    /// The course's own flags.
    flags: Vec<String>,
}

pub struct Preprocessed {
    pub digest: Digest,
    /// The paths of the files that the source includes.
    pub headers: BTreeSet<String>,
}

impl Preprocessed {
    /// Blank lines, indents and markers such as `# 12 "calc.h"` change with a student's comments, and change no
    /// code. Within a raw string they are data, so from the first one of several lines on, every byte counts.
    fn of(text: &[u8]) -> Preprocessed {
        let lines = Vec::from_iter(text.split(|&byte| byte == b'\n'));
        let is_marker = |line: &&[u8]| line.starts_with(b"# ");
        let exact_from = lines.iter().position(|line| may_leave_raw_string_open(line));
        let (loose, exact) = lines.split_at(exact_from.unwrap_or(lines.len()));
        let code =
            loose.iter().map(|line| line.trim_ascii()).filter(|line| !line.is_empty() && !is_marker(line));
        let code = Vec::from_iter(code.chain(exact.iter().copied()));

        let markers = lines.iter().copied().filter(is_marker);
        let paths =
            BTreeSet::from_iter(markers.filter_map(|marker| marker.split(|&byte| byte == b'"').nth(1)));
        let headers = paths.into_iter().map(|path| String::from_utf8_lossy(path).into()).collect();
        Preprocessed { digest: Digest::of_bytes(&code.join(&b'\n')), headers }
    }
}

fn may_leave_raw_string_open(line: &[u8]) -> bool {
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\b(?:u8|[uUL])?R"([^\s()\\]{0,16})\("#).expect("it is valid"));
    let line = String::from_utf8_lossy(line);
    line.contains("R\"")
        && OPENING.captures_iter(&line).any(|found| {
            let rest = &line[found.get(0).map_or(0, |opening| opening.end())..];
            line.len() > MAX_SEARCHED_BYTES || !rest.contains(&format!("){}\"", &found[1]))
        })
}

impl<'a> Compiler<'a> {
    /// `usual` is the language whose compiler builds the tests of a program in C.
    pub fn new(job: &'a FileJob, usual: &str) -> Result<Compiler<'a>> {
        let (own, plan) = (&job.source.language, &job.source.plan);
        let is_cpp = own.is_source("a.cpp");
        let language = if is_cpp { own.clone() } else { job.catalog.by_id(usual)? };
        let flags = language.words(plan.course.flags.as_deref().filter(|_| is_cpp).unwrap_or_default())?;
        Ok(Compiler { job, toolchain: job.builder.toolchain(&language)?, flags })
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&(self.toolchain.fingerprint, &self.flags, self.job.sandbox.tier))
    }

    /// The compiler's product, or else its message.
    fn run(&self, arguments: Vec<String>, files: Files) -> Result<Result<Output, String>> {
        let limits = ResourceLimits { output: 64 * MB, ..COMPILE_LIMITS };
        let mut command = self.toolchain.command("{cxx} -std={standard}", &[], Role::Compiler, limits)?;
        // The course's warnings are for students' code, and the tests' own speed counts for little.
        let ours = ["-w", "-O0", "-g0", "-pthread", "-o", PRODUCT].map(String::from);
        command.argv.extend(self.flags.iter().cloned().chain(ours).chain(arguments));
        command.files = files;
        let finished = self.job.sandbox.run(&command, RunOptions::default())?;
        let product =
            finished.workdir.read(PRODUCT, MAX_PRODUCT_BYTES).or_judge("keep the compiled tests")?;
        Ok(product.filter(|_| finished.outcome.succeeded()).ok_or_else(|| {
            match finished.outcome.stderr.trim() {
                "" => format!("the compiler {}", finished.outcome.end),
                said => clip(said, MAX_MESSAGE_BYTES),
            }
        }))
    }

    fn arguments(&self, action: &str, name: &str, files: &Files) -> Vec<String> {
        let language = &self.toolchain.language;
        let of_headers =
            files.iter().filter(|(name, _)| language.is_companion(name)).map(|(name, _)| folder_of(name));
        let of_program = self.job.source.layout.search_folders.iter().map(String::as_str);
        let folders = BTreeSet::from_iter(of_headers.chain(of_program).chain([""]));
        let search = folders
            .into_iter()
            .flat_map(|folder| [format!("-iquote./{folder}"), format!("-idirafter./{folder}")]);
        search.chain([action.into(), format!("./{name}")]).collect()
    }

    pub fn preprocess(&self, name: &str, files: &Files) -> Result<Result<Preprocessed, String>> {
        let text = match self.run(self.arguments("-E", name, files), files.clone())? {
            Ok(product) => product.content.read(u64::MAX).or_judge("read the preprocessed tests")?,
            Err(said) => return Ok(Err(said)),
        };
        Ok(Ok(Preprocessed::of(&text)))
    }

    /// The object of one source, which is compiled only if none with the same `text` has been.
    pub fn object(
        &self,
        name: &str,
        files: &Files,
        defines: &[String],
        text: Digest,
    ) -> Result<Result<PathBuf, String>> {
        let (cache, key) = (self.job.cache, Key::TestObject { toolchain: self.digest(), text });
        let compile =
            || match self.run([defines, &self.arguments("-c", name, files)].concat(), files.clone())? {
                Ok(object) => {
                    let (digest, path) = cache.put_file(|| object.content.open())?;
                    cache.put_record(key, &digest);
                    Result::Ok(Ok(path))
                }
                Err(said) => Ok(Err(said)),
            };
        let known = || cache.file(cache.record(key)?);
        // A compiler's message quotes one student's headers, so a failure is never shared.
        let mut own = None;
        let shared = self.job.builder.once(key, || match known() {
            Some(path) => Ok(path),
            None => Ok(own.insert(compile()?).clone().unwrap_or_default()),
        })?;
        match own {
            Some(compiled) => Ok(compiled),
            None if shared.as_os_str().is_empty() => compile(),
            None => Ok(Ok(shared)),
        }
    }

    /// Where objects define the same name, as when a test includes the program's source, the first is used.
    pub fn link(&self, objects: &[PathBuf], libraries: &[&str]) -> Result<Result<Output, String>> {
        let name =
            |at: usize| if at + 1 == objects.len() { "program.o".into() } else { format!("tests-{at}.o") };
        let files = Files::from_iter(
            objects.iter().enumerate().map(|(at, path)| (name(at), Content::File(path.clone()))),
        );
        let mut arguments = Vec::from_iter(files.iter().map(|(name, _)| name.clone()));
        arguments.extend(
            ["-s", "-Wl,--allow-multiple-definition"].iter().chain(libraries).map(|word| word.to_string()),
        );
        arguments.extend(self.job.source.plan.course.libraries.iter().map(|name| format!("-l{name}")));
        self.run(arguments, files)
    }
}

#[test]
fn only_spacing_that_is_no_data_is_passed_over() {
    let digest = |text: &str| Preprocessed::of(text.as_bytes()).digest;
    assert_eq!(digest("# 1 \"a.h\"\n  f(R\"(a)\");\n\ng();"), digest("# 7 \"a.h\"\nf(R\"(a)\");\ng();"));
    for other in ["*", "\n *", " *\n# 1"] {
        assert_ne!(digest("f(R\"x(\n *\n)x\");"), digest(&format!("f(R\"x(\n{other}\n)x\");")));
    }
}
