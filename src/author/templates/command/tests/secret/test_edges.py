from counting import count_above


def test_no_values() -> None:
    assert count_above(0, []) == 0


def test_an_equal_value_is_not_above() -> None:
    assert count_above(2, [2, 3]) == 1
