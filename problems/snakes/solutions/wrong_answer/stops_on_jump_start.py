# Mistake: the player may stop on the start of a jump and roll on from there,
# because nothing skips the die once the jump has been pushed.
import heapq

n, m = map(int, input().split())
jump = {}
for _ in range(n + m):
    a, b = map(int, input().split())
    jump[a] = b

dist = {}
heap = [(0, 1)]
while heap:
    rolls, cur = heapq.heappop(heap)
    if cur in dist:
        continue
    dist[cur] = rolls
    if cur in jump:
        heapq.heappush(heap, (rolls, jump[cur]))
    for die in range(1, 7):
        if cur + die <= 100:
            heapq.heappush(heap, (rolls + 1, cur + die))
print(dist[100])
