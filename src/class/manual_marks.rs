//! `manual.csv`, where the teacher gives the points of manual checks.
//!
//! The file is the teacher's. We add rows to it, and never change or drop what the teacher wrote.

use super::results::{ClassResults, Status};
use super::submissions::{Class, Judgements};
use super::table::{HeaderHints, Table};
use crate::class::flag::Flag;
use crate::error::{Context, Error, Result};
use crate::files::spreadsheet::inert;
use crate::files::{Digest, UserFiles, config, write_atomically};
use crate::judge::{CheckOutcome, Score};
use crate::text::messages::Message;
use crate::text::{squashed, units};
use regex_lite::Regex;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub const FILE: &str = "manual.csv";
const HEADERS: [&str; 9] =
    ["id", "name", "problem", "check", "out of", "points", "comment", "program", "key"];

/// A column that is added once a check that is not manual is left to the teacher.
const REASON: &str = "why it is open";

/// The columns of the file, in the order of `HEADERS`.
#[derive(Clone, Copy)]
enum Column {
    Id,
    Name,
    Problem,
    Check,
    OutOf,
    Points,
    Comment,
    /// A hash of the program that the row was made for.
    Program,
    /// The key by which a row is found. The id would not do, since a spreadsheet turns `007` into 7.
    Key,
}

pub struct ManualMarks {
    path: PathBuf,
    table: Table,
    columns: [usize; HEADERS.len()],
    rows_by_key: HashMap<String, Vec<usize>>,
    /// What is wrong with a row, in words for the teacher, by the row's key.
    faults: HashMap<String, String>,
}

/// A row's key is stored in `manual.csv`, so it must be computed in the same way in every release. The
/// leading `k` keeps a spreadsheet from taking the key for a number.
fn key_of(hand_in: &str, problem: &str, check: &str) -> String {
    let joined = [hand_in, problem, &check.to_lowercase()].join("\0");
    format!("k{:.12}", Digest::of_bytes(joined.as_bytes()).to_string())
}

impl ManualMarks {
    pub fn read(folder: &Path, user_files: &UserFiles) -> Result<ManualMarks> {
        let path = folder.join(FILE);
        let is_header = |cell: &str| HEADERS.iter().any(|header| squashed(header) == squashed(cell));
        let table = match config::is_present(&path) {
            true => Table::read(
                &path,
                &HeaderHints { is_header: &is_header, is_student: &|_| false },
                user_files,
            )?,
            false => Table {
                preamble: Vec::new(),
                header: HEADERS.map(Into::into).into(),
                rows: Vec::new(),
                delimiter: b',',
                is_utf16: false,
                has_bom: true,
                sheet: None,
            },
        };
        let mut columns = [0; HEADERS.len()];
        for (column, header) in columns.iter_mut().zip(HEADERS) {
            *column = table.column(header).ok_or_else(|| {
                Error::input(format!("{} has no column `{header}`", path.display()))
                    .help("add it again; it may be empty")
            })?;
        }
        let mut marks =
            ManualMarks { path, table, columns, rows_by_key: HashMap::new(), faults: HashMap::new() };
        marks.ensure_rows_are_apart()?;
        for row in 0..marks.table.rows.len() {
            let key = match marks.cell(row, Column::Key) {
                "" => key_of(
                    marks.cell(row, Column::Id),
                    marks.cell(row, Column::Problem),
                    marks.cell(row, Column::Check),
                ),
                key => key.into(),
            };
            marks.rows_by_key.entry(key).or_default().push(row);
        }
        Ok(marks)
    }

    /// Two stray quotes merge the rows between them into one cell. If that cell is a comment, a student would
    /// be shown other students' rows.
    fn ensure_rows_are_apart(&self) -> Result<()> {
        let delimiter = self.table.delimiter as char;
        let row_end = Regex::new(&format!("{delimiter}k[0-9a-f]{{12}}[^\n]*\n")).expect("it is valid");
        match self.table.rows.iter().position(|row| row.iter().any(|cell| row_end.is_match(cell))) {
            Some(row) => {
                let (path, id) = (self.path.display(), self.cell(row, Column::Id));
                Err(Error::input(format!("{path}: a quote in the row of {id} is not closed"))
                    .help("close the quote at the end of its cell, or remove it"))
            }
            None => Ok(()),
        }
    }

    fn cell(&self, row: usize, column: Column) -> &str {
        self.table.rows[row][self.columns[column as usize]].trim()
    }

