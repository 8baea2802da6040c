fn count_above(limit: i32, values: Vec<i32>) -> i32 {
    values.iter().filter(|&&value| value > limit).count() as i32
}
