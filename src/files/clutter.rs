//! Files that systems, editors and compilers leave, and that nobody meant to hand in.

const TOOL_FOLDERS: &str = "target node_modules __pycache__ cmakefiles venv site-packages";
/// Usually build output, but people also keep sources in a folder called `debug` or `release`.
const BUILD_FOLDERS: &str = "build obj debug release x64";
const SOURCE_EXTENSIONS: &str = "c cc cpp cxx h hh hpp java py js rs kt go cs";
const FILES: &str = "thumbs.db desktop.ini a.out";
const EXTENSIONS: &str = "o obj exe class pyc pdb ilk hi dll iml";

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// An editor's or a system's own file or folder.
pub fn is_leftover(name: &str) -> bool {
    name.starts_with(['.', '#']) || name.ends_with('~') || name == "__MACOSX" || name == "__pycache__"
}

pub fn is_compiler_output(extension: &str) -> bool {
    lists(EXTENSIONS, extension)
}

/// A folder of dependencies or of build output.
pub fn is_tool_output(name: &str) -> bool {
    let lower = name.to_lowercase();
    lists(TOOL_FOLDERS, name) || lower.starts_with("cmake-build-") || lower.ends_with(".dsym")
}

/// Whether a path within a hand-in leads through a folder that is usually build output.
pub fn is_in_build_folder(path: &str) -> bool {
    path.rsplit('/').skip(1).any(|folder| lists(BUILD_FOLDERS, folder))
}

/// Whether a path leads through a folder of vendored libraries.
pub fn is_vendored(path: &str) -> bool {
    path.split('/').any(|folder| folder == "vendor")
}

/// Whether a folder is clutter, given its path within a hand-in.
pub fn is_clutter_folder(path: &str) -> bool {
    // Cargo checks every file of a vendored crate, whatever it is called.
    let mut own = path.split('/').take_while(|folder| *folder != "vendor");
    own.any(|folder| is_hidden(folder) && folder != ".cargo" || is_tool_output(folder))
}

/// Whether a file is clutter, given its path within a hand-in.
pub fn is_clutter(path: &str) -> bool {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    if is_vendored(folders) {
        return is_clutter_folder(folders) || file.starts_with("._") || file == ".DS_Store";
    }
    is_clutter_folder(folders)
        || is_hidden(file)
        || file.ends_with('~')
        || file.starts_with("tempCodeRunnerFile.")
        || lists(FILES, file)
        || is_compiler_output(extension)
        || is_in_build_folder(path) && !lists(SOURCE_EXTENSIONS, extension)
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name.eq_ignore_ascii_case("__MACOSX")
}

#[test]
fn clutter_is_told_from_work() {
    for path in
        [".git/a.c", "x/__MACOSX/a.c", "a.o", "target/x.rs", "x64/Debug/a.pch", "env/lib/site-packages/a.py"]
    {
        assert!(is_clutter(path), "{path}");
    }
    for path in ["debug/debug.h", ".cargo/config.toml", "vendor/a/.cargo-checksum.json", "vendor/a/build/x.o"]
    {
        assert!(!is_clutter(path), "{path}");
    }
}
