from counting import count_above


def test_one_is_above() -> None:
    assert count_above(2, [1, 3]) == 1
