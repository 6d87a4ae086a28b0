"""Matches as rows, and the redeals that have some played again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from psycopg.rows import class_row

from eights.kinds import Queue
from eights_service.model.outcomes import Outcome
from eights_service.store.companions import UNCUT
from eights_service.store.database import Connection
from eights_service.store.tournaments import UNFINISHED, Status


@dataclass(frozen=True, slots=True)
class Match:
    id: int
    tournament_id: str
    entrant_ids: list[int]
    """The table's bots, in order. In a gauntlet the entrant comes first."""
    duplicate: bool
    """False if anyone at the table could remember a deal."""
    redeal: int
    deals_total: int
    deals_cut: int
    deals_done: int
    status: Status
    counts: bool
    stand_in_id: int | None
    """In a ladder, the match that the standings count until this one has finished."""

    @property
    def games_total(self) -> int:
        return self.deals_total * len(self.entrant_ids)

    @property
    def games_done(self) -> int:
        return self.deals_done * len(self.entrant_ids)


@dataclass(frozen=True, slots=True)
class NewMatch:
    """A match to be laid out."""

    entrant_ids: list[int]
    duplicate: bool
    queue: Queue
    redeal: int = 0
    stand_in_id: int | None = None


@dataclass(frozen=True, slots=True)
class Redeal:
    tournament_id: str
    number: int
    entrant_id: int
    reason: str
    created_at: datetime
    seed: str = field(repr=False)


# A cancelled tournament's matches are not rewritten: there may be half a million of them.
_COLUMNS = f"""
    id, tournament_id, entrant_ids, duplicate, redeal, deals_total, deals_cut, deals_done, counts,
    stand_in_id,
    CASE WHEN {UNFINISHED} AND (SELECT t.status FROM tournaments t WHERE t.id = tournament_id) = 'cancelled'
        THEN 'cancelled' ELSE status END AS status
"""
_ROWS_PER_COPY = 10_000
_WORTH_ANALYZING = 1000


def get(conn: Connection, match_id: int) -> Match | None:
    with conn.cursor(row_factory=class_row(Match)) as cursor:
        return cursor.execute(f"SELECT {_COLUMNS} FROM matches WHERE id = %s", [match_id]).fetchone()


def lock_uncut(conn: Connection, match_ids: Sequence[int]) -> list[Match]:
    """Those of them that still have deals to cut, and that nobody else has locked."""
    query = f"""
        SELECT {_COLUMNS} FROM matches WHERE id = ANY(%s::bigint[]) AND {UNCUT} FOR NO KEY UPDATE SKIP LOCKED
    """
    with conn.cursor(row_factory=class_row(Match)) as cursor:
        return cursor.execute(query, [list(match_ids)]).fetchall()


def of_tournament(
    conn: Connection,
    tournament_id: str,
    *,
    with_any: list[int] | None = None,
    outcome: Outcome | None = None,
    after: int = 0,
    limit: int | None,
) -> list[Match]:
    """In the order of their ids; `with_any` keeps those in which one of these entrants sits.

    With an `outcome`, it must be that entrant's.
    """
    query = f"""
        SELECT {_COLUMNS} FROM matches
        WHERE tournament_id = %(id)s AND id > %(after)s
            AND (%(with_any)s::bigint[] IS NULL OR entrant_ids && %(with_any)s::bigint[])
            {"" if outcome is None else _with_outcome(outcome)}
        ORDER BY id LIMIT %(limit)s
    """
    values = {"id": tournament_id, "after": after, "with_any": with_any, "limit": limit}
    with conn.cursor(row_factory=class_row(Match)) as cursor:
        return cursor.execute(query, values).fetchall()


def _with_outcome(outcome: Outcome) -> str:
    """A match is won, drawn or lost by its games won, once it has finished."""
    best_other = """(SELECT max(shares) FROM entrant_tallies other
                     WHERE other.match_id = own.match_id AND other.entrant_id <> own.entrant_id)"""
    condition = {
        Outcome.WON: f"status = 'finished' AND own.shares > {best_other}",
        Outcome.DRAWN: f"status = 'finished' AND own.shares = {best_other}",
        Outcome.LOST: f"status = 'finished' AND own.shares < {best_other}",
        Outcome.FORFEITED: "own.faults > 0",
    }[outcome]
    return f"""AND EXISTS (
        SELECT FROM entrant_tallies own
        WHERE own.match_id = matches.id AND own.entrant_id = ANY(%(with_any)s::bigint[]) AND {condition})"""


