# Dijkstra's algorithm, where a jump costs 0 and a roll 1. A cycle is a dead end.
import heapq

n = int(input())
k = int(input())
m = int(input())
jump = dict(map(int, input().split()) for _ in range(m))

dist = {}
heap = [(0, 0)]
while heap:
    rolls, field = heapq.heappop(heap)
    if field in dist:
        continue
    dist[field] = rolls
    if field in jump:
        heapq.heappush(heap, (rolls, jump[field]))
    else:
        for landing in range(field + 1, min(field + k + 1, n)):
            heapq.heappush(heap, (rolls + 1, landing))
print(dist.get(n - 1, -1))
