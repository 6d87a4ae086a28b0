"""Choosing a slot's next job, fairly.

Tournaments, and the admissions taken together, share the slots: whichever has the fewest jobs running goes
next. Inside a tournament the least advanced match goes next, and entrants that are not yet playing come
before those that are, so a slow entrant has one slot while there is anything else to play.
"""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from eights.arena.records import Clock
from eights.kinds import KINDS, Queue
from eights_service.operations.context import Context
from eights_service.operations.jobs import pacing
from eights_service.store import admissions, jobs, matches, pieces, tournaments
from eights_service.store.admissions import UncheckedVersion
from eights_service.store.database import Connection
from eights_service.store.jobs import Job, NewJob
from eights_service.store.matches import Match
from eights_service.store.pieces import Running, Seated
from eights_service.store.tournaments import Tournament
from eights_service.store.workers import Worker

# Of one worker's HTTP slots. The rest stay free for whoever comes next, however long the others wait.
_OPEN_TO_ALL = 3 / 4
_MOST_FOR_A_BOT = 1 / 2


@dataclass(frozen=True, slots=True)
class Piece:
    """Some deals of a match, leased, with all that it takes to play them."""

    job: Job
    match: Match
    table: list[Seated]
    tournament: Tournament
    seed: str = field(repr=False)

    @property
    def slow(self) -> bool:
        return any(pacing.is_slow(entrant, len(self.table)) for entrant in self.table)


@dataclass(frozen=True, slots=True)
class Check:
    """The admission of a version, leased."""

    job: Job
    version: UncheckedVersion


@dataclass(frozen=True, slots=True)
class Straggler:
    """A long piece that a slot still has in hand, and the entrant that makes it long."""

    tournament_id: str
    entrant_id: int


@dataclass(frozen=True, slots=True)
class Idler:
    """A bot that sits in one of the worker's jobs, but is mostly waiting there for a slower one."""

    job_id: int
    bot_id: int


def claim(
    ctx: Context,
    worker: Worker,
    queue: Queue,
    stragglers: Collection[Straggler] = (),
    idlers: Collection[Idler] = (),
) -> Piece | Check | None:
    """Leases the next job to the worker, or returns None if there is none that it may take now."""
    with ctx.db.transaction() as conn:
        jobs.lock_queue(conn, queue)
        return _Claim(conn, worker, queue, stragglers, idlers, ctx.settings.lease_seconds).make()


