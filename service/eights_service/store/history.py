"""A ladder's standings over time. They outlive the games that they were made of.

Any other tournament has rows only for its webhooks' sake.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from psycopg.rows import class_row

from eights.ranking.standings import Standing
from eights_service.store.access import SEES_APPEARANCE, Viewer
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant


@dataclass(frozen=True, slots=True)
class HistoryRow:
    id: int
    at: datetime
    bot: str
    version: int
    rank: int
    games: int
    win_rate: float
    win_rate_interval: list[float]
    rating: float
    earlier_version: int | None
    earlier_win_rate: float | None
    earlier_interval: list[float] | None
    """All three are of the last row of the bot's version before this one."""


_LAST_OF_ENTRY = "SELECT * FROM ladder_history WHERE entry_id = {} ORDER BY id DESC LIMIT 1"
_LAST_OF_EACH_VERSION = """
    SELECT max(id) FROM ladder_history WHERE tournament_id = %(id)s AND bot_id = %(bot_id)s GROUP BY version
"""


def add(
    conn: Connection, tournament_id: str, rows: Sequence[tuple[Entrant, Standing]], *, moves_only: bool
) -> None:
    """Adds those that differ from their entry's last row: with `moves_only`, in their rank or version."""
    query = f"""
        INSERT INTO ladder_history (tournament_id, at, entry_id, bot_id, version, rank, games,
            win_rate, win_rate_low, win_rate_high, rating, moved)
        SELECT %s, statement_timestamp(), new.*,
            (new.version, new.rank) IS DISTINCT FROM (last.version, last.rank)
        FROM unnest(%s::bigint[], %s::bigint[], %s::integer[], %s::integer[], %s::bigint[],
                    %s::float8[], %s::float8[], %s::float8[], %s::float8[])
            new (entry_id, bot_id, version, rank, games, win_rate, low, high, rating)
        LEFT JOIN LATERAL ({_LAST_OF_ENTRY.format("new.entry_id")}) last ON true
        WHERE (new.version, new.rank) IS DISTINCT FROM (last.version, last.rank)
            OR (NOT %s AND (new.games, new.win_rate, new.rating) <> (last.games, last.win_rate, last.rating))
        ORDER BY new.rank
    """
    values = [
        (
            who.entry_id,
            who.bot_id,
            row.version,
            row.rank,
            row.games,
            row.win_rate,
            *row.win_rate_interval,
            row.rating,
        )
        for who, row in rows
    ]
    if values:
        conn.execute(query, [tournament_id, *map(list, zip(*values, strict=True)), moves_only])


def set_ladder_recorded(conn: Connection, tournament_id: str) -> None:
    conn.execute(
        "UPDATE tournaments SET recorded_at = clock_timestamp(), recorded_revision = revision WHERE id = %s",
        [tournament_id],
    )


def advance_recorded_revision(conn: Connection, tournament_id: str, revision: int) -> bool:
    """For one that is no ladder. False if it has got that far; if not, it is now locked."""
    query = (
        "UPDATE tournaments SET recorded_revision = %(to)s WHERE id = %(id)s AND recorded_revision < %(to)s"
    )
    return conn.execute(query, {"id": tournament_id, "to": revision}).rowcount > 0


def set_previous_ranks(conn: Connection, tournament_id: str) -> None:
    """To each entry's last recorded rank."""
    conn.execute(
        f"""
        UPDATE entrants SET previous_rank = last.rank
        FROM entrants e, LATERAL ({_LAST_OF_ENTRY.format("coalesce(e.entry_id, e.id)")}) last
        WHERE entrants.id = e.id AND e.tournament_id = %s AND NOT e.former
            AND e.previous_rank IS DISTINCT FROM last.rank
        """,
        [tournament_id],
    )


def rows(
    conn: Connection,
    tournament_id: str,
    viewer: Viewer,
    *,
    bot_id: int | None = None,
    version: int | None = None,
    moves_only: bool = False,
    last_of_each_version: bool = False,
    after: int = 0,
    newest: bool = False,
    limit: int,
) -> list[HistoryRow]:
    """Those that the viewer may see, oldest first. With `newest`, the last `limit` rather than the first."""
    conditions = {
        "h.bot_id = %(bot_id)s": bot_id is not None,
        "h.version = %(version)s": version is not None,
        "h.moved": moves_only,
        f"h.id IN ({_LAST_OF_EACH_VERSION})": last_of_each_version,
    }
    query = f"""
        SELECT h.id, h.at, b.name AS bot, h.version, h.rank, h.games, h.win_rate, h.rating,
            ARRAY[h.win_rate_low, h.win_rate_high] AS win_rate_interval, earlier.*
        FROM ladder_history h JOIN tournaments t ON t.id = h.tournament_id JOIN bots b ON b.id = h.bot_id
        LEFT JOIN LATERAL (
            SELECT version AS earlier_version, win_rate AS earlier_win_rate,
                ARRAY[win_rate_low, win_rate_high] AS earlier_interval
            FROM ladder_history
            WHERE tournament_id = h.tournament_id AND bot_id = h.bot_id AND version < h.version
            ORDER BY version DESC, id DESC LIMIT 1
        ) earlier ON true
        WHERE h.tournament_id = %(id)s AND h.id > %(after)s AND {SEES_APPEARANCE}
            {"".join(f" AND {condition}" for condition, wanted in conditions.items() if wanted)}
        ORDER BY h.id {"DESC" if newest else ""} LIMIT %(limit)s
    """
    values = {"id": tournament_id, "bot_id": bot_id, "version": version, "after": after, "limit": limit}
    with conn.cursor(row_factory=class_row(HistoryRow)) as cursor:
        found = cursor.execute(query, values | viewer.values).fetchall()
    return found[::-1] if newest else found
