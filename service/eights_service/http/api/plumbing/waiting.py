"""`?wait=`: holding an answer until what it describes has settled."""

import select
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from flask import request

from eights_service.http.schemas.fields import Number, Schema
from eights_service.http.serving import current_context

T = TypeVar("T")

MAX_WAIT_SECONDS = 60
_FIRST_PAUSE = 0.03
_LONGEST_PAUSE = 0.25
# However many are waiting, together they look about 100 times a second, which leaves the process to others.
_PAUSE_PER_WAITER = 0.01


class WaitQuery(Schema):
    """Gives a route its `wait` argument, for `hold`."""

    wait = Number(
        "Hold the answer for up to this many seconds, until it has settled.",
        min=0,
        max=MAX_WAIT_SECONDS,
        load_default=0,
    )


class _Waiters:
    """This process's waiters. The server has a thread for each place here, and more for other requests."""

    def __init__(self) -> None:
        self.waiters = 0
        self.closing = threading.Event()
        self._lock = threading.Lock()

    @contextmanager
    def place(self, places: int) -> Iterator[bool]:
        with self._lock:
            found = self.waiters < places
            self.waiters += found
        try:
            yield found
        finally:
            with self._lock:
                self.waiters -= found


_waiters = _Waiters()


@contextmanager
def waiting_place() -> Iterator[bool]:
    """For a route that waits in a way of its own. False if every place is taken, and it must not wait."""
    with _waiters.place(current_context().settings.limits.max_waiters) as found:
        yield found


def is_awaited() -> bool:
    """False once the server is stopping, or the caller has hung up."""
    return not _waiters.closing.is_set() and not _has_hung_up()


def _has_hung_up() -> bool:
    if (client := request.environ.get("gunicorn.socket")) is None:
        return False
    watcher = select.poll()
    watcher.register(client, select.POLLIN)
    with suppress(OSError):
        return bool(watcher.poll(0)) and not client.recv(1, socket.MSG_PEEK)
    return True


def hold(seconds: float, read: Callable[[], T], settled: Callable[[T], bool]) -> T:
    """Read until the result has settled or the time is up, and give the last result.

    `read` is an operation, so no database connection is held between reads. With every place taken,
    or the server stopping, the wait is cut short.
    """
    deadline = time.monotonic() + seconds
    state = read()
    if not seconds or settled(state):
        return state
    with waiting_place() as found:
        pause = _FIRST_PAUSE
        while found and not settled(state) and not _waiters.closing.is_set():
            left = deadline - time.monotonic()
            if left <= 0:
                break
            _waiters.closing.wait(min(left, max(pause, _waiters.waiters * _PAUSE_PER_WAITER)))
            pause = min(pause * 1.5, _LONGEST_PAUSE)
            state = read()
    return state


def release_waiters() -> None:
    """Answer every waiter now, and hold no more: the process is stopping."""
    _waiters.closing.set()