def seed_of(conn: Connection, match: Match) -> str:
    """The seed that deals this match's cards: its redeal's, or else its tournament's."""
    [(seed,)] = conn.execute(
        """
        SELECT coalesce(r.seed, t.seed)
        FROM tournaments t LEFT JOIN redeals r ON r.tournament_id = t.id AND r.number = %s WHERE t.id = %s
        """,
        [match.redeal, match.tournament_id],
    )
    return str(seed)


def add(conn: Connection, tournament_id: str, new: Iterable[NewMatch], deals: int) -> int:
    """Says how many there were."""
    statement = """
        COPY matches (tournament_id, entrant_ids, duplicate, queue, redeal, stand_in_id, deals_total)
        FROM STDIN
    """
    count, remaining = 0, iter(new)
    # In short statements, since a worker whose COPY goes on for long is taken for a frozen one.
    while some := list(islice(remaining, _ROWS_PER_COPY)):
        count += len(some)
        with conn.cursor() as cursor, cursor.copy(statement) as copy:
            copy.set_types(["text", "bigint[]", "boolean", "text", "integer", "bigint", "integer"])
            for each in some:
                copy.write_row(
                    (
                        tournament_id,
                        each.entrant_ids,
                        each.duplicate,
                        each.queue,
                        each.redeal,
                        each.stand_in_id,
                        deals,
                    )
                )
    if count >= _WORTH_ANALYZING:
        # Until autovacuum comes round, workers would claim their work by plans made for a small table.
        conn.execute("ANALYZE (SKIP_LOCKED) matches")
    return count


def any_unfinished(conn: Connection, tournament_id: str) -> bool:
    query = f"SELECT FROM matches WHERE tournament_id = %s AND {UNFINISHED} LIMIT 1"
    return conn.execute(query, [tournament_id]).rowcount > 0


def any_counting_with(conn: Connection, tournament_id: str, entrant_id: int) -> bool:
    query = "SELECT FROM matches WHERE tournament_id = %s AND counts AND %s = ANY(entrant_ids) LIMIT 1"
    return conn.execute(query, [tournament_id, entrant_id]).rowcount > 0


def set_aside(conn: Connection, match_ids: list[int]) -> None:
    """Stops them counting, and cancels the unfinished among them."""
    query = f"""
        UPDATE matches SET counts = false, status = CASE WHEN {UNFINISHED} THEN 'cancelled' ELSE status END
        WHERE id = ANY(%s::bigint[])
    """
    conn.execute(query, [match_ids])


def extend(conn: Connection, match_id: int, deals: int) -> None:
    """Has a match that had finished play on."""
    query = "UPDATE matches SET deals_total = deals_total + %s, status = 'running' WHERE id = %s"
    conn.execute(query, [deals, match_id])


def count_again(conn: Connection, match_ids: list[int]) -> None:
    conn.execute("UPDATE matches SET counts = true WHERE id = ANY(%s::bigint[])", [match_ids])


def add_redeal(conn: Connection, tournament_id: str, entrant_id: int, reason: str, seed: str) -> None:
    """The tournament must be locked."""
    conn.execute(
        """
        INSERT INTO redeals (tournament_id, number, entrant_id, reason, seed)
        SELECT %(id)s, count(*) + 1, %(entrant_id)s, %(reason)s, %(seed)s
        FROM redeals WHERE tournament_id = %(id)s
        """,
        {"id": tournament_id, "entrant_id": entrant_id, "reason": reason, "seed": seed},
    )


def redeals_of(conn: Connection, tournament_ids: Sequence[str]) -> list[Redeal]:
    query = """
        SELECT tournament_id, number, entrant_id, reason, created_at, seed FROM redeals
        WHERE tournament_id = ANY(%s) ORDER BY number
    """
    with conn.cursor(row_factory=class_row(Redeal)) as cursor:
        return cursor.execute(query, [list(tournament_ids)]).fetchall()
