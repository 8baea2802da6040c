//! Which function a driver calls, and what is added to the student's files. Nothing is compiled.

use super::{Dialect, OURS, choice, explain_rejection};
use crate::program::{Catalog, Source};
use crate::signature::{Signature, Type};

fn signature(parameters: &[&str], returns: &str) -> Signature {
    let parameter = |(at, kind): (usize, &&str)| (format!("p{at}"), Type::parse(kind).unwrap());
    let parameters = parameters.iter().enumerate().map(parameter).collect();
    Signature::function("count_above", parameters, Type::parse(returns).unwrap())
}

fn count_above() -> Signature {
    signature(&["int", "list[int]"], "int")
}

/// The function that would be called, as `Class.name`, or the message for the student.
fn chosen(file: &str, text: &str) -> Result<String, String> {
    let source = Source::scripted(file, text);
    match choice::choose(&source, &count_above(), Dialect::of(&source.language).unwrap()) {
        Ok(found) => Ok(found.owner.map_or(found.name.clone(), |class| format!("{class}.{}", found.name))),
        Err(mismatch) => Err(mismatch.message.to_string()),
    }
}

fn programs(file: &str, text: &str, signature: &Signature) -> Vec<Source> {
    let catalog = Catalog::load(&Default::default()).unwrap();
    let driven = Source::scripted(file, text).with_driver(signature, &catalog);
    driven.unwrap_or_else(|mismatch| panic!("{file}: {}\n{text}", mismatch.message))
}

fn text_of(source: &Source, file: &str) -> String {
    String::from_utf8(source.files[file].to_vec()).unwrap()
}

#[test]
fn every_starter_file_fits_its_own_signature() {
    let signatures = [
        count_above(),
        signature(&[], "bool"),
        signature(&["str", "float"], "list[str]"),
        signature(&["list[list[long]]"], "list[list[int]]"),
        signature(&["list[ListNode]", "optional[int]"], "TreeNode"),
        signature(&["list[char]", "char"], "None"),
        Signature::class(
            "Tally",
            count_above().parameters,
            vec![count_above(), Signature::function("clear", Vec::new(), Type::None)],
        ),
    ];
    for signature in &signatures {
        for (dialect, _) in Dialect::ALL {
            let (file, text) = dialect.starter(signature).unwrap();
            assert!(!programs(&file, &text, signature).is_empty());
        }
    }
    assert_eq!(Dialect::C.starter(&signature(&["tuple[int, str]"], "int")), None);
}

#[test]
fn a_name_may_follow_its_languages_custom() {
    for (file, text, function) in [
        ("a.py", "class Solution:\n  def countAbove(self, k, v): pass", "Solution.countAbove"),
        ("a.js", "const countAbove = (k, v) => 0;", "countAbove"),
        ("a.cpp", "int countAbove(int k, const std::vector<int> &v) { return 0; }", "countAbove"),
        (
            "A.java",
            "package hw; class A { class B { int countAbove(int k, int[] v) {} } }",
            "hw.A$B.countAbove",
        ),
    ] {
        assert_eq!(chosen(file, text).as_deref(), Ok(function));
    }
    let message = chosen("a.py", "def countAbove(k, v): pass").unwrap_err();
    assert!(
        message.contains("only `countAbove`") && message.contains("def count_above(p0: int"),
        "{message}"
    );
}

#[test]
fn a_function_that_surely_differs_is_refused_with_what_was_expected() {
    for (file, text) in [
        ("a.py", "def count_above(k): pass"),
        ("a.rs", "fn count_above(k: i32, v: Vec<i32>) -> String { todo!() }"),
        ("a.cpp", "void count_above(int k, std::vector<int> v) {}"),
        ("a.c", "int count_above(int k, int *v) { return 0; }"),
        ("A.java", "class A { int countAbove(int k, int[][] v) {} }"),
    ] {
        let message = chosen(file, text).unwrap_err();
        assert!(
            message.contains("does not have the expected parameters") && message.contains("Expected: "),
            "{text}"
        );
    }
    assert!(chosen("a.py", "def count_above(k, v, debug=False): pass").is_ok());
    assert!(chosen("a.cpp", "Count count_above(Limit k, Values v) { return 0; }").is_ok());
}

#[test]
fn a_nested_function_is_not_the_one_asked_for() {
    assert!(
        chosen("a.py", "def outer():\n  def count_above(k, v): pass").unwrap_err().contains("only `outer`")
    );
}

#[test]
fn in_c_a_size_may_come_before_its_array_or_after_it() {
    let (array, size) = ("grade_pointer(grade_argument1)", "grade_arguments->items[1].size");
    for (parameters, arguments) in [
        ("int *v, int n", format!("{array}, {size})")),
        ("int n, const int v[]", format!("{size}, {array})")),
    ] {
        let text = format!("int count_above(int k, {parameters}) {{ return 0; }}");
        let call = text_of(&programs("a.c", &text, &count_above())[0], &format!("{OURS}_call.h"));
        assert!(call.contains(&arguments), "{call}");
    }
}

#[test]
fn the_file_is_first_tried_as_it_is_and_only_then_with_what_online_judges_supply() {
    let text = "int count_above(int k, vector<int> v) { return 0; }";
    let tries = programs("a.cpp", text, &count_above());
    let supplies = |source: &Source| text_of(source, &format!("{OURS}.cpp")).contains("bits/stdc++.h");
    assert_eq!(Vec::from_iter(tries.iter().map(supplies)), [false, true]);
    assert!(tries.iter().all(|source| text_of(source, "a.cpp") == text));

    let text = "class Solution {\n int countAbove(int k, List<Integer> v) {}\n}";
    let tries = programs("Solution.java", text, &count_above());
    assert_eq!(text_of(&tries[0], "Solution.java"), text);
    let supplied = text_of(&tries[1], "Solution.java");
    assert!(supplied.contains("java.util.*") && supplied.lines().count() == text.lines().count());
}

#[test]
fn a_rust_file_keeps_its_lines_and_gives_up_its_main() {
    let text = "fn main() {}\nfn count_above(k: i32, v: Vec<i32>) -> i32 { 0 }\n";
    let driven = text_of(&programs("a.rs", text, &count_above())[0], "a.rs");
    assert!(driven.starts_with(&text.replace("fn main", "fn _main")));
    assert_eq!(driven.matches("fn main(").count(), 1);
}

#[test]
fn only_an_error_in_the_driver_is_explained_by_the_signature() {
    let source = Source::scripted("a.cpp", "");
    let explained = |said: String| explain_rejection(&count_above(), &source, said.into()).to_string();
    assert_eq!(explained(format!("In file included from {OURS}.cpp:1:\na.cpp:3: error")), "a.cpp:3: error");
    assert!(
        explained(format!("{OURS}_call.h:4: error"))
            .starts_with("Expected: int count_above(int p0, vector<int> p1)")
    );
}
