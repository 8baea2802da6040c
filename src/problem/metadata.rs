//! Where a problem is and what it is called. Nothing here can change a judgement.

use super::sites::Site;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Debug, Clone, Default)]
pub struct Metadata {
    /// For a zip or a built-in problem, the folder is in the cache.
    pub folder: PathBuf,
    pub is_unpacked: bool,
    /// The zip that the problem was unpacked from.
    pub archive: Option<PathBuf>,
    /// A collection's folder for the same problem, whose tests and programs this one uses too.
    pub borrowed_folder: Option<PathBuf>,
    pub is_built_in: bool,
    /// Code outside `problem/` only displays the format. Behaviour that depends on the
    /// format is in `Policies`.
    pub format: Format,
    /// Titles and statements are by language code.
    pub titles: BTreeMap<String, String>,
    pub statements: BTreeMap<String, PathBuf>,
    pub aliases: Vec<String>,
    pub source: Option<String>,
    /// The problem's page on a judge.
    pub url: Option<String>,
    /// The site that the problem is from.
    pub site: Option<Site>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[default]
    Grade,
    Folder,
    IcpcLegacy,
    #[serde(rename = "icpc-2025-09")]
    Icpc2025,
    Polygon,
    TestcaseAc,
    LibraryChecker,
    /// The examples in a solution's README, or the tests that cph keeps for it.
    Examples,
    /// GitHub Classroom's `autograding.json`, or its workflow.
    Classroom,
    Gradescope,
    Check50,
}
