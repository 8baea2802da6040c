//! `grade doctor`

use super::Exit;
use super::console::{self, Progress};
use super::options::Machine;
use crate::error::Result;
use crate::judge::Judge;
use crate::language::Language;
use crate::report::json;
use crate::report::terminal::checkup::{self, Checkup, Health, LanguageCheck, MissingTier};
use rayon::prelude::*;
use std::sync::Arc;

/// Show the sandbox in use, and try each language by compiling and running a program
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade doctor
  grade doctor --language java          exits 3 unless Java works")]
pub struct Args {
    /// Try only this language, and fail unless it works; may be repeated
    #[arg(short, long = "language", value_name = "ID")]
    languages: Vec<String>,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let judge = args.machine.start()?;
    let named: Vec<_> = args.languages.iter().map(|id| judge.catalog.by_id(id)).collect::<Result<_>>()?;
    let all = judge.catalog.languages.iter().filter(|language| !language.is_internal).cloned();
    let tried: Vec<_> = if named.is_empty() { all.collect() } else { named };
    let progress = Progress::line("Trying each language");
    let languages: Vec<LanguageCheck> =
        tried.par_iter().with_max_len(1).map(|it| try_out(&judge, it)).collect();
    drop(progress);
    let sandbox = &judge.sandbox;
    let missing = |(tier, cause): &(_, String)| MissingTier {
        sandbox: *tier,
        cause: cause.clone(),
        fix: crate::sandbox::Tier::how_to_get(*tier),
    };
    let checkup = Checkup {
        sandbox: sandbox.tier,
        unavailable: sandbox.unavailable.iter().map(missing).collect(),
        cgroup: sandbox.cgroup.clone(),
        cache: judge.store.root.parent().unwrap_or(&judge.store.root).display().to_string(),
        jobs: rayon::current_num_threads(),
        build: crate::store::BUILD,
        languages,
    };
    console::print(&if json { json::versioned(&checkup) } else { checkup::render(&checkup) })?;
    let is_fault = |it: &LanguageCheck| {
        it.status == Health::Broken || it.status == Health::Missing && !args.languages.is_empty()
    };
    Ok(if checkup.languages.iter().any(is_fault) { Exit::JudgeError } else { Exit::Success })
}

fn try_out(judge: &Judge, language: &Arc<Language>) -> LanguageCheck {
    let builder = &judge.builder;
    let (status, version, error) = match builder.ensure_installed(language) {
        Err(error) => (Health::Missing, None, Some(error)),
        Ok(()) => match builder.ensure_working(language).and_then(|()| builder.version(language)) {
            Ok(version) => {
                (if language.hello.is_some() { Health::Working } else { Health::Untried }, version, None)
            }
            Err(error) => (Health::Broken, None, Some(error)),
        },
    };
    let (cause, fix) = error.map_or((None, None), |error| (Some(error.message), error.help));
    LanguageCheck { id: language.id.clone(), name: language.name.clone(), status, version, cause, fix }
}
