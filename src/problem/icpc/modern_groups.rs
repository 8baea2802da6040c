//! The groups of 2025-09: the folders in `secret/` that hold a `test_group.yaml`.

use super::cases::{Arguments, TestCollector};
use crate::error::{Error, Result};
use crate::files::UserFiles;
use crate::problem::group::{Aggregate, Group, Node};
use crate::problem::test::Scoring;
use crate::problem::yaml::Yaml;
use std::path::Path;

pub const FILE: &str = "test_group.yaml";

pub fn outermost_arguments(cases: &TestCollector, user_files: &UserFiles) -> Result<Arguments> {
    Arguments::default().overridden_by(&cases.yaml(&cases.data.join(FILE), user_files)?)
}

pub fn read(cases: &mut TestCollector, user_files: &UserFiles) -> Result<Group> {
    let shared = outermost_arguments(cases, user_files)?;
    let (sample, secret) = (cases.data.join("sample"), cases.data.join("secret"));
    let mut samples = Group::of_tests("sample", tests_beneath(cases, &sample, &shared, user_files)?);
    samples.is_uncounted = true;
    let (settings, children) = (cases.yaml(&secret.join(FILE), user_files)?, cases.children(&secret)?);
    if !cases.problem.spec.is_scored {
        tests_beneath(cases, &secret, &shared, user_files)?;
        return Ok(Group::default());
    }
    samples.share_out(0.0, Aggregate::Min, Scoring::UpToPoints, &mut cases.tests);
    let max_score = max_score(&settings, Some(100.0))?;
    let mut whole = Group::of_groups("secret", []);
    if !children.iter().any(|child| cases.has_file(&child.join(FILE))) {
        whole = Group::of_tests("secret", tests_beneath(cases, &secret, &shared, user_files)?);
        score(cases, &mut whole, &settings, max_score, "sum")?;
    } else {
        let arguments = shared.overridden_by(&settings)?;
        for child in children {
            if !cases.has_file(&child.join(FILE)) {
                let message = format!("{} is in no group, though data/secret has groups", child.display());
                return Err(Error::input(message).help(format!("move it into a folder with a {FILE}")));
            }
            let own = cases.yaml(&child.join(FILE), user_files)?;
            let mut group = Group::of_tests(
                &cases.name_of(&child),
                tests_beneath(cases, &child, &arguments, user_files)?,
            );
            score(cases, &mut group, &own, self::max_score(&own, None)?, "pass-fail")?;
            group.requires = requirements(&own, &whole)?;
            whole.children.push(Node::Group(group));
        }
        match aggregation(&settings, "sum")? {
            (_, Scoring::PassFail) => {
                return Err(settings
                    .get("score_aggregation")
                    .blame("`pass-fail` over groups is not supported"));
            }
            (aggregate, _) => whole.aggregate = aggregate,
        }
    }
    whole.requires = requirements(&settings, &Group::default())?;
    whole.range = max_score.map(|max| (0.0, max));
    Ok(Group::of_groups("", [samples, whole].into_iter().filter(|group| !group.children.is_empty())))
}

fn tests_beneath(
    cases: &mut TestCollector,
    folder: &Path,
    inherited: &Arguments,
    user_files: &UserFiles,
) -> Result<Vec<usize>> {
    let settings = cases.yaml(&folder.join(FILE), user_files)?;
    if let Some((_, key)) = settings.entries().iter().find(|(key, _)| key.starts_with("static_validat")) {
        return Err(key.blame("static validators are not supported"));
    }
    let (arguments, mut tests) = (inherited.overridden_by(&settings)?, Vec::new());
    for child in cases.children(folder)? {
        match cases.is_folder(&child) {
            true => tests.extend(tests_beneath(cases, &child, &arguments, user_files)?),
            false => tests.push(cases.add(&child, &arguments, user_files)?),
        }
    }
    Ok(tests)
}

fn max_score(settings: &Yaml, usual: Option<f64>) -> Result<Option<f64>> {
    let key = settings.get("max_score");
    Ok(if key.text().as_deref() == Some("unbounded") { None } else { key.number()?.or(usual) })
}

fn aggregation(settings: &Yaml, usual: &str) -> Result<(Aggregate, Scoring)> {
    let key = settings.get("score_aggregation");
    match key.text().as_deref().unwrap_or(usual) {
        "pass-fail" => Ok((Aggregate::Min, Scoring::PassFail)),
        "min" => Ok((Aggregate::Min, Scoring::UpToPoints)),
        "sum" => Ok((Aggregate::Sum, Scoring::UpToPoints)),
        _ => Err(key.blame("expected `pass-fail`, `sum` or `min`")),
    }
}

fn score(
    cases: &mut TestCollector,
    group: &mut Group,
    settings: &Yaml,
    max: Option<f64>,
    usual: &str,
) -> Result<()> {
    match (aggregation(settings, usual)?, max) {
        ((aggregate, scoring), Some(max)) => group.share_out(max, aggregate, scoring, &mut cases.tests),
        ((_, Scoring::PassFail), None) => {
            return Err(settings.get("max_score").blame("a pass-fail group needs a maximum score"));
        }
        ((aggregate, _), None) => group.share_out(0.0, aggregate, Scoring::ByChecker, &mut cases.tests),
    }
    Ok(())
}

fn requirements(settings: &Yaml, earlier: &Group) -> Result<Vec<String>> {
    let key = settings.get("require_pass");
    let names = key.words()?;
    match names
        .iter()
        .find(|name| *name != "sample" && !earlier.subgroups().any(|group| group.name == **name))
    {
        Some(name) => Err(key.blame(format!("`{name}` is neither `sample` nor an earlier group"))),
        None => Ok(names),
    }
}
