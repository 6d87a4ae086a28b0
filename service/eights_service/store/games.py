"""Games as rows. A fault in a game that is read back has no message, view or answer: see `faults`."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from eights.arena.records import Cause, Fault, PlayedGame
from eights_service.model.outcomes import Outcome
from eights_service.store.database import Connection

_BEFORE_REPLAY = """
    match_id, number, attempt, first_dealer, seating, winner_seats, rounds_won, endings,
    totals, points, faults
"""
_AMONG_WINNERS = """EXISTS (
    SELECT FROM generate_series(0, length(winner_seats) - 1) winner
    WHERE get_byte(seating, get_byte(winner_seats, winner)) = %(place)s
)"""
_OUTCOMES = {
    Outcome.WON: f"{_AMONG_WINNERS} AND length(winner_seats) = 1",
    Outcome.DRAWN: f"{_AMONG_WINNERS} AND length(winner_seats) > 1",
    Outcome.LOST: f"NOT {_AMONG_WINNERS}",
    Outcome.FORFEITED: """EXISTS (
        SELECT FROM jsonb_array_elements(faults) fault
        WHERE get_byte(seating, (fault ->> 'seat')::integer) = %(place)s)""",
}
_REPLAY_BYTES_PER_READ = 1024 * 1024


def as_rows(match_id: int, games: Iterable[PlayedGame]) -> bytes:
    """For `add`."""
    # The rows are written out here since psycopg's own adapting of arrays costs more than all the rest.
    rows = [
        f"{match_id}\t{game.number}\t{game.attempt}\t{game.first_dealer}"
        f"\t\\\\x{bytes(game.seating).hex()}\t\\\\x{bytes(game.winner_seats).hex()}"
        f"\t\\\\x{bytes(game.rounds_won).hex()}\t{game.endings}"
        f"\t{{{','.join(map(str, game.totals))}}}\t{{{','.join(map(str, game.points))}}}"
        f"\t{_faults_field(game.faults)}\t\\\\x{game.replay.hex()}\n"
        for game in games
    ]
    return "".join(rows).encode()


def add(conn: Connection, rows: bytes) -> None:
    """One COPY. A game that is already there raises UniqueViolation."""
    with conn.cursor() as cursor, cursor.copy(f"COPY games ({_BEFORE_REPLAY}, replay) FROM STDIN") as copy:
        copy.write(rows)


def of_match(
    conn: Connection,
    match_id: int,
    *,
    after: int,
    limit: int,
    replays: bool,
    outcome: tuple[int, Outcome] | None = None,
) -> list[PlayedGame]:
    """In order, past the game numbered `after`. Without `replays`, each replay is empty.

    With them it gives fewer than `limit` where they are large: under some rules one takes megabytes.
    `outcome` keeps those that went so for a place at the table.
    """
    query = f"""
        SELECT {_BEFORE_REPLAY}, replay FROM (
            SELECT *, sum(length(replay)) OVER (ORDER BY number) - length(replay) AS bytes_before FROM (
                SELECT {_BEFORE_REPLAY}, {"replay" if replays else "''::bytea AS replay"} FROM games
                WHERE match_id = %(match_id)s AND number > %(after)s::bigint
                    {"" if outcome is None else f"AND {_OUTCOMES[outcome[1]]}"}
                ORDER BY number LIMIT %(limit)s
            ) page
        ) measured
        WHERE bytes_before < {_REPLAY_BYTES_PER_READ} ORDER BY number
    """
    values = {"match_id": match_id, "after": after, "limit": limit, "place": outcome[0] if outcome else None}
    return [_game(*row[1:]) for row in conn.execute(query, values, binary=True)]


def remove_from(conn: Connection, match_id: int, start: int) -> list[PlayedGame]:
    """Deletes the games numbered `start` and up, and returns them in order, without their replays."""
    query = f"""
        WITH removed AS (DELETE FROM games WHERE match_id = %s AND number >= %s RETURNING {_BEFORE_REPLAY})
        SELECT *, ''::bytea FROM removed ORDER BY number
    """
    return [_game(*row[1:]) for row in conn.execute(query, [match_id, start], binary=True)]


def _faults_field(faults: Sequence[Fault]) -> str:
    if not faults:
        return "\\N"
    return json.dumps(
        [{"seat": f.seat, "round": f.round, "event": f.event, "cause": f.cause} for f in faults]
    )


def _game(
    number: int,
    attempt: int,
    first_dealer: int,
    seating: bytes,
    winner_seats: bytes,
    rounds_won: bytes,
    endings: str,
    totals: list[int],
    points: list[int],
    faults: list[dict[str, Any]] | None,
    replay: bytes,
) -> PlayedGame:
    deal, rotation = divmod(number, len(seating))
    return PlayedGame(
        deal=deal,
        rotation=rotation,
        attempt=attempt,
        seating=tuple(seating),
        totals=tuple(totals),
        winner_seats=tuple(winner_seats),
        rounds_won=tuple(rounds_won),
        first_dealer=first_dealer,
        endings=endings,
        points=tuple(points),
        replay=replay,
        faults=tuple(
            Fault(f["seat"], f["round"], f["event"], Cause(f["cause"]), "", {}, None) for f in faults or ()
        ),
    )
