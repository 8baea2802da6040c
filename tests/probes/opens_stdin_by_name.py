# Reads /dev/stdin by name, which must be a regular file, and writes /dev/stdout.
# expect: AC
import os
assert os.fstat(0).st_size == 4
open("/dev/stdout", "w").write(str(sum(map(int, open("/dev/stdin").read().split()))))
