"""A watcher that Python imports as `sitecustomize`, before the program starts.

It ends the program when the program's own code recurses, or calls the library function being watched for.
"""

from __future__ import annotations

import json
import os
import sys
import threading
from collections import Counter
from types import FrameType

settings = json.loads(os.environ["GRADE_WATCH"])
*owners, wanted = settings["item"]
# A copy of stderr, because a test framework may redirect the original.
report = os.dup(2)
own_files: dict[str, str] = {}
active: Counter[object] = Counter()


def own_file(frame: FrameType | None) -> str:
    path = frame.f_code.co_filename if frame else ""
    if path not in own_files:
        is_library = path.startswith((sys.base_prefix + "/lib", sys.prefix + "/lib")) or "-packages/" in path
        matching = [name for name in settings["files"] if ("/" + path).endswith("/" + name) and not is_library]
        own_files[path] = max(matching, key=len, default="")
    return own_files[path]


def seen(caller: FrameType | None) -> None:
    os.write(report, f"\n{settings['mark']}{own_file(caller)}:{caller.f_lineno if caller else 0}\n".encode())
    os._exit(1)


def watch_recursion(frame: FrameType, event: str, _: object) -> None:
    if event in ("call", "return") and own_file(frame) and frame.f_code.co_name not in ("<module>", "<genexpr>"):
        running = (threading.get_ident(), frame.f_code)
        active[running] += 1 if event == "call" else -1
        if active[running] > 1:
            seen(frame.f_back)


def watch_calls(frame: FrameType, event: str, function: object) -> None:
    if event == "c_call" and getattr(function, "__name__", "") == wanted:
        caller, owner = frame, f"{getattr(function, '__module__', '')}.{getattr(function, '__qualname__', '')}"
    elif event == "call" and frame.f_code.co_name == wanted and frame.f_back and not own_file(frame):
        caller, owner = frame.f_back, f"{frame.f_globals.get('__name__')}.{type(frame.f_locals.get('self')).__name__}"
    else:
        return
    if own_file(caller) and set(owners) <= set(owner.split(".")):
        seen(caller)


watch = watch_recursion if wanted == "recursion" else watch_calls
threading.setprofile(watch)
sys.setprofile(watch)
os.write(report, f"{settings['start']}\n".encode())
