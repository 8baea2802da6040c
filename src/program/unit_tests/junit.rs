//! JUnit 4 and 5. Tests are read from the syntax tree, and each file is compiled with the program on its own.

use super::{TestFiles, UnitTest};
use crate::error::Result;
use crate::program::source::compiled_files;
use crate::program::source::names::file_of;
use crate::program::source::syntax::{Grammar, field, nodes};
use crate::program::{Catalog, Language, Source};
use std::collections::BTreeSet;
use std::path::PathBuf;
use tree_sitter::Node;

const TEST_MARKS: [&str; 6] =
    ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"];
const FRAMEWORK_PACKAGES: [&str; 4] = ["org.junit", "junit.", "org.opentest4j", "org.hamcrest"];

struct Class {
    file: String,
    /// As `Class.forName` takes it.
    binary_name: String,
    superclass: Option<String>,
    can_run: bool,
    /// Those that are marked as tests, and whether each is switched on.
    tests: Vec<(String, bool)>,
    /// Those that JUnit 3 would run.
    called_test: Vec<(String, bool)>,
    is_junit5: bool,
}

impl Class {
    fn simple_name(&self) -> &str {
        self.binary_name.rsplit(['.', '$']).next().unwrap_or_default()
    }
}

fn package_of(text: &str) -> String {
    let Some(tree) = Grammar::Java.parse(text) else { return String::new() };
    let declaration =
        nodes(tree.root_node(), |it| it.parent().is_none()).find(|it| it.kind() == "package_declaration");
    declaration
        .and_then(|it| it.named_child(0))
        .map_or(String::new(), |name| format!("{}.", &text[name.byte_range()]))
}

/// Its keywords, and the simple names of its annotations.
fn modifiers<'t>(node: Node, text: &'t str) -> Vec<&'t str> {
    let Some(list) = node.child(0).filter(|it| it.kind() == "modifiers") else { return Vec::new() };
    let word = |it: Node| field(it, "name", text).unwrap_or(&text[it.byte_range()]).rsplit('.').next();
    list.children(&mut list.walk()).filter_map(word).collect()
}

fn is_switched_on(node: Node, text: &str) -> bool {
    !modifiers(node, text).iter().any(|it| ["Ignore", "Disabled"].contains(it))
}

fn classes_in(file: &str, text: &str) -> Vec<Class> {
    let (Some(tree), package) = (Grammar::Java.parse(text), package_of(text)) else { return Vec::new() };
    let is_class = |node: &Node| node.kind() == "class_declaration";
    let class = |node: Node| {
        let mut nesting = Vec::from_iter(std::iter::successors(Some(node), Node::parent).filter(is_class));
        nesting.reverse();
        let names = Vec::from_iter(nesting.iter().filter_map(|it| field(*it, "name", text)));
        let body = node.child_by_field_name("body")?;
        let methods =
            Vec::from_iter(body.children(&mut body.walk()).filter(|it| it.kind() == "method_declaration"));
        let those = |is_wanted: &dyn Fn(&str, &[&str]) -> bool| {
            let named = methods.iter().filter_map(|it| Some((field(*it, "name", text)?, *it)));
            let wanted = named.filter(|(name, it)| is_wanted(name, &modifiers(*it, text)));
            wanted.map(|(name, it)| (name.to_owned(), is_switched_on(it, text))).collect()
        };
        let superclass = field(node, "superclass", text)
            .and_then(|it| it.split('<').next()?.trim().rsplit([' ', '.']).next());
        Some(Class {
            file: file.into(),
            binary_name: format!("{package}{}", names.join("$")),
            superclass: superclass.map(Into::into),
            can_run: !modifiers(node, text).contains(&"abstract")
                && nesting.iter().all(|it| is_switched_on(*it, text)),
            tests: those(&|_, marks| marks.iter().any(|it| TEST_MARKS.contains(it))),
            called_test: those(&|name, marks| name.starts_with("test") && marks.contains(&"public")),
            is_junit5: text.contains("org.junit.jupiter"),
        })
    };
    nodes(tree.root_node(), |it| it.kind() != "block").filter(is_class).filter_map(class).collect()
}

pub fn list(file: &str, files: &TestFiles) -> Result<Vec<UnitTest>> {
    let all = Vec::from_iter(files.texts(".java")?.iter().flat_map(|(name, text)| classes_in(name, text)));
    let own = Vec::from_iter(all.iter().filter(|class| class.file == file && class.can_run));
    let mut tests = Vec::new();
    for (at, &class) in own.iter().enumerate() {
        let parent =
            |it: &&Class| all.iter().find(|other| Some(other.simple_name()) == it.superclass.as_deref());
        let lineage = Vec::from_iter(std::iter::successors(Some(class), parent).take(all.len()));
        let is_junit3 = lineage.iter().any(|it| it.superclass.as_deref() == Some("TestCase"));
        let row = if lineage.iter().any(|it| it.is_junit5) { "junit5" } else { "junit4" };
        let mut seen = BTreeSet::new();
        for (method, is_on) in
            lineage.iter().flat_map(|it| if is_junit3 { &it.called_test } else { &it.tests })
        {
            if seen.insert(method) && *is_on {
                tests.push(UnitTest {
                    file: file.into(),
                    name: if at == 0 { method.clone() } else { format!("{}.{method}", class.simple_name()) },
                    selector: vec![class.binary_name.clone(), method.clone()],
                    needs: vec![row.into()],
                });
            }
        }
    }
    Ok(tests)
}

