//! Gives each build an id, so that the cache and the cluster can tell one judge from another.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// What decides how this build judges. The same sources give the same id on every machine.
const JUDGE_SOURCES: [&str; 2] = ["src", "Cargo.lock"];

fn main() -> io::Result<()> {
    // The built-in problems are embedded, so a change to one must rebuild the binary.
    println!("cargo::rerun-if-changed=problems");
    let mut hasher = blake3::Hasher::new();
    for root in JUDGE_SOURCES.map(Path::new).into_iter().filter(|root| root.exists()) {
        println!("cargo::rerun-if-changed={}", root.display());
        for file in files_beneath(root)? {
            hasher.update(file.as_os_str().as_encoded_bytes());
            hasher.update(blake3::hash(&fs::read(file)?).as_bytes());
        }
    }
    let (version, hash) = (env!("CARGO_PKG_VERSION"), hasher.finalize().to_hex());
    println!("cargo::rustc-env=GRADE_BUILD={version}+{}", &hash[..12]);
    Ok(())
}

fn files_beneath(root: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| Ok(entry?.into_path())).collect::<io::Result<Vec<_>>>()?;
    Ok(paths.into_iter().filter(|path| path.is_file()).collect())
}
