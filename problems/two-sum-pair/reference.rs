//! A Pair with a Given Sum: look up what each number lacks among the numbers before it.

use std::collections::HashMap;
use std::io;

/// Two different positions, counted from 1, whose numbers add up to `target`.
fn find_pair(numbers: &[i64], target: i64) -> Option<(usize, usize)> {
    let mut position_of = HashMap::new();
    for (position, &number) in (1..).zip(numbers) {
        if let Some(&earlier) = position_of.get(&(target - number)) {
            return Some((earlier, position));
        }
        position_of.insert(number, position);
    }
    None
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let numbers: Vec<i64> =
        input.split_ascii_whitespace().map(|token| token.parse().expect("every token is a number")).collect();
    match find_pair(&numbers[2..], numbers[1]) {
        Some((first, second)) => println!("{first} {second}"),
        None => println!("-1"),
    }
}
