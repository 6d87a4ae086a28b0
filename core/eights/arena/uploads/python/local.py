"""A strategy run in this process, unconfined and without a clock: for its own author only."""

import bdb
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from eights.arena.players import Chair, Sitting
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failure
from eights.arena.uploads.common.logs import LoggedBot
from eights.arena.uploads.python import generators
from eights.arena.uploads.python.loader import MAIN_FILE
from eights.arena.uploads.python.patches import Patch, apply
from eights.arena.uploads.python.runtime import Runtime
from eights.arena.uploads.python.streams import Output
from eights.arena.uploads.reading.bundles import read_path
from eights.engine.view import View

_DEBUGGERS = frozenset({"pdb", "ipdb", "pudb", "debugpy"})
_one_at_a_time = threading.RLock()
"""The patches are the whole process's."""


class LocalBot(LoggedBot):
    """Plays as it would in a sandbox, with the same loader and generators.

    With `echo`, what it prints also goes to stderr; `breakpoint()` needs that to show its prompt.
    """

    def __init__(self, source: Bundle | str | os.PathLike[str], *, echo: bool = False) -> None:
        super().__init__()
        self.echo = echo
        self.bundle = source if isinstance(source, Bundle) else read_path(Path(source))
        self.real_paths = {} if isinstance(source, Bundle) else _real_paths(Path(source), self.bundle)

    def sit(self, sitting: Sitting) -> "LocalPlayer":
        return LocalPlayer(self, sitting)


class LocalPlayer:
    def __init__(self, bot: LocalBot, sitting: Sitting) -> None:
        self._games = LocalGames(bot)
        self._sitting = sitting

    def choose(self, chairs: list[Chair]) -> None:
        self._sitting.checkpoint()
        turns = [(chair.lane, chair.seed if chair.turn == 1 else None, chair.view()) for chair in chairs]
        for chair, outcome in zip(chairs, self._games.answer(turns), strict=True):
            if isinstance(outcome, Failure):
                outcome.forfeit(chair)
            else:
                chair.play(outcome)

    def close(self) -> None:
        """It holds only memory."""


class LocalGames:
    """A local bot's games, side by side, each in a numbered lane. Thread-safe.

    With `any_module` it may import whatever is installed, and not only what an upload may.
    """

    def __init__(self, bot: LocalBot, *, any_module: bool = False) -> None:
        self._bot = bot
        self._terminal = sys.stderr
        with _one_at_a_time:
            self._runtime = Runtime(
                bot.bundle,
                real_paths=bot.real_paths,
                also_offered=lambda module: any_module or module in _DEBUGGERS,
            )
        output = Output(self._print)
        self._patches = [
            *self._runtime.patches,
            *generators.patches(),
            Patch(sys, "stdout", output),
            Patch(sys, "stderr", output),
        ]

    def answer(self, turns: Iterable[tuple[int, bytes | None, View]]) -> list[int | Failure]:
        """A move's id for each lane and view. A seed begins a new game in the lane, and a failure ends it."""
        with self._running():
            outcomes = [self._answer(*turn) for turn in turns]
        self._bot.note_load(self._runtime.quickest_load)
        return outcomes

    def end(self, lane: int) -> None:
        self._runtime.end(lane)

    def _answer(self, lane: int, seed: bytes | None, view: View) -> int | Failure:
        loading = seed is not None
        try:
            if seed is not None:
                self._runtime.begin(lane, seed)
                loading = False
            return self._runtime.move(lane, view)
        except KeyboardInterrupt:
            raise
        except bdb.BdbQuit:
            raise KeyboardInterrupt from None
        except BaseException as error:
            return self._runtime.failure(lane, error, loading=loading)

    @contextmanager
    def _running(self) -> Iterator[None]:
        with _one_at_a_time:
            self._terminal = sys.stderr
            names = self._runtime.module_names
            shadowed = {name: sys.modules[name] for name in names if name in sys.modules}
            self._runtime.show_sources()
            undo = apply(self._patches)
            try:
                yield
            finally:
                apply(undo)
                for name in names:
                    sys.modules.pop(name, None)
                sys.modules.update(shadowed)

    def _print(self, text: str) -> None:
        self._bot.add_to_log(text)
        if self._bot.echo:
            self._terminal.write(text)
            self._terminal.flush()


def _real_paths(source: Path, bundle: Bundle) -> dict[str, str]:
    if source.is_dir():
        return {file: str(source.resolve() / file) for file in bundle.files if file.endswith(".py")}
    return {MAIN_FILE: str(source.resolve())} if source.suffix == ".py" else {}
