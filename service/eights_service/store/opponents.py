"""The bots that a person may play against."""

from dataclasses import dataclass

from psycopg.rows import class_row

from eights_service.model.paging import Paging
from eights_service.store.access import OWNS_BOT, SEES_BOT, Viewer
from eights_service.store.database import Connection

_ADMITTED = "coalesce(nullif(status, 'checking'), earlier_status) = 'ready'"


@dataclass(frozen=True, slots=True)
class Opponent:
    """A bot, with its newest admitted version."""

    bot_id: int
    bot: str
    version: int
    kind: str
    owner: str | None
    mine: bool


def list_for(conn: Connection, viewer: Viewer, paging: Paging) -> list[Opponent]:
    """Oldest first. A guest has only the house bots."""
    query = f"""
        SELECT b.id AS bot_id, b.name AS bot, v.number AS version, v.kind,
            coalesce(u.display_name, u.name) AS owner, coalesce({OWNS_BOT}, false) AS mine
        FROM bots b LEFT JOIN users u ON u.id = b.owner_id
        JOIN LATERAL (
            SELECT number, kind FROM versions WHERE bot_id = b.id AND {_ADMITTED} ORDER BY number DESC LIMIT 1
        ) v ON true
        WHERE b.retired_at IS NULL AND b.id > %(cursor)s AND (
            b.owner_id IS NULL OR {OWNS_BOT}
            OR %(viewer_id)s::bigint IS NOT NULL AND b.id IN (SELECT bot_id FROM playable_bots) AND {SEES_BOT}
        )
        ORDER BY b.id LIMIT %(fetch)s
    """
    values = {"cursor": paging.cursor or 0, "fetch": paging.fetch, **viewer.values}
    with conn.cursor(row_factory=class_row(Opponent)) as cursor:
        return cursor.execute(query, values).fetchall()


def admitted_version_id(conn: Connection, bot_id: int, number: int | None) -> int | None:
    """The version with this number if it is admitted, or with none the newest that is."""
    query = f"""
        SELECT id FROM versions WHERE bot_id = %s AND coalesce(number = %s, true) AND {_ADMITTED}
        ORDER BY number DESC LIMIT 1
    """
    row = conn.execute(query, [bot_id, number]).fetchone()
    return row[0] if row else None


def is_playable(conn: Connection, bot_id: int) -> bool:
    return conn.execute("SELECT FROM playable_bots WHERE bot_id = %s", [bot_id]).rowcount > 0


def set_playable(conn: Connection, bot_id: int, playable: bool) -> None:
    if playable:
        conn.execute("INSERT INTO playable_bots VALUES (%s) ON CONFLICT DO NOTHING", [bot_id])
    else:
        conn.execute("DELETE FROM playable_bots WHERE bot_id = %s", [bot_id])
