"""A bot's side of the relay: it hands in an answer, and waits for its next request."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cachetools import TTLCache, cached
from redis import RedisError

from eights.kinds import DIAL_IN
from eights_service.model.errors import Conflict, Unavailable
from eights_service.model.users import User
from eights_service.operations.access import OWN_BOT, require
from eights_service.operations.bots import catalog
from eights_service.operations.context import Context
from eights_service.operations.dialling.presence import note_connected
from eights_service.operations.dialling.relay import Answer, Relay
from eights_service.store import presence


class Poll:
    """One poll by the bot's owner. A retired bot may still poll, to finish its tournaments."""

    def __init__(self, ctx: Context, user: User, name: str, poller: str) -> None:
        self._ctx = ctx
        self._bot_id = _own_bot_id(ctx, user, name)
        self._poller = poller
        self._relay = Relay(ctx.redis, self._bot_id)
        self._answered = False

    def answer(self, request_id: str, answer: Answer) -> bool:
        """False if it is late or repeated, and so ignored."""
        with _refusing_while_redis_is_away():
            self._answered = self._relay.answer(request_id, answer)
        return self._answered

    def next_request(self, seconds: float, still_wanted: Callable[[], bool]) -> bytes | None:
        """The JSON of the next request, if one comes within `seconds` and while it is `still_wanted`."""
        deadline = time.monotonic() + seconds
        began_at = None
        with _refusing_while_redis_is_away():
            while True:
                note_connected(self._ctx, self._bot_id)
                began_at, request = self._relay.take(self._poller, answered=self._answered, began_at=began_at)
                if request or (left := deadline - time.monotonic()) <= 0:
                    return request
                self._relay.wait_for_offer(left)
                if not still_wanted():
                    return None


# A bot at full speed polls hundreds of times a second.
@cached(TTLCache(10_000, ttl=1), key=lambda ctx, user, name: (ctx, user.id, name), lock=threading.Lock())
def _own_bot_id(ctx: Context, user: User, name: str) -> int:
    with ctx.db.connection() as conn:
        bot = catalog.find_managed(conn, user, name, retired_too=True)
        require(user, OWN_BOT, bot)
        if bot.kind != DIAL_IN.name and not presence.ever_dials_in(conn, bot.id):
            raise Conflict(f"'{bot.name}' does not dial in. Submit a version with \"connect\": true first.")
    return bot.id


@contextmanager
def _refusing_while_redis_is_away() -> Iterator[None]:
    try:
        yield
    except RedisError:
        raise Unavailable("Redis is away, and no game is lost by it. Poll again.", retry_after=1) from None
