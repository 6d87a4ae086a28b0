"""A supply of sealed processes."""

import functools
import os
import threading
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from eights.arena.uploads.common.compiled import CompiledCode
from eights.arena.uploads.common.languages import PYTHON, Language
from eights.arena.uploads.common.wire import END, PAUSE, RESUME, SPAWN
from eights.arena.uploads.host.launcher import ForkServer, SandboxUnavailable


@dataclass(frozen=True, slots=True)
class Child:
    """A sealed process, which must be ended once."""

    pid: int
    _tell: Callable[[bytes], int | None]

    def end(self) -> int | None:
        """Its exit code, or minus the signal that ended it; None if it went with its fork server."""
        return self._tell(END)

    def pause(self) -> bool:
        """Stops it until `resume`. False if it is dead."""
        return bool(self._tell(PAUSE))

    def resume(self) -> None:
        self._tell(RESUME)


class Spawner:
    """A fork server for each language, started when it is first needed and again if it dies. Thread-safe.

    Compiled code is kept in the folder `compiled`, or without one in memory. With `shares_cores`, a thread
    and the processes that it asks keep to one core, which suits a thread that waits for nothing else.
    """

    def __init__(self, compiled: Path | None = None, *, shares_cores: bool = False) -> None:
        self.shares_cores = shares_cores
        self.compiled = CompiledCode(compiled)
        self._lock = threading.Lock()
        self._servers: dict[Language, ForkServer] = {}
        _spawners.add(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def start(self, language: Language = PYTHON) -> None:
        """Starts the language's fork server now. Raises SandboxUnavailable where there can be none."""
        with self._lock:
            self._server_for(language)

    def server_pid(self, language: Language = PYTHON) -> int:
        with self._lock:
            return self._server_for(language).pid

    def spawn(self, language: Language, channel: int, board: int, request: bytes = SPAWN) -> Child:
        with self._lock:
            server = self._server_for(language)
            try:
                pid = server.spawn(channel, board, request)
            except OSError as error:
                del self._servers[language]
                raise SandboxUnavailable(f"the fork server failed: {error}") from error
        return Child(pid, functools.partial(self._tell, language, server, pid))

    def _server_for(self, language: Language) -> ForkServer:
        if language not in self._servers:
            self._servers[language] = ForkServer(language)
        return self._servers[language]

    def _tell(self, language: Language, server: ForkServer, pid: int, action: bytes) -> int | None:
        with self._lock:
            try:
                return server.tell(action, pid)
            except OSError:
                if self._servers.get(language) is server:
                    del self._servers[language]
                return None

    def close(self) -> None:
        with self._lock:
            while self._servers:
                self._servers.popitem()[1].close()

    def _after_fork(self) -> None:
        self._lock = threading.Lock()
        while self._servers:
            self._servers.popitem()[1].disown()


_spawners: weakref.WeakSet[Spawner] = weakref.WeakSet()


def _after_fork() -> None:
    for spawner in _spawners:
        spawner._after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
