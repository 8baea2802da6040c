# Limit: follows chains recursively, and runs out of stack on a long one.
import sys
from collections import deque

numbers = map(int, sys.stdin.buffer.read().split())
n, k, m = next(numbers), next(numbers), next(numbers)
jump = dict(zip(numbers, numbers))
rests_on = {}


def follow(field):
    if field not in jump:
        return field
    if field not in rests_on:
        # A chain that comes back here before the call returns is a cycle.
        rests_on[field] = None
        rests_on[field] = follow(jump[field])
    return rests_on[field]


end = [follow(field) for field in range(n)]
dist = [-1] * n
dist[0] = 0
q = deque([0])
while q:
    cur = q.popleft()
    for nxt in end[cur + 1 : cur + k + 1]:
        if nxt is not None and dist[nxt] == -1:
            dist[nxt] = dist[cur] + 1
            q.append(nxt)
print(dist[n - 1])
