//! Builds programs under a problem's rules.

use super::Judge;
use super::hidden::HiddenProblem;
use crate::error::{Error, Result};
use crate::program::{BuildResult, Language, Layout, Program, Source, SourceSpec};
use crate::text::clip;
use crate::text::units::show_size;
use std::sync::Arc;

impl Judge {
    /// Builds a problem's own program, for which a compile error is a judge error.
    pub fn build_problem_program(
        &self,
        problem: &HiddenProblem,
        spec: &SourceSpec,
        name: &str,
    ) -> Result<Program> {
        self.build_loaded_problem_program(problem, self.load(spec), name)
    }

    pub(super) fn build_loaded_problem_program(
        &self,
        problem: &HiddenProblem,
        source: Result<Source>,
        name: &str,
    ) -> Result<Program> {
        let build = |source: Source| match (
            self.build_for(problem, &source)?,
            source.language.with_newest_standard(),
        ) {
            // It may have been converted from an ICPC package.
            (BuildResult::Rejected(_), Some(newest)) => {
                self.builder.build(&Source { language: newest.into(), ..source })
            }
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
    pub fn build(&self, problem: &HiddenProblem, source: &Source) -> Result<BuildResult> {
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
        let own = problem.includes.get(&language.id).or_else(|| {
            problem.includes.iter().find(|(id, _)| language.answers_to(id)).map(|(_, files)| files)
        });
        let Some(files) = own.or_else(|| problem.includes.get("default")) else {
            return self.build_for(problem, source);
        };
        let mut source = source.clone();
        source.add(files, &problem.constants)?;
        self.build_for(problem, &source)
    }

    /// The ICPC formats' own tools build with the newest standard. An older compiler lacks that, and
    /// an older program may not fit it.
    fn build_for(&self, problem: &HiddenProblem, source: &Source) -> Result<BuildResult> {
        let newest = source.language.with_newest_standard().filter(|_| problem.format.is_icpc());
        let Some(language) = newest else { return self.builder.build(source) };
        match self.builder.build(&Source { language: language.into(), ..source.clone() }) {
            Ok(BuildResult::Ready(program)) => Ok(BuildResult::Ready(program)),
            Ok(rejected) => {
                self.builder.build(source).map(|usual| if usual.is_ready() { usual } else { rejected })
            }
            Err(_) => self.builder.build(source),
        }
    }

    /// The oldest later standard under which a rejected source compiles.
    pub(super) fn newer_standard_for(
        &self,
        problem: &HiddenProblem,
        source: &Source,
    ) -> Option<Arc<Language>> {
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
