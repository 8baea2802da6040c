"""Holds Python at the end of its start-up, and forks a copy for each run.

A copy returns from this import, so the interpreter's own code runs the program as in a plain start.
The reaper's socket is descriptor 3. It is first told the microseconds that the start took. Then it
sends one byte with a run's three streams, and is told the copy's process id.
"""

import os
import sys

REAPER = 3
PR_SET_DUMPABLE = 4
# Tells a trial start, which has no reaper, that this file ran before any program.
HOOKED = 42


def forget(modules: "set[str]") -> None:
    """Removes what shows that this file was here."""
    folder = os.environ.pop("PYTHONPATH")
    sys.path.remove(folder)
    sys.path_importer_cache.pop(folder, None)
    for name in set(sys.modules) - modules:
        del sys.modules[name]
    del sys.modules[__name__]


def stand_by(modules: "set[str]") -> bool:
    """Returns only in a copy. Says whether the system has a sitecustomize of its own."""
    import time

    start_time = time.process_time_ns() // 1000
    import _ctypes
    import _signal  # type: ignore[import-not-found]
    import _socket
    import _thread

    forget(modules)
    start_time -= time.process_time_ns() // 1000
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    start_time += time.process_time_ns() // 1000

    def c_function(name: str, flags: int = 0) -> "_ctypes.CFuncPtr":
        kind = type(name, (_ctypes.CFuncPtr,), {"_flags_": _ctypes.FUNCFLAG_CDECL | flags})
        return kind(_ctypes.dlsym(_ctypes.dlopen(None), name))  # type: ignore

    prctl = c_function("prctl")
    # A copy cannot see this process in /proc, and can do no more to it than stop or kill it.
    if _thread._count() or prctl(PR_SET_DUMPABLE, 0, 0, 0, 0):
        os._exit(1)
    mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, _signal.valid_signals())
    try:
        reaper = _socket.socket(fileno=REAPER)
    except OSError:
        os._exit(HOOKED)
    reaper.send(start_time.to_bytes(4, sys.byteorder))
    while True:
        order, [(_, _, rights)], _, _ = reaper.recvmsg(1, _socket.CMSG_LEN(12))
        streams = [*memoryview(rights).cast("i"), *os.pipe()]
        if not (middle := os.fork()):
            break
        os.waitpid(middle, 0)
        for stream in streams:
            os.close(stream)
    # An orphan becomes the reaper's child, as a program in a plain start is.
    if os.fork():
        os._exit(0)
    os.close(streams.pop())
    os.read(streams[-1], 1)
    os.close(streams.pop())
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.setsid()
    prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)
    _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)
    reaper.send(os.getpid().to_bytes(4, sys.byteorder))
    reaper.close()
    if order == b"r":
        # A rehearsal shows how large a copy is that only ends.
        c_function("Py_Exit", _ctypes.FUNCFLAG_PYTHONAPI)(0)
    return __name__ in sys.modules


try:
    has_own = stand_by(set(sys.modules))
except BaseException:  # noqa: BLE001 - no program may start in the process that stands by
    os._exit(1)
if not has_own:
    raise ModuleNotFoundError(name=__name__)
