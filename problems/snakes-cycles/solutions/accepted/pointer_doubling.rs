// Resolves all chains at once by pointer doubling, then advances the set of fields
// the piece can be on, one roll at a time.
use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let numbers: Vec<usize> = input
        .split_whitespace()
        .map(|token| token.parse().unwrap())
        .collect();
    let (n, k) = (numbers[0], numbers[1]);
    let mut step: Vec<usize> = (0..n).collect();
    for jump in numbers[3..].chunks(2) {
        step[jump[0]] = jump[1];
    }

    // After 2^8 jumps, a piece that is still on the start of one is on a cycle.
    let mut end = step.clone();
    for _ in 0..8 {
        end = end.iter().map(|&field| end[field]).collect();
    }

    let mut fields = vec![0];
    for rolls in 1..n {
        let mut reached = vec![false; n];
        for field in fields {
            for &next in end[field + 1..].iter().take(k) {
                reached[next] = step[next] == next;
            }
        }
        if reached[n - 1] {
            println!("{rolls}");
            return;
        }
        fields = (0..n).filter(|&field| reached[field]).collect();
    }
    println!("-1");
}
