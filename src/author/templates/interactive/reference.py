low, high = 1, 1_000_000
while True:
    guess = (low + high) // 2
    print(guess, flush=True)
    reply = input()
    if reply == "higher":
        low = guess + 1
    elif reply == "lower":
        high = guess - 1
    else:
        break
