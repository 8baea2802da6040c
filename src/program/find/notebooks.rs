//! Offers each notebook of Python as a source, under the name that an export of it would have.

use super::graph::FilesByName;
use super::{FoundProgram, Selection};
use crate::program::source::files::read;
use crate::program::source::notebook::{EXTENSION, script_of};

/// Gives each new name with the notebook's own. A notebook that has been exported beside itself is left as it is.
pub fn add_scripts(files: &mut FilesByName) -> Vec<(String, String)> {
    let mut renamed = Vec::new();
    for (name, path) in files.clone() {
        let Some(script) = name.strip_suffix(EXTENSION).map(|stem| format!("{stem}.py")) else { continue };
        if !files.contains_key(&script) && read(&path).is_ok_and(|bytes| script_of(&bytes).is_some()) {
            files.remove(&name);
            files.insert(script.clone(), path);
            renamed.push((script, name));
        }
    }
    renamed
}

/// Makes each program and its messages call a notebook by its own name.
pub fn restore_names(selection: &mut Selection, renamed: &[(String, String)]) {
    let rivals = selection.rivals.values_mut().flat_map(|rivals| &mut rivals.programs);
    for FoundProgram { source, files, .. } in selection.programs.values_mut().chain(rivals) {
        for (script, notebook) in renamed {
            files.iter_mut().filter(|name| *name == script).for_each(|name| name.clone_from(notebook));
            if source.path == std::path::Path::new(script) {
                let staged =
                    source.files.keys().find(|name| source.path.ends_with(source.real_name(name))).cloned();
                let real = |staged: &String| {
                    format!("{}{EXTENSION}", source.real_name(staged).trim_end_matches(".py"))
                };
                source.renamed = staged.map(|staged| (staged.clone(), real(&staged)));
                source.path = notebook.into();
            }
        }
    }
}
