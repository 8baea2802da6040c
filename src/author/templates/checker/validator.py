"""Exits with 0 if the input keeps to the statement."""

import re
import sys

text = sys.stdin.read()
if not re.fullmatch(r"[1-9]\d*\n", text) or not 2 <= int(text) <= 1000000000:
    sys.exit("expected one line with an integer from 2 to 1000000000")
