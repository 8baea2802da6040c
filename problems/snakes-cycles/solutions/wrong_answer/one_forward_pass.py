# Mistake: one forward pass over the fields, so a route that rides a snake is missed.
n = int(input())
k = int(input())
m = int(input())
jump = {}
for _ in range(m):
    a, b = map(int, input().split())
    jump[a] = b


def follow(first):
    field = first
    while field in jump:
        field = jump[field]
        if field == first:
            return None
    return field


INF = 10**9
end = [follow(field) for field in range(n)]
dp = [INF] * n
dp[0] = 0
for cur in range(n):
    for nxt in end[cur + 1 : cur + k + 1]:
        if nxt is not None:
            dp[nxt] = min(dp[nxt], dp[cur] + 1)
print(dp[n - 1] if dp[n - 1] < INF else -1)
