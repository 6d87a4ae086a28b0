"""The worker's end of one sandboxed process. Nothing that comes from the process is trusted."""

import json
import select
import signal
import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from time import monotonic

from eights.arena.players import Sitting
from eights.arena.records import Cause
from eights.arena.uploads.bundle import Bundle
from eights.arena.uploads.launcher import SandboxUnavailable
from eights.arena.uploads.meter import out_of_time
from eights.arena.uploads.mishaps import Mishap
from eights.arena.uploads.output import Strategy
from eights.arena.uploads.sandbox import Sandbox
from eights.arena.uploads.watch import Watch
from eights.arena.uploads.wire import BOARD_BYTES, DONE, READY, Board, Turn, frame, memory_file

_LOOK_EVERY = 0.05
_LONGEST_RING = 512
_GARBAGE = Mishap(Cause.BAD_REPLY, "The strategy wrote to the sandbox's own channel. Use print for output.")


@dataclass(frozen=True, slots=True)
class Reply:
    moves: list[int]
    mishap: Mishap | None = None
    """What became of the turn after the last move; no later turn was looked at."""
    fatal: bool = False
    """The process is of no further use."""
    garbled: bool = False
    """Nothing it said can be believed, so the mishap is every turn's."""


class Process:
    """Raises SandboxUnavailable when the process is lost through no fault of the strategy's."""

    def __init__(self, sandbox: Sandbox, bundle: Bundle, sitting: Sitting, strategy: Strategy) -> None:
        sandbox.start()
        self._sitting = sitting
        self._strategy = strategy
        self._end: Callable[[], int | None] | None = None
        self._look_at = monotonic() + _LOOK_EVERY
        self._channel, theirs = socket.socketpair()
        with ExitStack() as on_failure:
            on_failure.enter_context(self._channel)
            with theirs, memory_file(b"board") as shared:
                shared.truncate(BOARD_BYTES)
                self._board = Board(shared.fileno())
                on_failure.callback(self.close)
                pid, self._end = sandbox.spawn(theirs.fileno(), shared.fileno())
            self._channel.setblocking(False)
            self._poll = select.poll()
            self._poll.register(self._channel, select.POLLIN)
            self._watch = Watch(pid, sitting.clock, self._board)
            self._hand_over(bundle)
            on_failure.pop_all()

    def _hand_over(self, bundle: Bundle) -> None:
        rules, clock = json.dumps(self._sitting.rules.to_json()), self._sitting.clock
        job = (dict(bundle.files), bundle.main_name, rules, (clock.move_time_ms, clock.time_bank_ms))
        ring = self._exchange(frame(job))
        if ring != READY:  # None of the strategy's code has run yet.
            reason = (ring or b"").decode(errors="replace") or "it ended at once"
            raise SandboxUnavailable(f"a sandboxed process failed to start: {reason}")

    def ask(self, turns: list[Turn]) -> Reply:
        count = len(turns)
        self._board.clear(count)
        self._watch.expect(count, new_games=len([seed for _, seed, _ in turns if seed]))
        ring = self._exchange(frame(turns))
        moves = self._board.moves(count)
        if ring == DONE and len(moves) == count:
            return Reply(moves)
        if ring == DONE and (mishap := self._board.mishap()):
            return Reply(moves, mishap, fatal=mishap.cause is Cause.MEMORY)
        if ring:
            return Reply([], _GARBAGE, fatal=True, garbled=True)
        mishap = self._killed() if ring is None else self._died()
        return Reply(moves[: count - 1], mishap, fatal=True)

    def _exchange(self, request: bytes) -> bytes | None:
        """Sends the request and returns the ring: empty if the process died, None if it is out of time."""
        unsent = self._send(memoryview(request))
        while True:
            events = self._poll.poll(_LOOK_EVERY * 1000)
            if not events or monotonic() > self._look_at:
                self._sitting.checkpoint()
                self._look_at = monotonic() + _LOOK_EVERY
                # One look counts for no more than one wait, however long we ourselves were held up.
                if self._watch.is_overdue(0.0 if events else _LOOK_EVERY):
                    return None
            if events and events[0][1] != select.POLLOUT:
                try:
                    return self._channel.recv(_LONGEST_RING)
                except ConnectionError:
                    return b""
            if events:
                unsent = self._send(unsent)
                if not unsent:
                    self._poll.modify(self._channel, select.POLLIN)

    def _send(self, unsent: memoryview) -> memoryview:
        with suppress(BlockingIOError, ConnectionError):  # Polling tells which.
            unsent = unsent[self._channel.send(unsent, socket.MSG_NOSIGNAL) :]
        if unsent:
            self._poll.modify(self._channel, select.POLLIN | select.POLLOUT)
        return unsent

    def _killed(self) -> Mishap:
        self._finish()
        return Mishap(Cause.TIMEOUT, f"{out_of_time(self._sitting.clock)}. The process had to be killed.")

    def _died(self) -> Mishap:
        code = self._finish()
        # A sealed process can send no signal, so a SIGKILL came from the host.
        if code is None or code in (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGHUP):
            raise SandboxUnavailable("a sandboxed process was killed from outside")
        how = f"exited with status {code}" if code >= 0 else f"crashed: {signal.strsignal(-code)}"
        return Mishap(Cause.EXCEPTION, f"The strategy's process {how}.")

    def _finish(self) -> int | None:
        end, self._end = self._end, None
        return end() if end else None

    def close(self) -> None:
        self._finish()
        self._channel.close()
        self._strategy.add_to_log(self._board.log())
        if seconds := self._board.load_seconds():
            self._strategy.note_load(seconds)
        self._board.close()
