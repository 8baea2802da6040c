//! Snakes and Ladders: a breadth-first search over the squares a piece can rest on.

use std::collections::VecDeque;
use std::io;

const START: usize = 1;
const GOAL: usize = 100;
const DIE: usize = 6;

/// The fewest rolls from square 1 to square 100, or `None` if there is no route.
///
/// Each jump is `(from, to)`. Ladders and snakes need no telling apart.
pub fn fewest_rolls(jumps: &[(usize, usize)]) -> Option<usize> {
    let mut rests_on: Vec<usize> = (0..=GOAL).collect();
    for &(from, to) in jumps {
        rests_on[from] = to;
    }

    let mut seen = [false; GOAL + 1];
    seen[START] = true;
    let mut queue = VecDeque::from([(START, 0)]);
    while let Some((square, rolls)) = queue.pop_front() {
        if square == GOAL {
            return Some(rolls);
        }
        for &next in &rests_on[square + 1..=GOAL.min(square + DIE)] {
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

    let (ladders, snakes) = (read(), read());
    let jumps: Vec<_> = (0..ladders + snakes).map(|_| (read(), read())).collect();
    let rolls = fewest_rolls(&jumps).expect("square 100 is reachable");
    println!("{rolls}");
}
