"""WASI preview 1 for one turn: a request to read, an answer and a log to write, a clock and random bytes.

Wasmtime's own can't be given a seed or a clock. There are no files, and nothing here makes a system call.
"""

import codecs
import hashlib
import struct
from collections.abc import Callable, Iterator

from eights.arena.records import Cause
from eights.arena.uploads.common.failures import Failed
from eights.arena.uploads.guest.json_runtime import Surroundings, start_of_time

MOST_OUTPUT_BYTES = 256 * 1024

_OK, _BAD_DESCRIPTOR, _BAD_ADDRESS, _INVALID, _NOT_SEEKABLE = 0, 8, 21, 28, 70
_STDIN, _STDOUT, _STDERR = _DESCRIPTORS = range(3)
_REAL_TIME = _CLOCK_EVENT = 0
_ABSOLUTE = 1
_READ_AND_WRITE = 1 << 1 | 1 << 6
_ARGUMENTS = b"bot.wasm\0"
_MOST_BUFFERS = 1024
_CHUNK_BYTES = 64 * 1024
_KEPT_CHARACTERS = 8192
_CALLS_PER_CLOCK_CHECK = 64
_U32, _U64, _BUFFER = struct.Struct("<I"), struct.Struct("<Q"), struct.Struct("<II")
_SUBSCRIPTION, _EVENT = struct.Struct("<QB7xI4xQ8xH6x"), struct.Struct("<QHB5xQ8x")


class Finished(Exception):
    """The program has exited, or has answered and asks for the next request."""


