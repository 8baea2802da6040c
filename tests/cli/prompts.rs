//! Programs that ask for their input, and comparisons that pass over wording.

use crate::support::*;

const ASKING_C: &str = "#include <stdio.h>\nint main(void) { int a, b; printf(\"Enter 2 numbers > \"); scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";

fn with_checker(keys: &str) -> Place {
    let place = Place::with_sum();
    place.append("sum/problem.toml", &format!("[checker]\n{keys}\n"));
    place
}

#[test]
fn a_prompt_is_not_compared_whatever_it_says() {
    let place = with_checker("ignore_prompts = true");
    let java = "public class Main { public static void main(String[] x) { var in = new java.util.Scanner(System.in);\n\
        System.out.println(\"Type 2 numbers\"); System.out.println(in.nextInt() + in.nextInt()); } }";
    for (language, file, source) in [
        ("c", "a.c", ASKING_C),
        ("c", "silent.c", SUM_C),
        (
            "cpp",
            "a.cpp",
            "#include <iostream>\nint main() { int a, b; std::cout << \"1st: \"; std::cin >> a; std::cout << \"2nd: \"; std::cin >> b; std::cout << a + b; }",
        ),
        ("python3", "a.py", "print('Adder 3000')\nprint(sum(map(int, input('두 수 (2개): ').split())))"),
        ("java", "Main.java", java),
    ] {
        if has(language) {
            assert_verdict(&place.judge(file, source, "sum"), "AC");
        }
    }
    assert_verdict(&place.judge("a.c", ASKING_C.replace("a + b", "a - b"), "sum"), "WA");
}

#[test]
fn answers_between_reads_still_count() {
    needs!("python3");
    let place = Place::new();
    place.write("sum/problem.toml", "checker.ignore_prompts = true").test(
        "sum/tests/1",
        "1\n2\n3\n",
        "2\n4\n6\n",
    );
    let doubling = |of: &str| {
        format!("for i in range(3):\n    x = int(input(f'Number {{i + 1}}: '))\n    print({of})\n")
    };
    assert_verdict(&place.judge("a.py", doubling("2 * x"), "sum"), "AC");
    assert_verdict(&place.judge("a.py", doubling("6"), "sum"), "WA");
}

#[test]
fn a_program_that_prints_every_candidate_does_not_pass() {
    needs!("python3");
    for keys in ["", "compare = 'numbers'", "compare = 'words'", r"extract = '-?\d+'"] {
        let place = with_checker(&format!("ignore_prompts = true\n{keys}"));
        assert_verdict(&place.judge("a.py", SUM_PY, "sum"), "AC");
        for source in
            ["input()\nfor i in range(-9, 20): print(i)", "for i in range(-9, 20): print(i)\ninput()"]
        {
            assert_eq!(place.judge("a.py", source, "sum --all")["passed"], 0, "{keys}: {source}");
        }
    }
}

#[test]
fn numbers_words_or_a_pattern_can_be_compared_alone() {
    needs!("python3");
    for (keys, right, wrong) in [
        ("compare = 'numbers'", "Total = 3.0!", "The sum is -3."),
        ("compare = 'words'", "the SUM is: 3", "The total is 3."),
        (r"extract = 'is (\d+)'", "1 + 2 is 3", "1 + 3 is 4"),
    ] {
        let place = Place::new();
        place.write("sum/problem.toml", format!("[checker]\n{keys}")).test(
            "sum/tests/1",
            "",
            "The sum is 3.\n",
        );
        assert_verdict(&place.judge("a.py", format!("print('{right}')"), "sum"), "AC");
        assert_verdict(&place.judge("a.py", format!("print('{wrong}')"), "sum"), "WA");
    }
}

#[test]
fn a_class_that_fails_by_prompts_is_told_the_line_to_add() {
    needs!("c");
    let place = Place::with_sum();
    place.write("class/kim.c", ASKING_C).write("class/lee.c", ASKING_C.replace('2', "two"));
    place.write("class/park.c", ASKING_C.replace("a + b", "99"));
    place
        .grade("class class --problem sum")
        .exits(0)
        .prints("2 students fail only by")
        .prints("`ignore_prompts = true`");
    place.write("assignment.toml", "ignore_prompts = true");
    assert_eq!(marks(&graded(&place, "class")), "kim=100 lee=100 park=0");
}

