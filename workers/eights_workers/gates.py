"""Holds each endpoint to its `max_concurrency` among the jobs of one process."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_CHECKPOINT_SECONDS = 0.5


class Gate:
    """Lets `limit` requests be open at once. First come, first served, so a busy job starves no other."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._line: list[object] = []
        self._changed = threading.Condition()

    @contextmanager
    def entered(self, checkpoint: Callable[[], None]) -> Iterator[None]:
        ticket = object()
        try:
            with self._changed:
                self._line.append(ticket)
                while self._line.index(ticket) >= self.limit:
                    self._changed.wait(_CHECKPOINT_SECONDS)
                    checkpoint()
            yield
        finally:
            with self._changed:
                self._line.remove(ticket)
                self._changed.notify_all()
