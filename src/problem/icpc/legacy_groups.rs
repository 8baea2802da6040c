//! The groups of a legacy package. Every folder is a group, and inherits each key of `testdata.yaml` from
//! the folders above it.

use super::cases::{Arguments, TestCollector};
use crate::error::Result;
use crate::files::UserFiles;
use crate::problem::Format;
use crate::problem::group::{Aggregate, Group, Node, PassRule};
use crate::problem::test::Scoring;
use crate::problem::yaml::Yaml;
use std::path::Path;

pub const FILE: &str = "testdata.yaml";

pub fn read(cases: &mut TestCollector, checker_scores: bool, user_files: &UserFiles) -> Result<Group> {
    let scoring = match cases.problem.metadata.format {
        _ if checker_scores => Scoring::ByChecker,
        Format::Icpc2025 if cases.problem.spec.is_scored => Scoring::UpToPoints,
        _ => Scoring::PassFail,
    };
    // A 2025-09 package with `testdata.yaml` in its groups but not in `data/` follows a draft of that format.
    // It has the legacy file name, and the final version's scoring.
    let is_draft =
        cases.problem.metadata.format == Format::Icpc2025 && !cases.has_file(&cases.data.join(FILE));
    let mut root =
        GroupReader { scoring, is_draft }.group(cases, cases.data, &[], &Arguments::default(), user_files)?;
    root.pays_only_if_passed = !is_draft;
    Ok(root)
}

struct GroupReader {
    scoring: Scoring,
    is_draft: bool,
}

impl GroupReader {
    fn group(
        &self,
        cases: &mut TestCollector,
        folder: &Path,
        above: &[Yaml],
        arguments: &Arguments,
        user_files: &UserFiles,
    ) -> Result<Group> {
        let own = cases.yaml(&folder.join(FILE), user_files)?;
        let (arguments, lineage) =
            (arguments.overridden_by(&own)?, [above, std::slice::from_ref(&own)].concat());
        let key = |name: &str| lineage.iter().fold(own.get(name), |found, yaml| yaml.get(name).or(found));
        if key("grading").text().is_some_and(|grading| grading != "default") {
            return Err(key("grading").blame("custom graders are not supported"));
        }
        let mut group =
            Group { name: cases.name_of(folder), range: key("range").range()?, ..Group::default() };
        let mut ignores_sample = self.is_draft;
        let flags = [key("grader_flags"), own.get("scoring").get("aggregation")];
        for (flag, stated_in) in
            flags.iter().flat_map(|yaml| yaml.words().into_iter().flatten().map(move |word| (word, yaml)))
        {
            match flag.as_str() {
                "sum" => group.aggregate = Aggregate::Sum,
                "min" => group.aggregate = Aggregate::Min,
                "max" => group.aggregate = Aggregate::Max,
                "avg" => group.aggregate = Aggregate::Average,
                "always_accept" => group.passes = PassRule::Always,
                "accept_if_any_accepted" if group.passes == PassRule::All => group.passes = PassRule::Any,
                "ignore_sample" => ignores_sample = true,
                "accept_if_any_accepted" | "worst_error" | "first_error" | "no_errors" => {}
                _ => return Err(stated_in.blame(format!("`{flag}` is not supported"))),
            }
        }
        group.stops_at_failure = match key("on_reject").text().as_deref() {
            None => !self.is_draft || group.aggregate == Aggregate::Min,
            Some("break") => true,
            Some("continue") => false,
            Some(_) => return Err(key("on_reject").blame("expected `break` or `continue`")),
        };
        let points = own.get("scoring").get("score").or(key("accept_score")).number()?.unwrap_or(1.0);
        let points_if_rejected = key("reject_score").number()?.unwrap_or(0.0);
        for child in cases.children(folder)? {
            if cases.is_folder(&child) {
                let mut inner = self.group(cases, &child, &lineage, &arguments, user_files)?;
                inner.is_uncounted = ignores_sample && inner.name == "sample";
                group.children.extend((!inner.children.is_empty()).then_some(Node::Group(inner)));
            } else {
                let index = cases.add(&child, &arguments, user_files)?;
                let test = &mut cases.tests[index];
                (test.scoring, test.points, test.points_if_rejected) =
                    (self.scoring, points, points_if_rejected);
                group.children.push(Node::Test(index));
            }
        }
        Ok(group)
    }
}
