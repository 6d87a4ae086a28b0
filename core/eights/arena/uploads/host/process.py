"""The worker's end of one sandboxed process. Nothing that comes from the process is trusted."""

import json
import select
import signal
import socket
from contextlib import ExitStack
from functools import lru_cache
from time import monotonic
from typing import Final, final

from eights.arena.players import Sitting
from eights.arena.records import Cause
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failure, out_of_time, slow_load_advice
from eights.arena.uploads.common.logs import LoggedBot
from eights.arena.uploads.common.requests import Turns
from eights.arena.uploads.common.wire import (
    DONE,
    READY,
    SIT,
    Board,
    Moves,
    board_size,
    frame,
    memory_file,
    with_length,
)
from eights.arena.uploads.host.cores import Placing, own_core
from eights.arena.uploads.host.launcher import SandboxUnavailable
from eights.arena.uploads.host.spawner import Child, Spawner
from eights.arena.uploads.host.watchdog import ProcessState, Watchdog
from eights.engine.rules import Rules

_LOOK_EVERY_MS: Final = 50
_LOOK_EVERY: Final = _LOOK_EVERY_MS / 1000
_LONGEST_MESSAGE: Final = 512
_GARBAGE = Failure(Cause.BAD_REPLY, "The strategy wrote to the sandbox's own channel. Use print for output.")


@final
class Reply:
    def __init__(
        self, moves: Moves, failure: Failure | None = None, *, fatal: bool = False, garbled: bool = False
    ) -> None:
        self.moves = moves
        self.failure = failure
        """What became of the turn after the last move; no later turn was looked at."""
        self.fatal = fatal
        """The process is of no further use."""
        self.garbled = garbled
        """Nothing it said can be believed, so the failure is every turn's."""


def was_killed_from_outside(code: int) -> bool:
    """A sealed process can send no signal, so these came from the host."""
    return code in (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGHUP)


@final
class Process:
    """Raises SandboxUnavailable when the process is lost through no fault of the strategy's.

    It serves one sitting at a time: its first, and then each that `sit` gives it after `leave`.
    """

    def __init__(self, spawner: Spawner, bundle: Bundle, sitting: Sitting, bot: LoggedBot) -> None:
        core = self._core = own_core() if spawner.shares_cores else None
        if core:
            core.leave()  # A fork server that is started now would inherit it.
        spawner.start(bundle.language)
        self.is_reused = False
        self.is_waiting = False
        """It has answered all that it was asked, and can go on."""
        self._sitting = sitting
        self._bot: LoggedBot | None = bot
        self._asked = 0
        self._language = bundle.language
        self._child: Child | None = None
        self._paused = False
        self._news = b""
        """What goes before the next request."""
        self._look_at = monotonic() + _LOOK_EVERY
        self._channel, theirs = socket.socketpair()
        with ExitStack() as on_failure:
            on_failure.enter_context(self._channel)
            with theirs, memory_file(b"board") as shared:
                shared.truncate(board_size(bot.log_bytes))
                self._board = Board(shared.fileno())
                on_failure.callback(self.close)
                child = self._child = spawner.spawn(bundle.language, theirs.fileno(), shared.fileno())
            self._channel.setblocking(False)
            self._poll = select.poll()
            self._poll.register(self._channel, select.POLLIN)
            self._state = ProcessState(child.pid)
            self._placing = Placing(child.pid)
            self._watchdog = Watchdog(self._state, sitting.clock, self._board)
            self._hand_over(bundle)
            on_failure.pop_all()

    def _hand_over(self, bundle: Bundle) -> None:
        rules, clock = _rules_text(self._sitting.rules), self._sitting.clock
        job = (dict(bundle.files), bundle.main_name, rules, (clock.move_time_ms, clock.time_bank_ms))
        message = self._exchange(frame(job))
        if message != READY:  # None of the strategy's code has run yet.
            reason = (message or b"").decode(errors="replace") or "it ended at once"
            raise SandboxUnavailable(f"a sandboxed process failed to start: {reason}")

    def sit(self, sitting: Sitting, bot: LoggedBot) -> None:
        """The clock must be that of its first sitting."""
        self.is_reused = True
        self._sitting, self._bot, self._asked = sitting, bot, 0
        self._news = with_length(SIT + _rules_text(sitting.rules).encode())
        self._board.wipe()
        self._core = own_core() if self._core else None
        self._watchdog = Watchdog(self._state, sitting.clock, self._board, self._state.read()[0])
        if self._paused and self._child:
            self._paused = False
            self._child.resume()

    def leave(self) -> None:
        """Hands the sitting's log and times to its bot."""
        if self._core:
            self._core.leave()
        bot, self._bot = self._bot, None
        if bot:
            bot.add_to_log(self._board.log())
            self._sitting.thinking.merge(self._board.thinking(self._asked))
            if seconds := self._board.load_seconds():
                bot.note_load(seconds)

    def pause(self) -> int | None:
        """Stops it until it next sits, and gives the bytes that it takes meanwhile; None if it can't."""
        self._paused = self._child is not None and self._child.pause()
        size = self._state.own_bytes() if self._paused else None
        return None if size is None else size + self._board.size

    def ask(self, turns: Turns) -> Reply:
        count = turns.count
        self.is_waiting = False
        self._asked += count
        self._board.clear(count)
        self._watchdog.expect(count, turns.new_games)
        news, self._news = self._news, b""
        message = self._exchange(news + turns.request() if news else turns.request())
        moves = self._board.moves(count)
        if message == DONE and moves.count == count:
            self.is_waiting = True
            return Reply(moves)
        if message == DONE and (failure := self._board.failure()):
            self._sitting.thinking.add(0, 0.0, 0.0, float(failure.cause is Cause.TIMEOUT))
            self.is_waiting = failure.cause is not Cause.MEMORY
            return Reply(moves, failure, fatal=not self.is_waiting)
        if message:
            return Reply(Moves(b""), _GARBAGE, fatal=True, garbled=True)
        moves.count = min(moves.count, count - 1)
        began_a_game = turns.begins_a_game(moves.count)
        failure = self._killed(began_a_game) if message is None else self._died()
        return Reply(moves, failure, fatal=True)

    def _exchange(self, request: bytes) -> bytes | None:
        """Sends it and returns what came back: empty if the process died, None if it ran out of time."""
        sent_at = monotonic()
        if self._core is not None:
            self._placing.follow(self._core, sent_at)
        unsent = self._send(request)
        while True:
            events = self._poll.poll(_LOOK_EVERY_MS)
            now = monotonic()
            if self._core is not None:
                self._placing.note_wait(self._core, now - sent_at)
            if not events or now > self._look_at:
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
            if events and unsent is not None:
                unsent = self._send(unsent)
                if unsent is None:
                    self._poll.modify(self._channel, select.POLLIN)

    def _send(self, unsent: bytes | memoryview) -> memoryview | None:
        """Returns what is still to be sent."""
        try:
            sent = self._channel.send(unsent, socket.MSG_NOSIGNAL)
        except (BlockingIOError, ConnectionError):  # Polling tells which.
            sent = 0
        if sent == len(unsent):
            return None
        self._poll.modify(self._channel, select.POLLIN | select.POLLOUT)
        return memoryview(unsent)[sent:]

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
        child, self._child = self._child, None
        return child.end() if child else None

    def close(self) -> None:
        self._finish()
        self._channel.close()
        self.leave()
        self._board.close()


@lru_cache(maxsize=64)
def _rules_text(rules: Rules) -> str:
    return json.dumps(rules.to_json())
