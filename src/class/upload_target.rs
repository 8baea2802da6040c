//! Where the marks are uploaded: a column of the teacher's sheet, or a new sheet with the download's ids.

use super::download::Download;
use super::roster::Roster;
use super::systems::{CourseSystem, GradeColumn};
use crate::error::{Error, Result};
use crate::text::suggest;
use crate::text::units::show_points;
use std::collections::HashSet;

/// What the teacher said about the column that takes the marks.
#[derive(Clone, Copy, Default)]
pub struct ColumnChoice<'a> {
    /// The column's header, or the header without the suffix that a course system adds.
    pub header: Option<&'a str>,
    /// The assignment's title, which is tried as the header if the teacher named no column.
    pub title: Option<&'a str>,
    pub out_of: Option<f64>,
}

pub enum UploadTarget {
    Sheet {
        sheet: Box<Roster>,
        column: usize,
        out_of: f64,
    },
    /// No sheet was given, but the download's ids are enough to make one for its course system.
    Blank {
        system: &'static dyn CourseSystem,
        out_of: f64,
    },
    /// No upload is written. The reason is given if the teacher would expect an upload.
    Nowhere(Option<&'static str>),
}

impl UploadTarget {
    /// The column of the sheet that receives the marks, if one of the lists does.
    pub fn of_sheet(rosters: Vec<Roster>, choice: ColumnChoice) -> Result<Option<UploadTarget>> {
        let Some(sheet) = rosters.into_iter().find(|roster| roster.receives_marks) else { return Ok(None) };
        let GradeColumn { at, out_of } = grade_column(&sheet, choice)?;
        let out_of = choice.out_of.map_or(out_of, Ok).map_err(|cause| {
            Error::input(format!("{}: the column `{}` {cause}", sheet.path.display(), sheet.table.header[at]))
                .help(
                    "download the sheet again with points as its grades, or give the full mark with --out-of",
                )
        })?;
        Ok(Some(UploadTarget::Sheet { sheet: sheet.into(), column: at, out_of }))
    }

    pub fn choose(rosters: Vec<Roster>, download: &Download, choice: ColumnChoice) -> Result<UploadTarget> {
        if let Some(target) = Self::of_sheet(rosters, choice)? {
            return Ok(target);
        }
        let Some(system) = download.system else { return Ok(UploadTarget::Nowhere(None)) };
        Ok(match download.hand_ins.iter().find_map(|hand_in| system.doubt_about_id(hand_in)) {
            Some(doubt) => UploadTarget::Nowhere(Some(doubt)),
            None if system.blank_sheet("").is_none() => {
                UploadTarget::Nowhere(Some("the download lacks the sheet's ids"))
            }
            None => UploadTarget::Blank { system, out_of: choice.out_of.unwrap_or(100.0) },
        })
    }

    pub fn excused_rows(&self) -> HashSet<usize> {
        let UploadTarget::Sheet { sheet, column, .. } = self else { return HashSet::new() };
        let is_excused = |row: &usize| {
            sheet.course_system().is_some_and(|system| system.is_excused(&sheet.table.rows[*row][*column]))
        };
        (0..sheet.table.rows.len()).filter(is_excused).collect()
    }

    /// The comment that a row of the sheet has already, which an upload keeps.
    pub fn comment_in(&self, row: usize) -> Option<&str> {
        let UploadTarget::Sheet { sheet, .. } = self else { return None };
        Some(sheet.table.rows[row][sheet.system.as_ref()?.1.comment?].trim()).filter(|text| !text.is_empty())
    }

    /// A note that tells the teacher where the marks go, or why no upload is written.
    pub fn note(&self) -> Option<String> {
        Some(match self {
            UploadTarget::Sheet { sheet, column, out_of } => format!(
                "marks go into the column `{}` of {}, out of {}",
                sheet.table.header[*column],
                sheet.path.display(),
                show_points(*out_of)
            ),
            UploadTarget::Blank { system, out_of } => format!(
                "with no grade sheet from {}, the upload is out of {} and takes each hand-in for one person's; \
                 add --sheet FILE or --out-of N if that is wrong",
                system.name(),
                show_points(*out_of)
            ),
            UploadTarget::Nowhere(reason) => {
                format!("no upload is written: {}; add --sheet FILE", (*reason)?)
            }
        })
    }
}

fn grade_column(sheet: &Roster, choice: ColumnChoice) -> Result<GradeColumn> {
    let (header, path) = (&sheet.table.header, sheet.path.display());
    let known = sheet.system.as_ref().map_or(&[][..], |(_, layout)| &layout.grades);
    let named = |name: &str| {
        let starts = |at: &usize| {
            let (own, name) = (header[*at].to_lowercase(), name.trim().to_lowercase());
            let rest = own.strip_prefix(&name);
            rest.is_some_and(|rest| {
                rest.is_empty() || [" (", " [", " points grade"].iter().any(|ending| rest.starts_with(ending))
            })
        };
        let [at] = Vec::from_iter((0..header.len()).filter(starts))[..] else { return None };
        Some(
            known
                .iter()
                .find(|column| column.at == at)
                .cloned()
                .unwrap_or(GradeColumn { at, out_of: Ok(100.0) }),
        )
    };
    let choices =
        (0..header.len()).filter(|&at| known.is_empty() || known.iter().any(|column| column.at == at));
    let choices = Vec::from_iter(choices.map(|at| header[at].as_str()));
    match (choice.header, known) {
        (Some(name), _) => named(name).ok_or_else(|| {
            Error::input(format!("{path} has no single column `{name}`")).help(suggest(name, choices))
        }),
        (None, [only]) => Ok(only.clone()),
        (None, _) => choice.title.and_then(named).ok_or_else(|| {
            Error::input(format!("cannot tell which column of {path} takes the marks"))
                .help(format!("choose with --column: {}", choices.join(", ")))
        }),
    }
}
