//! Blackboard Learn: "Assignment File Download" and the Grade Center's sheet.

use super::{BlankRow, CourseSystem, GradeColumn, claim_each, number_after};
use crate::class::intake::Claim;
use crate::class::roster::Table;
use jiff::civil::DateTime;

pub struct Blackboard;

impl CourseSystem for Blackboard {
    fn name(&self) -> &'static str {
        "blackboard"
    }

    fn claims(&self, paths: &[&str]) -> Vec<Option<Claim>> {
        // The word before the time is `attempt`, or its translation.
        let pattern = r"^([^/]+?_[^/]+?)_[^_/]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))$";
        let mut claims = claim_each(pattern, paths, |found| {
            Some(Claim {
                id: found[1].into(),
                file: found.get(3).map_or("", |file| file.as_str()).into(),
                attempt: found[2].into(),
                time: DateTime::strptime("%Y-%m-%d-%H-%M-%S", &found[2]).ok(),
                is_receipt: found.get(3).is_none(),
                ..Claim::default()
            })
        });
        // Titles and user names may both hold `_`. The title is what all the names share.
        let first = claims.iter().flatten().next().map_or(String::new(), |claim| claim.id.clone());
        let is_shared = |start: &&str| {
            claims.iter().flatten().all(|claim| claim.id.starts_with(start) && claim.id != *start)
        };
        let title =
            first.rmatch_indices('_').map(|(at, _)| &first[..=at]).find(is_shared).unwrap_or_default();
        for claim in claims.iter_mut().flatten() {
            claim.id.drain(..title.len());
            claim.name.clone_from(&claim.id);
        }
        claims
    }

    /// From a first line such as `Name: Mira Tolvan (mtolvan)`.
    fn name_in_receipt(&self, text: &str) -> Option<String> {
        Some(text.lines().next()?.split_once(':')?.1.rsplit_once('(')?.0.trim().into())
    }

    fn key_column(&self, sheet: &Table) -> Option<usize> {
        sheet.column("username").filter(|_| !self.grade_columns(sheet).is_empty())
    }

    fn grade_columns(&self, sheet: &Table) -> Vec<GradeColumn> {
        let column = |(at, header): (usize, &String)| {
            header.rsplit_once('|')?.1.trim().parse::<u64>().ok()?;
            let is_total = header.starts_with("Total") || header.starts_with("Weighted Total");
            (!is_total).then(|| GradeColumn { at, out_of: number_after(header, "Pts:").unwrap_or(100.0) })
        };
        sheet.header.iter().enumerate().filter_map(column).collect()
    }

    fn comment_column(&self, sheet: &Table) -> Option<usize> {
        sheet.column("feedback to learner")
    }

    fn blank_sheet(&self, title: &str) -> Option<(Vec<String>, BlankRow)> {
        Some((vec!["Username".into(), title.into()], |id, _| vec![id.into(), String::new()]))
    }
}
