# Cuts the board into blocks of k fields. The rolls from a field cover a suffix of its block
# and a prefix of the next, so two marks a block record all the landings tried so far.
import sys


def main():
    numbers = map(int, sys.stdin.buffer.read().split())
    n, k, _ = next(numbers), next(numbers), next(numbers)
    # -1 is a plain field and -2 a touched one.
    jump = [-1] * n
    for start, end in zip(numbers, numbers):
        jump[start] = end
    jump[0] = -2

    prefix_end = list(range(0, n + k, k))
    suffix_start = [min(first + k, n) for first in prefix_end]
    layer = [0]
    rolls = 0
    while layer and jump[n - 1] == -1:
        landings = []
        for field in layer:
            block = field // k
            if field + 1 < suffix_start[block]:
                landings += range(field + 1, suffix_start[block])
                suffix_start[block] = field + 1
            stop = min(field + k + 1, n)
            if prefix_end[block + 1] < stop:
                landings += range(prefix_end[block + 1], stop)
                prefix_end[block + 1] = stop

        layer = []
        for field in landings:
            # A chain that meets a touched field is a cycle or leads nowhere new.
            end = jump[field]
            while end >= 0:
                jump[field] = -2
                field = end
                end = jump[field]
            if end == -1:
                jump[field] = -2
                layer.append(field)
        rolls += 1
    print(rolls if jump[n - 1] == -2 else -1)


main()
