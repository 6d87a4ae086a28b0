"""Keeps a thread and the quick processes that it asks on one core.

They take turns, so they lose nothing by it. Left alone, Linux wakes each on whichever core is idle, where
the cache is cold, and in a virtual machine the core itself may have to be woken.
"""

import os
import threading
from contextlib import suppress
from typing import Final, final

from eights.arena.uploads.common.wire import libc

_ANY: Final = -1
_STAY_SECONDS: Final = 0.04
_QUICK_SECONDS: Final = 0.01
_threads: Final = threading.local()


@final
class Core:
    """The one that a thread keeps to. It is let go often, so that Linux can still share them out."""

    def __init__(self) -> None:
        self.allowed: set[int] = set()
        self.number = _ANY
        self._until = 0.0

    def stay(self, now: float) -> None:
        if self.number == _ANY:
            self.allowed = os.sched_getaffinity(0)
            number: int = libc().sched_getcpu()
            if number in self.allowed and _confine(0, {number}):
                self.number, self._until = number, now + _STAY_SECONDS
        elif now > self._until:
            self.leave()

    def leave(self) -> None:
        if self.number != _ANY:
            self.number = _ANY
            _confine(0, self.allowed)


@final
class Placing:
    """Where one process may run. One that thinks for long may run anywhere."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._number = _ANY
        self._is_quick = False

    def follow(self, core: Core, now: float) -> None:
        """Call before each request."""
        if self._is_quick:
            core.stay(now)
            if core.number != _ANY and core.number != self._number:
                self._number = core.number
                _confine(self._pid, {core.number})

    def note_wait(self, core: Core, seconds: float) -> None:
        """Call with how long the request has taken, while waiting and at the end."""
        self._is_quick = seconds < _QUICK_SECONDS
        if not self._is_quick:
            core.leave()
            if self._number != _ANY:
                self._number = _ANY
                _confine(self._pid, core.allowed)


def own_core() -> Core:
    """The calling thread's."""
    core: Core = vars(_threads).setdefault("core", Core())
    return core


def _confine(pid: int, cores: set[int]) -> bool:
    """False where that is not allowed, or the process or a core has gone. Only speed depends on it."""
    with suppress(OSError):
        os.sched_setaffinity(pid, cores)
        return True
    return False
