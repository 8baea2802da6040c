//! Finds the solutions beneath a folder.

use crate::error::{Context, Error, Result};
use crate::files::clutter::{is_clutter, is_leftover, is_tool_output};
use crate::problem::sites::link::Link;
use crate::problem::{folder, has_loose_tests, has_manifest, own_problem};
use crate::program::Catalog;
use crate::text::messages::message;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MAX_ENTRIES: usize = 200_000;
/// What lies beside a solution and is none, beyond the documents and data that `folder::programs` leaves out.
const NOT_SOLUTIONS: [&str; 9] = ["json", "png", "jpg", "jpeg", "gif", "svg", "xml", "toml", "yml"];

pub struct Solution {
    pub path: PathBuf,
    /// What `--problem` would be, or `None` if nothing says which problem the file is for.
    pub problem: Option<String>,
}

impl Solution {
    fn at(path: &Path) -> Solution {
        let path = path.strip_prefix(".").unwrap_or(path);
        Solution { problem: own_problem(path), path: path.into() }
    }

    /// Whether the problem comes from a link, and not from test files that merely lie beside the solution.
    pub fn is_linked(&self) -> bool {
        self.problem.as_ref().is_some_and(|problem| Path::new(problem) == self.path)
    }
}

/// Whether each solution is for a problem of its own, and not all for `implied`.
pub fn have_own_problems(solutions: &[Solution], implied: Option<&str>) -> bool {
    let linked = solutions.iter().filter(|solution| solution.is_linked());
    let links = Vec::from_iter(linked.filter_map(|solution| Link::of(&solution.path)));
    match implied {
        // A comment that mentions one problem does not outweigh the tests at hand.
        Some(folder) if has_loose_tests(Path::new(folder)) => {
            links.iter().any(|link| link.is_sure() || !link.is_same(&links[0]))
        }
        Some(_) => !links.is_empty(),
        None => solutions.iter().any(|solution| solution.problem.is_some()),
    }
}

/// The files among `paths`, and the solutions beneath the folders among them.
pub fn solutions_among(paths: &[PathBuf], catalog: &Catalog) -> Result<Vec<Solution>> {
    let of_path = |path: &PathBuf| {
        if path.is_dir() { solutions_in(path, catalog) } else { Ok(vec![Solution::at(path)]) }
    };
    Ok(paths.iter().map(of_path).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Every source beneath `root`, in natural order. A file in an unknown language counts where an extension has
/// saved it as a solution, so that it can be named as one that is not judged.
fn solutions_in(root: &Path, catalog: &Catalog) -> Result<Vec<Solution>> {
    let mut folders = Vec::new();
    let mut walk = WalkDir::new(root).into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !is_leftover(&name) && !is_tool_output(&name)
    });
    for count in 0.. {
        let Some(entry) = walk.next().transpose().or_unreadable(root)? else { break };
        if count > MAX_ENTRIES {
            return Err(Error::input(message!("too-many-files", path = root, limit = MAX_ENTRIES))
                .help(message!("name-a-smaller-folder")));
        } else if entry.file_type().is_dir() || entry.depth() == 0 {
            // The folders within a problem hold its own programs.
            if has_manifest(entry.path()) {
                walk.skip_current_dir();
            }
            folders.push(entry.into_path());
        }
    }
    let mut solutions = Vec::from_iter(
        folders
            .par_iter()
            .map(|folder| own_solutions(folder, catalog))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten(),
    );
    solutions.sort_by(|a, b| natord::compare(&a.path.to_string_lossy(), &b.path.to_string_lossy()));
    Ok(solutions)
}

/// The solutions in the folder itself.
pub fn own_solutions(folder: &Path, catalog: &Catalog) -> Result<Vec<Solution>> {
    let is_of_extension = Link::of(folder).is_some_and(|link| link.is_sure());
    let is_solution = |path: &PathBuf| {
        let name = folder::file_name(path);
        let may_be_code = is_of_extension
            && path.extension().is_some()
            && !NOT_SOLUTIONS.contains(&&*folder::extension(path));
        path.is_file() && !is_clutter(&name) && (catalog.by_file_name(&name).is_some() || may_be_code)
    };
    Ok(folder::programs(folder)?.into_iter().filter(is_solution).map(|path| Solution::at(&path)).collect())
}
