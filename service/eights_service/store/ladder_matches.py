"""What claiming reads of a ladder, in order to serve its authors in turn."""

from collections.abc import Collection
from dataclasses import dataclass

from eights.kinds import Queue
from eights_service.store.database import Connection

_FROM_EACH_END = 100


@dataclass(frozen=True, slots=True)
class Authorship:
    bot_id: int
    author_id: int | None
    """None for a house bot, and for a bot of the ladder's own owner."""


def authorships(conn: Connection, tournament_id: str) -> dict[int, Authorship]:
    """By entrant, for those that play now."""
    query = """
        SELECT e.id, b.id, nullif(b.owner_id, t.owner_id)
        FROM tournaments t JOIN entrants e ON e.tournament_id = t.id JOIN bots b ON b.id = e.bot_id
        WHERE t.id = %s AND NOT e.former
    """
    return {entrant_id: Authorship(*rest) for entrant_id, *rest in conn.execute(query, [tournament_id])}


def candidates(
    conn: Connection, tournament_id: str, queue: Queue, without: Collection[int]
) -> dict[int, list[int]]:
    """Matches that have deals left to cut and none of the entrants `without`, with their entrants.

    Of very many it gives those that have waited longest, and those that are begun or newest.
    """
    uncut = """
        SELECT id, entrant_ids FROM matches
        WHERE tournament_id = %(id)s AND queue = %(queue)s AND status IN ('scheduled', 'running')
            AND deals_cut < deals_total AND NOT entrant_ids && %(without)s::bigint[]
    """
    query = f"""
        ({uncut} ORDER BY deals_cut, id LIMIT {_FROM_EACH_END})
        UNION ({uncut} ORDER BY deals_cut DESC, id DESC LIMIT {_FROM_EACH_END})
    """
    values = {"id": tournament_id, "queue": queue, "without": list(without)}
    return dict(conn.execute(query, values, binary=True).fetchall())
