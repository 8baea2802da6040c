import sys

print(100 * int(sys.argv[1]), 7)
