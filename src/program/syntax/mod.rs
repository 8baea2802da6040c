//! The one reader of what a source defines, calls and imports. Finding a program, calling a function and
//! checking what a program uses all start from a `Syntax`. Comments and strings never count.

mod calls;
mod definitions;
mod grammar;
mod imports;
mod reader;
#[cfg(test)]
mod tests;

pub use grammar::{Grammar, nodes, parse_plain_c};

use std::ops::Range;

/// Stands for a part of a dotted name that is some other expression, such as the `f()` in `f().g`.
pub const UNKNOWN: &str = "?";

/// What one source file defines, calls, imports and names. Each list is in source order.
#[derive(Default)]
pub struct Syntax<'a> {
    pub definitions: Vec<Definition<'a>>,
    pub calls: Vec<Call<'a>>,
    pub imports: Vec<Import<'a>>,
    pub words: Vec<Word<'a>>,
    /// The package of a Java file.
    pub package: Option<&'a str>,
    /// The grammar could not make sense of all of the text, so something may be missing here.
    pub has_errors: bool,
}

/// Where something stands in its file. Each number but `row` is an index into `Syntax::definitions`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Position {
    /// The line, counted from 0.
    pub row: usize,
    /// The innermost and the outermost named function around the position.
    pub function: Option<usize>,
    pub outer_function: Option<usize>,
    /// The innermost type, `impl` block or module around the position.
    pub owner: Option<usize>,
    /// The code is inside a function, named or not, so it does not run when the file is loaded.
    pub is_in_body: bool,
    pub is_in_decorator: bool,
    pub statement: TopStatement,
    pub condition: Condition,
}

/// The kind of top-level statement that a position lies in.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum TopStatement {
    #[default]
    Definition,
    /// A script's call, loop or branch.
    Loose,
    /// Code that runs only when the file is the main program, as under `if __name__ == "__main__":`.
    StartGuard,
    /// The author's own test, marked `#[test]` or `#[cfg(test)]`.
    OwnTest,
}

/// Whether C's preprocessor keeps a line, as far as the `#if`s around the line show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    #[default]
    Always,
    Sometimes,
    /// Under `#if 0`.
    Never,
}

#[derive(Debug, Clone, Default)]
pub struct Definition<'a> {
    pub kind: DefinitionKind,
    /// The name, which is empty for an anonymous C++ namespace.
    pub name: &'a str,
    pub name_range: Range<usize>,
    /// The bytes of the whole definition.
    pub range: Range<usize>,
    /// The prefix of the name, such as `Game` in `Game::play`, or `Solution.prototype` in an assignment.
    pub qualifier: Option<&'a str>,
    pub position: Position,
    /// The parameters, without a method's receiver. `None` if they are not known, or if the function takes
    /// any number of arguments.
    pub parameters: Option<Vec<Declared>>,
    pub returns: Declared,
    pub takes_self: bool,
    /// A C++ template.
    pub is_generic: bool,
    /// In C and C++, the linker does not see the definition. In Java, the method belongs to its class and
    /// needs no object.
    pub is_static: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum DefinitionKind {
    #[default]
    Function,
    Macro,
    /// A name that is given a value outside every function. In a script, that value may be a function.
    Variable,
    Type,
    /// A Rust `impl` block, by the name of its type.
    Implementation,
    /// A Rust module or a C++ namespace.
    Module,
}

/// A parameter or a result, with its type as the source declares it.
#[derive(Debug, Clone, Default)]
pub struct Declared {
    /// A parameter's name.
    pub name: String,
    /// The type that Python's annotation gives, which nothing enforces.
    pub annotation: String,
    /// The type's name. It is empty if no type is written, or if the language does not enforce written types.
    pub base: String,
    /// In C and C++, how many `*` and `[]` stand beside the name.
    pub pointers: usize,
    pub has_default: bool,
}

pub struct Call<'a> {
    /// The last parts of the callee's name, such as `os`, `path`, `join`.
    pub parts: Vec<&'a str>,
    /// The call is written with `new`.
    pub is_construction: bool,
    pub position: Position,
}

pub struct Import<'a> {
    pub form: ImportForm,
    /// A module's name or a file's path, with no quotes.
    pub path: String,
    /// What Python's `from … import` takes from the module.
    pub names: Vec<&'a str>,
    pub position: Position,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ImportForm {
    /// An import, a `require`, a `use`, or an `#include` with quotes.
    Module,
    /// An `#include` with angle brackets.
    SystemHeader,
    /// Rust's `mod name;`.
    ChildModule,
    /// Rust's `include!` or `#[path]`.
    File,
}

pub struct Word<'a> {
    pub role: WordRole,
    pub text: &'a str,
    /// The word's byte offset in the source.
    pub start: usize,
    /// The word stands before `.` or `::`, or after `@`, outside an import. In Java it may then name a class.
    pub is_qualifier: bool,
    pub position: Position,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WordRole {
    Keyword,
    /// A built-in type, or our word for a form with no keyword of its own: `lambda` or `comprehension`.
    Construct,
    Type,
    /// A variable or a parameter is given this name here.
    Binding,
    /// A function's name in a C declarator, or a variable's name in a Java or JavaScript declarator.
    Declaration,
    /// The name is passed or assigned, so it may be a function's.
    Value,
    Other,
}

impl<'a> Syntax<'a> {
    /// The types, `impl` blocks and modules around a position, from the innermost.
    pub fn owners(&self, position: Position) -> impl Iterator<Item = &Definition<'a>> {
        let definition = |place: Option<usize>| place.map(|place| &self.definitions[place]);
        std::iter::successors(definition(position.owner), move |owner| definition(owner.position.owner))
    }

    pub fn functions(&self) -> impl Iterator<Item = &Definition<'a>> {
        self.definitions.iter().filter(|definition| definition.kind == DefinitionKind::Function)
    }

    pub fn has_keyword(&self, keyword: &str) -> bool {
        self.words.iter().any(|word| word.role == WordRole::Keyword && word.text == keyword)
    }
}

impl Position {
    /// Whether the position is outside every function, type and module.
    pub fn is_at_top(&self) -> bool {
        !self.is_in_body && self.owner.is_none()
    }
}

impl Word<'_> {
    pub fn is_name(&self) -> bool {
        !matches!(self.role, WordRole::Keyword | WordRole::Construct)
    }
}
