//! A task or a source with each of its files replaced by the file's hash.

use crate::error::{Context, Error, Result};
use crate::judge::{Case, Judge, Task};
use crate::language::{Catalog, Layout, Source, SourceSpec};
use crate::problem::Problem;
use crate::store::{Content, Digest};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};

/// Files by their hashes.
#[derive(Default)]
pub struct Files(pub HashMap<Digest, Content>);

impl Files {
    pub fn add(&mut self, content: Content) -> Result<Digest> {
        let name = content.path().unwrap_or(Path::new("a test")).display().to_string();
        let digest = content.digest().or_judge(format_args!("read {name}"))?;
        self.0.insert(digest, content);
        Ok(digest)
    }

    fn get(&self, digest: Digest) -> Result<&Content> {
        self.0.get(&digest).ok_or(Error::judge("a job names a file that did not come with it"))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SourceParcel {
    path: String,
    pub language: String,
    files: BTreeMap<String, Digest>,
    entry: Option<String>,
    is_trusted: bool,
    renamed: Option<(String, String)>,
    layout: Layout,
}

impl SourceParcel {
    pub fn pack(source: &Source, files: &mut Files) -> Result<SourceParcel> {
        let add = |(name, bytes): (&String, &std::sync::Arc<[u8]>)| {
            Ok((name.clone(), files.add(Content::Bytes(bytes.clone()))?))
        };
        Ok(SourceParcel {
            path: source.path.display().to_string(),
            language: source.language.id.clone(),
            files: source.files.iter().map(add).collect::<Result<_>>()?,
            entry: source.entry.clone(),
            is_trusted: source.is_trusted,
            renamed: source.renamed.clone(),
            layout: source.layout.clone(),
        })
    }

    pub fn digests(&self) -> impl Iterator<Item = Digest> {
        self.files.values().copied()
    }

    pub fn unpack(&self, files: &Files, catalog: &Catalog) -> Result<Source> {
        self.layout
            .class_path
            .values()
            .chain(&self.layout.makefile)
            .try_for_each(|name| ensure_inside(name))?;
        let read = |(name, digest): (&String, &Digest)| {
            ensure_inside(name)?;
            Ok((name.clone(), files.get(*digest)?.read(u64::MAX).or_judge("read a source")?.into()))
        };
        Ok(Source {
            path: self.path.clone().into(),
            language: catalog.by_id(&self.language)?,
            files: self.files.iter().map(read).collect::<Result<_>>()?,
            entry: self.entry.clone(),
            is_trusted: self.is_trusted,
            renamed: self.renamed.clone(),
            layout: self.layout.clone(),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct TaskParcel {
    /// As far as judging needs it, and with no paths.
    problem: Problem,
    /// The input and the answer of each test.
    cases: Vec<[Digest; 2]>,
    /// In the order of `staged_files`.
    staged: Vec<Digest>,
    /// The checkers, then the interactor.
    pub referees: Vec<SourceParcel>,
}

/// The files that are laid beside a submission, by their names there.
fn staged_files(problem: &mut Problem) -> impl Iterator<Item = &mut (String, PathBuf)> {
    problem.includes.values_mut().flatten().chain(problem.tests.iter_mut().flat_map(|test| &mut test.files))
}

impl TaskParcel {
    pub fn pack(judge: &Judge, task: &Task, files: &mut Files) -> Result<TaskParcel> {
        let mut problem = task.problem.clone();
        let pack_referee = |spec: &SourceSpec| {
            SourceParcel::pack(
                &Source { path: problem.name_of(&spec.path).into(), ..judge.load(spec)? },
                files,
            )
        };
        let referees = problem.checkers.iter().chain(&problem.interactor).map(|referee| &referee.source);
        let referees = referees.map(pack_referee).collect::<Result<_>>()?;
        let staged =
            staged_files(&mut problem).map(|(_, path)| files.add(Content::File(std::mem::take(path))));
        let staged = staged.collect::<Result<_>>()?;
        let pack_case = |case: &Case| {
            let digests = [files.add(case.input.clone())?, files.add(case.answer.clone())?];
            case.ensure_unchanged().map(|()| digests)
        };
        let cases = task.cases.iter().map(pack_case).collect::<Result<_>>()?;
        Ok(TaskParcel { problem, cases, staged, referees })
    }

    pub fn digests(&self) -> impl Iterator<Item = Digest> {
        let own = self.cases.iter().flatten().chain(&self.staged).copied();
        own.chain(self.referees.iter().flat_map(SourceParcel::digests))
    }

    /// Builds the checkers. Each of `files` is on disk.
    pub fn unpack(self, judge: &Judge, files: &Files) -> Result<Task> {
        let TaskParcel { mut problem, cases, staged, referees } = self;
        let lengths = [staged_files(&mut problem).count(), problem.tests.len()];
        if lengths != [staged.len(), cases.len()] {
            return Err(Error::judge("a job's problem is malformed"));
        }
        for ((name, path), digest) in staged_files(&mut problem).zip(staged) {
            ensure_inside(name)?;
            *path = files.get(digest)?.path().unwrap_or(Path::new("")).into();
        }
        problem.input_file.iter().chain(&problem.output_file).try_for_each(|name| ensure_inside(name))?;
        for (referee, parcel) in problem.checkers.iter_mut().chain(&mut problem.interactor).zip(&referees) {
            referee.source.path = parcel.path.clone().into();
        }
        let load = |spec: &SourceSpec| {
            let parcel = referees.iter().find(|parcel| spec.path == Path::new(&parcel.path));
            parcel.ok_or(Error::judge("a job lacks its checker"))?.unpack(files, &judge.catalog)
        };
        let case = |(test, [input, answer]): (&crate::problem::Test, [Digest; 2])| {
            Ok(Case::new(test.clone(), files.get(input)?.clone(), files.get(answer)?.clone()))
        };
        let cases = problem.tests.iter().zip(cases).map(case).collect::<Result<_>>()?;
        let mut task = Task::with_sources(judge, problem, &load)?;
        task.cases = cases;
        Ok(task)
    }
}

/// Whoever can write to the queue must not be able to write to a worker's own files.
fn ensure_inside(name: &str) -> Result<()> {
    match Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        true => Ok(()),
        false => {
            Err(Error::judge(format!("a job has a file called `{name}`, which leads out of its folder")))
        }
    }
}

#[test]
fn a_name_may_not_lead_out_of_its_folder() {
    assert!(ensure_inside("src/main.rs").is_ok());
    for name in ["../a", "a/../../b", "/etc/a"] {
        assert!(ensure_inside(name).is_err(), "{name}");
    }
}
