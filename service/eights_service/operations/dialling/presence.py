"""Whether a bot is connected, and whether it could be."""

import threading
from contextlib import suppress

from cachetools import TTLCache
from redis import RedisError

from eights.kinds import DIAL_IN
from eights_service.operations.context import Context
from eights_service.store import presence
from eights_service.store.errors import TransientDatabaseError

CONNECTED_SECONDS = 8.0
"""How long a bot counts as connected after it was last noted."""
NOTE_EVERY_SECONDS = 2.0

_API_KEY = "eights:api-is-up"

_noted: TTLCache[tuple[str, int], bool] = TTLCache(10_000, NOTE_EVERY_SECONDS)
_lock = threading.Lock()


def note_connected(ctx: Context, bot_id: int) -> None:
    """The bot is polling, or thinking on its clock. Call it as often as you like: it seldom writes."""
    with _lock:
        if (ctx.db.url, bot_id) in _noted:
            return
        _noted[ctx.db.url, bot_id] = True
    with suppress(TransientDatabaseError):
        with ctx.db.connection() as conn:
            arrived = presence.extend(conn, bot_id, CONNECTED_SECONDS)
        if arrived:
            ctx.wake(DIAL_IN.queue)


def is_connected(ctx: Context, bot_id: int) -> bool:
    with ctx.db.connection() as conn:
        return presence.is_connected(conn, bot_id)


def note_api_is_up(ctx: Context) -> None:
    """Each API process says so every NOTE_EVERY_SECONDS. Never raises."""
    with suppress(RedisError):
        ctx.redis.set(_API_KEY, 1, ex=int(CONNECTED_SECONDS))


def api_is_up(ctx: Context) -> bool:
    """While it is not, no bot can be blamed for not polling. Raises RedisError."""
    return bool(ctx.redis.exists(_API_KEY))
