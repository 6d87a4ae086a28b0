"""Sockets whose every wait ends at one deadline.

HTTP libraries time each read by itself, so a peer that sends a byte a second holds them for ever.
"""

import errno
import functools
import io
import os
import selectors
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from eights.arena.endpoints.addresses import Address, Url

T = TypeVar("T")

CONNECT_SECONDS = 5.0
_CHECKPOINT_SECONDS = 0.5
_LAST_LOOK_SECONDS = 0.001
_QUICK_ACK: int | None = getattr(socket, "TCP_QUICKACK", None)


class ReplyTooLarge(Exception):
    """The peer sent more bytes than its allowance."""


class Abandoned(Exception):
    """Carries what a checkpoint raised past the handlers of network errors, which might mistake it."""


class Deadline:
    """A moment to wait until, calling `checkpoint` meanwhile."""

    def __init__(self, seconds: float, checkpoint: Callable[[], None]) -> None:
        self._end = time.monotonic() + seconds
        self._checkpoint = checkpoint

    def wait_for(self, attempt: Callable[[float], T]) -> T:
        """Call `attempt(timeout)` until it raises no TimeoutError, or raise one at the deadline.

        What has arrived by the time we look is never late, so a busy host gives no bot a timeout.
        """
        while True:
            left = self._end - time.monotonic()
            try:
                return attempt(min(max(left, _LAST_LOOK_SECONDS), _CHECKPOINT_SECONDS))
            except TimeoutError:
                if left <= 0:
                    raise
            self.checkpoint()

    def checkpoint(self) -> None:
        try:
            self._checkpoint()
        except Exception as error:
            raise Abandoned from error


class TimedSocket:
    """As much of a socket as `http.client` uses, for one request and its reply."""

    def __init__(self, connected: socket.socket, deadline: Deadline, allowance: int) -> None:
        self._socket = connected
        self._deadline = deadline
        self._allowance = allowance

    def sendall(self, data: bytes) -> None:
        unsent = memoryview(data)
        while unsent:
            unsent = unsent[self._deadline.wait_for(functools.partial(self._send, unsent)) :]

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(_Reader(self))

    def close(self) -> None:
        """The socket outlives the request: whoever connected it closes it."""

    def receive_into(self, buffer: memoryview) -> int:
        count = self._deadline.wait_for(functools.partial(self._receive, buffer))
        self._allowance -= count
        if self._allowance < 0:
            raise ReplyTooLarge
        self._deadline.checkpoint()
        return count

    def _send(self, data: memoryview, timeout: float) -> int:
        self._socket.settimeout(timeout)
        return self._socket.send(data)

    def _receive(self, buffer: memoryview, timeout: float) -> int:
        if _QUICK_ACK is not None:
            # A server that writes its headers and body apart would wait 40 ms for our delayed ACK.
            with suppress(OSError):
                self._socket.setsockopt(socket.IPPROTO_TCP, _QUICK_ACK, 1)
        self._socket.settimeout(timeout)
        return self._socket.recv_into(buffer)


class _Reader(io.RawIOBase):
    def __init__(self, source: TimedSocket) -> None:
        self._source = source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._source.receive_into(buffer)


def connect(address: Address, url: Url, checkpoint: Callable[[], None]) -> socket.socket:
    """Connect to `address`, and for https check the certificate against the URL's host. Raises OSError."""
    deadline = Deadline(CONNECT_SECONDS, checkpoint)
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    with ExitStack() as on_failure:
        connected = on_failure.enter_context(socket.socket(family))
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connected.setblocking(False)
        with suppress(BlockingIOError):
            connected.connect((str(address), url.port))
        deadline.wait_for(functools.partial(_finish_connecting, connected))
        if url.secure:
            connected = on_failure.enter_context(
                _tls().wrap_socket(
                    connected, server_hostname=url.host.removesuffix("."), do_handshake_on_connect=False
                )
            )
            deadline.wait_for(functools.partial(_shake_hands, connected))
        on_failure.pop_all()
        return connected


def _finish_connecting(connecting: socket.socket, timeout: float) -> None:
    with selectors.DefaultSelector() as selector:
        selector.register(connecting, selectors.EVENT_WRITE)
        if not selector.select(timeout):
            raise TimeoutError(errno.ETIMEDOUT, "Connection timed out")
    if code := connecting.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
        raise ConnectionError(code, os.strerror(code))


def _shake_hands(secure: ssl.SSLSocket, timeout: float) -> None:
    secure.settimeout(timeout)
    secure.do_handshake()


@functools.cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
