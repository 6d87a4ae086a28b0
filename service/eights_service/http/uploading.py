"""Large bodies take turns, since each is held in memory, several times over, until it is answered."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from eights_service.model.errors import TooManyRequests

MOST_AT_ONCE = 16
MOST_FOR_A_USER = 2
LONGEST_WAIT_SECONDS = 20.0

_MOST_WAITING = 50
_RETRY_SECONDS = 5


class UploadQueue:
    """One for each process. A user who sends many, or sends slowly, leaves places for the others."""

    def __init__(self) -> None:
        self._holders: Counter[int] = Counter()
        self._waiting = 0
        self._changed = threading.Condition()

    @contextmanager
    def place(self, user_id: int) -> Iterator[None]:
        """Waits for a place, and raises TooManyRequests if none comes."""

        def is_free() -> bool:
            return self._holders.total() < MOST_AT_ONCE and self._holders[user_id] < MOST_FOR_A_USER

        with self._changed:
            self._waiting += 1
            found = self._changed.wait_for(is_free, LONGEST_WAIT_SECONDS * (self._waiting <= _MOST_WAITING))
            self._waiting -= 1
            if not found:
                raise TooManyRequests(
                    f"Too many large uploads are under way. Send this one again in {_RETRY_SECONDS} s.",
                    retry_after=_RETRY_SECONDS,
                )
            self._holders[user_id] += 1
        try:
            yield
        finally:
            with self._changed:
                self._holders -= Counter([user_id])
                self._changed.notify_all()
