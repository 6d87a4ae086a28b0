"""Cutting pieces from matches, and crediting them when they have been played."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from psycopg.errors import LockNotAvailable

from eights.kinds import KINDS, Queue
from eights_service.store.database import Connection
from eights_service.store.presence import ABSENT

# A bot keeps its endpoint's settings when it turns to uploads, for its earlier versions alone.
_REMOTE_KINDS = [kind.name for kind in KINDS.values() if kind.is_remote]


@dataclass(frozen=True, slots=True)
class Pace:
    """What one entrant adds to the time that a piece takes."""

    seconds_per_game: float
    setup_seconds: float
    """Paid once a piece, whatever its size: starting processes, and loading."""


@dataclass(frozen=True, slots=True)
class Seated:
    """An entrant as a piece needs it."""

    entrant_id: int
    bot_id: int
    version_id: int
    name: str
    number: int
    kind: str
    batch_size: int | None
    """None unless it is remote."""
    pace: Pace | None
    author_id: int | None = None
    """The bot's owner."""


@dataclass(frozen=True, slots=True)
class EndpointLimit:
    author_id: int
    max_concurrency: int


def next_match_id(conn: Connection, tournament_id: str, queue: Queue, without: Collection[int]) -> int | None:
    """The least advanced match that has deals left to cut, and none of the entrants `without`."""
    row = conn.execute(
        """
        SELECT id FROM matches
        WHERE tournament_id = %s AND queue = %s AND status IN ('scheduled', 'running')
            AND deals_cut < deals_total AND NOT entrant_ids && %s::bigint[]
        ORDER BY deals_cut, id LIMIT 1
        """,
        [tournament_id, queue, list(without)],
    ).fetchone()
    return row[0] if row else None


def entrants_with(
    conn: Connection,
    tournament_id: str,
    *,
    endpoint_ids: Collection[int] = (),
    kinds: Collection[str] = (),
    author_ids: Collection[int] = (),
    absent: bool = False,
    slower_than: float | None = None,
) -> set[int]:
    """Those of these endpoints, kinds or authors, the `absent`, and those over `slower_than` s a deal."""
    rows = conn.execute(
        f"""
        SELECT e.id FROM entrants e
        JOIN tournaments t ON t.id = e.tournament_id
        JOIN versions v ON v.id = e.version_id
        JOIN bots b ON b.id = e.bot_id
        LEFT JOIN paces p ON p.entrant_id = e.id
        WHERE t.id = %s AND NOT e.former AND (
            (e.bot_id = ANY(%s::bigint[]) AND v.kind = ANY(%s::text[])) OR v.kind = ANY(%s::text[])
            OR b.owner_id = ANY(%s::bigint[]) OR (%s AND {ABSENT})
            OR p.setup_seconds + p.seconds_per_game * t.table_size > %s::double precision
        )
        """,
        [
            tournament_id,
            list(endpoint_ids),
            _REMOTE_KINDS,
            list(kinds),
            list(author_ids),
            absent,
            slower_than,
        ],
    )
    return {entrant_id for (entrant_id,) in rows}


def endpoint_limits(conn: Connection, bot_ids: Collection[int]) -> dict[int, EndpointLimit]:
    query = "SELECT id, owner_id, max_concurrency FROM bots WHERE id = ANY(%s::bigint[])"
    return {bot_id: EndpointLimit(*limit) for bot_id, *limit in conn.execute(query, [list(bot_ids)])}


