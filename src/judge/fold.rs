//! Walks a problem's groups to say which tests are needed and what they add up to. No clock, no I/O.

use super::Trial;
use crate::check::Verdict;
use crate::problem::{Group, Node, Passes, Problem};
use std::collections::HashMap;

/// Which failures end a group.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Stop {
    AtFailure,
    /// Only a run that had to be stopped, since more of those would take long.
    AtRunaway,
    Never,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Standing {
    /// Unknown while a test that could change it has not run.
    pub passed: Option<bool>,
    pub points: f64,
}

struct Walk<'a> {
    problem: &'a Problem,
    trials: &'a [Option<Trial>],
    stop: Stop,
    needless: Vec<bool>,
    groups: HashMap<&'a str, Standing>,
}

/// The tests that need not run, given the results so far.
pub fn needless(problem: &Problem, trials: &[Option<Trial>], stop: Stop) -> Vec<bool> {
    let mut needless = Walk::over(problem, trials, stop).0.needless;
    let is_fault = |at: &usize| trials[*at].as_ref().is_some_and(|it| it.verdict == Verdict::JudgeError);
    if let Some(fault) = (0..trials.len()).filter(|&at| !needless[at]).find(is_fault) {
        needless[fault + 1..].fill(true);
    }
    needless
}

/// The whole and each group, by the problem's own rules, even if more tests were run.
pub fn standings<'a>(
    problem: &'a Problem,
    trials: &'a [Option<Trial>],
) -> (Standing, HashMap<&'a str, Standing>) {
    let (walk, whole) = Walk::over(problem, trials, Stop::AtFailure);
    (whole, walk.groups)
}

impl<'a> Walk<'a> {
    fn over(problem: &'a Problem, trials: &'a [Option<Trial>], stop: Stop) -> (Self, Standing) {
        let mut walk =
            Walk { problem, trials, stop, needless: vec![true; trials.len()], groups: HashMap::new() };
        let whole = walk.group(&problem.root, false);
        (walk, whole)
    }

    fn test(&mut self, index: usize) -> Standing {
        self.needless[index] = false;
        let Some(trial) = &self.trials[index] else { return Standing { passed: None, points: 0.0 } };
        let stops = match self.stop {
            Stop::AtFailure => trial.verdict.is_failure(),
            Stop::AtRunaway => trial.ran_away,
            Stop::Never => false,
        };
        Standing { passed: Some(!stops), points: trial.points(&self.problem.tests[index]) }
    }

    fn group(&mut self, group: &'a Group, is_called_off: bool) -> Standing {
        let has_failed = |name: &String| self.groups.get(&**name).is_some_and(|it| it.passed == Some(false));
        let is_called_off = is_called_off || group.requires.iter().any(has_failed);
        let (mut counted, mut has_ended) = (Vec::new(), is_called_off);
        for child in &group.children {
            let (standing, counts) = match child {
                Node::Test(_) if has_ended => continue,
                Node::Test(index) => (self.test(*index), true),
                Node::Group(inner) => (self.group(inner, has_ended), !inner.is_uncounted && !has_ended),
            };
            counted.extend(counts.then_some(standing));
            has_ended |= group.stops_at_failure && standing.passed == Some(false);
        }
        let any = |passed: Option<bool>| counted.iter().any(|it| it.passed == passed);
        let passed = match group.passes {
            _ if is_called_off => Some(false),
            Passes::Always => Some(true),
            Passes::Any if any(Some(true)) => Some(true),
            Passes::All if any(Some(false)) || has_ended => Some(false),
            _ if any(None) => None,
            Passes::Any => Some(counted.is_empty() && !has_ended),
            Passes::All => Some(true),
        };
        let points = match group.pays_only_if_passed && passed != Some(true) {
            true => 0.0,
            false => group.aggregate.of(&counted.iter().map(|it| it.points).collect::<Vec<_>>()),
        };
        self.groups.insert(&group.name, Standing { passed, points });
        Standing { passed, points }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Aggregate, Scoring, Test};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// Two samples, then groups a (10 points), b (20, needs a) and c (30, summed), of two tests each.
    fn scored() -> Problem {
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
        Problem { tests, root: Group::of_groups("", groups), is_scored: true, ..Problem::default() }
    }

    fn trials(letters: &str) -> Vec<Option<Trial>> {
        let verdict = |letter| match letter {
            'A' => Some(Verdict::Accepted),
            'W' => Some(Verdict::WrongAnswer),
            'T' => Some(Verdict::TimeLimit),
            'J' => Some(Verdict::JudgeError),
            _ => None,
        };
        let trial = |verdict| Trial { ran_away: verdict == Verdict::TimeLimit, ..Trial::new(verdict, "") };
        letters.chars().map(|letter| verdict(letter).map(trial)).collect()
    }

    #[test]
    fn a_failure_stops_its_own_group_and_those_that_need_it() {
        for (letters, stop, skipped, points) in [
            ("AAAAAAAA", Stop::AtFailure, "........", 60.0),
            ("WAAAAAAA", Stop::AtFailure, ".x......", 60.0),
            ("AAWAAAAA", Stop::AtFailure, "...xxx..", 30.0),
            ("AAAAWAWA", Stop::AtFailure, ".....x..", 25.0),
            ("AAWAAAAA", Stop::Never, "........", 30.0),
            ("AAWATAAA", Stop::AtRunaway, ".....x..", 30.0),
            ("AAWJAAAA", Stop::AtFailure, "...xxx..", 30.0),
        ] {
            let (problem, trials) = (scored(), trials(letters));
            let found: String =
                needless(&problem, &trials, stop).iter().map(|&it| if it { 'x' } else { '.' }).collect();
            assert_eq!((&*found, standings(&problem, &trials).0.points), (skipped, points), "{letters}");
        }
    }

    #[test]
    fn a_judge_error_ends_everything() {
        assert_eq!(needless(&scored(), &trials("AAAAAJ??"), Stop::Never)[5..], [false, true, true]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn what_is_called_off_early_is_never_needed(all in "[AAWT]{8}", known in any::<[bool; 8]>()) {
            let part: String = all.chars().zip(known).map(|(it, known)| if known { it } else { '?' }).collect();
            let [early, last] = [part, all].map(|it| needless(&scored(), &trials(&it), Stop::AtFailure));
            prop_assert!(early.iter().zip(&last).all(|(early, last)| !early || *last));
        }
    }
}
