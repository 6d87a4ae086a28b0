"""Imports a bundle's own modules, afresh for each game, from code that is compiled once."""

import builtins
import importlib.util
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from types import CodeType, ModuleType
from typing import Any

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.languages import PYTHON
from eights.arena.uploads.python.errors import NotAStrategy, mistaken_for_source, not_offered
from eights.arena.uploads.python.files import path_of
from eights.arena.uploads.python.offered import OFFERED

MAIN_FILE = PYTHON.main_file
MAIN_MODULE = MAIN_FILE.removesuffix(".py")


class Loader:
    """Gives a strategy's code an `import` of its own, which finds its files first.

    Refusing the modules that aren't offered is a courtesy, which gives a clear message, and the same one
    with and without a sandbox. It confines nothing.
    """

    def __init__(
        self,
        bundle: Bundle,
        source_paths: Mapping[str, str],
        setting_up: Callable[[], AbstractContextManager[object]],
        also_offered: Callable[[str], bool],
    ) -> None:
        self.modules: dict[str, ModuleType] = {}
        """The modules of the game being decided."""
        self._bundle = bundle
        self._source_paths = source_paths
        self._setting_up = setting_up
        self._also_offered = also_offered
        self._code: dict[str, CodeType] = {}
        self._files = _module_files(bundle)
        self._paths = {name: path_of(file) for name, file in self._files.items() if file}
        self.builtins = {**vars(builtins), "__import__": self._import, "exit": sys.exit, "quit": sys.exit}

    @property
    def module_names(self) -> list[str]:
        return list(self._files)

    def show_paths(self, paths: Mapping[str, str]) -> None:
        """Has each module's `__file__` be its file's path in `paths`."""
        self._paths = {name: paths[file] for name, file in self._files.items() if file}

    def load(self) -> Callable[[Any], object]:
        """Runs bot.py into `modules`, and returns its `play`."""
        play: object = getattr(self._module(MAIN_MODULE), "play", None)
        if not callable(play):
            raise NotAStrategy(
                f"{self._bundle.main_name} has no function named play. "
                "Define `def play(view):` at the top level, returning one of view.legal_moves."
            )
        return play

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = None,
        level: int = 0,
    ) -> ModuleType:
        if level:
            name = self._absolute(name, level, globals or {})
            if not name:
                return self._siblings(fromlist or ())
        top = name.partition(".")[0]
        if top in self._files:
            module = self._module(name)
            for child in fromlist or ():
                if f"{name}.{child}" in self._files and not hasattr(module, child):
                    self._module(f"{name}.{child}")
            return module if fromlist else self.modules[top]
        # C code imports its helpers through its caller's `__import__`; only it passes an empty list.
        if name in OFFERED or self._also_offered(name) or (fromlist is not None and not fromlist):
            return builtins.__import__(name, None, None, fromlist or ())
        raise ModuleNotFoundError(not_offered(name), name=name)

    def _absolute(self, name: str, level: int, importer: Mapping[str, Any]) -> str:
        # The upload's own folder counts as a package, so `from . import helper` works in bot.py.
        package = f"upload.{importer.get('__package__') or ''}".rstrip(".")
        return importlib.util.resolve_name("." * level + name, package).partition(".")[2]

    def _siblings(self, names: Sequence[str]) -> ModuleType:
        folder = ModuleType("upload")
        vars(folder).update({name: self._module(name) for name in names})
        return folder

    def _module(self, name: str) -> ModuleType:
        if name in self.modules:
            return self.modules[name]
        if name not in self._files:
            raise ModuleNotFoundError(f"{name!r} is not in the upload", name=name)
        package, _, child = name.rpartition(".")
        parent = self._module(package) if package else None
        if name not in self.modules:  # Its package may just have imported it.
            self._run(name, package)
        if parent:
            setattr(parent, child, self.modules[name])
        return self.modules[name]

    def _run(self, name: str, package: str) -> None:
        file = self._files[name]
        module = ModuleType(name)
        module.__package__ = name if not file or file.endswith("/__init__.py") else package
        # dataclasses, typing and pickle look a class's module up in sys.modules.
        self.modules[name] = sys.modules[name] = module
        if not file:
            return
        vars(module).update(__file__=self._paths[name], __builtins__=self.builtins)
        try:
            exec(self._code.get(file) or self._compile(file), vars(module))
        except BaseException:
            del self.modules[name]
            raise

    def _compile(self, file: str) -> CodeType:
        source = self._bundle.files[file].decode()
        if mistake := mistaken_for_source(source):
            raise NotAStrategy(f"{self._bundle.main_name if file == MAIN_FILE else file} is {mistake}.")
        with self._setting_up():
            self._code[file] = compile(source, self._source_paths[file], "exec", dont_inherit=True)
        return self._code[file]


def _module_files(bundle: Bundle) -> dict[str, str]:
    """Each module's file by its dotted name; "" for a folder that has no __init__.py."""
    found: dict[str, str] = {}
    for file in bundle.files:
        parts = file.removesuffix(".py").removesuffix("/__init__").split("/")
        if file.endswith(".py") and all(part.isidentifier() for part in parts):
            found[".".join(parts)] = file
            for depth in range(1, len(parts)):
                found.setdefault(".".join(parts[:depth]), "")
    return found | {MAIN_MODULE: MAIN_FILE}
