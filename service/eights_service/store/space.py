"""About how much disk a user's tournaments take. Triggers count their entrants and matches."""

from collections.abc import Mapping, Sequence

from eights.arena.records import PlayedGame
from eights_service.store.database import Connection

MATCH_BYTES = 300
"""The default of `matches.stored_bytes`."""

_GAME_BYTES = 200
_TALLY_BYTES = 150


def bytes_for(games: Sequence[PlayedGame]) -> int:
    """What a match's games count as, with its tallies if they are its first."""
    seats = len(games[0].seating)
    size = sum(_GAME_BYTES + len(game.replay) + 4 * len(game.points) for game in games)
    return size + (_TALLY_BYTES * seats * (seats + 1) // 2 if games[0].deal == 0 else 0)


def add_games(conn: Connection, tournament_id: str, bytes_by_match: Mapping[int, int]) -> None:
    conn.execute(
        """
        WITH by_match AS (
            UPDATE matches SET stored_bytes = stored_bytes + size
            FROM unnest(%(ids)s::bigint[], %(sizes)s::bigint[]) added (match_id, size)
            WHERE id = ANY(%(ids)s::bigint[]) AND id = match_id
        )
        UPDATE tournaments SET stored_bytes = stored_bytes + %(all)s WHERE id = %(tournament)s
        """,
        {
            "tournament": tournament_id,
            "ids": list(bytes_by_match),
            "sizes": list(bytes_by_match.values()),
            "all": sum(bytes_by_match.values()),
        },
    )


def used_by_player(conn: Connection, user_id: int) -> int | None:
    """None for an admin. A group's tournaments don't count."""
    query = """
        SELECT (
            SELECT coalesce(sum(stored_bytes), 0) FROM tournaments WHERE owner_id = u.id AND group_id IS NULL
        )
        FROM users u WHERE u.id = %s AND u.role <> 'admin'
    """
    row = conn.execute(query, [user_id]).fetchone()
    return int(row[0]) if row else None


def forget_long_retired(conn: Connection, user_id: int, kept: int) -> None:
    """Deletes the logs and faults of a player's retired bots, but for the `kept` that were retired last."""
    conn.execute(
        """
        WITH old AS (
            SELECT b.id FROM bots b JOIN users u ON u.id = b.owner_id
            WHERE u.id = %s AND u.role <> 'admin' AND b.retired_at IS NOT NULL
            ORDER BY b.retired_at DESC OFFSET %s
        ), their_logs AS (
            DELETE FROM logs WHERE id IN (
                SELECT id FROM logs WHERE bot_id IN (SELECT id FROM old) FOR UPDATE SKIP LOCKED
            )
        )
        DELETE FROM faults WHERE id IN (
            SELECT id FROM faults WHERE bot_id IN (SELECT id FROM old) FOR UPDATE SKIP LOCKED
        )
        """,
        [user_id, kept],
    )
