//! The driver for Rust. A private function can be called only from its own file, so the call is added at its
//! end.

use super::OURS;
use super::definition::Definition;
use crate::program::language::Catalog;
use crate::program::source::Source;
use crate::program::source::names::folder_of;
use crate::program::syntax::{DefinitionKind, Grammar, Syntax};
use crate::signature::Signature;

/// Online judges that take an `impl Solution` supply the type, so a file that was written for one may lack
/// it.
const USUAL_TYPE: &str = "#[allow(dead_code)] struct Solution;";

pub fn with_driver(
    mut source: Source,
    signature: &Signature,
    function: &Definition,
    text: &str,
    catalog: &Catalog,
) -> Source {
    if source.language.project_file.is_some() {
        source.language = catalog.by_id("rust").unwrap_or(source.language.clone());
    }
    let definitions = Syntax::read(Grammar::Rust, text).unwrap_or_default().definitions;
    let at_top = |name: &str| {
        definitions.iter().find(|item| {
            item.name == name && item.position.is_at_top() && item.kind != DefinitionKind::Implementation
        })
    };
    let (has_solution, own_main) =
        (at_top("Solution").is_some(), at_top("main").map(|main| main.name_range.clone()));
    let mut text = text.to_owned();
    // A crate has one `main`, so the student's is renamed. The driver mentions it, so that its helpers do not
    // look unused.
    let use_of_main = own_main.map_or("", |name| {
        text.replace_range(name, "_main");
        "let _ = _main;"
    });
    let callee = match (&function.owner, function.takes_self) {
        (None, _) => function.name.clone(),
        (Some(owner), false) => format!("{owner}::{}", function.name),
        (Some(owner), true) => format!("{owner} {{}}.{}", function.name),
    };
    let arguments = (0..signature.parameters.len()).map(|at| format!("{OURS}::read(&arguments[{at}])"));
    let solution = if function.owner.is_some() && !has_solution { USUAL_TYPE } else { "" };
    text += &format!(
        "\n{solution}\n#[allow(warnings)] #[path = \"{OURS}.rs\"] mod {OURS};\n\
         #[allow(warnings)] fn main() {{ {use_of_main} let arguments = {OURS}::arguments(); {OURS}::finish(&{callee}({})); }}\n",
        Vec::from_iter(arguments).join(", ")
    );
    let driver = include_bytes!("support/grade_driver.rs");
    source.files.insert(format!("{}{OURS}.rs", folder_of(&function.file)), driver[..].into());
    source.start_at(&function.file, text);
    source
}
