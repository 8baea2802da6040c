//! Problems that are made of the README which BaekjoonHub or LeetHub saves beside a solution.

use crate::support::*;
use serde_json::{Value, json};

/// `rows` has a header first, and `|` between cells.
pub fn programmers_readme(number: u32, rows: &[&str]) -> String {
    let row = |row: &&str| format!("<tr><td>{}</td></tr>\n", row.replace('|', "</td><td>"));
    format!(
        "# [level 1] 연습 - {number}\n\n[문제 링크](https://school.programmers.co.kr/learn/courses/30/lessons/{number})\n\n\
         ### 성능 요약\n\n메모리: 10 MB\n\n### 문제 설명\n\n<p>값을 구하세요.</p>\n\n<h5>입출력 예</h5>\n<table>{}</table>",
        String::from_iter(rows.iter().map(row))
    )
}

fn leetcode_readme(words: &str, examples: &[(&str, &str)]) -> String {
    let example = |(input, output): &(&str, &str)| {
        format!("<pre><strong>Input:</strong> {input}\n<strong>Output:</strong> {output}\n</pre>\n")
    };
    format!(
        "<h2><a href=\"https://leetcode.com/problems/made-up/\">9001. Made Up</a></h2><h3>Easy</h3><hr><p>{words}</p>\n{}",
        String::from_iter(examples.iter().map(example))
    )
}

/// Saves the solutions in one folder beside the README, and judges the folder.
fn judged(readme: &str, solutions: &[(&str, &str)]) -> Vec<Value> {
    let place = Place::new();
    place.write("p/README.md", readme);
    for (file, source) in solutions {
        place.write(&format!("p/{file}"), source);
    }
    place.grade("p --json").json().as_array().unwrap().clone()
}

#[track_caller]
fn assert_verdicts(results: &[Value], wanted: &str) {
    let verdicts = Vec::from_iter(results.iter().map(|result| result["verdict"].as_str().unwrap()));
    assert_eq!(verdicts.join(" "), wanted, "{:#}", json!(results));
}

#[test]
fn a_programmers_table_is_a_function_in_all_six_languages() {
    needs!("python3", "java", "javascript");
    let readme = programmers_readme(90001, &["word|sizes|result", "abc|[1, 2]|[4, 5]", "12|[0]|[2]"]);
    let results = judged(
        &readme,
        &[
            (
                "a.c",
                "#include <stdlib.h>\n#include <string.h>\nint* solution(const char* word, int sizes[], size_t sizes_len) {\n\
                 int* all = malloc(99); while (sizes_len--) all[sizes_len] = sizes[sizes_len] + strlen(word); return all; }",
            ),
            (
                "b.cpp",
                "#include <string>\n#include <vector>\nusing namespace std;\n\
                 vector<int> solution(string word, vector<int> sizes) { for (int& s : sizes) s += word.size(); return sizes; }",
            ),
            (
                "c.java",
                "class Solution { public int[] solution(String word, int[] sizes) {\n\
                 for (int i = 0; i < sizes.length; i++) sizes[i] += word.length(); return sizes; } }",
            ),
            ("d.js", "const solution = (word, sizes) => sizes.map((size) => size + word.length);"),
            ("e.py", "def solution(word, sizes):\n    return [size + len(word) for size in sizes]\n"),
            (
                "f.rs",
                "fn solution(word: String, sizes: Vec<usize>) -> Vec<usize> { sizes.iter().map(|s| s + word.len()).collect() }",
            ),
            ("g.py", "def solution(word, sizes):\n    return sizes\n"),
            ("h.py", "def answer(word, sizes):\n    return sizes\n"),
            ("i.sql", "SELECT 1"),
        ],
    );
    assert_verdicts(&results, "AC AC AC AC AC AC WA CE SKIP");
    assert_has(&results[0], json!({"site": "Programmers", "problem": "90001", "title": "연습", "total": 2}));
    assert!(results[0]["caveat"].as_str().unwrap().starts_with("only the examples"));
}

#[test]
fn a_leetcode_function_is_found_among_its_helpers_with_the_types_that_it_declares() {
    needs!("python3", "javascript");
    let readme = leetcode_readme(
        "Mirror the tree.",
        &[("root = [1,2,null,3]", "[1,null,2,null,3]"), ("root = []", "[]")],
    );
    let python = "class Solution:\n    def flip(self, node):\n        if node:\n            \
        node.left, node.right = self.flip(node.right), self.flip(node.left)\n        return node\n    \
        def mirrorTree(self, root: Optional[TreeNode]) -> Optional[TreeNode]:\n        return self.flip(root)\n";
    let javascript = "const flip = (n) => n && new TreeNode(n.val, flip(n.right), flip(n.left));\n\
        /**\n * @param {TreeNode} root\n * @return {TreeNode}\n */\nvar mirrorTree = function(root) { return flip(root); };";
    let c = "struct TreeNode* mirrorTree(struct TreeNode* root) { return root; }";
    let results = judged(
        &readme,
        &[("a.py", python), ("b.js", javascript), ("c.c", c), ("d.py", "class Solution:\n def (")],
    );
    assert_verdicts(&results, "AC AC WA CE");
    assert_has(&results[0], json!({"site": "LeetCode", "problem": "9001", "title": "Made Up"}));
    assert_eq!(
        results[2]["tests"][0]["message"],
        "mirrorTree([1, 2, null, 3]) returned [1, 2, null, 3], expected [1, null, 2, null, 3]"
    );
}

