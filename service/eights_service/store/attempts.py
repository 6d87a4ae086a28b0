"""How the latest attempts at jobs ended, and on which worker. `jobs` adds one whenever a lease ends."""

from dataclasses import dataclass
from datetime import datetime
from typing import Final, Literal, get_args

from psycopg.rows import class_row

from eights_service.model.paging import Paging
from eights_service.store.database import Connection

Outcome = Literal["stored", "given_back", "frozen", "error", "crashed", "lost"]
OUTCOMES: Final[tuple[Outcome, ...]] = get_args(Outcome)

KEPT = 200_000


@dataclass(frozen=True, slots=True)
class Ending:
    outcome: Outcome
    games: int = 0
    timeouts: int = 0
    unreachable: int = 0


@dataclass(frozen=True, slots=True)
class Attempt:
    id: int
    worker: str
    bot: str | None
    version: int | None
    """These two are set for an admission, and the next four for a piece."""
    tournament_id: str | None
    match_id: int | None
    first_deal: int | None
    deals: int | None
    number: int
    started_at: datetime
    ended_at: datetime
    outcome: Outcome
    games: int
    timeouts: int
    unreachable: int


@dataclass(frozen=True, slots=True)
class WorkerRecord:
    """A worker's attempts, summed."""

    name: str
    alive: bool
    slots: int | None
    """None unless it is alive."""
    last_attempt_at: datetime | None
    attempts: int
    failed_attempts: int
    games: int
    timeouts: int
    unreachable: int


_FAILED = "a.outcome NOT IN ('stored', 'given_back')"
_OF_TOURNAMENT = "(%(tournament)s::text IS NULL OR a.tournament_id = %(tournament)s)"


def newest_first(
    conn: Connection, paging: Paging, *, worker: str | None, tournament_id: str | None, troubled: bool
) -> list[Attempt]:
    query = f"""
        SELECT a.id, a.worker, b.name AS bot, v.number AS version, a.tournament_id, a.match_id,
            CASE WHEN v.id IS NULL THEN a.first_deal END AS first_deal, nullif(a.deal_count, 0) AS deals,
            a.number, a.started_at, a.ended_at, a.outcome, a.games, a.timeouts, a.unreachable
        FROM attempts a LEFT JOIN versions v ON v.id = a.version_id LEFT JOIN bots b ON b.id = v.bot_id
        WHERE {_OF_TOURNAMENT} AND (%(worker)s::text IS NULL OR a.worker = %(worker)s)
            AND (NOT %(troubled)s OR {_FAILED} OR a.timeouts + a.unreachable > 0)
            AND (%(cursor)s::bigint IS NULL OR a.id < %(cursor)s)
        ORDER BY a.id DESC LIMIT %(fetch)s
    """
    values = {"tournament": tournament_id, "worker": worker, "troubled": troubled}
    with conn.cursor(row_factory=class_row(Attempt)) as cursor:
        return cursor.execute(query, {**values, "cursor": paging.cursor, "fetch": paging.fetch}).fetchall()


def by_worker(conn: Connection, tournament_id: str | None, limit: int) -> list[WorkerRecord]:
    """The live workers, and then those that have gone, the latest first."""
    query = f"""
        SELECT name, live.slots IS NOT NULL AS alive, live.slots, max(a.ended_at) AS last_attempt_at,
            count(a.id) AS attempts, count(*) FILTER (WHERE {_FAILED}) AS failed_attempts,
            coalesce(sum(a.games), 0) AS games, coalesce(sum(a.timeouts), 0) AS timeouts,
            coalesce(sum(a.unreachable), 0) AS unreachable
        FROM (SELECT worker AS name, * FROM attempts a WHERE {_OF_TOURNAMENT}) a
        FULL JOIN (SELECT name, slots FROM workers WHERE alive_until > now()) live USING (name)
        GROUP BY name, live.slots
        ORDER BY alive DESC, CASE WHEN live.slots IS NULL THEN max(a.ended_at) END DESC, name LIMIT %(limit)s
    """
    with conn.cursor(row_factory=class_row(WorkerRecord)) as cursor:
        return cursor.execute(query, {"tournament": tournament_id, "limit": limit}).fetchall()


def keep_newest(conn: Connection, count: int = KEPT) -> None:
    conn.execute("DELETE FROM attempts WHERE id <= (SELECT max(id) FROM attempts) - %s", [count])
