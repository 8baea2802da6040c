use counting::count_above;

#[test]
fn no_values() {
    assert_eq!(count_above(0, &[]), 0);
}

#[test]
fn an_equal_value_is_not_above() {
    assert_eq!(count_above(2, &[2, 3]), 1);
}
