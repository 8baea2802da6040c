first = int(input("First number: "))
second = int(input("Second number: "))
print("The larger is", max(first, second))
