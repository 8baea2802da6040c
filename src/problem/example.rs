//! An example solution, and the result that its author expects it to get.

use crate::check::Verdict;
use crate::program::SourceSpec;
use crate::text::units::show_points;

#[derive(Debug, Clone)]
pub struct Example {
    /// The solution's path in the problem's folder.
    pub name: String,
    pub source: SourceSpec,
    /// This solution makes the answers.
    pub is_reference: bool,
    pub expected: Expectation,
    /// Other languages to run the solution in if it misses its expectation. They are for a format that does
    /// not say, for instance, which Python a `.py` file is written for.
    pub fallbacks: &'static [&'static str],
}

#[derive(Debug, Clone, Default)]
pub struct Expectation {
    /// The overall verdicts that the solution may get. Empty if `rules` alone decide.
    pub verdicts: Vec<Verdict>,
    pub rules: Vec<VerdictRule>,
    /// Meeting either `verdicts` or `rules` is enough. This is for formats whose own tools disagree on
    /// which of the two counts.
    pub is_lenient: bool,
    /// The solution must earn some of the points, but not all.
    pub is_partial: bool,
}

/// What a solution must get on the tests of one group, or on all tests.
#[derive(Debug, Clone, Default)]
pub struct VerdictRule {
    /// The name of the group or test that the rule covers. With `None`, the rule covers all tests.
    pub scope: Option<String>,
    /// Every covered test must get one of these verdicts. An empty list permits any verdict.
    pub permitted: Vec<Verdict>,
    /// At least one covered test must get one of these verdicts. An empty list requires nothing.
    pub required: Vec<Verdict>,
    pub score: Option<(f64, f64)>,
    /// Text that must occur in the checker's message for some test.
    pub message: Option<String>,
    /// The bound on the time limit that the author states. With `None`, the bound follows from the verdicts.
    pub time_bound: Option<TimeBound>,
}

/// How a solution's time bounds the time limit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TimeBound {
    Neither,
    Lower,
    Upper,
}

impl VerdictRule {
    pub fn covers(&self, test: &str) -> bool {
        let is_in = |scope: &String| {
            test.strip_prefix(scope).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        self.scope.as_ref().is_none_or(is_in)
    }

    /// Whether the rule asks for no verdict, score or message, so that at most it bounds the time limit.
    pub fn only_bounds_time(&self) -> bool {
        self.permitted.is_empty()
            && self.required.is_empty()
            && self.score.is_none()
            && self.message.is_none()
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        self.permitted.is_empty() || self.permitted.contains(&verdict)
    }
}

impl Expectation {
    pub fn verdict(verdicts: &[Verdict]) -> Expectation {
        Expectation { verdicts: verdicts.to_vec(), ..Expectation::default() }
    }

    pub fn partial() -> Expectation {
        Expectation { is_partial: true, ..Expectation::default() }
    }

    fn general_rules(&self) -> impl Iterator<Item = &VerdictRule> {
        self.rules.iter().filter(|rule| rule.scope.is_none())
    }

    pub fn is_accepted(&self) -> bool {
        let only_accepted = |verdicts: &[Verdict]| verdicts == [Verdict::Accepted];
        !self.is_partial
            && (only_accepted(&self.verdicts)
                || self.general_rules().any(|rule| only_accepted(&rule.permitted)))
    }

    pub fn is_too_slow(&self) -> bool {
        self.verdicts == [Verdict::TimeLimit]
            || self.rules.iter().any(|rule| {
                rule.required == [Verdict::TimeLimit] || rule.time_bound == Some(TimeBound::Upper)
            })
    }

    /// Whether the time limit must leave room for the solution's time on this test. `by_default` decides that
    /// for a rule whose author states no `time_bound`.
    pub fn bounds_time_below(&self, test: &str, by_default: impl Fn(&VerdictRule) -> bool) -> bool {
        self.bounds_time(test, TimeBound::Lower, by_default)
    }

    /// Whether this is one of the tests on which the solution is meant to be too slow. The time limit must
    /// stay well below the solution's time on the slowest of those tests.
    pub fn bounds_time_above(&self, test: &str) -> bool {
        let by_default = |rule: &VerdictRule| rule.required == [Verdict::TimeLimit];
        self.bounds_time(test, TimeBound::Upper, by_default)
            || self.verdicts == [Verdict::TimeLimit] && !self.opts_out()
    }

    fn bounds_time(&self, test: &str, bound: TimeBound, by_default: impl Fn(&VerdictRule) -> bool) -> bool {
        let bounds = |rule: &VerdictRule| {
            rule.time_bound.map_or_else(|| by_default(rule) && !self.opts_out(), |stated| stated == bound)
        };
        self.rules.iter().filter(|rule| rule.covers(test)).any(bounds)
    }

    /// Whether the author says that this solution has no say in the time limit. `TimeBound::Neither` on a
    /// rule for one group exempts only that rule, so it does not count here.
    pub fn opts_out(&self) -> bool {
        self.general_rules().any(|rule| rule.time_bound == Some(TimeBound::Neither))
    }

    pub fn score(&self) -> Option<(f64, f64)> {
        self.general_rules().find_map(|rule| rule.score)
    }

    /// The verdicts that the submission as a whole may get. Empty if any will do.
    pub fn overall(&self) -> Vec<Verdict> {
        let from_rules = self.general_rules().flat_map(|rule| [&rule.required, &rule.permitted]);
        std::iter::once(&self.verdicts)
            .chain(from_rules)
            .find(|set| !set.is_empty())
            .cloned()
            .unwrap_or_default()
    }

    /// The expectation in a few words, such as "WA", "TLE or RE" or "score 40".
    pub fn label(&self) -> String {
        match self.score() {
            Some((low, high)) if low == high => return format!("score {}", show_points(low)),
            Some((low, high)) => return format!("score {} to {}", show_points(low), show_points(high)),
            None if self.is_partial => return "partial".into(),
            None => {}
        }
        Verdict::main_ones(&self.overall())
    }
}
