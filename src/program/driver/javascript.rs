//! The driver for JavaScript, which loads the function's file as a script or as a module.

use super::definition::Definition;
use super::{OURS, settings};
use crate::program::source::Source;
use crate::program::syntax::{Grammar, Syntax};
use crate::signature::Signature;
use serde_json::json;

pub fn with_driver(mut source: Source, signature: &Signature, function: &Definition, text: &str) -> Source {
    let mut file = function.file.clone();
    if file.ends_with(".mjs") || is_module(text) {
        // Every version of Node.js takes a `.mjs` file for a module. A module need not export the function,
        // so a copy hands it to the driver, with every line where it was.
        let name = function.owner.as_ref().unwrap_or(&function.name);
        let expose = format!("grade_expose(() => typeof {name} === 'function' ? {name} : undefined);");
        let body = text.strip_prefix("#!").map_or(text.into(), |rest| format!("//{rest}"));
        let copy = format!("{file}.mjs");
        source.renamed = Some((copy.clone(), source.real_name(&file).into()));
        source.files.insert(copy.clone(), format!("{expose}{body}").into_bytes().into());
        file = copy;
    }
    let settings = json!([file, settings::of(signature, function)]).to_string();
    source.files.insert(format!("{OURS}.json"), settings.into_bytes().into());
    source.files.insert(format!("{OURS}.cjs"), include_bytes!("support/driver.cjs")[..].into());
    // Node checks the syntax of one file, which must be the student's. The file that runs is the driver.
    (source.layout.start, source.layout.runs, source.entry) = (Some(file), Some(format!("{OURS}.cjs")), None);
    source
}

fn is_module(text: &str) -> bool {
    Syntax::read(Grammar::JavaScript, text)
        .is_some_and(|syntax| syntax.has_keyword("import") || syntax.has_keyword("export"))
}