    fn set(&mut self, row: usize, column: Column, text: &str) {
        self.table.rows[row][self.columns[column as usize]] = inert(text);
    }

    /// Puts the teacher's points and comments into the judgements.
    pub fn apply(&mut self, class: &Class, judgements: Judgements) -> Judgements {
        let hand_ins = &class.download.hand_ins;
        self.find_rows_that_came_apart(class, &judgements);
        let with_marks = judgements.into_iter().map(|(id, judgement)| {
            let mut checks = judgement.checks.clone();
            for check in checks.iter_mut().filter(|check| check.manual) {
                let key = key_of(&hand_ins[id.hand_in].id, &judgement.problem, &check.name);
                if let Err(fault) = self.fill_in(&key, check) {
                    self.faults.insert(key, fault);
                }
            }
            (id, if checks.is_empty() { judgement } else { judgement.with_checks(checks) })
        });
        with_marks.collect()
    }

    /// Sorting only some columns leaves a row with one student's id and another's key. The row's points could
    /// be meant for either student, so neither gets them.
    fn find_rows_that_came_apart(&mut self, class: &Class, judgements: &Judgements) {
        let label = |id: &str, problem: &str, check: &str| {
            // A spreadsheet drops an id's leading zeros.
            [id.trim_start_matches('0'), problem, check].map(str::to_lowercase)
        };
        let mut members: HashMap<usize, Vec<&str>> = HashMap::new();
        for enrolment in class.enrolments {
            if let Some(hand_in) = enrolment.hand_in {
                members.entry(hand_in).or_default().push(&enrolment.student.id);
            }
        }
        let mut keys_by_label: HashMap<_, Vec<String>> = HashMap::new();
        for (program, judgement) in judgements {
            for check in judgement.checks.iter().filter(|check| check.manual) {
                let key =
                    key_of(&class.download.hand_ins[program.hand_in].id, &judgement.problem, &check.name);
                for id in members.get(&program.hand_in).into_iter().flatten() {
                    keys_by_label
                        .entry(label(id, &judgement.problem, &check.name))
                        .or_default()
                        .push(key.clone());
                }
            }
        }
        for row in 0..self.table.rows.len() {
            let [id, problem, check, key] = [Column::Id, Column::Problem, Column::Check, Column::Key]
                .map(|column| self.cell(row, column).to_owned());
            let Some(meant) = keys_by_label.get(&label(&id, &problem, &check)) else { continue };
            if !key.is_empty()
                && !meant.contains(&key)
                && keys_by_label.values().flatten().any(|known| *known == key)
            {
                let fault = "a row's `id`, `problem` and `check` do not belong to its `key`, as after sorting only \
                some columns; correct them, or empty the `key` and `program` cells";
                self.faults.extend(meant.iter().chain([&key]).map(|key| (key.clone(), fault.into())));
            }
        }
    }

    fn fill_in(&self, key: &str, check: &mut CheckOutcome) -> Result<(), String> {
        if let Some(fault) = self.faults.get(key) {
            return Err(fault.clone());
        }
        let rows = self.rows_by_key.get(key).map_or(&[][..], Vec::as_slice);
        let comments =
            rows.iter().map(|&row| self.cell(row, Column::Comment)).filter(|text| !text.is_empty());
        let mut comments = Vec::from_iter(comments);
        comments.dedup();
        check.comment = (!comments.is_empty()).then(|| comments.join("\n")).or(check.comment.take());
        let marked =
            Vec::from_iter(rows.iter().copied().filter(|&row| !self.cell(row, Column::Points).is_empty()));
        let row = match marked[..] {
            [] => return Ok(()),
            [only] => only,
            _ => return Err("several rows give points; keep one".into()),
        };
        let (written, most) = (self.cell(row, Column::Points), check.max_score);
        let points = units::parse_decimal(written).filter(|&points| points >= 0.0 && most.reaches(points));
        let out_of = units::parse_decimal(self.cell(row, Column::OutOf)).map(Score);
        if let Some(out_of) = out_of.filter(|score| score.to_string() != most.to_string()) {
            return Err(format!(
                "it was marked out of {out_of} and is now worth {most}; correct `points` and `out of`"
            ));
        }
        check.score =
            Some(Score(points.ok_or_else(|| format!("`{written}` is not a number from 0 to {most}"))?));
        check.message = check.comment.as_ref().map(Message::from);
        Ok(())
    }

