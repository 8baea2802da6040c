# Mistake: snakes are always avoided, though sometimes the best route rides one.
from collections import deque

n, m = map(int, input().split())
ladders = {}
for _ in range(n):
    x, y = map(int, input().split())
    ladders[x] = y
snakes = set()
for _ in range(m):
    u, v = map(int, input().split())
    snakes.add(u)

dist = [-1] * 101
dist[1] = 0
q = deque([1])
while q:
    cur = q.popleft()
    for die in range(1, 7):
        nxt = cur + die
        if nxt > 100 or nxt in snakes:
            continue
        nxt = ladders.get(nxt, nxt)
        if dist[nxt] == -1:
            dist[nxt] = dist[cur] + 1
            q.append(nxt)
print(dist[100])