/// JUnit is the problem's or the machine's, never a copy in the hand-in.
pub fn prepare_library(
    source: &mut Source,
    tests: &[&UnitTest],
    added: &[(String, PathBuf)],
    catalog: &Catalog,
) -> Result<()> {
    let is_junit = |name: &str| {
        name.ends_with(".jar")
            && ["junit", "hamcrest", "opentest"].iter().any(|it| file_of(name).contains(it))
    };
    source
        .layout
        .class_path
        .retain(|name, _| !is_junit(name) || added.iter().any(|(other, _)| other == name));
    remove_where(source, |_, text| FRAMEWORK_PACKAGES.iter().any(|it| package_of(text).starts_with(it)));
    if added.iter().any(|(name, _)| is_junit(name) && file_of(name).contains("junit")) {
        return Ok(());
    }
    let mut rows = BTreeSet::from_iter(tests.iter().flat_map(|test| &test.needs))
        .into_iter()
        .map(|id| catalog.by_id(id));
    let Some(first) = rows.next().transpose()? else { return Ok(()) };
    let mut language = Language::clone(&first);
    for other in rows {
        language.jars.extend_from_slice(&other?.jars);
    }
    source.language = language.into();
    Ok(())
}

fn remove_where(source: &mut Source, is_unwanted: impl Fn(&str, &str) -> bool) {
    source.files.retain(|name, bytes| {
        !name.ends_with(".java") || !is_unwanted(name, &String::from_utf8_lossy(bytes))
    });
    let files = &source.files;
    source.layout.compiled.iter_mut().for_each(|names| names.retain(|name| files.contains_key(name)));
}

pub fn with_tests(library: &Source, test: &UnitTest, files: &TestFiles) -> Result<Source> {
    let (mut source, texts) = (library.clone(), files.texts(".java")?);
    remove_where(&mut source, |name, _| texts.keys().any(|other| file_of(other) == file_of(name)));
    source.layout.compiled = Some(compiled_files(&source).into_iter().cloned().collect());
    for (name, text) in &texts {
        // In its package's folder, javac finds a helper if this test file needs it, and not otherwise.
        let path = package_of(text).replace('.', "/") + file_of(name);
        match *name == test.file {
            true => source.add_compiled(&path, text.as_bytes()),
            false => drop(source.files.insert(path, text.as_bytes().into())),
        }
    }
    let runner = match test.needs.iter().any(|row| row == "junit5") {
        true => include_str!("support/grade_junit5.java"),
        false => include_str!("support/grade_junit4.java"),
    };
    source.add_compiled("grade_junit.java", runner.as_bytes());
    source.add_compiled("grade_tests.java", include_bytes!("support/grade_tests.java"));
    (source.layout.is_library, source.layout.start, source.entry) = (false, None, Some("grade_tests".into()));
    let mut language = Language::clone(&source.language);
    if let Some((compile, lenient)) = language.compile.as_mut().zip(language.lenient_flags.as_ref()) {
        *compile += &format!(" {lenient}");
    }
    // Build tools run tests with assertions on.
    language.run = language.run.replace(" -cp ", " -ea -cp ");
    Ok(Source { language: language.into(), ..source })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inherited_and_nested_tests_are_listed_and_disabled_ones_are_not() {
        let base = "package p; import org.junit.jupiter.api.*; abstract class Base { @Test void shared() {} @Test void dropped() {} }";
        let own = "package p; class ATest extends Base { @Disabled @Test void dropped() {} /* @Test */ void helper() {}
            @org.junit.jupiter.api.Test void own() {} @Nested class Inner { @ParameterizedTest void each(int a) {} } }";
        let files = [("Base.java", base), ("ATest.java", own)];
        let files =
            TestFiles::from_iter(files.map(|(name, text)| (name.into(), text.as_bytes().to_vec().into())));
        let tests = list("ATest.java", &files).unwrap();
        assert_eq!(Vec::from_iter(tests.iter().map(|it| &*it.name)), ["own", "shared", "Inner.each"]);
        assert_eq!(tests[2].selector, ["p.ATest$Inner", "each"]);
        assert!(list("Base.java", &files).unwrap().is_empty());
    }
}
