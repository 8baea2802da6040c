//! Tests of the declaration language on the classic shapes of input.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A format, its rules, a valid input, an invalid one, and part of the error message for the invalid one.
const SHAPES: [(&str, &str, &str, &str, &str); 20] = [
    ("a b", "1 <= a <= b <= 1e18", "1 1000000000000000000\n", "2 1\n", "with a = 2, b = 1"),
    (
        "N\na[N]",
        "0 <= N <= 300; -10^9 <= a <= 10^9",
        "0\n\n",
        "2\n1 02\n",
        "line 2: expected an integer for `a`, not `02`",
    ),
    (
        "N K\na[N]",
        "1 <= K <= N <= 200; 1 <= a <= 999; sorted(a); distinct(a)",
        "2 1\n3 5\n",
        "2 1\n5 3\n",
        "`sorted(a)`",
    ),
    (
        "N\np[N]",
        "1 <= N <= 300; permutation(p)",
        "3\n2 3 1\n",
        "3\n2 2 1\n",
        "`permutation(p)` does not hold, with p = 2",
    ),
    (
        "s\nt",
        "string(s, 'a-z'); string(t, 'ab'); 1 <= len(t) <= len(s) <= 500",
        "xyz\nab\n",
        "xY\na\n",
        "the character `Y`",
    ),
    (
        "R C\nR times: row",
        "2 <= R, C <= 20; string(row, '.#SE'); len(row) == C; sum(count(row, 'S')) == 1; sum(count(row, 'E')) == 1",
        "2 2\nS.\n#E\n",
        "2 2\nS.\n#E.\n",
        "line 3: `len(row) == C`",
    ),
    (
        "R C\nR times: a[C]",
        "1 <= R, C <= 50; R * C <= 200; 0 <= a <= 9",
        "1 2\n0 9\n",
        "1 2\n0\n",
        "expected `a`, not the end of the line",
    ),
    (
        "N\nN-1 times: u v w",
        "1 <= N <= 200; tree(N, u, v); 1 <= w <= 50",
        "3\n1 2 5\n3 1 5\n",
        "4\n1 2 5\n2 3 5\n3 1 5\n",
        "`tree(N, u, v)`",
    ),
    (
        "N M\nM times: u v",
        "1 <= N <= 25; 0 <= M <= 300; 0 <= u < v < N; simple(N, u, v)",
        "2 1\n0 1\n",
        "3 2\n0 1\n0 1\n",
        "line 3",
    ),
    (
        "N M\nM times: u v",
        "2 <= N <= 60; 1 <= M <= 200; simple(N, u, v); connected(N, u, v)",
        "3 3\n1 2\n2 3\n3 1\n",
        "4 3\n1 2\n2 3\n3 1\n",
        "`connected(N, u, v)`",
    ),
    (
        "N\nN times: x y",
        "1 <= N <= 99; decimal(x, 2); decimal(y, 3); -1.5 <= x, y <= 1.5",
        "1\n-0.25 1\n",
        "1\n0.125 1\n",
        "up to 2 decimal places",
    ),
    (
        "T\nT times:\n  N\n  a[N]",
        "1 <= T <= 50; 1 <= N <= 200; sum(N) <= 200; 1 <= a <= N",
        "2\n1\n1\n2\n2 1\n",
        "1\n1\n1\n1\n",
        "line 4: expected the end",
    ),
    (
        "N Q\na[N]\nQ times: l r",
        "1 <= N, Q <= 99; 0 <= a <= 1; 1 <= l <= r <= N",
        "2 1\n0 1\n2 2\n",
        "2 1\n0 1\n2 3\n",
        "line 3",
    ),
    (
        "N\nN times: k item[k]\nX",
        "2 <= N <= 20; N % 2 == 0; 0 <= k <= 5; 1 <= item <= X <= 99",
        "2\n0\n1 7\n7\n",
        "3\n0\n0\n0\n1\n",
        "`N % 2 == 0`",
    ),
    (
        "N M\nN times: x y\nM times: u v",
        "1 <= N, M <= 15; 2 <= x < y <= 99; 2 <= v < u <= 99; distinct(x, y, u, v)",
        "1 1\n2 3\n5 4\n",
        "1 1\n2 3\n5 3\n",
        "line 3: `distinct(x, y, u, v)`",
    ),
    (
        "T times until end: a b",
        "1 <= T <= 50; 0 <= a, b <= 9; distinct_lines(a, b)",
        "1 2\n2 1\n",
        "1 2\n1 2\n",
        "line 2",
    ),
    (
        "T times until '0':\n  N\n  a[N]",
        "1 <= T, N <= 20; 0 <= a <= 9",
        "1\n0\n0\n",
        "1\n0\n",
        "expected `0`, not the end of the input",
    ),
    (
        "a[K until end]\nway",
        "1 <= K <= 9; 1 <= a <= K; oneof(way, 'up', 'down')",
        "2 1\nup\n",
        "3 1\nup\n",
        "a = 3",
    ),
    (
        "N Q\nQ times one of:\n  'set' i x\n  'sum' l r\n  'undo'",
        "1 <= N, Q <= 99; 1 <= i <= N; -5 <= x <= 5; 1 <= l <= r <= N",
        "2 3\nsum 1 2\nundo\nset 2 -5\n",
        "2 1\nadd 1 2\n",
        "expected `set` or `sum` or `undo`, not `add 1 2`",
    ),
    (
        "N\nN times: s",
        "1 <= N <= 9; text(s, 'a-z.'); 1 <= len(s) <= 80",
        "1\nso it is.\n",
        "1\nso  it\n",
        "a space too many",
    ),
];

