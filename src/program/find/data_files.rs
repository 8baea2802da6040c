//! The rest of a hand-in, which lies beside the program as it does in its author's folder.

use super::graph::FilesByName;
use crate::error::Result;
use crate::program::language::extension;
use crate::program::source::Source;
use crate::program::source::files::read;
use crate::program::source::names::folder_of;
use crate::text::units::MB;

/// Data files are copied for every run, so their total size and their number are limited.
const MAX_BYTES: u64 = 32 * MB;
const MAX_FILES: usize = 500;
/// How many folders above its code an author may have started the program in.
const MAX_LEVELS_ABOVE: usize = 3;
/// Reports and recordings, which no program reads.
const DOCUMENTS: &str = "pdf doc docx odt rtf hwp hwpx ppt pptx pages mp4 mov mkv ipynb rar 7z";
/// The folder in which files from outside the program's top folder are staged.
pub const OUTSIDE: &str = ".outside/";

#[derive(Default)]
pub struct DataFiles<'f> {
    pub kept: Vec<&'f String>,
    pub too_large: Vec<&'f String>,
}

impl<'f> DataFiles<'f> {
    /// Chooses the data files, the smallest first, until a limit is reached.
    pub fn among(files: &'f FilesByName, is_wanted: impl Fn(&str) -> bool) -> DataFiles<'f> {
        let is_document = |name: &str| {
            extension(name)
                .is_some_and(|found| DOCUMENTS.split(' ').any(|known| known.eq_ignore_ascii_case(found)))
        };
        let wanted = files.iter().filter(|(name, _)| is_wanted(name) && !is_document(name));
        let mut by_size = Vec::from_iter(
            wanted.map(|(name, path)| (path.metadata().map_or(0, |metadata| metadata.len()), name)),
        );
        by_size.sort();
        let (mut data, mut total) = (DataFiles::default(), 0);
        for (size, name) in by_size {
            total += size;
            let fits = total <= MAX_BYTES && data.kept.len() < MAX_FILES;
            if fits { data.kept.push(name) } else { data.too_large.push(name) }
        }
        data
    }

    /// `root` is the hand-in's folder that becomes the top of `source`, and `code_folder` holds the code. An
    /// author may start the program in `code_folder` or above it, so a run finds each data file by its path
    /// from each of those folders.
    pub fn add_to(
        &self,
        source: &mut Source,
        files: &FilesByName,
        root: &str,
        code_folder: &str,
    ) -> Result<()> {
        let above = |folder: &&'_ str| {
            folder.strip_suffix('/').map(|inner| inner.len()).map(|end| folder_of(&code_folder[..end]))
        };
        let starts =
            Vec::from_iter(std::iter::successors(Some(code_folder), above).take(1 + MAX_LEVELS_ABOVE));
        for name in &self.kept {
            let staged = name.strip_prefix(root).map_or_else(|| format!("{OUTSIDE}{name}"), String::from);
            if source.files.contains_key(&staged) && !source.layout.support.contains(&staged) {
                continue;
            }
            source.files.insert(staged.clone(), read(&files[*name])?);
            source.layout.support.insert(staged.clone());
            if !source.language.is_source(name) && !source.language.is_companion(name) {
                for (level, path) in starts
                    .iter()
                    .enumerate()
                    .filter_map(|(level, start)| Some((level, name.strip_prefix(start)?)))
                {
                    // If two files get the same path, the one that has it from the code's own folder wins.
                    if level == 0 || !source.layout.working_files.contains_key(path) {
                        source.layout.working_files.insert(path.into(), staged.clone());
                    }
                }
            }
        }
        Ok(())
    }
}
