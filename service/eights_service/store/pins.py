"""Bots and versions as a tournament looks at them: when they are entered, and when they are pinned."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from psycopg.rows import class_row

from eights.references import BotReference
from eights_service.model.names import name_key
from eights_service.store.access import MADE_FOR_GROUPS
from eights_service.store.admissions import AWAITED
from eights_service.store.database import Connection
from eights_service.store.extensions import DEADLINE
from eights_service.store.kinds import PUBLIC_KIND

# A recheck asked for after the deadline is not waited for, or its owner could put off the start for ever.
# Nor is a verdict that is not on its way. Such a version keeps any earlier verdict, or else is "unchecked".
_STATUS_AT_DEADLINE = f"""
    CASE WHEN v.status = 'checking' AND (v.rechecked_at > own.deadline OR NOT ({AWAITED}))
        THEN coalesce(v.earlier_status, 'unchecked') ELSE v.status END
"""


@dataclass(frozen=True, slots=True)
class NamedVersion:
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
    """The bot's, which binds only its remote versions."""
    team_id: int | None
    made_for_groups: list[str]


@dataclass(frozen=True, slots=True)
class Pin:
    """What an entrant stands for at its deadline."""

    entrant_id: int
    retired: bool
    version_id: int | None
    """The version asked for, or else the newest received in time, preferring one that is not rejected."""
    version: int | None
    status: str | None
    deadline: datetime | None
    """Later than the start time, for one with an extension."""


def look_up(conn: Connection, asked: Sequence[BotReference]) -> list[NamedVersion | None]:
    """Gives None where there is no such bot."""
    rows = conn.execute(
        f"""
        SELECT b.id, b.name, coalesce(v.kind, b.kind), b.owner_id, b.retired_at IS NOT NULL,
            v.id, v.number, v.status, v.move_time_ms, b.max_concurrency, b.team_id, {MADE_FOR_GROUPS}
        FROM unnest(%s::text[], %s::integer[]) WITH ORDINALITY asked (name_key, number, place)
        LEFT JOIN bots b USING (name_key)
        LEFT JOIN LATERAL (
            SELECT id, number, status, kind, move_time_ms FROM versions
            WHERE bot_id = b.id AND coalesce(number = asked.number, status <> 'rejected')
            ORDER BY number DESC LIMIT 1
        ) v ON true
        ORDER BY asked.place
        """,
        [[name_key(each.name) for each in asked], [each.version for each in asked]],
    )
    return [None if row[0] is None else NamedVersion(*row) for row in rows]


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


def at_deadline(conn: Connection, tournament_id: str, *, qualified: bool = False) -> list[Pin]:
    """Baselines first, then those entered as a version, then the rest: the order in which they claim one.

    Those who have `qualified` for a final keep their places, though their bots have been retired since.
    """
    query = f"""
        SELECT e.id AS entrant_id,
            coalesce(b.retired_at <= own.deadline, false) AND (e.baseline OR NOT %(qualified)s) AS retired,
            v.id AS version_id, v.number AS version, v.status, own.deadline
        FROM entrants e
        JOIN tournaments t ON t.id = e.tournament_id
        JOIN bots b ON b.id = e.bot_id
        CROSS JOIN LATERAL (SELECT {DEADLINE} AS deadline OFFSET 0) own
        LEFT JOIN LATERAL (
            SELECT id, number, {_STATUS_AT_DEADLINE} AS status FROM versions v
            WHERE bot_id = e.bot_id AND coalesce(id = e.asked_version_id, submitted_at <= own.deadline, true)
                AND {PUBLIC_KIND} = ANY(t.allowed_kinds)
            ORDER BY {_STATUS_AT_DEADLINE} IN ('rejected', 'unchecked'), number DESC LIMIT 1
        ) v ON true
        WHERE t.id = %(id)s AND NOT e.former
        ORDER BY NOT e.baseline, e.asked_version_id IS NULL, e.id
    """
    with conn.cursor(row_factory=class_row(Pin)) as cursor:
        return cursor.execute(query, {"id": tournament_id, "qualified": qualified}).fetchall()
