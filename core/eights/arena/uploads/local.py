"""A strategy run in this process, unconfined and without a clock: for its own author only."""

import bdb
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from eights.arena.players import Chair, Player, Sitting, never_abandon
from eights.arena.records import Clock
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.compiled import CompiledCode
from eights.arena.uploads.common.failures import Failure
from eights.arena.uploads.common.languages import JAVASCRIPT, PYTHON, WASM
from eights.arena.uploads.common.logs import LoggedBot
from eights.arena.uploads.guest.json_runtime import (
    JsonRuntime,
    Surroundings,
    compact,
    explain,
    move_id,
)
from eights.arena.uploads.python.local import PythonGames
from eights.arena.uploads.reading.bundles import read_path
from eights.arena.uploads.reading.limits import BundleError
from eights.engine.view import View

_one_at_a_time = threading.RLock()
"""Patches, and the state behind callbacks from native code, are the whole process's."""


class LocalBot(LoggedBot):
    """Plays as it would in a sandbox, with the same loader and generators.

    With `echo`, what it prints also goes to stderr; `breakpoint()` needs that to show its prompt. Compiled
    code is kept in the folder `compiled`, if one is given.
    """

    def __init__(
        self, source: Bundle | str | os.PathLike[str], *, echo: bool = False, compiled: Path | None = None
    ) -> None:
        super().__init__(source if isinstance(source, Bundle) else read_path(Path(source)))
        if missing := self.bundle.language.missing_runtime():
            raise BundleError(f"{missing}.")
        self.echo = echo
        self.path = None if isinstance(source, Bundle) else Path(source).resolve()
        self.compiled = CompiledCode(compiled)

    def sit(self, sitting: Sitting) -> Player:
        return LocalPlayer(self, sitting)


class LocalPlayer:
    def __init__(self, bot: LocalBot, sitting: Sitting) -> None:
        self._games = LocalGames(bot, sitting=sitting)
        self._sitting = sitting
        self._lanes: set[int] = set()

    def choose(self, chairs: list[Chair]) -> None:
        self._sitting.checkpoint()
        self._lanes.update(chair.lane for chair in chairs)
        turns = [(chair.lane, chair.seed if chair.turn == 1 else None, chair.view()) for chair in chairs]
        for chair, outcome in zip(chairs, self._games.answer(turns), strict=True):
            if isinstance(outcome, Failure):
                outcome.forfeit(chair)
            else:
                chair.play(outcome)

    def close(self) -> None:
        while self._lanes:
            self._games.end(self._lanes.pop())


class LocalGames:
    """A local bot's games, side by side, each in a numbered lane. Thread-safe.

    With `any_module`, Python may import whatever is installed, and not only what an upload may. With
    `real_files` it sees the disk, and not its bundle.
    """

    def __init__(
        self,
        bot: LocalBot,
        *,
        any_module: bool = False,
        real_files: bool = False,
        sitting: Sitting | None = None,
    ) -> None:
        self._bot = bot
        self._sitting = sitting
        self._terminal = sys.stderr
        self._games: PythonGames | _JsonGames
        with _one_at_a_time:
            if bot.bundle.language == PYTHON:
                self._games = PythonGames(
                    bot.bundle, bot.path, self._print, any_module=any_module, real_files=real_files
                )
            else:
                told = (sitting.clock if sitting else Clock()).move_time_ms
                self._games = _JsonGames(bot, Surroundings(self._print, never_abandon, nullcontext, told))

    def answer(self, turns: Iterable[tuple[int, bytes | None, View]]) -> list[int | Failure]:
        """A move's id for each lane and view. A seed begins a new game in the lane, and a failure ends it."""
        with _one_at_a_time:
            self._terminal = sys.stderr
            with self._games.running():
                outcomes = [self._answer(*turn) for turn in turns]
        self._bot.note_load(self._games.quickest_load)
        return outcomes

    def end(self, lane: int) -> None:
        self._games.end(lane)

    def _answer(self, lane: int, seed: bytes | None, view: View) -> int | Failure:
        loading = seed is not None
        try:
            if seed is not None:
                self._games.begin(lane, seed)
                loading = False
            return self._timed_move(lane, view)
        except KeyboardInterrupt:
            raise
        except bdb.BdbQuit:
            raise KeyboardInterrupt from None
        except BaseException as error:
            return self._games.failure(lane, error, loading=loading)

    def _timed_move(self, lane: int, view: View) -> int:
        started = perf_counter()
        try:
            return self._games.move(lane, view)
        finally:
            if self._sitting:
                self._sitting.add_move(perf_counter() - started)

    def _print(self, text: str) -> None:
        self._bot.add_to_log(text)
        if self._bot.echo:
            self._terminal.write(text)
            self._terminal.flush()


@dataclass(frozen=True, slots=True)
class _WrittenTurn:
    text: bytes
    moves: Sequence[str]

    def legal_moves(self) -> Sequence[str]:
        return self.moves

    def whole(self) -> bytes:
        return self.text

    def brief(self) -> bytes:
        return self.text[: self.text.index(b',"history":')] + b"}"


class _JsonGames:
    """The runtime is made for the first game, so that what can't be compiled fails as in a sandbox."""

    def __init__(self, bot: LocalBot, surroundings: Surroundings) -> None:
        self._bot = bot
        self._surroundings = surroundings
        self._runtime: JsonRuntime | None = None

    @property
    def quickest_load(self) -> float:
        return self._runtime.quickest_load if self._runtime else 0.0

    def begin(self, lane: int, seed: bytes) -> None:
        self._runtime = self._runtime or _RUNTIMES[self._bot.bundle.language](self._bot, self._surroundings)
        self._runtime.begin(lane, seed)

    def move(self, lane: int, view: View) -> int:
        assert self._runtime
        turn = view.to_json()
        rules = turn.pop("rules")
        return move_id(
            self._runtime.move(lane, compact(rules), _WrittenTurn(compact(turn).encode(), view.legal_moves))
        )

    def end(self, lane: int) -> None:
        if self._runtime:
            self._runtime.end(lane)

    def failure(self, lane: int, error: BaseException, *, loading: bool) -> Failure:
        self.end(lane)
        return explain(error, loading=loading)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Native code can't be given a KeyboardInterrupt, so Ctrl-C ends the process meanwhile."""
        usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if not usual or threading.current_thread() is not threading.main_thread():
            yield
            return
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _javascript(bot: LocalBot, surroundings: Surroundings) -> JsonRuntime:
    from eights.arena.uploads.javascript.runtime import Runtime

    return Runtime(bot.bundle, surroundings)


def _wasm(bot: LocalBot, surroundings: Surroundings) -> JsonRuntime:
    from eights.arena.uploads.wasm.engine import compile_main
    from eights.arena.uploads.wasm.runtime import Runtime

    return Runtime(bot.compiled.runnable(bot.bundle, compile_main, never_abandon), surroundings)


_RUNTIMES: dict[object, Callable[[LocalBot, Surroundings], JsonRuntime]] = {
    JAVASCRIPT: _javascript,
    WASM: _wasm,
}
