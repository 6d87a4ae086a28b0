"""What a wake-up sets going: a slot claims jobs and does them until there are none left for it."""

import logging
import threading
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from eights.kinds import Queue
from eights_service.operations.context import Context
from eights_service.operations.jobs import memory, sweeping
from eights_service.operations.jobs.claiming import Check, Claimed, claim
from eights_service.operations.jobs.piece import Piece
from eights_service.operations.jobs.sharing import PLACES, SlotState
from eights_service.store.database import TransientDatabaseError
from eights_service.store.jobs import LONG_SECONDS
from eights_service.store.workers import Worker
from eights_workers.bots import BotMaker
from eights_workers.leases import LeaseRenewer, StopOrder
from eights_workers.running import Run
from eights_workers.usage import Usage

_SLOW_PIECE_SECONDS = 0.5
_IDLE_SECONDS = 30.0
"""How long a busy slot keeps an upload's process for another table."""
_LOOKS_PER_SECOND = 10
"""By all of a worker's play slots together, while each has a job in hand."""

log = logging.getLogger(__name__)


class _Turn(NamedTuple):
    """A job's time in the foreground of a play slot."""

    began: float
    seconds: float


class Slots:
    """The slots of one process: many threads for the HTTP queue, or one slot of the play queue."""

    def __init__(self, ctx: Context, worker: Worker, queue: Queue, stop: StopOrder) -> None:
        self._ctx = ctx
        self._worker = worker
        self._queue = queue
        self._stop = stop
        self._renewer = LeaseRenewer(ctx, stop)
        self._bots = (
            BotMaker(ctx, memory.for_idle_processes(ctx.settings, worker.slots), shares_cores=True)
            if queue == "play"
            else BotMaker(ctx)
        )
        self._threads = ThreadPoolExecutor(PLACES, "job")
        self._in_hand: dict[Future[None], Run] = {}
        self._calling: dict[int, Run] = {}
        self._in_foreground: dict[Future[None], _Turn] = {}
        self._by_owner = Usage()
        self._by_bot = Usage()
        self._look_seconds = max(worker.slots, 1) / _LOOKS_PER_SECOND

    def drain(self) -> None:
        try:
            if self._queue == "play":
                self._drain_play()
            else:
                self._drain_http()
        except TransientDatabaseError as error:
            log.warning("this slot waits for a sweeper to wake it", extra={"reason": type(error).__name__})
        finally:
            self._bots.idle.end_those_idle_for(0)

    def close(self) -> None:
        self._threads.shutdown()
        self._bots.close()

    def _drain_http(self) -> None:
        while not self._stop.given and (claimed := self._claim_http()):
            sweeping.wake_if_idle(self._ctx, "http")
            run = self._calling[threading.get_ident()] = self._run_of(claimed)
            began = time.monotonic()
            try:
                self._do(run)
            finally:
                self._charge(run, time.monotonic() - began)
                del self._calling[threading.get_ident()]

    def _claim_http(self) -> Claimed | None:
        idlers = {idler for run in self._calling.copy().values() for idler in run.idlers()}
        state = SlotState(
            idlers=idlers, seconds_by_owner=self._by_owner.now(), seconds_by_bot=self._by_bot.now()
        )
        return claim(self._ctx, self._worker, "http", state)

    def _drain_play(self) -> None:
        """Does one job at a time, but lets a long one go on in the background.

        A deal can't be cut, and a bot that uses all its time takes many seconds over one. Without this a
        few such bots would keep every other tournament, and every admission, waiting. Nor does an owner who
        has no slot wait for the end of a job whose owner has several.
        """
        sweeping.advance_and_wake(self._ctx, but="play")
        others_woken = False
        while not self._stop.given:
            self._clear_away()
            self._bots.idle.end_those_idle_for(_IDLE_SECONDS)
            if claimed := self._claim_play():
                self._begin(claimed)
                if not others_woken:
                    sweeping.wake_if_idle(self._ctx, "play")
                    others_woken = True
            elif not self._in_hand:
                return
            wait(self._in_hand, self._seconds_to_next_look(), FIRST_COMPLETED)

    def _clear_away(self) -> None:
        """Forgets the jobs that are done, and moves those that have had their turn to the background."""
        done, now = {future for future in self._in_hand if future.done()}, time.monotonic()
        for future, turn in list(self._in_foreground.items()):
            if future in done or now - turn.began >= turn.seconds:
                self._charge(self._in_hand[future], now - turn.began)
                del self._in_foreground[future]
        self._in_hand = {future: run for future, run in self._in_hand.items() if future not in done}
        for future in self._in_hand.keys() - self._in_foreground.keys():
            self._in_hand[future].keep_only_the_slow()

    def _claim_play(self) -> Claimed | None:
        foreground = [self._in_hand[future].claimed.job for future in self._in_foreground]
        if len(self._in_hand) >= PLACES or len(foreground) > 1:
            return None
        state = SlotState(
            foreground=foreground[0] if foreground else None,
            stragglers=[
                run.as_straggler()
                for future, run in self._in_hand.items()
                if future not in self._in_foreground
            ],
            seconds_by_owner=self._by_owner.now(),
            seconds_by_bot=self._by_bot.now(),
        )
        return claim(self._ctx, self._worker, "play", state)

    def _begin(self, claimed: Claimed) -> None:
        run = self._run_of(claimed)
        future = self._threads.submit(self._do, run)
        future.add_done_callback(_log_failure)
        self._in_hand[future] = run
        slow = isinstance(claimed, Piece) and claimed.slow
        self._in_foreground[future] = _Turn(time.monotonic(), _SLOW_PIECE_SECONDS if slow else LONG_SECONDS)

    def _seconds_to_next_look(self) -> float:
        left = [turn.began + turn.seconds - time.monotonic() for turn in self._in_foreground.values()]
        return max(0, min(self._look_seconds, *left or [_SLOW_PIECE_SECONDS]))

    def _charge(self, run: Run, seconds: float) -> None:
        self._by_owner.add([run.claimed.job.owner_id], seconds)
        if isinstance(run.claimed, Piece) and run.claimed.tournament.format.is_ladder:
            for piece in run.claimed.block:
                self._by_bot.add(
                    [entrant.bot_id for entrant in piece.table], seconds / len(run.claimed.block)
                )

    def _run_of(self, claimed: Claimed) -> Run:
        return Run(self._ctx, self._renewer, self._bots, claimed)

    def _do(self, run: Run) -> None:
        run()
        if isinstance(run.claimed, Check):
            # A tournament may have been waiting for this verdict.
            sweeping.advance_and_wake(self._ctx)


def _log_failure(future: Future[None]) -> None:
    """Nobody asks a background job for its result."""
    if error := future.exception():
        log.error("a job's thread failed", exc_info=error)
