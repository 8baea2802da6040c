"""Arguments: a seed and the largest number."""

import random
import sys

seed, largest = map(int, sys.argv[1:])
random.seed(seed)
print(random.randint(0, largest), random.randint(0, largest))
