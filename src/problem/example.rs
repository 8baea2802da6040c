//! An example solution, and what its author says that it gets.

use crate::check::Verdict;
use crate::program::SourceSpec;
use crate::text::units::show_points;

#[derive(Debug, Clone)]
pub struct Example {
    /// Its path in the problem's folder.
    pub name: String,
    pub source: SourceSpec,
    /// This solution makes the answers.
    pub is_reference: bool,
    pub expected: Expectation,
    /// Other languages to try if it misses its expectation, where the format leaves that open.
    pub fallbacks: &'static [&'static str],
}

#[derive(Debug, Clone, Default)]
pub struct Expectation {
    /// What the submission's own verdict may be. Empty if that is left to the rules.
    pub verdicts: Vec<Verdict>,
    pub rules: Vec<VerdictRule>,
    /// Either the verdict or the rules suffice, for formats whose tools disagree.
    pub is_lenient: bool,
    /// Some of the points, but not all.
    pub is_partial: bool,
}

/// A demand on the tests of one group, or on all.
#[derive(Debug, Clone, Default)]
pub struct VerdictRule {
    /// The name of a group or of a test.
    pub scope: Option<String>,
    /// Every test gets one of these. Empty permits all.
    pub permitted: Vec<Verdict>,
    /// Some test gets one of these. Empty requires none.
    pub required: Vec<Verdict>,
    pub score: Option<(f64, f64)>,
    /// Part of what the checker says of some test.
    pub message: Option<String>,
    /// What the author says, in place of what follows from the verdicts.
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

    /// It asks for no verdict, score or message.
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

    /// Whether the time limit must leave room for its time on this test. `by_default` says whether
    /// a rule on which the author is silent asks for that.
    pub fn bounds_time_below(&self, test: &str, by_default: impl Fn(&VerdictRule) -> bool) -> bool {
        self.bounds_time(test, TimeBound::Lower, by_default)
    }

    /// Whether the time limit must stay well below its time on the slowest of such tests.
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

    /// The whole solution has no say in the time limit. Under a group, that holds only for the one rule.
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

    /// A few words, such as "WA", "TLE or RE" or "score 40".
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
