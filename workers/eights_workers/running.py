"""Carries one job from its claim to its commit."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress

from eights.arena.admission import admit
from eights.arena.match import HouseBot, play_deals
from eights.arena.players import Bot
from eights.arena.records import Cause, Clock, PlayedGame, Thinking
from eights.arena.uploads import Cards, Loan, SandboxUnavailable, UploadedBot
from eights.bots.simple import Reflex
from eights.engine.deals import Dealing
from eights.kinds import KINDS
from eights.ranking.scoreboard import EntrantName
from eights_service.config.logs import log_context
from eights_service.operations.context import Context
from eights_service.operations.jobs import committing, leases, pacing
from eights_service.operations.jobs.claiming import Check, Claimed, Piece
from eights_service.operations.jobs.committing import Played
from eights_service.operations.jobs.practice import Practice, commit_practice
from eights_service.operations.jobs.sharing import Idler, Straggler
from eights_service.store.database import TransientDatabaseError
from eights_workers.bots import BotMaker, is_down, log_of
from eights_workers.leases import Abandoned, Lease, LeaseRenewer, Spoiled
from eights_workers.practice import think
from eights_workers.stopwatch import Stopwatch

_COMMIT_TRIES = 60
_COMMIT_PAUSE_SECONDS = 0.5
# A worker that stalls at every attempt must still get to the end.
_MOST_ATTEMPTS_SPOILED = 3
_IDLE_AFTER_SECONDS = 2.0
_IDLE_SHARE = 1 / 4

# House bots think in this process. Many at once would keep the threads that read endpoints' replies from
# running, and those replies are on the clock.
_ONE_THINKER = threading.Lock()

log = logging.getLogger(__name__)


class Run:
    """One attempt at a claimed job."""

    def __init__(self, ctx: Context, renewer: LeaseRenewer, bots: BotMaker, claimed: Claimed) -> None:
        self.claimed = claimed
        self._ctx = ctx
        self._renewer = renewer
        self._bots = bots
        self._watches: dict[int, Stopwatch] = {}

    def __call__(self) -> None:
        """Does the job, or gives it back. It raises nothing: at worst the lease runs out."""
        job = self.claimed.job
        with log_context(**leases.ids_of(job)), suppress(TransientDatabaseError):
            try:
                with self._renewer.renewing(job) as lease:
                    if isinstance(self.claimed, Piece):
                        self._play(self.claimed, lease)
                    elif isinstance(self.claimed, Check):
                        self._check(self.claimed, lease)
                    else:
                        self._practise(self.claimed, lease)
            except Abandoned as reason:
                log.info("job given back", extra={"reason": str(reason)})
                leases.give_back(self._ctx, job, frozen=isinstance(reason, Spoiled))
            except TransientDatabaseError as reason:
                log.warning("job given back", extra={"reason": type(reason).__name__})
                leases.give_back(self._ctx, job)
            except SandboxUnavailable as reason:
                log.warning("job lost its sandbox", extra={"reason": str(reason)})
                leases.report_crash(self._ctx, job)
            except Exception as error:
                log.exception("job failed")
                leases.report_error(self._ctx, job, type(error).__name__)

    def as_straggler(self) -> Straggler:
        """With the bot that has taken longest so far. Any thread may ask."""
        job = self.claimed.job
        if not isinstance(self.claimed, Piece):
            return Straggler(job, None, job.owner_id)
        seconds = {entrant_id: watch.seconds for entrant_id, watch in self._watches.items()}
        slowest = max(self.claimed.table, key=lambda entrant: seconds.get(entrant.entrant_id, 0))
        return Straggler(job, slowest.entrant_id, slowest.author_id or job.owner_id)

    def idlers(self) -> list[Idler]:
        """The bots that have spent most of this piece waiting for another. Any thread may ask."""
        seconds = {entrant_id: watch.seconds for entrant_id, watch in self._watches.items()}
        longest = max(seconds.values(), default=0)
        if not isinstance(self.claimed, Piece) or longest < _IDLE_AFTER_SECONDS:
            return []
        return [
            Idler(self.claimed.job.id, entrant.bot_id)
            for entrant in self.claimed.table
            if seconds[entrant.entrant_id] < longest * _IDLE_SHARE
        ]

    def _play(self, piece: Piece, lease: Lease) -> None:
        began = time.perf_counter()
        with self._bots.idle.lending(Cards(dealing_of(piece).identity, piece.job.deals)) as loan:
            usual, widest = pacing.lanes_for(piece.table, len(piece.job.deals))
            played = self._play_games(piece, lease, loan, widest)
            if widest > usual and Cause.MEMORY in _causes(played.games):
                played = self._play_games(piece, lease, loan, usual)
            if _causes(played.games) & {Cause.TIMEOUT, Cause.UNREACHABLE}:
                _distrust_if_frozen(lease)
            if not _persist(lease, lambda: committing.commit_piece(self._ctx, piece, played)):
                raise Abandoned("its commit was turned away")
        seconds = round(time.perf_counter() - began, 3)
        log.debug("piece stored", extra={"games": len(played.games), "seconds": seconds})

    def _play_games(self, piece: Piece, lease: Lease, loan: Loan, width: int) -> Played:
        with ExitStack() as stack:
            self._watches = {
                entrant.entrant_id: Stopwatch(
                    stack.enter_context(self._bots.bot(entrant)),
                    loads=KINDS[entrant.kind].is_upload,
                    turn=_ONE_THINKER
                    if KINDS[entrant.kind].seating == "in_process" and piece.job.queue == "http"
                    else None,
                )
                for entrant in piece.table
            }
            for entrant in piece.table:
                if isinstance(bot := self._watches[entrant.entrant_id].bot, UploadedBot):
                    # Never in another tournament, whose readers would see what it prints of this one.
                    bot.supply = loan.supply(
                        (piece.tournament.id, entrant.version_id, piece.tournament.clock)
                    )
            lease.down_ids = lambda: [
                entrant.bot_id for entrant in piece.table if is_down(self._watches[entrant.entrant_id].bot)
            ]
            thinking = {entrant.entrant_id: Thinking() for entrant in piece.table}
            seated_at = time.perf_counter()
            games = play_deals(
                [_as_it_sits(watch) for watch in self._watches.values()],
                dealing_of(piece),
                piece.job.deals,
                piece.tournament.game_rules,
                piece.tournament.clock,
                attempt=piece.job.attempt,
                width=width,
                checkpoint=lease.checkpoint,
                thinking=list(thinking.values()),
            )
        ended = time.perf_counter()
        forfeits = Counter(game.seating[fault.seat] for game in games for fault in game.faults)
        engine_seconds = ended - seated_at - sum(watch.seconds for watch in self._watches.values())
        paces = {
            entrant_id: watch.pace(
                len(games), engine_seconds / len(piece.table), forfeited_all=forfeits[place] == len(games)
            )
            for place, (entrant_id, watch) in enumerate(self._watches.items())
        }
        logs = {entrant_id: log_of(watch.bot) for entrant_id, watch in self._watches.items()}
        return Played(games, paces, logs, thinking)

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


def dealing_of(piece: Piece) -> Dealing:
    table = tuple(EntrantName(entrant.name, entrant.number) for entrant in piece.table)
    match = piece.match
    return piece.tournament.format.dealing(piece.seed, table, duplicate=match.duplicate, redeal=match.redeal)


def _causes(games: Iterable[PlayedGame]) -> set[Cause]:
    return {fault.cause for game in games for fault in game.faults}


def _as_it_sits(watch: Stopwatch) -> Bot:
    """The arena plays a reflex inside its own loop, if it can see one; its time is then the engine's."""
    bot = watch.bot
    return bot if isinstance(bot, HouseBot) and isinstance(bot.strategy, Reflex) else watch


def _distrust_if_frozen(lease: Lease) -> None:
    if lease.was_frozen and lease.job.attempt < _MOST_ATTEMPTS_SPOILED:
        raise Spoiled("this process stood still, so a bot's lateness may be ours")


def _persist(lease: Lease, commit: Callable[[], bool]) -> bool:
    """Outlasts a restart of Postgres. If a commit went through unacknowledged, the fence stops the next."""
    for _ in range(_COMMIT_TRIES):
        with suppress(TransientDatabaseError):
            return commit()
        time.sleep(_COMMIT_PAUSE_SECONDS)
        lease.checkpoint()
    return commit()
