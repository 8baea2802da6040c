//! Sorts what one file says into uses, declared names, calls between functions, and mentions.

use super::reach::{ALWAYS, Entry, LOOSE, MAIN, OWN_TESTS};
use super::{Use, UseKind, Written};
use crate::program::syntax::{
    Call, DefinitionKind, Grammar, ImportForm, Position, Syntax, TopStatement, UNKNOWN, Word, WordRole,
};
use crate::program::usage::Place;
use crate::program::usage::item::Name;

pub const LOOP_WORDS: [&str; 4] = ["for", "while", "do", "loop"];

pub struct FileUses<'a> {
    pub syntax: &'a Syntax<'a>,
    pub grammar: Grammar,
    pub file: &'a str,
    /// Gives the author's line for a row of the text, or `None` if the row is not compiled or comes from a
    /// library's macro.
    pub line_at: &'a dyn Fn(usize) -> Option<usize>,
    pub entry: Entry<'a>,
}

impl FileUses<'_> {
    pub fn add_to(&self, written: &mut Written) {
        for (at, definition) in self.syntax.definitions.iter().enumerate() {
            let name = definition.name.to_owned();
            match definition.kind {
                DefinitionKind::Macro => _ = written.functions.insert(name),
                _ if self.place(definition.position).is_none() => {}
                DefinitionKind::Function => {
                    written.calls.add(&format!("{UNKNOWN}{name}"), &self.function_id(at), false, None);
                    written.functions.insert(name);
                }
                DefinitionKind::Type | DefinitionKind::Module => _ = written.types.insert(name),
                DefinitionKind::Variable | DefinitionKind::Implementation => {}
            }
        }
        for import in &self.syntax.imports {
            if matches!(import.form, ImportForm::Module | ImportForm::SystemHeader)
                && !import.path.starts_with('.')
            {
                self.add_use(
                    written,
                    UseKind::Import,
                    import.path.trim_start_matches("node:"),
                    import.position,
                );
            }
        }
        for call in &self.syntax.calls {
            self.add_call(written, call);
        }
        for word in &self.syntax.words {
            self.add_word(written, word);
        }
    }

    fn place(&self, position: Position) -> Option<Place> {
        Some(Place { file: self.file.into(), line: (self.line_at)(position.row)? })
    }

    fn add_use(&self, written: &mut Written, kind: UseKind, name: &str, position: Position) {
        written.uses.extend(self.place(position).map(|place| Use {
            kind,
            name: name.to_owned().into(),
            place,
        }));
    }

    fn class_at(&self, position: Position) -> &str {
        self.syntax.owners(position).next().map_or("", |owner| owner.name)
    }

    /// A function's name in the call graph.
    fn function_id(&self, function: usize) -> String {
        let definition = &self.syntax.definitions[function];
        let is_nested = definition.position.function.is_some();
        format!("{}.{}", if is_nested { "" } else { self.class_at(definition.position) }, definition.name)
    }

    fn add_call(&self, written: &mut Written, call: &Call) {
        let (Some(place), Some((name, receiver))) = (self.place(call.position), call.parts.split_last())
        else {
            return;
        };
        if let Some(caller) = call.position.function.map(|function| self.function_id(function)) {
            // Only in Python and JavaScript does the name say which function is called. Elsewhere that
            // depends on types.
            let is_script = matches!(self.grammar, Grammar::Python | Grammar::JavaScript);
            let is_own_name = caller == format!("{}.{name}", self.class_at(call.position));
            let (callee, is_sure) = match receiver {
                [] if is_script => (format!(".{name}"), true),
                ["this" | "self"] if is_script && is_own_name => (caller.clone(), true),
                _ => (format!("{UNKNOWN}{name}"), false),
            };
            written.calls.add(&caller, &callee, is_sure, Some(place.clone()));
        }
        written.uses.push(Use {
            kind: UseKind::Call,
            name: Name(call.parts.iter().map(|&part| part.into()).collect()),
            place,
        });
    }

    fn add_word(&self, written: &mut Written, &Word { role, text, position, .. }: &Word) {
        let Some(place) = self.place(position) else { return };
        match role {
            WordRole::Construct => return self.add_use(written, UseKind::Construct, text, position),
            WordRole::Type => return self.add_use(written, UseKind::Type, text, position),
            WordRole::Keyword => {
                self.add_use(written, UseKind::Construct, text, position);
                if LOOP_WORDS.contains(&text) {
                    self.add_use(written, UseKind::Construct, "loop", position);
                }
            }
            WordRole::Binding | WordRole::Declaration => _ = written.variables.insert(text.into()),
            WordRole::Value => {
                self.add_use(written, UseKind::Value, text, position);
                if let Some(caller) = position.function {
                    written.calls.add(
                        &self.function_id(caller),
                        &format!(".{text}"),
                        false,
                        Some(place.clone()),
                    );
                }
            }
            WordRole::Other => {}
        }
        // Declaring a function's name, as a prototype does, is not a mention that could lead to a call.
        written.mentions.add(
            self.holder_of(position),
            if role == WordRole::Declaration { "" } else { text },
            place,
        );
    }

    /// The outermost plain function around a position, or the name that stands for code outside one.
    fn holder_of(&self, position: Position) -> &str {
        let function = position.outer_function.map(|function| &self.syntax.definitions[function]);
        // A method, an operator or a function with an owner may be called with no mention of its name.
        let plain = function.filter(|function| match self.grammar {
            Grammar::Java => function.is_static,
            Grammar::C => {
                function.position.owner.is_none()
                    && function.qualifier.is_none()
                    && !function.name.starts_with("operator")
            }
            _ => function.position.owner.is_none(),
        });
        match (position.statement, self.entry) {
            (TopStatement::OwnTest, _) => OWN_TESTS,
            (TopStatement::StartGuard, Entry::Function(_)) => MAIN,
            (TopStatement::Loose, Entry::Function(_)) => LOOSE,
            _ => plain.map_or(ALWAYS, |function| function.name),
        }
    }
}
