//! Flattens a tree of groups into a list of subtasks whose points add up, which is what
//! other formats can hold.

use crate::problem::{Aggregate, Group, Node, PassRule, Problem, Scoring};

pub struct Subtask {
    /// The subtask's name, which is safe to use as a folder's name.
    pub name: String,
    pub tests: Vec<usize>,
    pub points: Option<f64>,
    /// How the tests' scores are combined: only ever `Sum` or `Min`.
    pub aggregate: Aggregate,
    pub scoring: Scoring,
    pub requires: Vec<String>,
}

/// The problem's subtasks. The error names a feature of its scoring that a flat list cannot hold.
pub fn of(problem: &Problem) -> Result<Vec<Subtask>, &'static str> {
    if problem.spec.minimises {
        return Err("a score that is better the lower it is");
    } else if problem.spec.tests.iter().any(|test| test.points_if_rejected != 0.0) {
        return Err("points for a rejected test");
    }
    let mut subtasks = Vec::new();
    if problem.spec.is_scored {
        flatten(problem, &problem.spec.root, &[], &mut subtasks)?;
    }
    Ok(subtasks)
}

fn folder_name(group: &str) -> String {
    let name = plain_name(group.strip_prefix("secret/").unwrap_or(group));
    if name.is_empty() || name == "secret" { "all".into() } else { name }
}

/// The name with a hyphen in place of each character that some format forbids in a file's name.
pub fn plain_name(name: &str) -> String {
    let plain =
        name.replace(|character: char| !character.is_ascii_alphanumeric() && !"_.-".contains(character), "-");
    plain.trim_matches(['-', '.']).into()
}

fn flatten(
    problem: &Problem,
    group: &Group,
    required: &[String],
    all: &mut Vec<Subtask>,
) -> Result<(), &'static str> {
    let mut requires: Vec<String> = required
        .iter()
        .cloned()
        .chain(group.requires.iter().map(|required_group| folder_name(required_group)))
        .collect();
    let is_worthless =
        |inner: &Group| inner.name == "sample" && inner.max_score(&problem.spec.tests) == Some(0.0);
    let counted = group.subgroups().filter(|inner| !inner.is_uncounted && !is_worthless(inner)).count();
    if group.subgroups().next().is_none() {
        all.push(leaf(problem, group, requires)?);
        return Ok(());
    } else if group.children.iter().any(|child| matches!(child, Node::Test(_))) {
        return Err("a group that holds both tests and groups");
    } else if counted > 1
        && (group.aggregate != Aggregate::Sum || group.pays_only_if_passed && group.passes == PassRule::All)
    {
        return Err("groups whose points do not simply add up");
    }
    for inner in group.subgroups() {
        let earlier = all.len();
        if !inner.is_uncounted && !is_worthless(inner) {
            flatten(problem, inner, &requires, all)?;
        }
        if group.stops_at_failure {
            requires.extend(all[earlier..].iter().map(|subtask| subtask.name.clone()));
            requires.extend((all.len() == earlier).then(|| "sample".into()));
        }
    }
    Ok(())
}

fn leaf(problem: &Problem, group: &Group, requires: Vec<String>) -> Result<Subtask, &'static str> {
    let tests = group.tests();
    let scoring = tests.first().map_or(Scoring::PassFail, |&at| problem.spec.tests[at].scoring);
    let aggregate = match group.aggregate {
        Aggregate::Min => Aggregate::Min,
        _ if tests.len() == 1 => Aggregate::Min,
        Aggregate::Sum if !group.stops_at_failure => Aggregate::Sum,
        Aggregate::Average if !group.stops_at_failure && scoring != Scoring::ByChecker => Aggregate::Sum,
        Aggregate::Sum => return Err("a sum of points that ends at the first failure"),
        _ => return Err("a group scored by its best test or by an average"),
    };
    let points = group.max_score(&problem.spec.tests);
    Ok(Subtask { name: folder_name(&group.name), tests, points, aggregate, scoring, requires })
}

/// A name for each test beneath `sample/` or `secret/`, such that any way of sorting keeps the order.
pub fn test_names(problem: &Problem, subtasks: &[Subtask]) -> Vec<String> {
    let folder = |at: usize| match subtasks.iter().find(|subtask| subtask.tests.contains(&at)) {
        Some(subtask) => format!("secret/{}", subtask.name),
        None if problem.spec.tests[at].is_sample => "sample".into(),
        None => "secret".into(),
    };
    let own = |at: usize| {
        let name = &problem.spec.tests[at].name;
        let inside = name.strip_prefix(&format!("{}/", folder(at))).or(name.strip_prefix("secret/"));
        (folder(at), plain_name(inside.unwrap_or(name)))
    };
    let names: Vec<(String, String)> = (0..problem.spec.tests.len()).map(own).collect();
    let keeps_order = |folder: &String| {
        let inside: Vec<&String> =
            names.iter().filter(|(own_folder, _)| *own_folder == *folder).map(|(_, name)| name).collect();
        inside.iter().all(|name| !name.is_empty())
            && inside.windows(2).all(|pair| {
                let [first, second] = [pair[0], pair[1]].map(|name| format!("{name}.ans"));
                pair[0] < pair[1] && first < second && natord::compare(pair[0], pair[1]).is_lt()
            })
    };
    let folders: std::collections::BTreeSet<&String> = names.iter().map(|(folder, _)| folder).collect();
    let ordered: Vec<&String> = folders.into_iter().filter(|folder| keeps_order(folder)).collect();
    let digits = names.len().to_string().len();
    let full = |(at, (folder, name)): (usize, &(String, String))| match ordered.contains(&folder) {
        true => format!("{folder}/{name}"),
        false => format!("{folder}/{:0digits$}-{name}", at + 1).trim_end_matches('-').into(),
    };
    names.iter().enumerate().map(full).collect()
}
