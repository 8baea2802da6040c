//! Joins several downloads into one class, as when late work comes in a zip of its own.

use super::plain::is_teachers_file;
use super::{Download, Pattern, is_programs, read, recognise};
use crate::class::hand_in::{Attempt, HandIn};
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::files::listing::Unpacker;
use crate::files::zip::is_zip_file;
use crate::text::squashed;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A student's work in a later download is a later attempt, unless the times of both say otherwise.
pub fn read_all(
    paths: &[PathBuf],
    unpacker: &mut Unpacker,
    pattern: Option<&Pattern>,
    problems: &[String],
) -> Result<Download> {
    let (first, others) = paths.split_first().ok_or(Error::input("name the class's download"))?;
    let mut class = read(first, unpacker, pattern, problems)?;
    for path in others {
        let later = match one_students_work(path, &class, unpacker, problems)? {
            Some(download) => download,
            // Late work is seldom named by the same pattern.
            None => read(path, unpacker, pattern, problems).or_else(|error| match pattern {
                Some(_) => read(path, unpacker, None, problems),
                None => Err(error),
            })?,
        };
        if later.served.is_some() {
            return Err(Error::input(format!(
                "{} is the server's download, and is not the first",
                path.display()
            ))
            .help("name it first, and only its latest copy"));
        }
        class.add(later, path);
    }
    class.hand_ins.sort_by(|a, b| natord::compare(&a.id, &b.id));
    Ok(class)
}

/// The download as one hand-in, if it is a lone file, is named after a student, or has a program at its top.
fn one_students_work(
    path: &Path,
    class: &Download,
    unpacker: &mut Unpacker,
    problems: &[String],
) -> Result<Option<Download>> {
    let name =
        if path.is_dir() { path.file_name() } else { path.file_stem() }.unwrap_or_default().to_string_lossy();
    let is_known = class.hand_ins.iter().any(|hand_in| hand_in.is_called(&name));
    let is_lone_file = path.is_file() && !is_zip_file(path);
    if !is_known && !is_lone_file {
        let files = unpacker.list_class(path)?;
        let of_class =
            class.hand_ins.iter().flat_map(|hand_in| &hand_in.attempts).flat_map(|attempt| &attempt.files);
        let is_usual =
            |file: &str| !class.has_loose_files && of_class.clone().any(|other| other.name == file);
        let mut tops = files.iter().map(|file| (file.name.split('/').next().unwrap_or_default(), &file.name));
        let names = Vec::from_iter(files.iter().map(|file| file.name.as_str()));
        let is_students = |top: &str| class.hand_ins.iter().any(|hand_in| hand_in.is_called(top));
        if recognise(&names).is_some()
            || tops.clone().any(|(top, _)| is_students(top))
            || !tops
                .any(|(top, file)| is_programs(top, problems) || is_usual(file) && !is_teachers_file(file))
        {
            return Ok(None);
        }
    }
    let work = unpacker.list_work(path, |_| false)?;
    let attempts = vec![Attempt { files: work.files, clutter: work.clutter, ..Attempt::default() }];
    let hand_ins = vec![HandIn { id: name.to_string(), name: name.into(), attempts, ..HandIn::default() }];
    Ok(Some(Download { has_loose_files: is_lone_file, ..Download::of("one", hand_ins) }))
}

impl Download {
    fn add(&mut self, later: Download, path: &Path) {
        // A course system's own id may equal someone else's student number by chance.
        let has_own_ids = |download: &Download| {
            download.system.filter(|system| !system.ids_are_user_names()).map(|system| system.name())
        };
        let (are_ids_alike, is_same_system) =
            (has_own_ids(self) == has_own_ids(&later), self.layout == later.layout);
        let known = self.hand_ins.len();
        for mut hand_in in later.hand_ins {
            for attempt in &mut hand_in.attempts {
                attempt.is_outside_course_system = !is_same_system || later.system.is_none();
            }
            let places = |fits: &dyn Fn(&HandIn) -> bool| {
                Vec::from_iter((0..known).filter(|&at| fits(&self.hand_ins[at])))
            };
            let by_id = places(&|earlier| are_ids_alike && earlier.id.eq_ignore_ascii_case(&hand_in.id));
            // Within one course system, two ids are two people, even if they have the same name.
            let by_name = || {
                places(&|earlier| {
                    !(is_same_system && later.system.is_some()) && earlier.is_called(&hand_in.name)
                })
            };
            match if by_id.is_empty() { by_name() } else { by_id }[..] {
                [at] => self.hand_ins[at].add_later(hand_in),
                _ => {
                    hand_in.is_from_elsewhere = !are_ids_alike;
                    self.hand_ins.push(hand_in);
                }
            }
        }
        self.unclaimed.extend(later.unclaimed.iter().map(|name| format!("{}/{name}", path.display())));
        self.has_loose_files |= later.has_loose_files;
    }
}

impl HandIn {
    fn is_called(&self, name: &str) -> bool {
        let mut own = std::iter::once(&self.name).chain(&self.student_number);
        !squashed(name).is_empty() && own.any(|own| squashed(own) == squashed(name))
    }

    /// A second download of the whole class repeats the attempts of the first, and those count once.
    fn add_later(&mut self, later: HandIn) {
        let content = |attempt: &Attempt| {
            let digests = attempt.files.iter().map(|file| {
                (file.name.clone(), file.place.as_ref().ok().and_then(|path| Digest::of_file(path).ok()))
            });
            (BTreeMap::from_iter(digests), attempt.time.clone(), attempt.is_late)
        };
        let earlier = Vec::from_iter(self.attempts.iter().map(content));
        let last = earlier.last().cloned();
        let is_new = |attempt: &Attempt| match attempt.time {
            Some(_) => !earlier.contains(&content(attempt)),
            None => last != Some(content(attempt)),
        };
        self.attempts.extend(later.attempts.into_iter().filter(is_new));
        if self.attempts.iter().all(|attempt| matches!(attempt.time, Some(Ok(_)))) {
            self.attempts.sort_by(|a, b| a.time.cmp(&b.time));
        }
        self.feedback_file_name = self.feedback_file_name.take().or(later.feedback_file_name);
    }
}
