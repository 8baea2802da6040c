"""Arguments: the input, the submission's output and the answer. Exit 0 accepts; 1 rejects."""

import re
import sys
from pathlib import Path

n = int(Path(sys.argv[1]).read_text())
found = re.fullmatch(rb"\s*(-?\d{1,18})\s+(-?\d{1,18})\s*", Path(sys.argv[2]).read_bytes())
if not found:
    sys.exit("expected two integers")
a, b = map(int, found.groups())
if min(a, b) < 1:
    sys.exit("a part is not positive")
if a + b != n:
    sys.exit(f"{a} + {b} is not {n}")
