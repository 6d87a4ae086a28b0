"""What keeps tournaments waiting."""

from collections.abc import Collection
from dataclasses import dataclass

from psycopg.rows import class_row

from eights.kinds import Queue
from eights_service.store.database import Connection
from eights_service.store.pauses import TOURNAMENT_PAUSED
from eights_service.store.presence import ABSENT

PAUSED = "Paused while its owner is disabled."
_NO_WORKER = "Waiting for a worker: none is running."

# A new server's workers take a moment to start.
REASON = f"""CASE
    WHEN t.status NOT IN ('scheduled', 'running') THEN t.reason
    WHEN {TOURNAMENT_PAUSED} THEN '{PAUSED}'
    WHEN t.starts_at < now() - interval '30 s' AND NOT EXISTS (SELECT FROM workers WHERE alive_until > now())
        THEN '{_NO_WORKER}'
    WHEN t.status = 'running' THEN coalesce(nullif(t.waits_for, '{PAUSED}'), t.reason)
    ELSE t.reason
END"""
"""SQL for the reason that is shown for the tournament `t`. With no worker, nobody could have stored it."""

_NEW_PACE = "resumed_at = clock_timestamp(), games_at_resume = games_done"


@dataclass(frozen=True, slots=True)
class Watched:
    """A running tournament."""

    id: str
    paused: bool
    waits_for: str | None


@dataclass(frozen=True, slots=True)
class Awaited:
    """An entrant with a match still to play."""

    tournament_id: str
    bot_id: int
    bot: str
    kind: str


def running(conn: Connection) -> list[Watched]:
    query = f"""
        SELECT id, {TOURNAMENT_PAUSED} AS paused, waits_for
        FROM tournaments t WHERE status = 'running'
    """
    with conn.cursor(row_factory=class_row(Watched)) as cursor:
        return cursor.execute(query).fetchall()


def down_endpoints(conn: Connection) -> set[int]:
    """The bots that some job is waiting for."""
    query = "SELECT unnest(down_ids) FROM jobs WHERE lease IS NOT NULL AND held_until > now()"
    return {bot_id for (bot_id,) in conn.execute(query)}


def entrants_to_play(conn: Connection, *, bot_ids: Collection[int], kinds: Collection[str]) -> list[Awaited]:
    """In every running tournament: those that are one of these bots, of one of these kinds, or absent."""
    query = f"""
        SELECT t.id AS tournament_id, b.id AS bot_id, b.name AS bot, v.kind
        FROM tournaments t JOIN entrants e ON e.tournament_id = t.id
        JOIN versions v ON v.id = e.version_id JOIN bots b ON b.id = e.bot_id
        WHERE t.status = 'running' AND NOT e.former AND CASE
            WHEN b.id = ANY(%s::bigint[]) OR v.kind = ANY(%s::text[]) OR {ABSENT} THEN EXISTS (
                SELECT FROM matches
                WHERE tournament_id = t.id AND status IN ('scheduled', 'running') AND e.id = ANY(entrant_ids)
            )
        END
        ORDER BY b.name_key
    """
    with conn.cursor(row_factory=class_row(Awaited)) as cursor:
        return cursor.execute(query, [list(bot_ids), list(kinds)]).fetchall()


def with_matches_in(conn: Connection, queue: Queue) -> set[str]:
    """The running tournaments that have a match to play in this queue."""
    query = """
        SELECT id FROM tournaments t WHERE status = 'running' AND EXISTS (
            SELECT FROM matches
            WHERE tournament_id = t.id AND queue = %s AND status IN ('scheduled', 'running')
        )
    """
    return {tournament_id for (tournament_id,) in conn.execute(query, [queue])}


def set_waits_for(conn: Connection, tournament_id: str, text: str | None) -> None:
    """Its pace is measured anew from now. One that is held is left for the next sweep."""
    query = f"""
        UPDATE tournaments SET waits_for = %s, {_NEW_PACE}
        WHERE id = (SELECT id FROM tournaments WHERE id = %s FOR NO KEY UPDATE SKIP LOCKED)
    """
    conn.execute(query, [text, tournament_id])


def restart_paces_if_no_worker(conn: Connection) -> None:
    """So that the time for which there was none doesn't count as play."""
    conn.execute(
        f"""
        UPDATE tournaments SET {_NEW_PACE} WHERE id IN (
            SELECT id FROM tournaments
            WHERE status = 'running' AND NOT EXISTS (SELECT FROM workers WHERE alive_until > now())
            FOR NO KEY UPDATE SKIP LOCKED
        )
        """
    )
