"""A bot that is a program on this machine: a request a line on its standard input, an answer a line back."""

import io
import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, cast

from eights.arena.contract import Answer, Request, read_line
from eights.arena.endpoints.batches import BatchPlayer, Checkpoint
from eights.arena.endpoints.connection import MAX_REPLY_BYTES, RequestFailed
from eights.arena.endpoints.protocol import MAX_REQUEST_BYTES
from eights.arena.players import Sitting
from eights.arena.records import Cause
from eights.cli.common import terminal

START_SECONDS = 10.0
"""A program's first answer may take this much longer."""

_EXIT_SECONDS = 2.0
_CHECKPOINT_SECONDS = 0.5
_LOG_LINES_IN_A_FAULT = 12
_EXCERPT_CHARACTERS = 300


class ProgramBot:
    """Raises OSError if it can't be started. It is started again after a failure. Use it from one thread."""

    down_seconds = None

    def __init__(self, command: Sequence[str], batch_size: int = 32, *, gives_up: bool = True) -> None:
        self.batch_size = batch_size
        self.max_request_bytes = MAX_REQUEST_BYTES
        self.last_seconds = 0.0
        self._command = command
        self._gives_up = gives_up
        self._process: _Process | None = _Process(command)
        self._start_seconds = START_SECONDS
        self._has_answered = False
        self._given_up: RequestFailed | None = None

    def sit(self, sitting: Sitting) -> BatchPlayer:
        return BatchPlayer(self, sitting)

    def request(self, request: Request, checkpoint: Checkpoint) -> Answer:
        """Raises RequestFailed. If it `gives_up`, a timeout on the very first request is final."""
        if self._given_up:
            raise self._given_up
        try:
            return self._ask(request, checkpoint)
        except RequestFailed as failure:
            # What it writes next could not be matched to a request.
            self.close()
            if self._gives_up and failure.cause is Cause.TIMEOUT and not self._has_answered:
                self._given_up = failure
            raise

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.end()

    def _ask(self, request: Request, checkpoint: Checkpoint) -> Answer:
        try:
            process = self._process = self._process or _Process(self._command)
        except OSError as error:
            raise RequestFailed(Cause.UNREACHABLE, f"It could not be started: {error.strerror}.") from None
        is_starting, sent_at = not process.requests, time.monotonic()
        process.send(request.body)
        line = process.receive(request.limit_ms / 1000 + self._start_seconds * is_starting, checkpoint)
        self.last_seconds = 0 if is_starting else time.monotonic() - sent_at
        if line is None:
            raise RequestFailed(Cause.TIMEOUT, _why_silent(process, request.limit_ms, checkpoint))
        if not line:
            raise RequestFailed(Cause.EXCEPTION, _why_ended(process))
        if not self._has_answered:
            # A bot that hangs now and then must not be given the whole allowance each time.
            self._start_seconds = min(2 * (time.monotonic() - process.started_at) + 1, START_SECONDS)
            self._has_answered = True
        try:
            return read_line(line, request.turn_count)
        except ValueError as error:
            excerpt = line.decode(errors="replace").strip()[:_EXCERPT_CHARACTERS]
            raise RequestFailed(Cause.BAD_REPLY, str(error), excerpt) from None


def _why_silent(process: "_Process", limit_ms: int, checkpoint: Checkpoint) -> str:
    """A program that holds its output back lets go of it when its input ends."""
    late = f"It gave no answer within {limit_ms:,} ms"
    process.close_input()
    if process.receive(_EXIT_SECONDS, checkpoint):
        return (
            f"{late}, and then one as soon as its input was closed. Unless it is just that slow, it forgot "
            "to flush standard output after the line, left out the newline, or reads all of its input first."
        )
    return f"{late}. It must write one line for each request, and flush standard output."


def _why_ended(process: "_Process") -> str:
    code = process.end()
    how = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
    advice = "" if code else " It must go on reading requests until its input ends."
    return "\n".join([f"It {how} without answering.{advice}", *process.last_log_lines])


class _Process:
    """Threads do its reading and writing, since Windows can't wait for a pipe with a time limit."""

    def __init__(self, command: Sequence[str]) -> None:
        self.started_at = time.monotonic()
        self.requests = 0
        self.last_log_lines: deque[str] = deque(maxlen=_LOG_LINES_IN_A_FAULT)
        pipe = subprocess.PIPE
        self._child = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, start_new_session=True
        )
        self._input = cast(IO[bytes], self._child.stdin)
        self._to_send: SimpleQueue[bytes] = SimpleQueue()
        self._received: SimpleQueue[bytes] = SimpleQueue()
        self._logging = threading.Thread(target=self._pass_log_on, daemon=True)
        self._logging.start()
        threading.Thread(target=self._exchange, daemon=True).start()

    def send(self, request: bytes) -> None:
        self.requests += 1
        self._to_send.put(request + b"\n")

    def receive(self, seconds: float, checkpoint: Checkpoint) -> bytes | None:
        """The line that follows a request: empty if the output has ended, and None if the time is up."""
        end = time.monotonic() + seconds
        while True:
            left = end - time.monotonic()
            with suppress(Empty):
                return self._received.get(timeout=min(max(left, 0), _CHECKPOINT_SECONDS))
            if left <= 0:
                return None
            checkpoint()

    def close_input(self) -> None:
        self._input.close()

    def end(self) -> int:
        """Let it exit, or else kill it, with whatever it has started. Gives its exit code."""
        if self._child.returncode is None:
            self._to_send.put(b"")
            self.close_input()
            try:
                with suppress(subprocess.TimeoutExpired):
                    self._child.wait(_EXIT_SECONDS)
            finally:
                self._kill()
            self._logging.join(_EXIT_SECONDS)
        return self._child.wait()

    def _kill(self) -> None:
        if sys.platform == "win32":
            self._child.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)

    def _exchange(self) -> None:
        with io.BufferedReader(cast(io.RawIOBase, self._child.stdout)) as output:
            while unsent := memoryview(self._to_send.get()):
                with suppress(OSError, ValueError):  # It has ended, as its output will show.
                    while unsent:
                        unsent = unsent[self._input.write(unsent) :]
                while (line := output.readline(MAX_REPLY_BYTES)).isspace():
                    pass
                self._received.put(line)
            while output.read1():  # Its last words must not meet a closed pipe.
                pass

    def _pass_log_on(self) -> None:
        with io.BufferedReader(cast(io.RawIOBase, self._child.stderr)) as log:
            while line := log.readline(MAX_REPLY_BYTES):
                text = line.decode(errors="replace").rstrip("\r\n")
                self.last_log_lines.append(text[:_EXCERPT_CHARACTERS])
                sys.stderr.write(f"{terminal.escape_controls(text)}\n")
