"""Makes Python search the working folder for modules last, so that no file there stands in for a tool.

Python imports this file at start-up, as `sitecustomize`.
"""

import os
import sys

FOLDER = os.getcwd()


class LibrariesFirst:
    """Python puts the folder on its path only after this module is imported, so the order is set at each import."""

    @staticmethod
    def find_spec(*_: object) -> None:
        sys.path.sort(key=lambda entry: os.path.abspath(entry) == FOLDER)


sys.meta_path.insert(0, LibrariesFirst)
