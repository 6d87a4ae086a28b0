"""A worker's memory budget, which all its processes keep to between them.

Memory is counted in uploads, each at the most that its sandbox allows.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

import psutil

from eights.arena.uploads import MEGABYTE, process_memory, table_memory
from eights.kinds import Queue
from eights_service.config.settings import Settings
from eights_service.store import jobs, reservations
from eights_service.store.database import Connection
from eights_service.store.jobs import Job
from eights_service.store.queues import Contender
from eights_service.store.workers import Worker

TURN_SECONDS = 30
"""How long a job may keep out an owner who has no memory at all. It doubles with each attempt."""

_PLAYERS_PIECES = 1 / 2
_PLAYERS_ADMISSIONS = 1 / 4
_LEFT_BY_BLOCKS = 2
_SMALLEST_BLOCK = 3
_MOST_FOR_IDLE_PROCESSES = 1024 * MEGABYTE
_RESERVED_SWEEPS = 3
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def budget(settings: Settings, slots: int) -> int:
    """In bytes. By default no slot has to wait for memory while it plays two uploads against each other."""
    if settings.worker_memory_mb:
        return settings.worker_memory_mb * MEGABYTE
    return max(_machine_memory() // 2, table_memory(2 * slots + 1, settings.limits.max_log_bytes))


def for_idle_processes(settings: Settings, slots: int) -> int:
    """The bytes in which each play slot may keep stopped processes for their next table.

    They come out of half of what the budget has beyond its slots' usual need.
    """
    spare = budget(settings, slots) - table_memory(2 * slots + 2, settings.limits.max_log_bytes)
    return max(0, min(_MOST_FOR_IDLE_PROCESSES, spare // 2 // max(slots, 1)))


@cache
def _machine_memory() -> int:
    sizes = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(Path(path).read_text(encoding="ascii")))
    return int(min(sizes))


class Room:
    """A worker's memory, for the length of one claim. Ask first about the job that most deserves it."""

    def __init__(self, conn: Connection, settings: Settings, worker: Worker, queue: Queue) -> None:
        self._conn = conn
        self._worker = worker.name
        self._slots = max(worker.slots, 1)
        self._queue = queue
        self._reserve_seconds = _RESERVED_SWEEPS * settings.sweep_seconds
        for_jobs = budget(settings, worker.slots) - worker.slots * for_idle_processes(settings, worker.slots)
        self._size = max(1, for_jobs // process_memory(settings.limits.max_log_bytes))
        self._promised = False
        self.has_refused = False

    def admits(self, contender: Contender, uploads: int, entrant_ids: Collection[int] = ()) -> bool:
        """Whether such a job may start now. One that is bigger than the budget may, once it would be alone.

        If room can be made for it, that is begun, and no later job is given any.
        """
        if not uploads:
            return True
        fits = (
            not self._promised
            and self._is_within_share(contender, uploads)
            and self._find_room(contender.owner_id, min(uploads, self._size), entrant_ids)
        )
        self.has_refused |= not fits
        return fits

    def for_block(self, contender: Contender) -> int:
        """The uploads that a slot's block may have: no more than is free, nor than each slot could have.

        Blocks leave room for another's table, unless they are so small that it has only a moment to wait.
        """
        if self._promised:
            return 0
        share = self._size if contender.is_privileged else int(self._size * _PLAYERS_PIECES)
        counted = [job for job in self._held if contender.is_privileged or job.owner_id == contender.owner_id]
        lasting = sum(job.uploads for job in counted if job.is_long or job.queue != self._queue)
        each = (share - lasting) // self._slots
        each_leaving_room = (min(share, self._size - _LEFT_BY_BLOCKS) - lasting) // self._slots
        reserved = sum(reservations.of_worker(self._conn, self._worker).values())
        return min(
            self._size - reserved - sum(job.uploads for job in self._held),
            share - sum(job.uploads for job in counted),
            max(each_leaving_room, min(each, _SMALLEST_BLOCK)),
        )

    @cached_property
    def _held(self) -> list[Job]:
        reservations.lock_worker(self._conn, self._worker)
        return jobs.with_uploads_on(self._conn, self._worker)

    def _is_within_share(self, contender: Contender, uploads: int) -> bool:
        admissions = contender.tournament_id is None
        own = sum(
            job.uploads
            for job in self._held
            if job.owner_id == contender.owner_id and (job.tournament_id is None) == admissions
        )
        share = _PLAYERS_ADMISSIONS if admissions else _PLAYERS_PIECES
        return contender.is_privileged or not own or own + uploads <= self._size * share

    def _find_room(self, owner_id: int, uploads: int, entrant_ids: Collection[int]) -> bool:
        short = sum(job.uploads for job in self._held) + uploads - self._size
        reserved = reservations.of_worker(self._conn, self._worker)
        for_other_queue = sum(count for queue, count in reserved.items() if queue != self._queue)
        if short + for_other_queue <= 0:
            if self._queue in reserved:
                reservations.remove(self._conn, self._worker)
            return True
        if not for_other_queue:
            self._make_room(owner_id, uploads, entrant_ids, short)
        return False

    def _make_room(self, owner_id: int, uploads: int, entrant_ids: Collection[int], short: int) -> None:
        short -= sum(job.uploads for job in self._held if job.recalled or not job.is_long)
        recalled = []
        for job in _recallable(self._held, owner_id, uploads, entrant_ids):
            if short > 0:
                recalled.append(job.id)
                short -= job.uploads
        if short > 0:
            return
        self._promised = True
        jobs.recall(self._conn, recalled)
        # A slot that ends a job claims the next at once, so the other queue would never leave a gap.
        here = sum(job.uploads for job in self._held if job.queue == self._queue)
        if here < sum(job.uploads for job in self._held) - here:
            reservations.reserve(self._conn, self._worker, self._queue, uploads, self._reserve_seconds)


def _recallable(held: list[Job], owner_id: int, uploads: int, entrant_ids: Collection[int]) -> Iterator[Job]:
    """The long jobs that should give way to a new one, starting with those that lose the least by it."""
    staying = [job for job in held if not job.recalled]
    by_owner = Counter[int]()
    for job in staying:
        by_owner[job.owner_id] += job.uploads
    long = sorted((job for job in staying if job.is_long), key=lambda job: job.seconds)
    seats_nobody_slow = all(set(entrant_ids).isdisjoint(job.entrant_ids) for job in long)
    for place, job in enumerate(long):
        if job.owner_id == owner_id:
            # A slow entrant keeps its oldest job, and so gets to the end.
            is_spare = any(set(job.entrant_ids) & set(older.entrant_ids) for older in long[place + 1 :])
            gives_way = is_spare and seats_nobody_slow
        else:
            had_its_turn = not by_owner[owner_id] and job.seconds / TURN_SECONDS > 2**job.attempt
            gives_way = by_owner[job.owner_id] > by_owner[owner_id] + uploads or had_its_turn
        if gives_way:
            yield job
            by_owner[job.owner_id] -= job.uploads
