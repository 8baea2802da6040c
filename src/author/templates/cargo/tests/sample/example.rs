use counting::count_above;

#[test]
fn one_is_above() {
    assert_eq!(count_above(2, &[1, 3]), 1);
}
