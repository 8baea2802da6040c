//! Imports point one way: down the list of layers, and never in a circle among the modules of a folder.

use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// From the top. Modules on one line may not import each other.
const LAYERS: &str = "cli
    server
    report export
    course
    submit class verify mutate author doctor
    hunt similar
    cluster
    engine
    judge
    problem
    program
    input check
    signature
    sandbox
    cache
    files
    error
    text
    sync";

type Module = Vec<String>;

/// Each module's code, without its comments and unit tests.
fn modules() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let comment = Regex::new("//.*").unwrap();
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
        let name = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
        let is_code = |name: &&str| {
            !["lib", "main"].contains(name) && !name.contains("templates/") && !name.contains("support/")
        };
        let Some(name) = name.strip_suffix(".rs").filter(is_code).filter(|name| !name.ends_with("tests"))
        else {
            continue;
        };
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let code = comment.replace_all(text.split("#[cfg(test)]\nmod tests {").next().unwrap(), "");
        modules
            .insert(name.trim_end_matches("/mod").split('/').map(String::from).collect(), code.into_owned());
    }
    modules
}

/// Pairs of sibling modules of which the first, or something in it, names the second.
fn imports(modules: &BTreeMap<Module, String>) -> BTreeSet<(Module, Module)> {
    assert!(
        modules.values().all(|code| !code.contains("super::super::")),
        "write `crate::` in place of `super::super`"
    );
    let path = Regex::new(r"\b(crate|super)::((?:\w+::)*)(\w+|\{[^}]*\})").unwrap();
    let mut pairs = BTreeSet::new();
    for (from, code) in modules {
        for found in path.captures_iter(code) {
            for last in found[3].split([',', '{', '}']).map(str::trim) {
                let mut to = if &found[1] == "super" { from[..from.len() - 1].to_vec() } else { Vec::new() };
                to.extend(
                    found[2].split("::").chain([last]).filter(|part| !part.is_empty()).map(String::from),
                );
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                if shared < from.len().min(to.len()) && modules.contains_key(&to[..=shared]) {
                    pairs.insert((from[..=shared].to_vec(), to[..=shared].to_vec()));
                }
            }
        }
    }
    pairs
}

#[test]
fn imports_point_down_the_layers() {
    let layer = |name: &str| {
        let found =
            LAYERS.lines().position(|line| line.split_whitespace().any(|layer_name| layer_name == name));
        found.unwrap_or_else(|| panic!("`{name}` is in no layer"))
    };
    let top_level = Vec::from_iter(imports(&modules()).into_iter().filter(|(from, _)| from.len() == 1));
    assert!(top_level.len() > 80, "only {} imports were found", top_level.len());
    for (from, to) in top_level {
        assert!(layer(&from[0]) < layer(&to[0]), "`{}` imports `{}`, which is not below it", from[0], to[0]);
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut left = imports(&modules());
    // An import of a module that imports nothing is in no circle, nor is one by a module that nothing imports.
    loop {
        let before = left.clone();
        left.retain(|(from, to)| {
            before.iter().any(|pair| pair.0 == *to) && before.iter().any(|pair| pair.1 == *from)
        });
        if left.len() == before.len() {
            break;
        }
    }
    assert_eq!(
        Vec::from_iter(left.iter().map(|(from, to)| format!("{} -> {}", from.join("/"), to.join("/")))),
        [""; 0]
    );
}

#[test]
fn judging_reads_only_the_spec_and_nothing_above_the_readers_asks_for_a_format() {
    let asks_for_format =
        Regex::new(r"Format::(Grade|Folder|Icpc|Polygon|Testcase|Library)|metadata\.format [!=]=").unwrap();
    for (module, code) in modules() {
        let (name, code) = (module.join("/"), code.replace("OutputFormat::", ""));
        assert!(
            module[0] == "problem" || !asks_for_format.is_match(&code),
            "{name} asks for a format; add a policy"
        );
        let reads_more = code.contains(".authoring") || code.contains("problem.metadata");
        assert!(module[0] != "judge" || !reads_more, "{name} reads what is not in the JudgingSpec");
    }
}
