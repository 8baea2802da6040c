# Mistake: a die of five, because range(1, 6) leaves out the six.
from collections import deque

n, m = map(int, input().split())
board = list(range(101))
for _ in range(n + m):
    a, b = map(int, input().split())
    board[a] = b

dist = [-1] * 101
dist[1] = 0
q = deque([1])
while q:
    cur = q.popleft()
    for die in range(1, 6):
        if cur + die > 100:
            break
        nxt = board[cur + die]
        if dist[nxt] == -1:
            dist[nxt] = dist[cur] + 1
            q.append(nxt)
print(dist[100])