class _Claim:
    def __init__(
        self,
        conn: Connection,
        worker: Worker,
        queue: Queue,
        stragglers: Collection[Straggler],
        idlers: Collection[Idler],
        seconds: float,
    ) -> None:
        self._conn = conn
        self._worker = worker
        self._queue = queue
        self._stragglers = stragglers
        self._seconds = seconds
        self._cannot_run = [kind.name for kind in KINDS.values() if kind.needs & worker.lacks]
        known = jobs.of_queue(conn, queue)
        self._leased = [job for job in known if job.lease]
        self._waiting = [job for job in known if not job.lease and job.free]
        self._mine = [job for job in self._leased if job.worker == worker.name]
        self._full_bots = self._find_full_bots(idlers) if queue == "http" else set()

    def make(self) -> Piece | Check | None:
        for tournament in self._in_fair_order():
            if claimed := self._piece(tournament) if tournament else self._check():
                return claimed
        return None

    def _in_fair_order(self) -> list[Running | None]:
        """None stands for the admissions, which win a tie, as a tournament with no games yet does."""
        load = Counter(job.tournament_id for job in self._leased)
        order: list[Running | None] = [None, *pieces.running_tournaments(self._conn)]
        order.sort(key=lambda t: (load[t.id], t.games_done > 0, random.random()) if t else (load[None],))
        if self._queue == "play" or len(self._mine) < int(self._worker.http_slots * _OPEN_TO_ALL):
            return order
        served = {job.tournament_id for job in self._mine}
        return [t for t in order if (t.id if t else None) not in served]

    def _find_full_bots(self, idlers: Collection[Idler]) -> set[int]:
        """Endpoints that may sit in no further job here.

        A job has one request open at a time, so an endpoint's jobs are held to its `max_concurrency`. While
        one worker has them all, its gate keeps that limit, and those in which it idles need not count.
        """
        everywhere = Counter(bot for job in self._leased for bot in set(job.endpoint_ids))
        here = Counter(bot for job in self._mine for bot in set(job.endpoint_ids))
        most = max(1, int(self._worker.http_slots * _MOST_FOR_A_BOT))
        mine = {job.id for job in self._mine}
        busy = here - Counter(idler.bot_id for idler in idlers if idler.job_id in mine)
        return {
            bot
            for bot, limit in pieces.concurrency_limits(self._conn, everywhere).items()
            if busy[bot] >= min(limit, most) or here[bot] < everywhere[bot] >= limit
        }

    def _again(self, tournament_id: str | None, barred_entrants: set[int]) -> Job | None:
        for job in self._waiting:
            if (
                job.tournament_id == tournament_id
                and self._worker.lacks.isdisjoint(job.needs)
                and self._full_bots.isdisjoint(job.endpoint_ids)
                and barred_entrants.isdisjoint(job.entrant_ids)
            ):
                return jobs.lease_again(self._conn, job.id, self._worker.name, self._seconds)
        return None

    def _check(self) -> Check | None:
        if (job := self._again(None, set())) and job.version_id:
            return Check(job, admissions.get(self._conn, job.version_id))
        kinds = [
            name for name, kind in KINDS.items() if kind.queue == self._queue and name not in self._cannot_run
        ]
        if not (version := admissions.next_unchecked(self._conn, kinds, self._full_bots)):
            return None
        new = NewJob(self._queue, _endpoint_ids([version]), _needs([version]), version_id=version.version_id)
        return Check(jobs.add(self._conn, new, self._worker.name, self._seconds), version)

    def _piece(self, running: Running) -> Piece | None:
        barred = self._barred_entrants(running.id)
        job = self._again(running.id, barred)
        match_id = job.match_id if job else self._next_match_id(running.id, barred)
        if match_id is None:
            return None
        match = matches.get(self._conn, match_id)
        tournament = tournaments.get(self._conn, running.id)
        if not match or not tournament:
            return None
        table = pieces.seated(self._conn, match.entrant_ids)
        if len(table) < tournament.table_size:  # Deleted a moment ago.
            return None
        if not (job := job or self._cut(running, match, table, tournament.clock)):
            return None
        seed = matches.seed_of(self._conn, match) if match.redeal else tournament.seed
        return Piece(job, match, table, tournament, seed)

    def _barred_entrants(self, tournament_id: str) -> set[int]:
        """Those that this slot may not seat now. A slot takes one long piece of a tournament at a time."""
        barred = {held.entrant_id for held in self._stragglers if held.tournament_id == tournament_id}
        if barred or self._full_bots or self._cannot_run:
            barred |= pieces.entrants_with(
                self._conn,
                tournament_id,
                endpoint_ids=self._full_bots,
                kinds=self._cannot_run,
                slower_than=pacing.PIECE_SECONDS if barred else None,
            )
        return barred

    def _next_match_id(self, tournament_id: str, barred: set[int]) -> int | None:
        busy = {e for job in self._leased if job.tournament_id == tournament_id for e in job.entrant_ids}
        found = pieces.next_match_id(self._conn, tournament_id, self._queue, barred | busy)
        if found is None and not busy <= barred:
            return pieces.next_match_id(self._conn, tournament_id, self._queue, barred)
        return found

    def _cut(self, running: Running, match: Match, table: list[Seated], clock: Clock) -> Job | None:
        count = pacing.deals_for(
            table,
            clock,
            games_left=running.games_total - running.games_done,
            slots=max(self._worker.slots, len(self._leased) + 1),
        )
        deals = range(match.deals_cut, min(match.deals_cut + count, match.deals_total))
        if not deals or not pieces.cut(self._conn, match.id, deals):
            return None
        new = NewJob(
            self._queue,
            endpoint_ids=_endpoint_ids(table),
            needs=_needs(table),
            tournament_id=match.tournament_id,
            match_id=match.id,
            entrant_ids=match.entrant_ids,
            deals=deals,
        )
        return jobs.add(self._conn, new, self._worker.name, self._seconds)


def _endpoint_ids(versions: Sequence[Seated | UncheckedVersion]) -> list[int]:
    return [version.bot_id for version in versions if KINDS[version.kind].is_remote]


def _needs(versions: Sequence[Seated | UncheckedVersion]) -> list[str]:
    return sorted({need for version in versions for need in KINDS[version.kind].needs})
