//! The driver for Java, which finds the method by reflection.

use super::OURS;
use super::definition::Definition;
use crate::program::source::Source;

/// Online judges that take a `Solution` class supply these imports, so a file that was written for one may
/// lack them.
const USUAL_IMPORTS: &str =
    "import java.util.*; import java.util.function.*; import java.util.stream.*; import java.math.*; ";

pub fn with_driver(mut source: Source, function: &Definition, text: &str) -> Vec<Source> {
    let class = function.owner.clone().unwrap_or_default();
    let driver = include_str!("support/grade_driver.java")
        .replace("{class}", &class)
        .replace("{method}", &function.name);
    source.start_at(&format!("{OURS}.java"), driver);
    source.entry = Some(OURS.into());
    let mut supplied = source.clone();
    supplied.files.insert(function.file.clone(), format!("{USUAL_IMPORTS}{text}").into_bytes().into());
    if class == "Solution" { vec![source, supplied] } else { vec![source] }
}
