"""One kept-alive connection to an endpoint, and what can go wrong with a request over it.

`http.client` does the HTTP: it logs nothing, follows no redirect and reads no proxy setting.
"""

import errno
import http.client
import socket
import ssl
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

from eights._retrying import retry_after_seconds
from eights.arena.endpoints.addresses import AddressGuard, AddressRefused, Url, parse_url
from eights.arena.endpoints.sockets import Abandoned, Deadline, ReplyTooLarge, TimedSocket, connect
from eights.arena.records import Cause

MAX_REPLY_BYTES = 256 * 1024
"""Headers and body together. The longest honest reply is about 4 KB."""

_ERROR_PAGE_BYTES = 128 * 1024
_MAX_ADDRESSES = 4
_WRONG_NAME = (62, 64)  # OpenSSL's codes for the two messages that Python writes the host into
_OUR_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOBUFS)


class RequestFailed(Exception):
    """A request that gave no moves, through the endpoint's fault. `message` never names the URL."""

    def __init__(self, cause: Cause, message: str, answer: str | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        self.message = message
        self.answer = answer


class EndpointDown(RequestFailed):
    """A failure of the kind that a restart causes, and so worth another try, after `retry_after` seconds."""

    def __init__(self, reason: str, retry_after: float = 0) -> None:
        super().__init__(Cause.UNREACHABLE, reason)
        self.retry_after = retry_after


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    body: bytes
    """Only its start, unless the status is 200."""
    retry_after: float = 0
    seconds: float = 0
    """From sending the request to the reply's last byte."""


class _FinalResponse(http.client.HTTPResponse):
    """Passes over every interim reply, such as 102 and 103. `http.client` knows only of 100."""

    def begin(self) -> None:
        super().begin()
        while http.client.PROCESSING <= self.status < http.client.OK:
            self.headers = None  # type: ignore[assignment]
            super().begin()


class Connection:
    """Posts to a URL over a socket that is kept until the URL changes or a request fails."""

    def __init__(self, guard: AddressGuard) -> None:
        self._guard = guard
        self._socket: socket.socket | None = None
        self._url = ""
        self._parts: Url | None = None

    def post(
        self,
        url: str,
        headers: Mapping[str, str],
        body: bytes,
        limit_ms: int,
        checkpoint: Callable[[], None],
    ) -> Reply:
        """Give the whole reply within `limit_ms` of sending, or raise RequestFailed.

        Making a connection has a limit of its own. Whatever `checkpoint` raises passes through.
        """
        try:
            parts = self._aim(url)
            if self._socket:
                try:
                    return self._exchange(self._socket, parts, headers, body, limit_ms, checkpoint)
                except EndpointDown:
                    pass  # Servers close idle connections, which says nothing of their health.
            self._socket = self._connect(parts, checkpoint)
            return self._exchange(self._socket, parts, headers, body, limit_ms, checkpoint)
        except AddressRefused as refusal:
            raise RequestFailed(Cause.UNREACHABLE, str(refusal)) from None
        except Abandoned as abandoned:
            raise abandoned.__cause__ or abandoned from None

    def close(self) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None

    def _aim(self, url: str) -> Url:
        if self._parts is None or url != self._url:
            self.close()
            self._parts = parse_url(url)
            self._url = url
        return self._parts

    def _connect(self, url: Url, checkpoint: Callable[[], None]) -> socket.socket:
        try:
            addresses = self._guard.addresses(url.host)
        except OSError:
            raise EndpointDown("its host name did not resolve") from None
        reason = ""
        for address in addresses[:_MAX_ADDRESSES]:
            try:
                return connect(address, url, checkpoint)
            except ssl.SSLEOFError:
                reason = "it closed the connection during the TLS handshake"
            except ssl.SSLError as error:
                raise RequestFailed(Cause.UNREACHABLE, _tls_failure(error)) from None
            except TimeoutError:
                reason = "connection timed out"
            except OSError as error:
                if error.errno in _OUR_SHORTAGES:
                    raise
                reason = (error.strerror or "connection failed").lower()
        raise EndpointDown(reason)

    def _exchange(
        self,
        connected: socket.socket,
        url: Url,
        headers: Mapping[str, str],
        body: bytes,
        limit_ms: int,
        checkpoint: Callable[[], None],
    ) -> Reply:
        client = http.client.HTTPConnection(url.host, url.port)
        client.default_port = 443 if url.secure else 80  # the port that the Host header leaves out
        client.response_class = _FinalResponse
        timed = TimedSocket(connected, Deadline(limit_ms / 1000, checkpoint), MAX_REPLY_BYTES)
        client.sock = cast(socket.socket, timed)
        reusable, sent_at = False, time.monotonic()
        try:
            # A server may send a 413 and hang up before it has read the body.
            with suppress(ConnectionError, ssl.SSLEOFError):
                client.request("POST", url.target, body, headers)
            response = client.getresponse()
            wait = retry_after_seconds(response.getheader("Retry-After"), response.getheader("Date"))
            reply = Reply(response.status, _read_body(response), wait or 0, time.monotonic() - sent_at)
            reusable = not response.will_close and response.status == http.client.OK
        except TimeoutError:
            message = f"The whole reply did not arrive within {limit_ms:,} ms."
            raise RequestFailed(Cause.TIMEOUT, message) from None
        except ReplyTooLarge:
            message = f"The reply is larger than {MAX_REPLY_BYTES // 1024} KB."
            raise RequestFailed(Cause.BAD_REPLY, message) from None
        except (OSError, http.client.IncompleteRead):
            raise EndpointDown("it closed the connection before its reply was complete") from None
        except (http.client.HTTPException, ValueError, OverflowError):
            raise RequestFailed(Cause.BAD_REPLY, "The reply is not valid HTTP.") from None
        finally:
            if not reusable:
                self.close()
        return reply


def _read_body(response: http.client.HTTPResponse) -> bytes:
    if response.status != http.client.OK:
        return response.read(_ERROR_PAGE_BYTES)
    # A plain read() would first allocate whatever length the endpoint claims.
    if (response.length or 0) > MAX_REPLY_BYTES:
        raise ReplyTooLarge
    body = response.read(MAX_REPLY_BYTES)
    if response.length:
        raise http.client.IncompleteRead(body)
    return body


def _tls_failure(error: ssl.SSLError) -> str:
    if not isinstance(error, ssl.SSLCertVerificationError):
        return f"The TLS handshake failed ({error.reason}). Should the URL start with http://?"
    reason = "it is for another host" if error.verify_code in _WRONG_NAME else error.verify_message
    return f"The endpoint's TLS certificate was refused: {reason}."
