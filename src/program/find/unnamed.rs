//! Code in a file whose name does not say so, such as `answer.txt` or `sum`.

use super::Selection;
use super::flag::FileFlag;
use super::graph::FilesByName;
use super::outline::Outline;
use crate::program::language::{Catalog, Language};
use crate::program::source::files::{as_source, read};
use crate::program::source::names::file_of;
use crate::program::syntax::Grammar;
use std::path::Path;

const MAX_BYTES: u64 = 1 << 18;
/// The strictest grammar comes first, since a line of Python may also be JavaScript.
const LANGUAGES: [&str; 5] = ["java", "cpp", "rust", "python3", "javascript"];

/// Each file that `may_be_code` and that parses as a whole program is added again, with its language's
/// extension. Gives each new name with the old one.
pub fn add_programs(
    files: &mut FilesByName,
    may_be_code: impl Fn(&str) -> bool,
    catalog: &Catalog,
    selection: &mut Selection,
) -> Vec<(String, String)> {
    let mut renamed = Vec::new();
    for (name, path) in files.clone() {
        let extension =
            file_of(&name).rsplit_once('.').map_or("txt".into(), |(_, extension)| extension.to_lowercase());
        if extension == "txt"
            && may_be_code(&name)
            && let Some(extension) = extension_for(&name, &path, catalog)
        {
            let new_name = format!("{name}.{extension}");
            selection.flags.push(FileFlag::ReadsAsCode { file: name.clone(), extension });
            files.insert(new_name.clone(), path);
            renamed.push((new_name, name));
        }
    }
    renamed
}

fn extension_for(name: &str, path: &Path, catalog: &Catalog) -> Option<String> {
    path.metadata().ok().filter(|metadata| metadata.len() <= MAX_BYTES)?;
    let (bytes, _) = as_source(path, name, read(path).ok()?, &Default::default()).ok()?;
    let text = str::from_utf8(&bytes).ok()?;
    let is_program_in = |language: &Language| {
        let tree = Grammar::of(language).and_then(|grammar| grammar.parse(text));
        let outline = Outline::of(language, name, text);
        tree.is_some_and(|tree| !tree.root_node().has_error()) && outline.starts && outline.reads_input()
    };
    let language =
        LANGUAGES.iter().filter_map(|id| catalog.by_id(id).ok()).find(|language| is_program_in(language))?;
    let has_only_c_headers =
        text.lines().filter(|line| line.starts_with("#include")).all(|line| line.contains(".h>"));
    let is_c = language.id == "cpp" && has_only_c_headers && !text.contains("bits/");
    if is_c { Some("c".into()) } else { language.source_extensions().next().map(Into::into) }
}
