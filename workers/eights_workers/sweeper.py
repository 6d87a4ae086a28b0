"""The process that beats a worker's heart and sweeps."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from eights_service.operations.context import Context
from eights_service.operations.jobs import sweeping
from eights_service.store.database import DatabaseConflict, DatabaseFull, TransientDatabaseError
from eights_service.store.workers import Worker
from eights_workers.leases import StopOrder

_BEATS_PER_LEASE = 5
_LISTEN_SECONDS = 0.25
_TROUBLES: dict[type, str] = {
    DatabaseFull: "Postgres has no room, or is read-only",
    DatabaseConflict: "a sweep lost a deadlock",
}

log = logging.getLogger(__name__)


def sweep_until_stopped(ctx: Context, worker: Worker, stop: StopOrder) -> None:
    # A sweep may wait for a frozen worker's lock, and it is the heartbeat that breaks such locks.
    sweeps = (lambda: sweeping.sweep(ctx), ctx.settings.sweep_seconds, stop)
    threading.Thread(target=_repeat, args=sweeps, name="sweeper", daemon=True).start()
    _repeat(lambda: sweeping.beat(ctx, worker), ctx.settings.lease_seconds / _BEATS_PER_LEASE, stop)
    with suppress(TransientDatabaseError):
        sweeping.unregister(ctx, worker)


def _repeat(step: Callable[[], None], seconds: float, stop: StopOrder) -> None:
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
