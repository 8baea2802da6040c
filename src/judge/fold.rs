//! Walks a problem's groups to say which tests are needed and what their points add up to. This module uses
//! no clock and no I/O.

use super::test_run::TestRun;
use crate::check::Verdict;
use crate::problem::{Group, JudgingSpec, Node, PassRule};
use std::collections::HashMap;

/// Which failures end a group.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum StopRule {
    AtFailure,
    /// Only a run that was stopped for time ends its group, since more such runs would take long.
    AtStoppedRun,
    Never,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct GroupStatus {
    /// Whether the group passed, or `None` while a test that could change that has not run.
    pub passed: Option<bool>,
    pub points: f64,
}

struct Walk<'a> {
    spec: &'a JudgingSpec,
    test_runs: &'a [Option<TestRun>],
    stop: StopRule,
    needless: Vec<bool>,
    groups: HashMap<&'a str, GroupStatus>,
}

/// The tests that need not run, given the results so far.
pub fn needless(spec: &JudgingSpec, test_runs: &[Option<TestRun>], stop: StopRule) -> Vec<bool> {
    let mut needless = Walk::over(spec, test_runs, stop).0.needless;
    let is_fault =
        |at: &usize| test_runs[*at].as_ref().is_some_and(|test_run| test_run.verdict == Verdict::JudgeError);
    if let Some(fault) = (0..test_runs.len()).filter(|&at| !needless[at]).find(is_fault) {
        needless[fault + 1..].fill(true);
    }
    needless
}

/// The status of the whole problem and of each group. A group ends where the problem's own rules say, even if
/// later tests were run.
pub fn statuses<'a>(
    spec: &'a JudgingSpec,
    test_runs: &'a [Option<TestRun>],
) -> (GroupStatus, HashMap<&'a str, GroupStatus>) {
    let (walk, whole) = Walk::over(spec, test_runs, StopRule::AtFailure);
    (whole, walk.groups)
}

impl<'a> Walk<'a> {
    fn over(spec: &'a JudgingSpec, test_runs: &'a [Option<TestRun>], stop: StopRule) -> (Self, GroupStatus) {
        let mut walk =
            Walk { spec, test_runs, stop, needless: vec![true; test_runs.len()], groups: HashMap::new() };
        let whole = walk.group(&spec.root, false);
        (walk, whole)
    }

    fn test(&mut self, index: usize) -> GroupStatus {
        self.needless[index] = false;
        let Some(test_run) = &self.test_runs[index] else { return GroupStatus { passed: None, points: 0.0 } };
        let stops = match self.stop {
            StopRule::AtFailure => test_run.verdict.is_failure(),
            StopRule::AtStoppedRun => test_run.was_stopped,
            StopRule::Never => false,
        };
        GroupStatus { passed: Some(!stops), points: test_run.points(&self.spec.tests[index]) }
    }

    fn group(&mut self, group: &'a Group, is_cancelled: bool) -> GroupStatus {
        let has_failed =
            |name: &String| self.groups.get(&**name).is_some_and(|status| status.passed == Some(false));
        let is_cancelled = is_cancelled || group.requires.iter().any(has_failed);
        let (mut counted, mut has_ended) = (Vec::new(), is_cancelled);
        for child in &group.children {
            let (status, counts) = match child {
                Node::Test(_) if has_ended => continue,
                Node::Test(index) => (self.test(*index), true),
                Node::Group(inner) => (self.group(inner, has_ended), !inner.is_uncounted && !has_ended),
            };
            counted.extend(counts.then_some(status));
            has_ended |= group.stops_at_failure && status.passed == Some(false);
        }
        let any = |passed: Option<bool>| counted.iter().any(|status| status.passed == passed);
        let passed = match group.passes {
            _ if is_cancelled => Some(false),
            PassRule::Always => Some(true),
            PassRule::Any if any(Some(true)) => Some(true),
            PassRule::All if any(Some(false)) || has_ended => Some(false),
            _ if any(None) => None,
            PassRule::Any => Some(counted.is_empty() && !has_ended),
            PassRule::All => Some(true),
        };
        let points = match group.pays_only_if_passed && passed != Some(true) {
            true => 0.0,
            false => group.aggregate.of(&counted.iter().map(|status| status.points).collect::<Vec<_>>()),
        };
        self.groups.insert(&group.name, GroupStatus { passed, points });
        GroupStatus { passed, points }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Aggregate, Scoring, Test};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// Two samples, then groups a (10 points), b (20, needs a) and c (30, summed), of two tests each.
    fn scored() -> JudgingSpec {
        let mut tests = vec![Test::default(); 8];
        let mut group = |name, first, points, aggregate| {
            let mut group = Group::of_tests(name, first..first + 2);
            group.share_out(points, aggregate, Scoring::PassFail, &mut tests);
            group
        };
        let groups = [
            Group { is_uncounted: true, ..group("sample", 0, 0.0, Aggregate::Min) },
            group("a", 2, 10.0, Aggregate::Min),
            Group { requires: vec!["a".into()], ..group("b", 4, 20.0, Aggregate::Min) },
            group("c", 6, 30.0, Aggregate::Sum),
        ];
        JudgingSpec { tests, root: Group::of_groups("", groups), is_scored: true, ..JudgingSpec::default() }
    }

    fn test_runs(letters: &str) -> Vec<Option<TestRun>> {
        let verdict = |letter| match letter {
            'A' => Some(Verdict::Accepted),
            'W' => Some(Verdict::WrongAnswer),
            'T' => Some(Verdict::TimeLimit),
            'J' => Some(Verdict::JudgeError),
            _ => None,
        };
        let test_run =
            |verdict| TestRun { was_stopped: verdict == Verdict::TimeLimit, ..TestRun::new(verdict, "") };
        letters.chars().map(|letter| verdict(letter).map(test_run)).collect()
    }

    #[test]
    fn a_failure_stops_its_own_group_and_those_that_need_it() {
        for (letters, stop, skipped, points) in [
            ("AAAAAAAA", StopRule::AtFailure, "........", 60.0),
            ("WAAAAAAA", StopRule::AtFailure, ".x......", 60.0),
            ("AAWAAAAA", StopRule::AtFailure, "...xxx..", 30.0),
            ("AAAAWAWA", StopRule::AtFailure, ".....x..", 25.0),
            ("AAWAAAAA", StopRule::Never, "........", 30.0),
            ("AAWATAAA", StopRule::AtStoppedRun, ".....x..", 30.0),
            ("AAWJAAAA", StopRule::AtFailure, "...xxx..", 30.0),
        ] {
            let (spec, test_runs) = (scored(), test_runs(letters));
            let found: String = needless(&spec, &test_runs, stop)
                .iter()
                .map(|&is_needless| if is_needless { 'x' } else { '.' })
                .collect();
            assert_eq!((&*found, statuses(&spec, &test_runs).0.points), (skipped, points), "{letters}");
        }
    }

    #[test]
    fn a_judge_error_ends_everything() {
        assert_eq!(needless(&scored(), &test_runs("AAAAAJ??"), StopRule::Never)[5..], [false, true, true]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn what_is_cancelled_early_is_never_needed(all in "[AAWT]{8}", known in any::<[bool; 8]>()) {
            let part: String = all.chars().zip(known).map(|(letter, known)| if known { letter } else { '?' }).collect();
            let [early, last] = [part, all].map(|letters| needless(&scored(), &test_runs(&letters), StopRule::AtFailure));
            prop_assert!(early.iter().zip(&last).all(|(early, last)| !early || *last));
        }
    }
}
