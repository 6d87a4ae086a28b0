"""Which of the bots that dial in are connected."""

from eights.kinds import DIAL_IN
from eights_service.store.database import Connection

CONNECTED = f"""CASE WHEN v.kind = '{DIAL_IN.name}' THEN
    EXISTS (SELECT FROM presence WHERE presence.bot_id = v.bot_id AND connected_until > now()) END"""
"""SQL for whether the version `v` is connected; null unless it dials in."""
ABSENT = f"(({CONNECTED}) IS FALSE)"
"""SQL for whether `v` dials in and is not connected. Its admission then waits, as do its ladders' matches."""


def extend(conn: Connection, bot_id: int, seconds: float) -> bool:
    """Counts the bot as connected for `seconds` from now. True if it was not until now."""
    arrived = not is_connected(conn, bot_id)
    conn.execute(
        """
        INSERT INTO presence VALUES (%s, now() + make_interval(secs => %s))
        ON CONFLICT (bot_id) DO UPDATE SET connected_until = excluded.connected_until
        """,
        [bot_id, seconds],
    )
    return arrived


def is_connected(conn: Connection, bot_id: int) -> bool:
    query = "SELECT FROM presence WHERE bot_id = %s AND connected_until > now()"
    return conn.execute(query, [bot_id]).rowcount > 0


def ever_dials_in(conn: Connection, bot_id: int) -> bool:
    """Whether any of its versions does: an earlier one may still be playing."""
    query = "SELECT FROM versions WHERE bot_id = %s AND kind = %s LIMIT 1"
    return conn.execute(query, [bot_id, DIAL_IN.name]).rowcount > 0


def batch_size_and_tournament(
    conn: Connection, bot_id: int, entrant_id: int | None
) -> tuple[int, str | None]:
    """The bot's, and the entrant's if there is one."""
    query = "SELECT batch_size, (SELECT tournament_id FROM entrants WHERE id = %s) FROM bots WHERE id = %s"
    [(batch_size, tournament_id)] = conn.execute(query, [entrant_id, bot_id])
    return batch_size, tournament_id