fn declared(format: &str, rules: &str) -> Result<Declaration, String> {
    Declaration::new(format, &Vec::from_iter(rules.split("; "))).map_err(|(_, message)| message)
}

#[test]
fn each_shape_tells_valid_from_invalid() {
    for (format, rules, valid, invalid, words) in SHAPES {
        let declaration = declared(format, rules).unwrap();
        assert_eq!(declaration.validate(valid.as_bytes()), Ok(()), "{format}");
        let objection = declaration.validate(invalid.as_bytes()).unwrap_err();
        assert!(objection.to_string().contains(words), "{objection}");
        for untidy in [
            format!(" {valid}"),
            format!("{valid}\n"),
            valid.replace('\n', " \n"),
            valid[..valid.len() - 1].into(),
        ] {
            assert!(declaration.validate(untidy.as_bytes()).is_err(), "{untidy:?}");
        }
    }
}

#[test]
fn the_largest_style_reaches_the_bounds_and_the_smallest_the_least() {
    let first_line = |shape: usize, style| {
        let input = declared(SHAPES[shape].0, SHAPES[shape].1)
            .unwrap()
            .generate(style, &mut Random::new(1, 0))
            .unwrap();
        input.lines().next().unwrap().to_owned()
    };
    assert_eq!(
        [1, 3, 6, 8, 14].map(|shape| first_line(shape, Style::Largest)),
        ["300", "300", "50 4", "25 300", "15 15"]
    );
    assert_eq!([1, 5, 9, 14].map(|shape| first_line(shape, Style::Small(0))), ["0", "2 2", "2 1", "1 1"]);
}

#[test]
fn every_last_distinct_value_is_found_in_one_attempt() {
    let declaration = declared("N\na[N]", "N == 100000; 1 <= a <= N; distinct(a)").unwrap();
    // The generator calls `is_late` once in 1,024 values, and after each failed attempt.
    let asked = std::cell::Cell::new(0);
    let is_late = || asked.replace(asked.get() + 1) > 100;
    assert!(declaration.generate_in_time(Style::Largest, &mut Random::new(1, 0), &is_late).is_ok());
    let late = declaration.generate_in_time(Style::Largest, &mut Random::new(1, 0), &|| true);
    assert_eq!(late.unwrap_err(), "time ran out");
}

#[test]
fn what_cannot_be_met_or_read_gets_a_message() {
    for (format, rules, words) in [
        ("N", "5 <= N <= 4", "no value of `N`"),
        ("a b", "1 <= a < b < a <= 1e9", "cannot be met"),
        ("N\na[N]", "N == 5; 1 <= a <= 4; distinct(a)", "`distinct(a)` cannot be met"),
        ("N\na[N]", "N == 1e12; 1 <= a <= 4", "more than 12000000 values"),
        ("N", "1 <= N", "needs a lower and an upper bound"),
        ("N", "1 <= n <= 5", "did you mean `N`?"),
        ("N", "1 <= N <= 100,000", "no commas"),
        ("a[N]\nN", "", "not yet"),
        ("N\nN times:", "", "nothing follows"),
        ("N\na[N]\nb[N]", "1 <= N, a, b <= 9; a < b", "different repetitions"),
        ("N\na_1 ... a_N", "", "write an array as `a[N]`"),
        ("N\na[N]", "1 <= a[i] <= 9", "with no index"),
        ("a", "|a| <= 9", "-5 <= a <= 5"),
        ("s", "string(s, 'ab'); 1 <= len(s) <= 9; count(s, 'x') == 1", "cannot be met"),
        ("Q\nQ times one of:", "", "nothing follows a `one of:`"),
        ("Q\nQ times one of:\n  push x", "", "a word in quotes"),
        ("T times until EOF: a", "", "expected `until end`"),
        ("5 times until end: a", "", "a new name"),
        ("N", "distnct(N)", "did you mean `distinct`?"),
    ] {
        let message = declared(format, rules)
            .and_then(|declaration| declaration.generate(Style::Small(3), &mut Random::new(1, 0)))
            .unwrap_err();
        assert!(message.contains(words), "{rules}: {message}");
    }
}

#[test]
fn shrinking_with_nothing_to_keep_ends_at_the_fewest_values() {
    for (format, rules, ..) in SHAPES {
        let declaration = declared(format, rules).unwrap();
        let mut input = declaration.generate(Style::Wide(12), &mut Random::new(7, 0)).unwrap();
        while let Some(smaller) = declaration
            .edits(&input)
            .iter()
            .filter_map(|edit| edit())
            .find(|edited| edited.len() < input.len())
        {
            input = smaller;
        }
        let least = declaration.generate(Style::Small(0), &mut Random::new(7, 0)).unwrap();
        // Lines of several kinds differ in length.
        let count = |text: &str| {
            if format.contains("one of") { text.lines().count() } else { text.split_whitespace().count() }
        };
        assert_eq!(count(&input), count(&least), "{format}: {input}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 300, failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_generated_and_every_shrunk_input_validates(shape in 0..SHAPES.len(), seed in any::<u64>(), size in 0..12u32) {
        let (declaration, mut random) = (declared(SHAPES[shape].0, SHAPES[shape].1).unwrap(), Random::new(seed, 0));
        let style = random.pick(&[Style::Small(size), Style::Wide(size), Style::Boundary, Style::Largest]);
        let input = declaration.generate(style, &mut random).unwrap();
        prop_assert_eq!(declaration.validate(input.as_bytes()), Ok(()), "{}", input);
        let edits = declaration.edits(&input);
        for smaller in (0..20).filter_map(|_| edits.get(random.below(edits.len()))?()) {
            prop_assert_eq!(declaration.validate(smaller.as_bytes()), Ok(()), "{}", smaller);
        }
    }
}
