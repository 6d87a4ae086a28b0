"""Carries one job from its claim to its commit."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from eights.arena.admission import admit
from eights.arena.records import Cause, Clock
from eights.arena.uploads import SandboxUnavailable
from eights_service.config.logs import log_context
from eights_service.operations.context import Context
from eights_service.operations.jobs import committing, leases
from eights_service.operations.jobs.claiming import Check, Claimed
from eights_service.operations.jobs.piece import Piece
from eights_service.operations.jobs.practice import Practice, commit_practice
from eights_service.operations.jobs.sharing import Idler, Straggler
from eights_service.store.database import TransientDatabaseError
from eights_service.store.jobs import Job
from eights_workers.bots import BotMaker, log_of
from eights_workers.leases import Abandoned, Lease, LeaseRenewer, Spoiled
from eights_workers.playing import Playing
from eights_workers.practice import think

_COMMIT_TRIES = 60
_COMMIT_PAUSE_SECONDS = 0.5
# A worker that stalls at every attempt must still get to the end.
_MOST_ATTEMPTS_SPOILED = 3
_IDLE_AFTER_SECONDS = 2.0
_IDLE_SHARE = 1 / 4

log = logging.getLogger(__name__)


class Run:
    """One attempt at a claimed job."""

    def __init__(self, ctx: Context, renewer: LeaseRenewer, bots: BotMaker, claimed: Claimed) -> None:
        self.claimed = claimed
        self._ctx = ctx
        self._renewer = renewer
        self._bots = bots
        self._playing = Playing(claimed, bots) if isinstance(claimed, Piece) else None
        self._jobs = [each.job for each in claimed.block] if isinstance(claimed, Piece) else [claimed.job]
        self._lease: Lease | None = None

    def __call__(self) -> None:
        """Does the job, or gives it back. It raises nothing: at worst the lease runs out."""
        with log_context(**leases.ids_of(self.claimed.job)), suppress(TransientDatabaseError):
            try:
                with self._renewer.renewing(self._jobs) as lease:
                    self._lease = lease
                    if isinstance(self.claimed, Piece):
                        self._play(self.claimed, lease)
                    elif isinstance(self.claimed, Check):
                        self._check(self.claimed, lease)
                    else:
                        self._practise(self.claimed, lease)
            except Abandoned as reason:
                log.info("job given back", extra={"reason": str(reason)})
                self._end_each(partial(leases.give_back, frozen=isinstance(reason, Spoiled)))
            except TransientDatabaseError as reason:
                log.warning("job given back", extra={"reason": type(reason).__name__})
                self._end_each(leases.give_back)
            except SandboxUnavailable as reason:
                log.warning("job lost its sandbox", extra={"reason": str(reason)})
                self._end_each(leases.report_crash)
            except Exception as error:
                log.exception("job failed")
                self._end_each(partial(leases.report_error, kind=type(error).__name__))

    def _end_each(self, end: Callable[[Context, Job], object]) -> None:
        for job in self._jobs:
            end(self._ctx, job)

    def keep_only_the_slow(self) -> None:
        """Gives back a block's pieces that seat no slow bot, so that such a bot holds up only its own.

        Its own go on: were they played again, it could stall whenever it was losing. Any thread may call it.
        """
        slow = self._playing.slow_entrants() if self._playing else None
        if slow and self._lease:
            others = [job for job in self._lease.held if slow.isdisjoint(job.entrant_ids)]
            if others:
                self._renewer.let_go(self._lease, others)

    def as_straggler(self) -> Straggler:
        """With the bot that has taken longest so far. Any thread may ask."""
        job = self.claimed.job
        if not self._playing:
            return Straggler(job, None, job.owner_id)
        slowest = self._playing.slowest()
        return Straggler(job, slowest.entrant_id, slowest.author_id or job.owner_id)

    def idlers(self) -> list[Idler]:
        """The bots that have spent most of this piece waiting for another. Any thread may ask."""
        seconds = self._playing.seconds() if self._playing else {}
        longest = max(seconds.values(), default=0)
        if not isinstance(self.claimed, Piece) or longest < _IDLE_AFTER_SECONDS:
            return []
        return [
            Idler(self.claimed.job.id, entrant.bot_id)
            for entrant in self.claimed.table
            if seconds[entrant.entrant_id] < longest * _IDLE_SHARE
        ]

    def _play(self, piece: Piece, lease: Lease) -> None:
        assert self._playing
        began = time.perf_counter()
        with self._bots.idle.lending() as loan:
            played = self._playing.play(lease, loan)
            games = [game for some in played.games.values() for game in some]
            if {fault.cause for game in games for fault in game.faults} & {Cause.TIMEOUT, Cause.UNREACHABLE}:
                _distrust_if_frozen(lease)
            if not _persist(lease, lambda: committing.commit_piece(self._ctx, piece, played)):
                raise Abandoned("its commit was turned away")
            if len(played.games) < len(piece.block):
                loan.end()
        seconds = round(time.perf_counter() - began, 3)
        log.debug("piece stored", extra={"games": len(games), "seconds": seconds})

    def _check(self, check: Check, lease: Lease) -> None:
        usual = Clock()
        clock = Clock(move_time_ms=check.version.move_time_ms or usual.move_time_ms)
        with self._bots.bot(check.version) as bot:
            slow = clock.move_time_ms > usual.move_time_ms
            admission = admit(bot, clock, slow=slow, checkpoint=lease.checkpoint)
        if not admission.ready:
            _distrust_if_frozen(lease)
        if _persist(lease, lambda: committing.commit_check(self._ctx, check, admission, log_of(bot))):
            log.info("version checked", extra={"bot": check.version.name, "ready": admission.ready})

    def _practise(self, practice: Practice, lease: Lease) -> None:
        game = think(practice, self._bots, lease.checkpoint)
        if game.hint_fault or game.forfeits != practice.game.forfeits:
            _distrust_if_frozen(lease)
        _persist(lease, lambda: commit_practice(self._ctx, practice.job, game))


def _distrust_if_frozen(lease: Lease) -> None:
    if lease.was_frozen and lease.attempt < _MOST_ATTEMPTS_SPOILED:
        raise Spoiled("this process stood still, so a bot's lateness may be ours")


def _persist(lease: Lease, commit: Callable[[], bool]) -> bool:
    """Outlasts a restart of Postgres. If a commit went through unacknowledged, the fence stops the next."""
    for _ in range(_COMMIT_TRIES):
        with suppress(TransientDatabaseError):
            return commit()
        time.sleep(_COMMIT_PAUSE_SECONDS)
        lease.checkpoint()
    return commit()
