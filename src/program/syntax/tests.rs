//! What the reader finds in each language.

use super::{Definition, Grammar, Syntax};

fn read(grammar: Grammar, text: &str) -> [String; 3] {
    let syntax = Syntax::read(grammar, text).unwrap();
    let definition = |definition: &Definition| {
        let owner =
            definition.qualifier.or(syntax.owners(definition.position).next().map(|owner| owner.name));
        let count = definition.parameters.as_ref().map(|parameters| format!("/{}", parameters.len()));
        format!(
            "{}{}{}",
            owner.map_or(String::new(), |owner| format!("{owner}.")),
            definition.name,
            count.unwrap_or_default()
        )
    };
    let lists: [Vec<String>; 3] = [
        syntax.functions().map(definition).collect(),
        syntax.calls.iter().map(|call| call.parts.join(".")).collect(),
        syntax.imports.iter().map(|import| import.path.clone()).collect(),
    ];
    lists.map(|list| list.join(" "))
}

#[test]
fn functions_calls_and_imports_are_found_outside_comments_and_strings() {
    for (grammar, text, found) in [
        (
            Grammar::C,
            "#include <set>\n#include \"a.h\"\nint f(void); /* g() */ int A::m(int *a, int n) { return std::max(f(), v.size()); }",
            ["A.m/2", "std.max f v.size", "set a.h"],
        ),
        (
            Grammar::Java,
            "import java.util.*; class A { static int f(int[] a) { return Math.abs(g(\"h()\")); } }",
            ["A.f/1", "Math.abs g", "java.util"],
        ),
        (
            Grammar::JavaScript,
            "const fs = require('fs'); import x from './b.js'; exports.f = (a, b = 1) => g().h(); class S { m(...all) {} }",
            ["exports.f/2 S.m", "require ?.h g", "fs ./b.js"],
        ),
        (
            Grammar::Python,
            "import os, a.b as c\nfrom . import d\nclass S:\n  def m(self, x): os.path.join(x)  # f()\ndef g(*all): pass",
            ["S.m/1 g", "os.path.join", "os a.b ."],
        ),
        (
            Grammar::Rust,
            "use std::{fs, io}; mod a; impl S { fn m(&self, x: u8) { println!(\"{}\", f(x)); } }",
            ["S.m/1", "println f", "std::fs std::io a"],
        ),
    ] {
        assert_eq!(read(grammar, text), found.map(String::from), "{text}");
    }
}
