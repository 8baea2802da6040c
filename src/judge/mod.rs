//! Plans a submission's runs, schedules them, and folds their outcomes into a `Judgement`.

mod case;
mod contestant;
mod engine;
mod fold;
mod hint;
mod history;
mod judgement;
mod referee;
mod schedule;
mod task;
mod trial;

pub use case::Case;
pub use contestant::{Allowance, Contestant};
pub use engine::{Engine, Job, Progress, plan_batch};
pub use fold::Stop;
pub use judgement::{Judgement, SCHEMA, Score, TestResult};
pub use task::Task;
pub use trial::{Evidence, Trial};

use crate::check::{Ruling, Verdict};
use crate::error::{Error, Result};
use crate::language::{Builder, Built, Catalog, Language, Layout, Program, Source, SourceSpec};
use crate::problem::Problem;
use crate::sandbox::{Sandbox, Tier};
use crate::store::Content;
use crate::store::{Digest, Store};
use crate::text::{clip, units::show_size};
use history::History;
use std::sync::Arc;

pub struct Judge {
    pub sandbox: Arc<Sandbox>,
    pub store: Arc<Store>,
    pub builder: Builder,
    pub catalog: Arc<Catalog>,
}

/// How to judge.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Plan {
    pub stop: Stop,
    /// Take the result of an earlier run of the same program on the same test.
    pub reuses_results: bool,
    /// Let a slow program run on, to this multiple of its limit, to learn how slow it is.
    pub measures_to: Option<f64>,
}

impl Plan {
    pub fn new(stop: Stop) -> Self {
        Plan { stop, reuses_results: false, measures_to: None }
    }
}

impl Judge {
    pub fn new(store: Arc<Store>, tier: Option<Tier>) -> Result<Judge> {
        let catalog = Catalog::load()?.into();
        Ok(Judge::with(store, Sandbox::new(tier)?.into(), catalog))
    }

    pub fn with(store: Arc<Store>, sandbox: Arc<Sandbox>, catalog: Arc<Catalog>) -> Judge {
        sandbox.hide(&store.root);
        Judge { builder: Builder::new(sandbox.clone(), store.clone()), sandbox, store, catalog }
    }

    pub fn load(&self, spec: &SourceSpec) -> Result<Source> {
        Source::load(spec, &self.catalog)
    }

    /// Covers a source, and the tools and libraries that it would be built and run with.
    pub fn source_digest(&self, source: &Source) -> Digest {
        Digest::of(&(source.digest(), self.builder.fingerprint(&source.language).ok()))
    }

    /// Builds a problem's own program, for which a compile error is a judge error.
    pub fn build_jury(&self, problem: &Problem, spec: &SourceSpec, name: &str) -> Result<Program> {
        self.build_loaded_jury(problem, self.load(spec), name)
    }

    fn build_loaded_jury(&self, problem: &Problem, source: Result<Source>, name: &str) -> Result<Program> {
        let build = |source: Source| match (
            self.build_for(problem, &source)?,
            source.language.with_newest_standard(),
        ) {
            // It may have been converted from an ICPC package.
            (Built::Rejected(_), Some(newest)) => {
                self.builder.build(&Source { language: newest.into(), ..source })
            }
            (built, _) => Ok(built),
        };
        match source.and_then(build).map_err(|it| it.within(name))? {
            Built::Ready(program) => Ok(program),
            Built::Rejected(message)
                if message.contains("testlib.h: No such") || message.contains("'testlib.h' file not") =>
            {
                Err(Error::judge(format!("{name} includes testlib.h, which is not there")).help(
                    "download it from github.com/MikeMirzayanov/testlib, and put it beside that file \
                     or in a folder that CPLUS_INCLUDE_PATH names",
                ))
            }
            Built::Rejected(message) => {
                Err(Error::judge(format!("{name} does not compile:\n{}", clip(&message, 4000))))
            }
        }
    }

