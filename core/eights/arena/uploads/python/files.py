"""A bundle's files, served from memory as a read-only folder that is also the working directory."""

import builtins
import errno
import glob
import io
import os
import stat
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any, Self, cast

from eights.arena.uploads.common.text import decode
from eights.arena.uploads.python.patches import Patch

ROOT = os.path.abspath("/bot")  # noqa: PTH100


def path_of(name: str) -> str:
    """The absolute path at which a strategy sees its file."""
    return os.path.normpath(f"{ROOT}/{name}")


@dataclass(frozen=True)
class _Entry:
    """As much of `os.DirEntry` as walking and globbing use."""

    name: str
    path: str
    folder: bool

    def __fspath__(self) -> str:
        return self.path

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self.folder

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return not self.folder

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink


class _Listing(Iterator[_Entry]):
    def __init__(self, entries: list[_Entry]) -> None:
        self._entries = iter(entries)

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        pass


class MemoryFolder:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self.folders = {""} | {name[:end] for name in files for end, char in enumerate(name) if char == "/"}

    def patches(self) -> list[Patch]:
        from numpy.lib import _datasource

        opener = self._inside(self._open, io.open)
        patches = [
            Patch(builtins, "open", opener),
            Patch(io, "open", opener),
            Patch(_datasource, "open", opener),  # numpy.loadtxt
            Patch(os, "stat", self._inside(self._stat, os.stat)),
            Patch(os, "lstat", self._inside(self._stat, os.lstat)),
            Patch(os, "listdir", self._inside(self._listdir, os.listdir)),
            Patch(os, "scandir", self._inside(self._scandir, os.scandir)),
            Patch(os, "getcwd", lambda: ROOT),
            # On Windows these three don't go through os.stat.
            Patch(os.path, "exists", self._inside(self._exists, os.path.exists)),
            Patch(os.path, "isfile", self._inside(lambda name, _: name in self._files, os.path.isfile)),
            Patch(os.path, "isdir", self._inside(lambda name, _: name in self.folders, os.path.isdir)),
        ]
        # In Python 3.13, Path.glob holds on to the functions of `os` that it uses.
        globber = getattr(glob, "_StringGlobber", None)
        return patches + [
            Patch(globber, name, staticmethod(cast(Callable[..., Any], value)))
            for owner, name, value in patches
            if owner is os and getattr(globber, name, None) is getattr(os, name)
        ]

    def _inside(self, ours: Callable[..., Any], real: Callable[..., Any]) -> Callable[..., Any]:
        """Paths elsewhere go to the real function, which a sandbox refuses and a debugger needs."""

        def call(file: Any = ".", *args: Any, **kwargs: Any) -> Any:
            if not isinstance(file, int):
                path = os.path.normpath(os.path.join(ROOT, os.fsdecode(file)))  # noqa: PTH118
                if path == ROOT or path.startswith(ROOT + os.sep):
                    name = path[len(ROOT) + 1 :].replace(os.sep, "/")
                    return ours(name, os.fsdecode(file), *args, **kwargs)
            return real(file, *args, **kwargs)

        return call

    def _open(
        self,
        name: str,
        given: str,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
    ) -> IO[Any]:
        if not set(mode) <= set("rbt"):
            raise PermissionError(errno.EROFS, "A bot can't write files", given)
        if name not in self._files:
            raise _missing(given)
        content = self._files[name]
        if "b" in mode:
            return io.BytesIO(content)
        if encoding in (None, "locale", "utf-8", "utf8", "UTF-8") and errors is None:
            content, encoding = decode(content).encode(errors="replace"), "utf-8"
        return io.TextIOWrapper(io.BytesIO(content), encoding, errors, newline)

    def _exists(self, name: str, given: str) -> bool:
        return name in self._files or name in self.folders

    def _stat(self, name: str, given: str, **options: object) -> os.stat_result:
        if not self._exists(name, given):
            raise _missing(given)
        mode = stat.S_IFREG | 0o444 if name in self._files else stat.S_IFDIR | 0o555
        return os.stat_result((mode, 0, 0, 1, 0, 0, len(self._files.get(name, b"")), 0, 0, 0))

    def _listdir(self, name: str, given: str) -> list[str]:
        if name not in self.folders:
            raise _missing(given)
        paths = (path.rpartition("/") for path in (*self._files, *self.folders) if path)
        return sorted(child for parent, _, child in paths if parent == name)

    def _scandir(self, name: str, given: str) -> _Listing:
        return _Listing(
            [
                _Entry(child, os.path.join(given, child), f"{name}/{child}".lstrip("/") in self.folders)  # noqa: PTH118
                for child in self._listdir(name, given)
            ]
        )


def _missing(path: str) -> FileNotFoundError:
    return FileNotFoundError(errno.ENOENT, "Not in the upload (data files go in a .zip, beside bot.py)", path)
