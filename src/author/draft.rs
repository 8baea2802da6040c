//! A new folder that appears whole or not at all.

use crate::error::{Context, Error, Result};
use crate::files::Content;
use crate::problem::folder;
use crate::program::SourceSpec;
use crate::text::fill_constants;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct Draft {
    folder: TempDir,
    destination: PathBuf,
}

impl Draft {
    pub fn new(destination: &Path) -> Result<Draft> {
        if destination.exists() && destination.read_dir().map_or(true, |mut entries| entries.next().is_some())
        {
            let message = format!("{} already exists", destination.display());
            return Err(Error::input(message).help("choose another name, or remove it"));
        }
        let parent = Path::new(".").join(destination.parent().unwrap_or(destination));
        let make = || tempfile::Builder::new().permissions(Permissions::from_mode(0o777)).tempdir_in(&parent);
        let folder = fs::create_dir_all(&parent).and_then(|()| make()).or_unwritable(destination)?;
        Ok(Draft { folder, destination: destination.into() })
    }

    fn create(&self, name: &str, fill: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let path = self.folder.path().join(name);
        let parent = path.parent().unwrap_or(self.folder.path());
        fs::create_dir_all(parent).and_then(|()| fill(&path)).or_unwritable(&self.destination.join(name))
    }

    /// Writes a file. A script that starts with `#!` is made executable.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.create(name, |path| {
            fs::write(path, &bytes)?;
            match bytes.as_ref().starts_with(b"#!") {
                true => fs::set_permissions(path, Permissions::from_mode(0o755)),
                false => Ok(()),
            }
        })
    }

    pub fn copy(&self, name: &str, content: &Content) -> Result<()> {
        self.create(name, |path| io::copy(&mut content.open()?, &mut File::create(path)?).map(drop))
    }

    pub fn link(&self, name: &str, target: &str) -> Result<()> {
        self.create(name, |path| std::os::unix::fs::symlink(target, path))
    }

    /// Copies a program as `stem`, with its extension or as a folder. Returns the name that it got.
    pub fn copy_program(&self, stem: &str, spec: &SourceSpec) -> Result<String> {
        let own_name = folder::file_name(&spec.path);
        let mentioned = |text: &[u8]| {
            let text = String::from_utf8_lossy(text).into_owned();
            spec.extra_files
                .iter()
                .any(|(name, _)| text.contains(&format!("\"{name}\"")) || text.contains(&format!("<{name}>")))
        };
        for (inner, text) in &spec.extra_texts {
            self.write(&format!("{stem}/{inner}"), text)?;
        }
        let (name, files) = match spec.path.extension() {
            _ if let Some(staged) = &spec.staged_name => {
                (stem.to_owned(), [&[(staged.clone(), spec.path.clone())], &spec.extra_files[..]].concat())
            }
            _ if spec.path.is_dir() => (stem.to_owned(), folder::files(&spec.path)?),
            _ if mentioned(&fs::read(&spec.path).or_unreadable(&spec.path)?) => {
                (stem.to_owned(), [&[(own_name, spec.path.clone())], &spec.extra_files[..]].concat())
            }
            Some(extension) => {
                (format!("{stem}.{}", extension.display()), vec![(String::new(), spec.path.clone())])
            }
            None => (stem.to_owned(), vec![(String::new(), spec.path.clone())]),
        };
        for (inner, path) in files {
            let bytes = fs::read(&path).or_unreadable(&path)?;
            let filled =
                String::from_utf8(bytes).map(|text| fill_constants(&text, &spec.constants).into_bytes());
            self.write(
                format!("{name}/{inner}").trim_end_matches('/'),
                filled.unwrap_or_else(|error| error.into_bytes()),
            )?;
        }
        Ok(name)
    }

    pub fn copy_includes(&self, problem: &crate::problem::Problem) -> Result<()> {
        for (language, files) in &problem.spec.includes {
            for (name, path) in files {
                let spec =
                    SourceSpec { constants: problem.spec.constants.clone(), ..SourceSpec::trusted(path) };
                let stem = Path::new(name).with_extension("");
                self.copy_program(&format!("include/{language}/{}", stem.display()), &spec)?;
            }
        }
        Ok(())
    }

    /// The temporary folder that holds the draft's files until it is published.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn publish(self) -> Result<()> {
        fs::rename(self.folder.path(), &self.destination).or_unwritable(&self.destination)
    }
}
