//! Snakes and Ladders with Cycles: resolve every chain of jumps, then search breadth-first.

use std::collections::VecDeque;
use std::{io, iter};

/// Where a piece that lands on `field` comes to rest, or `None` if it jumps for ever.
///
/// A chain that ends never repeats a field, so it is no longer than the board. Unlike
/// waiting to come back to `field`, that bound also detects a chain that runs into a cycle.
fn resting_field(jump_from: &[Option<usize>], field: usize) -> Option<usize> {
    iter::successors(Some(field), |&at| jump_from[at])
        .take(jump_from.len())
        .find(|&at| jump_from[at].is_none())
}

/// The fewest rolls from the first field to the last, or `None` if there is no route.
///
/// The die shows 1 to `die`, and each jump is `(from, to)`.
pub fn fewest_rolls(fields: usize, die: usize, jumps: &[(usize, usize)]) -> Option<usize> {
    let mut jump_from = vec![None; fields];
    for &(from, to) in jumps {
        jump_from[from] = Some(to);
    }
    let rests_on: Vec<_> = (0..fields).map(|field| resting_field(&jump_from, field)).collect();

    let mut seen = vec![false; fields];
    seen[0] = true;
    let mut queue = VecDeque::from([(0, 0)]);
    while let Some((field, rolls)) = queue.pop_front() {
        if field == fields - 1 {
            return Some(rolls);
        }
        for &next in rests_on[field + 1..].iter().take(die).flatten() {
            if !seen[next] {
                seen[next] = true;
                queue.push_back((next, rolls + 1));
            }
        }
    }
    None
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut numbers =
        input.split_ascii_whitespace().map(|token| token.parse::<usize>().expect("every token is a number"));
    let mut read = || numbers.next().expect("the input is complete");

    let (fields, die, count) = (read(), read(), read());
    let jumps: Vec<_> = (0..count).map(|_| (read(), read())).collect();
    match fewest_rolls(fields, die, &jumps) {
        Some(rolls) => println!("{rolls}"),
        None => println!("-1"),
    }
}
