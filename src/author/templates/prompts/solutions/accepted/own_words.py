numbers = [int(input(f"Enter number {count} of 2> ")) for count in (1, 2)]
print("max =", max(numbers))
