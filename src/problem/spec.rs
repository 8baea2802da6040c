//! The part of a problem that can change a judgement, and nothing else. The same serialised form is sent to
//! workers and hashed for the cache, so neither can miss a field.

use super::check::Check;
use super::group::Group;
use super::kind::{CheckerSpec, Kind};
use super::test::Test;
use crate::error::{Context, Error, Result};
use crate::files::Digest;
use crate::program::find::WHOLE_HAND_IN;
use crate::program::{CourseBuild, Language, PROGRAM_PLACEHOLDER};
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
    /// The tests, in the order in which they are judged.
    pub tests: Vec<Test>,
    /// Whether a run has listed the individual unit tests. Until then, each entry of `tests` stands for a
    /// whole file of unit tests.
    pub tests_are_listed: bool,
    /// The problem has no tests, on purpose.
    pub builds_only: bool,
    pub root: Group,
    pub is_scored: bool,
    /// A lower score is a better one.
    pub minimises: bool,
    /// Every checker must accept an output. With no checker and no interactor, each test's
    /// `comparison` decides.
    pub checkers: Vec<CheckerSpec>,
    /// The checkers get the output and the answer with no whitespace at the ends of lines or at the very end.
    pub trims_for_checkers: bool,
    /// The points that a checker gives are a percentage of the test's points.
    pub points_are_percent: bool,
    pub checks: Vec<Check>,
    /// The ids of the allowed languages. An empty list allows every language.
    pub languages: Vec<String>,
    /// How the course builds programs, by language id. The first build that fits a program is used.
    pub builds: Vec<(String, CourseBuild)>,
    /// Files that are added to a submission, over any of the same name, by language id or `default`.
    pub includes: BTreeMap<String, Vec<(String, PathBuf)>>,
    pub constants: BTreeMap<String, String>,
    /// Programs are built with the newest standard first, as the package's own tools build them.
    pub prefers_newest_standard: bool,
    /// The output limit also holds for what a program says to an interactor.
    pub limits_interactive_output: bool,
    /// A remark that is shown beside each verdict, if the tests are not the problem's full, official set.
    pub caveat: Option<Message>,
    /// The time limit is inferred from Python solutions that ran under PyPy.
    pub is_timed_with_pypy: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ProblemLimits {
    /// With `None`, the time limit is inferred from the example solutions.
    pub time: Option<Duration>,
    pub memory: u64,
    /// With `None`, the output limit follows from the size of the answer.
    pub output: Option<u64>,
    pub code: Option<u64>,
    pub has_bonuses: bool,
    /// With bonuses, a language with a heavy runtime gets at least this much memory.
    pub heavy_runtime_memory: u64,
    /// The most times that a program may be run on one test. It is above 1 only in a multi-pass problem.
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
            heavy_runtime_memory: 0,
            passes: 1,
            jury_time: Duration::from_secs(20),
            jury_memory: 1024 * MB,
        }
    }
}

impl ProblemLimits {
    /// The limits for a run of a checker, interactor, validator or generator.
    pub fn jury(&self) -> ResourceLimits {
        let (cpu, memory, output, scratch) = (self.jury_time, self.jury_memory, 2048 * MB, 256 * MB);
        ResourceLimits { cpu, wall: cpu + Duration::from_secs(1), memory, output, scratch }
    }
}

impl JudgingSpec {
    /// A copy of the spec that is the same on every machine: the path of each file in `includes` is replaced
    /// by the file's digest.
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

    /// A digest of only the fields that decide one run of a built program on one test, so that a cached run
    /// stays valid when any other field changes. Every field is named below, so a new field does not compile
    /// until it is either hashed or ignored.
    pub fn digest_of_runs(&self) -> Digest {
        let JudgingSpec {
            kind,
            limits,
            checkers,
            trims_for_checkers,
            points_are_percent,
            limits_interactive_output,
            // A test has a digest of its own.
            tests: _,
            // These fields choose which runs happen, add up their results, or are only shown beside them.
            name: _,
            tests_are_listed: _,
            builds_only: _,
            root: _,
            is_scored: _,
            minimises: _,
            checks: _,
            caveat: _,
            is_timed_with_pypy: _,
            // These fields are covered by the built program's cache key.
            languages: _,
            builds: _,
            includes: _,
            constants: _,
            prefers_newest_standard: _,
        } = self;
        // A cached run records the time and memory limits that it ran under, so they are
        // left out of the digest.
        let limits = ProblemLimits { time: None, memory: 0, has_bonuses: false, ..limits.clone() };
        let checking = (checkers, trims_for_checkers, points_are_percent);
        Digest::of(&serde_json::to_vec(&(kind, limits, checking, limits_interactive_output)).ok())
    }

    /// Whether the hand-in is not built, because commands say what to do with its files.
    pub fn takes_whole_hand_in(&self) -> bool {
        let needs_no_program =
            |test: &Test| test.run.as_ref().is_some_and(|line| !line.contains(PROGRAM_PLACEHOLDER));
        self.kind.grader().is_some() || !self.tests.is_empty() && self.tests.iter().all(needs_no_program)
    }

    pub fn allows(&self, language: &Language) -> bool {
        self.languages.is_empty()
            || language.id == WHOLE_HAND_IN
            || self.languages.iter().any(|id| language.answers_to(id))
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

    /// The course's own build for this language, if there is one. A build may exempt the example solutions.
    pub fn course_build(&self, language: &Language, is_example: bool) -> Option<&CourseBuild> {
        let fitting = self
            .builds
            .iter()
            .filter(|(id, build)| language.answers_to(id) && !(is_example && build.spares_examples));
        fitting.min_by_key(|(id, build)| (!build.spares_examples, *id != language.id)).map(|(_, build)| build)
    }

    /// Whether the unit tests are whichever the programs' own runs report, since no reference has listed them.
    pub fn learns_tests_from_programs(&self) -> bool {
        self.kind.unit_tests().is_some() && !self.tests_are_listed && !self.builds_only
    }

    pub fn ensure_takes_inputs(&self) -> Result<()> {
        if self.kind.has_inputs() {
            return Ok(());
        }
        Err(Error::input(message!("no-inputs", problem = &self.name)).help(message!("read-failed-test")))
    }

    /// The name of a feature of this problem that only our own format can express, if it has one.
    pub fn homework_feature(&self) -> Option<&'static str> {
        let features = [
            (self.kind.signature().is_some(), "a [function]"),
            (self.kind.unit_tests().is_some(), "[unit_tests]"),
            (self.kind.grader().is_some(), "a course's own grader"),
            (self.kind.prompts().is_some(), "`ignore_prompts`"),
            (
                self.tests.iter().any(|test| test.comparison.focus.is_some()),
                "a comparison of a part of the output",
            ),
            (
                self.tests.iter().any(|test| test.is_of_a_command() || test.origin.is_inline),
                "tests of commands",
            ),
            (!self.builds.is_empty(), "a [build] of the course's own"),
            (!self.checks.is_empty(), "[[checks]]"),
        ];
        features.into_iter().find(|(is_used, _)| *is_used).map(|(_, name)| name)
    }

    /// Whether the tests need answer files. Unit tests need none, nor does an interactor that has no checker.
    pub fn needs_answers(&self) -> bool {
        (self.kind.interactor().is_none() || !self.checkers.is_empty()) && self.kind.has_inputs()
    }

    /// The highest score that a submission can get, or `None` if the score has no bound.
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
