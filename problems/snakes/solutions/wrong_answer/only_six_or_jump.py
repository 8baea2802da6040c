# Mistake: only ever rolls a six or onto a jump (or onto 100), but a shorter roll
# is needed when a snake is six squares ahead.
from collections import deque

n, m = map(int, input().split())
jump = {}
for _ in range(n + m):
    a, b = map(int, input().split())
    jump[a] = b

dist = [-1] * 101
dist[1] = 0
q = deque([1])
while q:
    cur = q.popleft()
    moves = [jump[s] for s in range(cur + 1, cur + 7) if s in jump]
    if cur + 6 not in jump:
        moves.append(min(cur + 6, 100))
    for nxt in moves:
        if dist[nxt] == -1:
            dist[nxt] = dist[cur] + 1
            q.append(nxt)
print(dist[100])
