"""Asks an endpoint for moves: one request at a time, and patiently while it is down."""

import time
import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from eights.arena.contract import Answer, Request
from eights.arena.endpoints.addresses import AddressGuard
from eights.arena.endpoints.batches import BatchPlayer, Checkpoint
from eights.arena.endpoints.connection import Connection, EndpointDown, RequestFailed
from eights.arena.endpoints.protocol import MAX_REQUEST_BYTES, Endpoint, read_reply
from eights.arena.endpoints.signing import new_message_id, signature_headers
from eights.arena.players import Sitting
from eights.arena.records import Cause

PATIENCE_SECONDS = 60.0

_HEADERS = {"Content-Type": "application/json", "Accept": "application/json", "User-Agent": "eights"}
_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 2.0
_CHECKPOINT_SECONDS = 0.5


class HttpBot:
    """A bot behind a URL. Its players share one connection, so use it from one thread.

    `endpoint` is read now and after every failed request, since its owner may move it. `gate` is entered
    around each request, and left while waiting to try again; while it waits, it calls the checkpoint that it
    is given. One outage is waited out for `patience` seconds in all, however many requests it fails. An
    endpoint that is `presumed_dead` is tried, but not waited for until it has been seen up.
    """

    def __init__(
        self,
        endpoint: Callable[[], Endpoint],
        guard: AddressGuard,
        gate: Callable[[Checkpoint], AbstractContextManager[object]] = nullcontext,
        *,
        patience: float = PATIENCE_SECONDS,
        presumed_dead: bool = False,
    ) -> None:
        self._read_endpoint = endpoint
        self._gate = gate
        self._patience = patience
        self._presumed_dead = presumed_dead
        self._down_since: float | None = None
        self.was_up = False
        self.last_seconds = 0.0
        self.max_request_bytes = MAX_REQUEST_BYTES
        self._connection = Connection(guard)
        self.endpoint = endpoint()
        weakref.finalize(self, self._connection.close)

    def sit(self, sitting: Sitting) -> BatchPlayer:
        return BatchPlayer(self, sitting)

    @property
    def batch_size(self) -> int:
        return self.endpoint.batch_size

    @property
    def down_seconds(self) -> float | None:
        """How long the present outage has been seen to last. None if the last request found it up."""
        return None if self._down_since is None else time.monotonic() - self._down_since

    def close(self) -> None:
        """Hang up now, rather than when the bot is collected."""
        self._connection.close()

    def request(self, request: Request, checkpoint: Checkpoint) -> Answer:
        """Raises RequestFailed. Only a whole request waits out an outage, which new code may follow."""
        message_id, body, limit_ms = new_message_id(), request.body, request.limit_ms
        pause = _FIRST_PAUSE
        followed = False
        while True:
            checkpoint()
            try:
                with self._gate(checkpoint):
                    reply = self._connection.post(
                        self.endpoint.url, self._headers(message_id, body), body, limit_ms, checkpoint
                    )
                self.last_seconds = reply.seconds
                answer = read_reply(reply, request.turn_count, self.endpoint)
            except EndpointDown as down:
                if not request.is_whole:
                    raise
                self._wait(min(max(pause, down.retry_after), self._patience_left(down)), checkpoint)
                pause = min(pause * 2, _LONGEST_PAUSE)
            except RequestFailed:
                self._see_it_up()
                # Only once, or an owner who keeps moving the endpoint could hold the game for ever.
                if followed or not self._has_moved():
                    raise
                followed = True
            else:
                self._see_it_up()
                return answer

    def _wait(self, seconds: float, checkpoint: Checkpoint) -> None:
        """Sleep, but no longer once the endpoint has moved."""
        while seconds > 0:
            _sleep(min(seconds, _LONGEST_PAUSE), checkpoint)
            seconds = 0 if self._has_moved() else seconds - _LONGEST_PAUSE

    def _see_it_up(self) -> None:
        self.was_up, self._presumed_dead, self._down_since = True, False, None

    def _headers(self, message_id: str, body: bytes) -> dict[str, str]:
        secret = self.endpoint.secret
        return _HEADERS | signature_headers(secret, message_id, body) if secret else _HEADERS

    def _patience_left(self, down: EndpointDown) -> float:
        now = time.monotonic()
        if self._down_since is None:
            self._down_since = now
        left = self._down_since + self._patience - now
        if left <= 0 or self._presumed_dead:
            self.endpoint = self._read_endpoint()
            how_long = "has been down for minutes" if left > 0 else f"was down for {self._patience:g} s"
            raise RequestFailed(Cause.UNREACHABLE, f"The endpoint {how_long}: {down.message}.") from None
        return left

    def _has_moved(self) -> bool:
        before, self.endpoint = self.endpoint, self._read_endpoint()
        return self.endpoint != before


def _sleep(seconds: float, checkpoint: Checkpoint) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        time.sleep(min(left, _CHECKPOINT_SECONDS))
        checkpoint()
