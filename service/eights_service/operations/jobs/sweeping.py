"""What keeps work moving when messages and workers are lost. Any number of workers may do it at once."""

import logging
from contextlib import suppress

from redis import RedisError

from eights.kinds import QUEUES, Queue
from eights_service.operations.context import Context
from eights_service.operations.jobs import leases, waiting
from eights_service.operations.practice import playing
from eights_service.operations.tournaments.following import prune_ladders
from eights_service.operations.tournaments.lifecycle import advance_due
from eights_service.store import admissions, attempts, chores, jobs, queues, reservations, waits, workers
from eights_service.store.workers import Worker

_LEAST_FROZEN_SECONDS = 5.0

log = logging.getLogger(__name__)


def beat(ctx: Context, worker: Worker) -> None:
    """Says that the worker is alive, and clears away those that are not. It waits for no tournament."""
    lease_seconds = ctx.settings.lease_seconds
    with ctx.db.connection() as conn:
        waits.restart_paces_if_no_worker(conn)
        workers.beat(conn, worker, lease_seconds)
        workers.forget_dead(conn)
        if ended := workers.end_frozen_sessions(conn, max(lease_seconds, _LEAST_FROZEN_SECONDS)):
            log.warning("ended the transactions of a frozen worker", extra={"sessions": ended})


def unregister(ctx: Context, worker: Worker) -> None:
    with ctx.db.connection() as conn:
        workers.forget(conn, worker.name)


def sweep(ctx: Context) -> None:
    """Frees lost work, advances the tournaments that are due, wakes slots, and notes what is waited for."""
    leases.take_back_expired(ctx)
    with ctx.db.connection() as conn:
        jobs.remove_unwanted(conn)
        jobs.recall(conn, admissions.jobs_in_the_way(conn, jobs.LONG_SECONDS))
    advance_and_wake(ctx)
    waiting.note_waits(ctx)


def tidy(ctx: Context) -> None:
    """Does the chores that requests have left. It may take minutes, so it has a thread of its own."""
    prune_ladders(ctx)
    playing.delete_old(ctx)
    with ctx.db.connection() as conn:
        attempts.keep_newest(conn)
        reservations.remove_expired(conn)
        chores.reclaim_space_if_asked(conn)


def advance_and_wake(ctx: Context, *, but: Queue | None = None) -> None:
    """Advances the tournaments that are due, and wakes a slot of each queue that has work, `but` one."""
    advance_due(ctx)
    with ctx.db.connection() as conn:
        with_work = queues.with_work(conn)
    for queue in with_work:
        if queue != but:
            wake_if_idle(ctx, queue)


def wake_all(ctx: Context) -> None:
    """A slot of each queue. Each that finds work wakes the next."""
    for queue in QUEUES:
        wake_if_idle(ctx, queue)


def wake_if_idle(ctx: Context, queue: Queue) -> None:
    """Sends a wake-up unless one is already waiting, so that they don't pile up behind busy slots."""
    with suppress(RedisError):
        if not ctx.redis.llen(queue):
            ctx.wake(queue)
