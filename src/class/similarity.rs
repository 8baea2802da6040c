//! Hands a class's sources to `similar`: all that was handed in or, after grading, the judged programs.

use super::assignment::{Assignment, SimilaritySettings};
use super::download::{self, Download, Pattern};
use super::enrolment::{Enrolment, enrol};
use super::hand_in::HandIn;
use super::results::{ClassResults, Mark};
use super::roster::Roster;
use crate::cache::Cache;
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::files::listing::{ListedFile, Unpacker};
use crate::files::{Learned, UserFiles};
use crate::judge::Judgement;
use crate::problem::Problem;
use crate::program::Catalog;
use crate::program::find::{Finder, WantedProblem};
use crate::similar::{self, CodeFile, MAX_FILE_BYTES, MAX_FILES, Similarity, SimilarityOptions, Work};
use crate::text::some_of;
use crate::text::units::show_size;
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

pub struct SimilarRequest<'a> {
    pub download: &'a Path,
    pub roster: Option<&'a Path>,
    pub pattern: Option<&'a Pattern>,
    pub settings: SimilaritySettings,
    pub lists_all: bool,
}

/// What a comparison needs beside the class's programs: starter code, earlier years' work and the threshold.
pub struct Background {
    starter: Vec<Arc<CodeFile>>,
    earlier: Vec<Work>,
    threshold: f64,
    learned: Arc<Learned>,
}

/// Reads sources, and keeps the names of those that it leaves out.
struct SourceReader<'a> {
    catalog: &'a Catalog,
    user_files: &'a UserFiles,
    left_out: std::sync::Mutex<Vec<String>>,
}

/// `grade similar`. Nothing is run.
pub fn of_download(cache: &Cache, request: &SimilarRequest, user_files: &UserFiles) -> Result<Similarity> {
    let catalog = Catalog::load(user_files)?;
    let (reader, mut unpacker) =
        (SourceReader::new(&catalog, user_files), Unpacker::new(cache.draft()?, user_files));
    let download = download::read(request.download, &mut unpacker, request.pattern, &[])?;
    let rosters = Roster::read_both(request.roster, None, false, &download.hand_ins, user_files)?;
    let enrolments = enrol(&download, &rosters, &Assignment::default(), &user_files.decoder)?;
    let background = Background::read(cache, &catalog, &request.settings, request.pattern, user_files)?;
    let work = |(at, hand_in): (usize, &HandIn)| {
        let student = &enrolments.iter().find(|enrolment| enrolment.hand_in == Some(at))?.student;
        let files = reader.latest_sources(hand_in);
        Some(Work {
            id: student.id.clone(),
            name: student.name.clone(),
            team: student.team.clone(),
            files,
            ..Work::default()
        })
    };
    let works: Vec<Work> = download.hand_ins.par_iter().enumerate().filter_map(work).collect();
    let empty = Vec::from_iter(works.iter().filter(|work| work.files.is_empty()).map(|work| work.id.clone()));
    let mut similarity = background.compare(works, &[], request.lists_all);
    for (what, names) in
        [("no source was found for", empty), ("these files belong to nobody:", download.unclaimed)]
    {
        similarity.notes.extend((!names.is_empty()).then(|| format!("{what} {}", some_of(names))));
    }
    let has_teams = enrolments.iter().any(|enrolment| enrolment.student.team.is_some());
    if let Some(roster) = request.roster.filter(|_| !has_teams) {
        similarity.notes.push(format!(
            "{} has no `team` column with teams in it, so everyone is paired",
            roster.display()
        ));
    }
    similarity.notes.extend(reader.note());
    Ok(similarity)
}

/// Compares the judged programs for each problem.
pub fn of_results(
    catalog: &Catalog,
    background: &Background,
    problems: &[Problem],
    enrolments: &[Enrolment],
    results: &ClassResults,
    user_files: &UserFiles,
) -> Vec<Similarity> {
    let of_problem = |(at, problem): (usize, &Problem)| {
        let (reader, mut seen) = (SourceReader::new(catalog, user_files), HashSet::new());
        // A team's hand-in is compared once, and not once for each member.
        let students =
            enrolments.iter().zip(&results.students).filter(|(enrolment, _)| seen.insert(enrolment.hand_in));
        let works = students.map(|(_, student)| Work {
            id: student.id.clone(),
            name: student.name.clone(),
            team: student.team.clone(),
            is_earlier: false,
            files: reader.judged_sources(&student.id, &student.marks[at]),
            wrong_outputs: student.result(&problem.spec.name).map(wrong_outputs).unwrap_or_default(),
        });
        let added = problem
            .spec
            .includes
            .values()
            .flatten()
            .filter_map(|(name, path)| reader.source("", name, &std::fs::read(path).ok()?));
        let mut similarity = background.compare(works.collect(), &Vec::from_iter(added), false);
        similarity.notes.extend(reader.note());
        Similarity { problem: Some(problem.spec.name.clone()), ..similarity }
    };
    problems.par_iter().enumerate().map(of_problem).collect()
}

fn wrong_outputs(judgement: &Judgement) -> Vec<(String, String)> {
    let wrong = judgement.tests.iter().filter(|test| test.verdict == Verdict::WrongAnswer);
    let outputs = wrong
        .filter_map(|test| Some((test.name.clone(), test.evidence.as_ref()?.got.as_ref()?.lines.join("\n"))));
    outputs.filter(|(_, output)| !output.trim().is_empty()).collect()
}

