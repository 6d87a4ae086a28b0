"""How a worker and a sandboxed process talk.

Requests go down a socket, unchecked, since the worker is trusted. Answers go on a board in shared memory
as they are made, so the first gap shows which turn a dead or stuck process was deciding. The process then
writes `DONE` to the socket. It can write anything to either, so the worker reads only bounded
integers and text from them.
"""

import ctypes
import functools
import marshal
import mmap
import os
import struct
from typing import IO, Any, Final, final

from librt.strings import read_u16_le

from eights.arena.records import Cause, Thinking
from eights.arena.uploads.common.failures import Failure
from eights.arena.uploads.common.limits import SETUP_SECONDS
from eights.arena.uploads.common.logs import encode_for_log
from eights.engine.native import i64

SPAWN, ERRAND = b"spawn", b"errand"
"""What a worker asks the fork server for: a process that plays, or one that runs an errand."""
END, PAUSE, RESUME = b"end", b"pause", b"resume"
"""What it has the fork server do to a process. A space and the pid follow."""
TURNS, SIT = b"T", b"S"
"""What a request to a process that plays begins with: turns follow, or the rules of a new sitting."""
COMPILE, PROBE = "compile", "probe"
SUCCEEDED, REFUSED = b"\x00+", b"\x00-"
"""An errand's reply is one of these, its length, and then the result or the reason."""

READY = b"\x00ready"
DONE: Final = b"\x00done"
LENGTH_BYTES: Final = 4
MAX_TURNS: Final = 1024

_CLOSE_ON_EXEC = 1
_UNANSWERED: Final = 0xFFFF
_FAILURE_BYTES: Final = 4096
_LONGEST_MOVE_SECONDS = 7200
_CAUSES = {cause.value: cause for cause in Cause if cause is not Cause.UNREACHABLE}

_SETUP_MS: Final = 0
_LOAD_US: Final = 1
_FAILURE_SIZE: Final = 2
_LOG_SIZE: Final = 3
_THINKING_AT: Final = 4 * 8
_THINKING: Final = struct.Struct("4d")
_ANSWERS_AT: Final = _THINKING_AT + 4 * 8
_FAILURE_AT: Final = _ANSWERS_AT + 2 * MAX_TURNS
_LOG_AT: Final = _FAILURE_AT + _FAILURE_BYTES


def frame(request: Any) -> bytes:
    return with_length(marshal.dumps(request))


def with_length(body: bytes) -> bytes:
    return len(body).to_bytes(LENGTH_BYTES) + body


@functools.cache
def libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def memory_file(name: bytes) -> IO[bytes]:
    """Goes to the C library, since portable builds of Python, such as conda's, lack `os.memfd_create`."""
    descriptor = libc().memfd_create(name, _CLOSE_ON_EXEC)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return os.fdopen(descriptor, "r+b", buffering=0)


def board_size(log_bytes: int) -> int:
    return _LOG_AT + log_bytes + 1


@final
class Moves:
    """A copy of the answers so far, which may be any numbers at all."""

    def __init__(self, answers: bytes) -> None:
        self._answers: Final = answers
        count: i64 = 0
        while 2 * count < len(answers) and read_u16_le(answers, 2 * count) != _UNANSWERED:
            count += 1
        self.count: i64 = count

    def at(self, place: i64) -> i64:
        return i64(read_u16_le(self._answers, 2 * place))


class Board:
    """Maps the whole of a file of `board_size` bytes."""

    def __init__(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, 0)
        self.size = len(self._memory)
        self._log_bytes = self.size - board_size(0)
        self._counters = memoryview(self._memory)[:_THINKING_AT].cast("Q")
        self.answers = memoryview(self._memory)[_ANSWERS_AT:_FAILURE_AT].cast("H")

    def close(self) -> None:
        self._counters.release()
        self.answers.release()
        self._memory.close()

    # The worker's side.

    def clear(self, turns: int) -> None:
        self._memory[_ANSWERS_AT : _ANSWERS_AT + 2 * turns] = b"\xff\xff" * turns
        self._counters[_FAILURE_SIZE] = 0

    def wipe(self) -> None:
        """Forgets the log and the counts of the last sitting."""
        self._memory[:_ANSWERS_AT] = bytes(_ANSWERS_AT)

    def moves(self, turns: i64) -> Moves:
        return Moves(self._memory[_ANSWERS_AT : _ANSWERS_AT + 2 * turns])

    def failure(self) -> Failure | None:
        """None if there is none, or it is malformed."""
        fields = self._text(_FAILURE_AT, self._counters[_FAILURE_SIZE], _FAILURE_BYTES).split("\0", 2)
        if len(fields) < 2 or fields[0] not in _CAUSES:
            return None
        return Failure(_CAUSES[fields[0]], *fields[1:])

    def log(self) -> str:
        return self._text(_LOG_AT, self._counters[_LOG_SIZE], self._log_bytes + 1)

    def setup_seconds(self) -> float:
        """How much of the present turn the process says may be set-up."""
        return min(self._counters[_SETUP_MS] / 1000, SETUP_SECONDS)

    def load_seconds(self) -> float | None:
        return self._counters[_LOAD_US] / 1e6 or None

    def thinking(self, most_moves: int) -> Thinking:
        """Nothing, unless it is plausible."""
        moves, seconds, worst, share = _THINKING.unpack_from(self._memory, _THINKING_AT)
        if 0 <= moves <= most_moves and 0 <= worst <= seconds <= moves * _LONGEST_MOVE_SECONDS and share >= 0:
            return Thinking(int(moves), seconds, worst, min(share, 1.0))
        return Thinking()

    def _text(self, start: int, size: int, room: int) -> str:
        return self._memory[start : start + min(size, room)].decode(errors="replace")

    # The sandboxed process's side.

    def post_failure(self, failure: Failure) -> None:
        fields = [failure.cause.value, failure.message.replace("\0", " ")]
        fields += [] if failure.answer is None else [failure.answer]
        content = "\0".join(fields).encode(errors="replace")[:_FAILURE_BYTES]
        self._memory[_FAILURE_AT : _FAILURE_AT + len(content)] = content
        self._counters[_FAILURE_SIZE] = len(content)

    def post_log(self, text: str) -> None:
        size = self._counters[_LOG_SIZE]
        content = encode_for_log(text, size, self._log_bytes)
        self._memory[_LOG_AT + size : _LOG_AT + size + len(content)] = content
        self._counters[_LOG_SIZE] = size + len(content)

    def post_thinking(self, moves: int, seconds: float, worst_seconds: float, clock_share: float) -> None:
        _THINKING.pack_into(self._memory, _THINKING_AT, moves, seconds, worst_seconds, clock_share)

    def post_setup(self, seconds: float) -> None:
        self._counters[_SETUP_MS] = int(seconds * 1000)

    def post_load(self, seconds: float) -> None:
        self._counters[_LOAD_US] = int(min(seconds, 3600) * 1e6) + 1
