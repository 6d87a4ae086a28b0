"""Tournaments as rows: their terms, their state, and the changes between states."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal, cast

from psycopg import sql
from psycopg.rows import dict_row
from psycopg.types.json import Jsonb

from eights.formats.terms import Terms
from eights_service.store.access import KNOWS_TOURNAMENT, Viewer
from eights_service.store.database import Connection

Status = Literal["scheduled", "running", "finished", "cancelled", "failed"]
UNFINISHED = "status IN ('scheduled', 'running', 'failed')"
"""SQL about a match."""

# Any other setting is kept in the column `options`.
_SETTING_COLUMNS = (
    *("name", "format", "table_size", "games_per_match", "ruleset", "rules", "move_time_ms", "time_bank_ms"),
    *("allowed_kinds", "visibility", "open", "entries_per_player", "starts_at", "seed"),
)


@dataclass(frozen=True, kw_only=True, repr=False)
class Tournament(Terms):
    """Its seed is secret: `operations.tournaments.viewing` says who may see it, and when."""

    id: str
    position: int
    owner_id: int
    owner: str
    created_at: datetime
    status: Status
    reason: str | None
    started_at: datetime | None
    finished_at: datetime | None
    seeds_revealed: int
    games_total: int
    games_done: int
    resumed_at: datetime | None
    games_at_resume: int
    revision: int
    read_at: datetime
    """The database's clock when this was read: the one clock that deadlines are judged by."""

    @property
    def settled(self) -> bool:
        """Whether it will stay as it is unless somebody acts."""
        return self.status not in ("scheduled", "running")

    @property
    def due(self) -> bool:
        """Whether its start time has come."""
        return self.starts_at is not None and self.starts_at <= self.read_at

    @property
    def seconds_left(self) -> float | None:
        """At the pace kept since play began or resumed; None unless it is running and has a pace."""
        played = self.games_done - self.games_at_resume
        if self.status != "running" or self.resumed_at is None or played <= 0:
            return None
        elapsed = (self.read_at - self.resumed_at).total_seconds()
        return round(max(self.games_total - self.games_done, 0) * elapsed / played, 1)


_STATE = [field.name for field in fields(Tournament)[len(fields(Terms)) :]]
_SELECT = f"""
    SELECT t.id, t.position, t.owner_id, u.name AS owner, t.created_at, t.options,
        {", ".join(f"t.{column}" for column in _SETTING_COLUMNS)},
        t.status, t.reason, t.started_at, t.finished_at, t.seeds_revealed, t.games_total, t.games_done,
        t.resumed_at, t.games_at_resume, t.revision, clock_timestamp() AS read_at
    FROM tournaments t JOIN users u ON u.id = t.owner_id
"""


def _read(conn: Connection, rest_of_query: str, values: dict[str, Any]) -> list[Tournament]:
    with conn.cursor(row_factory=dict_row) as cursor:
        return [
            Tournament(**Terms.arguments(row["options"] | row), **{name: row[name] for name in _STATE})
            for row in cursor.execute(_SELECT + rest_of_query, values)
        ]


def get(conn: Connection, tournament_id: str) -> Tournament | None:
    return next(iter(_read(conn, "WHERE t.id = %(id)s", {"id": tournament_id})), None)


def lock(conn: Connection, tournament_id: str, *, wait: bool = True) -> Tournament | None:
    """Reads it once it is held for this transaction. Without `wait`, None if another holds it."""
    query = "SELECT FROM tournaments WHERE id = %s FOR NO KEY UPDATE" + ("" if wait else " SKIP LOCKED")
    return get(conn, tournament_id) if conn.execute(query, [tournament_id]).rowcount else None


def is_known_to(conn: Connection, tournament_id: str, viewer: Viewer) -> bool:
    query = f"SELECT FROM tournaments t WHERE t.id = %(id)s AND {KNOWS_TOURNAMENT}"
    return conn.execute(query, {"id": tournament_id, **viewer.values}).rowcount > 0


def newest_first(
    conn: Connection, viewer: Viewer, *, statuses: list[str] | None, before: int | None, limit: int
) -> list[Tournament]:
    """Those known to the viewer; `before` is a position."""
    query = f"""
        WHERE {KNOWS_TOURNAMENT}
            AND (%(statuses)s::text[] IS NULL OR t.status = ANY(%(statuses)s))
            AND (%(before)s::bigint IS NULL OR t.position < %(before)s)
        ORDER BY t.position DESC LIMIT %(limit)s
    """
    return _read(conn, query, {"statuses": statuses, "before": before, "limit": limit, **viewer.values})


def due_ids(conn: Connection) -> list[str]:
    """Those whose start time has come, and those that run with no match left."""
    query = f"""
        SELECT id FROM tournaments t
        WHERE (status = 'scheduled' AND starts_at <= now())
            OR (status = 'running'
                AND NOT EXISTS (SELECT FROM matches WHERE tournament_id = t.id AND {UNFINISHED}))
        ORDER BY starts_at
    """
    return [tournament_id for (tournament_id,) in conn.execute(query)]


