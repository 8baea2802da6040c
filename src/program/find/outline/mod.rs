//! What one source file says of itself: whether it starts a program, and what it refers to.
//! Comments and strings never count.

mod languages;
mod other;

use crate::program::language::Language;
use crate::program::syntax::{Grammar, Syntax};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const INPUT_WORDS: &str = "scanf cin getchar fgets gets getline fscanf input raw_input stdin Scanner \
    BufferedReader readline readFileSync read_line ReadLine readLine";

/// Less certain signs that a program reads its input, such as `open(0)`.
const OTHER_INPUT_WORDS: &str = "open fileinput read fread getc fgetc getchar_unlocked scanf_s ifstream wcin \
    InputStreamReader StreamTokenizer DataInputStream console Console process argv exec eval";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// The file has a main function, or statements that run when it is loaded.
    pub starts: bool,
    /// No other file can use this file's definitions, since two main functions do not link.
    pub stands_alone: bool,
    pub imports: Vec<Import>,
    pub defines: Vec<Definition>,
    /// Names that another file may define.
    pub uses: BTreeSet<String>,
    /// Nearby files that may define the names in `uses`.
    pub likely_neighbours: Vec<String>,
    pub uses_test_framework: bool,
    /// A Python file that imports from its own package must be run as a module.
    pub has_relative_import: bool,
    /// All the identifiers in the file.
    words: BTreeSet<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Definition {
    pub name: String,
    /// Two files that define the same signature cannot be built together. The signature is empty if it is not
    /// known whether two definitions would clash.
    pub signature: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Import {
    /// The paths that the imported file may have, the preferred one first.
    pub paths: Vec<String>,
    pub lookup: Lookup,
}

/// Where the language looks for an imported file.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Lookup {
    Beside,
    BesideThenSearchPath,
    SearchPath,
}

impl Import {
    fn new(lookup: Lookup, paths: impl IntoIterator<Item = String>) -> Import {
        Import { paths: paths.into_iter().collect(), lookup }
    }
}

impl Outline {
    pub fn of(language: &Language, name: &str, text: &str) -> Outline {
        let Some((grammar, syntax)) =
            Grammar::of(language).and_then(|grammar| Some((grammar, Syntax::read(grammar, text)?)))
        else {
            return other::outline(language, text);
        };
        let names = syntax.words.iter().filter(|word| word.is_name() || word.text == "assert");
        let mut outline =
            Outline { words: names.map(|word| word.text.into()).collect(), ..Outline::default() };
        match grammar {
            Grammar::C => outline.fill_from_c(&syntax, text),
            Grammar::Java => outline.fill_from_java(&syntax),
            Grammar::JavaScript => outline.fill_from_javascript(&syntax),
            Grammar::Python => outline.fill_from_python(&syntax),
            Grammar::Rust => outline.fill_from_rust(&syntax, name),
        }
        outline
    }

    pub fn reads_input(&self) -> bool {
        INPUT_WORDS.split_whitespace().any(|word| self.words.contains(word))
    }

    pub fn may_read_input(&self) -> bool {
        self.reads_input() || OTHER_INPUT_WORDS.split_whitespace().any(|word| self.words.contains(word))
    }

    pub fn asserts(&self) -> bool {
        self.words.iter().any(|word| word.to_lowercase().starts_with("assert"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Catalog;

    #[test]
    fn only_code_starts_a_program() {
        let catalog = Catalog::load(&Default::default()).unwrap();
        for (name, text, starts) in [
            ("a.c", "main() { return 0; }", true),
            ("a.cpp", "#define int long long\nsigned main() {}", true),
            ("a.cpp", "auto main() -> int { if ( }", true),
            ("a.c", "/* int main() {} */ char *s = \"main(\"; int domain(void) { return end.x; }", false),
            ("a.c", "#if 0\nint main() {}\n#endif", false),
            ("a.cpp", "struct Game { int main(); };\nint Game::main() { return 0; }", false),
            ("A.java", "class A { public static void main(String... a) {} }", true),
            ("A.java", "class A { /* void main() */ int x() { return end.x; } }", false),
            ("a.py", "import sys\nLIMIT = 5\ndef main():\n    print(1)\n", false),
            ("a.py", "def main(): pass\nif __name__ == '__main__':\n    main()\n", true),
            ("a.js", "const fs = require('fs'); module.exports = { f: () => g() };", false),
            ("a.js", "console.log(1)", true),
            ("a.rs", "// fn main() {}\nmod a { fn main() {} }", false),
            ("a.rs", "fn main() {}", true),
            ("a.go", "package main\n// func main() {}\n", false),
            ("a.pas", "unit U; interface implementation end.", false),
            ("a.pas", "{ unit U; } begin writeln(1) end.", true),
        ] {
            let language = catalog.by_file_name(name).unwrap();
            assert_eq!(Outline::of(&language, name, text).starts, starts, "{text}");
        }
    }
}
