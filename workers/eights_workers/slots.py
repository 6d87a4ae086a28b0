"""What a wake-up sets going: a slot claims jobs and does them until there are none left for it."""

import logging
import threading
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from eights.kinds import Queue
from eights_service.operations.context import Context
from eights_service.operations.jobs import sweeping
from eights_service.operations.jobs.claiming import Check, Piece, claim
from eights_service.store.database import TransientDatabaseError
from eights_service.store.workers import Worker
from eights_workers.bots import BotMaker
from eights_workers.leases import LeaseRenewer, StopOrder
from eights_workers.running import Run

STRAGGLER_SECONDS = 4.0
_MOST_STRAGGLERS = 4
_LOOK_AGAIN_SECONDS = 0.5

log = logging.getLogger(__name__)


class Slots:
    """The slots of one process: many threads for the HTTP queue, or one slot of the play queue."""

    def __init__(self, ctx: Context, worker: Worker, queue: Queue, stop: StopOrder) -> None:
        self._ctx = ctx
        self._worker = worker
        self._queue = queue
        self._stop = stop
        self._renewer = LeaseRenewer(ctx, stop)
        self._bots = BotMaker(ctx)
        self._threads = ThreadPoolExecutor(_MOST_STRAGGLERS + 1, "job")
        self._in_hand: dict[Future[None], Run] = {}
        self._calling: dict[int, Run] = {}

    def drain(self) -> None:
        try:
            if self._queue == "play":
                self._drain_play()
            else:
                self._drain_http()
        except TransientDatabaseError as error:
            log.warning("this slot waits for a sweeper to wake it", extra={"reason": type(error).__name__})

    def close(self) -> None:
        self._threads.shutdown()
        self._bots.close()

    def _drain_http(self) -> None:
        while not self._stop.given and (claimed := self._claim_http()):
            sweeping.wake_if_idle(self._ctx, "http")
            run = self._calling[threading.get_ident()] = self._run_of(claimed)
            try:
                self._do(run)
            finally:
                del self._calling[threading.get_ident()]

    def _claim_http(self) -> Piece | Check | None:
        idlers = {idler for run in self._calling.copy().values() for idler in run.idlers()}
        return claim(self._ctx, self._worker, "http", idlers=idlers)

    def _drain_play(self) -> None:
        """Does one job at a time, but lets a long one go on in the background.

        A deal can't be cut, and a bot that uses all its time takes many seconds over one. Without this a
        few such bots would keep every other tournament, and every admission, waiting.
        """
        sweeping.advance_and_wake(self._ctx, but="play")
        others_woken = False
        while not self._stop.given:
            self._in_hand = {future: run for future, run in self._in_hand.items() if not future.done()}
            if claimed := self._claim_play():
                run = self._run_of(claimed)
                future = self._threads.submit(self._do, run)
                future.add_done_callback(_log_failure)
                self._in_hand[future] = run
                if not others_woken:
                    sweeping.wake_if_idle(self._ctx, "play")
                    others_woken = True
                slow = isinstance(claimed, Piece) and claimed.slow
                wait([future], _LOOK_AGAIN_SECONDS if slow else STRAGGLER_SECONDS)
            elif self._in_hand:
                wait(self._in_hand, _LOOK_AGAIN_SECONDS, FIRST_COMPLETED)
            else:
                return

    def _claim_play(self) -> Piece | Check | None:
        if len(self._in_hand) > _MOST_STRAGGLERS:
            return None
        stragglers = [held for run in self._in_hand.values() if (held := run.as_straggler())]
        return claim(self._ctx, self._worker, "play", stragglers)

    def _run_of(self, claimed: Piece | Check) -> Run:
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
