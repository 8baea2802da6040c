"""Stands in for pip. It installs nothing, and reports each package that this Python lacks."""

from __future__ import annotations

import os
import re
import shutil
import sys
from importlib import metadata

OPTIONS_WITH_VALUES = {"-i", "--index-url", "--extra-index-url", "-f", "--find-links", "-c", "-t", "--target"}
# These only serve to install others.
INSTALLERS = {"pip", "setuptools", "wheel"}
MAX_DEPTH = 10


def requirements(words: list[str], depth: int = 0) -> list[str]:
    wanted: list[str] = []
    for before, word in zip(["", *words], words):
        if before in ("-r", "--requirement"):
            if os.path.isfile(word) and depth < MAX_DEPTH:
                wanted += listed_in(word, depth)
        elif before not in OPTIONS_WITH_VALUES and not word.startswith(("-", ".", "/")):
            wanted.append(word)
    return wanted


def listed_in(path: str, depth: int) -> list[str]:
    with open(path, "rb") as file:
        raw = file.read()
    # `pip freeze > requirements.txt` writes UTF-16 in PowerShell.
    text = raw.decode("utf-16" if raw.startswith(b"\xff\xfe") else "utf-8-sig", "replace")
    wanted: list[str] = []
    for line in text.splitlines():
        line = line.split("#")[0].strip()
        if line.startswith("-"):
            wanted += requirements(line.split(), depth + 1)
        elif line and ";" not in line:  # A requirement with a condition may be for another system.
            wanted += requirements([line], depth + 1)
    return wanted


def is_installed(name: str) -> bool:
    try:
        metadata.distribution(name)
    except metadata.PackageNotFoundError:
        # A tool such as pytest may belong to another Python.
        return name in INSTALLERS or shutil.which(name) is not None
    return True


def main(words: list[str]) -> None:
    if "install" not in words:
        return
    for requirement in requirements(words[words.index("install") + 1 :]):
        name = re.split(r"[^\w.-]", requirement)[0] if "://" not in requirement else requirement
        if name and not is_installed(name):
            with open(os.environ["GRADE_LACKS"], "a", encoding="utf-8") as lacks:
                print(f"the Python package {name} (for {sys.executable})", file=lacks)


# The `pip` command of a virtual environment imports this file in place of the real package.
if __name__ == "__main__" or os.path.basename(sys.argv[0]).startswith("pip"):
    main(sys.argv[1:])
    sys.exit(0)
