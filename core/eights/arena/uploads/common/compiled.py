"""Keeps compiled code, so that the processes of one machine compile an upload once between them."""

import hashlib
import os
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.languages import Language
from eights.arena.uploads.common.limits import COMPILED_MB, MEGABYTE

FOLDER_BYTES = 2048 * MEGABYTE
_MEMORY_BYTES = 2 * COMPILED_MB * MEGABYTE
_CHECKSUM_BYTES = 4
_WAIT_SECONDS = 0.1


def user_cache() -> Path:
    """Where the `eights` command keeps compiled code. No server reads it."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "eights", "compiled")


class CompiledCode:
    """In a folder, least lately used first out; or in memory, if there is none to write to. Thread-safe."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._compilers: dict[Language, bytes] = {}
        self._in_memory: dict[str, bytes] = {}
        self._lock = threading.Lock()

    def runnable(
        self, bundle: Bundle, compile_main: Callable[[bytes], bytes], checkpoint: Callable[[], None]
    ) -> Bundle:
        """The bundle with machine code for its main file. Raises what `compile_main` and `checkpoint` do."""
        language = bundle.language
        source = bundle.files[language.main_file]
        if language not in self._compilers:
            # What it makes of a sample differs with the compiler's release, its settings and the processor.
            self._compilers[language] = hashlib.sha256(compile_main(language.sample)).digest()
        key = hashlib.sha256(self._compilers[language] + source).hexdigest()
        if (code := self._find(key)) is None:
            with self._one_at_a_time(key, checkpoint):
                if (code := self._find(key)) is None:
                    self._keep(key, code := compile_main(source))
        return Bundle({language.main_file: code}, bundle.main_name, language)

    def _find(self, key: str) -> bytes | None:
        if self._folder:
            with suppress(OSError), (self._folder / key).open("rb") as file:
                checksum, code = file.read(_CHECKSUM_BYTES), file.read()
                if code and checksum == _checksum(code):
                    with suppress(OSError):
                        os.utime(self._folder / key)
                    return code
        return self._in_memory.get(key)

    def _keep(self, key: str, code: bytes) -> None:
        if self._folder:
            with suppress(OSError):
                _write(self._folder / key, code)
                _prune(self._folder)
                return
        with self._lock:
            self._in_memory[key] = code
            while sum(map(len, self._in_memory.values())) > max(_MEMORY_BYTES, len(code)):
                del self._in_memory[next(iter(self._in_memory))]

    @contextmanager
    def _one_at_a_time(self, key: str, checkpoint: Callable[[], None]) -> Iterator[None]:
        """Only saves work, so it is done without wherever it can't be had."""
        with ExitStack() as stack:
            if self._folder and sys.platform != "win32":
                import fcntl

                with suppress(OSError):
                    self._folder.mkdir(0o700, parents=True, exist_ok=True)
                    lock = stack.enter_context((self._folder / f"{key}.lock").open("w"))
                    while True:
                        with suppress(BlockingIOError):
                            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                            break
                        checkpoint()
                        time.sleep(_WAIT_SECONDS)
            yield


def _checksum(code: bytes) -> bytes:
    return zlib.crc32(code).to_bytes(_CHECKSUM_BYTES)


def _write(path: Path, code: bytes) -> None:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    draft = path.with_suffix(f".{uuid4().hex}")
    try:
        draft.write_bytes(_checksum(code) + code)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _prune(folder: Path) -> None:
    files = []
    for path in folder.iterdir():
        with suppress(FileNotFoundError):
            status = path.stat()
            files.append((status.st_mtime, status.st_size, path))
    kept = 0
    for _, size, path in sorted(files, reverse=True):
        kept += size
        if kept > FOLDER_BYTES:
            path.unlink(missing_ok=True)
