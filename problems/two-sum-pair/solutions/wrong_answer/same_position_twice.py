# Mistake: records a number before looking for its partner, so it may pair with itself.
n, target = map(int, input().split())
position_of = {}
for position, number in enumerate(map(int, input().split()), 1):
    position_of.setdefault(number, position)
    if target - number in position_of:
        print(position_of[target - number], position)
        break
else:
    print(-1)
