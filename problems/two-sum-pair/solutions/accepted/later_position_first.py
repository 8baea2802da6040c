# Finds the pair that ends earliest, and prints its later position first.
n, target = map(int, input().split())
position_of = {}
for position, number in enumerate(map(int, input().split()), 1):
    if target - number in position_of:
        print(position, position_of[target - number])
        break
    position_of.setdefault(number, position)
else:
    print(-1)
