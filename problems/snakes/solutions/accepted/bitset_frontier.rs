// Keeps every square the piece can be on after the same number of rolls as one bit set.
use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let numbers: Vec<u32> = input
        .split_whitespace()
        .map(|token| token.parse().unwrap())
        .collect();

    let mut squares: u128 = 1 << 1;
    let mut rolls = 0;
    while squares & (1 << 100) == 0 {
        let landed = (1..=6).fold(0, |set, die| set | (squares << die));
        squares = landed;
        for jump in numbers[2..].chunks(2) {
            if landed & (1 << jump[0]) != 0 {
                squares &= !(1 << jump[0]);
                squares |= 1 << jump[1];
            }
        }
        rolls += 1;
    }
    println!("{rolls}");
}
