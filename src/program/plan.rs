//! How one source is to be built. A plan chooses among its language's commands and flags,
//! and changes none of them.

use super::language::Language;
use crate::error::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// `-r` asks for a partial link, which needs no `main` and no libraries.
const C_ASSEMBLY_FLAGS: &str = "-O0 -g1 -fno-builtin -fno-lto -U_FORTIFY_SOURCE -save-temps=obj -r";
/// `panic=abort` turns unwinding off, so that each call in the assembly names the function that it calls.
const RUST_ASSEMBLY_COMMAND: &str = "{rustc} --edition {edition} --crate-name main --crate-type lib --emit asm=out/main.s \
    --cap-lints allow -C debuginfo=1 -C panic=abort -C link-dead-code -C codegen-units=1 {main}";
const CALL_TRACING_FLAGS: &str = "-O0 -finstrument-functions -finstrument-functions-exclude-file-list=/include/c++,/usr/include,grade_driver";
const SANITIZER_OPTIONS: &str = "detect_leaks=0:handle_abort=1:handle_sigill=1";

#[derive(Debug, Clone, Default, Hash)]
pub struct BuildPlan {
    pub purpose: Purpose,
    pub course: CourseBuild,
    /// The language's `newest_values` replace its usual `values`.
    pub uses_newest_standard: bool,
    /// Warnings are turned off, because the build has code that is not the student's.
    pub is_lenient: bool,
    /// Other rows of `languages.toml`, such as `junit4`, whose jars the program is built and run with.
    pub libraries: Vec<Arc<Language>>,
}

/// What a build is for. Only `Judging`, `Helper`, `Unbuilt` and `Library` give programs whose runs may decide a verdict.
#[derive(Debug, Clone, Copy, Default, PartialEq, Hash)]
pub enum Purpose {
    #[default]
    Judging,
    /// A problem's small generator, validator or checker, for which a quick compile matters more than a quick
    /// run.
    Helper,
    /// The files are only staged, because a teacher's command builds them.
    Unbuilt,
    /// A C or C++ program becomes one object, with which a teacher's tests are linked.
    Library,
    /// The program stops at its first bad index or overflow.
    Checks { finds_leaks: bool },
    /// An address in the program can be traced to its line.
    Profiling,
    /// The compiler leaves its unoptimised assembly, which shows what the program calls.
    Assembly,
    /// Each function of a C or C++ program reports when it is entered.
    CallTracing,
}

/// A course's own way to build programs in one language.
#[derive(Debug, Clone, Default, Hash, Serialize, Deserialize)]
pub struct CourseBuild {
    /// Compiler flags that replace ours for the language standard, warnings and optimisation.
    pub flags: Option<String>,
    /// Libraries to link, such as `m` or `pthread`.
    pub libraries: Vec<String>,
    /// The target of a Makefile that must build the program.
    pub make: Option<String>,
    /// These settings do not apply to the problem's own solutions. They come from an assignment, for which
    /// those solutions were not written.
    pub spares_examples: bool,
}

impl CourseBuild {
    pub fn changes_command(&self) -> bool {
        self.flags.is_some() || !self.libraries.is_empty()
    }
}

impl BuildPlan {
    /// The words of the compile command, with their placeholders unfilled, or `None` if nothing is compiled.
    pub fn compile_command(&self, language: &Language) -> Result<Option<Vec<String>>> {
        let Some(usual) = language.compile.as_deref().filter(|_| self.purpose != Purpose::Unbuilt) else {
            return Ok(None);
        };
        if self.purpose == Purpose::Assembly && language.is_source("a.rs") {
            return language.words(RUST_ASSEMBLY_COMMAND).map(Some);
        }
        let mut parts = match (self.purpose, language.compile_checked.as_deref()) {
            (Purpose::Checks { .. }, Some(checked)) if self.is_diagnostic(language) => vec![checked],
            _ => vec![usual],
        };
        if let Some(flags) = self.course_flags(language) {
            parts = self.with_course_flags(language, parts[0], flags);
        }
        let libraries = self.course.libraries.iter().filter(|_| language.is_compiled());
        let libraries = Vec::from_iter(libraries.map(|name| format!("-l{name}")));
        parts.extend(libraries.iter().map(String::as_str));
        let lenient = language.lenient_flags.as_deref();
        parts.extend(lenient.filter(|_| self.is_lenient || self.only_inspects()));
        parts.extend(match self.purpose {
            Purpose::Helper => language.helper_flags.as_deref(),
            Purpose::Profiling if self.is_diagnostic(language) => Some("-g"),
            Purpose::Assembly => Some(C_ASSEMBLY_FLAGS),
            Purpose::Library => Some("-r -fno-lto"),
            Purpose::CallTracing => Some(CALL_TRACING_FLAGS),
            _ => None,
        });
        let mut words = words_of(language, parts)?;
        // The libraries are linked later, with the tests.
        words.retain(|word| self.purpose != Purpose::Library || !word.starts_with("-l"));
        Ok(Some(words))
    }

