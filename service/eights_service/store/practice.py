"""Practice games as rows, and as work for a slot."""

import struct
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, Final

from psycopg.rows import dict_row
from psycopg.types.json import Jsonb

from eights.arena.records import Cause
from eights.engine.rules import Rules
from eights.kinds import Queue
from eights_service.store.database import Connection
from eights_service.store.presence import ABSENT

OWNER_ID: Final = 0
"""All practice games together get the share of the slots that one user does, under an id that no user has."""

UNCLAIMED = f"""p.queue IS NOT NULL
    AND NOT EXISTS (SELECT FROM versions v WHERE v.id = ANY(p.thinker_ids) AND {ABSENT})
    AND NOT EXISTS (
        SELECT FROM jobs j JOIN practice_games its ON its.id = j.practice_id
        WHERE (its.id = p.id OR its.user_id = p.user_id) AND (j.lease IS NOT NULL OR j.held_until > now())
    )"""
"""SQL for whether a slot may begin on the game `p` now. A user has one job at a time."""


@dataclass(frozen=True, slots=True)
class Forfeit:
    seat: int
    cause: Cause
    round: int
    event: int
    """How many of the round's events had happened."""
    message: str | None


@dataclass(frozen=True, slots=True)
class StoredGame:
    """The migration describes the fields."""

    id: str = field(repr=False)
    user_id: int | None
    ruleset: str
    rules: Rules
    version_ids: list[int]
    key: bytes = field(repr=False)
    moved_at: datetime
    moves: tuple[int, ...] = ()
    forfeits: tuple[Forfeit, ...] = ()
    hint_version_id: int | None = None
    hint_move: str | None = None
    hint_fault: str | None = None
    queue: Queue | None = None
    thinker_ids: list[int] = field(default_factory=list)


def _read(conn: Connection, rest_of_query: str, *values: object) -> list[StoredGame]:
    with conn.cursor(row_factory=dict_row) as cursor:
        return [
            _game(row) for row in cursor.execute(f"SELECT * FROM practice_games p {rest_of_query}", values)
        ]


def _game(row: dict[str, Any]) -> StoredGame:
    del row["address_sha256"]
    read: dict[str, Any] = {
        "rules": Rules.from_json(row["rules"]),
        "moves": struct.unpack(f">{len(row['moves']) // 2}H", row["moves"]),
        "forfeits": tuple(Forfeit(**each | {"cause": Cause(each["cause"])}) for each in row["forfeits"]),
    }
    return StoredGame(**row | read)


def get(conn: Connection, game_id: str, *, lock: bool = False) -> StoredGame | None:
    """Lock a game before its job."""
    return next(iter(_read(conn, "WHERE id = %s" + (" FOR UPDATE" if lock else ""), game_id)), None)


def of_user(conn: Connection, user_id: int) -> list[StoredGame]:
    """The one that was last played comes first."""
    return _read(conn, "WHERE user_id = %s ORDER BY moved_at DESC", user_id)


def lock_next_unclaimed(
    conn: Connection, queue: Queue, without_kinds: Collection[str], without_bots: Collection[int]
) -> StoredGame | None:
    """The one that has waited longest."""
    query = f"""
        WHERE p.queue = %s AND {UNCLAIMED} AND NOT EXISTS (
            SELECT FROM versions
            WHERE id = ANY(p.thinker_ids) AND (kind = ANY(%s::text[]) OR bot_id = ANY(%s::bigint[]))
        )
        ORDER BY moved_at LIMIT 1 FOR UPDATE SKIP LOCKED
    """
    return next(iter(_read(conn, query, queue, list(without_kinds), list(without_bots))), None)


def add(conn: Connection, game: StoredGame, address_sha256: bytes | None) -> None:
    """With no moves yet."""
    conn.execute(
        """
        INSERT INTO practice_games (id, user_id, address_sha256, ruleset, rules, version_ids, key)
        VALUES (%s, %s, %s, %s, %s, %s::bigint[], %s)
        """,
        [
            *(game.id, game.user_id, address_sha256),
            *(game.ruleset, Jsonb(game.rules.to_json()), game.version_ids, game.key),
        ],
    )


def save(conn: Connection, game: StoredGame) -> None:
    conn.execute(
        """
        UPDATE practice_games SET moves = %s, forfeits = %s, hint_version_id = %s, hint_move = %s,
            hint_fault = %s, queue = %s, thinker_ids = %s::bigint[], moved_at = clock_timestamp()
        WHERE id = %s
        """,
        [
            struct.pack(f">{len(game.moves)}H", *game.moves),
            Jsonb([asdict(each) for each in game.forfeits]),
            *(game.hint_version_id, game.hint_move, game.hint_fault, game.queue, game.thinker_ids, game.id),
        ],
    )


def delete(conn: Connection, game_id: str) -> None:
    conn.execute("DELETE FROM practice_games WHERE id = %s", [game_id])


def keep_latest_of(conn: Connection, user_id: int | None, address_sha256: bytes | None, count: int) -> None:
    """Of a user's games, or of those of the guests at an address."""
    _delete(
        conn,
        "WHERE user_id = %s OR address_sha256 = %s ORDER BY moved_at DESC OFFSET %s",
        *(user_id, address_sha256, count),
    )


def delete_old(conn: Connection, days: int, kept_for_guests: int) -> None:
    _delete(conn, "WHERE now() - moved_at > make_interval(days => %s::integer)", days)
    _delete(conn, "WHERE user_id IS NULL ORDER BY moved_at DESC OFFSET %s", kept_for_guests)


def _delete(conn: Connection, which: str, *values: object) -> None:
    query = f"""
        DELETE FROM practice_games WHERE id IN (
            SELECT id FROM practice_games WHERE id IN (SELECT id FROM practice_games {which})
            FOR UPDATE SKIP LOCKED
        )
    """
    conn.execute(query, values)
