"""How long entrants have taken over their moves."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

from eights.arena.records import Thinking
from eights_service.store.database import Connection


def add(conn: Connection, by_entrant: Mapping[int, Thinking]) -> None:
    """Takes what one piece adds. Its tournament is locked."""
    query = """
        INSERT INTO thinking AS t
        SELECT * FROM unnest(%s::bigint[], %s::bigint[], %s::float8[], %s::float8[], %s::float8[])
        ON CONFLICT (entrant_id) DO UPDATE
        SET moves = t.moves + excluded.moves, seconds = t.seconds + excluded.seconds,
            worst_seconds = greatest(t.worst_seconds, excluded.worst_seconds),
            clock_share = greatest(t.clock_share, excluded.clock_share)
    """
    rows = [(entrant_id, *astuple(each)) for entrant_id, each in by_entrant.items() if each != Thinking()]
    if rows:
        conn.execute(query, [list(column) for column in zip(*rows, strict=True)])


def of_entrants(conn: Connection, entrant_ids: Sequence[int]) -> dict[int, Thinking]:
    """For those that have been timed."""
    query = """
        SELECT entrant_id, moves, seconds, worst_seconds, clock_share FROM thinking
        WHERE entrant_id = ANY(%s::bigint[])
    """
    return {row[0]: Thinking(*row[1:]) for row in conn.execute(query, [list(entrant_ids)])}
