"""Renews the leases of one process, and tells each job when to stop."""

import ctypes
import logging
import multiprocessing
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from eights_service.operations.context import Context
from eights_service.operations.jobs import leases
from eights_service.store.database import TransientDatabaseError
from eights_service.store.jobs import Job

DRAIN_SECONDS = 5.0
"""How long a job may go on after its worker is told to stop."""

_RENEW_SECONDS = 1.0
_TICK_SECONDS = 0.2
_FROZEN_SECONDS = 0.8

log = logging.getLogger(__name__)


class Abandoned(Exception):
    """The job is to be dropped where it stands, and given back."""


class Spoiled(Abandoned):
    """The same, since this process stood still while bots' clocks ran on."""


class StopOrder:
    """The order to stop, shared by all of a worker's processes. It has no lock for a killed one to keep."""

    def __init__(self) -> None:
        self._deadline = multiprocessing.RawValue(ctypes.c_double, 0.0)

    def give(self) -> None:
        if not self.given:
            self._deadline.value = time.monotonic() + DRAIN_SECONDS

    @property
    def given(self) -> bool:
        return bool(self._deadline.value)

    @property
    def overdue(self) -> bool:
        return bool(0 < self._deadline.value < time.monotonic())


class Lease:
    """The lease of one job, or those of a block, as their holder knows them."""

    def __init__(self, held: Sequence[Job], seconds: float, claimed_at: float, stop: StopOrder) -> None:
        self.queue, self.attempt = held[0].queue, held[0].attempt
        self.held = list(held)
        self.renewed_at = claimed_at
        self.lost = False
        self.on_letting_go: Callable[[], None] = lambda: None
        """Is called when some of a block's jobs have left `held`, and the others go on."""
        self.down_ids: Callable[[], Sequence[int]] = list
        """Gives the endpoints that the job is waiting for."""
        self._seconds = seconds
        self._stop = stop
        self._ticked_at = time.monotonic()
        self._was_frozen = False

    def checkpoint(self) -> None:
        """Raises Abandoned if the job should go no further."""
        if self.lost:
            raise Abandoned("its lease is lost, or it is not wanted now")
        if self._stop.overdue:
            raise Abandoned("the worker is stopping")
        # Others may be calling the endpoints by now. Any other job can go on, and let the fence decide.
        if self.queue == "http" and time.monotonic() - self.renewed_at > self._seconds:
            raise Abandoned("its lease could not be renewed")

    def tick(self) -> None:
        self._was_frozen = self.was_frozen
        self._ticked_at = time.monotonic()

    @property
    def was_frozen(self) -> bool:
        """Whether this process has stood still during the job, while bots' clocks ran on."""
        return time.monotonic() - self._ticked_at > _FROZEN_SECONDS or self._was_frozen


class LeaseRenewer:
    """Two threads, which sleep while the process has no job. Make it after any fork."""

    def __init__(self, ctx: Context, stop: StopOrder) -> None:
        self._ctx = ctx
        self._stop = stop
        self._held: set[Lease] = set()
        self._changed = threading.Condition()
        # Renewing may wait for Postgres, which must not be taken for a freeze.
        for loop in (self._renew_for_ever, self._tick_for_ever):
            threading.Thread(target=loop, name="renewer", daemon=True).start()

    @contextmanager
    def renewing(self, held: Sequence[Job]) -> Iterator[Lease]:
        """Keeps a lease that has just been claimed, until the block ends."""
        lease = Lease(held, self._ctx.settings.lease_seconds, time.monotonic(), self._stop)
        with self._changed:
            self._held.add(lease)
            self._changed.notify_all()
        try:
            yield lease
        finally:
            with self._changed:
                self._held.remove(lease)

    def let_go(self, lease: Lease, gone: list[Job]) -> None:
        """Gives back some of a block's jobs at once, whatever its thread is waiting for."""
        with self._changed:
            lease.held = [job for job in lease.held if job not in gone]
            lease.lost |= not lease.held
        lease.on_letting_go()
        for job in gone:
            leases.give_back(self._ctx, job)

    def _renew(self, lease: Lease) -> None:
        held = lease.held
        if not (renewed := leases.renew(self._ctx, held, lease.down_ids())):
            lease.lost = True
        elif len(renewed) < len(held):
            self.let_go(lease, [job for job in held if job not in renewed])

    def _after_a_tick(self) -> list[Lease]:
        with self._changed:
            self._changed.wait_for(lambda: self._held)
        time.sleep(_TICK_SECONDS)
        with self._changed:
            return list(self._held)

    def _tick_for_ever(self) -> None:
        while True:
            for lease in self._after_a_tick():
                lease.tick()

    def _renew_for_ever(self) -> None:
        period = min(_RENEW_SECONDS, self._ctx.settings.lease_seconds / 4)
        while True:
            try:
                for lease in self._after_a_tick():
                    now = time.monotonic()
                    if not lease.lost and now - lease.renewed_at > period:
                        self._renew(lease)
                        lease.renewed_at = now
            except TransientDatabaseError:
                time.sleep(period)
            except Exception:
                log.exception("could not renew a lease")
                time.sleep(period)
