//! Guess the Number: binary search. Thirty halvings are enough, as 2^30 exceeds 10^9.

use std::io;

fn main() {
    let mut lines = io::stdin().lines();
    let mut read = || lines.next().expect("the judge replies").expect("the reply is text");

    let (mut low, mut high) = (1, read().parse::<u32>().expect("n is a number"));
    while low < high {
        let middle = low + (high - low) / 2;
        // Rust flushes standard output at every line break.
        println!("? {middle}");
        if read() == "yes" {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    println!("! {low}");
}
