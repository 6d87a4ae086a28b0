"""Tells when a bot's files have changed."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from eights.cli.common.bot_files import names_an_upload

_NOT_THE_AUTHORS = frozenset({"__pycache__", "node_modules", "venv", "env"})
_CHECKSUM_DIGITS = 12

_Stamps = dict[Path, tuple[int, int]]


class Watcher:
    """`checksum` is of the files as they were when a change was last reported.

    In `home`, a folder in which the bot itself may write, only source files count.
    """

    def __init__(self, paths: Sequence[Path], home: Path | None = None) -> None:
        self.paths = [*([home] if home else []), *paths]
        self._whole = paths
        self._seen = self._summed = self._stamps()
        self.checksum = _checksum(self._summed)

    def has_changed(self, *, at_once: bool = False) -> bool:
        """True once for each change of content, and only after two looks have found the files at rest."""
        before, self._seen = self._seen, self._stamps()
        at_rest = at_once or (self._seen == before and all(path.exists() for path in self.paths))
        if not at_rest or self._seen == self._summed:
            return False
        self._summed = self._seen
        before_sum, self.checksum = self.checksum, _checksum(self._summed)
        return self.checksum != before_sum

    def stop(self) -> None:
        """Report no more changes."""
        self.paths, self._seen, self._summed = [], {}, {}

    def _stamps(self) -> _Stamps:
        stamps = {}
        found_in = ((path, file) for path in self.paths for file in _files_in(path))
        for file in (file for path, file in found_in if path in self._whole or _is_code(file)):
            with suppress(OSError):
                found = file.stat()
                stamps[file] = (found.st_mtime_ns, found.st_size)
        return stamps


def _files_in(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for parent, folders, files in os.walk(path):
        folders[:] = sorted(name for name in folders if _is_source(name))
        yield from filter(Path.is_file, (Path(parent, name) for name in sorted(files) if _is_source(name)))


def _is_code(file: Path) -> bool:
    return names_an_upload(file.name) and file.suffix.lower() != ".zip"


def _is_source(name: str) -> bool:
    return not (name.startswith((".", "#")) or name.endswith(("~", ".log")) or name in _NOT_THE_AUTHORS)


def _checksum(stamps: _Stamps) -> str:
    total = hashlib.sha256()
    for path in stamps:
        with suppress(OSError), path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:_CHECKSUM_DIGITS]
