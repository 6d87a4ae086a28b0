"""The life of a sealed process that runs no strategy: it does one thing for its worker, and replies."""

import marshal
import os
import socket
from collections.abc import Callable
from pathlib import Path

from eights.arena.uploads.common.failures import Failed
from eights.arena.uploads.common.wire import COMPILE, LENGTH_BYTES, REFUSED, SUCCEEDED, Board
from eights.arena.uploads.guest.child import CHANNEL
from eights.arena.uploads.guest.interpreter import CompilerModule


def serve(module: CompilerModule, board: Board) -> None:
    with open(CHANNEL, "r+b", buffering=0, closefd=False) as channel:
        with open(CHANNEL, "rb", closefd=False) as requests:
            errand, *arguments = marshal.loads(requests.read(int.from_bytes(requests.read(LENGTH_BYTES))))
        try:
            mark, reply = SUCCEEDED, (module.compile_main if errand == COMPILE else _probe)(*arguments)
        except Failed as error:
            mark, reply = REFUSED, error.failure.message.encode(errors="replace")
        for part in (mark + len(reply).to_bytes(LENGTH_BYTES), reply):
            unsent = memoryview(part)
            while unsent:
                unsent = unsent[channel.write(unsent) :]


def _probe(file: str, listener: bytes) -> bytes:
    """Tries what a sandbox must refuse, and names the first thing that it could do."""
    attempts: dict[bytes, Callable[[], object]] = {
        b"read a file": Path(file).read_bytes,
        b"look up a file": Path(file).stat,
        b"open a socket": lambda: socket.socket(socket.AF_UNIX).connect(listener),
        b"start a process": lambda: os.fork() or os._exit(0),
    }
    for name, attempt in attempts.items():
        try:
            attempt()
        except PermissionError:
            continue
        return name
    return b""
