//! Problems that ask for a function.

use crate::support::*;
use serde_json::json;

/// Holds `sum/`, which asks for `f`.
fn asking_for(parameters: &str, returns: &str, tests: &[(&str, &str)]) -> Place {
    let place = Place::new();
    place.write(
        "sum/problem.toml",
        format!("[function]\nname = 'f'\nparameters = {{ {parameters} }}\nreturns = '{returns}'\n"),
    );
    for (at, (arguments, result)) in tests.iter().enumerate() {
        place.test(&format!("sum/tests/{at}"), arguments, result);
    }
    place
}

#[test]
fn a_function_may_be_free_or_a_method_and_its_own_main_and_printing_do_not_count() {
    let place = Place::with_template("function");
    for (language, file, source) in [
        (
            "python3",
            "my work.py",
            "def count_above(limit, values):\n    print('debug')\n    return len([v for v in values if v > limit])\nprint(count_above(1, [2]))\nif __name__ == '__main__':\n    input()\n",
        ),
        (
            "python3",
            "method.py",
            "class Solution:\n    def countAbove(self, limit: int, values: List[int]) -> int:\n        return sum(v > limit for v in values)\n",
        ),
        (
            "c",
            "a.c",
            "#include <stdio.h>\nint count_above(int limit, const int *values, int n) { int c = 0; puts(\"x\"); while (n--) c += values[n] > limit; return c; }\nint main(void) { return 3; }",
        ),
        (
            "cpp",
            "a.cpp",
            "class Solution { public: int countAbove(int limit, vector<int>& values) { int c = 0; for (int v : values) c += v > limit; return c; } };",
        ),
        (
            "cpp",
            "b.cpp",
            "#include <vector>\nlong long count_above(long long limit, std::vector<long long> values) { int c = 0; for (auto v : values) c += v > limit; return c; }\nint main() { return 3; }",
        ),
        (
            "java",
            "Hw.java",
            "class Solution { public int countAbove(int limit, List<Integer> values) { return (int) values.stream().filter(v -> v > limit).count(); } }",
        ),
        (
            "java",
            "Own.java",
            "public class Own { static int count_above(int limit, int[] values) { int c = 0; for (int v : values) if (v > limit) c++; return c; } public static void main(String[] a) { System.exit(3); } }",
        ),
        (
            "rust",
            "a.rs",
            "impl Solution { pub fn count_above(limit: i32, values: Vec<i32>) -> i32 { values.iter().filter(|&&v| v > limit).count() as i32 } }",
        ),
        (
            "rust",
            "b.rs",
            "fn count_above(limit: i64, values: &[i64]) -> usize { println!(\"x\"); values.iter().filter(|&&v| v > limit).count() }\nfn main() { panic!() }",
        ),
        (
            "javascript",
            "a.js",
            "const countAbove = (limit, values) => values.filter((v) => v > limit).length;\nconsole.log(countAbove(1, [2]));",
        ),
    ] {
        if has(language) {
            assert_verdict(&place.judge(file, source, "sum"), "AC");
        }
    }
}

