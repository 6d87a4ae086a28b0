"""How the server is doing: whether its parts are there, what is waiting, and how fast games are played."""

import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec
from typing import cast

from redis import RedisError

from eights.arena.records import PlayedGame
from eights.kinds import UPLOADS
from eights_service.operations.context import FULL_DISK_KEY, Context
from eights_service.operations.jobs import stalls
from eights_service.store import jobs, workers
from eights_service.store.database import TransientDatabaseError
from eights_service.store.health import is_read_only
from eights_service.store.jobs import Backlog
from eights_service.store.workers import Capacity, Worker

RATE_SECONDS = 60
HEALTH_SECONDS = 4.0

# The counts live in Redis, where every machine can add to them. Prometheus expects counters to start again.
_COUNTS = "eights:counts"
_GAMES = "games"


@dataclass(frozen=True, slots=True)
class Health:
    database: bool
    broker: bool
    workers: int
    sandbox: bool
    sandbox_problem: str | None
    languages: list[str]
    language_problems: dict[str, str]
    engine_compiled: bool
    disk_full: bool
    stalled: bool

    @property
    def status(self) -> str:
        if not self.database:
            return "down"
        return "ok" if self.broker and self.workers and not (self.disk_full or self.stalled) else "degraded"


@dataclass(frozen=True, slots=True)
class _DatabaseState:
    capacity: Capacity
    live: list[Worker]
    read_only: bool
    stalled: bool


@dataclass(frozen=True, slots=True)
class Activity:
    games: int
    games_per_second: float
    faults_by_cause: dict[str, int]


def health(ctx: Context) -> Health:
    """Ask Postgres and Redis now. Postgres counts as away unless it answers within HEALTH_SECONDS.

    Workers report to Postgres, so none is counted while it is away or takes no writes.
    """
    deadline = time.monotonic() + HEALTH_SECONDS
    asked: Future[_DatabaseState] = Future()
    # Not an executor's thread, which the process would wait for at its exit.
    threading.Thread(target=_ask_database, args=(ctx, asked), name="health", daemon=True).start()
    broker = met_full_disk = False
    with suppress(RedisError):
        met_full_disk, broker = bool(ctx.redis.exists(FULL_DISK_KEY)), True
    state = None
    with suppress(TransientDatabaseError, TimeoutError):
        state = asked.result(max(0, deadline - time.monotonic()))
    capacity = state.capacity if state else None
    live = state.live if state else []
    return Health(
        database=capacity is not None,
        broker=broker,
        workers=capacity.slots if capacity else 0,
        sandbox=capacity.sandbox if capacity else False,
        sandbox_problem=capacity.sandbox_problem if capacity else None,
        languages=[
            name for name, kind in UPLOADS.items() if any(not kind.needs & each.lacks for each in live)
        ],
        language_problems={name: why for each in live for name, why in each.language_problems.items()},
        engine_compiled=_engine_is_compiled(),
        disk_full=met_full_disk or bool(state and state.read_only),
        stalled=bool(state and state.stalled),
    )


def _ask_database(ctx: Context, answer: Future[_DatabaseState]) -> None:
    try:
        with ctx.db.connection() as conn:
            capacity, live, read_only = workers.capacity(conn), workers.live(conn), is_read_only(conn)
        answer.set_result(_DatabaseState(capacity, live, read_only, stalls.watch(ctx)))
    except Exception as error:
        answer.set_exception(error)


def backlog(ctx: Context) -> Backlog | None:
    """The work that is waiting; None while Postgres is away."""
    with suppress(TransientDatabaseError), ctx.db.connection() as conn:
        return jobs.backlog(conn)
    return None


def count_games(ctx: Context, games: Sequence[PlayedGame]) -> None:
    """Add games that have just been committed to the metrics. Never raises."""
    counts = Counter(str(fault.cause) for game in games for fault in game.faults)
    counts[_GAMES] = len(games)
    this_second = _second_key(int(time.time()))
    with suppress(RedisError), ctx.redis.pipeline() as batch:
        for name, count in counts.items():
            batch.hincrby(_COUNTS, name, count)
        batch.incrby(this_second, len(games))
        batch.expire(this_second, 2 * RATE_SECONDS)
        batch.execute()


def activity(ctx: Context) -> Activity | None:
    """What all workers have played since Redis started; None while it is away."""
    now = int(time.time())
    try:
        stored = cast(dict[bytes, bytes], ctx.redis.hgetall(_COUNTS))
        recent = cast(
            list[bytes | None], ctx.redis.mget(_second_key(now - ago) for ago in range(RATE_SECONDS))
        )
    except RedisError:
        return None
    counts = {name.decode(): int(count) for name, count in stored.items()}
    games = counts.pop(_GAMES, 0)
    return Activity(games, sum(int(count or 0) for count in recent) / RATE_SECONDS, counts)


def _second_key(second: int) -> str:
    return f"eights:games:{second}"


def _engine_is_compiled() -> bool:
    found = find_spec("eights.engine.game_state")
    return bool(found and found.origin and found.origin.endswith(tuple(EXTENSION_SUFFIXES)))
