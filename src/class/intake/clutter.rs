//! Files that systems, editors and compilers leave, and that nobody meant to hand in.

use crate::text::clutter::is_tool_output;

/// Of whole projects, which students hand in as their editors left them.
const FOLDERS: &str = "build obj debug release x64";
const FILES: &str = "thumbs.db desktop.ini a.out";
const EXTENSIONS: &str = "o obj exe class pyc pdb ilk hi dll iml";

/// A name from the top of a download or a zip, where a folder called `build` may be a student's.
pub fn is_clutter(name: &str) -> bool {
    let lower = name.to_lowercase();
    let (folders, file) = lower.rsplit_once('/').unwrap_or(("", &lower));
    let listed = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let is_output = |part: &str| listed(FOLDERS, part) || is_tool_output(part);
    lower.split('/').any(|part| part.starts_with('.') || part == "__macosx")
        || folders.split('/').skip(1).any(is_output)
        || folders
            .split('/')
            .any(|part| ["node_modules", "__pycache__", "target"].contains(&part) && folders.contains('/'))
        || listed(FILES, file)
        || file.ends_with('~')
        || file.rsplit_once('.').is_some_and(|(_, extension)| listed(EXTENSIONS, extension))
}

/// Not even a sign that a student's folder is there.
pub fn is_the_systems(name: &str) -> bool {
    name.starts_with(['.'])
        || name.split('/').any(|part| part == "__MACOSX")
        || !name.contains('/') && is_clutter(name)
}
