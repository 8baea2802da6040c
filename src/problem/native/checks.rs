//! `[[checks]]`, in `problem.toml` and in `assignment.toml`.

use super::ManifestFile;
use super::quantity::Points;
use crate::error::Result;
use crate::problem::{Check, CheckRule, Problem};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

const MAX_CHECKS: usize = 100;

/// Something that earns points beside the tests. A check has `forbid` and `require`, or `sanitize`, or `run`,
/// or `manual`.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckTable {
    /// The check's name, which students see.
    #[schemars(with = "String")]
    name: Spanned<String>,
    /// The check's share of the problem's 100 points. The tests share what the checks leave.
    points: Points,
    /// Calls, imports or constructs that the program must not use, such as "qsort", "numpy" or "goto".
    forbid: Option<Vec<String>>,
    /// Calls, imports or constructs that the program must use, such as "recursion".
    require: Option<Vec<String>>,
    /// No test may show a memory error, undefined behaviour or a leak.
    sanitize: Option<bool>,
    /// A command that must succeed in a folder with the program's files. {files} stands for its sources.
    run: Option<String>,
    /// The teacher gives the points, in manual.csv.
    manual: Option<bool>,
}

impl CheckTable {
    fn rule(&self, file: &ManifestFile) -> Result<CheckRule> {
        let [forbid, require] = [&self.forbid, &self.require].map(|items| items.clone().unwrap_or_default());
        let rules = [
            (forbid.len() + require.len() > 0).then_some(CheckRule::Usage { forbid, require }),
            (self.sanitize == Some(true)).then_some(CheckRule::Sanitize),
            self.run.clone().filter(|line| !line.trim().is_empty()).map(CheckRule::Run),
            (self.manual == Some(true)).then_some(CheckRule::Manual),
        ];
        match &Vec::from_iter(rules.into_iter().flatten())[..] {
            [only] => Ok(only.clone()),
            _ => Err(file
                .blame(&self.name, "a check must have exactly one rule")
                .help("give it `forbid` or `require`, or `sanitize = true`, or `run`, or `manual = true`")),
        }
    }
}

/// Adds the checks in `tables`, after any that the problem already has.
pub fn add_checks(problem: &mut Problem, tables: &[CheckTable], file: &ManifestFile) -> Result<()> {
    for table in tables {
        let check = Check {
            name: table.name.get_ref().trim().into(),
            points: table.points.0,
            rule: table.rule(file)?,
        };
        let total = check.points + problem.spec.checks.iter().map(|check| check.points).sum::<f64>();
        let (fault, help) =
            if problem.spec.checks.iter().any(|other| other.name.eq_ignore_ascii_case(&check.name)) {
                (format!("there is already a check `{}`", check.name), "rename one")
            } else if total > 100.0 + 1e-9 || problem.spec.checks.len() >= MAX_CHECKS {
                (
                    format!("a problem has at most {MAX_CHECKS} checks, worth 100 points in all"),
                    "lower their points",
                )
            } else if check.rule == CheckRule::Sanitize && problem.spec.kind.unit_tests().is_some() {
                (
                    "`sanitize` does not work with unit tests".into(),
                    "use `run`, with a command that builds with -fsanitize",
                )
            } else if matches!(check.rule, CheckRule::Sanitize | CheckRule::Usage { .. })
                && problem.spec.takes_whole_hand_in()
            {
                (
                    format!(
                        "`forbid`, `require` and `sanitize` need a built program, and {} builds none",
                        problem.spec.name
                    ),
                    "use `run` or `manual`, or start the program with {program} in a test",
                )
            } else if problem.spec.max_score().is_none() || problem.spec.minimises {
                ("checks need a problem that has a best score".into(), "give each group its `points`")
            } else {
                problem.spec.checks.push(check);
                continue;
            };
        return Err(file.blame(&table.name, fault).help(help));
    }
    Ok(())
}
