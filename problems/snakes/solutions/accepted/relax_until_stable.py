# Bellman-Ford on the rolls still needed from each square.
n, m = map(int, input().split())
jump = dict(map(int, input().split()) for _ in range(n + m))

needed = [float("inf")] * 101
needed[100] = 0
changed = True
while changed:
    changed = False
    for square in range(99, 0, -1):
        landings = range(square + 1, min(square + 6, 100) + 1)
        best = 1 + min(needed[jump.get(s, s)] for s in landings)
        if best < needed[square]:
            needed[square] = best
            changed = True
print(needed[1])
