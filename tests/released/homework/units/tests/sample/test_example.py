import unittest

from counting import count_above


class Example(unittest.TestCase):
    def test_one_is_above(self) -> None:
        self.assertEqual(count_above(2, [1, 3]), 1)
