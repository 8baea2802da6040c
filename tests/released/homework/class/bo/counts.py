def count_above(limit, values):
    return len([value for value in sorted(values) if value >= limit])
