//! Reads a program, and strips it of what a copier would change: its own names, and code with no effect.

mod as_written;
mod lexer;
pub mod statements;
mod syntax;

use super::work::CodeFile;
use crate::program::Grammar;
use statements::{Role, Statement, Statements};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Functions that the language or its library calls, so they are in use even if the program never names them.
const CALLED_FOR_IT: &str = "main run call compare compareTo equals hashCode toString constructor cmp partial_cmp eq fmt next drop from default";

pub fn read<'a>(files: &[&'a Arc<CodeFile>]) -> Statements<'a> {
    let mut program = Statements::default();
    for (at, file) in (0..).zip(files) {
        program.file = at;
        match Grammar::of(&file.language) {
            Some(grammar) => syntax::read(grammar, &file.text, &mut program),
            None => lexer::read(
                file.language.source_extensions().next().unwrap_or_default(),
                &file.text,
                &mut program,
            ),
        }
        program.end_statement();
    }
    find_own_names(&mut program);
    program.list.iter_mut().for_each(shorten_assignment);
    drop_unread_variables(&mut program.list);
    mark_unused_functions(&mut program.list);
    program
}

fn find_own_names(program: &mut Statements) {
    let of_statements = program.list.iter_mut().flat_map(|statement| &mut statement.tokens);
    for token in of_statements.chain(&mut program.as_written) {
        token.role = match token.role {
            Role::Name | Role::Member if program.defined.contains(token.text) => Role::Defined,
            Role::Name if program.variables.contains(token.text) => Role::Variable,
            Role::Member if program.fields.contains(token.text) => Role::Variable,
            Role::Name | Role::Member => Role::Fixed,
            other => other,
        };
    }
}

/// `a = a + b` becomes `a += b`.
fn shorten_assignment(statement: &mut Statement) {
    let [target, equals, again, operator, _, ..] = &mut statement.tokens[..] else { return };
    let short = ["+=", "-=", "*=", "/=", "%="].into_iter().find(|compound| compound[..1] == *operator.text);
    if let Some(short) = short.filter(|_| equals.text == "=" && target.text == again.text) {
        equals.text = short;
        statement.tokens.drain(2..4);
    }
}

fn drop_unread_variables(statements: &mut Vec<Statement>) {
    let is_plain_assignment = |statement: &Statement| match &statement.tokens[..] {
        [target, operator, value @ ..] => {
            let has_call = value.iter().any(|token| {
                token.role != Role::Variable
                    && token.role != Role::Literal
                    && token.text.starts_with(char::is_alphabetic)
            });
            target.role == Role::Variable && ["=", "+=", "-=", "*="].contains(&operator.text) && !has_call
        }
        _ => false,
    };
    let reads = statements
        .iter()
        .flat_map(|statement| &statement.tokens[usize::from(is_plain_assignment(statement))..]);
    let read = HashSet::<&str>::from_iter(
        reads.filter(|token| token.role == Role::Variable).map(|token| token.text),
    );
    statements.retain(|statement| !is_plain_assignment(statement) || read.contains(statement.tokens[0].text));
}

