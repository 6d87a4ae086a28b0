"""Tournaments as rows: their terms, their state, and the changes between states."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal, cast

from psycopg import sql
from psycopg.rows import dict_row
from psycopg.types.json import Jsonb

from eights.formats.terms import Terms
from eights.references import BotReference
from eights_service.model.names import name_key
from eights_service.store.access import KNOWS_TOURNAMENT, SEES_APPEARANCE, Viewer
from eights_service.store.database import Connection
from eights_service.store.extensions import EXTENDED
from eights_service.store.ladders import BEHIND
from eights_service.store.pauses import TOURNAMENT_PAUSED
from eights_service.store.waits import REASON

Status = Literal["scheduled", "running", "finished", "cancelled", "failed"]
UNFINISHED = "status IN ('scheduled', 'running', 'failed')"
"""SQL about a match."""

# Any other setting is kept in the column `options`.
_SETTING_COLUMNS = (
    *("name", "format", "table_size", "games_per_match", "ruleset", "rules", "move_time_ms", "time_bank_ms"),
    *("allowed_kinds", "visibility", "open", "entries_per_player", "starts_at", "ends_at", "seed"),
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
    following: bool
    """Whether it is a ladder whose versions are not yet pinned for good."""
    behind: bool
    """Whether it has yet to take up an admission. Only a read `for_show` finds out; any other says True."""
    extended: bool
    """Whether it has started, and waits for someone's later deadline."""
    recorded_at: datetime | None
    recorded_revision: int
    revealed: int
    all_revealed: bool
    read_at: datetime
    """The database's clock when this was read: the one clock that deadlines are judged by."""

    @property
    def settled(self) -> bool:
        """Whether it will stay as it is unless somebody acts."""
        return self.status not in ("scheduled", "running")

    @property
    def caught_up(self) -> bool:
        """Whether the standings hold every game of every current version."""
        if self.status != "running":
            return self.status == "finished"
        return self.takes_entries and not self.behind and self.games_done >= self.games_total

    @property
    def ends_a_wait(self) -> bool:
        return self.settled or self.caught_up

    @property
    def takes_entries(self) -> bool:
        """Whether bots may join and leave now."""
        if self.status == "scheduled":
            closed = self.past_its_end if self.format.is_ladder else self.due
            return not (closed or self.entrants_from)
        return self.status == "running" and self.following and not self.past_its_end

    @property
    def past_its_end(self) -> bool:
        return self.ends_at is not None and self.ends_at <= self.read_at

    @property
    def results_hidden(self) -> bool:
        return self.format.hides_results and not self.all_revealed

    @property
    def due(self) -> bool:
        """Whether its start time has come."""
        return self.starts_at is not None and self.starts_at <= self.read_at

    @property
    def seconds_left(self) -> float | None:
        """At the pace kept since play began or resumed; None without one, and while it waits."""
        played = self.games_done - self.games_at_resume
        if self.status != "running" or self.reason or self.resumed_at is None or played <= 0:
            return None
        elapsed = (self.read_at - self.resumed_at).total_seconds()
        return round(max(self.games_total - self.games_done, 0) * elapsed / played, 1)


_STATE = [field.name for field in fields(Tournament)[len(fields(Terms)) :]]
# A group knows its staff by name.
_OWNER = "CASE WHEN t.group_id IS NULL THEN coalesce(u.display_name, u.name) ELSE u.name END"
_SELECT = f"""
    SELECT t.id, t.position, t.owner_id, {_OWNER} AS owner, t.created_at, t.options,
        {", ".join(f"t.{column}" for column in _SETTING_COLUMNS)},
        t.status, {REASON} AS reason,
        t.started_at, t.finished_at, t.seeds_revealed, t.games_total, t.games_done,
        t.resumed_at, t.games_at_resume, t.revision, t.following, {{behind}} AS behind,
        {EXTENDED} AS extended, t.recorded_at, t.recorded_revision, t.revealed, t.all_revealed,
            clock_timestamp() AS read_at
    FROM tournaments t JOIN users u ON u.id = t.owner_id
"""
_ENTERED = f"""AND EXISTS (
    SELECT FROM entrants e JOIN bots b ON b.id = e.bot_id
    LEFT JOIN versions v ON v.id = coalesce(e.version_id, e.asked_version_id)
    WHERE e.tournament_id = t.id AND b.name_key = %(bot)s AND {SEES_APPEARANCE}
        AND (%(version)s::integer IS NULL OR v.number = %(version)s)
)"""


def _read(
    conn: Connection, rest_of_query: str, values: dict[str, Any], *, for_show: bool
) -> list[Tournament]:
    # Looking at every entrant's versions would cost a worker more than the rest of its commit.
    select = _SELECT.format(behind=BEHIND if for_show else "true")
    with conn.cursor(row_factory=dict_row) as cursor:
        return [
            Tournament(**Terms.arguments(row["options"] | row), **{name: row[name] for name in _STATE})
            for row in cursor.execute(select + rest_of_query, values)
        ]


def get(conn: Connection, tournament_id: str, *, for_show: bool = False) -> Tournament | None:
    return next(iter(_read(conn, "WHERE t.id = %(id)s", {"id": tournament_id}, for_show=for_show)), None)


