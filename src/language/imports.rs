//! Which modules a waiting Python interpreter can import for a program without changing what it does.

use super::source::Source;

/// Importing these reads no input, starts no thread and leaves nothing that two runs must not share.
/// `random` seeds itself anew in each fork.
const HARMLESS: &str = "array bisect cmath collections copy dataclasses datetime decimal fractions functools \
    heapq io itertools math operator os random re statistics string sys time typing";

/// The harmless modules that a lone source imports before it does anything else, in its own order.
/// A second file could stand in for one of them.
pub fn leading_imports(source: &Source) -> Vec<&str> {
    match Vec::from_iter(source.files.values())[..] {
        [only] => of_text(str::from_utf8(only).unwrap_or_default()),
        _ => Vec::new(),
    }
}

fn of_text(text: &str) -> Vec<&str> {
    // Python also ends a line at a lone carriage return.
    let statements = text.split(['\n', '\r']).filter_map(|line| line.split('#').next()).map(str::trim_end);
    let modules = statements.filter(|line| !line.is_empty()).map_while(modules_of).flatten();
    modules.take_while(|module| HARMLESS.split_whitespace().any(|known| known == *module)).collect()
}

/// There are none unless the line is one whole import statement.
fn modules_of(line: &str) -> Option<Vec<&str>> {
    line.chars().all(|it| it.is_ascii_alphanumeric() || " _,.*".contains(it)).then_some(())?;
    match line.split_once(' ')? {
        ("import", names) => names.split(',').map(|name| name.split_whitespace().next()).collect(),
        ("from", rest) => Some(vec![rest.split_whitespace().next()?]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::of_text;

    #[test]
    fn only_harmless_imports_before_all_else_count() {
        for (text, expected) in [
            ("#!/bin/python\r\n\r\nimport sys, heapq as h # why\r\nfrom re import *\r\n", "sys heapq re"),
            ("import math, threading, re\nimport heapq", "math"),
            ("import sys\nsys.path.clear()\nimport heapq", "sys"),
            ("import sys; sys.path.clear()\nimport heapq", ""),
            ("# a\rexit()\nimport heapq", ""),
            ("'''\nimport heapq\n'''", ""),
            ("import collections.abc\nfrom . import heapq", ""),
            ("if 0:\n    import heapq", ""),
        ] {
            assert_eq!(of_text(text).join(" "), expected, "{text}");
        }
    }
}
