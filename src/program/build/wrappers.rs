//! A built program, started through code of ours from `support/`. Such a run never decides a verdict.

use super::Builder;
use super::shortcuts::Shortcut;
use crate::program::language::EntryKind;
use crate::program::runnable::{Program, Wrapper};
use crate::program::toolchain::COMPILE_LIMITS;
use crate::sandbox::{Role, RunOptions};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// A file's name and its text.
type SupportFile = (&'static str, &'static str);

const PYTHON_SERVER: SupportFile = ("run_server.py", include_str!("support/run_server.py"));
const JAVA_SERVER: SupportFile = ("RunServer.java", include_str!("support/RunServer.java"));
const NATIVE_SERVER: SupportFile = ("fork_server.c", include_str!("support/fork_server.c"));
const PYTHON_PROFILER: SupportFile = ("line_sampler.py", include_str!("support/line_sampler.py"));
const JAVA_PROFILER: SupportFile = ("LineSampler.java", include_str!("support/LineSampler.java"));
const NATIVE_PROFILER: SupportFile = ("address_sampler.c", include_str!("support/address_sampler.c"));
/// The tools of languages that compile to native code, each of which can compile C.
const C_COMPILERS: [&str; 3] = ["cc", "cxx", "linker"];

impl Builder {
    /// The program wrapped in a server that runs it on one input after another, or `None`
    /// if its language has no such server.
    pub fn as_server(&self, program: &Program) -> Option<Program> {
        let allows = |shortcut| self.shortcuts.allows(shortcut, &program.toolchain).then_some(());
        let forking = || self.in_python(program, PYTHON_SERVER).or_else(|| self.in_native_server(program));
        allows(Shortcut::Fork)
            .and_then(|()| forking())
            .or_else(|| allows(Shortcut::Jvm).and_then(|()| self.in_java(program, JAVA_SERVER)))
    }

    /// The program wrapped in a profiler, which prints the running line or address to stderr every few
    /// milliseconds, and stops the program after a few seconds.
    pub fn as_profiled(&self, program: &Program) -> Option<Program> {
        let wrapped =
            self.in_python(program, PYTHON_PROFILER).or_else(|| self.in_java(program, JAVA_PROFILER));
        wrapped.or_else(|| self.with_library(program, NATIVE_PROFILER, ""))
    }

    /// A folder with one file of ours, and its path as a run sees it.
    pub(in crate::program) fn support_folder(
        &self,
        program: &Program,
        file: &str,
        text: &str,
    ) -> Option<(PathBuf, String)> {
        let folder = self.shortcuts.support(&program.toolchain, file, text, None)?;
        Some((folder.clone(), self.sandbox.shortcut_path(&folder).display().to_string()))
    }

    fn in_python(&self, program: &Program, (file, text): SupportFile) -> Option<Program> {
        (program.language().forks && program.layout.module.is_none()).then_some(())?;
        let (folder, inside) = self.support_folder(program, file, text)?;
        let words = vec![format!("{inside}/{file}")];
        Some(Program { wrapper: Some(Wrapper { folder, words, variables: Vec::new() }), ..program.clone() })
    }

    fn in_java(&self, program: &Program, (file, text): SupportFile) -> Option<Program> {
        (program.language().entry == EntryKind::JavaClass).then_some(())?;
        let template = format!("{{javac}} -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -d out out/{file}");
        let folder = self.shortcuts.support(&program.toolchain, file, text, Some(&template))?;
        let inside = self.sandbox.shortcut_path(&folder).display().to_string();
        // Java obeys the last `-cp`. Using only the JIT's first tier suits short runs, and does not blur
        // which line is running.
        let words = [
            "-XX:TieredStopAtLevel=1",
            "-cp",
            &inside,
            file.trim_end_matches(".java"),
            &program.class_path(),
        ];
        let wrapper = Wrapper { folder, words: words.map(Into::into).into(), variables: Vec::new() };
        Some(Program { wrapper: Some(wrapper), ..program.clone() })
    }

    /// The server's library is also an executable. It is put first in the run command, and starts the program.
    fn in_native_server(&self, program: &Program) -> Option<Program> {
        let run = &program.language().run;
        let is_executable = run.starts_with("{program}/") && !run.contains(' ');
        (is_executable && cfg!(all(target_os = "linux", target_arch = "x86_64"))).then_some(())?;
        let flags = "-nostdlib -ffreestanding -fno-stack-protector -Wl,-e,_start";
        let mut served = self.with_library(program, NATIVE_SERVER, flags)?;
        let wrapper = served.wrapper.as_mut()?;
        wrapper.words.push(self.library_in(&wrapper.folder));
        Some(served)
    }

    fn library_in(&self, folder: &Path) -> String {
        self.sandbox.shortcut_path(folder).join("library.so").display().to_string()
    }

    fn with_library(&self, program: &Program, (file, text): SupportFile, flags: &str) -> Option<Program> {
        let compiler = C_COMPILERS.into_iter().find(|tool| program.toolchain.has_tool(tool))?;
        let template = format!("{{{compiler}}} -x c -shared -fPIC -O1 {flags} out/{file} -o out/library.so");
        let folder = self.shortcuts.support(&program.toolchain, file, text, Some(&template))?;
        let library = self.library_in(&folder);
        let wrapper = Wrapper { folder, words: Vec::new(), variables: vec![("LD_PRELOAD".into(), library)] };
        Some(Program { wrapper: Some(wrapper), ..program.clone() })
    }

    /// For each address, such as `0x1a2b`, its `file:line` and those of the calls that it is inlined into.
    pub fn lines_at(&self, program: &Program, addresses: &[&str]) -> Option<HashMap<String, Vec<String>>> {
        let template = format!("addr2line --addresses --inlines --exe '{}/main'", program.inside);
        let mut command = program.toolchain.command(&template, &[], Role::Compiler, COMPILE_LIMITS).ok()?;
        command.argv.extend(addresses.iter().map(|address| address.to_string()));
        command.program = Some(program.folder.clone());
        let run = self.sandbox.run(&command, RunOptions::default()).ok()?;
        let printed = String::from_utf8(run.stdout.content.read(COMPILE_LIMITS.output).ok()?).ok()?;
        let place = |line: &str| line.split(" (discriminator").next().unwrap_or_default().to_owned();
        let printed = format!("\n{printed}");
        let answers = printed.split("\n0x").skip(1).map(|answer| answer.lines().skip(1).map(place).collect());
        Some(addresses.iter().map(|address| address.to_string()).zip(answers).collect())
    }
}
