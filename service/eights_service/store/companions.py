"""Short matches that could be played together with another. Each query reads an index of a few entrants."""

from collections.abc import Collection
from typing import NamedTuple

from eights_service.store.database import Connection

UNCUT = "queue = 'play' AND status IN ('scheduled', 'running') AND deals_cut < deals_total"
"""SQL about a match, as in the indexes."""

_FROM_EACH_SEAT = 8
_MOST_MATCHES = 400


class Uncut(NamedTuple):
    match_id: int
    entrant_ids: list[int]
    deals: int
    """Those that are left to cut."""


def opponents_to_come(conn: Connection, entrant_ids: Collection[int], quicker_than: float) -> set[int]:
    """Those in a few uncut matches of each entrant's, against opponents of under so many seconds a game."""

    def few(own: int, other: int) -> str:
        return f"""(
            SELECT entrant_ids FROM matches
            WHERE entrant_ids[{own}] = entrant.id AND {UNCUT}
                AND (SELECT seconds_per_game FROM paces WHERE entrant_id = entrant_ids[{other}]) < %(seconds)s
            ORDER BY entrant_ids[{other}] LIMIT {_FROM_EACH_SEAT}
        )"""

    query = f"""
        SELECT DISTINCT unnest(entrant_ids)
        FROM unnest(%(ids)s::bigint[]) entrant (id), LATERAL ({few(1, 2)} UNION ALL {few(2, 1)}) tables
    """
    return {each for (each,) in conn.execute(query, {"ids": list(entrant_ids), "seconds": quicker_than})}


def among(conn: Connection, entrant_ids: Collection[int], most_deals: int) -> list[Uncut]:
    """Matches that seat only these entrants, and have no more than so many deals left to cut."""
    query = f"""
        SELECT id, entrant_ids, deals_total - deals_cut FROM matches
        WHERE entrant_ids[1] = ANY(%(ids)s::bigint[]) AND entrant_ids[2] = ANY(%(ids)s::bigint[]) AND {UNCUT}
            AND entrant_ids <@ %(ids)s::bigint[] AND deals_total - deals_cut <= %(deals)s
        ORDER BY entrant_ids[1], entrant_ids[2] LIMIT {_MOST_MATCHES}
    """
    rows = conn.execute(query, {"ids": list(entrant_ids), "deals": most_deals}, binary=True)
    return [Uncut(*row) for row in rows]
