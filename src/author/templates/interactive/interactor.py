"""Arguments: the input, the answer and a folder for feedback. Exit 42 accepts; 43 rejects."""

import re
import sys
from pathlib import Path
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(reason)
    sys.exit(43)


hidden = int(Path(sys.argv[1]).read_text())
for _ in range(20):
    line = sys.stdin.buffer.readline(100)
    if not re.fullmatch(rb"\s*\d+\s*", line):
        reject("expected a guess")
    if int(line) == hidden:
        print("correct", flush=True)
        sys.exit(42)
    print("higher" if hidden > int(line) else "lower", flush=True)
reject("too many guesses")
