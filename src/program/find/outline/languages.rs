//! What starts a program in each language, and where that language looks for what a file imports.

use super::{Definition, Import, Lookup, Outline};
use crate::program::syntax::{self, Condition, DefinitionKind, ImportForm, Syntax, WordRole};
use std::collections::BTreeSet;
use std::path::Path;

const C_TEST_HEADERS: &str =
    "gtest gmock catch catch2 catch_amalgamated doctest cunit unity criterion cmocka acutest munit";
const JAVA_TEST_PACKAGES: [&str; 3] = ["org.junit", "junit.", "org.testng"];
const JAVASCRIPT_TEST_MODULES: [&str; 6] = ["node:test", "@jest/globals", "mocha", "chai", "vitest", "ava"];
/// Standard modules whose names people also give to their own files. An import of one of these finds a file
/// of the hand-in only in the importer's own folder.
const PYTHON_MODULES: &str = "abc array ast bisect calendar code collections copy csv datetime decimal enum fractions \
    functools heapq io itertools json logging math numbers operator os parser pathlib platform queue random re \
    select statistics string struct sys test threading time token turtle types typing unittest";

impl Outline {
    pub(super) fn fill_from_c(&mut self, syntax: &Syntax, text: &str) {
        for include in syntax.imports.iter().filter(|include| include.position.condition != Condition::Never)
        {
            let first_word = include.path.split(['/', '.']).next().unwrap_or_default().to_lowercase();
            self.uses_test_framework |= C_TEST_HEADERS.split(' ').any(|known| known == first_word)
                || include.path.starts_with("boost/test/");
            let is_own = include.form == ImportForm::Module;
            self.imports.push(Import::new(
                if is_own { Lookup::BesideThenSearchPath } else { Lookup::SearchPath },
                [include.path.clone()],
            ));
            if let Some((stem, _)) = include.path.rsplit_once('.').filter(|_| is_own) {
                self.likely_neighbours
                    .extend(["c", "cpp", "cc"].map(|extension| format!("{stem}.{extension}")));
            }
        }
        for definition in &syntax.definitions {
            self.add_if_linked(syntax, definition);
        }
        // Macros and mistakes can hide the definition of `main` from the grammar.
        let is_free_main = |word: &syntax::Word| {
            let (before, after) = (&text[..word.start], &text[word.start..]);
            let is_called = after
                .strip_prefix("main")
                .is_some_and(|rest| word.text == "main" && rest.trim_start().starts_with('('));
            is_called && !["::", ".", "->"].iter().any(|mark| before.trim_end().ends_with(mark))
        };
        self.starts |= syntax.has_errors && syntax.words.iter().any(is_free_main);
        self.uses.clone_from(&self.words);
    }

    /// Adds a definition of C or C++ if the linker sees it.
    fn add_if_linked(&mut self, syntax: &Syntax, definition: &syntax::Definition) {
        let (position, owners) = (definition.position, Vec::from_iter(syntax.owners(definition.position)));
        let is_in_class = owners.iter().any(|owner| owner.kind != DefinitionKind::Module);
        if position.is_in_body
            || is_in_class
            || definition.is_generic
            || position.condition == Condition::Never
        {
            return;
        }
        let (name, namespaces) = (
            definition.name.trim_start_matches('~').to_owned(),
            Vec::from_iter(owners.iter().map(|owner| owner.name)),
        );
        match definition.kind {
            DefinitionKind::Function
                if name == "main" && definition.qualifier.is_none() && namespaces.is_empty() =>
            {
                self.starts = true;
                self.stands_alone |= position.condition == Condition::Always;
            }
            _ if definition.is_static || namespaces.contains(&"") => {}
            DefinitionKind::Function if position.condition == Condition::Always => {
                let types =
                    Vec::from_iter(definition.parameters.iter().flatten().map(|parameter| &parameter.base));
                let signature =
                    format!("{namespaces:?}{:?}{}{types:?}", definition.qualifier, definition.name);
                self.defines.push(Definition { name, signature });
            }
            DefinitionKind::Function | DefinitionKind::Variable => {
                self.defines.push(Definition { name, signature: String::new() })
            }
            _ => {}
        }
    }

