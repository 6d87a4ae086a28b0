"""Notices work that waits and does not move.

A queue is stalled when it has had work for a while, with no job running and no slot coming to look. Work
that slots look at and leave, such as a disabled player's, is not a stall, whatever their reason is.
"""

from contextlib import suppress
from typing import cast

from redis import RedisError

from eights.kinds import QUEUES, Queue
from eights_service.operations.context import Context
from eights_service.store import health, queues

STALL_SECONDS = 30

# A mark's age is read from the life that it has left, so that machines' clocks need not agree.
_MARK_SECONDS = 10 * 365 * 24 * 3600


def _unattended_queues(ctx: Context) -> set[Queue]:
    """Those that have work and no job running, at this moment."""
    with ctx.db.connection() as conn:
        return set(queues.with_work(conn)) - health.busy_queues(conn)


def watch(ctx: Context) -> bool:
    """Look at the queues now, and say whether any has been unattended for STALL_SECONDS.

    Every sweeper does so often. False while Redis is away.
    """
    unattended = _unattended_queues(ctx)
    with suppress(RedisError), ctx.redis.pipeline() as batch:
        for queue in QUEUES:
            if queue in unattended:
                batch.set(_mark(queue), 1, nx=True, ex=_MARK_SECONDS)
            else:
                batch.delete(_mark(queue))
            batch.ttl(_mark(queue))
        lives = cast(list[int], batch.execute()[1::2])
        return any(0 <= life <= _MARK_SECONDS - STALL_SECONDS for life in lives)
    return False


def note_visit(ctx: Context, queue: Queue) -> None:
    """A slot has been woken, and has done all that it could in this queue. Never raises."""
    with suppress(RedisError):
        ctx.redis.delete(_mark(queue))


def _mark(queue: str) -> str:
    return f"eights:unattended:{queue}"
