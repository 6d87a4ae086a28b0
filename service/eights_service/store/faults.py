"""The details of faults, which are for a bot's owner. Only each bot's newest are kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from psycopg.rows import class_row
from psycopg.types.json import Json

from eights.arena.records import Fault
from eights_service.store.access import READS_OUTPUT, Viewer
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant


@dataclass(frozen=True, slots=True)
class StoredFault:
    id: int
    bot: str
    version: int
    tournament_id: str
    game_id: str
    seat: int
    round: int
    event: int
    cause: str
    message: str
    view: dict[str, Any]
    answer: str | None
    created_at: datetime


_SELECT = f"""
    SELECT f.id, b.name AS bot, f.version, m.tournament_id, f.match_id || '-' || f.game_number AS game_id,
        f.seat, f.round, f.event, f.cause, f.message, f.view, f.answer, f.created_at
    FROM faults f JOIN bots b ON b.id = f.bot_id JOIN matches m ON m.id = f.match_id
    JOIN tournaments t ON t.id = m.tournament_id AND {READS_OUTPUT}
"""


def add(conn: Connection, match_id: int, entrant: Entrant, faults: Sequence[tuple[int, Fault]]) -> None:
    """Takes each fault with its game's number."""
    statement = """
        COPY faults (match_id, bot_id, version, game_number, seat, round, event, cause, message, view, answer)
        FROM STDIN
    """
    whose = (match_id, entrant.bot_id, entrant.version)
    with conn.cursor() as cursor, cursor.copy(statement) as copy:
        for number, f in faults:
            copy.write_row(
                (*whose, number, f.seat, f.round, f.event, f.cause.value, f.message, Json(f.view), f.answer)
            )


def keep_newest(conn: Connection, bot_id: int, count: int) -> None:
    # Skipping rows that another tournament's commit is deleting keeps the two from waiting for each other.
    conn.execute(
        """
        DELETE FROM faults WHERE id IN (
            SELECT id FROM faults
            WHERE bot_id = %(bot_id)s AND id <= (
                SELECT id FROM faults WHERE bot_id = %(bot_id)s ORDER BY id DESC OFFSET %(count)s LIMIT 1
            )
            FOR UPDATE SKIP LOCKED
        )
        """,
        {"bot_id": bot_id, "count": count},
    )


def remove_from(conn: Connection, match_id: int, start: int) -> None:
    """Deletes those of the games numbered `start` and up."""
    conn.execute("DELETE FROM faults WHERE match_id = %s AND game_number >= %s", [match_id, start])


def newest_first(
    conn: Connection,
    viewer: Viewer,
    bot_id: int,
    *,
    version: int | None,
    tournament_id: str | None,
    before: int | None,
    limit: int,
) -> list[StoredFault]:
    query = f"""{_SELECT}
        WHERE f.bot_id = %(bot_id)s AND (%(before)s::bigint IS NULL OR f.id < %(before)s)
            AND (%(version)s::integer IS NULL OR f.version = %(version)s)
            AND (%(tournament_id)s::text IS NULL OR m.tournament_id = %(tournament_id)s)
        ORDER BY f.id DESC LIMIT %(limit)s
    """
    values = {
        "bot_id": bot_id,
        "version": version,
        "tournament_id": tournament_id,
        "before": before,
        "limit": limit,
        **viewer.values,
    }
    with conn.cursor(row_factory=class_row(StoredFault)) as cursor:
        return cursor.execute(query, values).fetchall()


def get(conn: Connection, viewer: Viewer, bot_id: int, fault_id: int) -> StoredFault | None:
    with conn.cursor(row_factory=class_row(StoredFault)) as cursor:
        query = _SELECT + "WHERE f.bot_id = %(bot_id)s AND f.id = %(id)s"
        return cursor.execute(query, {"bot_id": bot_id, "id": fault_id, **viewer.values}).fetchone()
