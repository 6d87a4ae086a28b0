"""Who has had a process's slots lately."""

import threading
from collections.abc import Iterable
from time import monotonic

HALF_LIFE_SECONDS = 10.0
_FORGOTTEN_SECONDS = 0.001


class Usage:
    """Seconds by id. They fade, so that a newcomer goes first without being owed hours. Thread-safe."""

    def __init__(self) -> None:
        self._seconds: dict[int, float] = {}
        self._faded_at = monotonic()
        self._lock = threading.Lock()

    def add(self, ids: Iterable[int], seconds: float) -> None:
        with self._lock:
            self._fade()
            for whose in ids:
                self._seconds[whose] = self._seconds.get(whose, 0) + seconds

    def now(self) -> dict[int, float]:
        with self._lock:
            self._fade()
            return self._seconds.copy()

    def _fade(self) -> None:
        before, self._faded_at = self._faded_at, monotonic()
        part = 0.5 ** ((self._faded_at - before) / HALF_LIFE_SECONDS)
        self._seconds = {
            whose: seconds * part for whose, seconds in self._seconds.items() if seconds > _FORGOTTEN_SECONDS
        }
