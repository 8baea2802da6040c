//! All that can change a judgement, and nothing else. The serialised form goes to workers and is hashed for the cache,
//! so neither can forget a field.

use super::check::Check;
use super::group::Group;
use super::kind::{CheckerSpec, Kind};
use super::test::Test;
use crate::error::{Context, Error, Result};
use crate::files::Digest;
use crate::program::{CourseBuild, Language};
use crate::sandbox::ResourceLimits;
use crate::text::messages::{Message, message};
use crate::text::units::MB;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct JudgingSpec {
    pub name: String,
    pub kind: Kind,
    pub limits: ProblemLimits,
    /// In test order.
    pub tests: Vec<Test>,
    /// A run has shown what the unit tests are. Until then, each of `tests` stands for a file.
    pub tests_are_listed: bool,
    /// The problem has no tests, on purpose.
    pub builds_only: bool,
    pub root: Group,
    pub is_scored: bool,
    /// A lower score is a better one.
    pub minimises: bool,
    /// Every checker must accept. With none, and no interactor, each test's comparison decides.
    pub checkers: Vec<CheckerSpec>,
    /// The points that a checker gives are per cent of the test's.
    pub points_are_percent: bool,
    pub checks: Vec<Check>,
    /// The ids of the allowed languages. Empty allows all.
    pub languages: Vec<String>,
    /// A course's builds, by language id. The first that fits holds.
    pub builds: Vec<(String, CourseBuild)>,
    /// Files laid over a submission, by language id or `default`.
    pub includes: BTreeMap<String, Vec<(String, PathBuf)>>,
    pub constants: BTreeMap<String, String>,
    /// Programs are built with the newest standard first, as the package's own tools build them.
    pub prefers_newest_standard: bool,
    /// The output limit also holds for what a program says to an interactor.
    pub limits_interactive_output: bool,
    /// Said beside each verdict, if these are not all of the problem's own tests.
    pub caveat: Option<Message>,
    /// The time limit is inferred from Python solutions that ran under PyPy.
    pub is_timed_with_pypy: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ProblemLimits {
    /// If there is none, it is inferred from the example solutions.
    pub time: Option<Duration>,
    pub memory: u64,
    /// If there is none, it follows from the size of the answer.
    pub output: Option<u64>,
    pub code: Option<u64>,
    pub has_bonuses: bool,
    /// The most passes that a test may take.
    pub passes: u32,
    pub jury_time: Duration,
    pub jury_memory: u64,
}

impl Default for ProblemLimits {
    fn default() -> Self {
        ProblemLimits {
            time: Some(Duration::from_secs(2)),
            memory: 512 * MB,
            output: None,
            code: None,
            has_bonuses: true,
            passes: 1,
            jury_time: Duration::from_secs(20),
            jury_memory: 1024 * MB,
        }
    }
}

impl ProblemLimits {
    /// For a checker, interactor, validator or generator.
    pub fn jury(&self) -> ResourceLimits {
        let (cpu, memory, output, scratch) = (self.jury_time, self.jury_memory, 2048 * MB, 256 * MB);
        ResourceLimits { cpu, wall: cpu + Duration::from_secs(1), memory, output, scratch }
    }
}

impl JudgingSpec {
    /// The same on every machine: each added file's digest stands in place of its path.
    pub fn portable(&self) -> Result<JudgingSpec> {
        let mut portable = self.clone();
        for (_, path) in portable.includes.values_mut().flatten() {
            *path = Digest::of_file(path).or_unreadable(path)?.to_string().into();
        }
        Ok(portable)
    }

    pub fn digest(&self) -> Result<Digest> {
        Ok(Digest::of(&serde_json::to_vec(&self.portable()?).map_err(Error::internal)?))
    }

    /// Covers what decides one run of a built program on one test, so that a run outlives a change of anything else.
    /// Every field is named, so a new one does not compile until it is given its side.
    pub fn digest_of_runs(&self) -> Digest {
        let JudgingSpec {
            kind,
            limits,
            checkers,
            points_are_percent,
            limits_interactive_output,
            // A test has a digest of its own.
            tests: _,
            // These choose runs, add them up, or are said beside them.
            name: _,
            tests_are_listed: _,
            builds_only: _,
            root: _,
            is_scored: _,
            minimises: _,
            checks: _,
            caveat: _,
            is_timed_with_pypy: _,
            // These are in the built program's key.
            languages: _,
            builds: _,
            includes: _,
            constants: _,
            prefers_newest_standard: _,
        } = self;
        // A stored run records the time and memory that its language had.
        let limits = ProblemLimits { time: None, memory: 0, has_bonuses: false, ..limits.clone() };
        Digest::of(
            &serde_json::to_vec(&(kind, limits, checkers, points_are_percent, limits_interactive_output))
                .ok(),
        )
    }

    pub fn allows(&self, language: &Language) -> bool {
        self.languages.is_empty() || self.languages.iter().any(|id| language.answers_to(id))
    }

    /// The files that are laid over a submission in this language.
    pub fn includes_for(&self, language: &Language) -> &[(String, PathBuf)] {
        let of_family =
            || self.includes.iter().find(|(id, _)| language.answers_to(id)).map(|(_, files)| files);
        self.includes
            .get(&language.id)
            .or_else(of_family)
            .or(self.includes.get("default"))
            .map_or(&[], |files| files)
    }

    /// The course's own build for this language, if it holds for such a program.
    pub fn course_build(&self, language: &Language, is_example: bool) -> Option<&CourseBuild> {
        let fitting = self
            .builds
            .iter()
            .filter(|(id, build)| language.answers_to(id) && !(is_example && build.spares_examples));
        fitting.min_by_key(|(id, build)| (!build.spares_examples, *id != language.id)).map(|(_, build)| build)
    }

    pub fn ensure_takes_inputs(&self) -> Result<()> {
        if self.kind.has_inputs() {
            return Ok(());
        }
        Err(Error::input(message!("no-inputs", problem = &self.name)).help(message!("read-failed-test")))
    }

    /// What it has that only our own format can express.
    pub fn homework_feature(&self) -> Option<&'static str> {
        let features = [
            (self.kind.signature().is_some(), "a [function]"),
            (self.kind.unit_tests().is_some(), "[unit_tests]"),
            (self.kind.prompts().is_some(), "`ignore_prompts`"),
            (
                self.tests.iter().any(|test| test.comparison.focus.is_some()),
                "a comparison of a part of the output",
            ),
            (!self.builds.is_empty(), "a [build] of the course's own"),
            (!self.checks.is_empty(), "[[checks]]"),
        ];
        features.into_iter().find(|(is_used, _)| *is_used).map(|(_, name)| name)
    }

    /// Unit tests have no use for them, nor has an interactor that decides alone.
    pub fn needs_answers(&self) -> bool {
        (self.kind.interactor().is_none() || !self.checkers.is_empty()) && self.kind.unit_tests().is_none()
    }

    /// The best that a submission can get, if there is a bound.
    pub fn max_score(&self) -> Option<f64> {
        if self.is_scored { self.root.max_score(&self.tests) } else { Some(100.0) }
    }
}

#[test]
fn a_change_of_marking_keeps_the_runs_and_a_change_of_checking_does_not() {
    let digests = |spec: JudgingSpec| (spec.digest().unwrap(), spec.digest_of_runs());
    let usual = JudgingSpec::default;
    let limited = |limits| JudgingSpec { limits, ..usual() };
    for (changed, keeps_runs) in [
        (JudgingSpec { is_scored: true, ..usual() }, true),
        (JudgingSpec { languages: vec!["c".into()], ..usual() }, true),
        (limited(ProblemLimits { time: None, ..usual().limits }), true),
        (limited(ProblemLimits { jury_time: Duration::ZERO, ..usual().limits }), false),
        (JudgingSpec { kind: Kind::Prompted(Default::default()), ..usual() }, false),
    ] {
        let [changed, usual] = [changed, usual()].map(digests);
        assert_eq!((changed.0 == usual.0, changed.1 == usual.1), (false, keeps_runs));
    }
}
