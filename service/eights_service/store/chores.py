"""Upkeep that takes too long for a request, left for a worker."""

from eights_service.store.database import Connection

_RECLAIM_SPACE = "reclaim_space"


def ask_to_reclaim_space(conn: Connection) -> None:
    conn.execute("INSERT INTO chores (name) VALUES (%s) ON CONFLICT DO NOTHING", [_RECLAIM_SPACE])


def reclaim_space_if_asked(conn: Connection) -> None:
    """Frees deleted rows' space for new ones, and returns to the disk what lies at a table's end.

    It blocks nobody, and can't run in a transaction. If it is cut short, autovacuum does the rest.
    """
    if conn.execute("DELETE FROM chores WHERE name = %s", [_RECLAIM_SPACE]).rowcount:
        conn.execute("VACUUM (SKIP_LOCKED) games, faults, entrant_tallies, pair_tallies, matches")
