from __future__ import annotations


def count_above(limit: int, values: list[int]) -> int:
    return sum(value > limit for value in values)
