"""How long each endpoint has been down, so that a dead one isn't waited for anew in every piece.

It is kept in Redis: forgetting it costs only more waiting.
"""

import hashlib
from contextlib import suppress

from redis import RedisError

from eights_service.operations.context import Context

DEAD_AFTER_SECONDS = 300
"""Long, since from then on the bot loses its games as fast as they can be dealt."""

# Longer than a piece waits, so that the pieces of one outage keep its record alive between them.
_REMEMBERED_SECONDS = 120


def is_dead(ctx: Context, bot_id: int, url: str) -> bool:
    with suppress(RedisError):
        if since := ctx.redis.get(_key(bot_id, url)):
            return _now(ctx) - float(since) >= DEAD_AFTER_SECONDS
    return False


def note(ctx: Context, bot_id: int, url: str, *, was_up: bool, down_seconds: float | None) -> None:
    """Takes what a job saw: whether the endpoint was ever up, and for how long it was down at the end."""
    key = _key(bot_id, url)
    with suppress(RedisError):
        if was_up:
            ctx.redis.delete(key)
        if down_seconds is not None:
            since = _now(ctx) - down_seconds
            together = ctx.redis.pipeline()
            together.set(key, since, nx=True)
            together.expire(key, _REMEMBERED_SECONDS)
            together.execute()


def _now(ctx: Context) -> float:
    """By one clock for all workers."""
    seconds, _ = ctx.redis.time()
    return float(seconds)


def _key(bot_id: int, url: str) -> str:
    return f"eights:outage:{bot_id}:{hashlib.sha256(url.encode()).hexdigest()[:8]}"