#[test]
fn nested_lists_strings_floats_and_booleans_reach_every_language() {
    let tests = [
        (r#"[[["a \"b\"", "é\n한"], []], 0.1, true]"#, r#"["a \"b\"", "é\n한"]"#),
        ("[[[]], -2e3, false]", "[]"),
    ];
    let place = asking_for("rows = 'list[list[str]]', x = 'float', first = 'bool'", "list[str]", &tests);
    for (language, file, source) in [
        ("python3", "a.py", "def f(rows, x, first):\n    return rows[0] if first == (x > 0) else ['no']\n"),
        ("javascript", "a.js", "function f(rows, x, first) { return first === x > 0 ? rows[0] : ['no']; }"),
        (
            "java",
            "A.java",
            "class A { String[] f(String[][] rows, double x, boolean first) { return first == x > 0 ? rows[0] : null; } }",
        ),
        (
            "rust",
            "a.rs",
            "fn f(rows: Vec<Vec<String>>, x: f64, first: bool) -> Vec<String> { assert_eq!(first, x > 0.0); rows[0].clone() }",
        ),
        (
            "cpp",
            "a.cpp",
            "#include <string>\n#include <vector>\nusing namespace std;\nvector<string> f(vector<vector<string>> rows, double x, bool first) { return rows.at(first != (x > 0) ? 9 : 0); }",
        ),
        (
            "c",
            "a.c",
            "#include <stdbool.h>\nchar **f(char ***rows, int rowsSize, int *rowsColSize, double x, bool first, int *returnSize) { *returnSize = first == (x > 0) ? rowsColSize[0] : 0; return rows[0]; }",
        ),
    ] {
        if has(language) {
            assert_verdict(&place.judge(file, source, "sum"), "AC");
        }
    }
}

#[test]
fn a_float_has_a_tolerance() {
    needs!("python3");
    let place = asking_for("x = 'float'", "float", &[("[1]", "0.3333333333")]);
    assert_verdict(&place.judge("a.py", "def f(x): return x / 3", "sum"), "AC");
    assert_verdict(&place.judge("a.py", "def f(x): return 0.33", "sum"), "WA");
}

#[test]
fn a_failure_shows_the_call_and_a_wrong_signature_what_was_expected() {
    needs!("python3", "c");
    let place = Place::with_template("function");
    let judge = |file: &str, source: &str| place.write(file, source).grade(&format!("{file} --problem sum"));
    judge("a.py", "def count_above(limit, values): return 0")
        .exits(1)
        .prints("count_above(2, [1, 3]) returned 0, expected 1");
    judge("a.py", "def count_above(limit, values): print(1)").exits(1).prints("return it instead");
    judge("a.py", "def count_above(limit, values): exit(0)").exits(1).prints("before the function returned");
    judge("a.py", "def count_over(limit, values): return 1")
        .exits(1)
        .prints("def count_above(limit")
        .prints("count_over");
    judge("a.py", "def count_above(values): return 1").exits(1).prints("def count_above(limit");
    judge("a.c", "int count_above(char *text) { return 1; }").exits(1).prints("int count_above(int limit");
}

#[test]
fn starter_code_compiles_in_each_language() {
    let place = Place::with_template("function");
    let shown = place.grade("show sum --json").json();
    let starters = shown["starter_code"].as_array().unwrap();
    assert_eq!(starters.len(), 6);
    for starter in starters.iter().filter(|starter| has(starter["language"].as_str().unwrap())) {
        let [language, file, code] = ["language", "file", "code"].map(|key| starter[key].as_str().unwrap());
        assert_eq!(place.grade(&format!("show sum --starter {language}")).stdout, code);
        let judgement = place.judge(file, code, "sum");
        assert!(["WA", "RE"].map(|verdict| json!(verdict)).contains(&judgement["verdict"]), "{judgement:#}");
    }
    place.grade("show sum").prints("count_above(2, [1, 3]) → 1");
}

#[test]
fn hunt_and_mutate_work_from_the_signature() {
    needs!("python3");
    let place = Place::with_template("function");
    place
        .write("a.py", "def count_above(limit, values):\n    return len({v for v in values if v > limit})\n");
    place.grade("hunt a.py --problem sum").exits(1).prints("returned 1, expected 2");
    std::fs::remove_dir_all(place.path("sum/tests/secret")).unwrap();
    place.grade("mutate sum").exits(1).prints("count_above(");

    let place = asking_for("word = 'str'", "int", &[(r#"["abc"]"#, "3"), (r#"["a"]"#, "1")]);
    place
        .write("sum/reference.py", "def f(word): return len(word)")
        .write("a.py", "def f(word): return len(set(word))");
    place.grade("hunt a.py --problem sum").exits(1).prints("returned 1, expected 2");
}

#[test]
fn a_class_of_functions_is_marked_and_secret_arguments_stay_out_of_feedback() {
    needs!("python3");
    let place = Place::with_template("function");
    place.write("sum/tests/secret/marked.in", "[7, [8, -8, 8, -8, 7, 7]]");
    place.write("class/kim/notes.py", "x = 1").write("class/kim/work.py", place.read("sum/reference.py"));
    place.write(
        "class/lee/hw.py",
        "def count_above(limit, values):\n    print(values)\n    return sum(v >= limit for v in values)\n",
    );
    assert_eq!(marks(&graded(&place, "class")), "kim=100 lee=25");
    assert!(!place.read("results/feedback/lee.html").contains("8, -8"));
}

#[test]
fn a_test_that_does_not_fit_the_signature_is_named() {
    needs!("python3");
    let place = asking_for("x = 'int'", "int", &[(r#"["one"]"#, "1")]);
    place.write("a.py", "def f(x): return 1").grade("a.py --problem sum").exits(2).tells("0.in").tells("`x`");
}

#[test]
fn a_file_is_taken_as_it_is_and_gets_the_usual_headers_only_if_it_needs_them() {
    let place = asking_for("values = 'list[int]'", "int", &[("[[1, 2, 3]]", "6")]);
    place.append("sum/problem.toml", "[build.rust]\nflags = '-D warnings'");
    let retrying =
        "while True:\n    try:\n        n = int(input('n? '))\n        break\n    except:\n        pass\n";
    for (language, file, source) in [
        (
            "c",
            "own_bool.c",
            "typedef enum { false, true } bool;\nint f(int *v, int new) { int s = 0; while (new) s += v[--new]; return s; }",
        ),
        ("c", "undeclared.c", "int f(int *v, int n) { return v[0] + v[1] + (int) atof(\"3.5\") + n - 3; }"),
        (
            "cpp",
            "template.cpp",
            "#include <vector>\ntemplate <class T> T f(const std::vector<T> &v) { T s = 0; for (T x : v) s += x; return s; }",
        ),
        (
            "cpp",
            "some_headers.cpp",
            "#include <vector>\nint f(vector<int> v) { return accumulate(v.begin(), v.end(), 0); }",
        ),
        (
            "java",
            "Solution.java",
            "import java.io.*;\nclass Solution { int f(List<Integer> v) { return v.stream().mapToInt(x -> x).sum(); } }",
        ),
        (
            "rust",
            "shows.rs",
            "fn f(v: &[i64]) -> i64 { v.iter().sum() }\nfn show(n: i64) { println!(\"{n}\"); }\nfn main() { show(f(&[2])); }",
        ),
        ("javascript", "exported.js", "export const f = (v) => v.reduce((a, b) => a + b, 0);"),
        (
            "javascript",
            "imports.js",
            "import fs from 'fs';\nfunction f(v) { return v[0] + v[1] + v[2]; }\nJSON.parse(fs.readFileSync(0, 'utf8'));",
        ),
        ("python3", "asks.py", &format!("{retrying}def f(v): return sum(v)\n{retrying}print(f([n]))")),
        ("python3", "table.py", "def f(v): return SIX if v else 6\nSIX = f([])"),
        (
            "python3",
            "fraction.py",
            "from fractions import Fraction\ndef f(v): return Fraction(2 * sum(v), 2)",
        ),
        (
            "python3",
            "usual.py",
            "class Solution:\n    def f(self, v: List[int]) -> int:\n        return reduce(operator.add, v, pow(0, 1, 5))",
        ),
    ] {
        if has(language) {
            assert_verdict(&place.judge(file, source, "sum"), "AC");
        }
    }
    let mistaken = place.judge("a.cpp", "int f(vector<int> v) {\n  return v.sise();\n}", "sum");
    let said = mistaken["message"].as_str().unwrap();
    assert!(said.contains("a.cpp:2:") && !said.contains("was not declared"), "{said}");
}

#[test]
fn javascript_gets_large_integers_exactly_and_its_crash_is_its_own() {
    needs!("javascript");
    let place = asking_for(
        "n = 'long'",
        "long",
        &[("[9007199254740995]", "9007199254740995"), ("[1152921504606846976]", "1152921504606846976")],
    );
    assert_verdict(&place.judge("a.js", "const f = (n) => n;", "sum"), "AC");
    assert_has(
        &place.judge("a.js", "function f(n) { throw new TypeError('later'); }", "sum"),
        json!({"verdict": "RE", "reason": "TypeError"}),
    );
}

#[test]
fn a_class_with_nodes_characters_and_optional_values_is_driven_in_every_language() {
    let place = Place::new();
    let manifest = "[function]\nname = 'Shelf'\nparameters = { root = 'TreeNode' }\n[function.methods]\n\
        keep = { parameters = { head = 'ListNode' } }\nrest = { returns = 'ListNode' }\nleft = { returns = 'TreeNode' }\n\
        either = { parameters = { limit = 'optional[int]', mark = 'char' }, returns = 'optional[char]' }\n";
    let calls = r#"[["Shelf", "keep", "rest", "left", "either", "either", "keep", "rest"],
        [[[1, 2, 3, null, 4]], [[5, 6, 7]], [], [], [null, "a"], [0, "b"], [[8]], []]]"#;
    place.write("sum/problem.toml", manifest).test(
        "sum/tests/1",
        calls,
        r#"[null, null, [6, 7], [2, null, 4], null, "b", null, []]"#,
    );
    for (language, file, source) in [
        (
            "python3",
            "a.py",
            "class Shelf:\n def __init__(s, root): s.root = root\n def keep(s, head): s.head = head; print(1)\n def rest(s): return s.head.next\n \
             def left(s): return s.root.left\n def either(s, limit, mark): return None if limit is None else mark\n",
        ),
        (
            "javascript",
            "a.js",
            "var Shelf = function(root) { this.root = root; };\nShelf.prototype.keep = function(head) { this.head = head; };\n\
             Shelf.prototype.rest = function() { return this.head.next; };\nShelf.prototype.left = function() { return this.root.left; };\n\
             Shelf.prototype.either = function(limit, mark) { return limit === null ? null : mark; };",
        ),
        (
            "java",
            "Shelf.java",
            "class Shelf { TreeNode root; ListNode head; Shelf(TreeNode root) { this.root = root; } void keep(ListNode h) { head = h; }\n\
             ListNode rest() { return head.next; } TreeNode left() { return root.left; }\n\
             Character either(Integer limit, char mark) { return limit == null ? null : mark; } }",
        ),
        (
            "cpp",
            "a.cpp",
            "#include <optional>\n#include <cstdio>\nstruct ListNode { int val; ListNode* next; };\n\
             struct Shelf { TreeNode* root; ListNode* head; Shelf(TreeNode* root) : root(root) {} void keep(ListNode* h) { head = h; puts(\"1\"); }\n\
             ListNode* rest() { return head->next; } TreeNode* left() const { return root->left; }\n\
             std::optional<char> either(std::optional<int> limit, char mark) { if (limit) return mark; return {}; } };",
        ),
        (
            "c",
            "a.c",
            "typedef struct { struct TreeNode* root; struct ListNode* head; char mark; } Shelf;\n\
             Shelf* shelfCreate(struct TreeNode* root) { static Shelf s; s.root = root; return &s; }\n\
             void shelfKeep(Shelf* s, struct ListNode* head) { s->head = head; }\nstruct ListNode* shelfRest(Shelf* s) { return s->head->next; }\n\
             struct TreeNode* shelfLeft(Shelf* s) { return s->root->left; }\n\
             char* shelfEither(Shelf* s, int* limit, char mark) { s->mark = mark; return limit ? &s->mark : 0; }",
        ),
        (
            "rust",
            "a.rs",
            "type Tree = Option<std::rc::Rc<std::cell::RefCell<TreeNode>>>;\nstruct Shelf(Tree, Option<Box<ListNode>>);\n\
             impl Shelf { fn new(root: Tree) -> Self { Shelf(root, None) } fn keep(&mut self, head: Option<Box<ListNode>>) { self.1 = head }\n\
             fn rest(&mut self) -> Option<Box<ListNode>> { self.1.take()?.next } fn left(&self) -> Tree { self.0.as_ref()?.borrow().left.clone() }\n\
             fn either(&self, limit: Option<i32>, mark: char) -> Option<char> { limit.map(|_| mark) } }",
        ),
    ] {
        if has(language) {
            assert_verdict(&place.judge(file, source, "sum"), "AC");
            let starter = place.grade(&format!("show sum --starter {language}")).exits(0).stdout.clone();
            let verdict = place.judge(file, starter, "sum")["verdict"].clone();
            assert!(verdict == "WA" || verdict == "RE", "{file}: {verdict}");
        }
    }
    let lacking = place.judge("b.c", "void* shelfCreate(struct TreeNode* root) { return root; }", "sum");
    assert!(lacking["message"].as_str().unwrap().contains("no method `keep`"), "{lacking:#}");
}

#[test]
fn a_result_may_be_left_in_the_first_argument() {
    let place = asking_for(
        "grid = 'list[list[char]]', at = 'int'",
        "None",
        &[(r#"[[["a", "b"]], 1]"#, r#"[["a", "x"]]"#)],
    );
    for (language, file, source) in [
        ("python3", "a.py", "def f(grid, at):\n    grid[0][at] = 'x'\n"),
        ("javascript", "a.js", "function f(grid, at) { grid[0][at] = 'x'; }"),
        ("java", "A.java", "class A { static void f(char[][] grid, int at) { grid[0][at] = 'x'; } }"),
        (
            "cpp",
            "a.cpp",
            "#include <vector>\nvoid f(std::vector<std::vector<char>>& grid, int at) { grid[0][at] = 'x'; }",
        ),
        ("c", "a.c", "void f(char** grid, int rows, int* columns, int at) { grid[0][at] = 'x'; }"),
        ("rust", "a.rs", "fn f(grid: &mut [Vec<char>], at: usize) { grid[0][at] = 'x' }"),
    ] {
        if has(language) {
            assert_verdict(&place.judge(file, source, "sum"), "AC");
        }
    }
    let unchanged = place.judge("b.c", "void f(char** grid, int rows, int* columns, int at) {}", "sum");
    assert_eq!(
        unchanged["tests"][0]["message"],
        r#"f([["a", "b"]], 1) left [["a", "b"]] in `grid`, expected [["a", "x"]]"#
    );
    asking_for("n = 'int'", "None", &[])
        .grade("show sum")
        .exits(2)
        .tells("the first parameter must be a list");
}

#[test]
fn a_list_that_loops_is_a_wrong_answer() {
    let place = asking_for("head = 'ListNode'", "ListNode", &[("[[1]]", "[1]")]);
    let source = "struct ListNode* f(struct ListNode* head) { return head->next = head; }";
    assert_verdict(&place.judge("a.c", source, "sum"), "WA");
}

#[test]
fn a_programs_own_node_may_have_any_usual_constructor() {
    let place = asking_for("head = 'ListNode'", "ListNode", &[("[[1, 2, 3]]", "[2, 3]")]);
    let python = |class: &str| format!("{class}\ndef f(head):\n    return head.next\n");
    let java = |class: &str, node: &str| {
        format!("class A {{ {class} {node} f({node} head) {{ return head.next; }} }}")
    };
    let cpp = |constructor: &str| {
        format!(
            "struct ListNode {{ int val; ListNode* next; {constructor} }};\nListNode* f(ListNode* head) {{ return head->next; }}"
        )
    };
    let frozen = "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass ListNode:\n    val: int\n    next: object";
    let inner =
        "class ListNode { int val; ListNode next; ListNode(int v, ListNode n) { val = v; next = n; } }";
    for (language, file, source) in [
        ("python3", "a.py", python(frozen)),
        ("python3", "a.py", python("class ListNode:\n    pass")),
        ("java", "A.java", java(inner, "ListNode")),
        (
            "java",
            "A.java",
            java("static class ListNode<T> { T val; ListNode<T> next; }", "ListNode<Integer>"),
        ),
        ("cpp", "a.cpp", cpp("ListNode(int v, ListNode* n) : val(v), next(n) {}")),
        ("cpp", "a.cpp", cpp("ListNode() : val(0), next(0) {}")),
    ] {
        if has(language) {
            assert_verdict(&place.judge(file, source, "sum"), "AC");
        }
    }
}

#[test]
fn a_list_of_values_is_no_linked_list() {
    needs!("python3", "javascript");
    let place = asking_for("n = 'int'", "list[ListNode]", &[("[1]", "[[1]]")]);
    for (file, source) in [("a.py", "def f(n):\n    return [[n]]"), ("a.js", "const f = (n) => [[n]];")] {
        let judgement = place.judge(file, source, "sum");
        assert!(judgement["tests"][0]["message"].as_str().unwrap().contains("not a node"), "{judgement:#}");
    }
}

#[test]
fn nodes_and_their_starter_code_build_under_a_courses_strict_flags() {
    needs!("c", "cpp");
    let place = asking_for("head = 'ListNode'", "ListNode", &[("[[]]", "[]")]);
    place.append(
        "sum/problem.toml",
        "[build]\nc = { flags = '-std=c89 -pedantic -Werror' }\ncpp = { flags = '-pedantic -Werror' }\n",
    );
    for language in ["c", "cpp"] {
        let starter = place.grade(&format!("show sum --starter {language}")).exits(0).stdout.clone();
        assert_verdict(&place.judge(&format!("a.{language}"), starter, "sum"), "AC");
    }
}

#[test]
fn javas_optional_numbers_are_optional_values() {
    needs!("java");
    let place = asking_for("n = 'optional[int]'", "optional[int]", &[("[1]", "1"), ("[null]", "null")]);
    let source = "import java.util.*; class A { OptionalInt f(OptionalInt n) { return n; } }";
    assert_verdict(&place.judge("A.java", source, "sum"), "AC");
}
