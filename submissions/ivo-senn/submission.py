n, m = map(int, input().split())
jump = dict(map(int, input().split()) for _ in range(n + m))
here, rolls = {1}, 0
while 100 not in here:
    here = {t for s in here for d in range(1, 7) for t in (s + d, jump.get(s + d, s + d))}
    rolls += 1
print(rolls)
