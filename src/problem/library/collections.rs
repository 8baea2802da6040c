//! The folders of problems that `--problem` searches, and `collections.toml`, which lists them.

use crate::error::{Context, Error, Result};
use crate::files::{config, write_atomically};
use crate::problem::folder;
use crate::sandbox::host;
use crate::text::messages::message;
use crate::text::suggest;
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
/// The environment variable that lists further collections, separated as in `PATH`.
const VARIABLE: &str = "GRADE_PROBLEMS";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Collection {
    pub name: String,
    pub path: PathBuf,
    /// The git URL, if we cloned the collection and so may update and delete its folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CollectionsFile {
    format: u32,
    collections: Vec<Collection>,
}

fn standard_folders() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().map_err(|cause| Error::input(cause.to_string()).help("set HOME"))
}

fn list_path() -> Result<PathBuf> {
    Ok(standard_folders()?.config_dir().join("grade/collections.toml"))
}

fn clones_folder() -> Result<PathBuf> {
    Ok(standard_folders()?.data_dir().join("grade/collections"))
}

fn stored() -> Result<Vec<Collection>> {
    match list_path() {
        Ok(path) if config::is_present(&path) => {
            Ok(config::parse_toml::<CollectionsFile>(&path, &config::peek(&path)?, FORMAT)?.collections)
        }
        _ => Ok(Vec::new()),
    }
}

fn store(collections: Vec<Collection>) -> Result<()> {
    let (path, text) = (
        list_path()?,
        toml::to_string(&CollectionsFile { format: FORMAT, collections })
            .map_err(|cause| Error::input(cause.to_string()))?,
    );
    write_atomically(&path, text.as_bytes()).or_unwritable(&path)
}

/// Keeps other commands from changing the list until the returned file is dropped.
fn lock_list() -> Result<fs::File> {
    let path = list_path()?.with_extension("lock");
    let lock = || {
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        let file = fs::File::create(&path)?;
        file.lock().map(|()| file)
    };
    lock().or_unwritable(&path)
}

/// All collections, in the order in which they are searched.
pub fn all() -> Result<Vec<Collection>> {
    let variable = std::env::var_os(VARIABLE).unwrap_or_default();
    let named = std::env::split_paths(&variable).filter(|path| !path.as_os_str().is_empty());
    let collection = |path: PathBuf| Collection {
        name: folder::file_name(&path.canonicalize().unwrap_or(path.clone())),
        path,
        url: None,
    };
    Ok(named.map(collection).chain(stored()?).collect())
}

/// `source` is a folder, which is read where it is, or a git URL, which is cloned.
pub fn add(source: &str, name: Option<&str>) -> Result<Collection> {
    let is_bare_repository =
        Path::new(source).join("HEAD").is_file() && Path::new(source).join("objects").is_dir();
    let is_url = is_bare_repository
        || !Path::new(source).exists()
            && (source.contains("://") || source.contains('@') && source.contains(':'));
    let real = Path::new(source).canonicalize();
    let place = if is_url { real.unwrap_or(source.into()) } else { real.or_unreadable(Path::new(source))? };
    let own_name = folder::file_name(&place);
    let name = name.unwrap_or(own_name.rsplit(':').next().unwrap_or_default().trim_end_matches(".git"));
    if name.is_empty() || name.contains('/') || name.starts_with(['.', '-']) {
        return Err(
            Error::input(message!("collection-bad-name", name = name)).help(message!("collection-give-name"))
        );
    }
    let collection = match is_url {
        true => Collection {
            name: name.into(),
            path: clones_folder()?.join(name),
            url: Some(place.display().to_string()),
        },
        false if place.is_dir() => Collection { name: name.into(), path: place, url: None },
        false => {
            return Err(Error::input(message!("collection-not-folder", source = source))
                .help(message!("collection-name-source")));
        }
    };
    let _lock = lock_list()?;
    match stored()?.into_iter().find(|known| known.name == name) {
        Some(known)
            if known.path == collection.path && known.url == collection.url && known.path.exists() =>
        {
            return Ok(known);
        }
        Some(_) => {
            let help = message!("collection-rename-or-remove", name = name);
            return Err(Error::input(message!("collection-exists", name = name)).help(help));
        }
        None => {}
    }
    if let Some(url) = &collection.url {
        clone(url, &collection.path)?;
    }
    store([stored()?, vec![collection.clone()]].concat()).map(|()| collection)
}

/// The clone appears whole or not at all.
fn clone(url: &str, to: &Path) -> Result<()> {
    let parent = clones_folder()?;
    let draft =
        fs::create_dir_all(&parent).and_then(|()| tempfile::tempdir_in(&parent)).or_unwritable(&parent)?;
    host::git(draft.path(), &["clone", "--depth", "1", "--", url, "."]).map_err(|cause| {
        Error::input(message!("collection-cannot-clone", url = url, cause = cause))
            .help(message!("collection-check-address"))
    })?;
    fs::rename(draft.path(), to).or_unwritable(to)
}

/// Pulls a collection that we cloned, and returns whether it is such a clone. A user's own folder is left
/// for the user to update.
pub fn update(collection: &Collection) -> Result<bool> {
    if collection.url.is_some() {
        host::git(&collection.path, &["pull", "--ff-only"]).map_err(|cause| {
            Error::input(message!("collection-cannot-update", name = &collection.name, cause = cause))
                .help(message!("collection-see-status", path = &*collection.path))
        })?;
    }
    Ok(collection.url.is_some())
}

pub fn named(name: &str) -> Result<Collection> {
    let stored = stored()?;
    let help = match stored.is_empty() {
        true => message!("collection-none-added", variable = VARIABLE),
        false => suggest(name, stored.iter().map(|collection| &*collection.name)),
    };
    stored
        .into_iter()
        .find(|collection| collection.name == name)
        .ok_or(Error::input(message!("collection-unknown", name = name)).help(help))
}

/// Takes a collection off the list. Its folder is deleted only if we cloned it.
pub fn remove(name: &str) -> Result<Collection> {
    let _lock = lock_list()?;
    let removed = named(name)?;
    store(stored()?.into_iter().filter(|collection| collection.name != name).collect())?;
    if removed.url.is_some() && removed.path == clones_folder()?.join(name) && removed.path.exists() {
        fs::remove_dir_all(&removed.path).or_unwritable(&removed.path)?;
    }
    Ok(removed)
}
