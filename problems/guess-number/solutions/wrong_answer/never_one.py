# Mistake: takes it for granted that the hidden number is greater than 1.
low, high = 1, int(input())
while high - low > 1:
    middle = (low + high) // 2
    print("?", middle, flush=True)
    if input() == "yes":
        low = middle
    else:
        high = middle
print("!", high, flush=True)