#[test]
fn a_leetcode_class_and_a_change_in_place_need_nothing_typed() {
    needs!("python3");
    let calls =
        "<pre>Input\n[\"Tally\", \"add\", \"mean\"]\n[[2], [3], []]\nOutput\n[null, null, 2.5]\n</pre>";
    let tally = "class Tally:\n    def __init__(self, first: int):\n        self.all = [first]\n    def add(self, value: int) -> None:\n        \
        self.all.append(value)\n    def mean(self) -> float:\n        return sum(self.all) / len(self.all)\n";
    let results = judged(
        &(leetcode_readme("Design it.", &[]) + calls),
        &[("a.py", tally), ("b.py", &tally.replace(" / ", " // "))],
    );
    assert_verdicts(&results, "AC WA");
    assert_eq!(results[1]["tests"][0]["message"], "call 2, mean(), returned 2, expected 2.5");

    let readme = leetcode_readme("Reverse it in-place.", &[(r#"s = ["a","b"]"#, r#"["b","a"]"#)]);
    let c = "void turn(char* s, int sSize) { char first = s[0]; s[0] = s[1]; s[1] = first; }";
    assert_verdicts(
        &judged(
            &readme,
            &[("a.c", c), ("b.py", "class Solution:\n    def turn(self, s):\n        s.reverse()\n")],
        ),
        "AC AC",
    );
}

#[test]
fn what_only_the_site_could_settle_is_not_called_wrong() {
    needs!("python3", "javascript");
    let returning = |value: &str| {
        format!("class Solution:\n    def pick(self, n: int) -> List[int]:\n        return {value}\n")
    };
    let [turned, other, of_set] = ["[2, 1]", "[7]", "{1, 2}"].map(returning);
    let solutions = [("a.py", &*turned), ("b.py", &other), ("c.py", &of_set)];
    for (words, verdicts) in [
        ("Return them sorted.", "WA WA AC"),
        ("Return them in any order.", "AC WA AC"),
        ("Find all such numbers.", "SKIP WA AC"),
        ("If there are several, return any of them.", "SKIP SKIP AC"),
    ] {
        assert_verdicts(&judged(&leetcode_readme(words, &[("n = 2", "[1,2]")]), &solutions), verdicts);
    }
    let results = judged(
        &leetcode_readme("Halve it.", &[("n = 3", "1")]),
        &[
            ("a.js", "var half = function(n) { return new MinPriorityQueue(); };"),
            (
                "b.py",
                "class Solution(object):\n    def half(self, n):\n        ':rtype: int'\n        return n / 2\n",
            ),
            ("c.py", "class Solution:\n    def half(self, n: 'Node') -> int:\n        return n.half\n"),
            (
                "d.py",
                "class Solution(object):\n    def half(self, n):\n        ':rtype: int'\n        return n\n",
            ),
        ],
    );
    assert_verdicts(&results, "JE JE SKIP WA");
    for (result, cause) in results.iter().zip(["MinPriorityQueue", "Python 2", "`Node`"]) {
        assert!(result["message"].as_str().unwrap().contains(cause), "{result:#}");
    }
}

#[test]
fn a_hunt_against_a_simple_solution_works_from_the_signature() {
    needs!("python3");
    let place = Place::new();
    place.write(
        "README.md",
        leetcode_readme(
            "Count.",
            &[("root = [1,2,3]", "3"), ("root = [4,1,2,3,2]", "5"), ("root = []", "0")],
        ),
    );
    let count = |rest: &str| {
        format!(
            "class Solution:\n    def count(self, root: TreeNode) -> int:\n        return {rest} if root else 0\n"
        )
    };
    place.write("a.py", count("(1 + self.count(root.left) + self.count(root.right) if root.left else 1)"));
    place.write("slow.py", count("1 + self.count(root.left) + self.count(root.right)"));
    place.grade("a.py --hunt").exits(0).prints("not hunted");
    place.grade("hunt a.py").exits(2).tells("--against");
    let found = place.grade("hunt a.py --against slow.py --seed 1 --budget 4 --json").exits(1).json();
    assert!(
        found["input"].as_str().unwrap().contains("null")
            && found["guessed_format"].is_string()
            && found["doubt"].is_string(),
        "{found:#}"
    );
}

#[test]
fn show_has_the_readmes_statement_and_its_samples_are_tests() {
    needs!("python3");
    let place = Place::new();
    let readme = "# [Bronze V] 합 - 4242\n\n[문제 링크](https://www.acmicpc.net/problem/4242)\n\n### 성능 요약\n\n메모리: 1 KB\n\n\
        ### 문제 설명\n\n<p>두 수를 더한다 (A &lt; 10<sup>9</sup>).</p>\n\n### 예제 입력 1\n\n```\n1 2\n```\n\n### 예제 출력 1\n\n```\n3\n```\n";
    place
        .write("README.md", readme)
        .write("a.py", SUM_PY)
        .write("input1.txt", "5 5")
        .write("output1.txt", "10");
    let shown = place.grade("show");
    shown.exits(0).prints("합\nBaekjoon 4242").prints("두 수를 더한다 (A < 10^9).").prints("1 2");
    assert!(!shown.stdout.contains("메모리"));
    place.grade("").exits(0).prints("a.py (python3) · Baekjoon 4242 합 · 2/2 tests");
    place
        .write("own.txt", "7 1\n")
        .write("sum.txt", "9\n")
        .grade("add-test --input own.txt --answer sum.txt")
        .exits(0);
    place.grade("").exits(1).prints("Test own-1");
}

#[test]
fn a_result_of_the_wrong_type_is_wrong_even_where_other_answers_may_be_right() {
    needs!("python3");
    let returning = |value: &str| format!("def solution(n):\n    return {value}\n");
    let readme = programmers_readme(1, &["n|result", "4|5"]);
    assert_verdicts(&judged(&readme, &[("a.py", &returning("'5'"))]), "WA");
    assert_verdicts(&judged(&readme.replace("값을", "문자열을"), &[("a.py", &returning("'5'"))]), "SKIP");
    let readme = leetcode_readme("Return any of them.", &[("n = 2", "[1,2]")]);
    let [nothing, number, other] = ["None", "3", "[3]"].map(returning);
    assert_verdicts(
        &judged(&readme, &[("a.py", &nothing), ("b.py", &number), ("c.py", &other)]),
        "WA WA SKIP",
    );
}

#[test]
fn a_returned_copy_is_wrong_where_the_statement_demands_a_change_in_place() {
    needs!("python3");
    let solutions = [
        ("a.py", "def f(nums):\n    return sorted(nums)"),
        ("b.py", "def f(nums):\n    nums.sort()\n    return 2"),
    ];
    for (words, verdicts) in
        [("Sort it in-place.", "WA AC"), ("Sort it. Follow up: do it in-place.", "AC WA")]
    {
        assert_verdicts(&judged(&leetcode_readme(words, &[("nums = [2,1]", "[1,2]")]), &solutions), verdicts);
    }
}

#[test]
fn a_hunt_passes_over_arguments_that_the_simple_solution_cannot_answer() {
    needs!("python3");
    let place = Place::new();
    let readme = |words| leetcode_readme(words, &[("n = 2", "1"), ("n = 8", "4"), ("n = 40", "20")]);
    place
        .write("README.md", readme("Halve it."))
        .write("a.py", "def half(n):\n    return n // 2 if n < 20 else 20");
    place.write(
        "simple.py",
        "def half(n):\n    assert n % 3 != 1 or n == 40\n    if n % 2 == 0:\n        return n // 2",
    );
    place.write("in.toml", "[input]\nrules = ['1 <= n <= 30']");
    for flags in ["", "--input in.toml"] {
        let run = place.grade(&format!("hunt a.py --against simple.py --seed 1 --budget 4 {flags}"));
        run.exits(1).prints("A possible counterexample").prints("may break a rule of the statement");
    }
    place.write("README.md", readme("Return any of them."));
    place.grade("hunt a.py --against simple.py --budget 1").exits(0).prints("the results were not compared");
}

#[test]
fn an_added_test_must_fit_the_function_and_agree_with_an_earlier_one() {
    needs!("python3");
    let place = Place::new();
    place.write("README.md", leetcode_readme("Add.", &[("nums = [1,2]", "3")]));
    place.write("a.py", "def add(nums):\n    return sum(nums)");
    let add = |input: &str, answer: &str| {
        place.write("x", input).write("y", answer).grade("add-test --input x --answer y")
    };
    add("nums = [4]", "4").exits(2).tells("such as [[1, 2]]");
    add("[[4]]", "four").exits(2).tells("was not added");
    add("[[4]]", "4").exits(0);
    add("[[4]]", "5").exits(2).tells("correct it in ./own-1.out");
    place.grade("").exits(0).prints("2/2 tests");
}

#[test]
fn what_an_early_leethub_saved_is_read_as_it_was_typed() {
    needs!("python3");
    let readme = "<h2>unknown-problem</h2><h3>Easy</h3><hr><div><pre>Input: 1-&gt;2-&gt;3-&gt;NULL\nOutput: 2-&gt;3</pre></div>";
    let copied = "class Solution:\n\u{200b}\n \u{a0} \u{a0}def rest(self, head: ListNode) -> ListNode:\n \u{a0} \u{a0} \u{a0}return head.next\n";
    let results =
        judged(readme, &[("old.py", &copied.replace("head.next", "xrange(1)")), ("rest.py", copied)]);
    assert_verdicts(&results, "JE AC");
    assert_has(&results[1], json!({"site": "LeetCode", "problem": "rest"}));
}
