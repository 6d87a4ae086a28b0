"""Later deadlines for some of a gauntlet's students, and the students who may see their own games."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from psycopg.rows import class_row

from eights_service.store.database import Connection

WAITS = "It has a later deadline, and plays then."
"""The `excluded_reason` of an entrant until it is pinned at its own deadline."""

EXTENDED = """(t.started_at IS NOT NULL AND t.status <> 'cancelled'
    AND EXISTS (SELECT FROM extensions WHERE tournament_id = t.id AND NOT closed))"""
"""SQL for whether the tournament `t` has started and has yet to pin someone's entry."""


def _of_owner(owner: str) -> str:
    return f"""FROM extensions x WHERE x.tournament_id = t.id AND (x.user_id = {owner} OR x.user_id IN (
        SELECT mate.user_id FROM members own JOIN members mate USING (team_id)
        WHERE own.group_id = t.group_id AND own.user_id = {owner}))"""


DEADLINE = f"""CASE WHEN t.starts_at IS NOT NULL THEN greatest(
    t.starts_at, (SELECT max(x.deadline) {_of_owner("b.owner_id")} AND NOT e.baseline)) END"""
"""SQL for that of the entrant `e` in `t`, whose bot is `b`."""


@dataclass(frozen=True, slots=True)
class Extension:
    user_id: int
    name: str
    team: str | None
    deadline: datetime
    closed: bool


@dataclass(frozen=True, slots=True)
class Release:
    user_id: int
    name: str


def of_tournament(conn: Connection, tournament_id: str) -> list[Extension]:
    """One for each student who has one, by their own or by their team's. By name."""
    query = f"""
        SELECT u.id AS user_id, u.name, team.name AS team, x.deadline, x.closed
        FROM tournaments t CROSS JOIN LATERAL (
            SELECT user_id FROM extensions WHERE tournament_id = t.id
            UNION SELECT mate.user_id FROM extensions x
            JOIN members own ON own.user_id = x.user_id AND own.group_id = t.group_id
            JOIN members mate ON mate.team_id = own.team_id WHERE x.tournament_id = t.id
        ) holders JOIN users u ON u.id = holders.user_id AND NOT u.erased
        CROSS JOIN LATERAL (SELECT max(x.deadline) AS deadline,
            bool_and(x.closed) AS closed {_of_owner("u.id")}) x
        LEFT JOIN members m ON m.group_id = t.group_id AND m.user_id = u.id
        LEFT JOIN teams team ON team.id = m.team_id
        WHERE t.id = %s AND coalesce(x.deadline > t.starts_at, true) ORDER BY u.name_key"""
    with conn.cursor(row_factory=class_row(Extension)) as cursor:
        return cursor.execute(query, [tournament_id]).fetchall()


def grant(conn: Connection, tournament_id: str, user_ids: Sequence[int], deadline: datetime) -> None:
    query = """
        INSERT INTO extensions (tournament_id, deadline, user_id) SELECT %s, %s, unnest(%s::bigint[])
        ON CONFLICT (tournament_id, user_id) DO UPDATE SET deadline = excluded.deadline, closed = false"""
    conn.execute(query, [tournament_id, deadline, list(user_ids)])


def remove(conn: Connection, tournament_id: str, user_ids: Sequence[int] | None = None) -> None:
    """Without `user_ids`, all of them."""
    query = "DELETE FROM extensions WHERE tournament_id = %s AND coalesce(user_id = ANY(%s::bigint[]), true)"
    conn.execute(query, [tournament_id, None if user_ids is None else list(user_ids)])


def last_open(conn: Connection, tournament_id: str) -> datetime | None:
    query = "SELECT max(deadline) FROM extensions WHERE tournament_id = %s AND NOT closed"
    [(deadline,)] = conn.execute(query, [tournament_id])
    return deadline  # type: ignore[no-any-return]


def any_passed(conn: Connection, tournament_id: str, now: datetime) -> bool:
    query = "SELECT FROM extensions WHERE tournament_id = %s AND NOT closed AND deadline <= %s"
    return conn.execute(query, [tournament_id, now]).rowcount > 0


def close_passed(conn: Connection, tournament_id: str, now: datetime) -> None:
    query = "UPDATE extensions SET closed = true WHERE tournament_id = %s AND NOT closed AND deadline <= %s"
    conn.execute(query, [tournament_id, now])


def awaited_entrants(conn: Connection, tournament_id: str) -> set[int]:
    """The ids of those that wait to be pinned, or to be pinned again."""
    query = f"""
        SELECT e.id FROM entrants e JOIN tournaments t ON t.id = e.tournament_id
            JOIN bots b ON b.id = e.bot_id
        WHERE t.id = %s AND NOT (e.baseline OR e.former) AND e.disqualified_reason IS NULL
            AND (e.excluded_reason = %s OR EXISTS (SELECT {_of_owner("b.owner_id")} AND NOT x.closed))"""
    return {entrant_id for (entrant_id,) in conn.execute(query, [tournament_id, WAITS])}


def came_late(conn: Connection, tournament_id: str, version_id: int) -> bool:
    """Whether a version was received after its owner's deadline."""
    query = f"""
        SELECT v.submitted_at > greatest(t.starts_at, t.ends_at,
            (SELECT max(x.deadline) {_of_owner("b.owner_id")}))
        FROM tournaments t, versions v JOIN bots b ON b.id = v.bot_id WHERE t.id = %s AND v.id = %s"""
    [(late,)] = conn.execute(query, [tournament_id, version_id])
    return bool(late)


def set_excluded(conn: Connection, entrant_id: int, reason: str) -> None:
    """Only for one that is not pinned."""
    query = "UPDATE entrants SET excluded_reason = %s WHERE id = %s AND version_id IS NULL"
    conn.execute(query, [reason, entrant_id])


def set_on_time(conn: Connection, entrant_id: int) -> None:
    """Also brings back one that was replaced."""
    conn.execute("UPDATE entrants SET late = false, former = false WHERE id = %s", [entrant_id])


def releases(conn: Connection, tournament_id: str) -> list[Release]:
    query = """SELECT u.id, u.name FROM releases JOIN users u ON u.id = user_id
               WHERE tournament_id = %s ORDER BY u.name_key"""
    return [Release(*row) for row in conn.execute(query, [tournament_id])]


def is_released(conn: Connection, tournament_id: str, user_id: int) -> bool:
    query = "SELECT FROM releases WHERE tournament_id = %s AND user_id = %s"
    return conn.execute(query, [tournament_id, user_id]).rowcount > 0


def set_released(conn: Connection, tournament_id: str, user_id: int, released: bool) -> None:
    query = (
        "INSERT INTO releases VALUES (%s, %s) ON CONFLICT DO NOTHING"
        if released
        else "DELETE FROM releases WHERE tournament_id = %s AND user_id = %s"
    )
    conn.execute(query, [tournament_id, user_id])
