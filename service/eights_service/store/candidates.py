"""Bots and versions as a tournament looks at them: when they are entered, and when they are pinned."""

from collections.abc import Sequence
from dataclasses import dataclass

from psycopg.rows import class_row

from eights_service.store.bots import VERSION_KIND
from eights_service.store.database import Connection


@dataclass(frozen=True, slots=True)
class Candidate:
    """What a name stands for now."""

    bot_id: int
    bot: str
    kind: str
    owner_id: int | None
    retired: bool
    version_id: int | None
    """The version asked for, or else the newest that is not rejected. None if there is no such one."""
    version: int | None
    status: str | None
    move_time_ms: int | None
    """What the version says that it needs."""
    max_concurrency: int | None


@dataclass(frozen=True, slots=True)
class Pin:
    """What an entrant stands for at its tournament's start time."""

    entrant_id: int
    retired: bool
    version_id: int | None
    """The version asked for, or else the newest received in time, preferring one that is not rejected."""
    version: int | None
    status: str | None


def look_up(conn: Connection, asked: Sequence[tuple[str, int | None]]) -> list[Candidate | None]:
    """Takes pairs of a name's key and a version's number; gives None where there is no such bot."""
    rows = conn.execute(
        f"""
        SELECT b.id, b.name, {VERSION_KIND}, b.owner_id, b.retired_at IS NOT NULL, v.id, v.number, v.status,
            v.move_time_ms, b.max_concurrency
        FROM unnest(%s::text[], %s::integer[]) WITH ORDINALITY asked (name_key, number, place)
        LEFT JOIN bots b USING (name_key)
        LEFT JOIN LATERAL (
            SELECT id, number, status, sha256, move_time_ms FROM versions
            WHERE bot_id = b.id AND coalesce(number = asked.number, status <> 'rejected')
            ORDER BY number DESC LIMIT 1
        ) v ON true
        ORDER BY asked.place
        """,
        [[key for key, _ in asked], [number for _, number in asked]],
    )
    return [None if row[0] is None else Candidate(*row) for row in rows]


def hold_entered_bots(conn: Connection, tournament_id: str) -> bool:
    """False if one is being changed: a version received in time may be on its way into the table.

    It does not wait, since an upload that joins a tournament takes its locks in the other order.
    """
    [(held,)] = conn.execute(
        """
        WITH entered AS (SELECT DISTINCT bot_id FROM entrants WHERE tournament_id = %s),
            held AS (SELECT FROM bots WHERE id IN (SELECT bot_id FROM entered) FOR SHARE SKIP LOCKED)
        SELECT (SELECT count(*) FROM held) = (SELECT count(*) FROM entered)
        """,
        [tournament_id],
    )
    return bool(held)


def pins_at_start(conn: Connection, tournament_id: str) -> list[Pin]:
    """Baselines first, then those entered as a version, then the rest: the order in which they claim one."""
    query = f"""
        SELECT e.id AS entrant_id, coalesce(b.retired_at <= t.starts_at, false) AS retired,
            v.id AS version_id, v.number AS version, v.status
        FROM entrants e
        JOIN tournaments t ON t.id = e.tournament_id
        JOIN bots b ON b.id = e.bot_id
        LEFT JOIN LATERAL (
            SELECT id, number, status FROM versions v
            WHERE bot_id = e.bot_id AND coalesce(id = e.asked_version_id, submitted_at <= t.starts_at)
                AND {VERSION_KIND} = ANY(t.allowed_kinds)
            ORDER BY status = 'rejected', number DESC LIMIT 1
        ) v ON true
        WHERE t.id = %s
        ORDER BY NOT e.baseline, e.asked_version_id IS NULL, e.id
    """
    with conn.cursor(row_factory=class_row(Pin)) as cursor:
        return cursor.execute(query, [tournament_id]).fetchall()
