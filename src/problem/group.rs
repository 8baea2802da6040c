//! The tree of groups, which says when judging stops and how points add up.

use super::test::{Scoring, Test};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub children: Vec<Node>,
    /// A child that fails ends the group.
    pub stops_at_failure: bool,
    /// The names of earlier groups that must pass, or else this group is skipped.
    pub requires: Vec<String>,
    pub aggregate: Aggregate,
    pub passes: PassRule,
    /// The group is left out of its parent's score and result, as the samples are.
    pub is_uncounted: bool,
    /// The score is lost unless the group passes.
    pub pays_only_if_passed: bool,
    /// The lowest and highest score that the package allows.
    #[serde(deserialize_with = "read_range")]
    pub range: Option<(f64, f64)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Node {
    /// A position in the problem's tests.
    Test(usize),
    Group(Group),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Aggregate {
    #[default]
    Sum,
    Min,
    Max,
    Average,
}

/// Which of its children a group needs in order to pass.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum PassRule {
    #[default]
    All,
    Any,
    Always,
}

/// Reads a range of scores. JSON has no infinity, so an infinite bound is stored as null.
fn read_range<'de, D: serde::Deserializer<'de>>(reader: D) -> Result<Option<(f64, f64)>, D::Error> {
    let range = Option::<(Option<f64>, Option<f64>)>::deserialize(reader)?;
    Ok(range.map(|(low, high)| (low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY))))
}

impl Aggregate {
    pub fn of(self, scores: &[f64]) -> f64 {
        let (all, sum) = (scores.iter().copied(), scores.iter().sum::<f64>());
        match self {
            _ if scores.is_empty() => 0.0,
            Aggregate::Sum => sum,
            Aggregate::Min => all.fold(f64::INFINITY, f64::min),
            Aggregate::Max => all.fold(f64::NEG_INFINITY, f64::max),
            Aggregate::Average => sum / scores.len() as f64,
        }
    }
}

impl Group {
    pub fn of_tests(name: &str, tests: impl IntoIterator<Item = usize>) -> Group {
        let children = tests.into_iter().map(Node::Test).collect();
        Group { name: name.into(), children, stops_at_failure: true, ..Group::default() }
    }

    /// A group of groups, in which every subgroup runs and their points add up.
    pub fn of_groups(name: &str, groups: impl IntoIterator<Item = Group>) -> Group {
        Group {
            name: name.into(),
            children: groups.into_iter().map(Node::Group).collect(),
            ..Group::default()
        }
    }

    /// Makes a group of tests worth `points`. Under `Sum` the points are split evenly among the tests, and
    /// under any other aggregate each test is worth all of them.
    pub fn share_out(&mut self, points: f64, aggregate: Aggregate, scoring: Scoring, tests: &mut [Test]) {
        let parts = if aggregate == Aggregate::Sum { self.children.len() } else { 1 };
        for index in self.tests() {
            (tests[index].points, tests[index].scoring) = (points / parts as f64, scoring);
        }
        (self.aggregate, self.stops_at_failure) = (aggregate, aggregate == Aggregate::Min);
    }

    pub fn tests(&self) -> Vec<usize> {
        let beneath = |child: &Node| match child {
            Node::Test(index) => vec![*index],
            Node::Group(group) => group.tests(),
        };
        self.children.iter().flat_map(beneath).collect()
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Group> {
        self.children
            .iter()
            .filter_map(|child| if let Node::Group(group) = child { Some(group) } else { None })
    }

    /// The groups that hold no other groups.
    pub fn leaves(&self) -> Vec<&Group> {
        let beneath: Vec<&Group> = self.subgroups().flat_map(Group::leaves).collect();
        if beneath.is_empty() { vec![self] } else { beneath }
    }

    pub fn max_score(&self, tests: &[Test]) -> Option<f64> {
        let best = |child: &Node| match child {
            Node::Test(index) if tests[*index].scoring == Scoring::ByChecker => Some(f64::INFINITY),
            Node::Test(index) => Some(tests[*index].points),
            Node::Group(group) if group.is_uncounted => None,
            Node::Group(group) => Some(group.max_score(tests).unwrap_or(f64::INFINITY)),
        };
        let reachable = self.aggregate.of(&self.children.iter().filter_map(best).collect::<Vec<_>>());
        Some(reachable.min(self.range.map_or(f64::INFINITY, |range| range.1))).filter(|best| best.is_finite())
    }
}
