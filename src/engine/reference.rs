//! The solution that makes answers: the reference or, where that cannot run, an accepted one.

use super::generator::pypy_variant;
use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::files::Digest;
use crate::judge::{Judge, Jury, LanguageLimits, TestCase, TestRunner, Variant, failed_build};
use crate::problem::{Example, Expectation, Problem};
use crate::program::{BuildResult, Source, SourceSpec};
use crate::sandbox::{Output, RunOptions};
use crate::text::messages::message;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

/// The reference may use a simple, slow method, so its time limit is multiplied by this factor.
const TIME_FACTOR: u32 = 10;
const LONGEST: Duration = Duration::from_secs(300);

struct ChosenSolution {
    name: String,
    source: Source,
    /// A hash of the source and its toolchain.
    digest: Digest,
}

pub struct Reference<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    jury: &'a Jury,
    candidates: Vec<Example>,
    chosen: OnceLock<Result<ChosenSolution>>,
    built: OnceLock<Result<TestRunner<'a>>>,
}

impl<'a> Reference<'a> {
    /// Nothing is looked for or built until an answer is wanted.
    pub fn new(judge: &'a Judge, problem: &'a Problem, jury: &'a Jury) -> Self {
        let candidates = problem
            .authoring
            .examples
            .iter()
            .filter(|example| example.expected.is_accepted())
            .cloned()
            .collect();
        Reference { judge, problem, jury, candidates, chosen: OnceLock::new(), built: OnceLock::new() }
    }

    /// Makes the answers with `solution` in place of the problem's own solutions.
    pub fn using(self, solution: &SourceSpec) -> Self {
        let source = pypy_variant(self.judge, solution).unwrap_or_else(|| solution.clone());
        let (name, expected) = (self.problem.name_of(&solution.path), Expectation::default());
        Reference {
            candidates: vec![Example { name, source, is_reference: true, expected, fallbacks: &[] }],
            ..self
        }
    }

    /// Makes the answers with this one of the problem's solutions.
    pub fn only(self, example: &Example) -> Self {
        Reference { candidates: vec![example.clone()], ..self }
    }

    pub fn name(&self) -> Result<String> {
        Ok(self.chosen()?.name.clone())
    }

    pub fn exists(&self) -> bool {
        !self.candidates.is_empty()
    }

    fn chosen(&self) -> Result<&ChosenSolution> {
        let choose = || {
            let mut first_fault = None;
            let mut loaded: Vec<_> =
                self.candidates.iter().map(|example| (example, self.judge.load(&example.source))).collect();
            // The reference comes first. Of the other accepted solutions, the one whose language has the
            // least time bonus is likely the quickest.
            let bonus = |source: &Result<Source>| {
                source.as_ref().ok().map(|source| source.language.bonus.time(Duration::from_secs(1)))
            };
            loaded.sort_by_key(|(example, source)| {
                (!example.is_reference, bonus(source).unwrap_or(Duration::MAX))
            });
            for (example, source) in loaded {
                match source
                    .and_then(|source| self.judge.builder.ensure_installed(&source.language).map(|()| source))
                {
                    Ok(source) => {
                        return Ok(ChosenSolution {
                            name: example.name.clone(),
                            digest: self.judge.source_digest(&source),
                            source,
                        });
                    }
                    Err(error) => {
                        first_fault =
                            first_fault.or(Some(error.within(format!("cannot run {}", example.name))))
                    }
                }
            }
            let none = || Error::input(message!("no-reference-solution", problem = &self.problem.spec.name));
            Err(first_fault.unwrap_or_else(|| none().help(message!("add-reference-file"))))
        };
        self.chosen.get_or_init(choose).as_ref().map_err(Clone::clone)
    }

    pub fn runner(&self) -> Result<&TestRunner<'a>> {
        let build = || {
            let ChosenSolution { name, source, .. } = self.chosen()?;
            let program = match self.judge.build(&self.problem.spec, source)? {
                BuildResult::Ready(program) => program,
                BuildResult::Rejected(words) => {
                    return Err(failed_build(name, words));
                }
            };
            let usual = LanguageLimits::of(&self.problem.spec, &source.language, None);
            let time = (usual.time * TIME_FACTOR).min(LONGEST).max(usual.time);
            let memory = usual.memory.max(self.problem.spec.limits.jury_memory);
            let limits = LanguageLimits { time, cutoff: time, memory, ..usual };
            Ok(self.judge.runner(&self.problem.spec, self.jury, program, limits))
        };
        self.built.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    /// The reference's output for a test, and its CPU time. The inner error says how the reference failed.
    pub fn answer(&self, case: &TestCase, options: RunOptions) -> Result<Result<(Output, Duration), String>> {
        let name = &self.chosen()?.name;
        Ok(self.runner()?.answer(case, options)?.map_err(|failure| format!("{name} {failure}")))
    }

    /// Where the input's last line break is optional, the reference runs with it and without it. One of the
    /// two runs may fail, but they must not give different answers.
    fn answer_either_way(&self, case: &TestCase) -> Result<Result<Output, String>> {
        let with_newline = self.answer(case, RunOptions::default())?.map(|(output, _)| output);
        if !case.test.newline_is_optional {
            return Ok(with_newline);
        }
        let Ok((as_written, _)) =
            self.runner()?.answer_in(case, Variant::AS_WRITTEN, RunOptions::default())?
        else {
            return Ok(with_newline);
        };
        if let Some(other) = with_newline.ok().filter(|_| self.problem.spec.checkers.is_empty())
            && case
                .test
                .comparison
                .compare(&as_written.content, &other.content)
                .or_judge("compare answers")?
                .is_some()
        {
            let (input, name) = (case.test.origin.input.display(), &self.chosen()?.name);
            return Err(Error::input(format!(
                "{input} ends with no line break, and {name} gives another answer with one"
            ))
            .help("end the file with a line break, or state `final_newline = false` in problem.toml"));
        }
        Ok(Ok(as_written))
    }

    /// The answer in the cache, made if it is not there yet.
    pub fn cached_answer(&self, case: &TestCase) -> Result<PathBuf> {
        let (problem, test) = (self.problem, &case.test);
        if !self.exists() {
            let help = message!("add-the-answer", path = &*test.origin.answer);
            return Err(Error::input(message!("no-answer", path = &*test.origin.input)).help(help));
        }
        // The problem's added files, flags and tools can change the answer, and the source's digest lacks them.
        let driver =
            (!problem.spec.includes.is_empty() || !problem.spec.builds.is_empty() || test.run.is_some())
                .then(|| self.runner()?.digest_of_program())
                .transpose()?;
        let key = Key::Answer {
            reference: self.chosen()?.digest,
            driver,
            test: case.digest()?,
            checking: self.jury.digest_with(&problem.spec),
        };
        self.judge.cache.made_file(key, || {
            let blame = |failure| Error::judge(format!("cannot make the answer of {}: {failure}", test.name));
            let output = self.answer_either_way(case)?.map_err(blame)?;
            self.judge.cache.put_file(|| output.content.open())
        })
    }
}
