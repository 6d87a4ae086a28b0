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
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failure, out_of_time, slow_load_advice
from eights.arena.uploads.common.logs import LoggedBot
from eights.arena.uploads.common.wire import DONE, READY, Board, Turn, board_size, frame, memory_file
from eights.arena.uploads.host.launcher import SandboxUnavailable
from eights.arena.uploads.host.spawner import Spawner
from eights.arena.uploads.host.watchdog import Watchdog

_LOOK_EVERY = 0.05
_LONGEST_MESSAGE = 512
_GARBAGE = Failure(Cause.BAD_REPLY, "The strategy wrote to the sandbox's own channel. Use print for output.")


@dataclass(frozen=True, slots=True)
class Reply:
    moves: list[int]
    failure: Failure | None = None
    """What became of the turn after the last move; no later turn was looked at."""
    fatal: bool = False
    """The process is of no further use."""
    garbled: bool = False
    """Nothing it said can be believed, so the failure is every turn's."""


def was_killed_from_outside(code: int) -> bool:
    """A sealed process can send no signal, so these came from the host."""
    return code in (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGHUP)


class Process:
    """Raises SandboxUnavailable when the process is lost through no fault of the strategy's."""

    def __init__(self, spawner: Spawner, bundle: Bundle, sitting: Sitting, bot: LoggedBot) -> None:
        spawner.start(bundle.language)
        self._sitting = sitting
        self._bot = bot
        self._asked = 0
        self._language = bundle.language
        self._end: Callable[[], int | None] | None = None
        self._look_at = monotonic() + _LOOK_EVERY
        self._channel, theirs = socket.socketpair()
        with ExitStack() as on_failure:
            on_failure.enter_context(self._channel)
            with theirs, memory_file(b"board") as shared:
                shared.truncate(board_size(bot.log_bytes))
                self._board = Board(shared.fileno())
                on_failure.callback(self.close)
                pid, self._end = spawner.spawn(bundle.language, theirs.fileno(), shared.fileno())
            self._channel.setblocking(False)
            self._poll = select.poll()
            self._poll.register(self._channel, select.POLLIN)
            self._watchdog = Watchdog(pid, sitting.clock, self._board)
            self._hand_over(bundle)
            on_failure.pop_all()

    def _hand_over(self, bundle: Bundle) -> None:
        rules, clock = json.dumps(self._sitting.rules.to_json()), self._sitting.clock
        job = (dict(bundle.files), bundle.main_name, rules, (clock.move_time_ms, clock.time_bank_ms))
        message = self._exchange(frame(job))
        if message != READY:  # None of the strategy's code has run yet.
            reason = (message or b"").decode(errors="replace") or "it ended at once"
            raise SandboxUnavailable(f"a sandboxed process failed to start: {reason}")

    def ask(self, turns: list[Turn]) -> Reply:
        count = len(turns)
        self._asked += count
        self._board.clear(count)
        self._watchdog.expect(count, new_games=len([seed for _, seed, _ in turns if seed]))
        message = self._exchange(frame(turns))
        moves = self._board.moves(count)
        if message == DONE and len(moves) == count:
            return Reply(moves)
        if message == DONE and (failure := self._board.failure()):
            self._sitting.thinking.add(0, 0.0, 0.0, float(failure.cause is Cause.TIMEOUT))
            return Reply(moves, failure, fatal=failure.cause is Cause.MEMORY)
        if message:
            return Reply([], _GARBAGE, fatal=True, garbled=True)
        began_a_game = turns[min(len(moves), count - 1)][1] is not None
        failure = self._killed(began_a_game) if message is None else self._died()
        return Reply(moves[: count - 1], failure, fatal=True)

    def _exchange(self, request: bytes) -> bytes | None:
        """Sends it and returns what came back: empty if the process died, None if it ran out of time."""
        unsent = self._send(memoryview(request))
        while True:
            events = self._poll.poll(_LOOK_EVERY * 1000)
            if not events or monotonic() > self._look_at:
                self._sitting.checkpoint()
                self._look_at = monotonic() + _LOOK_EVERY
                # One look counts for no more than one wait, however long we ourselves were held up.
                if self._watchdog.is_overdue(0.0 if events else _LOOK_EVERY):
                    return None
            if events and events[0][1] != select.POLLOUT:
                try:
                    return self._channel.recv(_LONGEST_MESSAGE)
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

    def _killed(self, began_a_game: bool) -> Failure:
        self._finish()
        clock = self._sitting.clock
        self._sitting.add_move((clock.move_time_ms + clock.time_bank_ms) / 1000)
        message = f"{out_of_time(clock)}. The process had to be killed."
        if began_a_game and self._language.load_advice:
            message += f" It may have been loading. {slow_load_advice(self._language)}"
        return Failure(Cause.TIMEOUT, message)

    def _died(self) -> Failure:
        code = self._finish()
        if code is None or was_killed_from_outside(code):
            raise SandboxUnavailable("a sandboxed process was killed from outside")
        how = f"exited with status {code}" if code >= 0 else f"crashed: {signal.strsignal(-code)}"
        return Failure(Cause.EXCEPTION, f"The strategy's process {how}.")

    def _finish(self) -> int | None:
        end, self._end = self._end, None
        return end() if end else None

    def close(self) -> None:
        self._finish()
        self._channel.close()
        self._bot.add_to_log(self._board.log())
        self._sitting.thinking.merge(self._board.thinking(self._asked))
        if seconds := self._board.load_seconds():
            self._bot.note_load(seconds)
        self._board.close()
