//! The scheduler, with scripted runs in place of a program.

use super::*;
use crate::error::Error;
use crate::files::Content;
use crate::problem::{Aggregate, Group, Scoring, Test};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::time::Duration;

const LIMIT: Duration = Duration::from_secs(1);

/// A program that does on each test what that test's letter says. `.`, `W`, `T` and `R` are verdicts, and `J`
/// is an error of the judge. `s` passes in most of the limit, and `b` is too slow only beside other runs.
struct ScriptedProgram {
    spec: JudgingSpec,
    letters: Vec<char>,
    runs: Mutex<Vec<Started>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Started {
    test: usize,
    stop_at: StopAt,
    alone: bool,
}

impl RunsTests for ScriptedProgram {
    fn spec(&self) -> &JudgingSpec {
        &self.spec
    }

    fn limits(&self) -> LanguageLimits {
        LanguageLimits { time: LIMIT, cutoff: LIMIT * 2, is_measured: false, memory: 1 << 20 }
    }

    fn run_test(&self, case: &TestCase, stop_at: StopAt, options: RunOptions) -> Result<Option<TestRun>> {
        let test: usize = case.test.name.parse().unwrap();
        lock(&self.runs).push(Started { test, stop_at, alone: options.alone });
        // Lets the other threads overtake this run, and cancel it.
        std::thread::yield_now();
        Ok(match self.letters[test] {
            _ if (options.cancelled)() => None,
            'J' => return Err(Error::judge("the checker crashed")),
            's' => TestRun::scripted('.').map(|run| TestRun { cpu: LIMIT.mul_f64(0.9), ..run }),
            'b' => TestRun::scripted(if options.alone { '.' } else { 'T' }),
            letter => TestRun::scripted(letter),
        })
    }
}

impl ScriptedProgram {
    fn new(letters: &str) -> Self {
        let test = |number: usize| Test { name: number.to_string(), ..Test::default() };
        let spec = JudgingSpec {
            tests: (0..letters.len()).map(test).collect(),
            root: Group::of_tests("", 0..letters.len()),
            ..JudgingSpec::default()
        };
        ScriptedProgram { spec, letters: letters.chars().collect(), runs: Mutex::default() }
    }

    /// The same tests as scored groups of three, in which a failure stops only its own group.
    fn in_groups(mut self) -> Self {
        let groups = Vec::from_iter((0..self.letters.len()).step_by(3).map(|first| {
            let mut group = Group::of_tests(&format!("from-{first}"), first..first + 3);
            group.share_out(10.0, Aggregate::Min, Scoring::PassFail, &mut self.spec.tests);
            group
        }));
        (self.spec.root, self.spec.is_scored) = (Group::of_groups("", groups), true);
        self
    }

    /// A letter for each test's verdict, or `-` if the test does not count.
    fn judged(&self, threads: usize, options: JudgeOptions, on_test: OnTest) -> String {
        let case = |test: &Test| TestCase::new(test.clone(), Content::empty(), Content::empty());
        let cases = Vec::from_iter(self.spec.tests.iter().map(case));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let test_runs = pool.install(|| run(self, &cases, None, options, on_test));
        test_runs.iter().map(|run| run.as_ref().map_or('-', |run| run.verdict.letter())).collect()
    }

    fn one_by_one(&self, stop: StopRule) -> String {
        self.judged(1, JudgeOptions::new(stop), &|_| ())
    }

    /// Each run's test and whether it ran alone, in the order in which the runs started.
    fn started(&self) -> Vec<(usize, bool)> {
        lock(&self.runs).iter().map(|run| (run.test, run.alone)).collect()
    }
}

#[test]
fn no_test_after_the_first_failure_is_started() {
    let program = ScriptedProgram::new("..W.R");
    assert_eq!(program.one_by_one(StopRule::AtFailure), "..W--");
    assert_eq!(program.started(), [(0, false), (1, false), (2, false)]);
    assert_eq!(program.one_by_one(StopRule::Never), "..W.R");
}

#[test]
fn a_run_that_is_too_slow_only_under_load_passes() {
    let program = ScriptedProgram::new(".b.");
    assert_eq!(program.one_by_one(StopRule::AtFailure), "...");
    assert_eq!(program.started(), [(0, false), (1, false), (1, true), (2, false)]);
}

#[test]
fn an_endless_program_is_repeated_alone_once_and_always_stopped_at_the_limit() {
    let program = ScriptedProgram::new("TTT");
    assert_eq!(program.one_by_one(StopRule::Never), "TTT");
    assert_eq!(program.started(), [(0, false), (0, true), (1, false), (2, false)]);
    assert!(lock(&program.runs).iter().all(|run| run.stop_at == StopAt::Limit));
}

#[test]
fn a_slow_program_that_has_hung_gets_a_margin_in_place_of_a_second_run() {
    let program = ScriptedProgram::new("sTT");
    assert_eq!(program.one_by_one(StopRule::Never), ".TT");
    assert_eq!(lock(&program.runs)[3..], [Started { test: 2, stop_at: StopAt::Cutoff, alone: false }]);
}

#[test]
fn the_tests_after_the_last_allowed_timeout_are_not_run() {
    let options = JudgeOptions { max_timeouts: 2.try_into().ok(), ..JudgeOptions::new(StopRule::Never) };
    let program = ScriptedProgram::new("T.WT..");
    assert_eq!(program.judged(1, options, &|_| ()), "T.WT--");
    assert!(program.started().iter().all(|(test, _)| *test < 4));
}

#[test]
fn a_judge_error_ends_the_judging_even_where_every_test_runs() {
    assert_eq!(ScriptedProgram::new("W.J..").one_by_one(StopRule::Never), "W.J--");
}

#[test]
fn each_finished_test_is_announced_once_with_the_verdict_that_stands() {
    let announced = Mutex::new(Vec::new());
    let note = |finished: FinishedTest| lock(&announced).push((finished.test, finished.verdict.letter()));
    ScriptedProgram::new(".bW").judged(1, JudgeOptions::new(StopRule::Never), &note);
    assert_eq!(*lock(&announced), [(0, '.'), (1, '.'), (2, 'W')]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_result_is_the_same_on_any_number_of_threads(
        letters in "[.WTRJs]{9}",
        stop in prop::sample::select(&[StopRule::AtFailure, StopRule::AtStoppedRun, StopRule::Never][..]),
        threads in 2..6usize,
    ) {
        let program = ScriptedProgram::new(&letters).in_groups();
        prop_assert_eq!(program.judged(threads, JudgeOptions::new(stop), &|_| ()), program.one_by_one(stop));
    }
}
