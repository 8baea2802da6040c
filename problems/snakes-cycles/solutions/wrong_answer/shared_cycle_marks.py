# Mistake: the marks that detect a cycle are never cleared, so a chain that joins
# an earlier one is taken for a cycle.
from collections import deque

n = int(input())
k = int(input())
m = int(input())
jump = {}
for _ in range(m):
    a, b = map(int, input().split())
    jump[a] = b

seen = set()
end = []
for field in range(n):
    while field in jump and field not in seen:
        seen.add(field)
        field = jump[field]
    end.append(None if field in jump else field)

dist = [-1] * n
dist[0] = 0
q = deque([0])
while q:
    cur = q.popleft()
    for landing in range(cur + 1, min(cur + k + 1, n)):
        nxt = end[landing]
        if nxt is not None and dist[nxt] == -1:
            dist[nxt] = dist[cur] + 1
            q.append(nxt)
print(dist[n - 1])
