"""Runs a Python program for a short time, and prints to stderr which line each moment went to.

Python handles a timer's signal only at some lines, which would skew samples, so each line is timed instead.
"""

import os
import runpy
import sys
import threading
import time
from types import FrameType
from typing import Any

SECONDS = 2.5
SECONDS_A_SAMPLE = 0.002


class Sampler:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.place = ("", 0)
        self.unreported = 0.0
        self.since = time.perf_counter()
        self.deadline = self.since + SECONDS

    def on_call(self, frame: FrameType, _event: str, _value: object) -> Any:
        return self.on_line if frame.f_code.co_filename.startswith(self.folder) else None

    def on_line(self, frame: FrameType, event: str, _value: object) -> Any:
        now = time.perf_counter()
        self.unreported += now - self.since
        while self.unreported > SECONDS_A_SAMPLE:
            self.unreported -= SECONDS_A_SAMPLE
            os.write(2, f"\ngrade-sample {self.place[0]}:{self.place[1]}\n".encode())
        if now > self.deadline:
            os._exit(0)
        running = frame.f_back if event == "return" and frame.f_back else frame
        self.place = (running.f_code.co_filename, running.f_lineno)
        self.since = time.perf_counter()
        return self.on_line


sys.argv = sys.argv[1:]
sys.path[0] = os.path.dirname(sys.argv[0])
sampler = Sampler(sys.path[0])
threading.settrace(sampler.on_call)
sys.settrace(sampler.on_call)
runpy.run_path(sys.argv[0], run_name="__main__")