    /// Builds a submission under the problem's rules, with the files that the problem adds.
    pub fn build(&self, problem: &Problem, source: &Source) -> Result<Built> {
        let language = &source.language;
        // A problem's own solutions are not bound by the rules for submissions.
        if !problem.allows(language) && !source.is_trusted {
            let allowed = problem.languages.join(", ");
            return Ok(Built::Rejected(format!(
                "{} is not allowed here. Use one of: {allowed}.",
                language.name
            )));
        }
        if let Some(limit) = problem
            .limits
            .code
            .filter(|&limit| source.size() > limit && !source.is_trusted && language.compile.is_some())
        {
            return Ok(Built::Rejected(format!(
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
    fn build_for(&self, problem: &Problem, source: &Source) -> Result<Built> {
        let newest = source.language.with_newest_standard().filter(|_| problem.format.is_icpc());
        let Some(language) = newest else { return self.builder.build(source) };
        match self.builder.build(&Source { language: language.into(), ..source.clone() }) {
            Ok(Built::Ready(program)) => Ok(Built::Ready(program)),
            Ok(rejected) => {
                self.builder.build(source).map(|usual| if usual.is_ready() { usual } else { rejected })
            }
            Err(_) => self.builder.build(source),
        }
    }

    /// The oldest later standard under which a rejected source compiles.
    fn newer_standard_for(&self, problem: &Problem, source: &Source) -> Option<Arc<Language>> {
        let unrestricted = Problem { languages: Vec::new(), ..problem.clone() };
        let layout = Layout { makefile: None, ..source.layout.clone() };
        let compiles = |language: &Arc<Language>| {
            let source = Source { language: language.clone(), layout: layout.clone(), ..source.clone() };
            self.build(&unrestricted, &source).is_ok_and(|built| built.is_ready())
        };
        let newer = source.language.newer.iter().rev().filter_map(|id| self.catalog.by_id(id).ok());
        newer.take_while(compiles).last()
    }

    /// The checker's verdict on an output. There is none if it asks for another pass.
    pub fn check(&self, task: &Task, case: &Case, output: &Content) -> Result<Option<Ruling>> {
        let finding = referee::Hearing::new(self, task, case, None).check(output)?;
        Ok(finding.next.is_none().then_some(finding.ruling))
    }

    /// Never fails: what goes wrong in the judge is the verdict `JE`. `done` is told how many tests
    /// are done with so far.
    pub fn judge(&self, task: &Task, source: &Source, plan: Plan, done: Progress) -> Judgement {
        let (problem, mut judgement) = (&task.problem, self.judge_without_hint(task, source, plan, done));
        let is_rejected = judgement.verdict == Verdict::CompileError && problem.allows(&source.language);
        let newer =
            (is_rejected && !source.is_trusted).then(|| self.newer_standard_for(problem, source)).flatten();
        let of_machine =
            newer.map(|it| hint::newer_standard(&it)).or_else(|| hint::of_machine(&judgement, task));
        judgement.notes.extend(of_machine.clone());
        judgement.hint = of_machine.or_else(|| hint::of(&judgement, problem, source));
        judgement
    }

    fn judge_without_hint(&self, task: &Task, source: &Source, plan: Plan, done: Progress) -> Judgement {
        let allowance = task.allowance(&source.language, plan.measures_to);
        let blank = Judgement::blank(&task.problem, source, self.sandbox.tier).with_limits(&allowance);
        let program = match self.build(&task.problem, source) {
            Ok(Built::Ready(program)) => program,
            Ok(Built::Rejected(message)) => return blank.not_compiled(message),
            Err(error) => return blank.not_judged(&error),
        };
        let blank = Judgement { notes: program.notes.clone(), ..blank };
        match self.run_tests(&Contestant::new(self, task, program, allowance), plan, done) {
            Ok(trials) => blank.with_trials(&task.problem, trials),
            Err(error) => blank.not_judged(&error),
        }
    }

    fn run_tests(&self, contestant: &Contestant, plan: Plan, done: Progress) -> Result<Vec<Option<Trial>>> {
        let history = plan.reuses_results.then(|| History::open(contestant));
        let trials = schedule::run(contestant, history.as_ref(), plan, done);
        let crashed = |trial: &Trial| matches!(trial.verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
        if history.as_ref().is_none_or(History::has_news) {
            if trials.iter().flatten().any(|trial| trial.verdict.is_failure()) {
                self.builder.ensure_intact(&contestant.program)?;
            }
            // A runtime that cannot start looks the same as a program that crashes on every test.
            if trials.iter().flatten().all(crashed) {
                self.builder.ensure_working(contestant.program.language())?;
            }
        }
        history.into_iter().for_each(History::save);
        Ok(trials)
    }
}
