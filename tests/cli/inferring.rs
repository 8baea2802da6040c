//! `grade infer`, and hunts on a problem that has only tests.

use crate::support::*;
use serde_json::json;

/// Prints how many different numbers there are, by comparing each with its neighbour `distance` back or nearer.
fn different(distance: u32) -> String {
    format!(
        "#include <stdio.h>\nint a[200000];\nint main(void) {{ int n, count = 0; scanf(\"%d\", &n);\n\
         for (int i = 0; i < n; i++) {{ scanf(\"%d\", a + i); int is_new = 1;\n\
         for (int j = i - 1; j >= 0 && j >= i - {distance}; j--) if (a[j] == a[i]) is_new = 0;\n\
         count += is_new; }}\nprintf(\"%d\\n\", count); }}\n"
    )
}

fn folder_of_tests() -> Place {
    let place = Place::new();
    place.test("t/1", "2\n1 1\n", "1\n").test("t/2", "6\n4 4 31337 2 9 9\n", "4\n").test(
        "t/3",
        "3\n5 7 7\n",
        "2\n",
    );
    place.write("brute.c", different(200000)).write("a.c", different(1));
    place
}

#[test]
fn what_is_printed_can_be_kept_as_the_declaration() {
    let place = folder_of_tests();
    let inferred = place.grade("infer t --json").exits(0).json();
    assert_has(
        &inferred,
        json!({"format": "N\na[N]\n", "rules": ["2 <= N <= 6", "1 <= a <= 31337"], "corrected": false}),
    );
    place.write("t/problem.toml", place.grade("infer t").stdout).write("t/reference.c", different(9));
    place.grade("verify t").exits(0);
    place.test("t/4", "7\n1 1 1 1 1 1 1\n", "1\n").grade("verify t").exits(1).prints("`2 <= N <= 6`");
}

#[test]
fn a_folder_of_tests_and_a_brute_force_are_enough() {
    let place = folder_of_tests();
    place.grade("a.c -p t").exits(0);
    let found = place.grade("hunt a.c -p t --against brute.c --budget 60 --json").exits(1).json();
    assert_eq!(found["input"], "3\n1 2 1\n");
    assert!(found["guessed_format"].as_str().unwrap().contains("2 <= N <= 6"));
    place.grade("hunt a.c -p t --against brute.c").exits(1).prints("guessed format").prints("a[N]");

    // The reference's failure shows only that the guess is too wide.
    place
        .write("brute.c", different(9).replace("count += is_new;", "if (n == 3) return 1; count += is_new;"));
    let found = place.grade("hunt a.c -p t --against brute.c --budget 60 --json").exits(1).json();
    assert!(found["input"].as_str().unwrap().starts_with("4\n"), "{found:#}");
}

#[test]
fn a_validator_takes_the_guess_to_sizes_that_no_test_has() {
    let place = folder_of_tests();
    let validator = "#include <stdio.h>\nint main(void) { long n, a; scanf(\"%ld\", &n); if (n < 1 || n > 3000) return 1;\n\
        while (n--) if (scanf(\"%ld\", &a) != 1 || a < 1 || a > 50000) return 1; return scanf(\"%ld\", &a) == 1; }";
    place
        .write("t/problem.toml", "")
        .write("t/validator.c", validator)
        .write("t/reference.c", different(200000));
    assert_has(
        &place.grade("infer t --json").json(),
        json!({"rules": ["1 <= N <= 3000", "1 <= a <= 50000"], "corrected": true}),
    );
    place.write("a.c", different(200000).replace("for (int i", "while (n == 3000) {} for (int i"));
    let found = place.grade("hunt a.c -p t --time-limit 0.3 --budget 8 --json").exits(1).json();
    assert_has(&found, json!({"verdict": "TLE", "guessed_format": null}));
}

#[test]
fn a_class_is_hunted_with_no_number_of_a_secret_test() {
    let place = folder_of_tests();
    place
        .test("t/4", "4\n8 31337 3 8\n", "3\n")
        .write("t/reference.c", different(9))
        .write("class/kim.c", different(1));
    place.grade("class class -p t --hunt --budget 60").exits(0);
    let page = place.read("results/feedback/kim.html");
    assert!(page.contains("1 2 1") && page.contains("guessed format") && !page.contains("31337"), "{page}");
}