def seated(conn: Connection, entrant_ids: list[int]) -> list[Seated]:
    """In the order of the ids."""
    rows = conn.execute(
        """
        SELECT e.id, b.id, v.id, b.name, v.number, v.kind, CASE WHEN v.kind = ANY(%s) THEN b.batch_size END,
            b.owner_id, p.seconds_per_game, p.setup_seconds
        FROM entrants e
        JOIN bots b ON b.id = e.bot_id
        JOIN versions v ON v.id = e.version_id
        LEFT JOIN paces p ON p.entrant_id = e.id
        WHERE e.id = ANY(%s::bigint[])
        """,
        [_REMOTE_KINDS, entrant_ids],
    )
    found = [
        Seated(entrant, bot, version, name, number, kind, batch, Pace(each, setup) if each else None, author)
        for entrant, bot, version, name, number, kind, batch, author, each, setup in rows
    ]
    return sorted(found, key=lambda entrant: entrant_ids.index(entrant.entrant_id))


def cut(conn: Connection, match_id: int, deals: range) -> bool:
    """Takes the match's next deals. False if it has been cancelled or decided in the meantime.

    It waits for a commit that holds the match, but not for anything long, such as a deletion: every other
    claim is waiting behind this one.
    """
    query = """
        UPDATE matches SET deals_cut = %s, status = 'running' WHERE id = (
            SELECT id FROM matches WHERE id = %s AND deals_cut = %s AND status IN ('scheduled', 'running')
            FOR NO KEY UPDATE {}
        )
    """
    values = [deals.stop, match_id, deals.start]
    if conn.execute(query.format("SKIP LOCKED"), values).rowcount:
        return True
    try:
        with conn.transaction():
            conn.execute("SET LOCAL lock_timeout = '500ms'")
            return conn.execute(query.format(""), values).rowcount > 0
    except LockNotAvailable:
        return False


def lock_for_commit(conn: Connection, tournament_id: str, match_ids: Collection[int]) -> set[int]:
    """Locks a tournament, then these matches of it. Gives those that are running, if it is."""
    tournament = "SELECT FROM tournaments WHERE id = %s AND status = 'running' FOR NO KEY UPDATE"
    if not conn.execute(tournament, [tournament_id]).rowcount:
        return set()
    query = """
        SELECT id FROM matches WHERE id = ANY(%s::bigint[]) AND status = 'running'
        ORDER BY id FOR NO KEY UPDATE
    """
    return {match_id for (match_id,) in conn.execute(query, [list(match_ids)])}


def credit(conn: Connection, tournament_id: str, deals_by_match: Mapping[int, int]) -> bool:
    """Adds pieces to the progress of their matches and tournament. True if that finishes any match."""
    rows = conn.execute(
        """
        WITH tournament AS (
            UPDATE tournaments SET games_done = games_done + %(all)s * table_size WHERE id = %(tournament)s
        )
        UPDATE matches SET deals_done = deals_done + deals,
            status = CASE WHEN deals_done + deals = deals_total THEN 'finished' ELSE status END
        FROM unnest(%(ids)s::bigint[], %(deals)s::integer[]) played (match_id, deals)
        WHERE id = ANY(%(ids)s::bigint[]) AND id = match_id RETURNING status = 'finished'
        """,
        {
            "tournament": tournament_id,
            "ids": list(deals_by_match),
            "deals": list(deals_by_match.values()),
            "all": sum(deals_by_match.values()),
        },
    )
    return any(finished for (finished,) in rows)


def finish_early(conn: Connection, match_id: int) -> None:
    """Ends a match whose duel has been decided. Its other pieces can no longer be committed."""
    conn.execute("UPDATE matches SET status = 'finished' WHERE id = %s", [match_id])


def set_paces(conn: Connection, paces: Mapping[int, Pace]) -> None:
    """Takes a pace for each entrant's id."""
    with conn.cursor() as cursor:
        cursor.executemany(
            """
            INSERT INTO paces (entrant_id, seconds_per_game, setup_seconds) VALUES (%s, %s, %s)
            ON CONFLICT (entrant_id) DO UPDATE
            SET seconds_per_game = excluded.seconds_per_game, setup_seconds = excluded.setup_seconds
            """,
            [(entrant_id, pace.seconds_per_game, pace.setup_seconds) for entrant_id, pace in paces.items()],
        )
