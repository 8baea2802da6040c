//! What a program uses: its calls, imports and constructs. They are read from the syntax tree, so a
//! comment or a string is no use. Where the tree leaves doubt, the student has the benefit of it.

mod reading;

use super::language::Language;
use super::source::syntax::Grammar;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Copy, PartialEq)]
enum UseKind {
    Call,
    /// A name that is passed or assigned, which may be a function's.
    Value,
    Type,
    Import,
    /// A keyword, or a word such as `loop` for several.
    Construct,
}

#[derive(Debug)]
struct Use {
    kind: UseKind,
    /// With a dot between its parts, in every language.
    name: String,
    place: String,
}

/// A function's name, and how many parameters it has.
type Function = (String, usize);

#[derive(Debug)]
struct Call {
    caller: Function,
    callee: Function,
    /// It has no receiver that could be of another type.
    is_sure: bool,
    place: String,
}

#[derive(Debug, Default)]
pub struct Usage {
    uses: Vec<Use>,
    calls: Vec<Call>,
    /// The functions, macros and types that the program defines.
    defined: BTreeSet<String>,
    methods: BTreeSet<String>,
    variables: BTreeSet<String>,
    /// What each imported name stands for.
    aliases: BTreeMap<String, String>,
}

impl Usage {
    /// There is none for a language with no grammar here.
    pub fn of<'a>(language: &Language, files: impl Iterator<Item = (&'a str, &'a [u8])>) -> Option<Usage> {
        let (grammar, mut usage) = (Grammar::of(language)?, Usage::default());
        for (name, bytes) in files.filter(|(name, _)| {
            language.is_source(name) || language.is_companion(name) || !name.contains('.')
        }) {
            reading::read(&mut usage, grammar, name, &String::from_utf8_lossy(bytes));
        }
        Some(usage)
    }

    /// The file and line of a sure use. The program's own function of that name is none.
    pub fn forbidden_use(&self, item: &str) -> Option<&str> {
        match normalised(item).as_str() {
            "recursion" => self.recursive_call(true),
            item => {
                self.uses.iter().find(|it| self.is_use_of(it, item) && !self.is_own(it)).map(|it| &*it.place)
            }
        }
    }

    pub fn has(&self, item: &str) -> bool {
        match normalised(item).as_str() {
            "recursion" => self.recursive_call(false).is_some(),
            item => self.defined.contains(item) || self.uses.iter().any(|it| self.is_use_of(it, item)),
        }
    }

    fn is_use_of(&self, found: &Use, item: &str) -> bool {
        let (first, rest) = found.name.split_at(found.name.find('.').unwrap_or(found.name.len()));
        let full = self.aliases.get(first).map_or(found.name.clone(), |real| format!("{real}{rest}"));
        let [full, item] = [&*full, item].map(|it| format!(".{}.", it.strip_prefix("std.").unwrap_or(it)));
        match found.kind {
            UseKind::Construct => full == item,
            // `string.h` is not `string`.
            UseKind::Import if full.ends_with(".h.") => full.ends_with(&item),
            UseKind::Import => full.starts_with(&item) || full.ends_with(&item),
            _ => full.ends_with(&item),
        }
    }

    fn is_own(&self, found: &Use) -> bool {
        match (found.kind, found.name.rsplit_once('.')) {
            (UseKind::Import | UseKind::Construct, _) => false,
            (UseKind::Value, None) => {
                self.variables.contains(&found.name) || self.defined.contains(&found.name)
            }
            (_, None) => self.defined.contains(&found.name),
            (_, Some((receiver, name))) => {
                let first = receiver.split('.').next().unwrap_or_default();
                let is_library = first == "std"
                    || first == "java"
                    || first.starts_with(char::is_uppercase) && first != "Self";
                self.defined.contains(name) && self.defined.contains(first)
                    || self.methods.contains(name) && !is_library
            }
        }
    }

    /// A call from which its caller can be reached again.
    fn recursive_call(&self, must_be_sure: bool) -> Option<&str> {
        let key =
            |(name, parameters): &'_ Function| (name.clone(), if must_be_sure { *parameters } else { 0 });
        let calls = Vec::from_iter(self.calls.iter().filter(|call| call.is_sure || !must_be_sure));
        let mut callees: BTreeMap<Function, BTreeSet<Function>> = BTreeMap::new();
        for call in &calls {
            callees.entry(key(&call.caller)).or_default().insert(key(&call.callee));
        }
        let returns = |call: &&Call| {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![key(&call.callee)]);
            while let Some(function) = pending.pop() {
                if seen.insert(function.clone()) {
                    pending.extend(callees.get(&function).into_iter().flatten().cloned());
                }
            }
            seen.contains(&key(&call.caller))
        };
        calls.into_iter().find(returns).map(|call| &*call.place)
    }
}

