"""How fast bots have played in earlier tournaments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from psycopg.rows import class_row

from eights_service.store.database import Connection


@dataclass(frozen=True, slots=True)
class PastPace:
    """A bot's pace in one tournament, with what made that tournament's games as long as they were."""

    bot_id: int
    kind: str
    seconds_per_game: float
    setup_seconds: float
    rules_json: dict[str, Any]
    table_size: int


def latest_paces(conn: Connection, bot_ids: Sequence[int], *, others: int) -> list[PastPace]:
    """The newest pace of each of these bots that has one, then of some other bots, newest first."""
    query = """
        WITH latest AS (
            SELECT DISTINCT ON (e.bot_id) e.bot_id, e.id, e.version_id, e.tournament_id,
                p.seconds_per_game, p.setup_seconds
            FROM paces p JOIN entrants e ON e.id = p.entrant_id ORDER BY e.bot_id, e.id DESC
        )
        SELECT b.id AS bot_id, v.kind, seconds_per_game, setup_seconds,
            t.rules AS rules_json, t.table_size
        FROM latest JOIN bots b ON b.id = latest.bot_id JOIN versions v ON v.id = version_id
        JOIN tournaments t ON t.id = tournament_id
        ORDER BY b.id = ANY(%s::bigint[]) DESC, latest.id DESC LIMIT %s
    """
    with conn.cursor(row_factory=class_row(PastPace)) as cursor:
        return cursor.execute(query, [list(bot_ids), len(bot_ids) + others]).fetchall()