impl Background {
    pub fn read(
        cache: &Cache,
        catalog: &Catalog,
        settings: &SimilaritySettings,
        pattern: Option<&Pattern>,
        user_files: &UserFiles,
    ) -> Result<Background> {
        let (reader, mut starter, mut earlier) =
            (SourceReader::new(catalog, user_files), Vec::new(), Vec::new());
        for path in &settings.starter {
            let mut unpacker = Unpacker::new(cache.draft()?, &user_files.without_hiding());
            let files = reader.sources("", &unpacker.list_work(path, |_| false)?.files);
            if files.is_empty() {
                return Err(Error::input(format!("{} holds no starter code", path.display()))
                    .help("name a source file, or a folder or zip of them"));
            }
            starter.extend(files);
        }
        for path in &settings.earlier {
            let mut unpacker = Unpacker::new(cache.draft()?, user_files);
            let mut read = |pattern| download::read(path, &mut unpacker, pattern, &[]);
            // Another year's files may have been named in another way.
            let Download { hand_ins, .. } =
                read(pattern).or_else(|error| pattern.map_or(Err(error), |_| read(None)))?;
            earlier.par_extend(hand_ins.par_iter().map(|hand_in| Work {
                id: format!("{}/{}", path.display().to_string().trim_end_matches('/'), hand_in.id),
                name: if hand_in.name == hand_in.id { String::new() } else { hand_in.name.clone() },
                is_earlier: true,
                files: reader.latest_sources(hand_in),
                ..Work::default()
            }));
        }
        let threshold = settings.threshold.unwrap_or(similar::THRESHOLD);
        Ok(Background { starter, earlier, threshold, learned: user_files.learned.clone() })
    }

    fn compare(&self, mut works: Vec<Work>, given: &[Arc<CodeFile>], lists_all: bool) -> Similarity {
        works.extend(self.earlier.iter().cloned());
        similar::compare_once(
            &works,
            &[&self.starter, given].concat(),
            &SimilarityOptions { threshold: self.threshold, lists_all },
            &self.learned,
        )
    }
}

impl<'a> SourceReader<'a> {
    fn new(catalog: &'a Catalog, user_files: &'a UserFiles) -> Self {
        SourceReader { catalog, user_files, left_out: Default::default() }
    }

    fn leave_out(&self, owner: &str, name: &str) {
        self.left_out.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).push(format!("{owner}/{name}"));
    }

    fn note(self) -> Option<String> {
        let mut names = self.left_out.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
        names.sort();
        names.dedup();
        let limit = show_size(MAX_FILE_BYTES as u64);
        (!names.is_empty()).then(|| {
            format!(
                "left out as unreadable, over {limit}, or past the first {MAX_FILES} sources: {}",
                some_of(names)
            )
        })
    }

    fn language(&self, name: &str) -> Option<Arc<crate::program::Language>> {
        let is_header = [".h", ".hpp", ".hh"].iter().any(|ending| name.ends_with(ending));
        self.catalog.by_file_name(if is_header { "a.cpp" } else { name })
    }

    fn source(&self, owner: &str, name: &str, bytes: &[u8]) -> Option<Arc<CodeFile>> {
        self.source_in(self.language(name)?, owner, name, bytes)
    }

    fn source_in(
        &self,
        language: Arc<crate::program::Language>,
        owner: &str,
        name: &str,
        bytes: &[u8],
    ) -> Option<Arc<CodeFile>> {
        if bytes.len() > MAX_FILE_BYTES {
            self.leave_out(owner, name);
            return None;
        }
        let text = self.user_files.decoder.decode(bytes, name).replace("\r\n", "\n").replace('\r', "\n");
        Some(Arc::new(CodeFile { name: name.into(), language, text }))
    }

    fn sources(&self, owner: &str, files: &[ListedFile]) -> Vec<Arc<CodeFile>> {
        let sources = files.iter().filter(|file| self.language(&file.name).is_some()).enumerate();
        let read = |(at, file): (usize, &ListedFile)| {
            let path =
                file.place.as_ref().ok().filter(|_| at < MAX_FILES && file.size <= MAX_FILE_BYTES as u64);
            let bytes = path.and_then(|path| std::fs::read(path).ok());
            if bytes.is_none() {
                self.leave_out(owner, &file.name);
            }
            self.source(owner, &file.name, &bytes?)
        };
        sources.filter_map(read).collect()
    }

    /// The sources of the latest attempt that has any.
    fn latest_sources(&self, hand_in: &HandIn) -> Vec<Arc<CodeFile>> {
        let of_attempt = |files: &[ListedFile]| {
            Some(self.sources(&hand_in.id, files))
                .filter(|sources| !sources.is_empty())
                .or_else(|| self.unnamed_program(&hand_in.id, files))
        };
        hand_in.attempts.iter().rev().find_map(|attempt| of_attempt(&attempt.files)).unwrap_or_default()
    }

    /// A program in a file such as `main.txt`, as `grade class` would find it.
    fn unnamed_program(&self, owner: &str, files: &[ListedFile]) -> Option<Vec<Arc<CodeFile>>> {
        let problems = [WantedProblem { names: vec!["main".into()], ..WantedProblem::default() }];
        let finder = Finder {
            other_problems: &[],
            catalog: self.catalog,
            user_files: self.user_files,
            problems: &problems,
            language: None,
            starter_code: HashSet::new(),
        };
        let source = finder.select(files, &[], &Default::default()).programs.remove(&0)?.source;
        Some(self.judged_sources(owner, &Mark { source: Some(source), ..Mark::default() }))
    }

    fn judged_sources(&self, owner: &str, mark: &Mark) -> Vec<Arc<CodeFile>> {
        let Some(source) = &mark.source else { return Vec::new() };
        let is_lone = source.named_files().count() == 1;
        let read = |(name, bytes): (&str, &[u8])| {
            let language = self.language(name).or(is_lone.then(|| source.language.clone()))?;
            self.source_in(language, owner, name, bytes)
        };
        source.named_files().take(MAX_FILES).filter_map(read).collect()
    }
}