/// `std::sort()`, `<string.h>` and `loops` are all understood.
fn normalised(name: &str) -> String {
    let name = name.trim().trim_end_matches("()").trim_matches(['<', '>', '"', '\'', '!']).replace("::", ".");
    if name == "loops" { "loop".into() } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Catalog;

    #[test]
    fn only_code_uses_a_thing() {
        let catalog = Catalog::load().unwrap();
        for (name, text, item, is_used) in [
            ("a.c", "int main() { qsort(a, 1, 2, f); }", "qsort", true),
            ("a.c", "/* qsort(a) */ char *s = \"qsort(\"; int my_qsort(void) { return 0; }", "qsort", false),
            ("a.c", "void qsort(int *a) {} int main() { qsort(0); }", "qsort", false),
            ("a.c", "#define SORT(a) qsort(a, 1, 2, f)\nint main() { SORT(0); }", "qsort", true),
            ("a.c", "#if 0\nint f() { qsort(0); }\n#endif", "qsort", false),
            ("a.c", "int main() { void (*f)() = qsort; }", "qsort", true),
            ("a.c", "#include <string.h>", "string.h", true),
            ("a.c", "#include <string.h>", "string", false),
            ("a.c", "int main() { a: goto a; }", "goto", true),
            (
                "a.c",
                "int g(int); int f(int n) { return g(n); } int g(int n) { return f(n); }",
                "recursion",
                true,
            ),
            ("a.cpp", "int main() { std::sort(a, b); }", "sort", true),
            ("a.cpp", "using namespace std; int main() { sort(a, b); }", "std::sort", true),
            ("a.cpp", "void sort(int *a) { std::sort(a, a + 1); }", "sort", true),
            ("a.cpp", "int main() { std::vector<int> a; }", "vector", true),
            (
                "a.cpp",
                "int f(int a) { return f(a, 0); } int f(int a, int b) { return a; }",
                "recursion",
                false,
            ),
            ("a.py", "def sort(a):\n    a.sort()\n", "sort", true),
            ("a.py", "sum = 0\nprint(sum)\nfor max in []: print(max)\n", "sum", false),
            ("a.py", "for i, max in []: print(max)\n", "max", false),
            ("a.py", "print(list(map(sorted, a)))", "sorted", true),
            ("a.py", "import numpy.linalg as la", "numpy", true),
            ("a.py", "from math import sqrt as root\nroot(2)", "math.sqrt", true),
            ("a.py", "import math as m\nm.sqrt(2)", "math.sqrt", true),
            ("a.py", "a = [i for i in b]", "loops", true),
            ("a.py", "class A:\n    def f(self, n):\n        return self.f(n - 1)\n", "recursion", true),
            ("A.java", "class A { void sort(int[] a) { java.util.Arrays.sort(a); } }", "Arrays.sort", true),
            ("A.java", "class A { void add(int a) { list.add(a); } }", "recursion", false),
            ("A.java", "class A { Object a = new ArrayList<>(); }", "ArrayList", true),
            ("a.rs", "impl A for B {}", "for", false),
            ("a.rs", "fn main() { println!(\"{}\", a.iter().max().unwrap()); }", "max", true),
            ("a.js", "const fs = require('fs'); a.sort((x, y) => x - y);", "sort", true),
            ("a.js", "const fs = require('fs');", "fs", true),
            ("a.js", "const f = n => f(n - 1);", "recursion", true),
        ] {
            let usage =
                Usage::of(&catalog.by_file_name(name).unwrap(), [(name, text.as_bytes())].into_iter())
                    .unwrap();
            assert_eq!(usage.forbidden_use(item).is_some(), is_used, "{item} in {text}");
        }
    }
}
