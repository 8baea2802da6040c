//! Builds programs under a problem's rules.

use super::{Judge, hint, kinds};
use crate::error::{Error, Result};
use crate::problem::JudgingSpec;
use crate::program::find::WHOLE_HAND_IN;
use crate::program::{BuildResult, CourseBuild, Language, Layout, Program, Source, SourceSpec};
use crate::text::clip;
use crate::text::messages::{Message, message};
use crate::text::units::show_size;
use std::sync::Arc;

impl Judge {
    /// Builds a problem's own program, for which a compile error is a judge error.
    pub fn build_problem_program(
        &self,
        spec: &JudgingSpec,
        source_spec: &SourceSpec,
        name: &str,
    ) -> Result<Program> {
        self.build_loaded_problem_program(spec, self.load(source_spec), name)
    }

    pub(super) fn build_loaded_problem_program(
        &self,
        spec: &JudgingSpec,
        source: Result<Source>,
        name: &str,
    ) -> Result<Program> {
        let build = |source: Source| match (self.build_whole(spec, &source)?, source.with_newest_standard()) {
            // The program may come from an ICPC package, whose tools build with the newest standard.
            (BuildResult::Rejected(_), Some(newest)) => self.builder.build(&newest),
            (built, _) => Ok(built),
        };
        match source.and_then(build).map_err(|error| error.within(name))? {
            BuildResult::Ready(program) => Ok(program),
            BuildResult::Rejected(said) if said.as_verbatim().is_some_and(lacks_testlib) => {
                Err(Error::judge(format!("{name} includes testlib.h, which is not there")).help(
                    "download it from github.com/MikeMirzayanov/testlib, and put it beside that file \
                     or in a folder that CPLUS_INCLUDE_PATH names",
                ))
            }
            BuildResult::Rejected(said) => Err(failed_build(name, said)),
        }
    }

    /// Builds a submission under the problem's rules, with the files that the problem adds.
    pub fn build(&self, spec: &JudgingSpec, source: &Source) -> Result<BuildResult> {
        let language = &source.language;
        // A problem's own solutions are not bound by the rules for submissions.
        if !spec.allows(language) && !source.is_trusted {
            let allowed = spec.languages.join(", ");
            return Ok(BuildResult::Rejected(message!(
                "build-language-not-allowed",
                language = &language.name,
                allowed = allowed
            )));
        }
        if let Some(limit) = spec
            .limits
            .code
            .filter(|&limit| source.size() > limit && !source.is_trusted && language.compile.is_some())
        {
            return Ok(BuildResult::Rejected(message!("build-too-long", limit = show_size(limit))));
        }
        let course = spec.course_build(language, source.is_trusted).cloned().unwrap_or_default();
        let source = match with_problem_files(spec, source, &course)? {
            Ok(source) => source,
            Err(message) => return Ok(BuildResult::Rejected(message)),
        };
        if source.language.id == WHOLE_HAND_IN {
            return self.builder.build(&source);
        }
        kinds::of(spec).build(self, spec, source, &course)
    }

    /// Builds a source that is a whole program. The ICPC formats' own tools use the language's newest
    /// standard, so their problems try that first. The usual standard is the fallback, since an old compiler
    /// may lack the newest one, and an old program may not compile under it.
    pub(super) fn build_whole(&self, spec: &JudgingSpec, source: &Source) -> Result<BuildResult> {
        let newest = source.with_newest_standard().filter(|_| spec.prefers_newest_standard);
        let Some(newest) = newest else { return self.builder.build(source) };
        match self.builder.build(&newest) {
            Ok(BuildResult::Ready(program)) => Ok(BuildResult::Ready(program)),
            Ok(rejected) => {
                self.builder.build(source).map(|usual| if usual.is_ready() { usual } else { rejected })
            }
            Err(_) => self.builder.build(source),
        }
    }

    /// The oldest of the language's newer standards under which a rejected source compiles.
    pub fn newer_standard_for(&self, spec: &JudgingSpec, source: &Source) -> Option<Arc<Language>> {
        // A course's flags name the standard themselves.
        spec.course_build(&source.language, false).is_none_or(|build| build.flags.is_none()).then_some(())?;
        let mut unrestricted = spec.clone();
        unrestricted.languages.clear();
        let layout = Layout { makefile: None, ..source.layout.clone() };
        let compiles = |language: &Arc<Language>| {
            let source = Source { language: language.clone(), layout: layout.clone(), ..source.clone() };
            self.build(&unrestricted, &source).is_ok_and(|built| built.is_ready())
        };
        let newer = source.language.newer.iter().rev().filter_map(|id| self.catalog.by_id(id).ok());
        newer.take_while(compiles).last()
    }
}

/// The error for one of the problem's own programs that does not compile.
pub fn failed_build(name: &str, said: Message) -> Error {
    match hint::lacks_boost(&said.to_string()) {
        true => Error::judge(message!("needs-boost", name = name)).help(message!("install-boost")),
        false => Error::judge(does_not_compile(name, said)),
    }
}

fn lacks_testlib(said: &str) -> bool {
    said.contains("testlib.h: No such") || said.contains("'testlib.h' file not")
}

/// The error for a program that has to compile before the work can go on.
pub fn does_not_compile(name: &str, said: Message) -> Message {
    Message::join(
        [message!("build-does-not-compile", name = name), said.map_text(&|text| clip(text, 4000))],
        "\n",
    )
}

/// Adds the problem's files to a source, and decides whether a Makefile builds it. The inner error is a fault
/// of the submission, which is reported as a compile error.
fn with_problem_files(
    spec: &JudgingSpec,
    source: &Source,
    course: &CourseBuild,
) -> Result<Result<Source, Message>> {
    let (mut source, files) = (source.clone(), spec.includes_for(&source.language));
    // A run with checks or a profiler needs flags of ours, which a Makefile would not pass on.
    let target = course.make.clone().filter(|_| !source.plan.is_diagnostic(&source.language));
    if let Some((name, _)) =
        files.iter().find(|(name, _)| target.is_some() && name.eq_ignore_ascii_case("makefile"))
    {
        source = source.with_real_name();
        source.layout.makefile = Some(name.clone());
    }
    match (target, &source.layout.makefile) {
        (Some(target), Some(_)) => source.layout.make_target = Some(target),
        (Some(target), None) if !source.is_trusted => {
            return Ok(Err(message!("build-no-makefile", target = target)));
        }
        // The author's Makefile would get round the course's flags.
        _ if course.changes_command() => source.layout.makefile = None,
        _ => {}
    }
    source.add(files, &spec.constants)?;
    Ok(Ok(source))
}
