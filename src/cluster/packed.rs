//! A problem or a source with each of its files replaced by the file's hash.

use crate::error::{Context, Error, Result};
use crate::files::{Content, Digest};
use crate::judge::{Judge, Jury, Part, PreparedProblem, TestCase};
use crate::problem::{CheckerSpec, JudgingSpec, Kind, Problem, Test, TestKind};
use crate::program::{Catalog, Layout, Source, SourceSpec};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path};

/// Files by their hashes.
#[derive(Default)]
pub struct FilesByHash(pub HashMap<Digest, Content>);

impl FilesByHash {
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
pub struct PackedSource {
    path: String,
    pub language: String,
    files: BTreeMap<String, Digest>,
    entry: Option<String>,
    is_trusted: bool,
    renamed: Option<(String, String)>,
    layout: Layout,
    reading: Option<crate::text::encoding::Reading>,
}

impl PackedSource {
    pub fn pack(source: &Source, files: &mut FilesByHash) -> Result<PackedSource> {
        let add = |(name, bytes): (&String, &std::sync::Arc<[u8]>)| {
            Ok((name.clone(), files.add(Content::Bytes(bytes.clone()))?))
        };
        Ok(PackedSource {
            path: source.path.display().to_string(),
            language: source.language.id.clone(),
            files: source.files.iter().map(add).collect::<Result<_>>()?,
            entry: source.entry.clone(),
            is_trusted: source.is_trusted,
            renamed: source.renamed.clone(),
            layout: source.layout.clone(),
            reading: source.reading,
        })
    }

    pub fn digests(&self) -> impl Iterator<Item = Digest> {
        self.files.values().copied()
    }

    pub fn unpack(&self, files: &FilesByHash, catalog: &Catalog) -> Result<Source> {
        self.layout
            .class_path
            .values()
            .chain(self.layout.working_files.keys())
            .chain(&self.layout.makefile)
            .chain(&self.layout.start)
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
            plan: Default::default(),
            reading: self.reading,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct PackedProblem {
    /// The spec from `JudgingSpec::portable`, with a digest in place of each added file's path.
    spec: JudgingSpec,
    /// The parts of each test.
    cases: Vec<Vec<(Part, Digest)>>,

    /// The checkers, then the interactor.
    pub checkers: Vec<PackedSource>,
}

impl PackedProblem {
    pub fn pack(judge: &Judge, prepared: &PreparedProblem, files: &mut FilesByHash) -> Result<PackedProblem> {
        let problem = &prepared.problem;
        let mut checkers = Vec::new();
        for CheckerSpec { source, .. } in problem.spec.checkers.iter().chain(problem.spec.kind.interactor()) {
            let source = Source { path: problem.name_of(&source.path).into(), ..judge.load(source)? };
            checkers.push(PackedSource::pack(&source, files)?);
        }
        for (_, path) in problem.spec.includes.values().flatten() {
            files.add(Content::File(path.clone()))?;
        }
        let pack_case = |case: &TestCase| {
            let parts =
                case.parts().iter().map(|(part, content)| Ok((part.clone(), files.add(content.clone())?)));
            let parts = parts.collect::<Result<_>>()?;
            case.ensure_unchanged().map(|()| parts)
        };
        let cases = prepared.cases.iter().map(pack_case).collect::<Result<_>>()?;
        Ok(PackedProblem { spec: problem.spec.portable()?, cases, checkers })
    }

    pub fn digests(&self) -> impl Iterator<Item = Digest> {
        let parts = self.cases.iter().flatten().map(|(_, digest)| digest);
        let includes = self.spec.includes.values().flatten().filter_map(|(_, path)| digest_in(path).ok());
        parts.copied().chain(includes).chain(self.checkers.iter().flat_map(PackedSource::digests))
    }

    /// Makes the prepared problem again, and builds its checkers. Each of `files` must be a file on disk.
    pub fn unpack(self, judge: &Judge, files: &FilesByHash) -> Result<PreparedProblem> {
        let PackedProblem { spec, cases, checkers } = self;
        let mut problem = Problem { spec, ..Problem::default() };
        if problem.spec.tests.len() != cases.len() {
            return Err(Error::judge("a job's problem is malformed"));
        }
        for (name, path) in problem.spec.includes.values_mut().flatten() {
            ensure_inside(name)?;
            *path = files.get(digest_in(path)?)?.path().unwrap_or(Path::new("")).into();
        }
        for test in &problem.spec.tests {
            if let TestKind::Unit(unit) = &test.kind {
                ensure_inside(&unit.file)?;
            }
        }
        problem
            .spec
            .kind
            .input_file()
            .into_iter()
            .chain(problem.spec.kind.output_file())
            .try_for_each(|name| ensure_inside(name))?;
        let interactor =
            if let Kind::Interactive(interactor) = &mut problem.spec.kind { Some(interactor) } else { None };
        for (spec, packed) in problem.spec.checkers.iter_mut().chain(interactor).zip(&checkers) {
            spec.source.path = packed.path.clone().into();
        }
        let load = |spec: &SourceSpec| {
            let packed = checkers.iter().find(|packed| spec.path == Path::new(&packed.path));
            packed.ok_or(Error::judge("a job lacks its checker"))?.unpack(files, &judge.catalog)
        };
        let unpack_part = |(part, digest): (Part, Digest)| {
            if let Part::File(name) = &part {
                ensure_inside(name)?;
            }
            Ok((part, files.get(digest)?.clone()))
        };
        let unpack_case = |(test, parts): (&Test, Vec<(Part, Digest)>)| {
            Ok(TestCase::from_parts(test.clone(), parts.into_iter().map(unpack_part).collect::<Result<_>>()?))
        };
        let cases = problem.spec.tests.iter().zip(cases).map(unpack_case).collect::<Result<_>>()?;

        let jury = Jury::build_from(judge, &problem, &load)?;
        Ok(PreparedProblem {
            problem,
            jury,
            cases,
            time_is_inferred: false,
            left_out: Vec::new(),
            unofficial: Vec::new(),
            trial: None,
        })
    }
}

/// A portable spec has a digest in place of each path.
fn digest_in(path: &Path) -> Result<Digest> {
    Digest::try_from(path.display().to_string()).map_err(|_| Error::judge("a job's problem is malformed"))
}

/// Refuses a file name that leads out of its folder. Otherwise anyone who can write to the queue could
/// overwrite a worker's own files.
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
