"""Choosing a slot's next job.

`sharing` says whose turn it is. Inside a tournament the least advanced match goes next, or in a ladder that
of the least served authors. Entrants that are not yet playing come before those that are, so a slow entrant
has one slot while there is anything else to play.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from eights.arena.records import Clock
from eights.kinds import KINDS, Queue
from eights_service.config.settings import Settings
from eights_service.operations.context import Context
from eights_service.operations.jobs import pacing, sharing
from eights_service.operations.jobs.blocks import count_uploads
from eights_service.operations.jobs.companions import add_companions, may_have_companions
from eights_service.operations.jobs.memory import Room
from eights_service.operations.jobs.piece import Piece, assemble
from eights_service.operations.jobs.practice import Practice
from eights_service.operations.jobs.sharing import HttpShares, SlotState
from eights_service.operations.practice.playing import versions_in
from eights_service.store import (
    admissions,
    jobs,
    ladder_matches,
    matches,
    pieces,
    practice,
    queues,
    tournaments,
)
from eights_service.store.admissions import UncheckedVersion
from eights_service.store.database import Connection
from eights_service.store.jobs import Job, NewJob
from eights_service.store.matches import Match
from eights_service.store.pieces import Seated
from eights_service.store.queues import Contender
from eights_service.store.tournaments import Tournament
from eights_service.store.workers import Worker

_UPLOAD_KINDS = [kind.name for kind in KINDS.values() if kind.is_upload]


@dataclass(frozen=True, slots=True)
class Check:
    """The admission of a version, leased."""

    job: Job
    version: UncheckedVersion


Claimed = Piece | Check | Practice


def claim(ctx: Context, worker: Worker, queue: Queue, slot: SlotState | None = None) -> Claimed | None:
    """Leases the next job to the worker, or returns None if there is none that it may take now."""
    slot = slot or SlotState()
    with ctx.db.connection() as conn:
        # A busy slot asks often, and slowly beside its job, so it should seldom hold the queue's lock.
        if slot.foreground and not sharing.in_fair_order(
            queues.contenders(conn, queue), jobs.leased(conn, queue), slot
        ):
            return None
        with conn.transaction():
            jobs.lock_queue(conn, queue)
            return _Claim(conn, ctx.settings, worker, queue, slot).make()


class _Claim:
    def __init__(
        self, conn: Connection, settings: Settings, worker: Worker, queue: Queue, slot: SlotState
    ) -> None:
        self._conn = conn
        self._worker = worker
        self._queue = queue
        self._slot = slot
        self._seconds = settings.lease_seconds
        self._room = Room(conn, settings, worker, queue)
        self._cannot_run = [kind.name for kind in KINDS.values() if kind.needs & worker.lacks]
        known = jobs.of_queue(conn, queue)
        self._leased = [job for job in known if job.lease]
        self._slots_at_work = max(worker.slots, len(self._leased) + 1)
        self._waiting = [job for job in known if not job.lease and job.free]
        self._http = self._http_shares() if queue == "http" else None
        self._full_bots = self._http.full_bots() if self._http else set()
        self._tried_matches: set[int] = set()
        self._no_companions: set[int] = set()

    def make(self) -> Claimed | None:
        contenders = queues.contenders(self._conn, self._queue)
        for contender in sharing.in_fair_order(contenders, self._leased, self._slot):
            if self._http:
                has_place, full_authors = (
                    self._http.has_slot_for(contender),
                    self._http.full_authors(contender),
                )
            else:
                full_authors = sharing.authors_out_of_places(contender, self._slot.stragglers)
                has_place = contender.owner_id not in full_authors
            if not has_place:
                continue
            claimed: Claimed | None
            if contender.tournament_id:
                claimed = self._piece(contender, contender.tournament_id, full_authors)
            elif contender.owner_id == practice.OWNER_ID:
                claimed = self._practice(contender)
            else:
                claimed = self._check(contender)
            if claimed:
                return claimed
        return None

    def _http_shares(self) -> HttpShares:
        mine = [job for job in self._leased if job.worker == self._worker.name]
        limits = pieces.endpoint_limits(self._conn, {bot for job in self._leased for bot in job.endpoint_ids})
        return HttpShares(self._worker.http_slots, self._leased, mine, self._slot.idlers, limits)

    def _check(self, contender: Contender) -> Check | None:
        kinds = [
            name for name, kind in KINDS.items() if kind.queue == self._queue and name not in self._cannot_run
        ]
        version = admissions.next_unchecked(self._conn, contender.owner_id, kinds, self._full_bots)
        if not version or not self._room.admits(contender, count_uploads([version])):
            return None
        if waiting := next((job for job in self._waiting if job.version_id == version.version_id), None):
            job = self._lease_again(waiting)
        else:
            job = self._add(contender, [version], version_id=version.version_id)
        return Check(job, version) if job else None

    def _practice(self, contender: Contender) -> Practice | None:
        if not (
            game := practice.lock_next_unclaimed(self._conn, self._queue, self._cannot_run, self._full_bots)
        ):
            return None
        versions = versions_in(self._conn, game)
        thinkers = [versions[each] for each in game.thinker_ids]
        if not self._room.admits(contender, count_uploads(thinkers)):
            return None
        waiting = next((job for job in self._waiting if job.practice_id == game.id), None)
        job = self._lease_again(waiting) if waiting else self._add(contender, thinkers, practice_id=game.id)
        return Practice(job, game, versions) if job else None

    def _piece(self, contender: Contender, tournament_id: str, full_authors: set[int]) -> Piece | None:
        absent = contender.waits_for_absent and self._queue == "http"
        barred = self._barred_entrants(tournament_id, full_authors, absent=absent)
        playing = [job for job in self._leased if job.tournament_id == tournament_id]
        busy = {entrant for job in playing for entrant in job.entrant_ids}
        lingering = {entrant for job in playing if job.is_long for entrant in job.entrant_ids}
        self._no_companions = barred | lingering
        piece = self._old_piece(contender, barred | lingering) or self._new_piece(contender, barred | busy)
        if not piece and not busy <= barred:
            piece = self._old_piece(contender, barred) or self._new_piece(contender, barred)
        if not piece and self._room.has_refused:
            uploads = pieces.entrants_with(self._conn, tournament_id, kinds=_UPLOAD_KINDS)
            piece = self._new_piece(contender, barred | uploads)
        return piece

    def _barred_entrants(self, tournament_id: str, full_authors: set[int], *, absent: bool) -> set[int]:
        """Those that this slot may not seat now. A slot takes one long piece of a tournament at a time."""
        barred = {
            held.entrant_id
            for held in self._slot.stragglers
            if held.entrant_id and held.job.tournament_id == tournament_id
        }
        if barred or full_authors or absent or self._full_bots or self._cannot_run:
            barred |= pieces.entrants_with(
                self._conn,
                tournament_id,
                endpoint_ids=self._full_bots,
                kinds=self._cannot_run,
                author_ids=full_authors,
                absent=absent,
                slower_than=pacing.PIECE_SECONDS if barred else None,
            )
        return barred

    def _old_piece(self, contender: Contender, barred: set[int]) -> Piece | None:
        """One that was claimed before, and came to nothing."""
        for waiting in self._waiting:
            if (
                waiting.tournament_id == contender.tournament_id
                and waiting.match_id
                and barred.isdisjoint(waiting.entrant_ids)
                and self._room.admits(contender, waiting.uploads, waiting.entrant_ids)
                and (found := self._look_up(waiting.match_id))
                and (job := self._lease_again(waiting))
            ):
                return assemble(self._conn, job, *found)
        return None

    def _new_piece(self, contender: Contender, barred: set[int]) -> Piece | None:
        match_id = self._next_match_id(contender, barred)
        if match_id is None or match_id in self._tried_matches:
            return None
        self._tried_matches.add(match_id)
        if not (found := self._look_up(match_id)):
            return None
        match, table, tournament = found
        if not self._room.admits(contender, count_uploads(table), match.entrant_ids):
            return None
        deals = self._next_deals(contender, match, table, tournament.clock)
        if not deals or not pieces.cut(self._conn, match.id, deals):
            return None
        job = self._add(contender, table, match=match, deals=deals)
        return self._with_companions(contender, assemble(self._conn, job, *found)) if job else None

    def _with_companions(self, contender: Contender, piece: Piece) -> Piece:
        if not may_have_companions(piece, self._no_companions):
            return piece
        games_left = contender.games_total - contender.games_done
        seconds = pacing.seconds_for_block(piece.table, games_left=games_left, slots=self._slots_at_work)
        uploads = self._room.for_block(contender)
        return add_companions(self._conn, piece, self._no_companions, uploads=uploads, seconds=seconds)

    def _next_match_id(self, contender: Contender, barred: set[int]) -> int | None:
        assert contender.tournament_id
        if not contender.is_ladder:
            return pieces.next_match_id(self._conn, contender.tournament_id, self._queue, barred)
        candidates = ladder_matches.candidates(self._conn, contender.tournament_id, self._queue, barred)
        authorships = ladder_matches.authorships(self._conn, contender.tournament_id) if candidates else {}
        return sharing.least_served_match(candidates, authorships, self._slot)

    def _look_up(self, match_id: int) -> tuple[Match, list[Seated], Tournament] | None:
        """None if it was deleted a moment ago."""
        match = matches.get(self._conn, match_id)
        if not match or not (tournament := tournaments.get(self._conn, match.tournament_id)):
            return None
        table = pieces.seated(self._conn, match.entrant_ids)
        return (match, table, tournament) if len(table) == len(match.entrant_ids) else None

    def _next_deals(self, contender: Contender, match: Match, table: list[Seated], clock: Clock) -> range:
        count = pacing.deals_for(
            table,
            clock,
            games_left=contender.games_total - contender.games_done,
            slots=self._slots_at_work,
        )
        return pacing.next_piece(range(match.deals_cut, match.deals_total), count, len(table))

    def _add(
        self,
        contender: Contender,
        versions: Sequence[Seated | UncheckedVersion],
        *,
        version_id: int | None = None,
        practice_id: str | None = None,
        match: Match | None = None,
        deals: range = range(0),
    ) -> Job | None:
        new = NewJob(
            self._queue,
            contender.owner_id,
            endpoint_ids=[version.bot_id for version in versions if KINDS[version.kind].is_remote],
            uploads=count_uploads(versions),
            version_id=version_id,
            practice_id=practice_id,
            match=match,
            deals=deals,
        )
        return jobs.add(self._conn, new, self._worker.name, self._seconds)

    def _lease_again(self, job: Job) -> Job | None:
        return jobs.lease_again(self._conn, job.id, self._worker.name, self._seconds)
