//! Seeded random numbers (SplitMix64). The algorithm is written out here so that no library upgrade can
//! change the inputs that a seed gives.

pub struct Random(u64);

impl Random {
    /// Each `stream` of a seed is unrelated to the others.
    pub fn new(seed: u64, stream: u64) -> Random {
        Random(Random(seed).next() ^ Random(!stream).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Both ends are included.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let wide = u128::from(self.next()) << 64 | u128::from(self.next());
        low + (wide % (high.max(low).abs_diff(low) + 1)) as i128
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.next() % count.max(1) as u64) as usize
    }

    /// A number from 0 to `most`. Its greatest length in bits is drawn first, so small numbers are common.
    pub fn of_any_magnitude(&mut self, most: i128) -> i128 {
        let digits = self.below(129 - most.max(0).leading_zeros() as usize);
        self.between(0, most.min((1 << digits.min(126)) - 1))
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for at in (1..items.len()).rev() {
            items.swap(at, self.below(at + 1));
        }
    }
}
