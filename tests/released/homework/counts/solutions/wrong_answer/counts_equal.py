def count_above(limit, values):
    return sum(value >= limit for value in values)
