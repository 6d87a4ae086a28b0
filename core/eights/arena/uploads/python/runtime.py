"""Runs one strategy's games side by side in the calling process: in a sandbox, or on its author's machine."""

import hashlib
import linecache
import math
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import perf_counter
from types import ModuleType
from typing import Any, Final, final

from eights import _once
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failure
from eights.arena.uploads.python import classes
from eights.arena.uploads.python.chance import IN_USE, Generators
from eights.arena.uploads.python.errors import NotAMove, explain
from eights.arena.uploads.python.files import MemoryFolder, path_of
from eights.arena.uploads.python.loader import MAIN_FILE, MAIN_MODULE, Loader
from eights.arena.uploads.python.patches import Patch
from eights.engine.cards import MOVE_IDS, parse_move
from eights.engine.view import View

# mypyc reads a module's own constants directly, but looks an imported name up each time.
_IN_USE: Final = IN_USE
_MOVE_IDS: Final = MOVE_IDS
_MAIN_MODULE: Final = MAIN_MODULE
_SYS_MODULES: Final[dict[str, Any]] = sys.modules


@final
class _Game:
    """All that one game has to itself."""

    def __init__(self, play: Callable[[View], Any], modules: dict[str, ModuleType], own: Generators) -> None:
        self.play = play
        self.modules = modules
        self.main: object = modules[_MAIN_MODULE]
        self.generators = own


class Runtime:
    """Call `begin` and `move` only while `patches` and the generators' patches are applied.

    They raise whatever the strategy does.
    """

    def __init__(
        self,
        bundle: Bundle,
        *,
        setting_up: Callable[[], AbstractContextManager[object]] = nullcontext,
        running_once: Callable[[_once.Arguments], AbstractContextManager[object]] = nullcontext,
        real_paths: Mapping[str, str] | None = None,
        also_offered: Callable[[str], bool] = lambda module: False,
        real_files: bool = False,
    ) -> None:
        """`real_paths` tells a debugger where files are. With `real_files`, the strategy sees the disk.

        `setting_up` surrounds compiling. `running_once` surrounds an `eights.once` call.
        """
        self.quickest_load = math.inf
        self._running_once = running_once
        self._games: dict[int, _Game] = {}
        paths = {file: path_of(file) for file in bundle.files if file.endswith(".py")} | {
            **(real_paths or {})
        }
        self._names = {path: bundle.main_name if file == MAIN_FILE else file for file, path in paths.items()}
        self._sources = {path: _cache_entry(path, bundle.files[file]) for file, path in paths.items()}
        self._loader = Loader(bundle, paths, setting_up, also_offered)
        file_patches = [] if real_files else MemoryFolder(bundle.files).patches()
        if real_files:
            self._loader.show_paths(paths)
        else:
            self._loader.builtins["open"] = next(each.value for each in file_patches if each.name == "open")
        self.patches = [
            *file_patches,
            Patch(
                classes.main_module(), "__getattr__", classes.stand_in_for_main(lambda: self._loader.modules)
            ),
            Patch(sys, "argv", [bundle.main_name]),
            Patch(_once, "cache", _once.Cache(self._isolated)),
        ]
        self.module_names = self._loader.module_names

    def show_sources(self) -> None:
        """Lets tracebacks, `inspect` and the debugger quote the strategy's lines."""
        linecache.cache.update(self._sources)

    def begin(self, lane: int, seed: bytes) -> None:
        """Runs the strategy's files for a new game, which takes the place of the lane's last."""
        started = perf_counter()
        self.end(lane)
        modules = self._loader.modules = {}
        own = _IN_USE.generators = Generators(seed)
        self._games[lane] = _Game(self._loader.load(), modules, own)
        self.quickest_load = min(self.quickest_load, perf_counter() - started)

    def move(self, lane: int, view: View) -> int:
        game = self._games[lane]
        _IN_USE.generators = game.generators
        self._loader.modules = game.modules
        if len(game.modules) == 1:
            _SYS_MODULES[_MAIN_MODULE] = game.main
        else:
            _SYS_MODULES.update(game.modules)
        play = game.play
        answer = play(view)
        try:
            return _MOVE_IDS[answer]
        except (KeyError, TypeError):
            return _parsed(answer)

    def end(self, lane: int) -> None:
        self._games.pop(lane, None)

    def failure(self, lane: int, error: BaseException, *, loading: bool) -> Failure:
        """Ends the lane's game, and says why."""
        self.end(lane)
        return explain(error, self._names, loading=loading)

    @contextmanager
    def _isolated(self, name: str, arguments: _once.Arguments) -> Iterator[None]:
        """Keeps an `eights.once` call from using, or changing, the game that happens to make it."""
        call = f"{name}{arguments!r}"
        before = _IN_USE.generators, self._loader.modules
        _IN_USE.generators = Generators(hashlib.blake2b(call.encode(), digest_size=16).digest())
        self._loader.modules = dict(self._loader.modules)
        try:
            with self._running_once(arguments):
                yield
            classes.match_enums_by_name(self.module_names)
        finally:
            _IN_USE.generators, self._loader.modules = before


def _cache_entry(path: str, source: bytes) -> tuple[int, None, list[str], str]:
    """With no time of modification, `linecache` never looks for the file."""
    return len(source), None, [f"{line}\n" for line in source.decode().split("\n")], path


def _parsed(answer: object) -> int:
    if not isinstance(answer, str):
        raise NotAMove(answer)
    try:
        return parse_move(answer)
    except ValueError:
        raise NotAMove(answer) from None
