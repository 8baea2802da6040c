//! Builds programs under a problem's rules.

use super::Judge;
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::program::driver::explain_rejection;
use crate::program::frameworks::UnitTestSetup;
use crate::program::{BuildPlan, BuildResult, CourseBuild, Language, Layout, Program, Source, SourceSpec};
use crate::signature::Signature;
use crate::text::clip;
use crate::text::units::show_size;
use std::sync::Arc;

impl Judge {
    /// Builds a problem's own program, for which a compile error is a judge error.
    pub fn build_problem_program(&self, problem: &Problem, spec: &SourceSpec, name: &str) -> Result<Program> {
        self.build_loaded_problem_program(problem, self.load(spec), name)
    }

    pub(super) fn build_loaded_problem_program(
        &self,
        problem: &Problem,
        source: Result<Source>,
        name: &str,
    ) -> Result<Program> {
        let build = |source: Source| match (self.build_for(problem, &source)?, source.with_newest_standard())
        {
            // It may have been converted from an ICPC package.
            (BuildResult::Rejected(_), Some(newest)) => self.builder.build(&newest),
            (built, _) => Ok(built),
        };
        match source.and_then(build).map_err(|it| it.within(name))? {
            BuildResult::Ready(program) => Ok(program),
            BuildResult::Rejected(message)
                if message.contains("testlib.h: No such") || message.contains("'testlib.h' file not") =>
            {
                Err(Error::judge(format!("{name} includes testlib.h, which is not there")).help(
                    "download it from github.com/MikeMirzayanov/testlib, and put it beside that file \
                     or in a folder that CPLUS_INCLUDE_PATH names",
                ))
            }
            BuildResult::Rejected(message) => {
                Err(Error::judge(format!("{name} does not compile:\n{}", clip(&message, 4000))))
            }
        }
    }

    /// Builds a submission under the problem's rules, with the files that the problem adds.
    pub fn build(&self, problem: &Problem, source: &Source) -> Result<BuildResult> {
        let language = &source.language;
        // A problem's own solutions are not bound by the rules for submissions.
        if !problem.allows(language) && !source.is_trusted {
            let allowed = problem.languages.join(", ");
            return Ok(BuildResult::Rejected(format!(
                "{} is not allowed here. Use one of: {allowed}.",
                language.name
            )));
        }
        if let Some(limit) = problem
            .limits
            .code
            .filter(|&limit| source.size() > limit && !source.is_trusted && language.compile.is_some())
        {
            return Ok(BuildResult::Rejected(format!(
                "The source is longer than the limit of {}.",
                show_size(limit)
            )));
        }
        let course = problem.course_build(language, source.is_trusted).cloned().unwrap_or_default();
        let source = match with_problem_files(problem, source, &course)? {
            Ok(source) => source,
            Err(message) => return Ok(BuildResult::Rejected(message)),
        };
        match (&problem.function, &problem.unit_tests) {
            (Some(signature), _) => self.build_function(problem, &source, signature, &course),
            (_, Some(setup)) => self.build_under_test(source, setup, &course),
            _ => self.build_for(problem, &as_course_builds(source, &course)),
        }
    }

    fn build_function(
        &self,
        problem: &Problem,
        source: &Source,
        signature: &Signature,
        course: &CourseBuild,
    ) -> Result<BuildResult> {
        let source = &as_course_builds(source.clone(), course);
        let mismatch = match source.with_driver(signature, &self.catalog) {
            Ok(attempts) => {
                let mut rejections = Vec::new();
                for whole in attempts {
                    match self.build_for(problem, &whole)? {
                        BuildResult::Rejected(said) => rejections.push(said),
                        ready => return Ok(ready),
                    }
                }
                // A file that relies on supplied headers has a flood of errors without them, which would hide its real one.
                let said = rejections
                    .into_iter()
                    .min_by_key(|said| said.matches("error").count())
                    .unwrap_or_default();
                return Ok(BuildResult::Rejected(explain_rejection(signature, source, &said)));
            }
            Err(mismatch) => mismatch,
        };
        // A syntax error can hide the function, and then the compiler's words help more than ours.
        let mut alone = source.clone();
        alone.layout.is_library = true;
        Ok(BuildResult::Rejected(
            match mismatch.is_unsure.then(|| self.builder.build(&alone)).transpose()? {
                Some(BuildResult::Rejected(said)) if !said.contains("`main'") => said,
                _ => mismatch.message,
            },
        ))
    }

    /// Only the submission is built here, so that a compile error is its own. Each test file is built with it later.
    fn build_under_test(
        &self,
        source: Source,
        setup: &UnitTestSetup,
        course: &CourseBuild,
    ) -> Result<BuildResult> {
        let library = match setup.library(source, &self.catalog)? {
            Ok(library) => as_course_builds(library, course),
            Err(message) => return Ok(BuildResult::Rejected(message)),
        };
        let mut built = self.builder.build(&library)?;
        if let BuildResult::Ready(program) = &mut built {
            program.under_test = Some(library.into());
        }
        Ok(built)
    }

    /// The ICPC formats' own tools build with the newest standard. An older compiler lacks that, and
    /// an older program may not fit it.
    fn build_for(&self, problem: &Problem, source: &Source) -> Result<BuildResult> {
        let newest = source.with_newest_standard().filter(|_| problem.format.is_icpc());
        let Some(newest) = newest else { return self.builder.build(source) };
        match self.builder.build(&newest) {
            Ok(BuildResult::Ready(program)) => Ok(BuildResult::Ready(program)),
            Ok(rejected) => {
                self.builder.build(source).map(|usual| if usual.is_ready() { usual } else { rejected })
            }
            Err(_) => self.builder.build(source),
        }
    }

    /// The oldest later standard under which a rejected source compiles.
    pub(super) fn newer_standard_for(&self, problem: &Problem, source: &Source) -> Option<Arc<Language>> {
        // A course's flags name the standard themselves.
        problem.course_build(&source.language, false).is_none_or(|it| it.flags.is_none()).then_some(())?;
        let mut unrestricted = problem.clone();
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

/// The inner error is the submission's fault, in words.
fn with_problem_files(
    problem: &Problem,
    source: &Source,
    course: &CourseBuild,
) -> Result<Result<Source, String>> {
    let (mut source, files) = (source.clone(), problem.includes_for(&source.language));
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
            return Ok(Err(format!("The program must be built by `make {target}`, and it has no Makefile.")));
        }
        // The author's Makefile would get round the course's flags.
        _ if course.changes_command() => source.layout.makefile = None,
        _ => {}
    }
    source.add(files, &problem.constants)?;
    Ok(Ok(source))
}

fn as_course_builds(source: Source, course: &CourseBuild) -> Source {
    let course = if course.changes_command() { course.clone() } else { CourseBuild::default() };
    Source { plan: BuildPlan { course, ..source.plan.clone() }, ..source }
}
