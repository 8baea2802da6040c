print("One of", input("a? "), input("b? "))
