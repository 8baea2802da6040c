"""Exits with 0 if the input keeps to the statement."""

import re
import sys

found = re.fullmatch(r"(0|[1-9]\d*) (0|[1-9]\d*)\n", sys.stdin.read())
if not found:
    sys.exit("expected one line with two integers")
if max(map(int, found.groups())) > 2_000_000_000:
    sys.exit("a number is too large")
