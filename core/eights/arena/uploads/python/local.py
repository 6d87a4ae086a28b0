"""A Python strategy in its author's own process, which is put back as it was after every turn."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.python import generators
from eights.arena.uploads.python.loader import MAIN_FILE
from eights.arena.uploads.python.patches import Patch, apply
from eights.arena.uploads.python.runtime import Runtime
from eights.arena.uploads.python.streams import Output

_DEBUGGERS = frozenset({"pdb", "ipdb", "pudb", "debugpy"})


class PythonGames:
    """`source` is where the bundle was read from."""

    def __init__(
        self,
        bundle: Bundle,
        source: Path | None,
        log: Callable[[str], None],
        *,
        any_module: bool,
        real_files: bool,
    ) -> None:
        runtime = self._runtime = Runtime(
            bundle,
            real_paths=_real_paths(source, bundle) if source else {},
            also_offered=lambda module: any_module or module in _DEBUGGERS,
            real_files=real_files,
        )
        self.begin, self.move, self.end, self.failure = (
            runtime.begin,
            runtime.move,
            runtime.end,
            runtime.failure,
        )
        output = Output(log)
        self._patches = [
            *runtime.patches,
            *generators.patches(),
            Patch(sys, "stdout", output),
            Patch(sys, "stderr", output),
        ]

    @property
    def quickest_load(self) -> float:
        return self._runtime.quickest_load

    @contextmanager
    def running(self) -> Iterator[None]:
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


def _real_paths(source: Path, bundle: Bundle) -> dict[str, str]:
    if source.is_dir():
        return {file: str(source / file) for file in bundle.files if file.endswith(".py")}
    return {MAIN_FILE: str(source)} if source.suffix == ".py" else {}
