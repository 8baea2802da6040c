# Mistake: a leftover debug switch reads input.txt rather than stdin.
import sys
from collections import deque

DEBUG = True
if DEBUG:
    sys.stdin = open("input.txt")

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
    for die in range(1, 7):
        if cur + die > 100:
            break
        nxt = board[cur + die]
        if dist[nxt] == -1:
            dist[nxt] = dist[cur] + 1
            q.append(nxt)
print(dist[100])