    /// Adds a row for each mark that is wanted, and flags what the teacher should look at.
    pub fn update(mut self, class: &Class, results: &mut ClassResults) -> Result<()> {
        let (before, mut wanted) = (self.table.clone(), HashSet::new());
        for (enrolment, student) in class.enrolments.iter().zip(&mut results.students) {
            let Some(hand_in) = enrolment.hand_in.map(|at| &class.download.hand_ins[at]) else { continue };
            let judged = student.marks.iter().filter_map(|mark| Some((mark, student.result(&mark.problem)?)));
            let checks =
                judged.flat_map(|(mark, judgement)| judgement.checks.iter().map(move |check| (mark, check)));
            let mut flags = Vec::new();
            for (mark, check) in checks.filter(|(_, check)| check.manual) {
                let (key, program) = (
                    key_of(&hand_in.id, &mark.problem, &check.name),
                    format!("p{:.12}", mark.fingerprint.as_deref().unwrap_or_default()),
                );
                let row = self.row_for(&key);
                let is_marked = !self.cell(row, Column::Points).is_empty();
                // A team has one row, under its first member's name.
                if wanted.insert(key.clone()) {
                    for (column, text) in [
                        (Column::Id, &student.id),
                        (Column::Name, &student.name),
                        (Column::Problem, &mark.problem),
                        (Column::Check, &check.name),
                        (Column::Key, &key),
                    ] {
                        if self.cell(row, column).is_empty() {
                            self.set(row, column, text);
                        }
                    }
                }
                for (column, text) in
                    [(Column::OutOf, &check.max_score.to_string()), (Column::Program, &program)]
                {
                    if !is_marked || self.cell(row, column).is_empty() {
                        self.set(row, column, text);
                    }
                }
                if let Some(reason) = check.message.as_ref().filter(|_| check.score.is_none()) {
                    self.set_reason(row, &reason.to_string());
                }
                let is_stale = self.cell(row, Column::Program) != program;
                let stale = "the program changed after it was marked; the points stand, and emptying the `program` cell confirms them";
                let fault = self.faults.get(&key).map(String::as_str).or(is_stale.then_some(stale));
                flags.extend(fault.map(|fault| Flag::BadManualMark {
                    check: check.name.clone(),
                    problem: mark.problem.clone(),
                    fault: fault.into(),
                }));
            }
            student.flags.extend(flags);
        }
        let unwanted =
            self.rows_by_key.iter().filter(|(key, _)| !wanted.contains(*key)).flat_map(|(_, rows)| rows);
        let is_filled_in = |&row: &usize| {
            [Column::Points, Column::Comment].iter().any(|&column| !self.cell(row, column).is_empty())
        };
        let mut unused = Vec::from_iter(unwanted.copied().filter(is_filled_in));
        unused.sort();
        results.flags.extend(unused.into_iter().map(|row| {
            let [id, problem, check] =
                [Column::Id, Column::Problem, Column::Check].map(|column| self.cell(row, column).into());
            Flag::UnusedManualMark { id, check, problem }
        }));
        let unfinished =
            results.students.iter().filter(|student| student.status == Status::Unfinished).count();
        if unfinished > 0 {
            results.flags.push(Flag::ManualMarksMissing {
                students: unfinished,
                path: self.path.display().to_string(),
            });
        }
        if !wanted.is_empty() && self.path.with_extension("xlsx").exists() {
            results.flags.push(Flag::ManualWorkbookIsNotRead);
        }
        if self.table == before {
            return Ok(());
        }
        write_atomically(&self.path, &self.table.to_bytes(true)?[..]).or_unwritable(&self.path)
    }

    fn set_reason(&mut self, row: usize, reason: &str) {
        let column =
            self.table.header.iter().position(|name| name == REASON).unwrap_or(self.table.header.len());
        if column == self.table.header.len() {
            self.table.header.push(REASON.into());
        }
        let width = self.table.header.len();
        self.table
            .rows
            .iter_mut()
            .filter(|cells| cells.len() < width)
            .for_each(|cells| cells.resize(width, String::new()));
        self.table.rows[row][column] = inert(reason);
    }

    /// The row for this key: the first that has points, or else the first of any, or else a new row.
    fn row_for(&mut self, key: &str) -> usize {
        let rows = self.rows_by_key.get(key).into_iter().flatten().copied();
        rows.min_by_key(|&row| self.cell(row, Column::Points).is_empty()).unwrap_or_else(|| {
            self.table.rows.push(vec![String::new(); self.table.header.len()]);
            self.rows_by_key.insert(key.into(), vec![self.table.rows.len() - 1]);
            self.table.rows.len() - 1
        })
    }
}
