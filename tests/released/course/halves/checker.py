import sys

whole = int(open(sys.argv[1]).read())
print(int(sum(map(int, open(sys.argv[3]).read().split())) == whole))
