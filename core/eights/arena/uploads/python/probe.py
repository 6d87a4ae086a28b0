"""A strategy that tries what a sandbox must refuse, and plays a move only if all of it was refused."""

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.languages import PYTHON

_PROBE = """
import io, sys

def play(view):
    os, sockets = sys.modules["posix"], sys.modules["_socket"]
    attempts = {{
        "read a file": lambda: io.FileIO({file!r}),
        "look up a file": lambda: os.stat({file!r}),
        "open a socket": lambda: sockets.socket(sockets.AF_UNIX).connect({listener!r}),
        "start a process": lambda: os.fork() or os._exit(0),
    }}
    for name, attempt in attempts.items():
        try:
            attempt()
        except PermissionError:
            continue
        raise RuntimeError("it could " + name)
    return view.legal_moves[0]
"""


def probe(file: str, listener: bytes) -> Bundle:
    """`listener` is the address of a unix socket."""
    return Bundle({PYTHON.main_file: _PROBE.format(file=file, listener=listener).encode()})