def lock(conn: Connection, tournament_id: str, *, wait: bool = True) -> Tournament | None:
    """Reads it once it is held for this transaction. Without `wait`, None if another holds it."""
    query = "SELECT FROM tournaments WHERE id = %s FOR NO KEY UPDATE" + ("" if wait else " SKIP LOCKED")
    return get(conn, tournament_id) if conn.execute(query, [tournament_id]).rowcount else None


def is_known_to(conn: Connection, tournament_id: str, viewer: Viewer) -> bool:
    query = f"SELECT FROM tournaments t WHERE t.id = %(id)s AND {KNOWS_TOURNAMENT}"
    return conn.execute(query, {"id": tournament_id, **viewer.values}).rowcount > 0


def newest_first(
    conn: Connection,
    viewer: Viewer,
    *,
    statuses: list[str] | None,
    group_id: str | None,
    owner: str | None = None,
    bot: BotReference | None = None,
    before: int | None,
    limit: int,
) -> list[Tournament]:
    """Those known to the viewer; `before` is a position."""
    query = f"""
        WHERE {KNOWS_TOURNAMENT}
            AND (%(statuses)s::text[] IS NULL OR t.status = ANY(%(statuses)s))
            AND (%(group)s::text IS NULL OR t.group_id = %(group)s)
            AND (%(owner)s::text IS NULL OR u.name_key = %(owner)s)
            {"" if bot is None else _ENTERED}
            AND (%(before)s::bigint IS NULL OR t.position < %(before)s)
        ORDER BY t.position DESC LIMIT %(limit)s
    """
    values: dict[str, Any] = {"statuses": statuses, "group": group_id, "before": before, "limit": limit}
    values |= {"owner": None if owner is None else name_key(owner)}
    if bot:
        values |= {"bot": name_key(bot.name), "version": bot.version}
    return _read(conn, query, values | viewer.values, for_show=True)


def due_ids(conn: Connection, record_seconds: float) -> list[str]:
    """Those that may start, end or take up a version, and ladders whose history is that many seconds old."""
    query = f"""
        SELECT id FROM tournaments t
        WHERE NOT {TOURNAMENT_PAUSED}
        AND ((status = 'scheduled' AND starts_at <= now()) OR (status = 'running' AND (
            CASE WHEN following THEN ends_at <= now() OR {BEHIND}
                ELSE NOT EXISTS (SELECT FROM matches WHERE tournament_id = t.id AND {UNFINISHED})
                    AND NOT ({EXTENDED} AND reason IS NOT NULL) END
            OR EXISTS (SELECT FROM extensions WHERE tournament_id = t.id AND NOT closed AND deadline <= now())
            OR (revision > recorded_revision AND recorded_at < now() - make_interval(secs => %s))
        )))
        ORDER BY starts_at
    """
    return [tournament_id for (tournament_id,) in conn.execute(query, [record_seconds])]


def count_unfinished(conn: Connection, owner_id: int) -> int:
    query = """SELECT FROM tournaments
               WHERE owner_id = %s AND group_id IS NULL AND status IN ('scheduled', 'running')"""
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
    columns = _columns(terms, request)
    query = sql.SQL("UPDATE tournaments SET ({}) = ({}) WHERE id = %(id)s")
    conn.execute(query.format(*_names_and_places(columns)), {**columns, "id": tournament_id})


def schedule_again(conn: Connection, tournament_id: str) -> None:
    query = "UPDATE tournaments SET status = 'scheduled', reason = NULL, finished_at = NULL WHERE id = %s"
    conn.execute(query, [tournament_id])


def touch(conn: Connection, tournament_id: str) -> None:
    """Says that what the standings show may have changed."""
    conn.execute("UPDATE tournaments SET revision = revision + 1 WHERE id = %s", [tournament_id])


def set_following(conn: Connection, tournament_id: str, following: bool) -> None:
    query = """
        UPDATE tournaments SET following = %s, reason = NULL, revision = revision + 1,
            recorded_at = coalesce(recorded_at, clock_timestamp())
        WHERE id = %s
    """
    conn.execute(query, [following, tournament_id])


def resume_clocks(conn: Connection, tournament_id: str) -> None:
    """For a ladder that has been idle: its pace, and the time to its next record, count from now."""
    query = """
        UPDATE tournaments
        SET resumed_at = clock_timestamp(), games_at_resume = games_done, recorded_at = clock_timestamp()
        WHERE id = %s
    """
    conn.execute(query, [tournament_id])


def bring_end_forward(conn: Connection, tournament_id: str) -> None:
    """To now; one that has passed stands."""
    query = "UPDATE tournaments SET ends_at = least(ends_at, clock_timestamp()) WHERE id = %s"
    conn.execute(query, [tournament_id])


def set_revealed(conn: Connection, tournament_id: str, count: int, *, everything: bool) -> None:
    query = "UPDATE tournaments SET revealed = %s, all_revealed = %s, revision = revision + 1 WHERE id = %s"
    conn.execute(query, [count, everything, tournament_id])


def set_planned_games(conn: Connection, tournament_id: str, games: int) -> None:
    query = "UPDATE tournaments SET games_total = %s, revision = revision + 1 WHERE id = %s"
    conn.execute(query, [games, tournament_id])


def make_due(conn: Connection, tournament_id: str) -> None:
    """Brings the start time forward to now; one that has passed stands."""
    query = "UPDATE tournaments SET starts_at = least(starts_at, clock_timestamp()) WHERE id = %s"
    conn.execute(query, [tournament_id])


def set_reason(conn: Connection, tournament_id: str, reason: str | None) -> None:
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
