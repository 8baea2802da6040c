# Mistake: follows jumps recursively with no check for a cycle, and runs out of stack.
from collections import deque

n = int(input())
k = int(input())
m = int(input())
jump = {}
for _ in range(m):
    a, b = map(int, input().split())
    jump[a] = b


def follow(field):
    return follow(jump[field]) if field in jump else field


dist = [-1] * n
dist[0] = 0
q = deque([0])
while q:
    cur = q.popleft()
    for landing in range(cur + 1, min(cur + k + 1, n)):
        nxt = follow(landing)
        if dist[nxt] == -1:
            dist[nxt] = dist[cur] + 1
            q.append(nxt)
print(dist[n - 1])