    fn with_course_flags<'a>(&self, language: &'a Language, usual: &'a str, flags: &str) -> Vec<&'a str> {
        let mut parts = match language.course_compile.as_deref() {
            Some(own_form) => vec![own_form],
            None if usual.contains("{course_flags}") => vec![usual],
            None => vec![usual, "{course_flags}"],
        };
        let is_restated = |kept: &str| kept.split(' ').next().is_some_and(|flag| flags.contains(flag));
        parts.extend(language.kept_flags.as_deref().filter(|kept| !is_restated(kept)));
        if self.is_diagnostic(language) {
            parts.extend(language.check_flags.as_deref().filter(|_| self.purpose != Purpose::Profiling));
            parts.extend(language.lenient_flags.as_deref());
        }
        parts
    }

    /// The command that precompiles a header for this plan, if a precompiled header fits the plan.
    pub fn precompile_command(&self, language: &Language) -> Result<Option<Vec<String>>> {
        let fits = self.is_optimised(language) && self.course_flags(language).is_none();
        let helper_flags = language.helper_flags.as_deref().filter(|_| self.purpose == Purpose::Helper);
        let template = language.precompile.as_deref().filter(|_| fits);
        template.map(|template| words_of(language, [template].into_iter().chain(helper_flags))).transpose()
    }

    /// The flags that speed up a compile. They strip the program's symbols, so a build that
    /// will be inspected does not get them.
    pub fn quick_flags<'a>(&self, language: &'a Language) -> Option<&'a str> {
        language.quick_flags.as_deref().filter(|_| self.is_optimised(language))
    }

    /// The choices for `{flags}`, of which the first that works is used.
    pub fn flag_choices<'a>(&self, language: &'a Language) -> Vec<&'a str> {
        // A course's library or a sanitizer may have no static form.
        let may_be_static = !(self.course.changes_command() && language.is_compiled());
        let choices = language.flags.iter().map(String::as_str).filter(|_| self.is_optimised(language));
        choices.filter(|flags| may_be_static || *flags != "-static").collect()
    }

    /// What the language's own placeholders, such as `{standard}`, stand for.
    pub fn values<'a>(&'a self, language: &'a Language) -> BTreeMap<&'a str, &'a str> {
        let newest = language.newest_values.iter().filter(|_| self.uses_newest_standard);
        let own = language.values.iter().chain(newest).map(|(key, text)| (key.as_str(), text.as_str()));
        own.chain(self.course_flags(language).map(|flags| ("course_flags", flags))).collect()
    }

    /// The environment variables of every compile and run.
    pub fn environment(&self, language: &Language) -> BTreeMap<String, String> {
        let mut variables = language.env.clone();
        if let Purpose::Checks { finds_leaks } = self.purpose {
            // `detect_stack_use_after_return` moves local variables off the stack, where
            // the leak check looks for pointers.
            let for_leaks = if finds_leaks { ":detect_stack_use_after_return=0" } else { "" };
            variables.insert("ASAN_OPTIONS".into(), format!("{SANITIZER_OPTIONS}{for_leaks}"));
            variables.insert("RUST_BACKTRACE".into(), "1".into());
        }
        variables
    }

    /// The rows of `languages.toml` whose jars and library folders the program gets.
    pub fn rows<'a>(&'a self, language: &'a Language) -> impl Iterator<Item = &'a Language> {
        std::iter::once(language).chain(self.libraries.iter().map(|row| &**row))
    }

    pub fn jars(&self, language: &Language) -> Vec<String> {
        self.rows(language).flat_map(|row| row.jars.clone()).collect()
    }

    /// A program that must build and run under this plan, unless the toolchain is broken.
    pub fn hello<'a>(&self, language: &'a Language) -> Option<&'a String> {
        language.hello.as_ref().filter(|_| self.makes_a_program())
    }

    /// An interpreted language has no use for a course's flags.
    pub fn course_flags(&self, language: &Language) -> Option<&str> {
        self.course.flags.as_deref().filter(|_| language.is_compiled())
    }

    /// Whether the build has flags for checks or profiling. They can be added only where we call the compiler
    /// directly, and not through a project tool such as Cargo.
    pub fn is_diagnostic(&self, language: &Language) -> bool {
        matches!(self.purpose, Purpose::Checks { .. } | Purpose::Profiling)
            && language.compile_checked.is_some()
            && language.project_file.is_none()
    }

    fn only_inspects(&self) -> bool {
        matches!(self.purpose, Purpose::Assembly | Purpose::CallTracing)
    }

    fn is_optimised(&self, language: &Language) -> bool {
        self.makes_a_program() && !self.is_diagnostic(language)
    }

    fn makes_a_program(&self) -> bool {
        ![Purpose::Unbuilt, Purpose::Library].contains(&self.purpose) && !self.only_inspects()
    }
}