class Turn:
    """All that one instance can reach. Its methods are WASI's functions, and give their error numbers."""

    def __init__(
        self, request: bytes, seed: bytes, surroundings: Surroundings, work_done: Callable[[], int]
    ) -> None:
        """`work_done` gives the instructions run so far."""
        self.output = bytearray()
        self.printed = ""
        """The end of its log."""
        self.status = 0
        self.stop: BaseException | None = None
        """Why we ended it, if we did."""
        self.memory: Callable[[], memoryview] = lambda: memoryview(bytearray())
        self._request = request
        self._seed = seed
        self._surroundings = surroundings
        self._work_done = work_done
        self._decoder: codecs.IncrementalDecoder | None = None
        self._calls = self._draws = self._slept_ns = 0

    def fd_read(self, descriptor: int, buffers: int, count: int, result: int) -> int:
        if descriptor != _STDIN:
            return _BAD_DESCRIPTOR
        if not self._request and self.output.endswith(b"\n"):
            raise Finished
        memory, size = self.memory(), 0
        for buffer in _buffers(memory, buffers, count):
            part, self._request = self._request[: len(buffer)], self._request[len(buffer) :]
            buffer[: len(part)] = part
            size += len(part)
        _U32.pack_into(memory, result, size)
        return _OK

    def fd_write(self, descriptor: int, buffers: int, count: int, result: int) -> int:
        if descriptor not in (_STDOUT, _STDERR):
            return _BAD_DESCRIPTOR
        memory, content = self.memory(), b""
        for buffer in _buffers(memory, buffers, count):
            content += buffer[: _CHUNK_BYTES - len(content)]  # A write may be short.
        _U32.pack_into(memory, result, len(content))
        if descriptor == _STDERR:
            self._decoder = self._decoder or codecs.getincrementaldecoder("utf-8")("replace")
            self._surroundings.log(text := self._decoder.decode(content))
            self.printed = (self.printed + text)[-_KEPT_CHARACTERS:]
            return _OK
        self.output += content
        if len(self.output) > MOST_OUTPUT_BYTES:
            raise Failed(
                Cause.BAD_REPLY,
                f"It printed more than {MOST_OUTPUT_BYTES // 1024} KB to standard output. "
                "Print debug text to standard error, which is its log.",
            )
        return _OK

    def fd_fdstat_get(self, descriptor: int, result: int) -> int:
        struct.pack_into("<8xQ8x", self.memory(), result, _READ_AND_WRITE)  # A pipe has no type in WASI.
        return self.fd_close(descriptor)

    def fd_filestat_get(self, descriptor: int, result: int) -> int:
        struct.pack_into("<64x", self.memory(), result)
        return self.fd_close(descriptor)

    def fd_fdstat_set_flags(self, descriptor: int, flags: int) -> int:
        return self.fd_close(descriptor)

    def fd_close(self, descriptor: int) -> int:
        return _OK if descriptor in _DESCRIPTORS else _BAD_DESCRIPTOR

    def fd_seek(self, descriptor: int, offset: int, whence: int, result: int) -> int:
        return _NOT_SEEKABLE

    def fd_prestat_get(self, descriptor: int, result: int) -> int:
        return _BAD_DESCRIPTOR  # How a C library learns that it has no folders.

    def args_sizes_get(self, count: int, size: int) -> int:
        _U32.pack_into(self.memory(), count, 1)
        _U32.pack_into(self.memory(), size, len(_ARGUMENTS))
        return _OK

    def args_get(self, pointers: int, text: int) -> int:
        _U32.pack_into(self.memory(), pointers, text)
        _part(self.memory(), text, len(_ARGUMENTS))[:] = _ARGUMENTS
        return _OK

    def environ_sizes_get(self, count: int, size: int) -> int:
        _U32.pack_into(self.memory(), count, 0)
        _U32.pack_into(self.memory(), size, 0)
        return _OK

    def environ_get(self, pointers: int, text: int) -> int:
        return _OK

    def random_get(self, start: int, size: int) -> int:
        buffer = _part(self.memory(), start, size)
        for place in range(0, size, _CHUNK_BYTES):
            self._draws += 1
            chunk = buffer[place : place + _CHUNK_BYTES]
            chunk[:] = hashlib.shake_128(b"%b %d" % (self._seed, self._draws)).digest(len(chunk))
        return _OK

    def clock_res_get(self, clock: int, result: int) -> int:
        _U64.pack_into(self.memory(), result, 1)
        return _OK

    def clock_time_get(self, clock: int, precision: int, result: int) -> int:
        _U64.pack_into(self.memory(), result, self._now(clock) % 2**64)
        return _OK

    def poll_oneoff(self, subscriptions: int, events: int, count: int, result: int) -> int:
        """The descriptors are always ready. A sleep moves the clock on, and takes no time."""
        if not 0 < count <= _MOST_BUFFERS:
            return _INVALID
        memory, waits = self.memory(), []
        for mark, sort, clock, time, flags in _SUBSCRIPTION.iter_unpack(
            _part(memory, subscriptions, count * _SUBSCRIPTION.size)
        ):
            wait = max(0, time - self._now(clock) * (flags & _ABSOLUTE)) if sort == _CLOCK_EVENT else 0
            waits.append((wait, mark, sort))
        shortest = min(waits)[0]
        self._slept_ns += shortest
        due = b"".join(_EVENT.pack(mark, _OK, sort, 1) for wait, mark, sort in waits if wait == shortest)
        _part(memory, events, len(due))[:] = due
        _U32.pack_into(memory, result, len(due) // _EVENT.size)
        return _OK

    def sched_yield(self) -> int:
        return _OK

    def proc_exit(self, status: int) -> int:
        self.status = status
        raise Finished

    def _now(self, clock: int) -> int:
        """Reckoned from the work done, so that a game that reads the clock can still be repeated.

        An instruction counts as a nanosecond and a call to us as 5 µs, which is about their cost or more.
        """
        elapsed = self._work_done() + 5000 * self._calls + self._slept_ns
        return elapsed + (
            start_of_time(hashlib.sha256(self._seed).digest()) * 10**9 if clock == _REAL_TIME else 0
        )

    def call(self, function: Callable[..., int], arguments: tuple[int, ...]) -> int:
        """How the program calls one of the other methods."""
        self._calls += 1
        if self._calls % _CALLS_PER_CLOCK_CHECK == 0:
            self._surroundings.check_clock()
        try:
            return function(self, *arguments)
        except (IndexError, struct.error):
            return _BAD_ADDRESS


def _part(memory: memoryview, start: int, size: int) -> memoryview:
    if start + size > len(memory):
        raise IndexError
    return memory[start : start + size]


def _buffers(memory: memoryview, start: int, count: int) -> Iterator[memoryview]:
    for place, size in _BUFFER.iter_unpack(_part(memory, start, min(count, _MOST_BUFFERS) * _BUFFER.size)):
        yield _part(memory, place, size)
