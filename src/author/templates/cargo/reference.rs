pub fn count_above(limit: i32, values: &[i32]) -> usize {
    values.iter().filter(|&&value| value > limit).count()
}
