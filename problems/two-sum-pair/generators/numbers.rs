//! Prints a list with no pair, exactly one or many: `numbers SEED none|one|many N`.

use std::env;

/// SplitMix64, so that a seed gives the same test everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

fn main() {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let mut random = Random(arguments[0].parse().expect("the seed is a number"));
    let count: usize = arguments[2].parse().expect("the count is a number");
    let mut around_zero = |reach: i64| random.below(2 * reach as usize + 1) as i64 - reach;

    // Multiples of 4 never add up to this target, alone or with an odd number.
    let target = 4 * around_zero(1000) + 2;
    let mut numbers: Vec<_> = match arguments[1].as_str() {
        "none" => (0..count).map(|_| 4 * around_zero(250_000_000)).collect(),
        "one" => {
            let odd = 2 * around_zero(400_000_000) + 1;
            (2..count).map(|_| 4 * around_zero(250_000_000)).chain([odd, target - odd]).collect()
        }
        "many" => (0..count).map(|_| around_zero(50_000)).collect(),
        shape => panic!("unknown shape {shape:?}"),
    };
    // The only pair stays near the end, where a search of all pairs comes last.
    random.shuffle(&mut numbers[count - count / 100..]);

    let tokens: Vec<_> = numbers.iter().map(i64::to_string).collect();
    println!("{count} {target}\n{}", tokens.join(" "));
}
