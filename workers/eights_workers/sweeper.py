"""The process that beats a worker's heart and sweeps."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from eights_service.operations.context import Context
from eights_service.operations.jobs import stalls, sweeping
from eights_service.store.database import DatabaseConflict, DatabaseFull, TransientDatabaseError
from eights_service.store.workers import Worker
from eights_workers.leases import StopOrder
from eights_workers.webhooks import WebhookSender

_BEATS_PER_LEASE = 5
_SWEEPS_PER_TIDY = 5
_LISTEN_SECONDS = 0.25
_WATCH_SECONDS = 2.0
_UNREGISTER_SECONDS = 3.0
_TROUBLES: dict[type, str] = {
    DatabaseFull: "Postgres has no room, or is read-only",
    DatabaseConflict: "a sweep lost a deadlock",
}

log = logging.getLogger(__name__)


def sweep_until_stopped(ctx: Context, worker: Worker, stop: StopOrder) -> None:
    """Each duty has a thread: a sweep may wait for a frozen worker's lock, which the heartbeat breaks."""
    seconds = ctx.settings.sweep_seconds
    _start("sweeper", _repeat, lambda: sweeping.sweep(ctx), seconds, stop)
    _start("chores", _repeat, lambda: sweeping.tidy(ctx), seconds * _SWEEPS_PER_TIDY, stop)
    _start("webhooks", _repeat, WebhookSender(ctx).send_due, seconds, stop)
    _start("stalls", _repeat, lambda: stalls.watch(ctx), _WATCH_SECONDS, stop)
    heartbeat = _start("heartbeat", _beat_until_stopped, ctx, worker, stop)
    while not stop.given:
        time.sleep(_LISTEN_SECONDS)
    heartbeat.join(_UNREGISTER_SECONDS)


def _start(name: str, duty: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=duty, args=arguments, name=name, daemon=True)
    thread.start()
    return thread


def _beat_until_stopped(ctx: Context, worker: Worker, stop: StopOrder) -> None:
    _repeat(lambda: sweeping.beat(ctx, worker), ctx.settings.lease_seconds / _BEATS_PER_LEASE, stop)
    with suppress(TransientDatabaseError):
        sweeping.unregister(ctx, worker)


def _repeat(step: Callable[[], object], seconds: float, stop: StopOrder) -> None:
    last_trouble = None
    while not stop.given:
        again_at = time.monotonic() + seconds
        try:
            step()
            last_trouble = None
        except TransientDatabaseError as error:
            trouble = _TROUBLES.get(type(error), "Postgres is away")
            if trouble != last_trouble:
                log.warning(trouble)
            last_trouble = trouble
        except Exception:
            log.exception("a sweep failed")
        while not stop.given and (left := again_at - time.monotonic()) > 0:
            time.sleep(min(left, _LISTEN_SECONDS))
