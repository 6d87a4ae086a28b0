"""Who has had a process's slots lately."""

import threading
import time
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)

HALF_LIFE_SECONDS = 10.0
_FORGOTTEN_SECONDS = 0.001


class Usage(Generic[T]):
    """Seconds that fade, so that a newcomer goes first without being owed hours. Thread-safe."""

    def __init__(self) -> None:
        self._seconds: dict[T, float] = {}
        self._faded_at = time.monotonic()
        self._lock = threading.Lock()

    def add(self, whose: T, seconds: float) -> None:
        with self._lock:
            self._fade()
            self._seconds[whose] = self._seconds.get(whose, 0) + seconds

    def now(self) -> dict[T, float]:
        with self._lock:
            self._fade()
            return self._seconds.copy()

    def _fade(self) -> None:
        before, self._faded_at = self._faded_at, time.monotonic()
        part = 0.5 ** ((self._faded_at - before) / HALF_LIFE_SECONDS)
        self._seconds = {
            whose: seconds * part for whose, seconds in self._seconds.items() if seconds > _FORGOTTEN_SECONDS
        }
