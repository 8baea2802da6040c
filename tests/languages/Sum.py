import sys

sys.setrecursionlimit(10**6)


def depth(left):
    return depth(left - 1) + 1 if left else 0


a, b = map(int, input().split())
if a == 1:
    print(depth(b // 5) * 5)
elif a == 2:
    print(a // b)
elif a == 3:
    print(len([[i] * 200000 for i in range(b)]))
else:
    print(a + b)
