"""A bot's endpoint, and those that wait for their versions to be admitted. Lock the bot to change any."""

from dataclasses import astuple, dataclass, field

from eights_service.store.database import Connection

_COLUMNS = "url, secret, batch_size, max_concurrency"

PENDING_JOIN = "LEFT JOIN pending_endpoints pending ON pending.version_id = v.id AND v.status <> 'ready'"
OF_VERSION = ", ".join(f"coalesce(pending.{name}, b.{name}) AS {name}" for name in _COLUMNS.split(", "))
"""SQL for where the version `v` of the bot `b` is called. It needs PENDING_JOIN."""


@dataclass(frozen=True, slots=True)
class EndpointSettings:
    """How an HTTP bot is called. All of its admitted versions share one."""

    url: str = field(repr=False)
    """Empty for a bot that has only ever dialled in."""
    secret: str = field(repr=False)
    batch_size: int
    max_concurrency: int


def in_effect(conn: Connection, bot_id: int) -> EndpointSettings | None:
    row = conn.execute(
        f"SELECT {_COLUMNS} FROM bots WHERE id = %s AND secret IS NOT NULL", [bot_id]
    ).fetchone()
    return EndpointSettings(row[0] or "", *row[1:]) if row else None


def set_in_effect(conn: Connection, bot_id: int, endpoint: EndpointSettings) -> None:
    query = f"UPDATE bots SET ({_COLUMNS}) = (nullif(%s, ''), %s, %s, %s) WHERE id = %s"
    conn.execute(query, [*astuple(endpoint), bot_id])


def pending(conn: Connection, bot_id: int) -> dict[int, EndpointSettings]:
    """By version's number."""
    query = f"""
        SELECT v.number, {_COLUMNS} FROM pending_endpoints JOIN versions v ON v.id = version_id
        WHERE v.bot_id = %s AND v.status <> 'ready'
    """
    return {number: EndpointSettings(*rest) for number, *rest in conn.execute(query, [bot_id])}


def set_pending(conn: Connection, bot_id: int, number: int, endpoint: EndpointSettings) -> None:
    query = f"""
        INSERT INTO pending_endpoints
        SELECT id, %s, %s, %s, %s FROM versions WHERE bot_id = %s AND number = %s
        ON CONFLICT (version_id) DO UPDATE
        SET ({_COLUMNS}) = (excluded.url, excluded.secret, excluded.batch_size, excluded.max_concurrency)
    """
    conn.execute(query, [*astuple(endpoint), bot_id, number])


def put_into_effect(conn: Connection, version_id: int) -> None:
    """For a version that is admitted. Its endpoint is dropped if a newer version's has taken effect."""
    conn.execute(
        f"""
        WITH admitted AS (DELETE FROM pending_endpoints WHERE version_id = %s RETURNING *)
        UPDATE bots b SET ({_COLUMNS}) = (a.url, a.secret, a.batch_size, a.max_concurrency)
        FROM admitted a JOIN versions v ON v.id = a.version_id
        WHERE b.id = v.bot_id AND NOT EXISTS (
            SELECT FROM versions newer
            WHERE newer.bot_id = b.id AND newer.number > v.number AND newer.kind = v.kind
                AND NOT EXISTS (SELECT FROM pending_endpoints WHERE version_id = newer.id)
        )
        """,
        [version_id],
    )
