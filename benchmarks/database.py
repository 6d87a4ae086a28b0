"""What one Postgres takes from workers that have nothing to play: they claim, and commit the same games."""

import multiprocessing
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, median
from time import perf_counter
from timeit import repeat

import psutil

from benchmarks.arena import cpu_seconds
from benchmarks.reporting import report
from eights import Rules
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Clock, Thinking
from eights.engine.deals import Dealing
from eights_service.config.settings import Settings
from eights_service.operations.context import Context
from eights_service.operations.jobs.claiming import claim
from eights_service.operations.jobs.committing import Played, commit_piece
from eights_service.operations.jobs.pacing import MOST_GAMES
from eights_service.operations.results.recording import Recording
from eights_service.operations.setup import prepare
from eights_service.server.embedded import Postgres, Redis
from eights_service.server.home import Home
from eights_service.store.database import connect
from eights_service.store.migrate import migrate
from tests.support.jobs import WORKER, Desk

SECONDS = 5
FEEDERS = (1, 2, 8)
_SAMPLE_SECONDS = 0.02
_WAITING_FOR_LOCKS = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"


@dataclass(frozen=True)
class _Piece:
    games: int
    """With those of its companions."""
    claim_seconds: float
    commit_seconds: float
    """Without making the rows ready, which takes no lock."""


@contextmanager
def _stores() -> Iterator[tuple[Settings, int]]:
    """Set up as a server's own are, so commits wait for the disk. With Postgres's pid."""
    with tempfile.TemporaryDirectory() as folder, (home := Home(Path(folder))).hold(), ExitStack() as running:
        postgres, redis = Postgres(home), Redis(home)
        for part in (postgres, redis):
            running.callback(part.stop)
            part.start()
        migrate(postgres.url)
        yield Settings(database_url=postgres.url, redis_url=redis.url, worker_memory_mb=2**20), postgres.pid


def _feed(settings: Settings, games_a_piece: int) -> list[_Piece]:
    bots, ctx = [HouseBot("random")] * 2, Context(settings)
    games = play_deals(bots, Dealing("feed", "ab"), range(games_a_piece // 2), Rules(), Clock())
    pieces, ready_seconds, until = [], 0.0, perf_counter() + SECONDS
    with closing(ctx.db):
        while (began := perf_counter()) < until:
            piece = claim(ctx, WORKER, "play")
            claimed = perf_counter()
            if not piece or piece.job.deals != range(games_a_piece // 2):
                raise RuntimeError(f"a whole match was expected, not {piece}")
            if not pieces:
                ready_seconds = min(repeat(partial(Recording, piece.match, games), number=1))
            committing = perf_counter()
            thinking = {entrant.entrant_id: Thinking(1, 0.1, 0.1, 0.1) for entrant in piece.entrants}
            by_match = {each.match.id: games for each in piece.block}
            if not commit_piece(ctx, piece, Played(by_match, {}, {}, thinking)):
                raise RuntimeError("a commit was turned away")
            commit_seconds = perf_counter() - committing - ready_seconds * len(by_match)
            pieces.append(_Piece(len(games) * len(by_match), claimed - began, commit_seconds))
    return pieces


def _measure(settings: Settings, postgres: psutil.Process, games: int, feeders: int) -> None:
    def cpu() -> float:
        return cpu_seconds([postgres, *postgres.children()])

    before, waiting = cpu(), []
    with multiprocessing.get_context("fork").Pool(feeders) as pool, connect(settings.database_url) as conn:
        fed = pool.starmap_async(_feed, [(settings, games)] * feeders)
        while not fed.ready():
            fed.wait(_SAMPLE_SECONDS)
            waiting += [count for (count,) in conn.execute(_WAITING_FOR_LOCKS)]
        pieces = [piece for each in fed.get() for piece in each]
    report(
        f"{feeders} feeding matches of {games:,} games",
        f"{len(pieces) / SECONDS:,.0f} commits a second, "
        f"of {mean(piece.games for piece in pieces):,.0f} games; "
        f"claim {1000 * median(piece.claim_seconds for piece in pieces):.1f} ms, "
        f"commit {1000 * median(piece.commit_seconds for piece in pieces):.1f} ms, "
        f"Postgres's CPU {1000 * (cpu() - before) / len(pieces):.1f} ms; "
        f"{sum(waiting) / len(waiting):.1f} waiting for a lock",
    )


def run() -> None:
    with _stores() as (settings, pid):
        for games in (100, MOST_GAMES):
            ctx = Context(settings)
            with closing(ctx.db), closing(ctx.redis):
                prepare(ctx)
                desk = Desk(ctx)
                desk.sql("UPDATE tournaments SET status = 'cancelled'")
                desk.start([desk.upload(f"bot-{games}-{each}") for each in range(200)], games_per_match=games)
                desk.set_pace(1e-6)
            for feeders in FEEDERS:
                _measure(settings, psutil.Process(pid), games, feeders)
