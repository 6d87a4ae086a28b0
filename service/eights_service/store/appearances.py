"""The tournaments in which a bot is entered."""

from eights_service.store.database import Connection


def newest_first(
    conn: Connection, bot_id: int, *, viewer_id: int | None, private_too: bool, before: int | None, limit: int
) -> list[tuple[str, int]]:
    """Each tournament's id and position. Without `private_too`, only the public ones and the viewer's own."""
    query = """
        SELECT t.id, t.position FROM tournaments t
        WHERE EXISTS (SELECT FROM entrants e WHERE e.tournament_id = t.id AND e.bot_id = %(bot_id)s)
            AND (%(private_too)s OR t.visibility = 'public' OR t.owner_id = %(viewer_id)s)
            AND (%(before)s::bigint IS NULL OR t.position < %(before)s)
        ORDER BY t.position DESC LIMIT %(limit)s
    """
    values = {"bot_id": bot_id, "viewer_id": viewer_id, "private_too": private_too}
    return conn.execute(query, {**values, "before": before, "limit": limit}).fetchall()
