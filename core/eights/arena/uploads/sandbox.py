"""A supply of sealed processes."""

import functools
import os
import threading
import weakref
from collections.abc import Callable
from typing import Self

from eights.arena.uploads.launcher import ForkServer, SandboxUnavailable


class Sandbox:
    """A fork server, started when it is first needed and again if it dies. Thread-safe."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._server: ForkServer | None = None
        _sandboxes.add(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def pid(self) -> int | None:
        """The fork server's, once it has started."""
        return self._server.pid if self._server else None

    def start(self) -> None:
        """Starts the fork server now. Raises SandboxUnavailable where there can be none."""
        with self._lock:
            self._server = self._server or ForkServer()

    def prove(self) -> None:
        """Raises SandboxUnavailable unless a probe plays a move but can't reach a file or a listener."""
        from eights.arena.uploads.proof import prove

        prove(self)

    def spawn(self, channel: int, board: int) -> tuple[int, Callable[[], int | None]]:
        """Returns the new process's pid, and a function to call once to end it.

        That gives its exit code, or None if the fork server died and took the process with it.
        """
        with self._lock:
            server = self._server = self._server or ForkServer()
            try:
                pid = server.spawn(channel, board)
            except OSError as error:
                self._server = None
                raise SandboxUnavailable(f"the fork server failed: {error}") from error
        return pid, functools.partial(self._end, server, pid)

    def _end(self, server: ForkServer, pid: int) -> int | None:
        with self._lock:
            try:
                return server.end(pid)
            except OSError:
                if self._server is server:
                    self._server = None
                return None

    def close(self) -> None:
        with self._lock:
            if self._server:
                self._server.close()
            self._server = None

    def _after_fork(self) -> None:
        self._lock = threading.Lock()
        if self._server:
            self._server.disown()
        self._server = None


_sandboxes: weakref.WeakSet[Sandbox] = weakref.WeakSet()


def _after_fork() -> None:
    for sandbox in _sandboxes:
        sandbox._after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
