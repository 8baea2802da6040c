import unittest

from counting import count_above


class Edges(unittest.TestCase):
    def test_no_values(self) -> None:
        self.assertEqual(count_above(0, []), 0)

    def test_an_equal_value_is_not_above(self) -> None:
        self.assertEqual(count_above(2, [2, 3]), 1)