fn asking(keys: &str, tests: &[(&str, &str)]) -> Place {
    let place = Place::new();
    place.write("sum/problem.toml", format!("[checker]\nignore_prompts = true\n{keys}"));
    for (number, (input, answer)) in tests.iter().enumerate() {
        place.test(&format!("sum/tests/{number}"), input, answer);
    }
    place
}

#[test]
fn a_prompt_takes_no_space_of_the_answer_with_it() {
    needs!("python3");
    let place = asking("", &[("2\n", "Enter rows:  *\n**\n")]);
    assert_verdict(&place.judge("a.py", "input('Rows? ')\nprint(' *\\n**')", "sum"), "AC");
    assert_ne!(place.judge("a.py", "input('Enter rows: ')\nprint('*\\n**')", "sum")["verdict"], "AC");
}

#[test]
fn an_answer_that_is_worded_like_a_prompt_still_counts() {
    needs!("python3");
    let place = asking("", &[("2\n", "Input is even: 2\n"), ("3\n", "Input is odd: 3\n")]);
    place.write("class/wrong.py", "print('Input is even:', input())");
    assert_eq!(marks(&graded(&place, "class")), "wrong=50");
}

#[test]
fn a_number_keeps_its_sign_and_may_have_separators() {
    needs!("python3");
    let place = asking("compare = 'numbers'", &[("", "-1234.5\n")]);
    for (printed, verdict) in
        [("Balance: -$1,234.50", "AC"), ("Balance: $1,234.50", "WA"), ("-1, 234.5", "WA")]
    {
        assert_verdict(&place.judge("a.py", format!("print('{printed}')"), "sum"), verdict);
    }
}

#[test]
fn thousands_of_words_are_typed() {
    needs!("c");
    let numbers: String = (0..3000).map(|number| format!("{number}\n")).collect();
    let place = asking("", &[(&numbers, &numbers)]);
    let echo = "#include <stdio.h>\nint main(void) { int i, n; for (i = 0; i < 3000; i++) { printf(\"Next: \"); scanf(\"%d\", &n); printf(\"%d\\n\", n); } }";
    assert_verdict(&place.judge("a.c", echo, "sum"), "AC");
}

#[test]
fn a_prompt_that_comes_out_late_leaves_the_mark_open() {
    needs!("rust");
    let place = asking("", &[("4\n", "8\n")]);
    let doubling = "fn main() { print!(\"Number: \"); let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();\n\
        println!(\"{}\", 2 * line.trim().parse::<i32>().unwrap()); }";
    place.write("class/right.rs", doubling).write("class/wrong.rs", doubling.replace("2 *", "3 *"));
    let results = graded(&place, "class");
    assert!(student(&results, "right")["score"].is_null(), "{results:#}");
    assert_eq!(student(&results, "wrong")["score"], 0);
    assert!(place.read("results/report.html").contains("Number: 8"));
}

#[test]
fn a_right_answer_and_then_a_wait_for_more_input_leaves_the_mark_open() {
    needs!("python3");
    let place = asking("", &[("4\n", "8\n")]);
    let doubling = "print(2 * int(input('Number: ')))\ninput('Press Enter to exit...')\n";
    place.write("class/right.py", doubling).write("class/wrong.py", doubling.replace('2', "3"));
    let again = "#include <stdio.h>\nint main(void) { int n; char again = 'y'; while (again == 'y') {\n\
printf(\"Number: \"); scanf(\"%d\", &n); printf(\"%d\\nAgain? \", 2 * n); scanf(\" %c\", &again); } }";
    place.write("class/loops.c", again).write("class/off.c", again.replace('2', "3"));
    assert_eq!(marks(&graded(&place, "class")), "loops=null off=0 right=null wrong=0");
}
