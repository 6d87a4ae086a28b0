"""Has a sealed process do one thing, within a limit. No strategy is ever run in that process."""

import select
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

from eights.arena.records import Cause
from eights.arena.uploads.common.failures import Failed
from eights.arena.uploads.common.languages import Language
from eights.arena.uploads.common.limits import COMPILE_SECONDS, COMPILED_MB, MEGABYTE, MEMORY_LIMIT_MB
from eights.arena.uploads.common.wire import (
    COMPILE,
    ERRAND,
    LENGTH_BYTES,
    PROBE,
    REFUSED,
    SUCCEEDED,
    board_size,
    frame,
    memory_file,
)
from eights.arena.uploads.host.launcher import SandboxUnavailable
from eights.arena.uploads.host.process import was_killed_from_outside
from eights.arena.uploads.host.spawner import Spawner
from eights.arena.uploads.host.watchdog import ProcessState

_LOOK_EVERY = 0.05
_HEAD_BYTES = len(SUCCEEDED) + LENGTH_BYTES
_LONGEST_REFUSAL = 1000
_SMALLER = "Build it for release, without debug information, or with fewer libraries."


def compile_main(
    spawner: Spawner, language: Language, source: bytes, checkpoint: Callable[[], None]
) -> bytes:
    """Machine code, which only another sealed process may load. Raises `Failed` if the source is to blame."""
    return _run(spawner, language, (COMPILE, source), checkpoint)


def probe(spawner: Spawner, language: Language, file: str, listener: bytes) -> str:
    """What a sealed process could do with a file and a unix socket's address. It should be nothing."""
    return _run(spawner, language, (PROBE, file, listener), lambda: None).decode(errors="replace")


def _run(spawner: Spawner, language: Language, errand: object, checkpoint: Callable[[], None]) -> bytes:
    channel, theirs = socket.socketpair()
    with channel:
        with theirs, memory_file(b"board") as board:
            board.truncate(board_size(0))
            child = spawner.spawn(language, theirs.fileno(), board.fileno(), ERRAND)
        try:
            with suppress(ConnectionError):  # Reading tells the same.
                channel.sendall(frame(errand), socket.MSG_NOSIGNAL)
            reply = _receive(channel, ProcessState(child.pid), checkpoint)
        finally:
            code = child.end()
    if reply is not None:
        return reply
    if code is None or was_killed_from_outside(code):
        raise SandboxUnavailable("a sandboxed process was killed from outside")
    how = f"status {code}" if code >= 0 else signal.strsignal(-code)
    raise Failed(Cause.MEMORY, f"It could not be compiled in {MEMORY_LIMIT_MB} MB ({how}). {_SMALLER}")


def _receive(channel: socket.socket, state: ProcessState, checkpoint: Callable[[], None]) -> bytes | None:
    """None if the process ended without a whole reply."""
    poll, received, slept = select.poll(), bytearray(), 0.0
    poll.register(channel, select.POLLIN)
    while len(received) < _HEAD_BYTES + (size := int.from_bytes(received[len(SUCCEEDED) : _HEAD_BYTES])):
        if len(received) >= _HEAD_BYTES:
            if not received.startswith((SUCCEEDED, REFUSED)):
                return None
            if size > COMPILED_MB * MEGABYTE:
                raise Failed(Cause.MEMORY, f"It compiles to more than {COMPILED_MB} MB. {_SMALLER}")
        ready = poll.poll(_LOOK_EVERY * 1000)
        checkpoint()
        cpu, asleep = state.read()
        slept += _LOOK_EVERY * (asleep and not ready)
        if cpu + slept > COMPILE_SECONDS:
            raise Failed(Cause.TIMEOUT, f"It took more than {COMPILE_SECONDS:g} s to compile. {_SMALLER}")
        if ready:
            try:
                more = channel.recv(MEGABYTE)
            except ConnectionError:
                return None
            if not more:
                return None
            received += more
    body = bytes(memoryview(received)[_HEAD_BYTES:])
    if received.startswith(REFUSED):
        raise Failed(Cause.EXCEPTION, body[:_LONGEST_REFUSAL].decode(errors="replace"))
    return body
