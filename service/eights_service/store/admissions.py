"""Versions as work: those that wait to be checked, and the verdict on each."""

from collections.abc import Collection
from dataclasses import dataclass, field

from psycopg.rows import class_row

from eights_service.store.database import Connection

AWAITED = "v.status = 'checking'"
"""SQL for whether a verdict on the version `v` is on its way, so that a tournament should wait for it."""


@dataclass(frozen=True, slots=True)
class UncheckedVersion:
    version_id: int
    bot_id: int
    name: str
    number: int
    kind: str
    move_time_ms: int | None
    url: str | None = field(repr=False)


_SELECT = """
    SELECT v.id AS version_id, b.id AS bot_id, b.name, v.number, v.kind, v.move_time_ms, b.url
    FROM versions v JOIN bots b ON b.id = v.bot_id
"""


def get(conn: Connection, version_id: int) -> UncheckedVersion:
    with conn.cursor(row_factory=class_row(UncheckedVersion)) as cursor:
        [found] = cursor.execute(_SELECT + "WHERE v.id = %s", [version_id])
    return found


def next_unchecked(
    conn: Connection, kinds: Collection[str], without_bots: Collection[int]
) -> UncheckedVersion | None:
    """The version that has waited longest and has no job yet. Owners with fewer under way go first."""
    query = f"""{_SELECT}
        WHERE v.status = 'checking' AND v.kind = ANY(%s) AND b.id <> ALL(%s::bigint[])
            AND NOT EXISTS (SELECT FROM jobs WHERE version_id = v.id)
        ORDER BY (
            SELECT count(*) FROM jobs j JOIN versions w ON w.id = j.version_id
            JOIN bots other ON other.id = w.bot_id WHERE other.owner_id = b.owner_id
        ), v.id
        LIMIT 1
    """
    with conn.cursor(row_factory=class_row(UncheckedVersion)) as cursor:
        return cursor.execute(query, [list(kinds), list(without_bots)]).fetchone()


def set_verdict(
    conn: Connection, version_id: int, rejection: str | None, warnings: Collection[str] = ()
) -> None:
    """Makes the version `rejected` if there is a rejection, and otherwise `ready`."""
    conn.execute(
        "UPDATE versions SET status = %s, rejection = %s, warnings = %s WHERE id = %s",
        ["ready" if rejection is None else "rejected", rejection, list(warnings), version_id],
    )