fn mark_unused_functions(statements: &mut [Statement]) {
    let mut callees = HashMap::<Option<&str>, Vec<&str>>::new();
    for statement in statements.iter() {
        let named =
            statement.tokens.iter().filter(|token| token.role == Role::Defined).map(|token| token.text);
        callees.entry(statement.function).or_default().extend(named);
    }
    // Code with no `main` and no top-level call is a library, so all of its functions count as used.
    let is_function = |name: &&str| callees.contains_key(&Some(*name));
    if !is_function(&"main") && !callees.get(&None).is_some_and(|named| named.iter().any(is_function)) {
        return;
    }
    let is_start = |name: &str| {
        name.starts_with("__")
            || name.starts_with("operator")
            || CALLED_FOR_IT.split(' ').any(|called| called == name)
    };
    let mut pending = Vec::from_iter(callees.keys().copied().filter(|name| name.is_none_or(is_start)));
    let mut used = HashSet::new();
    while let Some(function) = pending.pop() {
        if used.insert(function) {
            pending.extend(callees.get(&function).into_iter().flatten().map(|name| Some(*name)));
        }
    }
    for statement in statements.iter_mut() {
        statement.is_unused = !used.contains(&statement.function);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Catalog;

    /// The used statements, with variables as `v` and own functions as `f`.
    fn normal(name: &str, text: &str) -> String {
        let language = Catalog::load(&Default::default()).unwrap().by_file_name(name).unwrap();
        let file = Arc::new(CodeFile { name: name.into(), language, text: text.into() });
        let show = |statement: &Statement| {
            let word = |token: &statements::Token<'_>| match token.role {
                Role::Variable => "v".to_owned(),
                Role::Defined => "f".into(),
                _ => token.text.into(),
            };
            Vec::from_iter(statement.tokens.iter().map(word)).join(" ")
        };
        Vec::from_iter(read(&[&file]).list.iter().filter(|statement| !statement.is_unused).map(show))
            .join("; ")
    }

    #[test]
    fn a_counting_loop_reads_the_same_in_every_form() {
        for (name, text) in [
            ("a.c", "void g(int n) { for (int i = 0; i < n; i++) show(i); }"),
            (
                "a.cpp",
                "void g(const int& n) { int i, spare = 4; i = 0; while (n > i) { show(i); /* next */ i = i + 1; } }",
            ),
            ("A.java", "class A { void g(int n) { for (int i = 0; n > i; ++i) { show(i); } } }"),
            ("a.js", "function g(n) { for (let i = 0; i < n; i++) show(i) }"),
            ("a.py", "def g(n):\n    '''Shows.'''\n    for i in range(n):\n        show(i)\n"),
            ("a.py", "def g(n: int = 3):\n    i = 0\n    while i < n:\n        show(i)\n        i += 1\n"),
            ("a.rs", "fn g(n: i32) { for i in 0..n { show(i); } }"),
            ("a.rs", "fn g(n: i32) { let mut i: i32 = 0; while i < n { show(i); i += 1; } }"),
        ] {
            assert_eq!(normal(name, text), "v = 0; while v < v; show v; v += 1", "{text}");
        }
    }

    #[test]
    fn an_equality_reads_the_same_either_way_round() {
        for test in ["c == -1 && t[c] != c", "-1 == c && c != t[c]"] {
            let text = format!("int g(int c, int *t) {{ return {test}; }}");
            assert_eq!(normal("a.c", &text), "return v == -1 && v [ v != v");
        }
    }

    #[test]
    fn own_names_go_and_those_of_a_library_stay() {
        let java = "class A { int size; static void never() { System.exit(1); } int twice() { return size * 2; }\n\
            public static void main(String[] length) { Math.abs(length.length + new A().twice()); } }";
        assert_eq!(normal("A.java", java), "return v * 2; Math abs v length + new f f");
        assert_eq!(
            normal("a.go", "total := 0 // start\nif total { fmt.Println(\"x\") }"),
            "v = 0; if v; v Println \"x\""
        );
    }

    #[test]
    fn a_library_that_declares_a_type_uses_all_its_functions() {
        let library = "typedef struct node { int key; } node;\nnode *top = (node *) 0;\nint key(void) { return top->key; }";
        assert!(normal("a.c", library).ends_with("return v f"));
    }

    #[test]
    fn deep_or_broken_code_is_read() {
        assert!(
            normal(
                "a.c",
                &format!("int main() {{ return {}1{}; }}", "(-".repeat(20_000), ")".repeat(20_000))
            )
            .starts_with("return - -")
        );
        assert!(normal("a.py", "def f(x:\n  return x +* 2 )").contains('2'));
    }
}