def count_unfinished(conn: Connection, owner_id: int) -> int:
    query = "SELECT FROM tournaments WHERE owner_id = %s AND status IN ('scheduled', 'running')"
    return conn.execute(query, [owner_id]).rowcount


def now(conn: Connection) -> datetime:
    [(time,)] = conn.execute("SELECT clock_timestamp()")
    return cast(datetime, time)


def request_of(conn: Connection, tournament_id: str) -> dict[str, Any]:
    [(request,)] = conn.execute("SELECT request FROM tournaments WHERE id = %s", [tournament_id])
    return dict(request)


def _columns(terms: Terms, request: dict[str, Any]) -> dict[str, Any]:
    options = {name: value for name, value in terms.to_json().items() if name not in _SETTING_COLUMNS}
    columns = {name: terms.values[name] for name in _SETTING_COLUMNS}
    return columns | {"rules": Jsonb(terms.rules), "options": Jsonb(options), "request": Jsonb(request)}


def _names_and_places(columns: dict[str, Any]) -> list[sql.Composed]:
    return [sql.SQL(", ").join(map(part, columns)) for part in (sql.Identifier, sql.Placeholder)]


def add(conn: Connection, tournament_id: str, owner_id: int, terms: Terms, request: dict[str, Any]) -> None:
    columns = {**_columns(terms, request), "id": tournament_id, "owner_id": owner_id}
    query = sql.SQL("INSERT INTO tournaments ({}) VALUES ({})").format(*_names_and_places(columns))
    conn.execute(query, columns)


def set_terms(conn: Connection, tournament_id: str, terms: Terms, request: dict[str, Any]) -> None:
    """Also schedules again one that failed to start."""
    columns = {**_columns(terms, request), "status": "scheduled", "reason": None, "finished_at": None}
    query = sql.SQL("UPDATE tournaments SET ({}) = ({}) WHERE id = %(id)s")
    conn.execute(query.format(*_names_and_places(columns)), {**columns, "id": tournament_id})


def set_planned_games(conn: Connection, tournament_id: str, games: int) -> None:
    query = "UPDATE tournaments SET games_total = %s, revision = revision + 1 WHERE id = %s"
    conn.execute(query, [games, tournament_id])


def make_due(conn: Connection, tournament_id: str) -> None:
    """Brings the start time forward to now; one that has passed stands."""
    query = "UPDATE tournaments SET starts_at = least(starts_at, clock_timestamp()) WHERE id = %s"
    conn.execute(query, [tournament_id])


def set_reason(conn: Connection, tournament_id: str, reason: str) -> None:
    query = (
        "UPDATE tournaments SET reason = %(reason)s WHERE id = %(id)s AND reason IS DISTINCT FROM %(reason)s"
    )
    conn.execute(query, {"reason": reason, "id": tournament_id})


def set_running(conn: Connection, tournament_id: str) -> None:
    """Starts or resumes play. The seeds that were on show before this transaction stay on show."""
    conn.execute(
        """
        UPDATE tournaments t
        SET status = 'running', reason = NULL, finished_at = NULL, revision = revision + 1,
            started_at = coalesce(started_at, clock_timestamp()),
            resumed_at = clock_timestamp(), games_at_resume = games_done,
            seeds_revealed = CASE WHEN status = 'finished'
                THEN 1 + (SELECT count(*) FROM redeals
                          WHERE tournament_id = t.id AND created_at < now())
                ELSE seeds_revealed END
        WHERE id = %s
        """,
        [tournament_id],
    )


def end(conn: Connection, tournament_id: str, status: Status, reason: str | None = None) -> None:
    conn.execute(
        """
        UPDATE tournaments
        SET status = %s, reason = %s, finished_at = clock_timestamp(), revision = revision + 1
        WHERE id = %s
        """,
        [status, reason, tournament_id],
    )


def recount_games(conn: Connection, tournament_id: str) -> None:
    """Sets the progress from the matches that count, keeping the pace."""
    conn.execute(
        """
        UPDATE tournaments t
        SET games_total = deals.total * table_size, games_done = deals.done * table_size,
            games_at_resume = games_at_resume + deals.done * table_size - games_done, revision = revision + 1
        FROM (SELECT coalesce(sum(deals_total), 0) AS total, coalesce(sum(deals_done), 0) AS done
              FROM matches WHERE tournament_id = %(id)s AND counts) deals
        WHERE id = %(id)s
        """,
        {"id": tournament_id},
    )


def delete(conn: Connection, tournament_id: str) -> None:
    conn.execute("DELETE FROM tournaments WHERE id = %s", [tournament_id])