    pub(super) fn fill_from_java(&mut self, syntax: &Syntax) {
        // The JDK's classes and the file's own classes need not be looked for in other files.
        let (mut folders, mut not_wanted) = (vec![String::new()], BTreeSet::new());
        for syntax::Import { path, .. } in &syntax.imports {
            if path.starts_with("java.") || path.starts_with("javax.") {
                not_wanted.extend(path.rsplit('.').next());
                continue;
            }
            self.uses_test_framework |= JAVA_TEST_PACKAGES.iter().any(|package| path.starts_with(package));
            let (types, packages): (Vec<_>, Vec<_>) =
                path.split('.').partition(|part| part.starts_with(char::is_uppercase));
            self.uses.extend(types.into_iter().map(String::from));
            folders.push(packages.join("/") + "/");
        }
        for class in syntax.definitions.iter().filter(|definition| definition.kind == DefinitionKind::Type) {
            not_wanted.insert(class.name);
            let signature = format!("{}.{}", syntax.package.unwrap_or_default(), class.name);
            self.defines.extend(
                class.position.is_at_top().then(|| Definition { name: class.name.into(), signature }),
            );
        }
        let maybe_classes = syntax
            .words
            .iter()
            .filter(|word| word.role == WordRole::Type || word.is_name() && word.is_qualifier);
        self.uses.extend(maybe_classes.map(|word| word.text.into()));
        self.uses.retain(|name| !not_wanted.contains(name.as_str()));
        self.starts = syntax.functions().any(|method| method.name == "main")
            || syntax.has_errors && self.words.contains("main");
        let in_folder = |folder| self.uses.iter().map(move |name| format!("{folder}{name}.java"));
        self.likely_neighbours = folders.iter().flat_map(in_folder).collect();
    }

    pub(super) fn fill_from_javascript(&mut self, syntax: &Syntax) {
        let at_load =
            || syntax.calls.iter().filter(|call| call.position.is_at_top() && !call.is_construction);
        let calls = |name: &str| at_load().any(|call| call.parts == [name]);
        self.starts = syntax.has_errors || at_load().any(|call| call.parts != ["require"]);
        self.uses_test_framework =
            calls("describe") || calls("it") || calls("test") && self.words.contains("expect");
        for syntax::Import { path, .. } in &syntax.imports {
            self.uses_test_framework |= JAVASCRIPT_TEST_MODULES.contains(&&**path);
            if path.starts_with('.') {
                let endings = ["", ".js", ".cjs", ".json", "/index.js"];
                self.imports
                    .push(Import::new(Lookup::Beside, endings.map(|ending| format!("{path}{ending}"))));
            }
        }
    }

    pub(super) fn fill_from_python(&mut self, syntax: &Syntax) {
        self.starts = syntax.has_errors
            || syntax.calls.iter().any(|call| call.position.is_at_top() && !call.position.is_in_decorator);
        for syntax::Import { path, names, .. } in &syntax.imports {
            self.add_python_module(path);
            // In `from package import name`, the name may be a module too.
            let dot = if path.ends_with('.') { "" } else { "." };
            for name in names {
                self.add_python_module(&format!("{path}{dot}{name}"));
            }
        }
    }

    /// Adds the module, and each package above it.
    fn add_python_module(&mut self, module: &str) {
        let parts = Vec::from_iter(module.split('.').filter(|part| !part.is_empty()));
        let dots = module.len() - module.trim_start_matches('.').len();
        let top = parts.first().copied().unwrap_or_default();
        self.uses_test_framework |= dots == 0 && ["unittest", "pytest"].contains(&top);
        self.has_relative_import |= dots > 0;
        let is_standard = PYTHON_MODULES.split_whitespace().any(|known| known == top);
        let lookup = if dots > 0 || is_standard { Lookup::Beside } else { Lookup::SearchPath };
        for depth in 1..=parts.len() {
            let path = "../".repeat(dots.saturating_sub(1)) + &parts[..depth].join("/");
            self.imports.push(Import::new(lookup, [format!("{path}/__init__.py"), format!("{path}.py")]));
        }
    }

    pub(super) fn fill_from_rust(&mut self, syntax: &Syntax, file: &str) {
        let has_main =
            syntax.functions().any(|function| function.name == "main" && function.position.is_at_top());
        self.starts = has_main || syntax.has_errors && self.words.contains("main");
        let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        for syntax::Import { form, path, .. } in &syntax.imports {
            let paths = match form {
                ImportForm::File => vec![path.clone()],
                ImportForm::ChildModule => [format!("{stem}/{path}"), path.clone()]
                    .map(|place| [format!("{place}.rs"), format!("{place}/mod.rs")])
                    .concat(),
                ImportForm::Module | ImportForm::SystemHeader => continue,
            };
            self.imports.push(Import::new(Lookup::Beside, paths));
        }
    }
}
