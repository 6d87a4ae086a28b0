"""The tournaments in which a bot is entered."""

from eights_service.store.access import SEES_APPEARANCE, Viewer
from eights_service.store.database import Connection


def newest_first(
    conn: Connection,
    bot_id: int,
    viewer: Viewer,
    *,
    version_id: int | None,
    unfinished: bool,
    before: int | None,
    limit: int,
) -> list[tuple[str, int]]:
    """The id and position of each in which the viewer may see this bot, or this version of it."""
    query = f"""
        SELECT t.id, t.position FROM tournaments t, bots b
        WHERE b.id = %(bot_id)s AND {SEES_APPEARANCE}
            AND EXISTS (
                SELECT FROM entrants e WHERE e.tournament_id = t.id AND e.bot_id = b.id
                    AND (%(version_id)s::bigint IS NULL
                         OR coalesce(e.version_id, e.asked_version_id) = %(version_id)s)
            )
            AND (NOT %(unfinished)s OR t.status IN ('scheduled', 'running'))
            AND (%(before)s::bigint IS NULL OR t.position < %(before)s)
        ORDER BY t.position DESC LIMIT %(limit)s
    """
    values = {
        "bot_id": bot_id,
        "version_id": version_id,
        "unfinished": unfinished,
        "before": before,
        "limit": limit,
    }
    return conn.execute(query, values | viewer.values).fetchall()
