# Mistake: jumps do not chain, so the piece rests wherever its first jump ends.
from collections import deque

n = int(input())
k = int(input())
m = int(input())
jump = {}
for _ in range(m):
    a, b = map(int, input().split())
    jump[a] = b

# Fields on a cycle lose the game.
losing = set()
for first in jump:
    field = jump[first]
    while field in jump and field != first:
        field = jump[field]
    if field == first:
        losing.add(first)

dist = [-1] * n
dist[0] = 0
q = deque([0])
while q:
    cur = q.popleft()
    for landing in range(cur + 1, min(cur + k + 1, n)):
        nxt = jump.get(landing, landing)
        if nxt not in losing and dist[nxt] == -1:
            dist[nxt] = dist[cur] + 1
            q.append(nxt)
print(dist[n - 1])
