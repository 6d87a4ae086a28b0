"""Seats a bot that dials in: its requests wait in the relay for its polls."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from redis import RedisError

from eights.arena import contract
from eights.arena.endpoints.batches import BatchPlayer
from eights.arena.endpoints.connection import RequestFailed
from eights.arena.endpoints.player import PATIENCE_SECONDS
from eights.arena.players import Bot, Player, Sitting
from eights.arena.records import Cause
from eights_service.operations.context import Context
from eights_service.operations.dialling import presence
from eights_service.operations.dialling.relay import WAIT_SECONDS, Answer, Progress, Relay
from eights_service.operations.dialling.seats import Seat, seat_of
from eights_service.operations.jobs import outages
from eights_service.store.admissions import UncheckedVersion
from eights_service.store.errors import TransientDatabaseError
from eights_service.store.pieces import Seated
from eights_workers.leases import Abandoned

# It travels as an answer to a poll, which no stock server or proxy holds to a small size.
_MAX_REQUEST_BYTES = 1_000_000
_ERROR_CHARACTERS = 1000


@contextmanager
def dialled_in(ctx: Context, version: Seated | UncheckedVersion) -> Iterator[Bot]:
    """The bot, for the length of one job."""
    dead = outages.is_dead(ctx, version.bot_id, "")
    bot = DialledInBot(ctx, seat_of(ctx, version), 0 if dead else PATIENCE_SECONDS)
    yield bot
    outages.note(ctx, version.bot_id, "", was_up=bot.was_up, down_seconds=bot.down_seconds)


class DialledInBot:
    """While it is not connected it is an endpoint that is down, and is waited for for `patience` seconds.

    Time in which Redis or the API is away is not held against it.
    """

    def __init__(self, ctx: Context, seat: Seat, patience: float) -> None:
        self._ctx = ctx
        self._seat = seat
        self._patience = patience
        self._relay = Relay(ctx.redis, seat.bot_id)
        self._down_since: float | None = None
        self.was_up = False
        self.last_seconds = 0.0
        self.batch_size = seat.batch_size
        self.max_request_bytes = _MAX_REQUEST_BYTES

    def sit(self, sitting: Sitting) -> Player:
        return BatchPlayer(self, sitting)

    @property
    def down_seconds(self) -> float | None:
        return None if self._down_since is None else time.monotonic() - self._down_since

    def request(self, request: contract.Request, checkpoint: Callable[[], None]) -> contract.Answer:
        """Raises RequestFailed.

        One overrun may be a closed lid or a lost connection, so the request is offered again. It is a timeout
        when a poll that began after that one overruns too: polls from before it may have died unnoticed.
        """
        first_overrun: Progress | None = None
        limit_ms = request.limit_ms
        while True:
            try:
                outcome = self._offer(request.body, limit_ms, checkpoint)
            except (RedisError, TransientDatabaseError):
                first_overrun = self._down_since = None
                time.sleep(WAIT_SECONDS)
                continue
            if isinstance(outcome, Answer):
                self._see_it_up()
                return _checked(outcome, request.turn_count)
            if outcome.state == "overrun":
                if first_overrun and outcome.poll_began_at > first_overrun.handed_at:
                    self._see_it_up()
                    self.last_seconds = limit_ms / 1000
                    message = f"The answer did not arrive within {limit_ms:,} ms, at two tries."
                    raise RequestFailed(Cause.TIMEOUT, message)
                first_overrun = first_overrun or outcome

    def _offer(self, body: bytes, limit_ms: int, checkpoint: Callable[[], None]) -> Answer | Progress:
        """Offer it once, and wait until it is answered, overrun or lost."""
        checkpoint()
        about: dict[str, object] = {"version": self._seat.version, "tournament": self._seat.tournament_id}
        request_id = self._relay.offer(body, limit_ms, about)
        try:
            while not (answered := self._relay.wait_for_answer(request_id)):
                checkpoint()
                progress = self._relay.check(request_id)
                if progress.state == "handed":
                    presence.note_connected(self._ctx, self._seat.bot_id)
                elif progress.state == "waiting":
                    self._bear_absence()
                else:
                    return progress
        except BaseException:
            with suppress(RedisError):
                self._relay.withdraw(request_id)
            raise
        answer, self.last_seconds = answered
        return answer

    def _bear_absence(self) -> None:
        """Raises once the bot has been away for too long. A connected one is busy with other requests."""
        if presence.is_connected(self._ctx, self._seat.bot_id):
            self._down_since = None
        elif self._seat.waits_for_bot:
            raise Abandoned("a bot is not connected, and this job waits for it")
        elif not presence.api_is_up(self._ctx):
            self._down_since = None
        else:
            self._down_since = self._down_since or time.monotonic()
            if time.monotonic() - self._down_since >= self._patience:
                how_long = f"for {self._patience:g} s" if self._patience else "for minutes"
                raise RequestFailed(
                    Cause.UNREACHABLE, f"The bot was not connected {how_long}: nobody polled."
                )

    def _see_it_up(self) -> None:
        self.was_up, self._down_since = True, None
        self._patience = self._patience or PATIENCE_SECONDS


def _checked(answer: Answer, turns: int) -> contract.Answer:
    if answer.moves is None:
        raise RequestFailed(Cause.EXCEPTION, (answer.error or "It gave no reason.")[-_ERROR_CHARACTERS:])
    try:
        return contract.answer_in({"moves": answer.moves, "turn_fields": answer.turn_fields}, turns)
    except ValueError as error:
        raise RequestFailed(Cause.BAD_REPLY, str(error)) from None
