"""Hangs up on clients that dawdle. gunicorn's threaded worker would give each one a thread for ever."""

import errno
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

T = TypeVar("T")

PATIENCE_SECONDS = 30.0
SLOWEST_BYTES_PER_SECOND = 2000


class ClientTimeoutWorker(ThreadWorker):  # type: ignore[misc]
    def handle(self, conn: Any) -> object:
        """Serves one request, in a thread of the pool. False means that the connection is to be closed."""
        if not isinstance(conn.sock, _ClientSocket):
            conn.sock = _ClientSocket(fileno=conn.sock.detach())
        conn.sock.credit = PATIENCE_SECONDS
        outcome = super().handle(conn)
        if outcome is False:
            # gunicorn waits for the client to close its end, and would do so in the thread that accepts.
            with suppress(OSError):
                close_graceful(socket.fromfd(conn.sock.fileno(), conn.sock.family, conn.sock.type))
                conn.sock.shutdown(socket.SHUT_RD)
        return outcome


class _ClientSocket(socket.socket):
    """Waiting for the client spends its credit, and the bytes that it moves earn some back."""

    credit = 0.0

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        data = self._on_credit(partial(super().recv, size, flags))
        self._earn(len(data))
        return data

    def sendall(self, data: Any, flags: int = 0, /) -> None:
        left = memoryview(data)
        while left:
            sent = self._on_credit(partial(self.send, left, flags))
            self._earn(sent)
            left = left[sent:]

    def _earn(self, size: int) -> None:
        self.credit = min(PATIENCE_SECONDS, self.credit + size / SLOWEST_BYTES_PER_SECOND)

    def _on_credit(self, call: Callable[[], T]) -> T:
        if self.gettimeout() is not None:  # gunicorn has set a limit of its own.
            return call()
        began = time.monotonic()
        self.settimeout(max(self.credit, 0))
        try:
            return call()
        except (TimeoutError, BlockingIOError):
            # gunicorn and Werkzeug both take this for a client that has gone, and log nothing.
            raise ConnectionResetError(errno.ECONNRESET, "The client is too slow") from None
        finally:
            self.credit -= time.monotonic() - began
            self.settimeout(None)
