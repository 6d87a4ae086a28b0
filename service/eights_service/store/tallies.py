"""The sums that standings are read from, by match and entrant and by match and pair."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from eights.ranking.duel import NOTHING_TESTED
from eights.ranking.tallies import EntrantTally, MatchTally, PairTally
from eights_service.store.database import Connection
from eights_service.store.matches import Match

Columns = list[list[int]]

_OF_MATCHES = "WHERE match_id = ANY(%s::bigint[])"


def _adding(table: str, keys: Sequence[str], sums: Sequence[str]) -> str:
    """A statement that adds to matches' rows, given an array for each column."""
    arrays = ", ".join(["%s::bigint[]"] * (1 + len(keys) + len(sums)))
    return f"""
        INSERT INTO {table} AS t (match_id, {", ".join([*keys, *sums])}) SELECT * FROM unnest({arrays})
        ON CONFLICT (match_id, {", ".join(keys)})
        DO UPDATE SET {", ".join(f"{name} = t.{name} + excluded.{name}" for name in sums)}
    """


_ADD = f"""
    WITH by_entrant AS ({_adding("entrant_tallies", ["entrant_id"], EntrantTally._fields)}),
        by_pair AS ({_adding("pair_tallies", ["first_id", "second_id"], PairTally._fields)})
    UPDATE tournaments SET revision = revision + 1 WHERE id = %s
"""


def add(conn: Connection, tallied: Sequence[tuple[Match, MatchTally]]) -> None:
    """Adds tallies of one or more deals to their matches', and raises their one tournament's revision."""
    entrants, pairs = [], []
    for match, tally in tallied:
        ids = match.entrant_ids
        entrants += [(match.id, each, *sums) for each, sums in zip(ids, tally.entrants, strict=True)]
        pairs += [
            (match.id, *two, *sums) for two, sums in zip(combinations(ids, 2), tally.pairs, strict=True)
        ]
    conn.execute(_ADD, [*_arrays(entrants), *_arrays(pairs), tallied[0][0].tournament_id])


def read_at_one_moment(conn: Connection) -> None:
    """As a transaction's first statement, makes all its reads see one moment."""
    conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")


def by_entrant(conn: Connection, tournament_id: str, *, whole_matches: bool) -> Columns:
    """The columns for `Scoreboard.add_entrants`, over the matches that count, with ids for indexes."""
    sums = ["deals", "shares", "spread", "points", "rounds_played", "rounds_won", "faults"]
    return _summed(conn, "entrant_tallies", ["entrant_id"], sums, tournament_id, whole_matches)


def by_pair(conn: Connection, tournament_id: str, *, whole_matches: bool) -> Columns:
    """The columns for `Scoreboard.add_pairs`, over the matches that count, with ids for indexes."""
    sums = ["deals", "shares", "spread", "point_difference"]
    return _summed(conn, "pair_tallies", ["first_id", "second_id"], sums, tournament_id, whole_matches)


def of_matches(conn: Connection, some: Sequence[Match]) -> dict[int, MatchTally]:
    """By id, for matches that have games."""
    ids = [[match.id for match in some]]
    query = f"SELECT match_id, entrant_id, {', '.join(EntrantTally._fields)} FROM entrant_tallies"
    entrants = {row[:2]: EntrantTally(*row[2:]) for row in conn.execute(f"{query} {_OF_MATCHES}", ids)}
    query = f"SELECT match_id, first_id, second_id, {', '.join(PairTally._fields)} FROM pair_tallies"
    pairs = {row[:3]: PairTally(*row[3:]) for row in conn.execute(f"{query} {_OF_MATCHES}", ids)}
    return {
        match.id: MatchTally(
            tuple(entrants[match.id, each] for each in match.entrant_ids),
            tuple(pairs[match.id, *pair] for pair in combinations(match.entrant_ids, 2)),
        )
        for match in some
    }


def duel_tested(conn: Connection, match_id: int) -> PairTally:
    query = "SELECT deals, shares, squares, point_difference FROM duel_tests WHERE match_id = %s"
    row = conn.execute(query, [match_id]).fetchone()
    return PairTally(*row) if row else NOTHING_TESTED


def set_duel_tested(conn: Connection, match_id: int, tested: PairTally) -> None:
    conn.execute(
        """
        INSERT INTO duel_tests (match_id, deals, shares, squares, point_difference)
        VALUES (%s, %s, %s, %s, %s)
        ON CONFLICT (match_id) DO UPDATE SET (deals, shares, squares, point_difference) =
            (excluded.deals, excluded.shares, excluded.squares, excluded.point_difference)
        """,
        [match_id, *tested],
    )


def end_duel_at(conn: Connection, match_id: int, deals: int) -> None:
    """Makes the match as long as the deals that decided it."""
    query = "UPDATE matches SET deals_total = %s, deals_cut = %s, deals_done = %s WHERE id = %s"
    conn.execute(query, [deals, deals, deals, match_id])


def _arrays(rows: Iterable[Sequence[int]]) -> list[str]:
    return ["{" + ",".join(map(str, column)) + "}" for column in zip(*rows, strict=True)]


def _summed(
    conn: Connection, table: str, keys: list[str], sums: list[str], tournament_id: str, whole_matches: bool
) -> Columns:
    """With `whole_matches`, an unfinished match counts for nothing, and its stand-in counts instead."""
    counted = "CASE WHEN m.status = 'finished' THEN m.id ELSE m.stand_in_id END" if whole_matches else "m.id"
    # Whole columns are far quicker to fetch than the 125,000 rows that 500 entrants make.
    query = f"""
        SELECT {", ".join(f"array_agg({name})" for name in [*keys, "matches", *sums])} FROM (
            SELECT {", ".join(keys)}, count(*) AS matches,
                {", ".join(f"sum({s})::bigint AS {s}" for s in sums)}
            FROM matches m JOIN {table} t ON t.match_id = {counted}
            WHERE m.tournament_id = %s AND m.counts GROUP BY {", ".join(keys)}
        ) summed
    """
    [columns] = conn.execute(query, [tournament_id], binary=True, prepare=False)
    return [column or [] for column in columns]
