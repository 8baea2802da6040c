input()
left = [int(word) for word in input().split()]
rising = []
while left:
    rising.append(min(left))
    left.remove(rising[-1])
print(*rising)
