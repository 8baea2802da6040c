//! `forbid` and `require`: what a name means is for the language's tools to say.

use crate::support::*;

const USED: Option<bool> = Some(true);
const UNUSED: Option<bool> = Some(false);
const UNSURE: Option<bool> = None;

/// Each program is in a folder of its own, and `//FILE name` starts another file.
#[track_caller]
fn assert_uses(main: &str, problem: &str, programs: &[(&str, Option<bool>, &str)]) {
    let place = Place::new();
    let mut faults = Vec::new();
    for (number, (item, is_used, text)) in programs.iter().enumerate() {
        let rule = format!("{problem}\n[[checks]]\nname = 'rule'\npoints = 10\nforbid = ['{item}']\n");
        place.write("p/problem.toml", rule).test(
            "p/tests/1",
            if problem.is_empty() { "" } else { "[3]\n" },
            "6\n",
        );
        for file in format!("{main}\n{text}").split("//FILE ") {
            let (name, text) = file.split_once('\n').unwrap();
            place.write(&format!("{number}/{name}"), text);
        }
        let judgement = place.grade(&format!("{number} --problem p --json")).json();
        let found = judgement["checks"][0]["score"].as_f64().map(|score| score == 0.0);
        if found != *is_used || judgement["verdict"] == "CE" || judgement["verdict"] == "JE" {
            faults.push(format!(
                "{item} in {text}\n{} {} {}",
                judgement["verdict"], judgement["checks"], judgement["compile_error"]
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn c_is_read_after_the_preprocessor_and_by_its_symbols() {
    needs!("c");
    assert_uses(
        "main.c",
        "",
        &[
            ("qsort", USED, "#include <stdlib.h>\nint main() { (qsort)(0, 0, 1, 0); }"),
            (
                "qsort",
                USED,
                "#include <stdlib.h>\n#define LIB(name) q##name\nvoid (*f)() = LIB(sort);\nint main() {}",
            ),
            (
                "qsort",
                UNUSED,
                "/* qsort(a) */ char *s = \"qsort(\"; void qsort(int *a) {} int main() { qsort(0); }",
            ),
            ("qsort", UNUSED, "void qsort(); int main() { qsort(); }//FILE mine.c\nvoid qsort() {}"),
            ("isdigit", USED, "#include <ctype.h>\nint main() { return isdigit(0); }"),
            ("scanf", USED, "#include <stdio.h>\nint main() { int (*f)() = scanf; }"),
            ("memcpy", UNUSED, "struct big { char a[99999]; } x, y;\nint main() { x = y; }"),
            (
                "loop",
                UNUSED,
                "#define REP(n) for (;n--;)\nint main() {\n#if 0\nwhile (1);\n#else\nreturn 0;\n#endif\n}",
            ),
            ("loop", USED, "#define REP(n) for (;n--;)\nint main() { int n = 1; REP(n); }"),
            ("loop", UNUSED, "#include <sys/select.h>\nint main() { fd_set s; FD_ZERO(&s); }"),
            ("string.h", USED, "#include <string.h>\nint main() {}"),
            ("string.h", UNUSED, "#ifdef _WIN32\n#include <string.h>\n#endif\nint main() {}"),
            ("loop", UNSURE, "int main() {}//FILE practice.c\nvoid spin() { for (;;); }"),
            ("goto", USED, "int main() { goto end; end: return 0; }"),
            ("recursion", USED, "void delete(int *new) { if (new) delete(0); } int main() { delete(0); }"),
            (
                "recursion",
                USED,
                "int odd(); int even(n) int n; { return !n || odd(n - 1); } int main() {}//FILE odd.c\nint even(); int odd(int n) { return n && even(n - 1); }",
            ),
            (
                "recursion",
                USED,
                "int (*next)(int); int f(int n) { return n ? next(n - 1) : 0; } int main() { next = f; return f(2); }",
            ),
            (
                "recursion",
                UNUSED,
                "int g(int n) { return n; } int (*next)(int) = g; int f(int n) { return next(n); } int main() { int (*h)(int) = f; return h(0); }",
            ),
        ],
    );
}

#[test]
fn cpp_tells_a_librarys_function_from_its_wrapper() {
    needs!("cpp");
    assert_uses(
        "main.cpp",
        "",
        &[
            (
                "sort",
                USED,
                "#include <algorithm>\nusing namespace std;\nstruct L { int a[2]; void sort() { ::sort(a, a + 2); } };\nint main() { L().sort(); }",
            ),
            (
                "sort",
                UNUSED,
                "#include <algorithm>\nusing namespace std;\nvoid sort(int *a, int n) {}\nint main() { int a[2]; sort(a, 2); }",
            ),
            ("std::max", USED, "#include <algorithm>\nint main() { int max = 0; return std::max(max, 0); }"),
            (
                "vector",
                USED,
                "#include <bits/stl_algobase.h>\n#include <queue>\nint main() { std::vector<int> vector; }",
            ),
            (
                "recursion",
                UNUSED,
                "int f(double) { return 0; } int f(int a) { return f(0.5); } int main() { return f(1); }",
            ),
            (
                "recursion",
                UNUSED,
                "#include <vector>\nstruct Node { std::vector<Node> below; Node() {} };\nint main() { Node a, b = a; }",
            ),
            (
                "recursion",
                USED,
                "#include <functional>\nint main() { std::function<int(int)> f = [&](int k) { return k ? f(k - 1) : 0; }; return f(2); }",
            ),
        ],
    );
}

#[test]
fn rust_is_read_by_its_symbols() {
    needs!("rust");
    assert_uses(
        "main.rs",
        "",
        &[
            (
                "sort",
                UNUSED,
                "mod helper;\nuse helper::sort;\nfn main() { sort(); helper::sort(); }//FILE helper.rs\npub fn sort() {}",
            ),
            (
                "sort",
                USED,
                "struct L(Vec<i32>);\nimpl L { fn sort(&mut self) { self.0.sort() } }\nfn main() { L(vec![]).sort() }",
            ),
            ("max", USED, "fn main() { println!(\"{}\", [1].iter().max().unwrap()); }"),
            (
                "for",
                UNUSED,
                "struct A;\nimpl Drop for A { fn drop(&mut self) {} }\nfn main() {}\n#[test]\nfn t() { for _ in 0..1 {} }",
            ),
            (
                "recursion",
                UNUSED,
                "#[derive(Clone, Debug)]\nstruct T(Vec<T>);\nimpl T { fn len(&self) -> usize { self.0.len() } }\nfn main() { println!(\"{:?}\", (T(vec![]).clone(), T(vec![]).len())) }",
            ),
            ("recursion", USED, "fn f(n: u32) -> u32 { (0..n).map(f).sum() }\nfn main() { f(1); }"),
        ],
    );
}

#[test]
fn java_is_read_from_its_classes() {
    needs!("java");
    let class = |members: &str| {
        format!(
            "import java.util.*;\nimport static java.lang.Math.*;\npublic class Main {{\n{members}\npublic static void main(String[] x) {{}} }}"
        )
    };
    assert_uses(
        "Main.java",
        "",
        &[
            ("sort", USED, &class("static void sort(List<Integer> a) { a.sort(null); }")),
            ("sort", UNUSED, &class("void sort() {} void f(Main other) { other.sort(); }")),
            ("Math.sqrt", USED, &class("double root = sqrt(2);")),
            ("Arrays", USED, &class("java.util.function.Consumer<int[]> f = Arrays::sort;")),
            (
                "recursion",
                UNUSED,
                &class(
                    "List<String> all; void add(String a) { all.add(a); } void add(int a) { add(\"\" + a); }",
                ),
            ),
            ("recursion", USED, &class("Main next; int size() { return next == null ? 0 : next.size(); }")),
            (
                "recursion",
                UNSURE,
                &class(
                    "interface E { int eval(); } class Neg implements E { E e; public int eval() { return -e.eval(); } }",
                ),
            ),
        ],
    );
}

#[test]
fn python_is_read_by_its_symbol_tables_and_watched_where_types_decide() {
    needs!("python3");
    let bag = "class Bag:\n    def __init__(self): self.items = []\n    def sort(self): BODY\nBag().sort()\n";
    let tree = "class T:\n    def __init__(self, rest): self.rest = rest\n    def count(self): return BODY\nT(REST).count()\n";
    assert_uses(
        "main.py",
        "",
        &[
            ("sort", USED, &bag.replace("BODY", "self.items.sort()")),
            ("sort", UNUSED, &bag.replace("BODY", "pass")),
            ("sort", UNSURE, &format!("1 / 0\n{}", bag.replace("BODY", "self.items.sort()"))),
            ("list.sort", USED, "a = []\na.sort()"),
            (
                "sort",
                UNUSED,
                "import helper\nfrom helper import sort\nsort(helper.sort)//FILE helper.py\ndef sort(a): pass",
            ),
            ("sorted", USED, "def f(a, g=ｓorted): pass"),
            ("sorted", USED, "class A:\n    def sorted(self): return sorted([])"),
            ("sum", UNUSED, "sum = 0\nprint(sum)\ndef f(a: list) -> sum: return [sum for sum in a]"),
            ("sum", USED, "sum = sum([])"),
            ("math.sqrt", USED, "from math import *\nsqrt(2)"),
            ("math.sqrt", UNUSED, "from math import *\ndef sqrt(a): pass\nsqrt(2)"),
            ("math.sqrt", USED, "import math as m\nm.sqrt(2)"),
            ("loop", UNSURE, "print(6)//FILE practice.py\ndef f():\n    while 1: pass"),
            ("os", USED, "import os.path as p"),
            ("loops", USED, "a = [i for i in []]"),
            ("recursion", USED, "f = lambda n: n and f(n - 1)"),
            (
                "recursion",
                USED,
                &tree.replace("BODY", "self.rest and self.rest.count()").replace("REST", "T(None)"),
            ),
            ("recursion", UNUSED, &tree.replace("BODY", "self.rest.count(1)").replace("REST", "[]")),
            (
                "recursion",
                UNUSED,
                "class A:\n    def get(self): pass\n    def run(self): self.get()\nclass B:\n    def run(self): pass\n    def get(self): self.run()",
            ),
        ],
    );
}

#[test]
fn javascript_is_watched_where_a_name_is_also_its_own() {
    needs!("javascript");
    assert_uses(
        "main.js",
        "",
        &[
            ("sort", USED, "[].sort();"),
            ("sort", USED, "class N { sort() { [].sort(); } }\nnew N().sort();"),
            ("sort", UNUSED, "class N { sort() {} }\nnew N().sort();"),
            ("fs", USED, "const fs = require('node:fs');"),
            ("recursion", USED, "const f = n => n && f(n - 1);"),
            ("recursion", UNUSED, "class S { push(a) { a.push(0); } }\nnew S().push([]);"),
            ("recursion", USED, "class S { push(a) { if (a) a.push(); } }\nnew S().push(new S());"),
        ],
    );
}

#[test]
fn a_functions_own_main_does_not_count() {
    needs!("python3", "c");
    let problem = "[function]\nname = 'twice'\nparameters = { n = 'int' }\nreturns = 'int'";
    assert_uses(
        "a.py",
        problem,
        &[
            ("loop", UNUSED, "def twice(n): return 2 * n\nif __name__ == '__main__':\n    for i in []: pass"),
            (
                "loop",
                UNUSED,
                "def twice(n): return 2 * n\ndef test():\n    for i in []: pass\nif __name__ == '__main__':\n    test()",
            ),
            ("loop", UNUSED, "def twice(n): return 2 * n\ndef main():\n    for i in []: pass\nmain()"),
            ("loop", UNUSED, "def twice(n): return 2 * n\ndef test():\n    for i in []: pass"),
            ("recursion", UNSURE, "def twice(n): return 2 * n\ndef f(n): return n and f(n - 1)\nprint(f(2))"),
            ("loop", UNSURE, "def twice(n): return 2 * n\nfor i in []: pass"),
            ("loop", USED, "def main(n):\n    while 1: return 2 * n\ndef twice(n): return main(n)"),
        ],
    );
    assert_uses(
        "a.c",
        problem,
        &[
            ("loop", UNUSED, "int twice(int n) { return 2 * n; }\nint main() {\nfor (;;); }"),
            (
                "loop",
                UNUSED,
                "void menu();\nint twice(int n) { return 2 * n; }\nvoid menu() { for (;;); }\nint main() { menu(); }",
            ),
            ("abs", USED, "int twice(int n) { return 2 * abs(n); }"),
            ("recursion", UNUSED, "int twice(int n) { return 2 * n; }"),
        ],
    );
}

#[test]
fn code_under_unit_tests_is_watched_too() {
    needs!("pytest");
    let place = Place::with_template("pytest");
    place.append("sum/problem.toml", "\n[[checks]]\nname = 'rule'\npoints = 10\nforbid = ['sort']\n");
    let with = |body: &str| {
        format!(
            "{}class Bag:\n    def sort(self, items): {body}\nBag().sort([])\n",
            place.read("sum/reference.py")
        )
    };
    place.write("class/own.py", with("pass")).write("class/wraps.py", with("items.sort()"));
    assert_eq!(marks(&graded(&place, "class")), "own=100 wraps=90");
}

#[test]
fn a_source_that_is_hard_to_read_costs_no_other_student_a_mark() {
    needs!("python3", "c");
    let place = Place::with_sum();
    place.append("sum/problem.toml", "[[checks]]\nname = 'rule'\npoints = 10\nforbid = ['sort', 'loop']\n");
    let chain = format!(".{}()", "f".repeat(200)).repeat(4000);
    place.write("class/chain.c", format!("{SUM_C}#ifdef NEVER\nint g() {{ return s{chain}; }}\n#endif\n"));
    place.write("class/long.py", format!("{SUM_PY}{}while 0: pass\n", "# padding\n".repeat(120_000)));
    place.write("class/plain.py", SUM_PY);
    let results = graded(&place, "class");
    assert_eq!(marks(&results), "chain=100 long=null plain=100");
    assert!(place.read("results/manual.csv").contains("long.py:120002"));
}

#[test]
fn a_function_that_nothing_calls_meets_no_requirement() {
    needs!("python3", "c");
    let place = Place::with_sum();
    place.append("sum/problem.toml", "[[checks]]\nname = 'rule'\npoints = 10\nrequire = ['recursion']\n");
    let (in_python, in_c) =
        ("def f(n):\n    return n and f(n - 1)\n", "int f(int);\nint f(int n) { return n && f(n - 1); }\n");
    place
        .write("class/a.py", format!("{in_python}{SUM_PY}"))
        .write("class/b.py", format!("{in_python}f(1)\n{SUM_PY}"));
    place
        .write("class/c.c", format!("{in_c}{SUM_C}"))
        .write("class/d.c", format!("{in_c}{}", SUM_C.replace("a + b", "a + b + f(0)")));
    assert_eq!(marks(&graded(&place, "class")), "a=90 b=100 c=90 d=100");
}
