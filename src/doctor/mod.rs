//! Checks the machine: its sandbox, and each language by compiling and running a program.

use crate::cache::BUILD;
use crate::engine::{Job, Stage};
use crate::error::Result;
use crate::judge::Judge;
use crate::program::Language;
use crate::sandbox::Tier;
use crate::text::messages::{Message, in_json};
use rayon::prelude::*;
use serde::Serialize;
use std::sync::Arc;

#[derive(Serialize)]
pub struct Checkup {
    pub sandbox: Tier,
    pub unavailable: Vec<MissingTier>,
    pub cgroup: Option<String>,
    pub cache: String,
    pub jobs: usize,
    pub build: &'static str,
    pub languages: Vec<LanguageCheck>,
    /// The test frameworks, such as pytest, that unit tests need beside their language.
    pub frameworks: Vec<LanguageCheck>,
}

#[derive(Serialize)]
pub struct MissingTier {
    pub sandbox: Tier,
    pub cause: String,
    pub fix: &'static str,
}

#[derive(Serialize)]
pub struct LanguageCheck {
    pub id: String,
    pub name: String,
    pub status: Health,
    pub version: Option<String>,
    #[serde(flatten, with = "in_json::cause")]
    pub cause: Option<Message>,
    #[serde(flatten, with = "in_json::fix")]
    pub fix: Option<Message>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Working,
    /// The language is installed, but its row in languages.toml has no `hello` program to try.
    Untried,
    Missing,
    Broken,
}

/// Tries the languages named, or every language and test framework if none is named.
pub fn run(job: &Job, languages: &[String]) -> Result<Checkup> {
    let judge = &*job.judge;
    let named: Vec<_> = languages.iter().map(|id| judge.catalog.by_id(id)).collect::<Result<_>>()?;
    let all = judge
        .catalog
        .languages
        .iter()
        .filter(|language| !language.is_internal || is_framework(&language.id))
        .cloned();
    let tried: Vec<_> = if named.is_empty() { all.collect() } else { named };
    job.begin(Stage::TryingLanguages);
    let checks: Vec<LanguageCheck> =
        tried.par_iter().with_max_len(1).map(|language| try_out(judge, language)).collect();
    let (frameworks, languages) = checks.into_iter().partition(|check| is_framework(&check.id));

    let sandbox = &job.engine.sandbox;
    let missing = |(tier, cause): &(_, String)| MissingTier {
        sandbox: *tier,
        cause: cause.clone(),
        fix: crate::sandbox::Tier::how_to_get(*tier),
    };
    Ok(Checkup {
        sandbox: sandbox.tier(),
        unavailable: sandbox.unavailable.iter().map(missing).collect(),
        cgroup: sandbox.cgroup.clone(),
        cache: judge.cache.root.parent().unwrap_or(&judge.cache.root).display().to_string(),
        jobs: job.engine.slots,
        build: BUILD,
        languages,
        frameworks,
    })
}

fn is_framework(id: &str) -> bool {
    ["pytest", "junit4", "junit5", "cargo-test", "gtest", "catch2", "jest"].contains(&id)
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
