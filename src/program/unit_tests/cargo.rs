//! `cargo test` files. The program is built as a library, and each file as an integration test of it.

use super::{OUR_FOLDER, TestFiles, UnitEnding, UnitTest, UnitTestSetup};
use crate::error::Result;
use crate::program::source::names::{file_of, folder_of};
use crate::program::source::syntax::{Grammar, field, nodes};
use crate::program::{Catalog, Language, Program, Source};
use crate::sandbox::{Command, Outcome, ResourceLimits, Role};
use tree_sitter::Node;

const TESTS_FILE: &str = ".grade/tests.rs";
/// A test of ours that prints the token. Tests run in the order of their names, so this one runs last.
const LAST_TEST: &str = "\u{20000}";
const NOT_THE_PROGRAM: &str = "std core alloc crate self super bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

pub fn list(file: &str, files: &TestFiles) -> Result<Vec<UnitTest>> {
    let text = files.texts(file)?.remove(file).unwrap_or_default();
    let Some(tree) = Grammar::Rust.parse(&text) else { return Ok(Vec::new()) };
    let needs = Vec::from_iter(crate_used(tree.root_node(), &text));
    let test = |function: Node| {
        let is_preamble = |it: &Node| it.kind() == "attribute_item" || it.kind().ends_with("comment");
        let preamble =
            std::iter::successors(function.prev_sibling(), Node::prev_sibling).take_while(is_preamble);
        let names = preamble
            .filter(|it| it.kind() == "attribute_item")
            .filter_map(|it| it.named_child(0)?.named_child(0));
        let attributes = Vec::from_iter(names.map(|it| &text[it.byte_range()]));
        (attributes.contains(&"test") && !attributes.contains(&"ignore")).then_some(())?;
        let mut path = Vec::from_iter(
            std::iter::successors(Some(function), Node::parent).filter_map(|it| field(it, "name", &text)),
        );
        path.reverse();
        Some(UnitTest {
            file: file.into(),
            name: path.join("."),
            selector: vec![path.join("::")],
            needs: needs.clone(),
        })
    };
    let items = nodes(tree.root_node(), |it| it.kind() != "function_item");
    Ok(items.filter(|it| it.kind() == "function_item").filter_map(test).collect())
}

/// The first root of a path that the file does not explain itself.
fn crate_used(root: Node, text: &str) -> Option<String> {
    let leaves = Vec::from_iter(
        nodes(root, |_| true).filter(|it| it.child_count() == 0).map(|it| &text[it.byte_range()]),
    );
    let is_explained = |name: &str| {
        leaves.windows(3).any(|it| {
            it[1] == name
                && (["mod", "as", "::"].contains(&it[0])
                    || ["{", ","].contains(&it[0]) && [",", "}"].contains(&it[2]))
        })
    };
    let roots = leaves.windows(4).filter_map(|it| match it {
        ["extern", "crate", name, _] | ["use", name, ..] => Some(*name),
        [before, name, "::", after] if *before != "." && *after != "<" => Some(*name),
        _ => None,
    });
    let mut names = roots.filter(|it| {
        it.starts_with(char::is_lowercase) && !NOT_THE_PROGRAM.split(' ').any(|known| known == *it)
    });
    names.find(|name| !is_explained(name)).map(Into::into)
}

pub fn prepare_library(
    source: &mut Source,
    setup: &UnitTestSetup,
    tests: &[&UnitTest],
    catalog: &Catalog,
) -> Result<()> {
    let mut language = Language::clone(&*catalog.by_id("cargo-test")?);
    let name = setup.module.as_ref().or(tests.iter().find_map(|test| test.needs.first()));
    language.values.extend(name.map(|name| ("crate".into(), name.replace('-', "_"))));
    let manifest =
        source.files.get("Cargo.toml").and_then(|bytes| toml::from_slice::<toml::Table>(bytes).ok());
    let stated = manifest.as_ref().and_then(|it| it.get("package")?.get("edition")?.as_str());
    let edition = stated.filter(|it| it.parse::<u16>().is_ok()).or(source
        .language
        .values
        .get("edition")
        .map(|it| &**it));
    language.values.extend(edition.map(|it| ("edition".into(), it.into())));
    source.language = language.into();
    source.files.retain(|name, _| !name.starts_with(OUR_FOLDER));
    let root = source.files.keys().filter(|name| file_of(name) == "lib.rs").min_by_key(|name| name.len());
    source.layout.start = root.cloned().or(source.layout.start.take());
    Ok(())
}

pub fn with_tests(library: &Source, test: &UnitTest, files: &TestFiles) -> Result<Source> {
    let mut source = library.clone();
    source.layout.start = crate::program::source::main_file(library).ok();
    for (name, mut text) in files.texts("")? {
        if name == test.file {
            // Tests that were written inside the crate have `use super::*`.
            if let Some(name) = library.language.values.get("crate").filter(|_| test.needs.is_empty()) {
                text += &format!("\nuse {name}::*;");
            }
            text += &format!(
                "\n#[test] fn {LAST_TEST}() {{ print!(\"\\x1e{{}} \", std::env::var(\"GRADE_TOKEN\").unwrap()); }}\n"
            );
            source.files.insert(TESTS_FILE.into(), text.as_bytes().into());
        } else {
            let beside = name.strip_prefix(folder_of(&test.file)).unwrap_or(name);
            source.files.entry(format!("{OUR_FOLDER}{beside}")).or_insert(text.as_bytes().into());
        }
    }
    Ok(source)
}

pub fn command(program: &Program, test: &UnitTest, token: &str, limits: ResourceLimits) -> Result<Command> {
    let flags = [LAST_TEST, "--exact", "--test-threads=1", "--nocapture", "--quiet"].map(String::from);
    let mut command = program.command(Role::Submission, &[&test.selector[..], &flags].concat(), limits)?;
    command.env.push(("GRADE_TOKEN".into(), token.into()));
    command.env.push(("RUST_MIN_STACK".into(), limits.memory.min(1 << 30).to_string()));
    Ok(command)
}

/// `report` is what the harness printed after our last test.
pub fn ending(report: &str, outcome: &Outcome, library: &Source, test: &UnitTest) -> UnitEnding {
    if outcome.succeeded() && report.contains("ok. 2 passed;") {
        return UnitEnding::Passed;
    }
    let panic = outcome
        .stderr
        .rsplit_once(" panicked at ")
        .map(|(_, rest)| rest.split("\nnote: run with").next().unwrap_or(rest));
    let Some((place, words)) = panic.and_then(|it| it.split_once(":\n")) else {
        let note = report.lines().find_map(|line| line.strip_prefix("note: "));
        let error = outcome.stderr.lines().rfind(|line| line.starts_with("Error: "));
        return UnitEnding::Failed(note.or(error).unwrap_or("the test did not run").into());
    };
    match place.starts_with(OUR_FOLDER) {
        true => UnitEnding::Failed(words.trim().into()),
        false => UnitEnding::Crashed {
            reason: library.language.crash_reason(outcome),
            said: with_real_name(&format!("{} ({place})", words.trim()), test),
        },
    }
}

pub fn without_harness_text(printed: &str) -> &str {
    let own = printed.split_once("running 2 tests\n").map_or(printed, |(_, rest)| rest);
    // The harness's line on the test itself comes last.
    own.trim_end().rsplit_once('\n').map_or("", |(before, _)| before)
}

pub fn with_real_name(said: &str, test: &UnitTest) -> String {
    said.replace(TESTS_FILE, &test.file)
}