fn words_of<'a>(language: &Language, parts: impl IntoIterator<Item = &'a str>) -> Result<Vec<String>> {
    Ok(parts.into_iter().map(|part| language.words(part)).collect::<Result<Vec<_>>>()?.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn language() -> Language {
        let row = toml::toml! {
            compile = "cc {sources} -O2 {flags}"
            course_compile = "cc {sources} {course_flags}"
            compile_checked = "cc {sources} -fsanitize"
            check_flags = "-fsanitize"
            kept_flags = "-std {standard}"
            lenient_flags = "-w"
            helper_flags = "-Og"
            quick_flags = "-s"
            flags = ["-static", ""]
            values = { standard = "old" }
            newest_values = { standard = "new" }
        };
        row.try_into().unwrap()
    }

    fn plan(purpose: Purpose, flags: Option<&str>, libraries: &[&str]) -> BuildPlan {
        let libraries = libraries.iter().map(|name| name.to_string()).collect();
        let course = CourseBuild { flags: flags.map(Into::into), libraries, ..CourseBuild::default() };
        BuildPlan { purpose, course, ..BuildPlan::default() }
    }

    #[test]
    fn a_purpose_and_a_course_combine_in_the_command() {
        let checks = Purpose::Checks { finds_leaks: false };
        for (plan, command, choices) in [
            (plan(Purpose::Judging, None, &[]), "cc {sources} -O2 {flags}", 2),
            (plan(Purpose::Helper, None, &[]), "cc {sources} -O2 {flags} -Og", 2),
            (plan(Purpose::Judging, None, &["m"]), "cc {sources} -O2 {flags} -lm", 1),
            (plan(Purpose::Judging, Some("-Wall"), &[]), "cc {sources} {course_flags} -std {standard}", 1),
            (plan(Purpose::Judging, Some("-std=c89"), &[]), "cc {sources} {course_flags}", 1),
            (plan(checks, None, &[]), "cc {sources} -fsanitize", 0),
            (plan(checks, Some("-std=c89"), &["m"]), "cc {sources} {course_flags} -fsanitize -w -lm", 0),
            (plan(Purpose::Profiling, Some("-std=c89"), &[]), "cc {sources} {course_flags} -w -g", 0),
            (plan(Purpose::Unbuilt, Some("-Wall"), &[]), "", 0),
        ] {
            let words = plan.compile_command(&language()).unwrap().unwrap_or_default();
            assert_eq!((&*words.join(" "), plan.flag_choices(&language()).len()), (command, choices));
        }
    }

    #[test]
    fn the_newest_standard_replaces_the_usual_one() {
        let newest = BuildPlan { uses_newest_standard: true, ..BuildPlan::default() };
        assert_eq!(BuildPlan::default().values(&language())["standard"], "old");
        assert_eq!(newest.values(&language())["standard"], "new");
    }
}
