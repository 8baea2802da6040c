"""Runs a Python program on one input after another, each in a fork of this interpreter.

The server writes one byte when it is ready. A request is the arguments' length, the input's length, the
arguments with a zero byte after each, and the input. A reply is the exit status, the output's length and
the output. Numbers are four bytes, big-endian.
"""

import atexit
import builtins
import dis
import gc
import os
import struct
import sys
import types


def import_ahead(code: types.CodeType, folder: str) -> None:
    """Loads the standard modules that the program imports, so that no run has to."""
    own = {name.removesuffix(".py") for name in os.listdir(folder)}
    standard = set(getattr(sys, "stdlib_module_names", ())) - own
    for instruction in dis.get_instructions(code):
        if instruction.opname == "IMPORT_NAME" and instruction.argval in standard:
            try:
                __import__(instruction.argval)
            except ImportError:
                pass


def scratch_file(name: str, descriptor: int) -> None:
    path = os.path.join(os.environ["TMPDIR"], name)
    os.dup2(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), descriptor)


def refill(descriptor: int, content: bytes) -> None:
    os.ftruncate(descriptor, 0)
    os.pwrite(descriptor, content, 0)
    os.lseek(descriptor, 0, os.SEEK_SET)


def run(code: types.CodeType) -> int:
    """Runs the program as the interpreter would, but skips the interpreter's own teardown."""
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__dict__.update(__file__=code.co_filename, __builtins__=builtins)
    status = 0
    try:
        exec(code, module.__dict__)  # noqa: S102 - running the program is the job
    except SystemExit as ending:
        status = int(ending.code not in (None, 0))
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if not sys.stdout.closed:
        sys.stdout.flush()
    # This flushes the files that the program left open.
    module.__dict__.clear()
    return status


def serve(path: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    scratch_file("input", 0)
    scratch_file("output", 1)
    sys.path[0] = os.path.dirname(path)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    import_ahead(code, sys.path[0])
    # A garbage collection in a forked child would otherwise touch, and so copy, every page of memory.
    getattr(gc, "freeze", gc.collect)()
    reply = b"r"
    while True:
        replies.write(reply)
        replies.flush()
        argument_bytes, input_bytes = struct.unpack(">II", requests.read(8))
        sys.argv = [path, *requests.read(argument_bytes).decode().split("\0")[:-1]]
        refill(0, requests.read(input_bytes))
        refill(1, b"")
        child = os.fork()
        if not child:
            status = 1
            try:
                status = run(code)
            finally:
                os._exit(status)
        status = os.waitpid(child, 0)[1]
        output = os.pread(1, os.fstat(1).st_size, 0)
        reply = struct.pack(">II", status, len(output)) + output


serve(sys.argv[1])
